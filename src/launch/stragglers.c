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

static bool maps_a_recorder(pid_t pid) {
    FILE *file = open_proc(pid, "maps");
    char *line = NULL;
    bool found = false;
    for (size_t room = 0; file && !found && getline(&line, &room, file) > 0;)
        found = strstr(line, "/libjl_timing.so") || strstr(line, "/libjl_timing_hooks.so");
    free(line);
    if (file)
        fclose(file);
    return found;
}

typedef enum answer { NO, YES, CUT_SHORT } answer;

static answer read_environment(pid_t pid, const char *variable) {
    FILE *file = open_proc(pid, "environ");
    if (!file)
        return NO;
    char *item = NULL;
    size_t room = 0;
    answer found = CUT_SHORT;
    for (ssize_t size; found != YES && (size = getdelim(&item, &room, '\0', file)) > 0;)
        found = strcmp(item, variable) == 0 ? YES : item[size - 1] ? CUT_SHORT : NO;
    free(item);
    fclose(file);
    return found;
}

/* During an exec the environment reads as empty. So it does for a zombie, which has no program. */
static bool has_variable(pid_t pid, const char *variable) {
    enum { TRIES = 20, PAUSE_US = 5000 };
    char program[48];
    snprintf(program, sizeof program, "/proc/%d/exe", pid);
    answer found = read_environment(pid, variable);
    for (int i = 0; found == CUT_SHORT && i < TRIES && access(program, F_OK) == 0; i++) {
        usleep(PAUSE_US);
        found = read_environment(pid, variable);
    }
    return found == YES;
}

static jlt_straggler describe(pid_t pid) {
    jlt_straggler found = {.pid = pid};
    found.is_host = maps_a_recorder(pid);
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
        if (pid > 0 && jlt_process_origin_of(pid).ticks >= ticks && has_variable(pid, variable)) {
            jlt_straggler straggler = describe(pid);
            jlt_put_bytes(&found, &straggler, sizeof straggler);
        }
    }
    if (all)
        closedir(all);
    return found;
}
