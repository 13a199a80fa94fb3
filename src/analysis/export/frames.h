/* The distinct frames of a call tree, numbered from 1 in the order they appear, with their names.
 */
#ifndef JLT_EXPORT_FRAMES_H
#define JLT_EXPORT_FRAMES_H

#include "analysis/export/call_tree.h"

typedef struct jlt_frame_name {
    char *name;
    const char *file;
    int line;
    jlt_subject subject; /* 0 for a zone */
} jlt_frame_name;

/* The owner calls jlt_frames_free, even after a failure. */
typedef struct jlt_frames {
    jlt_frame_name *names; /* by number; the first is unused */
    uint32_t count;        /* the highest number */
    uint32_t *of_node;
} jlt_frames;

/* False when out of memory. */
bool jlt_frames_collect(jlt_frames *frames, const jlt_dataset *dataset, const jlt_call_node *nodes,
                        uint32_t node_count);
void jlt_frames_free(jlt_frames *frames);

/* The instance, and never an empty string. */
const char *jlt_frame_subject_name(const jlt_dataset *dataset, jlt_subject subject);

#endif
