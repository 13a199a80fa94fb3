/*
 * What the phases share: globals, methods and their instances.
 *
 *     syntax -> lower -> infer -> emit -> the JIT
 *
 * Memory and errors work as runtime/runtime.h says.
 */
#ifndef JLT_CODEGEN_COMPILER_H
#define JLT_CODEGEN_COMPILER_H

#include "codegen/syntax/syntax.h"
#include "pipeline/jit.h"
#include "runtime/builtins.h"
#include "runtime/table.h"

typedef struct jlt_instance jlt_instance;
typedef JLT_LIST(jlt_instance *) jlt_instance_list;

typedef struct jlt_global {
    jlt_value value;
    const char *name;
    bool constant;
    bool declared; /* some code assigns to it */
    bool used;     /* in Base: the program's code has been bound to it */
    UT_hash_handle hh;
} jlt_global;

typedef struct jlt_module {
    const char *name;
    jlt_global *globals;
} jlt_module;

/* A variable of the enclosing code that a closure uses. */
typedef struct jlt_capture {
    const char *name;
    bool is_global, is_boxed;
    const jlt_node *type;  /* that it was declared with, or NULL */
    bool is_type_variable; /* of a method around; held as a Type{T} */
} jlt_capture;

/* Code that is written from the types of the arguments, and has no syntax. */
typedef enum jlt_generator {
    JLT_GENERATE_NOTHING,
    JLT_GENERATE_DEFAULT_CONSTRUCTOR,
    JLT_GENERATE_NEW,   /* __construct(T, fields...) */
    JLT_GENERATE_SPLAT, /* __apply(f, groups...) */
} jlt_generator;

typedef struct jlt_method {
    jlt_module *module;
    const char *name; /* with its function's module: "Base.+" */
    jlt_place place;
    const jlt_type *signature; /* a tuple type: the callee's type, then the arguments' */
    jlt_type_vector vars;      /* of its `where` */
    JLT_LIST(const jlt_node *) parameters; /* names or tuples; NULL where one has neither */
    bool has_varargs;                      /* the last parameter takes the rest */
    uint64_t unspecialised;                /* a bit for each @nospecialize parameter */
    const jlt_node *result_type, *body;
    JLT_LIST(jlt_capture) captures;
    const jlt_type *constructs; /* the struct whose `new` it may call */
    jlt_generator generator;
    jlt_inlining inlining;
    bool is_helper;           /* it is expanded into its callers */
    bool is_toplevel;         /* a statement of the file, run as a method with no arguments */
    jlt_instance_list shared; /* its instances for @nospecialize, and for long tuples */
    size_t long_count;        /* of its instances that are specialised on a long tuple */
} jlt_method;

/* A function has methods, or else is a builtin, an intrinsic, or both. */
typedef struct jlt_function {
    jlt_module *module;
    JLT_LIST(jlt_method *) methods;
    jlt_instance_list instances;
    bool is_vacant; /* it is Base's, but the subset has none of Base's methods for it */
    const jlt_builtin *builtin;
    const struct jlt_intrinsic *intrinsic;
} jlt_function;

/* How compiled code calls an instance. */
typedef enum jlt_linkage {
    JLT_CALL_SLOT,   /* through `native`, so that it can be replaced */
    JLT_CALL_COPY,   /* a copy in the caller's module, for LLVM to inline */
    JLT_CALL_EXPAND, /* a helper of the prelude, emitted in place and compiled only on demand */
} jlt_linkage;

/* Why an instance is compiled: the call at `place` in `caller`, which is NULL at the top level. */
typedef struct jlt_cause {
    jlt_reason reason;
    jlt_instance *caller;
    const jlt_place *place;
} jlt_cause;

/* What one tuple of argument types dispatches to. Invalidation resets it in place. */
struct jlt_instance {
    jlt_target target;
    jlt_method *method;        /* NULL if no one method applies */
    jlt_instance *body;        /* has the code: itself, or one that is shared by @nospecialize */
    jlt_instance_list callers; /* whose code depends on this one's method or result */

    enum { JLT_UNINFERRED, JLT_INFERRING, JLT_INFERRED } state;
    struct jlt_code *code;
    const jlt_type *result;
    size_t pending_index, lowest_reached; /* while inferring: Tarjan's index and low-link */
    bool recursive;
    size_t cost; /* of its code, with what that inlines */
    jlt_linkage linkage;

    void *native; /* takes and returns unboxed values */
    bool queued;
    jlt_cause cause;
    const jlt_method *invalidated_by; /* the definition that dropped its earlier code */
    const char *name;                 /* once jlt_instance_name has made it */
    jlt_subject subject;
    LLVMValueRef copy; /* in the module that is number `copy_module` */
    size_t copy_module;
    UT_hash_handle hh;
};

