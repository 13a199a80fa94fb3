#include "perf/recording.h"

#include <stdlib.h>
#include <string.h>

void need_perf(void) {
    test_need_program("perf");
    if (test_run("perf stat -e cpu-clock:u true").status != 0)
        test_skip("perf may not record here: see kernel.perf_event_paranoid");
}

char *record(const char *options, const char *command) {
    need_perf();
    return test_output("JL_TIMING_PERF=jitdump " PERF_RECORD " -k 1 %s %s -- %s",
                       strstr(options, "-g") ? "" : "--all-user", options, command);
}

void inject(void) {
    test_output(PERF " inject --jit -i perf.data -o jitted.data");
}

char *perf_report(const char *file, const char *keys) {
    return test_output(PERF " report -i %s --stdio -q --no-children -g none -F sample,%s "
                            "--sort %s >report && "
                            "sed -E '/^$/d; s/^ +//; s/ +$//; s/ +(\\[[.k]\\] )?/ /' report",
                       file, keys, keys);
}

long count_of(const char *lines, const char *name) {
    const char *at = strstr(lines, test_format(" %s\n", name));
    while (at && at > lines && at[-1] != '\n')
        at--;
    return at ? strtol(at, NULL, 10) : 0;
}

char *annotate(const char *options, const char *expression) {
    test_need_program("python3");
    test_write_file("ask.py", test_format("import json\n"
                                          "globals().update(json.load(open('answer.json')))\n"
                                          "v = %s\n"
                                          "print(*(v if type(v) is list else [v]), sep='\\n')\n",
                                          expression));
    if (options)
        test_output(TEST_JLT " annotate --format json %s >answer.json 2>notes", options);
    return test_output("python3 -I -S ask.py");
}

char *annotated_symbols(const char *file) {
    return annotate(file, "['%(samples)d %(symbol)s' % s for s in symbols]");
}

void assert_refused(const char *words, const char *message) {
    test_result result = test_run(TEST_JLT " %s", words);
    test_assert_contains(result.err, message);
    ck_assert_int_eq(result.status, 1);
    ck_assert_str_eq(result.out, "");
}
