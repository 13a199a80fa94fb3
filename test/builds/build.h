/* Recording real compilers. */
#ifndef JLT_TEST_BUILDS_BUILD_H
#define JLT_TEST_BUILDS_BUILD_H

#include "jl_timing/jl_timing.h"
#include "support/test.h"

#include <string.h>

#define RECORD TEST_JLT " record --quiet --profile p.jlt -- "

enum { CLANGS = 4 };

/* One of the releases of clang++ that the tests run, oldest first. Skips if it is missing. */
const char *build_clang(int which);

/* Writes a.cpp, which includes twice.h and through it inner.h, and main.rs. */
void build_write_sources(void);

/* The rows of a query on p.jlt as CSV, without the header and without the scratch folder's path. */
char *build_sql(const char *query);

/* How many spans of the zone p.jlt has. */
long build_count(const char *subsystem, const char *zone);

/* The number that a command prints. */
long build_number(const char *command);

#endif
