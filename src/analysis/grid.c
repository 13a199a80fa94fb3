#include "analysis/grid.h"

#include "analysis/terminal_guard.h"
#include "analysis/text_table.h"
#include "jl_timing/bytes.h"
#include "jl_timing/snapshot.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <utf8proc.h>
#include <yajl/yajl_gen.h>

enum { GAP = 2, NARROWEST_NAME = 8, READABLE_NAME = 16 };

typedef struct cell {
    size_t shown, exact; /* offsets into the strings */
    jlt_cell_kind kind;
    bool highlighted; /* of a row's first cell */
    bool spare;       /* of the header */
} cell;

struct jlt_grid {
    size_t columns;
    jlt_buffer strings;
    jlt_buffer cells; /* the first row is the header: headings are shown, and keys exact */
};

#define ABSENT SIZE_MAX

bool jlt_format_parse(const char *name, jlt_format *format) {
    static const char *const names[] = {"text", "csv", "json"};
    for (jlt_format each = JLT_FORMAT_TEXT; each <= JLT_FORMAT_JSON; each++)
        if (strcmp(name, names[each]) == 0) {
            *format = each;
            return true;
        }
    return false;
}

bool jlt_format_parse_readable(const char *name, jlt_format *format, bool *markdown) {
    *markdown = strcmp(name, "markdown") == 0;
    return jlt_format_parse(*markdown ? "text" : name, format);
}

static size_t keep(jlt_grid *grid, const char *text) {
    if (!text)
        return ABSENT;
    size_t offset = grid->strings.size;
    jlt_put_bytes(&grid->strings, text, strlen(text) + 1);
    return offset;
}

static void add(jlt_grid *grid, jlt_cell_kind kind, const char *shown, const char *exact) {
    if (!grid)
        return;
    cell added = {.kind = kind, .shown = keep(grid, shown)};
    added.exact = exact == shown ? added.shown : keep(grid, exact);
    jlt_put_bytes(&grid->cells, &added, sizeof added);
}

/* Row 0 is the header. */
static cell *cell_at(const jlt_grid *grid, size_t row, size_t column) {
    return (cell *)grid->cells.data + row * grid->columns + column;
}

static const char *string_at(const jlt_grid *grid, size_t offset) {
    return offset == ABSENT ? NULL : (const char *)grid->strings.data + offset;
}

jlt_grid *jlt_grid_create(const jlt_column *columns, size_t count) {
    jlt_grid *grid = count ? calloc(1, sizeof *grid) : NULL;
    if (!grid)
        return NULL;
    grid->columns = count;
    for (size_t i = 0; i < count; i++)
        add(grid, JLT_CELL_TEXT, columns[i].heading, columns[i].key);
    return grid;
}

void jlt_grid_free(jlt_grid *grid) {
    if (!grid)
        return;
    free(grid->strings.data);
    free(grid->cells.data);
    free(grid);
}

void jlt_grid_text(jlt_grid *grid, const char *text) {
    add(grid, JLT_CELL_TEXT, text, text);
}

void jlt_grid_textf(jlt_grid *grid, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text;
    if (vasprintf(&text, format, args) >= 0) {
        jlt_grid_text(grid, text);
        free(text);
    } else if (grid) {
        grid->strings.failed = true;
    }
    va_end(args);
}

void jlt_grid_number(jlt_grid *grid, const char *shown, const char *exact) {
    add(grid, JLT_CELL_NUMBER, shown, exact);
}

static void add_integer(jlt_grid *grid, jlt_figure shown, uint64_t value) {
    char exact[24];
    snprintf(exact, sizeof exact, "%" PRIu64, value);
    jlt_grid_number(grid, shown.text, exact);
}

void jlt_grid_time(jlt_grid *grid, uint64_t ns) {
    add_integer(grid, jlt_figure_time(ns), ns);
}

void jlt_grid_count(jlt_grid *grid, uint64_t count) {
    add_integer(grid, jlt_figure_count(count), count);
}

void jlt_grid_time_change(jlt_grid *grid, int64_t ns) {
    char shown[sizeof(jlt_figure) + 1], exact[24];
    const char *sign = ns < 0 ? "-" : "+";
    snprintf(shown, sizeof shown, "%s%s", ns ? sign : "",
             jlt_figure_time(ns < 0 ? -(uint64_t)ns : (uint64_t)ns).text);
    snprintf(exact, sizeof exact, "%" PRId64, ns);
    jlt_grid_number(grid, shown, exact);
}

