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

enum { MOST_NUMBERS = 8 };

/*
 * Each with a leading comma. printf would take most of the time of a dump. Most rows hold one span,
 * whose figures are all the same, so the digits of the last one are used again.
 */
static void put_numbers(jlt_buffer *line, const uint64_t *values, size_t count) {
    enum { WIDEST = 24 };
    /* It is filled from the end. Copies have one size, and so run over into the room in front. */
    char text[(MOST_NUMBERS + 1) * WIDEST], *at = text + sizeof text, last[WIDEST];
    size_t width = 0;
    for (size_t i = count; i--;) {
        char *end = at;
        if (width && values[i] == values[i + 1]) {
            memcpy(end - WIDEST, last, WIDEST);
            at -= width;
            continue;
        }
        uint64_t value = values[i];
        do
            *--at = (char)('0' + value % 10);
        while (value /= 10);
        *--at = ',';
        width = (size_t)(end - at);
        memcpy(last, end - WIDEST, WIDEST);
    }
    jlt_put_bytes(line, at, (size_t)(text + sizeof text - at));
}

enum { ZONE_BITS = 11, ZONE_SLOTS = 1 << ZONE_BITS };

typedef struct writer {
    FILE *out;
    int error;
    /* Names are quoted once. A subject's rows come together, and a zone comes in every subject. */
    const char *instance;
    jlt_buffer line;
    size_t subject_size;
    struct zone_cells {
        const char *zone;
        jlt_buffer text;
    } zones[ZONE_SLOTS];
} writer;

static bool write_row(const jlt_row *row, void *context) {
    writer *w = context;
    if (row->instance != w->instance) {
        w->instance = row->instance;
        w->line.size = 0;
        jlt_csv_put_text(&w->line, row->instance);
        put_next_text(&w->line, row->method);
        put_next_text(&w->line, row->file);
        put_numbers(&w->line, &(uint64_t){(uint64_t)row->line}, 1);
        w->subject_size = w->line.size;
    }
    struct zone_cells *cells = &w->zones[jlt_table_home((uint32_t)(uintptr_t)row->zone, ZONE_BITS)];
    if (row->zone != cells->zone) {
        cells->zone = row->zone;
        cells->text.size = 0;
        put_next_text(&cells->text, row->subsystem);
        put_next_text(&cells->text, row->zone);
    }
    w->line.size = w->subject_size;
    jlt_put_bytes(&w->line, cells->text.data, cells->text.size);
    const uint64_t figures[MOST_NUMBERS] = JLT_CSV_FIGURES(row);
    put_numbers(&w->line, figures, MOST_NUMBERS);
    jlt_put_bytes(&w->line, "\n", 1);
    if (w->line.failed || cells->text.failed)
        w->error = ENOMEM;
    else if (fwrite(w->line.data, 1, w->line.size, w->out) != w->line.size)
        w->error = errno ? errno : EIO;
    return !w->error;
}

/* First, where a reader of the file sees them. Their figures leave every sum as it is. */
static bool write_missing(const jlt_buffer *missing, FILE *out) {
    JLT_EACH_STRING(*missing, cause) {
        fputs(JLT_CSV_MISSING_INSTANCE "," JLT_CSV_MISSING_INSTANCE ",,0," JLT_CSV_MISSING_SUBSYSTEM
                                       ",",
              out);
        if (!jlt_csv_write_text(cause, out) && !ferror(out))
            return false;
        fputs(",0,0,0,0,0,0,0,0\n", out);
    }
    return !missing->failed;
}

int jlt_csv_write(const jlt_snapshot *snapshot, FILE *out) {
    writer *w = calloc(1, sizeof *w);
    if (!w)
        return ENOMEM;
    w->out = out;
    fputs("instance,method,file,line,subsystem,zone,"
          "count,total_ns,self_ns,min_ns,max_ns,p50_ns,p90_ns,p99_ns\n",
          out);
    int error = write_missing(&snapshot->missing, out)
                    ? jlt_snapshot_each(snapshot, JLT_BY_CELL, write_row, w)
                    : ENOMEM;
    error = error ? error : w->error;
    for (size_t i = 0; i < ZONE_SLOTS; i++)
        free(w->zones[i].text.data);
    free(w->line.data);
    free(w);
    return error;
}

int jlt_csv_write_file(const jlt_snapshot *snapshot, const char *path) {
    JLT_QUIET_IO();
    jlt_output output;
    int error = jlt_output_open(&output, path);
    return error ? error : jlt_output_close(&output, jlt_csv_write(snapshot, output.stream));
}
