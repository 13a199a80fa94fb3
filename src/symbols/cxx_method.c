#include "symbols/cxx_method.h"

#include "symbols/family.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static size_t match(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return *text == *prefix && strncmp(text, prefix, length) == 0 ? length : 0;
}

/* The length of the text from an opening bracket to its partner, or 0. */
static size_t match_brackets(const char *text, char close) {
    size_t depth = 0;
    for (const char *at = text; *at; at++) {
        depth += *at == *text;
        if (*at == close && --depth == 0)
            return (size_t)(at + 1 - text);
    }
    return 0;
}

/*
 * The length of what stands for a class with no name, or 0. clang writes (lambda) or (anonymous
 * class), LLVM 'lambda0' or $_0, and libiberty {lambda(int)#2}.
 */
static size_t match_unnamed(const char *at) {
    if (match(at, "(lambda)") || match(at, "(lambda at ") || match(at, "(unnamed ") ||
        (match(at, "(anonymous ") && !match(at, "(anonymous namespace)")))
        return match_brackets(at, ')');
    if (match(at, "{lambda") || match(at, "{unnamed type"))
        return match_brackets(at, '}');
    size_t length = match(at, "'lambda") + match(at, "'unnamed") + match(at, "$_");
    size_t digits = length ? strspn(at + length, "0123456789") : 0;
    if (*at == '$')
        return digits ? length + digits : 0;
    return length && at[length + digits] == '\'' ? length + digits + 1 : 0;
}

/* The front end does not number them, so those of one function share their methods. */
static void respell_unnamed(char *out, const char *name) {
    for (const char *at = name; *at;) {
        bool starts_part = at == name || at[-1] == ':' || at[-1] == '~' || at[-1] == ' ';
        size_t length = starts_part ? match_unnamed(at) : 0;
        if (!length) {
            *out++ = *at++;
            continue;
        }
        bool is_lambda = match(at + 1, "lambda") || match(at + length, "::operator") ||
                         match(at + length, "::__invoke");
        out = stpcpy(out, is_lambda ? "'lambda'" : "'unnamed'");
        at += length;
    }
    *out = '\0';
}

/* Those of libstdc++ and libc++. Others take several names to find: see inline_namespaces.h. */
static size_t match_inline_namespace(const char *at) {
    static const char *const namespaces[] = {
        "__cxx11::", "_V2::", "__n4861::", "__1::", "__2::", "__ndk1::", "__Cr::"};
    size_t length = 0;
    for (size_t i = 0; !length && i < COUNT(namespaces); i++)
        length = match(at, namespaces[i]);
    return length;
}

/* The mangling abbreviates these classes, and the demanglers write their typedefs. */
static bool is_abbreviated(const char *at) {
    return match(at, "string::") || match(at, "istream::") || match(at, "ostream::") ||
           match(at, "iostream::");
}

/* `name` follows "std::", and has room to grow. */
static void respell_standard(char *name) {
    if (is_abbreviated(name)) {
        memmove(name + strlen("basic_"), name, strlen(name) + 1);
        memcpy(name, "basic_", sizeof "basic_" - 1);
    }
    char *out = name;
    for (const char *at = name; *at;) {
        size_t length = out[-1] == ':' ? match_inline_namespace(at) : 0;
        if (length)
            at += length;
        else
            *out++ = *at++;
    }
    *out = '\0';
}

char *jlt_cxx_method(const char *name) {
    /* At worst each $_0 becomes 'unnamed'. */
    char *method = malloc(3 * strlen(name) + sizeof "basic_");
    if (!method)
        return NULL;
    respell_unnamed(method, name);
    jlt_family_fold_cxx(method);
    if (match(method, "std::"))
        respell_standard(method + strlen("std::"));
    char *fitted = strdup(*method ? method : name);
    free(method);
    return fitted;
}
