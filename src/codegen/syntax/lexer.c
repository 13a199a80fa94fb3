#include "codegen/syntax/lexer.h"

#include "codegen/syntax/syntax.h"

#include <ctype.h>
#include <stdlib.h>
#include <utf8proc.h>
#include <wchar.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct spelling {
    const char *text;
    const char *feature; /* what is refused, if the subset lacks it */
} spelling;

// clang-format off
static const spelling keywords[] = {
    {"begin", NULL}, {"break", NULL}, {"const", NULL}, {"continue", NULL}, {"do", NULL},
    {"else", NULL}, {"elseif", NULL}, {"end", NULL}, {"false", NULL}, {"for", NULL},
    {"function", NULL}, {"global", NULL}, {"if", NULL}, {"import", NULL}, {"local", NULL},
    {"return", NULL}, {"struct", NULL}, {"true", NULL}, {"while", NULL},
    {"baremodule", "modules"}, {"export", "modules"}, {"module", "modules"}, {"using", "using"},
    {"try", "try and catch"}, {"catch", "try and catch"}, {"finally", "try and catch"},
    {"let", "let blocks"}, {"macro", "macro definitions"}, {"quote", "quoted code"},
};

/* Where one begins another, the longer comes first. */
static const spelling symbols[] = {
    {"(", NULL}, {")", NULL}, {"[", NULL}, {"]", NULL}, {"{", NULL}, {"}", NULL}, {",", NULL},
    {";", NULL}, {"?", NULL}, {"...", NULL}, {"..", "the operator .."}, {".", NULL},
    {"=>", "pairs"}, {"//", "rational numbers"}, {"'", "characters and adjoints"},
    {"`", "commands"}, {"$", "interpolation outside a string"}, {"\\", "the operator \\"},
    {"|>", "the operator |>"}, {"<|", "the operator <|"}, {">:", "the operator >:"},
    {"++", "the operator ++"}, {"--", "the operator --"}, {":=", "the operator :="},
    {">>>=", NULL}, {">>>", NULL}, {">>=", NULL}, {"<<=", NULL}, {"===", NULL}, {"!==", NULL},
    {"==", NULL}, {"!=", NULL}, {"<=", NULL}, {">=", NULL}, {"&&", NULL}, {"||", NULL},
    {"::", NULL}, {"<:", NULL}, {"->", NULL}, {"<<", NULL}, {">>", NULL}, {"+=", NULL},
    {"-=", NULL}, {"*=", NULL}, {"/=", NULL}, {"%=", NULL}, {"^=", NULL}, {"÷=", NULL},
    {"&=", NULL}, {"|=", NULL}, {"⊻=", NULL}, {"=", NULL}, {"+", NULL}, {"-", NULL}, {"*", NULL},
    {"/", NULL}, {"%", NULL}, {"^", NULL}, {"÷", NULL}, {"&", NULL}, {"|", NULL}, {"⊻", NULL},
    {"~", NULL}, {"!", NULL}, {":", NULL}, {"<", NULL}, {">", NULL}, {"≤", NULL}, {"≥", NULL},
    {"≠", NULL}, {"∈", NULL}, {"≡", NULL}, {"≢", NULL}, {"√", NULL}, {"⋅", NULL}, {"×", NULL},
    {"⊗", NULL}, {"⊙", NULL}, {"⊘", NULL}, {"∧", NULL}, {"⊕", NULL}, {"⊖", NULL}, {"±", NULL},
    {"∓", NULL}, {"∨", NULL},
};
// clang-format on

jlt_lexer jlt_lexer_start(jlt_runtime *rt, const jlt_source *source) {
    jlt_lexer lexer = {rt, {source, 0, 1}};
    for (jlt_lexer scan = lexer; !scan_at_end(&scan);) {
        utf8proc_int32_t c;
        ssize_t size = utf8proc_iterate((const uint8_t *)scan_here(&scan),
                                        (ssize_t)(source->size - scan.at.offset), &c);
        if (size < 0)
            scan_fail(&scan, &scan.at, "invalid UTF-8; save the file as UTF-8");
        if (c == 0)
            scan_fail(&scan, &scan.at, "a NUL byte; save the file as UTF-8 text");
        if (c == '\r' && scan_here(&scan)[1] != '\n')
            scan_fail(&scan, &scan.at,
                      "a lone carriage return; save the file with LF or CRLF line endings");
        while (size--)
            scan_take(&scan);
    }
    return lexer;
}

static void skip_space(jlt_lexer *lexer) {
    for (;;) {
        jlt_place start = lexer->at;
        if (scan_accept(lexer, "#=")) {
            for (size_t depth = 1; depth;) {
                if (scan_at_end(lexer))
                    scan_fail(lexer, &start, "unterminated comment");
                if (scan_accept(lexer, "#="))
                    depth++;
                else if (scan_accept(lexer, "=#"))
                    depth--;
                else
                    scan_take(lexer);
            }
        } else if (scan_accept(lexer, "#")) {
            lexer->at.offset += (uint32_t)strcspn(scan_here(lexer), "\n");
        } else if (!scan_accept(lexer, " ") && !scan_accept(lexer, "\t") &&
                   !scan_accept(lexer, "\r") && !scan_accept(lexer, "\u00a0") &&
                   !scan_accept(lexer, "\ufeff")) {
            return;
        }
    }
}

/* ---- Names --------------------------------------------------------------------------------- */

static int32_t code_point(const char *text) {
    utf8proc_int32_t c;
    utf8proc_iterate((const uint8_t *)text, -1, &c);
    return c;
}

