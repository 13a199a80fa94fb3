/* Gives the instances of one impl one method, and the same one in both manglings. */
#include "symbols/rust.h"

#include "symbols/family.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { MAX_NESTED_IMPLS = 16 };

typedef struct slice {
    const char *at, *end;
} slice;

static bool starts_with(slice text, const char *prefix) {
    size_t length = strlen(prefix);
    return (size_t)(text.end - text.at) >= length && memcmp(text.at, prefix, length) == 0;
}

static bool starts_with_any(slice text, const char *const *prefixes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (starts_with(text, prefixes[i]))
            return true;
    return false;
}

/* The first `wanted` that lies in no brackets, or the end. */
static const char *find(slice text, const char *wanted) {
    for (size_t depth = 0; text.at < text.end; text.at++) {
        if (!depth && *text.at == *wanted && starts_with(text, wanted))
            break;
        if (starts_with(text, "->"))
            text.at++;
        else if (*text.at == '<' || *text.at == '(' || *text.at == '[')
            depth++;
        else if (depth && (*text.at == '>' || *text.at == ')' || *text.at == ']'))
            depth--;
    }
    return text.at;
}

/* Ends `text` at the separator, and returns what follows it: nothing if there is none. */
static slice split(slice *text, const char *separator) {
    const char *at = find(*text, separator);
    slice rest = {at < text->end ? at + strlen(separator) : at, text->end};
    text->end = at;
    return rest;
}

static char *put(char *out, slice text) {
    return mempcpy(out, text.at, (size_t)(text.end - text.at));
}

/* No symbol says that its impl is for any type, but the standard library's are known. */
static bool is_for_any_type(slice trait) {
    static const char *const traits[] = {"core::convert::Into", "core::convert::TryInto",
                                         "core::any::Any", "alloc::string::ToString"};
    return starts_with_any(trait, traits, COUNT(traits));
}

static bool is_for_any_reference(slice trait) {
    static const char *const traits[] = {"core::fmt::",
                                         "core::cmp::",
                                         "core::hash::",
                                         "core::clone::",
                                         "core::ops::deref::",
                                         "core::ops::function::",
                                         "core::iter::traits::iterator::"};
    return starts_with_any(trait, traits, COUNT(traits));
}

/* What stands for a type that is built of others, whose parts are its arguments; or NULL. */
static const char *shape_of(slice type) {
    static const char *const functions[] = {"fn(", "for ", "unsafe ", "extern "};
    if (starts_with(type, "["))
        return find((slice){type.at + 1, type.end}, ";") < type.end ? "[T; N]" : "[T]";
    if (starts_with(type, "(") && !starts_with(type, "()"))
        return "(..)";
    if (starts_with(type, "*"))
        return starts_with(type, "*mut ") ? "*mut T" : "*const T";
    return starts_with_any(type, functions, COUNT(functions)) ? "fn(..)" : NULL;
}

static char *put_path(char *out, slice path, int depth);

// NOLINTNEXTLINE(misc-no-recursion): to MAX_NESTED_IMPLS
static char *put_type(char *out, slice type, slice trait, int depth) {
    if (is_for_any_type(trait))
        return stpcpy(out, "T");
    while (starts_with(type, "&")) {
        const char *reference = starts_with(type, "&mut ") ? "&mut " : "&";
        out = stpcpy(out, reference);
        type.at += strlen(reference);
        if (is_for_any_reference(trait))
            return stpcpy(out, "T");
    }
    const char *shape = shape_of(type);
    return shape ? stpcpy(out, shape) : put_path(out, type, depth + 1);
}

static bool is_plain_path(slice type) {
    return type.at < type.end && !strchr("&[(*", *type.at) && find(type, " ") == type.end &&
           find(type, "::") < type.end;
}

/* An impl is <Type> or <Type as Trait>. Legacy also has module::<impl Trait for Type>. */
// NOLINTNEXTLINE(misc-no-recursion): to MAX_NESTED_IMPLS
static char *put_path(char *out, slice path, int depth) {
    slice type = {find(path, "<"), path.end};
    if (type.at == path.end || depth == MAX_NESTED_IMPLS)
        return put(out, path);
    type.at++;
    slice rest = split(&type, ">"), trait = {type.end, type.end};
    if (starts_with(type, "impl ")) {
        type.at += strlen("impl ");
        if (find(type, " for ") < type.end) {
            trait = type;
            type = split(&trait, " for ");
        }
    } else if (type.at == path.at + 1) {
        trait = split(&type, " as ");
    } else {
        return put(out, path);
    }
    bool has_trait = trait.at < trait.end, bracketed = has_trait || !is_plain_path(type);
    out = put_type(stpcpy(out, bracketed ? "<" : ""), type, trait, depth);
    if (has_trait)
        out = put(stpcpy(out, " as "), trait);
    out = stpcpy(out, bracketed ? ">" : "");
    return put(out, rest);
}

static char *put_trait_path(char *out, slice path) {
    slice type = {path.at + 1, path.end};
    slice rest = split(&type, ">");
    return put(put(out, split(&type, " as ")), rest);
}

/* I adds arguments to a path, and N and a letter add a name. The innermost path says what it is. */
bool jlt_rust_is_provided(const char *symbol) {
    if (strncmp(symbol, "_R", strlen("_R")) != 0)
        return false;
    const char *at = symbol + strlen("_R");
    while (*at == 'I' || (*at == 'N' && at[1]))
        at += *at == 'I' ? 1 : 2;
    return *at == 'Y';
}

char *jlt_rust_method(const char *name, bool provided) {
    char *plain = strdup(name);
    if (!plain)
        return NULL;
    jlt_family_fold_rust(plain);
    /* Each impl may gain a bracket, and the innermost a shape. */
    size_t length = strlen(plain);
    char *method = malloc(length + MAX_NESTED_IMPLS + sizeof "*const T");
    slice path = {plain, plain + length};
    if (method && provided && *plain == '<')
        // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): a slice never ends before it starts
        *put_trait_path(method, path) = '\0';
    else if (method)
        *put_path(method, path, 0) = '\0';
    free(plain);
    return method;
}
