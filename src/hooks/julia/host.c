#include "hooks/julia/host.h"

#include "hooks/julia/late.h"
#include "jl_timing/guest.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <string.h>

host_llvm julia_llvm;
static void *codegen;
static int (*is_generating_output)(void);

bool host_open(void) {
    if (!(codegen = elf_library_named("libjulia-codegen")))
        return false;
    host_llvm_open(&julia_llvm, codegen);
    is_generating_output = host_symbol("jl_generating_output");
    return true;
}

bool host_is_worker(void) {
    return is_generating_output && is_generating_output();
}

/* libjulia-internal puts an i before most of its names. */
typedef struct internal_name {
    char text[256];
} internal_name;

static internal_name internal(const char *name) {
    internal_name prefixed;
    snprintf(prefixed.text, sizeof prefixed.text, "i%s", name);
    return prefixed;
}

void *host_symbol(const char *name) {
    void *address = dlsym(codegen, internal(name).text);
    /* A program that embeds Julia may hold the live copy of a variable. Never so for LLVM. */
    if (!address && strncmp(name, "jl_", 3) == 0 && strcmp(name, "jl_init_codegen") != 0)
        address = dlsym(RTLD_DEFAULT, name);
    return address ? address : dlsym(codegen, name);
}

static bool is_runtime(const char *path) {
    return elf_is_named(path, "libjulia-internal");
}

static bool is_codegen(const char *path) {
    return elf_is_named(path, "libjulia-codegen");
}

/* A system image may have any name, and is known by what it imports. */
static bool may_be_image(const char *path) {
    return strchr(path, '/') && !elf_is_named(path, "libjulia") && !elf_is_named(path, "libLLVM");
}

static bool redirect(host_part part, const char *name, void *hook, void *real) {
    static bool (*const parts[])(const char *) = {
        [HOST_RUNTIME] = is_runtime, [HOST_CODEGEN] = is_codegen, [HOST_IMAGE] = may_be_image};
    if (!hook)
        return false;
    bool done = (*(void **)real = host_symbol(name)) && elf_patch_got(parts[part], name, hook);
    if (dlsym(codegen, internal(name).text))
        done |= elf_patch_got(parts[part], internal(name).text, hook);
    return done;
}

bool host_hook(host_part part, const char *name, void *hook, void *real, const char *purpose) {
    bool done = name && redirect(part, name, hook, real);
    if (name && !done)
        HOST_NOT_COVERED(purpose, "Not covered: %s. This build of Julia has no call of %s to hook.",
                         purpose, name);
    return done;
}

void host_hook_if_called(host_part part, const char *name, void *hook, void *real) {
    redirect(part, name, hook, real);
}

/* libjulia has a stub under many a name, which only outside callers go through. */
void *host_runtime_function(const char *name) {
    void *runtime = elf_library_named("libjulia-internal");
    void *function = runtime ? dlsym(runtime, internal(name).text) : NULL;
    return function || !runtime ? function : dlsym(runtime, name);
}

bool host_patch(const char *name, void *hook, void *real, const char *purpose) {
    if (!name)
        return false;
    void *function = host_runtime_function(name);
    const char *failure = function ? elf_patch_entry(function, hook, (void **)real) : "is missing";
    if (failure)
        host_note("Not covered: %s. In this build of Julia, %s %s.", purpose, name, failure);
    return !failure;
}

void host_note(const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *profile = getenv("JL_TIMING_PROFILE");
    if ((profile && *profile) || late_is_attached())
        jlt_fact_add(JLT_FACT_NOTE, text);
    else
        jlt_warn("%s", text);
}
