#include "analysis/compare/budget.h"
#include "query/fixture.h"

#include <fnmatch.h>
#include <string.h>

static void record_sample(void) {
    RECORD("a.jlt", {"Main.f(Int64)", 30 * MS}, {"Main.f(Int64)", 10 * MS, .line = 9},
           {"Main.f(Float64)", 20 * MS}, {"Main.*(A, B)", 10 * MS}, {"[module m]", 20 * MS, "LICM"},
           {"Main.f(Int64)", 1 * MS, "GVN"}, {"Main.f(Int64)", 2 * MS, "GVN"},
           {"Main.f(Float64)", 7 * MS, "GVN"});
}

static test_result check(const char *budget, const char *arguments) {
    test_write_file("budget", budget);
    return test_run(JLT "check budget %s", arguments);
}

static void assert_kept(const char *budget) {
    test_result result = check(budget, "a.jlt");
    ck_assert_msg(result.status == 0, "%s\n%s%s", budget, result.out, result.err);
}

TIMING_TEST(every_measure_has_its_exact_figure) {
    static const char *const figures[][2] = {
        {"time all", "0.1 s"},
        {"time instance Main.f(Int64)", "43 ms"},
        {"time method Main.f", "70000us"},
        {"time all passes *N", "10 ms"},
        {"share subsystem LLVM_OPT", "30%"},
        {"share all methods Main.*", "80 %"},
        {"max pass GVN", "7 ms"},
        {"p0 pass GVN", "1 ms"},
        {"median method Main.f", "27 ms"},
        {"p50.1 method Main.f", "43 ms"},
        {"compiles all", "4"},
        {"compiles instance Main.f(Int64)", "2"},
        {"compiles method Main.\\*", "1"},
        {"specialisations method Main.f", "2"},
        {"specializations all", "3"},
        {"spans pass GVN", "3"},
    };
    record_sample();
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        const char *what = figures[i][0], *figure = figures[i][1];
        assert_kept(test_format("%s == %s\n%s <= %s\n", what, figure, what, figure));
        test_result result =
            check(test_format("%s < %s\n%s > %s\n", what, figure, what, figure), "a.jlt");
        test_assert_contains(result.out, "2 of 2 limits broken");
        ck_assert_int_eq(result.status, 3);
    }
    assert_kept("compiles instance * >= 1\ncompiles instance [module * == 0");
    assert_kept("p50 pass GVN <= 2.02 ms\np50 pass GVN >= 1.98 ms");
}

TIMING_TEST(each_broken_limit_is_printed_with_its_figure) {
    record_sample();
    test_result result =
        check("# why\ntime instance Main.* <= 25 ms\ncompiles all <= 9\n", "a.jlt --format csv");
    ck_assert_str_eq(result.out,
                     "line,status,measure,figure,relation,limit,unit,kind,pattern,name\n"
                     "2,broken,time,27000000,<=,25000000,ns,instance,Main.*,Main.f(Float64)\n"
                     "2,broken,time,43000000,<=,25000000,ns,instance,Main.*,Main.f(Int64)\n");
    ck_assert_int_eq(result.status, 3);
    test_assert_contains(test_run(JLT "check budget a.jlt").out, "1 of 2 limits broken");
    test_assert_contains(test_run(JLT "check -v budget a.jlt").out, "kept");
}

TIMING_TEST(a_narrow_miss_is_not_rounded_away) {
    RECORD("a.jlt", {"f()", 50 * MS + 1});
    test_assert_contains(check("time all <= 50ms", "a.jlt").out, "50,000,001 ns");
}

TIMING_TEST(a_pattern_that_matches_nothing_is_an_error) {
    record_sample();
    test_result result = check("compiles all <= 0\ncompiles method Main.g <= 5", "a.jlt");
    test_assert_contains(result.err, "budget:2: no method matches 'Main.g'");
    test_assert_contains(result.out, "broken");
    ck_assert_int_eq(result.status, 1);
}

TIMING_TEST(what_the_input_lacks_is_an_error) {
    RECORD("a.jlt", {"f()", 100, "GVN"});
    test_output(JLT "export --format csv -o a.csv a.jlt");
    test_assert_contains(check("p99 pass GVN <= 1s", "a.csv").err, "a.csv is a CSV");
    test_assert_contains(check("compiles all <= 1", "a.jlt").err, "does not count compiles");
    ck_assert_int_eq(check("max pass GVN == 100ns\np99 method f == 100ns", "a.csv").status, 0);
}

TIMING_TEST(a_budget_means_the_same_however_it_was_saved) {
    static const char *const forms[] = {
        "\xef\xbb\xbftime method Main.f == 70 ms\r\n\r\ncompiles all == 4\r\n",
        "time method Main.f == 70 ms\rcompiles all == 4",
        "  TIME\tMethod\tMain.f\t==\t70MS\t\t\n \t\nCompiles All=4 \n",
        "time\u00a0each method \"Main.f\" \u2264 70000\u00a0\u00b5s\ncompiles all \u2265 4\n",
        "# caf\xe9\ntime method Main.f==7.0E+07 ns # was <= 5 ms\ncompiles all == 4#\xe9\n",
    };
    record_sample();
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        ck_assert_str_eq(check(forms[i], "a.jlt").out, "2 of 2 limits kept\n");
}

