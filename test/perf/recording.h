/* What the tests with perf share. */
#ifndef JLT_TEST_RECORDING_H
#define JLT_TEST_RECORDING_H

#include "support/test.h"

#define CODE_HOST TEST_BUILD_DIR "/test/hosts/code_host"
/* Its cache of binaries goes into the scratch folder. */
#define PERF "perf --buildid-dir \"$PWD/cache\""
#define PERF_RECORD PERF " record -q -N -B --no-bpf-event -e cpu-clock"

/* Skips unless perf can record here. */
void need_perf(void);

/*
 * Records a command into perf.data, with a jitdump, and returns what it printed. The kernel's
 * symbols are slow to load, so it is sampled only along with call chains.
 */
char *record(const char *options, const char *command);

/* Makes jitted.data, as perf's own tools need it. */
void inject(void);

/* Lines of "COUNT NAME" from perf report, sorted by these keys. */
char *perf_report(const char *file, const char *keys);

/*
 * Prints a Python expression over the JSON of `jlt annotate OPTIONS`, whose tables are variables.
 * A list comes a line for each item. NULL options ask about the last answer again.
 */
char *annotate(const char *options, const char *expression);

/* Lines of "COUNT NAME" from jlt annotate. */
char *annotated_symbols(const char *file);

/* Runs jlt with these words, which must fail with status 1 and this in its message. */
void assert_refused(const char *words, const char *message);

/* The count on the line with this name, or 0. */
long count_of(const char *lines, const char *name);

#endif
