/* The zone of an LLVM pass. Thread-safe. */
#ifndef JLT_PASSES_ZONES_H
#define JLT_PASSES_ZONES_H

#include "passes/passes.h"

/* Managers and adaptors of IR passes share the zone `pipeline`. Returns 0 when out of memory. */
jlt_zone jlt_zone_of_pass(jlt_pass_kind kind, const char *name, size_t length);
jlt_zone jlt_zone_of_pipeline(jlt_pass_kind kind);

#endif
