#include "analysis/compare/diff_tree.h"

#include "analysis/compare/stable_name.h"
#include "analysis/export/frames.h"

#include <string.h>

/* These two return 0 when out of memory. */

static uint32_t intern_subject(jlt_diff_tree *tree, const jlt_name *full) {
    uint32_t id =
        jlt_name_intern(&tree->subjects, jlt_diff_row_subject(JLT_SCOPE_INSTANCE, full, NULL));
    const jlt_name *subject = jlt_name_get(&tree->subjects, id);
    bool hashed;
    char *stable = id ? jlt_stable_name(subject->subject.instance, subject->kind, &hashed) : NULL;
    uint32_t frame = stable ? jlt_name_intern(&tree->frames, (jlt_name){.parts = {stable}}) : 0;
    free(stable);
    return frame;
}

static uint32_t intern_frame(jlt_diff_tree *tree, const jlt_dataset *dataset,
                             const jlt_call_node *node, const char *name) {
    const jlt_name *subject = jlt_name_get(&dataset->names.of[JLT_SUBJECTS], node->subject);
    return node->kind == JLT_FRAME_SUBJECT && *subject->subject.instance
               ? intern_subject(tree, subject)
               : jlt_name_intern(&tree->frames, (jlt_name){.parts = {name}});
}

/*
 * A build has millions of nodes, so no hash table joins them. The tree's nodes are visited in
 * order, each with the children of the run's nodes that it stands for.
 */
typedef struct run_links {
    uint32_t first_child, next_sibling;
    uint32_t next_alike; /* of those that are one node of the tree */
} run_links;

typedef struct merge {
    jlt_diff_tree *tree;
    jlt_side side;
    jlt_diff_metric metric;
    const jlt_dataset *dataset;
    const jlt_call_node *nodes;
    run_links *links;
    uint32_t *frame_of;    /* by the run's node: its frame in the tree */
    uint32_t *first_alike; /* by the tree's node */
    uint32_t *latest; /* by frame: a node with it, which is the child at hand if there is one */
} merge;

static jlt_diff_node *node_at(const merge *m, uint32_t id) {
    return JLT_ITEMS(m->tree->nodes, jlt_diff_node) + id;
}

static bool join_child(merge *m, uint32_t parent, uint32_t child) {
    const jlt_call_node *node = &m->nodes[child];
    uint32_t frame = m->frame_of[child], *id = &m->latest[frame];
    if (!*id || node_at(m, *id)->parent != parent) {
        jlt_diff_node added = {parent, frame, .next_sibling = node_at(m, parent)->first_child,
                               .is_subject = node->kind == JLT_FRAME_SUBJECT};
        *id = (uint32_t)JLT_ITEM_COUNT(m->tree->nodes, jlt_diff_node);
        jlt_put_bytes(&m->tree->nodes, &added, sizeof added);
        if (m->tree->nodes.failed)
            return false;
        node_at(m, parent)->first_child = *id;
    }
    m->links[child].next_alike = m->first_alike[*id];
    m->first_alike[*id] = child;
    if (node->kind == JLT_FRAME_ZONE)
        node_at(m, *id)->total[m->side] += (double)jlt_diff_measure(
            m->metric, jlt_name_get(&m->dataset->names.of[JLT_ZONES], node->zone),
            node->values[JLT_CALL_TIME], node->values[JLT_CALL_SPANS]);
    return true;
}

static bool join_children(merge *m, uint32_t parent) {
    for (uint32_t id = node_at(m, parent)->first_child; id; id = node_at(m, id)->next_sibling)
        m->latest[node_at(m, id)->frame] = id;
    uint32_t alike = m->first_alike[parent];
    do {
        for (uint32_t id = m->links[alike].first_child; id; id = m->links[id].next_sibling)
            if (!join_child(m, parent, id))
                return false;
    } while ((alike = m->links[alike].next_alike));
    return true;
}

/* It leaves out the run-time profiler's trees, which are no compile time. */
static bool link_run(merge *m, const jlt_frames *frames, uint32_t count) {
    uint32_t *joined = calloc((size_t)frames->count + 1, sizeof *joined);
    bool whole = joined;
    for (uint32_t id = 1; whole && id < count; id++) {
        const jlt_call_node *node = &m->nodes[id];
        if (node->kind == JLT_FRAME_ROUTINE)
            continue;
        uint32_t frame = frames->of_node[id];
        if (!joined[frame])
            joined[frame] = intern_frame(m->tree, m->dataset, node, frames->names[frame].name);
        whole = (m->frame_of[id] = joined[frame]) != 0;
        m->links[id].next_sibling = m->links[node->parent].first_child;
        m->links[node->parent].first_child = id;
    }
    free(joined);
    return whole;
}

bool jlt_diff_tree_add(jlt_diff_tree *tree, jlt_side side, jlt_diff_metric metric,
                       const jlt_dataset *dataset, jlt_call_tree *calls) {
    if (!tree->nodes.size)
        jlt_put_bytes(&tree->nodes, &(jlt_diff_node){0}, sizeof(jlt_diff_node));
    uint32_t count;
    merge m = {tree, side, metric, dataset, .nodes = jlt_call_tree_finish(calls, &count)};
    if (!m.nodes || tree->nodes.failed)
        return false;
    tree->runs[side]++;
    jlt_frames frames;
    bool whole = jlt_frames_collect(&frames, dataset, m.nodes, count);
    m.links = calloc(count, sizeof *m.links);
    m.frame_of = calloc(count, sizeof *m.frame_of);
    m.first_alike = calloc(count + JLT_ITEM_COUNT(tree->nodes, jlt_diff_node), sizeof(uint32_t));
    m.latest = calloc((size_t)frames.count + jlt_name_count(&tree->frames) + 1, sizeof *m.latest);
    whole =
        whole && m.links && m.frame_of && m.first_alike && m.latest && link_run(&m, &frames, count);
    for (uint32_t id = 0; whole && id < JLT_ITEM_COUNT(tree->nodes, jlt_diff_node); id++)
        whole = (id && !m.first_alike[id]) || join_children(&m, id);
    free(m.links);
    free(m.frame_of);
    free(m.first_alike);
    free(m.latest);
    jlt_frames_free(&frames);
    return whole;
}

void jlt_diff_tree_finish(jlt_diff_tree *tree) {
    jlt_diff_node *nodes = JLT_ITEMS(tree->nodes, jlt_diff_node);
    for (size_t id = JLT_ITEM_COUNT(tree->nodes, jlt_diff_node); id--;) {
        for (jlt_side side = JLT_OLD; side <= JLT_NEW; side++) {
            if (id)
                nodes[nodes[id].parent].total[side] += nodes[id].total[side];
            nodes[id].total[side] /= (double)(tree->runs[side] ?: 1);
        }
    }
}

void jlt_diff_tree_clear(jlt_diff_tree *tree) {
    jlt_names_free(&(jlt_names){{tree->frames, tree->subjects}});
    free(tree->nodes.data);
}
