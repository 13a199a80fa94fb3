/* Exact figures under an injected clock, however a block is left. */
#include "recorder/fixture.h"

#include <setjmp.h>
#include <string.h>
#include <time.h>

TIMING_TEST(self_time_leaves_out_children_and_subjects_are_inherited) {
    start_with_fake_clock();
    {
        JL_TIMING_ON(COMPILE, compile, subject("f(Int64)"));
        spend(10);
        for (int i = 1; i <= 3; i++) {
            JL_TIMING(INFERENCE, infer);
            spend(20ULL * i);
        }
        ck_assert_uint_eq(jlt_subject_current(), subject("f(Int64)"));
        spend(5);
    }
    ck_assert_uint_eq(jlt_subject_current(), JLT_NO_SUBJECT);
    assert_figures("f(Int64)", "compile", 1, 135, 15);
    assert_figures("f(Int64)", "infer", 3, 120, 120);
    ck_assert_uint_eq(figures("f(Int64)", "infer").min_ns, 20);
    ck_assert_uint_eq(figures("f(Int64)", "infer").max_ns, 60);
}

static void recurse(int levels) {
    JL_TIMING(TEST, recurse);
    spend(10);
    if (levels > 1)
        recurse(levels - 1);
}

TIMING_TEST(total_counts_recursion_once) {
    start_with_fake_clock();
    recurse(4);
    assert_figures(NULL, "recurse", 4, 40, 40);
    ck_assert_uint_eq(figures(NULL, "recurse").max_ns, 40);
}

TIMING_TEST(a_compile_inside_another_is_counted_once) {
    start_with_fake_clock();
    {
        JL_TIMING_ON(COMPILE, compile, subject("outer()"));
        JL_TIMING(LLVM_OPT, pipeline);
        spend(100);
        JL_TIMING_ON(COMPILE, compile, subject("inner()"));
        spend(7);
        JL_TIMING(LLVM_OPT, pipeline);
        spend(30);
    }
    assert_figures("outer()", "compile", 1, 137, 0);
    assert_figures("outer()", "pipeline", 1, 137, 100);
    assert_figures("inner()", "compile", 1, 37, 7);
    assert_figures("inner()", "pipeline", 1, 30, 30);
    assert_figures(NULL, "compile", 2, 137, 7);
    assert_figures(NULL, "pipeline", 2, 137, 130);
}

static int leave_early(int how) {
    for (;;) {
        JL_TIMING(TEST, early);
        spend(10);
        if (how == 0)
            return 0;
        if (how == 1)
            break;
        goto out;
    }
out:
    spend(1000);
    return 1;
}

TIMING_TEST(return_break_and_goto_end_a_block_once) {
    start_with_fake_clock();
    for (int how = 0; how < 3; how++)
        leave_early(how);
    assert_figures(NULL, "early", 3, 30, 30);
}

static jmp_buf landing;

__attribute__((noinline)) static void throw_from_two_blocks(void) {
    JL_TIMING(TEST, skipped);
    spend(10);
    JL_TIMING(TEST, thrower);
    spend(20);
    longjmp(landing, 1);
}

/* Without the mark, the skipped blocks last until the enclosing one ends. */
TIMING_LOOP_TEST(longjmp_ends_each_block_once, 2) {
    start_with_fake_clock();
    {
        JL_TIMING(TEST, catcher);
        jlt_mark mark = jlt_mark_get();
        if (!setjmp(landing))
            throw_from_two_blocks();
        if (_i == 0)
            jlt_unwind_to(mark);
        spend(5);
    }
    span("later", 0, 1);
    assert_figures(NULL, "thrower", 1, _i ? 25 : 20, _i ? 25 : 20);
    assert_figures(NULL, "skipped", 1, _i ? 35 : 30, 10);
    assert_figures(NULL, "catcher", 1, 35, _i ? 0 : 5);
    assert_figures(NULL, "later", 1, 1, 1);
}

TIMING_TEST(ending_twice_or_ending_nothing_is_harmless) {
    start_with_fake_clock();
    jlt_block outer = jlt_block_begin_named("TEST", "outer", 0);
    jlt_block inner = jlt_block_begin_named("TEST", "inner", 0);
    jlt_block_end(inner);
    jlt_block_end(inner);
    jlt_block_end(0);
    jlt_block_end(UINT32_MAX);
    spend(9);
    jlt_block_end(outer);
    assert_figures(NULL, "inner", 1, 0, 0);
    assert_figures(NULL, "outer", 1, 9, 9);
}

