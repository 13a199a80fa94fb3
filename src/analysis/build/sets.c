/* The templates and the methods of a build. Self times and counts are the cells', so they are
 * exact. */
#include "analysis/build/parts.h"

#include "analysis/compare/stable_name.h"

#include <string.h>

enum { MANY_FILES = 3 };

bool jlt_build_set_is_repeated(const jlt_build_set *set) {
    return set->files >= MANY_FILES && set->repeated_ns > set->self_ns / 2;
}

bool jlt_build_set_is_discarded(const jlt_build_set *set) {
    return set->discarded_ns > set->back_ns / 2;
}

/* The cells of one instance. */
typedef struct instance {
    jlt_subject subject;
    uint64_t ns[JLT_BUILD_PHASES], self_ns;
    uint64_t instantiations, generations;
    bool is_optimised;
} instance;

typedef struct set_state {
    jlt_build_set *method, *template;
    uint64_t instantiations, generations, llvm_runs, linked;
    uint64_t costliest_instantiation_ns;
} set_state;

/*
 * A linker knows a function without its source file, and ThinLTO adds a suffix to its name, so the
 * same function may be several subjects. It returns false when out of memory.
 */
static bool look_up_emitted(jlt_map *emitted, const jlt_name *subject, bool add, bool *found) {
    bool hashed;
    char *key = jlt_stable_name(subject->subject.instance, subject->kind, &hashed);
    if (!key)
        return false;
    *found =
        add ? jlt_map_at(emitted, key, strlen(key), 1) : jlt_map_find(emitted, key, strlen(key));
    free(key);
    return *found || !add;
}

/* From all cells, whatever was matched. */
static bool list_emitted(const jlt_rollup *rollup, const jlt_build_phase *phases,
                         jlt_map *emitted) {
    JLT_EACH_SUBJECT(&rollup->snapshot->table, each) {
        const jlt_name *subject = jlt_rollup_subject(rollup, each->subject);
        bool emits = false, added;
        JLT_EACH_CELL(each, cell) {
            emits |= phases[cell->zone] == JLT_BUILD_EMIT;
        }
        if (emits && subject->kind == JLT_SUBJECT_INSTANCE &&
            !look_up_emitted(emitted, subject, true, &added))
            return false;
    }
    return true;
}

/* With -flto a compiler makes no machine code at all, which says nothing about any one function. */
static bool add_if_discarded(const jlt_build *build, jlt_map *emitted, const instance *of,
                             jlt_build_set *method) {
    uint32_t run = jlt_span_sums_subject(build->sums, of->subject)->last_llvm_run;
    if (!of->is_optimised || !jlt_map_count(emitted) ||
        (run && !jlt_span_sums_run(build->sums, run)->emits))
        return true;
    bool is_emitted;
    if (!look_up_emitted(emitted, jlt_rollup_subject(build->rollup, of->subject), false,
                         &is_emitted))
        return false;
    method->discarded += !is_emitted;
    method->discarded_ns += is_emitted ? 0 : of->ns[JLT_BUILD_OPTIMISER];
    return true;
}

static uint64_t beyond_one_share(uint64_t ns, uint64_t files) {
    return files ? ns - ns / files : 0;
}

