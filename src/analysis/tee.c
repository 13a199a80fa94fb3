#include "analysis/tee.h"

#include <string.h>

static ssize_t write_both(void *cookie, const char *text, size_t size) {
    jlt_tee *tee = cookie;
    if (tee->to)
        fwrite(text, 1, size, tee->to);
    jlt_put_bytes(&tee->copy, text, size);
    return (ssize_t)size;
}

bool jlt_tee_open(jlt_tee *tee, FILE *to) {
    *tee = (jlt_tee){.to = to};
    tee->stream = fopencookie(tee, "w", (cookie_io_functions_t){.write = write_both});
    if (tee->stream)
        setvbuf(tee->stream, NULL, _IOLBF, BUFSIZ);
    return tee->stream;
}

char *jlt_tee_take(jlt_tee *tee) {
    fflush(tee->stream);
    jlt_put_string(&tee->copy, "");
    jlt_buffer taken = tee->copy;
    tee->copy = (jlt_buffer){0};
    if (!taken.failed)
        return (char *)taken.data;
    free(taken.data);
    return NULL;
}

void jlt_tee_close(jlt_tee *tee) {
    if (tee->stream)
        fclose(tee->stream);
    free(tee->copy.data);
}

const char *jlt_tee_next_note(char **notes) {
    static const char lead[] = "jlt: ";
    const char *line = *notes && **notes ? strsep(notes, "\n") : NULL;
    return line && strncmp(line, lead, strlen(lead)) == 0 ? line + strlen(lead) : line;
}
