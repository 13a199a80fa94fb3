/* jlt run --instrument: exact counts of calls, allocations and collections. */
#include "language/language.h"

#define INSTRUMENT RUN " --instrument --profile t.jlt "

static test_result instrument(const char *text) {
    test_write_file("p.jl", text);
    return test_run(INSTRUMENT "p.jl");
}

/* The rows, without the header. */
static const char *query(const char *sql) {
    return test_output(TEST_JLT " query --format csv \"%s\" t.jlt | tr -d '\\r' | tail -n +2", sql);
}

static long entries_of(const char *instance) {
    return strtol(
        query(test_format("SELECT sum(entries) FROM routines WHERE instance = '%s'", instance)),
        NULL, 10);
}

static void assert_times_add_up(void) {
    ck_assert_str_eq(query("SELECT (SELECT sum(exclusive_ns) FROM calls) = total_ns FROM threads"),
                     "1\n");
}

TIMING_TEST(trees_have_their_known_counts) {
    test_output(INSTRUMENT PROGRAMS "/trees.jl");
    ck_assert_int_eq(entries_of("Main.grow(Int64)"), 40940);
    ck_assert_int_eq(entries_of("Main.size_of(Node)"), 40940);
    ck_assert_int_eq(entries_of("cos"), 1000);
    ck_assert_str_eq(query("SELECT instance, count, bytes FROM allocations WHERE type = 'Node'"),
                     "Main.grow(Int64),40940,1310080\n");
    assert_times_add_up();
}
END_TEST

TIMING_TEST(entries_are_split_by_how_the_call_was_made) {
    test_result result = instrument("@noinline far(x) = x + 1\n"
                                    "near(x) = 2x\n"
                                    "function main(items)\n"
                                    "    for i in 1:7 far(near(i)) end\n"
                                    "    for x in items far(x) end\n"
                                    "end\n"
                                    "main(Any[1, 2, 3])\n");
    ck_assert_int_eq(result.status, 0);
    ck_assert_str_eq(query("SELECT instance, direct, dispatched, inlined FROM routines "
                           "WHERE method IN ('Main.far', 'Main.near') ORDER BY 1"),
                     "Main.far(Int64),7,3,0\nMain.near(Int64),0,0,7\n");
}
END_TEST

TIMING_TEST(compiling_is_a_child_of_the_call_that_needed_it) {
    instrument("late(x) = x\nmain(items) = late(items[1])\nmain(Any[1.5])\n");
    ck_assert_str_eq(query("SELECT caller FROM calls WHERE compiled = 'Main.late(Float64)'"),
                     "Main.main(Vector{Any})\n");
    assert_times_add_up();
}
END_TEST

TIMING_TEST(invalidations_are_counted) {
    instrument("f(x) = 1\ng(x) = f(x)\ng(1)\nf(x::Int) = 2\ng(1)\nf(x::Int) = 3\ng(1)\n");
    ck_assert_str_eq(query("SELECT entries, invalidations FROM routines WHERE method = 'Main.g'"),
                     "3,2\n");
}
END_TEST

/* These box structs, grow vectors, and build strings in the runtime's helpers. */
static const char *const allocating[] = {"collection_keeps_live_values", "interpolation", "shapes",
                                         "splat_of_collections"};

TIMING_LOOP_TEST(allocations_sum_to_the_allocators_counter,
                 sizeof allocating / sizeof *allocating) {
    test_output(INSTRUMENT PROGRAMS "/%s.jl", allocating[_i]);
    ck_assert_str_eq(
        query("SELECT sum(count) FROM allocations UNION ALL SELECT sum(bytes) FROM allocations"),
        query(
            "SELECT sum FROM counters WHERE name LIKE 'allocat%' AND sum > 0 ORDER BY name DESC"));
}
END_TEST

