/* Records what each scenario of diff_page.js expects, and lets it drive the page in Chromium. */
#include "export/fixture.h"

#include <sys/wait.h>
#include <unistd.h>

enum { MS = 1000000 };

/* A process records once. */
static void record_apart(const char *path, void (*record)(int), int variant) {
    pid_t child = fork();
    if (child == 0) {
        record(variant);
        _exit(0);
    }
    int status;
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
    test_output("mv t.jlt %s", path);
}

static void drive(const char *scenario) {
    test_output("%s", browser_command("diff_page.js", test_format("%s " TEST_JLT, scenario)));
}

/* Runs 0 to 2 are old, and 3 to 5 new. */
static void record_run(int run) {
    bool is_new = run >= 3;
    uint64_t jitter = (uint64_t)(run % 3) * MS;
    start();
    jlt_block compile = begin("COMPILE", "compile", is_new ? "Main.#7#8()" : "Main.#3#4()");
    span("INFERENCE", "infer", NULL, (is_new ? 300UL : 100UL) * MS + jitter);
    span("WAITING", "lock", NULL, 900UL * MS);
    span("INFERENCE", "infer", is_new ? "fresh()" : "vanished()", (is_new ? 20UL : 60UL) * MS);
    jlt_block_end(compile);
    span("LLVM_OPT", "GVNPass", "noisy()", (is_new ? 12UL : 10UL) * MS + 9 * jitter);
    for (int i = 1; i <= 25; i++)
        span("LLVM_OPT", "SROAPass", test_format("f(T%d)", i), (is_new ? 1000UL : 2000UL) * i);
    finish();
}

TIMING_TEST(the_page_has_the_figures_of_the_terminal_and_its_view_in_the_address) {
    for (int run = 0; run < 6; run++)
        record_apart(test_format("%s%d.jlt", run < 3 ? "old" : "new", run % 3), record_run, run);
    drive("runs");
}

static void record_extreme(int hostile) {
    if (hostile) {
        record_hostile_names();
        return;
    }
    start();
    for (int i = 1; i <= 12000; i++)
        span("LLVM_OPT", "GVNPass", test_format("f(T%d)", i), 1000UL * i);
    finish();
}

TIMING_TEST(hostile_names_stay_text_and_large_inputs_keep_their_sums) {
    record_apart("large.jlt", record_extreme, false);
    record_apart("'<b>hostile.jlt'", record_extreme, true);
    drive("extremes");
}
