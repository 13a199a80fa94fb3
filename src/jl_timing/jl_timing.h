/*
 * jl_timing: which method instance, and which compiler pass on it, cost the time?
 *
 *     void compile(struct method *m) {
 *         jlt_subject subject = jlt_subject_intern(m->signature, m->name, m->file, m->line);
 *         JL_TIMING_ON(COMPILE, compile, subject);
 *         { JL_TIMING(INFERENCE, infer); infer(m); }
 *         { JL_TIMING(CODEGEN, emit); emit(m); }
 *     }
 *
 * No set-up call is needed. The environment decides what is kept:
 *
 *     JL_TIMING_CSV=PATH          write one row per (subject, zone) at exit; - is stderr
 *     JL_TIMING_PROFILE=PATH      keep a profile that can be read live and after a crash
 *     JL_TIMING_PROFILE_LIMIT=1G  cap the profile's timeline (default 256M)
 *     JL_TIMING_SUBSYSTEMS=+A,-B  switch subsystems on and off
 *     JL_TIMING_PERF=jitdump,map  tell Linux perf about generated code; JITDUMPDIR is the folder
 *     JL_TIMING_CLOCK=monotonic   do not use the CPU's cycle counter
 *
 * With no path set and no call to jlt_start, nothing is recorded. The USDT probes fire for an
 * attached tracer either way. Define JL_TIMING_DISABLE to compile the macros to nothing, or
 * JL_TIMING_NO_INLINE to make them plain calls, which are smaller and slower. Compilers may need
 * that in a file where a function with a target attribute holds a block.
 *
 * Rules for the whole interface:
 *   - Every function may be called from any thread. None exits, aborts or changes errno.
 *   - Strings are copied, and compared by content. Strings handed back live as long as the process.
 *   - Times are nanoseconds.
 *   - What cannot be recorded is counted (jlt_dropped) and reported once on stderr.
 *   - Blocks may nest 4,096 deep; deeper ones are dropped. Names are kept whole up to 1 MiB; a
 *     longer one is cut and ends with a hash of the whole, which keeps it apart from others.
 */
#ifndef JL_TIMING_H
#define JL_TIMING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

#define JLT_VERSION "0.1.0"
#define JLT_MAX_DEPTH 4096
#define JLT_MAX_PATHS 65536
#define JLT_MAX_NAME_BYTES 1048576
#define JLT_MAX_CODE_BYTES 1073741824

#define JLT_API __attribute__((visibility("default")))
#if __has_attribute(noplt)
#define JLT_HOT_API JLT_API __attribute__((noplt))
#else
#define JLT_HOT_API JLT_API
#endif

/* ---- Names --------------------------------------------------------------------------------- */

/* What a block works on. With JLT_NO_SUBJECT, a block inherits the subject of its parent. */
typedef uint32_t jlt_subject;
#define JLT_NO_SUBJECT 0U

/*
 * `instance` is one specialisation, "Main.square(Int64)"; `method` is its family, "Main.square".
 * A NULL method is the instance itself, and a NULL file is empty. Equal arguments give equal ids,
 * which are the instance ids of the probes. Returns JLT_NO_SUBJECT when out of memory.
 */
JLT_API jlt_subject jlt_subject_intern(const char *instance, const char *method, const char *file,
                                       int line);

/*
 * What runs: a subsystem and a name within it. Any names will do, and these have a meaning:
 *
 *     COMPILE, compile                     one compile; fires the compile probes
 *     LLVM_OPT, LLVM_ANALYSIS, LLVM_EMIT   passes; fire the pass probes
 *
 * Returns 0 when out of memory; blocks of zone 0 are dropped.
 */
typedef uint32_t jlt_zone;
JLT_API jlt_zone jlt_zone_intern(const char *subsystem, const char *name);

/* ---- Blocks -------------------------------------------------------------------------------- */

