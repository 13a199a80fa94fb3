#include "launch/collector.h"

#include "jl_timing/clock.h"
#include "jl_timing/output.h"
#include "jl_timing/records.h"
#include "jl_timing/supervisor.h"
#include "launch/step_log.h"
#include "launch/stragglers.h"
#include "profile/identity.h"
#include "profile/scratch.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { POLL_MS = 25, POLL_ALONE_MS = 200, WATCHED_PER_EXTRA_MS = 4, MOST_STRAGGLERS_NAMED = 8 };
enum { GRACE_NS = 1000000000, FRESH_NS = 1000000000 };

/* A profile in the scratch folder. */
typedef struct watch {
    char *path;
    jlt_profile_identity identity;
    jlt_process_usage usage;
    uint64_t last_seen;
    bool ended, seen_to_end;
    jlt_writer *own; /* its own recording, if the user wants one for each */
} watch;

#define WATCHES(collector) ((watch *)(collector)->watched.data)
#define WATCH_COUNT(collector) ((collector)->watched.size / sizeof(watch))

static bool has_pid(const char *pattern) {
    for (; (pattern = strchr(pattern, '%')) && pattern[1]; pattern += 2)
        if (pattern[1] == 'p')
            return true;
    return false;
}

/* With stderr closed, the socket could have its number and receive jlt's messages. */
static int listen_for_reports(uint64_t id) {
    struct sockaddr_un address;
    socklen_t size = jlt_supervisor_address(id, &address);
    int first = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), fd = -1;
    if (first >= 0 && bind(first, (struct sockaddr *)&address, size) == 0)
        fd = fcntl(first, F_DUPFD_CLOEXEC, 3);
    if (first >= 0)
        close(first);
    return fd;
}

