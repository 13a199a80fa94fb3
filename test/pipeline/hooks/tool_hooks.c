/*
 * In LD_PRELOAD, this times LLVM's own opt and llc as the hooks time Julia: by the layout of
 * LLVM's objects, with none of its C++ headers. Whatever does not fit ends the tool.
 */
#include "hooks/elf/elf.h"
#include "hooks/llvm/host_llvm.h"

#include <dlfcn.h>
#include <err.h>

static host_llvm llvm;
static jlt_pass_timer timer;
static jlt_symbol_subjects symbols = {&llvm.calls, &(jlt_demanglers){0}, {0}};
static void (*real_register_callbacks)(void *self, void *callbacks, void *analyses);
static bool (*real_run_back_end)(void *self, LLVMModuleRef module);

static void require(bool fits) {
    if (!fits)
        errx(1, "the hooks do not fit LLVM %d", llvm.major);
}

static void begin(jlt_pass_kind kind, LLVMModuleRef module) {
    jlt_pass_timer_begin(&timer, kind, jlt_subjects_from_symbols(&symbols, module), jlt_now());
}

static void begin_ir_pass(LLVMModuleRef module) {
    begin(JLT_PASS_OPT, module);
}

static void end(void) {
    jlt_pass_timer_end(&timer);
    jlt_map_clear(&symbols.by_symbol);
}

static void register_callbacks(void *self, void *callbacks, void *analyses) {
    real_register_callbacks(self, callbacks, analyses);
    require(jlt_pass_callbacks_add(&llvm.callbacks, callbacks));
}

static bool run_back_end(void *self, LLVMModuleRef module) {
    begin(JLT_PASS_EMIT, module);
    bool changed = real_run_back_end(self, module);
    end();
    return changed;
}

static bool uses_llvm(const char *path) {
    return !elf_is_named(path, "libLLVM");
}

static bool hook(const char *name, void *with, void *real) {
    return (*(void **)real = dlsym(RTLD_DEFAULT, name)) && elf_patch_got(uses_llvm, name, with);
}

__attribute__((constructor)) static void attach(void) {
    host_llvm_open(&llvm, dlopen(NULL, RTLD_LAZY));
    require(llvm.version && !llvm.missing && host_llvm_hook_back_end(require));
    llvm.callbacks.outermost_begins = begin_ir_pass;
    llvm.callbacks.outermost_ends = end;
    bool optimises =
        hook(llvm.version->instrumentation_register, register_callbacks, &real_register_callbacks);
    bool emits =
        hook("_ZN4llvm6legacy11PassManager3runERNS_6ModuleE", run_back_end, &real_run_back_end);
    require(optimises || emits);
}
