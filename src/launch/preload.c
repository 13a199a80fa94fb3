#include "launch/preload.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool jlt_library_path(const char *name, char path[PATH_MAX]) {
    char prefix[PATH_MAX];
    snprintf(path, PATH_MAX, "%s", name);
    if (!realpath("/proc/self/exe", prefix))
        return false;
    for (int level = 0; level < 2 && strchr(prefix, '/'); level++)
        *strrchr(prefix, '/') = '\0';
    errno = ENAMETOOLONG;
    return snprintf(path, PATH_MAX, "%s/lib/jl_timing/%s", prefix, name) < PATH_MAX &&
           access(path, R_OK) == 0;
}

/* Both variables are lists that split at colons and spaces. */
static int append(const char *variable, const char *entry) {
    const char *old = getenv(variable);
    old = old ? old : "";
    size_t length = strlen(entry);
    for (const char *at = old; (at = strstr(at, entry)); at++)
        if ((at == old || strchr(": ", at[-1])) && strchr(": ", at[length]))
            return JLT_LAUNCH_OK;
    char *value;
    if (asprintf(&value, "%s%s%s", old, *old ? ":" : "", entry) < 0)
        return jlt_launch_error("out of memory");
    int status =
        setenv(variable, value, 1) == 0 ? JLT_LAUNCH_OK : jlt_launch_error("out of memory");
    free(value);
    return status;
}

int jlt_preload_add(const char *stub) {
    /* LD_PRELOAD has no quoting. A descriptor that jlt keeps open gives the file a plain name. */
    char alias[64];
    if (strpbrk(stub, " :$")) {
        int fd = open(stub, O_RDONLY | O_CLOEXEC);
        if (fd < 0)
            return jlt_launch_error("cannot read %s: %s", stub, strerror(errno));
        snprintf(alias, sizeof alias, "/proc/%d/fd/%d", getpid(), fd);
        stub = alias;
    }
    /* A program built with AddressSanitizer would refuse to start behind any preloaded library. */
    int status = append("ASAN_OPTIONS", "verify_asan_link_order=0");
    return status == JLT_LAUNCH_OK ? append("LD_PRELOAD", stub) : status;
}
