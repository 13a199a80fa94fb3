/*
 * Decides which groups of hooks are safe in this Julia. On a version that the project's tests do
 * not run, they are first tried in a child Julia, so a wrong guess can crash only that child.
 */
#ifndef JLT_HOOKS_JULIA_SELF_TEST_H
#define JLT_HOOKS_JULIA_SELF_TEST_H

#include "hooks/julia/groups.h"
#include "hooks/julia/versions.h"

#include <stdint.h>

/*
 * Call it before any block is begun. It notes what it leaves out. Any time that it takes is
 * recorded as our own cost, and added to `loaded_at` unless that is 0.
 */
group_set self_test_choose(const julia_release *release, uint64_t *loaded_at);

/* At exit, once all frames have ended. */
void self_test_finish(void);

#endif
