/* Source text to tokens, one at a time. A copy of the lexer can look ahead. */
#ifndef JLT_CODEGEN_LEXER_H
#define JLT_CODEGEN_LEXER_H

#include "runtime/value.h"

typedef enum jlt_token_kind {
    JLT_TOKEN_END,
    JLT_TOKEN_NEWLINE,
    JLT_TOKEN_NUMBER,
    JLT_TOKEN_STRING,
    JLT_TOKEN_NAME,
    JLT_TOKEN_MACRO,
    JLT_TOKEN_SYMBOL, /* a keyword, an operator or punctuation */
} jlt_token_kind;

typedef struct jlt_token {
    jlt_token_kind kind;
    jlt_place place;
    const char *text; /* never NULL */
    jlt_value value;  /* 2^63 is INT64_MIN: it is an Int64 only after a minus sign */
    bool space_before, space_after;
} jlt_token;

typedef struct jlt_lexer {
    jlt_runtime *rt;
    jlt_place at;
} jlt_lexer;

/* Refuses a source that is not UTF-8. */
jlt_lexer jlt_lexer_start(jlt_runtime *rt, const jlt_source *source);
jlt_token jlt_lexer_next(jlt_lexer *lexer);

#endif
