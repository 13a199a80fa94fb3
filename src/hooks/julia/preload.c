/*
 * The library that goes in LD_PRELOAD. Every program that Julia starts inherits it, so it holds
 * one function that only Julia calls, and loads the rest from there.
 */
#include <dlfcn.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

__attribute__((visibility("default"))) void jl_init_codegen(void);

static struct timespec loaded;

__attribute__((constructor)) static void note_time(void) {
    clock_gettime(CLOCK_MONOTONIC, &loaded);
}

static void attach(void) {
    static const char name[] = "libjl_timing_julia.so";
    char path[PATH_MAX + sizeof name];
    Dl_info self;
    if (!dladdr(name, &self) || !realpath(self.dli_fname, path)) {
        fputs("jl_timing: Julia is not timed: the preload library has been removed\n", stderr);
        return;
    }
    memcpy(strrchr(path, '/') + 1, name, sizeof name);
    void *library = dlopen(path, RTLD_NOW);
    void (*start)(uint64_t) = library ? dlsym(library, "jlt_julia_attach") : NULL;
    if (start)
        start((uint64_t)loaded.tv_sec * 1000000000 + (uint64_t)loaded.tv_nsec);
    else
        fprintf(stderr, "jl_timing: Julia is not timed: %s\n", dlerror());
}

void jl_init_codegen(void) {
    void (*real)(void) = dlsym(RTLD_NEXT, __func__);
    /* A host that embeds Julia may have loaded it outside the global scope. */
    Dl_info caller;
    if (!real && dladdr(__builtin_return_address(0), &caller))
        real = dlsym(dlopen(caller.dli_fname, RTLD_LAZY | RTLD_NOLOAD), __func__);
    attach();
    if (real)
        real();
}
