/* export_input PROFILE INSTANCES PASSES: records that many compiles, each pass 1 µs to 1 ms long.
 */
#include "jl_timing.h"

#include <stdio.h>
#include <stdlib.h>

static uint64_t now = 1;

static uint64_t read_clock(void) {
    return now;
}

int main(int argc, char **argv) {
    if (argc != 4 || jlt_profile_set_path(argv[1]) != 0)
        return 2;
    jlt_clock_set(read_clock);
    jlt_start();
    long instances = strtol(argv[2], NULL, 10), passes = strtol(argv[3], NULL, 10);
    uint64_t random = 1;
    for (long i = 0; i < instances; i++) {
        char name[96], method[48];
        snprintf(method, sizeof method, "Package.method%ld", i / 10);
        snprintf(name, sizeof name, "%s(Vector{Float64}, Val{%ld})", method, i % 10);
        JL_TIMING_ON(COMPILE, compile, jlt_subject_intern(name, method, "package.jl", (int)i / 10));
        for (long pass = 0; pass < passes; pass++) {
            snprintf(name, sizeof name, "Pass%ld", pass);
            jlt_block block = jlt_block_begin_named("LLVM_OPT", name, JLT_NO_SUBJECT);
            random = random * 6364136223846793005U + 1442695040888963407U;
            now += (1000 + (random >> 54)) << (random >> 32) % 10;
            jlt_block_end(block);
        }
    }
    return jlt_finish() != 0;
}
