#include "runtime/value.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#define MAX_SHOW_DEPTH 1000

/* Writes "D.DDDe+XX" with the fewest digits that read back as x, or with zeros after those. */
static void shortest_scientific(double x, char *text, size_t size) {
    int exponent;
    bool power_of_two = frexp(x, &exponent) == 0.5;
    for (int digits = x < DBL_MIN ? 1 : DBL_DIG;; digits++) {
        (void)snprintf(text, size, "%#.*e", digits - 1, x);
        if (digits == DBL_DECIMAL_DIG || strtod(text, NULL) == x)
            return;
        /* The gap above a power of two is twice the gap below, so the next decimal may fit. */
        if (power_of_two && digits > 1 && text[digits] != '9') {
            text[digits]++;
            if (strtod(text, NULL) == x)
                return;
        }
    }
}

const char *jlt_float_format(double number, char text[JLT_FLOAT_TEXT_SIZE]) {
    const char *sign = signbit(number) && !isnan(number) ? "-" : "";
    if (!isfinite(number)) {
        (void)snprintf(text, JLT_FLOAT_TEXT_SIZE, "%s%s", sign, isnan(number) ? "NaN" : "Inf");
        return text;
    }
    char scientific[28];
    shortest_scientific(fabs(number), scientific, sizeof scientific);
    char *mark = strchr(scientific, 'e'), *digits = scientific + 1;
    int exponent = (int)strtol(mark + 1, NULL, 10), count = (int)(mark - digits);
    digits[0] = scientific[0];
    while (count > 1 && digits[count - 1] == '0')
        count--;

    /* Digits before the point; where they run out, zeros stand in. */
    bool plain = exponent >= -4 && exponent < 6;
    int whole = plain ? exponent + 1 : 1;
    char *end = stpcpy(text, sign);
    for (int i = whole > 0 ? 0 : whole - 1; i < count || i <= whole; i++) {
        if (i == whole)
            *end++ = '.';
        *end++ = (char)(i >= 0 && i < count ? digits[i] : '0');
    }
    *end = '\0';
    if (!plain)
        (void)snprintf(end, (size_t)(text + JLT_FLOAT_TEXT_SIZE - end), "e%d", exponent);
    return text;
}

static void show_string(FILE *out, const jlt_string *string) {
    static const char special[] = "\a\b\t\n\v\f\r\033\"$\\", letters[] = "abtnvfre\"$\\";
    (void)fputc('"', out);
    for (const char *at = string->bytes, *end = at + string->size; at < end;) {
        utf8proc_int32_t c;
        size_t size = (size_t)utf8proc_iterate((const uint8_t *)at, end - at, &c);
        int next = at + size < end ? at[size] : 0;
        bool hex_follows = next && strchr("0123456789abcdefABCDEF", next);
        const char *known = c > 0 && c < 0x80 ? strchr(special, c) : NULL;
        utf8proc_category_t category = utf8proc_category(c);
        if (known)
            (void)fprintf(out, "\\%c", letters[known - special]);
        else if (c == 0)
            (void)fputs(next >= '0' && next <= '7' ? "\\x00" : "\\0", out);
        else if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ZS)
            (void)fwrite(at, 1, size, out);
        else if (c < 0x80)
            (void)fprintf(out, "\\x%02x", (unsigned)c);
        else if (c <= 0xffff)
            (void)fprintf(out, "\\u%0*x", hex_follows ? 4 : 2, (unsigned)c);
        else
            (void)fprintf(out, "\\U%0*x", hex_follows ? 8 : 4, (unsigned)c);
        at += size;
    }
    (void)fputc('"', out);
}

/* Could a reader tell this element type from the elements alone? */
static bool is_implicit(const jlt_types *t, const jlt_type *type) {
    if (type->family == t->vector->family && type->count)
        return is_implicit(t, type->params[0]);
    return type == t->int64 || type == t->float64 || type == t->string || type == t->nothing;
}

/* The vectors that are being printed, innermost first. */
typedef struct enclosing {
    const void *vector;
    const jlt_type *announced; /* the element type, if the reader has been told it */
    int depth;
    const struct enclosing *outer;
} enclosing;

static void show(jlt_runtime *rt, jlt_value value, const enclosing *outer);

static void show_vector(jlt_runtime *rt, jlt_value value, const enclosing *outer) {
    const jlt_vector *vector = value.pointer;
    const jlt_type *element = value.type->params[0], *told = outer->announced;
    enclosing self = {vector, element, outer->depth + 1, outer};
    if (self.depth > MAX_SHOW_DEPTH)
        jlt_runtime_refuse(rt, NULL, "printing vectors nested more than %d deep", MAX_SHOW_DEPTH);

    bool known = told && told->family && told->count && element == told->params[0];
    if (!known && vector->length && is_implicit(&rt->types, element))
        self.announced = told;
    else if (!known)
        (void)fputs(element->name, rt->out);
    (void)fputc('[', rt->out);
    const enclosing *same = outer;
    while (same && same->vector != vector)
        same = same->outer;
    if (same)
        (void)fprintf(rt->out, "#= circular reference @-%d =#", self.depth - same->depth);
    for (int64_t i = 0; !same && i < vector->length; i++) {
        (void)fputs(i ? ", " : "", rt->out);
        show(rt, jlt_vector_get(value, i), &self);
    }
    (void)fputc(']', rt->out);
}

static bool announces_bool(const jlt_types *t, const jlt_type *type) {
    return type == t->boolean || (type && type->kind == JLT_TYPE_UNION && type->count == 2 &&
                                  type->params[0] == t->nothing && type->params[1] == t->boolean);
}

static void show(jlt_runtime *rt, jlt_value value, const enclosing *outer) {
    const jlt_types *t = &rt->types;
    const jlt_type *denoted = jlt_type_denoted(rt, value.type);
    char text[JLT_FLOAT_TEXT_SIZE];
    if (value.type == t->int64 ||
        (value.type == t->boolean && announces_bool(t, outer->announced))) {
        (void)fprintf(rt->out, "%" PRId64, value.bits);
    } else if (value.type == t->boolean) {
        (void)fputs(value.bits ? "true" : "false", rt->out);
    } else if (value.type == t->float64) {
        (void)fputs(jlt_float_format(value.real, text), rt->out);
    } else if (value.type == t->nothing) {
        (void)fputs("nothing", rt->out);
    } else if (value.type == t->string) {
        show_string(rt->out, value.pointer);
    } else if (value.type->family == t->vector->family) {
        show_vector(rt, value, outer);
    } else if (value.type->family == t->range->family) {
        const jlt_range *range = value.pointer;
        (void)fprintf(rt->out, "%" PRId64 ":%" PRId64, range->start, range->stop);
    } else if (denoted) {
        (void)fputs(denoted->name, rt->out);
    } else if (outer->depth == 0) {
        (void)fputs(value.type->family->function_name, rt->out);
    } else {
        jlt_runtime_refuse(rt, NULL, "printing a function inside a vector");
    }
}

void jlt_value_print(jlt_runtime *rt, jlt_value value) {
    if (value.type == rt->types.string) {
        const jlt_string *string = value.pointer;
        (void)fwrite(string->bytes, 1, string->size, rt->out);
    } else {
        show(rt, value, &(enclosing){0});
    }
}
