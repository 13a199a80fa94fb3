/* jlt doctor: samples a short loop with perf, and attaches bpftrace to jlt's own probes. */
#include "cli/doctor.h"

#include "annotate/samples.h"
#include "launch/perf_tool.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BUSY_LOOP "i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done"

typedef struct command_with_tool {
    const char *tool;
    const char *const *words;
} command_with_tool;

/* jlt looks for perf and bpftrace on PATH, and the user may have named another. */
static void put_first_on_path(const char *tool) {
    char *folders;
    if (asprintf(&folders, "%.*s:%s", (int)(basename(tool) - tool), tool, getenv("PATH") ?: "") >=
        0) {
        setenv("PATH", folders, 1);
        free(folders);
    }
}

static int execute(void *context) {
    const command_with_tool *command = context;
    put_first_on_path(command->tool);
    execv(command->words[0], (char **)command->words);
    return 1;
}

static bool run_with_tool(doctor_check *check, const char *const *words) {
    return jlt_trial_call(&check->trial, execute,
                          &(command_with_tool){check->program->path, words});
}

static int count_samples(void *perf) {
    put_first_on_path(perf);
    jlt_samples samples;
    bool read = jlt_samples_read("perf.data", NULL, &samples);
    if (read)
        printf("%" PRIu64 "\n", samples.count);
    else
        puts(samples.error);
    jlt_samples_clear(&samples);
    return !read;
}

/* Returns whether that keeps users from sampling. */
static bool say_paranoia(doctor_check *check) {
    long level;
    if (jlt_perf_paranoia(&level))
        doctor_say(check, DOCTOR_OK, "kernel.perf_event_paranoid is %ld%s.", level,
                   level == 2 ? ", so only root sees the kernel" : "");
    return level > 2;
}

static void say_not_permitted(doctor_check *check) {
    doctor_say(check, DOCTOR_UNAVAILABLE, "It is not permitted to take samples.");
    if (say_paranoia(check)) {
        check->advice = "To let users sample their own programs:";
        snprintf(check->command, sizeof check->command, "sudo sysctl kernel.perf_event_paranoid=2");
    } else {
        check->advice = "That setting allows it, so a container or a security policy is in the "
                        "way: ask for CAP_PERFMON.";
    }
}

void doctor_perf(doctor_check *check) {
    if (!doctor_ask_version(check))
        return;
    const jlt_trial_result *last = &check->trial.last;
    if (run_with_tool(check, DOCTOR_WORDS(check->jlt, "record", "--quiet", "--perf-dir", ".", "--",
                                          "/bin/sh", "-c", BUSY_LOOP))) {
        if (!jlt_trial_call(&check->trial, count_samples, (void *)check->program->path))
            doctor_say_failure(check, "Reading its samples");
        else if (strtoull(last->output, NULL, 10) == 0)
            doctor_say(check, DOCTOR_FAILED, "It ran, but took no sample of a busy loop.");
        else
            doctor_say(check, DOCTOR_OK, "It takes samples, for 'jlt record --perf'.");
        say_paranoia(check);
    } else if (strstr(last->output, "perf is not permitted")) {
        say_not_permitted(check);
    } else {
        doctor_say_failure(check, "'jlt record --perf'");
    }
}

void doctor_bpftrace(doctor_check *check) {
    if (!doctor_ask_version(check))
        return;
    const char *said = check->trial.last.output;
    if (!JLT_WITH_DTRACE) {
        doctor_say(check, DOCTOR_UNAVAILABLE, "This build of jl_timing has no probes.");
        check->advice = "For 'jlt trace', build it with WITH_DTRACE=1.";
    } else if (run_with_tool(check, DOCTOR_WORDS(check->jlt, "trace", "passes", "--", check->jlt,
                                                 "--version"))) {
        doctor_say(check, DOCTOR_OK, "It attaches to the built-in probes, for 'jlt trace'.");
    } else if (strstr(said, "tracing needs root")) {
        doctor_say(check, DOCTOR_UNAVAILABLE, "The probes are built in, but tracing needs root.");
        check->advice = "Run 'jlt trace' with sudo.";
    } else if (strstr(said, "tracing needs bpftrace")) {
        const char *need = strstr(said, "needs bpftrace");
        doctor_say(check, DOCTOR_UNAVAILABLE, "It is too old: 'jlt trace' %.*s.",
                   (int)strcspn(need, ",\n"), need);
    } else {
        doctor_say_failure(check, "'jlt trace'");
        if (strstr(said, "not permitted") || strstr(said, "Permission denied")) {
            check->status = DOCTOR_UNAVAILABLE;
            check->advice =
                "In a container, root also needs CAP_BPF, CAP_PERFMON and CAP_SYS_ADMIN.";
        }
    }
}
