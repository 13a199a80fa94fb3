/*
 * Entering and leaving routines, and counting their allocations. As for blocks, the hot path reads
 * the cycle counter and makes no call, and everything else takes the general path.
 */
#include "jl_timing/routine.h"

#include "jl_timing/clock.h"
#include "jl_timing/control.h"
#include "jl_timing/flusher.h"
#include "jl_timing/registry.h"
#include "jl_timing/routine_save.h"
#include "jl_timing/thread.h"

/* A frame is its depth, with this bit if its exit needs no clock. */
#define CALLS_ITSELF 0x80000000U

static pthread_mutex_t switch_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool on;
/* The profiler's time is the recorder's less `paused` while it is on, and `frozen` otherwise. */
static _Atomic uint64_t paused, frozen;
/*
 * The same as a moment, for the hot path: offset + 2 * (cycles * rate / 2^64). The rate is 0 while
 * the profiler is off, and unless the clock is the cycle counter.
 */
static _Atomic uint64_t hot_rate, hot_offset;

static JLT_THREAD_LOCAL jlt_live_tree *own;
static JLT_THREAD_LOCAL jlt_live_tree *inherited; /* from the parent process, until it is needed */

bool jlt_profiler_is_on(void) {
    return on;
}

uint64_t jlt_profiler_time(void) {
    return on ? jlt_now() - paused : frozen;
}

static jlt_moment now(void) {
    return jlt_moment_of(jlt_profiler_time());
}

/* With the switch's lock held. */
static void set_hot_clock(void) {
    uint64_t rate = on && jlt_clock_is_cycles() ? jlt_hot.rate : 0;
    if (rate)
        hot_offset = jlt_moment_of(jlt_hot.offset - paused);
    hot_rate = rate;
}

void jlt_routines_clock_changed(void) {
    pthread_mutex_lock(&switch_lock);
    set_hot_clock();
    pthread_mutex_unlock(&switch_lock);
}

void jlt_routines_recover(void) {
    if (own)
        jlt_live_tree_mend(own);
}

/* A switch on another thread can make a reading look earlier than the one before. */
JLT_INLINE bool is_earlier(const jlt_live_tree *tree, jlt_moment time) {
    return (int64_t)(time - tree->time) < 0;
}

JLT_INLINE jlt_moment advance(jlt_live_tree *tree, jlt_moment time) {
    return tree->time = is_earlier(tree, time) ? tree->time : time;
}

JLT_INLINE void move(jlt_live_tree *tree, jlt_live_node *from, jlt_live_node *to, jlt_moment time) {
    jlt_stopwatch_stop(&from->exclusive, time);
    tree->current = to;
    jlt_stopwatch_start(&to->exclusive, time);
}

/*
 * A routine that calls itself starts and stops no watch, so it needs only this part of a push. The
 * fences, here and in pop, keep the order of stores that jlt_live_tree_mend relies on.
 */
JLT_INLINE jlt_frame count_entry(jlt_live_tree *tree, jlt_live_link *link) {
    uint32_t depth = tree->depth + 1;
    tree->stack[depth] = link;
    atomic_signal_fence(memory_order_seq_cst);
    tree->depth = depth;
    atomic_signal_fence(memory_order_seq_cst);
    jlt_owner_add(&link->count, 1);
    return depth;
}

JLT_INLINE jlt_frame push(jlt_live_tree *tree, jlt_live_link *link, jlt_moment time) {
    uint32_t depth = count_entry(tree, link);
    if (!link->routine->outermost) {
        link->routine->outermost = depth;
        jlt_stopwatch_start(&link->amount, time);
    }
    move(tree, link->source, link->target, time);
    return depth;
}

JLT_INLINE void pop(jlt_live_tree *tree, jlt_live_link *link, uint32_t depth, jlt_moment time) {
    atomic_signal_fence(memory_order_seq_cst);
    if (link->routine->outermost == depth) {
        jlt_stopwatch_stop(&link->amount, time);
        link->routine->outermost = 0;
    }
    move(tree, link->target, link->source, time);
    atomic_signal_fence(memory_order_seq_cst);
    tree->depth = depth - 1;
}

jlt_live_tree *jlt_routines_prepare(void) {
    if (own || !jlt_thread_prepare())
        return own;
    own = inherited ? inherited : jlt_live_tree_create();
    inherited = NULL;
    if (!own) {
        jlt_drop(JLT_LOSS_MEMORY, 1);
        return NULL;
    }
    jlt_flusher_retain();
    jlt_live_tree_restart(own, now());
    jlt_routines_enlist(own);
    return own;
}

static jlt_live_link *find_link(jlt_name_kind kind, unsigned what, uint32_t id) {
    if (!jlt_registry_has(kind, id)) {
        jlt_drop(JLT_LOSS_UNKNOWN_ID, 1);
        return NULL;
    }
    if (!jlt_routines_prepare())
        return NULL;
    bool room = own->depth + 1 < own->stack_size || jlt_live_tree_grow_stack(own);
    jlt_live_link *link = room ? jlt_live_tree_link(own, what, id) : NULL;
    jlt_drop(JLT_LOSS_MEMORY, !link);
    return link;
}

