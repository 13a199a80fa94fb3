#include "analysis/compare/diff.h"

#include "analysis/attributes.h"
#include "analysis/build/paths.h"
#include "analysis/compare/noise.h"
#include "analysis/compare/stable_name.h"

#include <math.h>
#include <string.h>

/*
 * Subjects with one stable name form a group. Within it each gets a slot, and a row is the samples
 * of all runs that agree in group, slot and zone.
 */
typedef struct sample {
    uint32_t group, slot, zone, subject;
    uint32_t run; /* an index into `runs` */
    uint64_t value;
} sample;

typedef struct subject_facts {
    uint32_t group, spelling;
    bool hashed;
} subject_facts;

typedef struct run_facts {
    jlt_side side;
    uint32_t id, index; /* the caller's number, and its place on its side */
} run_facts;

struct jlt_diff {
    jlt_name_set subjects, spellings, groups, zones;
    jlt_buffer facts; /* a subject_facts for each subject, from id 1 */
    jlt_buffer sides; /* for each spelling, from id 1, a bit for each side that has it */
    jlt_buffer runs, samples, rows;
    double *values[2], *totals[2]; /* by run, of the row at hand and of all rows */
    jlt_diff_result result;
};

jlt_diff *jlt_diff_create(jlt_scope by, jlt_diff_metric metric) {
    jlt_diff *diff = calloc(1, sizeof *diff);
    if (diff)
        diff->result = (jlt_diff_result){.by = by, .metric = metric};
    return diff;
}

void jlt_diff_free(jlt_diff *diff) {
    if (!diff)
        return;
    jlt_names_free(&(jlt_names){{diff->subjects, diff->spellings, diff->groups, diff->zones}});
    void *blocks[] = {diff->facts.data,      diff->sides.data,      diff->runs.data,
                      diff->samples.data,    diff->rows.data,       diff->values[JLT_OLD],
                      diff->values[JLT_NEW], diff->totals[JLT_OLD], diff->totals[JLT_NEW]};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        free(blocks[i]);
    free(diff);
}

static const subject_facts *facts_of(const jlt_diff *diff, uint32_t subject) {
    return (const subject_facts *)diff->facts.data + subject - 1;
}

static const run_facts *run_of(const jlt_diff *diff, const sample *of) {
    return (const run_facts *)diff->runs.data + of->run;
}

/* ---- Taking samples ------------------------------------------------------------------------ */

static uint32_t find_run(jlt_diff *diff, jlt_side side, uint32_t id) {
    const run_facts *runs = (const run_facts *)diff->runs.data;
    uint32_t count = (uint32_t)(diff->runs.size / sizeof *runs);
    for (uint32_t i = 0; i < count; i++)
        if (runs[i].side == side && runs[i].id == id)
            return i;
    run_facts run = {side, id, (uint32_t)diff->result.runs[side]++};
    jlt_put_bytes(&diff->runs, &run, sizeof run);
    return count;
}

/* Source files of one name differ by their folder, which the two sides may or may not share. */
static bool describe_subject(jlt_diff *diff, const jlt_name *subject) {
    const char *name = subject->subject.instance;
    bool is_file = subject->kind == JLT_SUBJECT_SOURCE;
    jlt_name spelling = {.parts = {name, is_file ? subject->subject.file : ""}};
    subject_facts facts = {.spelling = jlt_name_intern(&diff->spellings, spelling)};
    char *stable = jlt_stable_name(name, subject->kind, &facts.hashed);
    facts.hashed |= is_file;
    facts.group = stable ? jlt_name_intern(&diff->groups, (jlt_name){.parts = {stable}}) : 0;
    free(stable);
    jlt_put_bytes(&diff->facts, &facts, sizeof facts);
    if (facts.spelling > diff->sides.size)
        jlt_put_bytes(&diff->sides, "", 1);
    return facts.spelling && facts.group && !diff->facts.failed && !diff->sides.failed;
}

/*
 * Keeps what the rows are told apart by. Only its line tells a statement or a call site from the
 * next, and edits move lines, so they are added up by file and by caller.
 */
jlt_name jlt_diff_row_subject(jlt_scope by, const jlt_name *full, const char *package) {
    if (jlt_scope_groups_zones(by))
        return (jlt_name){0};
    if (by == JLT_SCOPE_PACKAGE)
        return (jlt_name){.parts = {package}};
    if (by == JLT_SCOPE_FILE)
        return (jlt_name){.subject = {"", "", full->subject.file}};
    if (by == JLT_SCOPE_METHOD)
        return (jlt_name){.parts = {full->subject.method}};
    if (full->kind == JLT_SUBJECT_CALL)
        return (jlt_name){.parts = {full->subject.instance}};
    if (full->kind == JLT_SUBJECT_SOURCE && *full->subject.method)
        return (jlt_name){.subject = {full->subject.method, "", full->subject.file}};
    return (jlt_name){.subject = {full->subject.instance, "", full->subject.file},
                      .line = full->line};
}

