/*
 * clang's front end leaves inline namespaces out of a name, and its symbol has them: lib::twice and
 * lib::v2::twice. Nothing marks them, so they are found by comparing the two kinds of name in a
 * whole dataset, whatever its inputs are, and then left out of every method.
 */
#ifndef JLT_INLINE_NAMESPACES_H
#define JLT_INLINE_NAMESPACES_H

#include "analysis/dataset.h"

/* Changes the methods of the dataset's subjects in place. False when out of memory. */
bool jlt_inline_namespaces_hide(jlt_dataset *dataset);

/* Undoes that. A subject is found by the name that its file gives it, so this precedes a read. */
void jlt_inline_namespaces_restore(jlt_dataset *dataset);

#endif
