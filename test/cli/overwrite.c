/* A slip of the shell's glob destroys no file. */
#include "support/test.h"

#define PROFILE TEST_SOURCE_DIR "/test/recorder/fixtures/v1.jlt"
#define TRACE TEST_SOURCE_DIR "/test/import/fixtures/clang22.json"

static void make_files(void) {
    test_output(
        "mkdir in && cd in && for i in 1 2; do echo 'define void @f() { ret void }' >$i.ll && "
        "echo 'println(1)' >$i.jl && cp " PROFILE " r$i.jlt && cp " TRACE " $i.json && "
        "gzip <$i.json >$i.json.gz && " TEST_LLVM_BINDIR "/llvm-as $i.ll -o $i.bc && "
        "cp $i.bc bitcode$i && cp r$i.jlt profile$i && cp /bin/true program$i; done && "
        "ln -s 1.jl link && chmod -R u+w . && cp -a . ../before");
}

static const char *const slips[][2] = {
    {"opt --csv *.ll", "1.ll: refusing to overwrite LLVM IR"},
    {"opt --profile *.bc", "1.bc: refusing to overwrite LLVM IR"},
    {"opt -o bitcode? --csv 1.ll", "LLVM IR"},
    {"opt -o *.ll", "LLVM IR"},
    {"opt --no-timing -o program1 1.ll", "a program"},
    {"run --profile *.jl", "1.jl: refusing to overwrite a program"},
    {"run --csv link 2.jl", "a program"},
    {"export --format html -o r?.jlt", "r1.jlt: refusing to overwrite a profile"},
    {"export --format sqlite -o profile?", "a profile"},
    {"export --format chrome -o *.json", "a trace"},
    {"export --format pprof -o *.gz", "a compressed input"},
    {"record --csv r1.jlt -- true", "a profile"},
    {"record --profile 1.jl -- true", "a program"},
};

LLVM_LOOP_TEST(a_file_of_another_kind_is_not_replaced, sizeof slips / sizeof *slips) {
    make_files();
    test_result result = test_run("cd in && " TEST_JLT " %s", slips[_i][0]);
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, slips[_i][1]);
    test_output("diff -r in before");
}

static const char *const repeats[] = {
    "opt --csv t.csv --profile p.jlt -o a.o 1.ll",
    "opt --emit ll -o out.ll 1.ll",
    "opt --emit bc -o out.bc 1.ll",
    "record --csv t.csv --profile p.jlt -- true",
    "export --format chrome -o out.json r1.jlt",
    "export --format pprof -o out.pb.gz r1.jlt",
    "export --format sqlite -o out.db r1.jlt",
    "export --format html -o out.html r1.jlt",
};

LLVM_TIMING_LOOP_TEST(a_command_replaces_its_own_earlier_result, sizeof repeats / sizeof *repeats) {
    make_files();
    test_output("cd in && " TEST_JLT " %1$s && " TEST_JLT " %1$s", repeats[_i]);
}
