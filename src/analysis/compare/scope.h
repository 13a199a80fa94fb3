/* What a limit holds for, and what a row of a comparison stands for. */
#ifndef JLT_SCOPE_H
#define JLT_SCOPE_H

#include <stdbool.h>

typedef enum jlt_scope {
    JLT_SCOPE_CELL, /* only in comparisons */
    JLT_SCOPE_INSTANCE,
    JLT_SCOPE_METHOD,
    JLT_SCOPE_PACKAGE,
    JLT_SCOPE_FILE,
    JLT_SCOPE_PASS,
    JLT_SCOPE_SUBSYSTEM,
} jlt_scope;

enum { JLT_SCOPES = JLT_SCOPE_SUBSYSTEM + 1 };

/* The singular and the plural for each. */
extern const char *const jlt_scope_words[JLT_SCOPES][2];

static inline bool jlt_scope_groups_zones(jlt_scope scope) {
    return scope == JLT_SCOPE_PASS || scope == JLT_SCOPE_SUBSYSTEM;
}

#endif
