#include "jl_timing/routine_tree.h"

#include <stdlib.h>

enum { FIRST_SLOT_BITS = 6, FIRST_STACK_SIZE = 64, LINK_ROUTINE = 7 };

static uint64_t key_of(uint32_t node, unsigned what, uint32_t id) {
    return (uint64_t)node << 35 | (uint64_t)what << 32 | id;
}

/* The slot that holds the key, or the free one where it belongs. */
static jlt_live_link **slot_of(const jlt_live_tree *tree, uint64_t key) {
    size_t at = key * 0x9e3779b97f4a7c15U >> (64 - tree->slot_bits);
    while (tree->slots[at] && tree->slots[at]->key != key)
        at = (at + 1) & (((size_t)1 << tree->slot_bits) - 1);
    return &tree->slots[at];
}

jlt_live_link *jlt_live_tree_find(const jlt_live_tree *tree, unsigned what, uint32_t id) {
    jlt_live_link *link = *slot_of(tree, key_of(tree->current->index, what, id));
    if (link)
        tree->current->recent[id % JLT_RECENT_LINKS] = link;
    return link;
}

static void forget_recent(jlt_live_node *node) {
    static jlt_live_link none = {.what = UINT32_MAX};
    for (int i = 0; i < JLT_RECENT_LINKS; i++)
        node->recent[i] = &none;
}

jlt_live_tree *jlt_live_tree_create(void) {
    jlt_live_tree *tree = calloc(1, sizeof *tree);
    if (!tree)
        return NULL;
    tree->current = tree->last_node = &tree->root;
    tree->root.kind = JLT_ROUTINE_OUTSIDE;
    forget_recent(&tree->root);
    tree->slot_bits = FIRST_SLOT_BITS;
    tree->slots = (jlt_live_link **)calloc(1 << FIRST_SLOT_BITS, sizeof *tree->slots);
    if (tree->slots && jlt_live_tree_grow_stack(tree))
        return tree;
    jlt_live_tree_free(tree);
    return NULL;
}

bool jlt_live_tree_grow_stack(jlt_live_tree *tree) {
    uint32_t size = tree->stack_size ? 2 * tree->stack_size : FIRST_STACK_SIZE;
    void *stack = size ? realloc((void *)tree->stack, size * sizeof *tree->stack) : NULL;
    if (!stack)
        return false;
    tree->stack = (jlt_live_link **)stack;
    tree->stack_size = size;
    return true;
}

/* At most a quarter full, so that a search seldom looks at a second slot. */
static bool make_room(jlt_live_tree *tree) {
    size_t size = (size_t)1 << tree->slot_bits;
    if (tree->slots_used < size / 4)
        return true;
    jlt_live_link **old = tree->slots, **slots = (jlt_live_link **)calloc(2 * size, sizeof *slots);
    if (!slots)
        return false;
    tree->slots = slots;
    tree->slot_bits++;
    for (size_t i = 0; i < size; i++)
        if (old[i])
            *slot_of(tree, old[i]->key) = old[i];
    free((void *)old);
    return true;
}

static jlt_live_link *add_link(jlt_live_tree *tree, uint64_t key) {
    jlt_live_link *link = make_room(tree) ? calloc(1, sizeof *link) : NULL;
    if (link) {
        link->key = key;
        *slot_of(tree, key) = link;
        tree->slots_used++;
    }
    return link;
}

/* A full tree still takes each routine's first node, and sends its later paths there. */
static jlt_live_node *target_of(jlt_live_tree *tree, jlt_live_link *routine, jlt_routine_kind kind,
                                jlt_subject subject) {
    for (unsigned how = 0; kind == JLT_ROUTINE_PROGRAM && how <= JLT_ENTERED_INLINE; how++) {
        const jlt_live_link *other = *slot_of(tree, key_of(tree->current->index, how, subject));
        if (other)
            return other->target;
    }
    if (routine->target) {
        for (const jlt_live_node *node = tree->current; node->parent; node = node->parent)
            if (node->subject == subject && node->kind == kind)
                return (jlt_live_node *)node;
        if (tree->last_node->index >= JLT_MAX_PATHS)
            return routine->target;
    }
    jlt_live_node *node = calloc(1, sizeof *node);
    if (!node)
        return NULL;
    node->index = tree->last_node->index + 1;
    forget_recent(node);
    node->subject = subject;
    node->kind = kind;
    node->first_entry = jlt_now();
    node->parent = tree->current;
    tree->last_node->next = node;
    tree->last_node = node;
    if (!routine->target)
        routine->target = node;
    return node;
}

jlt_live_link *jlt_live_tree_link(jlt_live_tree *tree, unsigned what, uint32_t id) {
    uint64_t key = key_of(tree->current->index, what, id);
    jlt_live_link *link = *slot_of(tree, key), *routine = NULL;
    if (link)
        return link;
    jlt_live_node *target = NULL;
    if (what != JLT_LINK_ALLOCATION) {
        jlt_routine_kind kind = what == JLT_ENTERED_NATIVE     ? JLT_ROUTINE_NATIVE
                                : what == JLT_ENTERED_COMPILER ? JLT_ROUTINE_COMPILER
                                : what == JLT_LINK_COLLECTION  ? JLT_ROUTINE_COLLECTOR
                                                               : JLT_ROUTINE_PROGRAM;
        uint64_t routine_key = key_of(kind, LINK_ROUTINE, id);
        routine = *slot_of(tree, routine_key);
        routine = routine ? routine : add_link(tree, routine_key);
        if (!routine || !(target = target_of(tree, routine, kind, id)))
            return NULL;
    }
    if (!(link = add_link(tree, key)))
        return NULL;
    link->id = id;
    link->what = what;
    link->source = tree->current;
    link->target = target;
    link->routine = routine;
    if (tree->last_link)
        tree->last_link->next = link;
    else
        tree->links = link;
    tree->last_link = link;
    tree->link_count++;
    return link;
}

void jlt_live_tree_restart(jlt_live_tree *tree, jlt_moment time) {
    uint64_t now = jlt_now();
    jlt_live_node *node = &tree->root;
    do {
        node->exclusive = node->saved = 0;
        node->first_entry = now;
    } while ((node = node->next));
    for (jlt_live_link *link = tree->links; link; link = link->next)
        link->count = link->amount = link->saved = 0;
    for (uint32_t depth = 1; depth <= tree->depth; depth++)
        if (tree->stack[depth]->routine->outermost == depth)
            jlt_stopwatch_set(&tree->stack[depth]->amount, true, time);
    jlt_stopwatch_set(&tree->current->exclusive, true, time);
    tree->time = time;
}

void jlt_live_tree_mend(jlt_live_tree *tree) {
    if (!tree->depth)
        return;
    jlt_live_link *link = tree->stack[tree->depth];
    if (!link->routine->outermost)
        link->routine->outermost = tree->depth;
    if (link->routine->outermost == tree->depth)
        jlt_stopwatch_set(&link->amount, true, tree->time);
    if (link->source != link->target)
        jlt_stopwatch_set(&link->source->exclusive, false, tree->time);
    jlt_stopwatch_set(&link->target->exclusive, true, tree->time);
    tree->current = link->target;
}

void jlt_live_tree_free(jlt_live_tree *tree) {
    for (size_t i = 0; tree->slots && i < (size_t)1 << tree->slot_bits; i++)
        free(tree->slots[i]);
    for (jlt_live_node *node = tree->root.next, *next; node; node = next) {
        next = node->next;
        free(node);
    }
    free((void *)tree->slots);
    free((void *)tree->stack);
    free(tree);
}
