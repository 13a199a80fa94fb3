#include "analysis/report/rollup.h"

#include "analysis/report/lookup.h"

#include <string.h>

const jlt_name *jlt_rollup_subject(const jlt_rollup *rollup, jlt_subject subject) {
    return jlt_name_get(&rollup->snapshot->names->of[JLT_SUBJECTS], subject);
}

const jlt_name *jlt_rollup_zone(const jlt_rollup *rollup, jlt_zone zone) {
    return jlt_name_get(&rollup->snapshot->names->of[JLT_ZONES], zone);
}

const jlt_sum *jlt_rollup_worst_cell(const jlt_rollup *rollup, jlt_subject subject) {
    size_t worst = rollup->worst_cells[subject];
    return worst ? &rollup->by[JLT_BY_CELL].items[worst - 1] : NULL;
}

bool jlt_sum_is_named(const jlt_rollup *rollup, const jlt_sum *sum) {
    return jlt_sum_is_instance(rollup, sum) || jlt_sum_is_module(rollup, sum);
}

bool jlt_sum_is_instance(const jlt_rollup *rollup, const jlt_sum *sum) {
    return jlt_rollup_subject(rollup, sum->subject)->kind == JLT_SUBJECT_INSTANCE;
}

bool jlt_sum_is_module(const jlt_rollup *rollup, const jlt_sum *sum) {
    return jlt_rollup_subject(rollup, sum->subject)->kind == JLT_SUBJECT_MODULE;
}

bool jlt_sum_is_pass(const jlt_rollup *rollup, const jlt_sum *sum) {
    return jlt_subsystem_holds_passes(jlt_rollup_zone(rollup, sum->zone)->zone.subsystem);
}

size_t jlt_rollup_count_instances(const jlt_rollup *rollup, size_t *methods) {
    size_t instances = *methods = 0;
    for (size_t i = 0; i < rollup->by[JLT_BY_METHOD].count; i++) {
        const jlt_sum *method = &rollup->by[JLT_BY_METHOD].items[i];
        if (jlt_sum_is_instance(rollup, method)) {
            ++*methods;
            instances += method->instances;
        }
    }
    return instances;
}

static size_t id_limit(const jlt_rollup *rollup, jlt_name_kind kind) {
    return (size_t)jlt_name_count(&rollup->snapshot->names->of[kind]) + 1;
}

/* Such as [source a.jl:7], which must not keep "a.jl" from finding all that the file defines. */
static bool only_names_its_file(const jlt_name *name, const char *match) {
    return !jlt_subject_is_code(name->kind) && jlt_name_contains(name->subject.file, match);
}

static bool mark_matches(jlt_rollup *rollup, jlt_match_kind kind) {
    bool zones = kind == JLT_MATCH_ZONE, any = false;
    bool *marks = zones ? rollup->zone_matches : rollup->subject_matches;
    size_t limit = id_limit(rollup, zones ? JLT_ZONES : JLT_SUBJECTS);
    for (uint32_t id = 0; id < limit; id++) {
        const jlt_name *name = zones ? jlt_rollup_zone(rollup, id) : jlt_rollup_subject(rollup, id);
        marks[id] = kind == JLT_MATCH_FILE ? jlt_name_contains(name->subject.file, rollup->match)
                                           : jlt_name_contains(name->parts[0], rollup->match) ||
                                                 jlt_name_contains(name->parts[1], rollup->match);
        any |=
            marks[id] && !(kind == JLT_MATCH_INSTANCE && only_names_its_file(name, rollup->match));
    }
    if (!any)
        memset(marks, false, limit);
    return any;
}

static void find_matches(jlt_rollup *rollup) {
    if (!rollup->match) {
        memset(rollup->subject_matches, true, id_limit(rollup, JLT_SUBJECTS));
        return;
    }
    for (jlt_match_kind kind = 0; kind < JLT_MATCH_KINDS; kind++) {
        rollup->matched = kind;
        if (rollup->zones_first && kind != JLT_MATCH_FILE)
            rollup->matched = kind == JLT_MATCH_ZONE ? JLT_MATCH_INSTANCE : JLT_MATCH_ZONE;
        if (mark_matches(rollup, rollup->matched))
            return;
    }
}

