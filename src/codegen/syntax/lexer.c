#include "codegen/syntax/lexer.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct spelling {
    const char *text;
    const char *feature; /* what is refused, if the subset lacks it */
} spelling;

static const spelling keywords[] = {
    {"begin", NULL},
    {"break", NULL},
    {"const", NULL},
    {"continue", NULL},
    {"else", NULL},
    {"elseif", NULL},
    {"end", NULL},
    {"false", NULL},
    {"for", NULL},
    {"function", NULL},
    {"global", NULL},
    {"if", NULL},
    {"local", NULL},
    {"return", NULL},
    {"true", NULL},
    {"while", NULL},
    {"baremodule", "modules"},
    {"catch", "try and catch"},
    {"do", "do blocks"},
    {"export", "modules"},
    {"finally", "try and catch"},
    {"import", "import"},
    {"let", "let blocks"},
    {"macro", "macro definitions"},
    {"module", "modules"},
    {"quote", "quoted code"},
    {"struct", "struct definitions"},
    {"try", "try and catch"},
    {"using", "using"},
};

/* Where one begins another, the longer comes first. */
static const spelling symbols[] = {
    {"===", NULL},
    {"!==", NULL},
    {"==", NULL},
    {"!=", NULL},
    {"<=", NULL},
    {">=", NULL},
    {"&&", NULL},
    {"||", NULL},
    {"::", NULL},
    {"<:", NULL},
    {"+=", NULL},
    {"-=", NULL},
    {"*=", NULL},
    {"/=", NULL},
    {"%=", NULL},
    {"^=", NULL},
    {"÷=", NULL},
    {"->", "anonymous functions"},
    {"=>", "pairs"},
    {"|>", "the operator |>"},
    {"<|", "the operator <|"},
    {">:", "the operator >:"},
    {"//", "rational numbers"},
    {"++", "the operator ++"},
    {"--", "the operator --"},
    {":=", "the operator :="},
    {"<<", "bit operations"},
    {">>", "bit operations"},
    {"&", "bit operations"},
    {"|", "bit operations"},
    {"~", "bit operations"},
    {"⊻", "bit operations"},
    {"...", "varargs and splats"},
    {".", "fields, qualified names and broadcasting"},
    {"'", "characters and adjoints"},
    {"`", "commands"},
    {"$", "interpolation"},
    {"\\", "the operator \\"},
    {"÷", NULL},
    {"≤", NULL},
    {"≥", NULL},
    {"≠", NULL},
    {"∈", NULL},
    {"+", NULL},
    {"-", NULL},
    {"*", NULL},
    {"/", NULL},
    {"%", NULL},
    {"^", NULL},
    {"<", NULL},
    {">", NULL},
    {"=", NULL},
    {"!", NULL},
    {"?", NULL},
    {":", NULL},
    {",", NULL},
    {";", NULL},
    {"(", NULL},
    {")", NULL},
    {"[", NULL},
    {"]", NULL},
    {"{", NULL},
    {"}", NULL},
};

typedef JLT_LIST(char) text_buffer;

static const char *here(const jlt_lexer *lexer) {
    return lexer->at.source->text + lexer->at.offset;
}

static bool at_end(const jlt_lexer *lexer) {
    return lexer->at.offset >= lexer->at.source->size;
}

static char take(jlt_lexer *lexer) {
    char c = *here(lexer);
    lexer->at.offset++;
    lexer->at.line += c == '\n';
    return c;
}

static bool looking_at(const jlt_lexer *lexer, const char *text) {
    return *here(lexer) == *text && strncmp(here(lexer), text, strlen(text)) == 0;
}

