/*
 * Every process records into a private folder, so no file of another run can be merged in. The name
 * is PID-TIME.jlt, since an exec keeps the id. Each file is moved aside as it appears, and linked
 * to where the user wants it. Its writer has it open and notices neither.
 */
#include "cli/record.h"

#include "jl_timing/bytes.h"
#include "jl_timing/output.h"
#include "jl_timing/profile_write.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define FOLDER_PREFIX "/.jlt-record-"

/* With `apart`, the name holds the id even if the pattern does not. A `repeat` follows the id. */
static char *expand(const char *pattern, pid_t pid, size_t repeat, bool apart) {
    char id[48];
    snprintf(id, sizeof id, repeat ? "%d-%zu" : "%d", pid, repeat + 1);
    return jlt_pattern_expand_for(pattern, id, apart);
}

char *record_path_for(const char *pattern, pid_t pid) {
    return expand(pattern, pid, 0, false);
}

bool record_pattern_is_private(const char *pattern) {
    return pattern && strstr(pattern, FOLDER_PREFIX);
}

/* The first process gets the user's path, unless a live process of another run has it. */
static char *choose_name(const record_files *files, pid_t pid, size_t repeat) {
    char *name = expand(files->pattern, pid, repeat, files->count > 0);
    if (!name || !jlt_profile_is_being_written(name))
        return name;
    free(name);
    return expand(files->pattern, pid, repeat, true);
}

/* On a file system without hard links, the file moves instead. Returns 0 or an errno value. */
static int publish(const record_files *files, record_file *file) {
    char spare[PATH_MAX + 8], real[PATH_MAX];
    snprintf(spare, sizeof spare, "%s/link", files->folder);
    const char *target = realpath(file->name, real) ? real : file->name;
    unlink(spare);
    if (link(file->path, spare) == 0) {
        if (rename(spare, target) == 0)
            return 0;
        /* The user's path is a symbolic link to another file system, and is replaced itself. */
        return errno == EXDEV && rename(spare, file->name) == 0 ? 0 : errno;
    }
    char *moved = strdup(target);
    int error = moved && rename(file->path, moved) == 0 ? 0 : errno;
    free(error ? moved : file->path);
    file->path = error ? file->path : moved;
    return error;
}

/* A symbolic link crosses file systems, but then the user's copy must outlast the outer run. */
static void pass_outward(const record_files *files, const record_file *file, size_t repeat) {
    char *name = expand(files->outer, file->pid, repeat, false), real[PATH_MAX];
    if (!name || (link(file->path, name) != 0 &&
                  (!file->name || !realpath(file->name, real) || symlink(real, name) != 0)))
        cli_error("the outer jlt record misses process %d: %s", file->pid, strerror(errno));
    free(name);
}

static bool make_room(record_files *files) {
    record_file *list = reallocarray(files->list, files->count + 1, sizeof *list);
    if (list)
        files->list = list;
    return list;
}

static void take(record_files *files, const char *entry) {
    char fresh[PATH_MAX + NAME_MAX + 8], taken[PATH_MAX + 32];
    snprintf(fresh, sizeof fresh, "%s/new/%s", files->folder, entry);
    snprintf(taken, sizeof taken, "%s/%zu", files->folder, files->count);
    record_file file = {.pid = (pid_t)strtol(entry, NULL, 10), .path = strdup(taken)};
    if (!file.path || !make_room(files) || rename(fresh, taken) != 0) {
        files->failed = cli_error("cannot keep %s: %s", fresh, strerror(errno));
        free(file.path);
        return;
    }
    size_t repeat = 0;
    for (size_t i = 0; i < files->count; i++)
        repeat += files->list[i].pid == file.pid;
    if (files->pattern) {
        file.name = choose_name(files, file.pid, repeat);
        int error = file.name ? publish(files, &file) : ENOMEM;
        if (error) {
            files->failed = cli_error("cannot write %s: %s", file.name ? file.name : files->pattern,
                                      strerror(error));
            free(file.name);
            file.name = NULL;
        }
    }
    if (*files->outer)
        pass_outward(files, &file, repeat);
    files->list[files->count++] = file;
    send(files->sweeper_line, &file.pid, sizeof file.pid, MSG_NOSIGNAL);
}

