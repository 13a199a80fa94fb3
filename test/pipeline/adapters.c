/* The adapter for a linked LLVM and the one for a host's LLVM give the same rows. */
#include "passes/llvm_abi.h"
#include "pipeline/fixture.h"

#include <llvm/Config/llvm-config.h>

#define HOOKED                                                                                     \
    "JL_TIMING_CSV=hooked.csv LD_PRELOAD=" TEST_BUILD_DIR "/test/tool_hooks.so " TEST_LLVM_BINDIR

static void write_input(const char *triple) {
    test_write_file("in.c", "static int twice(int x) { return 2 * x; }\n"
                            "int odd(int n);\n"
                            "int even(int n) { return n ? odd(n - 1) + twice(n) : 1; }\n"
                            "int odd(int n) { return n ? even(n - 1) * 3 : 0; }\n"
                            "void fill(long *p, long n) {\n"
                            "    for (long i = 0; i < n; i++) p[i] = i * i; }\n");
    test_output(CLANG UNOPTIMISED "--target=%s -nogpulib -w -fPIC -c in.c -o in.bc", triple);
}

/*
 * The names and count of each row, managers included. Only the number of timers differs, which
 * shows in the module's own `pipeline`.
 */
static char *assert_same_rows(const char *subsystems) {
    test_output(
        "for csv in t hooked; do grep -E ',(%s),' $csv.csv | grep -v '^.module.*,pipeline,' "
        "| sed -E 's/(,[0-9]+){7}$//' >$csv.rows; done; diff t.rows hooked.rows >&2",
        subsystems);
    ck_assert_str_eq(
        test_run("grep -E ',LLVM_(OPT|EMIT),\"?[^,<]*Pass ?(Manager|Adaptor)[,<]' t.rows").out, "");
    return test_read_file("t.rows");
}

TIMING_TEST(both_adapters_agree_on_ir_passes_and_their_managers) {
    write_input("x86_64-linux-gnu");
    test_output(OPT CSV "--emit none in.bc");
    test_output(HOOKED "/opt -O2 in.bc -o hooked.bc");
    test_output(TEST_LLVM_BINDIR "/opt -O2 in.bc -o plain.bc && cmp plain.bc hooked.bc");
    test_output("sed -i /,BitcodeWriterPass,/d hooked.csv");
    const char *rows = assert_same_rows("LLVM_OPT|LLVM_ANALYSIS");
    test_assert_contains(rows, "\nfill,fill,,0,LLVM_OPT,pipeline,");
    test_assert_contains(rows, "\nfill,fill,,0,LLVM_OPT,LICMPass,");
    test_assert_contains(rows, "\ntwice,twice,,0,LLVM_OPT,InlinerPass,");
}
END_TEST

/* AMDGPU's back end has managers for the call graph and for regions too. */
static const char *const triples[] = {"x86_64-linux-gnu", "amdgcn-amd-amdhsa"};

TIMING_LOOP_TEST(both_adapters_agree_on_back_end_passes_and_their_managers, 2) {
    write_input(triples[_i]);
    const char *llc = "/llc -O2 -relocation-model=pic -filetype=obj -disable-verify in.bc";
    test_output(OPT CSV "--passes verify in.bc");
    test_output(HOOKED "%s -o hooked.o", llc);
    test_output(TEST_LLVM_BINDIR "%s -o plain.o && cmp plain.o hooked.o", llc);
    const char *rows = assert_same_rows("LLVM_EMIT");
    test_assert_contains(rows, "\nfill,fill,,0,LLVM_EMIT,pipeline,");
    test_assert_contains(rows, "\nfill,fill,,0,LLVM_EMIT,Loop Strength Reduction,1\n");
}
END_TEST

TEST(objects_that_are_not_laid_out_as_expected_are_left_alone) {
    static const void *const zeros[512];
    const void *callbacks[512] = {0};
    const jlt_pass_callbacks ours = {.version = jlt_llvm_version_find(LLVM_VERSION_MAJOR),
                                     .module_type = {&ours},
                                     .function_type = {&ours}};
    ck_assert_ptr_nonnull(ours.version);
    ck_assert(!jlt_pass_callbacks_add(&ours, (void *)callbacks));
    for (size_t i = 0; i < sizeof callbacks / sizeof *callbacks; i++)
        ck_assert_ptr_null(callbacks[i]);

    /* A pass whose manager does not list it. */
    const void *resolver[] = {NULL, NULL, NULL, (const void *)zeros};
    const void *pass[] = {(const void *)zeros, (const void *)resolver, NULL, NULL};
    jlt_pass_timer timer;
    jlt_pass_timer_begin(&timer, JLT_PASS_EMIT, (jlt_pass_subjects){0}, jlt_now());
    ck_assert(!jlt_back_end_time_passes(&(jlt_pass_slots){0}, (void *)pass));
    jlt_pass_timer_end(&timer);
    ck_assert_ptr_eq(pass[0], (const void *)zeros);
}
END_TEST

TIMING_TEST(passes_that_nest_too_deep_count_with_their_parent) {
    jlt_start();
    jlt_mark before = jlt_mark_get();
    jlt_pass_timer timer;
    jlt_pass_timer_begin(&timer, JLT_PASS_OPT, (jlt_pass_subjects){0}, jlt_now());
    for (int i = 0; i < 2 * JLT_MAX_PASS_DEPTH; i++)
        jlt_pass_enter(&timer, JLT_PASS_OPT, "DeepPass", 8, NULL);
    for (int i = 0; i < 2 * JLT_MAX_PASS_DEPTH; i++)
        jlt_pass_leave(&timer);
    ck_assert_uint_eq(figures(NULL, "LLVM_OPT", "DeepPass").count, JLT_MAX_PASS_DEPTH - 1);
    jlt_pass_timer_end(&timer);
    ck_assert_uint_eq(jlt_mark_get(), before);
}
END_TEST
