#include "analysis/build/span_sums.h"

#include "analysis/build/paths.h"
#include "analysis/report/lookup.h"

#include <string.h>

jlt_build_phase jlt_build_phase_of(const jlt_name *zone) {
    static const char *const subsystems[JLT_BUILD_PHASES] = {
        [JLT_BUILD_PARSING] = JLT_SUBSYSTEM_PARSING,
        [JLT_BUILD_INSTANTIATION] = "INSTANTIATION",
        [JLT_BUILD_CODEGEN] = "CODEGEN",
        [JLT_BUILD_EMIT] = "LLVM_EMIT",
        [JLT_BUILD_WAITING] = JLT_SUBSYSTEM_WAITING};
    for (jlt_build_phase phase = 0; phase < JLT_BUILD_PHASES; phase++)
        if (subsystems[phase] && strcmp(zone->zone.subsystem, subsystems[phase]) == 0)
            return phase;
    return strncmp(zone->zone.subsystem, "LLVM_", strlen("LLVM_")) == 0 ? JLT_BUILD_OPTIMISER
                                                                        : JLT_BUILD_OTHER_FRONT;
}

bool jlt_zone_is_inclusion(const jlt_name *zone) {
    return strcmp(zone->zone.name, "Source") == 0;
}

typedef struct zone_facts {
    jlt_build_phase phase;
    bool is_known, is_inclusion, is_compile, matches;
} zone_facts;

/* The item, after as many zeroed ones as it takes. NULL when out of memory. */
static void *item_at(jlt_span_sums *sums, jlt_buffer *items, size_t index, size_t size) {
    static const jlt_run_sums zeros;
    _Static_assert(sizeof zeros >= sizeof(jlt_method_sums), "it is the largest item");
    while (!items->failed && items->size <= index * size)
        jlt_put_bytes(items, &zeros, size);
    sums->failed |= items->failed;
    return items->failed ? NULL : items->data + index * size;
}

/* Ids count from 1. It returns 0 when out of memory. */
static uint32_t id_of(jlt_span_sums *sums, jlt_map *ids, const void *key, size_t size) {
    uint32_t *id = jlt_map_at(ids, key, size, sizeof *id);
    sums->failed |= !id;
    if (id && !*id)
        *id = (uint32_t)jlt_map_count(ids);
    return id ? *id : 0;
}

static bool matches(const jlt_span_sums *sums, const jlt_name *name) {
    return sums->match && (jlt_name_contains(name->parts[0], sums->match) ||
                           jlt_name_contains(name->parts[1], sums->match));
}

static zone_facts facts_of(jlt_span_sums *sums, jlt_zone zone) {
    zone_facts *facts = item_at(sums, &sums->zones, zone, sizeof *facts);
    if (facts && !facts->is_known) {
        const jlt_name *name = jlt_name_get(&sums->dataset->names.of[JLT_ZONES], zone);
        *facts = (zone_facts){jlt_build_phase_of(name), true, jlt_zone_is_inclusion(name),
                              jlt_zone_is_compile(name), matches(sums, name)};
    }
    return facts ? *facts : (zone_facts){0};
}

static const jlt_name *name_of(const jlt_span_sums *sums, jlt_subject subject) {
    return jlt_name_get(&sums->dataset->names.of[JLT_SUBJECTS], subject);
}

/* It stays where it is until the next call. NULL when out of memory. */
static jlt_subject_sums *meet(jlt_span_sums *sums, jlt_subject subject) {
    jlt_subject_sums *of = item_at(sums, &sums->subjects, subject, sizeof *of);
    if (of && !of->method) {
        const char *method = name_of(sums, subject)->subject.method;
        of->method = id_of(sums, &sums->method_ids, method, strlen(method));
        of->first_run = sums->run;
        of->name_matches = matches(sums, name_of(sums, subject));
        of->file_matches =
            sums->match && jlt_name_contains(name_of(sums, subject)->subject.file, sums->match);
    }
    return of;
}

static void settle(jlt_payers *payers) {
    jlt_payer next = payers->current;
    payers->current = (jlt_payer){0};
    for (jlt_payer *place = payers->most; next.run && place < payers->most + JLT_PAYERS; place++) {
        if (place->run && place->ns >= next.ns)
            continue;
        jlt_payer displaced = *place;
        *place = next;
        next = displaced;
    }
}

/* A run's spans come together, so its sum is whole when the next run's first one comes. */
static void charge(jlt_payers *payers, uint32_t run, uint64_t ns) {
    if (payers->current.run != run)
        settle(payers);
    payers->current.run = run;
    payers->current.ns += ns;
}

static bool is_instantiation(jlt_span_sums *sums, const jlt_fold_frame *frame) {
    return facts_of(sums, frame->zone).phase == JLT_BUILD_INSTANTIATION &&
           name_of(sums, frame->subject)->kind == JLT_SUBJECT_INSTANCE;
}