/* Scratch files start with a dot. */
static int is_profile(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

void record_files_collect(record_files *files) {
    char events[4096];
    while (files->news >= 0 && read(files->news, events, sizeof events) > 0)
        ;
    char folder[PATH_MAX + 8];
    snprintf(folder, sizeof folder, "%s/new", files->folder);
    struct dirent **entries;
    int count = scandir(folder, &entries, is_profile, versionsort);
    for (int i = 0; i < count; i++) {
        take(files, entries[i]->d_name);
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk) {
    (void)info, (void)type, (void)walk;
    remove(path);
    return 0;
}

static void remove_folder(const record_files *files) {
    nftw(files->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* In a session of its own, and holding nothing open, it outlasts whatever kills the job. */
static _Noreturn void sweep_after_jlt(record_files *files, int line) {
    setsid();
    prctl(PR_SET_NAME, "jlt-sweeper");
    dup2(line, STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    for (pid_t pid; read(STDIN_FILENO, &pid, sizeof pid) == sizeof pid && make_room(files);)
        files->list[files->count++] = (record_file){.pid = pid};
    record_files_collect(files);
    remove_folder(files);
    _exit(0);
}

static void start_sweeper(record_files *files) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    sigset_t all, mask;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask);
    if ((files->sweeper = fork()) == 0) {
        close(ends[0]);
        sweep_after_jlt(files, ends[1]);
    }
    sigprocmask(SIG_SETMASK, &mask, NULL);
    close(ends[1]);
    /* With stderr closed, the socket could have its number and receive jlt's messages. */
    files->sweeper_line = fcntl(ends[0], F_DUPFD_CLOEXEC, 3);
    close(ends[0]);
}

/* Beside the user's profile, since a link cannot leave its file system. */
static int make_folder(record_files *files) {
    const char *scratch = getenv("TMPDIR");
    char parent[PATH_MAX], real[PATH_MAX];
    snprintf(parent, sizeof parent, "%s", scratch && *scratch ? scratch : P_tmpdir);
    const char *beside = files->pattern ? files->pattern : files->outer;
    if (*beside) {
        char *path = record_path_for(beside, getpid());
        if (!path)
            return cli_error("out of memory");
        const char *target = realpath(path, real) ? real : path;
        snprintf(parent, sizeof parent, "%.*s.", (int)(basename(target) - target), target);
        free(path);
    }
    errno = ENAMETOOLONG;
    if (!realpath(parent, real) ||
        snprintf(files->folder, PATH_MAX, "%s" FOLDER_PREFIX "XXXXXX", real) >= PATH_MAX ||
        !mkdtemp(files->folder))
        return cli_error("cannot make a scratch folder in %s: %s%s", parent, strerror(errno),
                         *beside ? "" : "; set TMPDIR to another place");
    return CLI_OK;
}

static bool point_recorders_at(const char *folder) {
    jlt_buffer pattern = {0};
    for (const char *at = folder; *at; at++)
        jlt_put_bytes(&pattern, *at == '%' ? "%%" : at, *at == '%' ? 2 : 1);
    jlt_put_string(&pattern, "/%p-%t.jlt");
    bool set = !pattern.failed && setenv("JL_TIMING_PROFILE", (char *)pattern.data, 1) == 0;
    free(pattern.data);
    return set;
}

int record_files_open(record_files *files, const char *pattern) {
    *files = (record_files){.pattern = pattern, .news = -1, .sweeper_line = -1};
    const char *inherited = getenv("JL_TIMING_PROFILE");
    if (record_pattern_is_private(inherited))
        snprintf(files->outer, sizeof files->outer, "%s", inherited);
    if (make_folder(files) != CLI_OK)
        return CLI_ERROR;
    char fresh[PATH_MAX + 8];
    snprintf(fresh, sizeof fresh, "%s/new", files->folder);
    if (mkdir(fresh, 0777) != 0 || !point_recorders_at(fresh)) {
        cli_error("cannot make %s: %s", fresh, strerror(errno));
        remove_folder(files);
        return CLI_ERROR;
    }
    start_sweeper(files);
    files->news = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    if (files->news >= 0 && inotify_add_watch(files->news, fresh, IN_MOVED_TO | IN_CREATE) < 0) {
        close(files->news);
        files->news = -1;
    }
    return CLI_OK;
}

/* Messages name a file as the user knows it. */
static void relabel(jlt_run *run, const record_file *file) {
    char process[32];
    snprintf(process, sizeof process, "process %d", file->pid);
    jlt_run_rename(run, file->name ? file->name : process);
}

jlt_dataset *record_files_load(record_files *files) {
    jlt_dataset *dataset = jlt_dataset_create();
    for (size_t next = 0; dataset && next < files->count;) {
        record_file *file = &files->list[next++];
        if (file->unreadable)
            continue;
        if (jlt_dataset_add(dataset, file->path)) {
            relabel(&dataset->runs[dataset->run_count - 1], file);
            continue;
        }
        /* Part of it may be in the sums, so they start again. */
        cli_error("the profile of process %d is left out: %s", file->pid, dataset->error);
        files->failed = file->unreadable = true;
        jlt_dataset_free(dataset);
        dataset = jlt_dataset_create();
        next = 0;
    }
    return dataset;
}

void record_files_close(record_files *files) {
    remove_folder(files);
    if (files->sweeper > 0) {
        kill(files->sweeper, SIGKILL);
        waitpid(files->sweeper, NULL, 0);
    }
    close(files->sweeper_line);
    close(files->news);
}

void record_files_free(record_files *files) {
    for (size_t i = 0; i < files->count; i++) {
        free(files->list[i].path);
        free(files->list[i].name);
    }
    free(files->list);
}
