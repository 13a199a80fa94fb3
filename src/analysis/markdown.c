#include "analysis/markdown.h"

#include "analysis/text_table.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* In columns. They also keep a code span's delimiter within the 80 backticks that GitHub reads. */
enum { LONGEST_CELL = 160, LONGEST_LINE = 2000 };

/* The caller frees it. NULL when out of memory. */
static char *printable(const char *text, int width) {
    char *shown = NULL;
    size_t size;
    FILE *out = open_memstream(&shown, &size);
    if (!out)
        return NULL;
    jlt_text_print(text, width, out);
    if (fclose(out) == 0)
        return shown;
    free(shown);
    return NULL;
}

typedef struct slice {
    const char *start, *end;
} slice;

static size_t count_of(slice text, const char *set) {
    size_t count = 0;
    for (const char *at = text.start; at < text.end; at++)
        count += strchr(set, *at) != NULL;
    return count;
}

static void put_slice(slice text, FILE *out) {
    fwrite(text.start, 1, (size_t)(text.end - text.start), out);
}

/* A word without the punctuation of the sentence around it. */
static slice core_of(slice word) {
    if (word.end - word.start > 1 && strchr("('", *word.start))
        word.start++;
    while (word.end - word.start > 1 && strchr(".,:;')", word.end[-1]) &&
           (word.end[-1] != ')' || count_of(word, ")") > count_of(word, "(")))
        word.end--;
    return word;
}

static bool is_plain(slice core) {
    enum { SHORTEST_COMMIT = 7 };
    size_t size = (size_t)(core.end - core.start);
    if (size >= SHORTEST_COMMIT && count_of(core, DIGITS "abcdefABCDEF") == size)
        return false;
    if (size == 3 && strncasecmp(core.start, "www", 3) == 0) /* with a full stop, it is a link */
        return false;
    return (count_of(core, LETTERS) && count_of(core, LETTERS "-'") == size) ||
           (count_of(core, DIGITS) && count_of(core, DIGITS "+-.,%x") == size) ||
           (size == 1 && *core.start == '!');
}

static slice word_at(const char *at) {
    at += strspn(at, " ");
    return (slice){at, strchrnul(at, ' ')};
}

static bool has_backticks(slice text, size_t count) {
    for (const char *at = text.start; at < text.end; at++) {
        size_t run = 0;
        for (; at < text.end && *at == '`'; at++)
            run++;
        if (run == count)
            return true;
    }
    return false;
}

static void put_backticks(size_t count, FILE *out) {
    while (count--)
        fputc('`', out);
}

static void put_code(slice text, bool in_table, FILE *out) {
    size_t ticks = 1;
    while (has_backticks(text, ticks))
        ticks++;
    /* One space is taken off each end, unless there is nothing else. */
    bool padded = (strchr("` ", *text.start) || strchr("` ", text.end[-1])) &&
                  count_of(text, " ") < (size_t)(text.end - text.start);
    put_backticks(ticks, out);
    fputs(padded ? " " : "", out);
    for (const char *at = text.start; at < text.end; at++) {
        if (in_table && *at == '|')
            fputc('\\', out);
        fputc(*at, out);
    }
    fputs(padded ? " " : "", out);
    put_backticks(ticks, out);
}

/* Neighbours that are not plain are likely one name, unless a bracket opens between them. */
static slice extend_code(slice word) {
    for (slice next;
         *(next = word_at(word.end)).start && *next.start != '(' && !is_plain(core_of(next));)
        word.end = next.end;
    return word;
}

bool jlt_markdown_sentence(const char *text, FILE *out) {
    char *shown = printable(text, LONGEST_LINE);
    if (!shown)
        return false;
    bool first = true;
    for (slice word = word_at(shown); *word.start; word = word_at(word.end), first = false) {
        fputs(first ? "" : " ", out);
        if (is_plain(core_of(word))) {
            /* "1." would start a list. */
            const char *mark = word.start + strspn(word.start, DIGITS);
            put_slice((slice){word.start, mark}, out);
            fputs(first && mark + 1 == word.end && strchr(".)", *mark) ? "\\" : "", out);
            put_slice((slice){mark, word.end}, out);
            continue;
        }
        word = extend_code(word);
        slice core = core_of(word);
        put_slice((slice){word.start, core.start}, out);
        put_code(core, false, out);
        put_slice((slice){core.end, word.end}, out);
    }
    free(shown);
    return true;
}

/* Would it be rendered as it stands, spaces and all? */
static bool is_all_plain(const char *text) {
    for (slice word = word_at(text); *word.start; word = word_at(word.end))
        if (!is_plain(core_of(word)))
            return false;
    return !*text || (*text != ' ' && text[strlen(text) - 1] != ' ' && !strstr(text, "  "));
}

bool jlt_markdown_html_text(const char *text, FILE *out) {
    char *shown = printable(text, LONGEST_CELL);
    if (!shown)
        return false;
    bool plain = is_all_plain(shown);
    fputs(plain ? "" : "<code>", out);
    for (const char *at = shown; *at; at++) {
        if (strchr("<>&", *at))
            fprintf(out, "&#%d;", *at);
        else
            fputc(*at, out);
    }
    fputs(plain ? "" : "</code>", out);
    free(shown);
    return true;
}

