#include "launch/step_log.h"

#include "jl_timing/step_log_format.h"
#include "profile/steps.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef const jlt_step_event *event_ref;

/* What is known so far of the process that has an id. All zero if there is none. */
typedef struct process {
    uint32_t pid, parent_pid;
    uint64_t began, last_seen;
    event_ref program, earlier_program, exit;
    bool ran_program; /* or else it is a fork, and `program` is its parent's */
    uint64_t children_cpu_ns, children_peak_bytes; /* of those that it has reaped */
} process;

typedef struct joiner {
    jlt_map processes; /* by pid */
    jlt_steps_packer packer;
    jlt_trace_files *traces;
} joiner;

static bool list_events(const uint8_t *log, size_t size, jlt_buffer *events) {
    for (size_t at = 0; at < size;) {
        event_ref event = (const void *)(log + at);
        if (size - at < sizeof *event || event->size < sizeof *event || event->size > size - at ||
            event->size > JLT_STEP_EVENT_MOST_BYTES || event->size % 8 || !event->pid ||
            event->kind < JLT_STEP_RUNS || event->kind > JLT_STEP_REAPED)
            return false;
        if (event->kind == JLT_STEP_RUNS &&
            (event->size == sizeof *event || log[at + event->size - 1]))
            return false;
        jlt_put_bytes(events, (const void *)&event, sizeof(event_ref));
        at += event->size;
    }
    return true;
}

/* A parent logs a spawn only once its child is under way. */
static int by_date(const void *a, const void *b) {
    event_ref x = *(const event_ref *)a, y = *(const event_ref *)b;
    return x->date != y->date ? JLT_ORDER(x->date, y->date) : JLT_ORDER(x, y);
}

static jlt_invocation invocation_of(event_ref program) {
    const char *folder = (const char *)(program + 1), *words = folder + strlen(folder) + 1;
    const char *end = (const char *)program + program->size;
    while (end - words > 1 && !end[-2]) /* the padding */
        end--;
    return (jlt_invocation){folder, words, (size_t)(end - words)};
}

