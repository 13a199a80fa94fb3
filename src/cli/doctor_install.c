/* jlt doctor: the parts of jl_timing itself, and its clock. */
#include "cli/doctor.h"

#include "analysis/text_table.h"
#include "jl_timing/clock.h"
#include "launch/preload.h"
#include "llvm_plugin/plugin.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INSTALL_AGAIN                                                                              \
    "Install jl_timing again, and keep its folders together; a link to jlt will do."

static int load(void *path) {
    if (dlopen(path, RTLD_NOW))
        return 0;
    puts(dlerror());
    return 1;
}

void doctor_hooks(doctor_check *check) {
#ifdef JL_TIMING_DISABLE
    doctor_say(check, DOCTOR_FAILED, "This build has no timing (WITH_TIMING=0).");
#endif
    static const char *const libraries[] = {JLT_PRELOAD_STUB, JLT_HOOKS_LIBRARY};
    for (size_t i = 0; i < 2 && check->status == DOCTOR_OK; i++)
        if (!jlt_library_path(libraries[i], check->path))
            doctor_say(check, DOCTOR_FAILED, "Cannot read %s: %s.", check->path, strerror(errno));
        else if (!jlt_trial_call(&check->trial, load, check->path))
            doctor_say_failure(check, "Loading them");
    snprintf(check->version, sizeof check->version, JLT_VERSION);
    if (check->status == DOCTOR_OK)
        doctor_say(check, DOCTOR_OK, "The libraries for 'jlt record' load.");
    else
        check->advice = INSTALL_AGAIN;
}

void doctor_llvm(doctor_check *check) {
    if (!jlt_library_path(JLT_PLUGIN_FILE, check->path)) {
        *check->path = '\0';
        doctor_say(check, DOCTOR_UNAVAILABLE,
                   "Not installed. Only 'jlt run', 'jlt opt' and disassembly need it.");
        check->advice =
            "For those, install the Debian package jl-timing-llvm, or build with WITH_LLVM=1.";
    } else if (!doctor_write(check, "f.jl", "f(x) = 3 * x + 1\nprintln(f(2))\n")) {
        return;
    } else if (!jlt_trial_run(&check->trial, DOCTOR_WORDS(check->jlt, "run", "--quiet", "f.jl"))) {
        doctor_say_failure(check, "'jlt run'");
    } else {
        doctor_say(check, DOCTOR_OK, "'jlt run' compiles and runs a program.");
    }
}

/* In an installation, or in a clone, whose build folder may be nested. */
static bool find_package(const char *jlt, char folder[PATH_MAX]) {
    static const char *const places[] = {"../share/jl_timing/julia", "../../julia",
                                         "../../../julia"};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        char path[PATH_MAX + 64];
        int size = snprintf(path, sizeof path, "%.*s%s/JLTiming", (int)(basename(jlt) - jlt), jlt,
                            places[i]);
        if (!realpath(path, folder))
            continue;
        snprintf(path + size, sizeof path - (size_t)size, "/src/JLTiming.jl");
        if (access(path, R_OK) == 0)
            return true;
    }
    *folder = '\0';
    return false;
}

/* It is not loaded here, since Julia would precompile it into the user's depot. */
void doctor_package(doctor_check *check) {
    if (!find_package(check->jlt, check->path)) {
        doctor_say(check, DOCTOR_UNAVAILABLE, "The Julia package is not installed beside jlt.");
        check->advice = INSTALL_AGAIN;
        return;
    }
    doctor_say(check, DOCTOR_OK, "The Julia package is installed.");
    check->advice = "For @record in the REPL, run this in Julia:";
    char escaped[2 * PATH_MAX], *to = escaped;
    for (const char *from = check->path; from < basename(check->path) - 1; *to++ = *from++)
        if (strchr("\\\"$", *from))
            *to++ = '\\';
    *to = '\0';
    snprintf(check->command, sizeof check->command, "push!(LOAD_PATH, \"%.*s\"); using JLTiming",
             PATH_MAX, escaped);
}

/* ---- The clock ----------------------------------------------------------------------------- */

enum { READS = 1000, ROUNDS = 20, MOST_ROUNDS = 20000, SLOW_READ_NS = 200, COARSE_NS = 1000 };

/* The least of several rounds, so that other work on the machine does no harm. */
static void measure_clock(uint64_t *step, uint64_t *cost) {
    *step = *cost = UINT64_MAX;
    uint64_t start = jlt_now(), reads = 0;
    for (int round = 0; round < ROUNDS || (*step == UINT64_MAX && round < MOST_ROUNDS); round++) {
        uint64_t first = jlt_now(), last = first;
        for (int i = 0; i < READS; i++, reads++) {
            uint64_t now = jlt_now();
            if (now > last && now - last < *step)
                *step = now - last;
            last = now;
        }
        /* A coarse clock sees only whole steps, so it needs all the rounds as one. */
        uint64_t each = *step > COARSE_NS ? (last - start) / reads : (last - first) / READS;
        if (each < *cost || *step > COARSE_NS)
            *cost = each;
    }
}

void doctor_clock(doctor_check *check) {
    uint64_t step, cost;
    measure_clock(&step, &cost);
    bool is_counter = jlt_clock_is_cycles();
    doctor_say(check, DOCTOR_OK, "%s (%s). A read takes %s, and it resolves %s or less.",
               is_counter ? "The CPU's counter" : "The kernel's clock", jlt_clock_name(),
               jlt_figure_time(cost).text, jlt_figure_time(step).text);
    if (cost > SLOW_READ_NS)
        doctor_say(check, DOCTOR_LIMITED,
                   "Each block reads it twice, so short passes look longer.");
    else if (step > COARSE_NS)
        doctor_say(check, DOCTOR_LIMITED, "Only sums of many short passes can be trusted.");
    else if (!is_counter)
        doctor_say(check, DOCTOR_OK, "Recording costs a little more than with the CPU's counter.");
    const char *chosen = getenv("JL_TIMING_CLOCK");
    if (!is_counter && chosen && strcmp(chosen, "monotonic") == 0)
        check->advice = "JL_TIMING_CLOCK asks for this one.";
    else if (check->status != DOCTOR_OK)
        check->advice = "Look for a better source in /sys/devices/system/clocksource/clocksource0.";
}
