#include "launch/scratch_folder.h"

#include "jl_timing/bytes.h"
#include "jl_timing/output.h"
#include "jl_timing/supervisor.h"

#include <errno.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool jlt_pattern_is_private(const char *pattern) {
    return pattern && strstr(pattern, JLT_SCRATCH_PREFIX);
}

char *jlt_pattern_in(const char *folder, const char *name) {
    jlt_buffer pattern = {0};
    for (const char *at = folder; *at; at++)
        jlt_put_bytes(&pattern, *at == '%' ? "%%" : at, *at == '%' ? 2 : 1);
    jlt_put_bytes(&pattern, "/", 1);
    jlt_put_string(&pattern, name);
    if (!pattern.failed)
        return (char *)pattern.data;
    free(pattern.data);
    return NULL;
}

/* A jlt record around this one takes the recording by a link, which cannot leave its file system.
 */
static void choose_parent(const char *near, char parent[PATH_MAX]) {
    const char *outer = getenv(JLT_FOLDER_VARIABLE), *scratch = getenv("TMPDIR");
    char *target = near ? jlt_path_follow(near) : NULL;
    if (target)
        snprintf(parent, PATH_MAX, "%.*s.", (int)(basename(target) - target), target);
    else if (jlt_pattern_is_private(outer) && access(outer, W_OK) == 0)
        snprintf(parent, PATH_MAX, "%s/..", outer);
    else
        snprintf(parent, PATH_MAX, "%s", scratch && *scratch ? scratch : P_tmpdir);
    free(target);
}

bool jlt_scratch_folder_make(jlt_scratch_folder *folder, const char *near, uint64_t id) {
    char parent[PATH_MAX], real[PATH_MAX];
    choose_parent(near, parent);
    errno = ENAMETOOLONG;
    bool made = realpath(parent, real) &&
                snprintf(folder->path, PATH_MAX, "%s" JLT_SCRATCH_PREFIX "%016" PRIx64, real, id) <
                    PATH_MAX &&
                mkdir(folder->path, 0700) == 0;
    snprintf(folder->profiles, sizeof folder->profiles, "%s/new", folder->path);
    if (made && mkdir(folder->profiles, 0700) == 0)
        return true;
    snprintf(folder->error, sizeof folder->error, "cannot make a scratch folder in %s: %s%s",
             parent, strerror(errno), near ? "" : "; set TMPDIR to another place");
    if (made)
        rmdir(folder->path);
    return false;
}

/* An exec keeps the id, so the date is part of each name. */
bool jlt_scratch_folder_export(jlt_scratch_folder *folder, const char *recording) {
    char *pattern = jlt_pattern_in(folder->profiles, "%p-%t.jlt");
    bool set = pattern && setenv("JL_TIMING_PROFILE", pattern, 1) == 0 &&
               setenv(JLT_FOLDER_VARIABLE, folder->profiles, 1) == 0 &&
               setenv(JLT_FILE_VARIABLE, recording, 1) == 0;
    free(pattern);
    if (!set)
        snprintf(folder->error, sizeof folder->error, "out of memory");
    return set;
}

void jlt_scratch_folder_restore(const jlt_scratch_folder *folder) {
    mkdir(folder->path, 0700);
    mkdir(folder->profiles, 0700);
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk) {
    (void)info, (void)type, (void)walk;
    remove(path);
    return 0;
}

void jlt_scratch_folder_remove(const jlt_scratch_folder *folder) {
    nftw(folder->path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void jlt_scratch_folder_remove_sibling(const jlt_scratch_folder *folder, uint64_t id) {
    jlt_scratch_folder other = *folder;
    snprintf(strrchr(other.path, '-') + 1, sizeof "0123456789abcdef", "%016" PRIx64, id);
    jlt_scratch_folder_remove(&other);
}
