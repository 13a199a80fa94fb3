/* Which row gets the time. */
#include "pipeline/fixture.h"

#include <llvm-c/Linker.h>
#include <pthread.h>
#include <string.h>

#define WARNING_PASS "WarnMissedTransformationsPass"
#define FRAME_PASS "Prologue/Epilogue Insertion & Frame Finalization"

enum { DELAY = 1000000 };

static uint64_t now = 1;

static uint64_t still_clock(void) {
    return now;
}

static uint64_t ticking_clock(void) {
    return now += 10;
}

static void delay(LLVMDiagnosticInfoRef diagnostic, void *context) {
    (void)context;
    if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSWarning)
        now += DELAY;
}

/* Starts recording on a clock that moves only inside the two passes that warn about @loud. */
static unit plant_delay(void) {
    jlt_clock_set(still_clock);
    jlt_start();
    unit u = unit_parse(two_loops);
    LLVMContextSetDiagnosticHandler(u.context, delay, NULL);
    return u;
}

TIMING_TEST(figures_are_exact_under_an_injected_clock) {
    unit u = unit_parse(two_loops);
    jlt_clock_set(ticking_clock);
    jlt_start();
    unit_optimise(&u, "function(no-op-function,require<domtree>,no-op-function)");
    ck_assert_uint_eq(figures("sum", "LLVM_OPT", "NoOpFunctionPass").count, 2);
    ck_assert_uint_eq(figures("sum", "LLVM_OPT", "NoOpFunctionPass").self_ns, 20);
    ck_assert_uint_eq(figures("loud", "LLVM_ANALYSIS", "DominatorTreeAnalysis").total_ns, 10);
    /* The manager holds three passes and one analysis, which read the clock twice each. */
    ck_assert_uint_eq(figures("sum", "LLVM_OPT", "pipeline").total_ns, 90);
    ck_assert_uint_eq(figures("sum", "LLVM_OPT", "pipeline").self_ns, 40);
    ck_assert_uint_eq(figures(NULL, NULL, NULL).self_ns,
                      figures("[module m]", "LLVM_OPT", "pipeline").total_ns);
    unit_free(&u);
}
END_TEST

TIMING_TEST(a_manager_is_a_block_only_where_that_moves_time) {
    jlt_start();
    unit u = unit_parse(two_loops);
    unit_optimise(&u, "function(function(no-op-function),loop(no-op-loop))");
    ck_assert_uint_eq(figures("[module m]", "LLVM_OPT", "pipeline").count, 1);
    ck_assert_uint_eq(figures("sum", "LLVM_OPT", "pipeline").count, 1);
    ck_assert_uint_eq(figures("sum", "LLVM_OPT", "NoOpLoopPass").count, 1);
    unit_free(&u);
}
END_TEST

TIMING_TEST(what_the_back_end_does_between_passes_is_the_functions_pipeline) {
    unit u = unit_parse(two_loops);
    jlt_clock_set(ticking_clock);
    jlt_start();
    unit_emit(&u);
    jlt_row all = figures("sum", "LLVM_EMIT", NULL),
            between = figures("sum", "LLVM_EMIT", "pipeline");
    uint64_t passes = all.count - between.count;
    ck_assert_uint_gt(passes, 50);
    /* Each pass reads the clock twice, so there is a gap before each, and one after the last. */
    ck_assert_uint_eq(all.self_ns - between.self_ns, 10 * passes);
    ck_assert_uint_eq(between.self_ns, 10 * (passes + between.count));
    ck_assert_uint_eq(between.total_ns, all.self_ns);
    unit_free(&u);
}
END_TEST

