/* Deciding which hooks are safe in this Julia, and saying what they leave out. */
#include "hooks/entry_points.h"
#include "hooks/julia/ccalls.h"
#include "hooks/julia/compile_total.h"
#include "hooks/julia/dispatch.h"
#include "hooks/julia/frames.h"
#include "hooks/julia/hooks.h"
#include "hooks/julia/host.h"
#include "hooks/julia/invalidation.h"
#include "hooks/julia/self_test/self_test.h"
#include "hooks/julia/source.h"
#include "hooks/julia/startup.h"

#include <limits.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_uint fired;
static unsigned expected;
static pid_t attached_in;

void hooks_fired(hook_group group) {
    if (!(atomic_load_explicit(&fired, memory_order_relaxed) & 1U << group))
        fired |= 1U << group;
}

/* A Julia that does not say what it is gets the newest hooks, as a guess. */
static julia_release identify(void) {
    int (*major)(void), (*minor)(void);
    const char *(*text)(void);
    const elf_import imports[] = {
        {"jl_ver_major", &major}, {"jl_ver_minor", &minor}, {"jl_ver_string", &text}};
    julia_release release = {.major = INT_MAX, .text = "(unknown)"};
    if (!HOST_IMPORT(imports))
        release = (julia_release){.major = major(), .minor = minor(), .text = text()};
    release.hooks = version_of_julia(release.major, release.minor);
    return release;
}

static void install_for_julia(const julia_release *release, group_set groups, uint64_t loaded_at) {
    const julia_version *version = release->hooks;
    if (groups & GROUP(COLLECTIONS))
        compile_total_install();
    if (groups & (GROUP(INFERENCE) | GROUP(LOADING)))
        ccalls_install();
    if (groups & GROUP(INFERENCE)) {
        if (version->limits)
            host_note("Julia 1.%d %s", release->minor, version->limits);
        inference_install(version);
        expected |= 1U << HOOK_INFERENCE;
    }
    if (groups & GROUP(CODEGEN)) {
        codegen_install(version);
        expected |= 1U << HOOK_CODEGEN;
    }
    if (groups & GROUP(IMAGES))
        image_install(version);
    if (groups & GROUP(CALLERS))
        dispatch_install(version);
    if (groups & GROUP(INVALIDATION))
        invalidation_install(version);
    if (groups & GROUP(WAITING))
        waiting_install();
    if (groups & GROUP(SOURCE) && source_install(version))
        startup_install(loaded_at);
    if (groups & GROUP(PARSING))
        parsing_install(version);
    if (groups & GROUP(LOADING))
        loading_install(version);
}

static void install_for_llvm(const julia_version *version, group_set groups) {
    if (!julia_llvm.version)
        HOST_NOT_COVERED(
            "this LLVM",
            "LLVM %d is not a version that jl_timing knows. Not covered: LLVM's passes.",
            julia_llvm.major);
    else if (groups & GROUP(PASSES) && module_install(version))
        expected |= 1U << HOOK_PASSES | 1U << HOOK_BACK_END;
}

void jlt_julia_attach(uint64_t loaded_at) {
    if (cpu_lacks_hooks || !host_open()) {
        HOST_NOT_COVERED("this Julia", "Julia is not timed: %s.",
                         cpu_lacks_hooks ?: "it has not loaded libjulia-codegen");
        return;
    }
    julia_release release = identify();
    char llvm[16];
    snprintf(llvm, sizeof llvm, "%d", julia_llvm.major);
    jlt_fact_add(JLT_FACT_JULIA, release.text);
    jlt_fact_add(JLT_FACT_LLVM, llvm);

    group_set groups = self_test_choose(&release, &loaded_at);
    frames_install(groups & GROUP(COLLECTIONS));
    install_for_julia(&release, groups, loaded_at);
    install_for_llvm(release.hooks, groups);
    attached_in = getpid();
}

bool hooks_are_attached(void) {
    return attached_in != 0;
}

size_t hooks_list_silent(const char *silent[HOOK_GROUPS]) {
    static const char *const names[] = {"inference", "codegen", "IR optimisation",
                                        "machine-code generation"};
    size_t count = 0;
    for (unsigned group = 0; group < HOOK_GROUPS; group++)
        if (expected & ~fired & 1U << group)
            silent[count++] = names[group];
    return count;
}

/* This runs before the recorder's own destructor. */
__attribute__((destructor(102))) static void detach(void) {
    if (attached_in != getpid())
        return;
    frames_finish();
    self_test_finish();
    /* Any of them may rightly stay silent in a run that compiles next to nothing. */
    enum { ENOUGH_NS = 50 * 1000 * 1000 };
    if (!(fired & 1U << HOOK_CODEGEN) && compile_total_ns() < ENOUGH_NS)
        return;
    const char *names[HOOK_GROUPS];
    for (size_t i = 0, count = hooks_list_silent(names); i < count; i++)
        host_note("The hook for %s never fired: either Julia did none, or it is not covered.",
                  names[i]);
}
