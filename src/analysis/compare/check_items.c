#include "analysis/compare/check_items.h"

#include "analysis/attributes.h"
#include "analysis/build/paths.h"
#include "analysis/report/history.h"

#include <string.h>

void jlt_check_sums_add(jlt_check_sums *to, jlt_check_sums from) {
    to->self += from.self;
    to->spans += from.spans;
    to->compiles += from.compiles;
    to->recompiles += from.recompiles;
}

static jlt_check_sums sums_of(const jlt_cell *cell, const jlt_name *zone) {
    jlt_row row;
    jlt_cell_read(cell, &row, NULL);
    return (jlt_check_sums){row.self_ns, row.count, jlt_zone_is_compile(zone) ? row.count : 0, 0};
}

static void add_item(jlt_check_list *list, const char *name, jlt_check_item item) {
    item.name = name;
    if (item.sums.self || item.sums.spans || item.sums.recompiles || item.is_waiting)
        list->items[list->count++] = item;
}

static bool is_outside_compiler(const jlt_name *name) {
    return name->kind == JLT_SUBJECT_PACKAGE || name->kind == JLT_SUBJECT_SOURCE ||
           name->kind == JLT_SUBJECT_CALL || name->kind == JLT_SUBJECT_DEFINITION ||
           strcmp(name->subject.instance, JLT_START_UP) == 0;
}

static void add_subject(jlt_check_items *items, const jlt_name *name, const char *package,
                        jlt_check_sums sums) {
    jlt_check_item item = {.instance = name->subject.instance,
                           .sums = sums,
                           .is_instance = name->kind == JLT_SUBJECT_INSTANCE,
                           .is_outside_compiler = is_outside_compiler(name)};
    add_item(&items->by[JLT_SCOPE_INSTANCE], name->subject.instance, item);
    add_item(&items->by[JLT_SCOPE_METHOD], name->subject.method, item);
    if (package)
        add_item(&items->by[JLT_SCOPE_PACKAGE], package, item);
    if (*name->subject.file)
        add_item(&items->by[JLT_SCOPE_FILE], name->subject.file, item);
    items->total += sums.self;
}

/* Adds each cell to the sums of its subject, and to the cell of its zone. */
static bool sum_cells(jlt_check_items *items, const jlt_dataset *dataset, jlt_check_sums *sums) {
    JLT_EACH_SUBJECT(&dataset->figures.table, of) {
        JLT_EACH_CELL(of, cell) {
            const jlt_name *zone = jlt_name_get(&dataset->names.of[JLT_ZONES], cell->zone);
            if (!jlt_zone_is_waiting(zone))
                jlt_check_sums_add(&sums[of->subject], sums_of(cell, zone));
            if (!jlt_cell_merge(&items->zone_cells[cell->zone], cell))
                return false;
        }
    }
    return true;
}

static bool add_subjects(jlt_check_items *items, const jlt_dataset *dataset) {
    const jlt_name_set *subjects = &dataset->names.of[JLT_SUBJECTS];
    jlt_subject last = jlt_name_count(subjects);
    jlt_check_sums *sums = calloc((size_t)last + 1, sizeof *sums);
    jlt_history *histories = jlt_histories(dataset);
    const char **packages = jlt_attribute_values(dataset, JLT_ATTRIBUTE_PACKAGE);
    bool whole = sums && histories && packages && sum_cells(items, dataset, sums);
    for (jlt_subject id = 0; whole && id <= last; id++) {
        sums[id].recompiles = histories[id].recompiles;
        add_subject(items, jlt_name_get(subjects, id), packages[id], sums[id]);
    }
    free(sums);
    free(histories);
    free((void *)packages);
    return whole;
}

static void add_zones(jlt_check_items *items, const jlt_name_set *zones) {
    for (jlt_zone id = 1; id <= items->zone_count; id++) {
        const jlt_name *zone = jlt_name_get(zones, id);
        jlt_check_item item = {.instance = "",
                               .spans = &items->zone_cells[id],
                               .sums = sums_of(&items->zone_cells[id], zone),
                               .is_waiting = jlt_zone_is_waiting(zone)};
        add_item(&items->by[JLT_SCOPE_PASS], zone->zone.name, item);
        add_item(&items->by[JLT_SCOPE_SUBSYSTEM], zone->zone.subsystem, item);
    }
}

bool jlt_check_items_gather(jlt_check_items *items, const jlt_dataset *dataset) {
    size_t subjects = jlt_name_count(&dataset->names.of[JLT_SUBJECTS]);
    *items = (jlt_check_items){.zone_count = jlt_name_count(&dataset->names.of[JLT_ZONES])};
    items->zone_cells = calloc(items->zone_count + 1, sizeof *items->zone_cells);
    if (!items->zone_cells)
        return false;
    for (jlt_scope by = JLT_SCOPE_INSTANCE; by <= JLT_SCOPE_SUBSYSTEM; by++) {
        size_t most = jlt_scope_groups_zones(by) ? items->zone_count : subjects;
        items->by[by].items = calloc(most + 1, sizeof(jlt_check_item));
        if (!items->by[by].items)
            return false;
    }
    if (!add_subjects(items, dataset))
        return false;
    add_zones(items, &dataset->names.of[JLT_ZONES]);
    return true;
}

bool jlt_check_items_add_units(jlt_check_items *items, const jlt_span_sums *sums) {
    const jlt_dataset *dataset = sums->dataset;
    items->units.items = calloc(dataset->run_count + 1, sizeof(jlt_check_item));
    if (!items->units.items)
        return false;
    for (size_t run = 1; run <= dataset->run_count; run++) {
        if (!jlt_run_is_unit(&dataset->runs[run - 1]))
            continue;
        const jlt_run_sums *of = jlt_span_sums_run(sums, run);
        char *path = jlt_unit_path(dataset, &dataset->runs[run - 1], of->module);
        void *kept = path ? jlt_map_at(&items->unit_paths, path, strlen(path), 1) : NULL;
        free(path);
        if (!kept)
            return false;
        jlt_check_sums figures = {jlt_span_sums_work(sums, run), of->spans, of->compiles, 0};
        add_item(&items->units, jlt_map_key(kept),
                 (jlt_check_item){.instance = "", .sums = figures});
    }
    return true;
}

void jlt_check_items_clear(jlt_check_items *items) {
    for (size_t zone = 1; items->zone_cells && zone <= items->zone_count; zone++)
        jlt_cell_clear(&items->zone_cells[zone]);
    for (int by = 0; by < JLT_SCOPES; by++)
        free(items->by[by].items);
    free(items->zone_cells);
    free(items->units.items);
    jlt_map_clear(&items->unit_paths);
}

int jlt_check_item_compare(const void *left, const void *right) {
    const jlt_check_item *a = left, *b = right;
    return strcmp(a->name, b->name) ?: strcmp(a->instance, b->instance);
}

const jlt_check_item *jlt_check_list_seek(jlt_check_list *list, const char *prefix) {
    if (!list->sorted)
        qsort(list->items, list->count, sizeof *list->items, jlt_check_item_compare);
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