TIMING_TEST(a_delay_in_an_ir_pass_shows_in_its_row_alone) {
    unit u = plant_delay();
    unit_optimise(&u, "function(instcombine,transform-warning,simplifycfg)");
    ck_assert_uint_eq(figures("loud", "LLVM_OPT", WARNING_PASS).self_ns, DELAY);
    ck_assert_uint_eq(figures("sum", "LLVM_OPT", WARNING_PASS).count, 1);
    ck_assert_uint_eq(figures(NULL, NULL, NULL).self_ns, DELAY);
    unit_free(&u);
}
END_TEST

TIMING_TEST(a_delay_in_a_back_end_pass_shows_in_its_row_alone) {
    unit u = plant_delay();
    unit_emit(&u);
    ck_assert_uint_eq(figures("loud", "LLVM_EMIT", FRAME_PASS).self_ns, DELAY);
    ck_assert_uint_eq(figures("sum", "LLVM_EMIT", FRAME_PASS).count, 1);
    ck_assert_uint_eq(figures(NULL, NULL, NULL).self_ns, DELAY);
    ck_assert_uint_eq(figures("[module m]", "LLVM_EMIT", "pipeline").total_ns, DELAY);
    unit_free(&u);
}
END_TEST

TIMING_TEST(every_kind_of_unit_finds_its_subject) {
    jlt_start();
    unit u = unit_parse(two_loops);
    unit_optimise(&u, "globaldce,cgscc(function-attrs),function(loop-mssa(licm))");
    unit_emit(&u);
    ck_assert_uint_eq(figures("[module m]", "LLVM_OPT", "GlobalDCEPass").count, 1);
    ck_assert_uint_eq(figures("sum", "LLVM_OPT", "PostOrderFunctionAttrsPass").count, 1);
    ck_assert_uint_eq(figures("sum", "LLVM_OPT", "LICMPass").count, 1);
    ck_assert_uint_eq(figures("[module m]", "LLVM_EMIT", "Pre-ISel Intrinsic Lowering").count, 1);
    ck_assert_uint_eq(figures("sum", "LLVM_EMIT", "Loop Strength Reduction").count, 1);
    ck_assert_uint_eq(figures("sum", "LLVM_EMIT", "Live Variable Analysis").count, 1);
    unit_free(&u);
}
END_TEST

TIMING_TEST(a_module_with_one_instance_is_charged_to_it) {
    jlt_start();
    unit u = unit_parse("define available_externally i32 @callee() { ret i32 1 }\n"
                        "define i32 @only() { %r = call i32 @callee()\n ret i32 %r }\n");
    unit_optimise(&u, "default<O2>");
    unit_emit(&u);
    ck_assert_uint_gt(figures("only", "LLVM_OPT", "GlobalOptPass").count, 0);
    ck_assert_uint_eq(figures("only", NULL, NULL).count, figures(NULL, NULL, NULL).count);
    unit_free(&u);
}
END_TEST

TIMING_TEST(a_pass_that_deletes_its_loop_still_ends) {
    unit u = plant_delay();
    LLVMModuleRef loud = u.module;
    u.module = parse_ir(u.context, "define void @idle() mustprogress {\n"
                                   "entry: br label %loop\n"
                                   "loop: %i = phi i32 [0, %entry], [%next, %loop]\n"
                                   "  %next = add i32 %i, 1\n"
                                   "  %more = icmp slt i32 %next, 100\n"
                                   "  br i1 %more, label %loop, label %done\n"
                                   "done: ret void }\n");
    ck_assert(!LLVMLinkModules2(u.module, loud));
    unit_optimise(&u, "function(loop(loop-deletion,no-op-loop),transform-warning)");
    ck_assert_uint_eq(figures("idle", "LLVM_OPT", "LoopDeletionPass").count, 1);
    ck_assert_uint_eq(figures("idle", "LLVM_OPT", "NoOpLoopPass").count, 0);
    /* Had a block stayed open, the later delay would be inside it. */
    ck_assert_uint_eq(figures("loud", "LLVM_OPT", WARNING_PASS).self_ns, DELAY);
    ck_assert_uint_eq(figures("idle", "LLVM_OPT", "pipeline").total_ns, 0);
    unit_free(&u);
}
END_TEST

