#include "symbols/family.h"

#include <stdbool.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The length of `prefix` if `text` starts with it, else 0. */
static size_t match(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return *text == *prefix && strncmp(text, prefix, length) == 0 ? length : 0;
}

static bool is_word(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '$' || (c & 0x80);
}

/* The length of "operator" and its symbol at `at`, or 0. A word may follow, as in operator new. */
static size_t match_operator(const char *at) {
    static const char *const symbols[] = {"()", "[]", "<=>", "<<=", ">>=", "->*", "<<",
                                          ">>", "<=", ">=",  "->",  "<",   ">"};
    size_t keyword = match(at, "operator");
    if (!keyword || is_word(at[keyword]))
        return 0;
    at += keyword;
    /* operator<<int> is operator< with a template argument. */
    if (match(at, "<<") && (is_word(at[2]) || at[2] == '>'))
        return keyword + 1;
    for (size_t i = 0; i < COUNT(symbols); i++)
        if (match(at, symbols[i]))
            return keyword + strlen(symbols[i]);
    return keyword + strspn(at, "+-*/%^&|~!=,\"");
}

static const char *skip_parentheses(const char *at) {
    for (size_t depth = 0; *(at += strcspn(at, "()")); at++) {
        if (*at == '(')
            depth++;
        else if (--depth == 0)
            return at + 1;
    }
    return at;
}

/* The length of the symbol at `at` if "operator" comes just before it and after `start`, or 0. */
static size_t match_operator_symbol(const char *start, const char *at) {
    const size_t keyword = strlen("operator");
    if ((size_t)(at - start) <= keyword || is_word(*(at - keyword - 1)))
        return 0;
    size_t length = match_operator(at - keyword);
    return length ? length - keyword : 0;
}

/*
 * Skips from < to its >. In an expression the demangler puts spaces around < and its kin, and
 * parentheses around >. libiberty's also puts a space between two that close.
 */
static const char *skip_arguments(const char *at) {
    const char *start = at++;
    for (size_t depth = 1; depth > 0 && *(at += strcspn(at, "<>(-"));) {
        size_t symbol = match_operator_symbol(start, at);
        if (symbol) {
            at += symbol;
        } else if (*at == '(') {
            at = skip_parentheses(at);
        } else if (*at == '-') {
            at += at[1] == '>' ? 2 : 1;
        } else if (at[-1] == ' ' && at[strspn(at, "<>=")] == ' ' &&
                   !(*at == '>' && at[-2] == '>')) {
            at += strspn(at, "<>=");
        } else if (*at++ == '<') {
            depth++;
        } else {
            depth--;
        }
    }
    return at;
}

/* What may follow the parameters of a function that encloses a lambda or a local class. */
static const char *skip_qualifiers(const char *at) {
    static const char *const qualifiers[] = {" const", " volatile", " restrict", " &&", " &"};
    for (size_t i = 0; i < COUNT(qualifiers); i++) {
        size_t length = match(at, qualifiers[i]);
        if (length && !is_word(at[length]))
            at += length;
    }
    return at;
}

void jlt_family_fold_cxx(char *name) {
    char *out = name;
    bool in_operator = false; /* whose name may hold spaces: operator unsigned long */
    for (const char *at = name; *at;) {
        size_t keep = match_operator(at);
        if (keep)
            in_operator = true;
        else
            keep = match(at, "(anonymous namespace)");
        if (!keep)
            while (is_word(at[keep]))
                keep++;
        if (keep) {
            memmove(out, at, keep);
            out += keep;
            at += keep;
        } else if (*at == '<') {
            at = skip_arguments(at);
        } else if (*at == '(') {
            at = skip_qualifiers(skip_parentheses(at));
            in_operator = false;
        } else if (match(at, "[abi:")) {
            at += strcspn(at, "]");
            at += *at != '\0';
        } else if (in_operator && (match(at, " *") || match(at, " &"))) {
            at++; /* clang has a space there, and the demanglers have none */
        } else if (*at == ' ' && !in_operator) {
            /* All so far was a return type, or words such as "virtual thunk to". */
            out = name;
            at++;
        } else {
            *out++ = *at++;
        }
    }
    *out = '\0';
}

/* From the quote that opens a character or a string to the one that closes it. */
static const char *skip_literal(const char *start) {
    if (*start == '\'' && start[1] && start[1] != '\\' && start[2] != '\'')
        return start; /* a lifetime, or a character that is no bracket */
    for (const char *at = start + 1; *at; at++) {
        if (*at == *start)
            return at;
        at += *at == '\\' && at[1];
    }
    return start;
}

static const char *skip_generics(const char *at) {
    for (size_t depth = 0; *(at += strcspn(at, "<>-'\"")); at++) {
        if (*at == '\'' || *at == '"')
            at = skip_literal(at);
        else if (match(at, "->"))
            at++;
        else if (*at == '<')
            depth++;
        else if (*at == '>' && --depth == 0)
            return at + 1;
    }
    return at;
}

/* A < that follows a name opens its arguments. Any other opens <T as Trait> or <impl T>. */
void jlt_family_fold_rust(char *name) {
    char *out = name;
    for (const char *at = name; *at;) {
        if (match(at, "::<") && !match(at, "::<impl "))
            at = skip_generics(at + strlen("::"));
        else if (*at == '<' && out > name && (is_word(out[-1]) || out[-1] == '}'))
            at = skip_generics(at);
        else
            *out++ = *at++;
    }
    *out = '\0';
}

static bool is_clone_suffix(const char *part) {
    static const char *const kinds[] = {"cold", "specialized", "llvm",   "__uniq",  "constprop",
                                        "isra", "part",        "resume", "destroy", "cleanup"};
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (strcmp(part, kinds[i]) == 0)
            return true;
    return *part && !part[strspn(part, "0123456789")];
}

void jlt_family_fold_plain(char *name) {
    char *dot = name + strlen(name);
    while ((dot = memrchr(name, '.', (size_t)(dot - name))) && dot > name &&
           is_clone_suffix(dot + 1))
        *dot = '\0';
}
