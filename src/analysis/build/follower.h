/*
 * Follows the spans of a build as it is read. Merged cells do not say which process they came from,
 * so the figures of the files that --match names are gathered here too, from their spans.
 */
#ifndef JLT_BUILD_FOLLOWER_H
#define JLT_BUILD_FOLLOWER_H

#include "analysis/build/span_sums.h"
#include "analysis/report/nesting.h"

/* What a view needs, for only some units. */
typedef struct jlt_chosen_units {
    jlt_snapshot figures;
    jlt_nesting *nesting;
    jlt_span_sums sums;
    size_t count;
} jlt_chosen_units;

typedef struct jlt_build_follower {
    jlt_span_sums all;
    jlt_chosen_units chosen;

    jlt_dataset *dataset;
    const char *match;
    bool whole_names; /* set it to choose no unit that only contains the match */
    struct jlt_span_listener {
        void (*span)(const jlt_span *span, void *context);
        void *context;
    } next, chosen_nesting;
    size_t run;
    bool in_chosen, failed;
} jlt_build_follower;

/* It passes the spans on to what followed the dataset before. NULL when out of memory. */
jlt_build_follower *jlt_build_follower_attach(jlt_dataset *dataset);
void jlt_build_follower_free(jlt_build_follower *follower);

/*
 * Call it before any file is added. It chooses each unit whose path or crate name is `match` or
 * ends with it, and if `match` has a slash or "...", each that contains it. Both of these give
 * false when out of memory.
 */
bool jlt_build_follower_choose(jlt_build_follower *follower, const char *match);
bool jlt_build_follower_finish(jlt_build_follower *follower);

#endif
