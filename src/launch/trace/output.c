/* Writes the script's output, as fast as its reader takes it. */
#include "jl_timing/output.h"
#include "launch/trace/parts.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8proc.h>

#define LISTED "@listed: "

enum { FULL_QUEUE_BYTES = 1 << 20 };

typedef struct text {
    FILE *stream;
    char *bytes;
    size_t size;
} text;

struct trace_output {
    const jlt_tracer_script *script;
    const char *path; /* NULL for stdout */
    int fd;           /* -1 for a CSV file, which is replaced whole at the end */
    int error;        /* of the first write that failed */
    bool begun;
    text queue, maps; /* the maps of a script that ends in CSV */
    size_t sent;      /* of the queue */
    unsigned long long lines_seen, lines_listed;
};

static bool has_format(const trace_output *output, jlt_tracer_format format) {
    return output->script && output->script->format == format;
}

static bool open_text(text *t) {
    return (t->stream = open_memstream(&t->bytes, &t->size)) != NULL;
}

static void flush_text(trace_output *output, text *t) {
    if ((fflush(t->stream) != 0 || ferror(t->stream)) && !output->error)
        output->error = ENOMEM;
}

static void close_text(text *t) {
    if (t->stream)
        fclose(t->stream);
    free(t->bytes);
}

static int open_destination(trace_output *output) {
    struct stat info;
    if (!output->path)
        output->fd = STDOUT_FILENO;
    else if (has_format(output, JLT_TRACER_CSV) &&
             (stat(output->path, &info) != 0 || S_ISREG(info.st_mode)))
        return jlt_output_check(output->path);
    else
        output->fd = open(output->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    return output->fd < 0 ? errno : 0;
}

trace_output *trace_output_open(const jlt_tracer_script *script, const char *path) {
    trace_output *output = calloc(1, sizeof *output);
    if (!output) {
        jlt_launch_error("out of memory");
        return NULL;
    }
    *output = (trace_output){.script = script, .path = path, .fd = -1};
    output->error =
        open_text(&output->queue) && open_text(&output->maps) ? open_destination(output) : ENOMEM;
    if (!output->error)
        return output;
    trace_output_close(output);
    return NULL;
}

void trace_output_begin(trace_output *output) {
    struct stat info;
    output->begun = true;
    if (output->path && output->fd >= 0 && fstat(output->fd, &info) == 0 && S_ISREG(info.st_mode) &&
        ftruncate(output->fd, 0) != 0)
        output->error = errno;
}

/* Names come from the traced program, and must not drive the terminal. */
static void write_as_text(const char *line, FILE *file) {
    for (const uint8_t *at = (const uint8_t *)line; *at;) {
        utf8proc_int32_t code;
        utf8proc_ssize_t size = utf8proc_iterate(at, -1, &code);
        if (size < 0 || (utf8proc_category(code) == UTF8PROC_CATEGORY_CC && code != '\n'))
            fprintf(file, "\\x%02x", *at++);
        else
            while (size--)
                putc(*at++, file);
    }
}

/* An event's line starts with a number. Returns whether the line is the script's own count. */
static bool count_line(trace_output *output, const char *line) {
    if (trace_starts_with(line, LISTED)) {
        output->lines_listed = strtoull(line + strlen(LISTED), NULL, 10);
        return true;
    }
    char first = line[strspn(line, " ")];
    output->lines_seen += first >= '0' && first <= '9';
    return false;
}

void trace_output_line(trace_output *output, const char *line, size_t length) {
    if (output->error || (has_format(output, JLT_TRACER_LIST) && count_line(output, line)))
        return;
    text *to = has_format(output, JLT_TRACER_CSV) ? &output->maps : &output->queue;
    if (output->script && to == &output->queue)
        write_as_text(line, to->stream);
    else
        fwrite(line, 1, length, to->stream);
    flush_text(output, to);
}

int trace_output_end(trace_output *output) {
    flush_text(output, &output->maps);
    if (!has_format(output, JLT_TRACER_CSV) || !output->begun || output->error)
        return JLT_LAUNCH_OK;
    if (output->fd >= 0) {
        int status = trace_csv_write(output->maps.bytes, output->queue.stream);
        flush_text(output, &output->queue);
        return status;
    }
    jlt_output csv;
    output->error = jlt_output_open(&csv, output->path);
    if (output->error)
        return JLT_LAUNCH_FAILED;
    int status = trace_csv_write(output->maps.bytes, csv.stream);
    bool written = fflush(csv.stream) == 0 && !ferror(csv.stream);
    output->error = jlt_output_close(&csv, written ? 0 : errno);
    return status;
}

int trace_output_waits_for(const trace_output *output) {
    return !output->error && output->sent < output->queue.size ? output->fd : -1;
}

/* A writable pipe has room for PIPE_BUF bytes. Whole lines stay apart from the command's. */
static void send_piece(trace_output *output) {
    const char *start = output->queue.bytes + output->sent;
    size_t size = output->queue.size - output->sent;
    if (size > PIPE_BUF) {
        const char *newline = memrchr(start, '\n', PIPE_BUF);
        size = newline ? (size_t)(newline + 1 - start) : PIPE_BUF;
    }
    ssize_t written = write(output->fd, start, size);
    if (written >= 0)
        output->sent += (size_t)written;
    else if (errno != EAGAIN && errno != EINTR)
        output->error = errno;
}

bool trace_output_send(trace_output *output) {
    struct pollfd writable = {output->fd, POLLOUT, 0};
    while (trace_output_waits_for(output) >= 0 && poll(&writable, 1, 0) > 0)
        send_piece(output);
    if (output->sent && output->sent == output->queue.size) {
        output->sent = 0;
        if (fseek(output->queue.stream, 0, SEEK_SET) != 0)
            output->error = errno;
        flush_text(output, &output->queue);
    }
    return !output->error;
}

bool trace_output_is_full(const trace_output *output) {
    return !output->error && output->queue.size >= FULL_QUEUE_BYTES;
}

bool trace_output_lacks_lines(const trace_output *output) {
    return !output->error && output->lines_seen < output->lines_listed;
}

int trace_output_close(trace_output *output) {
    bool stalled = trace_output_waits_for(output) >= 0;
    if (output->path && output->fd >= 0 && close(output->fd) != 0 && !output->error)
        output->error = errno;
    int status = JLT_LAUNCH_OK;
    if (output->error || stalled)
        status = jlt_launch_error("cannot write %s: %s", output->path ? output->path : "the output",
                                  stalled ? "its reader outlasted --exit-timeout"
                                          : strerror(output->error));
    close_text(&output->queue);
    close_text(&output->maps);
    free(output);
    return status;
}
