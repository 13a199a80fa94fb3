#include "jl_timing/output.h"
#include "jl_timing/snapshot.h"

#include <endian.h>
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

/*
 * The eight decimal digits of a value below 10^8, one to a byte, the first in the lowest. Each step
 * splits all fields in two at once, dividing by a multiplication and a shift.
 */
JLT_INLINE uint64_t eight_digits(uint64_t value) {
    uint64_t fours = value / 10000 | value % 10000 << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007f;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f;
    return tens | (twos - 10 * tens) << 8;
}

/* With printf, or a loop whose length the CPU cannot predict, digits take most of a dump's time. */
JLT_INLINE char *write_digits(char *at, uint64_t value, bool padded) {
    uint64_t digits = eight_digits(value);
    unsigned zeros = padded ? 0 : (unsigned)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    uint64_t text = htole64((digits + 0x3030303030303030) >> 8 * zeros);
    memcpy(at, &text, sizeof text);
    return at + sizeof text - zeros;
}

enum { MOST_NUMBERS = 8, NUMBER_BYTES = 21 };

/* Each with a leading comma. It may write up to 7 bytes past the end, which it returns. */
static char *write_numbers(char *at, const uint64_t *values, size_t count) {
    const uint64_t e8 = 100000000;
    for (size_t i = 0; i < count; i++) {
        uint64_t value = values[i];
        *at++ = ',';
        if (JLT_UNLIKELY(value >= e8 * e8))
            at = write_digits(at, value / (e8 * e8), false);
        if (JLT_UNLIKELY(value >= e8))
            at =
                write_digits(write_digits(at, value / e8 % e8, value >= e8 * e8), value % e8, true);
        else
            at = write_digits(at, value, false);
    }
    return at;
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
    char numbers[MOST_NUMBERS * NUMBER_BYTES + 8], *end;
    if (row->instance != w->instance) {
        w->instance = row->instance;
        w->line.size = 0;
        jlt_csv_put_text(&w->line, row->instance);
        put_next_text(&w->line, row->method);
        put_next_text(&w->line, row->file);
        end = write_numbers(numbers, &(uint64_t){(uint64_t)row->line}, 1);
        jlt_put_bytes(&w->line, numbers, (size_t)(end - numbers));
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
    end = write_numbers(numbers, figures, MOST_NUMBERS);
    *end++ = '\n';
    jlt_put_bytes(&w->line, numbers, (size_t)(end - numbers));
    if (w->line.failed || cells->text.failed)
        w->error = ENOMEM;
    else if (fwrite_unlocked(w->line.data, 1, w->line.size, w->out) != w->line.size)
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
    flockfile(out);
    fputs("instance,method,file,line,subsystem,zone,"
          "count,total_ns,self_ns,min_ns,max_ns,p50_ns,p90_ns,p99_ns\n",
          out);
    int error = write_missing(&snapshot->missing, out)
                    ? jlt_snapshot_each(snapshot, JLT_BY_CELL, write_row, w)
                    : ENOMEM;
    funlockfile(out);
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