static void put_commands(jlt_invocation of, jlt_buffer *whole, jlt_buffer *shortened) {
    int fd = open(of.folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    jlt_put_command(whole, of.words, of.size);
    jlt_put_short_command_at(shortened, fd, of.words, of.size);
    if (fd >= 0)
        close(fd);
}

/* A wait gives the sum of the CPU times, and the greatest peak, of a process and its children. */
static jlt_process_usage own_usage(const process *p, event_ref reaped) {
    jlt_process_usage own = {0};
    if (p->exit)
        return (jlt_process_usage){p->exit->cpu_ns, p->exit->peak_bytes};
    if (reaped && reaped->cpu_ns > p->children_cpu_ns)
        own.cpu_ns = reaped->cpu_ns - p->children_cpu_ns;
    if (reaped && reaped->peak_bytes > p->children_peak_bytes)
        own.peak_bytes = reaped->peak_bytes;
    return own;
}

/* `reaped` is NULL if no parent saw it end. A parent may be late, so an exit's own date counts. */
static void end_process(joiner *j, process *p, event_ref reaped) {
    jlt_profile_process step = {.pid = p->pid,
                                .parent_pid = p->parent_pid,
                                .began = p->began,
                                .last_seen = p->exit ? p->exit->date : p->last_seen,
                                .usage = own_usage(p, reaped),
                                .core_wait_ns = p->exit ? p->exit->core_wait_ns : 0,
                                .seen_to_end = p->exit || reaped,
                                .has_status = reaped,
                                .status = reaped ? (uint16_t)reaped->status : 0};
    /* Nothing tells when a fork began, but it has lasted as long as it ran. */
    if (!p->ran_program && step.last_seen - step.began < step.usage.cpu_ns &&
        step.usage.cpu_ns < step.last_seen)
        step.began = step.last_seen - step.usage.cpu_ns;
    jlt_buffer whole = {0}, shortened = {0};
    if (p->program)
        put_commands(invocation_of(p->program), &whole, &shortened);
    if (p->program && p->ran_program && step.seen_to_end)
        jlt_trace_files_find(j->traces, &step, invocation_of(p->program));
    if (!(j->packer.records.failed |= whole.failed || shortened.failed)) {
        step.command = (const char *)whole.data;
        step.short_command = (const char *)shortened.data;
        jlt_steps_pack(&j->packer, &step);
    }
    free(whole.data);
    free(shortened.data);
    *p = (process){0};
}

static process *find(joiner *j, uint32_t pid) {
    process *p = jlt_map_at(&j->processes, &pid, sizeof pid, sizeof *p);
    j->packer.records.failed |= !p;
    return p;
}

static void take_event(joiner *j, event_ref event) {
    process *p = find(j, event->pid), *parent = find(j, event->parent_pid);
    if (!p || !parent)
        return;
    if (p->exit && event->kind == JLT_STEP_RUNS) /* its id has been reused */
        end_process(j, p, NULL);
    if (!p->pid) {
        p->pid = event->pid;
        p->parent_pid = event->parent_pid;
        p->program = parent->program;
    }
    /* A subshell shows first as the parent of another. */
    p->began = p->began ? p->began : event->date;
    parent->began = parent->began ? parent->began : event->date;
    p->last_seen = parent->last_seen = event->date;
    if (event->kind == JLT_STEP_RUNS) {
        p->earlier_program = p->program;
        p->program = event;
        p->ran_program = true;
    } else if (event->kind == JLT_STEP_EXEC_FAILED) {
        p->program = p->earlier_program;
    } else if (event->kind == JLT_STEP_EXITS) {
        p->exit = event;
    } else {
        parent->children_cpu_ns +=
            event->cpu_ns ? event->cpu_ns : own_usage(p, NULL).cpu_ns + p->children_cpu_ns;
        if (event->peak_bytes > parent->children_peak_bytes)
            parent->children_peak_bytes = event->peak_bytes;
        end_process(j, p, event);
    }
}

bool jlt_step_log_pack(const void *log, size_t size, jlt_buffer *records, jlt_trace_files *traces) {
    jlt_buffer events = {0};
    bool intact = list_events(log, size, &events);
    size_t count = events.failed ? 0 : JLT_ITEM_COUNT(events, event_ref);
    if (count)
        qsort(events.data, count, sizeof(event_ref), by_date);
    joiner j = {.packer.records = *records, .traces = traces};
    for (size_t i = 0; i < count; i++)
        take_event(&j, JLT_ITEMS(events, event_ref)[i]);
    for (process *p = jlt_map_first(&j.processes); p; p = jlt_map_next(p))
        if (p->pid)
            end_process(&j, p, NULL);
    jlt_steps_flush(&j.packer);
    *records = j.packer.records;
    records->failed |= events.failed;
    jlt_map_clear(&j.processes);
    free(events.data);
    return intact;
}

typedef struct log_path {
    char text[PATH_MAX + sizeof JLT_STEP_LOG_NAME];
} log_path;

/* Not by way of the hosts' folder, which is removed first. */
static log_path path_in(const jlt_scratch_folder *folder) {
    log_path path;
    snprintf(path.text, sizeof path.text, "%s%s", folder->path, strrchr(JLT_STEP_LOG_NAME, '/'));
    return path;
}

void jlt_step_log_create(const jlt_scratch_folder *folder) {
    int fd = open(path_in(folder).text, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (fd >= 0)
        close(fd);
}

void jlt_step_log_collect(const jlt_scratch_folder *folder, jlt_writer *recording) {
    int fd = open(path_in(folder).text, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return;
    unlink(path_in(folder).text);
    struct stat info;
    size_t size = fstat(fd, &info) == 0 ? (size_t)info.st_size : 0;
    void *log = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0) : NULL;
    close(fd);
    jlt_buffer records = {.failed = log == MAP_FAILED};
    jlt_trace_files traces = {0};
    if (log && log != MAP_FAILED) {
        if (!jlt_step_log_pack(log, size, &records, &traces))
            jlt_writer_say(recording, false, "steps are missing: their log could not be written");
        munmap(log, size);
    }
    int error = jlt_writer_append(recording, &records);
    if (error)
        jlt_writer_say(recording, false, "the steps are missing: %s", jlt_file_error(error));
    free(records.data);
    jlt_trace_files_store(&traces, recording);
    jlt_trace_files_clear(&traces);
}
