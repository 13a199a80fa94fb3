/* The check that keeps the binary tarball's promise: glibc alone, and no newer one than it says. */
#include "support/test.h"

#define CHECK TEST_SOURCE_DIR "/scripts/check-portable"

/* Without the sanitizers of TEST_CC, whose runtime would be one more need. */
static void link_library(const char *name, const char *call, const char *libraries) {
    test_write_file("f.c", test_format("#include <unistd.h>\nvoid f(void) { %s; }\n", call));
    test_output("mkdir -p 'a b' && cc -D_GNU_SOURCE -shared -fPIC f.c -Wl,--no-as-needed %s "
                "-o 'a b/%s'",
                libraries, name);
}

TEST(a_symbol_of_a_newer_glibc_is_not_portable) {
    link_library("libnew.so", "gettid()", "");
    test_output(CHECK " 'a b' 2.30");
    test_result result = test_run(CHECK " 'a b' 2.4");
    ck_assert_int_eq(result.status, 1);
    ck_assert_str_eq(result.err, "./libnew.so needs glibc 2.30, which is newer than 2.4\n");
}

TEST(a_library_must_be_bundled_to_be_portable) {
    link_library("libuser.so", "", "-lz -lm");
    test_result result = test_run(CHECK " 'a b' 2.34");
    ck_assert_int_eq(result.status, 1);
    ck_assert_str_eq(result.err, "./libuser.so needs libz.so.1, which is not bundled\n");
    link_library("libz.so.1", "", "");
    test_output(CHECK " 'a b' 2.34");
}

TEST(only_the_hooks_may_count_on_the_hosts_unwinder) {
    link_library("libjl_timing_hooks.so", "", "-lgcc_s");
    test_output(CHECK " 'a b' 2.34");
    link_library("libjl_timing.so", "", "-lgcc_s");
    test_assert_contains(test_run(CHECK " 'a b' 2.34").err, "libjl_timing.so needs libgcc_s.so.1");
}
