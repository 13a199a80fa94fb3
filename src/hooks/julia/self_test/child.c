#include "hooks/julia/self_test/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static int start(pid_t *pid, const char *const *command, char *const *environment,
                 const char *folder, const char *output) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t settings;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&settings);
    posix_spawnattr_setsigmask(&settings, &none);
    posix_spawnattr_setsigdefault(&settings, &all);
    posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                            POSIX_SPAWN_SETSIGDEF);
    bool failed = posix_spawn_file_actions_addchdir_np(&files, folder) ||
                  posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0) ||
                  posix_spawn_file_actions_addopen(&files, 1, output, O_WRONLY | O_CREAT | O_TRUNC,
                                                   S_IRUSR | S_IWUSR) ||
                  posix_spawn_file_actions_addopen(&files, 2, "/dev/null", O_WRONLY, 0);
    int error =
        failed ? ENOMEM
               : posix_spawn(pid, *command, &files, &settings, (char *const *)command, environment);
    posix_spawnattr_destroy(&settings);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

child_end child_run(const char *const *command, char *const *environment, const char *folder,
                    const char *output, unsigned limit_ms) {
    enum { NAP_MS = 10 };
    pid_t pid = 0;
    child_end end = {.error = start(&pid, command, environment, folder, output)};
    for (; !end.error && waitpid(pid, &end.status, WNOHANG) == 0; end.ms += NAP_MS) {
        if (end.ms >= limit_ms && end.timed_out)
            break; /* not even SIGKILL ends it */
        if (end.ms >= limit_ms) {
            kill(-pid, SIGKILL);
            end.timed_out = true;
            limit_ms += 1000 * NAP_MS;
        }
        usleep(NAP_MS * 1000);
    }
    return end;
}
