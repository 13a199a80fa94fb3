#include "analysis/compare/check.h"

#include "analysis/compare/check_items.h"
#include "analysis/gaps.h"

#include <math.h>
#include <string.h>

#define WAITING_HAS_NO_SHARE "waiting is not work, so it has no share: limit its time"

struct jlt_checker {
    const jlt_dataset *dataset;
    jlt_span_sums build_sums;
    jlt_check_items items;
    bool counts_compiles, knows_packages, knows_files;
    jlt_histogram histogram;

    /* What the finding at hand covers so far. */
    jlt_check_sums sums;
    uint64_t *instance_times;
    size_t instances, specialisations;
    jlt_cell merged;

    char error[512];
};

static void follow(const jlt_span *span, void *sums) {
    jlt_span_sums_add(sums, span);
}

jlt_checker *jlt_checker_create(jlt_dataset *dataset) {
    jlt_checker *c = calloc(1, sizeof *c);
    if (!c)
        return NULL;
    c->dataset = c->build_sums.dataset = dataset;
    dataset->span = follow;
    dataset->span_context = &c->build_sums;
    return c;
}

bool jlt_checker_prepare(jlt_checker *c) {
    const jlt_dataset *dataset = c->dataset;
    c->counts_compiles = jlt_dataset_counts_compiles(dataset);
    c->knows_packages = jlt_dataset_knows_packages(dataset);
    if (!jlt_span_sums_finish(&c->build_sums) || !jlt_check_items_gather(&c->items, dataset) ||
        !jlt_check_items_add_units(&c->items, &c->build_sums))
        return false;
    c->knows_files = c->items.units.count || jlt_dataset_knows_files(dataset);
    c->instance_times = calloc(c->items.by[JLT_SCOPE_INSTANCE].count + c->items.units.count + 1,
                               sizeof *c->instance_times);
    return c->instance_times;
}

void jlt_checker_free(jlt_checker *c) {
    if (!c)
        return;
    jlt_check_items_clear(&c->items);
    jlt_span_sums_clear(&c->build_sums);
    jlt_cell_clear(&c->merged);
    free(c->instance_times);
    free(c);
}

static bool covers_everything(const jlt_limit *limit) {
    return limit->together && strcmp(limit->pattern, "*") == 0;
}

/* "Each instance is compiled once" is not about [collections], unless it asks for a bracket. */
static bool covers_other_subject(const jlt_limit *limit, const jlt_check_item *each) {
    bool by_own_name = limit->by == JLT_SCOPE_INSTANCE || limit->by == JLT_SCOPE_METHOD;
    if (by_own_name && *limit->pattern == '[')
        return true;
    if (limit->measure == JLT_MEASURE_QUANTILE)
        return false;
    if (!by_own_name || covers_everything(limit))
        return true;
    bool counts_instances = jlt_measure_counts_compiles(limit->measure) ||
                            limit->measure == JLT_MEASURE_SPECIALISATIONS;
    return !each->is_outside_compiler && (limit->together || !counts_instances);
}

/* Waiting is not work, so it takes its full name to put a limit on it. */
static bool is_covered(const jlt_limit *limit, const jlt_check_item *each) {
    if (each->is_waiting && limit->glob.count > 1)
        return false;
    if (!each->spans && !each->is_instance && !covers_other_subject(limit, each))
        return false;
    return limit->by == JLT_SCOPE_FILE ? jlt_glob_matches_path(&limit->glob, each->name)
                                       : jlt_glob_matches(&limit->glob, each->name);
}

/* Definitions of one instance at several places count as one. */
static bool include(jlt_checker *c, const jlt_limit *limit, const jlt_check_item *next,
                    bool same_instance) {
    jlt_check_sums_add(&c->sums, next->sums);
    if (next->spans)
        return limit->measure != JLT_MEASURE_QUANTILE || jlt_cell_merge(&c->merged, next->spans);
    if (!same_instance) {
        c->instance_times[c->instances++] = 0;
        c->specialisations += next->is_instance;
    }
    c->instance_times[c->instances - 1] += next->sums.self;
    return true;
}

