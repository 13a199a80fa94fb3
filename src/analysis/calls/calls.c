#include "analysis/calls/calls.h"

#include "jl_timing/bytes.h"

typedef struct builder {
    jlt_calls *calls;
    uint32_t *numbers; /* by subject and kind: 1 + the index of the routine */
    uint32_t *places;  /* for each node of the tree in hand, its index among all nodes */
    uint32_t run;
    const jlt_profile *profile;
} builder;

bool jlt_calls_exist(const jlt_dataset *dataset) {
    for (size_t i = 0; i < dataset->run_count; i++)
        if (dataset->runs[i].profile.routines.trees.size)
            return true;
    return false;
}

static uint32_t routine_of(builder *b, jlt_routine_kind kind, jlt_subject subject) {
    if (kind != JLT_ROUTINE_PROGRAM && kind != JLT_ROUTINE_NATIVE)
        subject = JLT_NO_SUBJECT;
    uint32_t *number = &b->numbers[(size_t)subject * JLT_ROUTINE_KINDS + kind];
    if (!*number) {
        b->calls->routines[b->calls->routine_count] =
            (jlt_calls_routine){kind, subject, .figures.first_entry = UINT64_MAX};
        *number = (uint32_t)++b->calls->routine_count;
    }
    return *number - 1;
}

static uint64_t since_start(const builder *b, uint64_t time) {
    return time > b->profile->start ? time - b->profile->start : 0;
}

static void add_entries(jlt_entry_counts *sum, const jlt_entry_counts *more) {
    sum->all += more->all;
    for (int how = 0; how <= JLT_ENTERED_INLINE; how++)
        sum->by[how] += more->by[how];
}

static void add_collecting(jlt_calls *calls, uint32_t at, uint64_t time) {
    jlt_calls_node *node = &calls->nodes[at];
    jlt_calls_figures *owners[] = {&node->figures, &calls->routines[node->routine].figures};
    for (int i = 0; i < 2; i++) {
        owners[i]->exclusive += time;
        owners[i]->collecting += time;
    }
    node->figures.inclusive += time;
}

static void add_nodes(builder *b, const jlt_profile_tree *tree, jlt_calls_thread *thread) {
    jlt_calls *calls = b->calls;
    uint32_t root = (uint32_t)calls->node_count;
    for (size_t i = 0; i < JLT_ITEM_COUNT(tree->nodes, jlt_profile_node); i++) {
        const jlt_profile_node *from = &JLT_ITEMS(tree->nodes, jlt_profile_node)[i];
        uint32_t above = i ? b->places[from->parent] : root;
        thread->total += from->exclusive;
        if (from->kind == JLT_ROUTINE_COLLECTOR) {
            b->places[i] = above;
            add_collecting(calls, above, from->exclusive);
            thread->collecting += from->exclusive;
            continue;
        }
        b->places[i] = (uint32_t)calls->node_count;
        const jlt_calls_node *parent = &calls->nodes[above];
        bool compiles = from->kind == JLT_ROUTINE_COMPILER;
        jlt_calls_node node = {.parent = above,
                               .depth = i ? parent->depth + 1 : 0,
                               .routine = routine_of(b, from->kind, from->subject),
                               .run = b->run,
                               .thread = tree->thread,
                               .compiled = compiles ? from->subject : JLT_NO_SUBJECT,
                               .in_compiler = compiles || (i && parent->in_compiler),
                               .figures = {.inclusive = from->exclusive,
                                           .exclusive = from->exclusive,
                                           .first_entry = since_start(b, from->first_entry)}};
        calls->nodes[calls->node_count++] = node;
        jlt_calls_figures *sum = &calls->routines[node.routine].figures;
        sum->exclusive += from->exclusive;
        if (node.figures.first_entry < sum->first_entry)
            sum->first_entry = node.figures.first_entry;
        thread->compiling += compiles ? from->exclusive : 0;
    }
    for (size_t at = calls->node_count - 1; at > root; at--)
        calls->nodes[calls->nodes[at].parent].figures.inclusive +=
            calls->nodes[at].figures.inclusive;
    calls->routines[calls->nodes[root].routine].figures.inclusive +=
        calls->nodes[root].figures.inclusive;
}

