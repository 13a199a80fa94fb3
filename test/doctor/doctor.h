/* Running jlt doctor on a PATH that the test sets. */
#ifndef JLT_TEST_DOCTOR_H
#define JLT_TEST_DOCTOR_H

#include "support/test.h"

/* Only ./bin and ./more are on the path, scratch files go into ./tmp, and no line wraps. */
#define DOCTOR_ENV "mkdir -p bin more tmp && PATH=$PWD/bin:$PWD/more TMPDIR=$PWD/tmp "
#define DOCTOR DOCTOR_ENV "'" TEST_JLT "' doctor "

/* Links a real program, found on the test's own PATH, as `link`. Skips if there is none. */
void link_program(const char *program, const char *link);

/* A shell script that has the test's own PATH, and its folder in $HERE. */
void write_script(const char *path, const char *body);

/* The text with each finding on one line, and single spaces. */
char *unwrap(char *text);

#endif
