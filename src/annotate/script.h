/* The events of a recording, from the text of `perf script`, which knows perf's file format. */
#ifndef JLT_SCRIPT_H
#define JLT_SCRIPT_H

#include <stdbool.h>
#include <stdint.h>

typedef enum jlt_script_kind {
    JLT_SCRIPT_CLOCK,  /* monotonic */
    JLT_SCRIPT_FORK,   /* pid, time, parent: a process, not a thread */
    JLT_SCRIPT_EXEC,   /* pid, time */
    JLT_SCRIPT_EXIT,   /* pid, time */
    JLT_SCRIPT_MAP,    /* pid, time, address, size, offset, file */
    JLT_SCRIPT_LOST,   /* size */
    JLT_SCRIPT_SAMPLE, /* pid, time, name of the event, size: its period. Its frames follow */
    JLT_SCRIPT_FRAME,  /* address, name or NULL, offset in that symbol, file, in_chain */
} jlt_script_kind;

/* Strings last until the visitor returns. Frames come innermost first. */
typedef struct jlt_script_event {
    jlt_script_kind kind;
    uint32_t pid, parent;
    uint64_t time, address, size, offset;
    const char *name, *file;
    bool monotonic, in_chain;
} jlt_script_event;

typedef bool jlt_script_visitor(const jlt_script_event *event, void *context);

/*
 * Visits the events in the order of time. It fails if `visit` does, which then has set `error`;
 * otherwise it sets the cause there itself. Without `chains`, a sample has its own place as its
 * one frame.
 */
enum { JLT_SCRIPT_ERROR_BYTES = 8192 };
bool jlt_script_read(const char *path, bool chains, jlt_script_visitor *visit, void *context,
                     char error[JLT_SCRIPT_ERROR_BYTES]);

#endif
