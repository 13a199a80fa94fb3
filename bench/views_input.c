/* views_input INSTANCES PROFILE: compiles in chains of ten, each with a cause, a size and passes.
 */
#include "jl_timing.h"

enum { PASSES = 10, CHAIN = 10, METHODS = 100 };

static uint64_t clock_ns = 1;

static uint64_t read_clock(void) {
    return clock_ns;
}

static void compile(uint64_t id) {
    char instance[64], method[32], pass[32];
    snprintf(method, sizeof method, "Main.f%d", (int)(id % METHODS));
    snprintf(instance, sizeof instance, "%s(Val{%llu})", method, (unsigned long long)id);
    jlt_subject trigger = jlt_subject_current();
    jlt_subject subject = jlt_subject_intern(instance, method, "f.jl", 1);
    jlt_block_begin_named("COMPILE", "compile", subject);
    jlt_compile_set_cause(subject, JLT_REASON_FIRST_CALL, NULL, trigger, "f.jl", 2);
    jlt_compile_set_ir_size(subject, id % 997 + 1, id % 499 + 1);
    for (uint64_t i = 0; i < PASSES; i++) {
        snprintf(pass, sizeof pass, "Pass%d", (int)i);
        jlt_block block = jlt_block_begin_named("LLVM_OPT", pass, JLT_NO_SUBJECT);
        /* The first instance is far out of line, so that every pass is judged. */
        clock_ns += id ? (id * 7919 + i * 104729) % 100000 : 1000000000000;
        jlt_block_end(block);
    }
}

int main(int argc, char **argv) {
    jlt_clock_set(read_clock);
    if (argc != 3 || jlt_profile_set_path(argv[2]) != 0)
        return 2;
    jlt_mark outside = jlt_mark_get();
    for (uint64_t id = 0, count = strtoull(argv[1], NULL, 10); id < count; id++) {
        if (id % CHAIN == 0)
            jlt_unwind_to(outside);
        compile(id);
    }
    return jlt_finish() != 0;
}
