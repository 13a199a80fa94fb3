/* jlt doctor on real compilers, Julias and tracers. */
#include "doctor/doctor.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static size_t count(const char *text, const char *part) {
    size_t found = 0;
    for (; (text = strstr(text, part)); text++)
        found++;
    return found;
}

TIMING_TEST(each_distinct_compiler_on_the_path_gets_one_line) {
    link_program("clang-22", "bin/clang");
    link_program("clang-22", "bin/clang-22");
    link_program("clang-14", "more/clang");
    link_program("gcc", "bin/cc");
    link_program("gcc", "bin/gcc");
    link_program("as", "bin/as");
    link_program("ld.lld-22", "bin/ld.lld");
    link_program("rustc", "bin/rustc");
    write_script("bin/clang-format", "touch $HERE/ran");
    const char *out = unwrap(
        test_output("export JL_TIMING_CSV=$PWD/mine JL_TIMING_SUBSYSTEMS=-LLVM_OPT; " DOCTOR));
    test_assert_contains(out, "ok hooks ");
    test_assert_contains(out, "ok clang 22.");
    test_assert_contains(out, "Timed: the front end and the passes of LLVM 22");
    test_assert_contains(out, "/more/clang 14.");
    test_assert_contains(out, "Timed: the front end and the passes of LLVM 14");
    ck_assert_uint_eq(count(out, "the front end"), 2);
    test_assert_contains(out, "limited cc ");
    ck_assert_uint_eq(count(out, "This is gcc"), 1);
    test_assert_contains(out, "ok rustc 1.");
    test_assert_contains(out, "ok ld.lld 22.");
    test_assert_contains(out, "unavailable julia: Not on PATH");
    test_assert_contains(out, "unavailable perf: Not on PATH");
    test_assert_contains(out, JLT_WITH_LLVM ? "ok LLVM part" : "unavailable LLVM part");
    ck_assert_str_eq(test_output("ls -A . tmp | grep -v '^\\.'"), "bin\nmore\ntmp\n\ntmp:\n");
}

TIMING_TEST(a_compiler_behind_ccache_is_tried_through_it_and_leaves_the_cache_alone) {
    link_program("ccache", "bin/clang");
    link_program("ccache", "bin/clang-22");
    link_program("clang-22", "more/clang");
    link_program("clang-22", "more/clang-22");
    const char *out = unwrap(test_output("export CCACHE_DIR=$PWD/cache; " DOCTOR));
    test_assert_contains(out, "LLVM 22, by function. It runs through ccache");
    ck_assert_uint_eq(count(out, "LLVM 22, by function"), 1);
    ck_assert_int_ne(access("cache", F_OK), 0);
}

TIMING_TEST(a_program_is_told_by_what_it_does_and_not_by_its_name) {
    test_need_program("clang-22");
    write_script("my compiler", "exec clang-22 \"$@\"");
    write_script("bin/gcc", "exec clang-22 \"$@\"");
    write_script("bin/clang", "LD_PRELOAD= exec clang-22 \"$@\"");
    link_program("ld.lld-22", "bin/ld.lld");
    const char *out = unwrap(test_output(DOCTOR "'./my compiler' gcc clang lld"));
    test_assert_contains(out, "ok lld 22.");
    test_assert_contains(out, "ok ./my compiler 22.");
    test_assert_contains(out, "ok gcc 22.");
    test_assert_contains(out, "limited clang 22.");
    test_assert_contains(out, "a wrapper keeps the hooks out");
}

TIMING_TEST(a_wrapper_and_the_julia_that_it_starts_share_a_line) {
    write_script("bin/julia", test_format("exec '%s' \"$@\"", test_julia_path(false)));
    link_program(test_julia_path(false), "more/julia");
    link_program(test_julia_path(true), "bin/julia-1.10");
    const char *out = unwrap(test_output("export JULIA_DEPOT_PATH=$PWD/depot:; " DOCTOR));
    test_assert_contains(out, "ok julia 1.12.");
    test_assert_contains(out, " julia-1.10 1.10.");
    ck_assert_uint_eq(count(out, "Timed by method instance"), 2);
    ck_assert_uint_eq(count(out, "never ran this version"), 0);
    ck_assert_int_ne(access("depot", F_OK), 0);
}

TIMING_TEST(a_julia_that_was_never_run_says_what_its_self_test_left_out) {
    const char *julia = getenv("JULIA_OLD");
    if (!julia || !*julia)
        test_skip("set JULIA_OLD to the path of Julia 1.9");
    link_program(julia, "bin/julia");
    const char *out = unwrap(test_output("export XDG_CACHE_HOME=$PWD/cache; " DOCTOR "julia"));
    test_assert_contains(out, "limited julia 1.9.");
    test_assert_contains(out, "never ran this version: it gets the hooks of the nearest one");
    test_assert_contains(out, "Left out, as ");
    ck_assert_str_eq(test_output("ls -A cache tmp"), "cache:\njl_timing\n\ntmp:\n");
}

/* From a copy, since the build folder may be closed to other users. */
static test_result run_as_another_user(const char *program) {
    test_need_program("setpriv");
    if (geteuid() != 0)
        test_skip("changing the user needs root");
    return test_run("d=$(mktemp -d) && chmod 755 $d && cp -r '" TEST_BUILD_DIR
                    "/bin' '" TEST_BUILD_DIR
                    "/lib' $d && cd $d && setpriv --reuid=65534 --regid=65534 --clear-groups "
                    "env HOME=$d bin/jlt doctor %s; s=$?; rm -r $d; exit $s",
                    program);
}

TIMING_TEST(perf_really_samples_also_for_an_ordinary_user) {
    test_need_program("perf");
    const char *out = unwrap(test_output("'" TEST_JLT "' doctor perf"));
    test_assert_contains(out, "It takes samples");
    long level = strtol(test_output("cat /proc/sys/kernel/perf_event_paranoid"), NULL, 10);
    test_assert_contains(out, test_format("kernel.perf_event_paranoid is %ld", level));
    if (level <= 2)
        test_assert_contains(unwrap(run_as_another_user("perf").out), "It takes samples");
}

PROBE_TEST(bpftrace_attaches_for_root_and_tells_another_user_to_use_sudo) {
    test_need_program("bpftrace");
    test_result result = run_as_another_user("bpftrace");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(unwrap(result.out), "tracing needs root. Run 'jlt trace' with sudo.");
    test_assert_contains(unwrap(test_output("'" TEST_JLT "' doctor bpftrace")), "It attaches");
}
