/*
 * tree_host FILE: a process, two children and a grandchild, which record spans until they are
 * killed. Each keeps its id and its count of finished spans in FILE.
 */
#include "jl_timing/jl_timing.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PROCESSES = 4, SECONDS_TO_LIVE = 120 };
typedef struct progress {
    _Atomic uint64_t pid, finished;
} progress;

int main(int argc, char **argv) {
    int fd = argc == 2 ? open(argv[1], O_RDWR) : -1;
    if (fd < 0)
        return 2;
    progress *all = mmap(NULL, PROCESSES * sizeof *all, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (all == MAP_FAILED)
        return 2;
    int own = fork() == 0;
    own += 2 * (fork() == 0);
    alarm(SECONDS_TO_LIVE);
    all[own].pid = (uint64_t)getpid();
    for (unsigned i = 0;; i++) {
        char name[32];
        snprintf(name, sizeof name, "process%d %u", own, i / 4096 % 16);
        jlt_block_end(
            jlt_block_begin_named("HOST", "spin", jlt_subject_intern(name, NULL, NULL, 0)));
        if (++all[own].finished % 256 == 0)
            usleep(500);
    }
}
