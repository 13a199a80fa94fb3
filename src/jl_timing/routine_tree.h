/*
 * One thread's tree of calls.
 *
 * A node is a routine at the end of one path from the root. A call to a routine that is already on
 * that path leads back to its node, so recursion adds no nodes. A link counts one kind of call from
 * one node, or its allocations of one type.
 *
 * Only the owner changes a tree, and takes no lock. Nodes and links never move, so another thread
 * can walk their lists and read their figures meanwhile.
 */
#ifndef JLT_ROUTINE_TREE_H
#define JLT_ROUTINE_TREE_H

#include "jl_timing/guest.h"
#include "jl_timing/jl_timing.h"
#include "jl_timing/profile_format.h"

#include <stdatomic.h>

/*
 * A stopwatch in one word, so that a reader never sees half of a change. It is twice the time so
 * far. While it runs it is odd, and lacks twice the time at which it started.
 */
typedef _Atomic uint64_t jlt_stopwatch;

/* What stopping a watch at that time adds to it, and starting takes away. */
typedef uint64_t jlt_moment;

JLT_INLINE jlt_moment jlt_moment_of(uint64_t time) {
    return 2 * time - 1;
}

JLT_INLINE void jlt_owner_add(_Atomic uint64_t *figure, uint64_t amount) {
    jlt_cpu_add((uint64_t *)figure, amount);
}

/* It must be stopped to start, and running to stop. */
JLT_INLINE void jlt_stopwatch_start(jlt_stopwatch *watch, jlt_moment now) {
    jlt_owner_add(watch, -now);
}

JLT_INLINE void jlt_stopwatch_stop(jlt_stopwatch *watch, jlt_moment now) {
    jlt_owner_add(watch, now);
}

/* For a watch in either state. */
static inline void jlt_stopwatch_set(jlt_stopwatch *watch, bool running, jlt_moment now) {
    if ((*watch & 1) != running)
        jlt_owner_add(watch, running ? -now : now);
}

enum { JLT_RECENT_LINKS = 4 };

typedef struct jlt_live_node {
    jlt_stopwatch exclusive;
    struct jlt_live_link *recent[JLT_RECENT_LINKS]; /* by the low bits of their ids; never NULL */
    uint32_t index;                                 /* the root's is 0 */
    jlt_subject subject;
    jlt_routine_kind kind;
    uint64_t first_entry;
    const struct jlt_live_node *parent;
    struct jlt_live_node *_Atomic next;
    uint64_t saved; /* the saver's: 1 + the time that the file has, or 0 */
} jlt_live_node;

typedef struct jlt_live_link {
    uint32_t id, what; /* as in its key */
    _Atomic uint64_t count;
    /* Bytes, or a stopwatch for those calls that were the routine's outermost. */
    _Atomic uint64_t amount;
    jlt_live_node *source, *target;
    /* A call's `routine` is a link from no node, which holds the depth of its outermost frame. */
    struct jlt_live_link *routine;
    uint32_t outermost;
    uint64_t key;
    struct jlt_live_link *_Atomic next;
    uint64_t saved; /* the saver's: 1 + the sum of the figures that the file has, or 0 */
} jlt_live_link;

typedef struct jlt_live_tree {
    jlt_live_node *current;
    jlt_moment time;                /* of the last change, on the profiler's clock */
    jlt_live_link **slots, **stack; /* stack[depth] led to the innermost frame */
    uint32_t depth, stack_size, slot_bits, slots_used;

    jlt_live_node root, *last_node;
    jlt_live_link *_Atomic links, *last_link;
    _Atomic uint32_t link_count;

    /* These belong to routine_save.c. */
    uint32_t thread, number;
    struct jlt_live_tree *next;
} jlt_live_tree;

/* `what` is a jlt_entered or one of the JLT_LINK_ values; `id` is a subject or a heap type. */
JLT_INLINE jlt_live_link *jlt_live_tree_recent(const jlt_live_tree *tree, unsigned what,
                                               uint32_t id) {
    jlt_live_link *link = tree->current->recent[id % JLT_RECENT_LINKS];
    return JLT_LIKELY(link->id == id && link->what == what) ? link : NULL;
}

/* The current node's link if it has one, which then is a recent one. */
jlt_live_link *jlt_live_tree_find(const jlt_live_tree *tree, unsigned what, uint32_t id);

/* These return NULL or false when out of memory. */
jlt_live_tree *jlt_live_tree_create(void);
bool jlt_live_tree_grow_stack(jlt_live_tree *tree);

/* Finds or adds a link from the current node. */
jlt_live_link *jlt_live_tree_link(jlt_live_tree *tree, unsigned what, uint32_t id);

/* Zeroes the figures, and goes on from `time` with the frames that are open. */
void jlt_live_tree_restart(jlt_live_tree *tree, jlt_moment time);

/* Completes the entry to the innermost frame, after a jump out of that entry or of its exit. */
void jlt_live_tree_mend(jlt_live_tree *tree);
void jlt_live_tree_free(jlt_live_tree *tree);

#endif
