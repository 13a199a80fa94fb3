/* jlt run: a Julia program on the built-in JIT. */
#include "codegen/program.h"
#include "llvm_plugin/jobs.h"
#include "pipeline/fatal_error.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#include <utf8proc.h>

/* Unoptimised frames are larger than Julia's, and recursion that fits there should fit here. */
#define STACK_BYTES ((rlim_t)64 << 20)

/* How much of a long line is shown on each side of the caret, in bytes. */
#define EXCERPT_BYTES 120

/* LLVM's fatal error handler takes no context, so there is one job, here. */
static jlt_plugin_job job;

static int end_early(const char *cause) {
    (void)fflush(NULL);
    return job.end_early(job.error("%s: cannot compile: %s", job.input, cause));
}

static void grow_stack(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur >= STACK_BYTES)
        return;
    limit.rlim_cur = limit.rlim_max < STACK_BYTES ? limit.rlim_max : STACK_BYTES;
    setrlimit(RLIMIT_STACK, &limit);
}

/* Prints the line and a caret. What a terminal would act on, or cannot show, becomes a ?. */
static void print_excerpt(const jlt_program_error *error) {
    const char *caret = error->text + error->text_offset;
    const char *at = error->text_offset > EXCERPT_BYTES ? caret - EXCERPT_BYTES : error->text;
    const char *end = caret + strcspn(caret, "\r\n");
    int indent = 0;
    (void)fputs("    ", stderr);
    while (at < end && at < caret + EXCERPT_BYTES) {
        utf8proc_int32_t c;
        utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)at, end - at, &c);
        bool shown = size > 0 && utf8proc_category(c) >= UTF8PROC_CATEGORY_LU &&
                     utf8proc_category(c) <= UTF8PROC_CATEGORY_ZS;
        if (shown)
            (void)fwrite(at, 1, (size_t)size, stderr);
        else
            (void)fputc(*at == '\t' ? ' ' : '?', stderr);
        if (at < caret)
            indent += shown ? utf8proc_charwidth(c) : 1;
        at += size > 0 ? size : 1;
    }
    (void)fprintf(stderr, "\n    %*s^\n", indent, "");
}

int jlt_plugin_run(const jlt_plugin_job *given) {
    job = *given;
    char *cause = NULL;
    jlt_fatal_error_install(end_early);
    jlt_jit *jit = jlt_jit_create(&(jlt_jit_options){job.level, job.passes, job.no_timing}, &cause);
    /* From here on a crash may be the program's, and its profile should show the open blocks. */
    jlt_fatal_error_spare_crashes();
    if (!jit) {
        job.error("%s", cause ? cause : "out of memory");
        free(cause);
        return JLT_JOB_FAILED;
    }
    grow_stack();
    jlt_program_error error;
    /* As in Julia, what a ccall prints waits in a buffer of its own, that of stdout. */
    FILE *out = fdopen(STDOUT_FILENO, "w");
    out = out ? out : stdout;
    int status = jlt_program_run(jit, job.input, job.instrument, out, &error);
    bool ran = !error.message;
    if ((fflush(out) | fflush(stdout)) != 0 && ran)
        status = job.error("cannot write the output: %s", strerror(errno));
    if (!ran && error.path) {
        status = job.error("%s:%u:%u: %s", error.path, error.line, error.column, error.message);
        print_excerpt(&error);
    } else if (!ran) {
        status = job.error("%s", error.message);
    }
    jlt_jit_free(jit);
    return status;
}
