#include "hooks/julia/startup.h"

#include "hooks/julia/frames.h"
#include "hooks/julia/host.h"
#include "hooks/julia/late.h"

#include <errno.h>
#include <string.h>
#include <time.h>

static host_function *real_tear_down;
static jlt_subject subject;
static _Thread_local jlt_block starting;
static _Thread_local bool is_main;
static _Thread_local void *main_task; /* it never leaves the main thread */

void startup_end(void) {
    if (is_main && !main_task)
        main_task = frames_running_task();
    if (starting && !frames_depth()) {
        jlt_block_end(starting);
        starting = 0;
    }
}

bool startup_is_main_task(void) {
    return main_task && main_task == frames_running_task();
}

/* This follows the exit hooks and finalizers, which are the program's own. */
static void *tear_down(HOST_PARAMETERS) {
    startup_end();
    jlt_block_begin(ZONE(JLT_SUBSYSTEM_STARTUP, JLT_ZONE_EXIT),
                    subject); /* it ends with the process */
    return real_tear_down(HOST_ARGUMENTS);
}

uint64_t startup_time_since(uint64_t then) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec - then;
}

void startup_adopt_main_task(void) {
    main_task = frames_running_task();
}

void startup_install(uint64_t loaded_at) {
    if (late_is_attached())
        return;
    /* A program that embeds Julia has work of its own before and after, with no mark between. */
    bool is_embedded = strncmp(program_invocation_short_name, "julia", 5) != 0;
    uint64_t now = jlt_now(), age = is_embedded ? 0 : startup_time_since(loaded_at);
    subject = jlt_subject_intern(JLT_START_UP, NULL, NULL, 0);
    is_main = true;
    starting = jlt_block_begin_at(ZONE(JLT_SUBSYSTEM_STARTUP, "start-up"), subject,
                                  age < now ? now - age : now);
    if (is_embedded)
        startup_end();
    else
        host_hook_if_called(HOST_RUNTIME, "jl_teardown_codegen", tear_down, &real_tear_down);
}
