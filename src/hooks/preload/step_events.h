/*
 * Appends events to the step log. These may be called in a signal handler and in the child of a
 * vfork. They keep errno, leave no descriptor open, and do nothing outside jlt record.
 */
#ifndef JLT_HOOKS_STEP_EVENTS_H
#define JLT_HOOKS_STEP_EVENTS_H

#include <stdint.h>
#include <sys/resource.h>
#include <sys/types.h>

/* Call it once, before the others. */
void jlt_step_events_open(void);

/* This process logs nothing more, and makes no system call for it. */
void jlt_step_events_close(void);

uint64_t jlt_step_date(void);

/* The caller runs, or is about to run, this program. */
void jlt_step_runs(char *const words[]);
void jlt_step_exec_failed(void);
void jlt_step_exits(void);

/* These two are about a child. `usage` may be NULL. */
void jlt_step_spawned(pid_t child, uint64_t date, char *const words[]);
void jlt_step_reaped(pid_t child, int status, const struct rusage *usage);

#endif
