/* Reading a profile: finished, killed, cut short, or still being written. */
#ifndef JLT_PROFILE_READ_H
#define JLT_PROFILE_READ_H

#include "jl_timing/fold.h"
#include "jl_timing/names.h"
#include "jl_timing/routine_read.h"

/* Ids and strings below belong to the names that the profile was read into. */

typedef struct jlt_profile_thread {
    uint32_t id, parent; /* 0 if the host named no parent */
    uint64_t os_id;
    const char *name;
    uint64_t start, end; /* the end is 0 if it had not ended */
} jlt_profile_thread;

typedef struct jlt_open_block {
    uint32_t thread, depth; /* the outermost has depth 0 */
    jlt_subject subject;
    jlt_zone zone;
    uint64_t start;
} jlt_open_block;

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
    const char *file, *detail;
    uint64_t ir_before, ir_after;
} jlt_profile_compile;

/* A function from the code log. */
typedef struct jlt_profile_code {
    uint64_t index;
    jlt_subject subject;
    uint32_t moves;
    uint64_t address, size; /* the address is its last */
    uint64_t loaded, unloaded;
    bool is_unloaded;
} jlt_profile_code;

typedef enum jlt_profile_state {
    JLT_PROFILE_FINISHED,
    JLT_PROFILE_LIVE,
    JLT_PROFILE_UNFINISHED, /* its process died, or the file was cut */
} jlt_profile_state;

typedef struct jlt_profile {
    jlt_profile_state state;
    uint64_t cut_at;  /* the offset of a last record that is not whole, or 0 */
    bool past_limit;  /* some spans are in the sums only */
    uint64_t dropped; /* as last reported by the host */
    uint64_t pid, parent_pid;
    uint64_t start, start_date; /* one moment, on the recorder's clock and since 1970 */
    uint64_t end;               /* the latest time in the file; the present if it is live */

    const jlt_name **facts;
    jlt_profile_thread *threads;   /* by id */
    jlt_open_block *open_blocks;   /* by thread, then depth */
    jlt_profile_compile *compiles; /* by start */
    jlt_profile_code *code;        /* by index, which is the order of loading */
    size_t fact_count, thread_count, open_block_count, compile_count, code_count;
    jlt_profile_routines routines;

    char error[160]; /* the cause and the offset, without the path */
} jlt_profile;

/*
 * A span of the timeline as it ends: it is stack->frames[stack->depth], and the frames below are
 * its parents, ghosts among them. It is `suspended` if it goes on later. Spans come by thread.
 */
typedef struct jlt_span {
    uint32_t thread;
    const jlt_fold *stack;
    uint64_t end;
    bool suspended;
} jlt_span;

/* Where the content goes. Reading several profiles into the same names and table merges them. */
typedef struct jlt_profile_sink {
    jlt_names *names;
    jlt_table *table;
    void (*span)(const jlt_span *span, void *context); /* may be NULL */
    void *context;
} jlt_profile_sink;

/* Could a file that starts with these bytes be a profile? */
bool jlt_profile_sniff(const void *bytes, size_t size);

/*
 * Reads a regular file from its start. On failure it sets profile->error, and the sink may hold
 * part of the content. Either way the caller frees the profile.
 */
bool jlt_profile_read(FILE *file, const jlt_profile_sink *sink, jlt_profile *profile);
void jlt_profile_free(jlt_profile *profile);

#endif
