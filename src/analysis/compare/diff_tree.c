#include "analysis/compare/diff_tree.h"

#include "analysis/compare/stable_name.h"
#include "analysis/export/frames.h"

#include <string.h>

/* These return 0 when out of memory. */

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

static uint32_t child_of(jlt_diff_tree *tree, uint32_t parent, uint32_t frame) {
    const uint32_t key[] = {parent, frame};
    uint32_t *id = frame ? jlt_map_at(&tree->children, key, sizeof key, sizeof *id) : NULL;
    if (id && !*id) {
        *id = (uint32_t)JLT_ITEM_COUNT(tree->nodes, jlt_diff_node);
        jlt_put_bytes(&tree->nodes, &(jlt_diff_node){.parent = parent, .frame = frame},
                      sizeof(jlt_diff_node));
    }
    return id && !tree->nodes.failed ? *id : 0;
}

bool jlt_diff_tree_add(jlt_diff_tree *tree, jlt_side side, jlt_diff_metric metric,
                       const jlt_dataset *dataset, jlt_call_tree *calls) {
    if (!tree->nodes.size)
        jlt_put_bytes(&tree->nodes, &(jlt_diff_node){0}, sizeof(jlt_diff_node));
    uint32_t count;
    const jlt_call_node *nodes = jlt_call_tree_finish(calls, &count);
    if (!nodes)
        return false;
    tree->runs[side]++;
    jlt_frames frames;
    bool whole = jlt_frames_collect(&frames, dataset, nodes, count) && !tree->nodes.failed;
    /* What each of the run's nodes and frames is here. */
    uint32_t *places = calloc(count, sizeof *places);
    uint32_t *joined = calloc((size_t)frames.count + 1, sizeof *joined);
    whole = whole && places && joined;
    for (uint32_t id = 1; whole && id < count; id++) {
        const jlt_call_node *node = &nodes[id];
        if (node->kind == JLT_FRAME_ROUTINE)
            continue;
        uint32_t frame = frames.of_node[id];
        if (!joined[frame])
            joined[frame] = intern_frame(tree, dataset, node, frames.names[frame].name);
        whole = (places[id] = child_of(tree, places[node->parent], joined[frame])) != 0;
        if (whole && node->kind == JLT_FRAME_ZONE)
            JLT_ITEMS(tree->nodes, jlt_diff_node)[places[id]].total[side] += (double)jlt_diff_measure(
                metric, jlt_name_get(&dataset->names.of[JLT_ZONES], node->zone),
                node->values[JLT_CALL_TIME], node->values[JLT_CALL_SPANS]);
    }
    free(places);
    free(joined);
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
    jlt_map_clear(&tree->children);
}

void jlt_diff_tree_clear(jlt_diff_tree *tree) {
    jlt_names_free(&(jlt_names){{tree->frames, tree->subjects}});
    jlt_map_clear(&tree->children);
    free(tree->nodes.data);
}
