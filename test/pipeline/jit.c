#include "pipeline/jit.h"

#include "pipeline/fixture.h"

#include <stdlib.h>

typedef int64_t unary(int64_t);

static char *error;

static jlt_jit *create(jlt_jit_options options) {
    jlt_jit *jit = jlt_jit_create(&options, &error);
    ck_assert_msg(jit, "%s", error);
    return jit;
}

static unary *compile(jlt_jit *jit, const char *symbol, const char *ir) {
    LLVMModuleRef blank = jlt_jit_module_create(jit, "blank");
    LLVMModuleRef module = parse_ir(jlt_jit_context(jit), ir);
    LLVMSetTarget(module, LLVMGetTarget(blank));
    LLVMSetDataLayout(module, LLVMGetDataLayoutStr(blank));
    LLVMDisposeModule(blank);
    jlt_subject subject = jlt_subject_intern(test_format("Main.%s(Int64)", symbol), NULL, NULL, 0);
    return (unary *)jlt_jit_compile(jit, module, symbol, subject, &error);
}

#ifdef __clang__
__attribute__((no_sanitize("function")))
#endif
static int64_t call(unary *code, int64_t argument) {
    return code(argument);
}

static void assert_error(const char *part) {
    test_assert_contains(error, part);
    free(error);
}

static int64_t triple(int64_t x) {
    return 3 * x;
}

static const char with_copy[] = "define internal i64 @copy(i64 %x) { ret i64 %x }\n"
                                "define i64 @f(i64 %x) { %r = call i64 @copy(i64 %x)\n"
                                "  ret i64 %r }\n";

LOOP_TEST(code_calls_the_host_libc_and_earlier_modules, 4) {
    jlt_start();
    jlt_jit *jit = create((jlt_jit_options){.level = _i});
    ck_assert(jlt_jit_define(jit, "triple", (void *)triple, &error));
    ck_assert_ptr_nonnull(compile(jit, "f", with_copy));
    unary *g = compile(jit, "g",
                       "declare i64 @f(i64)\ndeclare i64 @triple(i64)\ndeclare i64 @labs(i64)\n"
                       "define i64 @g(i64 %x) { %a = call i64 @f(i64 %x)\n"
                       "  %b = call i64 @triple(i64 %a)\n"
                       "  %c = call i64 @labs(i64 %b) nobuiltin\n  ret i64 %c }\n");
    ck_assert_msg(g, "%s", error);
    ck_assert_int_eq(call(g, -14), 42);
    ck_assert_ptr_eq(jlt_jit_lookup(jit, "g", &error), (void *)g);
    jlt_jit_free(jit);
}
END_TEST

TIMING_TEST(the_instance_pays_for_its_module_but_not_for_the_warm_up) {
    jlt_start();
    jlt_jit *jit = create((jlt_jit_options){.level = 2, .passes = "instcombine"});
    ck_assert_str_eq(all_counts(1), " LLVM_INIT warm_up 1\n");
    jlt_reset();
    ck_assert_ptr_nonnull(compile(jit, "f", with_copy));
    const char *f = "Main.f(Int64)";
    ck_assert_uint_eq(figures(f, "LLVM_OPT", "InstCombinePass").count, 2);
    ck_assert_uint_eq(figures(f, "LLVM_EMIT", "Live Variable Analysis").count, 2);
    ck_assert_uint_eq(figures(f, "LLVM_LINK", NULL).count, 1);
    ck_assert_uint_eq(figures(f, NULL, NULL).count, figures(NULL, NULL, NULL).count);
    jlt_jit_free(jit);
}
END_TEST

TEST(no_timing_records_nothing) {
    jlt_start();
    jlt_jit *jit = create((jlt_jit_options){.level = 2, .no_timing = true});
    ck_assert_ptr_nonnull(compile(jit, "f", with_copy));
    ck_assert_str_eq(all_counts(1), "");
    jlt_jit_free(jit);
}
END_TEST

TEST(bad_options_are_refused_at_creation) {
    ck_assert_ptr_null(jlt_jit_create(&(jlt_jit_options){.passes = "nonsense"}, &error));
    assert_error("'nonsense'");
    ck_assert_ptr_null(jlt_jit_create(&(jlt_jit_options){.level = 4}, &error));
    assert_error("level 4");
}
END_TEST

TEST(errors_are_messages_and_the_jit_goes_on) {
    jlt_jit *jit = create((jlt_jit_options){.level = 2});
    ck_assert_ptr_null(compile(jit, "a", "define i64 @a() { %x = add i64 %x, 1\n ret i64 %x }"));
    assert_error("invalid IR");
    ck_assert_ptr_null(compile(jit, "b",
                               "declare void @absent()\n"
                               "define void @b() { call void @absent()\n ret void }"));
    assert_error("absent");
    ck_assert_ptr_null(
        compile(jit, "c", "define void @c() { call void asm \"no_opcode\", \"\"()\n ret void }"));
    assert_error("no_opcode");
    unary *f = compile(jit, "f", with_copy);
    ck_assert_msg(f, "%s", error);
    ck_assert_ptr_null(compile(jit, "f", with_copy));
    assert_error("definition of symbol 'f'");
    ck_assert(!jlt_jit_define(jit, "f", (void *)triple, &error));
    assert_error("definition of symbol 'f'");
    ck_assert_int_eq(call(f, 7), 7);
    jlt_jit_free(jit);
}
END_TEST
