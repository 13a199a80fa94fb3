#include "jl_timing/julia_text.h"

#include "jl_timing/names.h"

#include <stdbool.h>
#include <string.h>

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool is_keyword(const char *text, size_t length) {
    static const char *const keywords[] = {
        "abstract",  "baremodule", "begin",  "break",  "catch",   "const", "continue",
        "do",        "else",       "elseif", "end",    "export",  "false", "finally",
        "for",       "function",   "global", "if",     "import",  "in",    "isa",
        "let",       "local",      "macro",  "module", "mutable", "outer", "public",
        "primitive", "quote",      "return", "struct", "true",    "try",   "using",
        "var",       "where",      "while"};
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        if (*text == *keywords[i] && strncmp(text, keywords[i], length) == 0 &&
            !keywords[i][length])
            return true;
    return false;
}

size_t jlt_julia_identifier_length(const char *text) {
    if (!is_letter(*text))
        return 0;
    size_t length = 1;
    while (is_letter(text[length]) || (text[length] >= '0' && text[length] <= '9') ||
           text[length] == '!')
        length++;
    return is_keyword(text, length) ? 0 : length;
}

size_t jlt_julia_character_length(const char *text) {
    size_t length = jlt_character_length(text);
    unsigned code = (unsigned char)*text & (length > 1 ? 0x7fU >> length : 0xffU);
    for (size_t i = 1; i < length; i++)
        code = code << 6 | ((unsigned char)text[i] & 0x3f);
    bool unsafe = code < ' ' || (code >= 0x7f && code <= 0x9f) ||
                  (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return unsafe ? 0 : length;
}

size_t jlt_julia_literal_length(const char *text) {
    const char *at = text;
    for (size_t length; (length = jlt_julia_character_length(at)) && !strchr("\"\\$", *at);)
        at += length;
    return (size_t)(at - text);
}
