/*
 * Back-end passes. They run on the legacy pass manager, which has no callbacks, so the run method
 * in each pass class's vtable is replaced by one that times the real one. The schedule, and so the
 * code, stays as it is. A hook on the function pass manager's set-up finds the classes.
 */
#include "hooks/julia/frames.h"
#include "hooks/julia/hooks.h"
#include "hooks/julia/host.h"
#include "hooks/julia/module.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

/* ---- LLVM's layouts ------------------------------------------------------------------------ */

typedef struct manager { /* PMDataManager */
    void *vtable, *top_level;
    struct pass **passes;
    uint32_t count, capacity;
} manager;

typedef struct resolver { /* AnalysisResolver */
    void *analyses[3];
    manager *owner;
} resolver;

enum { FUNCTION_PASS = 2, MODULE_PASS = 4 };
typedef struct pass {
    void **vtable;
    resolver *resolver;
    const void *id;
    int kind;
} pass;

typedef struct string_ref {
    const char *text;
    size_t length;
} string_ref;

/* runOnModule, runOnFunction and runOnLoop share a slot: each is its class's first new method. */
typedef bool run_method(pass *self, void *unit, void *manager);

/* Found by looking for exported methods in exported vtables. */
static int name_slot, manager_slot, set_up_slot, run_slot;

/* ---- Classes that are timed ---------------------------------------------------------------- */

enum { CLASS_BITS = 10, MAX_CLASSES = 1 << CLASS_BITS };

static struct pass_class {
    void **_Atomic vtable;
    run_method *run;
    jlt_zone zone;
} classes[MAX_CLASSES];

/* The class, or the free place for it. One place always stays free. */
static struct pass_class *class_of(const pass *self) {
    size_t at = (uintptr_t)self->vtable * 0x9e3779b97f4a7c15U >> (64 - CLASS_BITS);
    while (classes[at].vtable && classes[at].vtable != self->vtable)
        at = (at + 1) % MAX_CLASSES;
    return &classes[at];
}

static _Thread_local struct {
    const pass *first, *last; /* of the longest run of function passes */
    uint32_t longest;
    jlt_subject subject; /* of the last function */
    jlt_block compile;
} here;

static bool run_in_shared_module(const struct pass_class *known, pass *self, void *unit,
                                 void *third) {
    if (self->kind == FUNCTION_PASS)
        here.subject = module_subject_of(unit);
    if (self == here.first)
        here.compile = module_begin_compile(unit);
    jlt_block block =
        jlt_block_begin(known->zone, self->kind <= FUNCTION_PASS ? here.subject : JLT_NO_SUBJECT);
    bool changed = known->run(self, unit, third);
    jlt_block_end(block);
    if (self == here.last)
        jlt_block_end(here.compile);
    return changed;
}

static bool run(pass *self, void *unit, void *third) {
    const struct pass_class *known = class_of(self);
    if (module_stage_now() != MODULE_EMITTING)
        return known->run(self, unit, third);
    if (module_is_shared())
        return run_in_shared_module(known, self, unit, third);
    jlt_block block = jlt_block_begin(known->zone, JLT_NO_SUBJECT);
    bool changed = known->run(self, unit, third);
    jlt_block_end(block);
    return changed;
}

static void time_class_of(pass *self) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static size_t count;
    pthread_mutex_lock(&lock);
    struct pass_class *known = class_of(self);
    if (!known->vtable && count < MAX_CLASSES - 1) {
        string_ref name = ((string_ref (*)(pass *))self->vtable[name_slot])(self);
        char text[256] = "";
        memcpy(text, name.text, name.length < sizeof text ? name.length : sizeof text - 1);
        known->run = self->vtable[run_slot];
        known->zone = jlt_zone_intern("LLVM_EMIT", text);
        known->vtable = self->vtable;
        count++;
        if (host_write(&self->vtable[run_slot], run))
            hooks_fired(HOOK_BACK_END);
    }
    pthread_mutex_unlock(&lock);
}

