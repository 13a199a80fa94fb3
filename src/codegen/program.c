#include "codegen/program.h"
#include "codegen/embedded.h"
#include "codegen/emit/emit.h"

#include <errno.h>
#include <math.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* What must outlast an error. Being on the stack, it is the collector's root. */
typedef struct program {
    jlt_runtime rt;
    jlt_compiler compiler;
    FILE *file;
} program;

static const jlt_source *read_source(program *p, const char *path) {
    jlt_runtime *rt = &p->rt;
    p->file = fopen(path, "re");
    if (!p->file)
        jlt_runtime_raise(rt, NULL, "%s: %s", path, strerror(errno));
    char *text = NULL;
    size_t size = 0;
    for (size_t room = 1 << 16; !text || !feof(p->file); room *= 2) {
        char *larger = jlt_heap_alloc_plain(rt, room + 2);
        text = text ? memcpy(larger, text, size) : larger;
        size += fread(text + size, 1, room + 1 - size, p->file);
        if (ferror(p->file))
            jlt_runtime_raise(rt, NULL, "%s: %s", path, strerror(errno));
        if (size > JLT_MAX_SOURCE_BYTES)
            jlt_runtime_raise(rt, NULL, "%s: larger than the limit of %zu MiB", path,
                              JLT_MAX_SOURCE_BYTES >> 20);
    }
    text[size] = '\0';
    size_t skip = strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    return JLT_NEW(rt, jlt_source, path, text + skip, size - skip);
}

static void define_constant(jlt_compiler *c, const char *name, jlt_value value) {
    jlt_global_define(c, jlt_global_own(c, &c->base, name, NULL), value, NULL);
}

static jlt_function *define_function(jlt_compiler *c, const char *name) {
    return jlt_function_of(c, jlt_global_function(c, &c->base, name, NULL).type);
}

static void define_base(jlt_compiler *c) {
    jlt_runtime *rt = c->rt;
    for (const jlt_type *const *type = rt->types.named; *type; type++)
        define_constant(c, (*type)->name, jlt_value_type(rt, *type));
    define_constant(c, "nothing", jlt_value_nothing(rt));
    define_constant(c, "Inf", jlt_value_float(rt, INFINITY));
    define_constant(c, "NaN", jlt_value_float(rt, NAN));
    for (const jlt_builtin *builtin = jlt_builtins; builtin->name; builtin++)
        define_function(c, builtin->name)->builtin = builtin;
    for (const jlt_intrinsic *intrinsic = jlt_intrinsics; intrinsic->name; intrinsic++)
        define_function(c, intrinsic->name)->intrinsic = intrinsic;
}

static const jlt_node *parse(jlt_compiler *c, const jlt_source *source) {
    const char *name = jlt_heap_format(c->rt, "[file %s]", basename(source->path));
    c->file = jlt_is_active() ? jlt_subject_intern(name, NULL, source->path, 0) : JLT_NO_SUBJECT;
    JL_TIMING_ON(PARSING, parse, c->file);
    return jlt_syntax_parse(c->rt, source);
}

static void run(program *p, jlt_jit *jit, const char *path, FILE *out) {
    jlt_runtime *rt = &p->rt;
    jlt_compiler *c = &p->compiler;
    *c = (jlt_compiler){.rt = rt, .jit = jit, .base.name = "Base", .main.name = "Main"};
    jlt_runtime_init(rt, out);
    rt->resolve = jlt_compiler_resolve;
    rt->context = c;
    const jlt_source *source = read_source(p, path);
    define_base(c);
    const jlt_source *prelude =
        JLT_NEW(rt, jlt_source, "prelude.jl", jlt_prelude_text, strlen(jlt_prelude_text));
    jlt_compiler_evaluate(c, &c->base, parse(c, prelude));
    jlt_compiler_evaluate(c, &c->main, parse(c, source));
}

static jlt_program_error describe(const char *message, const jlt_place *place) {
    jlt_program_error error = {.message = message};
    if (!place)
        return error;
    const char *text = place->source->text, *at = text + place->offset;
    const char *newline = memrchr(text, '\n', place->offset);
    error.path = place->source->path;
    error.line = place->line;
    error.text = newline ? newline + 1 : text;
    error.text_offset = (size_t)(at - error.text);
    error.column = 1;
    for (const char *byte = error.text; byte < at; byte++)
        error.column += (*byte & 0xc0) != 0x80;
    return error;
}

/* Not inlined: the program's state must belong to another frame than the one that calls setjmp. */
__attribute__((noinline)) static void attempt(program *p, jlt_jit *jit, const char *path,
                                              FILE *out) {
    jmp_buf handler;
    p->rt.handler = &handler;
    if (setjmp(handler) == 0)
        run(p, jit, path, out);
    p->rt.handler = NULL;
}

bool jlt_program_run(jlt_jit *jit, const char *path, FILE *out, jlt_program_error *error) {
    program p = {0};
    jlt_mark mark = jlt_mark_get();
    attempt(&p, jit, path, out);
    jlt_unwind_to(mark);
    if (p.file)
        (void)fclose(p.file);
    if (p.rt.error)
        *error = describe(p.rt.error, p.rt.error_place);
    return !p.rt.error;
}
