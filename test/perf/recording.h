/* What the tests with perf share. */
#ifndef JLT_TEST_RECORDING_H
#define JLT_TEST_RECORDING_H

#include "support/test.h"

#define CODE_HOST TEST_BUILD_DIR "/test/hosts/code_host"
/* Its cache of binaries goes into the scratch folder. */
#define PERF "perf --buildid-dir \"$PWD/cache\""
#define PERF_RECORD PERF " record -q -N -B --no-bpf-event -e cpu-clock -F 2000"

/* Skips unless perf can record here. */
void need_perf(void);

/* Records a command into perf.data, with a jitdump. Returns what the command printed. */
char *record(const char *options, const char *command);

/* Makes jitted.data, as perf's own tools need it. */
void inject(void);

/* Lines of "COUNT NAME" from perf report, sorted by these keys. */
char *perf_report(const char *file, const char *keys);

/* The count on the line with this name, or 0. */
long count_of(const char *lines, const char *name);

#endif
