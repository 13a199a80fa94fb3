#include "support/test.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

/* Keeps a string reachable, so that LeakSanitizer reports only the product's leaks. */
static char *keep(char *text) {
    static char **kept;
    static size_t count;
    char **grown = realloc(kept, (count + 1) * sizeof *kept);
    if (!text || !grown)
        abort();
    kept = grown;
    return kept[count++] = text;
}

__attribute__((format(printf, 1, 0))) static char *format_list(const char *format, va_list args) {
    char *text;
    return keep(vasprintf(&text, format, args) < 0 ? NULL : text);
}

#define FORMAT_ARGUMENTS(format)                                                                   \
    ({                                                                                             \
        va_list args;                                                                              \
        va_start(args, format);                                                                    \
        char *formatted = format_list(format, args);                                               \
        va_end(args);                                                                              \
        formatted;                                                                                 \
    })

char *test_format(const char *format, ...) {
    return FORMAT_ARGUMENTS(format);
}

char *test_read_file(const char *path) {
    struct stat info;
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file && fstat(fileno(file), &info) == 0, "cannot read %s", path);
    char *text = keep(calloc(info.st_size + 1, 1));
    ck_assert_uint_eq(fread(text, 1, info.st_size, file), info.st_size);
    fclose(file);
    return text;
}

void test_write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

test_result test_run(const char *format, ...) {
    /* NOLINTNEXTLINE(bugprone-command-processor): tests are written as shell commands */
    int status = system(test_format("(%s\n) </dev/null >.out 2>.err", FORMAT_ARGUMENTS(format)));
    return (test_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                         test_read_file(".out"), test_read_file(".err")};
}

char *test_output(const char *format, ...) {
    char *command = FORMAT_ARGUMENTS(format);
    test_result result = test_run("%s", command);
    ck_assert_msg(result.status == 0, "status %d from %.600s\n%.2500s", result.status, command,
                  result.err);
    return result.out;
}

void test_need_program(const char *program) {
    if (test_run("command -v '%s'", program).status != 0)
        test_skip(test_format("%s is not installed", program));
}

void test_assert_contains(const char *text, const char *part) {
    ck_assert_msg(strstr(text, part), "no \"%.500s\" in:\n%.3000s", part, text);
}

uint64_t test_random(uint64_t *state) {
    uint64_t z = *state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

const char *test_julia_path(bool lts) {
    const char *variable = lts ? "JULIA_LTS" : "JULIA", *path = getenv(variable);
    if (!path || !*path)
        test_skip(test_format("set %s to the path of Julia", variable));
    return test_format("%s", path);
}