jlt_frame jlt_routines_push(unsigned what, jlt_subject subject) {
    jlt_live_link *link = find_link(JLT_SUBJECTS, what, subject);
    return link ? push(own, link, advance(own, now())) : 0;
}

void jlt_routines_pop(jlt_frame frame) {
    /* A forked child that only returns from its frames leaves no file. */
    jlt_live_tree *tree = own ? own : inherited;
    if (!frame || !tree)
        return;
    jlt_moment time = advance(tree, now());
    while (tree->depth >= frame)
        pop(tree, tree->stack[tree->depth], tree->depth, time);
}

__attribute__((noinline)) static jlt_frame enter_general(jlt_subject routine, jlt_entered how) {
    JLT_ENTER_OR_RETURN(0);
    if ((unsigned)how <= JLT_ENTERED_COMPILER)
        return jlt_routines_push(how, routine);
    jlt_drop(JLT_LOSS_UNKNOWN_ID, 1);
    return 0;
}

JLT_INLINE jlt_moment hot_time(uint64_t rate) {
    return 2 * jlt_ticks_to_ns(jlt_cpu_ticks(), rate) +
           atomic_load_explicit(&hot_offset, memory_order_relaxed);
}

JLT_INLINE bool has_room(const jlt_live_tree *tree) {
    return tree->depth + 1 != tree->stack_size;
}

/* Called in the hot path, which it leaves. */
__attribute__((noinline)) static jlt_frame enter_searching(jlt_subject routine, jlt_entered how,
                                                           jlt_moment time) {
    jlt_live_tree *tree = own;
    jlt_live_link *link = has_room(tree) ? jlt_live_tree_find(tree, how, routine) : NULL;
    jlt_frame frame = link ? push(tree, link, advance(tree, time)) : 0;
    jlt_busy_set(JLT_OUTSIDE);
    return frame ? frame : enter_general(routine, how);
}

/* Called in the hot path, which it leaves. The clock waits for earlier loads, so it comes first. */
JLT_INLINE jlt_frame enter_timed(jlt_subject routine, jlt_entered how, jlt_live_tree *tree,
                                 uint64_t rate) {
    jlt_moment time = hot_time(rate);
    jlt_live_link *link = jlt_live_tree_recent(tree, how, routine);
    if (JLT_UNLIKELY(!link) || JLT_UNLIKELY(!has_room(tree)) ||
        JLT_UNLIKELY(is_earlier(tree, time)))
        return enter_searching(routine, how, time);
    jlt_frame frame = push(tree, link, tree->time = time);
    jlt_busy_set(JLT_OUTSIDE);
    return frame;
}

/* The same for a routine with the subject of the current node. */
__attribute__((noinline)) static jlt_frame enter_again(jlt_subject routine, jlt_entered how,
                                                       jlt_live_tree *tree, uint64_t rate) {
    jlt_live_link *link = jlt_live_tree_recent(tree, how, routine);
    if (!link || link->target != link->source || !has_room(tree))
        return enter_searching(routine, how, hot_time(rate));
    jlt_frame frame = count_entry(tree, link) | CALLS_ITSELF;
    jlt_busy_set(JLT_OUTSIDE);
    return frame;
}

jlt_frame jlt_routine_enter(jlt_subject routine, jlt_entered how) {
    jlt_live_tree *tree = own;
    uint64_t rate = hot_rate;
    if (JLT_UNLIKELY(!rate || !tree || jlt_busy || (unsigned)how > JLT_ENTERED_COMPILER))
        return on ? enter_general(routine, how) : 0;
    jlt_busy_set(JLT_IN_HOT_PATH);
    if (JLT_UNLIKELY(tree->current->subject == routine))
        return enter_again(routine, how, tree, rate);
    return enter_timed(routine, how, tree, rate);
}

/* A handler that interrupts the hot path gets no frames, so one that ends here was jumped to. */
__attribute__((noinline)) static void exit_general(jlt_frame frame) {
    jlt_thread_recover();
    JLT_ENTER_OR_RETURN();
    jlt_routines_pop(frame & ~CALLS_ITSELF);
}

void jlt_routine_exit(jlt_frame frame) {
    if (JLT_UNLIKELY(!frame))
        return;
    jlt_live_tree *tree = own;
    uint64_t rate = hot_rate;
    if (JLT_LIKELY(rate && tree && !jlt_busy)) {
        uint32_t depth = tree->depth;
        if (JLT_LIKELY(frame == depth)) {
            jlt_busy_set(JLT_IN_HOT_PATH);
            jlt_moment time = hot_time(rate);
            pop(tree, tree->stack[depth], depth, advance(tree, time));
            jlt_busy_set(JLT_OUTSIDE);
            return;
        }
        if (depth && frame == (depth | CALLS_ITSELF) &&
            tree->stack[depth]->source == tree->current) {
            tree->depth = depth - 1;
            return;
        }
    }
    exit_general(frame);
}