/* 0 when out of memory. */
static uint32_t intern_subject(jlt_diff *diff, jlt_name name, jlt_side side) {
    /* Files pair up as modules do, wherever the project is checked out. */
    char *module = NULL;
    if (diff->result.by == JLT_SCOPE_FILE && *name.subject.file) {
        module =
            jlt_subject_spell(JLT_SUBJECT_MODULE, name.subject.file, strlen(name.subject.file));
        if (!module)
            return 0;
        name.subject.instance = module;
    }
    uint32_t known = jlt_name_count(&diff->subjects), id = jlt_name_intern(&diff->subjects, name);
    free(module);
    if (!id || (id > known && !describe_subject(diff, jlt_name_get(&diff->subjects, id))))
        return 0;
    diff->sides.data[facts_of(diff, id)->spelling - 1] |= (uint8_t)(1 << side);
    return id;
}

static uint32_t intern_zone(jlt_diff *diff, const jlt_name *full) {
    jlt_scope by = diff->result.by;
    jlt_name name = {
        .zone = {jlt_scope_groups_zones(by) || by == JLT_SCOPE_CELL ? full->zone.subsystem : "",
                 by == JLT_SCOPE_PASS || by == JLT_SCOPE_CELL ? full->zone.name : ""}};
    return jlt_name_intern(&diff->zones, name);
}

uint64_t jlt_diff_measure(jlt_diff_metric metric, const jlt_name *zone, uint64_t self_ns,
                          uint64_t spans) {
    if (jlt_zone_is_waiting(zone) || (metric == JLT_DIFF_COMPILES && !jlt_zone_is_compile(zone)))
        return 0;
    return metric == JLT_DIFF_TIME ? self_ns : spans;
}

static uint64_t measure(const jlt_diff *diff, const jlt_cell *cell, const jlt_name *zone) {
    jlt_row row;
    jlt_histogram histogram;
    jlt_cell_read(cell, &row, &histogram);
    return jlt_diff_measure(diff->result.metric, zone, row.self_ns, jlt_cell_count(cell));
}

/* What a zone of the dataset is here, and the place of the latest sample of a zone here, from 1. */
typedef struct zone_map {
    uint32_t *zones;
    size_t *latest;
} zone_map;

static void add_sample(jlt_diff *diff, zone_map *map, const sample *next) {
    size_t *latest = &map->latest[next->zone];
    sample *samples = (sample *)diff->samples.data;
    if (*latest && samples[*latest - 1].subject == next->subject) {
        samples[*latest - 1].value += next->value;
        return;
    }
    jlt_put_bytes(&diff->samples, next, sizeof *next);
    *latest = diff->samples.failed ? 0 : diff->samples.size / sizeof *next;
}

static bool add_cells(jlt_diff *diff, zone_map *map, jlt_side side, uint32_t run,
                      const jlt_dataset *dataset, const char *const *packages) {
    const jlt_names *names = &dataset->names;
    JLT_EACH_SUBJECT(&dataset->figures.table, of) {
        sample next = {.run = run};
        const jlt_name *full = jlt_name_get(&names->of[JLT_SUBJECTS], of->subject);
        next.subject = intern_subject(
            diff, jlt_diff_row_subject(diff->result.by, full, packages[of->subject]), side);
        if (!next.subject)
            return false;
        next.group = facts_of(diff, next.subject)->group;
        JLT_EACH_CELL(of, cell) {
            const jlt_name *zone = jlt_name_get(&names->of[JLT_ZONES], cell->zone);
            if (jlt_zone_is_waiting(zone))
                continue;
            next.zone = map->zones[cell->zone];
            next.value = measure(diff, cell, zone);
            if (next.value || jlt_cell_count(cell))
                add_sample(diff, map, &next);
        }
    }
    return !diff->samples.failed;
}