static void add_to(jlt_sum *sum, const jlt_sum *part) {
    sum->self_ns += part->self_ns;
    sum->spans += part->spans;
    sum->max_ns = part->max_ns > sum->max_ns ? part->max_ns : sum->max_ns;
}

static bool is_empty(const jlt_sum *sum) {
    return !sum->spans && !sum->self_ns;
}

static bool reserve(jlt_sum_list *list, size_t count) {
    *list = (jlt_sum_list){.items = calloc(count + 1, sizeof *list->items)};
    return list->items;
}

static bool list_cells(jlt_rollup *rollup) {
    size_t count = 0;
    JLT_EACH_SUBJECT(&rollup->snapshot->table, each) {
        count += !rollup->only || rollup->only[each->subject] ? each->used : 0U;
    }
    jlt_sum_list *cells = &rollup->by[JLT_BY_CELL];
    if (!reserve(cells, count))
        return false;
    JLT_EACH_SUBJECT(&rollup->snapshot->table, each) {
        if (rollup->only && !rollup->only[each->subject])
            continue;
        JLT_EACH_CELL(each, cell) {
            jlt_row row;
            jlt_cell_read(cell, &row, NULL);
            if (jlt_zone_is_waiting(jlt_rollup_zone(rollup, cell->zone))) {
                rollup->waiting_ns += row.self_ns;
                continue;
            }
            rollup->whole_ns += row.self_ns;
            jlt_sum sum = {each->subject, cell->zone, row.self_ns,
                           row.count,     row.max_ns, .total_ns = row.total_ns};
            if (is_empty(&sum) ||
                !(rollup->subject_matches[each->subject] || rollup->zone_matches[cell->zone]))
                continue;
            rollup->matched_ns += row.self_ns;
            // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the same cells were counted above
            cells->items[cells->count++] = sum;
        }
    }
    return true;
}

/* A subject's cells lie together. */
static bool sum_instances(jlt_rollup *rollup) {
    const jlt_sum_list *cells = &rollup->by[JLT_BY_CELL];
    jlt_sum_list *instances = &rollup->by[JLT_BY_INSTANCE];
    if (!reserve(instances, rollup->snapshot->table.used))
        return false;
    for (size_t i = 0; i < cells->count; i++) {
        const jlt_sum *cell = &cells->items[i];
        if (i == 0 || cell->subject != cell[-1].subject)
            instances->items[instances->count++] = (jlt_sum){.subject = cell->subject};
        add_to(&instances->items[instances->count - 1], cell);
        size_t *worst = &rollup->worst_cells[cell->subject];
        if (!*worst || cell->self_ns > cells->items[*worst - 1].self_ns)
            *worst = i + 1;
    }
    return true;
}

static bool sum_zones(jlt_rollup *rollup) {
    const jlt_sum_list *cells = &rollup->by[JLT_BY_CELL];
    jlt_sum_list *zones = &rollup->by[JLT_BY_PASS];
    size_t limit = id_limit(rollup, JLT_ZONES);
    if (!reserve(zones, limit))
        return false;
    for (const jlt_sum *cell = cells->items; cell < cells->items + cells->count; cell++) {
        add_to(&zones->items[cell->zone], cell);
        zones->items[cell->zone].total_ns += cell->total_ns;
    }
    bool all_subjects = !rollup->only && (!rollup->match || rollup->matched == JLT_MATCH_ZONE);
    for (jlt_zone zone = 1; zone < limit; zone++) {
        jlt_sum sum = zones->items[zone];
        sum.zone = zone;
        /* What nested subjects count twice is known only for all of them together. */
        uint64_t twice = jlt_tally_get(&rollup->snapshot->table.overlap, zone);
        sum.total_ns = all_subjects || !twice ? sum.total_ns - twice : 0;
        if (!is_empty(&sum))
            zones->items[zones->count++] = sum;
    }
    return true;
}

