#include "cli/llvm.h"

#include "jl_timing/jl_timing.h"
#include "launch/preload.h"

#include <dlfcn.h>
#include <string.h>

const jlt_plugin *cli_llvm_load(const char **why) {
    static char cause[PATH_MAX + 512];
    char path[PATH_MAX];
    *why = cause;
    if (!jlt_library_path(JLT_PLUGIN_FILE, path)) {
        if (JLT_WITH_LLVM)
            snprintf(cause, sizeof cause,
                     "this needs LLVM, through %s, which is missing: keep lib/jl_timing beside the "
                     "folder of jlt, as 'make install' does. With the Debian packages, install "
                     "jl-timing-llvm",
                     path);
        else
            snprintf(cause, sizeof cause,
                     "this needs LLVM, and this jlt is a build without it, such as the binary "
                     "tarball. Use the Debian package jl-timing-llvm, or install LLVM 22 or 19 and "
                     "libgc and build jlt from its source: on Debian, 'make WITH_LLVM=1 deps all'");
        return NULL;
    }
    /* Compiled code finds the helpers of libgcc among the process's global symbols. */
    void *library = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
    const jlt_plugin *plugin = library ? dlsym(library, "jlt_llvm_plugin") : NULL;
    if (!plugin)
        snprintf(cause, sizeof cause,
                 "this needs LLVM and libgc, and cannot load them; install the library that is "
                 "named here: %s",
                 dlerror());
    else if (strcmp(plugin->version, JLT_VERSION) != 0)
        snprintf(cause, sizeof cause, "%s is of version %s: install it again", path,
                 plugin->version);
    else
        return plugin;
    return NULL;
}
