/*
 * Tells bpftrace's own words from the script's output, and notices what was lost. bpftrace exits
 * with 0 after a loss, and says one of these:
 *
 *     Lost 12 events
 *
 *     stdin:3:5-20: WARNING: Failed to map_update_elem: Argument list too long (-7)   before 0.20
 *         @x[arg1] = 1;
 *         ~~~~~~~~~~~~
 *
 *     stdin:3:5-20: WARNING: Map full; can't update element. [...]                    from 0.20
 *     Additional Info - helper: map_update_elem, retcode: -7
 *         @x[arg1] = 1;
 *         ~~~~~~~~~~~~
 *
 * Either stream may carry them, and the line that says that the probes are attached.
 */
#include "launch/trace/parts.h"

#include <stdlib.h>

#define DIGITS "0123456789"
#define WARNING ": WARNING: "

/* bpftrace says these in most containers, and traces correctly all the same. */
static bool is_noise(const char *line) {
    return strstr(line, "couldn't set RLIMIT_MEMLOCK") ||
           strstr(line, "/tracing/uprobe_events): No such file") ||
           trace_starts_with(line, "ERROR: failed to detach probe");
}

static const char *find_loss(const char *line) {
    for (const char *at = line; (at = strstr(at, "Lost ")); at++) {
        const char *number = at + strlen("Lost ");
        size_t digits = strspn(number, DIGITS);
        if (digits && strcmp(number + digits, " events\n") == 0)
            return at;
    }
    return NULL;
}

/*
 * Finds "SOURCE:LINE:COLUMN-COLUMN: WARNING: " or "SOURCE:LINE-LINE: WARNING: ", and counts the
 * lines that quote the script after it.
 */
static const char *find_warning(const trace_messages *m, const char *line, long *quoted) {
    const char *source = m->request->file ? m->request->file : "stdin";
    for (const char *at = line; (at = strstr(at, source)); at++) {
        const char *place = at + strlen(source);
        if (*place != ':' || !strspn(place + 1, DIGITS))
            continue;
        place++;
        const char *end = place + strspn(place, DIGITS ":-") - 1;
        if (!trace_starts_with(end, WARNING))
            continue;
        char *rest;
        long first = strtol(place, &rest, 10);
        if (*rest != '-')
            *quoted = 2;
        else
            *quoted = m->bpftrace->warns_on_stdout ? 0 : strtol(rest + 1, NULL, 10) - first + 1;
        return at;
    }
    return NULL;
}

/* The helper's name and the error number, E2BIG, are the kernel's. */
static bool note_failed_update(trace_messages *m, const char *line) {
    bool failed =
        strstr(line, "Failed to map_update_elem") || strstr(line, "helper: map_update_elem");
    if (strstr(line, WARNING "Map full") ||
        (failed && (strstr(line, "(-7)") || strstr(line, ": -7\n"))))
        return m->map_full = true;
    m->update_failed |= failed;
    return failed;
}

static bool hides_warning(trace_messages *m, const struct trace_warning *last, const char *line) {
    if (strstr(line, WARNING "expanded from"))
        return last->hidden;
    /* There is one for each failed update. The first shows the user which map it was. */
    bool repeated = m->map_full || m->update_failed;
    if (note_failed_update(m, line))
        return repeated || m->request->script;
    /* The user did not ask for -k. */
    return m->bpftrace->needs_k;
}

/* Deals with a warning or a report of a loss, and returns where in the line it starts, or NULL. */
static const char *take_report(trace_messages *m, struct trace_warning *warning, const char *line,
                               bool anywhere) {
    long quoted = 0;
    const char *start = line;
    if (trace_starts_with(line, "Additional Info - helper: ")) {
        note_failed_update(m, line);
    } else if ((start = find_warning(m, line, &quoted)) && (anywhere || start == line)) {
        *warning = (struct trace_warning){quoted, hides_warning(m, warning, start)};
    } else if (warning->lines_left > 0) {
        warning->lines_left--;
        start = line;
    } else {
        start = find_loss(line);
        if (!start || (!anywhere && start != line))
            return NULL;
        m->events_lost = true;
        return start;
    }
    if (!warning->hidden)
        fputs(start, stderr);
    return start;
}

static void release_held(trace_messages *m, bool show) {
    if (!m->held)
        return;
    if (fclose(m->held) == 0 && show)
        fwrite(m->held_text, 1, m->held_size, stderr);
    free(m->held_text);
    m->held = NULL;
}

/*
 * What bpftrace says while it starts is held back. If a shipped script attaches, it is of no use:
 * the script has to suit every version, so some call parts of it deprecated.
 */
static void take_early_line(trace_messages *m, const char *line, size_t length) {
    if (strcmp(line, TRACE_ATTACHED "\n") == 0) {
        m->attached = true;
        release_held(m, !m->request->script);
    } else if (strstr(line, "BPF stack limit") && trace_bpftrace_shorter_strings(m->bpftrace)) {
        m->strings_too_long = true;
    } else if (!is_noise(line)) {
        if (!m->held)
            m->held = open_memstream(&m->held_text, &m->held_size);
        fwrite(line, 1, length, m->held ? m->held : stderr);
    }
}

void trace_messages_end(trace_messages *m) {
    release_held(m, !m->strings_too_long);
}

void trace_messages_stderr(trace_messages *m, const char *line, size_t length) {
    if (!m->attached) {
        take_early_line(m, line, length);
        return;
    }
    m->events_lost |= strstr(line, "Total lost event count") != NULL;
    m->map_unprinted |= trace_starts_with(line, "Error printing map");
    /* A script's own warnf() quotes no lines, so what follows a shown warning may be anything. */
    if (!m->on_stderr.hidden)
        m->on_stderr.lines_left = 0;
    if (!is_noise(line) && !take_report(m, &m->on_stderr, line, false))
        fwrite(line, 1, length, stderr);
}

size_t trace_messages_stdout(trace_messages *m, const char *line, size_t length) {
    if (!m->attached) {
        take_early_line(m, line, length);
        return 0;
    }
    if (!m->bpftrace->warns_on_stdout || m->in_maps)
        return length;
    /* A user's script may leave a line unfinished. */
    const jlt_tracer_script *script = m->request->script;
    const char *report = take_report(m, &m->on_stdout, line, !script);
    if (report)
        return (size_t)(report - line);
    /* No report follows the maps, and the names in them may look like one. */
    m->in_maps = script && script->format != JLT_TRACER_LIST && *line == '@';
    return length;
}

int trace_messages_outcome(const trace_messages *m) {
    int status = JLT_LAUNCH_OK;
    if (m->map_full)
        status = jlt_launch_error(
            "the result is incomplete: a map is full; raise BPFTRACE_MAX_MAP_KEYS");
    else if (m->update_failed)
        status =
            jlt_launch_error("the result is incomplete: the kernel refused an update of a map");
    else if (m->events_lost)
        status = jlt_launch_error("the result is incomplete: bpftrace lost events; raise "
                                  "BPFTRACE_PERF_RB_PAGES");
    if (m->map_unprinted)
        status = jlt_launch_error("the result is incomplete: bpftrace could not print a map");
    return status;
}
