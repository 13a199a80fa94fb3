/* Deciding which hooks are safe in this clang, rustc or lld. */
#include "hooks/cpu/cpu.h"
#include "hooks/elf/elf.h"
#include "hooks/tools/arguments.h"
#include "hooks/tools/clang_front_end.h"
#include "hooks/tools/tool_passes.h"
#include "hooks/tools/unit.h"
#include "jl_timing/names.h"

#include <dlfcn.h>
#include <unistd.h>

static host_llvm llvm;
static pid_t attached_in;

static void finish(void) {
    if (attached_in == getpid()) {
        unit_finish();
        jlt_finish();
    }
}

/* lld ends so, and clang after a fatal error. */
static _Noreturn void exit_at_once(int status) {
    finish();
    _Exit(status);
}

static bool is_the_tools(const char *path) {
    return !elf_is_named(path, "libjl_timing") && !elf_is_named(path, "libc.");
}

static void *user_of_llvm(jlt_tool tool) {
    void *library = tool == JLT_TOOL_CLANG   ? elf_library_named("libclang-cpp")
                    : tool == JLT_TOOL_RUSTC ? elf_library_named("librustc_driver")
                                             : NULL;
    return library ? library : dlopen(NULL, RTLD_LAZY);
}

void jlt_tool_attach(jlt_tool tool, int count, char **arguments) {
    char *name = arguments_unit(tool, count, arguments);
    if (!name) {
        jlt_stop();
        jlt_csv_set_path(NULL);
        jlt_profile_set_path(NULL);
        return;
    }
    host_llvm_open(&llvm, user_of_llvm(tool));
    unit_open(tool, name, llvm.major);
    attached_in = getpid();
    elf_patch_got(is_the_tools, "_Exit", exit_at_once);
    bool is_known = !cpu_lacks_hooks && llvm.version && !llvm.missing;
    if (is_known)
        tool_passes_install(tool, &llvm);
    else
        unit_not_covered("all within each process", cpu_lacks_hooks
                                                        ? "jl_timing has no hooks for this CPU."
                                                        : "jl_timing does not know this LLVM.");
    bool wants_names = jlt_subsystem_is_enabled(JLT_SUBSYSTEM_PARSING) ||
                       jlt_subsystem_is_enabled("INSTANTIATION");
    if (is_known && tool == JLT_TOOL_CLANG && wants_names)
        clang_front_end_install();
    /* The others begin with their first work, since a driver or a plain link has none. */
    if (!is_known || tool == JLT_TOOL_RUSTC)
        unit_begin();
}

/* This runs before the recorder's own destructor. */
__attribute__((destructor(102))) static void detach(void) {
    if (attached_in == getpid())
        unit_finish();
}
