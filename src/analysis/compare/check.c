#include "analysis/compare/check.h"

#include "analysis/gaps.h"
#include "analysis/runs.h"

#include <math.h>
#include <string.h>

typedef struct tally {
    uint64_t self, spans, compiles;
} tally;

/* A subject or a zone, under the name that patterns see. */
typedef struct item {
    const char *name;
    const char *instance;  /* of a subject */
    const jlt_cell *spans; /* of a zone */
    tally sums;
    bool is_instance;
} item;

typedef struct item_list {
    item *items;
    size_t count;
    bool sorted;
} item_list;

struct jlt_checker {
    const jlt_dataset *dataset;
    item_list lists[JLT_BY_SUBSYSTEM + 1];
    jlt_cell *zone_cells; /* by zone, over all subjects */
    size_t zone_count;
    uint64_t total;
    bool counts_compiles;
    jlt_histogram histogram;

    /* What the finding at hand covers so far. */
    tally sums;
    uint64_t *instance_times;
    size_t instances, specialisations;
    jlt_cell merged;

    char error[512];
};

static void add_tally(tally *to, tally from) {
    to->self += from.self;
    to->spans += from.spans;
    to->compiles += from.compiles;
}

static tally tally_cell(jlt_checker *c, const jlt_cell *cell, const jlt_name *zone) {
    jlt_row row;
    jlt_cell_read(cell, &row, &c->histogram);
    return (tally){row.self_ns, row.count, jlt_zone_is_compile(zone) ? row.count : 0};
}

static void add_item(jlt_checker *c, jlt_group by, item next) {
    if (next.sums.self || next.sums.spans)
        c->lists[by].items[c->lists[by].count++] = next;
}

static bool gather(jlt_checker *c) {
    const jlt_names *names = &c->dataset->names;
    JLT_EACH_SUBJECT(&c->dataset->figures.table, of) {
        tally sums = {0};
        JLT_EACH_CELL(of, cell) {
            add_tally(&sums, tally_cell(c, cell, jlt_name_get(&names->of[JLT_ZONES], cell->zone)));
            if (!jlt_cell_merge(&c->zone_cells[cell->zone], cell))
                return false;
        }
        const jlt_name *name = jlt_name_get(&names->of[JLT_SUBJECTS], of->subject);
        const char *instance = name->subject.instance;
        add_item(c, JLT_BY_INSTANCE,
                 (item){instance, instance, NULL, sums, name->kind == JLT_SUBJECT_INSTANCE});
        add_item(
            c, JLT_BY_METHOD,
            (item){name->subject.method, instance, NULL, sums, name->kind == JLT_SUBJECT_INSTANCE});
        c->total += sums.self;
    }
    for (jlt_zone zone = 1; zone <= c->zone_count; zone++) {
        const jlt_name *name = jlt_name_get(&names->of[JLT_ZONES], zone);
        tally sums = tally_cell(c, &c->zone_cells[zone], name);
        add_item(c, JLT_BY_PASS, (item){name->zone.name, "", &c->zone_cells[zone], sums, false});
        add_item(c, JLT_BY_SUBSYSTEM,
                 (item){name->zone.subsystem, "", &c->zone_cells[zone], sums, false});
    }
    return true;
}

static bool works_on_instances(const jlt_dataset *dataset) {
    JLT_EACH_SUBJECT(&dataset->figures.table, of) {
        const jlt_name *name = jlt_name_get(&dataset->names.of[JLT_SUBJECTS], of->subject);
        if (!of->subject || name->kind == JLT_SUBJECT_INSTANCE)
            return true;
    }
    return false;
}

static bool has_compiles(const jlt_dataset *dataset) {
    JLT_EACH_SUBJECT(&dataset->figures.table, of) {
        JLT_EACH_CELL(of, cell) {
            if (jlt_zone_is_compile(jlt_name_get(&dataset->names.of[JLT_ZONES], cell->zone)))
                return true;
        }
    }
    return false;
}

/* Without a compile, it takes a run that did nothing, or a host that is known to mark them. */
bool jlt_dataset_counts_compiles(const jlt_dataset *dataset) {
    char why[160];
    if (has_compiles(dataset))
        return true;
    if (jlt_dataset_has_blind_spot(dataset, "COMPILE", why, sizeof why))
        return false;
    const jlt_name_set *zones = &dataset->names.of[JLT_ZONES];
    for (jlt_zone zone = 1; zone <= jlt_name_count(zones); zone++)
        if (jlt_zone_is_compile(jlt_name_get(zones, zone)))
            return true;
    return jlt_runs_have_fact(dataset, JLT_FACT_JULIA) || !works_on_instances(dataset);
}

jlt_checker *jlt_checker_create(const jlt_dataset *dataset) {
    jlt_checker *c = calloc(1, sizeof *c);
    if (!c)
        return NULL;
    size_t subjects = dataset->figures.table.used;
    c->dataset = dataset;
    c->counts_compiles = jlt_dataset_counts_compiles(dataset);
    c->zone_count = jlt_name_count(&dataset->names.of[JLT_ZONES]);
    c->zone_cells = calloc(c->zone_count + 1, sizeof *c->zone_cells);
    c->instance_times = calloc(subjects + 1, sizeof *c->instance_times);
    bool whole = c->zone_cells && c->instance_times;
    for (jlt_group by = JLT_BY_INSTANCE; whole && by <= JLT_BY_SUBSYSTEM; by++) {
        c->lists[by].items =
            calloc((by < JLT_BY_PASS ? subjects : c->zone_count) + 1, sizeof(item));
        whole = c->lists[by].items != NULL;
    }
    if (whole && gather(c))
        return c;
    jlt_checker_free(c);
    return NULL;
}

