#include "annotate/processes.h"

#include "jl_timing/bytes.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#define ANOTHER_DUMP "put this recording's own dump there, or record again"

/* Other threads may go on for a moment after the first has ended. */
enum { AFTER_EXIT_NS = 10000000 };

__attribute__((format(printf, 2, 3))) static bool fail(const jlt_processes *processes,
                                                       const char *format, ...) {
    va_list args;
    va_start(args, format);
    vsnprintf(processes->error, JLT_SCRIPT_ERROR_BYTES, format, args);
    va_end(args);
    return false;
}

jlt_process *jlt_processes_find(const jlt_processes *processes, uint32_t pid) {
    const jlt_count *known = jlt_counts_find(&processes->by_pid, pid);
    return known ? JLT_ITEMS(processes->all, jlt_process *)[known->count] : NULL;
}

static jlt_process *begin(jlt_processes *processes, uint32_t pid, uint64_t time,
                          const jlt_process *parent) {
    jlt_process *process = malloc(sizeof *process);
    jlt_count *known = process ? jlt_counts_at(&processes->by_pid, pid) : NULL;
    if (known) {
        known->count = JLT_ITEM_COUNT(processes->all, jlt_process *);
        jlt_put_bytes(&processes->all, (const void *)&process, sizeof(jlt_process *));
    }
    if (!known || processes->all.failed) {
        free(process);
        fail(processes, "out of memory");
        return NULL;
    }
    *process = (jlt_process){parent, time, .executable = parent ? parent->executable : NULL};
    return process;
}

/* The id in a name of the form jit-PID.dump, or 0. It is the one that the process itself saw. */
static uint32_t pid_in_dump_name(const char *path) {
    const char *name = basename(path);
    char *rest;
    unsigned long pid = strncmp(name, "jit-", 4) == 0 ? strtoul(name + 4, &rest, 10) : 0;
    return pid && strcmp(rest, ".dump") == 0 ? (uint32_t)pid : 0;
}

/* Where it was written, or else in or below the recording's folder, in case both were moved. */
static char *locate_dump(const char *recorded, const char *recording) {
    int folder = (int)(basename(recording) - recording);
    const char *tail = access(recorded, F_OK) == 0 ? NULL : recorded;
    for (char *near; tail; tail = strchr(tail + 1, '/')) {
        if (asprintf(&near, "%.*s%s", folder, recording, tail + 1) < 0)
            return NULL;
        if (access(near, F_OK) == 0)
            return near;
        free(near);
    }
    return strdup(recorded);
}

static bool add_dump(jlt_processes *processes, jlt_process *process, const char *recorded) {
    if (processes->other_clock)
        return fail(processes,
                    "%s: it was recorded without -k 1, so its times cannot be matched with the "
                    "jitdump's; record again with 'perf record -k 1'",
                    processes->recording);
    for (const jlt_dump_file *dump = process->dumps; dump; dump = dump->next)
        if (strcmp(basename(dump->path), basename(recorded)) == 0 &&
            (strcmp(dump->path, recorded) == 0 || access(recorded, F_OK) != 0))
            return true;
    char *path = locate_dump(recorded, processes->recording);
    jlt_dump_file *dump = path ? malloc(sizeof *dump) : NULL;
    if (!dump) {
        free(path);
        return fail(processes, "out of memory");
    }
    *dump = (jlt_dump_file){process->dumps, path, .missing = access(path, F_OK) != 0};
    process->dumps = dump;
    if (dump->missing)
        return true;
    if (!jlt_jitdump_read(path, &dump->content))
        return fail(processes, "%s: %s", path, dump->content.error);
    return dump->content.pid == pid_in_dump_name(path) ||
           fail(processes, "%s: the jitdump is from another process, %" PRIu32 "; " ANOTHER_DUMP,
                path, dump->content.pid);
}

