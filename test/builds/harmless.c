/* A recorded build gives the same bytes, output and status. */
#include "builds/build.h"

/* Runs the command plainly and then recorded. It may make the file `out`. */
static test_result assert_unchanged(const char *command) {
    test_write_file("command", command);
    test_result plain = test_run("sh command");
    test_output("touch out && mv out plain");
    test_result recorded = test_run(RECORD "sh -c 'sh command 2>errors' 2>said");
    ck_assert_int_eq(recorded.status, plain.status);
    ck_assert_str_eq(recorded.out, plain.out);
    ck_assert_str_eq(test_read_file("errors"), plain.err);
    test_output("touch out && cmp out plain");
    return recorded;
}

TIMING_LOOP_TEST(each_clang_gives_the_same_object_and_diagnostics, CLANGS) {
    build_write_sources();
    const char *clang = build_clang(_i);
    ck_assert_int_eq(
        assert_unchanged(test_format("%s -O2 -g -Wall -Werror -include map -c a.cpp -o out", clang))
            .status,
        0);
    ck_assert_int_gt(build_count("LLVM_OPT", "InstCombinePass"), 0);
    test_write_file("bad.cpp", "#include \"twice.h\"\nint f() { int unused; return twice(&f); }\n");
    ck_assert_int_eq(
        assert_unchanged(test_format("%s -Wall -Werror -c bad.cpp -o out", clang)).status, 1);
    ck_assert_str_eq(build_sql("SELECT * FROM missing"), "");
}

TIMING_LOOP_TEST(other_uses_of_clang_are_unchanged, 9) {
    static const char *const commands[] = {
        "clang++-22 -O2 -flto -fuse-ld=bfd a.cpp -o out && ./out",
        "clang++-22 -O1 -fsanitize=address,undefined a.cpp -o out && ./out",
        "clang++-22 --version && clang++-22 -print-search-dirs && clang++-22 -E a.cpp",
        "echo 'int main() {}' | clang-22 -x c - -o out && ./out",
        "echo '#include <absent.h>' | clang-22 -x c -c - -o out",
        "clang++-22 -O2 -S -emit-llvm -fno-integrated-cc1 a.cpp -o -",
        "clang++-22 -x c++-header twice.h -o h.pch && clang++-22 -include-pch h.pch -fsyntax-only "
        "inner.h",
        "echo '-c \"a.cpp\" -o out' >'my flags' && clang++-22 '@my flags'",
        "echo '#pragma clang __debug llvm_fatal_error' >b.c; clang-22 -fno-crash-diagnostics -c "
        "b.c 2>&-"};
    build_write_sources();
    build_clang(CLANGS - 1);
    assert_unchanged(commands[_i]);
    if (strchr(commands[_i], '@'))
        ck_assert_str_eq(build_sql("SELECT value FROM facts WHERE key = 'unit'"), "a.cpp\n");
}

TIMING_TEST(rustc_gives_the_same_program) {
    build_write_sources();
    test_need_program("rustc");
    ck_assert_str_eq(assert_unchanged("rustc -O -g main.rs -o out && ./out").out, "2 2\n");
}

TIMING_TEST(a_parallel_make_through_ccache_has_each_unit_once) {
    build_write_sources();
    test_need_program("ccache");
    test_write_file("Makefile", "out: a.o sub/b.o; clang++-22 $^ -o $@\n"
                                "%.o: %.cpp; ccache clang++-22 -O1 -MD -MF $@.d -c $< -o $@\n");
    test_output("mkdir sub");
    test_write_file("sub/b.cpp",
                    "#include \"../twice.h\"\nint other(int n) { return twice(n); }\n");
    test_output("unset MAKEFLAGS; CCACHE_DIR=$PWD/cache " RECORD "make -j2");
    ck_assert_str_eq(build_sql("SELECT value FROM facts WHERE key = 'unit' ORDER BY 1"),
                     "a.cpp\nsub/b.cpp\n");
    ck_assert_str_eq(
        build_sql("SELECT count FROM timings WHERE zone = 'Source' AND file LIKE '%/inner.h'"),
        "2\n");
}

