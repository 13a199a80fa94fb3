/*
 * The details of clang's events: headers, templates, symbols and modules. Each distinct one is
 * stored once for all the traces of a dataset, and becomes a subject only when a span needs it.
 */
#ifndef JLT_IMPORT_TRACE_SUBJECTS_H
#define JLT_IMPORT_TRACE_SUBJECTS_H

#include "analysis/dataset.h"
#include "analysis/import/trace_zones.h"

typedef struct jlt_detail {
    const char *text;
    jlt_role role;
    jlt_subject subject; /* 0 until a span needs it */
    uint32_t defined_in; /* the last trace in which a pass ran on this symbol */
    bool is_module;      /* no symbol after all: clang 13 and 14 give module passes its name */
} jlt_detail;

/* All zero is empty. Ids count from 1. */
typedef struct jlt_details {
    jlt_map by_text[JLT_ROLES]; /* text -> id */
    jlt_buffer by_id;           /* jlt_detail */
} jlt_details;

void jlt_details_clear(jlt_details *details);

/* Its id; 0 when out of memory. */
uint32_t jlt_detail_intern(jlt_details *details, jlt_role role, const char *text, size_t size);

/* The pointer lasts until the next detail is added. */
static inline jlt_detail *jlt_detail_get(const jlt_details *details, uint32_t id) {
    return &JLT_ITEMS(details->by_id, jlt_detail)[id - 1];
}

/* Its subject among the dataset's names. 0 when out of memory. */
jlt_subject jlt_detail_subject(jlt_detail *detail, jlt_dataset *dataset);

#endif