void jlt_grid_share(jlt_grid *grid, uint64_t part, uint64_t whole) {
    char exact[32];
    snprintf(exact, sizeof exact, "%f", whole ? (double)part / (double)whole : 0);
    jlt_grid_number(grid, jlt_figure_share(part, whole).text, exact);
}

void jlt_grid_null(jlt_grid *grid) {
    add(grid, JLT_CELL_NULL, "", "");
}

void jlt_grid_highlight(jlt_grid *grid) {
    size_t cells = grid ? grid->cells.size / sizeof(cell) : 0;
    if (cells)
        cell_at(grid, (cells - 1) / grid->columns, 0)->highlighted = true;
}

void jlt_grid_spare(jlt_grid *grid, size_t column) {
    if (grid && !grid->cells.failed)
        cell_at(grid, 0, column)->spare = true;
}

size_t jlt_grid_rows(const jlt_grid *grid) {
    return grid && !grid->cells.failed ? grid->cells.size / sizeof(cell) / grid->columns - 1 : 0;
}

bool jlt_grid_failed(const jlt_grid *grid) {
    return !grid || grid->strings.failed || grid->cells.failed;
}

size_t jlt_grid_columns(const jlt_grid *grid) {
    return grid->columns;
}

jlt_column jlt_grid_column(const jlt_grid *grid, size_t column) {
    const cell *header = cell_at(grid, 0, column);
    return (jlt_column){string_at(grid, header->exact), string_at(grid, header->shown)};
}

jlt_grid_cell jlt_grid_get(const jlt_grid *grid, size_t row, size_t column) {
    const cell *found = cell_at(grid, row + 1, column);
    return (jlt_grid_cell){found->kind, string_at(grid, found->shown),
                           string_at(grid, found->exact), cell_at(grid, row + 1, 0)->highlighted};
}

typedef struct layout {
    int width; /* 0 for a column that is not shown */
    bool numbers;
} layout;

static int line_width(const layout *columns, size_t count, int widest_name) {
    int total = 0;
    for (const layout *column = columns; column < columns + count; column++)
        if (column->width)
            total += GAP +
                     (column->numbers || column->width < widest_name ? column->width : widest_name);
    return total;
}

static bool is_all_zero(const jlt_grid *grid, size_t column) {
    for (size_t r = 1; r <= jlt_grid_rows(grid); r++)
        if (strcmp(string_at(grid, cell_at(grid, r, column)->exact), "0") != 0)
            return false;
    return true;
}

/* Numbers are never cut. Of the names, the widest columns give way first. */
static void lay_out(const jlt_grid *grid, int screen, layout *columns) {
    for (size_t c = 0; c < grid->columns; c++) {
        if (cell_at(grid, 0, c)->shown == ABSENT)
            continue;
        bool numbers = false, names = false;
        for (size_t r = 0; r <= jlt_grid_rows(grid); r++) {
            const cell *each = cell_at(grid, r, c);
            int width = jlt_text_columns(string_at(grid, each->shown), screen);
            columns[c].width = width > columns[c].width ? width : columns[c].width;
            numbers |= each->kind == JLT_CELL_NUMBER;
            names |= r > 0 && each->kind == JLT_CELL_TEXT && width > 0;
        }
        columns[c].numbers = numbers && !names;
    }
    for (size_t c = 0; c < grid->columns; c++)
        if (cell_at(grid, 0, c)->spare && line_width(columns, grid->columns, screen) > screen &&
            is_all_zero(grid, c))
            columns[c].width = 0;
    for (size_t c = 0; c < grid->columns; c++)
        if (cell_at(grid, 0, c)->spare &&
            line_width(columns, grid->columns, READABLE_NAME) > screen)
            columns[c].width = 0;
    int widest = screen;
    while (widest > NARROWEST_NAME && line_width(columns, grid->columns, widest) > screen)
        widest--;
    for (size_t c = 0; c < grid->columns; c++)
        if (!columns[c].numbers && columns[c].width > widest)
            columns[c].width = widest;
}

static void print_text_row(const jlt_grid *grid, size_t row, const layout *columns, FILE *out) {
    int spaces = 0; /* held back, so that no line ends in them */
    for (size_t c = 0; c < grid->columns; c++) {
        int width = columns[c].width;
        if (!width)
            continue;
        const char *text = string_at(grid, cell_at(grid, row, c)->shown);
        int before = columns[c].numbers ? width - jlt_text_columns(text, width) : 0;
        spaces += GAP + before;
        width -= before;
        if (*text) {
            fprintf(out, "%*s", spaces, "");
            spaces = 0;
        }
        spaces += width - jlt_text_print(text, width, out);
    }
}

