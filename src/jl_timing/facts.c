#include "jl_timing/facts.h"

#include "jl_timing/clock.h"
#include "jl_timing/registry.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add(const char *key, const char *value) {
    jlt_registry_intern(JLT_FACTS, (jlt_name){.parts = {key, value}});
}

static void add_command(void) {
    FILE *file = fopen("/proc/self/cmdline", "re");
    if (!file)
        return;
    char words[4096];
    size_t size = fread(words, 1, sizeof words, file);
    fclose(file);
    if (size == 0)
        return;
    for (size_t i = 0; i < size; i++)
        if (!words[i])
            words[i] = ' ';
    words[size - 1] = '\0';
    add("command", words);
}

static void add_cpu(void) {
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    char line[256], model[256];
    while (fgets(line, sizeof line, file)) {
        if (sscanf(line, "model name : %255[^\n]", model) == 1) {
            add("cpu", model);
            break;
        }
    }
    fclose(file);
}

void jlt_facts_gather(void) {
    JLT_QUIET_IO();
    add_command();
    add_cpu();
    add("clock", jlt_clock_name());
    add("jl_timing", JLT_VERSION);
}
