/* Profiles with exact figures, and the command that reads them. */
#ifndef JLT_TEST_QUERY_FIXTURE_H
#define JLT_TEST_QUERY_FIXTURE_H

#include "support/test.h"

#define JLT "'" TEST_JLT "' "
#define MS UINT64_C(1000000)

/* The method is the instance up to its "(", and the default zone is COMPILE, compile. */
typedef struct span {
    const char *instance;
    uint64_t ns;
    const char *pass; /* of LLVM_OPT */
    const char *file;
    int line;
    const char *trigger;
    bool stays_open;       /* the process then dies */
    const char *subsystem; /* of `pass`, in place of LLVM_OPT */
    const char *method, *package;
    const char *fact[2]; /* a key and a value */
} span;

/* Records the spans one after another, in a process of its own, whose id it returns. */
int record_spans(const char *path, const span *spans, size_t count);
#define RECORD(path, ...)                                                                          \
    record_spans(path, (span[]){__VA_ARGS__}, sizeof((span[]){__VA_ARGS__}) / sizeof(span))

/* "Main.f(xxx...)", of the greatest length that is kept whole. */
const char *longest_name(void);

/* Runs jlt with these arguments, expects the status, and looks for `part` in its stderr. */
void assert_fails(int status, const char *arguments, const char *part);

#endif
