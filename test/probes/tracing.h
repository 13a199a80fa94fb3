/* What the tracing tests share. */
#ifndef JLT_TEST_TRACING_H
#define JLT_TEST_TRACING_H

#include "support/test.h"

#include <stddef.h>
#include <sys/types.h>

#define TRACE TEST_JLT " trace"
#define HOST TEST_BUILD_DIR "/test/hosts/probe_host"
#define LIBRARY TEST_BUILD_DIR "/lib/libjl_timing.so.0"

/* Skips unless bpftrace itself can run a program here. */
void need_bpftrace(void);

/* Starts a shell command that replaces the shell, as the leader of a session with a terminal. */
typedef struct job {
    pid_t pid;
    int terminal;
} job;
job job_start(const char *command);
void job_press_ctrl_c(job running);
int job_wait(job running); /* its status, 128 + N after signal N */

/* Waits until the file exists and holds the text. */
void await_text(const char *path, const char *text);

/* A CSV as libcsv reads it in strict mode. Row 0 is the header. */
typedef struct table {
    char **cells;
    size_t count, columns, rows;
} table;
table table_read(const char *text);
const char *table_cell(table t, size_t row, const char *column);
uint64_t table_number(table t, size_t row, const char *column);

/* The one row with this text in the column. */
size_t table_find(table t, const char *column, const char *text);

/* The sum of `count` over the rows whose column starts with `prefix`. */
uint64_t table_count(table t, const char *column, const char *prefix);

/* The samples in bpftrace's histograms whose heading starts with `heading`. */
uint64_t histogram_samples(const char *output, const char *heading);

size_t occurrences(const char *text, const char *part);

#endif
