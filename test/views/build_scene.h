/* Recordings of builds with exact figures: a profile for each run of a compiler. */
#ifndef JLT_TEST_BUILD_SCENE_H
#define JLT_TEST_BUILD_SCENE_H

#include "views/scene.h"

/*
 * Records `unit` into `folder` in a child process, which calls `work`. For clang and lld that
 * happens inside the root span.
 */
void build_run(const char *folder, const char *compiler, const char *directory, const char *unit,
               void (*work)(const void *), const void *argument);

jlt_subject build_module(const char *title);
jlt_block build_include(const char *path);
void build_parse(const char *path, uint64_t ns);

/* Its method is the text before the first '<' or '('. */
jlt_block build_open(const char *subsystem, const char *zone, const char *instance);
void build_spend(const char *subsystem, const char *zone, const char *instance, uint64_t ns);

#endif
