/* _ZN, then each part of the path after its length, then E. Punctuation is written as $CODE$. */
#include "symbols/rust.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static char *put_character(char *out, unsigned long code) {
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[more] | code >> (6 * more));
    while (more-- > 0)
        *out++ = (char)(0x80 | (code >> (6 * more) & 0x3f));
    return out;
}

/* The character for the text between two dollar signs, or 0. */
static unsigned long unescape(const char *code, size_t length) {
    static const struct {
        char code[3];
        unsigned char character;
    } escapes[] = {{"SP", '@'}, {"BP", '*'}, {"RF", '&'}, {"LT", '<'},
                   {"GT", '>'}, {"LP", '('}, {"RP", ')'}, {"C", ','}};
    for (size_t i = 0; i < sizeof escapes / sizeof *escapes; i++)
        if (strlen(escapes[i].code) == length && memcmp(code, escapes[i].code, length) == 0)
            return escapes[i].character;
    if (*code != 'u' || 1 + strspn(code + 1, "0123456789abcdef") != length)
        return 0;
    unsigned long character = strtoul(code + 1, NULL, 16);
    return character <= 0x10ffff ? character : 0;
}

static bool starts_with(const char *at, const char *end, const char *prefix) {
    return (size_t)(end - at) >= strlen(prefix) && memcmp(at, prefix, strlen(prefix)) == 0;
}

static char *put_part(char *out, const char *at, const char *end) {
    at += starts_with(at, end, "_$");
    while (at < end) {
        const char *close = *at == '$' ? memchr(at + 1, '$', (size_t)(end - at - 1)) : NULL;
        unsigned long character = close ? unescape(at + 1, (size_t)(close - at - 1)) : 0;
        if (character) {
            out = put_character(out, character);
            at = close + 1;
        } else if (starts_with(at, end, "..")) {
            out = stpcpy(out, "::");
            at += strlen("..");
        } else if (starts_with(at, end, ".$GT$")) { /* rustc writes a dot for a hyphen, too */
            out = stpcpy(out, "->");
            at += strlen(".$GT$");
        } else {
            *out++ = *at++;
        }
    }
    return out;
}

char *jlt_rust_demangle_legacy(const char *symbol) {
    const char *end = symbol + strlen(symbol);
    if (!starts_with(symbol, end, "_ZN"))
        return NULL;
    /* Only the "::" between parts can be longer than what it replaces. */
    char *name = malloc(2 * (size_t)(end - symbol)), *out = name;
    const char *at = symbol + strlen("_ZN");
    while (name && *at >= '1' && *at <= '9') {
        char *part;
        size_t length = strtoul(at, &part, 10);
        if (length > (size_t)(end - part))
            break;
        at = part + length;
        out = put_part(out == name ? out : stpcpy(out, "::"), part, at);
    }
    if (out == name || strcmp(at, "E") != 0) {
        free(name);
        return NULL;
    }
    *out = '\0';
    return name;
}