JLT_INLINE void count_allocation(jlt_live_link *link, uint64_t bytes) {
    jlt_owner_add(&link->count, 1);
    jlt_owner_add(&link->amount, bytes);
}

__attribute__((noinline)) static void allocate_general(jlt_heap_type type, uint64_t bytes) {
    JLT_ENTER_OR_RETURN();
    jlt_live_link *link = own ? jlt_live_tree_find(own, JLT_LINK_ALLOCATION, type) : NULL;
    if (link || (link = find_link(JLT_HEAP_TYPES, JLT_LINK_ALLOCATION, type)))
        count_allocation(link, bytes);
}

void jlt_allocation_add(jlt_heap_type type, uint64_t bytes) {
    if (!on)
        return;
    jlt_live_tree *tree = own;
    jlt_live_link *link =
        tree && !jlt_busy ? jlt_live_tree_recent(tree, JLT_LINK_ALLOCATION, type) : NULL;
    if (JLT_UNLIKELY(!link)) {
        allocate_general(type, bytes);
        return;
    }
    jlt_busy_set(JLT_IN_HOT_PATH);
    count_allocation(link, bytes);
    jlt_busy_set(JLT_OUTSIDE);
}

/*
 * Picoseconds for an empty call from the current node, through the public functions. The fastest
 * batch counts, since the others were interrupted.
 */
static uint64_t time_calls(const jlt_live_link *link, uint64_t *inside) {
    enum { BATCHES = 16, CALLS = 250 };
    jlt_frame (*volatile enter)(jlt_subject, jlt_entered) = jlt_routine_enter;
    void (*volatile leave)(jlt_frame) = jlt_routine_exit;
    uint64_t best = UINT64_MAX;
    for (int batch = 0; batch < BATCHES; batch++) {
        uint64_t start = jlt_profiler_time(), before = link->amount;
        jlt_busy_set(JLT_OUTSIDE);
        for (int call = 0; call < CALLS; call++)
            leave(enter(JLT_NO_SUBJECT, JLT_ENTERED_DIRECTLY));
        jlt_busy_set(JLT_INSIDE);
        uint64_t taken = jlt_profiler_time() - start;
        if (taken < best) {
            best = taken;
            *inside = (link->amount - before) / 2 * 1000 / CALLS;
        }
    }
    return best * 1000 / CALLS;
}

/* In a tree that is thrown away. */
static void measure_cost(void) {
    jlt_live_tree *real = own, *scratch = jlt_live_tree_create();
    if (!scratch)
        return;
    own = scratch;
    jlt_live_tree_restart(scratch, now());
    jlt_live_link *link = jlt_live_tree_link(scratch, JLT_ENTERED_DIRECTLY, JLT_NO_SUBJECT);
    if (link) {
        uint64_t inside = 0, none, call = time_calls(link, &inside);
        push(scratch, link, scratch->time);
        jlt_routines_set_cost(call, inside, time_calls(link, &none));
    }
    own = real;
    jlt_live_tree_free(scratch);
}

void jlt_profiler_start(void) {
    static bool measured;
    if (!JLT_COMPILED_IN)
        return;
    JLT_ENTER_OR_RETURN();
    pthread_mutex_lock(&switch_lock);
    if (!on) {
        paused = jlt_now() - frozen;
        on = true;
        set_hot_clock();
        if (!measured && !jlt_clock_is_injected())
            measure_cost();
        measured = true;
    }
    pthread_mutex_unlock(&switch_lock);
}

static void stop_at(uint64_t time) {
    pthread_mutex_lock(&switch_lock);
    if (on) {
        frozen = time;
        on = false;
        set_hot_clock();
    }
    pthread_mutex_unlock(&switch_lock);
}

void jlt_profiler_stop(void) {
    JLT_ENTER_OR_RETURN();
    if (on)
        stop_at(jlt_profiler_time());
}

void jlt_routines_finish(void) {
    if (on)
        stop_at(jlt_profiler_time());
    jlt_routines_pop(1);
}

void jlt_routines_thread_ends(void) {
    jlt_routines_pop(1);
    if (own) {
        jlt_stopwatch_set(&own->root.exclusive, false, own->time);
        jlt_routines_retire(own);
        jlt_flusher_release();
    }
    if (own || inherited)
        jlt_live_tree_free(own ? own : inherited);
    own = inherited = NULL;
}

void jlt_routines_forget(void) {
    pthread_mutex_init(&switch_lock, NULL);
    jlt_routines_save_forget();
    if (own)
        inherited = own;
    own = NULL;
}
