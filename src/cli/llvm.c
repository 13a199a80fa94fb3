#include "cli/llvm.h"

#include "jl_timing/jl_timing.h"
#include "launch/preload.h"

#include <dlfcn.h>
#include <string.h>

#define BUILD_IT                                                                                   \
    "install LLVM 22 or 19 and libgc (on Debian, run 'make deps'), and build jlt with WITH_LLVM=1"

const jlt_plugin *cli_llvm_load(const char **why) {
    static char cause[PATH_MAX + 512];
    char path[PATH_MAX];
    *why = cause;
    if (!jlt_library_path(JLT_PLUGIN_FILE, path)) {
        snprintf(cause, sizeof cause, "this needs LLVM, and %s: " BUILD_IT,
                 JLT_WITH_LLVM ? "lib/jl_timing/" JLT_PLUGIN_FILE " is missing"
                               : "jlt was built without it");
        return NULL;
    }
    /* Compiled code finds the helpers of libgcc among the process's global symbols. */
    void *library = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
    const jlt_plugin *plugin = library ? dlsym(library, "jlt_llvm_plugin") : NULL;
    if (!plugin)
        snprintf(cause, sizeof cause,
                 "this needs LLVM and libgc; install the library that is missing: %s", dlerror());
    else if (strcmp(plugin->version, JLT_VERSION) != 0)
        snprintf(cause, sizeof cause, "%s is of version %s: install it again", path,
                 plugin->version);
    else
        return plugin;
    return NULL;
}
