/* Records what each scenario of page.js expects, and lets it drive the page in Chromium. */
#include "export/fixture.h"

static void drive(const char *scenario, const char *inputs) {
    test_output(EXPORT "html -o t.html %s", inputs);
    test_output("%s", browser_command("page.js", test_format("%s t.html", scenario)));
}

/* f(T1) to f(T20) take 1 to 20 ms in one pass. g() has 90 ms of passes and 100 ms of inference. */
static void record_compiles(void) {
    start();
    for (int i = 1; i <= 20; i++)
        span("LLVM_OPT", "GVNPass", test_format("f(T%d)", i), i * 1000000UL);
    jlt_block compile = begin("COMPILE", "compile", "g()");
    span("INFERENCE", "infer", NULL, 100000000);
    for (int i = 0; i < 10; i++)
        span("LLVM_OPT", "SROAPass", NULL, i ? 1000000 : 81000000);
    jlt_block_end(compile);
    finish();
}

TIMING_TEST(the_views_answer_to_mouse_and_keyboard) {
    record_compiles();
    drive("views", "t.jlt");
}

TIMING_TEST(waiting_is_in_no_row_and_a_package_is_no_instance) {
    start();
    jlt_block compile = begin("COMPILE", "compile", "f()");
    span("INFERENCE", "infer", NULL, 30000000);
    span("WAITING", "lock", NULL, 500000000);
    jlt_block_end(compile);
    span("LOADING", "image", "[package P]", 10000000);
    span("WAITING", "idle", "[start-up]", 100000000);
    finish();
    drive("waiting", "t.jlt");
}

TIMING_TEST(subsystems_differ_in_colour_and_headers_set_the_scale_of_heat) {
    start();
    for (int i = 1; i <= 24; i++)
        span(test_format("S%d", i), "work", i == 1 ? "f()" : "[header a.h]", i * 1000000UL);
    finish();
    drive("colours", "t.jlt");
}

TIMING_TEST(hostile_names_stay_text) {
    record_hostile_names();
    drive("hostile", "t.jlt");
}

TIMING_TEST(a_page_past_its_limits_keeps_every_instance_and_the_sums) {
    record_past_page_limits();
    drive("large", "t.jlt");
}

TIMING_TEST(the_page_of_a_csv_says_what_it_lacks) {
    record_compiles();
    test_output(EXPORT "csv -o t.csv t.jlt");
    test_assert_contains(test_run(EXPORT "html -o t.html t.csv").err,
                         "t.csv: a CSV has no nesting");
    drive("csv", "t.csv");
}