TIMING_TEST(a_reused_name_buffer_gives_two_rows) {
    start_with_fake_clock();
    char name[16] = "first";
    span(name, subject(name), 1);
    memcpy(name, "other", 6);
    span(name, subject(name), 2);
    assert_figures("first", "first", 1, 1, 1);
    assert_figures("other", "other", 1, 2, 2);
}

TIMING_TEST(a_disabled_block_leaves_its_time_with_its_parent_and_lends_its_subject) {
    start_with_fake_clock();
    jlt_subsystem_enable("COMPILE", false);
    {
        JL_TIMING(TEST, root);
        JL_TIMING_ON(COMPILE, compile, subject("f()"));
        spend(10);
        span("inside", 0, 3);
    }
    assert_figures(NULL, "compile", 0, 0, 0);
    assert_figures("f()", "inside", 1, 3, 3);
    assert_figures(NULL, "root", 1, 13, 10);
    jlt_subsystem_enable("COMPILE", true);
    jlt_block_end(jlt_block_begin_named("COMPILE", "compile", 0));
    assert_figures(NULL, "compile", 1, 0, 0);
}

TIMING_TEST(start_and_stop_take_effect_at_the_next_begin) {
    start_with_fake_clock();
    jlt_stop();
    ck_assert(!jlt_is_active() && jlt_hot_mode() == JLT_MODE_OFF);
    {
        JL_TIMING(TEST, before);
        jlt_start();
        JL_TIMING(TEST, across);
        jlt_stop();
        span("stopped", 0, 4);
    }
    assert_figures(NULL, NULL, 1, 4, 4);
    assert_figures(NULL, "across", 1, 4, 4);
}

TIMING_TEST(reset_forgets_all_but_open_blocks) {
    start_with_fake_clock();
    jlt_counter_add(jlt_counter_intern("n"), 5);
    span("old", 0, 50);
    {
        JL_TIMING(TEST, open);
        spend(1);
        jlt_reset();
        spend(2);
    }
    assert_figures(NULL, NULL, 1, 3, 3);
    jlt_snapshot *snapshot = jlt_snapshot_take();
    ck_assert_int_eq(jlt_snapshot_counter(snapshot, "n"), 0);
    jlt_snapshot_free(snapshot);
}

TIMING_TEST(work_can_be_reported_afterwards) {
    start_with_fake_clock();
    jlt_zone zone = jlt_zone_intern("TEST", "late");
    jlt_block_end_at(jlt_block_begin_at(zone, 0, 2000), 2300);
    jlt_block_end_at(jlt_block_begin_at(zone, 0, 2200), 2350);
    assert_figures(NULL, "late", 2, 350, 350);
}

TIMING_TEST(blocks_past_the_depth_limit_are_dropped_and_counted) {
    capture_stderr("warnings");
    start_with_fake_clock();
    recurse(JLT_MAX_DEPTH);
    ck_assert_uint_eq(jlt_dropped(), 0);
    recurse(JLT_MAX_DEPTH + 5);
    ck_assert_uint_eq(jlt_dropped(), 5);
    assert_figures(NULL, "recurse", 2 * JLT_MAX_DEPTH, 20 * JLT_MAX_DEPTH + 50,
                   20 * JLT_MAX_DEPTH + 50);
    ck_assert_str_eq(test_read_file("warnings"),
                     "jl_timing: blocks nest more than 4096 deep; some timings are dropped\n");
}

TIMING_TEST(ids_that_were_never_interned_are_dropped_and_counted) {
    capture_stderr("warnings");
    jlt_start();
    span("real", 0, 0);
    ck_assert_uint_eq(jlt_block_begin(12345, 0), 0);
    ck_assert_uint_eq(jlt_block_begin(UINT32_MAX, 0), 0);
    ck_assert_uint_eq(jlt_block_begin(jlt_zone_intern("TEST", "real"), 777), 0);
    jlt_counter_add(99, 1);
    ck_assert_uint_eq(jlt_dropped(), 4);
    ck_assert_uint_eq(figures(NULL, NULL).count, 1);
}

static uint64_t monotonic(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

/* The span lies between two pairs of readings, so the bounds hold on any load. */
TIMING_LOOP_TEST(the_real_clock_agrees_with_the_monotonic_one, 2) {
    if (_i)
        setenv("JL_TIMING_CLOCK", "monotonic", 1);
    jlt_start();
    span("warm", 0, 0);
    uint64_t outside = monotonic(), inside;
    {
        JL_TIMING(TEST, sleep);
        inside = monotonic();
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
        inside = monotonic() - inside;
    }
    outside = monotonic() - outside;
    ck_assert_uint_ge(figures(NULL, "sleep").total_ns, inside - inside / 100);
    ck_assert_uint_le(figures(NULL, "sleep").total_ns, outside + outside / 100);
}
