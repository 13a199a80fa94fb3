#include "jl_timing/thread.h"

#include "jl_timing/block.h"
#include "jl_timing/clock.h"
#include "jl_timing/collect.h"
#include "jl_timing/control.h"
#include "jl_timing/flusher.h"
#include "jl_timing/routine.h"
#include "jl_timing/window.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

JLT_THREAD_LOCAL jlt_local jlt_here;

static pthread_key_t exit_key;
static atomic_bool have_exit_key;
static _Atomic uint32_t last_id;

void jlt_thread_fold(jlt_thread *thread) {
    const uint32_t *end = __atomic_load_n(&thread->published, __ATOMIC_ACQUIRE);
    if (end == thread->folded)
        return;
    jlt_window_copy_events(thread, thread->folded, end);
    jlt_table *table = thread->chunk.begin ? &thread->logged : &thread->unlogged;
    jlt_drop(JLT_LOSS_MEMORY, jlt_fold_events(thread->fold, table, thread->folded, end));
    thread->position += (uint64_t)(end - thread->folded);
    thread->folded = end;
}

static void next_chunk(jlt_thread *thread) {
    if (jlt_chunk_next(&thread->chunk, thread->folded, thread->id)) {
        jlt_own_lane.cursor = thread->chunk.begin;
        return;
    }
    jlt_fold_forget_table(thread->fold);
    thread->past_limit = true;
    jlt_flusher_retain();
}

static void start_batch(jlt_thread *thread) {
    if (thread->chunk.begin && thread->chunk.end - jlt_own_lane.cursor <= JLT_SLACK_WORDS)
        next_chunk(thread);
    /* A block begins with two words or more, so the hot path need not look at the depth. */
    _Static_assert(2 * JLT_MAX_DEPTH <= JLT_BATCH_WORDS, "the room fits in a batch");
    ptrdiff_t room = 2 * ((ptrdiff_t)JLT_MAX_DEPTH - jlt_thread_depth());
    if (!thread->chunk.begin)
        jlt_own_lane.cursor = thread->batch;
    else if (thread->chunk.end - jlt_own_lane.cursor - JLT_SLACK_WORDS < room)
        room = thread->chunk.end - jlt_own_lane.cursor - JLT_SLACK_WORDS;
    jlt_own_lane.limit = jlt_own_lane.cursor + room;
    thread->folded = jlt_own_lane.cursor;
    jlt_lane_publish(&jlt_own_lane, jlt_own_lane.cursor, jlt_own_lane.time);
}

uint32_t jlt_thread_id(void) {
    if (!jlt_here.id)
        jlt_here.id = ++last_id;
    return jlt_here.id;
}

jlt_buffer jlt_thread_record(const jlt_thread *thread, uint32_t parent, uint64_t time,
                             const char *name) {
    jlt_buffer record = jlt_record_begin(JLT_RECORD_THREAD);
    jlt_put_varint(&record, thread->id);
    jlt_put_varint(&record, (uint64_t)thread->os_id);
    jlt_put_varint(&record, parent);
    jlt_put_varint(&record, time);
    jlt_put_string(&record, name);
    return record;
}

static void write_thread_record(const char *name, uint32_t parent) {
    if (!jlt_profile_is_open())
        return;
    char own_name[sizeof jlt_here.thread->name] = "";
    prctl(PR_GET_NAME, own_name);
    jlt_buffer record =
        jlt_thread_record(jlt_here.thread, parent, jlt_now(), name ? name : own_name);
    jlt_record_append(&record);
}

static bool attach(void) {
    jlt_thread *thread = calloc(1, sizeof *thread);
    /* Mapped, so that only the depth that is reached costs memory. */
    jlt_fold *fold =
        mmap(NULL, sizeof *fold, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!thread || fold == MAP_FAILED) {
        free(thread);
        if (fold != MAP_FAILED)
            munmap(fold, sizeof *fold);
        jlt_drop(JLT_LOSS_MEMORY, 1);
        return false;
    }
    pthread_mutex_init(&thread->lock, NULL);
    thread->id = jlt_thread_id();
    thread->os_id = gettid();
    prctl(PR_GET_NAME, thread->name);
    thread->fold = fold;
    jlt_here.thread = thread;
    jlt_own_lane.published = &thread->published;
    jlt_own_lane.time = 0;
    if (have_exit_key)
        pthread_setspecific(exit_key, thread);
    jlt_control_thread_starts();
    write_thread_record(NULL, 0);
    if (jlt_profile_is_open())
        next_chunk(thread);
    start_batch(thread);
    jlt_collect_enlist(thread);
    return true;
}

