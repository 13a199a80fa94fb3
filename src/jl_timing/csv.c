#include "jl_timing/output.h"
#include "jl_timing/snapshot.h"

#include <string.h>

/* Apostrophes before a formula count too, so that taking one off always restores the text. */
bool jlt_csv_needs_apostrophe(const char *text) {
    text += strspn(text, "' ");
    return *text && strchr("=+-@\t\r", *text);
}

void jlt_csv_write_text(const char *text, FILE *out) {
    /* A semicolon or tab starts a new cell in some spreadsheets unless it is quoted. */
    bool quoted = strpbrk(text, ",\"\r\n;\t");
    if (quoted)
        putc_unlocked('"', out);
    if (jlt_csv_needs_apostrophe(text))
        putc_unlocked('\'', out);
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        fwrite_unlocked(text, 1, (size_t)(quote + 1 - text), out);
        putc_unlocked('"', out);
    }
    fputs_unlocked(text, out);
    if (quoted)
        putc_unlocked('"', out);
}

/* With a leading comma. printf would take most of the time of a dump. */
static void write_number(uint64_t value, FILE *out) {
    char digits[21], *at = digits + sizeof digits;
    do
        *--at = (char)('0' + value % 10);
    while (value /= 10);
    *--at = ',';
    fwrite_unlocked(at, 1, (size_t)(digits + sizeof digits - at), out);
}

static void write_next_text(const char *text, FILE *out) {
    putc_unlocked(',', out);
    jlt_csv_write_text(text, out);
}

typedef struct writer {
    FILE *out;
    int error;
} writer;

static bool write_row(const jlt_row *row, void *context) {
    writer *w = context;
    jlt_csv_write_text(row->instance, w->out);
    write_next_text(row->method, w->out);
    write_next_text(row->file, w->out);
    write_number((uint64_t)row->line, w->out);
    write_next_text(row->subsystem, w->out);
    write_next_text(row->zone, w->out);
    const uint64_t figures[] = {row->count,
                                row->total_ns,
                                row->self_ns,
                                row->min_ns,
                                row->max_ns,
                                jlt_row_quantile(row, 0.5),
                                jlt_row_quantile(row, 0.9),
                                jlt_row_quantile(row, 0.99)};
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
        write_number(figures[i], w->out);
    putc_unlocked('\n', w->out);
    if (ferror_unlocked(w->out))
        w->error = errno ? errno : EIO;
    return !w->error;
}

int jlt_csv_write(const jlt_snapshot *snapshot, FILE *out) {
    writer w = {out, 0};
    fputs("instance,method,file,line,subsystem,zone,"
          "count,total_ns,self_ns,min_ns,max_ns,p50_ns,p90_ns,p99_ns\n",
          out);
    int error = jlt_snapshot_each(snapshot, JLT_BY_CELL, write_row, &w);
    return error ? error : w.error;
}

int jlt_csv_write_file(const jlt_snapshot *snapshot, const char *path) {
    JLT_QUIET_IO();
    jlt_output output;
    int error = jlt_output_open(&output, path);
    return error ? error : jlt_output_close(&output, jlt_csv_write(snapshot, output.stream));
}
