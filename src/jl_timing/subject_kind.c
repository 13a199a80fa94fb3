#include "jl_timing/subject_kind.h"

#include "jl_timing/known_names.h"

#include <stdio.h>
#include <string.h>

static const char *const openings[] = {[JLT_SUBJECT_NONE] = "",
                                       [JLT_SUBJECT_INSTANCE] = "",
                                       [JLT_SUBJECT_MODULE] = "[module ",
                                       [JLT_SUBJECT_HEADER] = "[header ",
                                       [JLT_SUBJECT_PACKAGE] = "[package ",
                                       [JLT_SUBJECT_SOURCE] = "[source ",
                                       [JLT_SUBJECT_CALL] = "[call ",
                                       [JLT_SUBJECT_DEFINITION] = "[definition ",
                                       [JLT_SUBJECT_OTHER] = "["};

/* A name that was cut to fit has lost its closing bracket. */
jlt_subject_kind jlt_subject_kind_of(const char *name) {
    if (*name != '[')
        return *name ? JLT_SUBJECT_INSTANCE : JLT_SUBJECT_NONE;
    if (strcmp(name, JLT_PACKAGE_IMAGE) == 0)
        return JLT_SUBJECT_OTHER;
    for (jlt_subject_kind kind = JLT_SUBJECT_MODULE; kind < JLT_SUBJECT_OTHER; kind++)
        if (strncmp(name, openings[kind], strlen(openings[kind])) == 0)
            return kind;
    return name[strlen(name) - 1] == ']' ? JLT_SUBJECT_OTHER : JLT_SUBJECT_INSTANCE;
}

size_t jlt_subject_title_offset(jlt_subject_kind kind) {
    return strlen(openings[kind]);
}

char *jlt_subject_spell(jlt_subject_kind kind, const char *title, size_t length) {
    char *name;
    return asprintf(&name, "%s%.*s]", openings[kind], (int)length, title) < 0 ? NULL : name;
}
