/* What the kernel knows of a process. The functions that take an id also serve `jlt record`. */
#ifndef JLT_PROCESS_H
#define JLT_PROCESS_H

#include "jl_timing/bytes.h"

#include <sys/types.h>

typedef struct jlt_process_origin {
    pid_t parent;
    uint64_t ticks; /* its start since boot, which with the id tells it from any other */
    uint64_t date;  /* the same since 1970, up to 10 ms early */
    bool forked;    /* the caller runs the program of the host that it was forked from */
} jlt_process_origin;

/* Of the process itself, without its children. */
typedef struct jlt_process_usage {
    uint64_t cpu_ns, peak_bytes;
} jlt_process_usage;

/* An id of 0 is the caller. What cannot be read, as of a process that has gone, is 0. */
jlt_process_origin jlt_process_origin_of(pid_t pid);
jlt_process_usage jlt_process_usage_of(pid_t pid);

/* In a forked child, which then knows its start exactly. */
void jlt_process_note_fork(void);

/* A date that is no earlier than the caller's start as this program, and close to it. */
uint64_t jlt_process_launch_date(void);

bool jlt_process_descends_from(pid_t ancestor);

/* The fields of a usage record, as of `date`. `ending` is a JLT_ENDING value. */
void jlt_put_usage(jlt_buffer *record, uint64_t date, jlt_process_usage usage, uint64_t ending);

/*
 * `words` are a command's, each ended by a zero byte. These put a string: all of them, or only the
 * program and those that name an input file. That is the form to pass on to other people.
 */
void jlt_put_command(jlt_buffer *text, const char *words, size_t size);
void jlt_put_short_command(jlt_buffer *text, const char *words, size_t size);

/* The same for a command that ran in another folder, of which `folder` is a descriptor. */
void jlt_put_short_command_at(jlt_buffer *text, int folder, const char *words, size_t size);

/* The caller's own words, as far as they fit. Returns their size. */
enum { JLT_COMMAND_BYTES = 16 << 10 };
size_t jlt_process_words(char words[JLT_COMMAND_BYTES]);

/* Adds the facts that need no word from the host: the command, the CPU and the clock. */
void jlt_facts_gather(void);

/* The record that introduces this process in a profile. `time` and `date` are one moment. */
jlt_buffer jlt_process_record(uint64_t time, uint64_t date, jlt_process_origin origin);

#endif
