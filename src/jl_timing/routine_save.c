#include "jl_timing/routine_save.h"

#include "jl_timing/profile_write.h"
#include "jl_timing/routine.h"

#include <pthread.h>
#include <stdlib.h>

/* Taken before the profile file's lock, and with no other held. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static jlt_live_tree *trees;
static uint32_t trees_in_file;
static _Atomic uint64_t call_cost, inside_cost, recursive_cost;

void jlt_routines_set_cost(uint64_t call, uint64_t inside, uint64_t recursive) {
    recursive_cost = recursive;
    call_cost = call;
    inside_cost = inside;
}

/* The clock is read second, so that it is not behind the moment when the watch started. */
static uint64_t read_stopwatch(const jlt_stopwatch *watch) {
    uint64_t word = *watch;
    if (word & 1)
        word += jlt_moment_of(jlt_profiler_time());
    return (int64_t)word < 0 ? 0 : word / 2;
}

static bool has_changed(uint64_t *saved, uint64_t figures) {
    bool changed = *saved != figures + 1;
    *saved = figures + 1;
    return changed;
}

static bool put_nodes(jlt_buffer *record, jlt_live_tree *tree) {
    size_t before = record->size;
    for (jlt_live_node *node = &tree->root; node; node = node->next) {
        uint64_t exclusive = read_stopwatch(&node->exclusive);
        if (!has_changed(&node->saved, exclusive))
            continue;
        jlt_put_varint(record, node->index + 1);
        jlt_put_varint(record, node->parent ? node->parent->index : 0);
        jlt_put_varint(record, node->kind);
        jlt_put_varint(record, node->subject);
        jlt_put_varint(record, node->first_entry);
        jlt_put_varint(record, exclusive);
    }
    jlt_put_varint(record, 0);
    return record->size > before + 1;
}

static bool put_links(jlt_buffer *record, jlt_live_tree *tree, uint32_t link_count) {
    size_t before = record->size;
    jlt_live_link *link = tree->links;
    for (uint32_t number = 1; number <= link_count; number++, link = link->next) {
        uint64_t count = link->count;
        uint64_t amount = link->target ? read_stopwatch(&link->amount) : link->amount;
        if (!has_changed(&link->saved, count + amount))
            continue;
        jlt_put_varint(record, number);
        jlt_put_varint(record, link->source->index);
        jlt_put_varint(record, link->what);
        jlt_put_varint(record, link->target ? link->target->index : link->id);
        jlt_put_varint(record, count);
        jlt_put_varint(record, amount);
    }
    jlt_put_varint(record, 0);
    return record->size > before + 1;
}

static void save(jlt_live_tree *tree) {
    if (!jlt_profile_is_open())
        return;
    uint32_t link_count = tree->link_count; /* first, so that all of their nodes are written */
    if (!tree->number)
        tree->number = ++trees_in_file;
    jlt_buffer record = jlt_record_begin(JLT_RECORD_CALLS);
    jlt_put_varint(&record, tree->number);
    jlt_put_varint(&record, tree->thread);
    jlt_put_varint(&record, jlt_now());
    jlt_put_varint(&record, call_cost);
    jlt_put_varint(&record, inside_cost);
    jlt_put_varint(&record, recursive_cost);
    bool changed = put_nodes(&record, tree);
    if (put_links(&record, tree, link_count) || changed || record.failed)
        jlt_record_append(&record);
    else
        free(record.data);
}

void jlt_routines_enlist(jlt_live_tree *tree) {
    pthread_mutex_lock(&lock);
    tree->thread = jlt_thread_id();
    tree->number = 0;
    tree->next = trees;
    trees = tree;
    pthread_mutex_unlock(&lock);
}

void jlt_routines_retire(jlt_live_tree *tree) {
    pthread_mutex_lock(&lock);
    save(tree);
    jlt_live_tree **at = &trees;
    while (*at != tree)
        at = &(*at)->next;
    *at = tree->next;
    pthread_mutex_unlock(&lock);
}

void jlt_routines_save(void) {
    pthread_mutex_lock(&lock);
    for (jlt_live_tree *tree = trees; tree; tree = tree->next)
        save(tree);
    pthread_mutex_unlock(&lock);
}

/* The other threads' trees may be halfway through a change, so they are not freed. */
void jlt_routines_save_forget(void) {
    pthread_mutex_init(&lock, NULL);
    trees = NULL;
    trees_in_file = 0;
}
