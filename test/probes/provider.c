/* The provider as other tools see it: readelf, gdb, make and the D scripts. */
#include "probes/tracing.h"

#include <string.h>

#define PROBES TEST_SOURCE_DIR "/probes"

static char *declared_probes(void) {
    return test_output("sed -n 's/^ *probe \\([a-z_]*\\)(.*/\\1/p' " PROBES "/uprobes.d | sort");
}

PROBE_TEST(every_probe_has_one_semaphore_of_its_own) {
    test_need_program("readelf");
    static const char *const files[] = {LIBRARY, TEST_JLT};
    for (int i = 0; i < 2; i++) {
        /* A line "NAME SEMAPHORE" for each distinct pair, however many sites a probe has. */
        test_output("readelf -n %s | awk '/Provider:/ {p = $2} /Name:/ {n = $2} "
                    "/Semaphore:/ && p == \"julia\" {print n, $NF}' | sort -u >pairs",
                    files[i]);
        ck_assert_str_eq(test_output("cut -d' ' -f1 pairs | sort"), declared_probes());
        ck_assert_str_eq(test_output("cut -d' ' -f2 pairs | sort | uniq -d"), "");
        ck_assert_ptr_null(strstr(test_read_file("pairs"), " 0x0000000000000000"));
    }
}
END_TEST

PROBE_TEST(gdb_stops_at_a_compile_and_reads_its_name) {
    test_need_program("gdb");
    /* LeakSanitizer does not work under ptrace. */
    char *out = test_output("ASAN_OPTIONS=detect_leaks=0 gdb -batch -nx "
                            "-ex 'set breakpoint pending on' "
                            "-ex 'break -probe-stap julia:compile__start' -ex run "
                            "-ex 'printf \"name=%%s\\n\", $_probe_arg0' -ex continue "
                            "--args " HOST " compile 'square(Int64)' 1");
    test_assert_contains(out, "name=square(Int64)\n");
    test_assert_contains(out, "exited normally");
}
END_TEST

/* Builds in a copy of the tree, and returns the steps taken. */
static char *make_in_copy(void) {
    return test_output("env -u MAKEFLAGS -u MAKELEVEL make BUILD=build SANITIZE= CFLAGS=-O0 "
                       "WITH_LLVM=0 "
                       "build/lib/libjl_timing.so build/obj/src/launch/trace/scripts.o");
}

PROBE_TEST(editing_a_probe_file_rebuilds_what_depends_on_it) {
    test_output("for f in Makefile Make.inc mk packaging probes src; do cp -R " TEST_SOURCE_DIR
                "/$f .; done");
    make_in_copy();
    ck_assert_ptr_null(strstr(make_in_copy(), "  CC  "));

    test_output("sed -i 's/^};/probe just__added(int);};/' probes/uprobes.d");
    char *steps = make_in_copy();
    test_assert_contains(steps, "CC      build/obj/src/jl_timing/");
    test_assert_contains(test_read_file("build/gen/uprobes.h"), "JULIA_JUST_ADDED");
    test_output("nm build/lib/libjl_timing.so | grep julia_just__added_semaphore");

    test_output("echo '// just added' >>probes/slow.bt");
    make_in_copy();
    test_output("grep '// just added' build/obj/src/launch/trace/scripts.o");
}
END_TEST

TEST(d_scripts_mirror_the_bpftrace_scripts_and_name_real_probes) {
    ck_assert_str_eq(test_output("basename -s .d " PROBES "/*.d | grep -vx uprobes"),
                     test_output("basename -s .bt " PROBES "/*.bt"));
    char *declared = test_format("\n%s", declared_probes());
    char *used = test_output("grep -ho '[^ ]*:::[^ ]*' " PROBES "/*.d | sed 's/-/__/'");
    ck_assert_uint_ge(occurrences(used, "\n"), 4);
    for (char *probe; (probe = strsep(&used, "\n")) && *probe;) {
        /* On Linux, a provider that comes from ELF notes takes a process id and no wildcard. */
        static const char provider[] = "julia$target:::";
        ck_assert_msg(strncmp(probe, provider, strlen(provider)) == 0, "wrong provider: %s", probe);
        test_assert_contains(declared, test_format("\n%s\n", probe + strlen(provider)));
    }
}
END_TEST

TEST(d_scripts_give_command_lines_that_set_the_target) {
    char *names = test_output("basename -a " PROBES "/*.d | grep -vx uprobes.d");
    ck_assert_uint_ge(occurrences(names, "\n"), 4);
    for (char *name; (name = strsep(&names, "\n")) && *name;) {
        char *text = test_read_file(test_format(PROBES "/%s", name));
        const char *options = strstr(text, "\n#define") ? "-Cs" : "-s";
        test_assert_contains(text, test_format("#!/usr/sbin/dtrace %s\n", options));
        test_assert_contains(text, test_format(" /usr/sbin/dtrace %s %s -p ", options, name));
        test_assert_contains(text, test_format(" /usr/sbin/dtrace %s %s -c ", options, name));
        ck_assert_msg(!strstr(text, "zdefs"), "%s would match nothing in silence", name);
    }
}
END_TEST
