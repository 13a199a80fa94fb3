#include "hooks/julia/value_names.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Larger tuples are left to Julia's plain printing, which is cut. */
enum { MAX_TUPLE_DEPTH = 8, MAX_TUPLE_LENGTH = 64 };

void show_text(jlt_buffer *out, const char *text) {
    jlt_put_bytes(out, text, strlen(text));
}

/* Nothing that has a buffer is inlined, so that the recursion through a type does not carry it. */
__attribute__((noinline)) void show_integer(jlt_buffer *out, int64_t number) {
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, number);
    show_text(out, text);
}

__attribute__((noinline)) static void show_plainly(jlt_buffer *out, object value) {
    char text[1024];
    object_print(value, text, sizeof text);
    show_text(out, text);
}

/* The fewest digits that read back as the number. Returns the power of ten of the first. */
static int shortest_digits(double number, bool single, char digits[DBL_DECIMAL_DIG + 1]) {
    char text[32];
    for (int decimals = 0; decimals < DBL_DECIMAL_DIG; decimals++) {
        snprintf(text, sizeof text, "%.*e", decimals, number);
        if ((single ? (double)strtof(text, NULL) : strtod(text, NULL)) == number)
            break;
    }
    const char *at = text;
    for (; *at != 'e'; at++)
        if (isdigit((unsigned char)*at))
            *digits++ = *at;
    *digits = '\0';
    return (int)strtol(at + 1, NULL, 10);
}

__attribute__((noinline)) static void show_float(jlt_buffer *out, double number, bool single) {
    show_text(out, signbit(number) && !isnan(number) ? "-" : "");
    if (!isfinite(number)) {
        show_text(out, isnan(number) ? "NaN" : "Inf");
        show_text(out, single ? "32" : "");
        return;
    }
    char digits[DBL_DECIMAL_DIG + 1];
    int power = shortest_digits(fabs(number), single, digits), count = (int)strlen(digits);
    int scale = power < -4 || power > 5 ? power : 0;
    int whole = power - scale + 1; /* how many of the digits come before the point */
    for (int i = whole > 0 ? 0 : whole - 1; i < count || i <= whole; i++) {
        show_text(out, i == whole ? "." : "");
        jlt_put_bytes(out, i >= 0 && i < count ? &digits[i] : "0", 1);
    }
    if (scale || single) {
        show_text(out, single ? "f" : "e");
        show_integer(out, scale);
    }
}

/* A Char holds its UTF-8 bytes from the highest down. False if it needs an escape. */
static bool show_character(jlt_buffer *out, uint32_t bytes) {
    uint32_t lead = bytes >> 24;
    if (lead < ' ' || lead == '\'' || lead == '\\' || (lead >= 0x7f && lead < 0xc3))
        return false;
    show_text(out, "'");
    for (; bytes >> 24; bytes <<= 8)
        jlt_put_bytes(out, &(uint8_t){(uint8_t)(bytes >> 24)}, 1);
    show_text(out, "'");
    return true;
}

static void show_converted(jlt_buffer *out, object type, int64_t number) {
    show_text(out, object_name(type));
    show_text(out, "(");
    show_integer(out, number);
    show_text(out, ")");
}

static bool show_bits(jlt_buffer *out, object type, const void *bits, int depth);

static bool show_tuple(jlt_buffer *out, object type, const char *bits, int depth) {
    size_t count = object_parameter_count(type);
    if (depth > MAX_TUPLE_DEPTH || count > MAX_TUPLE_LENGTH)
        return false;
    show_text(out, "(");
    for (size_t i = 0; i < count; i++) {
        object item = object_parameter(type, i);
        const void *field = bits + object_field_offset(type, i);
        show_text(out, i ? ", " : "");
        if (object_is_builtin(item, "Symbol"))
            show_plainly(out, *(const object *)field);
        else if (!show_bits(out, item, field, depth + 1))
            return false;
    }
    show_text(out, count == 1 ? ",)" : ")");
    return true;
}

/* False, perhaps after some text, for a type that is not known here. */
static bool show_bits(jlt_buffer *out, object type, const void *bits, int depth) {
    if (object_is_builtin(type, "Int64"))
        show_integer(out, *(const int64_t *)bits);
    else if (object_is_builtin(type, "Bool"))
        show_text(out, *(const uint8_t *)bits ? "true" : "false");
    else if (object_is_builtin(type, "Tuple"))
        return show_tuple(out, type, bits, depth);
    else if (object_is_builtin(type, "Char"))
        return show_character(out, *(const uint32_t *)bits);
    else if (object_is_builtin(type, "Float64"))
        show_float(out, *(const double *)bits, false);
    else if (object_is_builtin(type, "Float32"))
        show_float(out, (double)*(const float *)bits, true);
    else if (object_is_builtin(type, "Int32"))
        show_converted(out, type, *(const int32_t *)bits);
    else if (object_is_builtin(type, "Int16"))
        show_converted(out, type, *(const int16_t *)bits);
    else if (object_is_builtin(type, "Int8"))
        show_converted(out, type, *(const int8_t *)bits);
    else
        return false;
    return true;
}

void show_value(jlt_buffer *out, object value) {
    size_t start = out->size;
    if (value && show_bits(out, object_type(value), value, 0))
        return;
    out->size = start;
    show_plainly(out, value);
}
