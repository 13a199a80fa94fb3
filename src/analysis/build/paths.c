#include "analysis/build/paths.h"

#include "analysis/runs.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The length of "/" or "C:/", or 0 for a relative path. */
static size_t top_length(const char *path) {
    if (isalpha((unsigned char)*path) && path[1] == ':' && (path[2] == '/' || path[2] == '\\'))
        return 3;
    return *path == '/';
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static void drop_dots(char *path) {
    char *floor = path + top_length(path), *to = floor;
    for (const char *from = to; *from;) {
        size_t size = strcspn(from, "/");
        size += from[size] == '/';
        bool up = starts_with(from, "../");
        if (up && to > floor) {
            for (to--; to > floor && to[-1] != '/';)
                to--;
        } else if (*from != '/' && !starts_with(from, "./")) {
            to = (char *)memmove(to, from, size) + size;
            floor = up ? to : floor;
        }
        from += size;
    }
    *to = '\0';
}

char *jlt_path_resolve(const char *directory, const char *path) {
    bool joins = directory && *directory && !top_length(path);
    char *whole;
    if (asprintf(&whole, "%s%s%s", joins ? directory : "", joins ? "/" : "", path) < 0)
        return NULL;
    for (char *at = whole; (at = strchr(at, '\\'));)
        *at = '/';
    drop_dots(whole);
    return whole;
}

bool jlt_run_is_unit(const jlt_run *run) {
    return run->kind == JLT_INPUT_TRACE || jlt_run_fact(run, JLT_FACT_COMPILER);
}

bool jlt_run_is_link(const jlt_run *run) {
    const char *compiler = jlt_run_fact(run, JLT_FACT_COMPILER);
    return compiler && strcmp(compiler, "lld") == 0;
}

bool jlt_path_is_precompiled(const char *unit) {
    return fnmatch("@(cmake_pch*|*.@(h|hh|hpp|hxx|h++|H|pch))", basename(unit), FNM_EXTMATCH) == 0;
}

char *jlt_unit_path(const jlt_dataset *dataset, const jlt_run *run, jlt_subject module) {
    const char *unit = jlt_run_fact(run, JLT_FACT_UNIT);
    const char *compiler = jlt_run_fact(run, JLT_FACT_COMPILER);
    if (unit && compiler && strcmp(compiler, "rustc") == 0)
        return strdup(unit);
    const char *directory = jlt_run_fact(run, JLT_FACT_DIRECTORY);
    if (unit || !module)
        return jlt_path_resolve(unit ? directory : NULL, unit ? unit : run->path);
    const char *name = jlt_name_get(&dataset->names.of[JLT_SUBJECTS], module)->subject.instance;
    const char *start = name + jlt_subject_title_offset(JLT_SUBJECT_MODULE);
    char *title = strndup(start, strlen(start) - (*start != '\0'));
    char *path = title ? jlt_path_resolve(directory, title) : NULL;
    free(title);
    return path;
}

bool jlt_path_ends_with(const char *path, const char *end) {
    size_t length = strlen(path), size = strlen(end);
    return size && size <= length && strcmp(path + length - size, end) == 0 &&
           (size == length || path[length - size - 1] == '/');
}

/* The length of the folders that both start with. */
static size_t common_length(const char *a, const char *b) {
    size_t length = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++)
        length = a[i] == '/' ? i + 1 : length;
    return length;
}

bool jlt_path_is_system(const char *path, const char *root) {
    static const char *const anywhere[] = {"/usr/include/",  "/usr/local/include/", "/include/c++/",
                                           "/lib/clang/",    "/lib/gcc/",           ".sdk/",
                                           "/Program Files", "/Windows Kits",       "/VC/Tools/",
                                           "/.conan",        "/vcpkg_installed",    "/sysroot/",
                                           "/nix/store/"};
    static const char *const tops[] = {"/usr/",     "/opt/",    "/lib/",         "/bin/",
                                       "/Library/", "/System/", "/Applications/"};
    for (size_t i = 0; i < COUNT(anywhere); i++)
        if (strstr(path, anywhere[i]))
            return true;
    for (size_t i = 0; i < COUNT(tops); i++)
        if (starts_with(path, tops[i]))
            return !root || common_length(path, root) <= strlen(tops[i]);
    return false;
}

char *jlt_path_include_name(const char *path) {
    const char *name = basename(path);
    for (const char *at = path; (at = strstr(at, "/include/")); at++)
        name = at + strlen("/include/");
    if (strstr(path, "/Windows Kits/")) /* it has folders for its version and its parts */
        name = basename(path);
    /* Neither the folder of the target nor that of the library's version is written. */
    for (bool skipped = true; skipped;) {
        const char *first = strchr(name, '/'), *second = first ? strchr(first + 1, '/') : NULL;
        const char *before = name;
        if (first && starts_with(name, "c++/")) /* "12" or "v1" follows, but not in conda's */
            name =
                (second && isdigit((unsigned char)first[1 + (first[1] == 'v')]) ? second : first) +
                1;
        else if (first && memmem(name, (size_t)(first - name), "-linux-", strlen("-linux-")))
            name = first + 1;
        skipped = name != before;
    }
    char *text;
    return asprintf(&text, "<%s>", name) < 0 ? NULL : text;
}

bool jlt_root_widen(char **root, const char *path) {
    size_t length = common_length(path, *root ? *root : path);
    if (!top_length(path) || length <= top_length(path))
        return true;
    if (*root)
        (*root)[length] = '\0';
    else
        *root = strndup(path, length);
    return *root;
}

const char *jlt_path_within(const char *root, const char *path) {
    return root && starts_with(path, root) ? path + strlen(root) : path;
}
