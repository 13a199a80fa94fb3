/* The instances that led to one being compiled. */
#ifndef JLT_CHAIN_H
#define JLT_CHAIN_H

#include "analysis/report/view.h"

/*
 * A row for each, from the first cause down to `subject`. Of more than `top`, the middle is left
 * out. NULL when out of memory.
 */
jlt_grid *jlt_chain_grid(const jlt_view *view, jlt_subject subject, size_t top);

#endif
