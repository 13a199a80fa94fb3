/* What the files of this folder share. Functions that return int return an exit status. */
#ifndef JLT_LAUNCH_TRACE_PARTS_H
#define JLT_LAUNCH_TRACE_PARTS_H

#include "launch/trace.h"

#include <stdbool.h>
#include <string.h>

static inline bool trace_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* ---- child.c: the programs that jlt runs for itself ---------------------------------------- */

/* Waits look at the clock this often. */
enum { TRACE_TICK_MS = 100 };

/* Measures a wait. Time that jlt spends suspended, as by Ctrl-Z, hardly counts. */
typedef struct trace_timer {
    double seconds, last_read;
} trace_timer;
trace_timer trace_timer_start(void);
double trace_timer_read(trace_timer *timer);

/* Finds a program as a shell does. */
bool trace_child_find(const char *name, char program[PATH_MAX]);

/*
 * As fork. The child leads a process group and dies with jlt. Its stdout is a pipe to *out, and its
 * stderr one to *err unless that is NULL.
 */
pid_t trace_child_fork(int *out, int *err);

/* If the child has ended, kills what is left of its group, sets *status and returns true. */
bool trace_child_reap(pid_t child, int *status);

/* Kills the child's group, and reaps the child unless the kernel holds it for seconds. */
void trace_child_kill(pid_t child);

/* Runs a program and sets *text to its stdout, which the caller frees. Returns 0 or an errno. */
int trace_child_capture(char *const *arguments, char *const *environment, double timeout,
                        char **text);

/* ---- bpftrace.c: how each version of bpftrace is run --------------------------------------- */

/* With this variable set, bpftrace prints its name on a line once every probe is attached. */
#define TRACE_ATTACHED "__BPFTRACE_NOTIFY_PROBES_ATTACHED"

typedef struct trace_bpftrace {
    char program[PATH_MAX];
    bool misses_signals;  /* it overlooks one that comes while it is busy */
    bool has_ring_buffer; /* one buffer for all CPUs */
    bool has_new_names;   /* BPFTRACE_MAX_STRLEN and BPFTRACE_MAX_MAP_KEYS */
    bool needs_k;         /* only -k makes it report a full map */
    bool warns_on_stdout; /* reports of losses come among the script's output */
    int string_length;    /* 0 leaves it to the user, or to bpftrace */
} trace_bpftrace;

/* Finds bpftrace on PATH and asks for its version. */
int trace_bpftrace_find(trace_bpftrace *bpftrace, const jlt_tracer_request *request);

/* The next smaller string length for a script that overflows the BPF stack, or 0. */
int trace_bpftrace_shorter_strings(const trace_bpftrace *bpftrace);

_Noreturn void trace_bpftrace_exec(const trace_bpftrace *bpftrace,
                                   const jlt_tracer_request *request, pid_t target);

/* ---- hold.c: starting the command ---------------------------------------------------------- */

/*
 * Forks the process that will become the command, and sets target->pid. It waits, in a state that
 * lets `bpftrace -p` attach to target->probes, until trace_release is called on *gate. Closing
 * *gate instead ends it. The caller reaps it if target->pid was set.
 */
int trace_hold(jlt_tracer_target *target, bool stdout_to_stderr, int *gate);
void trace_release(int gate);

/* ---- messages.c: telling bpftrace's own words from the script's ---------------------------- */

/* Set the first two fields and zero the rest. */
typedef struct trace_messages {
    const jlt_tracer_request *request;
    const trace_bpftrace *bpftrace;
    bool attached, strings_too_long;
    bool map_full, update_failed, events_lost, map_unprinted;
    bool in_maps; /* a shipped script has begun to print its maps */
    FILE *held;   /* what bpftrace has said before attaching */
    char *held_text;
    size_t held_size;
    struct trace_warning {
        long lines_left;
        bool hidden;
    } on_stdout, on_stderr;
} trace_messages;

/*
 * These take a line with a NUL after it, and pass on to stderr what the user should see. The first
 * returns how many bytes at the start of the line are the script's output.
 */
size_t trace_messages_stdout(trace_messages *messages, const char *line, size_t length);
void trace_messages_stderr(trace_messages *messages, const char *line, size_t length);

/* bpftrace has ended. If it never attached, this shows why. */
void trace_messages_end(trace_messages *messages);

/* Fails if anything was lost. */
int trace_messages_outcome(const trace_messages *messages);

/* ---- counter.c: bpftrace's count of lost events -------------------------------------------- */

/* Takes hold of it, so that it outlasts bpftrace. Returns -1 if this version has none. */
int trace_counter_open(pid_t bpftrace);

/* Returns whether any event was lost. */
bool trace_counter_close(int counter);

/* ---- output.c: writing the script's output ------------------------------------------------- */

/* Output is queued, so that a reader that stalls cannot keep jlt from its signals. */
typedef struct trace_output trace_output;

/* `script` is NULL for a user's file, `path` for stdout. Returns NULL after printing the cause. */
trace_output *trace_output_open(const jlt_tracer_script *script, const char *path);

/* The probes are attached. An existing file is emptied only now. */
void trace_output_begin(trace_output *output);

/* Takes a line of the script's, with a NUL after it. */
void trace_output_line(trace_output *output, const char *line, size_t length);

/* bpftrace has ended. Writes or queues the CSV, if there is one. */
int trace_output_end(trace_output *output);

/* Writes as much of the queue as the reader takes at once. Returns false once writing has failed.
 */
bool trace_output_send(trace_output *output);

/* The descriptor to poll while anything is queued, or -1. */
int trace_output_waits_for(const trace_output *output);
bool trace_output_is_full(const trace_output *output);

/* Whether a list has fewer lines than its script counted. */
bool trace_output_lacks_lines(const trace_output *output);

/* Frees the output. It fails if anything was not written. */
int trace_output_close(trace_output *output);

/* ---- csv.c --------------------------------------------------------------------------------- */

/* Turns the maps that longest.bt printed into CSV. */
int trace_csv_write(const char *maps, FILE *out);

#endif
