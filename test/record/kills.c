/* A tree of busy processes, any of which is killed; jlt and its sweeper are among them. */
#include "record/recording.h"

#include <fcntl.h>
#include <sys/mman.h>

#define TREE TEST_BUILD_DIR "/test/hosts/tree_host"

/* As in tree_host.c. */
enum { PROCESSES = 4 };
typedef struct progress {
    _Atomic uint64_t pid, finished;
} progress;

static progress *share_progress(void) {
    int fd = open("progress", O_RDWR | O_CREAT, 0600);
    if (fd < 0 || ftruncate(fd, PROCESSES * sizeof(progress)) != 0)
        abort();
    progress *all = mmap(NULL, PROCESSES * sizeof *all, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    ck_assert(all != MAP_FAILED);
    return all;
}

static void await_death(pid_t pid) {
    await_success(test_format("! grep -s '^State:.*[^Z] (' /proc/%d/status", pid));
}

/* Each may have ended one span that it had not yet counted. */
static void assert_holds(const progress *all, const uint64_t *least) {
    table csv = table_read(csv_of("p.jlt"));
    for (int i = 0; i < PROCESSES; i++) {
        uint64_t count = table_count(csv, "instance", test_format("process%d", i));
        ck_assert_uint_ge(count, least[i]);
        ck_assert_uint_le(count, all[i].finished + 1);
    }
}

enum { JLT = PROCESSES, JLT_AND_SWEEPER, WHOLE_JOB, VICTIMS };

TIMING_LOOP_TEST(no_finished_span_is_lost_whoever_is_killed, 3 * VICTIMS) {
    uint64_t seed = _i, least[PROCESSES];
    int victim = _i % VICTIMS;
    progress *all = share_progress();
    job running = job_start(RECORD " --quiet --profile p.jlt -- " TREE " progress");
    for (int i = 0; i < PROCESSES; i++)
        for (uint64_t goal = 1 + test_random(&seed) % 30000; all[i].finished < goal;)
            usleep(100);
    if (victim == JLT_AND_SWEEPER)
        test_output("for pid in $(cat /proc/%1$d/task/%1$d/children); do "
                    "grep -q sweeper /proc/$pid/comm && kill -9 $pid; done; true",
                    running.pid);
    for (int i = 0; i < PROCESSES; i++)
        least[i] = all[i].finished;
    kill(victim < JLT          ? (pid_t)all[victim].pid
         : victim == WHOLE_JOB ? -running.pid
                               : running.pid,
         SIGKILL);
    assert_holds(all, least);

    /* Nothing is lost of those that jlt sees to their end. */
    for (int i = PROCESSES - 1; i >= 0; i--)
        kill((pid_t)all[i].pid, SIGKILL);
    assert_dies_by(running, SIGKILL);
    for (int i = 0; i < PROCESSES; i++) {
        await_death((pid_t)all[i].pid);
        if (victim != 0 && victim != JLT)
            least[i] = all[i].finished;
    }
    if (victim != JLT_AND_SWEEPER)
        await_success("! ls -A | grep '^.jlt'");
    assert_holds(all, least);
    assert_is_incomplete("p.jlt", victim < JLT ? "cut short by SIGKILL" : "jlt record was killed");
    test_output(RECORD " --profile p.jlt -- true");
    assert_no_scratch();
}

static uint64_t first_line_ms(const char *text, const char *start, const char *rest) {
    ck_assert_msg(strncmp(text, start, strlen(start)) == 0, "%s", text);
    char *unit;
    double figure = strtod(text + strlen(start), &unit);
    test_assert_contains(test_format("%.*s", (int)strcspn(unit, "\n"), unit), rest);
    return (uint64_t)(strncmp(unit, " s ", 3) == 0    ? 1000 * figure
                      : strncmp(unit, " ms ", 4) == 0 ? figure
                                                      : 0);
}

/* The host's own clock stands still, so the length can only have come from jlt. */
TIMING_LOOP_TEST(a_killed_hang_keeps_its_length_and_is_said_first, 2) {
    job running = job_start(test_format(RECORD " --profile p.jlt -- sh -c '%s " ACTOR
                                               " work a open stuck await go 2>&1; exit 0' 2>err",
                                        _i ? "exec 2>/dev/null;" : "exec"));
    pid_t actor = await_actor();
    usleep(400000);
    kill(actor, SIGKILL);
    ck_assert_int_eq(job_wait(running), _i ? 1 : 128 + SIGKILL);
    const char *texts[] = {test_read_file("err"), test_output(TEST_JLT " report p.jlt 2>&1")};
    for (int i = 0; i < 2; i++)
        ck_assert_uint_ge(
            first_line_ms(texts[i], _i ? "Died after " : "Killed after ", " in compile on stuck"),
            300);
    ck_assert_ptr_null(strstr(texts[1], "costliest"));
    ck_assert_str_eq(answer_of("SELECT age_ns > 3e8 FROM open_blocks", "p.jlt"), "1\n");
}

TIMING_LOOP_TEST(an_endless_inference_is_named_with_its_length, 2) {
    test_write_file("s.jl", "@generated function size_of(x)\n"
                            "    ccall(:creat, Cint, (Cstring, Cint), \"inside\", 0o600)\n"
                            "    while time() > 0; GC.safepoint(); end\n"
                            "end\n"
                            "caller(x) = size_of(x) + 1\ncaller(1.5)\n");
    job running = job_start(test_format(RECORD " -- sh -c 'echo $$ >ready; exec \"%s\" "
                                               "--startup-file=no s.jl' 2>err",
                                        test_julia_path(_i)));
    await_success("test -e inside");
    usleep(1000000);
    kill(await_actor(), SIGKILL);
    assert_dies_by(running, SIGKILL);
    ck_assert_uint_ge(first_line_ms(test_read_file("err"), "Killed after ",
                                    " in inference of Main.size_of(Float64)"),
                      900);
}
