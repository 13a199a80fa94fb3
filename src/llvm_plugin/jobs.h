/* The members of jlt_llvm_plugin that have a file of their own. */
#ifndef JLT_LLVM_PLUGIN_JOBS_H
#define JLT_LLVM_PLUGIN_JOBS_H

#include "llvm_plugin/plugin.h"

enum { JLT_JOB_OK, JLT_JOB_FAILED };

int jlt_plugin_opt(const jlt_plugin_job *given);
int jlt_plugin_run(const jlt_plugin_job *given);

#endif
