#include "analysis/terminal_guard.h"

#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

/* In UTF-8 the controls U+0080 to U+009F are this byte and their own number. */
enum { C1_LEAD = 0xc2, C1_FIRST = 0x80, C1_LAST = 0x9f };

typedef struct filter {
    FILE *out;
    bool holds_lead; /* a write may end between the two */
} filter;

static void put_byte(filter *f, unsigned char byte) {
    bool is_c1 = f->holds_lead && byte >= C1_FIRST && byte <= C1_LAST;
    if (f->holds_lead && !is_c1)
        fputc(C1_LEAD, f->out);
    f->holds_lead = byte == C1_LEAD;
    if (is_c1)
        fprintf(f->out, "\\u%04x", byte);
    else if (byte < ' ' && byte != '\n')
        fprintf(f->out, "\\x%02x", byte);
    else if (!f->holds_lead)
        fputc(byte, f->out);
}

static ssize_t write_filtered(void *context, const char *text, size_t size) {
    for (size_t i = 0; i < size; i++)
        put_byte(context, (unsigned char)text[i]);
    return (ssize_t)size;
}

static int close_filter(void *context) {
    free(context);
    return 0;
}

FILE *jlt_terminal_guard_open(FILE *out) {
    if (!isatty(fileno(out)))
        return out;
    filter *f = malloc(sizeof *f);
    if (!f)
        return NULL;
    *f = (filter){.out = out};
    FILE *guard = fopencookie(
        f, "w", (cookie_io_functions_t){.write = write_filtered, .close = close_filter});
    if (!guard)
        free(f);
    return guard;
}

void jlt_terminal_guard_close(FILE *guard, FILE *out) {
    if (guard && guard != out)
        fclose(guard);
}
