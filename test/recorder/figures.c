/* Sums, quantiles and roll-ups against values worked out apart. */
#include "recorder/fixture.h"

#include <math.h>
#include <string.h>

static bool add_self(const jlt_row *row, void *sum) {
    ck_assert_uint_ge(row->total_ns, row->self_ns);
    *(uint64_t *)sum += row->self_ns;
    return true;
}

static bool check_total(const jlt_row *row, void *limit) {
    ck_assert_uint_le(row->total_ns, *(uint64_t *)limit);
    return true;
}

TIMING_LOOP_TEST(self_times_sum_to_the_roots_and_no_total_passes_them, TEST_SEEDS(20)) {
    start_with_fake_clock();
    uint64_t seed = _i, roots = random_work(&seed, 50 + 700 * _i);
    jlt_snapshot *snapshot = jlt_snapshot_take();
    for (jlt_group by = JLT_BY_CELL; by <= JLT_BY_SUBSYSTEM; by++) {
        uint64_t sum = 0;
        ck_assert_int_eq(jlt_snapshot_each(snapshot, by, add_self, &sum), 0);
        ck_assert_uint_eq(sum, roots);
        ck_assert_int_eq(jlt_snapshot_each(snapshot, by, check_total, &roots), 0);
    }
    jlt_snapshot_free(snapshot);
}

/* A total is the time during which the key is anywhere on the stack. */
TIMING_LOOP_TEST(totals_equal_the_time_on_the_stack, 10) {
    enum { KEYS = 3, DEPTH = 12 };
    static const char *const names[KEYS] = {"x", "y", "z"};
    start_with_fake_clock();
    uint64_t seed = _i, cell_time[KEYS][KEYS] = {0}, zone_time[KEYS] = {0};
    int open[KEYS][KEYS] = {0}, stack[DEPTH] = {0}, depth = 0;
    for (int step = 0; step < 3000 || depth; step++) {
        uint64_t random = test_random(&seed), ns = random >> 50;
        if (step < 3000 && depth < DEPTH && random % 2) {
            int key = stack[depth++] = (int)((random >> 8) % (KEYS * KEYS));
            jlt_block_begin_named("TEST", names[key % KEYS], subject(names[key / KEYS]));
            open[key / KEYS][key % KEYS]++;
        } else if (depth) {
            jlt_unwind_to(--depth);
            open[stack[depth] / KEYS][stack[depth] % KEYS]--;
        }
        spend(ns);
        for (int zone = 0; zone < KEYS; zone++) {
            zone_time[zone] += open[0][zone] + open[1][zone] + open[2][zone] ? ns : 0;
            for (int on = 0; on < KEYS; on++)
                cell_time[on][zone] += open[on][zone] ? ns : 0;
        }
    }
    for (int zone = 0; zone < KEYS; zone++) {
        ck_assert_uint_eq(figures(NULL, names[zone]).total_ns, zone_time[zone]);
        for (int on = 0; on < KEYS; on++)
            ck_assert_uint_eq(figures(names[on], names[zone]).total_ns, cell_time[on][zone]);
    }
}

