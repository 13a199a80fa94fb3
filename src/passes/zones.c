#include "passes/zones.h"

#include "jl_timing/known_names.h"
#include "passes/segment.h"
#include "symbols/passes.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

/*
 * Every run of an IR pass asks for its zone, so this cache takes no lock and reads no text. It is
 * keyed by the name's address, and holds only names in read-only memory: LLVM never unloads a
 * library of passes. Any other name could be freed and reused, and is interned each time.
 */
enum { SLOT_BITS = 10, SLOTS = 1 << SLOT_BITS, MAX_PROBES = 16 };

static struct cached {
    const char *_Atomic name;
    uint32_t length_and_kind;
    _Atomic jlt_zone zone; /* written last */
} cache[SLOTS];

static const char pipeline[] = JLT_ZONE_PIPELINE;

static jlt_zone intern(jlt_pass_kind kind, const char *name, size_t length) {
    static const char *const subsystems[] = {[JLT_PASS_OPT] = "LLVM_OPT",
                                             [JLT_PASS_ANALYSIS] = "LLVM_ANALYSIS",
                                             [JLT_PASS_EMIT] = "LLVM_EMIT"};
    int saved_errno = errno;
    char *text = strndup(name, length);
    bool is_manager = text && kind == JLT_PASS_OPT && jlt_pass_only_runs_passes(text);
    jlt_zone zone = text ? jlt_zone_intern(subsystems[kind], is_manager ? pipeline : text) : 0;
    free(text);
    errno = saved_errno;
    return zone;
}

jlt_zone jlt_zone_of_pass(jlt_pass_kind kind, const char *name, size_t length) {
    uint32_t length_and_kind = (uint32_t)length << 2 | kind;
    size_t home = (uintptr_t)name * 0x9e3779b97f4a7c15U >> (64 - SLOT_BITS);
    struct cached *slot = NULL;
    for (size_t probe = 0; probe < MAX_PROBES; probe++) {
        slot = &cache[(home + probe) % SLOTS];
        jlt_zone zone = slot->zone;
        if (!zone)
            break;
        if (slot->name == name && slot->length_and_kind == length_and_kind)
            return zone;
    }
    jlt_zone zone = intern(kind, name, length);
    jlt_segment segment = jlt_segment_of(name);
    const char *unused = NULL;
    if (zone && segment.size && !segment.writable &&
        atomic_compare_exchange_strong(&slot->name, &unused, name)) {
        slot->length_and_kind = length_and_kind;
        slot->zone = zone;
    }
    return zone;
}

jlt_zone jlt_zone_of_pipeline(jlt_pass_kind kind) {
    return jlt_zone_of_pass(kind, pipeline, sizeof pipeline - 1);
}
