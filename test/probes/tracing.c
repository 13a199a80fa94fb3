#include "probes/tracing.h"

#include <csv.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void need_bpftrace(void) {
    test_need_program("bpftrace");
    if (test_run("bpftrace -e 'BEGIN { exit(); }'").status != 0)
        test_skip("bpftrace cannot load programs here; it needs root");
}

job job_start(const char *command) {
    job started;
    started.pid = forkpty(&started.terminal, NULL, NULL, NULL);
    ck_assert_int_ge(started.pid, 0);
    if (started.pid == 0) {
        signal(SIGINT, SIG_DFL); /* a test run in the background inherits it ignored */
        execl("/bin/sh", "sh", "-c", test_format("exec %s", command), NULL);
        _exit(127);
    }
    return started;
}

void job_press_ctrl_c(job running) {
    ck_assert_int_eq(write(running.terminal, "\003", 1), 1);
}

int job_wait(job running) {
    int status;
    ck_assert_int_eq(waitpid(running.pid, &status, 0), running.pid);
    close(running.terminal);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void await_text(const char *path, const char *text) {
    for (int tries = 0; access(path, F_OK) != 0 || !strstr(test_read_file(path), text); tries++) {
        ck_assert_msg(tries < 3000, "no \"%s\" in %s", text, path);
        usleep(20000);
    }
}

static void add_cell(void *text, size_t length, void *context) {
    table *t = context;
    t->cells[t->count++] = test_format("%.*s", (int)length, length ? (char *)text : "");
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    table *t = context;
    if (t->rows++ == 0)
        t->columns = t->count;
    if (t->count != t->rows * t->columns)
        ck_abort_msg("row %zu has the wrong number of cells", t->rows);
}

table table_read(const char *text) {
    size_t most = occurrences(text, ",") + occurrences(text, "\n") + 1;
    /* Blank text from test_format serves as memory that lasts until the test ends. */
    table t = {.cells = (void *)test_format("%*s", (int)(most * sizeof *t.cells), "")};
    struct csv_parser parser;
    ck_assert_int_eq(csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI), 0);
    ck_assert_uint_eq(csv_parse(&parser, text, strlen(text), add_cell, end_row, &t), strlen(text));
    ck_assert_int_eq(csv_fini(&parser, add_cell, end_row, &t), 0);
    csv_free(&parser);
    return t;
}

const char *table_cell(table t, size_t row, const char *column) {
    for (size_t i = 0; i < t.columns && row < t.rows; i++)
        if (strcmp(t.cells[i], column) == 0)
            return t.cells[row * t.columns + i];
    ck_abort_msg("no %s in row %zu", column, row);
    abort();
}

uint64_t table_number(table t, size_t row, const char *column) {
    return strtoull(table_cell(t, row, column), NULL, 10);
}

size_t table_find(table t, const char *column, const char *text) {
    size_t found = 0, matches = 0;
    for (size_t row = 1; row < t.rows; row++)
        if (strcmp(table_cell(t, row, column), text) == 0)
            found = row, matches++;
    ck_assert_msg(matches == 1, "%zu rows have the %s %.500s", matches, column, text);
    return found;
}

uint64_t table_count(table t, const char *column, const char *prefix) {
    uint64_t sum = 0;
    for (size_t row = 1; row < t.rows; row++)
        if (strncmp(table_cell(t, row, column), prefix, strlen(prefix)) == 0)
            sum += table_number(t, row, "count");
    return sum;
}

/* A bucket is a line such as "[2, 4)      17 |@@@   |". */
uint64_t histogram_samples(const char *output, const char *heading) {
    uint64_t sum = 0;
    bool wanted = false;
    for (const char *line = output; *line; line += *line == '\n') {
        if (*line == '@')
            wanted = strncmp(line, heading, strlen(heading)) == 0;
        else if (*line == '[' && wanted)
            sum += strtoull(line + strcspn(line, ")]") + 1, NULL, 10);
        line = strchrnul(line, '\n');
    }
    return sum;
}

size_t occurrences(const char *text, const char *part) {
    size_t count = 0, length = strlen(part);
    for (; *text; text++)
        count += *text == *part && strncmp(text, part, length) == 0;
    return count;
}
