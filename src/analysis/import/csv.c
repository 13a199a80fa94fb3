/* Reads a timing CSV, as written or as a spreadsheet saved it again. */
#include "analysis/import/csv_row.h"
#include "analysis/import/input.h"

#include <csv.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>
#include <utf8proc.h>

enum { INSTANCE, METHOD, PATH, LINE, SUBSYSTEM, ZONE, COUNT, TOTAL, SELF };
enum { MIN = SELF + 1, MAX, P50, P90, P99, COLUMNS };

static const char *const column_names[COLUMNS] = {
    "instance", "method",  "file",   "line",   "subsystem", "zone",   "count",
    "total_ns", "self_ns", "min_ns", "max_ns", "p50_ns",    "p90_ns", "p99_ns"};

enum { CHUNK_BYTES = 1 << 16, MAX_ROW_BYTES = 16 << 20, SHOWN_BYTES = 32 };
enum { TELLING_COLUMNS = 3 }; /* a line that names so many figures is the header, not a title */

typedef struct csv_reader {
    jlt_input *input;
    uint64_t line, offset;         /* of the text in hand */
    uint64_t row_line, row_offset; /* of the row in hand */
    bool between_rows;
    jlt_buffer text, starts; /* the row's cells, each ended by NUL, and a size_t for each */
    size_t width;            /* of the header; 0 before it */
    size_t places[COLUMNS];
    jlt_subject subject; /* of the row before, which most rows share */
    uint64_t counts, totals;
    jlt_histogram scratch;
    char chunk[CHUNK_BYTES + 1];
} csv_reader;

__attribute__((format(printf, 2, 3))) static bool bad_row(csv_reader *r, const char *format, ...) {
    char cause[sizeof r->input->dataset->error];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return (r->width ? jlt_input_fail : jlt_input_disown)(
        r->input, "line %" PRIu64 " (offset %" PRIu64 "): %s", r->row_line, r->row_offset, cause);
}

static size_t cell_count(const csv_reader *r) {
    return r->starts.size / sizeof(size_t);
}

static const char *cell_at(const csv_reader *r, size_t place) {
    return (const char *)r->text.data + ((const size_t *)r->starts.data)[place];
}

