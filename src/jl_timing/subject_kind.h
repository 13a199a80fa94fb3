/*
 * What a subject is. Hosts and CSVs say it by how they spell the name, and this is the one place
 * that knows the spelling: a name gets its `kind` when it is interned, and all else reads that
 * field.
 */
#ifndef JLT_SUBJECT_KIND_H
#define JLT_SUBJECT_KIND_H

#include <stdbool.h>
#include <stddef.h>

typedef enum jlt_subject_kind {
    JLT_SUBJECT_NONE,     /* the empty name */
    JLT_SUBJECT_INSTANCE, /* any name without brackets around it */
    JLT_SUBJECT_MODULE,   /* [module TITLE] */
    JLT_SUBJECT_HEADER,   /* [header TITLE] */
    /* Julia's work outside the compiler, and the causes of its compiles. */
    JLT_SUBJECT_PACKAGE,    /* [package TITLE] */
    JLT_SUBJECT_SOURCE,     /* [source TITLE]: a file, or with a line, a top-level statement */
    JLT_SUBJECT_CALL,       /* [call TITLE]: a run-time dispatch, around the compiles it caused */
    JLT_SUBJECT_DEFINITION, /* [definition TITLE]: around the recompiles that it caused */
    JLT_SUBJECT_OTHER,      /* [TITLE]: work on no instance, such as [collections] */
} jlt_subject_kind;

jlt_subject_kind jlt_subject_kind_of(const char *name);

/* Is it a piece of code that the compiler works on: an instance, a module or a header? */
static inline bool jlt_subject_is_code(jlt_subject_kind kind) {
    return kind >= JLT_SUBJECT_INSTANCE && kind <= JLT_SUBJECT_HEADER;
}

/* Where the title starts in a name of this kind. A closing bracket follows it. */
size_t jlt_subject_title_offset(jlt_subject_kind kind);

/* The name for a title of a kind with brackets. The caller frees it; NULL when out of memory. */
char *jlt_subject_spell(jlt_subject_kind kind, const char *title, size_t length);

#endif
