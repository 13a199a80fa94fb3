#include "jl_timing/collect.h"

#include "jl_timing/own_figures.h"
#include "jl_timing/registry.h"

#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static jlt_thread *_Atomic arrivals;
static jlt_thread *threads;
static jlt_snapshot sums = {.names = &jlt_registry};

void jlt_collect_enlist(jlt_thread *thread) {
    thread->next = arrivals;
    while (!atomic_compare_exchange_weak(&arrivals, &thread->next, thread))
        ;
}

static void put_open_blocks(jlt_buffer *record, const jlt_fold *fold) {
    for (uint32_t depth = 1; fold && depth <= fold->depth; depth++) {
        const jlt_fold_frame *frame = &fold->frames[depth];
        if (frame->ghost)
            continue;
        jlt_put_varint(record, frame->zone);
        jlt_put_varint(record, frame->subject);
        jlt_put_varint(record, frame->start);
    }
    jlt_put_varint(record, 0);
}

static void put_tally(jlt_buffer *record, const jlt_tally *tally) {
    for (size_t id = 1; id < tally->size; id++) {
        if (tally->sums[id]) {
            jlt_put_varint(record, id);
            jlt_put_varint(record, tally->sums[id]);
        }
    }
    jlt_put_varint(record, 0);
}

static void put_table(jlt_buffer *record, const jlt_table *table) {
    put_tally(record, &table->counters);
    put_tally(record, &table->overlap);
    JLT_EACH_SUBJECT(table, each) {
        JLT_EACH_CELL(each, cell) {
            jlt_put_varint(record, cell->zone);
            jlt_put_varint(record, each->subject);
            jlt_cell_encode(cell, record);
        }
    }
    jlt_put_varint(record, 0);
}

/* Spans that only the CSV will have. */
static void count_as_lost(const jlt_table *table) {
    JLT_EACH_SUBJECT(table, each) {
        JLT_EACH_CELL(each, cell) {
            jlt_drop(JLT_LOSS_PROFILE, jlt_cell_count(cell));
        }
    }
}

static jlt_buffer begin_timed_record(jlt_record_type type) {
    jlt_buffer record = jlt_record_begin(type);
    jlt_put_varint(&record, jlt_now());
    jlt_put_varint(&record, jlt_dropped());
    return record;
}

/* Takes a thread's figures, or with `ended_only` leaves a live one alone. True if it has ended. */
static bool drain(jlt_thread *thread, bool ended_only, bool at_end) {
    pthread_mutex_lock(&thread->lock);
    bool ended = !thread->fold;
    if (!ended && ended_only) {
        pthread_mutex_unlock(&thread->lock);
        return false;
    }
    if (!ended) {
        jlt_thread_fold(thread);
        jlt_fold_forget_table(thread->fold);
    }
    if (at_end)
        jlt_chunk_save(&thread->chunk, thread->folded);
    jlt_table logged = thread->logged, unlogged = thread->unlogged;
    thread->logged = thread->unlogged = (jlt_table){0};
    bool checkpoint =
        thread->past_limit && thread->collected != thread->position && jlt_profile_is_open();
    thread->collected = thread->position;
    jlt_buffer record = {0};
    if (checkpoint) {
        record = begin_timed_record(JLT_RECORD_CHECKPOINT);
        jlt_put_varint(&record, thread->id);
        put_open_blocks(&record, thread->fold);
    }
    pthread_mutex_unlock(&thread->lock);

    if (checkpoint) {
        put_table(&record, &unlogged);
        jlt_record_append(&record);
    }
    if (jlt_profile_has_failed())
        count_as_lost(&unlogged);
    jlt_drop(JLT_LOSS_MEMORY, !jlt_table_absorb(&sums.table, &logged));
    jlt_drop(JLT_LOSS_MEMORY, !jlt_table_absorb(&sums.table, &unlogged));
    return ended;
}

static void bury(jlt_thread *thread) {
    if (jlt_profile_is_open()) {
        jlt_buffer record = begin_timed_record(JLT_RECORD_THREAD_END);
        jlt_put_varint(&record, thread->id);
        jlt_record_append(&record);
    }
    pthread_mutex_destroy(&thread->lock);
    free(thread);
}

