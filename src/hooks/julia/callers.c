#include "hooks/julia/callers.h"

#include "hooks/julia/host.h"
#include "hooks/julia/image_code.h"
#include "hooks/julia/instance.h"
#include "hooks/julia/interpreted.h"
#include "hooks/julia/owners.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

/* Julia's jl_frame_t. */
typedef struct native_frame {
    char *function, *file;
    int line;
    object code;
    int from_c, inlined;
} native_frame;

static object (*backtrace_from_here)(int with_stack_pointers, int skip);
static int (*function_info)(native_frame **frames, uintptr_t address, int skip_c, int no_inlined);

typedef struct known_address {
    const void *julia_file; /* where the file is loaded, if it is one that comes with Julia */
    bool is_resolved;
    owned_place found;
} known_address;
static jlt_map addresses; /* code is never unloaded; under jlt_maps_lock */

void callers_install(void) {
    const elf_import imports[] = {{"jl_backtrace_from_here", &backtrace_from_here},
                                  {"jl_getFunctionInfo", &function_info}};
    const char *missing = HOST_IMPORT(imports);
    if (missing) {
        backtrace_from_here = NULL;
        host_note("Not covered: call sites. This build of Julia lacks %s.", missing);
    }
    owners_install();
    image_code_install();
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
    return (owned_place){{.instance = instance, .file = file}, OWNER_JULIA};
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
 * An entry of a backtrace is an address, or else -1, a descriptor, objects and words. From its
 * lowest bit, a descriptor has 3 bits for each count, 4 for a tag, and the statement's number.
 */
static size_t entry_size(const uintptr_t *entry) {
    return entry[0] != UINTPTR_MAX ? 1 : 2 + (entry[1] & 7) + (entry[1] >> 3 & 7);
}

/* Top-level code may have only the lines of one of Julia's macros, or none. */
static owned_place or_statement(owned_place found) {
    julia_place statement = instance_toplevel_place();
    bool is_named = statement.file && strcmp(statement.file, "none") != 0;
    if (!found.place.instance && (!found.place.file || (found.owner == OWNER_JULIA && is_named)))
        owners_consider(&found, statement.file, statement.line);
    return found;
}

static owned_place entry_place(const uintptr_t *entry, bool any_owner) {
    enum { INTERPRETER_TAG = 1 };
    if (entry[0] != UINTPTR_MAX) {
        owned_place found = native_place(entry[0], any_owner);
        return found.place.file ? or_statement(found) : found;
    }
    if ((entry[1] >> 6 & 15) != INTERPRETER_TAG || !(entry[1] & 7))
        return (owned_place){0};
    owned_place found = interpreted_place((object)entry[2], (entry[1] >> 10) + 1);
    if (found.place.file)
        found.place.instance = subject_of_code((object)entry[2]);
    return or_statement(found);
}

/* Nothing after the first call reaches a safepoint, so its result needs no root. */
callers callers_find(const void *limit) {
    enum { ENTRIES, ROOTS, STACK_POINTERS, PARTS };
    callers found = {0};
    int saved_errno = errno;
    object_list parts = object_elements(backtrace_from_here ? backtrace_from_here(true, 0) : NULL);
    object_list entries =
        parts.count == PARTS ? object_elements(parts.items[ENTRIES]) : (object_list){0};
    object_list stack = entries.count ? object_elements(parts.items[STACK_POINTERS]) : entries;
    const uintptr_t *words = (const uintptr_t *)entries.items;
    bool seeks_nearest = true;
    for (size_t i = 0; i < entries.count && i < stack.count && !found.own_code.file;
         i += entry_size(words + i)) {
        seeks_nearest &= !limit || (uintptr_t)stack.items[i] <= (uintptr_t)limit;
        owned_place each = entry_place(words + i, seeks_nearest);
        if (!each.place.file)
            continue;
        if (seeks_nearest)
            found.nearest = each.place;
        if (each.owner == OWNER_USER)
            found.own_code = each.place;
        seeks_nearest = false;
    }
    errno = saved_errno;
    return found;
}