static bool add_mapping(jlt_processes *processes, const jlt_script_event *event) {
    if (event->file[0] != '/' || event->file[1] == '/')
        return true;
    jlt_process *process = jlt_processes_find(processes, event->pid);
    if (!process && !(process = begin(processes, event->pid, 0, NULL)))
        return false;
    if (pid_in_dump_name(event->file))
        return add_dump(processes, process, event->file);
    jlt_mapping mapping = {event->address, event->size, event->offset, event->time,
                           strdup(event->file)};
    if (mapping.file)
        jlt_put_bytes(&process->mappings, &mapping, sizeof mapping);
    if (!mapping.file || process->mappings.failed) {
        free(mapping.file);
        return fail(processes, "out of memory");
    }
    process->executable = process->executable ? process->executable : mapping.file;
    return true;
}

bool jlt_processes_apply(jlt_processes *processes, const jlt_script_event *event) {
    jlt_process *process;
    switch (event->kind) {
    case JLT_SCRIPT_CLOCK:
        processes->other_clock |= !event->monotonic;
        return true;
    case JLT_SCRIPT_FORK:
        /* perf makes up a fork at time 0 for each process that was running already. */
        return begin(processes, event->pid, event->time,
                     event->time ? jlt_processes_find(processes, event->parent) : NULL);
    case JLT_SCRIPT_EXEC:
        return begin(processes, event->pid, event->time, NULL);
    case JLT_SCRIPT_EXIT:
        if ((process = jlt_processes_find(processes, event->pid)))
            process->end = event->time;
        return true;
    case JLT_SCRIPT_MAP:
        return add_mapping(processes, event);
    default:
        return true;
    }
}

bool jlt_processes_check(const jlt_processes *processes) {
    for (size_t i = 0; i < JLT_ITEM_COUNT(processes->all, jlt_process *); i++) {
        const jlt_process *process = JLT_ITEMS(processes->all, jlt_process *)[i];
        for (const jlt_dump_file *dump = process->dumps; dump; dump = dump->next)
            if (dump->content.function_count &&
                (dump->content.last_time < process->start ||
                 (process->end && dump->content.first_time > process->end + AFTER_EXIT_NS)))
                return fail(processes,
                            "%s: the jitdump is from another process with the same id, since its "
                            "times lie outside the recorded one's; " ANOTHER_DUMP,
                            dump->path);
    }
    return true;
}

void jlt_processes_clear(jlt_processes *processes) {
    for (size_t i = 0; i < JLT_ITEM_COUNT(processes->all, jlt_process *); i++) {
        jlt_process *process = JLT_ITEMS(processes->all, jlt_process *)[i];
        for (size_t j = 0; j < JLT_ITEM_COUNT(process->mappings, jlt_mapping); j++)
            free(JLT_ITEMS(process->mappings, jlt_mapping)[j].file);
        free(process->mappings.data);
        for (jlt_dump_file *dump = process->dumps, *next; dump; dump = next) {
            next = dump->next;
            jlt_jitdump_clear(&dump->content);
            free(dump->path);
            free(dump);
        }
        free(process);
    }
    free(processes->all.data);
    jlt_map_clear(&processes->by_pid);
}

const jlt_mapping *jlt_process_mapping(const jlt_process *process, const char *file, uint64_t place,
                                       bool is_offset) {
    for (uint64_t time = UINT64_MAX; process; time = process->start, process = process->parent)
        for (size_t i = JLT_ITEM_COUNT(process->mappings, jlt_mapping); i-- > 0;) {
            const jlt_mapping *mapping = JLT_ITEMS(process->mappings, jlt_mapping) + i;
            if (place - (is_offset ? mapping->offset : mapping->address) < mapping->size &&
                mapping->time <= time && strcmp(mapping->file, file) == 0)
                return mapping;
        }
    return NULL;
}

const jlt_placement *jlt_process_code(const jlt_process *process, uint64_t address, uint64_t time,
                                      jlt_dump_file **dump) {
    for (; process; time = process->start, process = process->parent)
        for (*dump = process->dumps; *dump; *dump = (*dump)->next) {
            const jlt_placement *placement =
                (*dump)->missing ? NULL : jlt_code_map_find((*dump)->content.map, address, time);
            if (placement)
                return placement;
        }
    return NULL;
}