static int ascending(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static uint64_t quantile(jlt_checker *c, double q) {
    if (!c->instances) {
        jlt_row row;
        jlt_cell_read(&c->merged, &row, &c->histogram);
        return jlt_row_quantile(&row, q);
    }
    qsort(c->instance_times, c->instances, sizeof *c->instance_times, ascending);
    /* The product can land a rounding error above a whole rank. */
    double rank = ceil(q * (double)c->instances * (1 - 0x1p-50));
    return c->instance_times[rank > 1 ? (size_t)rank - 1 : 0];
}

/* Takes the figure of what was included, and starts afresh. */
static jlt_finding conclude(jlt_checker *c, const jlt_limit *limit, const char *name) {
    jlt_finding finding = {limit, limit->together ? NULL : name, 0, false};
    bool rounded_down = false;
    switch (limit->measure) {
    case JLT_MEASURE_TIME:
        finding.figure = c->sums.self;
        break;
    case JLT_MEASURE_SHARE: {
        unsigned __int128 scaled = (unsigned __int128)c->sums.self * JLT_WHOLE_SHARE;
        finding.figure = c->items.total ? (uint64_t)(scaled / c->items.total) : 0;
        rounded_down = c->items.total && scaled % c->items.total;
        break;
    }
    case JLT_MEASURE_QUANTILE:
        finding.figure = quantile(c, limit->quantile);
        break;
    case JLT_MEASURE_COMPILES:
        finding.figure = c->sums.compiles;
        break;
    case JLT_MEASURE_RECOMPILES:
        finding.figure = c->sums.recompiles;
        break;
    case JLT_MEASURE_SPECIALISATIONS:
        finding.figure = c->specialisations;
        break;
    case JLT_MEASURE_SPANS:
        finding.figure = c->sums.spans;
        break;
    }
    uint64_t bound = limit->bound.amount;
    finding.holds = limit->allowed & (finding.figure < bound                   ? JLT_BELOW
                                      : finding.figure > bound || rounded_down ? JLT_ABOVE
                                                                               : JLT_EQUAL);
    c->sums = (jlt_check_sums){0};
    c->instances = c->specialisations = 0;
    jlt_cell_clear(&c->merged);
    return finding;
}

static const char *refuse_input(jlt_checker *c, const jlt_run *run, const char *lack) {
    snprintf(c->error, sizeof c->error, "%.300s is a %s, which has no %s", run->path,
             run->kind == JLT_INPUT_CSV ? "CSV" : "clang trace", lack);
    return c->error;
}

static const char *find_lack(jlt_checker *c, const jlt_limit *limit) {
    const jlt_run *csv = jlt_dataset_find(c->dataset, JLT_INPUT_CSV);
    const jlt_run *no_profile = csv ?: jlt_dataset_find(c->dataset, JLT_INPUT_TRACE);
    if (limit->measure == JLT_MEASURE_RECOMPILES && no_profile)
        return refuse_input(c, no_profile,
                            "causes of compiles: counting recompiles needs a profile");
    if (jlt_measure_counts_compiles(limit->measure) && !c->counts_compiles)
        return "the input has no COMPILE spans, so it does not count compiles";
    if (limit->by == JLT_SCOPE_PACKAGE && !c->knows_packages)
        return csv ? refuse_input(c, csv, "packages: they need a profile of stock Julia")
                   : "the input names no packages: they need a profile of stock Julia";
    if (limit->by == JLT_SCOPE_FILE && !c->knows_files)
        return "the input names no source files";
    bool needs_histogram = limit->measure == JLT_MEASURE_QUANTILE &&
                           jlt_scope_groups_zones(limit->by) && limit->quantile > 0 &&
                           limit->quantile < 1;
    if (csv && needs_histogram)
        return refuse_input(c, csv, "histograms: a quantile of spans needs a profile or trace");
    return NULL;
}

static bool names_waiting(const jlt_limit *limit) {
    return limit->by == JLT_SCOPE_SUBSYSTEM && strcmp(limit->pattern, JLT_SUBSYSTEM_WAITING) == 0;
}

/* A misspelt name must not leave a limit passing, unless the limit asks for just that. */
static const char *refuse_no_match(jlt_checker *c, const jlt_limit *limit) {
    bool asks_for_none =
        limit->bound.amount == 0 && (limit->allowed & JLT_EQUAL) && !(limit->allowed & JLT_ABOVE);
    char why[160] = "a pattern covers the whole name, with * for any text";
    /* Whether a run waits at all is a matter of chance. */
    if ((asks_for_none || covers_everything(limit) || names_waiting(limit)) &&
        !jlt_dataset_has_blind_spot(c->dataset,
                                    jlt_measure_counts_compiles(limit->measure) ? "COMPILE" : NULL,
                                    why, sizeof why))
        return NULL;
    snprintf(c->error, sizeof c->error, "no %s matches '%.200s'; %s", jlt_scope_words[limit->by][0],
             limit->pattern, why);
    return c->error;
}

/* A unit's time holds that of its headers and functions, so the two lists are never mixed. */
static jlt_check_list *list_for(jlt_checker *c, const jlt_limit *limit) {
    jlt_check_list *units = &c->items.units;
    bool of_instances = limit->measure == JLT_MEASURE_QUANTILE ||
                        limit->measure == JLT_MEASURE_SPECIALISATIONS ||
                        limit->measure == JLT_MEASURE_RECOMPILES;
    for (size_t i = 0; limit->by == JLT_SCOPE_FILE && !of_instances && i < units->count; i++)
        if (is_covered(limit, &units->items[i]))
            return units;
    return &c->items.by[limit->by];
}

const char *jlt_checker_apply(jlt_checker *c, const jlt_limit *limit, jlt_finding_visitor *visit,
                              void *context) {
    const char *lack = find_lack(c, limit);
    if (lack)
        return lack;
    bool is_share = limit->measure == JLT_MEASURE_SHARE;
    if (is_share && names_waiting(limit))
        return WAITING_HAS_NO_SHARE;
    /* A pattern for files need not match from the start of the path. */
    bool anchored = limit->by != JLT_SCOPE_FILE;
    const char *prefix = anchored ? limit->glob.pieces : "";
    size_t prefix_size = strlen(prefix) + (anchored && limit->glob.count == 1);
    jlt_check_list *list = list_for(c, limit);
    const jlt_check_item *last = NULL;
    bool left_out_waiting = false;
    for (const jlt_check_item *each = jlt_check_list_seek(list, prefix);
         each < list->items + list->count && strncmp(each->name, prefix, prefix_size) == 0;
         each++) {
        if (!is_covered(limit, each))
            continue;
        if (is_share && each->is_waiting) {
            left_out_waiting = true;
            continue;
        }
        if (last && !limit->together && strcmp(last->name, each->name) != 0) {
            jlt_finding finding = conclude(c, limit, last->name);
            visit(&finding, context);
        }
        if (!include(c, limit, each, last && jlt_check_item_compare(last, each) == 0))
            return strerror(ENOMEM);
        last = each;
    }
    if (!last && left_out_waiting)
        return WAITING_HAS_NO_SHARE;
    if (!last && refuse_no_match(c, limit))
        return c->error;
    jlt_finding finding = conclude(c, limit, last ? last->name : NULL);
    visit(&finding, context);
    return NULL;
}
