/* Loading and precompiling packages. */
#include "julia/stock.h"

#define OF(package, column) "[r['" column "'] for r in d if r['package'] == '" package "'][0]"

static void precompile(int which, const char *code) {
    test_output("%s -e '%s'", stock_julia(which), code);
}

TIMING_LOOP_TEST(a_package_has_the_parts_and_the_total_of_time_imports, 2) {
    stock_package("Heavy", "struct Bag end\n"
                           "Base.insert!(::Bag, x) = x + time()\n"
                           "total(v) = sum(v)\n"
                           "precompile(total, (Vector{Int8},))\n"
                           "__init__() = Libc.systemsleep(1)\n");
    precompile(_i, "using Heavy");
    char *output = stock_record(_i, "",
                                "using InteractiveUtils\n"
                                "@time_imports using Heavy\n"
                                "insert!(Heavy.Bag(), 1)\n");
    const char *number = strstr(output, " ms  Heavy");
    ck_assert_msg(number, "%s", output);
    while (number[-1] != ' ')
        number--;
    double theirs = strtod(number, NULL) * 1e6;
    ck_assert_double_eq_tol(stock_number("--by package", OF("Heavy", "import_ns")), theirs,
                            theirs / 5);
    ck_assert_double_ge(stock_number("--by package", OF("Heavy", "init_ns")), 1e9);
    ck_assert_str_eq(stock_sql("SELECT zone FROM timings WHERE instance = '[package Heavy]' "
                               "AND subsystem = 'LOADING' ORDER BY zone"),
                     "__init__\nimage\nrequire\nverify\n");
    ck_assert_str_eq(
        stock_sql("SELECT package FROM compiles WHERE instance LIKE 'Base.insert!(Heavy%'"),
        "Heavy\n");
    ck_assert_double_eq_tol(stock_number("--by package", "sum(r['share'] for r in d)"), 1, 1e-4);
    test_assert_contains(stock_words("report"), " is its __init__. Try a lighter __init__");
}

/* Side is done long before Bottom, so Top does not wait for it. */
TIMING_LOOP_TEST(a_precompile_shows_its_workers_and_the_chain_that_set_its_time, 2) {
    stock_package("Bottom", "macro slow() Libc.systemsleep(3) end\n@slow\n");
    stock_package("Middle", "using Bottom\nLibc.systemsleep(1)\n");
    stock_package("Side", "f() = 1\n");
    stock_package("Top", "using Middle\nf() = 1\n");
    stock_record(_i, "",
                 "side = run(`$(Base.julia_cmd()) -e 'using Side'`; wait = false)\n"
                 "using Top; wait(side)\n");
    ck_assert_str_eq(stock_json("--by worker", "[(r['package'], r['chain']) for r in d]"),
                     "[('Bottom', 1), ('Middle', 2), ('Top', 3), ('Side', None)]");
    ck_assert_double_ge(stock_number("--by worker", OF("Bottom", "source_ns")), 3e9);
    ck_assert_double_ge(stock_number("--by worker", OF("Middle", "run_ns")), 1e9);
    ck_assert_double_ge(stock_number("--by worker", OF("Top", "waiting_ns")), 4e9);
    ck_assert_uint_ge(stock_figures("[package Top]", "WAITING", "idle").self_ns, 4000 * MS);
    const char *report = stock_words("report");
    ck_assert_ptr_null(strstr(report, "* Waiting"));
    test_assert_contains(report, "* Precompiling 4 packages takes ");
    test_assert_contains(report,
                         "The chain that sets it is Bottom, Middle, Top. Bottom works for ");
    test_assert_contains(report, "mostly on its source. Try ");
}

TIMING_LOOP_TEST(top_level_code_of_a_package_is_run_time_also_without_an_image, 2) {
    stock_package("Busy", "Libc.systemsleep(1.5)\n");
    stock_record(_i, "--compiled-modules=no", "using Busy\n");
    ck_assert_uint_lt(stock_figures("[package Busy]", "LOADING", NULL).self_ns, 1500 * MS);
    ck_assert_double_ge(stock_number("", "d['wall'][-1]['wall_ns']"), 1.5e9);
}

TIMING_TEST(julias_tables_name_an_input_that_lacks_them) {
    test_output(RECORD "--quiet --csv t.csv -- %s -e 'f(x) = x + time(); f(1)'",
                stock_julia(CURRENT));
    test_result result = test_run(TEST_JLT " report --by package t.csv");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "t.csv: it has no packages");
    ck_assert_ptr_null(strstr(test_output(TEST_JLT " report t.csv"), "wall time"));
}
