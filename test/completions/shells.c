/* Keys typed into real shells, and the arguments that jlt then gets. */
#include "support/test.h"

#include <string.h>
#include <unistd.h>

static const char *const shells[] = {"bash", "bash-completion", "zsh"};
enum { BASH, BASH_COMPLETION, ZSH, SHELLS };

#define ALL "\x14"
#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct example {
    const char *keys, *arguments;
} example;

/* Shells put in all matches in an order of their own. */
static bool is_as_expected(const char *line, const example *expected) {
    if (!strstr(expected->keys, ALL))
        return strcmp(line, expected->arguments) == 0;
    for (const char *word = expected->arguments; word; word = strchr(word + 1, '<'))
        if (!memmem(line, strlen(line), word, strcspn(word, ">") + 1))
            return false;
    return strlen(line) == strlen(expected->arguments);
}

static void assert_completions(int shell, const example *examples, size_t count) {
    test_need_program("script");
    test_need_program(shell == ZSH ? "zsh" : "bash");
    if (shell == BASH_COMPLETION && access("/usr/share/bash-completion/bash_completion", R_OK) != 0)
        test_skip("bash-completion is not installed");
    const char *keys = "";
    for (size_t i = 0; i < count; i++)
        keys = test_format("%sjlt %s\n", keys, examples[i].keys);
    test_write_file(".keys", keys);
    char *lines = test_output("'" TEST_SOURCE_DIR "/test/completions/type-in' %s '" TEST_BUILD_DIR
                              "/gen/completions' <.keys",
                              shells[shell]);
    for (size_t i = 0; i < count; i++) {
        const char *line = strsep(&lines, "\n");
        ck_assert_msg(line && is_as_expected(line, &examples[i]), "%s: '%s' gave %s, not %s",
                      shells[shell], examples[i].keys, line, examples[i].arguments);
    }
}

LOOP_TEST(commands_options_and_values, SHELLS) {
    static const example examples[] = {
        {"rep\t", "<report>"},
        {"--v\t", "<--version>"},
        {"report --wa\t", "<report><--watch>"},
        {"report --by call-\t", "<report><--by><call-site>"},
        {"report --by=inv\t", "<report><--by=invalidation>"},
        {"report --by=pass --sort t\t", "<report><--by=pass><--sort><total>"},
        {"report --top a\t", "<report><--top><all>"},
        {"report a.jlt --format m\t", "<report><a.jlt><--format><markdown>"},
        {"query --format m\t", "<query><--format><m>"},
        {"diff --format h\t", "<diff><--format><html>"},
        {"diff a --v\t", "<diff><a><--vs>"},
        {"export --format pre\t", "<export><--format><precompile>"},
        {"export --measure r\t", "<export><--measure><run_time>"},
        {"export --wh\t", "<export><--whole-commands>"},
        {"opt --emit n\t", "<opt><--emit><none>"},
        {"check --verb\t", "<check><--verbose>"},
        {"trace lon\t", "<trace><longest>"},
        {"trace --show sl\t", "<trace><--show><slow>"},
        {"nonsense --\t", "<nonsense><-->"},
    };
    assert_completions(_i, examples, COUNT(examples));
}

LOOP_TEST(files_are_offered_by_kind, SHELLS) {
    test_output("touch a.jl a.jlt a.ll a.data a.bt b.csv b.txt odd.name && mkdir area && "
                "touch area/in.jlt area/in.o && mkdir bin");
    static const example examples[] = {
        {"run a.\t", "<run><a.jl>"},
        {"run -O2 --quiet --passes x a.\t", "<run><-O2><--quiet><--passes><x><a.jl>"},
        {"run --profile a.\t", "<run><--profile><a.jlt>"},
        {"run --csv=b.\t", "<run><--csv=b.csv>"},
        {"opt a.\t", "<opt><a.ll>"},
        {"annotate a.\t", "<annotate><a.data>"},
        {"trace a.\t", "<trace><a.bt>"},
        {"report a.\tb.\t", "<report><a.jlt><b.csv>"},
        {"report ar\t\t", "<report><area/in.jlt>"},
        {"report od\t", "<report><odd.name>"},
        {"report -- a.\t", "<report><--><a.jlt>"},
        {"why a.\t", "<why><a.>"},
        {"why f a.\t", "<why><f><a.jlt>"},
        {"check b.t\ta.\t", "<check><b.txt><a.jlt>"},
        {"record --dump-ir b\tx", "<record><--dump-ir><bin/x>"},
    };
    assert_completions(_i, examples, COUNT(examples));
    char home[4096];
    ck_assert_ptr_nonnull(getcwd(home, sizeof home));
    assert_completions(_i, &(example){"opt ~/a.\t", test_format("<opt><%s/a.ll>", home)}, 1);
}

