/*
 * A plain C host: it compiles postfix formulas to bytecode, and reports errors with longjmp.
 *
 *     JL_TIMING_CSV=- ./host
 *     JL_TIMING_PROFILE=host.jlt ./host && jlt report host.jlt
 */
#include <jl_timing.h>

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

typedef struct formula {
    const char *instance, *method, *source;
    char code[32];
    size_t size;
} formula;

static jmp_buf on_error;

static void parse(formula *f) {
    JL_TIMING(PARSING, parse); /* until the scope ends; the subject is the enclosing block's */
    for (const char *at = f->source; *at && f->size < sizeof f->code; at++)
        if (*at != ' ')
            f->code[f->size++] = *at;
}

static void check(const formula *f) {
    JL_TIMING(INFERENCE, check);
    int depth = 0;
    for (size_t i = 0; i < f->size; i++) {
        depth += strchr("+-*", f->code[i]) ? -1 : 1;
        if (depth < 1)
            longjmp(on_error, 1);
    }
}

static void compile(formula *f) {
    /* The last argument is evaluated only while something records or traces. */
    JL_TIMING_ON(COMPILE, compile, jlt_subject_intern(f->instance, f->method, "formulas", 0));
    parse(f);
    check(f);
    jlt_counter_add(jlt_counter_intern("bytecode bytes"), (int64_t)f->size);
}

static bool try_compile(formula *f) {
    const jlt_mark mark = jlt_mark_get();
    if (setjmp(on_error)) {
        jlt_unwind_to(mark); /* ends the two blocks that the jump skipped */
        return false;
    }
    compile(f);
    return true;
}

int main(void) {
    formula formulas[] = {
        {.instance = "square(Int)", .method = "square", .source = "x x *"},
        {.instance = "broken(Int)", .method = "broken", .source = "x +"},
        {.instance = "square(Float)", .method = "square", .source = "x x *"},
    };
    for (size_t i = 0; i < sizeof formulas / sizeof *formulas; i++)
        printf("%s: %s\n", formulas[i].instance,
               try_compile(&formulas[i]) ? "compiled" : "an operand is missing");

    /* A host's own tests can assert on the figures. */
    jlt_verdict verdict = jlt_expect_compiles("square", 2);
    if (verdict.holds)
        puts(verdict.message);
    return 0;
}
