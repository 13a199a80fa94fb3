/*
 * What a running program needs: a heap, errors, and calls that are resolved at run time.
 *
 * A runtime belongs to the process's main thread. Everything here and in src/codegen lives on the
 * collected heap, so nothing is freed by hand. A function that fails does not return: it raises,
 * which jumps to `handler`. Only the front end's own frames and generated code ever lie between,
 * because LLVM and the recorder never call back.
 */
#ifndef JLT_RUNTIME_RUNTIME_H
#define JLT_RUNTIME_RUNTIME_H

#include "runtime/type.h"

#include <setjmp.h>
#include <stdio.h>

typedef struct jlt_source {
    const char *path;
    const char *text; /* ends with a NUL; has no byte-order mark */
    size_t size;
    const char *full_path; /* for tools that run in another folder */
} jlt_source;

typedef struct jlt_place {
    const jlt_source *source;
    uint32_t offset, line;
} jlt_place;

/* How anything is called with boxed values. args[0] is the function itself. */
typedef jlt_value jlt_entry(jlt_runtime *rt, const jlt_value *args, size_t count);

/* The code for one tuple of argument types. `entry` is NULL while there is none. */
typedef struct jlt_target {
    const jlt_type *signature;
    jlt_entry *entry;
} jlt_target;

/* A call that is resolved at run time. The runtime only hands `caller` and `place` to `resolve`. */
enum { JLT_SITE_TARGETS = 4 };
typedef struct jlt_call_site {
    const jlt_target *targets[JLT_SITE_TARGETS]; /* the latest first; NULL at first */
    void *caller;                                /* NULL at the top level */
    const jlt_place *place;
} jlt_call_site;

struct jlt_runtime {
    uintptr_t stack_limit;  /* a frame below this address is a StackOverflowError */
    const jlt_place *place; /* the latest call out of the user's code */
    FILE *out;
    jlt_types types;

    /* Dispatches and compiles. Returns a target that has an entry. */
    const jlt_target *(*resolve)(void *context, const jlt_type *signature,
                                 const jlt_call_site *site);
    void *context;
    jlt_value convert, promote_type, concatenate; /* the prelude's, for array literals */
    jlt_value show;                               /* Base.show, once the program has extended it */
    const jlt_type *output; /* of the `io` that its methods get: a jlt_output */
    size_t showing;         /* how many of them are running */

    /* What @time reports. */
    uint64_t allocations, allocated_bytes, compile_ns;

    bool is_instrumented; /* calls and allocations go to the profiler */
    int exit_status;      /* set by `exit`, which jumps to the handler with no error */

    jmp_buf *handler;
    const jlt_place *error_place; /* NULL if the error has none */
    const char *error;
};

/* Starts the collector and finds the stack's limit. `rt` must be on the heap or the stack, and
 * all zeroes but for is_instrumented. */
void jlt_runtime_init(jlt_runtime *rt, FILE *out);

/* Raises an error at `place`, or at rt->place if that is NULL. */
_Noreturn void jlt_runtime_raise(jlt_runtime *rt, const jlt_place *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Raises the error for what Julia has and the subset lacks. */
#define jlt_runtime_refuse(rt, place, ...) jlt_runtime_raise(rt, place, "unsupported: " __VA_ARGS__)

_Noreturn void jlt_runtime_overflow(jlt_runtime *rt);
_Noreturn void jlt_runtime_unset(jlt_runtime *rt);
_Noreturn void jlt_runtime_untyped(jlt_runtime *rt);
_Noreturn void jlt_runtime_not_bool(jlt_runtime *rt, const jlt_type *type);

_Noreturn void jlt_runtime_overflow_at(jlt_runtime *rt, const jlt_place *place);

static inline void jlt_runtime_check_stack_at(jlt_runtime *rt, const jlt_place *place) {
    if ((uintptr_t)__builtin_frame_address(0) < rt->stack_limit)
        jlt_runtime_overflow_at(rt, place);
}

static inline void jlt_runtime_check_stack(jlt_runtime *rt) {
    jlt_runtime_check_stack_at(rt, NULL);
}

/* Runs an entry that opens no timing block. If it raises, the result has no type. */
jlt_value jlt_runtime_try(jlt_runtime *rt, jlt_entry *entry, const jlt_value *args, size_t count);

uint64_t jlt_runtime_now(void);

/* Calls args[0] with the rest. */
jlt_value jlt_runtime_call(jlt_runtime *rt, const jlt_value *args, size_t count,
                           jlt_call_site *site);

/* ---- The heap ------------------------------------------------------------------------------ */

/* With `census`, each collection also finds how many bytes it kept, which takes another walk. */
void jlt_heap_start(bool census);

/* The time that collections have taken so far. */
uint64_t jlt_heap_collection_ns(void);

/* Memory for the program, which is counted as `type`'s. It is zeroed if it has pointers. */
void *jlt_heap_new(jlt_runtime *rt, const jlt_type *type, size_t size, bool has_pointers)
    __attribute__((returns_nonnull));

/* Zeroed memory that the collector scans, for the compiler. */
void *jlt_heap_alloc(jlt_runtime *rt, size_t size) __attribute__((returns_nonnull));
#define JLT_NEW(rt, type, ...) ((type *)jlt_heap_copy(rt, &(type){__VA_ARGS__}, sizeof(type)))
void *jlt_heap_copy(jlt_runtime *rt, const void *bytes, size_t size)
    __attribute__((returns_nonnull));

/* Memory that holds no pointers. It is not zeroed. */
void *jlt_heap_alloc_plain(jlt_runtime *rt, size_t size) __attribute__((returns_nonnull));

char *jlt_heap_format(jlt_runtime *rt, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Text that grows. All zeroes is an empty one. */
typedef struct jlt_text {
    char *bytes;
    size_t size, capacity;
    bool is_string; /* it will be one of the program's, and its memory is counted so */
} jlt_text;
void jlt_text_add(jlt_runtime *rt, jlt_text *text, const char *bytes, size_t size);
void jlt_text_format(jlt_runtime *rt, jlt_text *text, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The text so far, with a NUL after it. */
static inline const char *jlt_text_end(const jlt_text *text) {
    return text->bytes ? text->bytes : "";
}

#define JLT_PUSH(rt, list, ...)                                                                    \
    do {                                                                                           \
        __typeof__((list).items[0]) pushed_ = __VA_ARGS__;                                         \
        (list).items = (__typeof__((list).items))jlt_heap_extend(                                  \
            rt, (void *)(list).items, (list).count, sizeof(__typeof__(pushed_)[1]));               \
        (list).items[(list).count++] = pushed_;                                                    \
    } while (0)
void *jlt_heap_extend(jlt_runtime *rt, void *items, size_t count, size_t item_size)
    __attribute__((returns_nonnull));

#endif
