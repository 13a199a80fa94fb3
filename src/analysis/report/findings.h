/* The sentences that open a report: the few things most worth a look. */
#ifndef JLT_FINDINGS_H
#define JLT_FINDINGS_H

#include "analysis/report/waste.h"

/* The row that shows what a finding says. */
typedef struct jlt_evidence {
    const char *table;   /* its key in the report's JSON */
    const char *row;     /* the name of a row that is no subject; NULL for the whole table */
    jlt_subject subject; /* or the row's subject: of a method, one of its instances */
    jlt_zone zone;       /* with the zone, for a cell */
} jlt_evidence;

typedef struct jlt_finding {
    char *text;
    jlt_phrase advice;     /* may be empty */
    jlt_evidence evidence; /* it points into the view */
    uint64_t ns;
    size_t number;
} jlt_finding;

typedef struct jlt_finding_list {
    jlt_finding *items; /* for Julia and for a build, the costliest first */
    size_t count;
} jlt_finding_list;

/* False when out of memory. Either way the caller clears the list. */
bool jlt_findings_find(const jlt_view *view, const jlt_waste *waste, jlt_finding_list *list);
void jlt_finding_list_clear(jlt_finding_list *list);

void jlt_findings_print(const jlt_view *view, const jlt_waste *waste, jlt_printer *printer);

/* The same where no table needs the waste. */
void jlt_findings_print_alone(const jlt_view *view, jlt_printer *printer);

#endif
