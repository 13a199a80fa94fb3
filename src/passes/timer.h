/* What the rest of this layer needs of the pass stack. */
#ifndef JLT_PASSES_TIMER_H
#define JLT_PASSES_TIMER_H

#include "passes/passes.h"

/* This thread's innermost timer, or NULL. */
extern _Thread_local jlt_pass_timer *jlt_current_pass_timer __attribute__((visibility("hidden")));

/* jlt_pass_enter for a known zone. */
void jlt_pass_enter_zone(jlt_pass_timer *timer, jlt_zone zone, LLVMValueRef function);

/*
 * A legacy manager runs all its passes on one function and then turns to the next, with no call to
 * mark that. So each pass first says where it belongs: in the group of `function`, or with NULL in
 * none. A group ends when another begins, or with the pass around it.
 */
void jlt_pass_join_group(jlt_pass_timer *timer, LLVMValueRef function, const void *manager);

#endif