bool jlt_diff_add(jlt_diff *diff, jlt_side side, uint32_t run, const jlt_dataset *dataset) {
    const jlt_name_set *zones = &dataset->names.of[JLT_ZONES];
    size_t count = jlt_name_count(zones);
    zone_map map = {calloc(count + 1, sizeof *map.zones),
                    calloc(count + jlt_name_count(&diff->zones) + 1, sizeof *map.latest)};
    uint32_t index = find_run(diff, side, run);
    const char **packages = jlt_attribute_values(dataset, JLT_ATTRIBUTE_PACKAGE);
    bool whole = map.zones && map.latest && packages && !diff->runs.failed;
    for (jlt_zone zone = 1; whole && zone <= count; zone++)
        whole = (map.zones[zone] = intern_zone(diff, jlt_name_get(zones, zone))) != 0;
    whole = whole && add_cells(diff, &map, side, index, dataset, packages);
    free((void *)packages);
    free(map.zones);
    free(map.latest);
    return whole;
}

static bool add_file(jlt_diff *diff, jlt_side side, const char *path, sample next) {
    next.subject = intern_subject(diff, (jlt_name){.subject = {"", "", path}}, side);
    next.zone = jlt_name_intern(&diff->zones, (jlt_name){.zone = {"", ""}});
    if (!next.subject || !next.zone)
        return false;
    next.group = facts_of(diff, next.subject)->group;
    jlt_put_bytes(&diff->samples, &next, sizeof next);
    return !diff->samples.failed;
}

bool jlt_diff_add_units(jlt_diff *diff, jlt_side side, uint32_t run, const jlt_span_sums *sums) {
    const jlt_dataset *dataset = sums->dataset;
    sample rest = {.run = find_run(diff, side, run)};
    JLT_EACH_SUBJECT(&dataset->figures.table, of) {
        JLT_EACH_CELL(of, cell) {
            rest.value +=
                measure(diff, cell, jlt_name_get(&dataset->names.of[JLT_ZONES], cell->zone));
        }
    }
    bool whole = !diff->runs.failed;
    for (size_t i = 1; whole && i <= dataset->run_count; i++) {
        if (!jlt_run_is_unit(&dataset->runs[i - 1]))
            continue;
        const jlt_run_sums *of = jlt_span_sums_run(sums, i);
        const uint64_t figures[] = {[JLT_DIFF_TIME] = jlt_span_sums_work(sums, i),
                                    [JLT_DIFF_COMPILES] = of->compiles,
                                    [JLT_DIFF_SPANS] = of->spans};
        sample next = {.run = rest.run, .value = figures[diff->result.metric]};
        char *path = jlt_unit_path(dataset, &dataset->runs[i - 1], of->module);
        whole = path && add_file(diff, side, path, next);
        rest.value -= next.value < rest.value ? next.value : rest.value;
        free(path);
    }
    return whole && (!rest.value || add_file(diff, side, "", rest));
}

/* ---- Pairing ------------------------------------------------------------------------------- */

static int in_source_order(const void *left, const void *right, void *context) {
    const jlt_diff *diff = context;
    const sample *a = left, *b = right;
    if (a->run != b->run || a->subject == b->subject)
        return JLT_ORDER(a->run, b->run);
    const jlt_name *x = jlt_name_get(&diff->subjects, a->subject);
    const jlt_name *y = jlt_name_get(&diff->subjects, b->subject);
    return strcmp(basename(x->subject.file), basename(y->subject.file))
               ?: JLT_ORDER(x->line, y->line)
               ?: strverscmp(x->subject.instance, y->subject.instance)
               ?: strcmp(x->subject.file, y->subject.file);
}

static int by_row(const void *left, const void *right) {
    const sample *a = left, *b = right;
    return JLT_ORDER(a->slot, b->slot)   ?: JLT_ORDER(a->zone, b->zone) ?: JLT_ORDER(a->run, b->run)
           ?: JLT_ORDER(a->subject, b->subject);
}

/* Numbers the subjects of each run. Do all runs that have any have as many? */
static bool number_in_order(jlt_diff *diff, sample *first, sample *end) {
    qsort_r(first, (size_t)(end - first), sizeof *first, in_source_order, diff);
    uint32_t expected = 0, seen = 0;
    for (sample *each = first; each < end; each++) {
        seen += seen == 0 || each->subject != each[-1].subject;
        each->slot = seen;
        if (each + 1 < end && each[1].run == each->run)
            continue;
        if (expected && seen != expected)
            return false;
        expected = seen;
        seen = 0;
    }
    return true;
}

/* The last `depth` components of a path. */
static const char *path_end(const char *path, size_t depth) {
    const char *at = path + strlen(path);
    while (at > path && !((at[-1] == '/' || at[-1] == '\\') && --depth == 0))
        at--;
    return at;
}

/*
 * Gives each file a slot by the last `depth` components of its path. It returns false if two files
 * of one run would share a slot, or when out of memory.
 */
