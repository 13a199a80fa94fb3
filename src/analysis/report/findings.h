/* The sentences that open a report: the few things most worth a look. */
#ifndef JLT_FINDINGS_H
#define JLT_FINDINGS_H

#include "analysis/report/waste.h"

void jlt_findings_print(const jlt_view *view, const jlt_waste *waste, jlt_printer *printer);

/* The same where no table needs the waste. */
void jlt_findings_print_alone(const jlt_view *view, jlt_printer *printer);

#endif
