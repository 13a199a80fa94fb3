/* jlt doctor: records a compiler or lld at work on one function. */
#include "cli/doctor.h"

#include "analysis/runs.h"
#include "jl_timing/known_names.h"

#include <string.h>

#define C_SOURCE "int f(int x) { return 3 * x + 1; }\n"

static const jlt_run *find_hooked(const jlt_dataset *dataset) {
    for (size_t i = 0; i < dataset->run_count; i++)
        if (jlt_run_fact(&dataset->runs[i], JLT_FACT_COMPILER))
            return &dataset->runs[i];
    return NULL;
}

static void judge(doctor_check *check, jlt_dataset *dataset, bool is_gcc) {
    static const char *const other_build =
        "Use a build that links a supported LLVM dynamically, as those of Debian, conda-forge and "
        "rustup do.";
    const jlt_run *run = find_hooked(dataset);
    if (!run && is_gcc) {
        doctor_say(check, DOCTOR_LIMITED,
                   "This is gcc: each compile has only its wall and CPU time.");
        check->advice = "For headers, templates and passes, build with clang.";
    } else if (!run) {
        doctor_say(check, DOCTOR_LIMITED,
                   "Each run has only its wall and CPU time: it links LLVM statically or not at "
                   "all, or a wrapper keeps the hooks out.");
        check->advice = other_build;
    } else if (jlt_run_fact(run, JLT_FACT_NOT_COVERED)) {
        doctor_say(check, DOCTOR_LIMITED, "It has LLVM %s. %s",
                   jlt_run_fact(run, "llvm") ?: "of an unknown version",
                   jlt_run_fact(run, JLT_FACT_NOTE) ?: "");
        check->advice = other_build;
    } else if (!doctor_count(dataset, "LLVM_OPT") || !doctor_count(dataset, "LLVM_EMIT")) {
        doctor_say(check, DOCTOR_FAILED, "The hooks were loaded, but missed LLVM's passes.");
        check->advice = "Please report this as a bug of jl_timing.";
    } else {
        doctor_say(check, DOCTOR_OK, "Timed: %sthe passes of LLVM %s, by function.",
                   doctor_count(dataset, "CODEGEN") ? "the front end and " : "",
                   jlt_run_fact(run, "llvm") ?: "");
    }
    if (check->program->is_cached) {
        doctor_say(check, DOCTOR_OK, "It runs through ccache, whose hits compile nothing.");
        check->advice = check->advice ?: "Record with CCACHE_DISABLE=1 to see a whole build.";
    }
    jlt_dataset_free(dataset);
}

void doctor_c_compiler(doctor_check *check) {
    if (!doctor_ask_version(check) || !doctor_write(check, "f.c", C_SOURCE))
        return;
    bool is_gcc = strstr(check->trial.last.output, "Free Software Foundation");
    jlt_dataset *dataset = doctor_record(check, DOCTOR_WORDS("-O1", "-c", "f.c", "-of.o"), "f.o");
    if (dataset)
        judge(check, dataset, is_gcc);
}

void doctor_rustc(doctor_check *check) {
    if (!doctor_ask_version(check)) {
        if (check->trial.last.status == 1 && strstr(check->trial.last.output, "rustup")) {
            check->status = DOCTOR_UNAVAILABLE;
            check->advice = "rustup has no toolchain to run. To install one:";
            snprintf(check->command, sizeof check->command, "rustup default stable");
        }
        return;
    }
    if (!doctor_write(check, "f.rs", "#[inline(never)] pub fn f(x: u32) -> u32 { x / 3 }\n"))
        return;
    jlt_dataset *dataset = doctor_record(
        check, DOCTOR_WORDS("-O", "--crate-type=lib", "--emit=obj", "-o", "f.o", "f.rs"), "f.o");
    if (dataset)
        judge(check, dataset, false);
}

/* lld cannot read the bitcode of a later LLVM, so the clang beside it goes first. */
static bool make_bitcode(doctor_check *check) {
    const char *lld = check->program->binary;
    char beside[PATH_MAX + 8], numbered[sizeof check->version + 8];
    snprintf(beside, sizeof beside, "%.*sclang", (int)(basename(lld) - lld), lld);
    snprintf(numbered, sizeof numbered, "clang-%.*s", (int)strcspn(check->version, "."),
             check->version);
    jlt_program clang;
    if ((jlt_program_find(beside, &clang) || jlt_program_find(numbered, &clang)) &&
        jlt_trial_run(&check->trial,
                      DOCTOR_WORDS(clang.path, "-O1", "-flto", "-fPIC", "-c", "f.c")))
        return true;
    doctor_say(
        check, DOCTOR_UNAVAILABLE,
        "Not tried: it runs passes only for LTO, and no clang of its version made an input.");
    return false;
}

void doctor_lld(doctor_check *check) {
    if (!doctor_ask_version(check) || !doctor_write(check, "f.c", C_SOURCE) || !make_bitcode(check))
        return;
    jlt_dataset *dataset =
        doctor_record(check, DOCTOR_WORDS("-shared", "f.o", "-o", "f.so"), "f.so");
    if (dataset)
        judge(check, dataset, false);
}
