/* The options and the environment that make every version of bpftrace behave alike. */
#include "launch/trace/parts.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OLDEST_MINOR = 17, AMPLE_STRING_LENGTH = 1024 };

/*
 * Old versions keep strings on the 512-byte BPF stack, and allow at most 200 bytes. That is what
 * the shipped scripts ask str() for. A user's script that holds several strings gets the first
 * length that fits.
 */
static const int string_lengths[] = {200, 120, 64, 0};

/* The user may set a limit by either of its variables, or by its key in the script's `config`. */
typedef struct limit {
    const char *old_name, *new_name, *key;
} limit;
static const limit string_limit = {"BPFTRACE_STRLEN", "BPFTRACE_MAX_STRLEN", "max_strlen"};
static const limit key_limit = {"BPFTRACE_MAP_KEYS_MAX", "BPFTRACE_MAX_MAP_KEYS", "max_map_keys"};
static const limit page_limit = {"BPFTRACE_PERF_RB_PAGES", "BPFTRACE_PERF_RB_PAGES",
                                 "perf_rb_pages"};

static const char *from_environment(const limit *which) {
    const char *value = getenv(which->new_name);
    return value ? value : getenv(which->old_name);
}

/* A variable would overrule the script. A pipe is left for bpftrace to read. */
static bool is_set_by_script(const limit *which, const char *path) {
    struct stat info;
    FILE *file = path && stat(path, &info) == 0 && S_ISREG(info.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    bool found = false;
    char *line = NULL;
    size_t capacity = 0;
    while (!found && getline(&line, &capacity, file) > 0) {
        const char *key = strcasestr(line, which->key), *comment = strstr(line, "//");
        char next;
        found = key && (!comment || key < comment) &&
                sscanf(key + strlen(which->key), " %c", &next) == 1 && next == '=';
    }
    free(line);
    fclose(file);
    return found;
}

/* Reads "bpftrace v0.17.0". Any version from 1.0 counts as newer than all 0.x. Returns 0 if none.
 */
static long minor_version(const char *text) {
    const char *digits = strstr(text, "bpftrace ");
    if (!digits)
        return 0;
    digits += strlen("bpftrace ");
    char *end;
    long major = strtol(digits + (*digits == 'v'), &end, 10);
    if (*end != '.')
        return 0;
    return major > 0 ? LONG_MAX : strtol(end + 1, NULL, 10);
}

int trace_bpftrace_find(trace_bpftrace *bpftrace, const jlt_tracer_request *request) {
    *bpftrace = (trace_bpftrace){0};
    if (!trace_child_find("bpftrace", bpftrace->program))
        return jlt_launch_error(
            "bpftrace is not installed, or not on PATH (Debian: apt install bpftrace)");
    /* LD_PRELOAD is meant for the command, which has its copy of the environment by now. */
    unsetenv("LD_PRELOAD");
    char *arguments[] = {bpftrace->program, (char *)"--version", NULL}, *text = NULL;
    int error = trace_child_capture(arguments, environ, request->attach_timeout, &text);
    if (error == ETIMEDOUT)
        return jlt_launch_error(
            "bpftrace did not give its version within %g s; see --attach-timeout",
            request->attach_timeout);
    if (error)
        return jlt_launch_error("cannot run bpftrace: %s", strerror(error));
    long minor = minor_version(text);
    if (minor < OLDEST_MINOR)
        jlt_launch_error("tracing needs bpftrace 0.%d or later, but `%s --version` says \"%.*s\"",
                         OLDEST_MINOR, bpftrace->program, (int)strcspn(text, "\n"), text);
    free(text);

    bpftrace->misses_signals = minor < 19;
    bpftrace->has_ring_buffer = minor >= 19;
    bpftrace->has_new_names = minor >= 20;
    bpftrace->needs_k = minor < 23;
    bpftrace->warns_on_stdout = minor < 24;
    /* From 0.23 the default is ample. From 0.24 a lower limit makes programs fail to load. */
    if (minor >= 23)
        bpftrace->string_length = request->script ? AMPLE_STRING_LENGTH : 0;
    else if (request->script ||
             !(from_environment(&string_limit) || is_set_by_script(&string_limit, request->file)))
        bpftrace->string_length = string_lengths[0];
    return minor < OLDEST_MINOR ? JLT_LAUNCH_FAILED : JLT_LAUNCH_OK;
}

int trace_bpftrace_shorter_strings(const trace_bpftrace *bpftrace) {
    const int *length = string_lengths;
    while (*length && *length >= bpftrace->string_length)
        length++;
    return *length;
}

/* Leaves only the name that this version wants: some warn about the other. */
static void set_limit(const trace_bpftrace *bpftrace, const limit *which, const char *value) {
    if (!value)
        return;
    const char *names[] = {which->old_name, which->new_name};
    setenv(names[bpftrace->has_new_names], value, 1);
    if (strcmp(names[0], names[1]) != 0)
        unsetenv(names[!bpftrace->has_new_names]);
}

static void raise_limit(const trace_bpftrace *bpftrace, const limit *which, const char *file,
                        const char *value) {
    const char *users = from_environment(which);
    set_limit(bpftrace, which, users || is_set_by_script(which, file) ? users : value);
}

static void set_environment(const trace_bpftrace *bpftrace, const jlt_tracer_request *request) {
    setenv(TRACE_ATTACHED, "1", 1);
    setenv("BPFTRACE_COLOR", "never", 1);
    char length[16];
    snprintf(length, sizeof length, "%d", bpftrace->string_length);
    set_limit(bpftrace, &string_limit,
              bpftrace->string_length ? length : from_environment(&string_limit));
    raise_limit(bpftrace, &key_limit, request->file, "262144");
    raise_limit(bpftrace, &page_limit, request->file, bpftrace->has_ring_buffer ? "4096" : "512");
    if (request->script) {
        setenv("BPFTRACE_STR_TRUNC_TRAILER", "", 1);
        setenv("BPFTRACE_MISSING_PROBES", "error", 1);
        unsetenv("BPFTRACE_PRINT_MAPS_ON_EXIT");
    }
}

void trace_bpftrace_exec(const trace_bpftrace *bpftrace, const jlt_tracer_request *request,
                         pid_t target) {
    set_environment(bpftrace, request);
    char pid_text[16];
    snprintf(pid_text, sizeof pid_text, "%d", target);
    const char *fixed[] = {bpftrace->program, "-q", "-B", "line", "-p", pid_text};
    size_t count = sizeof fixed / sizeof *fixed;
    const char **arguments = calloc(count + 5 + (size_t)request->parameter_count, sizeof *fixed);
    if (arguments) {
        memcpy(arguments, fixed, sizeof fixed);
        /* Later versions check map updates anyway, and with -k warn of every missing key. */
        if (bpftrace->needs_k)
            arguments[count++] = "-k";
        if (request->script) {
            arguments[count++] = "-e";
            arguments[count++] = request->script->text;
        }
        arguments[count++] = "--";
        if (request->file)
            arguments[count++] = request->file;
        for (int i = 0; i < request->parameter_count; i++)
            arguments[count++] = request->parameters[i];
        execvp(bpftrace->program, (char **)arguments);
    }
    _exit(jlt_launch_error("cannot run bpftrace: %s", strerror(errno)));
}
