#include "jl_timing/output.h"

#include "jl_timing/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static bool is_stderr(const char *path) {
    return strcmp(path, "-") == 0;
}

/* /dev/stdout may lead to a regular file, but one that the host is writing too. */
bool jlt_path_is_stream(const char *path) {
    struct stat info;
    return is_stderr(path) || strncmp(path, "/dev/std", 8) == 0 ||
           strncmp(path, "/dev/fd/", 8) == 0 || strncmp(path, "/proc/", 6) == 0 ||
           (stat(path, &info) == 0 && !S_ISREG(info.st_mode) && !S_ISDIR(info.st_mode));
}

static char *finish_text(jlt_buffer *text, const char *rest) {
    jlt_put_string(text, rest);
    if (!text->failed)
        return (char *)text->data;
    free(text->data);
    return NULL;
}

char *jlt_pattern_anchor(const char *pattern) {
    jlt_buffer text = {0};
    char folder[PATH_MAX];
    if (pattern[0] != '/' && !is_stderr(pattern) && getcwd(folder, sizeof folder)) {
        for (const char *at = folder; *at; at++)
            jlt_put_bytes(&text, *at == '%' ? "%%" : at, *at == '%' ? 2 : 1);
        jlt_put_bytes(&text, "/", 1);
    }
    return finish_text(&text, pattern);
}

static void put_date(jlt_buffer *text) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char digits[48];
    snprintf(digits, sizeof digits, "%lld%09ld", (long long)now.tv_sec, now.tv_nsec);
    jlt_put_bytes(text, digits, strlen(digits));
}

char *jlt_pattern_expand_for(const char *pattern, const char *pid, bool apart) {
    jlt_buffer text = {0};
    for (const char *at = pattern; *at; at++) {
        bool escape = at[0] == '%' && at[1] && strchr("pt%", at[1]);
        at += escape;
        if (escape && *at == 'p') {
            jlt_put_bytes(&text, pid, strlen(pid));
            apart = false;
        } else if (escape && *at == 't') {
            put_date(&text);
        } else {
            jlt_put_bytes(&text, at, 1);
        }
    }
    char *path = finish_text(&text, "");
    if (!path || !apart || jlt_path_is_stream(path))
        return path;
    const char *base = basename(path), *dot = strrchr(base, '.');
    const char *extension = dot && dot > base ? dot : base + strlen(base);
    char *own;
    if (asprintf(&own, "%.*s.%s%s", (int)(extension - path), path, pid, extension) < 0)
        own = NULL;
    free(path);
    return own;
}

char *jlt_pattern_expand(const char *pattern, bool apart) {
    char pid[16];
    snprintf(pid, sizeof pid, "%d", (int)getpid());
    return jlt_pattern_expand_for(pattern, pid, apart);
}

char *jlt_path_follow(const char *path) {
    enum { MOST_LINKS = 40 };
    char *end = strdup(path), text[PATH_MAX];
    for (int step = 0; end && step < MOST_LINKS; step++) {
        int size = (int)readlink(end, text, sizeof text);
        if (size <= 0)
            break;
        char *link = end;
        int folder = *text == '/' ? 0 : (int)(basename(link) - link);
        if (asprintf(&end, "%.*s%.*s", folder, link, size, text) < 0)
            end = NULL;
        free(link);
    }
    return end;
}

/* What one group may do is not handed to another. */
void jlt_copy_permissions(const char *path, int fd) {
    struct stat old;
    if (stat(path, &old) == 0)
        fchmod(fd, old.st_mode & (fchown(fd, (uid_t)-1, old.st_gid) == 0 ? 0777 : 0707));
}

int jlt_scratch_open(const char *target, char **scratch) {
    static atomic_uint serial;
    *scratch = NULL;
    struct stat old;
    bool exists = stat(target, &old) == 0;
    if (exists && S_ISDIR(old.st_mode)) {
        errno = EISDIR;
        return -1;
    }
    if (exists ? access(target, W_OK) != 0 : errno != ENOENT)
        return -1;
    int folder = (int)(basename(target) - target), fd;
    do {
        free(*scratch);
        if (asprintf(scratch, "%.*s.jlt-%d-%u.tmp", folder, target, (int)getpid(), serial++) < 0) {
            *scratch = NULL;
            return -1;
        }
        fd = open(*scratch, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
    } while (fd < 0 && errno == EEXIST);
    if (fd >= 0)
        jlt_copy_permissions(target, fd);
    return fd;
}

/* The kernel's own verdict comes first: it refuses to follow a stranger's link in /tmp. */
static int open_scratch(jlt_output *output, const char *path) {
    if ((access(path, F_OK) != 0 && errno != ENOENT) || !(output->path = jlt_path_follow(path)))
        return -1;
    char *scratch = NULL;
    int fd = jlt_scratch_open(output->path, &scratch);
    output->scratch = scratch;
    return fd;
}

/* Opening a pipe that nobody reads fails at once instead of hanging the host. */
static int open_stream(const char *path) {
    if (is_stderr(path))
        return fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3);
    int fd = open(path, O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd >= 0)
        fcntl(fd, F_SETFL, O_APPEND);
    return fd;
}

int jlt_output_open(jlt_output *output, const char *path) {
    *output = (jlt_output){0};
    int fd = jlt_path_is_stream(path) ? open_stream(path) : open_scratch(output, path);
    if (fd >= 0 && (output->stream = fdopen(fd, "w"))) {
        enum { BUFFER_BYTES = 256 << 10 }; /* a CSV can take tens of megabytes */
        if ((output->buffer = malloc(BUFFER_BYTES)))
            setvbuf(output->stream, output->buffer, _IOFBF, BUFFER_BYTES);
        return 0;
    }
    int error = errno;
    if (fd >= 0)
        close(fd);
    return jlt_output_close(output, error ? error : EIO);
}

int jlt_output_close(jlt_output *output, int error) {
    if (output->stream) {
        if (!error && (fflush(output->stream) != 0 || ferror(output->stream)))
            error = errno ? errno : EIO;
        if (fclose(output->stream) != 0 && !error)
            error = errno;
    }
    if (output->scratch && !error && rename(output->scratch, output->path) != 0)
        error = errno;
    if (output->scratch && error)
        unlink(output->scratch);
    free(output->buffer);
    free(output->path);
    free(output->scratch);
    *output = (jlt_output){0};
    return error;
}

int jlt_output_check(const char *path) {
    if (jlt_path_is_stream(path))
        return is_stderr(path) || access(path, W_OK) == 0 ? 0 : errno;
    jlt_output output;
    int error = jlt_output_open(&output, path);
    if (!error)
        jlt_output_close(&output, ECANCELED);
    return error;
}
