/* Number literals: where they end, and their types and values. */
#include "codegen/syntax/lexer.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#define DECIMAL "0123456789"

static bool is_in(char c, const char *set) {
    return c && strchr(set, c);
}

static void keep(jlt_lexer *lexer, jlt_text_buffer *text) {
    JLT_PUSH(lexer->rt, *text, scan_take(lexer));
}

static void keep_digits(jlt_lexer *lexer, jlt_text_buffer *text, const char *digits) {
    while (is_in(*scan_here(lexer), digits)) {
        keep(lexer, text);
        if (*scan_here(lexer) == '_' && is_in(scan_here(lexer)[1], digits))
            scan_take(lexer);
    }
}

static bool at_exponent(const jlt_lexer *lexer) {
    const char *s = scan_here(lexer);
    return is_in(*s, "eEf") && is_in(s[1 + is_in(s[1], "+-")], DECIMAL);
}

static bool at_name(jlt_lexer ahead) {
    return jlt_lexer_name(&ahead) != NULL;
}

static bool at_point(const jlt_lexer *lexer) {
    return scan_looking_at(lexer, ".") && !scan_looking_at(lexer, "..");
}

const char *jlt_lexer_number(jlt_lexer *lexer) {
    jlt_place start = lexer->at;
    jlt_text_buffer text = {0};
    if (jlt_number_is_unsigned(scan_here(lexer))) {
        keep(lexer, &text);
        keep(lexer, &text);
        char base = text.items[1];
        keep_digits(lexer, &text,
                    base == 'x'   ? DECIMAL "abcdefABCDEF"
                    : base == 'o' ? "01234567"
                                  : "01");
        if (base == 'x' && (at_point(lexer) || is_in(*scan_here(lexer), "pP")))
            jlt_runtime_refuse(lexer->rt, &start, "hexadecimal floating point literals");
        if (text.count == 2 || is_in(*scan_here(lexer), DECIMAL) || at_name(*lexer))
            scan_fail(lexer, &start, "invalid numeric constant");
    } else {
        keep_digits(lexer, &text, DECIMAL);
        if (at_point(lexer)) {
            keep(lexer, &text);
            if (!at_exponent(lexer) &&
                (at_name(*lexer) || is_in(*scan_here(lexer), "+-*/^%<>=!&|(\xc3\xe2")))
                scan_fail(lexer, &start, "ambiguous `.` after a number; add a 0 or a space");
            keep_digits(lexer, &text, DECIMAL);
        }
        if (at_exponent(lexer)) {
            keep(lexer, &text);
            do
                keep(lexer, &text);
            while (is_in(*scan_here(lexer), DECIMAL));
        }
    }
    JLT_PUSH(lexer->rt, text, '\0');
    return text.items;
}

static jlt_value float_value(jlt_runtime *rt, const jlt_token *number, bool negative) {
    char *text = jlt_heap_format(rt, "%s%s", negative ? "-" : "", number->text);
    char *single = strchr(text, 'f');
    if (single)
        *single = 'e';
    union {
        float real;
        uint32_t bits;
    } narrow = {strtof(text, NULL)};
    double real = single ? narrow.real : strtod(text, NULL);
    if (isinf(real))
        jlt_runtime_raise(rt, &number->place, "ParseError: overflow in floating point literal");
    return single ? jlt_value_from_bits(rt, "Float32", narrow.bits) : jlt_value_float(rt, real);
}

static bool read_digits(const char *digits, unsigned base, unsigned __int128 *size) {
    for (*size = 0; *digits; digits++) {
        int digit = *digits <= '9' ? *digits - '0' : tolower(*digits) - 'a' + 10;
        if (__builtin_mul_overflow(*size, base, size) || __builtin_add_overflow(*size, digit, size))
            return false;
    }
    return true;
}

jlt_value jlt_number_value(jlt_runtime *rt, const jlt_token *number, bool negative) {
    const char *text = number->text;
    unsigned __int128 size, one = 1;
    if (jlt_number_is_unsigned(text)) {
        /* The narrowest type with room for the value and for as many digits. */
        unsigned digit_bits = text[1] == 'x' ? 4 : text[1] == 'o' ? 3 : 1;
        bool fits = read_digits(text + 2, 1U << digit_bits, &size);
        for (unsigned width = 8; fits && width <= 128; width *= 2)
            if (size >> (width - 1) <= 1 && (strlen(text + 2) - 1) * digit_bits < width)
                return jlt_value_from_bits(rt, jlt_heap_format(rt, "UInt%u", width), size);
    } else if (strpbrk(text, ".eEf")) {
        return float_value(rt, number, negative);
    } else if (read_digits(text, 10, &size) && size < (one << 127) + negative) {
        unsigned __int128 bits = negative ? -size : size;
        return size < (one << 63) + negative ? jlt_value_int(rt, (int64_t)bits)
                                             : jlt_value_from_bits(rt, "Int128", bits);
    }
    jlt_runtime_refuse(rt, &number->place, "integer literals beyond 128 bits");
}