/* An instance that was defined at several places is one specialisation, as in a budget. */
static bool discount_redefinitions(jlt_rollup *rollup, jlt_name_set *methods) {
    const jlt_sum_list *parts = &rollup->by[JLT_BY_INSTANCE];
    jlt_names seen = {0};
    bool whole = true;
    for (size_t i = 0; whole && i < parts->count; i++) {
        const jlt_name *name = jlt_rollup_subject(rollup, parts->items[i].subject);
        uint32_t method = jlt_name_intern(methods, (jlt_name){.parts = {name->subject.method}});
        if (!(whole = method != 0) || !rollup->by[JLT_BY_METHOD].items[method - 1].several_places)
            continue;
        uint32_t known = jlt_name_count(&seen.of[0]);
        uint32_t id = jlt_name_intern(
            &seen.of[0], (jlt_name){.parts = {name->subject.instance, name->subject.method}});
        whole = id != 0;
        rollup->by[JLT_BY_METHOD].items[method - 1].instances -= id <= known;
    }
    jlt_names_free(&seen);
    return whole;
}

/* Instances into methods, or zones into subsystems. */
static bool sum_by_name(jlt_rollup *rollup, jlt_group by) {
    bool methods = by == JLT_BY_METHOD;
    const jlt_sum_list *parts = &rollup->by[methods ? JLT_BY_INSTANCE : JLT_BY_PASS];
    jlt_sum_list *sums = &rollup->by[by];
    const jlt_sum **costliest = calloc(parts->count + 1, sizeof(const jlt_sum *));
    jlt_names names = {0};
    bool whole = costliest && reserve(sums, parts->count), any_in_several_places = false;
    for (size_t i = 0; whole && i < parts->count; i++) {
        const jlt_sum *part = &parts->items[i];
        const jlt_name *name = jlt_rollup_subject(rollup, part->subject);
        const char *key =
            methods ? name->subject.method : jlt_rollup_zone(rollup, part->zone)->zone.subsystem;
        uint32_t id = jlt_name_intern(&names.of[0], (jlt_name){.parts = {key}});
        if (!(whole = id != 0))
            break;
        jlt_sum *sum = &sums->items[id - 1];
        const jlt_name *known = costliest[id] ? jlt_rollup_subject(rollup, sum->subject) : name;
        sum->several_places |=
            known->line != name->line || strcmp(known->subject.file, name->subject.file) != 0;
        if (!costliest[id] || part->self_ns > costliest[id]->self_ns ||
            (part->self_ns == costliest[id]->self_ns && jlt_name_compare(name, known) < 0)) {
            costliest[id] = part;
            sum->subject = part->subject;
            sum->zone = part->zone;
        }
        any_in_several_places |= methods && sum->several_places;
        sum->instances += methods;
        add_to(sum, part);
    }
    sums->count = jlt_name_count(&names.of[0]);
    whole = whole && (!any_in_several_places || discount_redefinitions(rollup, &names.of[0]));
    jlt_names_free(&names);
    free((void *)costliest);
    return whole;
}

/* Book-keeping has no callees, and spans past a profile's limit are in the sums only. */
static void add_callees(jlt_rollup *rollup, jlt_group by) {
    jlt_sum_list *list = &rollup->by[by];
    for (size_t i = 0; i < list->count; i++) {
        jlt_sum *sum = &list->items[i];
        // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): no more names than parts were summed
        jlt_nest nest = jlt_nesting_get(rollup->nesting, sum->subject);
        uint64_t ns = by == JLT_BY_METHOD ? nest.method_with_callees_ns : nest.with_callees_ns;
        bool calls =
            sum->subject && jlt_rollup_subject(rollup, sum->subject)->kind != JLT_SUBJECT_OTHER;
        sum->total_ns = calls && ns > sum->self_ns ? ns : sum->self_ns;
    }
}

bool jlt_rollup_take(jlt_rollup *rollup) {
    rollup->subject_matches = calloc(id_limit(rollup, JLT_SUBJECTS), sizeof(bool));
    rollup->zone_matches = calloc(id_limit(rollup, JLT_ZONES), sizeof(bool));
    rollup->worst_cells = calloc(id_limit(rollup, JLT_SUBJECTS), sizeof(size_t));
    if (!rollup->subject_matches || !rollup->zone_matches || !rollup->worst_cells)
        return false;
    find_matches(rollup);
    if (!list_cells(rollup) || !sum_instances(rollup) || !sum_zones(rollup) ||
        !sum_by_name(rollup, JLT_BY_METHOD) || !sum_by_name(rollup, JLT_BY_SUBSYSTEM))
        return false;
    if (rollup->nesting) {
        add_callees(rollup, JLT_BY_INSTANCE);
        add_callees(rollup, JLT_BY_METHOD);
    }
    return true;
}

