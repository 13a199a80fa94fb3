/* What report, hist and why work from. */
#ifndef JLT_VIEW_H
#define JLT_VIEW_H

#include "analysis/report/history.h"
#include "analysis/report/printer.h"
#include "analysis/report/rollup.h"
#include "analysis/report/wall.h"

typedef struct jlt_view {
    jlt_dataset *dataset;
    jlt_nesting *nesting;
    jlt_wall *wall;
    struct jlt_build_follower *build_follower;
    struct jlt_build *build; /* NULL unless the inputs are of a C++ or Rust build */
    /* These are by subject. The last three are attributes, and NULL where it has none. */
    jlt_history *histories;
    const char **packages, **reached_from, **invalidated_by;
    jlt_rollup rollup; /* has no nesting if an input lacks it */
} jlt_view;

/*
 * Open it, add files to its dataset, then roll them up; `match` may be NULL. Both give false when
 * out of memory, and the caller closes the view in any case.
 */
bool jlt_view_open(jlt_view *view);
bool jlt_view_roll_up(jlt_view *view, const char *match, bool zones_first);
void jlt_view_close(jlt_view *view);

/*
 * Call it before files are added, with the match to come. If that names files of a build, the
 * roll-up is of all their time and nothing else, and has no match. False when out of memory.
 */
bool jlt_view_expect_match(jlt_view *view, const char *match);

/* The same for a name that is a unit's path or its end, unless an instance has just that name. */
bool jlt_view_expect_unit(jlt_view *view, const char *name);

const char *jlt_view_instance(const jlt_view *view, jlt_subject subject);

/* The instance around its first span, or 0. */
jlt_subject jlt_view_parent(const jlt_view *view, jlt_subject subject);

/*
 * The methods of all that first came up inside the instances of that name, at any depth. The caller
 * frees the items, even after false, which means out of memory.
 */
bool jlt_view_pulled_in(const jlt_view *view, const char *instance, jlt_sum_list *methods);

/* Says so if an input has no nesting, or has it for only some of its spans. */
void jlt_view_note_nesting(const jlt_view *view, jlt_printer *printer);

#endif
