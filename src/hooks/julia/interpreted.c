#include "hooks/julia/interpreted.h"

#include "hooks/julia/host.h"

#include <pthread.h>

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

static void find_uncompress(void) {
    uncompress = host_symbol("jl_uncompress1_codeloc");
}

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

static object source_of(object code) {
    if (object_kind_of(code) == IS_CODE)
        return object_get_named(code, "inferred");
    if (object_kind_of(code) != IS_INSTANCE)
        return code;
    object source = object_get_named(code, "uninferred");
    return source ? source : object_get_named(object_get(code, INSTANCE_DEF), "source");
}

owned_place interpreted_place(object code, size_t statement) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_uncompress);
    owned_place best = {0};
    object source = source_of(code);
    if (object_is_a(source, "CodeInfo")) {
        object_list indexes = object_elements(object_get_named(source, "codelocs"));
        if (statement <= indexes.count)
            walk_table(&best, object_elements(object_get_named(source, "linetable")),
                       ((const int32_t *)indexes.items)[statement - 1], MOST_LEVELS);
        else if (uncompress)
            walk_info(&best, object_get_named(source, "debuginfo"), statement, MOST_LEVELS);
    }
    return best;
}
