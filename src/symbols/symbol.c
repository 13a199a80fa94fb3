#include "symbols/symbol.h"

#include "jl_timing/jl_timing.h"
#include "symbols/cxx_method.h"
#include "symbols/family.h"
#include "symbols/rust.h"

#include <libiberty/demangle.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_MANGLED_BYTES = 8192,  /* demanglers recurse once per byte at worst */
    SAFE_BACK_REFERENCES = 16, /* each can double the demangled name */
    RUST_HASH_DIGITS = 16,
};

static char *libiberty_cxx(const char *symbol, char **name) {
    *name = cplus_demangle_v3(symbol, DMGL_NO_OPTS);
    return cplus_demangle_v3(symbol, DMGL_PARAMS);
}

static char *libiberty_rust(const char *symbol) {
    return rust_demangle(symbol, DMGL_NO_OPTS);
}

const jlt_demanglers jlt_libiberty_demanglers = {libiberty_cxx, libiberty_rust, NULL};

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* A legacy Rust symbol is a C++ one that ends with 17h, a hash and E. Returns its end, or NULL. */
static const char *legacy_rust_end(const char *symbol) {
    if (!starts_with(symbol, "_ZN"))
        return NULL;
    for (const char *at = symbol; (at = strstr(at, "17h"));) {
        at += strlen("17h");
        if (strspn(at, "0123456789abcdef") != RUST_HASH_DIGITS || at[RUST_HASH_DIGITS] != 'E')
            continue;
        const char *end = at + RUST_HASH_DIGITS + 1;
        if (*end == '\0' || *end == '.')
            return end;
    }
    return NULL;
}

typedef struct gauge {
    size_t bytes;
    jmp_buf full;
} gauge;

static void count_bytes(const char *text, size_t length, void *context) {
    gauge *so_far = context;
    (void)text;
    so_far->bytes += length;
    if (so_far->bytes > JLT_MAX_NAME_BYTES)
        longjmp(so_far->full, 1);
}

/*
 * Nested templates give short symbols whose demangled names fill gigabytes, and LLVM's demangler
 * cannot be stopped. libiberty's lacks recent manglings, but it streams and uses only the stack.
 */
static bool expands_too_far(const char *symbol) {
    int references = 0;
    for (const char *at = symbol; *at; at++)
        references += *at == '_' && at > symbol && at[-1] != '_' && (at[1] < 'a' || at[1] > 'z');
    if (references <= SAFE_BACK_REFERENCES)
        return false;
    gauge so_far = {0};
    if (setjmp(so_far.full))
        return true;
    cplus_demangle_v3_callback(symbol, DMGL_PARAMS, count_bytes, &so_far);
    return false;
}

static void demangle_cxx(jlt_symbol *names, const jlt_demanglers *with, const char *symbol) {
    if (expands_too_far(symbol))
        return;
    char *name = NULL;
    names->instance = with->cxx(symbol, &name);
    if (names->instance)
        names->method = jlt_cxx_method(name ? name : names->instance);
    free(name);
}

/* Here a back reference is a digit after a capital or @, and only templates can nest them. */
static void demangle_microsoft(jlt_symbol *names, const jlt_demanglers *with, const char *symbol) {
    int references = 0;
    for (const char *at = strstr(symbol, "?$"); at && *at; at++)
        references += *at >= '@' && *at <= 'Z' && at[1] >= '0' && at[1] <= '9';
    if (references > SAFE_BACK_REFERENCES || strlen(symbol) > MAX_MANGLED_BYTES)
        return;
    names->instance = with->microsoft(symbol);
    if (names->instance)
        names->method = jlt_cxx_method(names->instance);
}

/* The instance of a legacy symbol keeps its hash: nothing else tells instantiations apart. */
static void demangle_rust(jlt_symbol *names, const jlt_demanglers *with, const char *symbol,
                          bool legacy) {
    names->instance = legacy ? jlt_rust_demangle_legacy(symbol) : with->rust(symbol);
    if (!names->instance)
        return;
    size_t hash = legacy ? strlen("::h") + RUST_HASH_DIGITS : 0, length = strlen(names->instance);
    char *path = strndup(names->instance, length > hash ? length - hash : length);
    names->method = path ? jlt_rust_method(path, jlt_rust_is_provided(symbol)) : NULL;
    free(path);
}

/* Leaves a name NULL if it cannot. What follows the mangled part is a clone's suffix. */
static void demangle(jlt_symbol *names, const jlt_demanglers *with, const char *symbol) {
    const char *legacy_end = legacy_rust_end(symbol);
    const char *suffix = legacy_end ? legacy_end : strchrnul(symbol, '.');
    if (suffix - symbol > MAX_MANGLED_BYTES)
        return;
    char *mangled = strndup(symbol, (size_t)(suffix - symbol));
    if (!mangled)
        return;
    if (legacy_end || starts_with(symbol, "_R"))
        demangle_rust(names, with, mangled, legacy_end != NULL);
    if (!names->instance && starts_with(symbol, "_Z"))
        demangle_cxx(names, with, mangled);
    free(mangled);
    if (names->instance && *suffix) {
        char *plain = names->instance;
        if (asprintf(&names->instance, "%s (%s)", plain, suffix) < 0)
            names->instance = NULL;
        free(plain);
    }
}

bool jlt_symbol_init(jlt_symbol *names, const jlt_demanglers *with, const char *symbol) {
    *names = (jlt_symbol){0};
    /* LLVM's sign for "add no platform prefix" */
    if (*symbol == '\1')
        symbol++;
    if (*symbol == '_')
        demangle(names, with, symbol);
    else if (*symbol == '?' && with->microsoft)
        demangle_microsoft(names, with, symbol);
    if (names->instance && names->method && *names->method)
        return true;
    jlt_symbol_clear(names);
    names->instance = strdup(symbol);
    names->method = strdup(symbol);
    if (!names->instance || !names->method) {
        jlt_symbol_clear(names);
        return false;
    }
    jlt_family_fold_plain(names->method);
    return true;
}

void jlt_symbol_clear(jlt_symbol *names) {
    free(names->instance);
    free(names->method);
    *names = (jlt_symbol){0};
}
