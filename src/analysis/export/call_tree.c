#include "analysis/export/call_tree.h"

#include "analysis/calls/calls.h"
#include "map/map.h"

const jlt_call_measure jlt_call_measures[JLT_CALL_VALUES] = {
    [JLT_CALL_SPANS] = {"spans", "count"},
    [JLT_CALL_TIME] = {"time", "nanoseconds"},
    [JLT_CALL_ENTRIES] = {"entries", "count"},
    [JLT_CALL_ALLOCATIONS] = {"alloc_objects", "count"},
    [JLT_CALL_BYTES] = {"alloc_space", "bytes"},
    [JLT_CALL_RUN_TIME] = {"run_time", "nanoseconds"},
};

jlt_call_value jlt_call_main_value(const jlt_dataset *dataset) {
    return jlt_calls_exist(dataset) ? JLT_CALL_RUN_TIME : JLT_CALL_TIME;
}

struct jlt_call_tree {
    const jlt_dataset *dataset;
    jlt_buffer nodes; /* jlt_call_node */
    jlt_map ids;      /* of the nodes, by all but their values */
    bool failed;
    jlt_span_path path;
    uint32_t open[JLT_MAX_DEPTH + 1]; /* the node of each open block */
    jlt_histogram histogram;
    void (*next)(const jlt_span *span, void *context); /* what followed the spans before */
    void *next_context;
};

#define NODES(tree) JLT_ITEMS((tree)->nodes, jlt_call_node)

/* Finds or adds the node. Once memory has run out, every node is the root. */
static uint32_t intern(jlt_call_tree *tree, jlt_call_node node) {
    const uint32_t key[] = {node.parent, node.kind, node.subject, node.zone};
    uint32_t *id = tree->failed ? NULL : jlt_map_at(&tree->ids, key, sizeof key, sizeof *id);
    if (id && !*id) {
        *id = (uint32_t)JLT_ITEM_COUNT(tree->nodes, jlt_call_node);
        jlt_put_bytes(&tree->nodes, &node, sizeof node);
    }
    tree->failed = !id || tree->nodes.failed;
    return tree->failed ? 0 : *id;
}

static uint32_t block_node(jlt_call_tree *tree, uint32_t parent, jlt_subject subject,
                           jlt_zone zone) {
    if (subject != NODES(tree)[parent].subject)
        parent = intern(
            tree, (jlt_call_node){.parent = parent, .kind = JLT_FRAME_SUBJECT, .subject = subject});
    return intern(tree,
                  (jlt_call_node){
                      .parent = parent, .kind = JLT_FRAME_ZONE, .subject = subject, .zone = zone});
}

static void add_span(const jlt_span *span, void *context) {
    jlt_call_tree *tree = context;
    const jlt_fold_frame *frames = span->stack->frames;
    uint32_t depth = span->stack->depth;
    for (uint32_t at = jlt_span_path_advance(&tree->path, tree->dataset, span); at <= depth; at++)
        tree->open[at] = frames[at].ghost ? tree->open[at - 1]
                                          : block_node(tree, tree->open[at - 1], frames[at].subject,
                                                       frames[at].zone);
    uint64_t *values = NODES(tree)[tree->open[depth]].values;
    values[JLT_CALL_SPANS] += !span->suspended;
    values[JLT_CALL_TIME] += span->end - frames[depth].start - frames[depth].children;
    if (tree->next)
        tree->next(span, tree->next_context);
}

jlt_call_tree *jlt_call_tree_create(jlt_dataset *dataset) {
    jlt_call_tree *tree = calloc(1, sizeof *tree);
    if (tree)
        jlt_put_bytes(&tree->nodes, &(jlt_call_node){.kind = JLT_FRAME_ROOT},
                      sizeof(jlt_call_node));
    if (!tree || tree->nodes.failed) {
        jlt_call_tree_free(tree);
        return NULL;
    }
    tree->dataset = dataset;
    tree->next = dataset->span;
    tree->next_context = dataset->span_context;
    dataset->span = add_span;
    dataset->span_context = tree;
    return tree;
}

