#include "hooks/julia/source.h"

#include "hooks/julia/host.h"
#include "hooks/julia/instance.h"
#include "hooks/julia/invalidation.h"
#include "hooks/julia/startup.h"
#include "hooks/julia/subjects.h"

#include <stdatomic.h>
#include <string.h>

typedef void *lowering(object expression, object module, const char *file, int line);

static lowering *real_lower, *real_lower_statement;
static host_function *real_define_method;
static void *(*real_invoke)(object function, void *arguments, uint32_t count, object instance);

/* On all threads. An error leaves it too high, which only costs time. */
static atomic_uint lowerings;

/* The one that was lowered last. Its methods are defined as it runs. */
static _Thread_local jlt_subject statement;

static size_t begin(frame_kind kind, jlt_zone zone, jlt_subject subject, const void *stack) {
    return frames_push((frame){.kind = kind, .stack = stack, .subject = subject}, zone);
}

size_t source_begin_parse(object file, const void *stack) {
    return begin(FRAME_OTHER, ZONE(JLT_SUBSYSTEM_PARSING, "parse"),
                 subject_of_source(object_name(file), 0, NULL), stack);
}

/* ---- Lowering ------------------------------------------------------------------------------ */

static bool is_named(const char *file) {
    return file && *file && strcmp(file, "none") != 0;
}

/* The first LineNumberNode near the top of an expression. */
static julia_place first_line_in(object node, int levels) {
    if (object_is_a(node, "LineNumberNode")) {
        const int64_t *line = object_address_named(node, "line");
        return (julia_place){object_name(object_get_named(node, "file")), line ? (int)*line : 0};
    }
    enum { FIRST_ARGUMENTS = 4 };
    julia_place place = {0};
    object_list arguments = levels && object_is_a(node, "Expr")
                                ? object_elements(object_get_named(node, "args"))
                                : (object_list){0};
    for (size_t i = 0; i < arguments.count && i < FIRST_ARGUMENTS && !is_named(place.file); i++)
        place = first_line_in(arguments.items[i], levels - 1);
    return place;
}

/* A worker evaluates its package's module before any other. */
static void note_worker(const char *package) {
    static atomic_flag noted = ATOMIC_FLAG_INIT;
    if (host_is_worker() && strcmp(package, "Main") != 0 && strcmp(package, "Base") != 0 &&
        !atomic_flag_test_and_set(&noted))
        jlt_fact_add(JLT_FACT_PRECOMPILES, package);
}

/* eval gives no place. Without one in the code either, it is a part of the statement before. */
static void find_statement(object expression, object module, julia_place place) {
    enum { LEVELS = 4 };
    const char *package = object_package(module);
    note_worker(package);
    julia_place inside = is_named(place.file) ? place : first_line_in(expression, LEVELS);
    if (is_named(inside.file))
        place = inside;
    else if (is_named(jlt_subject_name(statement)->subject.file))
        return;
    const char *file = place.file ? place.file : "none";
    if (strcmp(file, jlt_subject_name(statement)->subject.file) != 0)
        subject_of_source(file, 0, package); /* the parser was not told the package */
    statement = subject_of_source(file, place.line, package);
}

/* Not inlined: a macro may have moved the task to another thread. */
__attribute__((noinline)) static void set_statement(jlt_subject subject) {
    statement = subject;
    invalidation_note_work(subject);
}

static void *lower_with(lowering *real, object expression, object module, const char *file,
                        int line) {
    frames_arrive(__builtin_frame_address(0));
    if (!objects_ready())
        return real(expression, module, file, line);
    startup_end();
    find_statement(expression, module, (julia_place){file, line});
    jlt_subject subject = statement;
    size_t depth = begin(FRAME_LOWERING, ZONE(JLT_SUBSYSTEM_LOWERING, "lower"), subject,
                         __builtin_frame_address(0));
    lowerings++;
    void *result = real(expression, module, file, line);
    lowerings--;
    frames_pop(depth);
    set_statement(subject);
    return result;
}

static void *lower(object expression, object module, const char *file, int line) {
    return lower_with(real_lower, expression, module, file, line);
}

static void *lower_statement(object expression, object module, const char *file, int line) {
    return lower_with(real_lower_statement, expression, module, file, line);
}

/* ---- Macros -------------------------------------------------------------------------------- */

__attribute__((noinline)) static void *expand(object function, void *arguments, uint32_t count,
                                              object instance) {
    if (!frames_top(FRAME_LOWERING))
        return real_invoke(function, arguments, count, instance);
    frames_arrive(__builtin_frame_address(0));
    const frame *outer = frames_top(FRAME_LOWERING);
    object method = outer ? object_get(instance, INSTANCE_DEF) : NULL;
    const char *name =
        object_kind_of(method) == IS_METHOD ? object_name(object_get(method, METHOD_NAME)) : "";
    size_t depth = 0;
    if (outer && *name == '@') {
        char zone[128];
        snprintf(zone, sizeof zone, JLT_ZONE_MACRO "%s", name);
        depth = begin(FRAME_CALLBACK, jlt_zone_intern(JLT_SUBSYSTEM_LOWERING, zone), outer->subject,
                      __builtin_frame_address(0));
    }
    void *result = real_invoke(function, arguments, count, instance);
    frames_pop(depth);
    return result;
}

/* Lowering calls each macro through jl_invoke. So do programs, which pay only for this test. */
static void *invoke(object function, void *arguments, uint32_t count, object instance) {
    if (atomic_load_explicit(&lowerings, memory_order_relaxed))
        return expand(function, arguments, count, instance);
    return real_invoke(function, arguments, count, instance);
}

/* ---- Methods ------------------------------------------------------------------------------- */

static void *define_method(HOST_PARAMETERS) {
    frames_arrive(__builtin_frame_address(0));
    size_t depth = begin(FRAME_OTHER, ZONE(JLT_SUBSYSTEM_METHODS, "define"),
                         statement ? statement : subject_of_source("none", 0, NULL),
                         __builtin_frame_address(0));
    invalidation_begin_change();
    void *method = real_define_method(HOST_ARGUMENTS);
    invalidation_end_change();
    frames_pop(depth);
    return method;
}

bool source_install(void) {
    const char *purpose = "macros and lowering";
    host_patch("jl_method_def", define_method, &real_define_method, "defining methods");
    host_patch("jl_invoke", invoke, &real_invoke, "macros apart from lowering");
    host_patch("jl_expand_stmt_with_loc", lower_statement, &real_lower_statement, purpose);
    return host_patch("jl_expand_with_loc_warn", lower, &real_lower, purpose);
}
