/* Compilers that ran in a recording, but were not timed from inside. */
#ifndef JLT_UNTIMED_H
#define JLT_UNTIMED_H

#include "analysis/dataset.h"

typedef struct jlt_untimed {
    const char *path; /* of the recording, or NULL if there is no such compiler */
    bool is_all;      /* that recording has no timed block at all */
    char cause[128];  /* "cc1plus ran, and only its wall and CPU time are recorded" */
} jlt_untimed;

/* A recording with no timed block goes before any other. */
jlt_untimed jlt_untimed_find(const jlt_dataset *dataset);

#endif
