#ifndef JLT_CLI_LLVM_H
#define JLT_CLI_LLVM_H

#include "llvm_plugin/plugin.h"

jlt_plugin_loader cli_llvm_load;

#endif
