/* Running JLTiming.jl in the real Julia. Loop tests run 1.12, then 1.10. */
#ifndef JLT_TEST_REPL_PACKAGE_H
#define JLT_TEST_REPL_PACKAGE_H

#include "support/test.h"

/* The command for that Julia. It finds the package, and the tests share what it precompiles. */
const char *package_julia(int which);

/* The rows of a query on a profile, as CSV without the head. */
char *package_rows(const char *profile, const char *query);

#endif
