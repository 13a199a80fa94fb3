/* Profiles with known content, and the programs that read exports. */
#ifndef JLT_TEST_EXPORT_FIXTURE_H
#define JLT_TEST_EXPORT_FIXTURE_H

#include "jl_timing/jl_timing.h"
#include "support/test.h"

#define EXPORT TEST_JLT " export --format "
#define OLD_PROFILE TEST_SOURCE_DIR "/test/recorder/fixtures/v1.jlt"

/* Records into t.jlt on a clock that moves only by spend(). */
void start(void);
void spend(uint64_t ns);
void finish(void);

/* A NULL instance is the parent's. */
jlt_block begin(const char *subsystem, const char *zone, const char *instance);
void span(const char *subsystem, const char *zone, const char *instance, uint64_t ns);

/* One span of 1 ms on each name that could break out of a format, and one on a name of 1 MiB. */
enum { HOSTILE_NAMES = 9 };
extern const char *const hostile_names[HOSTILE_NAMES];
void record_hostile_names(void);

/* f(T1) to f(T4000), where f(Tn) spends n ns in each of 80 passes: more than a page keeps. */
void record_past_page_limits(void);

/* Folded stacks from a shell command: equal stacks added up, and sorted. */
char *stacks_of(const char *command);

/* The shell command that runs a script of this folder with Chromium. It skips without the tools. */
char *browser_command(const char *script, const char *arguments);

#endif
