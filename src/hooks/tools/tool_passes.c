#include "hooks/tools/tool_passes.h"

#include "hooks/cpu/cpu.h"
#include "hooks/elf/elf.h"
#include "hooks/tools/unit.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <time.h>

typedef struct thread_state {
    jlt_pass_timer timer;
    jlt_symbol_subjects symbols;
    LLVMModuleRef module; /* the one that `subjects` are for */
    jlt_pass_subjects subjects;
    bool is_timing;
    uint64_t cpu_start, wall_start;
} thread_state;

static host_llvm *llvm;
static jlt_tool tool;
static jlt_zone compile_zone;
static pthread_key_t state_key;
static void (*real_register_callbacks)(void *self, void *callbacks, void *analyses);

/* llvm::itaniumDemangle(std::string_view, bool), whose first argument is a length and the text. */
static char *(*llvm_demangle)(size_t length, const char *symbol, bool with_parameters);
static jlt_demanglers demanglers;

/* libiberty's names are the same for all hosts, but it cannot read C++20's constraints. */
static char *demangle_cxx(const char *symbol, char **name) {
    char *whole = jlt_libiberty_demanglers.cxx(symbol, name);
    if (whole || !llvm_demangle)
        return whole;
    free(*name);
    *name = llvm_demangle(strlen(symbol), symbol, false);
    return llvm_demangle(strlen(symbol), symbol, true);
}

static void free_state(void *state) {
    jlt_map_clear(&((thread_state *)state)->symbols.by_symbol);
    free(state);
}

/* NULL when out of memory, which the recorder counts. */
static thread_state *own_state(void) {
    thread_state *state = pthread_getspecific(state_key);
    if (state)
        return state;
    if ((state = calloc(1, sizeof *state)) && pthread_setspecific(state_key, state) == 0) {
        state->symbols = (jlt_symbol_subjects){&llvm->calls, &demanglers, {0}};
        return state;
    }
    free(state);
    jlt_block_begin(0, JLT_NO_SUBJECT);
    return NULL;
}

static uint64_t thread_cpu_ns(void) {
    struct timespec used = {0};
    if (tool != JLT_TOOL_CLANG) /* its time outside LLVM has spans of its own */
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (uint64_t)used.tv_sec * 1000000000 + (uint64_t)used.tv_nsec;
}

/* As in a package image, a function's COMPILE span is around its machine-code passes. */
static jlt_block begin_machine_code(void *context, LLVMValueRef function) {
    const jlt_pass_subjects *subjects = &((thread_state *)pthread_getspecific(state_key))->subjects;
    return jlt_block_begin(compile_zone, subjects->of_function
                                             ? subjects->of_function(context, function)
                                             : subjects->module);
}

/* Each module pass of the optimiser has a timer of its own, and they share the subjects. */
static void begin(jlt_pass_kind kind, LLVMModuleRef module) {
    int saved_errno = errno;
    unit_begin();
    thread_state *state = own_state();
    if (state && !state->is_timing) {
        state->is_timing = true;
        state->cpu_start = thread_cpu_ns();
        state->wall_start = jlt_now();
        if (state->module != module) {
            state->module = module;
            state->subjects = jlt_subjects_from_symbols(&state->symbols, module);
            state->subjects.begin_machine_code = begin_machine_code;
            /* Its own name is a hash in rustc, and differs from the command's in clang. */
            if (state->subjects.of_function && tool != JLT_TOOL_LLD)
                state->subjects.module = unit_subject();
        }
        jlt_pass_timer_begin(&state->timer, kind, state->subjects, state->wall_start);
    }
    errno = saved_errno;
}

static void end(void) {
    thread_state *state = pthread_getspecific(state_key);
    if (!state || !state->is_timing)
        return;
    state->is_timing = false;
    jlt_pass_timer_end(&state->timer);
    unit_add_llvm_time(thread_cpu_ns() - state->cpu_start, jlt_now() - state->wall_start);
}

/* A new module may have the address of the last. */
static void forget_module(void) {
    thread_state *state = pthread_getspecific(state_key);
    if (state && !state->is_timing)
        state->module = NULL;
}

/* ---- IR passes ----------------------------------------------------------------------------- */

static void begin_ir_pass(LLVMModuleRef module) {
    begin(JLT_PASS_OPT, module);
}

static void add_callbacks(void *callbacks) {
    forget_module();
    if (!jlt_pass_callbacks_add(&llvm->callbacks, callbacks))
        unit_not_covered("IR passes", "LLVM's callbacks are full, or not laid out as expected.");
}

static void register_callbacks(void *self, void *callbacks, void *analyses) {
    real_register_callbacks(self, callbacks, analyses);
    add_callbacks(callbacks);
}

static void *find_global(const char *name) {
    return dlsym(RTLD_DEFAULT, name);
}

/* lld's pipelines are built inside libLLVM, whose own calls pass through no GOT. */
static bool hook_analysis(void) {
    return host_llvm_hook_pipeline_runs(find_global, add_callbacks);
}

static bool uses_llvm(const char *path) {
    return !elf_is_named(path, "libLLVM");
}

static bool hook_registration(void) {
    const char *name = llvm->version->instrumentation_register;
    return (real_register_callbacks = dlsym(RTLD_DEFAULT, name)) &&
           elf_patch_got(uses_llvm, name, register_callbacks);
}

/* ---- The back end -------------------------------------------------------------------------- */

static void begin_back_end(LLVMModuleRef module) {
    forget_module();
    begin(JLT_PASS_EMIT, module);
}

static void note_back_end(bool timed) {
    if (!timed)
        unit_not_covered("back-end passes", "LLVM's classes are not as expected.");
}

void tool_passes_install(jlt_tool which, host_llvm *opened) {
    tool = which;
    llvm = opened;
    llvm_demangle = dlsym(RTLD_DEFAULT,
                          "_ZN4llvm15itaniumDemangleESt17basic_string_viewIcSt11char_traitsIcEEb");
    demanglers = (jlt_demanglers){demangle_cxx, jlt_libiberty_demanglers.rust, NULL};
    compile_zone = jlt_zone_intern("COMPILE", "compile");
    if (pthread_key_create(&state_key, free_state) != 0) {
        unit_not_covered("LLVM's passes", "The process has no thread key left.");
        return;
    }
    llvm->callbacks.outermost_begins = begin_ir_pass;
    llvm->callbacks.outermost_ends = end;
    if (!(tool == JLT_TOOL_LLD ? hook_analysis() : hook_registration()))
        unit_not_covered("IR passes", "This build of LLVM has no call to hook.");
    note_back_end(host_llvm_hook_back_end(note_back_end) &&
                  host_llvm_hook_back_end_runs(begin_back_end, end));
}
