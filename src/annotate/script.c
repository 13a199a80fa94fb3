/*
 * The lines that matter, with SECONDS to nine places:
 *
 *     # event : name = cpu-clock, ... use_clockid = 1, ... clockid = 1
 *     PID SECONDS: PERF_RECORD_MMAP2 PID/TID: [0xADDRESS(0xSIZE) @ OFFSET ...]: r-xp FILE
 *     PID SECONDS: PERF_RECORD_FORK(PID:TID):(PARENT:TID)
 *     PID SECONDS: PERIOD EVENT: FRAME         or the frames follow, each after a tab
 *
 * A FRAME is `ADDRESS SYMBOL+0xOFFSET (FILE)` or `ADDRESS [unknown] (FILE)`.
 */
#include "annotate/script.h"

#include "launch/perf_tool.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct parser {
    jlt_script_visitor *visit;
    void *context;
    bool chains;
} parser;

static bool skip(char **at, const char *text) {
    size_t length = strlen(text);
    bool found = strncmp(*at, text, length) == 0;
    *at += found ? length : 0;
    return found;
}

static bool skip_past(char **at, const char *text) {
    char *found = strstr(*at, text);
    *at = found ? found + strlen(text) : *at;
    return found;
}

static uint64_t number(char **at, int base) {
    return strtoull(*at, at, base);
}

/* Both the symbol and the file may hold spaces and brackets. */
static bool parse_frame(const parser *p, char *at, bool in_chain) {
    jlt_script_event frame = {JLT_SCRIPT_FRAME, .address = number(&at, 16), .in_chain = in_chain};
    if (!skip(&at, " "))
        return true;
    char *name = at;
    for (bool found = skip(&at, "[unknown] ("); !found;) {
        if (!skip_past(&at, "+0x"))
            return true;
        char *plus = at - 3;
        frame.offset = number(&at, 16);
        if ((found = skip(&at, " ("))) {
            *plus = '\0';
            frame.name = name;
        }
    }
    char *close = strrchr(at, ')');
    if (close)
        *close = '\0';
    frame.file = at;
    return p->visit(&frame, p->context);
}

static bool parse_map(char *at, jlt_script_event *event) {
    event->kind = JLT_SCRIPT_MAP;
    skip(&at, "2");
    event->pid = (uint32_t)number(&at, 10);
    if (!skip_past(&at, ": ["))
        return false;
    event->address = number(&at, 16);
    event->size = skip(&at, "(") ? number(&at, 16) : 0;
    event->offset = skip(&at, ") @ ") ? number(&at, 16) : 0;
    bool whole = skip_past(&at, "]: ") && skip_past(&at, " ");
    event->file = at;
    return whole;
}

/* Threads come and go with the same records as processes. */
static bool parse_task(char *at, jlt_script_event *event) {
    event->pid = (uint32_t)number(&at, 10);
    if (!skip(&at, ":") || number(&at, 10) != event->pid || !skip(&at, "):("))
        return false;
    event->parent = (uint32_t)number(&at, 10);
    return true;
}

/* False for a record that is of no interest. */
static bool parse_record(char *at, jlt_script_event *event) {
    if (skip(&at, "MMAP"))
        return parse_map(at, event);
    if (skip(&at, "LOST lost ")) {
        event->kind = JLT_SCRIPT_LOST;
        event->size = number(&at, 10);
        return true;
    }
    bool forks = skip(&at, "FORK(");
    if (forks || skip(&at, "EXIT(")) {
        event->kind = forks ? JLT_SCRIPT_FORK : JLT_SCRIPT_EXIT;
        return parse_task(at, event);
    }
    event->kind = JLT_SCRIPT_EXEC;
    return skip(&at, "COMM exec: ");
}

static bool parse_sample(const parser *p, char *at, jlt_script_event *event) {
    event->kind = JLT_SCRIPT_SAMPLE;
    event->size = number(&at, 10);
    event->name = at += strspn(at, " ");
    if (!skip_past(&at, ": "))
        return true;
    at[-2] = '\0';
    return p->visit(event, p->context) && parse_frame(p, at, false);
}

