#include "analysis/report/printer.h"

#include "analysis/report/hints.h"
#include "analysis/text_table.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_COLUMNS = 56, WIDEST_PARAGRAPH = 100 };

static bool take_lines(jlt_printer *printer, size_t lines) {
    if (!printer->height)
        return true;
    if ((size_t)printer->lines + lines > (size_t)printer->height)
        return false;
    printer->lines += (int)lines;
    return true;
}

bool jlt_printer_begin_comment(jlt_printer *printer, size_t most_bytes) {
    if (!(printer->comment = jlt_comment_create(most_bytes, printer->aside)))
        return false;
    printer->comment_out = printer->out;
    printer->out = jlt_comment_verbatim(printer->comment);
    printer->aside = jlt_comment_notes(printer->comment);
    return true;
}

void jlt_printer_table(jlt_printer *printer, const char *key, jlt_grid *grid) {
    if (printer->comment) {
        jlt_comment_table(printer->comment, grid);
        return;
    }
    bool shown = !key || printer->format == JLT_FORMAT_JSON;
    if (printer->format == JLT_FORMAT_TEXT) {
        shown = jlt_grid_rows(grid) && take_lines(printer, jlt_grid_rows(grid) + 2);
        fputs(shown ? "\n" : "", printer->out);
    } else if (shown && key) {
        fprintf(printer->out, "%s\"%s\": ", printer->members++ ? "," : "{", key);
    }
    printer->failed |= !grid || (shown && jlt_grid_print(grid, printer->format, printer->out) != 0);
    jlt_grid_free(grid);
}

void jlt_printer_gap(jlt_printer *printer) {
    if (printer->format == JLT_FORMAT_TEXT && take_lines(printer, 1))
        fputc('\n', printer->out);
}

/* As strsep at spaces, but a time keeps its unit. */
static char *next_word(char **text) {
    char *word = *text, *space = word ? strchr(word, ' ') : NULL;
    if (space && space > word && isdigit((unsigned char)space[-1])) {
        const char *unit = space + 1 + (space[1] && strchr("num", space[1]));
        if (*unit == 's' && !isalpha((unsigned char)unit[1]))
            space = strchr(unit, ' ');
    }
    *text = space ? space + 1 : NULL;
    if (space)
        *space = '\0';
    return word;
}

static void wrap(jlt_printer *printer, const char *lead, char *text) {
    int width = jlt_text_width(printer->out), indent = (int)strlen(lead), used = 0;
    width = (width < WIDEST_PARAGRAPH ? width : WIDEST_PARAGRAPH) - indent;
    if (!take_lines(printer, 1))
        return;
    fputs(lead, printer->out);
    for (char *word; (word = next_word(&text));) {
        if (used && used + 1 + jlt_text_columns(word, width) > width) {
            if (!take_lines(printer, 1))
                break;
            fprintf(printer->out, "\n%*s", indent, "");
            used = 0;
        }
        used += used ? fprintf(printer->out, " ") : 0;
        used += jlt_text_print(word, width, printer->out);
    }
    fputc('\n', printer->out);
}

__attribute__((format(printf, 4, 0))) static void print_paragraph(jlt_printer *printer,
                                                                  const char *lead, bool needed,
                                                                  const char *format,
                                                                  va_list args) {
    char *text;
    if (vasprintf(&text, format, args) < 0) {
        printer->failed = true;
        return;
    }
    text = jlt_hints_adapt(text);
    if (printer->comment && strchr(lead, '*')) {
        jlt_comment_finding(printer->comment, text);
    } else if (printer->comment) {
        jlt_comment_paragraph(printer->comment, lead, text);
    } else if (printer->format == JLT_FORMAT_TEXT) {
        wrap(printer, lead, text);
    } else if (needed) {
        fputs("jlt: ", printer->aside);
        jlt_text_print(text, INT_MAX, printer->aside);
        fputc('\n', printer->aside);
    }
    free(text);
}

void jlt_printer_say(jlt_printer *printer, const char *lead, const char *format, ...) {
    va_list args;
    va_start(args, format);
    print_paragraph(printer, lead, false, format, args);
    va_end(args);
}

void jlt_printer_note(jlt_printer *printer, const char *format, ...) {
    va_list args;
    va_start(args, format);
    jlt_printer_gap(printer);
    print_paragraph(printer, "Note: ", true, format, args);
    va_end(args);
}

int jlt_printer_end(jlt_printer *printer) {
    if (printer->comment)
        printer->failed |= jlt_comment_end(printer->comment, printer->comment_out) != 0;
    if (printer->members)
        fputs("}\n", printer->out);
    return printer->failed ? ENOMEM : 0;
}

jlt_phrase jlt_phrase_name(const char *name) {
    jlt_phrase phrase = {""};
    /* The rest leaves room for a line number. */
    FILE *text = fmemopen(phrase.text, sizeof phrase.text - 16, "w");
    if (text) {
        jlt_text_print(name, NAME_COLUMNS, text);
        fclose(text);
    }
    return phrase;
}

jlt_phrase jlt_phrase_place(const char *file, int line) {
    const char *name = file;
    for (const char *at = file; *at; at++)
        if ((*at == '/' || *at == '\\') && at[1])
            name = at + 1;
    /* Julia gives generated code the file "none". */
    jlt_phrase phrase = jlt_phrase_name(line == 0 && strcmp(file, "none") == 0 ? "" : name);
    size_t used = strlen(phrase.text);
    if (used && line > 0)
        snprintf(phrase.text + used, sizeof phrase.text - used, ":%d", line);
    return phrase;
}

jlt_phrase jlt_phrase_count(uint64_t count, const char *noun) {
    jlt_phrase phrase;
    const char *plural = noun[strlen(noun) - 1] == 's' ? "es" : "s";
    snprintf(phrase.text, sizeof phrase.text, "%s %s%s", jlt_figure_count(count).text, noun,
             count == 1 ? "" : plural);
    return phrase;
}
