/* What the tests of jlt record share. */
#ifndef JLT_TEST_RECORDING_H
#define JLT_TEST_RECORDING_H

#include "probes/tracing.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define RECORD TEST_JLT " record"
#define ACTOR TEST_BUILD_DIR "/test/hosts/record_host"

/* The process that has reached `await`. */
static inline pid_t await_actor(void) {
    await_text("ready", "\n");
    return (pid_t)strtol(test_read_file("ready"), NULL, 10);
}

/* Waits until a shell command succeeds. */
static inline void await_success(const char *command) {
    for (int tries = 0; test_run("%s", command).status != 0; tries++) {
        ck_assert_msg(tries < 1500, "never true: %s", command);
        usleep(20000);
    }
}

static inline void press(job running, const char *keys) {
    ck_assert_int_eq(write(running.terminal, keys, strlen(keys)), strlen(keys));
}

/* Reads the terminal until it shows the text. */
static inline void await_screen(job running, const char *text) {
    static char screen[1 << 16];
    enum { SILENCE_MS = 120 * 1000 };
    struct pollfd output = {running.terminal, POLLIN, 0};
    for (size_t used = 0; !memmem(screen, used, text, strlen(text)); used++)
        if (used == sizeof screen || poll(&output, 1, SILENCE_MS) != 1 ||
            read(running.terminal, screen + used, 1) != 1)
            ck_abort_msg("no \"%s\" in:\n%.*s", text, used < 2000 ? (int)used : 2000, screen);
}

/* Unlike a shell, this tells death by a signal from an exit status of 128 + N. */
static inline void assert_dies_by(job running, int number) {
    int status;
    ck_assert_int_eq(waitpid(running.pid, &status, 0), running.pid);
    ck_assert_msg(WIFSIGNALED(status) && WTERMSIG(status) == number, "status %#x", status);
}

static inline uint64_t compiles_in(const char *csv_text, const char *instance) {
    return table_count(table_read(csv_text), "instance", instance);
}

static inline char *csv_of(const char *profiles) {
    return test_output(TEST_JLT " export --format csv %s", profiles);
}

/* The rows of a query's answer, without the header. */
static inline char *answer_of(const char *sql, const char *paths) {
    test_write_file("sql", sql);
    return test_output(TEST_JLT " query --format csv \"$(cat sql)\" %s | tail -n +2 | tr -d '\\r'",
                       paths);
}

static inline void assert_no_scratch(void) {
    ck_assert_str_eq(test_output("find . -name '.jlt-*'"), "");
}

/* It says why, and keeps neither a budget nor a threshold, however generous. */
static inline void assert_is_incomplete(const char *path, const char *cause) {
    test_write_file("budget", "time all <= 1000 min\n");
    const test_result results[] = {test_run(TEST_JLT " check budget %s", path),
                                   test_run(TEST_JLT " diff --threshold 1min %1$s %1$s", path)};
    for (int i = 0; i < 2; i++) {
        test_assert_contains(results[i].err, cause);
        ck_assert_int_eq(results[i].status, 1);
        ck_assert_ptr_null(strstr(results[i].out, "kept"));
    }
}

static inline void need_mounts(void) {
    if (test_run("unshare -m mount -t tmpfs none .").status != 0)
        test_skip("no privilege to mount a file system");
}

#endif