TEST(what_could_be_misread_is_refused_with_its_line) {
    static const char *const faults[][2] = {
        {"\r\n\r\ntime all <= 1,5 s", "budget:3: cannot read the limit '1,5 s'"},
        {"compiles all <= 1.000", "plain digits"},
        {"compiles all <= 1 000", "separator of thousands"},
        {"time all <= 50", "such as 50 ms"},
        {"time all <= 5 days", "the units are"},
        {"time all <= -1 s", "0 or more"},
        {"time all <= 1e99 s", "too large"},
        {"time all <= 5 \xb5s", "not UTF-8"},
        {"share all <= 101%", "above 100%"},
        {"time;all;<=;5 s", "not as in a CSV"},
        {"My budget\ntime all <= 1 s", "budget:1: expected time"},
        {"p101 pass GVN <= 1 s", "p0 to p100"},
        {"time all 5 s", "must end with a limit"},
        {"time Main.f <= 5 s", "expected instance, method"},
        {"time method <= 5 s", "a name or pattern"},
        {"compiles pass GVN <= 1", "only instances, methods, packages and files"},
        {"recompiles subsystem COMPILE <= 1", "only instances, methods, packages and files"},
        {"time package <= 5 s", "a name or pattern"},
        {"specialisations instance f <= 1", "one specialisation"},
        {"# nothing\n", "holds no limit"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        test_write_file("budget", faults[i][0]);
        assert_fails(1, "check budget unread", faults[i][1]);
    }
    test_output("echo 'time all <= 1 s' | iconv -t UTF-16 >wide");
    assert_fails(1, "check wide unread", "UTF-16");
    test_output("yes 'time all <= 1 s' | head -10001 >long; yes '#' | head -c 9000000 >large");
    assert_fails(1, "check long unread", "at most 10000 limits");
    assert_fails(1, "check large unread", "at most 8 MiB");
    assert_fails(1, "check . unread", "Is a directory");
}

TIMING_TEST(names_may_hold_the_budgets_own_signs) {
    const char *names[] = {"Base.<=(Int64)", "Main.#3#4()",    "A<3>::operator<",  "[module #f]",
                           "B<(N > 3)>",     "f(var\"#1#2\")", "f(Val{(a = 1,)})", longest_name()};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        RECORD("a.jlt", {names[i], 5}, {"other", 9});
        ck_assert_int_eq(
            check(test_format("time instance %s == 5ns # ok", names[i]), "a.jlt").status, 0);
    }
}

TIMING_TEST(escape_codes_reach_no_terminal) {
    RECORD("a.jlt", {"\033[2J", 5});
    test_result result = check("time instance * < 1ns\ntime pass \033[2J < 1ns", "a.jlt");
    test_assert_contains(result.out, "[2J");
    test_assert_contains(result.err, "[2J");
    ck_assert(!strchr(result.out, '\033') && !strchr(result.err, '\033'));
}

TIMING_TEST(a_cut_profile_keeps_no_budget) {
    RECORD("a.jlt", {"f", 5});
    test_output("head -c -2 a.jlt >cut.jlt");
    test_result result = check("time all < 1min", "cut.jlt");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "cut.jlt: a budget needs the whole profile");
    ck_assert_str_eq(result.out, "");
}

static void random_text(char *text, const char *letters, uint64_t *seed) {
    for (uint64_t i = 1 + test_random(seed) % 6; i > 0; i--)
        *text++ = letters[test_random(seed) % strlen(letters)];
    *text = '\0';
}

TEST(patterns_agree_with_fnmatch) {
    uint64_t seed = 9;
    for (int round = 0; round < 200; round++) {
        char pattern[8], name[8];
        random_text(pattern, "ab*", &seed);
        test_write_file("budget", test_format("spans pass %s < 1", pattern));
        jlt_budget budget;
        ck_assert(jlt_budget_read(&budget, "budget"));
        for (int i = 0; i < 100; i++) {
            random_text(name, "ab", &seed);
            if (jlt_glob_matches(&budget.limits->glob, name) != (fnmatch(pattern, name, 0) == 0))
                ck_abort_msg("%s against %s", pattern, name);
        }
        jlt_budget_free(&budget);
    }
}

static bool some_ending_matches(const char *pattern, const char *path) {
    for (const char *at = path; *at; at++)
        if (*at == '/' && (strchr(pattern, '/') || !strchr(at + 1, '/')) &&
            fnmatch(pattern, at + 1, 0) == 0)
            return true;
    return fnmatch(pattern, path, 0) == 0;
}

TEST(patterns_for_files_agree_with_fnmatch_on_the_endings) {
    uint64_t seed = 11;
    for (int round = 0; round < 200; round++) {
        char pattern[8], path[8];
        random_text(pattern, "ab*/", &seed);
        test_write_file("budget", test_format("recompiles all files %s < 1", pattern));
        jlt_budget budget;
        ck_assert(jlt_budget_read(&budget, "budget"));
        for (int i = 0; i < 100; i++) {
            random_text(path, "ab/", &seed);
            if (jlt_glob_matches_path(&budget.limits->glob, path) !=
                some_ending_matches(pattern, path))
                ck_abort_msg("%s against %s", pattern, path);
        }
        jlt_budget_free(&budget);
    }
}
