#include "hooks/julia/self_test/answers.h"

#include "jl_timing/jl_timing.h"
#include "jl_timing/known_names.h"

#include <string.h>

#define EMBED(symbol, file)                                                                        \
    __asm__(".pushsection .rodata\n.globl " #symbol "\n.hidden " #symbol "\n" #symbol              \
            ":\n.incbin \"src/hooks/julia/self_test/" file "\"\n.byte 0\n.popsection")
EMBED(answers_script, "script.jl");
EMBED(answers_package, "package.jl");

/* What is NULL matches anything. */
typedef struct answer {
    jlt_group_id group;
    const char *instance, *subsystem, *zone;
    uint64_t count;
    const char *line; /* a part of the script's line that the subject lies at */
    group_set with;   /* the answer also depends on these */
} answer;

#define SOME UINT64_MAX
#define ANSWER(group, ...) {JLT_GROUP_##group, __VA_ARGS__}
#define AT(text) .line = (text)
#define COUNT(number) .count = (number)
#define OUTER "Main.outer(Int64)"
#define INNER "Main.inner(Int64)"
#define ASKS "Main.asks(Int64)"
#define PACKAGE "[package SelfTest]"
#define CACHED "SelfTest.cached(Int64)"

static const answer of_script[] = {
    ANSWER(COLLECTIONS, "[collections]", JLT_SUBSYSTEM_GC, COUNT(SOME)),
    ANSWER(INFERENCE, OUTER, "INFERENCE", "infer", 1, AT("outer(x) =")),
    ANSWER(INFERENCE, INNER, "INFERENCE", "infer", COUNT(1)),
    ANSWER(INFERENCE, ASKS, "INFERENCE", "infer", COUNT(2)),
    ANSWER(INFERENCE, "Main.is_odd(Int64)", "INFERENCE", "infer", COUNT(1)),
    ANSWER(INFERENCE, "Main.tagged(Val{:a}, Vector{Float64})", "INFERENCE", "infer", COUNT(1)),
    ANSWER(CODEGEN, OUTER, "CODEGEN", "emit", 1, AT("outer(x) =")),
    ANSWER(CODEGEN, INNER, "CODEGEN", "emit", COUNT(1)),
    ANSWER(CODEGEN, ASKS, "CODEGEN", "emit", COUNT(2)),
    ANSWER(CODEGEN, OUTER, "LLVM_LINK", "link", COUNT(1)),
    ANSWER(CODEGEN, INNER, "LLVM_LINK", "link", COUNT(0)),
    ANSWER(PASSES, OUTER, "COMPILE", "compile", COUNT(1)),
    ANSWER(PASSES, INNER, "COMPILE", "compile", COUNT(1)),
    ANSWER(PASSES, ASKS, "COMPILE", "compile", COUNT(2)),
    ANSWER(PASSES, INNER, "LLVM_OPT", COUNT(SOME)),
    ANSWER(PASSES, INNER, "LLVM_EMIT", COUNT(SOME)),
    ANSWER(SOURCE, NULL, JLT_SUBSYSTEM_LOWERING, "lower", SOME, AT("# invalidates")),
    ANSWER(SOURCE, NULL, JLT_SUBSYSTEM_METHODS, "define", 1, AT("# invalidates")),
    ANSWER(SOURCE, NULL, JLT_SUBSYSTEM_LOWERING, JLT_ZONE_MACRO "@pauses", SOME, AT("# macro")),
    ANSWER(WAITING, NULL, JLT_SUBSYSTEM_WAITING, JLT_ZONE_IDLE, SOME, "# macro", GROUP(SOURCE)),
    ANSWER(CALLERS, "[call in Main.dispatches]", "COMPILE", "dispatch", 1, AT("# native call")),
    ANSWER(CALLERS, "[call at top level]", "COMPILE", "dispatch", 1, AT("# interpreted call")),
    ANSWER(INVALIDATION, ASKS, "COMPILE", JLT_ZONE_RECOMPILE, COUNT(SOME)),
    ANSWER(INVALIDATION, OUTER, "COMPILE", JLT_ZONE_RECOMPILE, COUNT(0)),
    ANSWER(INVALIDATION, "[definition Main.answer(Int64) in Main]", "COMPILE", "invalidation", SOME,
           AT("# invalidates")),
    ANSWER(PARSING, "[source " SCRIPT_FILE "]", JLT_SUBSYSTEM_PARSING, "parse", COUNT(SOME)),
    ANSWER(PARSING, PACKAGE, JLT_SUBSYSTEM_LOADING, "require", COUNT(SOME)),
    ANSWER(LOADING, PACKAGE, JLT_SUBSYSTEM_LOADING, JLT_ZONE_IMAGE, COUNT(1)),
    ANSWER(LOADING, PACKAGE, JLT_SUBSYSTEM_LOADING, JLT_ZONE_VERIFY, COUNT(SOME)),
    ANSWER(LOADING, PACKAGE, JLT_SUBSYSTEM_LOADING, JLT_ZONE_INIT, COUNT(1)),
    ANSWER(LOADING, "[definition Base.isreal(Int16) in SelfTest]", "COMPILE", "invalidation", SOME,
           NULL, GROUP(INVALIDATION)),
};

