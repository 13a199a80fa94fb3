#include "jl_timing/output.h"
#include "jl_timing/snapshot.h"

#include <string.h>

/* Apostrophes before a formula count too, so that taking one off always restores the text. */
bool jlt_csv_needs_apostrophe(const char *text) {
    text += strspn(text, "' ");
    return *text && strchr("=+-@\t\r", *text);
}

void jlt_csv_put_text(jlt_buffer *line, const char *text) {
    /* A semicolon or tab starts a new cell in some spreadsheets unless it is quoted. */
    bool quoted = strpbrk(text, ",\"\r\n;\t");
    jlt_put_bytes(line, "\"", quoted);
    jlt_put_bytes(line, "'", jlt_csv_needs_apostrophe(text));
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        jlt_put_bytes(line, text, (size_t)(quote + 1 - text));
        jlt_put_bytes(line, "\"", 1);
    }
    jlt_put_bytes(line, text, strlen(text));
    jlt_put_bytes(line, "\"", quoted);
}

bool jlt_csv_write_text(const char *text, FILE *out) {
    jlt_buffer cell = {0};
    jlt_csv_put_text(&cell, text);
    bool written = !cell.failed && (!cell.size || fwrite(cell.data, cell.size, 1, out) == 1);
    free(cell.data);
    return written;
}

static void put_next_text(jlt_buffer *line, const char *text) {
    jlt_put_bytes(line, ",", 1);
    jlt_csv_put_text(line, text);
}

/* With a leading comma. printf would take most of the time of a dump. */
static void put_next_number(jlt_buffer *line, uint64_t value) {
    char digits[21], *at = digits + sizeof digits;
    do
        *--at = (char)('0' + value % 10);
    while (value /= 10);
    *--at = ',';
    jlt_put_bytes(line, at, (size_t)(digits + sizeof digits - at));
}

typedef struct writer {
    FILE *out;
    int error;
    /* A subject's rows come together, so its cells stay at the start of the line. */
    jlt_buffer line;
    const char *instance;
    size_t subject_size;
} writer;

static bool write_row(const jlt_row *row, void *context) {
    writer *w = context;
    if (row->instance != w->instance) {
        w->line.size = 0;
        jlt_csv_put_text(&w->line, row->instance);
        put_next_text(&w->line, row->method);
        put_next_text(&w->line, row->file);
        put_next_number(&w->line, (uint64_t)row->line);
        w->instance = row->instance;
        w->subject_size = w->line.size;
    }
    w->line.size = w->subject_size;
    put_next_text(&w->line, row->subsystem);
    put_next_text(&w->line, row->zone);
    const uint64_t figures[] = JLT_CSV_FIGURES(row);
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
        put_next_number(&w->line, figures[i]);
    jlt_put_bytes(&w->line, "\n", 1);
    if (w->line.failed)
        w->error = ENOMEM;
    else if (fwrite(w->line.data, w->line.size, 1, w->out) != 1)
        w->error = errno ? errno : EIO;
    return !w->error;
}

int jlt_csv_write(const jlt_snapshot *snapshot, FILE *out) {
    writer w = {.out = out};
    fputs("instance,method,file,line,subsystem,zone,"
          "count,total_ns,self_ns,min_ns,max_ns,p50_ns,p90_ns,p99_ns\n",
          out);
    int error = jlt_snapshot_each(snapshot, JLT_BY_CELL, write_row, &w);
    free(w.line.data);
    return error ? error : w.error;
}

int jlt_csv_write_file(const jlt_snapshot *snapshot, const char *path) {
    JLT_QUIET_IO();
    jlt_output output;
    int error = jlt_output_open(&output, path);
    return error ? error : jlt_output_close(&output, jlt_csv_write(snapshot, output.stream));
}
