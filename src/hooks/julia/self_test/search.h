/* Finds the groups of hooks that work together, by trying sets of them. */
#ifndef JLT_HOOKS_JULIA_SELF_TEST_SEARCH_H
#define JLT_HOOKS_JULIA_SELF_TEST_SEARCH_H

#include "hooks/julia/groups.h"

#include <stdbool.h>

enum { CAUSE_BYTES = 120 };

typedef struct verdicts {
    group_set kept;
    char causes[JLT_GROUP_COUNT][CAUSE_BYTES]; /* for each of the others */
} verdicts;

typedef struct trial_result {
    enum {
        TRIAL_FINISHED, /* `answers` has the groups whose answers were right */
        TRIAL_BROKEN,   /* a crash, a hang or another fault that names no group */
        TRIAL_VOID,     /* it says nothing about the hooks: it could not start, or was killed */
    } outcome;
    char cause[CAUSE_BYTES]; /* of the last two */
    verdicts answers;
} trial_result;

typedef trial_result trial_runner(group_set groups, void *context);

/*
 * The first trial has no groups, and the groups that are kept have passed one together. False, with
 * none kept, if the first does not finish or any is void: that result is not worth remembering.
 */
bool search_groups(trial_runner *run, void *context, verdicts *result);

#endif
