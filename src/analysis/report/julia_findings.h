/* Findings about the parts of Julia's wait that are no single instance's. */
#ifndef JLT_JULIA_FINDINGS_H
#define JLT_JULIA_FINDINGS_H

#include "analysis/report/finding_list.h"

/* Call it first: it also sets is_precompile. */
void jlt_findings_of_julia(jlt_findings *f);

/* Call it last. If nothing stands out, it says what the wait mostly was. */
void jlt_findings_of_rest(jlt_findings *f);

#endif