void jlt_thread_describe(const char *name, uint32_t parent) {
    JLT_ENTER_OR_RETURN();
    if (jlt_is_recording() && jlt_thread_prepare())
        write_thread_record(name, parent);
}

bool jlt_thread_prepare(void) {
    jlt_thread *thread = jlt_here.thread;
    if (!thread)
        return attach();
    if (jlt_own_lane.cursor >= jlt_own_lane.limit) {
        pthread_mutex_lock(&thread->lock);
        jlt_thread_fold(thread);
        start_batch(thread);
        pthread_mutex_unlock(&thread->lock);
    }
    return true;
}

uint64_t jlt_thread_emit(uint64_t time, const uint32_t *event) {
    uint32_t *cursor = jlt_own_lane.cursor;
    unsigned generation = jlt_clock_generation();
    bool may_go_back =
        generation != jlt_here.clock_generation && jlt_thread_depth() == jlt_here.inherited;
    if (may_go_back)
        jlt_here.clock_generation = generation;
    else if (time < jlt_own_lane.time)
        time = jlt_own_lane.time;
    cursor = jlt_event_write(cursor, jlt_own_lane.time, time, event);
    jlt_lane_publish(&jlt_own_lane, cursor, time);
    return time;
}

const jlt_fold *jlt_thread_stack(void) {
    jlt_thread *thread = jlt_here.thread;
    if (!thread)
        return NULL;
    pthread_mutex_lock(&thread->lock);
    jlt_thread_fold(thread);
    pthread_mutex_unlock(&thread->lock);
    return thread->fold->depth ? thread->fold : NULL;
}

void jlt_thread_recover(void) {
    if (jlt_busy != JLT_IN_HOT_PATH)
        return;
    jlt_busy_set(JLT_OUTSIDE);
    jlt_thread *thread = jlt_here.thread;
    if (!thread)
        return;
    JLT_ENTER();
    jlt_routines_recover();
    jlt_thread_stack();
    jlt_own_lane.cursor = thread->published;
    jlt_own_lane.time = thread->fold->time;
    jlt_own_lane.depth = jlt_here.inherited + thread->fold->depth - jlt_here.base;
    if (jlt_own_lane.cursor < jlt_own_lane.limit)
        memset(jlt_own_lane.cursor, 0, JLT_MAX_EVENT_WORDS * sizeof *jlt_own_lane.cursor);
}

/* Field by field, so that a signal handler never finds the lane free with its buffer gone. */
static void close_lane(void) {
    jlt_own_lane.cursor = jlt_own_lane.limit = NULL;
    jlt_own_lane.published = NULL;
    jlt_own_lane.time = 0;
}

/* A destructor that runs after this one and opens a block attaches the thread anew. */
static void detach(void *data) {
    jlt_thread *thread = data;
    jlt_thread_recover();
    JLT_ENTER_OR_RETURN();
    jlt_routines_thread_ends();
    jlt_blocks_end_all();
    pthread_mutex_lock(&thread->lock);
    jlt_thread_fold(thread);
    jlt_chunk_end(&thread->chunk, thread->folded);
    munmap(thread->fold, sizeof *thread->fold);
    thread->fold = NULL;
    bool past_limit = thread->past_limit;
    pthread_mutex_unlock(&thread->lock);
    jlt_here = (jlt_local){0};
    close_lane();
    jlt_collect_ended();
    if (past_limit)
        jlt_flusher_release();
}

void jlt_threads_load(void) {
    have_exit_key = pthread_key_create(&exit_key, detach) == 0;
}

/* The static library may be part of a plug-in, whose code is about to be unmapped. */
void jlt_threads_unload(void) {
    if (atomic_exchange(&have_exit_key, false))
        pthread_key_delete(exit_key);
}

/* The blocks that are open stay countable, so that their ends and the marks still fit. */
void jlt_threads_forget(void) {
    if (have_exit_key)
        pthread_setspecific(exit_key, NULL);
    last_id = 0;
    uint32_t depth = jlt_thread_depth(), base = jlt_here.base;
    jlt_here = (jlt_local){.task = jlt_here.task};
    close_lane();
    jlt_thread_set_depths(depth, base, depth);
}
