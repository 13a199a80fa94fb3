/* One run of script.jl in a child Julia with some groups of hooks, from both sides. */
#ifndef JLT_HOOKS_JULIA_SELF_TEST_TRIAL_H
#define JLT_HOOKS_JULIA_SELF_TEST_TRIAL_H

#include "hooks/julia/self_test/identity.h"
#include "hooks/julia/self_test/search.h"

/* Runs search_groups on this Julia, in an empty folder. */
bool trials_run(const identity *julia, const char *folder, verdicts *result);

/* Is this process such a child, or its worker? If so, it is to install these groups. */
bool trial_join(group_set *groups);

/* At exit. It does nothing in any other process. */
void trial_report(void);

#endif
