#include "runtime/value.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

static bool reads_back(const char *text, double x, bool single) {
    return single ? strtof(text, NULL) == (float)x : strtod(text, NULL) == x;
}

/* Writes "D.DDDe+XX" with the fewest digits that read back as x, or with zeros after those. */
static void shortest_scientific(double x, bool single, char *text, size_t size) {
    int exponent;
    bool power_of_two = frexp(x, &exponent) == 0.5;
    for (int digits = single || x < DBL_MIN ? 1 : DBL_DIG;; digits++) {
        (void)snprintf(text, size, "%#.*e", digits - 1, x);
        if (digits == DBL_DECIMAL_DIG || reads_back(text, x, single))
            return;
        /* The gap above a power of two is twice the gap below, so the next decimal may fit. */
        if (power_of_two && digits > 1 && text[digits] != '9') {
            text[digits]++;
            if (reads_back(text, x, single))
                return;
        }
    }
}

static void write_float(jlt_runtime *rt, jlt_text *out, double number, bool single,
                        jlt_number_style style) {
    bool typed = single && style == JLT_NUMBER_SHOWN;
    if (signbit(number) && !isnan(number))
        jlt_text_add(rt, out, "-", 1);
    if (!isfinite(number)) {
        jlt_text_format(rt, out, "%s%s", isnan(number) ? "NaN" : "Inf", typed ? "32" : "");
        return;
    }
    char scientific[28];
    shortest_scientific(fabs(number), single, scientific, sizeof scientific);
    char *mark = strchr(scientific, 'e'), *digits = scientific + 1;
    int exponent = (int)strtol(mark + 1, NULL, 10), count = (int)(mark - digits);
    digits[0] = scientific[0];
    while (count > 1 && digits[count - 1] == '0')
        count--;

    /* Digits before the point; where they run out, zeros stand in. */
    bool plain = exponent >= -4 && exponent < 6;
    int whole = plain ? exponent + 1 : 1;
    for (int i = whole > 0 ? 0 : whole - 1; i < count || i <= whole; i++) {
        if (i == whole)
            jlt_text_add(rt, out, ".", 1);
        jlt_text_add(rt, out, i >= 0 && i < count ? &digits[i] : "0", 1);
    }
    if (!plain || typed)
        jlt_text_format(rt, out, "%c%d", single && style != JLT_NUMBER_PRINTED ? 'f' : 'e',
                        plain ? 0 : exponent);
}

static void write_integer(jlt_runtime *rt, jlt_text *out, jlt_value number, bool hexadecimal) {
    const jlt_family *family = number.type->family;
    unsigned __int128 bits = 0, top = (unsigned __int128)1 << (8 * family->bytes - 1);
    jlt_value_store(rt, number.type, &bits, number);
    bool negative = family->is_signed && bits & top;
    if (negative)
        bits = 2 * top - bits;
    char text[48], *end = text + sizeof text, *at = end;
    do {
        *--at = "0123456789abcdef"[bits % (hexadecimal ? 16 : 10)];
        bits /= hexadecimal ? 16 : 10;
    } while (bits || (hexadecimal && end - at < 2 * (ptrdiff_t)family->bytes));
    jlt_text_format(rt, out, "%s%.*s",
                    negative      ? "-"
                    : hexadecimal ? "0x"
                                  : "",
                    (int)(end - at), at);
}

void jlt_number_write(jlt_runtime *rt, jlt_text *out, jlt_value number, jlt_number_style style) {
    const jlt_types *t = &rt->types;
    bool is_bool = number.type == t->boolean, single = number.type == t->float32;
    if (number.type->layout == JLT_LAYOUT_FLOAT)
        write_float(rt, out, single ? number.single : number.real, single, style);
    else if (is_bool && style != JLT_NUMBER_ANNOUNCED)
        jlt_text_format(rt, out, "%s", number.bits ? "true" : "false");
    else
        write_integer(rt, out, number,
                      !is_bool && !number.type->family->is_signed && style != JLT_NUMBER_PRINTED);
}
