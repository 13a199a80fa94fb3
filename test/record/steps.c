/* The processes of real builds, and that watching them changes nothing. */
#include "record/recording.h"

static void write_project(void) {
    test_need_program("make");
    test_need_program("gcc");
    test_write_file("a.c", "int f(void); int main(void) { return f(); }\n");
    test_write_file("b.c", "int f(void) { return 0; }\n");
    test_write_file("Makefile", "CC = gcc\nCFLAGS = -DKEY=hunter2\n"
                                "p: a.o b.o\n\tsleep 0.3; $(CC) $^ -o $@\n");
}

#define MAKE "env -u MAKEFLAGS -u MAKELEVEL make"

static void compile(const char *name, const char *flags, const char *source) {
    test_write_file("source.c", source);
    test_output("gcc -w source.c %s -o %s", flags, name);
}

TEST(a_build_with_gcc_is_a_result_with_a_row_for_each_process) {
    write_project();
    test_result result = test_run(RECORD " --profile r.jlt -- " MAKE " -s -j2");
    ck_assert_int_eq(result.status, 0);
    ck_assert_ptr_null(strstr(result.err, "jlt: "));
    test_assert_contains(result.err, "of CPU time, in ");
    test_assert_contains(result.err, "The build waited on");
    ck_assert_str_eq(answer_of("SELECT count(*) FROM runs r JOIN runs p ON p.pid = r.parent_pid "
                               "WHERE r.command LIKE '%/cc1 %' AND p.command LIKE 'gcc %' AND "
                               "r.wall_ns < p.wall_ns AND r.cpu_ns > 0 AND r.peak_bytes > 1e6 AND "
                               "r.exit_status = 0",
                               "r.jlt"),
                     "2\n");
    ck_assert_str_eq(answer_of("SELECT count(*) - count(DISTINCT pid), sum(command = 'sleep 0.3' "
                               "AND wall_ns >= 3e8) FROM runs",
                               "r.jlt"),
                     "0,1\n");
    const char *steps = test_output(TEST_JLT " report --by step r.jlt");
    test_assert_contains(steps, "  cc1 a.c\n");
    test_assert_contains(steps, "  as, for gcc b.c\n");
    test_assert_contains(test_output(TEST_JLT " report r.jlt"), "Processes\n");
    assert_no_scratch();
}

TEST(exports_and_reports_hold_no_options_of_steps) {
    write_project();
    test_output(RECORD " --quiet --profile r.jlt -- " MAKE);
    test_assert_contains(answer_of("SELECT command FROM runs", "r.jlt"), "hunter2");
    test_output("for f in html sqlite csv; do " TEST_JLT
                " export --format $f -o out.$f r.jlt || exit; done; " TEST_JLT
                " report --format json r.jlt >out.json && ! grep hunter2 out.*");
}

TEST(a_static_child_is_seen_through_its_parent) {
    write_project();
    compile("static", "-static",
            "#include <time.h>\nint main(void) { while (clock() < 50000); return 7; }");
    test_write_file("Makefile", "all:\n\t-./static spawned\n\t./static forked; true\n");
    test_output(RECORD " --quiet --profile r.jlt -- " MAKE);
    ck_assert_str_eq(
        answer_of("SELECT command, exit_status, cpu_ns > 45e6, peak_bytes > 0 FROM runs "
                  "WHERE command IN ('./static spawned', './static forked') ORDER BY 1",
                  "r.jlt"),
        "./static forked,7,1,1\n./static spawned,7,1,1\n");
    ck_assert_str_eq(
        answer_of("SELECT cpu_ns < 45e6 FROM runs WHERE command LIKE '%sh -c%'", "r.jlt"), "1\n");
}

TEST(steps_that_fail_or_are_killed_are_no_loss) {
    test_result result = test_run(RECORD " --profile r.jlt -- sh -c 'yes | head -1; /bin/false'");
    ck_assert_int_eq(result.status, 1);
    ck_assert_str_eq(answer_of("SELECT count(*) FROM missing", "r.jlt"), "0\n");
    ck_assert_str_eq(
        answer_of("SELECT signal = 13 OR exit_status = 1 FROM runs WHERE command = 'yes'", "r.jlt"),
        "1\n");
}

TIMING_TEST(a_host_in_a_build_has_one_row) {
    write_project();
    test_write_file("Makefile", "all:\n\t" ACTOR " work a\n\t/bin/true\n");
    test_output(RECORD " --quiet --profile r.jlt -- " MAKE);
    ck_assert_str_eq(answer_of("SELECT count(*), sum(self_ns > 0) FROM runs", "r.jlt"), "3,1\n");
}

