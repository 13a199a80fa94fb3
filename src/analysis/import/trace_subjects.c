#include "analysis/import/trace_subjects.h"

#include "jl_timing/subject_kind.h"
#include "symbols/family.h"
#include "symbols/symbol.h"

#include <libiberty/demangle.h>

uint32_t jlt_detail_intern(jlt_details *details, jlt_role role, const char *text, size_t size) {
    uint32_t *id = jlt_map_at(&details->by_text[role], text, size, sizeof *id);
    if (!id)
        return 0;
    if (!*id) {
        jlt_detail detail = {.text = jlt_map_key(id), .role = role};
        jlt_put_bytes(&details->by_id, &detail, sizeof detail);
        if (!details->by_id.failed)
            *id = (uint32_t)JLT_ITEM_COUNT(details->by_id, jlt_detail);
    }
    return *id;
}

void jlt_details_clear(jlt_details *details) {
    for (size_t role = 0; role < JLT_ROLES; role++)
        jlt_map_clear(&details->by_text[role]);
    free(details->by_id.data);
}

static char *demangle_cxx(const char *symbol, char **name) {
    *name = cplus_demangle_v3(symbol, DMGL_NO_OPTS);
    return cplus_demangle_v3(symbol, DMGL_PARAMS);
}

static char *demangle_rust(const char *symbol) {
    return rust_demangle(symbol, DMGL_NO_OPTS);
}

/*
 * Drops "./" and "folder/../", so that a header is one subject however it was reached. The first
 * folder of an absolute path stays, since /bin and /lib are links.
 */
static void shorten_path(char *path) {
    char *to = path;
    size_t droppable = 0;
    for (const char *from = path; *from;) {
        size_t size = strcspn(from, "/");
        size += from[size] == '/';
        bool up = strncmp(from, "../", 3) == 0;
        if (up && droppable > (*path == '/' ? 1U : 0U)) {
            for (to--; to > path && to[-1] != '/';)
                to--;
            droppable--;
        } else if (strncmp(from, "./", 2) != 0) {
            if (up && *path == '/') { /* past a link, nothing is known of the folders above */
                memmove(to, from, strlen(from) + 1);
                return;
            }
            droppable = up ? 0 : droppable + (*from != '/');
            if (*from != '/' || from == path)
                to = (char *)memmove(to, from, size) + size;
        }
        from += size;
    }
    *to = '\0';
}

/* Leaves a name NULL when out of memory. */
static jlt_symbol names_of(jlt_role role, const char *text, const jlt_demanglers *demanglers) {
    static const jlt_demanglers libiberty = {demangle_cxx, demangle_rust, NULL};
    jlt_symbol names = {0};
    if (role == JLT_ROLE_SYMBOL) {
        jlt_symbol_init(&names, demanglers ? demanglers : &libiberty, text);
    } else if (role == JLT_ROLE_ENTITY) {
        names = (jlt_symbol){strdup(text), strdup(text)};
        if (names.method)
            jlt_family_fold_cxx(names.method);
    } else {
        jlt_subject_kind kind = role == JLT_ROLE_HEADER ? JLT_SUBJECT_HEADER : JLT_SUBJECT_MODULE;
        names.instance = jlt_subject_spell(kind, text, strlen(text));
        names.method = names.instance ? strdup(names.instance) : NULL;
    }
    return names;
}

jlt_subject jlt_detail_subject(jlt_detail *detail, jlt_dataset *dataset) {
    if (detail->subject)
        return detail->subject;
    const char *text = detail->text;
    char *path = NULL;
    if (detail->role == JLT_ROLE_HEADER) {
        if (!(text = path = strdup(text)))
            return JLT_NO_SUBJECT;
        shorten_path(path);
    }
    jlt_symbol names = names_of(detail->role, text, dataset->demanglers);
    if (names.instance && names.method) {
        const char *method = *names.method ? names.method : names.instance;
        detail->subject = jlt_name_intern(&dataset->names.of[JLT_SUBJECTS],
                                          (jlt_name){.subject = {names.instance, method, path}});
    }
    jlt_symbol_clear(&names);
    free(path);
    return detail->subject;
}