static bool slot_by_path_end(jlt_diff *diff, sample *first, const sample *end, size_t depth) {
    struct place {
        uint32_t slot, run, subject;
    };
    jlt_map places = {0};
    bool apart = true;
    for (sample *each = first; apart && each < end; each++) {
        const jlt_name *name = jlt_name_get(&diff->subjects, each->subject);
        const char *key =
            path_end(name->subject.instance + jlt_subject_title_offset(name->kind), depth);
        struct place *place = jlt_map_at(&places, key, strlen(key), sizeof *place);
        apart =
            place && (!place->slot || place->run != each->run || place->subject == each->subject);
        if (!apart)
            break;
        each->slot = place->slot ? place->slot : (uint32_t)jlt_map_count(&places);
        *place = (struct place){each->slot, each->run, each->subject};
    }
    jlt_map_clear(&places);
    return apart;
}

/*
 * Sources and headers of one name pair up by as much of their paths as tells them apart. That much
 * lies within the project, wherever it is checked out.
 */
static bool slot_by_path(jlt_diff *diff, sample *first, sample *end) {
    enum { DEEPEST = 16 };
    jlt_subject_kind kind = jlt_name_get(&diff->subjects, first->subject)->kind;
    if (kind != JLT_SUBJECT_MODULE && kind != JLT_SUBJECT_HEADER)
        return false;
    qsort_r(first, (size_t)(end - first), sizeof *first, in_source_order, diff);
    /* Where no run has namesakes, the plain rule does as well. */
    if (slot_by_path_end(diff, first, end, 1))
        return false;
    for (size_t depth = 2; depth <= DEEPEST; depth++)
        if (slot_by_path_end(diff, first, end, depth))
            return true;
    return false;
}

/* Slot 0 takes whatever cannot be paired: a sum is never wrong, and a guess may be. */
static void assign_slots(jlt_diff *diff, sample *first, sample *end) {
    enum { BOTH_SIDES = 1 << JLT_OLD | 1 << JLT_NEW };
    bool hashed = false;
    for (const sample *each = first; each < end; each++)
        hashed |= facts_of(diff, each->subject)->hashed;
    if (hashed ? slot_by_path(diff, first, end) : number_in_order(diff, first, end))
        return;
    for (sample *each = first; each < end; each++) {
        uint32_t spelling = facts_of(diff, each->subject)->spelling;
        each->slot = hashed && diff->sides.data[spelling - 1] == BOTH_SIDES ? spelling : 0;
    }
}

/* ---- Rows ---------------------------------------------------------------------------------- */

static void summarise(const jlt_diff *diff, double *const values[2], jlt_diff_row *row) {
    jlt_spread old = jlt_spread_of(values[JLT_OLD], diff->result.runs[JLT_OLD]);
    jlt_spread new = jlt_spread_of(values[JLT_NEW], diff->result.runs[JLT_NEW]);
    row->mean[JLT_OLD] = old.mean;
    row->mean[JLT_NEW] = new.mean;
    for (jlt_side side = JLT_OLD; side <= JLT_NEW; side++) {
        row->least[side] = row->most[side] = values[side][0];
        for (size_t run = 1; run < diff->result.runs[side]; run++) {
            row->least[side] = fmin(row->least[side], values[side][run]);
            row->most[side] = fmax(row->most[side], values[side][run]);
        }
    }
    row->p = old.runs > 1 && new.runs > 1 ? jlt_welch_p(old, new) : NAN;
}

/* Adds the row that starts at `first`, and returns its end. A run without it counts as 0. */
static sample *add_row(jlt_diff *diff, sample *first, const sample *end, bool namesakes) {
    jlt_diff_row row = {.zone = jlt_name_get(&diff->zones, first->zone),
                        .stable_name = jlt_name_get(&diff->groups, first->group)->parts[0],
                        .namesakes = namesakes};
    for (jlt_side side = JLT_OLD; side <= JLT_NEW; side++)
        memset(diff->values[side], 0, diff->result.runs[side] * sizeof(double));
    sample *each = first;
    for (uint32_t alike = 0; each < end && each->slot == first->slot && each->zone == first->zone;
         each++) {
        const run_facts *run = run_of(diff, each);
        diff->values[run->side][run->index] += (double)each->value;
        diff->totals[run->side][run->index] += (double)each->value;
        row.subject[run->side] = jlt_name_get(&diff->subjects, each->subject);
        bool same_run = each > first && each[-1].run == each->run;
        alike = same_run ? alike + (each[-1].subject != each->subject) : 1;
        row.alike = alike > row.alike ? alike : row.alike;
    }
    summarise(diff, diff->values, &row);
    if (row.mean[JLT_OLD] > 0 || row.mean[JLT_NEW] > 0 || diff->result.metric == JLT_DIFF_TIME)
        jlt_put_bytes(&diff->rows, &row, sizeof row);
    return each;
}