static bool create_recording(jlt_collector *c, const char *pattern, uint64_t id) {
    bool each = pattern && has_pid(pattern);
    c->each_pattern = each ? jlt_pattern_anchor(pattern) : NULL;
    c->pattern =
        pattern ? jlt_pattern_anchor(pattern) : jlt_pattern_in(c->scratch.path, "recording.jlt");
    c->state =
        mmap(NULL, sizeof *c->state, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    c->state = c->state == MAP_FAILED ? NULL : c->state;
    jlt_profile_plan plan = {.pattern = c->pattern,
                             .pid = getpid(),
                             .since = jlt_process_launch_date(),
                             .role = JLT_ROLE_RECORDING,
                             .id = id,
                             .set_id = id,
                             .folder = c->scratch.profiles};
    int error = c->pattern && c->state && (c->each_pattern || !each)
                    ? jlt_writer_create(&c->all, &plan)
                    : ENOMEM;
    if (error)
        snprintf(c->scratch.error, sizeof c->scratch.error, "cannot write %s: %s",
                 c->all.file.path ? c->all.file.path : "the recording", jlt_file_error(error));
    else
        jlt_supervisor_offer(&c->all.file, id);
    return !error;
}

bool jlt_collector_open(jlt_collector *c, const char *pattern) {
    *c = (jlt_collector){
        .replaced = -1, .reports = -1, .sweeper_line = -1, .ticks = jlt_process_origin_of(0).ticks};
    uint64_t id = jlt_random_id();
    char *near = pattern ? jlt_pattern_expand(pattern, false) : NULL;
    bool made = jlt_scratch_folder_make(&c->scratch, near, id);
    if (made && near && !has_pid(pattern))
        c->replaced = open(near, O_RDONLY | O_CLOEXEC);
    free(near);
    if (!made)
        return false;
    if (!create_recording(c, pattern, id) ||
        !jlt_scratch_folder_export(&c->scratch, c->all.file.path)) {
        jlt_collector_close(c);
        return false;
    }
    jlt_step_log_create(&c->scratch);
    c->reports = listen_for_reports(id);
    c->state->polled_at = jlt_date_now();
    jlt_sweeper_start(c);
    return true;
}

static void note_command(jlt_collector *c, jlt_buffer record) {
    jlt_record_seal(&record);
    jlt_put_bytes(&c->command_records, record.data, record.size);
    c->command_records.failed |= record.failed;
    jlt_writer_note(&c->all, record);
}

/* What is left when both jlt and its sweeper are killed belongs to the recording that was replaced.
 */
static void remove_abandoned_folder(const jlt_collector *c) {
    jlt_profile_head old;
    if (!c->all.file.is_apart && jlt_profile_head_read(c->replaced, &old) &&
        old.role == JLT_ROLE_RECORDING)
        jlt_scratch_folder_remove_sibling(&c->scratch, old.id);
}

void jlt_collector_command_began(jlt_collector *c, pid_t pid, char **words, uint64_t began) {
    if (c->replaced >= 0) {
        remove_abandoned_folder(c);
        close(c->replaced);
    }
    c->replaced = -1;
    c->command = pid;
    c->command_usage = jlt_process_usage_of(pid);
    jlt_buffer joined = {0}, record = jlt_record_begin(JLT_RECORD_COMMAND);
    for (; *words; words++)
        jlt_put_string(&joined, *words);
    jlt_put_varint(&record, (uint64_t)pid);
    jlt_put_varint(&record, (uint64_t)getpid());
    jlt_put_varint(&record, began);
    jlt_put_command(&record, (char *)joined.data, joined.size);
    jlt_put_short_command(&record, (char *)joined.data, joined.size);
    record.failed |= joined.failed;
    free(joined.data);
    note_command(c, record);
}

/* A process that is ending has given up its memory. */
static void keep_greatest(jlt_process_usage *usage, jlt_process_usage seen) {
    usage->cpu_ns = seen.cpu_ns > usage->cpu_ns ? seen.cpu_ns : usage->cpu_ns;
    usage->peak_bytes = seen.peak_bytes > usage->peak_bytes ? seen.peak_bytes : usage->peak_bytes;
}

void jlt_collector_command_ended(jlt_collector *c, int status, uint64_t date,
                                 jlt_process_usage usage) {
    keep_greatest(&c->command_usage, usage);
    c->command_status = status;
    jlt_buffer record = jlt_record_begin(JLT_RECORD_COMMAND_END);
    jlt_put_varint(&record, (uint64_t)c->command);
    jlt_put_usage(&record, date, c->command_usage, JLT_ENDING_STATUS + (uint64_t)status);
    note_command(c, record);
}

/* ---- A file for each process --------------------------------------------------------------- */

/* Until it has been packed, it points at the entry, so that it can be read. */
static jlt_writer *create_own(jlt_collector *c, pid_t pid, uint64_t id, const char *entry) {
    jlt_writer *own = c->each_pattern ? malloc(sizeof *own) : NULL;
    jlt_profile_plan plan = c->all.plan;
    plan.pattern = c->each_pattern;
    plan.apart = false;
    plan.pid = pid;
    plan.id = ~id; /* a file's id is its own, and the same again for the sweeper */
    plan.entry = entry;
    int error = own ? jlt_writer_create(own, &plan) : c->each_pattern ? ENOMEM : 0;
    if (!error)
        return own;
    c->each_error = c->each_error ?: error;
    if (own)
        jlt_writer_clear(own);
    free(own);
    return NULL;
}

static void close_own(jlt_collector *c, jlt_writer *own) {
    if (!own)
        return;
    int error = jlt_writer_close(own);
    c->each_error = c->each_error ?: error;
    jlt_put_string(&c->paths, own->file.path);
    jlt_writer_clear(own);
    free(own);
}

/* ---- Watching ------------------------------------------------------------------------------ */

static watch *find_watch(jlt_collector *c, const char *path) {
    for (size_t i = 0; i < WATCH_COUNT(c); i++)
        if (strcmp(WATCHES(c)[i].path, path) == 0)
            return &WATCHES(c)[i];
    watch fresh = {.path = strdup(path), .identity.pid = strtoull(basename(path), NULL, 10)};
    if (fresh.path)
        jlt_put_bytes(&c->watched, &fresh, sizeof fresh);
    if (fresh.path && !c->watched.failed)
        return &WATCHES(c)[WATCH_COUNT(c) - 1];
    free(fresh.path);
    return NULL;
}

/* In another namespace, or once it has gone, its id is some other process's. */
static bool is_visible(const watch *w) {
    return w->identity.ticks &&
           jlt_process_origin_of((pid_t)w->identity.pid).ticks == w->identity.ticks;
}

/* Some network file systems have no locks. */
static bool is_running(const watch *w, FILE *file) {
    if (flock(fileno(file), LOCK_SH | LOCK_NB) == 0)
        return false;
    return errno == EWOULDBLOCK || !w->identity.ticks || is_visible(w);
}

/* After a long pause, as under Ctrl-Z, a process may have died at any time. */
static void look_at(jlt_collector *c, watch *w) {
    FILE *file = w->ended ? NULL : jlt_scratch_entry_open(w->path);
    jlt_profile_identity identity;
    if (file && !w->identity.date && jlt_profile_identify(file, &identity))
        w->identity = identity;
    uint64_t now = jlt_date_now();
    if (file && is_running(w, file)) {
        w->last_seen = now;
        if (is_visible(w))
            keep_greatest(&w->usage, jlt_process_usage_of((pid_t)w->identity.pid));
    } else if (!w->ended) {
        w->ended = true;
        w->seen_to_end = now - c->state->polled_at < FRESH_NS;
        w->last_seen = w->seen_to_end ? now : w->last_seen;
    }
    if (file)
        fclose(file);
    if (!w->own)
        w->own = create_own(c, (pid_t)w->identity.pid, w->identity.head.id ?: w->identity.date,
                            basename(w->path));
}

/* A live reader that still finds the profile must find its tail too. */
static void remove_entry(const jlt_entry *entry) {
    jlt_profile_head head;
    int fd = open(entry->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    char *tail = jlt_profile_head_read(fd, &head) ? jlt_tail_path(entry->path, head.id) : NULL;
    if (fd >= 0)
        close(fd);
    remove(entry->path);
    if (tail)
        unlink(tail);
    free(tail);
}

static bool was_packed(const jlt_collector *c, uint64_t id) {
    return id && jlt_map_find(&c->packed, &id, sizeof id);
}

static void say_running(jlt_writer *writer, const watch *w) {
    if (writer && !w->ended)
        jlt_writer_say(writer, true,
                       "process %d was still running at the end, and its later work is missing",
                       (pid_t)w->identity.pid);
}

static void pack_own(jlt_collector *c, const watch *w, const jlt_entry *entry, const char *loss) {
    if (entry->pid == c->command) {
        jlt_buffer copy = {.failed = c->command_records.failed};
        jlt_put_bytes(&copy, c->command_records.data, c->command_records.size);
        jlt_writer_note(w->own, copy);
    }
    jlt_writer_add(w->own, entry);
    if (loss)
        jlt_writer_say(w->own, true, "%s", loss);
    say_running(w->own, w);
    close_own(c, w->own);
}

/* The last watch takes its place. */
static void pack(jlt_collector *c, watch *w, const char *loss) {
    jlt_buffer usage = {0};
    jlt_put_usage(&usage, w->last_seen, w->usage,
                  w->seen_to_end ? JLT_ENDING_SEEN : JLT_ENDING_NONE);
    jlt_entry entry = {w->path, (pid_t)w->identity.pid, usage.failed ? NULL : &usage, NULL};
    if (w->own)
        pack_own(c, w, &entry, loss);
    say_running(&c->all, w);
    entry.remove = remove_entry;
    if (was_packed(c, w->identity.head.id))
        remove_entry(&entry);
    else
        jlt_writer_add(&c->all, &entry);
    free(usage.data);
    free(w->path);
    *w = WATCHES(c)[WATCH_COUNT(c) - 1];
    c->watched.size -= sizeof *w;
}

static void take_loss_link(jlt_collector *c, const char *path) {
    char number[16] = "";
    if (readlink(path, number, sizeof number - 1) > 0)
        jlt_writer_note(&c->all,
                        jlt_loss_record((jlt_loss_report){(pid_t)strtol(basename(path), NULL, 10),
                                                          (int)strtol(number, NULL, 10)}));
    remove(path);
}

static void note_removal(jlt_collector *c) {
    if (!c->folder_was_removed)
        jlt_writer_say(&c->all, true, "processes may be missing: cannot read %s: %s",
                       c->scratch.profiles, strerror(errno));
    c->folder_was_removed = true;
    jlt_scratch_folder_restore(&c->scratch);
}

static bool take_report(const jlt_collector *c, jlt_loss_report *report) {
    return c->reports >= 0 && recv(c->reports, report, sizeof *report, 0) == sizeof *report;
}

/* The command's own profile waits for the end, when its exit status is known. */
static void scan(jlt_collector *c, bool last, const char *loss) {
    uint64_t start = jlt_date_now();
    struct dirent **entries;
    int count = jlt_scratch_list(c->scratch.profiles, &entries);
    if (count < 0)
        note_removal(c);
    for (int i = 0; i < count; i++) {
        char path[sizeof c->scratch.profiles + NAME_MAX + 2];
        snprintf(path, sizeof path, "%s/%s", c->scratch.profiles, entries[i]->d_name);
        watch *w = NULL;
        if (!jlt_scratch_is_profile(entries[i]->d_name))
            take_loss_link(c, path);
        else if ((w = find_watch(c, path)))
            look_at(c, w);
        if (w && (last || (w->ended && (pid_t)w->identity.pid != c->command && !loss)))
            pack(c, w, loss);
        free(entries[i]);
    }
    if (count >= 0)
        free((void *)entries);
    for (jlt_loss_report report; take_report(c, &report);)
        jlt_writer_note(&c->all, jlt_loss_record(report));
    c->state->polled_at = start;
}

int jlt_collector_poll(jlt_collector *c) {
    keep_greatest(&c->command_usage, jlt_process_usage_of(c->command));
    scan(c, false, NULL);
    /* Each poll costs CPU time, and the command's own death wakes us at once. */
    if (!c->all.processes && WATCH_COUNT(c) == 1 && (pid_t)WATCHES(c)->identity.pid == c->command)
        return POLL_ALONE_MS;
    return POLL_MS + (int)(WATCH_COUNT(c) / WATCHED_PER_EXTRA_MS);
}

/* ---- The end ------------------------------------------------------------------------------- */

static bool is_watched_running(const jlt_collector *c, pid_t pid) {
    for (size_t i = 0; i < WATCH_COUNT(c); i++)
        if (!WATCHES(c)[i].ended && (!pid || (pid_t)WATCHES(c)[i].identity.pid == pid))
            return true;
    return false;
}

/* A daemon that the command started may never record anything, so only a host counts as a loss. */
static void note_stragglers(jlt_collector *c, const jlt_buffer *found) {
    const jlt_straggler *all = (const jlt_straggler *)found->data;
    for (size_t i = 0, named = 0; i < found->size / sizeof *all; i++)
        if (!is_watched_running(c, all[i].pid) &&
            (all[i].is_host || named++ < MOST_STRAGGLERS_NAMED))
            jlt_writer_say(
                &c->all, all[i].is_host,
                "process %d (%s) outlived the command, and its later work is not recorded",
                all[i].pid, all[i].name);
}

static void await_stragglers(jlt_collector *c, const char *loss) {
    char variable[sizeof JLT_FOLDER_VARIABLE + sizeof c->scratch.profiles];
    snprintf(variable, sizeof variable, JLT_FOLDER_VARIABLE "=%s", c->scratch.profiles);
    for (uint64_t start = jlt_date_now();; usleep(POLL_MS * 1000)) {
        jlt_buffer found = jlt_stragglers_find(c->ticks, variable);
        scan(c, false, loss);
        bool over = jlt_date_now() - start > GRACE_NS || (!found.size && !is_watched_running(c, 0));
        if (over)
            note_stragglers(c, &found);
        free(found.data);
        if (over)
            return;
    }
}

static int remove_hidden(const struct dirent *entry) {
    return strncmp(entry->d_name, ".jlt-", 5) == 0;
}

/* Once the folder has gone, a latecomer finds that it cannot record, and reports that. */
static bool close_folder(const jlt_collector *c) {
    struct dirent **entries;
    int count = scandir(c->scratch.profiles, &entries, remove_hidden, NULL);
    for (int i = 0; i < count; i++) {
        char path[sizeof c->scratch.profiles + NAME_MAX + 2];
        snprintf(path, sizeof path, "%s/%s", c->scratch.profiles, entries[i]->d_name);
        unlink(path);
        free(entries[i]);
    }
    if (count >= 0)
        free((void *)entries);
    return rmdir(c->scratch.profiles) == 0 || errno != ENOTEMPTY;
}

void jlt_collector_settle(jlt_collector *c, const char *loss) {
    enum { MOST_ROUNDS = 100 };
    if (loss)
        jlt_writer_say(&c->all, true, "%s", loss);
    await_stragglers(c, loss);
    int rounds = 0;
    do
        scan(c, true, loss);
    while (!close_folder(c) && ++rounds < MOST_ROUNDS);
    while (WATCH_COUNT(c)) /* their files have been removed, which packing puts on record */
        pack(c, WATCHES(c), loss);
    jlt_step_log_collect(&c->scratch, &c->all);
    if (c->watched.failed)
        jlt_writer_say(&c->all, true, "processes are missing: %s", strerror(ENOMEM));
}

void jlt_collector_finish(jlt_collector *c) {
    jlt_writer_close(&c->all);
    c->state->finished = true;
    if (c->reports >= 0)
        shutdown(c->reports, SHUT_RD);
    for (jlt_loss_report report; take_report(c, &report);)
        jlt_recording_add_late_loss(c->all.file.path, c->all.plan.id, report);
    /* With a file for each process, only this one can say what the run as a whole lacks. */
    c->keeps_all = c->command_status || !c->paths.size || c->all.error || c->each_error ||
                   c->all.notes.size > c->command_records.size + sizeof(jlt_record_header);
    if (c->each_pattern && c->keeps_all)
        jlt_put_string(&c->paths, c->all.file.path);
    else if (c->each_pattern)
        unlink(c->all.file.path);
}

void jlt_collector_close(jlt_collector *c) {
    jlt_scratch_folder_remove(&c->scratch);
    jlt_sweeper_stop(c);
    jlt_writer_clear(&c->all);
    if (c->replaced >= 0)
        close(c->replaced);
    if (c->reports >= 0)
        close(c->reports);
    if (c->state)
        munmap(c->state, sizeof *c->state);
    void *blocks[] = {c->pattern, c->each_pattern, c->paths.data, c->watched.data,
                      c->command_records.data};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        free(blocks[i]);
}

void jlt_collector_cancel(jlt_collector *c) {
    c->state->finished = true;
    struct stat old;
    int fd = c->all.file.fd;
    if (c->replaced < 0 || fstat(c->replaced, &old) != 0 || c->all.file.is_apart)
        unlink(c->all.file.path);
    else if (ftruncate(fd, 0) == 0) {
        while (sendfile(fd, c->replaced, NULL, INT_MAX) > 0)
            ;
        futimens(fd, (struct timespec[]){old.st_atim, old.st_mtim});
    }
    jlt_collector_close(c);
}