static const char *skip_blanks(const char *text) {
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

static bool names_column(const char *cell, int column) {
    size_t length = strlen(column_names[column]);
    if (*cell == *JLT_BYTE_ORDER_MARK && strncmp(cell, JLT_BYTE_ORDER_MARK, 3) == 0)
        cell += 3;
    cell = skip_blanks(cell);
    return strncasecmp(cell, column_names[column], length) == 0 && !*skip_blanks(cell + length);
}

static bool read_header(csv_reader *r) {
    for (int column = 0; column < COLUMNS; column++) {
        size_t found = 0;
        for (size_t place = 0; place < cell_count(r); place++) {
            if (names_column(cell_at(r, place), column)) {
                r->places[column] = place;
                found++;
            }
        }
        if (found != 1)
            return bad_row(r, "not a timing CSV: its header has %s column '%s'",
                           found ? "more than one" : "no", column_names[column]);
    }
    r->width = cell_count(r);
    return true;
}

/* A spreadsheet may add a fraction of zero. Three zeros could be thousands, so they are refused. */
static bool is_zero_fraction(const char *text) {
    size_t zeros = *text == '.' || *text == ',' ? strspn(text + 1, "0") : 0;
    return zeros > 0 && zeros < 3 && !*skip_blanks(text + 1 + zeros);
}

static const char *number_fault(const char *text, const char *rest) {
    if (!*text)
        return "is empty, as in a file cut short";
    if (rest == text)
        return "is not a whole number of 0 or more";
    if (strpbrk(rest, "eE") && !rest[strspn(rest, "0123456789.,eE+- ")])
        return "was rounded, as by a spreadsheet: save it with the number format 0";
    return "has a fraction, a unit or a thousands separator: save it with the number format 0";
}

static bool read_number(csv_reader *r, int column, uint64_t most, uint64_t *value) {
    const char *text = skip_blanks(cell_at(r, r->places[column])), *at = text;
    bool large = false;
    for (*value = 0; *at >= '0' && *at <= '9'; at++) {
        large |= *value > (most - (uint64_t)(*at - '0')) / 10;
        *value = *value * 10 + (uint64_t)(*at - '0');
    }
    bool whole = at > text ? !*skip_blanks(at) || is_zero_fraction(at) : !*at && column == LINE;
    return (whole && !large) || bad_row(r, "%s '%.*s' %s", column_names[column], SHOWN_BYTES, text,
                                        large ? "is too large" : number_fault(text, at));
}

static const char *text_of(const csv_reader *r, int column) {
    const char *text = cell_at(r, r->places[column]);
    return text + (*text == '\'' && jlt_csv_needs_apostrophe(text + 1));
}

static bool is_utf8(const char *text) {
    utf8proc_int32_t character;
    for (utf8proc_ssize_t size; *text; text += size)
        if ((size = *text & 0x80 ? utf8proc_iterate((const uint8_t *)text, -1, &character) : 1) < 0)
            return false;
    return true;
}

static bool intern(csv_reader *r, jlt_name_kind kind, jlt_name name, uint32_t *id) {
    for (int i = 0; i < JLT_NAME_PARTS; i++)
        if (name.parts[i] && !is_utf8(name.parts[i]))
            return bad_row(r, "a name is not UTF-8: save the file as \"CSV UTF-8\"");
    *id = jlt_name_intern(&r->input->dataset->names.of[kind], name);
    return *id || jlt_input_out_of_memory(r->input);
}

static bool read_subject(csv_reader *r) {
    uint64_t line;
    if (!read_number(r, LINE, INT_MAX, &line))
        return false;
    jlt_name name = {.subject = {text_of(r, INSTANCE), text_of(r, METHOD), text_of(r, PATH)},
                     .line = (int)line};
    const jlt_name_set *subjects = &r->input->dataset->names.of[JLT_SUBJECTS];
    if (jlt_name_compare(&name, jlt_name_get(subjects, 0)) == 0)
        r->subject = JLT_NO_SUBJECT;
    return jlt_name_compare(&name, jlt_name_get(subjects, r->subject)) == 0 ||
           intern(r, JLT_SUBJECTS, name, &r->subject);
}

static bool read_figures(csv_reader *r, jlt_csv_row *row) {
    static const int marks[JLT_CSV_MARKS] = {MIN, P50, P90, P99, MAX};
    if (!read_number(r, COUNT, INT64_MAX, &row->count) ||
        !read_number(r, TOTAL, INT64_MAX, &row->total) ||
        !read_number(r, SELF, INT64_MAX, &row->self))
        return false;
    for (int i = 0; i < JLT_CSV_MARKS; i++) {
        if (!read_number(r, marks[i], INT64_MAX, &row->marks[i]))
            return false;
        if (i > 0 && row->marks[i] < row->marks[i - 1])
            return bad_row(r, "%s is less than %s: the row was cut short or edited",
                           column_names[marks[i]], column_names[marks[i - 1]]);
    }
    if (row->total < row->self)
        return bad_row(r, "total_ns is less than self_ns: the row was cut short or edited");
    if ((r->counts += row->count) > INT64_MAX || (r->totals += row->total) > INT64_MAX)
        return bad_row(r, "the figures up to here add up to more than 2^63");
    return true;
}

static bool is_blank_from(const csv_reader *r, size_t place) {
    for (; place < cell_count(r); place++)
        if (*skip_blanks(cell_at(r, place)))
            return false;
    return true;
}

static bool read_row(csv_reader *r) {
    if (r->text.failed || r->starts.failed)
        return jlt_input_out_of_memory(r->input);
    if (is_blank_from(r, 0))
        return true;
    if (!r->width)
        return read_header(r);
    for (int column = 0; column < COLUMNS; column++)
        if (r->places[column] >= cell_count(r))
            return bad_row(r, "the row is cut short: it has %zu cells, and the header %zu",
                           cell_count(r), r->width);
    if (!is_blank_from(r, r->width))
        return bad_row(r, "the row has %zu cells, and the header %zu: a name may lack its quotes",
                       cell_count(r), r->width);
    /* Files joined with cat repeat their header. */
    if (names_column(cell_at(r, r->places[COUNT]), COUNT))
        return read_header(r);
    if (!*text_of(r, SUBSYSTEM) && !*text_of(r, ZONE))
        return bad_row(r, "the row has no subsystem or zone: remove rows of totals and notes");
    if (strcmp(text_of(r, SUBSYSTEM), JLT_CSV_MISSING_SUBSYSTEM) == 0 &&
        strcmp(text_of(r, INSTANCE), JLT_CSV_MISSING_INSTANCE) == 0) {
        jlt_put_string(&r->input->missing, text_of(r, ZONE));
        return true;
    }
    jlt_csv_row row;
    jlt_zone zone = 0;
    if (!read_figures(r, &row) || !read_subject(r) ||
        !intern(r, JLT_ZONES, (jlt_name){.zone = {text_of(r, SUBSYSTEM), text_of(r, ZONE)}}, &zone))
        return false;
    jlt_cell *cell = jlt_table_cell(r->input->table, r->subject, zone);
    r->input->run->repeats_rows |= cell && cell->form;
    r->input->run->self_ns += row.self;
    return (cell && jlt_csv_row_add(&row, cell, &r->scratch)) || jlt_input_out_of_memory(r->input);
}

static void on_cell(void *text, size_t size, void *context) {
    csv_reader *r = context;
    if (size && memchr(text, '\0', size))
        bad_row(r, "a cell holds a NUL byte: the file is damaged");
    jlt_put_bytes(&r->starts, &r->text.size, sizeof r->text.size);
    jlt_put_bytes(&r->text, text, size);
    jlt_put_bytes(&r->text, "", 1);
}

static void on_row(int terminator, void *context) {
    csv_reader *r = context;
    (void)terminator;
    if (!r->input->failed)
        read_row(r);
    r->text.size = r->starts.size = 0;
    r->between_rows = true;
}

static int is_never_space(unsigned char c) {
    (void)c;
    return 0;
}

/* Finds the header below any title, and sets the parser to its way of separating cells. */
static const char *find_header(csv_reader *r, struct csv_parser *parser) {
    for (const char *line = r->chunk; *line;) {
        size_t length = strcspn(line, "\r\n");
        char *copy = strndup(line, length);
        if (!copy)
            break;
        int known = 0;
        for (int column = COUNT; column < COLUMNS; column++)
            known += strcasestr(copy, column_names[column]) != NULL;
        const char *separator = known >= TELLING_COLUMNS ? strpbrk(copy, ",;\t") : NULL;
        if (separator) {
            csv_set_delim(parser, (unsigned char)*separator);
            /* Spaces are part of a name, unless the header shows that cells are padded. */
            if (separator[1] != ' ')
                csv_set_space_func(parser, is_never_space);
        }
        free(copy);
        if (separator)
            return line;
        r->line += line[length] == '\n';
        line += length + (line[length] != '\0');
    }
    return NULL;
}

/* Goes line by line, so that a fault is reported where its row starts. */
static bool parse(csv_reader *r, struct csv_parser *parser, const char *at, const char *end) {
    while (at < end && !r->input->failed) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        size_t size = (size_t)((newline ? newline + 1 : end) - at);
        if (r->between_rows) {
            r->between_rows = false;
            r->row_line = r->line;
            r->row_offset = r->offset;
        }
        if (r->offset - r->row_offset > MAX_ROW_BYTES)
            return bad_row(r, "the row is longer than 16 MiB: a quote may be missing");
        if (csv_parse(parser, at, size, on_cell, on_row, r) != size)
            return csv_error(parser) == CSV_EPARSE
                       ? bad_row(r, "a quote stands inside a cell without being doubled")
                       : jlt_input_out_of_memory(r->input);
        r->line += newline != NULL;
        r->offset += size;
        at += size;
    }
    return !r->input->failed;
}

