/*
 * What a subject is. Hosts and CSVs say it by how they spell the name, and this is the one place
 * that knows the spelling: a name gets its `kind` when it is interned, and all else reads that
 * field.
 */
#ifndef JLT_SUBJECT_KIND_H
#define JLT_SUBJECT_KIND_H

#include <stddef.h>

typedef enum jlt_subject_kind {
    JLT_SUBJECT_NONE,     /* the empty name */
    JLT_SUBJECT_INSTANCE, /* any name without brackets around it */
    JLT_SUBJECT_MODULE,   /* [module TITLE] */
    JLT_SUBJECT_HEADER,   /* [header TITLE] */
    JLT_SUBJECT_OTHER,    /* [TITLE]: work on no instance, such as [collections] */
} jlt_subject_kind;

jlt_subject_kind jlt_subject_kind_of(const char *name);

/* Where the title starts in a name of this kind. A closing bracket follows it. */
size_t jlt_subject_title_offset(jlt_subject_kind kind);

/* The name for a title of one of the last three kinds. The caller frees it; NULL when out of
 * memory. */
char *jlt_subject_spell(jlt_subject_kind kind, const char *title, size_t length);

#endif
