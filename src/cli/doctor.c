/* jlt doctor: try each part and each tool, and say what works. */
#include "cli/doctor.h"

#include "analysis/report/printer.h"
#include "analysis/text_table.h"
#include "cli/cli.h"

#include <errno.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SECONDS = 30, STATUS_WIDTH = 13 };

typedef struct tool {
    const char *kind;
    const char *names; /* a pattern */
    const char *mark;  /* a pattern for its answer to --version, which tells it under any name */
    doctor_checker *check;
    const char *if_absent; /* the advice */
    bool is_tracer;        /* jlt uses the first on PATH, and it may need privileges */
} tool;

#define NUMBERED "?(-+([0-9.]))"
static const tool tools[] = {
    {"julia", "julia?(?(-)[0-9]*([0-9.])|-lts|-nightly)", "*julia version *", doctor_julia,
     "To check one elsewhere, name it: 'jlt doctor /path/to/julia'.", false},
    {"clang", "clang" NUMBERED, "*clang version *", doctor_c_compiler,
     "To see inside C and C++ builds, install clang.", false},
    {"cc", "@(cc|gcc)" NUMBERED, "*Free Software Foundation*warranty*", doctor_c_compiler, NULL,
     false},
    {"rustc", "rustc", "rustc *", doctor_rustc, NULL, false},
    {"lld", "ld.lld" NUMBERED, "*LLD *", doctor_lld, NULL, false},
    {"perf", "perf", NULL, doctor_perf,
     "For 'jlt record --perf', install it; on Debian, linux-perf.", true},
    {"bpftrace", "bpftrace", NULL, doctor_bpftrace, "For 'jlt trace', install it.", true},
};
#define EACH_TOOL(t)                                                                               \
    for (const tool *(t) = tools; (t) < tools + sizeof tools / sizeof *tools; (t)++)

static const char *const status_words[DOCTOR_STATUSES] = {"ok", "limited", "unavailable", "failed"};

typedef struct session {
    char jlt[PATH_MAX];
    double seconds;
    jlt_printer printer;
    jlt_grid *grid;
    jlt_buffer binaries; /* strings: those that have had their line */
    bool is_named;       /* the user has named the programs */
    bool failed;
    doctor_check check;
} session;

/* ---- Printing ------------------------------------------------------------------------------ */

static void print_text(session *s, const char *name) {
    const doctor_check *check = &s->check;
    char lead[STATUS_WIDTH + 1];
    snprintf(lead, sizeof lead, "%-*s", STATUS_WIDTH, status_words[check->status]);
    jlt_printer_say(&s->printer, lead, "%s%s%s: %s%s%s", name, *check->version ? " " : "",
                    check->version, check->result, check->advice ? " " : "", check->advice ?: "");
    if (*check->command) { /* whole and on one line, to be copied */
        printf("%*s", STATUS_WIDTH + 2, "");
        jlt_text_print(check->command, INT_MAX, stdout);
        putchar('\n');
    }
    fflush(stdout);
}

static void report(session *s, const char *kind, const char *name) {
    const doctor_check *check = &s->check;
    s->failed |=
        check->status == DOCTOR_FAILED || (check->status == DOCTOR_UNAVAILABLE && s->is_named);
    if (s->printer.format == JLT_FORMAT_TEXT) {
        print_text(s, name);
        return;
    }
    const char *cells[] = {kind,           name,          status_words[check->status],
                           check->version, check->path,   check->result,
                           check->advice,  check->command};
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++)
        if (cells[i] && *cells[i])
            jlt_grid_text(s->grid, cells[i]);
        else
            jlt_grid_null(s->grid);
}

/* ---- Checking ------------------------------------------------------------------------------ */

static doctor_check *begin(session *s, const jlt_program *program) {
    s->check = (doctor_check){.jlt = s->jlt, .program = program};
    snprintf(s->check.path, PATH_MAX, "%s", program ? program->binary : "");
    return &s->check;
}

static void run_check(session *s, doctor_checker *checker, const jlt_program *program,
                      bool is_tracer) {
    doctor_check *check = begin(s, program);
    if (!jlt_trial_open(&check->trial, s->seconds)) {
        doctor_say(check, DOCTOR_FAILED, "Not tried: %s.", check->trial.folder.error);
        return;
    }
    /* Tracers and snap may gain privileges as they start, which an offline run cannot. */
    check->trial.offline =
        !is_tracer && !(program && strcmp(basename(program->binary), "snap") == 0);
    checker(check);
    jlt_trial_close(&check->trial);
}

static void check_part(session *s, const char *name, doctor_checker *checker) {
    run_check(s, checker, NULL, false);
    report(s, "installation", name);
}

static void report_absent(session *s, const char *kind, const char *name, const char *advice) {
    doctor_say(begin(s, NULL), DOCTOR_UNAVAILABLE,
               strchr(name, '/') ? "There is no such program." : "Not on PATH.");
    s->check.advice = advice;
    report(s, kind, name);
}

static bool has_had_line(const session *s, const char *binary) {
    JLT_EACH_STRING(s->binaries, known) {
        if (strcmp(known, binary) == 0)
            return true;
    }
    return false;
}

