#include "launch/path_search.h"

#include "launch/trace/parts.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>

static const char *search_path(void) {
    const char *folders = getenv("PATH");
    return folders ? folders : "/bin:/usr/bin";
}

/* Takes the next folder from the list, which is NULL after the last. */
static bool next_folder(const char **list, char folder[PATH_MAX]) {
    if (!*list)
        return false;
    const char *end = strchrnul(*list, ':');
    int length = (int)(end - *list);
    snprintf(folder, PATH_MAX, "%.*s", length ? length : 1, length ? *list : ".");
    *list = *end ? end + 1 : NULL;
    return true;
}

static bool find_in(const char *folder, const char *name, char path[PATH_MAX]) {
    char joined[PATH_MAX];
    return snprintf(joined, PATH_MAX, "%s/%s", folder, name) < PATH_MAX &&
           trace_child_find(joined, path);
}

static bool is_ccache(const char *binary) {
    return strcmp(basename(binary), "ccache") == 0;
}

/* ccache runs the first program of the link's name that is not itself. */
static void look_behind_ccache(jlt_program *program) {
    char folder[PATH_MAX], path[PATH_MAX], binary[PATH_MAX];
    for (const char *list = search_path(); next_folder(&list, folder);)
        if (find_in(folder, basename(program->path), path) && realpath(path, binary) &&
            !is_ccache(binary)) {
            snprintf(program->binary, PATH_MAX, "%s", binary);
            return;
        }
}

bool jlt_program_find(const char *name, jlt_program *program) {
    char path[PATH_MAX], here[PATH_MAX];
    *program = (jlt_program){0};
    if (!trace_child_find(name, path) || !realpath(path, program->binary))
        return false;
    if (*path == '/')
        snprintf(program->path, PATH_MAX, "%s", path);
    else if (!getcwd(here, sizeof here) ||
             !find_in(here, path + (trace_starts_with(path, "./") ? 2 : 0), program->path))
        return false;
    if ((program->is_cached = is_ccache(program->binary)))
        look_behind_ccache(program);
    return true;
}

/* One launcher, such as snap, may stand for another program under each of its names. */
static bool is_same(const jlt_program *a, const jlt_program *b) {
    return strcmp(a->binary, b->binary) == 0 && (fnmatch("@(snap|mise|sccache|distcc|icecc|ccache)",
                                                         basename(a->binary), FNM_EXTMATCH) != 0 ||
                                                 strcmp(basename(a->path), basename(b->path)) == 0);
}

static void add(const char *folder, const char *name, jlt_buffer *programs) {
    char path[PATH_MAX], first[PATH_MAX];
    jlt_program program;
    if (!find_in(folder, name, path) || !jlt_program_find(path, &program))
        return;
    const jlt_program *known = (const jlt_program *)programs->data;
    for (size_t i = 0; i < programs->size / sizeof program; i++)
        if (is_same(&known[i], &program))
            return;
    program.is_hidden = trace_child_find(name, first) && strcmp(first, path) != 0;
    jlt_put_bytes(programs, &program, sizeof program);
}

void jlt_programs_find(const char *pattern, jlt_buffer *programs) {
    char folder[PATH_MAX];
    for (const char *list = search_path(); next_folder(&list, folder);) {
        struct dirent **entries = NULL;
        int count = scandir(folder, &entries, NULL, versionsort);
        for (int i = 0; i < count; i++) {
            if (fnmatch(pattern, entries[i]->d_name, FNM_EXTMATCH) == 0)
                add(folder, entries[i]->d_name, programs);
            free(entries[i]);
        }
        free((void *)entries);
    }
}
