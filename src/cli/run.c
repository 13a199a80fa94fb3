/* jlt run: compile and run a Julia program. */
#include "cli/timed.h"
#include "cli/view.h"
#include "codegen/program.h"
#include "jl_timing/profile_file.h"
#include "pipeline/fatal_error.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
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
static cli_timed timed = CLI_TIMED_DEFAULTS;
static const char *path;
static bool instrument;

static int end_early(const char *cause) {
    (void)fflush(NULL);
    return cli_timed_end(&timed, cli_error("%s: cannot compile: %s", path, cause));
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

static int run_program(void) {
    char *cause = NULL;
    jlt_fatal_error_install(end_early);
    jlt_jit *jit =
        jlt_jit_create(&(jlt_jit_options){timed.level, timed.passes, timed.no_timing}, &cause);
    /* From here on a crash may be the program's, and its profile should show the open blocks. */
    jlt_fatal_error_spare_crashes();
    if (!jit) {
        cli_error("%s", cause ? cause : "out of memory");
        free(cause);
        return CLI_ERROR;
    }
    grow_stack();
    jlt_program_error error;
    /* As in Julia, what a ccall prints waits in a buffer of its own, that of stdout. */
    FILE *out = fdopen(STDOUT_FILENO, "w");
    out = out ? out : stdout;
    int status = jlt_program_run(jit, path, instrument, out, &error);
    bool ran = !error.message;
    if ((fflush(out) | fflush(stdout)) != 0 && ran)
        status = cli_error("cannot write the output: %s", strerror(errno));
    if (!ran && error.path) {
        status = cli_error("%s:%u:%u: %s", error.path, error.line, error.column, error.message);
        print_excerpt(&error);
    } else if (!ran) {
        status = cli_error("%s", error.message);
    }
    jlt_jit_free(jit);
    return status;
}

static int run_timed(void) {
    int status = cli_timed_begin(&timed, path, NULL, JLT_CONTENT_OTHER);
    return status != CLI_OK ? status : cli_timed_end(&timed, run_program());
}

static FILE *nameless;

/* Starts a profile that has no name, so that no ending can leave it behind. */
static int begin_nameless(void) {
    static char pattern[2 * PATH_MAX];
    char file[PATH_MAX];
    const char *folder = getenv("TMPDIR");
    (void)snprintf(file, sizeof file, "%s/jlt-XXXXXX", folder && *folder ? folder : P_tmpdir);
    int fd = mkstemp(file);
    if (fd < 0)
        return cli_error("cannot create %s: %s", file, strerror(errno));
    close(fd);
    for (size_t from = 0, to = 0; (pattern[to++] = file[from]); from++)
        if (file[from] == '%')
            pattern[to++] = '%';
    timed.profile = pattern;
    int status = cli_timed_begin(&timed, path, NULL, JLT_CONTENT_OTHER);
    /* The recorder has put a file of its own in that one's place. */
    if (status == CLI_OK && !(nameless = fopen(file, "rbe")))
        status = cli_error("cannot read %s: %s", file, strerror(errno));
    jlt_profile_head head;
    char *tail = nameless && jlt_profile_head_read(fileno(nameless), &head)
                     ? jlt_tail_path(file, head.id)
                     : NULL;
    if (tail)
        unlink(tail);
    free(tail);
    unlink(file);
    return status;
}

static int report_nameless(void) {
    cli_view request = {.printer = {.out = stderr, .aside = stderr}};
    jlt_view *view = &request.view;
    int status = CLI_OK;
    if (!nameless || !jlt_view_open(view))
        status = cli_error("out of memory");
    else if (!jlt_dataset_add_open(view->dataset, nameless, path))
        status = cli_error("cannot read the profile: %s", view->dataset->error);
    else if (!jlt_view_roll_up(view, NULL, false))
        status = cli_error("out of memory for the report");
    else
        jlt_report_print(view, &(jlt_report_options){.by = JLT_BY_INSTANCE, .input_is_gone = true},
                         &request.printer);
    return cli_view_end(&request, status);
}

static void report_interrupted(void) {
    report_nameless();
}

/* The counts live only in a profile. If the user keeps none, a report takes the summary's place. */
static int run_and_report(void) {
    timed.quiet = true;
    timed.report_interrupted = report_interrupted;
    int status = begin_nameless();
    if (status == CLI_OK)
        status = cli_timed_end(&timed, run_program());
    return status == CLI_OK ? report_nameless() : status;
}

static int run(int argc, char **argv) {
    static const struct option options[] = {
        CLI_TIMED_OPTIONS, {"instrument", no_argument, NULL, CLI_TIMED_END}, {0}};
    for (int option; (option = cli_next_option(argc, argv, CLI_TIMED_LETTERS, options)) != -1;) {
        instrument |= option == CLI_TIMED_END;
        int status = option == CLI_TIMED_END ? CLI_OK : cli_timed_option(&timed, option, optarg);
        if (status != CLI_OK)
            return status;
    }
    if (argc - optind != 1)
        return cli_usage_error("name one program");
    if (instrument && timed.no_timing)
        return cli_usage_error("--no-timing leaves --instrument nothing to record with");
    path = argv[optind];
    return instrument && !cli_timed_profile(&timed) && !timed.quiet ? run_and_report()
                                                                    : run_timed();
}

const cli_command cli_run = {
    .name = "run",
    .summary = "Compile and run a Julia program, timing every pass of every method instance",
    .usage = "[OPTIONS] PROGRAM.jl",
    .help = CLI_TIMED_HELP "  --instrument    count every call and allocation, into the profile\n",
    .run = run,
};
