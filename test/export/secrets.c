/* An export holds a command's program and input files, and none of its other arguments. */
#include "export/fixture.h"

#include <string.h>

#define ACTOR TEST_BUILD_DIR "/test/hosts/record_host"

static const char *const formats[] = {"html", "sqlite", "chrome", "pprof", "folded", "csv"};

static char *commands_in(const char *options, const char *path) {
    test_need_program("sqlite3");
    return test_output(EXPORT
                       "sqlite %s -o t.db %s && sqlite3 t.db \"SELECT command FROM runs UNION "
                       "SELECT value FROM facts WHERE key = 'command'\"",
                       options, path);
}

TIMING_TEST(no_format_has_a_secret_from_any_process) {
    test_output(
        "touch in.jl out.o && " TEST_JLT " record --profile t.jlt -- sh -c '\"$0\" work a ignore "
        "--token=secret1 --key secret2 in.jl -o out.o https://u:secret3@h/a.jl; true' " ACTOR
        " secret4");
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        ck_assert_str_eq(test_run(EXPORT "%s t.jlt | zcat -f | grep -ac secret", formats[i]).out,
                         "0\n");
    ck_assert_str_eq(commands_in("", "t.jlt"), ACTOR " in.jl\nsh " ACTOR "\n");
    test_assert_contains(commands_in("--whole-commands", "t.jlt"), "--token=secret1");
}

TEST(a_profile_of_version_1_keeps_the_words_that_look_like_sources) {
    test_output("LC_ALL=C sed 's/recorder_host sample/jl --k=a.jl x bin.jl/' " OLD_PROFILE
                " >t.jlt");
    test_assert_contains(commands_in("--whole-commands", "t.jlt"), "jl --k=a.jl x bin.jl\n");
    test_assert_contains(commands_in("", "t.jlt"), "jl bin.jl\n");
}
