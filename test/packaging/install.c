/* `make install` and `make uninstall`, from the build under test. */
#include "jl_timing/jl_timing.h"
#include "support/test.h"

#if JLT_WITH_LLVM
#define WITH_LLVM "WITH_LLVM=1 "
#define LLVM_LIBRARIES                                                                             \
    " libjl_timing_llvm.a libjl_timing_llvm.so libjl_timing_llvm.so.0 "                            \
    "libjl_timing_llvm.so." JLT_VERSION
#else
#define WITH_LLVM "WITH_LLVM=0 "
#define LLVM_LIBRARIES ""
#endif

/* -o all keeps the build as it is, whatever its configuration. */
#define MAKE                                                                                       \
    "env -u MAKEFLAGS -u PREFIX -u LIBDIR -u DESTDIR make -s -o all -C '" TEST_SOURCE_DIR          \
    "' BUILD=\"$(realpath --relative-to='" TEST_SOURCE_DIR "' '" TEST_BUILD_DIR "')\" " WITH_LLVM

/* This check of clang's reads the bytes before compiled code, which may not be mapped. */
#ifdef __clang__
#define CC TEST_CC " -fno-sanitize=function"
#else
#define CC TEST_CC
#endif

LLVM_TIMING_TEST(an_installation_runs_jlt_and_builds_the_examples) {
    test_output(MAKE "install PREFIX=\"$PWD/my prefix\"");
    test_output("CC='" CC "' '" TEST_SOURCE_DIR "/test/packaging/use-installed' "
                "\"$PWD/my prefix\"");
}

TEST(a_staged_installation_names_its_final_place) {
    test_output("umask 077; " MAKE
                "install DESTDIR=\"$PWD/a stage\" PREFIX=/opt/t LIBDIR=/opt/t/lib/multi");
    ck_assert_str_eq(test_output("cd 'a stage/opt/t' && LC_ALL=C ls lib/multi | xargs"),
                     "libjl_timing.a libjl_timing.so libjl_timing.so.0 "
                     "libjl_timing.so." JLT_VERSION LLVM_LIBRARIES " pkgconfig\n");
    test_output("cd 'a stage/opt/t' && ls share/man/man1/jlt.1 share/jl_timing/probes/slow.bt "
                "share/jl_timing/probes/slow.d share/doc/jl_timing/examples/solvers.budget");
    ck_assert_str_eq(test_output("PKG_CONFIG_PATH='a stage/opt/t/lib/multi/pkgconfig' "
                                 "pkg-config --cflags --libs jl_timing | xargs"),
                     "-I/opt/t/include -L/opt/t/lib/multi -ljl_timing\n");
    ck_assert_str_eq(test_output("find 'a stage' -xtype l -o ! -perm -o+r -o -lname '/*'"), "");
}

static const char *const odd_folders[] = {"two  spaces", "it's", "a&b|c;d", "a#b,c", "caf\xc3\xa9"};

LOOP_TEST(pkg_config_gives_back_an_odd_folder, sizeof odd_folders / sizeof *odd_folders) {
    const char *odd = odd_folders[_i];
    test_output(MAKE "install DESTDIR=\"$PWD\" PREFIX=\"/p/%s\" LIBDIR=\"/l/%s\"", odd, odd);
    test_output("cp \"l/%s/pkgconfig/jl_timing.pc\" .", odd);
    ck_assert_str_eq(test_output("eval \"set -- $(pkg-config --cflags --libs ./jl_timing.pc)\"; "
                                 "printf '%%s\\n' \"$@\""),
                     test_format("-I/p/%s/include\n-L/l/%s\n-ljl_timing\n", odd, odd));
}

TEST(uninstall_removes_what_was_installed_and_nothing_else) {
    test_output("mkdir -p 'a b/lib' 'a b/share/jl_timing/probes' && touch a 'a b/lib/libother.so' "
                "'a b/share/jl_timing/probes/mine.bt'");
    for (int i = 0; i < 2; i++)
        test_output(MAKE "install PREFIX=\"$PWD/a b\"");
    for (int i = 0; i < 2; i++)
        test_output(MAKE "uninstall PREFIX=\"$PWD/a b\"");
    ck_assert_str_eq(test_output("find a 'a b' ! -type d -o -name jl_timing | LC_ALL=C sort"),
                     "a\na b/lib/libother.so\na b/share/jl_timing\n"
                     "a b/share/jl_timing/probes/mine.bt\n");
}

TEST(a_relative_prefix_is_refused) {
    test_result result = test_run(MAKE "install DESTDIR=\"$PWD/stage\" PREFIX='~/local'");
    ck_assert_int_ne(result.status, 0);
    test_assert_contains(result.err, "PREFIX=~/local is not an absolute path");
    test_output("test ! -e stage && test ! -e 'stage~'");
}