TIMING_TEST(cargo_has_each_crate_and_none_of_its_questions) {
    build_write_sources();
    test_need_program("cargo");
    test_write_file("Cargo.toml",
                    "[package]\nname = \"app\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"
                    "[[bin]]\nname = \"app\"\npath = \"main.rs\"\n");
    test_write_file("build.rs", "fn main() {}\n");
    test_output("unset MAKEFLAGS; " RECORD "cargo build --offline --release");
    ck_assert_str_eq(build_sql("SELECT instance FROM timings WHERE zone = 'rustc' ORDER BY 1"),
                     "[module app]\n[module build_script_build of app]\n");
}

TIMING_TEST(a_clang_with_an_unknown_llvm_is_left_alone_with_a_note) {
    test_write_file("llvm.c", "void LLVMGetValueName2(void) {}\n");
    test_write_file("main.c", "int main(void) { return 5; }\n");
    test_output("gcc -shared -fPIC llvm.c -o libLLVM-77.so && gcc main.c -Wl,--no-as-needed "
                "./libLLVM-77.so -o clang-77");
    ck_assert_int_eq(assert_unchanged("./clang-77 -c main.c").status, 5);
    ck_assert_str_eq(build_sql("SELECT instance, zone FROM timings"), "[module main.c],compile\n");
    test_assert_contains(test_output(TEST_JLT " report p.jlt | tr -s ' \\n' ' '"),
                         "jl_timing does not know this LLVM");
}

TIMING_TEST(diff_says_that_a_faster_build_has_failed) {
    build_write_sources();
    test_output(RECORD "%s -c a.cpp && mv p.jlt old.jlt", build_clang(CLANGS - 1));
    ck_assert_int_eq(test_run(RECORD "%s -c a.cpp -Dint=", build_clang(CLANGS - 1)).status, 1);
    ck_assert_str_eq(
        test_run(TEST_JLT " diff old.jlt p.jlt").err,
        "jlt: p.jlt: its command failed with status 1, and so may have done less work\n");
}

TIMING_TEST(a_sanitized_program_runs_with_options_of_its_own) {
    test_write_file("a.c", "int main(void) { return 3; }\n");
    test_output("gcc -fsanitize=address a.c -o checked");
    ck_assert_int_eq(assert_unchanged("ASAN_OPTIONS=detect_leaks=0 ./checked").status, 3);
}

TIMING_TEST(a_program_with_a_seccomp_filter_is_not_made_to_break_it) {
    test_write_file("a.c", "#include <linux/filter.h>\n#include <linux/seccomp.h>\n"
                           "#include <sys/prctl.h>\n#include <sys/syscall.h>\n#include <unistd.h>\n"
                           "int main(void) {\n"
                           "    struct sock_filter no_open[] = {\n"
                           "        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),\n"
                           "        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 1),\n"
                           "        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),\n"
                           "        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};\n"
                           "    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);\n"
                           "    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0,\n"
                           "                   &(struct sock_fprog){4, no_open}) ? 1 : 3;\n"
                           "}\n");
    test_output("gcc a.c -o confined");
    ck_assert_int_lt(assert_unchanged("./confined").status, 128);
}

TIMING_TEST(a_timed_compiler_has_its_status_and_no_value_of_an_option_as_its_unit) {
    test_write_file("a.c", "#error no\n");
    test_write_file("b.c", "");
    test_run(RECORD "sh -c 'clang-22 -c a.c -D KEY=secret.c -iquote b.c; true'");
    ck_assert_str_eq(
        build_sql("SELECT value, exit_status FROM facts JOIN runs USING (run) WHERE key = 'unit'"),
        "a.c,1\n");
}

TIMING_TEST(a_build_that_is_up_to_date_is_a_result) {
    test_write_file("Makefile", "all:\n");
    test_result result = test_run("unset MAKEFLAGS; " RECORD "make -s");
    ck_assert_int_eq(result.status, 0);
    ck_assert_str_eq(result.err, "");
    test_assert_contains(test_output(TEST_JLT " report --by step p.jlt"), "in 1 step.");
}
