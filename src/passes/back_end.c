/*
 * Back-end passes run on the legacy pass manager, which has no callbacks. So each pass object gets
 * a copy of its vtable, in which the run method is wrapped. The schedule, LLVM's own loop over the
 * passes and every other pass manager stay as they are.
 */
#include "passes/llvm_abi.h"
#include "passes/segment.h"
#include "passes/timer.h"
#include "passes/zones.h"

#include <errno.h>

/* ---- LLVM's layouts ------------------------------------------------------------------------ */

typedef struct manager { /* PMDataManager */
    void *vtable, *top_level;
    struct pass **passes;
    uint32_t count, capacity;
} manager;

typedef struct resolver { /* AnalysisResolver */
    void *analyses[3];
    const manager *owner;
} resolver;

enum { REGION_PASS, LOOP_PASS, FUNCTION_PASS, SCC_PASS, MODULE_PASS };
typedef struct pass {
    void *const *vtable;
    const resolver *resolver;
    const void *id;
    unsigned kind;
} pass;

typedef struct scc { /* CallGraphSCC */
    void *graph, *context;
    struct {
        void *graph;
        LLVMValueRef function;
    } **nodes;
} scc;

typedef struct string_ref {
    const char *text;
    size_t length;
} string_ref;

/* runOnModule and the like. Only those for loops and regions take a third argument. */
typedef bool run_method(pass *self, void *unit, void *third);

/* These calls of C++ methods go through C's types for them, which clang's UBSan would refuse. */
#define CALLS_METHODS __attribute__((no_sanitize("undefined")))

/* ---- Timed classes ------------------------------------------------------------------------- */

/* A vtable does not say how long it is. The longest, an assembly printer's, has about 100 slots. */
enum { VTABLE_SLOTS = 240 };

/* It is never freed, so a pass may keep it until its destructor has run. */
typedef struct timed_class {
    run_method *run;
    jlt_zone zone;
    void *header[2]; /* the offset to the whole object, and its type_info */
    void *slots[VTABLE_SLOTS];
} timed_class;

static jlt_map classes; /* by vtable and pass id, which decide a pass's name, and by stage */

/* Julia 1.9 runs its IR passes on the legacy pass manager too. */
static jlt_pass_kind stage(void) {
    bool optimises = jlt_current_pass_timer->frames[0].zone == jlt_zone_of_pipeline(JLT_PASS_OPT);
    return optimises ? JLT_PASS_OPT : JLT_PASS_EMIT;
}

CALLS_METHODS static bool timed_run(pass *self, void *unit, void *third) {
    const timed_class *timed = (void *)((char *)self->vtable - offsetof(timed_class, slots));
    jlt_pass_timer *timer = jlt_current_pass_timer;
    if (!timer)
        return timed->run(self, unit, third);
    jlt_pass_join_group(timer, self->kind == FUNCTION_PASS ? unit : NULL, self->resolver->owner);
    jlt_pass_enter_zone(timer, timed->zone,
                        self->kind == SCC_PASS ? ((scc *)unit)->nodes[0]->function
                                               : jlt_pass_function(timer));
    bool changed = timed->run(self, unit, third);
    jlt_pass_leave(timer);
    return changed;
}

/* It reads past the vtable's end, into the constants after it but not out of their segment. */
__attribute__((no_sanitize("address", "thread"))) static bool copy_vtable(timed_class *timed,
                                                                          void *const *vtable) {
    jlt_segment segment = jlt_segment_of((const void *)vtable);
    if (!segment.size)
        return false;
    void *const volatile *from = vtable;
    size_t left = (segment.start + segment.size - (uintptr_t)from) / sizeof *from;
    timed->header[0] = from[-2];
    timed->header[1] = from[-1];
    for (size_t i = 0; i < VTABLE_SLOTS && i < left; i++)
        timed->slots[i] = from[i];
    return true;
}

/* Each run method is the first that its class adds to Pass, except runOnSCC, the second. */
static size_t run_slot_of(const jlt_pass_slots *slots, const pass *self) {
    return slots->run + (self->kind == SCC_PASS);
}

static bool is_timed(const jlt_pass_slots *slots, const pass *self) {
    return self->vtable[run_slot_of(slots, self)] == (void *)timed_run;
}

/* NULL if there is none yet, and `made` cannot be added. Two threads may make the same class. */
static timed_class *share_class(const pass *self, const timed_class *made) {
    const void *key[] = {(const void *)self->vtable, self->id, (const void *)(uintptr_t)stage()};
    jlt_maps_lock();
    timed_class *timed = made ? jlt_map_at(&classes, (const void *)key, sizeof key, sizeof *timed)
                              : jlt_map_find(&classes, (const void *)key, sizeof key);
    if (made && timed && !timed->run)
        *timed = *made;
    jlt_maps_unlock();
    return timed;
}

CALLS_METHODS static timed_class *make_class(const jlt_pass_slots *slots, pass *self,
                                             bool is_manager) {
    timed_class made = {.run = (run_method *)self->vtable[run_slot_of(slots, self)]};
    if (!copy_vtable(&made, self->vtable))
        return NULL;
    string_ref name = ((string_ref (*)(pass *))self->vtable[slots->name])(self);
    made.zone = is_manager ? jlt_zone_of_pipeline(stage())
                           : jlt_zone_of_pass(stage(), name.text, name.length);
    made.slots[run_slot_of(slots, self)] = (void *)timed_run;
    return share_class(self, &made);
}

static void time_pass(const jlt_pass_slots *slots, pass *self, bool is_manager) {
    timed_class *timed = share_class(self, NULL);
    if (!timed)
        timed = make_class(slots, self, is_manager);
    if (timed)
        self->vtable = timed->slots;
    else
        jlt_block_begin(0, JLT_NO_SUBJECT); /* the recorder counts that as a loss */
}

/* ---- Walking the managers ------------------------------------------------------------------ */

/* The manager with the most passes is the one that makes machine code. */
CALLS_METHODS static void time_passes(const jlt_pass_slots *slots, const manager *owner,
                                      jlt_pass_timer *timer) {
    const manager *largest = timer->machine_code_manager;
    if (!largest || owner->count > largest->count)
        timer->machine_code_manager = owner;
    for (uint32_t i = 0; i < owner->count; i++) {
        pass *each = owner->passes[i];
        const manager *inner = ((manager * (*)(pass *)) each->vtable[slots->as_manager])(each);
        if (inner)
            time_passes(slots, inner, timer);
        if (!is_timed(slots, each))
            time_pass(slots, each, inner != NULL);
    }
}

/* If the layouts above are right, the manager lists the pass, and each of its passes leads back. */
static bool is_as_expected(const manager *owner, const pass *member) {
    if (!owner || owner->count > owner->capacity)
        return false;
    bool listed = false;
    for (uint32_t i = 0; i < owner->count; i++) {
        const pass *each = owner->passes[i];
        if (each->kind > MODULE_PASS || !each->resolver || each->resolver->owner != owner)
            return false;
        listed |= each == member;
    }
    return listed;
}

bool jlt_back_end_time_passes(const jlt_pass_slots *slots, void *scheduled) {
    const pass *member = scheduled;
    jlt_pass_timer *timer = jlt_current_pass_timer;
    if (!timer || !member->resolver || is_timed(slots, member))
        return true;
    if (!is_as_expected(member->resolver->owner, member))
        return false;
    int saved_errno = errno;
    timer->machine_code_manager = NULL;
    time_passes(slots, member->resolver->owner, timer);
    errno = saved_errno;
    return true;
}
