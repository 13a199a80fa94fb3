/* Deciding which hooks are safe in this Julia, and saying what they leave out. */
#include "hooks/entry_points.h"
#include "hooks/julia/ccalls.h"
#include "hooks/julia/compile_total.h"
#include "hooks/julia/dispatch.h"
#include "hooks/julia/frames.h"
#include "hooks/julia/hooks.h"
#include "hooks/julia/host.h"
#include "hooks/julia/invalidation.h"
#include "hooks/julia/source.h"
#include "hooks/julia/startup.h"

#include <stdatomic.h>
#include <unistd.h>

static atomic_uint fired;
static unsigned expected;
static pid_t attached_in;

void hooks_fired(hook_group group) {
    if (!(atomic_load_explicit(&fired, memory_order_relaxed) & 1U << group))
        fired |= 1U << group;
}

static const julia_version *identify(const char **release) {
    int (*major)(void), (*minor)(void);
    const char *(*text)(void);
    const elf_import imports[] = {
        {"jl_ver_major", &major}, {"jl_ver_minor", &minor}, {"jl_ver_string", &text}};
    if (HOST_IMPORT(imports))
        return NULL;
    *release = text();
    return version_of_julia(major(), minor());
}

static void install_for_julia(const julia_version *version, const char *release,
                              uint64_t loaded_at) {
    if (!version) {
        HOST_NOT_COVERED("this Julia",
                         "Julia %s is not a version that jl_timing knows. Not covered: inference, "
                         "codegen and the names of instances.",
                         release);
        return;
    }
    if (version->limits)
        host_note("%s", version->limits);
    ccalls_install();
    inference_install(version);
    codegen_install(version);
    image_install(version);
    dispatch_install(version);
    invalidation_install(version);
    waiting_install();
    if (source_install())
        startup_install(loaded_at);
    loading_install(version);
    expected |= 1U << HOOK_INFERENCE | 1U << HOOK_CODEGEN;
}

static void install_for_llvm(void) {
    /* Earlier, Julia optimised with the legacy pass manager, which would read as the back end. */
    enum { FIRST_LLVM = 15 };
    if (!julia_llvm.version || julia_llvm.major < FIRST_LLVM)
        HOST_NOT_COVERED(
            "this LLVM",
            "LLVM %d is not a version that jl_timing knows. Not covered: LLVM's passes.",
            julia_llvm.major);
    else if (module_install())
        expected |= 1U << HOOK_PASSES | 1U << HOOK_BACK_END;
}

static bool is_x86_64(void) {
#ifdef __x86_64__
    return true;
#else
    return false;
#endif
}

void jlt_julia_attach(uint64_t loaded_at) {
    if (!is_x86_64() || !host_open()) {
        HOST_NOT_COVERED("this Julia", "Julia is not timed: %s.",
                         is_x86_64() ? "it has not loaded libjulia-codegen"
                                     : "the hooks need x86-64");
        return;
    }
    const char *release = "(unknown)";
    const julia_version *version = identify(&release);
    char llvm[16];
    snprintf(llvm, sizeof llvm, "%d", julia_llvm.major);
    jlt_fact_add(JLT_FACT_JULIA, release);
    jlt_fact_add("llvm", llvm);

    frames_install();
    compile_total_install();
    install_for_julia(version, release, loaded_at);
    install_for_llvm();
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
    /* Any of them may rightly stay silent in a run that compiles next to nothing. */
    enum { ENOUGH_NS = 50 * 1000 * 1000 };
    if (!(fired & 1U << HOOK_CODEGEN) && compile_total_ns() < ENOUGH_NS)
        return;
    const char *names[HOOK_GROUPS];
    for (size_t i = 0, count = hooks_list_silent(names); i < count; i++)
        host_note("The hook for %s never fired: either Julia did none, or it is not covered.",
                  names[i]);
}
