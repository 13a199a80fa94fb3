/*
 * IR passes and analyses. This library links no LLVM and has no headers for Julia's, so it writes
 * its callbacks straight into the PassInstrumentationCallbacks, after checking the layout.
 */
#include "hooks/julia/frames.h"
#include "hooks/julia/hooks.h"
#include "hooks/julia/host.h"
#include "hooks/julia/module.h"

#include <dlfcn.h>
#include <string.h>

/* ---- LLVM's layouts ------------------------------------------------------------------------ */

/* llvm::Any points to a vtable pointer and the value. The vtable's fourth entry gives its type. */
typedef struct any_storage {
    const void *(*const *vtable)(const struct any_storage *);
    void *value;
} any_storage;
enum { ANY_TYPE_SLOT = 3 };

/* A StringRef takes two registers. The unit is missing after a pass that deleted it. */
typedef void callback(void *self, const char *name, size_t length, any_storage *const *unit);

/* llvm::unique_function. `calls` points to the function pointer, with flags in its low bits. */
typedef struct unique_function {
    void *storage[3];
    uintptr_t calls;
} unique_function;
enum { STORED_INLINE = 2 };

typedef struct callback_list {
    unique_function *items;
    uint32_t size, capacity;
    unique_function room[4];
} callback_list;

enum {
    SHOULD_RUN,
    BEFORE_SKIPPED,
    BEFORE_PASS,
    AFTER_PASS,
    AFTER_INVALIDATED,
    BEFORE_ANALYSIS,
    AFTER_ANALYSIS,
    LIST_COUNT
};

/* ---- The callbacks ------------------------------------------------------------------------- */

/* LLVM and Julia's code generator may each define a type's id. */
typedef const void *type_ids[2];
static type_ids function_type, module_type;

static bool holds(const any_storage *unit, const type_ids ids) {
    const void *type = unit->vtable[ANY_TYPE_SLOT](unit);
    return type == ids[0] || type == ids[1];
}

enum { MAX_NESTING = 128, NAME_BITS = 9, CACHED_NAMES = 1 << NAME_BITS, MAX_PROBES = 8 };

static _Thread_local struct passes {
    size_t depth;
    jlt_block blocks[MAX_NESTING];
    /* A pass's name is a constant of a library that is never unloaded. */
    struct known_name {
        const char *name;
        uint32_t length;
        jlt_zone zone;
    } names[CACHED_NAMES];
} here;

static bool only_runs_passes(const char *name) {
    size_t stem = strcspn(name, "<");
    return memmem(name, stem, "PassManager", 11) || memmem(name, stem, "PassAdaptor", 11);
}

static jlt_zone zone_of(struct passes *state, const char *subsystem, const char *name,
                        size_t length) {
    size_t at = (uintptr_t)name * 0x9e3779b97f4a7c15U >> (64 - NAME_BITS);
    struct known_name *known = &state->names[at];
    /* Two names that took turns in one place would be interned again at every run. */
    for (int probe = 0; probe < MAX_PROBES && known->zone && known->name != name; probe++)
        known = &state->names[++at % CACHED_NAMES];
    if (known->name != name || known->length != length) {
        char text[512];
        text[length = length < sizeof text ? length : sizeof text - 1] = '\0';
        memcpy(text, name, length);
        bool plumbing = strcmp(subsystem, "LLVM_OPT") == 0 && only_runs_passes(text);
        *known = (struct known_name){name, (uint32_t)length,
                                     jlt_zone_intern(subsystem, plumbing ? "pipeline" : text)};
    }
    return known->zone;
}

/* Loops inherit the subject from the adaptor that runs on their function. */
static jlt_subject subject_of(const any_storage *unit) {
    return module_is_shared() && holds(unit, function_type) ? module_subject_of(unit->value)
                                                            : JLT_NO_SUBJECT;
}

static void enter(const char *subsystem, const char *name, size_t length, const any_storage *unit) {
    struct passes *state = &here;
    jlt_block block = 0;
    if (module_stage_now() == MODULE_OPTIMISING && state->depth < MAX_NESTING) {
        jlt_zone zone = zone_of(state, subsystem, name, length);
        jlt_subject subject = subject_of(unit);
        if (subject || zone != ZONE("LLVM_OPT", "pipeline"))
            block = jlt_block_begin(zone, subject);
    }
    if (state->depth < MAX_NESTING)
        state->blocks[state->depth] = block;
    state->depth++;
}

static void before_pass(void *self, const char *name, size_t length, any_storage *const *unit) {
    (void)self;
    if (here.depth == 0 && holds(*unit, module_type)) {
        hooks_fired(HOOK_PASSES);
        module_pass_begins((*unit)->value);
    }
    enter("LLVM_OPT", name, length, *unit);
}

static void before_analysis(void *self, const char *name, size_t length, any_storage *const *unit) {
    (void)self;
    enter("LLVM_ANALYSIS", name, length, *unit);
}

static void after(void *self, const char *name, size_t length, any_storage *const *unit) {
    (void)self, (void)name, (void)length, (void)unit;
    struct passes *state = &here;
    state->depth -= state->depth > 0;
    if (state->depth < MAX_NESTING && state->blocks[state->depth])
        jlt_block_end(state->blocks[state->depth]);
    if (state->depth == 0)
        module_pass_ends();
}

/* ---- Registering them ---------------------------------------------------------------------- */

static callback *const callbacks[LIST_COUNT] = {
    [BEFORE_PASS] = before_pass,         [AFTER_PASS] = after,     [AFTER_INVALIDATED] = after,
    [BEFORE_ANALYSIS] = before_analysis, [AFTER_ANALYSIS] = after,
};

/* LLVM itself has just registered a small callback that skips optnone functions. */
static bool is_as_expected(const callback_list *lists) {
    for (int i = 0; i < LIST_COUNT; i++)
        if (lists[i].items != lists[i].room || lists[i].capacity != 4 ||
            lists[i].size + (callbacks[i] != NULL) > 4)
            return false;
    return lists[SHOULD_RUN].size && (lists[SHOULD_RUN].room[0].calls & 7) == STORED_INLINE;
}

static host_function *real_register;

/* StandardInstrumentations::registerCallbacks(this, callbacks, analyses) */
static void *register_callbacks(HOST_PARAMETERS) {
    void *result = real_register(HOST_ARGUMENTS);
    callback_list *lists = second;
    if (!is_as_expected(lists)) {
        static _Atomic int noted;
        if (!noted++)
            HOST_NOT_COVERED("single IR passes",
                             "Not covered: single IR passes. LLVM's callbacks are not laid out as "
                             "expected, or JULIA_LLVM_ARGS has filled them.");
        return result;
    }
    for (int i = 0; i < LIST_COUNT; i++)
        if (callbacks[i])
            lists[i].room[lists[i].size++] =
                (unique_function){.calls = (uintptr_t)&callbacks[i] | STORED_INLINE};
    return result;
}

static void find_type(const char *id, type_ids ids) {
    Dl_info llvm;
    ids[0] = host_symbol(id);
    if (dladdr(host_symbol("LLVMGetValueName2"), &llvm))
        ids[1] = dlsym(dlopen(llvm.dli_fname, RTLD_LAZY | RTLD_NOLOAD), id);
}

void passes_install(const julia_version *version) {
    find_type("_ZN4llvm3Any6TypeIdIPKNS_8FunctionEE2IdE", function_type);
    find_type("_ZN4llvm3Any6TypeIdIPKNS_6ModuleEE2IdE", module_type);
    host_hook(HOST_CODEGEN, version->instrumentation_register, register_callbacks, &real_register,
              "single IR passes");
}