static bool accept(jlt_lexer *lexer, const char *text) {
    if (!looking_at(lexer, text))
        return false;
    while (*text++)
        take(lexer);
    return true;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool starts_name(char c) {
    return isalpha((unsigned char)c) || c == '_';
}

static _Noreturn void fail(const jlt_lexer *lexer, const jlt_place *place, const char *cause) {
    jlt_runtime_raise(lexer->rt, place, "ParseError: %s", cause);
}

jlt_lexer jlt_lexer_start(jlt_runtime *rt, const jlt_source *source) {
    jlt_lexer lexer = {rt, {source, 0, 1}};
    for (jlt_lexer scan = lexer; !at_end(&scan);) {
        utf8proc_int32_t c;
        ssize_t size = utf8proc_iterate((const uint8_t *)here(&scan),
                                        (ssize_t)(source->size - scan.at.offset), &c);
        if (size < 0)
            fail(&scan, &scan.at, "invalid UTF-8; save the file as UTF-8");
        if (c == 0)
            fail(&scan, &scan.at, "a NUL byte; save the file as UTF-8 text");
        if (c == '\r' && here(&scan)[1] != '\n')
            fail(&scan, &scan.at,
                 "a lone carriage return; save the file with LF or CRLF line endings");
        while (size--)
            take(&scan);
    }
    return lexer;
}

static void skip_space(jlt_lexer *lexer) {
    for (;;) {
        jlt_place start = lexer->at;
        if (accept(lexer, "#=")) {
            for (size_t depth = 1; depth;) {
                if (at_end(lexer))
                    fail(lexer, &start, "unterminated comment");
                if (accept(lexer, "#="))
                    depth++;
                else if (accept(lexer, "=#"))
                    depth--;
                else
                    take(lexer);
            }
        } else if (accept(lexer, "#")) {
            lexer->at.offset += (uint32_t)strcspn(here(lexer), "\n");
        } else if (!accept(lexer, " ") && !accept(lexer, "\t") && !accept(lexer, "\r") &&
                   !accept(lexer, "\u00a0") && !accept(lexer, "\ufeff")) {
            return;
        }
    }
}

/* ---- Numbers ------------------------------------------------------------------------------- */

static void take_digits(jlt_lexer *lexer, text_buffer *text) {
    while (is_digit(*here(lexer))) {
        JLT_PUSH(lexer->rt, *text, take(lexer));
        if (*here(lexer) == '_' && is_digit(here(lexer)[1]))
            take(lexer);
    }
}

static bool at_exponent(const jlt_lexer *lexer, const char *letters) {
    const char *s = here(lexer);
    return *s && strchr(letters, *s) && is_digit(s[1 + (s[1] == '+' || s[1] == '-')]);
}

static void lex_number(jlt_lexer *lexer, jlt_token *token) {
    jlt_runtime *rt = lexer->rt;
    if (looking_at(lexer, "0x") || looking_at(lexer, "0b") || looking_at(lexer, "0o"))
        jlt_runtime_refuse(rt, &token->place, "unsigned and hexadecimal literals");
    text_buffer text = {0};
    take_digits(lexer, &text);
    bool is_float = looking_at(lexer, ".") && !looking_at(lexer, "..");
    if (is_float) {
        JLT_PUSH(rt, text, take(lexer));
        char next = *here(lexer);
        if (!at_exponent(lexer, "eEf") && next &&
            (starts_name(next) || strchr("+-*/^%<>=!(", next)))
            fail(lexer, &token->place, "ambiguous `.` after a number; add a 0 or a space");
        take_digits(lexer, &text);
    }
    if (at_exponent(lexer, "f"))
        jlt_runtime_refuse(rt, &token->place, "Float32 literals");
    if (at_exponent(lexer, "eE")) {
        is_float = true;
        do
            JLT_PUSH(rt, text, take(lexer));
        while (is_digit(*here(lexer)) || (isalpha(text.items[text.count - 1]) && !at_end(lexer)));
    }
    JLT_PUSH(rt, text, '\0');
    token->kind = JLT_TOKEN_NUMBER;
    token->text = text.items;
    if (is_float) {
        token->value = jlt_value_float(rt, strtod(text.items, NULL));
        if (isinf(token->value.real))
            fail(lexer, &token->place, "overflow in floating point literal");
    } else {
        unsigned long long size = strtoull(text.items, NULL, 10);
        if (size > 1ULL << 63)
            jlt_runtime_refuse(rt, &token->place, "integer literals beyond Int64");
        token->value = jlt_value_int(rt, (int64_t)size);
    }
}

/* ---- Strings ------------------------------------------------------------------------------- */

static bool accept_newline(jlt_lexer *lexer) {
    return accept(lexer, "\r\n") || accept(lexer, "\n");
}

static void lex_escape(jlt_lexer *lexer, text_buffer *text) {
    static const char letters[] = "abtnvfre\"'`$\\", meanings[] = "\a\b\t\n\v\f\r\033\"'`$\\";
    jlt_place start = lexer->at;
    take(lexer);
    if (accept_newline(lexer)) {
        lexer->at.offset += (uint32_t)strspn(here(lexer), " \t");
        return;
    }
    char letter = *here(lexer);
    const char *known = letter ? strchr(letters, letter) : NULL;
    if (known) {
        take(lexer);
        JLT_PUSH(lexer->rt, *text, meanings[known - letters]);
        return;
    }
    bool unicode = letter == 'u' || letter == 'U', hex = unicode || letter == 'x';
    size_t most = letter == 'U' ? 8 : letter == 'u' ? 4 : hex ? 2 : 3;
    lexer->at.offset += hex;
    size_t count = strspn(here(lexer), hex ? "0123456789abcdefABCDEF" : "01234567");
    char digits[9] = {0};
    for (size_t i = 0; i < count && i < most; i++)
        digits[i] = take(lexer);
    unsigned long code = strtoul(digits, NULL, hex ? 16 : 8);
    if (!count || code > 0x10ffff)
        fail(lexer, &start, "invalid escape sequence");
    if (unicode ? !utf8proc_codepoint_valid((int32_t)code) : code >= 0x80)
        jlt_runtime_refuse(lexer->rt, &start, "strings that are not valid UTF-8");
    uint8_t bytes[4];
    for (ssize_t i = 0, size = utf8proc_encode_char((int32_t)code, bytes); i < size; i++)
        JLT_PUSH(lexer->rt, *text, (char)bytes[i]);
}

/* The indentation that the lines of a triple-quoted string share. Empty lines do not count. */
static size_t shared_indent(jlt_lexer scan) {
    const char *first = NULL;
    size_t shared = 0;
    while (!at_end(&scan) && !looking_at(&scan, "\"\"\"")) {
        if (!accept_newline(&scan)) {
            if (take(&scan) == '\\' && !at_end(&scan) && !accept_newline(&scan))
                take(&scan);
        } else if (!looking_at(&scan, "\n") && !looking_at(&scan, "\r")) {
            size_t most = first ? shared : strspn(here(&scan), " \t");
            first = first ? first : here(&scan);
            for (shared = 0; shared < most && first[shared] == here(&scan)[shared];)
                shared++;
        }
    }
    return shared;
}

static void lex_string(jlt_lexer *lexer, jlt_token *token) {
    jlt_runtime *rt = lexer->rt;
    bool triple = accept(lexer, "\"\"\"");
    if (!triple)
        take(lexer);
    size_t indent = triple ? shared_indent(*lexer) : 0;
    text_buffer text = {0};
    for (bool first = true; !accept(lexer, triple ? "\"\"\"" : "\""); first = false) {
        if (at_end(lexer))
            fail(lexer, &token->place, "unterminated string literal");
        if (looking_at(lexer, "$"))
            jlt_runtime_refuse(rt, &lexer->at, "string interpolation");
        if (accept_newline(lexer)) {
            if (!(triple && first))
                JLT_PUSH(rt, text, '\n');
            if (strspn(here(lexer), " \t") >= indent)
                lexer->at.offset += (uint32_t)indent;
        } else if (looking_at(lexer, "\\")) {
            lex_escape(lexer, &text);
        } else {
            JLT_PUSH(rt, text, take(lexer));
        }
    }
    JLT_PUSH(rt, text, '\0');
    token->kind = JLT_TOKEN_STRING;
    token->text = "a string";
    token->value = (jlt_value){.type = rt->types.string,
                               .pointer = JLT_NEW(rt, jlt_string, text.count - 1, text.items)};
}

/* ---- Names and symbols --------------------------------------------------------------------- */

static void make_symbol(const jlt_lexer *lexer, jlt_token *token, const spelling *symbol) {
    if (symbol->feature)
        jlt_runtime_refuse(lexer->rt, &token->place, "%s", symbol->feature);
    token->kind = JLT_TOKEN_SYMBOL;
    token->text = symbol->text;
}

static void lex_name(jlt_lexer *lexer, jlt_token *token) {
    const char *start = here(lexer);
    token->kind = take(lexer) == '@' ? JLT_TOKEN_MACRO : JLT_TOKEN_NAME;
    while (starts_name(*here(lexer)) || is_digit(*here(lexer)) ||
           (looking_at(lexer, "!") && !looking_at(lexer, "!=")))
        take(lexer);
    token->text = jlt_heap_format(lexer->rt, "%.*s", (int)(here(lexer) - start), start);
    if (looking_at(lexer, "\""))
        jlt_runtime_refuse(lexer->rt, &token->place, "string macros");
    for (size_t i = 0; i < COUNT(keywords); i++)
        if (strcmp(token->text, keywords[i].text) == 0)
            make_symbol(lexer, token, &keywords[i]);
}

static void lex_symbol(jlt_lexer *lexer, jlt_token *token) {
    for (size_t i = 0; i < COUNT(symbols); i++) {
        if (accept(lexer, symbols[i].text)) {
            make_symbol(lexer, token, &symbols[i]);
            return;
        }
    }
    utf8proc_int32_t c;
    utf8proc_iterate((const uint8_t *)here(lexer), -1, &c);
    if (c < 0x80)
        jlt_runtime_raise(lexer->rt, &token->place, "ParseError: unknown character U+%04X",
                          (unsigned)c);
    jlt_runtime_refuse(lexer->rt, &token->place, "Unicode names and operators (U+%04X)",
                       (unsigned)c);
}

jlt_token jlt_lexer_next(jlt_lexer *lexer) {
    uint32_t before = lexer->at.offset;
    skip_space(lexer);
    jlt_token token = {.place = lexer->at,
                       .text = "the end of the file",
                       .space_before = lexer->at.offset > before};
    const char *s = here(lexer);
    if (at_end(lexer))
        return token;
    if (accept(lexer, "\n")) {
        token.kind = JLT_TOKEN_NEWLINE;
        token.text = "the end of the line";
    } else if (is_digit(*s) || (*s == '.' && is_digit(s[1]))) {
        lex_number(lexer, &token);
    } else if (*s == '"') {
        lex_string(lexer, &token);
    } else if (starts_name(*s) || *s == '@') {
        lex_name(lexer, &token);
    } else {
        lex_symbol(lexer, &token);
    }
    token.space_after = strchr(" \t\r\n#", *here(lexer)) || looking_at(lexer, "\u00a0");
    return token;
}