bool jlt_rollup_methods_of(const jlt_rollup *rollup, const bool *keep, jlt_sum_list *methods) {
    const jlt_sum_list *all = &rollup->by[JLT_BY_INSTANCE];
    jlt_rollup part = {.snapshot = rollup->snapshot};
    jlt_sum_list *kept = &part.by[JLT_BY_INSTANCE];
    bool whole = reserve(kept, all->count);
    for (size_t i = 0; whole && i < all->count; i++)
        if (keep[all->items[i].subject])
            kept->items[kept->count++] = all->items[i];
    whole = whole && sum_by_name(&part, JLT_BY_METHOD);
    free(kept->items);
    *methods = part.by[JLT_BY_METHOD];
    return whole;
}

void jlt_rollup_clear(jlt_rollup *rollup) {
    for (int by = 0; by < JLT_GROUPS; by++)
        free(rollup->by[by].items);
    free(rollup->subject_matches);
    free(rollup->zone_matches);
    free(rollup->worst_cells);
}

typedef struct sorter {
    const jlt_rollup *rollup;
    jlt_order order;
} sorter;

static uint64_t key_of(const jlt_sum *sum, jlt_order order) {
    if (order == JLT_ORDER_COUNT)
        return sum->instances ? sum->instances : sum->spans;
    return order == JLT_ORDER_TOTAL ? sum->total_ns : sum->self_ns;
}

static int compare_sums(const void *a, const void *b, void *context) {
    const jlt_sum *x = *(const jlt_sum *const *)a, *y = *(const jlt_sum *const *)b;
    const sorter *by = context;
    if (key_of(x, by->order) != key_of(y, by->order))
        return key_of(x, by->order) < key_of(y, by->order) ? 1 : -1;
    if (x->self_ns != y->self_ns)
        return x->self_ns < y->self_ns ? 1 : -1;
    if (x->subject != y->subject)
        return jlt_name_compare(jlt_rollup_subject(by->rollup, x->subject),
                                jlt_rollup_subject(by->rollup, y->subject));
    return jlt_name_compare(jlt_rollup_zone(by->rollup, x->zone),
                            jlt_rollup_zone(by->rollup, y->zone));
}

static void set_aside(jlt_ranking *ranking, const jlt_sum *sum) {
    add_to(&ranking->rest, sum);
    ranking->rest.instances += sum->instances;
    ranking->others++;
}

static void keep_top(jlt_ranking *ranking, size_t top, sorter *by) {
    qsort_r((void *)ranking->rows, ranking->count, sizeof(const jlt_sum *), compare_sums, by);
    while (ranking->count > top)
        set_aside(ranking, ranking->rows[--ranking->count]);
}

/* Sorts only what can still reach the top, so a short ranking takes linear time. */
jlt_ranking jlt_rollup_rank(const jlt_rollup *rollup, jlt_sum_list list, jlt_sum_filter *keep,
                            jlt_order order, size_t top) {
    top = top < list.count ? top : list.count;
    jlt_ranking ranking = {.rows = calloc(2 * top + 1, sizeof(const jlt_sum *))};
    if (!ranking.rows)
        return ranking;
    sorter by = {rollup, order};
    for (size_t i = 0; i < list.count; i++) {
        const jlt_sum *sum = &list.items[i];
        if (keep && !keep(rollup, sum))
            continue;
        if (top && ranking.others && compare_sums(&sum, &ranking.rows[top - 1], &by) > 0)
            set_aside(&ranking, sum);
        else // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): keep_top leaves room for one
            ranking.rows[ranking.count++] = sum;
        if (ranking.count > 2 * top)
            keep_top(&ranking, top, &by);
    }
    keep_top(&ranking, top, &by);
    return ranking;
}
