/* The environment is what lets a process record, so that is what marks it, not its ancestry. */
#include "launch/stragglers.h"

#include "jl_timing/process.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static FILE *open_proc(pid_t pid, const char *name) {
    char path[48];
    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    return fopen(path, "re");
}

static bool has_item(pid_t pid, const char *name, int separator,
                     bool (*fits)(const char *item, const char *wanted), const char *wanted) {
    FILE *file = open_proc(pid, name);
    char *item = NULL;
    bool found = false;
    for (size_t room = 0; file && !found && getdelim(&item, &room, separator, file) > 0;)
        found = fits(item, wanted);
    free(item);
    if (file)
        fclose(file);
    return found;
}

static bool equals(const char *item, const char *wanted) {
    return strcmp(item, wanted) == 0;
}

static bool contains(const char *item, const char *wanted) {
    return strstr(item, wanted);
}

static jlt_straggler describe(pid_t pid) {
    jlt_straggler found = {.pid = pid};
    found.is_host = has_item(pid, "maps", '\n', contains, "/libjl_timing.so") ||
                    has_item(pid, "maps", '\n', contains, "/libjl_timing_julia.so");
    FILE *file = open_proc(pid, "comm");
    if (file && fgets(found.name, sizeof found.name, file))
        *strchrnul(found.name, '\n') = '\0';
    if (file)
        fclose(file);
    return found;
}

jlt_buffer jlt_stragglers_find(uint64_t ticks, const char *variable) {
    jlt_buffer found = {0};
    DIR *all = opendir("/proc");
    for (const struct dirent *entry; all && (entry = readdir(all));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0 && jlt_process_origin_of(pid).ticks >= ticks &&
            has_item(pid, "environ", '\0', equals, variable)) {
            jlt_straggler straggler = describe(pid);
            jlt_put_bytes(&found, &straggler, sizeof straggler);
        }
    }
    if (all)
        closedir(all);
    return found;
}