static int by_value(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* The sizes cross each form of a cell, and the samples are spread over subjects and merged. */
static const int sample_counts[] = {1, 2, 3, 5, 10, 100, 300, 1000, 20000};

TIMING_LOOP_TEST(quantiles_are_within_one_percent, 4 * sizeof sample_counts / sizeof(int)) {
    static uint64_t values[20000];
    static const char *const instances[] = {"f(Int8)", "f(Int16)", "f(Int32)"};
    int count = sample_counts[_i / 4];
    ck_assert(count > 0 && count <= 20000);
    uint64_t seed = _i, total = 0;
    start_with_fake_clock();
    for (int i = 0; i < count; i++) {
        uint64_t random = test_random(&seed);
        total += values[i] = _i % 2 ? 1000 + random % 3000 : (random >> 24) >> (random % 40);
        span("pass", subject(instances[_i % 4 < 2 ? 0 : i % 3]), values[i]);
    }
    qsort(values, count, sizeof *values, by_value);
    jlt_snapshot *snapshot = jlt_snapshot_take();
    const jlt_row *row = jlt_snapshot_select(snapshot, "f", "TEST", "pass");
    ck_assert(row->count == (uint64_t)count && row->total_ns == total);
    ck_assert_uint_eq(jlt_row_quantile(row, 0), values[0]);
    ck_assert_uint_eq(jlt_row_quantile(row, 1), values[count - 1]);
    for (int percent = 1; percent < 100; percent++) {
        int rank = (percent * count + 99) / 100;
        double exact = (double)values[rank - 1];
        double error = fabs((double)jlt_row_quantile(row, percent / 100.0) - exact);
        ck_assert_msg(error <= exact / 128, "p%d of %d is off by %g from %g", percent, count, error,
                      exact);
    }
    jlt_snapshot_free(snapshot);
}

TEST(buckets_cover_every_value_in_order) {
    ck_assert_uint_eq(jlt_bucket_of(UINT64_MAX), JLT_BUCKETS - 1);
    for (uint32_t bucket = 0; bucket < JLT_BUCKETS; bucket++)
        ck_assert_uint_eq(jlt_bucket_of(jlt_bucket_midpoint(bucket)), bucket);
}

static bool describe(const jlt_row *row, void *text) {
    *(char **)text = test_format("%s%s|%s|%s|%s=%d/%d ", *(char **)text, row->instance, row->method,
                                 row->subsystem, row->zone, (int)row->count, (int)row->total_ns);
    return strcmp(row->zone, "stop") != 0;
}

static char *rolled_up(jlt_group by) {
    char *text = test_format("%s", "");
    jlt_snapshot *snapshot = jlt_snapshot_take();
    ck_assert_int_eq(jlt_snapshot_each(snapshot, by, describe, &text), 0);
    jlt_snapshot_free(snapshot);
    return text;
}

TIMING_TEST(roll_ups_merge_rows_in_the_order_of_their_names) {
    start_with_fake_clock();
    span("q", subject("g()"), 8);
    span("q", subject("f(b)"), 4);
    span("q", subject("f(a)"), 2);
    span("p", subject("f(a)"), 1);
    ck_assert_str_eq(rolled_up(JLT_BY_CELL),
                     "f(a)|f|TEST|p=1/1 f(a)|f|TEST|q=1/2 f(b)|f|TEST|q=1/4 g()|g|TEST|q=1/8 ");
    ck_assert_str_eq(rolled_up(JLT_BY_INSTANCE), "f(a)|f||=2/3 f(b)|f||=1/4 g()|g||=1/8 ");
    ck_assert_str_eq(rolled_up(JLT_BY_METHOD), "|f||=3/7 |g||=1/8 ");
    ck_assert_str_eq(rolled_up(JLT_BY_PASS), "||TEST|p=1/1 ||TEST|q=3/14 ");
    ck_assert_str_eq(rolled_up(JLT_BY_SUBSYSTEM), "||TEST|=4/15 ");
    span("stop", 0, 1);
    ck_assert_str_eq(rolled_up(JLT_BY_CELL), "||TEST|stop=1/1 ");
}

TIMING_TEST(a_snapshot_does_not_change) {
    start_with_fake_clock();
    for (int i = 0; i < 2000; i++)
        span("hot", 0, 5);
    jlt_counter_add(jlt_counter_intern("n"), -3);
    jlt_snapshot *snapshot = jlt_snapshot_take();
    span("hot", 0, 5);
    assert_figures(NULL, "hot", 2001, 10005, 10005);
    jlt_reset();
    ck_assert_uint_eq(jlt_snapshot_select(snapshot, NULL, NULL, "hot")->count, 2000);
    ck_assert_int_eq(jlt_snapshot_counter(snapshot, "n"), -3);
    jlt_snapshot_free(snapshot);
}

TIMING_TEST(many_keys_stay_apart) {
    start_with_fake_clock();
    for (int on = 0; on < 300; on++)
        for (int zone = 0; zone < 300; zone += 1 + on % 7)
            span(test_format("z%d", zone), subject(test_format("s%d", on)), 1000ULL * on + zone);
    assert_figures("s0", "z299", 1, 299, 299);
    assert_figures("s299", "z6", 1, 299006, 299006);
    assert_figures("s299", "z7", 0, 0, 0);
}
