/*
 * A host for the tests of jlt record. It acts on each argument in turn:
 *
 *     work NAME        a compile of NAME that takes 1 ms
 *     open NAME        begins a compile and leaves it open
 *     note TEXT        adds a note
 *     count NAME       adds 1 to a counter
 *     fork             the child goes on, and the parent waits for it and then does too
 *     await FILE       writes its process id to "ready", and waits for FILE to exist
 *     catch            from now on, appends the number of each signal to "caught"
 *     exec COMMAND...  becomes the command
 */
#include "jl_timing/jl_timing.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static _Atomic uint64_t clock_ns = 1;
static int caught;

static uint64_t read_clock(void) {
    return clock_ns;
}

static jlt_block begin(const char *name) {
    jlt_block block =
        jlt_block_begin_named("COMPILE", "compile", jlt_subject_intern(name, NULL, "host.jl", 1));
    clock_ns += 1000000;
    return block;
}

static void await(const char *path) {
    FILE *ready = fopen("ready", "w");
    if (!ready || fprintf(ready, "%d\n", getpid()) < 0 || fclose(ready) != 0)
        exit(1);
    for (int tries = 0; access(path, F_OK) != 0; tries++) {
        if (tries == 12000)
            exit(1);
        usleep(5000);
    }
}

static void on_signal(int number) {
    const char line[] = {(char)('0' + number / 10), (char)('0' + number % 10), '\n'};
    if (write(caught, line, sizeof line) < 0)
        _exit(1);
}

static void catch_signals(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGUSR1, SIGUSR2, SIGTERM, SIGWINCH};
    caught = open("caught", O_WRONLY | O_CREAT | O_APPEND, 0666);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        signal(numbers[i], on_signal);
}

int main(int argc, char **argv) {
    jlt_clock_set(read_clock);
    for (int i = 1; i < argc; i++) {
        const char *action = argv[i];
        if (strcmp(action, "fork") == 0) {
            if (fork() != 0)
                wait(NULL);
        } else if (strcmp(action, "catch") == 0) {
            catch_signals();
        } else if (++i == argc) {
            return 2;
        } else if (strcmp(action, "work") == 0) {
            jlt_block_end(begin(argv[i]));
        } else if (strcmp(action, "open") == 0) {
            begin(argv[i]);
        } else if (strcmp(action, "note") == 0) {
            jlt_fact_add("note", argv[i]);
        } else if (strcmp(action, "count") == 0) {
            jlt_counter_add(jlt_counter_intern(argv[i]), 1);
        } else if (strcmp(action, "await") == 0) {
            await(argv[i]);
        } else {
            if (strcmp(action, "exec") == 0)
                execvp(argv[i], argv + i);
            return 2;
        }
    }
    return 0;
}
