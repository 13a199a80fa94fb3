/* What jlt needs of its own recorder, beyond the public interface, when it is the host. */
#ifndef JLT_OWN_FIGURES_H
#define JLT_OWN_FIGURES_H

#include "jl_timing/snapshot.h"

/* The sums so far, without the cost of a copy. Nothing else may collect them until they are back.
 */
const jlt_snapshot *jlt_figures_borrow(void);
void jlt_figures_give_back(void);

/* A jlt_open_block for each block that is open now, by thread. The caller frees the buffer. */
jlt_buffer jlt_open_blocks_list(void);

/* As jlt_finish, for a run that this signal cuts short. Its files say so. */
int jlt_finish_by_signal(int signal);

#endif
