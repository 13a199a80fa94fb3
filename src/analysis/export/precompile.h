/* Precompile statements for what Julia compiled in the recorded runs. */
#ifndef JLT_EXPORT_PRECOMPILE_H
#define JLT_EXPORT_PRECOMPILE_H

#include "analysis/report/view.h"

typedef struct jlt_precompile_item {
    jlt_subject subject;
    const char *text; /* the signature, or why there is none */
    uint64_t ns;
} jlt_precompile_item;

/* Set the first two fields and zero the rest. Strings last as long as the view. */
typedef struct jlt_precompile_plan {
    const jlt_view *view; /* rolled up */
    const char *package;  /* NULL for all */

    /* Both hold jlt_precompile_item, costliest first. */
    jlt_buffer statements; /* with the time of all callees */
    jlt_buffer unnamed;    /* without the time of callees that have a statement or an item */
    uint64_t covered_ns, unnamed_ns; /* each span counts once */
    jlt_map packages;                /* the keys are all that `package` could be */
} jlt_precompile_plan;

/* Was any of its inputs recorded from Julia with signatures? */
bool jlt_precompile_is_possible(const jlt_dataset *dataset);

/* False when out of memory. Either way the caller clears it. */
bool jlt_precompile_plan_make(jlt_precompile_plan *plan);
void jlt_precompile_plan_clear(jlt_precompile_plan *plan);

/* The Julia file. These leave ferror to the caller. */
void jlt_precompile_write(const jlt_precompile_plan *plan, FILE *out);

/* One sentence and a line feed. */
void jlt_precompile_print_summary(const jlt_precompile_plan *plan, FILE *out);

#endif
