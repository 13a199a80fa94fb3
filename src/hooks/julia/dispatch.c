#include "hooks/julia/dispatch.h"

#include "hooks/julia/callers.h"
#include "hooks/julia/host.h"
#include "hooks/julia/instance.h"
#include "hooks/julia/invalidation.h"
#include "hooks/julia/signature.h"
#include "hooks/julia/subjects.h"

static void *(*real_compile)(object instance, size_t world);

static host_function *real_precompile;
static _Thread_local object precompiling;

static bool has_code(object instance, size_t world) {
    for (object code = object_get(instance, INSTANCE_CACHE); object_kind_of(code) == IS_CODE;
         code = object_get(code, CODE_NEXT))
        if (object_world(code, CODE_MIN_WORLD) <= world &&
            world <= object_world(code, CODE_MAX_WORLD) && object_get(code, CODE_INVOKE))
            return true;
    return false;
}

static code_place place_of(jlt_subject subject) {
    const jlt_name *name = jlt_subject_name(subject);
    return (code_place){.file = name->subject.file, .line = name->line};
}

static code_place toplevel_place(void) {
    julia_place place = instance_toplevel_place();
    return (code_place){.file = place.file, .line = place.line};
}

/* Fills in the caller, and says how the title of the call starts. */
static const char *find_caller(frame *item, object instance) {
    if (object_kind_of(object_get(instance, INSTANCE_DEF)) != IS_METHOD) {
        item->call.caller = place_of(item->call.callee);
        return "at top level";
    }
    const frame *outer = frames_at(frames_depth());
    jlt_subject at_work = outer ? outer->subject : JLT_NO_SUBJECT;
    /* Inside the compiler the stack is deep, and the caller that counts is the outer one. */
    if (frames_in_compiler() || frames_find(FRAME_IMAGE_SERIALISE, NULL)) {
        item->call.caller = place_of(at_work);
        if (jlt_subject_name(at_work)->kind != JLT_SUBJECT_INSTANCE)
            return "by the compiler";
        item->call.caller.instance = at_work;
        return frames_top(FRAME_CALLBACK) ? JLT_CALL_GENERATOR : "by the compiler, for ";
    }
    callers found = callers_find(outer ? outer->stack : NULL);
    if (item->call.is_precompile) {
        item->call.caller = found.own_code.file ? found.own_code : found.nearest;
        item->call.caller.instance = JLT_NO_SUBJECT;
        return "of precompile";
    }
    item->call.caller = found.nearest;
    item->call.own_code = found.own_code;
    if (found.nearest.file)
        return found.nearest.instance ? JLT_CALL_IN : "at top level";
    /* The runtime made it: for a macro, a generator or an __init__, or to start a task. */
    item->call.caller = place_of(*place_of(at_work).file ? at_work : item->call.callee);
    return "by the runtime";
}

static void note_own_code(jlt_subject subject, const frame *dispatch) {
    code_place own = dispatch->call.own_code, caller = dispatch->call.caller;
    bool is_further_up = own.file && (own.file != caller.file || own.line != caller.line);
    char *text = is_further_up ? subject_describe_place(own) : NULL;
    if (text)
        jlt_subject_add_attribute(subject, JLT_ATTRIBUTE_REACHED_FROM, text);
    free(text);
}

static void note_entry_point(jlt_subject subject) {
    if (!host_is_worker())
        jlt_subject_add_attribute(subject, JLT_ATTRIBUTE_ENTRY_POINT, "yes");
}

static size_t begin(object instance, const void *stack) {
    frame item = {
        .kind = FRAME_DISPATCH,
        .stack = stack,
        .invalidated_by = invalidation_cause(instance, NULL),
        .call = {.callee = instance_subject(instance), .is_precompile = instance == precompiling}};
    {
        FRAMES_OWN_COST(causes);
        const char *where = find_caller(&item, instance);
        item.subject = subject_of_call(item.call.caller, where);
        note_own_code(item.subject, &item);
    }
    return frames_push(item, ZONE("COMPILE", "dispatch"));
}

/* It calls itself for the signature that Julia chooses to compile. */
static void *compile(object instance, size_t world) {
    frames_arrive(__builtin_frame_address(0));
    if (frames_top(FRAME_DISPATCH) || !jlt_is_timing() || !instance_of(instance) ||
        has_code(instance, world))
        return real_compile(instance, world);
    size_t depth = begin(instance, __builtin_frame_address(0));
    void *code = real_compile(instance, world);
    /* An instance that returns a constant is inferred, and never emitted. */
    if (depth && depth == frames_depth() && instance_of(code) == instance) {
        signature_note(instance, frames_at(depth)->call.callee);
        note_entry_point(frames_at(depth)->call.callee);
    }
    frames_pop(depth);
    return code;
}

/* Base.precompile comes through here. */
static void *precompile(HOST_PARAMETERS) {
    precompiling = first;
    void *result = real_precompile(HOST_ARGUMENTS);
    precompiling = NULL;
    return result;
}

void dispatch_install(const julia_version *version) {
    host_patch("jl_compile_method_instance", precompile, &real_precompile,
               "calls of precompile apart from dispatch");
    callers_install(version);
    host_patch("jl_compile_method_internal", compile, &real_compile, "the callers of compiles");
}

void dispatch_note_cause(jlt_subject subject, jlt_subject invalidated_by, bool for_image) {
    size_t depth = frames_find(FRAME_ENTRY, NULL);
    if (!depth) {
        if (for_image)
            jlt_compile_set_cause(subject, JLT_REASON_PRECOMPILE, "for a package image",
                                  JLT_NO_SUBJECT, NULL, 0);
        return;
    }
    const frame *entry = frames_at(depth), *dispatch = frames_at(depth - 1);
    dispatch = dispatch && dispatch->kind == FRAME_DISPATCH ? dispatch : NULL;
    bool is_entry = entry->subject == subject;
    code_place caller = dispatch ? dispatch->call.caller : toplevel_place();
    jlt_reason reason = invalidated_by                             ? JLT_REASON_INVALIDATED
                        : !is_entry                                ? JLT_REASON_FIRST_CALL
                        : dispatch && dispatch->call.is_precompile ? JLT_REASON_PRECOMPILE
                                                                   : JLT_REASON_DISPATCH;
    char *detail = invalidated_by ? subject_describe_definition(invalidated_by) : NULL;
    jlt_compile_set_cause(subject, reason, detail, is_entry ? caller.instance : entry->subject,
                          caller.file, caller.line);
    free(detail);
    if (is_entry)
        note_entry_point(subject);
    if (is_entry && dispatch)
        note_own_code(subject, dispatch);
}
