#include "hooks/julia/interpreted.h"

#include "hooks/julia/host.h"

enum { MOST_LEVELS = 64 }; /* of macros in macros */

/* ---- A table of lines, each of which names the one that it was inlined at ------------------ */

static int32_t int32_named(object value, const char *field) {
    const int32_t *number = value ? object_address_named(value, field) : NULL;
    return number ? *number : 0;
}

static void walk_table(owned_place *best, object_list table, int32_t index, int levels) {
    if (index <= 0 || (size_t)index > table.count || !levels)
        return;
    object line = table.items[index - 1];
    walk_table(best, table, int32_named(line, "inlined_at"), levels - 1);
    owners_consider(best, object_name(object_get_named(line, "file")), int32_named(line, "line"));
}

/* ---- A DebugInfo, which leads on to that of what was inlined ------------------------------- */

typedef struct code_location {
    int32_t line, edge, statement;
} code_location;

static code_location (*uncompress)(object locations, size_t statement);

static const char *file_of(object info) {
    object def = object_get_named(info, "def");
    if (object_kind_of(def) == IS_INSTANCE)
        def = object_get(def, INSTANCE_DEF);
    return object_name(object_kind_of(def) == IS_METHOD ? object_get(def, METHOD_FILE) : def);
}

static void walk_info(owned_place *best, object info, size_t statement, int levels) {
    if (!levels || !object_is_a(info, "DebugInfo"))
        return;
    code_location at = uncompress(object_get_named(info, "codelocs"), statement);
    object table = object_get_named(info, "linetable");
    if (object_is_a(table, "DebugInfo") && at.line > 0)
        walk_info(best, table, (size_t)at.line, levels - 1);
    else
        owners_consider(best, file_of(info), at.line);
    object_list edges = object_elements(object_get_named(info, "edges"));
    if (at.edge > 0 && (size_t)at.edge <= edges.count && at.statement >= 0)
        walk_info(best, edges.items[at.edge - 1], (size_t)at.statement, levels - 1);
}

/* ---- Either -------------------------------------------------------------------------------- */

static const julia_version *version;

void interpreted_install(const julia_version *known) {
    version = known;
    uncompress = host_symbol("jl_uncompress1_codeloc");
}

/* Statements count from 1. */
static owned_place line_of(object source, size_t statement) {
    owned_place best = {0};
    object_list indexes = object_elements(object_get_named(source, "codelocs"));
    if (statement <= indexes.count)
        walk_table(&best, object_elements(object_get_named(source, "linetable")),
                   ((const int32_t *)indexes.items)[statement - 1], MOST_LEVELS);
    else if (uncompress)
        walk_info(&best, object_get_named(source, "debuginfo"), statement, MOST_LEVELS);
    return best;
}

/*
 * The interpreter's state lies just below its roots. In words, it is:
 *
 *     source, instance, ..., locals, static parameters, statement, flags, frame address or 0
 *
 * The locals are among the roots, which confirms that layout.
 */
bool interpreted_read(const gc_frame *roots, interpreted_frame *running) {
    enum { IS_INTERPRETER = 2, FRAME_ADDRESS = -1, STATEMENT = -3, LOCALS = -5, OTHER_ROOTS = 4 };
    const uintptr_t *words = (const uintptr_t *)roots;
    if (!(roots->count_and_flags & IS_INTERPRETER) || !words[FRAME_ADDRESS] ||
        words[LOCALS] - (uintptr_t)(roots + 1) > OTHER_ROOTS * sizeof(object))
        return false;
    const object *state = (const object *)roots - version->interpreter_words;
    *running = (interpreted_frame){.instance = state[1]};
    if (object_is_a(state[0], "CodeInfo"))
        running->line = line_of(state[0], words[STATEMENT] + 1);
    return true;
}
