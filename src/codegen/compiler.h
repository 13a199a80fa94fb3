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
typedef JLT_LIST(const jlt_type *) jlt_type_vector;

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

typedef struct jlt_method {
    jlt_module *module;
    const char *name;
    jlt_place place;
    const jlt_type *signature; /* a tuple type: the callee's type, then the arguments' */
    jlt_type_vector vars;      /* of its `where` */
    JLT_LIST(const jlt_node *) parameters; /* names; NULL where one has none */
    const jlt_node *result_type, *body;
    jlt_inlining inlining;
    bool is_toplevel; /* a statement of the file, run as a method with no arguments */
} jlt_method;

/* A function has methods, or else is a builtin or an intrinsic. */
typedef struct jlt_function {
    const char *name;
    jlt_module *module;
    JLT_LIST(jlt_method *) methods;
    jlt_instance_list instances;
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
    const jlt_method *method;  /* NULL if no one method applies */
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
    jlt_subject subject;
    LLVMValueRef copy; /* in the module that is number `copy_module` */
    size_t copy_module;
    UT_hash_handle hh;
};

typedef struct jlt_compiler {
    jlt_runtime *rt;
    jlt_jit *jit;
    jlt_module base, main;
    jlt_subject file;          /* pays for what belongs to no instance */
    jlt_instance *instances;   /* by signature */
    jlt_instance_list pending; /* being inferred, or waiting for the rest of their cycle */
    jlt_instance_list queue;   /* to compile before any code runs again */
    size_t module_count;
} jlt_compiler;

/* ---- globals.c ----------------------------------------------------------------------------- */

/* The global that `name` means in `module`. It may have no value yet. */
jlt_global *jlt_global_find(jlt_compiler *c, jlt_module *module, const char *name);

/* The same, for a name that the code at `place` defines or assigns. It shadows Base's. */
jlt_global *jlt_global_own(jlt_compiler *c, jlt_module *module, const char *name,
                           const jlt_place *place);
void jlt_global_define(jlt_compiler *c, jlt_global *global, jlt_value value,
                       const jlt_place *place);

/* The function that a definition of `name` adds a method to, as a value. */
jlt_value jlt_global_function(jlt_compiler *c, jlt_module *module, const char *name,
                              const jlt_place *place);

/* Raise the errors for reading what has no value. */
_Noreturn void jlt_global_undefined(jlt_compiler *c, const jlt_global *global);
_Noreturn void jlt_local_undefined(jlt_compiler *c, const char *name);

/* ---- methods.c ----------------------------------------------------------------------------- */

/* What calling a value of this type runs; NULL if nothing. */
jlt_function *jlt_function_of(const jlt_compiler *c, const jlt_type *callee);

/* Adds or replaces a method, and invalidates the code that would now dispatch differently. */
void jlt_method_define(jlt_compiler *c, jlt_module *module, const jlt_node *definition);

/* The instance for a tuple of concrete types, with dispatch done. */
jlt_instance *jlt_instance_find(jlt_compiler *c, const jlt_type *signature);

/* Raises the error that says why the instance has no method. */
_Noreturn void jlt_instance_reject(jlt_compiler *c, const jlt_instance *instance);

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
