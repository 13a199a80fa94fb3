/* Follows the blocks around a dataset's spans, which arrive children first, in the order they
 * began. */
#ifndef JLT_SPAN_PATH_H
#define JLT_SPAN_PATH_H

#include "analysis/dataset.h"

/* All zero is a fresh state. */
typedef struct jlt_span_path {
    size_t run;
    uint32_t thread, known; /* the frames up to this depth were open at the last span */
    bool ghost[JLT_MAX_DEPTH + 1];
} jlt_span_path;

/*
 * Call it for every span. Returns the depth of the outermost frame that no earlier span had around
 * it: from there to the span's own depth, the frames are new. It is one more if none is.
 */
uint32_t jlt_span_path_advance(jlt_span_path *path, const jlt_dataset *dataset,
                               const jlt_span *span);

#endif
