/* From the detail of a time-trace event to the names of a subject. */
#include "symbols/clang_events.h"

#include "jl_timing/subject_kind.h"
#include "symbols/cxx_method.h"

#include <stdlib.h>
#include <string.h>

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
static jlt_symbol names_in_brackets(jlt_subject_kind kind, const char *title) {
    char *name = jlt_subject_spell(kind, title, strlen(title));
    return (jlt_symbol){name, name ? strdup(name) : NULL};
}

/*
 * A local variable comes without its function. Those with reserved names, such as __len and
 * __range1, are in hundreds of the standard library's functions, which say more than they do.
 */
bool jlt_clang_detail_is_ignored(const jlt_clang_event *event, const char *detail) {
    return event->on_variable && detail[0] == '_' &&
           (detail[1] == '_' || (detail[1] >= 'A' && detail[1] <= 'Z')) && !strstr(detail, "::");
}

bool jlt_clang_detail_names(jlt_role role, const char *detail, const jlt_demanglers *with,
                            jlt_symbol *names, char **file) {
    *names = (jlt_symbol){0};
    *file = NULL;
    if (role == JLT_ROLE_SYMBOL)
        return jlt_symbol_init(names, with, detail);
    if (role == JLT_ROLE_ENTITY) {
        *names = (jlt_symbol){strdup(detail), jlt_cxx_method(detail)};
    } else if (role != JLT_ROLE_HEADER) {
        *names = names_in_brackets(JLT_SUBJECT_MODULE, detail);
    } else if ((*file = strdup(detail))) {
        shorten_path(*file);
        *names = names_in_brackets(JLT_SUBJECT_HEADER, *file);
    }
    if (names->instance && names->method)
        return true;
    jlt_symbol_clear(names);
    free(*file);
    *file = NULL;
    return false;
}
