/* Passes on what bpftrace prints, and notices what it lost. */
#include "cli/trace.h"
#include "jl_timing/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8proc.h>

struct trace_output {
    const trace_script *script;
    const char *path; /* NULL for stdout */
    FILE *file;
    int error; /* of the first write that failed */
    bool begun, map_full, events_lost;
    int lines_to_skip;
    char *maps; /* for a script that ends in CSV, `file` collects its text here */
    size_t maps_size;
};

trace_output *trace_output_open(const trace_script *script, const char *path) {
    trace_output *output = calloc(1, sizeof *output);
    if (!output) {
        cli_error("out of memory");
        return NULL;
    }
    *output = (trace_output){.script = script, .path = path};
    if (script && script->csv) {
        output->error = path ? jlt_output_check(path) : 0;
        output->file = open_memstream(&output->maps, &output->maps_size);
    } else {
        output->file = path ? fopen(path, "ae") : stdout;
    }
    if (!output->file)
        output->error = errno;
    if (!output->error)
        return output;
    trace_output_close(output);
    return NULL;
}

void trace_output_begin(trace_output *output) {
    struct stat info;
    int fd = fileno(output->file);
    output->begun = true;
    if (output->path && fd >= 0 && fstat(fd, &info) == 0 && S_ISREG(info.st_mode) &&
        ftruncate(fd, 0) != 0)
        output->error = errno;
}

/* With -k, each update of a full map prints a warning, the script's line and a marker. */
static bool is_full_map_warning(trace_output *output, const char *line) {
    if (output->lines_to_skip)
        return output->lines_to_skip--;
    if (!trace_starts_with(line, "stdin:") || !strstr(line, "Failed to map_update_elem"))
        return false;
    output->lines_to_skip = 2;
    return output->map_full = true;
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

bool trace_output_line(trace_output *output, const char *line, size_t length) {
    if (output->error)
        return false;
    if (output->script && is_full_map_warning(output, line))
        return true;
    if (output->script && trace_starts_with(line, "Lost ") && strstr(line, " events\n"))
        return output->events_lost = true;

    if (output->script && !output->script->csv)
        write_as_text(line, output->file);
    else
        fwrite(line, 1, length, output->file);
    if (fflush(output->file) != 0 || ferror(output->file))
        output->error = errno;
    return !output->error;
}

static int write_csv(trace_output *output) {
    jlt_output csv = {.stream = stdout};
    output->error = output->path ? jlt_output_open(&csv, output->path) : 0;
    if (output->error)
        return CLI_ERROR;
    int status = trace_csv_write(output->maps, csv.stream);
    if (fflush(csv.stream) != 0 || ferror(csv.stream))
        output->error = errno;
    if (output->path)
        output->error = jlt_output_close(&csv, output->error);
    return status;
}

int trace_output_close(trace_output *output) {
    if (output->file && output->file != stdout && fclose(output->file) != 0 && !output->error)
        output->error = errno;
    int status = output->maps && output->begun && !output->error ? write_csv(output) : CLI_OK;
    if (output->error)
        status = cli_error("cannot write %s: %s", output->path ? output->path : "the output",
                           strerror(output->error));
    if (output->map_full)
        status = cli_error("the result is incomplete: a map is full; raise BPFTRACE_MAP_KEYS_MAX");
    else if (output->events_lost)
        status = cli_error("the result is incomplete: bpftrace lost events; raise "
                           "BPFTRACE_PERF_RB_PAGES");
    free(output->maps);
    free(output);
    return status;
}