typedef struct jlt_compiler {
    jlt_runtime *rt;
    jlt_jit *jit;
    jlt_module base, main;
    jlt_subject file;      /* pays for what belongs to no instance */
    jlt_function general;  /* methods for several families: (::Type{T})(x), (s::Shape)(x) */
    jlt_family *arguments; /* holds the plain arguments of a call with a splat */
    const jlt_type *as;    /* of __as, the conversion that assignments make */
    size_t closure_count;
    jlt_instance *instances;   /* by signature */
    jlt_instance_list pending; /* being inferred, or waiting for the rest of their cycle */
    jlt_instance_list queue;   /* to compile before any code runs again */
    size_t module_count;
} jlt_compiler;

static inline bool jlt_node_is_base(const jlt_node *node, const char *name) {
    return node->kind == JLT_NODE_BASE && strcmp(node->name, name) == 0;
}

/* ---- globals.c ----------------------------------------------------------------------------- */

/* The global that `name` means in `module`. It may have no value yet. */
jlt_global *jlt_global_find(jlt_compiler *c, jlt_module *module, const char *name);

/* The same, for a name that the code at `place` defines or assigns. It shadows Base's. */
jlt_global *jlt_global_own(jlt_compiler *c, jlt_module *module, const char *name,
                           const jlt_place *place);
void jlt_global_define(jlt_compiler *c, jlt_global *global, jlt_value value,
                       const jlt_place *place);

/* The function that a definition of `name` adds a method to, or the type, as a value. */
jlt_value jlt_global_function(jlt_compiler *c, jlt_module *module, const char *name,
                              const jlt_place *place);

/* The value of one of Base's constants. It refuses a name that the subset lacks. */
jlt_value jlt_global_base(jlt_compiler *c, const char *name, const jlt_place *place);

/* import Base: name */
void jlt_global_import(jlt_compiler *c, const char *name, const jlt_place *place);

/* Raise the errors for reading what has no value. */
_Noreturn void jlt_global_undefined(jlt_compiler *c, const jlt_global *global);
_Noreturn void jlt_local_undefined(jlt_compiler *c, const char *name);

/* ---- define.c and optional.c --------------------------------------------------------------- */

/* Runs a FUNCTION at the top level, and a STRUCT or an ABSTRACT. */
void jlt_define_method(jlt_compiler *c, jlt_module *module, const jlt_node *definition);
void jlt_define_type(jlt_compiler *c, jlt_module *module, const jlt_node *definition);

/* Makes the type for a LAMBDA or a local FUNCTION. `shared` has its module and captures set. */
const jlt_type *jlt_define_closure(jlt_compiler *c, const jlt_method *shared, const char *name,
                                   const jlt_node *definition);

/* The methods that a FUNCTION or a LAMBDA stands for, none of which has optional arguments. */
jlt_node_list jlt_optional_expand(jlt_runtime *rt, const jlt_node *definition);

/* ---- dispatch.c ---------------------------------------------------------------------------- */

/* What calling a value of this type runs; NULL if it has nothing of its own. */
jlt_function *jlt_function_of(const jlt_compiler *c, const jlt_type *callee);

/* The builtin that a call with `count` values runs, or NULL. */
const jlt_builtin *jlt_builtin_of(const jlt_compiler *c, const jlt_type *callee, size_t count);

/* Adds or replaces a method, and invalidates the code that would now dispatch differently. */
void jlt_method_add(jlt_compiler *c, jlt_method *method);

/* The instance for a tuple of concrete types, with dispatch done. */
jlt_instance *jlt_instance_find(jlt_compiler *c, const jlt_type *signature);

/* Raises the error that says why the instance has no method. */
_Noreturn void jlt_instance_reject(jlt_compiler *c, const jlt_instance *instance);

const char *jlt_instance_name(jlt_runtime *rt, jlt_instance *instance);
jlt_subject jlt_instance_subject(jlt_compiler *c, jlt_instance *instance);

/* ---- infer.c, compile.c and evaluate.c ----------------------------------------------------- */

/* Lowers and infers the instance and all that it is known to call. */
void jlt_instance_infer(jlt_compiler *c, jlt_instance *instance);

/* Compiles the instance and all that it is known to call, each in a COMPILE span of its own. */
void jlt_instance_compile(jlt_compiler *c, jlt_instance *instance, jlt_cause cause);

/* Has the compile under way take in `instance` too, unless it is compiled or waiting already. */
void jlt_instance_enqueue(jlt_compiler *c, jlt_instance *instance, jlt_cause cause);

/* The runtime's `resolve`, whose context is the compiler. */
const jlt_target *jlt_compiler_resolve(void *compiler, const jlt_type *signature,
                                       const jlt_call_site *site);

/* Runs a statement at the top level of `module`. */
void jlt_compiler_evaluate(jlt_compiler *c, jlt_module *module, const jlt_node *statement);

#endif
