#include "analysis/untimed.h"

#include <fnmatch.h>
#include <string.h>

#define GCC_PROPER "@(cc1|cc1plus|cc1obj|cc1objplus|f951|gnat1|d21|go1|lto1)"
#define DRIVER "@(?(*-)clang?(++|-cl)?(-[0-9]*)|rustc|sccache|distcc|icecc)"
#define SOURCE "*.@(c|cc|cpp|cxx|c++|C|cppm|cu|i|ii|m|mm|rs)?(')"
/* It compiles nothing, or its trace has the times. */
#define HARMLESS "@(-E|-M|-MM|-###|--print?(=*)|-ftime-trace?(=*))"

static bool has_word(const char *command, const char *pattern) {
    for (const char *at = command; at && *at; at += strspn(at, " ")) {
        enum { ROOM = 64 };
        size_t size = strcspn(at, " ");
        /* An option is told by its start, and a file by its end. */
        size_t kept = size < ROOM ? size : ROOM - 1;
        char word[ROOM];
        snprintf(word, sizeof word, "%.*s", (int)kept, *at == '-' ? at : at + size - kept);
        if (fnmatch(pattern, word, FNM_EXTMATCH) == 0)
            return true;
        at += size;
    }
    return false;
}

/*
 * A driver may only have started a hooked compiler, or be a cache under its name. So it counts only
 * where nothing at all was timed.
 */
static bool is_untimed(const jlt_run *run, bool drivers_count, jlt_untimed *found) {
    const jlt_profile_process *process = &run->profile.process;
    if (run->recorded || !process->short_command)
        return false;
    char path[256];
    snprintf(path, sizeof path, "%.*s", (int)strcspn(process->short_command, " "),
             process->short_command);
    const char *program = basename(path);
    bool compiles = fnmatch(GCC_PROPER, program, FNM_EXTMATCH) == 0 ||
                    (drivers_count && fnmatch(DRIVER, program, FNM_EXTMATCH) == 0 &&
                     has_word(process->command, SOURCE));
    if (!compiles || has_word(process->command, HARMLESS))
        return false;
    found->path = run->path;
    snprintf(found->cause, sizeof found->cause,
             "%.40s ran, and only its wall and CPU time are recorded", program);
    return true;
}

jlt_untimed jlt_untimed_find(const jlt_dataset *dataset) {
    jlt_untimed found = {0};
    const jlt_run *end = dataset->runs + dataset->run_count;
    for (const jlt_run *first = dataset->runs, *next = first; first < end; first = next) {
        bool is_timed = false;
        for (; next < end && next->file == first->file; next++)
            is_timed |= next->self_ns != 0;
        for (const jlt_run *run = first; run < next && !(is_timed && found.path); run++) {
            found.is_all = is_untimed(run, !is_timed, &found) && !is_timed;
            if (found.is_all)
                return found;
        }
    }
    return found;
}