/*
 * JL_TIMING(SUBSYSTEM, zone) times the rest of the enclosing scope, however it is left: by its
 * end, return, break, goto or a C++ exception. Both arguments are bare tokens. JL_TIMING_ON also
 * names the subject, an expression that is evaluated only while something records or traces.
 *
 * A block's total time is its duration; its self time leaves out the blocks inside it.
 */
#define JL_TIMING(subsystem, zone) JLT_SCOPE_(#subsystem, #zone, JLT_NO_SUBJECT)
#define JL_TIMING_ON(subsystem, zone, subject) JLT_SCOPE_(#subsystem, #zone, subject)

/*
 * The same as calls, for blocks that do not follow a scope and for hosts that come through an FFI.
 * jlt_block_end ends the block and any still open inside it. It ignores 0, which is what begin
 * returns for a block that nobody watches.
 */
typedef uint32_t jlt_block;
JLT_HOT_API jlt_block jlt_block_begin(jlt_zone zone, jlt_subject subject);
JLT_API jlt_block jlt_block_begin_named(const char *subsystem, const char *zone,
                                        jlt_subject subject);
JLT_HOT_API void jlt_block_end(jlt_block block);

/* Ends `block` and begins the next, for phases that follow each other. It costs less than both. */
JLT_HOT_API jlt_block jlt_block_switch(jlt_block block, jlt_zone zone, jlt_subject subject);

/*
 * For work that was measured elsewhere and is reported afterwards, in order. `time` is on the
 * scale of jlt_now. A time before the thread's previous event is raised to that event's.
 */
JLT_API jlt_block jlt_block_begin_at(jlt_zone zone, jlt_subject subject, uint64_t time);
JLT_API void jlt_block_end_at(jlt_block block, uint64_t time);

/* The subject that a block begun now would inherit. */
JLT_API jlt_subject jlt_subject_current(void);

/* longjmp skips scopes. Take a mark before setjmp, and unwind to it after the jump. */
typedef uint32_t jlt_mark;
JLT_API jlt_mark jlt_mark_get(void);
JLT_API void jlt_unwind_to(jlt_mark mark);

/* ---- Tasks --------------------------------------------------------------------------------- */

/*
 * A task is a coroutine's own stack of blocks. Enter it before switching to the coroutine and
 * leave it when the coroutine yields or ends. Its open blocks then go on, on whichever thread
 * enters it next, and the time in between is charged to nothing. They nest inside the blocks that
 * are open on that thread. Blocks and marks belong to the task in which they began.
 *
 * Freeing a task ends its blocks. NULL, which create returns when out of memory, is ignored.
 */
typedef struct jlt_task jlt_task;
JLT_API jlt_task *jlt_task_create(void);
JLT_API void jlt_task_enter(jlt_task *task);
JLT_API void jlt_task_leave(jlt_task *task);
JLT_API void jlt_task_free(jlt_task *task);

/* ---- Counters ------------------------------------------------------------------------------ */

/* A named sum over all threads, such as bytes of code or cache hits. */
typedef uint32_t jlt_counter;
JLT_API jlt_counter jlt_counter_intern(const char *name);
JLT_API void jlt_counter_add(jlt_counter counter, int64_t amount);

/* ---- What a profile holds beside the spans ------------------------------------------------- */

/* A fact about the run, such as ("pipeline", "default<O2>"). A key may have several values. */
JLT_API void jlt_fact_add(const char *key, const char *value);

/* Threads are numbered from 1. To tell a new thread's parent, pass it the parent's id. */
JLT_API uint32_t jlt_thread_id(void);
JLT_API void jlt_thread_describe(const char *name, uint32_t parent);

typedef enum jlt_reason {
    JLT_REASON_UNKNOWN,
    JLT_REASON_FIRST_CALL,  /* compiled code or the top level needed it */
    JLT_REASON_DISPATCH,    /* run-time dispatch chose it */
    JLT_REASON_INVALIDATED, /* a recompile */
    JLT_REASON_PRECOMPILE,  /* ahead of need */
} jlt_reason;

