#include "analysis/commands.h"

#include <fnmatch.h>
#include <string.h>

/* Version 1 does not say which words were files, nor where a word with spaces ended. */
static bool looks_like_source(const char *word) {
    return !strpbrk(word, "=:\"'()@") &&
           fnmatch("[!-]*.@(jl|ll|bc|c|cc|cpp|cxx|rs)", word, FNM_EXTMATCH) == 0;
}

static void put_guess(jlt_buffer *text, const char *command) {
    char *copy = strdup(command), *rest = copy;
    text->failed |= !copy;
    for (const char *word; (word = strsep(&rest, " "));) {
        if (word == copy || looks_like_source(word)) {
            jlt_put_bytes(text, " ", word != copy);
            jlt_put_bytes(text, word, strlen(word));
        }
    }
    jlt_put_string(text, "");
    free(copy);
}

static bool shorten(jlt_name_set *facts, jlt_profile *profile) {
    jlt_buffer text = {0};
    if (profile->process.short_command)
        jlt_put_string(&text, profile->process.short_command);
    else
        put_guess(&text, profile->process.command);
    jlt_name fact = {.fact = {JLT_FACT_COMMAND, (char *)text.data}};
    uint32_t id = text.failed ? 0 : jlt_name_intern(facts, fact);
    free(text.data);
    profile->process.command = jlt_name_get(facts, id)->fact.value;
    for (size_t i = 0; i < profile->fact_count; i++)
        if (strcmp(profile->facts[i]->fact.key, JLT_FACT_COMMAND) == 0)
            profile->facts[i] = jlt_name_get(facts, id);
    return id;
}

bool jlt_commands_shorten(jlt_dataset *dataset) {
    for (jlt_run *run = dataset->runs; run < dataset->runs + dataset->run_count; run++)
        if (run->profile.process.command && !shorten(&dataset->names.of[JLT_FACTS], &run->profile))
            return false;
    return true;
}
