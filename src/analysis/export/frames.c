#include "analysis/export/frames.h"

#include "analysis/calls/calls.h"

#include <string.h>

const char *jlt_frame_subject_name(const jlt_dataset *dataset, jlt_subject subject) {
    const char *name = jlt_name_get(&dataset->names.of[JLT_SUBJECTS], subject)->subject.instance;
    return *name ? name : "[no instance]";
}

static jlt_frame_name name_of(const jlt_dataset *dataset, const jlt_call_node *node) {
    jlt_frame_name frame = {.file = ""};
    const jlt_name *subject = jlt_name_get(&dataset->names.of[JLT_SUBJECTS], node->subject);
    if (node->kind == JLT_FRAME_ROUTINE) {
        bool compiled = node->zone == JLT_ROUTINE_COMPILER && *subject->subject.instance;
        frame = (jlt_frame_name){NULL, subject->subject.file, subject->line, node->subject};
        if (asprintf(&frame.name, "%s%s%s", jlt_routine_label(dataset, node->zone, node->subject),
                     compiled ? " " : "", compiled ? subject->subject.instance : "") < 0)
            frame.name = NULL;
    } else if (node->kind == JLT_FRAME_SUBJECT) {
        frame = (jlt_frame_name){strdup(jlt_frame_subject_name(dataset, node->subject)),
                                 subject->subject.file, subject->line, node->subject};
    } else if (node->kind == JLT_FRAME_ZONE) {
        const jlt_name *zone = jlt_name_get(&dataset->names.of[JLT_ZONES], node->zone);
        if (asprintf(&frame.name, "%s: %s", zone->zone.subsystem, zone->zone.name) < 0)
            frame.name = NULL;
    } else {
        frame.name = strdup(JLT_UNKNOWN_FRAME_NAME);
    }
    return frame;
}

bool jlt_frames_collect(jlt_frames *frames, const jlt_dataset *dataset, const jlt_call_node *nodes,
                        uint32_t node_count) {
    /*
     * Keys: the subjects from 0, again for each kind of routine, then the zones. Zone 0 stands for
     * the unknown frame.
     */
    size_t subjects = (size_t)jlt_name_count(&dataset->names.of[JLT_SUBJECTS]) + 1;
    size_t zones = subjects * (1 + JLT_ROUTINE_KINDS);
    size_t keys = zones + jlt_name_count(&dataset->names.of[JLT_ZONES]) + 1;
    uint32_t *numbers = calloc(keys, sizeof *numbers);
    *frames = (jlt_frames){.names = calloc(node_count, sizeof *frames->names),
                           .of_node = calloc(node_count, sizeof *frames->of_node)};
    bool whole = numbers && frames->names && frames->of_node;
    for (uint32_t id = 1; id < node_count && whole; id++) {
        const jlt_call_node *node = &nodes[id];
        size_t key = node->kind == JLT_FRAME_SUBJECT   ? node->subject
                     : node->kind == JLT_FRAME_ROUTINE ? subjects * (1 + node->zone) + node->subject
                                                       : zones + node->zone;
        uint32_t *number = &numbers[key];
        if (!*number) {
            *number = ++frames->count;
            frames->names[*number] = name_of(dataset, node);
            whole = frames->names[*number].name;
        }
        frames->of_node[id] = *number;
    }
    free(numbers);
    return whole;
}

void jlt_frames_free(jlt_frames *frames) {
    for (uint32_t number = 1; number <= frames->count; number++)
        free(frames->names[number].name);
    free(frames->names);
    free(frames->of_node);
}
