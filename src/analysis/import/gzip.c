/* Reading a gzipped file as a stream of its content. */
#include "analysis/import/input.h"

#include <string.h>
#include <unistd.h>
#include <zlib.h>

typedef struct unzipper {
    gzFile zipped;
    jlt_input *input;
} unzipper;

static ssize_t read_unzipped(void *cookie, char *bytes, size_t size) {
    const unzipper *u = cookie;
    int status;
    size_t got = gzfread(bytes, 1, size, u->zipped);
    gzerror(u->zipped, &status);
    if (status == Z_OK)
        return (ssize_t)got;
    jlt_input_fail(u->input, "the gzip data %s near offset %lld",
                   status == Z_BUF_ERROR ? "is cut short" : "is damaged",
                   (long long)gzoffset(u->zipped));
    errno = EIO;
    return -1;
}

static int seek_unzipped(void *cookie, off64_t *offset, int whence) {
    return (*offset = gzseek(((unzipper *)cookie)->zipped, *offset, whence)) < 0 ? -1 : 0;
}

static int close_unzipped(void *cookie) {
    gzclose(((unzipper *)cookie)->zipped);
    free(cookie);
    return 0;
}

FILE *jlt_gzip_open(FILE *file, jlt_input *input) {
    unzipper *u = malloc(sizeof *u);
    int fd = u && lseek(fileno(file), 0, SEEK_SET) == 0 ? dup(fileno(file)) : -1;
    if (fd < 0 || !(u->zipped = gzdopen(fd, "rb"))) {
        if (fd >= 0)
            close(fd);
        free(u);
        return NULL;
    }
    u->input = input;
    FILE *stream = fopencookie(
        u, "r", (cookie_io_functions_t){read_unzipped, NULL, seek_unzipped, close_unzipped});
    if (!stream)
        close_unzipped(u);
    return stream;
}