/*
 * Both describe the innermost open COMPILE block of this thread. `subject` is usually its own, and
 * may be another where one block compiles several. `trigger` is the instance that needed it, at
 * `file` and `line`; `detail` is free text, such as the definition that invalidated it. Strings
 * may be NULL. Sizes are numbers of IR instructions, before and after optimisation.
 */
JLT_API void jlt_compile_set_cause(jlt_subject subject, jlt_reason reason, const char *detail,
                                   jlt_subject trigger, const char *file, int line);
JLT_API void jlt_compile_set_ir_size(jlt_subject subject, uint64_t before, uint64_t after);

/* Is a profile being kept? If not, a host can skip working out the above. */
JLT_API bool jlt_profile_is_open(void);

/* ---- Generated code ------------------------------------------------------------------------ */

/*
 * The code log feeds the files of JL_TIMING_PERF, the code__load probe and the profile. It works
 * with JL_TIMING_DISABLE too. This says what they want at the moment, so that a host can skip
 * finding its functions, or building line tables.
 */
enum { JLT_CODE_LOADS = 1, JLT_CODE_LINES = 2 };
JLT_API unsigned jlt_code_wanted(void);

/*
 * A line holds from its offset in the code up to the next entry's. Offsets ascend: of equal ones
 * the last counts, and one that goes back or lies past the code is left out. Code before the first
 * has the subject's line. A NULL file is the subject's; an absolute path can be found from
 * anywhere.
 */
typedef struct jlt_code_line {
    uint32_t offset;
    int line;
    const char *file;
} jlt_code_line;

/*
 * Logs one function of at most JLT_MAX_CODE_BYTES. Call it once the code is relocated, and before
 * it first runs. `bytes` is a readable copy of the code, or NULL to read it at `address`. `lines`
 * may be NULL. JLT_NO_SUBJECT is the current subject.
 *
 * Returns a handle, or 0 if nothing wants the log. Move and unload ignore 0 and unloaded handles.
 */
typedef uint64_t jlt_code_id;
JLT_API jlt_code_id jlt_code_load(jlt_subject subject, const void *address, size_t size,
                                  const void *bytes, const jlt_code_line *lines, size_t line_count);

/*
 * Call it once the code has been copied, and before it runs there. A forked child has files of its
 * own: code that it inherits and moves is read at `to` and logged anew, without lines.
 */
JLT_API void jlt_code_move(jlt_code_id code, const void *to);

/* Call it before the memory is used again. It frees the handle's 32 bytes. */
JLT_API void jlt_code_unload(jlt_code_id code);

/* ---- The run-time profiler ----------------------------------------------------------------- */

/*
 * Exact calls, allocations and collections of the running program, as a tree for each thread. The
 * trees go to the profile every 0.4 s and at the end; jlt_start, jlt_stop and jlt_reset do not
 * touch them. The profiler is off at first, and may be switched at any depth of calls, for all
 * threads. Time while it is off counts nowhere, not even for the frames that are open.
 */
JLT_API void jlt_profiler_start(void);
JLT_API void jlt_profiler_stop(void);

typedef enum jlt_entered {
    JLT_ENTERED_DIRECTLY,
    JLT_ENTERED_BY_DISPATCH, /* the callee was chosen at run time */
    JLT_ENTERED_INLINE,
    JLT_ENTERED_NATIVE,   /* a foreign function, which the subject names */
    JLT_ENTERED_COMPILER, /* not a call: the subject is being compiled */
} jlt_entered;

/*
 * Exit closes the frame and any still open inside it, as after a longjmp. It ignores 0, which is
 * what enter returns while the profiler is off. The end of the thread, jlt_finish and exit close
 * the rest. Frames belong to their thread, not to a task, and nest as deep as memory allows.
 *
 * Recursion adds nothing to the tree. Once that has JLT_MAX_PATHS nodes, a new path to a known
 * routine joins the routine's first node. The figures for each routine and caller stay exact.
 */
