/* The names of the live process, and which subsystems are switched on. */
#ifndef JLT_REGISTRY_H
#define JLT_REGISTRY_H

#include "jl_timing/guest.h"
#include "jl_timing/jl_timing.h"
#include "jl_timing/names.h"

/* Any thread may read a name by its id. Everything else needs the lock. */
extern JLT_HIDDEN jlt_names jlt_registry;
void jlt_registry_lock(void);
void jlt_registry_unlock(void);

static inline bool jlt_registry_has(jlt_name_kind kind, uint32_t id) {
    return id <= jlt_name_count(&jlt_registry.of[kind]);
}

/* For callers that are already inside the recorder. */
uint32_t jlt_registry_intern(jlt_name_kind kind, jlt_name name);

enum { JLT_MAX_ZONES = JLT_HOT_ZONES };
enum { JLT_ZONE_KNOWN = 1, JLT_ZONE_ON = JLT_HOT_ZONE_ON, JLT_ZONE_COMPILE = 4, JLT_ZONE_PASS = 8 };
extern JLT_HIDDEN _Atomic uint8_t jlt_zone_table[JLT_MAX_ZONES];

JLT_INLINE unsigned jlt_zone_flags(jlt_zone zone) {
    return zone < JLT_MAX_ZONES ? atomic_load_explicit(&jlt_zone_table[zone], memory_order_acquire)
                                : 0;
}

/* Applies the value of JL_TIMING_SUBSYSTEMS. */
void jlt_subsystems_edit(const char *list);

/* Warns of names in that list that never came up. Hosts invent subsystems, so this comes last. */
void jlt_subsystems_warn_unknown(void);

#endif
