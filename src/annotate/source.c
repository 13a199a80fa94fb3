#include "annotate/source.h"

#include "jl_timing/bytes.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_SOURCE = 64 << 20 };

void jlt_source_text_clear(jlt_source_text *source) {
    free(source->path);
    free(source->text.data);
    free(source->starts.data);
    *source = (jlt_source_text){0};
}

static void keep_lines(jlt_source_text *source, FILE *file) {
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, file) > 0) {
        *strchrnul(line, '\n') = '\0';
        *strchrnul(line, '\r') = '\0';
        for (char *tab = line; (tab = strchr(tab, '\t'));)
            *tab = ' ';
        jlt_put_bytes(&source->starts, &source->text.size, sizeof source->text.size);
        jlt_put_string(&source->text, line + strspn(line, " "));
    }
    free(line);
}

/* The path comes from a dump, and may name a device or a pipe. */
static void load(jlt_source_text *source, const char *path) {
    jlt_source_text_clear(source);
    source->path = strdup(path);
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode) || !info.st_size ||
        info.st_size > LARGEST_SOURCE)
        return;
    FILE *file = fopen(path, "re");
    if (file) {
        keep_lines(source, file);
        fclose(file);
    }
}

const char *jlt_source_text_line(jlt_source_text *source, const char *path, int line) {
    if (!source->path || strcmp(source->path, path) != 0)
        load(source, path);
    if (source->text.failed || line < 1 || (size_t)line > JLT_ITEM_COUNT(source->starts, size_t))
        return "";
    return (const char *)source->text.data + JLT_ITEMS(source->starts, size_t)[line - 1];
}