static manager *as_manager(pass *self) {
    return ((manager * (*)(pass *)) self->vtable[manager_slot])(self);
}

static void scan(const manager *owner) {
    const pass *first = NULL, *last = NULL;
    for (uint32_t i = 0; i < owner->count; i++) {
        pass *each = owner->passes[i];
        const manager *inner = as_manager(each);
        if (inner) {
            scan(inner);
            continue;
        }
        if (each->vtable[run_slot] != run)
            time_class_of(each);
        if (each->kind == FUNCTION_PASS && each->vtable[run_slot] == run) {
            first = first ? first : each;
            last = each;
        }
    }
    if (first && owner->count > here.longest) {
        here.longest = owner->count;
        here.first = first;
        here.last = last;
    }
}

/* ---- Finding them -------------------------------------------------------------------------- */

static bool (*real_set_up)(pass *self, void *module);

/* The outermost manager, if `self` is its first function pass manager. */
static const manager *root_to_scan(pass *self) {
    const manager *root = self->kind == MODULE_PASS && self->resolver ? self->resolver->owner : 0;
    for (uint32_t i = 0; root && root->count <= root->capacity && i < root->count; i++)
        if (root->passes[i]->vtable == self->vtable)
            return root->passes[i] == self ? root : NULL;
    return NULL;
}

/* FPPassManager::doInitialization, which runs before any pass does. */
static bool set_up(pass *self, void *module) {
    const manager *root = module_stage_now() == MODULE_EMITTING ? root_to_scan(self) : NULL;
    if (root) {
        FRAMES_OWN_COST(hooks);
        here.longest = 0;
        scan(root);
    }
    return real_set_up(self, module);
}

/* A vtable's symbol points two words before its first method. */
static void **vtable_named(const char *name) {
    void **start = host_symbol(name);
    return start ? start + 2 : NULL;
}

/* The linker may have merged methods with the same code, so the search can start further on. */
static int slot_from(int slot, const char *vtable_name, const char *method_name) {
    enum { MOST_METHODS = 24 };
    void **vtable = vtable_named(vtable_name), *method = host_symbol(method_name);
    for (; vtable && method && slot < MOST_METHODS; slot++)
        if (vtable[slot] == method)
            return slot;
    return -1;
}

void backend_install(void) {
    static const char base[] = "_ZTVN4llvm4PassE", functions[] = "_ZTVN4llvm13FPPassManagerE";
    name_slot = slot_from(0, base, "_ZNK4llvm4Pass11getPassNameEv");
    set_up_slot = slot_from(0, functions, "_ZN4llvm13FPPassManager16doInitializationERNS_6ModuleE");
    run_slot = slot_from(0, functions, "_ZN4llvm13FPPassManager11runOnModuleERNS_6ModuleE");
    /* Of Pass's methods that return null, it is the one that a manager overrides. */
    manager_slot = set_up_slot + 1;
    while (run_slot >= 0 &&
           (manager_slot =
                slot_from(manager_slot + 1, base, "_ZN4llvm4Pass18getAsPMDataManagerEv")) >= 0 &&
           vtable_named(functions)[manager_slot] == vtable_named(base)[manager_slot])
        ;
    bool known =
        name_slot >= 0 && manager_slot >= 0 && set_up_slot >= 0 && run_slot > manager_slot &&
        run_slot == slot_from(0, "_ZTVN4llvm19MachineFunctionPassE",
                              "_ZN4llvm19MachineFunctionPass13runOnFunctionERNS_8FunctionE");
    if (known)
        real_set_up = vtable_named(functions)[set_up_slot];
    if (!known || !host_write(&vtable_named(functions)[set_up_slot], set_up))
        HOST_NOT_COVERED(
            "single back-end passes",
            "Not covered: single back-end passes. LLVM's classes are not as expected.");
}
