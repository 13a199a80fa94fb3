/* The shipped bpftrace scripts, built into jlt. */
#include "cli/trace.h"

#include <string.h>

#define EMBED(name)                                                                                \
    __asm__(".pushsection .rodata\n"                                                               \
            "trace_" #name "_bt:\n"                                                                \
            ".incbin \"probes/" #name ".bt\"\n"                                                    \
            ".byte 0\n"                                                                            \
            ".popsection");                                                                        \
    extern const char trace_##name##_bt[] __attribute__((visibility("hidden")))

EMBED(instances);
EMBED(passes);
EMBED(slow);
EMBED(longest);

static const trace_script scripts[] = {
    {"instances", NULL, "a histogram of compile times for each method instance", trace_instances_bt,
     TRACE_MAPS},
    {"passes", NULL, "a histogram of run times for each LLVM pass", trace_passes_bt, TRACE_MAPS},
    {"slow", "MS", "a live list of compiles that take at least MS milliseconds (default 10)",
     trace_slow_bt, TRACE_LIST},
    {"longest", NULL, "a CSV of the longest compile of each method instance", trace_longest_bt,
     TRACE_CSV},
};
enum { SCRIPT_COUNT = sizeof scripts / sizeof *scripts };

const trace_script *trace_script_find(const char *name) {
    for (const trace_script *script = scripts; script < scripts + SCRIPT_COUNT; script++)
        if (strcmp(script->name, name) == 0)
            return script;
    return NULL;
}

void trace_script_list(FILE *out) {
    for (const trace_script *script = scripts; script < scripts + SCRIPT_COUNT; script++) {
        int width = fprintf(out, "%s", script->name);
        if (script->parameter)
            width += fprintf(out, " [%s]", script->parameter);
        fprintf(out, "%*s%s\n", 12 - width, "", script->summary);
    }
}