static bool read_all(csv_reader *r, struct csv_parser *parser) {
    FILE *file = r->input->file;
    r->offset = (uint64_t)ftello(file);
    size_t size = fread(r->chunk, 1, CHUNK_BYTES, file);
    const char *at = find_header(r, parser);
    if (!at)
        return jlt_input_disown(r->input, "not a profile, a timing CSV or a clang trace: offset 0 "
                                          "holds no signature, header row or JSON");
    r->offset += (uint64_t)(at - r->chunk);
    for (; size > 0; at = r->chunk, size = fread(r->chunk, 1, CHUNK_BYTES, file)) {
        if (!parse(r, parser, at, r->chunk + size))
            return false;
        jlt_input_reached(r->input, r->offset);
    }
    if (ferror(file))
        return jlt_input_fail(r->input, "%s", strerror(errno));
    if (csv_fini(parser, on_cell, on_row, r) != 0)
        return bad_row(r, "the file is cut short inside a quoted cell");
    return !r->input->failed;
}

bool jlt_import_csv(jlt_input *input) {
    struct csv_parser parser;
    csv_reader *r = calloc(1, sizeof *r);
    if (!r || csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL) != 0) {
        free(r);
        return jlt_input_out_of_memory(input);
    }
    csv_set_blk_size(&parser, CHUNK_BYTES);
    r->input = input;
    r->line = 1;
    r->between_rows = true;
    bool whole = read_all(r, &parser);
    csv_free(&parser);
    free(r->text.data);
    free(r->starts.data);
    free(r);
    return whole;
}
