/* IR passes and analyses: writes callbacks straight into a PassInstrumentationCallbacks. */
#include "passes/llvm_abi.h"
#include "passes/timer.h"

#include <string.h>

/* ---- LLVM's layouts ------------------------------------------------------------------------ */

/* llvm::Any points to a vtable pointer and the value. The vtable's fourth entry gives its type. */
typedef struct any_storage {
    const void *(*const *vtable)(const struct any_storage *);
    void *value;
} any_storage;
enum { ANY_TYPE_SLOT = 3 };

typedef struct scc { /* LazyCallGraph::SCC */
    void *outer;
    struct {
        void *graph;
        LLVMValueRef function;
    } **nodes;
} scc;

/* `self` is the callback's own storage. A StringRef takes two registers. */
typedef void callback(const jlt_pass_callbacks *const *self, const char *name, size_t length,
                      const any_storage *const *unit);

/*
 * llvm::unique_function is three words of storage, and then either
 *     a pointer to the function pointer, with flags in its low bits, or
 *     the function pointer itself and a pointer to a destructor, which may be null.
 */
enum { STORAGE_WORDS = 3, FLAG_MASK = 7, STORED_INLINE = 2 };

/* A SmallVector of them, with room for four. */
enum { ROOM = 4 };
typedef struct callback_list {
    uintptr_t *items;
    uint32_t size, capacity;
    uintptr_t room[];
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

static bool holds(const any_storage *unit, const void *const ids[2]) {
    const void *type = unit->vtable[ANY_TYPE_SLOT](unit);
    return type == ids[0] || type == ids[1];
}

static void enter(const jlt_pass_callbacks *ours, jlt_pass_kind kind, const char *name,
                  size_t length, const any_storage *unit) {
    jlt_pass_timer *timer = jlt_current_pass_timer;
    if (!timer)
        return;
    LLVMValueRef function = holds(unit, ours->function_type) ? unit->value
                            : holds(unit, ours->module_type) ? NULL
                            : holds(unit, ours->scc_type) ? ((scc *)unit->value)->nodes[0]->function
                                                          : jlt_pass_function(timer);
    jlt_pass_enter(timer, kind, name, length, function);
}

static void before_pass(const jlt_pass_callbacks *const *self, const char *name, size_t length,
                        const any_storage *const *unit) {
    const jlt_pass_timer *timer = jlt_current_pass_timer;
    if ((!timer || !timer->depth) && holds(*unit, (*self)->module_type))
        (*self)->outermost_begins((*unit)->value);
    enter(*self, JLT_PASS_OPT, name, length, *unit);
}

static void before_analysis(const jlt_pass_callbacks *const *self, const char *name, size_t length,
                            const any_storage *const *unit) {
    enter(*self, JLT_PASS_ANALYSIS, name, length, *unit);
}

/* There is no unit after a pass that deleted it. */
static void after(const jlt_pass_callbacks *const *self, const char *name, size_t length,
                  const any_storage *const *unit) {
    (void)name, (void)length, (void)unit;
    jlt_pass_timer *timer = jlt_current_pass_timer;
    if (!timer)
        return;
    jlt_pass_leave(timer);
    if (!timer->depth)
        (*self)->outermost_ends();
}

/* ---- Registering them ---------------------------------------------------------------------- */

static callback *const callbacks[LIST_COUNT] = {
    [BEFORE_PASS] = before_pass,         [AFTER_PASS] = after,     [AFTER_INVALIDATED] = after,
    [BEFORE_ANALYSIS] = before_analysis, [AFTER_ANALYSIS] = after,
};

/* LLVM's own callback for optnone functions holds one pointer and has no destructor, like ours. */
static bool is_small_callback(const uintptr_t *words, bool direct) {
    if (direct)
        return words[STORAGE_WORDS] && !words[STORAGE_WORDS + 1];
    /* LLVM 19 puts it on the heap, and stores its address, size and alignment. */
    bool on_heap = words[1] == sizeof(void *) && words[2] == sizeof(void *);
    uintptr_t flags = words[STORAGE_WORDS] & FLAG_MASK;
    return flags == STORED_INLINE || (!flags && on_heap);
}

static bool has_ours(const callback_list *list, size_t words, const jlt_pass_callbacks *ours) {
    for (uint32_t i = 0; list->items == list->room && i < list->size && i < ROOM; i++)
        if (list->room[i * words] == (uintptr_t)ours)
            return true;
    return false;
}

bool jlt_pass_callbacks_add(const jlt_pass_callbacks *ours, void *instrumentation_callbacks) {
    if (!ours->module_type[0] || !ours->function_type[0])
        return false;
    bool direct = ours->version->direct_callbacks;
    size_t words = STORAGE_WORDS + (direct ? 2 : 1);
    callback_list *lists[LIST_COUNT], *list = instrumentation_callbacks;
    for (int i = 0; i < LIST_COUNT; i++, list = (callback_list *)&list->room[ROOM * words]) {
        if (i == BEFORE_PASS && has_ours(list, words, ours))
            return true;
        if (list->items != list->room || list->capacity != ROOM ||
            list->size + (callbacks[i] != NULL) > ROOM)
            return false;
        lists[i] = list;
    }
    if (!lists[SHOULD_RUN]->size || !is_small_callback(lists[SHOULD_RUN]->room, direct))
        return false;

    for (int i = 0; i < LIST_COUNT; i++) {
        if (!callbacks[i])
            continue;
        uintptr_t *added = &lists[i]->room[lists[i]->size++ * words];
        memset(added, 0, words * sizeof *added);
        added[0] = (uintptr_t)ours;
        added[STORAGE_WORDS] =
            direct ? (uintptr_t)callbacks[i] : (uintptr_t)&callbacks[i] | STORED_INLINE;
    }
    return true;
}