static uint64_t greater(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static uint32_t files_of(const jlt_build *build, const jlt_file_count *counts, const instance *of) {
    const jlt_subject_sums *sums = jlt_span_sums_subject(build->sums, of->subject);
    return (uint32_t)greater(counts[sums->method].count, sums->link_ns > 0);
}

static void add_to_template(jlt_build *build, set_state *state, const instance *of,
                            uint32_t files) {
    if (!state->template) {
        const jlt_method_sums *sums = jlt_span_sums_method(build->sums, state->method->name);
        state->template = &build->templates.items[build->templates.count++];
        *state->template = (jlt_build_set){.name = state->method->name,
                                           .total_ns = sums->instantiation_ns,
                                           .direct_ns = sums->direct_ns,
                                           .payers = &sums->of_instantiation};
    }
    jlt_build_set *set = state->template;
    uint64_t ns = of->ns[JLT_BUILD_INSTANTIATION];
    if (!set->subject || ns > state->costliest_instantiation_ns) {
        set->subject = of->subject;
        state->costliest_instantiation_ns = ns;
    }
    set->self_ns += ns;
    set->total_ns = greater(set->total_ns, set->self_ns);
    set->instances++;
    set->files = (uint32_t)greater(set->files, files_of(build, build->template_files, of));
    set->spans = set->count += of->instantiations;
    set->repeated_ns += beyond_one_share(ns, files);
}

static void add_instance(jlt_build *build, set_state *state, const instance *of) {
    const jlt_subject_sums *sums = jlt_span_sums_subject(build->sums, of->subject);
    uint32_t files = jlt_build_copies(build, of->subject);
    uint64_t back_ns = of->ns[JLT_BUILD_OPTIMISER] + of->ns[JLT_BUILD_EMIT];
    jlt_build_set *method = state->method;
    method->back_ns += back_ns;
    method->repeated_ns +=
        beyond_one_share(jlt_build_without_links(build, of->subject, of->self_ns), files);
    method->files = (uint32_t)greater(method->files, files_of(build, build->method_files, of));
    /* The front end and LLVM name a function differently, so the stages must not be added up. */
    state->instantiations += of->instantiations;
    state->generations += of->generations;
    state->llvm_runs += greater(sums->llvm_runs, back_ns > 0 && !sums->link_ns);
    state->linked += sums->link_ns > 0;
    method->count = greater(greater(state->instantiations, state->generations),
                            greater(greater(state->llvm_runs, state->linked), 1));
    if (of->instantiations)
        add_to_template(build, state, of, files);
}

/* A subject's cells lie together. It returns the first of the next subject. */
static const jlt_sum *read_instance(const jlt_rollup *rollup, const jlt_build_phase *phases,
                                    const jlt_sum *cell, const jlt_sum *end, instance *of) {
    for (*of = (instance){.subject = cell->subject}; cell < end && cell->subject == of->subject;
         cell++) {
        const jlt_name *zone = jlt_rollup_zone(rollup, cell->zone);
        jlt_build_phase phase = phases[cell->zone];
        of->ns[phase] += cell->self_ns;
        of->self_ns += cell->self_ns;
        if (phase == JLT_BUILD_INSTANTIATION)
            of->instantiations += cell->spans;
        else if (phase == JLT_BUILD_CODEGEN && strcmp(zone->zone.name, "CodeGen Function") == 0)
            of->generations += cell->spans;
        else if (phase == JLT_BUILD_OPTIMISER)
            of->is_optimised |= strcmp(zone->zone.subsystem, "LLVM_OPT") == 0;
    }
    return cell;
}

static bool list_methods(jlt_build *build, jlt_map *states) {
    const jlt_sum_list *sums = &build->rollup->by[JLT_BY_METHOD];
    for (const jlt_sum *sum = sums->items; sum < sums->items + sums->count; sum++) {
        if (!jlt_sum_is_instance(build->rollup, sum))
            continue;
        const char *name = jlt_rollup_subject(build->rollup, sum->subject)->subject.method;
        set_state *state = jlt_map_at(states, name, strlen(name), sizeof *state);
        if (!state)
            return false;
        state->method = &build->methods.items[build->methods.count++];
        *state->method =
            (jlt_build_set){.name = name,
                            .subject = sum->subject,
                            .self_ns = sum->self_ns,
                            .total_ns = sum->total_ns,
                            .instances = sum->instances,
                            .spans = sum->spans,
                            .payers = &jlt_span_sums_method(build->sums, name)->of_self};
    }
    return true;
}

static bool add_instances(jlt_build *build, const jlt_build_phase *phases, jlt_map *states,
                          jlt_map *emitted) {
    const jlt_sum_list *cells = &build->rollup->by[JLT_BY_CELL];
    for (const jlt_sum *cell = cells->items, *end = cell + cells->count; cell < end;) {
        instance next;
        cell = read_instance(build->rollup, phases, cell, end, &next);
        const jlt_name *name = jlt_rollup_subject(build->rollup, next.subject);
        set_state *state = jlt_map_find(states, name->subject.method, strlen(name->subject.method));
        if (!state || name->kind != JLT_SUBJECT_INSTANCE)
            continue;
        add_instance(build, state, &next);
        if (!add_if_discarded(build, emitted, &next, state->method))
            return false;
    }
    return true;
}

bool jlt_build_list_sets(jlt_build *build) {
    const jlt_rollup *rollup = build->rollup;
    size_t most = rollup->by[JLT_BY_METHOD].count + 1;
    size_t zones = (size_t)jlt_name_count(&rollup->snapshot->names->of[JLT_ZONES]) + 1;
    build->methods.items = calloc(most, sizeof(jlt_build_set));
    build->templates.items = calloc(most, sizeof(jlt_build_set));
    jlt_build_phase *phases = calloc(zones, sizeof *phases);
    for (jlt_zone zone = 0; phases && zone < zones; zone++)
        phases[zone] = jlt_build_phase_of(jlt_rollup_zone(rollup, zone));
    jlt_map states = {0}, emitted = {0};
    bool whole = build->methods.items && build->templates.items && phases &&
                 list_emitted(rollup, phases, &emitted) && list_methods(build, &states) &&
                 add_instances(build, phases, &states, &emitted);
    jlt_map_clear(&states);
    jlt_map_clear(&emitted);
    free(phases);
    return whole;
}
