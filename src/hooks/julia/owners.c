#include "hooks/julia/owners.h"

#include "hooks/julia/host.h"

#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static char base_folder[PATH_MAX];
static jlt_map owners_by_file; /* under jlt_maps_lock */

void owners_install(void) {
    const char *path = NULL;
    if (elf_library_holding(host_runtime_function("jl_invoke"), &path) && strrchr(path, '/'))
        snprintf(base_folder, sizeof base_folder, "%.*s/../../share/julia/base",
                 (int)(strrchr(path, '/') - path), path);
}

/* Base's files go by relative paths, but so does code from the REPL or from a string. */
static bool is_in_base(const char *path) {
    char whole[2 * PATH_MAX];
    snprintf(whole, sizeof whole, "%s/%s", base_folder, path);
    return *path != '/' && access(whole, F_OK) == 0;
}

code_owner owners_of_file(const char *path) {
    if (strstr(path, "/share/julia/") || strstr(path, "/lib/julia/") || is_in_base(path) ||
        (host_is_worker() && strcmp(path, "stdin") == 0))
        return OWNER_JULIA;
    return fnmatch("*/packages/*/+([0-9A-Za-z])/@(src|ext)/*", path, FNM_EXTMATCH) == 0
               ? OWNER_PACKAGE
               : OWNER_USER;
}

/* The owner as it is kept with a lasting copy of the path. NULL when out of memory. */
static const code_owner *remember(const char *path) {
    jlt_maps_lock();
    code_owner *known = jlt_map_find(&owners_by_file, path, strlen(path));
    jlt_maps_unlock();
    if (known)
        return known;
    code_owner owner = owners_of_file(path);
    jlt_maps_lock();
    if ((known = jlt_map_at(&owners_by_file, path, strlen(path), sizeof *known)))
        *known = owner;
    jlt_maps_unlock();
    return known;
}

void owners_consider(owned_place *best, const char *file, int line) {
    if (!file || !*file || line <= 0)
        return;
    const code_owner *owner = remember(strncmp(file, "./", 2) == 0 ? file + 2 : file);
    if (owner && (!best->place.file || (*owner >= best->owner && *owner != OWNER_JULIA)))
        *best = (owned_place){
            {.file = jlt_map_key(owner), .line = line}, *owner, best->place.file != NULL};
}