static int print_text(const jlt_grid *grid, FILE *out) {
    layout *columns = calloc(grid->columns, sizeof *columns);
    if (!columns)
        return ENOMEM;
    lay_out(grid, jlt_text_width(out), columns);
    bool colour = jlt_text_has_colour(out);
    for (size_t r = 0; r <= jlt_grid_rows(grid); r++) {
        bool styled = colour && (r == 0 || cell_at(grid, r, 0)->highlighted);
        if (styled)
            fputs(r == 0 ? JLT_TEXT_BOLD : JLT_TEXT_YELLOW, out);
        print_text_row(grid, r, columns, out);
        fputs(styled ? JLT_TEXT_PLAIN "\n" : "\n", out);
    }
    free(columns);
    return 0;
}

static int print_csv(const jlt_grid *grid, FILE *out) {
    for (size_t r = 0; r <= jlt_grid_rows(grid); r++) {
        const char *comma = "";
        for (size_t c = 0; c < grid->columns; c++) {
            if (cell_at(grid, 0, c)->exact == ABSENT)
                continue;
            const cell *each = cell_at(grid, r, c);
            fputs(comma, out);
            comma = ",";
            if (each->kind != JLT_CELL_TEXT)
                fputs(string_at(grid, each->exact), out);
            else if (!jlt_csv_write_text(string_at(grid, each->exact), out) && !ferror(out))
                return ENOMEM;
        }
        fputc('\n', out);
    }
    return 0;
}

static void write_json(void *out, const char *text, size_t size) {
    fwrite(text, 1, size, out);
}

/* JSON cannot hold bytes that are not UTF-8. They become \xNN, as they do in names. */
static bool put_json_string(yajl_gen json, const char *text) {
    jlt_buffer valid = {0};
    for (utf8proc_ssize_t left = (utf8proc_ssize_t)strlen(text), length; left > 0;
         left -= length, text += length) {
        utf8proc_int32_t code;
        length = utf8proc_iterate((const utf8proc_uint8_t *)text, left, &code);
        if (length > 0) {
            jlt_put_bytes(&valid, text, (size_t)length);
        } else {
            char escape[5];
            snprintf(escape, sizeof escape, "\\x%02x", (unsigned char)*text);
            jlt_put_bytes(&valid, escape, 4);
            length = 1;
        }
    }
    yajl_gen_string(json, valid.data ? valid.data : (const unsigned char *)"", valid.size);
    free(valid.data);
    return !valid.failed;
}

static bool put_json_row(yajl_gen json, const jlt_grid *grid, size_t row) {
    bool whole = true;
    yajl_gen_map_open(json);
    for (size_t c = 0; c < grid->columns; c++) {
        size_t key = cell_at(grid, 0, c)->exact;
        if (key == ABSENT)
            continue;
        const cell *each = cell_at(grid, row, c);
        const char *exact = string_at(grid, each->exact);
        whole &= put_json_string(json, string_at(grid, key));
        if (each->kind == JLT_CELL_NULL)
            yajl_gen_null(json);
        else if (each->kind == JLT_CELL_NUMBER)
            yajl_gen_number(json, exact, strlen(exact));
        else
            whole &= put_json_string(json, exact);
    }
    yajl_gen_map_close(json);
    return whole;
}

/* A line per row, for grep and diff. */
static int print_json(const jlt_grid *grid, FILE *out) {
    yajl_gen json = yajl_gen_alloc(NULL);
    if (!json)
        return ENOMEM;
    yajl_gen_config(json, yajl_gen_print_callback, write_json, out);
    bool whole = true;
    fputc('[', out);
    for (size_t r = 1; whole && r <= jlt_grid_rows(grid); r++) {
        fputs(r > 1 ? ",\n" : "\n", out);
        whole = put_json_row(json, grid, r);
        yajl_gen_reset(json, NULL);
    }
    fputs(jlt_grid_rows(grid) ? "\n]\n" : "]\n", out);
    yajl_gen_free(json);
    return whole ? 0 : ENOMEM;
}

int jlt_grid_print(const jlt_grid *grid, jlt_format format, FILE *out) {
    if (jlt_grid_failed(grid))
        return ENOMEM;
    if (format == JLT_FORMAT_TEXT)
        return print_text(grid, out);
    FILE *guard = jlt_terminal_guard_open(out);
    int error = guard ? (format == JLT_FORMAT_CSV ? print_csv : print_json)(grid, guard) : ENOMEM;
    jlt_terminal_guard_close(guard, out);
    return error;
}
