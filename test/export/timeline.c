/* Records what each scenario of timeline.js expects, and lets it drive the page in Chromium. */
#include "export/fixture.h"

#include <pthread.h>

#define MS UINT64_C(1000000)

static void drive(const char *scenario, const char *inputs) {
    test_output(EXPORT "html -o t.html %s", inputs);
    test_output("%s", browser_command("timeline.js", test_format("%s t.html", scenario)));
}

static void *wait_then_nest(void *unused) {
    jlt_thread_describe("helper", 0);
    spend(100 * MS);
    span("WAITING", "lock", NULL, 300 * MS);
    jlt_block outermost = begin("INFERENCE", "infer", "deep()");
    for (int depth = 1; depth < 30; depth++)
        begin("INFERENCE", "infer", test_format("deep(%d)", depth));
    spend(100 * MS);
    jlt_block_end(outermost);
    return unused;
}

/*
 * In a second: f() to 400 ms, with a pass from 100 to 300; nothing to 600; then two long names that
 * begin alike. A second thread waits from 100 to 400 ms, and then nests 30 deep.
 */
static void record_threads(void) {
    start();
    jlt_block compile = begin("COMPILE", "compile", "f()");
    spend(100 * MS);
    span("LLVM_OPT", "GVNPass", NULL, 200 * MS);
    spend(100 * MS);
    jlt_block_end(compile);
    spend(200 * MS);
    for (int i = 1; i <= 2; i++)
        span("COMPILE", "compile", test_format("</script>g(%0188dé%0300d)", 0, i), 200 * MS);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, wait_then_nest, NULL), 0);
    pthread_join(thread, NULL);
    finish();
}

TIMING_TEST(the_timeline_draws_threads_and_follows_pointer_keys_and_address) {
    record_threads();
    drive("threads", "t.jlt");
}

TIMING_TEST(the_timeline_of_a_build_marks_what_it_waited_on) {
    test_need_program("make");
    test_write_file("Makefile", "all: a b\n\t./last 0.2\na:\n\t./slow 1.5\nb:\n\t./quick 0.3\n");
    test_output("for name in slow quick last; do ln -s $(command -v sleep) $name; done; "
                "MAKEFLAGS= " TEST_JLT " record --profile t.jlt -- make -j2");
    drive("build", "t.jlt");
}

TIMING_TEST(the_timeline_merges_short_spans_and_keeps_inputs_apart) {
    start();
    for (int i = 0; i < 200000; i++) {
        span("A", "short", NULL, 1000);
        spend(i == 99999 ? 200 * MS : 3000);
    }
    begin("A", "stuck", "h()");
    span("A", "inner", NULL, 100 * MS);
    test_output("cp t.jlt running.jlt");
    test_write_file("trace.json", "{\"traceEvents\":[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":5,"
                                  "\"dur\":7000,\"name\":\"ExecuteCompiler\"}]}");
    test_output(EXPORT "csv -o t.csv running.jlt && " EXPORT "html -o csv.html t.csv");
    drive("inputs", "running.jlt trace.json");
}
