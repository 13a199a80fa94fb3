#include "export/fixture.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A month after boot, where microseconds with three decimals no longer add up as doubles. */
static _Thread_local uint64_t fake_time = 2600000000000000;

static uint64_t fake_now(void) {
    return fake_time;
}

void start(void) {
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    jlt_clock_set(fake_now);
    jlt_start();
}

void spend(uint64_t ns) {
    fake_time += ns;
}

void finish(void) {
    ck_assert_int_eq(jlt_finish(), 0);
}

jlt_block begin(const char *subsystem, const char *zone, const char *instance) {
    if (!instance)
        return jlt_block_begin_named(subsystem, zone, JLT_NO_SUBJECT);
    char *method = test_format("%.*s", (int)strcspn(instance, "("), instance);
    return jlt_block_begin_named(subsystem, zone, jlt_subject_intern(instance, method, "t.jl", 7));
}

void span(const char *subsystem, const char *zone, const char *instance, uint64_t ns) {
    jlt_block block = begin(subsystem, zone, instance);
    spend(ns);
    jlt_block_end(block);
}

const char *const hostile_names[HOSTILE_NAMES] = {
    "</script><script>alert(1)</script>",
    "<!--<script>",
    "<img src=x onerror=alert(2)>",
    "say \"a\\b\" 'c'",
    "two\nlines\r 5\u2028",
    "f(Int64; by)",
    "\x1b[2J\xc2\x9b",
    "=1+1 /* SLOT */",
    "__proto__",
};

void record_hostile_names(void) {
    start();
    for (int i = 0; i < HOSTILE_NAMES; i++) {
        const char *name = hostile_names[i];
        jlt_block block =
            jlt_block_begin_named(name, name, jlt_subject_intern(name, name, name, 1));
        spend(1000000);
        jlt_block_end(block);
    }
    span("A", "long", test_format("%0*d", JLT_MAX_NAME_BYTES, 1), 1000000);
    finish();
}

void record_past_page_limits(void) {
    start();
    for (int instance = 1; instance <= 4000; instance++) {
        jlt_block compile = begin("COMPILE", "compile", test_format("f(T%d)", instance));
        for (char zone[] = "P00"; zone[1] < '8'; zone[1]++)
            for (zone[2] = '0'; zone[2] <= '9'; zone[2]++)
                span("LLVM_OPT", zone, NULL, instance);
        jlt_block_end(compile);
    }
    finish();
}

char *stacks_of(const char *command) {
    test_output("%s >stacks", command);
    return test_output("export LC_ALL=C; awk '{ n = $NF; sub(/ [0-9]+$/, \"\"); sum[$0] += n }"
                       "END { for (s in sum) if (sum[s]) printf \"%%s %%.0f\\n\", s, sum[s] }' "
                       "stacks | sort");
}

char *browser_command(const char *script, const char *arguments) {
    test_need_program("chromium");
    test_need_program("node");
    if (access(TEST_BUILD_DIR "/readers/node_modules/speedscope", F_OK) != 0)
        test_skip("speedscope and playwright-core are missing: `make test-export` needs npm");
    return test_format("NODE_PATH=" TEST_BUILD_DIR "/readers/node_modules node " TEST_SOURCE_DIR
                       "/test/export/%s %s",
                       script, arguments);
}
