/* jlt doctor on scripts that stand in for broken tools. */
#include "doctor/doctor.h"

#include <signal.h>
#include <string.h>

#define ANSWERS(text) "[ \"$1\" != --version ] || exec echo '" text "'\n"
#define CLANG ANSWERS("clang version 9.0.1")

static const struct {
    const char *name, *script, *finding;
} cases[] = {
    {"clang", "kill -SEGV $$", "failed clang: Asked for its version, it crashed (Segmentation"},
    {"clang", "echo oops >&2; exit 3", "it failed with status 3: oops"},
    {"clang", "printf '\\033[2J\\377\\0x\\nmore'",
     "failed clang: Asked for its version, it printed"},
    {"clang", "read line || exit 4", "failed with status 4."},
    {"clang", CLANG, "failed clang 9.0.1: On a tiny input, it ended well but wrote no result."},
    {"clang", CLANG "echo note; echo 'error: no cc1'; exit 1",
     "even without jlt, it failed with status 1: error: no cc1"},
    {"clang", CLANG "[ -z \"$JL_TIMING_PROFILE\" ] || kill -ABRT $$",
     "Under jlt record, it crashed (Aborted). It works without jlt"},
    {"odd", ANSWERS("odd 1.0"), "failed odd 1.0: It is not Julia, clang"},
    {"ld.lld", ANSWERS("LLD 3.1"), "unavailable ld.lld 3.1: Not tried"},
    {"rustc", "echo 'error: rustup could not choose a version'; exit 1", "rustup default stable"},
    {"julia", "echo 'ERROR: Juliaup has no channel'; exit 1", "juliaup add release"},
    {"julia", ANSWERS("julia version 1.12.0"), "failed julia 1.12.0: It cannot be timed"},
    {"perf", ANSWERS("perf version 6.1") "echo 'see perf_event_paranoid' >&2; exit 255",
     "unavailable perf 6.1: It is not permitted to take samples. kernel.perf_event_paranoid is"},
    {"perf", ANSWERS("perf version 6.1") "echo 'no such event' >&2; exit 1",
     "failed perf 6.1: 'jlt record --perf' failed with status 1: perf failed: no such event"},
    {"bpftrace", ANSWERS("bpftrace v0.9.4"),
     JLT_WITH_DTRACE ? "too old: 'jlt trace' needs bpftrace 0.17 or later." : "has no probes"},
};

TIMING_LOOP_TEST(a_broken_tool_gets_one_clear_finding, sizeof cases / sizeof *cases) {
    write_script(test_format("bin/%s", cases[_i].name), cases[_i].script);
    test_result result = test_run(DOCTOR "%s", cases[_i].name);
    ck_assert_int_eq(result.status, 1);
    ck_assert_str_eq(result.err, "");
    ck_assert_ptr_null(strchr(result.out, '\033'));
    const char *finding = strchr(unwrap(result.out), '\n') + 1;
    test_assert_contains(finding, cases[_i].finding);
    ck_assert_str_eq(strchr(finding, '\n'), "\n");
    ck_assert_str_eq(test_output("ls -A tmp"), "");
}

/* One process leaves the session, and none heeds SIGTERM. */
#define HANGS "trap '' TERM; setsid sleep 100 & echo $! $$ >$HERE/new; mv $HERE/new $HERE/ids; "

static void assert_nothing_is_left(void) {
    ck_assert_str_eq(
        test_output("ids=$(cat ids) && for id in $ids; do [ ! -e /proc/$id ] || echo $id; "
                    "done; ls -A tmp"),
        "");
}

TIMING_LOOP_TEST(a_tool_that_hangs_or_floods_is_ended_and_the_next_is_tried, 2) {
    write_script("bin/clang", _i ? CLANG HANGS "exec sleep 100" : HANGS "exec yes");
    test_result result = test_run(DOCTOR "--timeout 2");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(unwrap(result.out), "it did not end within 2 s.");
    test_assert_contains(result.out, "unavailable bpftrace");
    assert_nothing_is_left();
}

TIMING_LOOP_TEST(findings_come_at_once_and_a_signal_leaves_nothing_behind, 2) {
    int number = _i ? SIGKILL : SIGTERM;
    write_script("bin/clang", HANGS "exec sleep 100");
    test_result result =
        test_run("mkdir tmp; TMPDIR=$PWD/tmp '" TEST_JLT "' doctor bin/clang >out & "
                 "until [ -e ids ]; do sleep 0.02; done; cat out; kill -%d $!; wait $!; s=$?; "
                 "while [ %d = 1 ] && [ -n \"$(ls -A tmp)\" ]; do sleep 0.02; done; exit $s",
                 number, _i);
    ck_assert_int_eq(result.status, 128 + number);
    test_assert_contains(result.out, "hooks");
    assert_nothing_is_left();
}

/* The stand-in only makes a socket, and connects it to nothing. */
TIMING_LOOP_TEST(a_launcher_cannot_download, 2) {
    test_need_program("python3");
    write_script("bin/rustc",
                 test_format("echo $RUSTUP_AUTO_INSTALL >$HERE/asked; python3 -c 'import "
                             "socket; socket.socket(socket.%s)' 2>$HERE/said",
                             _i ? "AF_INET6" : "AF_INET"));
    ck_assert_int_eq(test_run(DOCTOR "rustc").status, 1);
    test_assert_contains(test_read_file("said"), "Network is down");
    ck_assert_str_eq(test_read_file("asked"), "0\n");
}

TIMING_TEST(any_output_and_any_name_give_valid_json) {
    test_need_program("python3");
    uint64_t seed = 19;
    for (int i = 0; i < 20; i++) {
        const char *bytes = "";
        for (int length = (int)(test_random(&seed) % 400); length--;) {
            static const char *const pieces[] = {"1.", "2", " ", "\\n", "error", "\\\"", "v"};
            uint64_t pick = test_random(&seed);
            bytes = pick % 2 ? test_format("%s\\%03o", bytes, (unsigned)(pick >> 8 & 255))
                             : test_format("%s%s", bytes, pieces[(pick >> 8) % 7]);
        }
        write_script(test_format("bin/\"%d\t", i),
                     test_format("printf '%s'; exit %d", bytes, i % 2));
    }
    ck_assert_int_eq(test_run(DOCTOR "--format json bin/* >json").status, 1);
    ck_assert_str_eq(
        test_output(
            "python3 -c 'import json; rows = json.load(open(\"json\", "
            "encoding=\"utf-8\")); print(len(rows), *sorted({r[\"status\"] for r in rows}))'"),
        "21 failed ok\n");
}
