#include "profile/scratch.h"

#include "jl_timing/profile_file.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int is_shown(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

int jlt_scratch_list(const char *folder, struct dirent ***entries) {
    return scandir(folder, entries, is_shown, versionsort);
}

bool jlt_scratch_is_profile(const char *name) {
    return fnmatch("*.jlt", name, 0) == 0;
}

/* A link's name ends in the id of the profile that it was made for. */
static bool is_replaced(int fd, const char *name) {
    const char *id = strrchr(name, '-');
    jlt_profile_head head;
    return fnmatch("*-*-????????????????.jlt", name, 0) == 0 &&
           (!jlt_profile_head_read(fd, &head) || head.id != strtoull(id + 1, NULL, 16));
}

FILE *jlt_scratch_entry_open(const char *path) {
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    bool replaced = is_replaced(fd, basename(path));
    FILE *file = replaced ? NULL : fdopen(fd, "rb");
    int error = replaced ? ESTALE : errno;
    if (!file)
        close(fd);
    errno = error;
    return file;
}