LOOP_TEST(odd_file_names_arrive_whole_and_run_nothing, SHELLS) {
    static const char *const names[] = {
        "a b.jlt",  "b$(touch ran).jlt", "c`touch ran`;&|.jlt", "d*[x]?.jlt",       "dz.jlt",
        "e'\".jlt", "f\\g.jlt",          "g:h=i.jlt",           "h\xc3\xa9 !#.jlt", "a b.txt"};
    for (size_t i = 0; i < COUNT(names); i++)
        test_write_file(names[i], "");
    static const example examples[] = {
        {"report a\t", "<report><a b.jlt>"},
        {"report a\\ \t", "<report><a b.jlt>"},
        {"report 'a \t", "<report><a b.jlt>"},
        {"report \"a b\t", "<report><a b.jlt>"},
        {"run --profile=a\\ \t", "<run><--profile=a b.jlt>"},
        {"report b\t", "<report><b$(touch ran).jlt>"},
        {"report 'b$(touch ran)\t", "<report><b$(touch ran).jlt>"},
        {"report c\t", "<report><c`touch ran`;&|.jlt>"},
        {"report d\\*\t", "<report><d*[x]?.jlt>"},
        {"report e\t", "<report><e'\".jlt>"},
        {"report f\\\\g\t", "<report><f\\g.jlt>"},
        {"report g:h=\t", "<report><g:h=i.jlt>"},
        {"report h\xc3\xa9\t", "<report><h\xc3\xa9 !#.jlt>"},
        {"why 'f(a, b)' a\t", "<why><f(a, b)><a b.jlt>"},
        {"why Base.:+ a\t", "<why><Base.:+><a b.jlt>"},
    };
    assert_completions(_i, examples, COUNT(examples));
    ck_assert_int_ne(access("ran", F_OK), 0);
}

LOOP_TEST(the_recorded_command_is_completed_as_a_command, SHELLS) {
    test_output("touch 'my script.py' build.sh && chmod +x build.sh");
    static const example examples[] = {
        {"record -- sha256s\t", "<record><--><sha256sum>"},
        {"record --quiet sha256s\t", "<record><--quiet><sha256sum>"},
        {"trace slow 5 -- sha256s\t", "<trace><slow><5><--><sha256sum>"},
        {"record -- ./bu\t", "<record><--><./build.sh>"},
        {"record --csv=x -- unknown my\t", "<record><--csv=x><--><unknown><my script.py>"},
        {"record -- unknown --qui\t", "<record><--><unknown><--qui>"},
        {"record unknown --qui\t", "<record><unknown><--qui>"},
        /* Plain bash has no way to ask for another command's completions. */
        {"record --csv=x -- recorded o\t", "<record><--csv=x><--><recorded><own-word>"},
        {"record recorded o\t", "<record><recorded><own-word>"},
    };
    assert_completions(_i, examples, COUNT(examples) - (_i == BASH ? 2 : 0));
}

LOOP_TEST(every_match_is_offered_and_no_other, SHELLS) {
    static const example examples[] = {
        {"r" ALL, "<record><report><run>"},
        {"run -O" ALL, "<run><-O0><-O1><-O2><-O3>"},
        {"report --by s" ALL, "<report><--by><statement><step><subsystem>"},
    };
    assert_completions(_i, examples, COUNT(examples));
}
