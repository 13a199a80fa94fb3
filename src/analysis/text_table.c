#include "analysis/text_table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <utf8proc.h>

static jlt_figure in_thousands(uint64_t amount, const char *const units[4]) {
    double value = (double)amount;
    int unit = 0;
    for (; value >= 999.5 && unit < 3; unit++)
        value /= 1000;
    int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    jlt_figure figure;
    snprintf(figure.text, sizeof figure.text, "%.*f %s", decimals, value, units[unit]);
    return figure;
}

jlt_figure jlt_figure_time(uint64_t ns) {
    return in_thousands(ns, (const char *const[]){"ns", "us", "ms", "s"});
}

jlt_figure jlt_figure_bytes(uint64_t bytes) {
    return in_thousands(bytes, (const char *const[]){"B", "kB", "MB", "GB"});
}

jlt_figure jlt_figure_count(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count), used = 0;
    jlt_figure figure = {""};
    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0)
            figure.text[used++] = ',';
        figure.text[used++] = digits[i];
    }
    return figure;
}

jlt_figure jlt_figure_share(uint64_t part, uint64_t whole) {
    jlt_figure figure;
    snprintf(figure.text, sizeof figure.text, "%.1f%%",
             whole ? 100 * (double)part / (double)whole : 0);
    return figure;
}

int jlt_text_width(FILE *out) {
    struct winsize screen;
    const char *columns = getenv("COLUMNS");
    long width = columns ? strtol(columns, NULL, 10) : 0;
    if (width <= 0 && ioctl(fileno(out), TIOCGWINSZ, &screen) == 0)
        width = screen.ws_col;
    return width <= 0 ? 100 : width < 60 ? 60 : width > 10000 ? 10000 : (int)width;
}

bool jlt_text_has_colour(FILE *out) {
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(no_colour && *no_colour) && terminal && strcmp(terminal, "dumb") != 0 &&
           isatty(fileno(out));
}

typedef struct glyph {
    char text[12];
    int columns;
} glyph;

/* Moves past one character, and gives the way to show it. */
static glyph next_glyph(const char **at) {
    glyph shown = {"", 0};
    utf8proc_int32_t code;
    utf8proc_ssize_t length =
        utf8proc_iterate((const utf8proc_uint8_t *)*at, (utf8proc_ssize_t)strnlen(*at, 4), &code);
    utf8proc_category_t category = length > 0 ? utf8proc_category(code) : UTF8PROC_CATEGORY_CC;
    if (length <= 1 && category == UTF8PROC_CATEGORY_CC) {
        shown.columns = snprintf(shown.text, sizeof shown.text, "\\x%02x", (unsigned char)**at);
    } else if (category >= UTF8PROC_CATEGORY_ZL && category <= UTF8PROC_CATEGORY_CF) {
        shown.columns = snprintf(shown.text, sizeof shown.text, "\\u%04x", (unsigned)code);
    } else {
        memcpy(shown.text, *at, (size_t)length);
        shown.columns = utf8proc_charwidth(code);
    }
    *at += length > 0 ? length : 1;
    return shown;
}

int jlt_text_columns(const char *text, int most) {
    int total = 0;
    while (*text && total < most)
        total += next_glyph(&text).columns;
    return total < most ? total : most;
}

int jlt_text_print(const char *text, int width, FILE *out) {
    static const char gap[] = "...";
    long total = 0, seen = 0;
    for (const char *at = text; *at;)
        total += next_glyph(&at).columns;
    /* The start names the function, so it gets two thirds. */
    long room = width - (long)strlen(gap), head = total <= width ? total : room - room / 3;
    long tail = total - room / 3;
    int used = 0;
    bool gap_shown = false;
    for (const char *at = text; *at;) {
        glyph shown = next_glyph(&at);
        if (seen + shown.columns <= head || (gap_shown && seen >= tail)) {
            fputs(shown.text, out);
            used += shown.columns;
        } else if (!gap_shown) {
            gap_shown = true;
            used += fprintf(out, "%s", gap);
        }
        seen += shown.columns;
    }
    return used;
}