TIMING_TEST(a_collection_has_its_routine_and_its_bytes) {
    instrument("@noinline churn() = zeros(100_000)\n"
               "kept = [zeros(100_000) for _ in 1:5]\n"
               "for _ in 1:100 churn() end\n");
    ck_assert_str_eq(
        query("SELECT count(*) > 1, min(retained_bytes) >= 4e6, max(retained_bytes) < 16e6, "
              "sum(freed_bytes) BETWEEN 40e6 AND 90e6, min(method) FROM gcs WHERE sequence > 1"),
        "1,1,1,1,Base.zeros\n");
}
END_TEST

TIMING_TEST(a_longer_and_deeper_run_gives_a_tree_of_the_same_size) {
    const char *program = "even(n) = n == 0 || odd(n - 1)\nodd(n) = n != 0 && even(n - 1)\neven(";
    instrument(test_format("%s5000)", program));
    const char *nodes = query("SELECT count(*) FROM calls");
    instrument(test_format("%s50000)", program));
    ck_assert_str_eq(query("SELECT count(*) FROM calls"), nodes);
    ck_assert_int_eq(entries_of("Main.odd(Int64)"), 25000);
    ck_assert_str_eq(
        query("SELECT max(inclusive_ns) <= (SELECT total_ns FROM threads) FROM routines"), "1\n");
}
END_TEST

static const struct {
    const char *code;
    int status;
} endings[] = {{"error(\"no\")", 1}, {"exit(7)", 7}, {"ccall(:exit, Cvoid, (Cint,), 8)", 8}};

TIMING_LOOP_TEST(an_early_end_leaves_a_closed_tree, sizeof endings / sizeof *endings) {
    const char *program =
        test_format("down(n) = n == 0 ? %s : down(n - 1)\ndown(9)", endings[_i].code);
    ck_assert_int_eq(instrument(program).status, endings[_i].status);
    ck_assert_int_eq(entries_of("Main.down(Int64)"), 10);
    assert_times_add_up();
}
END_TEST

TIMING_TEST(a_program_switches_the_profiler_and_opens_blocks) {
    test_write_file("p.jl", test_read_file(TEST_SOURCE_DIR "/examples/markers.jl"));
    test_output(INSTRUMENT "p.jl");
    ck_assert_int_eq(entries_of("Main.collatz(Int64)"), 1000);
    ck_assert_str_eq(query("SELECT count FROM timings WHERE subsystem = 'APP' AND zone = 'search'"),
                     "1\n");
}
END_TEST

TIMING_TEST(the_pass_is_timed_and_runs_only_when_asked) {
    const char *sql = "SELECT sum(count) FROM timings WHERE zone = 'instrument'";
    instrument("f(x) = x\nf(1)\n");
    ck_assert_str_eq(query(sql), "1\n");
    test_output(RUN " --profile t.jlt p.jl");
    ck_assert_int_eq(strtol(query(sql), NULL, 10), 0);
}
END_TEST

TIMING_LOOP_TEST(without_a_profile_the_counts_are_reported, 2) {
    test_result result =
        test_run("mkdir %%p && %s TMPDIR=%%p " TEST_JLT " run --instrument " PROGRAMS "/trees.jl",
                 _i ? "JL_TIMING_PROFILE=" : "");
    test_assert_contains(result.err, "40,940");
    test_assert_contains(result.err, "trees.jl: ");
    test_assert_contains(result.err, "Next: keep a profile");
    ck_assert_str_eq(result.out, "40940\n739085\n");
    ck_assert_str_eq(test_output("ls -A %%p"), "");
}
END_TEST

TIMING_LOOP_TEST(without_a_profile_a_sudden_end_leaves_no_file, 2) {
    test_write_file("p.jl", test_format("ccall(:%s, Cvoid, (Cint,), 9)", _i ? "raise" : "exit"));
    ck_assert_int_eq(test_run("mkdir t && TMPDIR=t " TEST_JLT " run --instrument p.jl").status,
                     _i ? 128 + 9 : 9);
    ck_assert_str_eq(test_output("ls -A t"), "");
}
END_TEST
