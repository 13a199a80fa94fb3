#include "analysis/export/signature_syntax.h"

#include "jl_timing/julia_text.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"

/* More than the hooks write. */
enum { MAX_DEPTH = 512 };

typedef struct parser {
    const char *at;
    int depth;
    jlt_buffer *packages;
} parser;

static bool type(parser *p);

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool take(parser *p, const char *token) {
    bool found = starts_with(p->at, token);
    p->at += found ? strlen(token) : 0;
    return found;
}

static bool skip(parser *p, size_t length) {
    p->at += length;
    return length > 0;
}

/* name = identifier | 'var"' literal '"' */
static bool name(parser *p) {
    if (take(p, "var\""))
        return skip(p, jlt_julia_literal_length(p->at)) && take(p, "\"");
    return skip(p, jlt_julia_identifier_length(p->at));
}

/* first_name = name. It is a top module if a global of it follows. */
static bool first_name(parser *p, bool is_module) {
    const char *start = p->at;
    if (!name(p))
        return false;
    if (is_module || (*p->at == '.' && !starts_with(p->at, ".instance"))) {
        bool quoted = p->at[-1] == '"';
        start += quoted ? strlen("var\"") : 0;
        jlt_put_bytes(p->packages, start, (size_t)(p->at - start) - quoted);
        jlt_put_string(p->packages, "");
    }
    return true;
}

/* string = (literal | "\x" hex hex)* '"', after its opening quote */
static bool string(parser *p) {
    for (;;) {
        skip(p, jlt_julia_literal_length(p->at));
        if (!take(p, "\\x"))
            return take(p, "\"");
        if (strspn(p->at, HEX_DIGITS) < 2)
            return false;
        skip(p, 2);
    }
}

static bool digits(parser *p) {
    return skip(p, strspn(p->at, DIGITS));
}

/* number = "0x" hex+ | "-"? ("Inf32" | "Inf" | digits ("." digits (("e" | "f") "-"? digits)?)?) */
static bool number(parser *p) {
    if (take(p, "0x"))
        return skip(p, strspn(p->at, HEX_DIGITS));
    if (take(p, "-") && (take(p, "Inf32") || take(p, "Inf")))
        return true;
    if (!digits(p))
        return false;
    if (!take(p, "."))
        return true;
    if (!digits(p))
        return false;
    bool has_exponent = take(p, "e-") || take(p, "e") || take(p, "f-") || take(p, "f");
    return !has_exponent || digits(p);
}

/* character = printable "'", after its opening quote */
static bool character(parser *p) {
    return *p->at >= ' ' && *p->at <= '~' && !strchr("'\\", *p->at) && skip(p, 1) && take(p, "'");
}

/* list = (type (", " type)* ","?)? close, after its opening bracket */
static bool list(parser *p, const char *close) {
    if (take(p, close))
        return true;
    do {
        if (!type(p))
            return false;
    } while (take(p, ", "));
    take(p, ",");
    return take(p, close);
}

/* atom = call list | "(" list | symbol | "'" character | number | "true" | "false" | first_name */
static bool atom(parser *p, bool is_module) {
    static const char *const openers[] = {"(",     "typeof(", "reinterpret(",
                                          "Int8(", "Int16(",  "Int32("};
    for (size_t i = 0; i < sizeof openers / sizeof *openers; i++)
        if (take(p, openers[i]))
            return list(p, ")");
    if (take(p, "Symbol(\""))
        return string(p) && take(p, ")");
    if (take(p, ":"))
        return skip(p, jlt_julia_identifier_length(p->at));
    if (take(p, "'"))
        return character(p);
    if (*p->at == '-' || (*p->at >= '0' && *p->at <= '9'))
        return number(p);
    if (!jlt_julia_identifier_length(p->at) && (take(p, "true") || take(p, "false")))
        return true;
    return first_name(p, is_module);
}

/* term = ("getglobal(" term ", " list | atom) ("." name | "{" list)* */
static bool term(parser *p, bool is_module) {
    if (++p->depth > MAX_DEPTH)
        return false;
    bool good =
        take(p, "getglobal(") ? term(p, true) && take(p, ", ") && list(p, ")") : atom(p, is_module);
    while (good && (*p->at == '.' || *p->at == '{'))
        good = take(p, ".") ? name(p) : take(p, "{") && list(p, "}");
    p->depth--;
    return good;
}

/* type = term ("<:" term | " where " term | " where {" list)* */
static bool type(parser *p) {
    bool good = term(p, false);
    while (good) {
        if (take(p, " where {")) {
            good = ++p->depth <= MAX_DEPTH && list(p, "}");
            p->depth--;
        } else if (take(p, "<:") || take(p, " where ")) {
            good = term(p, false);
        } else {
            break;
        }
    }
    return good;
}

bool jlt_signature_parse(const char *text, jlt_buffer *packages) {
    parser p = {.at = text, .packages = packages};
    return (starts_with(text, "Tuple") || starts_with(text, "NTuple")) && type(&p) && !*p.at;
}