static void add_instantiation(jlt_span_sums *sums, const jlt_span *span, uint32_t method) {
    const jlt_fold_frame *frames = span->stack->frames, *frame = &frames[span->stack->depth];
    bool is_direct = true;
    for (const jlt_fold_frame *outer = frame - 1; outer > frames; outer--) {
        if (!is_instantiation(sums, outer))
            continue;
        const jlt_subject_sums *of = meet(sums, outer->subject);
        if (!of || of->method == method)
            return;
        is_direct = false;
    }
    jlt_method_sums *of = &JLT_ITEMS(sums->methods, jlt_method_sums)[method];
    uint64_t ns = span->end - frame->start;
    of->instantiation_ns += ns;
    of->direct_ns += is_direct ? ns : 0;
    charge(&of->of_instantiation, sums->run, ns);
}

static void visit(jlt_span_sums *sums, jlt_subject subject, bool instantiates, uint64_t ns) {
    jlt_subject_sums *of = meet(sums, subject);
    if (!of)
        return;
    jlt_subject_visit *last =
        of->last_visit ? &JLT_ITEMS(sums->visits, jlt_subject_visit)[of->last_visit - 1] : NULL;
    if (last && last->run == sums->run) {
        last->instantiates |= instantiates;
        last->ns += ns;
        return;
    }
    jlt_put_bytes(&sums->visits,
                  &(jlt_subject_visit){subject, sums->run, instantiates, sums->in_link, ns},
                  sizeof(jlt_subject_visit));
    sums->failed |= sums->visits.failed;
    of->last_visit = JLT_ITEM_COUNT(sums->visits, jlt_subject_visit);
}

static void add_to_instance(jlt_span_sums *sums, const jlt_span *span, jlt_build_phase phase,
                            uint64_t self_ns) {
    jlt_subject_sums *of = meet(sums, span->stack->frames[span->stack->depth].subject);
    jlt_method_sums *method = of ? item_at(sums, &sums->methods, of->method, sizeof *method) : NULL;
    if (!method)
        return;
    of->link_ns += sums->in_link ? self_ns : 0;
    if (phase >= JLT_BUILD_OPTIMISER) {
        of->llvm_runs += !sums->in_link && of->last_llvm_run != sums->run;
        of->last_llvm_run = sums->run;
    } else if (phase == JLT_BUILD_INSTANTIATION) {
        add_instantiation(sums, span, of->method);
    }
}

static void add_inclusion(jlt_span_sums *sums, const jlt_span *span) {
    const jlt_fold_frame *frames = span->stack->frames, *last = &frames[span->stack->depth];
    jlt_include *include = NULL;
    uint32_t id = 0;
    for (const jlt_fold_frame *frame = frames + 1; frame <= last; frame++) {
        if (!facts_of(sums, frame->zone).is_inclusion ||
            name_of(sums, frame->subject)->kind != JLT_SUBJECT_HEADER)
            continue;
        const uint32_t key[] = {id, frame->subject};
        id = id_of(sums, &sums->include_ids, key, sizeof key);
        if (!meet(sums, frame->subject) ||
            !(include = item_at(sums, &sums->includes, id, sizeof *include)))
            return;
        include->parent = key[0];
        include->header = frame->subject;
    }
    if (!include)
        return;
    uint64_t ns = span->end - last->start;
    include->count++;
    include->ns += ns;
    if (!include->longest.run || ns > include->longest.ns)
        include->longest = (jlt_payer){sums->run, ns};
}

static bool is_inside_itself(const jlt_fold_frame *frames, const jlt_fold_frame *frame) {
    for (const jlt_fold_frame *outer = frame - 1; outer > frames; outer--)
        if (outer->subject == frame->subject && outer->zone == frame->zone)
            return true;
    return false;
}

