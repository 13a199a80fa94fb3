#include "hooks/julia/callers.h"

#include "hooks/julia/host.h"
#include "hooks/julia/image_code.h"
#include "hooks/julia/instance.h"
#include "hooks/julia/interpreted.h"
#include "hooks/julia/owners.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <unwind.h>

/* Julia's jl_frame_t. */
typedef struct native_frame {
    char *function, *file;
    int line;
    object code;
    int from_c, inlined;
} native_frame;

static int (*function_info)(native_frame **frames, uintptr_t address, int skip_c, int no_inlined);

typedef struct known_address {
    const void *julia_file; /* where the file is loaded, if it is one that comes with Julia */
    bool is_resolved;
    owned_place found;
} known_address;
static jlt_map addresses; /* code is never unloaded; under jlt_maps_lock */

void callers_install(const julia_version *version) {
    if (!(function_info = host_symbol("jl_getFunctionInfo")))
        host_note("Not covered: call sites. This build of Julia lacks jl_getFunctionInfo.");
    owners_install();
    image_code_install();
    interpreted_install(version);
}

static jlt_subject subject_of_code(object code) {
    object instance = instance_of(code);
    return instance && object_kind_of(object_get(instance, INSTANCE_DEF)) == IS_METHOD
               ? instance_subject(instance)
               : JLT_NO_SUBJECT;
}

/* The frames of one address come innermost first, and the last is the instance's own. */
static owned_place resolve(uintptr_t address) {
    native_frame *frames = NULL;
    int count = function_info(&frames, address, true, false);
    owned_place best = {0};
    bool is_julia_code = count > 0 && !frames[count - 1].from_c;
    for (int i = count - 1; i >= 0; i--) {
        if (is_julia_code)
            owners_consider(&best, frames[i].file, frames[i].line);
        free(frames[i].function);
        free(frames[i].file);
    }
    if (best.place.file)
        best.place.instance = subject_of_code(frames[count - 1].code);
    free(frames);
    return best;
}

/* Julia's own precompiled code goes without a line. */
static owned_place resolve_in_julia(const void *base, uintptr_t address) {
    jlt_subject instance = subject_of_code(image_code_instance(base, address));
    const char *file = instance ? jlt_subject_name(instance)->subject.file : NULL;
    return (owned_place){{.instance = instance, .file = file}, OWNER_JULIA, false};
}

/* Without `any_owner`, code that comes with Julia is not looked into. */
static owned_place native_place(uintptr_t address, bool any_owner) {
    jlt_maps_lock();
    const known_address *cached = jlt_map_find(&addresses, &address, sizeof address);
    known_address known = cached ? *cached : (known_address){0};
    jlt_maps_unlock();
    Dl_info object_file;
    if (!cached && dladdr((void *)address, &object_file) &&
        owners_of_file(object_file.dli_fname) == OWNER_JULIA)
        known.julia_file = object_file.dli_fbase;
    bool resolves = !known.is_resolved && (any_owner || !known.julia_file);
    if (resolves) {
        known.found =
            known.julia_file ? resolve_in_julia(known.julia_file, address) : resolve(address);
        known.is_resolved = true;
    }
    if (resolves || !cached) {
        jlt_maps_lock();
        known_address *entry = jlt_map_at(&addresses, &address, sizeof address, sizeof *entry);
        if (entry)
            *entry = known;
        jlt_maps_unlock();
    }
    return known.found;
}

/*
 * Top-level code may have only the lines of one of Julia's macros, or none. If all of it comes from
 * a macro, Julia pairs the user's file with a line of the macro's.
 */
static owned_place or_statement(owned_place found) {
    julia_place statement = instance_toplevel_place();
    if (found.place.instance || !statement.file)
        return found;
    bool is_doubtful = found.place.file && !found.is_inlined && instance_toplevel_is_macro_call() &&
                       strcmp(basename(found.place.file), basename(statement.file)) == 0;
    if (!found.place.file || is_doubtful || found.owner == OWNER_JULIA)
        owners_consider(&found, statement.file, statement.line);
    return found;
}

typedef struct search {
    callers found;
    uintptr_t limit;
    bool seeks_nearest;
    const gc_frame *roots; /* the next that has not been passed */
    int frames_left;
} search;

static void visit(search *s, owned_place each) {
    if (!each.place.file || s->found.own_code.file)
        return;
    if (s->seeks_nearest)
        s->found.nearest = each.place;
    if (each.owner == OWNER_USER)
        s->found.own_code = each.place;
    s->seeks_nearest = false;
}

/* The interpreter keeps its state in the stack, beside the roots that it gives the collector. */
static _Unwind_Reason_Code step(struct _Unwind_Context *context, void *argument) {
    search *s = argument;
    uintptr_t stack = _Unwind_GetCFA(context), return_address = _Unwind_GetIP(context);
    for (; s->roots && (uintptr_t)s->roots < stack; s->roots = s->roots->outer) {
        interpreted_frame running;
        if (!interpreted_read(s->roots, &running))
            continue;
        running.line.place.instance = subject_of_code(running.instance);
        visit(s, or_statement(running.line));
    }
    s->seeks_nearest &= stack <= s->limit;
    if (s->found.own_code.file || !return_address || !s->frames_left--)
        return _URC_END_OF_STACK;
    owned_place native = native_place(return_address - 1, s->seeks_nearest);
    visit(s, native.place.file ? or_statement(native) : native);
    return s->found.own_code.file ? _URC_END_OF_STACK : _URC_NO_REASON;
}

callers callers_find(const void *limit) {
    enum { MOST_FRAMES = 500 };
    int saved_errno = errno;
    const gc_frame *const *task = frames_running_task();
    search s = {.limit = limit ? (uintptr_t)limit : UINTPTR_MAX,
                .seeks_nearest = true,
                .roots = task ? *task : NULL,
                .frames_left = MOST_FRAMES};
    if (function_info)
        _Unwind_Backtrace(step, &s);
    errno = saved_errno;
    return s.found;
}
