/* Reading a profile: finished, killed, cut short, or still being written. */
#ifndef JLT_PROFILE_H
#define JLT_PROFILE_H

#include "jl_timing/fold.h"
#include "jl_timing/guest.h"
#include "jl_timing/names.h"
#include "jl_timing/process.h"
#include "map/map.h"
#include "profile/compiles.h"
#include "profile/routine_read.h"

enum { JLT_ERROR_BYTES = 160 };

/* Ids and strings below belong to the names that the profile was read into. */

typedef struct jlt_profile_thread {
    uint32_t id, parent; /* 0 if the host named no parent */
    uint64_t os_id;
    const char *name;
    uint64_t start, end; /* the end is 0 if it had not ended */
} jlt_profile_thread;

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
    JLT_PROFILE_UNFINISHED, /* its process was killed or left by _exit, or the file was cut */
} jlt_profile_state;

/* A process as the kernel knew it. Dates are since 1970, and what is not known is 0 or NULL. */
typedef struct jlt_profile_process {
    uint64_t pid, parent_pid;
    const char *command, *short_command; /* the second has only the program and its input files */
    bool forked;                         /* from a host, without an exec */
    uint64_t began, last_seen;
    jlt_process_usage usage;
    uint64_t core_wait_ns; /* how long its main thread was ready to run but had no core */
    bool seen_to_end;      /* by jlt record, at `last_seen` */
    bool has_status;
    int status; /* as from waitpid */
} jlt_profile_process;

static inline uint64_t jlt_process_wall_ns(const jlt_profile_process *process) {
    return process->began && process->last_seen > process->began
               ? process->last_seen - process->began
               : 0;
}

/* The records of one process. */
typedef struct jlt_profile {
    jlt_profile_state state;
    jlt_profile_process process;
    uint64_t cut_at; /* the offset of a last record that is not whole, or 0 */
    bool past_limit; /* some spans are in the sums only */
    /* What the recorder said of its losses. An unfinished one says so in its tail file. */
    bool has_losses;
    bool buffered; /* its last 0.4 s may not have been written */
    int write_error;
    uint64_t dropped, dropped_by[JLT_LOSS_KINDS];
    const char *damage; /* why the rest of its records could not be read, or NULL */

    uint64_t start, start_date; /* one moment, on the recorder's clock and since 1970 */
    uint64_t end; /* the latest time in the file; or its death, or the present if it is live */

    const jlt_name **facts;
    jlt_profile_thread *threads; /* by id */
    jlt_open_block *open_blocks; /* by thread, then depth */
    jlt_profile_code *code;      /* by index, which is the order of loading */
    size_t fact_count, thread_count, open_block_count, code_count;
    jlt_compiles compiles;
    jlt_profile_routines routines;
} jlt_profile;

void jlt_profile_free(jlt_profile *profile);

/* Takes in more that is known of the same process. Its death ends its open blocks. */
void jlt_profile_update(jlt_profile *profile, const jlt_profile_process *more);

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
    /* Gives the place for the next process, which the caller frees; NULL when out of memory. */
    jlt_profile *(*next)(void *owner);
    void *owner;
    void (*span)(const jlt_span *span, void *context); /* may be NULL */
    void *context;
    /* If set, the processes of other files so far. One that a recording repeats is left out. */
    jlt_map *seen;
} jlt_profile_sink;

/* A sentence from jlt record about the run as a whole. */
typedef struct jlt_notice {
    bool is_loss;
    const char *text;
} jlt_notice;

/* A file from -ftime-trace that a recording holds. steps.h reads its content. */
typedef struct jlt_stored_trace {
    uint64_t pid, date; /* who wrote it, and when */
    const char *path;
    uint64_t first, last; /* the offsets of its first and last record */
} jlt_stored_trace;

/* What a file says beside its processes. */
typedef struct jlt_profile_extras {
    bool live;
    size_t repeats;              /* processes and commands that were left out */
    jlt_buffer notices;          /* jlt_notice */
    jlt_buffer commands;         /* jlt_profile_process: what jlt record ran, host or not */
    jlt_buffer steps;            /* jlt_profile_process: every process that was seen, host or not */
    jlt_buffer traces;           /* jlt_stored_trace */
    char error[JLT_ERROR_BYTES]; /* the cause and the offset, without the path */
} jlt_profile_extras;

/* Could a file that starts with these bytes be a profile? */
bool jlt_profile_sniff(const void *bytes, size_t size);

/*
 * Reads a regular file of any version, with one process or many. `path` helps to find what a
 * killed process left beside it, and may be NULL. On failure it sets extras->error, and the sink
 * may hold part of the content. Either way the caller frees the extras.
 */
bool jlt_profile_read(FILE *file, const char *path, const jlt_profile_sink *sink,
                      jlt_profile_extras *extras);
void jlt_profile_extras_free(jlt_profile_extras *extras);

#endif