void jlt_span_sums_add(jlt_span_sums *sums, const jlt_span *span) {
    if (sums->run != sums->dataset->run_count) {
        sums->run = (uint32_t)sums->dataset->run_count;
        sums->in_unit = jlt_run_is_unit(&sums->dataset->runs[sums->run - 1]);
        sums->in_link = jlt_run_is_link(&sums->dataset->runs[sums->run - 1]);
    }
    if (!sums->in_unit || sums->failed)
        return;
    jlt_run_sums *run = item_at(sums, &sums->runs, sums->run, sizeof *run);
    if (!run)
        return;
    const jlt_fold_frame *frames = span->stack->frames, *frame = &frames[span->stack->depth];
    if (!run->module && name_of(sums, frames[1].subject)->kind == JLT_SUBJECT_MODULE)
        run->module = frames[1].subject;
    zone_facts zone = facts_of(sums, frame->zone);
    uint64_t self_ns = span->end - frame->start - frame->children;
    run->ns[zone.phase] += self_ns;
    run->spans += !span->suspended && zone.phase != JLT_BUILD_WAITING;
    run->compiles += !span->suspended && zone.is_compile;
    const jlt_subject_sums *of = sums->match ? meet(sums, frame->subject) : NULL;
    if (of) {
        run->matched_ns[JLT_MATCH_INSTANCE][zone.phase] += of->name_matches ? self_ns : 0;
        run->matched_ns[JLT_MATCH_ZONE][zone.phase] += zone.matches ? self_ns : 0;
        run->matched_ns[JLT_MATCH_FILE][zone.phase] += of->file_matches ? self_ns : 0;
    }
    jlt_subject_kind kind = name_of(sums, frame->subject)->kind;
    if (kind == JLT_SUBJECT_HEADER && zone.is_inclusion) {
        visit(sums, frame->subject, false,
              is_inside_itself(frames, frame) ? 0 : span->end - frame->start);
        add_inclusion(sums, span);
    } else if (kind == JLT_SUBJECT_INSTANCE && zone.phase != JLT_BUILD_WAITING) {
        run->emits |= zone.phase == JLT_BUILD_EMIT;
        visit(sums, frame->subject, zone.phase == JLT_BUILD_INSTANTIATION, self_ns);
        add_to_instance(sums, span, zone.phase, self_ns);
    }
}

/* Only now are the methods' names final: they lose their inline namespaces after the last file. */
static void charge_methods(jlt_span_sums *sums) {
    jlt_subject_sums *subjects = JLT_ITEMS(sums->subjects, jlt_subject_sums);
    for (jlt_subject subject = 0; subject < JLT_ITEM_COUNT(sums->subjects, jlt_subject_sums);
         subject++) {
        const char *method = name_of(sums, subject)->subject.method;
        if (subjects[subject].method)
            subjects[subject].method = id_of(sums, &sums->method_ids, method, strlen(method));
    }
    for (size_t i = 0; i < JLT_ITEM_COUNT(sums->visits, jlt_subject_visit); i++) {
        const jlt_subject_visit *each = &JLT_ITEMS(sums->visits, jlt_subject_visit)[i];
        if (name_of(sums, each->subject)->kind != JLT_SUBJECT_INSTANCE)
            continue;
        jlt_method_sums *method =
            item_at(sums, &sums->methods, subjects[each->subject].method, sizeof *method);
        if (method)
            charge(&method->of_self, each->run, each->ns);
    }
}

bool jlt_span_sums_finish(jlt_span_sums *sums) {
    charge_methods(sums);
    jlt_method_sums *methods = JLT_ITEMS(sums->methods, jlt_method_sums);
    for (size_t i = 0; i < JLT_ITEM_COUNT(sums->methods, jlt_method_sums); i++) {
        settle(&methods[i].of_instantiation);
        settle(&methods[i].of_self);
    }
    return !sums->failed;
}

void jlt_span_sums_clear(jlt_span_sums *sums) {
    free(sums->runs.data);
    free(sums->subjects.data);
    free(sums->methods.data);
    free(sums->includes.data);
    free(sums->zones.data);
    free(sums->visits.data);
    jlt_map_clear(&sums->method_ids);
    jlt_map_clear(&sums->include_ids);
}

uint64_t jlt_span_sums_work(const jlt_span_sums *sums, size_t run) {
    uint64_t all = sums->dataset->runs[run - 1].self_ns;
    uint64_t waiting = jlt_span_sums_run(sums, run)->ns[JLT_BUILD_WAITING];
    return all > waiting ? all - waiting : 0;
}

const jlt_run_sums *jlt_span_sums_run(const jlt_span_sums *sums, size_t run) {
    static const jlt_run_sums none;
    return run < JLT_ITEM_COUNT(sums->runs, jlt_run_sums)
               ? &JLT_ITEMS(sums->runs, jlt_run_sums)[run]
               : &none;
}

const jlt_subject_sums *jlt_span_sums_subject(const jlt_span_sums *sums, jlt_subject subject) {
    static const jlt_subject_sums none;
    return subject < JLT_ITEM_COUNT(sums->subjects, jlt_subject_sums)
               ? &JLT_ITEMS(sums->subjects, jlt_subject_sums)[subject]
               : &none;
}

const jlt_method_sums *jlt_span_sums_method(const jlt_span_sums *sums, const char *method) {
    static const jlt_method_sums none;
    const uint32_t *id = jlt_map_find(&sums->method_ids, method, strlen(method));
    return id && *id < JLT_ITEM_COUNT(sums->methods, jlt_method_sums)
               ? &JLT_ITEMS(sums->methods, jlt_method_sums)[*id]
               : &none;
}
