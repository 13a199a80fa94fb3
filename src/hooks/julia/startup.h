/* Julia's start-up, up to the first thing that it does for the user, and its exit. */
#ifndef JLT_HOOKS_JULIA_STARTUP_H
#define JLT_HOOKS_JULIA_STARTUP_H

#include <stdbool.h>
#include <stdint.h>

/*
 * Begins the span as of `loaded_at`, on CLOCK_MONOTONIC. Call it before any other block. After a
 * late attach it does nothing.
 */
void startup_install(uint64_t loaded_at);

/* `then` is on CLOCK_MONOTONIC. */
uint64_t startup_time_since(uint64_t then);

/* Ends it, if it is open on this thread with no frame inside. */
void startup_end(void);

/* After a late attach: the running task, which must keep its thread, stands for the main one. */
void startup_adopt_main_task(void);

/* Is the running task the one that started Julia? */
bool startup_is_main_task(void);

#endif
