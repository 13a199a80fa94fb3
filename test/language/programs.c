/*
 * Each file in programs/ ends with what it should do: a line "# expect: TEXT" for each line of
 * output, and "# error: LINE:COLUMN: MESSAGE" if it fails. The short form "# error: LINE: KIND"
 * leaves the column and the rest of the message open.
 */
#include "language/language.h"

#include <glob.h>

/* PROGRAM_SAMPLE=2/3 takes the second of every three, so that several builds can share them out. */
static void take_sample(glob_t *all) {
    char *rest = getenv("PROGRAM_SAMPLE");
    if (!rest)
        return;
    size_t first = strtoul(rest, &rest, 10),
           stride = *rest == '/' ? strtoul(rest + 1, NULL, 10) : 0;
    if (first < 1 || first > stride)
        abort();
    size_t count = 0;
    for (size_t i = 0; i < all->gl_pathc; i++) {
        if (i % stride != first - 1)
            continue;
        char *left_out = all->gl_pathv[count]; /* it stays in the list, or it would be a leak */
        all->gl_pathv[count++] = all->gl_pathv[i];
        all->gl_pathv[i] = left_out;
    }
    all->gl_pathc = count;
}

static const glob_t *programs(void) {
    static glob_t found;
    if (!found.gl_pathc) {
        if (glob(PROGRAMS "/*.jl", 0, NULL, &found) != 0)
            abort();
        take_sample(&found);
    }
    return &found;
}

static const char *marked_lines(const char *path, const char *mark) {
    const char *lines = "", *start = test_format("\n# %s:", mark);
    for (const char *at = test_read_file(path); (at = strstr(at, start));) {
        at += strlen(start);
        at += *at == ' ';
        lines = test_format("%s%.*s\n", lines, (int)strcspn(at, "\n"), at);
    }
    return lines;
}

static void assert_output(const char *path, const char *by, const char *output) {
    const char *expected = marked_lines(path, "expect");
    ck_assert_msg(strcmp(output, expected) == 0, "%s under %s printed\n%s\nin place of\n%s", path,
                  by, output, expected);
}

static void assert_error(const char *path, const char *expected, const char *err) {
    char *rest;
    const char *place = test_format("jlt: %s:%ld:", path, strtol(expected, &rest, 10));
    if (rest[1] != ' ') {
        test_assert_contains(err, test_format("jlt: %s:%s", path, expected));
        return;
    }
    test_assert_contains(err, place);
    const char *column = strstr(err, place) + strlen(place);
    size_t digits = strspn(column, "0123456789");
    ck_assert_msg(digits && strncmp(column + digits, rest, strcspn(rest, "\n")) == 0,
                  "%s failed with\n%s\nin place of %s", path, err, expected);
}

static void assert_does_what_it_says(const char *path, const char *level) {
    const char *error = marked_lines(path, "error");
    test_result result = test_run(RUN " %s '%s'", level, path);
    ck_assert_msg(result.status == (*error != '\0'), "%s at %s: status %d: %s", path, level,
                  result.status, result.err);
    assert_output(path, level, result.out);
    if (*error)
        assert_error(path, error, result.err);
    else
        ck_assert_str_eq(result.err, "");
}

/* A third also run unoptimised. The name's length picks them, so a new file moves no other. */
LOOP_TEST(program_does_what_it_says, programs()->gl_pathc) {
    const char *path = programs()->gl_pathv[_i];
    assert_does_what_it_says(path, "-O2");
    if (strlen(basename(path)) % 3 == 0)
        assert_does_what_it_says(path, "-O0");
}
END_TEST

/* Sanitizers are slow, so they get every fourth. */
enum { STRIDE = TEST_SANITIZED ? 4 : 1 };
TIMING_LOOP_TEST(program_does_the_same_when_instrumented, programs()->gl_pathc / STRIDE) {
    assert_does_what_it_says(programs()->gl_pathv[(size_t)_i * STRIDE],
                             "--instrument --profile t.jlt");
}
END_TEST

/* This checks the files and not the build, so a sample leaves it out. */
LOOP_TEST(julia_agrees_with_every_program, !getenv("PROGRAM_SAMPLE")) {
    test_output("%s '" PROGRAMS "/../run_in_julia.jl' '" PROGRAMS "'/*.jl", need_julia());
    for (size_t i = 0; i < programs()->gl_pathc; i++) {
        const char *path = programs()->gl_pathv[i], *file = basename(path);
        const char *name = test_format("%.*s", (int)strcspn(file, "."), file);
        const char *message = strchr(marked_lines(path, "error"), ' ');
        const char *kind =
            message ? test_format("%.*s", (int)strcspn(message + 1, ":( \n"), message + 1) : "";
        /* What jlt refuses must be a program that Julia runs. */
        if (strcmp(kind, "unsupported") == 0)
            kind = "";
        else
            assert_output(path, "Julia", test_read_file(test_format("%s.out", name)));
        const char *julias = test_read_file(test_format("%s.error", name));
        ck_assert_msg(strcmp(julias, kind) == 0, "%s: Julia's error is '%s', not '%s'", path,
                      julias, kind);
    }
}
END_TEST

TEST(latency_example_and_its_fix_print_the_same) {
    const char *slow = test_output(RUN " '" TEST_SOURCE_DIR "/examples/latency.jl'");
    test_assert_contains(slow, "pseudoprimes: [323, 377]\n");
    ck_assert_str_eq(test_output(RUN " '" TEST_SOURCE_DIR "/examples/latency_fixed.jl'"), slow);
}
END_TEST