static void add_allocation(jlt_calls *calls, uint32_t at, const jlt_profile_link *link) {
    jlt_calls_node *node = &calls->nodes[at];
    jlt_calls_figures *owners[] = {&node->figures, &calls->routines[node->routine].figures};
    for (int i = 0; i < 2; i++) {
        owners[i]->allocations += link->count;
        owners[i]->bytes += link->amount;
    }
    calls->node_allocations[calls->node_allocation_count++] =
        (jlt_calls_allocation){at, link->target, link->count, link->amount};
    calls->allocations[calls->allocation_count++] =
        (jlt_calls_allocation){node->routine, link->target, link->count, link->amount};
}

static uint64_t cost_of(uint64_t count, uint64_t picoseconds) {
    return (uint64_t)((unsigned __int128)count * picoseconds / 1000);
}

static void add_calls(builder *b, const jlt_profile_link *link) {
    jlt_calls *calls = b->calls;
    jlt_calls_node *from = &calls->nodes[b->places[link->node]];
    jlt_calls_node *to = &calls->nodes[b->places[link->target]];
    jlt_calls_routine *callee = &calls->routines[to->routine];
    /* Compiles are one routine here, so a compile inside another is recursion. */
    bool nested = callee->kind == JLT_ROUTINE_COMPILER && from->in_compiler;
    jlt_calls_edge edge = {
        from->routine, to->routine, {link->count, {0}}, nested ? 0 : link->amount};
    if (link->what <= JLT_ENTERED_INLINE)
        edge.entries.by[link->what] = link->count;
    calls->edges[calls->edge_count++] = edge;
    add_entries(&to->figures.entries, &edge.entries);
    add_entries(&callee->figures.entries, &edge.entries);
    callee->figures.inclusive += edge.inclusive;

    if (from == to) {
        callee->overhead += cost_of(link->count, b->profile->routines.recursive_cost);
        return;
    }
    uint64_t whole = b->profile->routines.call_cost, inside = b->profile->routines.inside_cost;
    callee->overhead += cost_of(link->count, inside);
    calls->routines[from->routine].overhead +=
        cost_of(link->count, whole > inside ? whole - inside : 0);
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_thread(const void *id, const void *thread) {
    return ORDER(*(const uint32_t *)id, ((const jlt_calls_thread *)thread)->is->id);
}

static void add_tree(builder *b, const jlt_profile_tree *tree, jlt_calls_thread *threads) {
    jlt_calls *calls = b->calls;
    jlt_calls_thread sums = {0};
    add_nodes(b, tree, &sums);
    for (size_t i = 0; i < JLT_ITEM_COUNT(tree->links, jlt_profile_link); i++) {
        const jlt_profile_link *link = &JLT_ITEMS(tree->links, jlt_profile_link)[i];
        if (!link->count && !link->amount) /* a forked child inherits such links */
            continue;
        if (link->what == JLT_LINK_ALLOCATION)
            add_allocation(calls, b->places[link->node], link);
        else if (link->what == JLT_LINK_COLLECTION)
            calls->nodes[b->places[link->node]].figures.collections += link->count;
        else
            add_calls(b, link);
    }
    calls->total += sums.total;
    calls->compiling += sums.compiling;
    calls->collecting += sums.collecting;
    jlt_calls_thread *thread =
        bsearch(&tree->thread, threads, b->profile->thread_count, sizeof *threads, compare_thread);
    if (thread) {
        thread->profiled = true;
        thread->total += sums.total;
        thread->compiling += sums.compiling;
        thread->collecting += sums.collecting;
    }
}

static void add_run(builder *b) {
    jlt_calls *calls = b->calls;
    const jlt_profile_routines *all = &b->profile->routines;
    jlt_calls_thread *threads = calls->threads + calls->thread_count;
    for (size_t i = 0; i < b->profile->thread_count; i++) {
        const jlt_profile_thread *thread = &b->profile->threads[i];
        calls->threads[calls->thread_count++] =
            (jlt_calls_thread){.run = b->run, .start = since_start(b, thread->start), .is = thread};
    }
    for (size_t i = 0; i < JLT_ITEM_COUNT(all->trees, jlt_profile_tree); i++)
        add_tree(b, &JLT_ITEMS(all->trees, jlt_profile_tree)[i], threads);
    for (size_t i = 0; i < JLT_ITEM_COUNT(all->collections, jlt_profile_collection); i++) {
        const jlt_profile_collection *gc = &JLT_ITEMS(all->collections, jlt_profile_collection)[i];
        calls->collections[calls->collection_count++] = (jlt_calls_collection){
            b->run, routine_of(b, gc->cause_kind, gc->cause), since_start(b, gc->start), gc};
    }
    for (size_t i = 0; i < JLT_ITEM_COUNT(all->invalidations, jlt_subject); i++) {
        jlt_subject subject = JLT_ITEMS(all->invalidations, jlt_subject)[i];
        calls->routines[routine_of(b, JLT_ROUTINE_PROGRAM, subject)].invalidations++;
    }
    if (all->call_cost)
        calls->call_cost = all->call_cost;
}

static int compare_edges(const void *a, const void *b) {
    const jlt_calls_edge *x = a, *y = b;
    return x->caller != y->caller ? ORDER(x->caller, y->caller) : ORDER(x->callee, y->callee);
}

static int compare_allocations(const void *a, const void *b) {
    const jlt_calls_allocation *x = a, *y = b;
    return x->owner != y->owner ? ORDER(x->owner, y->owner) : ORDER(x->type, y->type);
}

static void merge_edges(jlt_calls *calls) {
    qsort(calls->edges, calls->edge_count, sizeof *calls->edges, compare_edges);
    size_t kept = 0;
    for (const jlt_calls_edge *next = calls->edges; next < calls->edges + calls->edge_count;
         next++) {
        if (!kept || compare_edges(&calls->edges[kept - 1], next) != 0) {
            calls->edges[kept++] = *next;
        } else {
            add_entries(&calls->edges[kept - 1].entries, &next->entries);
            calls->edges[kept - 1].inclusive += next->inclusive;
        }
    }
    calls->edge_count = kept;
}

static void merge_allocations(jlt_calls *calls) {
    jlt_calls_allocation *all = calls->allocations;
    qsort(all, calls->allocation_count, sizeof *all, compare_allocations);
    size_t kept = 0;
    for (size_t next = 0; next < calls->allocation_count; next++) {
        if (!kept || compare_allocations(&all[kept - 1], &all[next]) != 0) {
            all[kept++] = all[next];
        } else {
            all[kept - 1].count += all[next].count;
            all[kept - 1].bytes += all[next].bytes;
        }
    }
    calls->allocation_count = kept;
}

static bool sum_types(jlt_calls *calls) {
    size_t known = (size_t)jlt_name_count(&calls->dataset->names.of[JLT_HEAP_TYPES]) + 1;
    jlt_calls_type *types = calls->types = calloc(known, sizeof *types);
    if (!types)
        return false;
    for (size_t i = 0; i < calls->allocation_count; i++) {
        const jlt_calls_allocation *each = &calls->allocations[i];
        jlt_calls_type *sum = &types[each->type];
        sum->type = each->type;
        sum->routines++;
        sum->count += each->count;
        sum->bytes += each->bytes;
    }
    for (size_t i = 0; i < known; i++)
        if (types[i].routines)
            types[calls->type_count++] = types[i];
    return true;
}

/* Each array gets room for the most that it could hold. */
static bool reserve(builder *b, const jlt_dataset *dataset) {
    jlt_calls *calls = b->calls;
    size_t nodes = 1, links = 1, collections = 1, threads = 1, invalidations = 0;
    for (size_t run = 0; run < dataset->run_count; run++) {
        const jlt_profile_routines *all = &dataset->runs[run].profile.routines;
        for (size_t i = 0; i < JLT_ITEM_COUNT(all->trees, jlt_profile_tree); i++) {
            const jlt_profile_tree *tree = &JLT_ITEMS(all->trees, jlt_profile_tree)[i];
            nodes += JLT_ITEM_COUNT(tree->nodes, jlt_profile_node);
            links += JLT_ITEM_COUNT(tree->links, jlt_profile_link);
        }
        collections += JLT_ITEM_COUNT(all->collections, jlt_profile_collection);
        invalidations += JLT_ITEM_COUNT(all->invalidations, jlt_subject);
        threads += dataset->runs[run].profile.thread_count;
    }
    return nodes + collections + invalidations < UINT32_MAX &&
           (calls->routines =
                calloc(nodes + collections + invalidations, sizeof *calls->routines)) &&
           (b->places = calloc(nodes, sizeof *b->places)) &&
           (calls->nodes = calloc(nodes, sizeof *calls->nodes)) &&
           (calls->edges = calloc(links, sizeof *calls->edges)) &&
           (calls->allocations = calloc(links, sizeof *calls->allocations)) &&
           (calls->node_allocations = calloc(links, sizeof *calls->node_allocations)) &&
           (calls->collections = calloc(collections, sizeof *calls->collections)) &&
           (calls->threads = calloc(threads, sizeof *calls->threads));
}

bool jlt_calls_sum(jlt_calls *calls, const jlt_dataset *dataset) {
    *calls = (jlt_calls){.dataset = dataset};
    size_t subjects = (size_t)jlt_name_count(&dataset->names.of[JLT_SUBJECTS]) + 1;
    builder b = {.calls = calls};
    if (!reserve(&b, dataset) ||
        !(b.numbers = calloc(subjects * JLT_ROUTINE_KINDS, sizeof *b.numbers))) {
        free(b.places);
        return false;
    }
    for (; b.run < dataset->run_count; b.run++) {
        b.profile = &dataset->runs[b.run].profile;
        add_run(&b);
    }
    free(b.numbers);
    free(b.places);
    merge_edges(calls);
    merge_allocations(calls);
    for (size_t i = 0; i < calls->routine_count; i++) {
        jlt_calls_routine *routine = &calls->routines[i];
        if (routine->overhead > routine->figures.exclusive)
            routine->overhead = routine->figures.exclusive;
        calls->overhead += routine->overhead;
    }
    return sum_types(calls);
}

void jlt_calls_clear(jlt_calls *calls) {
    free(calls->routines);
    free(calls->nodes);
    free(calls->edges);
    free(calls->allocations);
    free(calls->node_allocations);
    free(calls->types);
    free(calls->collections);
    free(calls->threads);
    *calls = (jlt_calls){0};
}

const char *jlt_routine_kind_name(jlt_routine_kind kind) {
    return (const char *const[JLT_ROUTINE_KINDS]){"outside", "routine", "native", "compiler",
                                                  "collector"}[kind];
}

const char *jlt_routine_label(const jlt_dataset *dataset, jlt_routine_kind kind,
                              jlt_subject subject) {
    static const char *const labels[JLT_ROUTINE_KINDS] = {[JLT_ROUTINE_OUTSIDE] = "[outside]",
                                                          [JLT_ROUTINE_COMPILER] = "[compiler]",
                                                          [JLT_ROUTINE_COLLECTOR] = "[collector]"};
    const char *name = jlt_name_get(&dataset->names.of[JLT_SUBJECTS], subject)->subject.instance;
    return labels[kind] ? labels[kind] : *name ? name : "[no instance]";
}

const char *jlt_calls_routine_name(const jlt_calls *calls, size_t routine) {
    return jlt_routine_label(calls->dataset, calls->routines[routine].kind,
                             calls->routines[routine].subject);
}

const jlt_name *jlt_calls_routine_subject(const jlt_calls *calls, size_t routine) {
    return jlt_name_get(&calls->dataset->names.of[JLT_SUBJECTS], calls->routines[routine].subject);
}

const char *jlt_calls_type_name(const jlt_calls *calls, jlt_heap_type type) {
    const char *name = jlt_name_get(&calls->dataset->names.of[JLT_HEAP_TYPES], type)->heap_type;
    return *name ? name : "[unknown type]";
}
