/*
 * Compiles "loaded()" once through a library that it is not linked to: the one that its argument
 * names, or else one that LD_PRELOAD brought in.
 */
#include "jl_timing/jl_timing.h"

#include <dlfcn.h>
#include <stdio.h>

#define FIND(name) ((__typeof__(name) *)dlsym(library, #name))

int main(int argc, char **argv) {
    void *library = dlopen(argc > 1 ? argv[1] : NULL, RTLD_NOW);
    if (!library || !FIND(jlt_subject_intern)) {
        fputs("libjl_timing is not loaded\n", stderr);
        return 1;
    }
    jlt_subject subject = FIND(jlt_subject_intern)("loaded()", NULL, NULL, 0);
    FIND(jlt_block_end)(FIND(jlt_block_begin_named)("COMPILE", "compile", subject));
    return 0;
}
