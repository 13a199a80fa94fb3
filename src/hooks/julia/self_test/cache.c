#include "hooks/julia/self_test/cache.h"

#include "jl_timing/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* The key covers the hooks, so no other build reads this layout. */
typedef struct stored {
    uint64_t checksum;
    verdicts result;
} stored;

static uint64_t checksum(const cache_entry *entry, const verdicts *result) {
    return XXH3_64bits_withSeed(result, sizeof *result, entry->key);
}

static const char *absolute(const char *variable) {
    const char *path = secure_getenv(variable);
    return path && *path == '/' ? path : NULL;
}

/* Could another user swap what we put there? So it is with the HOME that sudo leaves to root. */
static bool is_in_other_hands(const char *path) {
    struct stat folder;
    return stat(path, &folder) == 0 && ((folder.st_uid != geteuid() && folder.st_uid != 0) ||
                                        (folder.st_mode & (S_IWOTH | S_ISVTX)) == S_IWOTH);
}

const char *cache_temporary_folder(void) {
    const char *folder = absolute("TMPDIR");
    return folder && !is_in_other_hands(folder) ? folder : "/tmp";
}

/* Programs are run from the folder, so nobody else may write there. */
static bool use_folder(cache_entry *entry, const char *parent, const char *name) {
    enum { FOR_NAMES = 128 };
    char *path = entry->path;
    struct stat folder;
    int length = parent ? snprintf(path, PATH_MAX, "%s/%s", parent, name) : PATH_MAX;
    if (length >= PATH_MAX - FOR_NAMES)
        return false;
    for (char *slash = path + strlen(parent); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        if (is_in_other_hands(path))
            return false;
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
    if (lstat(path, &folder) != 0 || !S_ISDIR(folder.st_mode) || folder.st_uid != geteuid() ||
        folder.st_mode & (S_IWGRP | S_IWOTH) || access(path, W_OK | X_OK) != 0)
        return false;
    snprintf(path + length, FOR_NAMES, "/julia-%016" PRIx64, entry->key);
    return true;
}

void cache_open(cache_entry *entry, uint64_t key) {
    *entry = (cache_entry){.key = key, .lock = -1};
    const char *cache = absolute("XDG_CACHE_HOME");
    char own[32];
    snprintf(own, sizeof own, "jl_timing-%u", geteuid());
    if (!(cache ? use_folder(entry, cache, "jl_timing")
                : use_folder(entry, absolute("HOME"), ".cache/jl_timing")) &&
        !use_folder(entry, cache_temporary_folder(), own))
        *entry->path = '\0';
}

void cache_close(cache_entry *entry) {
    if (entry->lock >= 0)
        close(entry->lock);
    entry->lock = -1;
}

bool cache_read(const cache_entry *entry, verdicts *result) {
    stored file;
    int fd = open(entry->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    bool whole = read(fd, &file, sizeof file) == sizeof file &&
                 file.checksum == checksum(entry, &file.result);
    close(fd);
    if (whole)
        *result = file.result;
    return whole;
}

bool cache_lock(cache_entry *entry) {
    enum { NAP_US = 20 * 1000, MOST_NAPS = 5 * 60 * 50 };
    char path[PATH_MAX + sizeof ".lock"];
    snprintf(path, sizeof path, "%s.lock", entry->path);
    if (*entry->path)
        entry->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    for (int naps = 0; entry->lock >= 0 && naps < MOST_NAPS; naps++) {
        if (flock(entry->lock, LOCK_EX | LOCK_NB) == 0)
            return true;
        if (errno != EWOULDBLOCK)
            break;
        usleep(NAP_US);
    }
    return false;
}

void cache_write(const cache_entry *entry, const verdicts *result) {
    char *scratch = NULL;
    int fd = *entry->path ? jlt_scratch_open(entry->path, &scratch) : -1;
    stored file;
    memset(&file, 0, sizeof file);
    file.result = *result;
    file.checksum = checksum(entry, result);
    bool written = fd >= 0 && write(fd, &file, sizeof file) == sizeof file;
    if (fd >= 0 && (close(fd) != 0 || !written || rename(scratch, entry->path) != 0))
        unlink(scratch);
    free(scratch);
}
