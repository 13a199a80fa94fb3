/* In a session of its own, and holding none of the job's streams, it outlasts what kills the job.
 */
#include "launch/collector.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LINE = 3, RECORDING, REPORTS, FIRST_SPARE };

static void remember(uint64_t id, void *context) {
    jlt_map_at(&((jlt_collector *)context)->packed, &id, sizeof id, 0);
}

static void keep_only_own_files(jlt_collector *collector, int line) {
    int *kept[] = {&line, &collector->all.file.fd, &collector->reports};
    for (int i = 0; i < FIRST_SPARE - LINE; i++)
        *kept[i] = fcntl(*kept[i], F_DUPFD, FIRST_SPARE);
    for (int i = 0; i < FIRST_SPARE - LINE; i++)
        *kept[i] = dup2(*kept[i], LINE + i);
    int nothing = open("/dev/null", O_RDWR);
    for (int fd = 0; nothing >= 0 && fd < LINE; fd++)
        dup2(nothing, fd);
    closefrom(FIRST_SPARE);
}

static _Noreturn void sweep_after_jlt(jlt_collector *collector, int line) {
    setsid();
    prctl(PR_SET_NAME, "jlt-sweeper");
    keep_only_own_files(collector, line);
    for (char nothing; read(LINE, &nothing, 1) > 0;)
        ;
    if (!collector->state->finished) {
        jlt_writer_resume(&collector->all, remember, collector);
        jlt_collector_settle(collector, "unfinished: jlt record was killed");
        jlt_collector_finish(collector);
    }
    jlt_scratch_folder_remove(&collector->scratch);
    _exit(0);
}

void jlt_sweeper_start(jlt_collector *collector) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    sigset_t all, mask;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask);
    if ((collector->sweeper = fork()) == 0) {
        close(ends[1]);
        sweep_after_jlt(collector, ends[0]);
    }
    sigprocmask(SIG_SETMASK, &mask, NULL);
    close(ends[0]);
    /* With stderr closed, the pipe could have its number and receive jlt's messages. */
    collector->sweeper_line = fcntl(ends[1], F_DUPFD_CLOEXEC, 3);
    close(ends[1]);
}

void jlt_sweeper_stop(jlt_collector *collector) {
    if (collector->sweeper > 0) {
        kill(collector->sweeper, SIGKILL);
        waitpid(collector->sweeper, NULL, 0);
    }
    if (collector->sweeper_line >= 0)
        close(collector->sweeper_line);
}
