/* The recorder never harms its host. */
#include "recorder/fixture.h"

#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

/* The linker sends this program's allocations here. Every `failure_period`th one fails. */
static atomic_uint failure_period, allocations;

static bool allocation_fails(void) {
    unsigned period = failure_period;
    bool fails = period && ++allocations % period == 0;
    if (fails)
        errno = ENOMEM;
    return fails;
}

void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *old, size_t size) __asm__("__real_realloc");
void *failing_malloc(size_t size) __asm__("__wrap_malloc");
void *failing_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *failing_realloc(void *old, size_t size) __asm__("__wrap_realloc");

void *failing_malloc(size_t size) {
    return allocation_fails() ? NULL : real_malloc(size);
}

void *failing_calloc(size_t count, size_t size) {
    return allocation_fails() ? NULL : real_calloc(count, size);
}

void *failing_realloc(void *old, size_t size) {
    return allocation_fails() ? NULL : real_realloc(old, size);
}

TIMING_LOOP_TEST(failed_allocations_are_counted_and_warned_of_once, 12) {
    enum { SPANS = 6000 };
    capture_stderr("warnings");
    start_with_fake_clock();
    int errno_changes = 0;
    failure_period = 1 + _i;
    for (int i = 0; i < SPANS; i++) {
        char zone[16];
        snprintf(zone, sizeof zone, "z%d", i % 2 ? 0 : i % 97);
        errno = EDOM;
        span(zone, 0, (uint64_t)i * i);
        errno_changes += errno != EDOM;
    }
    failure_period = 0;
    ck_assert_int_eq(errno_changes, 0);
    uint64_t recorded = figures(NULL, NULL).count;
    ck_assert_uint_gt(jlt_dropped(), 0);
    ck_assert_uint_eq(recorded + jlt_dropped(), SPANS);
    ck_assert_str_eq(test_read_file("warnings"),
                     "jl_timing: out of memory; some timings are dropped\n");
}

TIMING_LOOP_TEST(any_call_survives_failed_allocations, 40) {
    capture_stderr("warnings");
    test_write_file("t.csv", CSV_HEADER);
    start_with_fake_clock();
    uint64_t seed = _i;
    failure_period = 2 + 3 * _i;
    jlt_profile_set_limit(8000);
    jlt_profile_set_path("t.jlt");
    jlt_csv_set_path("t.csv");
    for (int round = 0; round < 3; round++) {
        jlt_task *task = jlt_task_create();
        jlt_task_enter(task);
        jlt_block_begin_named("COMPILE", "compile", subject("f()"));
        jlt_compile_set_cause(0, JLT_REASON_DISPATCH, "detail", 0, "f.jl", 1);
        random_work(&seed, 3000);
        jlt_task_free(task);
        jlt_expect_compiles("f()", 1);
        jlt_csv_dump("t.csv");
    }
    jlt_finish();
    failure_period = 0;
    ck_assert_uint_ge(allocations, 2 + 3 * _i);
    ck_assert_str_eq(test_output("awk -F, '{ print NF }' t.csv | uniq"), "14\n");
    if (access("t.jlt", F_OK) == 0)
        unload(load("t.jlt"));
}

TIMING_TEST(errno_is_kept_when_calls_fail) {
    capture_stderr("warnings");
    errno = EDOM;
    int results[] = {jlt_csv_set_path("no/such/t.csv"), jlt_profile_set_path("no/such/t.jlt"),
                     jlt_csv_dump("no/such/t.csv")};
    span("z", subject("f()"), 0);
    jlt_finish();
    ck_assert_int_eq(errno, EDOM);
    for (int i = 0; i < 3; i++)
        ck_assert_int_eq(results[i], ENOENT);
}

static void assert_profile_gave_up(test_result result, const char *cause) {
    ck_assert_int_eq(result.status, 0);
    test_assert_contains(result.err, test_format("t.jlt: %s; the profile ends here\n", cause));
    ck_assert_ptr_eq(strchr(result.err, '\n') + 1, result.err + strlen(result.err));
    loaded *file = load("t.jlt");
    uint64_t kept = count_in(file, NULL, "spin");
    unload(file);
    ck_assert_uint_gt(kept, 0);
    ck_assert_str_eq(result.out,
                     test_format("100000 spans, %d dropped\ndone\n", 100000 - (int)kept));
}

