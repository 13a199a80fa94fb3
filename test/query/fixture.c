#include "query/fixture.h"

#include "jl_timing/jl_timing.h"
#include "jl_timing/names.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static uint64_t now = 1000;

static uint64_t read_clock(void) {
    return now;
}

static void record_span(const span *each) {
    char *method = strndup(each->instance, strcspn(each->instance, "("));
    jlt_subject subject =
        jlt_subject_intern(each->instance, each->method ?: method, each->file, each->line);
    free(method);
    if (each->package)
        jlt_subject_add_attribute(subject, JLT_ATTRIBUTE_PACKAGE, each->package);
    if (each->fact[0])
        jlt_fact_add(each->fact[0], each->fact[1]);
    jlt_block block =
        each->pass ? jlt_block_begin_named(each->subsystem ?: "LLVM_OPT", each->pass, subject)
                   : jlt_block_begin_named("COMPILE", "compile", subject);
    if (each->trigger) {
        jlt_compile_set_cause(subject, JLT_REASON_DISPATCH, NULL,
                              jlt_subject_intern(each->trigger, NULL, NULL, 0), "call.jl", 7);
        jlt_compile_set_ir_size(subject, 30, 20);
    }
    now += each->ns;
    if (!each->stays_open)
        jlt_block_end(block);
}

int record_spans(const char *path, const span *spans, size_t count) {
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        jlt_clock_set(read_clock);
        if (jlt_profile_set_path(path) != 0)
            _exit(1);
        bool dies = false;
        for (size_t i = 0; i < count; i++) {
            record_span(&spans[i]);
            dies |= spans[i].stays_open;
        }
        _exit(dies ? 0 : jlt_finish());
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    return child;
}

const char *longest_name(void) {
    static char name[JLT_MAX_NAME_BYTES + 1] = "Main.f(";
    memset(name + strlen("Main.f("), 'x', JLT_MAX_NAME_BYTES - strlen("Main.f("));
    name[JLT_MAX_NAME_BYTES - 1] = ')';
    return name;
}

void assert_fails(int status, const char *arguments, const char *part) {
    test_result result = test_run(JLT "%s", arguments);
    test_assert_contains(result.err, part);
    ck_assert_int_eq(result.status, status);
}