static bool parse_line(const parser *p, char *at) {
    if (skip(&at, "\t"))
        return parse_frame(p, at, true);
    jlt_script_event event = {0};
    if (skip(&at, "# event : ")) {
        event.kind = JLT_SCRIPT_CLOCK;
        event.monotonic = skip_past(&at, ", clockid = ") && number(&at, 10) == 1;
        return p->visit(&event, p->context);
    }
    event.pid = (uint32_t)number(&at, 10);
    event.time = number(&at, 10) * 1000000000;
    if (!skip(&at, "."))
        return true;
    event.time += number(&at, 10);
    if (!skip(&at, ": "))
        return true;
    if (skip(&at, "PERF_RECORD_"))
        return !parse_record(at, &event) || p->visit(&event, p->context);
    return parse_sample(p, at, &event);
}

static bool parse_all(const parser *p, FILE *text) {
    char *line = NULL;
    size_t room = 0;
    bool going = true;
    for (ssize_t length; going && (length = getline(&line, &room, text)) > 0;) {
        line[length - (line[length - 1] == '\n')] = '\0';
        going = parse_line(p, line);
    }
    free(line);
    return going;
}

/* What is wrong with the file that shows without perf, or NULL. perf's own words are vague. */
static const char *find_fault(const char *path) {
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return strerror(errno);
    struct stat info = {0};
    char magic[8] = "";
    bool regular = fstat(fd, &info) == 0 && S_ISREG(info.st_mode);
    bool recording = regular && read(fd, magic, sizeof magic) == sizeof magic &&
                     memcmp(magic, "PERFILE2", sizeof magic) == 0;
    close(fd);
    if (recording || S_ISDIR(info.st_mode))
        return NULL;
    return regular && info.st_size == 0 ? "the file is empty"
                                        : "not a perf recording; give the file of 'perf record'";
}

static bool run_perf(const parser *p, const char *path, jlt_perf_tool *tool) {
    const char *words[] = {"script",
                           "--input",
                           strcmp(path, "-") == 0 ? "./-" : path,
                           "--header",
                           "--ns",
                           "--no-inline",
                           "--show-mmap-events",
                           "--show-task-events",
                           "--show-lost-events",
                           "--fields=pid,time,period,event,ip,sym,symoff,dso",
                           p->chains ? NULL : "--hide-call-graph",
                           NULL};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        snprintf(tool->error, sizeof tool->error, "cannot start perf: %s", strerror(errno));
        return false;
    }
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    bool started = jlt_perf_tool_start(tool, words, nothing, ends[1]);
    if (nothing >= 0)
        close(nothing);
    close(ends[1]);
    FILE *text = fdopen(ends[0], "r");
    bool parsed = started && text && parse_all(p, text);
    bool finished = started && jlt_perf_tool_finish(tool, parsed ? 0 : SIGKILL);
    if (text) {
        fclose(text);
    } else {
        close(ends[0]);
        snprintf(tool->error, sizeof tool->error, "%s", strerror(ENOMEM));
    }
    return parsed && finished;
}

/* What to do when perf refuses a file. Its own hints are options that jlt does not have. */
static const char *advice_for(const char *error) {
    if (strstr(error, "not owned by"))
        return "; with jlt, chown the file or read a copy of it";
    bool damaged = strstr(error, "failed to process type") || strstr(error, "data size field") ||
                   strstr(error, "incompatible file format");
    return damaged ? "; the recording is cut short or damaged: copy it whole, or record again" : "";
}

bool jlt_script_read(const char *path, bool chains, jlt_script_visitor *visit, void *context,
                     char error[JLT_SCRIPT_ERROR_BYTES]) {
    jlt_perf_tool tool = {0};
    const char *fault = find_fault(path);
    *error = '\0';
    if (!fault && run_perf(&(parser){visit, context, chains}, path, &tool))
        return true;
    if (!*error)
        snprintf(error, JLT_SCRIPT_ERROR_BYTES, "%s: %s%s", path, fault ? fault : tool.error,
                 advice_for(tool.error));
    return false;
}
