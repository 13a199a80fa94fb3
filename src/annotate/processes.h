/* What each recorded process had at its addresses: mapped files, and the code in its jitdump. */
#ifndef JLT_PROCESSES_H
#define JLT_PROCESSES_H

#include "annotate/counts.h"
#include "annotate/jitdump.h"
#include "annotate/script.h"

typedef struct jlt_mapping {
    uint64_t address, size, offset, time;
    char *file;
} jlt_mapping;

typedef struct jlt_dump_file {
    struct jlt_dump_file *next; /* of its process */
    char *path;
    bool missing;
    jlt_jitdump content;
} jlt_dump_file;

/* From a fork or an exec to the next exec or the exit. */
typedef struct jlt_process {
    const struct jlt_process *parent; /* whose memory it has a copy of, as it was at `start` */
    uint64_t start, end;              /* 0 where the recording does not tell */
    const char *executable;
    jlt_buffer mappings;
    jlt_dump_file *dumps;
} jlt_process;

/* Set the first two fields and zero the rest. */
typedef struct jlt_processes {
    const char *recording; /* its path */
    char *error;           /* JLT_SCRIPT_ERROR_BYTES, for the cause of a failure */
    bool other_clock;
    jlt_buffer all; /* jlt_process * */
    jlt_map by_pid;
} jlt_processes;

/* Takes any event but samples, frames and losses. A mapping of jit-PID.dump reads that file. */
bool jlt_processes_apply(jlt_processes *processes, const jlt_script_event *event);

/* At the end: fails if a dump is from another run that had the same process id. */
bool jlt_processes_check(const jlt_processes *processes);
void jlt_processes_clear(jlt_processes *processes);

/* The process that has this id at present, or NULL. */
jlt_process *jlt_processes_find(const jlt_processes *processes, uint32_t pid);

/* The latest mapping of the file that holds the address or, with `is_offset`, the offset. */
const jlt_mapping *jlt_process_mapping(const jlt_process *process, const char *file, uint64_t place,
                                       bool is_offset);

/* The generated function at an address and a time, or NULL. It sets the dump that has it. */
const jlt_placement *jlt_process_code(const jlt_process *process, uint64_t address, uint64_t time,
                                      jlt_dump_file **dump);

#endif
