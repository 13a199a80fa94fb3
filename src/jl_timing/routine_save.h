/* Writing the threads' trees of calls to the profile. Callers are inside the recorder. */
#ifndef JLT_ROUTINE_SAVE_H
#define JLT_ROUTINE_SAVE_H

#include "jl_timing/routine_tree.h"

/* The owner's calls. Retiring saves the tree a last time, after which it may be freed. */
void jlt_routines_enlist(jlt_live_tree *tree);
void jlt_routines_retire(jlt_live_tree *tree);

/* Picoseconds for an empty call, for the callee's part of that, and for a routine calling itself.
 */
void jlt_routines_set_cost(uint64_t call, uint64_t inside, uint64_t recursive);

/* Appends what has changed in each tree since it was last saved. Any thread may call it. */
void jlt_routines_save(void);

/* In a forked child. */
void jlt_routines_save_forget(void);

#endif
