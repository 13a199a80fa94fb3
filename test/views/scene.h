/* Profiles with exact figures, recorded by the test itself under an injected clock. */
#ifndef JLT_TEST_SCENE_H
#define JLT_TEST_SCENE_H

#include "jl_timing/jl_timing.h"
#include "support/test.h"

#include <string.h>

#define MS 1000000ULL
#define REPORT TEST_JLT " report "
#define HIST TEST_JLT " hist "
#define WHY TEST_JLT " why "

/* Records to p.jlt and p.csv. */
void scene_begin(void);
void scene_end(void);
void scene_wait(uint64_t ns);

/* Its method is the text before the parenthesis, defined at src/model.jl:7. */
jlt_subject scene_subject(const char *instance);

jlt_block scene_open(const char *subsystem, const char *zone, const char *instance);
void scene_spend(const char *subsystem, const char *zone, const char *instance, uint64_t ns);

/* The output of a command with each run of spaces and line breaks as one space. */
char *scene_words(const char *command);

/* What Python prints for an expression of `d`, the JSON that the command writes. */
char *scene_json(const char *command, const char *expression);

#endif
