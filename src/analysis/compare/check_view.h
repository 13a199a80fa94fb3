/* The table of a budget's findings. */
#ifndef JLT_CHECK_VIEW_H
#define JLT_CHECK_VIEW_H

#include "analysis/compare/check.h"
#include "analysis/grid.h"

jlt_grid *jlt_findings_create(void);
void jlt_findings_add(jlt_grid *grid, const jlt_finding *finding);

#endif
