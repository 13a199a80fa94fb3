/*
 * A file that one process appends to, and which a profile's path it gets. Neither the host nor the
 * user is trusted to leave it alone. Functions return 0 or an errno value, and print nothing.
 */
#ifndef JLT_PROFILE_FILE_H
#define JLT_PROFILE_FILE_H

#include "jl_timing/bytes.h"
#include "jl_timing/profile_format.h"

#include <sys/types.h>
#include <sys/uio.h>

/* All zero is no file. */
typedef struct jlt_file {
    char *path;
    int fd;
    dev_t device;
    ino_t inode;
    off_t size;
    bool is_apart; /* a profile that has the id in its name because the usual one was taken */
    jlt_profile_role role;
    void *lock; /* a mapping, which keeps the file's lock when the descriptor is closed */
} jlt_file;

/* Takes over an open file and a path from malloc, even if it fails. */
int jlt_file_adopt(jlt_file *file, int fd, char *path);

/*
 * Opens the file again if its descriptor has been closed. The result is EBADF if that fails, and
 * ESTALE if someone else has changed the file's size.
 */
int jlt_file_check(jlt_file *file);

/* Changes `parts`. A failure may leave some of them in the file. */
int jlt_file_append(jlt_file *file, struct iovec *parts, int count);

void jlt_file_close(jlt_file *file);

/* As strerror, but it knows what the functions here mean by EBADF, ESTALE and ESPIPE. */
const char *jlt_file_error(int error);

uint64_t jlt_random_id(void);

typedef struct jlt_profile_plan {
    const char *pattern;
    pid_t pid;
    bool apart;            /* the name holds the id even if the pattern does not */
    uint64_t since;        /* a profile that was written after this date is not replaced */
    jlt_profile_role role; /* a process becomes a member if an ancestor has its path */
    uint64_t id, set_id;
    const char *folder; /* with what the file lacks; NULL for the file's own folder */
    const char *entry;  /* the only file of that folder that belongs to it, or NULL */
} jlt_profile_plan;

/*
 * Creates a profile with its head, and locks it until it is closed. An old one is replaced. If that
 * is live, or of the same run, the new one gets the id in its name. After a failure the file is
 * not open, but its path may be set: the caller closes it either way.
 */
int jlt_profile_file_create(jlt_file *file, const jlt_profile_plan *wish);

/* How a profile at `path` starts. The caller frees the data. */
jlt_buffer jlt_profile_head_bytes(const jlt_profile_plan *plan, const char *path);

/* What to tell the user of a profile that did not get its usual path. It takes the one that it got.
 */
#define JLT_PROFILE_DISPLACED "another run has the profile's path, so this one goes to %s"

/* Dates the last write exactly: the kernel is up to a tick early, and a newcomer goes by it. */
void jlt_profile_file_stamp(jlt_file *file);

/* Puts a failed write on record, in the file's head. */
void jlt_profile_file_set_error(jlt_file *file, int error, uint32_t unwritten);

/* False unless the file is a profile that has a head. */
bool jlt_profile_head_read(int fd, jlt_profile_head *head);

/* Is some live process writing the profile that is open as `fd`? */
bool jlt_profile_has_writer(int fd);

/* The path of the tail file for a profile in the folder of `path`. NULL when out of memory. */
char *jlt_tail_path(const char *path, uint64_t id);

#endif