typedef uint32_t jlt_frame;
JLT_HOT_API jlt_frame jlt_routine_enter(jlt_subject routine, jlt_entered how);
JLT_HOT_API void jlt_routine_exit(jlt_frame frame);

/* Counts that the routine's code was thrown away. */
JLT_API void jlt_routine_invalidated(jlt_subject routine);

/* Charges one allocation to the innermost frame. Type 0 is an unknown type. */
typedef uint32_t jlt_heap_type;
JLT_API jlt_heap_type jlt_heap_type_intern(const char *name);
JLT_HOT_API void jlt_allocation_add(jlt_heap_type type, uint64_t bytes);

/*
 * Around a collection, on the thread that caused it. They fire gc__begin and gc__end even while
 * the profiler is off. They use malloc, so call them while no other thread is suspended.
 */
JLT_API void jlt_gc_begin(void);
JLT_API void jlt_gc_end(uint64_t retained_bytes, uint64_t freed_bytes);

/* Fires the probe julia:user. With no tracer attached it only tests a word. */
JLT_HOT_API void jlt_user_probe(const char *name, int64_t value);

/* ---- Control ------------------------------------------------------------------------------- */

/* A block that is open when recording stops is still recorded; one open when it starts is not. */
JLT_API void jlt_start(void);
JLT_API void jlt_stop(void);

/* Is anything recording, tracing or logging code? If not, a host can skip building names. */
JLT_API bool jlt_is_active(void);

/* The same without the code log: would a block that began now be recorded or traced? */
JLT_API bool jlt_is_timing(void);

/* Forgets all figures so far. Blocks that are open count in full when they end. */
JLT_API void jlt_reset(void);

/* All are on at first. The time of a block that is switched off stays with its parent. */
JLT_API void jlt_subsystem_enable(const char *subsystem, bool enabled);

/*
 * As JL_TIMING_CSV: starts recording, and names the file written at exit. NULL cancels the file.
 * In a path, %p is the process id, %t the time and %% a percent sign. Returns 0, or an errno value
 * when the file could not be created, which is also reported on stderr.
 */
JLT_API int jlt_csv_set_path(const char *path);

/*
 * The same for JL_TIMING_PROFILE. The file is created at once. After the first recorded block it
 * is too late, and the result is EBUSY.
 */
JLT_API int jlt_profile_set_path(const char *path);

/* As JL_TIMING_PROFILE_LIMIT: past this many bytes of timeline, the profile keeps only sums. */
JLT_API void jlt_profile_set_limit(uint64_t bytes);

/*
 * Writes the figures so far as CSV, and goes on recording. A failed write leaves an existing file
 * whole. Returns 0, or an errno value that is also reported on stderr.
 */
JLT_API int jlt_csv_dump(const char *path);

/*
 * Does now what exit would do: ends this thread's blocks, stops recording and completes the
 * files. Returns 0, or the errno value of the first file that failed.
 */
JLT_API int jlt_finish(void);

/* How many blocks, names and samples could not be recorded. */
JLT_API uint64_t jlt_dropped(void);

/* The recorder's clock. It follows CLOCK_MONOTONIC to about one part in 10,000. */
JLT_API uint64_t jlt_now(void);

/*
 * Replaces the clock, so that a test can assert exact figures; NULL restores it. Call it while no
 * thread has a block open.
 */
JLT_API void jlt_clock_set(uint64_t (*now)(void));

/* ---- Reading the figures ------------------------------------------------------------------- */

/* The finished spans of all threads at one moment. Returns NULL when out of memory. */
typedef struct jlt_snapshot jlt_snapshot;
JLT_API jlt_snapshot *jlt_snapshot_take(void);
JLT_API void jlt_snapshot_free(jlt_snapshot *snapshot);

/*
 * Rows belong to the library, and later versions may add fields at the end. Names that a row does
 * not have are empty, never NULL. Min, max and the quantiles describe single spans.
 */