TIMING_TEST(a_file_size_limit_does_not_kill_the_host) {
    assert_profile_gave_up(
        test_run("ulimit -f 200; JL_TIMING_PROFILE=t.jlt " RECORDER_HOST " many"),
        "File too large");
}

TIMING_TEST(a_full_disk_gives_one_warning_and_counts_the_losses) {
    if (test_run("mkdir disk && unshare -m mount -t tmpfs none disk").status != 0)
        test_skip("no privilege to mount a small file system");
    assert_profile_gave_up(test_run("unshare -m sh -c 'mount -t tmpfs -o size=128k none disk && "
                                    "JL_TIMING_PROFILE=disk/t.jlt " RECORDER_HOST
                                    " many && cp disk/t.jlt disk/.jlt-*.tail .'"),
                           "No space left on device");
}

TIMING_TEST(a_descriptor_that_the_host_reuses_is_not_written_to_and_nothing_is_lost) {
    test_result result = test_run("JL_TIMING_PROFILE=t.jlt " RECORDER_HOST " reuse");
    ck_assert_str_eq(result.err, "");
    ck_assert_str_eq(result.out, "100000 spans, 0 dropped\ndone\n");
    loaded *file = load("t.jlt");
    ck_assert_uint_eq(count_in(file, NULL, "spin"), 100000);
    ck_assert_int_eq(file->profile.state, JLT_PROFILE_FINISHED);
    unload(file);
    ck_assert_str_eq(test_read_file("own"), "");
}

TIMING_TEST(a_closed_pipe_on_stderr_does_not_kill_the_host) {
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    close(ends[0]);
    dup2(ends[1], STDERR_FILENO);
    signal(SIGPIPE, SIG_DFL);
    ck_assert_int_eq(jlt_csv_dump("-"), EPIPE);
}

TIMING_TEST(a_forked_child_starts_clean_and_has_its_own_files) {
    char *child =
        test_output("JL_TIMING_CSV=t.csv JL_TIMING_PROFILE=t.jlt " RECORDER_HOST " fork | head -1");
    int pid = (int)strtol(child, NULL, 10);
    ck_assert_str_eq(test_output("ls"),
                     test_format("t.%d.csv\nt.%d.jlt\nt.csv\nt.jlt\n", pid, pid));
    ck_assert_str_eq(test_output("tail -n +2 t.%d.csv | cut -d, -f6,7", pid), "child,1\n");
    ck_assert_str_eq(test_output("tail -n +2 t.csv | cut -d, -f6,7"),
                     "across,1\ncompile,1\nwork,3\n");
    assert_replay_equals("t.jlt", "t.csv");
    assert_replay_equals(test_format("t.%d.jlt", pid), test_format("t.%d.csv", pid));
}

TIMING_TEST(a_started_program_does_not_replace_a_live_profile) {
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    span("parent", 0, 0);
    test_output("JL_TIMING_PROFILE=t.jlt " RECORDER_HOST " plain && ls t.[0-9]*.jlt");
    loaded *file = load("t.jlt");
    ck_assert_uint_eq(count_in(file, NULL, "parent"), 1);
    unload(file);
}

static atomic_bool stop;

static void *keep_the_locks_busy(void *unused) {
    for (unsigned i = 0; !stop; i++) {
        span("busy", subject(i % 2 ? "a" : "b"), 0);
        jlt_reset();
    }
    return unused;
}

/* The child allocates, which the sanitizers' allocators do not promise to survive here. */
TIMING_LOOP_TEST(forking_beside_a_busy_thread_does_not_hang_the_child, !TEST_SANITIZED) {
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, keep_the_locks_busy, NULL), 0);
    for (int i = 0; i < 50; i++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(60);
            span("child", subject("new"), 0);
            _exit(!jlt_expect(NULL, NULL, NULL, JLT_COUNT, 1, 1).holds);
        }
        ck_assert_int_eq(wait_for(child), 0);
    }
    stop = true;
    pthread_join(thread, NULL);
}

static volatile sig_atomic_t interruptions;
static sigjmp_buf interrupted;
static jlt_zone handler_zone;

static void time_a_block(int signal_number) {
    (void)signal_number;
    /* Only where the block cannot need memory, which no handler may ask for. */
    if (jlt_busy) {
        jlt_block_end(jlt_block_begin(handler_zone, 0));
        interruptions++;
    }
}

