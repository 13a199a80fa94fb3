#include "codegen/program.h"
#include "codegen/embedded.h"
#include "codegen/emit/emit.h"

#include <errno.h>
#include <limits.h>
#include <math.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* What must outlast an error. Being on the stack, it is the collector's root. */
typedef struct program {
    jlt_runtime rt;
    jlt_compiler compiler;
    FILE *file;
    jlt_frame top_level;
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
    const char *full_path = realpath(path, jlt_heap_alloc_plain(rt, PATH_MAX));
    return JLT_NEW(rt, jlt_source, path, text + skip, size - skip, full_path ? full_path : path);
}

static void define_constant(jlt_compiler *c, const char *name, jlt_value value) {
    jlt_global_define(c, jlt_global_own(c, &c->base, name, NULL), value, NULL);
}

static jlt_function *define_function(jlt_compiler *c, const char *name) {
    return jlt_function_of(c, jlt_global_function(c, &c->base, name, NULL).type);
}

/* Functions that a program may extend, because Julia's versions of the prelude's never call them.
 */
static const char *const vacant[] = {
    "abs2",     "append!", "conj",    "contains",  "count",     "delete!",   "empty!",
    "fill!",    "filter",  "first",   "get",       "get!",      "hash",      "haskey",
    "imag",     "in",      "insert!", "isapprox",  "isempty",   "keys",      "last",
    "maximum",  "merge",   "minimum", "peek",      "pop!",      "popfirst!", "pushfirst!",
    "real",     "reverse", "sign",    "copy",      "deleteat!", "findfirst", "intersect",
    "issubset", "parent",  "prod",    "setdiff",   "union",     "union!",    "sort",
    "sort!",    "tan",     "tanh",    "transpose", "values"};

static void define_base(jlt_compiler *c) {
    jlt_runtime *rt = c->rt;
    for (size_t i = 0; i < rt->types.named.count; i++)
        define_constant(c, rt->types.named.items[i]->family->name,
                        jlt_value_type(rt, rt->types.named.items[i]));
    define_constant(c, "Vararg", jlt_value_type(rt, rt->types.vararg));
    define_constant(c, "nothing", jlt_value_nothing(rt));
    define_constant(c, "Inf", jlt_value_float(rt, INFINITY));
    define_constant(c, "NaN", jlt_value_float(rt, NAN));
    define_constant(c, "Inf32", (jlt_value){rt->types.float32, {.bits = 0x7f800000}});
    define_constant(c, "NaN32", (jlt_value){rt->types.float32, {.bits = 0x7fc00000}});
    const jlt_builtin *const tables[] = {jlt_object_builtins, jlt_array_builtins,
                                         jlt_text_builtins};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
        for (const jlt_builtin *builtin = tables[i]; builtin->name; builtin++)
            define_function(c, builtin->name)->builtin = builtin;
    const jlt_intrinsic *const intrinsics[] = {jlt_number_intrinsics, jlt_object_intrinsics,
                                               jlt_array_intrinsics};
    for (size_t i = 0; i < sizeof intrinsics / sizeof *intrinsics; i++)
        for (const jlt_intrinsic *each = intrinsics[i]; each->name; each++)
            define_function(c, each->name)->intrinsic = each;
    for (size_t i = 0; i < sizeof vacant / sizeof *vacant; i++)
        define_function(c, vacant[i])->is_vacant = true;
    c->as = jlt_global_function(c, &c->base, "__as", NULL).type;
    c->general.module = &c->base;
    c->arguments = JLT_NEW(rt, jlt_family, .name = "__Arguments", .layout = JLT_LAYOUT_STRUCT,
                           .super = rt->types.any, .is_closure = true);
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
    for (const jlt_embedded *file = jlt_prelude; file->name; file++)
        jlt_compiler_evaluate(c, &c->base,
                              parse(c, JLT_NEW(rt, jlt_source, file->name, file->text,
                                               strlen(file->text), file->name)));
    rt->convert = jlt_global_base(c, "convert", NULL);
    rt->promote_type = jlt_global_base(c, "promote_type", NULL);
    rt->concatenate = jlt_global_base(c, "__concatenated", NULL);
    rt->output = jlt_type_denoted(rt, jlt_global_base(c, "__Output", NULL).type);
    const jlt_node *statements = parse(c, source);
    p->top_level = jlt_routine_enter(c->file, JLT_ENTERED_DIRECTLY);
    jlt_compiler_evaluate(c, &c->main, statements);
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

int jlt_program_run(jlt_jit *jit, const char *path, bool instrument, FILE *out,
                    jlt_program_error *error) {
    program p = {.rt.is_instrumented = instrument};
    jlt_mark mark = jlt_mark_get();
    if (instrument)
        jlt_profiler_start();
    attempt(&p, jit, path, out);
    jlt_routine_exit(p.top_level);
    jlt_unwind_to(mark);
    if (instrument) {
        jlt_profiler_stop();
        jlt_counter_add(jlt_counter_intern("allocations"), (int64_t)p.rt.allocations);
        jlt_counter_add(jlt_counter_intern("allocated bytes"), (int64_t)p.rt.allocated_bytes);
    }
    if (p.file)
        (void)fclose(p.file);
    *error = describe(p.rt.error, p.rt.error ? p.rt.error_place : NULL);
    return p.rt.error ? 1 : p.rt.exit_status;
}
