/* Takes the place of the hooks' table: no version counts as run, and WRONG_ENTRY adds a mistake. */
#include "hooks/julia/versions.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the names are the linker's
const julia_version *__real_version_of_julia(int major, int minor);
const julia_version *__wrap_version_of_julia(int major, int minor);

const julia_version *__wrap_version_of_julia(int major, int minor) {
    static julia_version entry;
    entry = *__real_version_of_julia(major, minor);
    entry.was_run = false;
    /* A line for each Julia that attaches. */
    FILE *log = getenv("ATTACH_LOG") ? fopen(getenv("ATTACH_LOG"), "a") : NULL;
    if (log) {
        fputs("attached\n", log);
        fclose(log);
    }
    const char *mistakes = getenv("WRONG_ENTRY");
    /* The hook then reads a world as if it were an object. */
    if (mistakes && strstr(mistakes, "crash"))
        entry.lookup_takes_owner = !entry.lookup_takes_owner;
    /* Meta.lower is no part of running a file. */
    if (mistakes && strstr(mistakes, "answers")) {
        entry.lower = entry.lower_on_request;
        entry.lower_on_request = NULL;
    }
    return &entry;
}
// NOLINTEND(bugprone-reserved-identifier)
