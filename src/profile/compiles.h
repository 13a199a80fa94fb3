/* The compiles of one process. There can be tens of millions, so they are kept encoded. */
#ifndef JLT_PROFILE_COMPILES_H
#define JLT_PROFILE_COMPILES_H

#include "jl_timing/bytes.h"
#include "jl_timing/jl_timing.h"
#include "jl_timing/names.h"

typedef struct jlt_profile_compile {
    jlt_subject subject;
    uint32_t thread;
    uint64_t start;
    /* Not timed: still open, past the timeline's limit, or one of several subjects in a block. */
    bool timed, has_cause, has_ir_size;
    uint64_t duration;
    jlt_reason reason;
    jlt_subject trigger;
    int line;
    uint32_t texts; /* the id of the name whose last two parts are these: */
    const char *file, *detail;
    uint64_t ir_before, ir_after;
} jlt_profile_compile;

/* All zero is empty. */
typedef struct jlt_compiles {
    const jlt_name_set *texts;
    jlt_buffer pending, batches;
    bool failed; /* for want of memory */
} jlt_compiles;

/* Adds what one span or record says of a compile: its duration, its cause or its size. */
void jlt_compiles_add(jlt_compiles *compiles, const jlt_profile_compile *part);

/* After the last part. False when out of memory. */
bool jlt_compiles_seal(jlt_compiles *compiles, const jlt_name_set *texts);

/* Visits the compiles by start, each with its parts joined. False when out of memory. */
typedef void jlt_compile_visitor(const jlt_profile_compile *compile, void *context);
bool jlt_compiles_each(const jlt_compiles *compiles, jlt_compile_visitor *visit, void *context);

void jlt_compiles_clear(jlt_compiles *compiles);

#endif
