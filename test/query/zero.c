/* A run that compiled nothing is a result like any other. */
#include "query/fixture.h"

static test_result check(const char *budget, const char *path) {
    test_write_file("budget", budget);
    return test_run(JLT "check budget %s", path);
}

static void record_both(void) {
    RECORD("some.jlt", {"Main.f(Int64)", 30 * MS});
    record_spans("none.jlt", NULL, 0);
    test_output(JLT "export --format csv -o none.csv none.jlt && " JLT
                    "record --profile no-host.jlt -- true");
}

static const char *const paths[] = {"none.jlt", "none.csv", "no-host.jlt", "some.jlt"};

TIMING_LOOP_TEST(a_limit_that_asks_for_none_holds_where_nothing_matches, 4) {
    static const char *const kept[] = {"compiles all methods Ready.* == 0",
                                       "compiles instance Ready.go(Int64) <= 0",
                                       "time pass GVN == 0 ns",
                                       "specialisations method Ready.go <= 0",
                                       "share subsystem LLVM_OPT <= 0%",
                                       "max method Ready.go <= 0 ms",
                                       "time all <= 1 s",
                                       "compiles all <= 1"};
    static const char *const refused[] = {"compiles method Ready.go <= 1", "spans pass GVN >= 0",
                                          "time all methods Ready.* < 1 s", "spans pass GVN > 0"};
    record_both();
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++) {
        test_result result = check(kept[i], paths[_i]);
        ck_assert_msg(result.status == 0, "%s: %s", kept[i], result.err);
    }
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        test_result result = check(refused[i], paths[_i]);
        ck_assert_int_eq(result.status, 1);
        test_assert_contains(result.err, "matches");
    }
    ck_assert_int_eq(check("compiles all == 0", paths[_i]).status, _i == 3 ? 3 : 0);
    ck_assert_int_eq(check("compiles all >= 1", paths[_i]).status, _i == 3 ? 0 : 3);
}

TIMING_LOOP_TEST(a_diff_to_it_is_minus_100_percent_and_one_from_it_is_growth, 3) {
    record_both();
    static const char *const metrics[] = {"time", "compiles", "spans"};
    for (int i = 0; i < 3; i++) {
        test_output(JLT "diff --threshold 1%% --metric %s some.jlt %s | grep ' -100.0%% .*(total)'",
                    metrics[i], paths[_i]);
        ck_assert_int_eq(
            test_run(JLT "diff --threshold 1%% --metric %s %s some.jlt", metrics[i], paths[_i])
                .status,
            3);
    }
    test_output(JLT "diff --threshold 1%% %1$s %1$s && " JLT "report %1$s && " JLT
                    "export --format html %1$s",
                paths[_i]);
}

TIMING_TEST(what_was_switched_off_is_not_taken_for_none) {
    test_output("JL_TIMING_SUBSYSTEMS=-COMPILE JL_TIMING_PROFILE=off.jlt " TEST_BUILD_DIR
                "/test/hosts/record_host work f");
    ck_assert_int_eq(check("compiles instance f == 0", "off.jlt").status, 1);
    test_result result = check("time instance f == 0 ns", "off.jlt");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "COMPILE was switched off");
    assert_fails(1, "diff off.jlt off.jlt", "COMPILE was switched off");
}

TIMING_LOOP_TEST(a_precompiled_package_compiles_nothing, 2) {
    test_write_file("Ready.jl",
                    "module Ready\ngo(x) = sum(abs2, (x, 2x))\nprecompile(go, (Int,))\nend\n");
    for (int i = 0; i < 2; i++)
        test_output("JULIA_DEPOT_PATH=$PWD/depot: JULIA_LOAD_PATH=$PWD: " JLT
                    "record --profile %s -- '%s' --startup-file=no -e 'using Ready; Ready.go(1)'",
                    i ? "warm.jlt" : "cold.jlt", test_julia_path(_i));
    ck_assert_int_eq(check("compiles all methods Ready.* == 0", "cold.jlt").status, 3);
    ck_assert_int_eq(check("compiles all methods Ready.* == 0", "warm.jlt").status, 0);
    ck_assert_int_eq(check("compiles package Ready == 0", "cold.jlt").status, 3);
    ck_assert_int_eq(check("compiles file Ready.jl == 0", "cold.jlt").status, 3);
    ck_assert_int_eq(check("compiles package Ready == 0\nrecompiles all == 0", "warm.jlt").status,
                     0);
}
