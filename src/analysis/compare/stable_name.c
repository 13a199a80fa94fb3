#include "analysis/compare/stable_name.h"

#include "jl_timing/bytes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
enum { RUST_HASH_DIGITS = 16, MAX_PATH_BYTES = 4096 };

/* Each rule looks at `at`. If it applies, it writes the stable form and returns where to go on. */
typedef struct rewriter {
    const char *name;
    const char *clone_suffix; /* where ".cold.1" and the like may start */
    jlt_buffer out;
    bool hashed;
} rewriter;

static const char *after(const char *text, const char *prefix) {
    size_t size = strlen(prefix);
    return *text == *prefix && strncmp(text, prefix, size) == 0 ? text + size : NULL;
}

static bool in_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || c & 0x80;
}

/* The end of digits that are a whole word, or the first number in #3_1058. Otherwise NULL. */
static const char *after_number(const char *text) {
    size_t size = text ? strspn(text, DIGITS) : 0;
    if (!size)
        return NULL;
    const char *end = text + size;
    return !in_word(*end) || (*end == '_' && isdigit((unsigned char)end[1])) ? end : NULL;
}

static const char *put(rewriter *r, const char *text, const char *next) {
    if (next)
        jlt_put_bytes(&r->out, text, strlen(text));
    return next;
}

/* Julia's #38#39, #sort#23, #f##0#f##1 and var"#s12"; {lambda()#2}, {closure#0} and clang's $_3. */
static const char *closure_counter(rewriter *r, const char *at) {
    const char *end;
    if ((end = after_number(after(at, "#"))))
        return put(r, "#*", end);
    if ((end = after_number(after(at, "\"#s"))) && *end == '"')
        return put(r, "\"#s*", end);
    return put(r, "$_*", after_number(after(at, "$_")));
}

/* LLVM's demangler writes 'lambda', then 'lambda0', 'lambda1'. */
static const char *lambda_counter(rewriter *r, const char *at) {
    const char *word = after(at, "'lambda") ?: after(at, "'unnamed");
    const char *end = word ? after(word + strspn(word, DIGITS), "'") : NULL;
    if (end)
        jlt_put_bytes(&r->out, at, (size_t)(word - at));
    return put(r, "*'", end);
}

/* clang's front end writes (lambda at /src/a.cpp:12:5) and (unnamed struct at a.h:3:1). */
static const char *lambda_place(rewriter *r, const char *at) {
    const char *word = after(at, "(lambda") ?: after(at, "(unnamed") ?: after(at, "(anonymous");
    if (!word)
        return NULL;
    const char *path = memmem(word, strnlen(word, strlen(" struct at ")), " at ", strlen(" at "));
    if (!path)
        return NULL;
    path += strlen(" at ");
    for (const char *file = path, *c = path; *c && c < path + MAX_PATH_BYTES; c++) {
        if (*c == '(' && (after(c, "(lambda") || after(c, "(unnamed") || after(c, "(anonymous")))
            break;
        if (*c == '/' || *c == '\\')
            file = c + 1;
        const char *column = after_number(after(c, ":"));
        const char *end = column ? after_number(after(column, ":")) : NULL;
        if (end && *end == ')') {
            jlt_put_bytes(&r->out, at, (size_t)(path - at));
            jlt_put_bytes(&r->out, file, (size_t)(c - file));
            return put(r, ":*", end);
        }
    }
    return NULL;
}

static const char *hash(rewriter *r, const char *at) {
    const char *end, *digits = after(at, "::h");
    if (digits && strspn(digits, DIGITS "abcdef") == RUST_HASH_DIGITS &&
        !in_word(digits[RUST_HASH_DIGITS]))
        end = put(r, "::h*", digits + RUST_HASH_DIGITS);
    /* ThinLTO adds these to some functions in one build and to others in the next. */
    else if ((end = after_number(after(at, " (.llvm."))) && *end == ')')
        end++;
    else
        end = after_number(after(at, ".llvm.") ?: after(at, ".__uniq."));
    r->hashed |= end != NULL;
    return end;
}

static const char *clone_counter(rewriter *r, const char *at) {
    return at >= r->clone_suffix ? put(r, ".*", after_number(after(at, "."))) : NULL;
}

/* A demangled name has its suffix in brackets, and a plain symbol has no brackets at all. */
static const char *find_clone_suffix(const char *name) {
    const char *bracket = strrchr(name, '(');
    if (bracket && bracket > name && after(bracket - 1, " (."))
        return bracket;
    return strpbrk(name, " ({[<") ? name + strlen(name) : name;
}

/* The end of "julia_f_" in julia_f_1058, or NULL. Without such a prefix, _32 is part of a name. */
static const char *find_symbol_counter(const char *name) {
    static const char *const prefixes[] = {"julia_",  "japi1_", "japi3_", "jfptr_",
                                           "jlcapi_", "j_",     "j1_",    "j3_"};
    const char *last = strrchr(name, '_');
    for (size_t i = 0; last && i < sizeof prefixes / sizeof *prefixes; i++) {
        const char *rest = after(name, prefixes[i]), *end = after_number(last + 1);
        if (rest && rest < last && end && (!*end || *end == ']' || *end == '.'))
            return last + 1;
    }
    return NULL;
}

/* Two builds seldom share a folder. It returns the rest of a module's or header's name. */
static const char *skip_folder(rewriter *r, const char *path) {
    const char *slash = path ? strrchr(path, '/') : NULL;
    /* Julia names a module after its function, which may be / or //. */
    if (!slash || !in_word(slash[1]))
        return r->name;
    jlt_put_bytes(&r->out, r->name, (size_t)(path - r->name));
    r->hashed = true;
    return slash + 1;
}

char *jlt_stable_name(const char *name, jlt_subject_kind kind, bool *hashed) {
    static const char *(*const rules[])(rewriter *, const char *) = {
        closure_counter, lambda_counter, lambda_place, hash, clone_counter};
    rewriter r = {.name = name, .clone_suffix = find_clone_suffix(name)};
    const char *title = name + jlt_subject_title_offset(kind);
    const char *symbol_counter = find_symbol_counter(kind == JLT_SUBJECT_MODULE ? title : name);
    bool has_path = kind == JLT_SUBJECT_MODULE || kind == JLT_SUBJECT_HEADER;
    for (const char *at = skip_folder(&r, has_path ? title : NULL); *at;) {
        const char *next = at == symbol_counter ? put(&r, "*", after_number(at)) : NULL;
        for (size_t i = 0; !next && i < sizeof rules / sizeof *rules; i++)
            next = rules[i](&r, at);
        if (!next) {
            /* On to the next byte at which a rule can start. */
            next = *at == '_' ? at + 1 : at + 1 + strcspn(at + 1, "#\"$'(: ._");
            jlt_put_bytes(&r.out, at, (size_t)(next - at));
        }
        at = next;
    }
    jlt_put_string(&r.out, "");
    *hashed = r.hashed;
    if (!r.out.failed)
        return (char *)r.out.data;
    free(r.out.data);
    return NULL;
}
