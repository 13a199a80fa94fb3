#include "analysis/compare/diff.h"

#include "analysis/attributes.h"
#include "analysis/build/paths.h"
#include "analysis/compare/diff_samples.h"
#include "analysis/compare/stable_name.h"

#include <string.h>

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

static uint32_t find_run(jlt_diff *diff, jlt_side side, uint32_t id) {
    const jlt_diff_run_facts *runs = (const jlt_diff_run_facts *)diff->runs.data;
    uint32_t count = (uint32_t)(diff->runs.size / sizeof *runs);
    for (uint32_t i = 0; i < count; i++)
        if (runs[i].side == side && runs[i].id == id)
            return i;
    jlt_diff_run_facts run = {side, id, (uint32_t)diff->result.runs[side]++};
    jlt_put_bytes(&diff->runs, &run, sizeof run);
    return count;
}

/* Source files of one name differ by their folder, which the two sides may or may not share. */
static bool describe_subject(jlt_diff *diff, const jlt_name *subject) {
    const char *name = subject->subject.instance;
    bool is_file = subject->kind == JLT_SUBJECT_SOURCE;
    jlt_name spelling = {.parts = {name, is_file ? subject->subject.file : ""}};
    jlt_diff_subject_facts facts = {.spelling = jlt_name_intern(&diff->spellings, spelling)};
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
    diff->sides.data[jlt_diff_facts_of(diff, id)->spelling - 1] |= (uint8_t)(1 << side);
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

static void add_sample(jlt_diff *diff, zone_map *map, const jlt_diff_sample *next) {
    size_t *latest = &map->latest[next->zone];
    jlt_diff_sample *samples = (jlt_diff_sample *)diff->samples.data;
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
        jlt_diff_sample next = {.run = run};
        const jlt_name *full = jlt_name_get(&names->of[JLT_SUBJECTS], of->subject);
        next.subject = intern_subject(
            diff, jlt_diff_row_subject(diff->result.by, full, packages[of->subject]), side);
        if (!next.subject)
            return false;
        next.group = jlt_diff_facts_of(diff, next.subject)->group;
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

static bool add_file(jlt_diff *diff, jlt_side side, const char *path, jlt_diff_sample next) {
    next.subject = intern_subject(diff, (jlt_name){.subject = {"", "", path}}, side);
    next.zone = jlt_name_intern(&diff->zones, (jlt_name){.zone = {"", ""}});
    if (!next.subject || !next.zone)
        return false;
    next.group = jlt_diff_facts_of(diff, next.subject)->group;
    jlt_put_bytes(&diff->samples, &next, sizeof next);
    return !diff->samples.failed;
}

bool jlt_diff_add_units(jlt_diff *diff, jlt_side side, uint32_t run, const jlt_span_sums *sums) {
    const jlt_dataset *dataset = sums->dataset;
    jlt_diff_sample rest = {.run = find_run(diff, side, run)};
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
        jlt_diff_sample next = {.run = rest.run, .value = figures[diff->result.metric]};
        char *path = jlt_unit_path(dataset, &dataset->runs[i - 1], of->module);
        whole = path && add_file(diff, side, path, next);
        rest.value -= next.value < rest.value ? next.value : rest.value;
        free(path);
    }
    return whole && (!rest.value || add_file(diff, side, "", rest));
}