void jlt_call_tree_free(jlt_call_tree *tree) {
    if (!tree)
        return;
    free(tree->nodes.data);
    jlt_map_clear(&tree->ids);
    free(tree);
}

static bool lacks_spans(const jlt_dataset *dataset) {
    for (size_t i = 0; i < dataset->run_count; i++)
        if (dataset->runs[i].kind == JLT_INPUT_CSV || dataset->runs[i].profile.past_limit)
            return true;
    return false;
}

/* For each cell: its figures, less those of the spans that have a place already. */
static void add_unknown_branch(jlt_call_tree *tree) {
    uint32_t unknown = intern(tree, (jlt_call_node){.kind = JLT_FRAME_UNKNOWN});
    JLT_EACH_SUBJECT(&tree->dataset->figures.table, of) {
        JLT_EACH_CELL(of, cell) {
            jlt_row row = {0};
            jlt_cell_read(cell, &row, &tree->histogram);
            uint32_t id = block_node(tree, unknown, of->subject, cell->zone);
            NODES(tree)[id].values[JLT_CALL_SPANS] = row.count;
            NODES(tree)[id].values[JLT_CALL_TIME] = row.self_ns;
        }
    }
    for (uint32_t id = 1; id < unknown; id++) {
        jlt_call_node placed = NODES(tree)[id];
        if (placed.kind != JLT_FRAME_ZONE)
            continue;
        uint32_t rest = block_node(tree, unknown, placed.subject, placed.zone);
        for (int value = 0; value < JLT_CALL_VALUES; value++)
            NODES(tree)[rest].values[value] -= placed.values[value];
    }
}

/* A thread's root is a frame beside its children. What lies too deep joins the frame above it. */
static void add_routines(jlt_call_tree *tree) {
    jlt_calls calls;
    uint32_t *ids =
        jlt_calls_sum(&calls, tree->dataset) ? calloc(calls.node_count + 1, sizeof *ids) : NULL;
    tree->failed |= !ids;
    for (size_t i = 0; ids && i < calls.node_count; i++) {
        const jlt_calls_node *node = &calls.nodes[i];
        const jlt_calls_routine *routine = &calls.routines[node->routine];
        jlt_call_node key = {.parent = node->depth > 1 ? ids[node->parent] : 0,
                             .kind = JLT_FRAME_ROUTINE,
                             .subject = node->compiled ? node->compiled : routine->subject,
                             .zone = routine->kind};
        ids[i] = node->depth > JLT_CALL_MAX_DEPTH ? key.parent : intern(tree, key);
        uint64_t *values = NODES(tree)[ids[i]].values;
        values[JLT_CALL_ENTRIES] += node->figures.entries.all;
        values[JLT_CALL_ALLOCATIONS] += node->figures.allocations;
        values[JLT_CALL_BYTES] += node->figures.bytes;
        values[JLT_CALL_RUN_TIME] += node->figures.exclusive - node->figures.collecting;
        if (!node->figures.collections && !node->figures.collecting)
            continue;
        key = (jlt_call_node){ids[i], JLT_FRAME_ROUTINE, .zone = JLT_ROUTINE_COLLECTOR};
        uint32_t collector = node->depth < JLT_CALL_MAX_DEPTH ? intern(tree, key) : ids[i];
        NODES(tree)[collector].values[JLT_CALL_ENTRIES] += node->figures.collections;
        NODES(tree)[collector].values[JLT_CALL_RUN_TIME] += node->figures.collecting;
    }
    free(ids);
    jlt_calls_clear(&calls);
}

const jlt_call_node *jlt_call_tree_finish(jlt_call_tree *tree, uint32_t *count) {
    if (lacks_spans(tree->dataset))
        add_unknown_branch(tree);
    add_routines(tree);
    jlt_map_clear(&tree->ids);
    *count = (uint32_t)JLT_ITEM_COUNT(tree->nodes, jlt_call_node);
    return tree->failed ? NULL : NODES(tree);
}