typedef struct jlt_row {
    const char *instance, *method, *file;
    int line;
    const char *subsystem, *zone;
    uint64_t count;
    uint64_t total_ns; /* counts recursion once */
    uint64_t self_ns;  /* over all rows, sums to the duration of the root spans */
    uint64_t min_ns, max_ns;
    const struct jlt_histogram *histogram;
} jlt_row;

/* The span at rank ceil(q * count), within 1%. 0 and 1 give the exact min and max. */
JLT_API uint64_t jlt_row_quantile(const jlt_row *row, double q);

/*
 * A roll-up by instance, method or subsystem merges blocks that nest in each other, so its total
 * is the sum of their self times.
 */
typedef enum jlt_group {
    JLT_BY_CELL,     /* a row per (subject, zone), as in the CSV */
    JLT_BY_INSTANCE, /* a row per subject */
    JLT_BY_METHOD,
    JLT_BY_PASS, /* a row per zone */
    JLT_BY_SUBSYSTEM,
} jlt_group;

/*
 * Visits rows in the order of their names, until `visit` returns false. A row lasts until `visit`
 * returns. Returns 0 or ENOMEM.
 */
typedef bool jlt_row_visitor(const jlt_row *row, void *context);
JLT_API int jlt_snapshot_each(const jlt_snapshot *snapshot, jlt_group by, jlt_row_visitor *visit,
                              void *context);

/*
 * Merges the cells that match into one row, whose count is 0 if none does. NULL matches anything;
 * `subject` matches an instance or a method. The total of anything but one cell or one whole pass
 * is the sum of the self times. The row lasts until the snapshot is freed or selected from again.
 * Returns NULL when out of memory.
 */
JLT_API const jlt_row *jlt_snapshot_select(jlt_snapshot *snapshot, const char *subject,
                                           const char *subsystem, const char *zone);

/* 0 for a name that was never counted. */
JLT_API int64_t jlt_snapshot_counter(const jlt_snapshot *snapshot, const char *name);

/* ---- Assertions for a host's own tests ----------------------------------------------------- */

/*
 * Each looks at the figures so far. The message gives the expectation and the figures, whether or
 * not it holds:
 *
 *     jlt_start();
 *     run_workload();
 *     JLT_ASSERT(jlt_expect_compiles("Main.square(Int64)", 1));
 *     jlt_verdict v = jlt_expect_pass_quantile("InstCombinePass", 0.99, 5000000);
 *     ck_assert_msg(v.holds, "%s", v.message);
 *
 * An expectation of time fails if no span matches, and any fails if recording never started or
 * something was dropped, so that a misspelt name or a missing jlt_start cannot pass.
 */
typedef struct jlt_verdict {
    bool holds;
    char message[1023];
} jlt_verdict;

/* The instance, or all instances of the method together, had exactly `count` compiles. */
JLT_API jlt_verdict jlt_expect_compiles(const char *subject, uint64_t count);

/* Over all subjects, the quantile `q` of the zone with this name is at most `ns`. */
JLT_API jlt_verdict jlt_expect_pass_quantile(const char *pass, double q, uint64_t ns);

/* A figure of the row that jlt_snapshot_select gives lies from `low` to `high`, both included. */
typedef enum jlt_metric {
    JLT_COUNT,
    JLT_TOTAL_NS,
    JLT_SELF_NS,
    JLT_MIN_NS,
    JLT_MAX_NS,
    JLT_P50_NS,
    JLT_P90_NS,
    JLT_P99_NS,
} jlt_metric;
JLT_API jlt_verdict jlt_expect(const char *subject, const char *subsystem, const char *zone,
                               jlt_metric metric, uint64_t low, uint64_t high);

/* Prints the place and the message, and aborts, unless the verdict holds. */
#define JLT_ASSERT(verdict)                                                                        \
    do {                                                                                           \
        const jlt_verdict jlt_verdict_ = (verdict);                                                \
        if (!jlt_verdict_.holds) {                                                                 \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, jlt_verdict_.message);              \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#include "jl_timing_inline.h"

#ifdef __cplusplus
}
#endif
#endif
