/*
 * The library that goes in LD_PRELOAD. Every program that a command starts inherits it, so it only
 * finds out whether that is one with hooks, and loads them if so.
 */
#include "hooks/entry_points.h"

#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

__attribute__((visibility("default"))) void jl_init_codegen(void);

// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is AddressSanitizer's
__attribute__((visibility("default"))) const char *__asan_default_options(void);

/* It refuses to start behind a preloaded library, and a recipe may set ASAN_OPTIONS anew. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
const char *__asan_default_options(void) {
    return "verify_asan_link_order=0";
}

static uint64_t loaded_at;

/* NULL, with the cause in `error`, if the hooks cannot be loaded. */
static void *find_in_hooks(const char *function, const char **error) {
    static const char name[] = "libjl_timing_hooks.so";
    char path[PATH_MAX + sizeof name];
    Dl_info self;
    if (!dladdr(name, &self) || !realpath(self.dli_fname, path)) {
        *error = "the preload library has been removed";
        return NULL;
    }
    memcpy(strrchr(path, '/') + 1, name, sizeof name);
    void *library = dlopen(path, RTLD_NOW);
    void *address = library ? dlsym(library, function) : NULL;
    *error = dlerror();
    return address;
}

/* Only Julia calls this. */
void jl_init_codegen(void) {
    void (*real)(void) = dlsym(RTLD_NEXT, __func__);
    /* A host that embeds Julia may have loaded it outside the global scope. */
    Dl_info caller;
    if (!real && dladdr(__builtin_return_address(0), &caller))
        real = dlsym(dlopen(caller.dli_fname, RTLD_LAZY | RTLD_NOLOAD), __func__);
    const char *error;
    typeof(jlt_julia_attach) *attach = find_in_hooks("jlt_julia_attach", &error);
    if (attach)
        attach(loaded_at);
    else
        fprintf(stderr, "jl_timing: Julia is not timed: %s\n", error);
    if (real)
        real();
}

static int is_llvm(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    return strncmp(basename(object->dlpi_name), "libLLVM", strlen("libLLVM")) == 0;
}

/* By the file and not by argv[0]: a compiler has many links, and clang-tidy has its libraries. */
static jlt_tool identify_tool(void) {
    static const char *const patterns[JLT_TOOLS] = {[JLT_TOOL_CLANG] = "clang?(++)?(-+([0-9.]))",
                                                    [JLT_TOOL_RUSTC] = "rustc",
                                                    [JLT_TOOL_LLD] = "?(ld.)lld?(-+([0-9.]))"};
    char path[PATH_MAX] = "";
    jlt_tool tool = 0;
    if (!dl_iterate_phdr(is_llvm, NULL) || readlink("/proc/self/exe", path, sizeof path - 1) < 0)
        return JLT_TOOLS;
    while (tool < JLT_TOOLS && fnmatch(patterns[tool], basename(path), FNM_EXTMATCH) != 0)
        tool++;
    return tool;
}

/* A build's output must not change, so a tool that cannot be hooked runs without a word. */
__attribute__((constructor)) static void load(int count, char **arguments) {
    int saved_errno = errno;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    loaded_at = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    jlt_tool tool = identify_tool();
    const char *error;
    typeof(jlt_tool_attach) *attach =
        tool < JLT_TOOLS ? find_in_hooks("jlt_tool_attach", &error) : NULL;
    if (attach)
        attach(tool, count, arguments);
    errno = saved_errno;
}
