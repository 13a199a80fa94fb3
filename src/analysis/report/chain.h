/* The instances that led to one being compiled. */
#ifndef JLT_CHAIN_H
#define JLT_CHAIN_H

#include "analysis/report/view.h"

/* One step outwards. From `next`, the chain goes by parents until it reaches `heading_for`. */
typedef struct jlt_chain_link {
    jlt_subject next, heading_for; /* either may be 0 */
} jlt_chain_link;
jlt_chain_link jlt_chain_link_of(const jlt_view *view, jlt_subject subject);

/* The line whose run-time dispatch compiled it, or "". */
jlt_phrase jlt_chain_called_at(const jlt_view *view, jlt_subject subject);

/*
 * Where the user's own code led to it, or NULL. The chain ends at a caller that was precompiled,
 * but the stack of its entry point went on.
 */
const char *jlt_chain_own_code(const jlt_view *view, jlt_subject subject);

/*
 * A row for each, from the first cause down to `subject`. Of more than `top`, the middle is left
 * out. NULL when out of memory.
 */
jlt_grid *jlt_chain_grid(const jlt_view *view, jlt_subject subject, size_t top);

#endif
