#include "hooks/julia/ir_dump.h"

#include "hooks/julia/functions.h"
#include "hooks/julia/host.h"
#include "jl_timing/guest.h"
#include "jl_timing/names.h"
#include "jl_timing/output.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static const char *folder, *match;
static char *(*print_module)(LLVMModuleRef);
static void (*dispose_message)(char *);

void dump_install(void) {
    const char *path = secure_getenv("JL_TIMING_DUMP_IR"), *text = getenv("JL_TIMING_DUMP_MATCH");
    if (!path || !*path)
        return;
    const elf_import imports[] = {{"LLVMPrintModuleToString", &print_module},
                                  {"LLVMDisposeMessage", &dispose_message}};
    const char *missing = HOST_IMPORT(imports);
    if (missing)
        host_note("No IR is saved: Julia's LLVM lacks %s.", missing);
    else if ((match = strdup(text ? text : "")))
        folder = strdup(path);
}

static const char *wanted_instance(LLVMValueRef function) {
    const function_facts *facts = function_is_main(function) ? function_get(function) : NULL;
    if (!facts)
        return NULL;
    const char *name = jlt_subject_name(facts->subject)->subject.instance;
    return strstr(name, match) ? name : NULL;
}

/* A line break in a name would end the comment. */
static void write_comment(LLVMValueRef function, const char *instance, FILE *out) {
    fputs("; ", out);
    for (const char *at = instance; *at; at++)
        fputc(iscntrl((unsigned char)*at) ? ' ' : *at, out);
    fprintf(out, " is the function whose name ends in %s\n", strrchr(function_name(function), '_'));
}

static int write_module(LLVMModuleRef module, const char *path, const char *stage) {
    jlt_output output;
    int error = jlt_output_open(&output, path);
    if (error)
        return error;
    for (LLVMValueRef each = function_first(module); each; each = function_next(each))
        if (wanted_instance(each))
            write_comment(each, wanted_instance(each), output.stream);
    fprintf(output.stream,
            "; This is the %s IR, from Julia's LLVM %d. Julia has its own pipeline and passes,\n"
            "; so the timings of a replay with opt or llc are not Julia's.\n",
            stage, julia_llvm.major);
    char *text = print_module(module);
    fputs(text, output.stream);
    dispose_message(text);
    return jlt_output_close(&output, 0);
}

/* The file is METHOD.PID-NUMBER.STAGE.ll, so the two stages of one compile sort together. */
void dump_module(LLVMModuleRef module, bool optimised) {
    const char *stage = optimised ? "optimised" : "unoptimised";
    static _Thread_local char stem[128];
    static _Atomic unsigned serial;
    LLVMValueRef function = folder ? function_first(module) : NULL;
    while (function && !wanted_instance(function))
        function = function_next(function);
    if (!function)
        return;
    int saved_errno = errno;
    JLT_QUIET_IO();
    if (!optimised) {
        const char *instance = wanted_instance(function);
        size_t length = 0;
        for (; length < 80 && instance[length] && (!length || instance[length] != '('); length++) {
            char c = instance[length];
            stem[length] = isalnum((unsigned char)c) || (c == '.' && length) ? c : (char)'_';
        }
        snprintf(stem + length, sizeof stem - length, ".%d-%u", (int)getpid(), ++serial);
    }
    char path[PATH_MAX];
    bool fits = snprintf(path, sizeof path, "%s/%s.%s.ll", folder, stem, stage) < PATH_MAX;
    int error = fits ? write_module(module, path, stage) : ENAMETOOLONG;
    if (error)
        host_note("Some IR was not saved in %s: %s.", folder, strerror(error));
    else
        jlt_counter_add(jlt_counter_intern(JLT_COUNTER_IR_FILES), 1);
    errno = saved_errno;
}