static void add_group(jlt_diff *diff, sample *first, sample *end) {
    assign_slots(diff, first, end);
    qsort(first, (size_t)(end - first), sizeof *first, by_row);
    bool namesakes = first->slot != end[-1].slot;
    while (first < end)
        first = add_row(diff, first, end, namesakes);
}

/* A counting sort brings each group together in linear time. */
static bool add_groups(jlt_diff *diff) {
    const sample *samples = (const sample *)diff->samples.data;
    size_t count = diff->samples.size / sizeof *samples, groups = jlt_name_count(&diff->groups);
    size_t *ends = calloc(groups + 2, sizeof *ends);
    sample *sorted = calloc(count + 1, sizeof *sorted);
    bool whole = ends && sorted;
    if (whole) {
        for (size_t i = 0; i < count; i++)
            ends[samples[i].group + 1]++;
        for (size_t group = 1; group <= groups; group++)
            ends[group] += ends[group - 1];
        for (size_t i = 0; i < count; i++)
            sorted[ends[samples[i].group]++] = samples[i];
        for (size_t group = 1; group <= groups; group++)
            if (ends[group] > ends[group - 1])
                add_group(diff, sorted + ends[group - 1], sorted + ends[group]);
    }
    free(ends);
    free(sorted);
    return whole && !diff->rows.failed;
}

/* Among thousands of rows an even weight would leave no power for the few that matter. */
static double score(const jlt_diff_result *result, const jlt_diff_row *row) {
    double old_runs = (double)result->runs[JLT_OLD], new_runs = (double)result->runs[JLT_NEW];
    double part = old_runs * row->mean[JLT_OLD] + new_runs * row->mean[JLT_NEW];
    double whole = old_runs * result->total.mean[JLT_OLD] + new_runs * result->total.mean[JLT_NEW];
    return part > 0 ? row->p * whole / part : INFINITY;
}

static bool mark_beyond_noise(jlt_diff_result *result) {
    double *scores = calloc(result->row_count + 1, sizeof *scores);
    if (!scores)
        return false;
    for (size_t i = 0; i < result->row_count; i++)
        scores[i] = score(result, &result->rows[i]);
    double cutoff = jlt_discovery_cutoff(scores, result->row_count, JLT_DIFF_ERROR_RATE);
    for (jlt_diff_row *row = result->rows; row < result->rows + result->row_count; row++)
        row->beyond_noise = score(result, row) <= cutoff && row->p <= JLT_DIFF_ERROR_RATE;
    result->total.beyond_noise = result->total.p <= JLT_DIFF_ERROR_RATE;
    free(scores);
    return true;
}

static int by_change(const void *left, const void *right) {
    const jlt_diff_row *a = left, *b = right;
    return JLT_ORDER(fabs(jlt_diff_change(b)), fabs(jlt_diff_change(a)))
               ?: JLT_ORDER(b->mean[JLT_NEW], a->mean[JLT_NEW])
               ?: strcmp(a->stable_name, b->stable_name)
               ?: jlt_name_compare(a->zone, b->zone)
               ?: jlt_name_compare(a->subject[JLT_NEW] ?: a->subject[JLT_OLD],
                                   b->subject[JLT_NEW] ?: b->subject[JLT_OLD]);
}

const jlt_diff_result *jlt_diff_finish(jlt_diff *diff) {
    jlt_diff_result *result = &diff->result;
    for (jlt_side side = JLT_OLD; side <= JLT_NEW; side++) {
        diff->values[side] = calloc(result->runs[side], sizeof(double));
        diff->totals[side] = calloc(result->runs[side], sizeof(double));
        if (!diff->values[side] || !diff->totals[side])
            return NULL;
        result->total.subject[side] = jlt_name_get(&diff->subjects, 0);
    }
    if (!add_groups(diff))
        return NULL;
    result->total.zone = jlt_name_get(&diff->zones, 0);
    summarise(diff, diff->totals, &result->total);
    result->rows = (jlt_diff_row *)diff->rows.data;
    result->row_count = diff->rows.size / sizeof *result->rows;
    if (!result->row_count)
        return result;
    qsort(result->rows, result->row_count, sizeof *result->rows, by_change);
    return isnan(result->total.p) || mark_beyond_noise(result) ? result : NULL;
}
