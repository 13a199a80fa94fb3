/* The probes of a running program: collections, and its own. */
#include "probes/tracing.h"

PROBE_TEST(bpftrace_sees_collections_and_user_probes_while_the_profiler_is_off) {
    need_bpftrace();
    test_write_file(
        "s.bt", "usdt::julia:gc__begin { printf(\"begin %d\\n\", arg0); }\n"
                "usdt::julia:gc__end { printf(\"end %d %d %d %d\\n\", arg0, arg1, arg2, arg3); }\n"
                "usdt::julia:user { printf(\"user %s %ld\\n\", str(arg0), (int64)arg1); }\n");
    test_output(TRACE " ./s.bt -- " HOST " collect collect >out");
    ck_assert_str_eq(test_output("grep -E '^(begin|end|user) ' out | sort"),
                     "begin 1\nbegin 2\nend 1 700 4000 2000\nend 2 700 4000 2000\n"
                     "user balance -5\nuser balance -5\n");
}
END_TEST
