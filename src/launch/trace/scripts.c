/* The shipped bpftrace scripts, built into jlt. */
#include "launch/trace/parts.h"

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

static const jlt_tracer_script scripts[] = {
    {"instances", NULL, "a histogram of compile times for each method instance", trace_instances_bt,
     JLT_TRACER_MAPS},
    {"passes", NULL, "a histogram of run times for each LLVM pass", trace_passes_bt,
     JLT_TRACER_MAPS},
    {"slow", "MS", "a live list of compiles that take at least MS milliseconds (default 10)",
     trace_slow_bt, JLT_TRACER_LIST},
    {"longest", NULL, "a CSV of the longest compile of each method instance", trace_longest_bt,
     JLT_TRACER_CSV},
};
enum { SCRIPT_COUNT = sizeof scripts / sizeof *scripts };

const jlt_tracer_script *jlt_tracer_script_find(const char *name) {
    for (const jlt_tracer_script *script = scripts; script < scripts + SCRIPT_COUNT; script++)
        if (strcmp(script->name, name) == 0)
            return script;
    return NULL;
}

void jlt_tracer_script_list(FILE *out) {
    for (const jlt_tracer_script *script = scripts; script < scripts + SCRIPT_COUNT; script++) {
        int width = fprintf(out, "%s", script->name);
        if (script->parameter)
            width += fprintf(out, " [%s]", script->parameter);
        fprintf(out, "%*s%s\n", 12 - width, "", script->summary);
    }
}
