#include "views/scene.h"

TIMING_LOOP_TEST(merged_bins_are_exact_and_quantiles_within_one_percent, 4) {
    uint64_t seed = (uint64_t)_i + 1;
    FILE *samples = fopen("samples", "w");
    ck_assert_ptr_nonnull(samples);
    scene_begin();
    for (int i = 0; i < 2000; i++) {
        uint64_t ns = test_random(&seed) % (2ULL << test_random(&seed) % (10 * _i + 5));
        scene_spend("LLVM_OPT", "GVNPass", test_format("f(%d)", i % 30), ns);
        fprintf(samples, "%llu\n", (unsigned long long)ns);
    }
    scene_end();
    fclose(samples);
    ck_assert_str_eq(
        scene_json("cp p.jlt q.jlt && " HIST "--pass gvn p.jlt q.jlt",
                   "(s := sorted(2 * [int(x) for x in open('samples')])) and"
                   " [all(b['count'] == sum(b['from_ns'] <= x <= b['to_ns'] for x in s) for b in "
                   "d['bins']),"
                   " sum(b['count'] for b in d['bins']), len(d['bins']) <= 20,"
                   " all(abs(d['quantiles'][0][f'p{p}_ns'] - s[40 * p - 1]) <= s[40 * p - 1] / 100"
                   " for p in (50, 90, 99))]"),
        "[True, 4000, True, True]");
}

static void record_instances(void) {
    scene_begin();
    for (int i = 1; i <= 3; i++) {
        scene_spend("INFERENCE", "infer", test_format("M.f(%d)", i), i * MS);
        scene_spend("LLVM_OPT", "GVNPass", test_format("M.f(%d)", i), MS);
    }
    scene_spend("LLVM_OPT", "GVNPass", "M.g()", 9 * MS);
    scene_spend("LLVM_OPT", "GVNHoistPass", "M.g()", MS);
    scene_end();
}

TIMING_TEST(a_sample_of_a_method_is_an_instance) {
    record_instances();
    const char *figures = "[d['quantiles'][0][k] for k in ('count', 'min_ns', 'max_ns')]";
    ck_assert_str_eq(scene_json(HIST "--method f p.jlt", figures), "[3, 2000000, 4000000]");
    ck_assert_str_eq(scene_json(HIST "--method f p.csv", figures), "[3, 2000000, 4000000]");
    ck_assert_str_eq(scene_json(HIST "--method f --pass GVN p.jlt", figures),
                     "[3, 1000000, 1000000]");
    ck_assert_str_eq(test_output(HIST "--method g --format csv p.jlt"),
                     "from_ns,to_ns,count,share\n10000000,10000000,1,1.000000\n");
}

TIMING_TEST(a_question_without_an_answer_names_the_cause) {
    record_instances();
    const char *cases[][2] = {{"--pass GVNPass p.csv", "p.csv: a CSV has no histograms"},
                              {"--pass hoist --method f p.jlt", "no run of GVNHoistPass on M.f"},
                              {"--pass GV p.jlt", "fits 2 passes"}};
    for (int i = 0; i < 3; i++) {
        test_result result = test_run(HIST "%s", cases[i][0]);
        ck_assert_int_eq(result.status, 1);
        ck_assert_str_eq(result.out, "");
        test_assert_contains(result.err, cases[i][1]);
    }
}
