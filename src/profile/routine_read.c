#include "profile/reader.h"

#include <errno.h>
#include <string.h>

/* A number below `limit`. */
static uint32_t get_below(jlt_cursor *content, size_t limit) {
    uint64_t value = jlt_get_varint(content);
    content->failed |= value >= limit;
    return value < limit ? (uint32_t)value : 0;
}

static void append(jlt_reader *reader, jlt_buffer *items, const void *item, size_t size) {
    jlt_put_bytes(items, item, size);
    if (items->failed)
        jlt_source_failed(reader->source, ENOMEM);
}

/* Items are numbered from 1. A number stands for a known item, which it replaces, or the next. */
static void store(jlt_reader *reader, jlt_buffer *items, uint32_t number, const void *item,
                  size_t size) {
    if (number <= items->size / size)
        memcpy(items->data + (number - 1) * size, item, size);
    else
        append(reader, items, item, size);
}

static void read_nodes(jlt_reader *reader, jlt_cursor *content, jlt_buffer *nodes) {
    for (uint32_t number;
         (number = get_below(content, JLT_ITEM_COUNT(*nodes, jlt_profile_node) + 2));) {
        jlt_profile_node node = {.parent = get_below(content, number > 1 ? number - 1 : 1)};
        node.kind = get_below(content, JLT_ROUTINE_KINDS);
        node.subject = jlt_reader_get_id(reader, JLT_SUBJECTS, content);
        node.first_entry = jlt_get_varint(content);
        node.exclusive = jlt_get_varint(content);
        content->failed |= (number == 1) != (node.kind == JLT_ROUTINE_OUTSIDE);
        store(reader, nodes, number, &node, sizeof node);
    }
    content->failed |= !nodes->size;
}

static void read_links(jlt_reader *reader, jlt_cursor *content, jlt_profile_tree *tree) {
    size_t nodes = JLT_ITEM_COUNT(tree->nodes, jlt_profile_node);
    for (uint32_t number;
         (number = get_below(content, JLT_ITEM_COUNT(tree->links, jlt_profile_link) + 2));) {
        jlt_profile_link link = {.node = get_below(content, nodes)};
        link.what = get_below(content, JLT_LINK_ALLOCATION + 1);
        link.target = link.what == JLT_LINK_ALLOCATION
                          ? jlt_reader_get_id(reader, JLT_HEAP_TYPES, content)
                          : get_below(content, nodes);
        link.count = jlt_get_varint(content);
        link.amount = jlt_get_varint(content);
        store(reader, &tree->links, number, &link, sizeof link);
    }
}

static void read_tree(jlt_reader *reader, jlt_cursor *content) {
    jlt_profile_routines *all = &reader->profile->routines;
    size_t known = JLT_ITEM_COUNT(all->trees, jlt_profile_tree);
    uint32_t number = get_below(content, known + 2);
    if (number > known)
        append(reader, &all->trees, &(jlt_profile_tree){0}, sizeof(jlt_profile_tree));
    content->failed |= !number;
    if (content->failed || all->trees.failed)
        return;
    jlt_profile_tree *tree = &JLT_ITEMS(all->trees, jlt_profile_tree)[number - 1];
    tree->thread = (uint32_t)jlt_get_varint(content);
    tree->saved_at = jlt_reader_saw_time(reader, jlt_get_varint(content));
    all->call_cost = jlt_get_varint(content);
    all->inside_cost = jlt_get_varint(content);
    all->recursive_cost = jlt_get_varint(content);
    read_nodes(reader, content, &tree->nodes);
    read_links(reader, content, tree);
}

static void read_collection(jlt_reader *reader, jlt_cursor *content) {
    jlt_profile_collection gc = {.sequence = jlt_get_varint(content)};
    gc.thread = (uint32_t)jlt_get_varint(content);
    gc.start = jlt_get_varint(content);
    gc.duration = jlt_get_varint(content);
    gc.retained = jlt_get_varint(content);
    gc.freed = jlt_get_varint(content);
    gc.cause_kind = get_below(content, JLT_ROUTINE_KINDS);
    gc.cause = jlt_reader_get_id(reader, JLT_SUBJECTS, content);
    jlt_reader_saw_time(reader, gc.start + gc.duration);
    append(reader, &reader->profile->routines.collections, &gc, sizeof gc);
}

void jlt_reader_read_routines(jlt_reader *reader, jlt_record_type type, jlt_cursor *content) {
    if (type == JLT_RECORD_CALLS) {
        read_tree(reader, content);
    } else if (type == JLT_RECORD_COLLECTION) {
        read_collection(reader, content);
    } else {
        jlt_subject subject = jlt_reader_get_id(reader, JLT_SUBJECTS, content);
        append(reader, &reader->profile->routines.invalidations, &subject, sizeof subject);
    }
}

void jlt_profile_routines_free(jlt_profile_routines *routines) {
    jlt_profile_tree *trees = JLT_ITEMS(routines->trees, jlt_profile_tree);
    for (size_t i = 0; i < JLT_ITEM_COUNT(routines->trees, jlt_profile_tree); i++) {
        free(trees[i].nodes.data);
        free(trees[i].links.data);
    }
    free(trees);
    free(routines->collections.data);
    free(routines->invalidations.data);
}
