/* A perf recording joined with its jitdumps: samples by symbol, by instruction and by call. */
#ifndef JLT_SAMPLES_H
#define JLT_SAMPLES_H

#include "annotate/processes.h"
#include "jl_timing/names.h"

#include <time.h>

typedef enum jlt_code_kind {
    JLT_KIND_GENERATED,
    JLT_KIND_RUNTIME, /* a process's executable, and the libraries of Julia's and our runtime */
    JLT_KIND_LLVM,
    JLT_KIND_LIBC,
    JLT_KIND_KERNEL,
    JLT_KIND_OTHER,
    JLT_KIND_UNACCOUNTED, /* in no file and in no code log */
    JLT_KINDS
} jlt_code_kind;

const char *jlt_code_kind_name(jlt_code_kind kind);

/* Each load of a generated function is one. So are all unnamed addresses of a library together. */
typedef struct jlt_sampled_symbol {
    const char *name, *library;
    jlt_code_kind kind;
    bool named;
    uint64_t samples, period;             /* the period is the sum over the samples */
    uint64_t chain_samples, chain_period; /* where it is anywhere in the call chain */
    uint64_t stamp;

    /* Where its code is, if anywhere: in a dump, or else in the library. */
    const jlt_jitdump *dump;
    const jlt_dumped_function *function;
    bool in_file;
    uint64_t file_offset;

    const jlt_count *hits; /* the low half of a key is an offset in the symbol; they ascend */
    size_t hit_count;
} jlt_sampled_symbol;

typedef struct jlt_samples {
    char *event;       /* the one that is counted */
    char *other_event; /* one that is not, or NULL */
    bool timed;        /* periods are nanoseconds */
    bool has_chains;
    uint64_t count, period, lost;
    struct timespec written; /* when the recording was */

    jlt_sampled_symbol *symbols;
    size_t symbol_count;
    jlt_count *calls; /* a key is the index of the caller and that of the callee */
    size_t call_count;
    jlt_processes processes;
    char error[JLT_SCRIPT_ERROR_BYTES]; /* names the file */

    jlt_names names;
    jlt_count *hits;
} jlt_samples;

/*
 * Counts the samples of one event; NULL is that of the first sample. On failure it sets the error.
 * Either way the caller clears the samples, and must not move them until then.
 */
bool jlt_samples_read(const char *path, const char *event, jlt_samples *samples);
void jlt_samples_clear(jlt_samples *samples);

/* The symbols that have samples of their own, most first, up to a NULL. The caller frees it. */
const jlt_sampled_symbol **jlt_samples_rank(const jlt_samples *samples);

#endif
