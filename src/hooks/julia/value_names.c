#include "hooks/julia/value_names.h"

#include "hooks/julia/code_names.h"
#include "hooks/julia/type_names.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Larger tuples are left to Julia's plain printing, which is cut. */
enum { MAX_TUPLE_DEPTH = 8, MAX_TUPLE_LENGTH = 64, MAX_CODE_TUPLE_LENGTH = 4096 };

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

static void show_symbol(jlt_buffer *out, object symbol) {
    if (show_code)
        code_show_symbol(out, object_name(symbol));
    else
        show_plainly(out, symbol);
}

/* The fields of a tuple or a struct, as a tuple. */
static bool show_tuple(jlt_buffer *out, object type, const char *bits, int depth) {
    bool is_tuple = object_is_builtin(type, "Tuple");
    size_t count = is_tuple ? object_parameter_count(type) : 0;
    while (!is_tuple && object_field_type(type, count))
        count++;
    if (depth > MAX_TUPLE_DEPTH || count > (show_code ? MAX_CODE_TUPLE_LENGTH : MAX_TUPLE_LENGTH))
        return false;
    show_text(out, "(");
    for (size_t i = 0; i < count; i++) {
        object item = is_tuple ? object_parameter(type, i) : object_field_type(type, i);
        const void *field = bits + object_field_offset(type, i);
        show_text(out, i ? ", " : "");
        if (object_is_builtin(item, "Symbol"))
            show_symbol(out, *(const object *)field);
        else if (!show_bits(out, item, field, depth + 1))
            return false;
    }
    show_text(out, count == 1 ? ",)" : ")");
    return true;
}

/* The number of digits gives a hexadecimal literal its size. Julia's CPUs are little-endian. */
static bool show_hexadecimal(jlt_buffer *out, const uint8_t *bits, size_t size) {
    if (size > 16 || (size & (size - 1)))
        return false;
    show_text(out, "0x");
    while (size--) {
        jlt_put_bytes(out, &"0123456789abcdef"[bits[size] >> 4], 1);
        jlt_put_bytes(out, &"0123456789abcdef"[bits[size] & 15], 1);
    }
    return true;
}

/* Code for any plain data. It calls no constructor, which might not take the fields as they are. */
static bool show_from_bits(jlt_buffer *out, object type, const void *bits, int depth) {
    size_t size;
    if (!object_inline_size(type, &size))
        return false;
    if (size == 0) {
        show_type(out, type);
        show_text(out, ".instance");
        return true;
    }
    if (strncmp(object_name(type), "UInt", 4) == 0 && object_is_builtin(type, object_name(type)))
        return show_hexadecimal(out, bits, size);
    show_text(out, "reinterpret(");
    show_type(out, type);
    show_text(out, ", ");
    bool shown = object_field_type(type, 0) ? show_tuple(out, type, bits, depth)
                                            : show_hexadecimal(out, bits, size);
    show_text(out, ")");
    return shown;
}

/* There are many NaNs, and a Char may hold any bytes. */
static bool literal_is_inexact(object type, const void *bits) {
    if (object_is_builtin(type, "Char")) {
        uint32_t bytes = *(const uint32_t *)bits, lead = bytes >> 24;
        return bytes << 8 || lead < ' ' || lead > '~' || lead == '\'' || lead == '\\';
    }
    return (object_is_builtin(type, "Float64") && isnan(*(const double *)bits)) ||
           (object_is_builtin(type, "Float32") && isnan(*(const float *)bits));
}

/* False, perhaps after some text, for a type that is not known here. */
static bool show_bits(jlt_buffer *out, object type, const void *bits, int depth) {
    if (show_code && literal_is_inexact(type, bits))
        return show_from_bits(out, type, bits, depth);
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
        return show_code && show_from_bits(out, type, bits, depth);
    return true;
}

void show_value(jlt_buffer *out, object value) {
    size_t start = out->size;
    if (value && show_bits(out, object_type(value), value, 0))
        return;
    out->size = start;
    if (!show_code)
        show_plainly(out, value);
    else if (object_kind_of(value) == IS_SYMBOL)
        code_show_symbol(out, object_name(value));
    else if (object_kind_of(value) == IS_MODULE)
        code_show_module(out, value);
    else
        code_refuse("a parameter of its types is a value that has no literal");
}
