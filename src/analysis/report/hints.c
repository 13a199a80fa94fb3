#include "analysis/report/hints.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A phrase comes before any that is a part of it. In each, %s stands for the rest of a quote. */
static const struct hint {
    const char *command, *in_julia;
} hints[] = {
    {"'jlt why INSTANCE' for its trigger and callees, 'jlt hist' for a pass or a method, --by and "
     "--match for more rows",
     "why(r, \"NAME\") for an instance's trigger and callees, report(r; by, match) for more rows, "
     "instances(r) and compiles(r) for tables, save(r, path) for a file"},
    {"'jlt why'", "why(r, name)"},
    {"'jlt export --format precompile --package %s", "precompile_statements(r; package=\"%s\")"},
    {"'jlt export --format precompile'", "precompile_statements(r)"},
    {"'jlt record --perf'", "Profile.@profile"},
    {"'jlt query'", "timings(r)"},
};

static char *replace(char *text, const struct hint *hint) {
    size_t length = strcspn(hint->command, "%"), lead = strcspn(hint->in_julia, "%");
    const char *at = memmem(text, strlen(text), hint->command, length);
    if (!at)
        return text;
    const char *name = at + length, *quote = hint->command[length] ? strchr(name, '\'') : NULL;
    char *changed;
    if (asprintf(&changed, "%.*s%.*s%.*s%s%s", (int)(at - text), text, (int)lead, hint->in_julia,
                 quote ? (int)(quote - name) : 0, name,
                 hint->in_julia[lead] ? hint->in_julia + lead + strlen("%s") : "",
                 quote ? quote + 1 : name) < 0)
        return text;
    free(text);
    return changed;
}

char *jlt_hints_adapt(char *text) {
    const char *style = getenv("JL_TIMING_HINTS");
    if (style && strcmp(style, "julia") == 0)
        for (size_t i = 0; i < sizeof hints / sizeof *hints; i++)
            text = replace(text, &hints[i]);
    return text;
}
