#include "jl_timing/profile_file.h"

#include "jl_timing/clock.h"
#include "jl_timing/output.h"
#include "jl_timing/process.h"

#include <fcntl.h>
#include <limits.h>
#include <stddef.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* With a standard stream closed, the file could have its number and receive the host's output. */
static int above_streams(int fd) {
    if (fd < 0 || fd > STDERR_FILENO)
        return fd;
    int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), error = errno;
    close(fd);
    errno = error;
    return moved;
}

int jlt_file_adopt(jlt_file *file, int fd, char *path) {
    struct stat info;
    *file = (jlt_file){.path = path, .fd = above_streams(fd)};
    if (file->fd < 0 || fstat(file->fd, &info) != 0)
        return errno;
    file->device = info.st_dev;
    file->inode = info.st_ino;
    file->size = info.st_size;
    return 0;
}

/* Hosts close descriptors that are not theirs, and the number may now be one of their own files. */
static bool is_ours(const jlt_file *file, int fd, struct stat *info) {
    return fd >= 0 && fstat(fd, info) == 0 && info->st_dev == file->device &&
           info->st_ino == file->inode;
}

int jlt_file_check(jlt_file *file) {
    struct stat info;
    if (!is_ours(file, file->fd, &info)) {
        int fd = above_streams(open(file->path, O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
        if (fd < 0)
            return EBADF;
        if (!is_ours(file, fd, &info)) {
            close(fd);
            return EBADF;
        }
        file->fd = fd;
    }
    return info.st_size == file->size ? 0 : ESTALE;
}

int jlt_file_append(jlt_file *file, struct iovec *parts, int count) {
    int error = jlt_file_check(file);
    while (count && !error) {
        ssize_t written = pwritev(file->fd, parts, count, file->size);
        if (written <= 0) {
            error = written == 0 ? EIO : errno == EINTR ? 0 : errno;
            continue;
        }
        file->size += written;
        for (; count && (size_t)written >= parts->iov_len; parts++, count--)
            written -= (ssize_t)parts->iov_len;
        if (count)
            *parts =
                (struct iovec){(char *)parts->iov_base + written, parts->iov_len - (size_t)written};
    }
    return error;
}

void jlt_file_close(jlt_file *file) {
    struct stat info;
    if (file->path && is_ours(file, file->fd, &info))
        close(file->fd);
    if (file->lock)
        munmap(file->lock, 1);
    free(file->path);
    *file = (jlt_file){0};
}

const char *jlt_file_error(int error) {
    return error == EBADF    ? "its descriptor was closed, and it could not be opened again"
           : error == ESTALE ? "another program truncated or overwrote it"
           : error == ESPIPE ? "a profile must be a regular file"
                             : strerror(error);
}

uint64_t jlt_random_id(void) {
    uint64_t id = 0;
    if (getrandom(&id, sizeof id, GRND_NONBLOCK) != sizeof id)
        id = jlt_date_now() ^ (uint64_t)getpid() << 40;
    return id;
}

bool jlt_profile_head_read(int fd, jlt_profile_head *head) {
    return pread(fd, head, sizeof *head, 0) == sizeof *head &&
           memcmp(head->header.magic, JLT_PROFILE_MAGIC, sizeof head->header.magic) == 0 &&
           head->record.type == JLT_RECORD_HEAD;
}

bool jlt_profile_has_writer(int fd) {
    if (flock(fd, LOCK_SH | LOCK_NB) != 0)
        return errno == EWOULDBLOCK;
    flock(fd, LOCK_UN);
    return false;
}

char *jlt_tail_path(const char *path, uint64_t id) {
    char *tail;
    int folder = (int)(basename(path) - path);
    return asprintf(&tail, "%.*s" JLT_TAIL_NAME, folder, path, (unsigned long long)id) < 0 ? NULL
                                                                                           : tail;
}

/* Readers take a shared lock for a moment, to see whether there is a writer. */
static bool lock_for_replacing(int fd) {
    enum { TRIES = 100 };
    for (int i = 0; i < TRIES && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; i++) {
        if (jlt_profile_has_writer(fd))
            return false;
        usleep(100);
    }
    return true;
}

/* It came about during this process's life, so it is no leftover of an earlier run. */
static bool is_contemporary(const jlt_profile_plan *plan, const jlt_profile_head *old,
                            const struct stat *info) {
    uint64_t written =
        (uint64_t)info->st_mtim.tv_sec * 1000000000 + (uint64_t)info->st_mtim.tv_nsec;
    return old->id != plan->id &&
           (old->set_id == plan->set_id || (old->pid != (uint32_t)plan->pid &&
                                            written > plan->since && written <= jlt_date_now()));
}

/*
 * Renames `scratch` to `target`, or gives EBUSY and fills in `old` as far as it can. Whoever holds
 * the lock of the file that has the name may replace it, so of several at once only one does.
 */
static int take_path(const jlt_profile_plan *plan, const char *scratch, const char *target,
                     jlt_profile_head *old) {
    if (renameat2(AT_FDCWD, scratch, AT_FDCWD, target, RENAME_NOREPLACE) == 0)
        return 0;
    int fd = open(target, O_RDWR | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0600);
    if (fd < 0)
        return errno;
    struct stat held, named;
    bool has_head = jlt_profile_head_read(fd, old);
    int error = 0;
    if (!lock_for_replacing(fd) || fstat(fd, &held) != 0 || stat(target, &named) != 0 ||
        held.st_ino != named.st_ino || (has_head && is_contemporary(plan, old, &held)))
        error = EBUSY;
    else if (rename(scratch, target) != 0)
        error = errno;
    close(fd);
    char *tail = has_head && !error ? jlt_tail_path(target, old->id) : NULL;
    if (tail)
        unlink(tail);
    free(tail);
    if (!has_head)
        *old = (jlt_profile_head){0};
    return error;
}

jlt_buffer jlt_profile_head_bytes(const jlt_profile_plan *plan, const char *path) {
    jlt_profile_head head = {.header.version = JLT_PROFILE_VERSION,
                             .record.type = JLT_RECORD_HEAD,
                             .id = plan->id,
                             .set_id = plan->set_id,
                             .pid = (uint32_t)plan->pid,
                             .role = plan->role};
    memcpy(head.header.magic, JLT_PROFILE_MAGIC, sizeof head.header.magic);
    jlt_buffer strings = {0};
    if (plan->folder)
        jlt_put_bytes(&strings, plan->folder, strlen(plan->folder));
    else
        jlt_put_bytes(&strings, path, (size_t)(basename(path) - path));
    jlt_put_string(&strings, "");
    jlt_put_string(&strings, plan->entry);
    jlt_put_bytes(&strings, "\0\0\0", -strings.size % 4);
    head.record.length = (uint32_t)(sizeof head - offsetof(jlt_profile_head, id) + strings.size);
    jlt_buffer bytes = {.failed = strings.failed};
    jlt_put_bytes(&bytes, &head, sizeof head);
    jlt_put_bytes(&bytes, strings.data, strings.size);
    free(strings.data);
    return bytes;
}

static int write_head(jlt_file *file, const jlt_profile_plan *plan) {
    jlt_buffer head = jlt_profile_head_bytes(plan, file->path);
    int error =
        head.failed ? ENOMEM : jlt_file_append(file, &(struct iovec){head.data, head.size}, 1);
    free(head.data);
    return error;
}

/* The mapping is never touched, so nothing that happens to the file can raise SIGBUS. */
static void hold_lock(jlt_file *file) {
    flock(file->fd, LOCK_EX | LOCK_NB);
    file->lock = mmap(NULL, 1, PROT_NONE, MAP_SHARED, file->fd, 0);
    if (file->lock == MAP_FAILED)
        file->lock = NULL;
    else
        madvise(file->lock, 1, MADV_DONTFORK);
}

/* A new file beside `usual` gets that one's permissions. */
static int create_at(jlt_file *file, const jlt_profile_plan *plan, const char *path,
                     const char *usual, jlt_profile_head *old) {
    *file = (jlt_file){.path = jlt_path_follow(path), .fd = -1};
    if (!file->path)
        return ENOMEM;
    if (jlt_path_is_stream(path))
        return ESPIPE;
    char *scratch = NULL;
    bool exists = access(path, F_OK) == 0;
    int fd = exists || errno == ENOENT ? jlt_scratch_open(file->path, &scratch) : -1;
    int error = fd < 0 ? errno : jlt_file_adopt(file, fd, file->path);
    if (!error) {
        if (!exists)
            jlt_copy_permissions(usual, file->fd);
        hold_lock(file);
        error = write_head(file, plan);
    }
    if (!error)
        error = take_path(plan, scratch, file->path, old);
    if (error && fd >= 0)
        unlink(scratch);
    free(scratch);
    return error;
}

int jlt_profile_file_create(jlt_file *file, const jlt_profile_plan *wish) {
    enum { MOST_NAMES = 1000 };
    jlt_profile_plan plan = *wish;
    char id[32];
    snprintf(id, sizeof id, "%d", plan.pid);
    char *usual = jlt_pattern_expand_for(plan.pattern, id, false);
    int error = usual ? EBUSY : ENOMEM;
    *file = (jlt_file){0};
    for (int tries = plan.apart; error == EBUSY && tries < MOST_NAMES; tries++) {
        if (tries > 1)
            snprintf(id, sizeof id, "%d-%d", plan.pid, tries);
        char *path = jlt_pattern_expand_for(plan.pattern, id, tries > 0);
        jlt_profile_head old = {0};
        jlt_file_close(file);
        error = path ? create_at(file, &plan, path, usual, &old) : ENOMEM;
        file->is_apart = tries > 0;
        file->role = plan.role;
        free(path);
        if (error == EBUSY && tries == 0 && plan.role == JLT_ROLE_PROCESS && old.pid &&
            old.role == JLT_ROLE_PROCESS && jlt_process_descends_from((pid_t)old.pid)) {
            plan.role = JLT_ROLE_MEMBER;
            plan.set_id = old.set_id;
        }
    }
    free(usual);
    return error;
}

void jlt_profile_file_stamp(jlt_file *file) {
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}};
    clock_gettime(CLOCK_REALTIME, &times[1]);
    if (file->path && jlt_file_check(file) == 0)
        futimens(file->fd, times);
}

void jlt_profile_file_set_error(jlt_file *file, int error, uint32_t unwritten) {
    const uint32_t fields[] = {(uint32_t)error, unwritten};
    if (jlt_file_check(file) == 0 &&
        pwrite(file->fd, fields, sizeof fields, offsetof(jlt_profile_head, error)) < 0)
        return; /* it still lacks its last record, which tells a reader enough */
}
