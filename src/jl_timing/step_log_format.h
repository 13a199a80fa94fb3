/*
 * The step log: a file in the scratch folder of jlt record, to which every process of the command
 * appends events. It lasts only as long as the run, so its layout has no version.
 *
 *     | event | working folder \0 | word \0 | word \0 ... | padding to 8 bytes |
 *
 * Only the kinds that name a program have the strings.
 */
#ifndef JLT_STEP_LOG_FORMAT_H
#define JLT_STEP_LOG_FORMAT_H

#include <stdint.h>

/* Relative to the folder where hosts write. */
#define JLT_STEP_LOG_NAME "/../steps"

typedef enum jlt_step_event_kind {
    JLT_STEP_RUNS = 0x53540001, /* this program has started, or is about to */
    JLT_STEP_EXEC_FAILED,       /* so the last of those did not */
    JLT_STEP_EXITS,             /* from the process itself, with its own figures */
    JLT_STEP_REAPED,            /* from its parent, with figures that include its descendants */
} jlt_step_event_kind;

typedef struct jlt_step_event {
    uint32_t size, kind; /* the size includes all that follows */
    uint32_t pid, parent_pid;
    uint64_t date;
    uint64_t cpu_ns, peak_bytes; /* 0 if they are not known */
    uint64_t core_wait_ns;       /* EXITS: how long its main thread was ready but had no core */
    uint64_t status;             /* REAPED: as from waitpid */
} jlt_step_event;

enum { JLT_STEP_EVENT_MOST_BYTES = 20 << 10 };

#endif