/* Which binary a wrapper of Julia starts is known only once it has run. */
static void check_found(session *s, const tool *t, const jlt_program *program) {
    bool may_repeat = t->check == doctor_julia;
    if (may_repeat && has_had_line(s, program->binary))
        return;
    run_check(s, t->check, program, t->is_tracer);
    if (may_repeat && has_had_line(s, s->check.path))
        return;
    jlt_put_string(&s->binaries, s->check.path);
    report(s, t->kind, program->is_hidden ? program->path : basename(program->path));
}

static void search_path(session *s, const tool *t) {
    jlt_buffer found = {0};
    jlt_programs_find(t->names, &found);
    s->printer.failed |= found.failed;
    const jlt_program *programs = (const jlt_program *)found.data;
    size_t count = found.size / sizeof *programs;
    for (size_t i = 0; i < count && !(i && t->is_tracer); i++)
        check_found(s, t, &programs[i]);
    if (!count)
        report_absent(s, t->kind, t->kind, t->if_absent);
    free(found.data);
}

static const tool *tool_named(const char *name) {
    EACH_TOOL(t) {
        if (fnmatch(t->names, basename(name), FNM_EXTMATCH) == 0)
            return t;
    }
    return NULL;
}

static void ask_version(doctor_check *check) {
    doctor_ask_version(check);
}

/* NULL, with the finding written, if it is none that jlt knows. */
static const tool *identify(session *s, const jlt_program *program) {
    run_check(s, ask_version, program, false);
    if (s->check.status != DOCTOR_OK)
        return NULL;
    EACH_TOOL(t) {
        if (t->mark && fnmatch(t->mark, s->check.trial.last.output, 0) == 0)
            return t;
    }
    doctor_say(&s->check, DOCTOR_FAILED,
               "It is not Julia, clang, gcc, rustc, lld, perf or bpftrace.");
    return NULL;
}

static void check_named(session *s, const char *name) {
    /* lld works only under the name of a linker. */
    char linker[PATH_MAX];
    const char *base = basename(name), *sought = name;
    if (fnmatch("lld" NUMBERED, base, FNM_EXTMATCH) == 0) {
        snprintf(linker, sizeof linker, "%.*sld.%s", (int)(base - name), name, base);
        sought = linker;
    }
    const tool *t = tool_named(sought);
    jlt_program program;
    if (!jlt_program_find(sought, &program)) {
        report_absent(s, t ? t->kind : NULL, name, NULL);
        return;
    }
    if (t || (t = identify(s, &program)))
        run_check(s, t->check, &program, t->is_tracer);
    report(s, t ? t->kind : NULL, name);
}

static void check_all(session *s, int count, char **names) {
    check_part(s, "hooks", doctor_hooks);
    bool has_hooks = !s->failed;
    if (!count) {
        check_part(s, "LLVM part", doctor_llvm);
        check_part(s, "JLTiming", doctor_package);
        doctor_clock(begin(s, NULL));
        report(s, "clock", "clock");
    }
    if (!has_hooks) { /* every program would get the blame */
        jlt_printer_note(&s->printer, "No program was tried, since the hooks failed.");
        return;
    }
    s->is_named = count > 0;
    for (int i = 0; i < count; i++)
        check_named(s, names[i]);
    EACH_TOOL(t) {
        if (!count)
            search_path(s, t);
    }
}

static int parse(session *s, int argc, char **argv) {
    static const struct option options[] = {
        {"format", required_argument, NULL, 'f'}, {"timeout", required_argument, NULL, 't'}, {0}};
    for (int option; (option = cli_next_option(argc, argv, "", options)) != -1;) {
        char *end = NULL;
        if (option == 't')
            s->seconds = strtod(optarg, &end);
        else if (!jlt_format_parse(optarg, &s->printer.format))
            return cli_usage_error("--format takes text, csv or json");
        if (end && (*end || s->seconds <= 0 || !isfinite(s->seconds)))
            return cli_usage_error("a timeout is a number of seconds above 0, not '%s'", optarg);
    }
    return CLI_OK;
}

static int doctor(int argc, char **argv) {
    static const jlt_column columns[] = {{"kind", NULL},    {"name", NULL},   {"status", NULL},
                                         {"version", NULL}, {"path", NULL},   {"result", NULL},
                                         {"advice", NULL},  {"command", NULL}};
    session s = {.seconds = DEFAULT_SECONDS, .printer = {.out = stdout, .aside = stderr}};
    int status = parse(&s, argc, argv);
    if (status != CLI_OK)
        return status;
    if (!realpath("/proc/self/exe", s.jlt))
        return cli_error("cannot read /proc/self/exe: %s; jlt needs /proc", strerror(errno));
    s.grid = jlt_grid_create(columns, sizeof columns / sizeof *columns);
    check_all(&s, argc - optind, argv + optind);
    jlt_printer_table(&s.printer, NULL, s.grid);
    free(s.binaries.data);
    if (jlt_printer_end(&s.printer) != 0)
        return cli_error("out of memory");
    return s.failed ? CLI_ERROR : CLI_OK;
}

const cli_command cli_doctor = {
    .name = "doctor",
    .summary = "Say what works on this machine, and what to do about the rest",
    .usage = "[OPTION...] [PROGRAM...]",
    .help = "It tries jlt's own parts, the clock, and each Julia, compiler, perf and bpftrace on\n"
            "PATH, on a tiny input. Name programs to try only those.\n"
            "\n"
            "  --timeout S     give each try S seconds (default 30)\n"
            "  --format F      text (default), csv or json\n"
            "\n"
            "The status is 1 if a check failed, or if a named program is unavailable.\n",
    .run = doctor,
};