typedef enum column_style { HIDDEN, WORDS, NUMBERS, CODE } column_style;

/* Such as "<= 2 s". No letter follows the <, so it opens no tag. */
static bool is_plain_figure(const char *text) {
    text += *text == '<' || *text == '>' || *text == '=';
    text += *text == '=';
    text += *text == ' ';
    return !*text || (strchr(DIGITS "+-", *text) && is_all_plain(text));
}

static bool is_plain_cell(jlt_grid_cell cell) {
    return cell.kind == JLT_CELL_NUMBER ? is_plain_figure(cell.shown) : is_all_plain(cell.shown);
}

/* Names look alike down a column: one that needs code makes code of all. */
static column_style style_of(const jlt_grid *grid, size_t column, size_t rows) {
    if (!jlt_grid_column(grid, column).heading)
        return HIDDEN;
    column_style style = NUMBERS;
    for (size_t row = 0; row < rows; row++) {
        jlt_grid_cell cell = jlt_grid_get(grid, row, column);
        if (cell.kind != JLT_CELL_TEXT || !*cell.shown)
            continue;
        if (!is_plain_cell(cell))
            return CODE;
        style = WORDS;
    }
    return style;
}

static bool put_cell(jlt_grid_cell cell, column_style style, FILE *out) {
    char *shown = printable(cell.shown, LONGEST_CELL);
    if (!shown)
        return false;
    cell.shown = shown;
    fputs("| ", out);
    if (*shown && (style == CODE || !is_plain_cell(cell))) {
        put_code((slice){shown, shown + strlen(shown)}, true, out);
    } else if (*shown) {
        fputs(cell.highlighted ? "**" : "", out);
        for (const char *at = shown; *at; at++) {
            if (*at == ' ' && style == NUMBERS)
                fputs("\u00a0", out); /* a time keeps its unit */
            else
                fputc(*at, out);
        }
        fputs(cell.highlighted ? "**" : "", out);
    }
    fputc(' ', out);
    free(shown);
    return true;
}

static bool put_header(const jlt_grid *grid, size_t columns, const column_style *styles,
                       FILE *out) {
    bool whole = true;
    for (size_t c = 0; c < columns; c++) {
        const char *heading = jlt_grid_column(grid, c).heading;
        if (!styles[c])
            continue;
        heading += strspn(heading, " "); /* which line tables up in a terminal */
        if (strcmp(heading, "%") == 0)
            fputs("| % ", out);
        else
            whole &= put_cell((jlt_grid_cell){.kind = JLT_CELL_TEXT, .shown = heading}, WORDS, out);
    }
    fputs("|\n", out);
    for (size_t c = 0; c < columns; c++)
        fputs(styles[c] == HIDDEN ? "" : styles[c] == NUMBERS ? "| --: " : "| :-- ", out);
    fputs("|\n", out);
    return whole;
}

static bool put_row(const jlt_grid *grid, size_t row, size_t columns, const column_style *styles,
                    FILE *out) {
    bool whole = true;
    for (size_t c = 0; c < columns; c++)
        if (styles[c])
            whole &= put_cell(jlt_grid_get(grid, row, c), styles[c], out);
    fputs("|\n", out);
    return whole;
}

static void put_omission(size_t columns, const column_style *styles, size_t rows, FILE *out) {
    while (columns && !styles[columns - 1])
        columns--;
    for (size_t c = 0; c + 1 < columns; c++)
        fputs(styles[c] ? "| " : "", out);
    fprintf(out, "| *%s rows left out to fit a comment* |\n", jlt_figure_count(rows).text);
}

bool jlt_markdown_table(const jlt_grid *grid, size_t most_rows, FILE *out) {
    size_t columns = jlt_grid_columns(grid), rows = jlt_grid_rows(grid);
    size_t first_rows = rows > 2 && rows - 2 > most_rows ? most_rows : rows;
    column_style *styles = calloc(columns, sizeof *styles);
    if (!styles)
        return false;
    for (size_t c = 0; c < columns; c++)
        styles[c] = style_of(grid, c, first_rows);
    bool whole = put_header(grid, columns, styles, out);
    for (size_t row = 0; row < first_rows; row++)
        whole &= put_row(grid, row, columns, styles, out);
    if (first_rows < rows) {
        put_omission(columns, styles, rows - first_rows - 1, out);
        whole &= put_row(grid, rows - 1, columns, styles, out);
    }
    free(styles);
    return whole;
}

/* No line can close the block: the fence is at the margin, and a line that is like it is indented
 * past the three spaces that a fence may have. */
bool jlt_markdown_lines(const char *text, size_t most_lines, FILE *out) {
    char *copy = strdup(text), *rest = copy;
    bool whole = copy;
    fputs("```text\n", out);
    for (char *line; whole && rest && *rest && (line = strsep(&rest, "\n"));) {
        if (!most_lines--) {
            fputs("(the rest is left out to fit a comment)\n", out);
            break;
        }
        fputs(strncmp(line + strspn(line, " "), "```", 3) == 0 ? "    " : "", out);
        jlt_text_print(line, LONGEST_LINE, out);
        fputc('\n', out);
    }
    fputs("```\n", out);
    free(copy);
    return whole;
}
