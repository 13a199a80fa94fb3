#include "hooks/julia/source.h"

#include "hooks/julia/host.h"
#include "hooks/julia/instance.h"
#include "hooks/julia/invalidation.h"
#include "hooks/julia/startup.h"
#include "hooks/julia/subjects.h"

#include <stdatomic.h>
#include <string.h>

#define LOWERING_PARAMETERS                                                                        \
    object expression, object module, const char *file, int line, size_t world, host_word warn
#define LOWERING_ARGUMENTS expression, module, file, line, world, warn
typedef void *lowering(LOWERING_PARAMETERS);

static lowering *real_lower, *real_lower_statement, *real_lower_on_request, *real_expand_on_request;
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
                 subject_of_source(*object_name(file) ? object_name(file) : "none", 0, NULL),
                 stack);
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
static jlt_subject find_statement(object expression, object module, julia_place place) {
    enum { LEVELS = 4 };
    const char *package = object_package(module);
    note_worker(package);
    julia_place inside = is_named(place.file) ? place : first_line_in(expression, LEVELS);
    if (is_named(inside.file))
        place = inside;
    else if (is_named(jlt_subject_name(statement)->subject.file))
        return statement;
    const char *file = place.file ? place.file : "none";
    if (strcmp(file, jlt_subject_name(statement)->subject.file) != 0)
        subject_of_source(file, 0, package); /* the parser was not told the package */
    return subject_of_source(file, place.line, package);
}

/* Not inlined: a macro may have moved the task to another thread. */
__attribute__((noinline)) static void set_statement(jlt_subject subject, bool is_macro_call) {
    statement = subject;
    instance_set_toplevel(subject, is_macro_call);
    invalidation_note_work(subject);
}

/* A package that is loaded from its source runs its top-level code, which is in no row. */
static void leave_require(object module) {
    while (frames_top(FRAME_REQUIRE) &&
           frames_at(frames_depth())->subject == subject_of_package(object_package(module)))
        frames_pop(frames_depth());
}

static void *lower_with(lowering *real, julia_place place, LOWERING_PARAMETERS) {
    frames_arrive(__builtin_frame_address(0));
    if (!objects_ready())
        return real(LOWERING_ARGUMENTS);
    startup_end();
    leave_require(module);
    bool is_macro_call =
        object_is_a(expression, "Expr") &&
        strcmp(object_name(object_get_named(expression, "head")), "macrocall") == 0;
    jlt_subject subject = find_statement(expression, module, place);
    set_statement(subject, is_macro_call);
    size_t depth = begin(FRAME_LOWERING, ZONE(JLT_SUBSYSTEM_LOWERING, "lower"), subject,
                         __builtin_frame_address(0));
    lowerings++;
    void *result = real(LOWERING_ARGUMENTS);
    lowerings--;
    frames_pop(depth);
    set_statement(subject, is_macro_call);
    return result;
}

static void *lower(LOWERING_PARAMETERS) {
    return lower_with(real_lower, (julia_place){file, line}, LOWERING_ARGUMENTS);
}

static void *lower_statement(LOWERING_PARAMETERS) {
    return lower_with(real_lower_statement, (julia_place){file, line}, LOWERING_ARGUMENTS);
}

/* What a generator or a macro has lowered or expanded is a part of its own time. */
static bool is_part_of_other_work(void) {
    return frames_in_compiler() || frames_find(FRAME_LOWERING, NULL);
}

/* Meta.lower, as in the REPL */
static void *lower_on_request(LOWERING_PARAMETERS) {
    if (is_part_of_other_work())
        return real_lower_on_request(LOWERING_ARGUMENTS);
    return lower_with(real_lower_on_request, (julia_place){file, line}, LOWERING_ARGUMENTS);
}

/* macroexpand, whose arguments after the first two are others */
static void *expand_on_request(LOWERING_PARAMETERS) {
    if (is_part_of_other_work())
        return real_expand_on_request(LOWERING_ARGUMENTS);
    return lower_with(real_expand_on_request, (julia_place){0}, LOWERING_ARGUMENTS);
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
    invalidation_begin_change(false);
    void *method = real_define_method(HOST_ARGUMENTS);
    invalidation_end_change(method);
    frames_pop(depth);
    return method;
}

bool source_install(const julia_version *version) {
    const char *purpose = "macros and lowering";
    host_patch("jl_method_def", define_method, &real_define_method, "defining methods");
    host_patch("jl_invoke", invoke, &real_invoke, "macros apart from lowering");
    host_patch(version->lower_statement, lower_statement, &real_lower_statement, purpose);
    host_patch(version->lower_on_request, lower_on_request, &real_lower_on_request, "Meta.lower");
    host_patch("jl_macroexpand", expand_on_request, &real_expand_on_request, "macroexpand");
    return host_patch(version->lower, lower, &real_lower, purpose);
}
