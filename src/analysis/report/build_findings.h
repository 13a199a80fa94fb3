/* The findings that only a C++ or Rust build has. */
#ifndef JLT_BUILD_FINDINGS_H
#define JLT_BUILD_FINDINGS_H

#include "analysis/report/finding_list.h"

void jlt_findings_of_build(jlt_findings *f);

/* What to try against one costly instance. */
jlt_phrase jlt_findings_build_advice(const jlt_findings *f, jlt_subject subject);

#endif
