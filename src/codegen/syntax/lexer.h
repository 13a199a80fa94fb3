/* Source text to tokens, one at a time. A copy of the lexer can look ahead. */
#ifndef JLT_CODEGEN_LEXER_H
#define JLT_CODEGEN_LEXER_H

#include "runtime/value.h"

#include <string.h>

typedef enum jlt_token_kind {
    JLT_TOKEN_END,
    JLT_TOKEN_NEWLINE,
    JLT_TOKEN_NUMBER,
    JLT_TOKEN_STRING, /* only the opening quotes: a string may hold code, so the parser reads it */
    JLT_TOKEN_NAME,
    JLT_TOKEN_MACRO,
    JLT_TOKEN_SYMBOL, /* a keyword, an operator or punctuation */
} jlt_token_kind;

typedef struct jlt_token {
    jlt_token_kind kind;
    jlt_place place;
    const char *text; /* never NULL; a number's has no underscores */
    bool space_before, space_after;
} jlt_token;

typedef struct jlt_lexer {
    jlt_runtime *rt;
    jlt_place at;
} jlt_lexer;

typedef JLT_LIST(char) jlt_text_buffer;

/* Refuses a source that is not UTF-8. */
jlt_lexer jlt_lexer_start(jlt_runtime *rt, const jlt_source *source);
jlt_token jlt_lexer_next(jlt_lexer *lexer);

/* Takes a name or a keyword, and normalises it as Julia does. NULL if none starts here. */
const char *jlt_lexer_name(jlt_lexer *lexer);

/* Takes a number and returns its text. */
const char *jlt_lexer_number(jlt_lexer *lexer);

/* The sign counts towards a decimal number's type: 2^63 is an Int128, and -2^63 an Int64. */
jlt_value jlt_number_value(jlt_runtime *rt, const jlt_token *number, bool negative);

/* Is it written with 0x, 0o or 0b? */
static inline bool jlt_number_is_unsigned(const char *text) {
    return text[0] == '0' && text[1] && strchr("xob", text[1]);
}

static inline const char *scan_here(const jlt_lexer *lexer) {
    return lexer->at.source->text + lexer->at.offset;
}

static inline bool scan_at_end(const jlt_lexer *lexer) {
    return lexer->at.offset >= lexer->at.source->size;
}

static inline char scan_take(jlt_lexer *lexer) {
    char c = *scan_here(lexer);
    lexer->at.offset++;
    lexer->at.line += c == '\n';
    return c;
}

static inline bool scan_looking_at(const jlt_lexer *lexer, const char *text) {
    return *scan_here(lexer) == *text && strncmp(scan_here(lexer), text, strlen(text)) == 0;
}

static inline bool scan_accept(jlt_lexer *lexer, const char *text) {
    if (!scan_looking_at(lexer, text))
        return false;
    while (*text++)
        scan_take(lexer);
    return true;
}

static inline _Noreturn void scan_fail(const jlt_lexer *lexer, const jlt_place *place,
                                       const char *cause) {
    jlt_runtime_raise(lexer->rt, place, "ParseError: %s", cause);
}

#endif
