#include "hooks/julia/self_test/search.h"

#include <stdio.h>

static void leave_out(verdicts *result, jlt_group_id group, const char *cause) {
    if (!(result->kept & 1U << group))
        return;
    result->kept &= ~(1U << group);
    snprintf(result->causes[group], CAUSE_BYTES, "%s", cause);
    for (jlt_group_id later = group + 1; later < JLT_GROUP_COUNT; later++) {
        if (!(group_needs(later) & 1U << group))
            continue;
        char needs[CAUSE_BYTES];
        snprintf(needs, sizeof needs, "it needs the hooks for %s", jlt_group_name(group));
        leave_out(result, later, needs);
    }
}

static group_set before(group_set groups, unsigned end) {
    return groups & ((1U << end) - 1);
}

/*
 * Bisects for the first group that breaks Julia when it joins those before it. The groups before
 * `*sound` are known not to. Returns the trial that it broke, or a void one.
 */
static trial_result pin(trial_runner *run, void *context, group_set groups, unsigned *sound,
                        trial_result failure) {
    for (unsigned broken = JLT_GROUP_COUNT; broken - *sound > 1;) {
        unsigned middle = (*sound + broken + 1) / 2;
        group_set part = before(groups, middle);
        trial_result trial = part == before(groups, broken)   ? failure
                             : part == before(groups, *sound) ? (trial_result){0}
                                                              : run(part, context);
        if (trial.outcome == TRIAL_VOID)
            return trial;
        *(trial.outcome == TRIAL_FINISHED ? sound : &broken) = middle;
        failure = trial.outcome == TRIAL_FINISHED ? failure : trial;
    }
    return failure;
}

static bool give_up(verdicts *result, const char *cause) {
    result->kept = 0;
    for (jlt_group_id group = 0; group < JLT_GROUP_COUNT; group++)
        snprintf(result->causes[group], CAUSE_BYTES, "it could not be tried: %.90s", cause);
    return false;
}

bool search_groups(trial_runner *run, void *context, verdicts *result) {
    *result = (verdicts){.kept = ALL_GROUPS};
    trial_result trial = run(0, context);
    if (trial.outcome != TRIAL_FINISHED)
        return give_up(result, trial.cause);
    /* Each round leaves a group out, or is the last. */
    for (group_set tried = 0; result->kept && result->kept != tried;) {
        trial = run(tried = result->kept, context);
        unsigned culprit = 0;
        if (trial.outcome == TRIAL_BROKEN)
            trial = pin(run, context, tried, &culprit, trial);
        if (trial.outcome == TRIAL_VOID)
            return give_up(result, trial.cause);
        if (trial.outcome == TRIAL_BROKEN)
            leave_out(result, culprit, trial.cause);
        for (jlt_group_id group = 0; trial.outcome == TRIAL_FINISHED && group < JLT_GROUP_COUNT;
             group++)
            if (!(trial.answers.kept & 1U << group))
                leave_out(result, group, trial.answers.causes[group]);
    }
    return true;
}
