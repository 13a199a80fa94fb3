/* The code log's files, its failures, its probe and its records in the profile. */
#include "perf/recording.h"

#define DUMPING "JL_TIMING_PERF=jitdump "

TEST(a_host_can_ask_what_is_wanted) {
    ck_assert_str_eq(test_output(CODE_HOST " wanted"), "\n");
    ck_assert_str_eq(test_output("JL_TIMING_PERF=map " CODE_HOST " wanted"), "loads active \n");
    ck_assert_str_eq(test_output("JL_TIMING_PERF=map,jitdump " CODE_HOST " wanted"),
                     "loads lines active \n");
    ck_assert_str_eq(test_output("ls"), "");
}

TIMING_TEST(a_profile_wants_loads_and_a_csv_nothing) {
    ck_assert_str_eq(test_output("JL_TIMING_PROFILE=p " CODE_HOST " wanted"),
                     "loads active timing \n");
    ck_assert_str_eq(test_output("JL_TIMING_CSV=c " CODE_HOST " wanted"), "active timing \n");
}

TEST(an_unknown_format_is_named) {
    test_result result = test_run("JL_TIMING_PERF=jit,map " CODE_HOST " wanted");
    test_assert_contains(result.err, "unknown format, 'jit': the choices are jitdump and map");
    ck_assert_str_eq(result.out, "loads active \n");
}

TEST(the_dump_names_the_machine_and_ends_with_a_close_record) {
    test_output("mkdir d && JITDUMPDIR=d " DUMPING CODE_HOST " elsewhere");
    ck_assert_str_eq(test_output("od -An -tu2 -j12 -N2 d/jit-*.dump"),
                     test_output("od -An -tu2 -j18 -N2 " CODE_HOST));
    ck_assert_str_eq(test_output("tail -c16 d/jit-*.dump | od -An -tu4 -N8 | xargs"), "3 16\n");
}

TEST(a_forked_child_has_a_dump_of_its_own) {
    test_output(DUMPING CODE_HOST " forked 1 0");
    ck_assert_str_eq(
        test_output("grep -al 'parent()' jit-*.dump | xargs grep -aL 'child()' | wc -l"), "1\n");
    ck_assert_str_eq(test_output("ls jit-*.dump | wc -l"), "2\n");
}

/* Runs the host with a map, which it returns without the addresses. */
static char *map_of(const char *before, const char *scene) {
    return test_output("JL_TIMING_PERF=map sh -c 'echo $$ >pid; %s exec " CODE_HOST " %s 1 0'; "
                       "m=/tmp/perf-$(cat pid).map; cut -d' ' -f2- $m; rm $m",
                       before, scene);
}

TEST(the_map_has_one_line_for_each_load_and_move) {
    ck_assert_str_eq(map_of("", "odd"), "f two lines\nf [unnamed code]\n");
    ck_assert_str_eq(map_of("", "moved"), "f mover()\nf mover()\nf squatter()\n");
    ck_assert_str_eq(map_of("", "reused"), "f first()\nf second()\n");
}

TEST(a_link_in_the_place_of_the_map_is_replaced_and_not_followed) {
    test_write_file("other", "kept");
    ck_assert_str_eq(map_of("ln -sf $PWD/other /tmp/perf-$$.map;", "many"), "f f0(Int64)\n");
    ck_assert_str_eq(test_read_file("other"), "kept");
}

static void assert_one_warning(const char *command, const char *warning) {
    test_output("%s 2>warnings", command);
    test_assert_contains(test_read_file("warnings"), warning);
    ck_assert_str_eq(test_output("wc -l <warnings"), "1\n");
}

TEST(a_missing_folder_is_reported_once) {
    assert_one_warning("JITDUMPDIR=absent " DUMPING CODE_HOST " many 50 0",
                       ".dump: No such file or directory; set JITDUMPDIR");
}

TEST(a_failed_write_is_reported_once_and_leaves_whole_records) {
    assert_one_warning(DUMPING CODE_HOST " limited", ".dump: File too large; perf will not see");
    ck_assert_str_eq(test_output("tail -c2 jit-*.dump | od -An -tx1"), " 5d c3\n");
}

TEST(a_descriptor_that_the_host_took_over_is_left_alone) {
    assert_one_warning(DUMPING CODE_HOST " closing", "Bad file descriptor");
    ck_assert_str_eq(test_read_file("own.txt"), "mine");
}

TEST(code_past_the_limit_is_refused) {
    assert_one_warning(DUMPING CODE_HOST " odd", "larger than 1 GiB");
}

static char *code_table(const char *scene) {
    return test_output("JL_TIMING_PROFILE=p.jlt " CODE_HOST " %s 1 0 && " TEST_JLT
                       " query --format csv 'SELECT instance, bytes, moves, unload_ns >= load_ns, "
                       "address - min(address) OVER () FROM code ORDER BY load_ns' p.jlt | "
                       "tail -n +2 | tr -d '\\r'",
                       scene);
}

TIMING_TEST(the_profile_holds_loads_moves_and_unloads) {
    ck_assert_str_eq(code_table("moved"), "mover(),15,1,,6400\nsquatter(),15,0,,0\n");
    ck_assert_str_eq(code_table("reused"), "first(),15,0,1,0\nsecond(),15,0,,0\n");
    test_assert_contains(test_output(TEST_JLT " why 'second()' p.jlt"), "Machine code: 15 bytes.");
}

PROBE_TEST(a_tracer_alone_makes_the_probe_fire_with_the_name) {
    test_need_program("gdb");
    /* LeakSanitizer does not work under ptrace. */
    char *out = test_output("ASAN_OPTIONS=detect_leaks=0 gdb -batch -nx "
                            "-ex 'set breakpoint pending on' "
                            "-ex 'break -probe-stap julia:code__load' -ex run "
                            "-ex 'printf \"%%s %%x %%d\\n\", $_probe_arg0, "
                            "*(unsigned char *)$_probe_arg2, $_probe_arg3' "
                            "--args " CODE_HOST " many 1 0");
    test_assert_contains(out, "f0(Int64) 55 15\n");
}
