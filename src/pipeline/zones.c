#include "pipeline/zones.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/*
 * Every run of a pass asks for its zone, so answers are kept in a table that needs no lock: an
 * entry never changes or leaves. LLVM has about a thousand names; one that finds no room is only
 * slower.
 */
enum { SLOT_BITS = 12, SLOTS = 1 << SLOT_BITS, MAX_PROBES = 32 };

typedef struct known_pass {
    size_t length;
    jlt_pass_kind kind;
    jlt_zone zone;
    char name[];
} known_pass;

static _Atomic(known_pass *) known[SLOTS];

static size_t first_slot(const char *name, size_t length) {
    uint64_t head = 0, tail = 0;
    if (length >= sizeof head) {
        memcpy(&head, name, sizeof head);
        memcpy(&tail, name + length - sizeof tail, sizeof tail);
    } else if (length > 0) {
        head = (unsigned char)name[0];
    }
    const uint64_t golden = 0x9e3779b97f4a7c15U;
    return (((head + length) * golden + tail) * golden) >> (64 - SLOT_BITS);
}

/* The rule by which `opt -debug-pass-manager` leaves a pass out. */
static bool only_runs_passes(const char *name) {
    static const char endings[][sizeof "PassManager"] = {"PassManager", "PassAdaptor"};
    size_t stem = strcspn(name, "<"), ending = sizeof endings[0] - 1;
    return stem >= ending && (memcmp(name + stem - ending, endings[0], ending) == 0 ||
                              memcmp(name + stem - ending, endings[1], ending) == 0);
}

static known_pass *describe(jlt_pass_kind kind, const char *name, size_t length) {
    static const char *const subsystems[] = {[JLT_PASS_OPT] = "LLVM_OPT",
                                             [JLT_PASS_ANALYSIS] = "LLVM_ANALYSIS",
                                             [JLT_PASS_EMIT] = "LLVM_EMIT"};
    known_pass *pass = calloc(1, sizeof *pass + length + 1);
    if (!pass)
        return NULL;
    pass->kind = kind;
    pass->length = length;
    memcpy(pass->name, name, length);
    bool plumbing = kind == JLT_PASS_OPT && only_runs_passes(pass->name);
    pass->zone = jlt_zone_intern(subsystems[kind], plumbing ? "pipeline" : pass->name);
    return pass;
}

jlt_zone jlt_zone_of_pass(jlt_pass_kind kind, const char *name, size_t length) {
    size_t slot = first_slot(name, length);
    for (int probe = 0; probe < MAX_PROBES; probe++, slot = (slot + 1) % SLOTS) {
        const known_pass *pass = atomic_load_explicit(&known[slot], memory_order_acquire);
        if (!pass)
            break;
        if (pass->length == length && pass->kind == kind && memcmp(pass->name, name, length) == 0)
            return pass->zone;
    }
    known_pass *pass = describe(kind, name, length), *empty = NULL;
    jlt_zone zone = pass ? pass->zone : 0;
    if (!zone || !atomic_compare_exchange_strong(&known[slot], &empty, pass))
        free(pass);
    return zone;
}
