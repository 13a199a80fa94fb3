/*
 * A host for the tests of jlt record. It acts on each argument in turn:
 *
 *     work NAME        a compile of NAME that takes 1 ms
 *     open NAME        begins a compile and leaves it open
 *     note TEXT        adds a note
 *     count NAME       adds 1 to a counter
 *     fork             the child goes on, and the parent waits for it and then does too
 *     await FILE       writes its process id to "ready", and waits for FILE to exist
 *     spawn            the child goes on, and the parent exits
 *     quit             leaves by _exit
 *     many COUNT       that many compiles of "many", each of 1 ms
 *     deep             nests more blocks than the recorder takes
 *     close            closes every descriptor but the standard ones
 *     starve           leaves itself no descriptor to open
 *     become UID       becomes that user
 *     path FILE        chooses its profile's path
 *     system COMMAND   runs a shell command
 *     catch            from now on, appends the number of each signal to "caught"
 *     exec COMMAND...  becomes the command
 *     ignore WORD...   ends the actions
 */
#include "jl_timing/jl_timing.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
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

static bool act(const char *action) {
    if (strcmp(action, "fork") == 0) {
        if (fork() != 0)
            wait(NULL);
    } else if (strcmp(action, "spawn") == 0) {
        if (fork() != 0)
            exit(0);
    } else if (strcmp(action, "quit") == 0) {
        _exit(0);
    } else if (strcmp(action, "deep") == 0) {
        jlt_mark mark = jlt_mark_get();
        for (int i = 0; i < JLT_MAX_DEPTH + 3; i++)
            jlt_block_begin_named("HOST", "deep", JLT_NO_SUBJECT);
        jlt_unwind_to(mark);
    } else if (strcmp(action, "close") == 0) {
        closefrom(3);
    } else if (strcmp(action, "starve") == 0) {
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, 3});
    } else if (strcmp(action, "catch") == 0) {
        catch_signals();
    } else {
        return false;
    }
    return true;
}

static bool act_on(const char *action, char **words) {
    if (strcmp(action, "work") == 0) {
        jlt_block_end(begin(*words));
    } else if (strcmp(action, "many") == 0) {
        for (long left = strtol(*words, NULL, 10); left > 0; left--)
            jlt_block_end(begin("many"));
    } else if (strcmp(action, "open") == 0) {
        begin(*words);
    } else if (strcmp(action, "note") == 0) {
        jlt_fact_add("note", *words);
    } else if (strcmp(action, "count") == 0) {
        jlt_counter_add(jlt_counter_intern(*words), 1);
    } else if (strcmp(action, "await") == 0) {
        await(*words);
    } else if (strcmp(action, "become") == 0) {
        return setuid((uid_t)strtol(*words, NULL, 10)) == 0;
    } else if (strcmp(action, "system") == 0) {
        return system(*words) == 0; /* NOLINT(bugprone-command-processor): the test gives it */
    } else if (strcmp(action, "path") == 0) {
        return jlt_profile_set_path(*words) == 0;
    } else {
        if (strcmp(action, "exec") == 0)
            execvp(*words, words);
        return false;
    }
    return true;
}

int main(int argc, char **argv) {
    jlt_clock_set(read_clock);
    for (int i = 1; i < argc && strcmp(argv[i], "ignore") != 0; i++) {
        if (act(argv[i]))
            continue;
        if (i + 1 == argc || !act_on(argv[i], argv + i + 1))
            return 2;
        i++;
    }
    return 0;
}
