/*
 * recording_host compiles N   N compiles of a few instances
 * recording_host causes N     the same, each with a cause and an IR size
 * recording_host build N      N processes in turn, each with 200 compiles of the same long names
 */
#include "jl_timing.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { INSTANCES = 200 };

static void compile(long count, bool with_notes) {
    jlt_subject subjects[INSTANCES];
    for (int i = 0; i < INSTANCES; i++) {
        char name[128];
        snprintf(name, sizeof name, "std::vector<std::pair<int, Item%d>>::emplace_back(Item%d&&)",
                 i, i);
        subjects[i] = jlt_subject_intern(name, "std::vector::emplace_back", "vector", 1);
    }
    for (long i = 0; i < count; i++) {
        JL_TIMING_ON(COMPILE, compile, subjects[i % INSTANCES]);
        JL_TIMING(INFERENCE, infer);
        if (with_notes) {
            jlt_compile_set_cause(0, JLT_REASON_DISPATCH, NULL, subjects[0], "a.jl", 3);
            jlt_compile_set_ir_size(0, 100, 50);
        }
    }
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    long count = strtol(argv[2], NULL, 10);
    if (strcmp(argv[1], "build") != 0) {
        compile(count, strcmp(argv[1], "causes") == 0);
        return 0;
    }
    for (int status; count > 0; count--) {
        if (fork() == 0) {
            compile(INSTANCES, false);
            return 0;
        }
        if (wait(&status) < 0 || status != 0)
            return 1;
    }
    return 0;
}