TIMING_TEST(a_function_that_is_inlined_and_deleted_keeps_its_rows) {
    jlt_start();
    unit u = unit_parse("define internal i32 @gone() { ret i32 1 }\n"
                        "define i32 @stays() { %r = call i32 @gone()\n ret i32 %r }\n");
    unit_optimise(&u, "cgscc(inline,function(instcombine))");
    ck_assert_ptr_null(LLVMGetNamedFunction(u.module, "gone"));
    ck_assert_uint_eq(figures("gone", "LLVM_OPT", "InstCombinePass").count, 1);
    ck_assert_uint_eq(figures("stays", "LLVM_OPT", "InstCombinePass").count, 1);
    unit_free(&u);
}
END_TEST

static void rename_loud(LLVMDiagnosticInfoRef diagnostic, void *module) {
    (void)diagnostic;
    LLVMSetValueName2(LLVMGetNamedFunction(module, "loud"), "calm", strlen("calm"));
}

TIMING_TEST(a_new_name_at_an_old_address_gets_its_own_row) {
    jlt_start();
    unit u = unit_parse(two_loops);
    LLVMContextSetDiagnosticHandler(u.context, rename_loud, u.module);
    unit_optimise(&u, "function(no-op-function,transform-warning),function(no-op-function)");
    ck_assert_uint_eq(figures("loud", "LLVM_OPT", "NoOpFunctionPass").count, 1);
    ck_assert_uint_eq(figures("calm", "LLVM_OPT", "NoOpFunctionPass").count, 1);
    unit_free(&u);
}
END_TEST

static void compile_another(LLVMDiagnosticInfoRef diagnostic, void *inner) {
    delay(diagnostic, NULL);
    unit_emit(inner);
}

TIMING_TEST(a_pipeline_may_start_inside_a_block_and_inside_a_pass) {
    unit inner = plant_delay(), outer = unit_parse(two_loops);
    LLVMContextSetDiagnosticHandler(outer.context, compile_another, &inner);
    jlt_subject host = jlt_subject_intern("host", NULL, NULL, 0);
    {
        JL_TIMING_ON(COMPILE, compile, host);
        now += 5;
        unit_optimise(&outer, "transform-warning");
        ck_assert_uint_eq(jlt_subject_current(), host);
        now += 2;
    }
    ck_assert_uint_eq(figures("host", NULL, NULL).self_ns, 7);
    ck_assert_uint_eq(figures("host", "COMPILE", "compile").total_ns, 2 * DELAY + 7);
    ck_assert_uint_eq(figures("loud", "LLVM_OPT", WARNING_PASS).total_ns, 2 * DELAY);
    ck_assert_uint_eq(figures("loud", "LLVM_OPT", WARNING_PASS).self_ns, DELAY);
    ck_assert_uint_eq(figures("loud", "LLVM_EMIT", FRAME_PASS).self_ns, DELAY);
    ck_assert_uint_eq(figures(NULL, NULL, NULL).self_ns, 2 * DELAY + 7);
    unit_free(&inner);
    unit_free(&outer);
}
END_TEST

static void *compile_two_loops(void *unused) {
    unit u = unit_parse(two_loops);
    unit_optimise(&u, "default<O2>");
    unit_emit(&u);
    unit_free(&u);
    return unused;
}

TIMING_TEST(eight_threads_count_what_a_serial_run_counts) {
    enum { THREADS = 8 };
    pthread_t threads[THREADS];
    jlt_start();
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, compile_two_loops, NULL), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    const char *together = all_counts(1);
    test_assert_contains(together, "sum LLVM_OPT GVNPass 8\n");
    jlt_reset();
    compile_two_loops(NULL);
    ck_assert(strcmp(together, all_counts(THREADS)) == 0);
    ck_assert_uint_eq(jlt_dropped(), 0);
}
END_TEST