void jlt_checker_free(jlt_checker *c) {
    if (!c)
        return;
    for (size_t zone = 1; c->zone_cells && zone <= c->zone_count; zone++)
        jlt_cell_clear(&c->zone_cells[zone]);
    for (jlt_group by = JLT_BY_INSTANCE; by <= JLT_BY_SUBSYSTEM; by++)
        free(c->lists[by].items);
    jlt_cell_clear(&c->merged);
    free(c->zone_cells);
    free(c->instance_times);
    free(c);
}

static int by_name(const void *left, const void *right) {
    const item *a = left, *b = right;
    return strcmp(a->name, b->name) ?: strcmp(a->instance, b->instance);
}

/* The first item that is not before `prefix`. */
static const item *seek(item_list *list, const char *prefix) {
    if (!list->sorted)
        qsort(list->items, list->count, sizeof *list->items, by_name);
    list->sorted = true;
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(list->items[middle].name, prefix) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return list->items + low;
}

/* "Each instance is compiled once" is not about [collections], unless it asks for a bracket. */
static bool is_covered(const jlt_limit *limit, const item *each) {
    bool counts_instances =
        limit->measure == JLT_MEASURE_COMPILES || limit->measure == JLT_MEASURE_SPECIALISATIONS;
    if (counts_instances && !limit->together && *limit->pattern != '[' && !each->is_instance)
        return false;
    return jlt_glob_matches(&limit->glob, each->name);
}

/* Definitions of one instance at several places count as one. */
static bool include(jlt_checker *c, const jlt_limit *limit, const item *next, bool same_instance) {
    add_tally(&c->sums, next->sums);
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
        finding.figure = c->total ? (uint64_t)(scaled / c->total) : 0;
        rounded_down = c->total && scaled % c->total;
        break;
    }
    case JLT_MEASURE_QUANTILE:
        finding.figure = quantile(c, limit->quantile);
        break;
    case JLT_MEASURE_COMPILES:
        finding.figure = c->sums.compiles;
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
    c->sums = (tally){0};
    c->instances = c->specialisations = 0;
    jlt_cell_clear(&c->merged);
    return finding;
}

static const char *find_lack(jlt_checker *c, const jlt_limit *limit) {
    if (limit->measure == JLT_MEASURE_COMPILES && !c->counts_compiles)
        return "the input has no COMPILE spans, so it does not count compiles";
    const jlt_run *csv = jlt_dataset_find(c->dataset, JLT_INPUT_CSV);
    bool needs_histogram = limit->measure == JLT_MEASURE_QUANTILE && limit->by >= JLT_BY_PASS &&
                           limit->quantile > 0 && limit->quantile < 1;
    if (!csv || !needs_histogram)
        return NULL;
    snprintf(
        c->error, sizeof c->error,
        "%.300s is a CSV, which has no histograms: a quantile of spans needs a profile or trace",
        csv->path);
    return c->error;
}

/* A misspelt name must not leave a limit passing, unless the limit asks for just that. */
static const char *refuse_no_match(jlt_checker *c, const jlt_limit *limit) {
    bool asks_for_none =
        limit->bound.amount == 0 && (limit->allowed & JLT_EQUAL) && !(limit->allowed & JLT_ABOVE);
    bool has_no_name = limit->together && strcmp(limit->pattern, "*") == 0;
    char why[160] = "a pattern covers the whole name, with * for any text";
    if ((asks_for_none || has_no_name) &&
        !jlt_dataset_has_blind_spot(
            c->dataset, limit->measure == JLT_MEASURE_COMPILES ? "COMPILE" : NULL, why, sizeof why))
        return NULL;
    snprintf(c->error, sizeof c->error, "no %s matches '%.200s'; %s", jlt_kind_words[limit->by][0],
             limit->pattern, why);
    return c->error;
}

const char *jlt_checker_apply(jlt_checker *c, const jlt_limit *limit, jlt_finding_visitor *visit,
                              void *context) {
    const char *lack = find_lack(c, limit);
    if (lack)
        return lack;
    item_list *list = &c->lists[limit->by];
    const char *prefix = limit->glob.pieces;
    size_t prefix_size = strlen(prefix) + (limit->glob.count == 1);
    const item *last = NULL;
    for (const item *each = seek(list, prefix);
         each < list->items + list->count && strncmp(each->name, prefix, prefix_size) == 0;
         each++) {
        if (!is_covered(limit, each))
            continue;
        if (last && !limit->together && strcmp(last->name, each->name) != 0) {
            jlt_finding finding = conclude(c, limit, last->name);
            visit(&finding, context);
        }
        if (!include(c, limit, each, last && by_name(last, each) == 0))
            return strerror(ENOMEM);
        last = each;
    }
    if (!last && refuse_no_match(c, limit))
        return c->error;
    jlt_finding finding = conclude(c, limit, last ? last->name : NULL);
    visit(&finding, context);
    return NULL;
}