TIMING_TEST(the_helpers_of_a_host_that_is_no_build_are_left_out) {
    test_output(RECORD " --quiet --profile r.jlt -- sh -c '/bin/true; " ACTOR " work a; :'");
    ck_assert_str_eq(answer_of("SELECT count(*) FROM runs", "r.jlt"), "2\n");
    test_result result = test_run(TEST_JLT " report --by step r.jlt");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "no steps");
}

/* It prints all that it can see of the calls that the stub wraps. */
static const char observer[] =
    "#include <errno.h>\n#include <signal.h>\n#include <spawn.h>\n#include <stdio.h>\n"
    "#include <sys/wait.h>\n#include <unistd.h>\n"
    "#define SHOW(call) (errno = 77, r = (call), printf(#call \" %d %d\\n\", r, errno))\n"
    "int main(void) {\n"
    "  int r, s = 5; pid_t p; siginfo_t i; char *t[] = {\"true\", 0};\n"
    "  printf(\"%d\\n\", errno); SHOW(dup(1)); SHOW(wait(&s)); SHOW(s);\n"
    "  SHOW(execv(\"/none\", t)); SHOW(posix_spawn(&p, \"/none\", 0, 0, t, 0));\n"
    "  SHOW(posix_spawnp(0, \"true\", 0, 0, t, 0)); SHOW(wait(0) > 0);\n"
    "  if (!(p = vfork())) { execvp(\"none\", t); _exit(3); }\n"
    "  SHOW(waitpid(p, &s, 0) == p); SHOW(s);\n"
    "  if (!(p = fork())) { raise(SIGSTOP); pause(); }\n"
    "  SHOW(waitpid(p, &s, WUNTRACED) == p); SHOW(s); SHOW(waitpid(p, &s, WNOHANG));\n"
    "  kill(p, SIGKILL); SHOW(waitid(P_PID, p, &i, WEXITED)); SHOW(i.si_status);\n"
    "  SHOW(dup(1)); fflush(stdout); close(0); close(1); close(2); setuid(65534); return 9;\n"
    "}\n";

LOOP_TEST(a_program_sees_no_difference, 2) {
    compile("observer", _i ? "-fsanitize=address" : "", observer);
    /* LeakSanitizer cannot work once the user has changed. */
    setenv("ASAN_OPTIONS", "detect_leaks=0", 1);
    const char *command = "sh -c './observer; echo $?'";
    const char *plain = test_output("%s", command);
    test_assert_contains(plain, "\n9\n");
    ck_assert_str_eq(test_output(RECORD " --profile r.jlt -- %s", command), plain);
    ck_assert_str_eq(answer_of("SELECT exit_status, signal FROM runs WHERE command = './observer' "
                               "ORDER BY 1",
                               "r.jlt"),
                     ",9\n3,\n9,\n");
}

TEST(a_limit_on_file_size_kills_no_step) {
    ck_assert_str_eq(test_output(RECORD " -- sh -c '(ulimit -f 0; /bin/echo fine) | cat'"),
                     "fine\n");
}

TEST(a_command_longer_than_an_event_is_cut) {
    test_output(RECORD " --profile r.jlt -- sh -c '/bin/true $(seq 100000); /bin/true last; :'");
    ck_assert_str_eq(answer_of("SELECT length(command) > 10000 FROM runs WHERE command LIKE "
                               "'/bin/true %' ORDER BY 1",
                               "r.jlt"),
                     "0\n1\n");
}

TEST(traces_of_a_compiler_that_is_not_hooked_are_kept_and_count_once) {
    const char *trace = TEST_SOURCE_DIR "/test/import/fixtures/clang19.json";
    /* Spaces make it longer than one record. */
    test_write_file("cc", test_format("{ cat %s; printf '%%1500000s'; } >$3; sleep 0.02\n", trace));
    test_output("mkdir out && cp -p %s out/stale.json && touch -d yesterday out/stale.json", trace);
    test_output(RECORD " --profile out/r.jlt -- sh -c 'sh cc -ftime-trace -c out/a.json -o out/a.o;"
                       " /bin/true -ftime-trace -o out/stale.o; :' && rm out/stale.json");
    const char *sql = "SELECT count(*), sum(self_ns) FROM runs WHERE kind = 'trace'";
    const char *expected = answer_of(sql, trace);
    ck_assert_str_eq(answer_of(sql, "out"), expected);
    ck_assert_str_eq(answer_of(sql, "out/r.jlt out/a.json"), expected);
    test_output("rm out/a.json");
    ck_assert_str_eq(answer_of(sql, "out/r.jlt"), expected);
}
