/* Running scripts in the real Julia under jlt record. Loop tests run 1.12, then 1.10. */
#ifndef JLT_TEST_JULIA_STOCK_H
#define JLT_TEST_JULIA_STOCK_H

#include "jl_timing/jl_timing.h"
#include "support/profile.h"
#include "support/test.h"

#include <string.h>

enum { CURRENT, LTS };
#define MS UINT64_C(1000000)
#define RECORD TEST_JLT " record "

/* The command for that Julia. */
const char *stock_julia(int which);

/* Runs the text as s.jl, which must succeed, and keeps the profile p.jlt. Returns its output. */
char *stock_record(int which, const char *options, const char *script);

/* Writes NAME.jl, a package that Julia finds from here on. It precompiles into a depot of its own.
 */
void stock_package(const char *name, const char *body);

/* The rows of a query on p.jlt, with | between the columns. */
char *stock_sql(const char *query);

/* The output of a command of jlt on p.jlt, with each run of spaces and line breaks as one space. */
char *stock_words(const char *command);

/* What Python prints for an expression of `d`, the JSON of `jlt report OPTIONS p.jlt`. */
char *stock_json(const char *options, const char *expression);
double stock_number(const char *options, const char *expression);

/* Reads the profiles that match a path, for the functions below. */
void stock_load(const char *path);

/* Merged as by jlt_snapshot_select. Only the numbers are kept. */
jlt_row stock_figures(const char *subject, const char *subsystem, const char *zone);

/* A line "INSTANCE | METHOD | FILE:LINE" for each subject. */
char *stock_subjects(void);

/* The self time of the inference, codegen and LLVM rows that name an instance. */
uint64_t stock_named_ns(void);

#endif