static const answer of_package[] = {
    ANSWER(IMAGES, JLT_PACKAGE_IMAGE, JLT_SUBSYSTEM_PACKAGE_IMAGE, "collect", COUNT(SOME)),
    ANSWER(IMAGES, JLT_PACKAGE_IMAGE, JLT_SUBSYSTEM_PACKAGE_IMAGE, "write", COUNT(SOME)),
    ANSWER(IMAGES, CACHED, "INFERENCE", "infer", SOME, NULL, GROUP(INFERENCE)),
    ANSWER(IMAGES, CACHED, "CODEGEN", "emit", SOME, NULL, GROUP(INFERENCE)),
    ANSWER(IMAGES, CACHED, "LLVM_EMIT", NULL, SOME, NULL, GROUP(INFERENCE) | GROUP(PASSES)),
};

static int line_of(const char *part) {
    int line = 1;
    for (const char *at = answers_script, *end = strstr(at, part); end && at < end; at++)
        line += *at == '\n';
    return line;
}

typedef struct tally {
    const answer *wanted;
    int line;
    uint64_t count;
} tally;

static bool matches(const char *wanted, const char *text) {
    return !wanted || strcmp(wanted, text) == 0;
}

/* A pipeline's own row is there even if no pass was seen. */
static bool count_row(const jlt_row *row, void *context) {
    tally *sum = context;
    if (matches(sum->wanted->instance, row->instance) &&
        matches(sum->wanted->subsystem, row->subsystem) && matches(sum->wanted->zone, row->zone) &&
        strcmp(row->zone, JLT_ZONE_PIPELINE) != 0 &&
        (!sum->line || (row->line == sum->line && matches(SCRIPT_FILE, basename(row->file)))))
        sum->count += row->count;
    return true;
}

static void check(const jlt_snapshot *figures, const answer *wanted, trial_result *result) {
    tally sum = {wanted, wanted->line ? line_of(wanted->line) : 0, 0};
    if (jlt_snapshot_each(figures, JLT_BY_CELL, count_row, &sum) != 0)
        result->outcome = TRIAL_VOID;
    if (wanted->count == SOME ? sum.count > 0 : sum.count == wanted->count)
        return;
    result->answers.kept &= ~(1U << wanted->group);
    snprintf(result->answers.causes[wanted->group], CAUSE_BYTES, "it %s %s%s%s%s%s",
             sum.count ? "miscounted" : "missed", wanted->subsystem, wanted->zone ? " " : "",
             wanted->zone ? wanted->zone : "", wanted->instance ? " of " : "",
             wanted->instance ? wanted->instance : "");
}

static bool add_compile_time(const jlt_row *row, void *sum) {
    if (strcmp(row->instance, JLT_START_UP) != 0 &&
        (matches("INFERENCE", row->subsystem) || matches("CODEGEN", row->subsystem) ||
         strncmp(row->subsystem, "LLVM_", strlen("LLVM_")) == 0))
        *(uint64_t *)sum += row->self_ns;
    return true;
}

/* They agree within a few per cent. The margin is wide, so that a busy machine cannot fail it. */
static bool agrees_with_julia(const jlt_snapshot *figures, group_set installed) {
    const group_set all_phases = GROUP(INFERENCE) | GROUP(CODEGEN);
    uint64_t ours = 0,
             julias = (uint64_t)jlt_snapshot_counter(figures, JLT_COUNTER_JULIA_COMPILE_NS);
    jlt_snapshot_each(figures, JLT_BY_CELL, add_compile_time, &ours);
    return !(installed & GROUP(COLLECTIONS)) ||
           (julias && ours <= 2 * julias &&
            ((installed & all_phases) != all_phases || julias <= 2 * ours));
}

trial_result answers_check(group_set installed, bool is_worker) {
    jlt_snapshot *figures = jlt_snapshot_take();
    trial_result result = {
        figures ? TRIAL_FINISHED : TRIAL_VOID, "memory ran out", {.kept = installed}};
    const answer *answers = is_worker ? of_package : of_script;
    size_t count = (is_worker ? sizeof of_package : sizeof of_script) / sizeof *answers;
    for (const answer *each = answers; figures && each < answers + count; each++)
        if (result.answers.kept & 1U << each->group && !(each->with & ~result.answers.kept))
            check(figures, each, &result);
    /* After a wrong answer there is another trial, without that group. */
    if (result.outcome == TRIAL_FINISHED && result.answers.kept == installed && !is_worker &&
        !agrees_with_julia(figures, installed))
        result = (trial_result){TRIAL_BROKEN, "the times did not add up to Julia's own total", {0}};
    jlt_snapshot_free(figures);
    return result;
}
