/* What made Julia work: call sites, invalidating definitions and top-level statements. */
#ifndef JLT_CAUSES_H
#define JLT_CAUSES_H

#include "analysis/report/view.h"

/*
 * The subjects of one of those kinds. Both times of a sum are what it cost: a statement's own work,
 * or all the compiles inside the others. The caller frees the items, even after false, which means
 * out of memory.
 */
bool jlt_causes_find(const jlt_view *view, jlt_subject_kind kind, jlt_sum_list *causes);

jlt_grid *jlt_causes_grid(const jlt_view *view, jlt_subject_kind kind, size_t top);

/* "Main.f() at a.jl:5" for a value of view->reached_from, or only the place. NULL gives "". */
jlt_phrase jlt_own_code_phrase(const char *own_code, bool with_caller);

/* The name without its brackets and the word for its kind, for a sentence. */
jlt_phrase jlt_cause_title(const jlt_view *view, jlt_subject subject);

#endif