static bool starts_name(int32_t c) {
    if (c < 0x80)
        return isalpha(c) || c == '_';
    utf8proc_category_t category = utf8proc_category(c);
    if (category == UTF8PROC_CATEGORY_SO) /* but for arrows and other operators */
        return (c < 0x2190 || c > 0x21ff) && !wcschr(L"¦⌿\ufffc\ufffd", c);
    return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) ||
           category == UTF8PROC_CATEGORY_NL || category == UTF8PROC_CATEGORY_SC ||
           wcschr(L"∀∂∃∄∅∆∇∎∏∐∑∞∟∠∡∢∫∬∭∮⊤⊥⋀⋁⋂⋃℘⁺⁻⁼⁽⁾₊₋₌₍₎", c);
}

static bool continues_name(int32_t c) {
    if (c < 0x80)
        return isalnum(c) || c == '_' || c == '!';
    utf8proc_category_t category = utf8proc_category(c);
    return starts_name(c) ||
           (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_PC) ||
           category == UTF8PROC_CATEGORY_SK || wcschr(L"′″‴‵‶‷⁗", c);
}

bool jlt_name_is_operator(const char *name) {
    return !starts_name(code_point(name));
}

/* Julia takes open e for epsilon, micro for mu, and Planck's constant for h with a stroke. */
static utf8proc_int32_t fold_lookalike(utf8proc_int32_t c, void *unused) {
    (void)unused;
    return c == 0x25b ? 0x3b5 : c == 0xb5 ? 0x3bc : c == 0x210f ? 0x127 : c;
}

const char *jlt_lexer_name(jlt_lexer *lexer) {
    const char *start = scan_here(lexer);
    if (!starts_name(code_point(start)))
        return NULL;
    while (continues_name(code_point(scan_here(lexer))) && !scan_looking_at(lexer, "!="))
        lexer->at.offset += (uint8_t)utf8proc_utf8class[(uint8_t)*scan_here(lexer)];
    uint8_t *normal;
    // NOLINTBEGIN(clang-analyzer-optin.core.EnumCastOutOfRange): the options are flags
    if (utf8proc_map_custom((const uint8_t *)start, scan_here(lexer) - start, &normal,
                            UTF8PROC_STABLE | UTF8PROC_COMPOSE, fold_lookalike, NULL) < 0)
        jlt_runtime_raise(lexer->rt, &lexer->at, "OutOfMemoryError()");
    // NOLINTEND(clang-analyzer-optin.core.EnumCastOutOfRange)
    const char *name = jlt_heap_format(lexer->rt, "%s", (const char *)normal);
    free(normal);
    return name;
}

/* ---- Tokens -------------------------------------------------------------------------------- */

static void make_symbol(const jlt_lexer *lexer, jlt_token *token, const spelling *symbol) {
    if (symbol->feature)
        jlt_runtime_refuse(lexer->rt, &token->place, "%s", symbol->feature);
    token->kind = JLT_TOKEN_SYMBOL;
    token->text = symbol->text;
}

static void make_word(const jlt_lexer *lexer, jlt_token *token, const char *word) {
    token->kind = JLT_TOKEN_NAME;
    token->text = word;
    for (size_t i = 0; i < COUNT(keywords); i++)
        if (strcmp(word, keywords[i].text) == 0)
            make_symbol(lexer, token, &keywords[i]);
    if (token->kind == JLT_TOKEN_NAME && scan_looking_at(lexer, "\""))
        jlt_runtime_refuse(lexer->rt, &token->place, "string macros");
}

static void lex_symbol(jlt_lexer *lexer, jlt_token *token) {
    for (size_t i = 0; i < COUNT(symbols); i++) {
        if (scan_accept(lexer, symbols[i].text)) {
            make_symbol(lexer, token, &symbols[i]);
            return;
        }
    }
    int32_t c = code_point(scan_here(lexer));
    if (c < 0x80)
        jlt_runtime_raise(lexer->rt, &token->place, "ParseError: unknown character U+%04X",
                          (unsigned)c);
    jlt_runtime_refuse(lexer->rt, &token->place, "the operator or character U+%04X", (unsigned)c);
}

jlt_token jlt_lexer_next(jlt_lexer *lexer) {
    uint32_t before = lexer->at.offset;
    skip_space(lexer);
    jlt_token token = {.place = lexer->at,
                       .text = "the end of the file",
                       .space_before = lexer->at.offset > before};
    const char *s = scan_here(lexer), *word;
    if (scan_at_end(lexer))
        return token;
    if (scan_accept(lexer, "\n")) {
        token.kind = JLT_TOKEN_NEWLINE;
        token.text = "the end of the line";
    } else if (isdigit((unsigned char)s[*s == '.'])) {
        token.kind = JLT_TOKEN_NUMBER;
        token.text = jlt_lexer_number(lexer);
    } else if (scan_accept(lexer, "\"\"\"") || scan_accept(lexer, "\"")) {
        token.kind = JLT_TOKEN_STRING;
        token.text = "a string";
    } else if (scan_accept(lexer, "@")) {
        word = jlt_lexer_name(lexer);
        token.kind = JLT_TOKEN_MACRO;
        token.text = jlt_heap_format(lexer->rt, "@%s",
                                     word                          ? word
                                     : scan_looking_at(lexer, ".") ? "."
                                                                   : "");
    } else if ((word = jlt_lexer_name(lexer))) {
        make_word(lexer, &token, word);
    } else {
        lex_symbol(lexer, &token);
    }
    token.space_after = strchr(" \t\r\n#", *scan_here(lexer)) || scan_looking_at(lexer, "\u00a0");
    return token;
}