static void jump_out(int signal_number) {
    (void)signal_number;
    if (jlt_busy != JLT_INSIDE)
        siglongjmp(interrupted, 1);
}

static void interrupt_often(void (*handler)(int)) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler}, NULL);
    suseconds_t period = handler == SIG_IGN ? 0 : 200;
    setitimer(ITIMER_REAL, &(struct itimerval){{0, period}, {0, period}}, NULL);
}

/* ThreadSanitizer holds a signal back until the next library call, and so these would not end. */
TIMING_LOOP_TEST(a_block_in_a_handler_that_interrupts_the_recorder_is_dropped, !TEST_SANITIZED) {
    capture_stderr("warnings");
    jlt_start();
    handler_zone = jlt_zone_intern("TEST", "handler");
    uint64_t spans = 0;
    interrupt_often(time_a_block);
    for (; interruptions < 100; spans++) {
        JL_TIMING(TEST, main);
    }
    interrupt_often(SIG_IGN);
    ck_assert_uint_eq(figures(NULL, NULL).count, spans);
    ck_assert_uint_eq(jlt_dropped(), interruptions);
}

TIMING_LOOP_TEST(a_handler_may_jump_out_of_the_hot_path, !TEST_SANITIZED) {
    static volatile uint64_t spans;
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    ck_assert_int_eq(jlt_csv_set_path("t.csv"), 0);
    span("first", 0, 0);
    if (sigsetjmp(interrupted, 1))
        interruptions++;
    else
        interrupt_often(jump_out);
    jlt_unwind_to(0);
    for (; interruptions < 100; spans++) {
        JL_TIMING(TEST, main);
    }
    interrupt_often(SIG_IGN);
    uint64_t recorded = figures(NULL, "main").count;
    ck_assert(recorded >= spans && recorded <= spans + interruptions);
    ck_assert_uint_eq(jlt_dropped(), 0);
    ck_assert_int_eq(jlt_finish(), 0);
    assert_replay_equals("t.jlt", "t.csv");
}

static const char plug_in[] = "#include <jl_timing.h>\n"
                              "void work(void) { JL_TIMING(PLUG_IN, work); }\n";

/* A thread that has recorded outlives the plug-in, which is loaded twice. */
static const char loader[] =
    "#include <dlfcn.h>\n#include <pthread.h>\n"
    "static void *run(void *failed) {\n"
    "    for (int round = 0; round < 2; round++) {\n"
    "        void *library = dlopen(\"./plug_in.so\", RTLD_NOW);\n"
    "        if (!library) return failed;\n"
    "        for (int i = 0; i < 1000; i++) ((void (*)(void))dlsym(library, \"work\"))();\n"
    "        if (dlclose(library) || dlopen(\"./plug_in.so\", RTLD_NOW | RTLD_NOLOAD)) return "
    "failed;\n"
    "    }\n"
    "    return 0;\n"
    "}\n"
    "int main(void) {\n"
    "    pthread_t thread; void *result;\n"
    "    return pthread_create(&thread, 0, run, &thread) || pthread_join(thread, &result) || "
    "result;\n"
    "}\n";

/* The shared library stays loaded. The static one goes with the plug-in, and finishes then. */
TIMING_LOOP_TEST(a_plug_in_can_be_loaded_and_closed, 2) {
    test_write_file("plug_in.c", plug_in);
    test_write_file("loader.c", loader);
    test_output(TEST_CC " -shared -fPIC -I" TEST_SOURCE_DIR
                        "/src/jl_timing plug_in.c -o plug_in.so "
                        "-L" TEST_BUILD_DIR "/lib -Wl,-rpath," TEST_BUILD_DIR
                        "/lib -l:libjl_timing.%s && " TEST_CC " loader.c -o loader",
                _i ? "a" : "so");
    /* The static library's names stay allocated, for threads that may outlive an exit. */
    test_output("ASAN_OPTIONS=detect_leaks=%d JL_TIMING_CSV=t.csv JL_TIMING_PROFILE=t.jlt "
                "JL_TIMING_PROFILE_LIMIT=1k " TEST_EMULATOR "./loader",
                !_i);
    test_assert_contains(test_read_file("t.csv"), _i ? "PLUG_IN,work,1000," : "PLUG_IN,work,2000,");
    assert_replay_equals("t.jlt", "t.csv");
}
