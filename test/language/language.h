/* What the tests of the Julia subset share. */
#ifndef JLT_TEST_LANGUAGE_H
#define JLT_TEST_LANGUAGE_H

#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PROGRAMS TEST_SOURCE_DIR "/test/language/programs"
#define RUN TEST_JLT " run --quiet"

/* The command for Julia 1.12. Skips the test if there is none. */
static inline const char *need_julia(void) {
    const char *julia = getenv("JULIA");
    if (!julia || !*julia)
        test_skip("set JULIA to the path of Julia 1.12");
    return test_format("'%s' --startup-file=no", julia);
}

/* A stream for a test to write a program to. The caller closes it. */
static inline FILE *create_program(const char *path) {
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    return file;
}

#endif