static void drain_all(bool ended_only, bool at_end) {
    for (jlt_thread *each = atomic_exchange(&arrivals, NULL), *next; each; each = next) {
        next = each->next;
        each->next = threads;
        threads = each;
    }
    for (jlt_thread **link = &threads, *each; (each = *link);) {
        if (drain(each, ended_only, at_end)) {
            *link = each->next;
            bury(each);
        } else {
            link = &each->next;
        }
    }
}

/* The threads go on writing events, so a reader needs to know where this collection stopped. */
static void write_positions(jlt_record_type type) {
    if (!jlt_profile_is_open())
        return;
    jlt_buffer record = begin_timed_record(type);
    for (const jlt_thread *each = threads; each; each = each->next) {
        jlt_put_varint(&record, each->id);
        jlt_put_varint(&record, each->collected);
    }
    jlt_put_varint(&record, 0);
    jlt_record_append(&record);
}

const jlt_snapshot *jlt_collect_begin(jlt_occasion occasion) {
    pthread_mutex_lock(&lock);
    drain_all(false, occasion == JLT_COLLECT_AT_END);
    if (occasion == JLT_COLLECT_AND_RESET) {
        jlt_table_clear(&sums.table);
        write_positions(JLT_RECORD_RESET);
    } else if (occasion == JLT_COLLECT_AT_END) {
        write_positions(JLT_RECORD_END);
    }
    return &sums;
}

void jlt_collect_end(void) {
    pthread_mutex_unlock(&lock);
}

const jlt_snapshot *jlt_figures_borrow(void) {
    return jlt_collect_begin(JLT_COLLECT_ONLY);
}

void jlt_figures_give_back(void) {
    jlt_collect_end();
}

jlt_buffer jlt_open_blocks_list(void) {
    jlt_buffer blocks = {0};
    jlt_collect_begin(JLT_COLLECT_ONLY);
    for (jlt_thread *thread = threads; thread; thread = thread->next) {
        pthread_mutex_lock(&thread->lock);
        uint32_t depth = 0;
        for (uint32_t at = 1; thread->fold && at <= thread->fold->depth; at++) {
            const jlt_fold_frame *frame = &thread->fold->frames[at];
            jlt_open_block block = {thread->id, depth, frame->subject, frame->zone, frame->start};
            depth += !frame->ghost;
            jlt_put_bytes(&blocks, &block, frame->ghost ? 0 : sizeof block);
        }
        pthread_mutex_unlock(&thread->lock);
    }
    jlt_collect_end();
    return blocks;
}

/* If a dump is under way, the next collection finds the thread. */
void jlt_collect_ended(void) {
    if (pthread_mutex_trylock(&lock) == 0) {
        drain_all(true, false);
        pthread_mutex_unlock(&lock);
    }
}

/*
 * Other threads may have been halfway through changing any of this, and freeing it would copy its
 * pages. It is set aside where a leak checker still sees it.
 */
void jlt_collect_forget(void) {
    static struct parent_state {
        struct parent_state *earlier;
        jlt_thread *arrivals, *threads;
        jlt_table table;
    } *set_aside;
    struct parent_state *state = malloc(sizeof *state);
    if (state) {
        *state = (struct parent_state){set_aside, arrivals, threads, sums.table};
        set_aside = state;
    }
    pthread_mutex_init(&lock, NULL);
    arrivals = threads = NULL;
    sums.table = (jlt_table){0};
}

jlt_snapshot *jlt_snapshot_take(void) {
    JLT_ENTER_OR_RETURN(NULL);
    jlt_snapshot *snapshot = calloc(1, sizeof *snapshot);
    if (!snapshot)
        return NULL;
    snapshot->names = &jlt_registry;
    bool whole = jlt_table_merge(&snapshot->table, &jlt_collect_begin(JLT_COLLECT_ONLY)->table);
    jlt_collect_end();
    if (whole)
        return snapshot;
    jlt_snapshot_free(snapshot);
    return NULL;
}

void jlt_reset(void) {
    JLT_ENTER_OR_RETURN();
    jlt_collect_begin(JLT_COLLECT_AND_RESET);
    jlt_collect_end();
}
