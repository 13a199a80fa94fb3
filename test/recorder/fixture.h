#ifndef JLT_TEST_RECORDER_FIXTURE_H
#define JLT_TEST_RECORDER_FIXTURE_H

#include "jl_timing/jl_timing.h"
#include "jl_timing/snapshot.h"
#include "profile/profile.h"
#include "support/test.h"

#include <sys/types.h>

#define RECORDER_HOST TEST_EMULATOR TEST_BUILD_DIR "/test/hosts/recorder_host"
#define CSV_HEADER                                                                                 \
    "instance,method,file,line,subsystem,zone,count,total_ns,self_ns,min_ns,max_ns,p50_ns,"        \
    "p90_ns,p99_ns\n"

/* Starts recording on a clock that moves only by spend(), and is each thread's own. */
void start_with_fake_clock(void);
void spend(uint64_t ns);

jlt_subject subject(const char *instance);

/* One span of TEST/zone. */
void span(const char *zone, jlt_subject on, uint64_t ns);

/* The figures so far, as jlt_snapshot_select gives them, without the histogram. */
jlt_row figures(const char *instance, const char *zone);

#define assert_figures(instance, zone, spans, total, self)                                         \
    do {                                                                                           \
        jlt_row row_ = figures(instance, zone);                                                    \
        ck_assert_uint_eq(row_.count, spans);                                                      \
        ck_assert_uint_eq(row_.total_ns, total);                                                   \
        ck_assert_uint_eq(row_.self_ns, self);                                                     \
    } while (0)

/* A seeded mix of nested, recursive and counted work. Returns the time in its root spans. */
uint64_t random_work(uint64_t *seed, int steps);

typedef struct loaded {
    bool whole;
    jlt_names names;
    jlt_snapshot figures;
    jlt_profile profile; /* of the file's one process */
    char error[JLT_ERROR_BYTES];
    jlt_profile_compile *compiles;
    size_t compile_count;
} loaded;

loaded *try_load(const char *path);
loaded *load_with_spans(const char *path, void (*visit)(const jlt_span *, void *), void *context);
loaded *load(const char *path); /* fails the test if it does not open */
void unload(loaded *file);
uint64_t count_in(loaded *file, const char *instance, const char *zone);

/* "zone on instance; " for each open block. */
char *open_blocks(const loaded *file);

/* Fails the test unless replaying the profile gives exactly that CSV file. */
void assert_replay_equals(const char *profile, const char *csv);

/* Sends this process's stderr to a file. */
void capture_stderr(const char *path);

/* The child's exit status, or 128 + its signal. */
int wait_for(pid_t child);

#endif
