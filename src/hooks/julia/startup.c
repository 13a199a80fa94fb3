#include "hooks/julia/startup.h"

#include "hooks/julia/frames.h"
#include "hooks/julia/host.h"

#include <errno.h>
#include <string.h>
#include <time.h>

static host_function *real_run_finalizers;
static jlt_subject subject;
static _Thread_local jlt_block starting;
static _Thread_local bool is_main;

void startup_end(void) {
    if (starting && !frames_depth()) {
        jlt_block_end(starting);
        starting = 0;
    }
}

bool startup_is_main_thread(void) {
    return is_main;
}

/* Exit hooks and finalizers are the program's own. What follows them ends with the process. */
static void *run_finalizers(HOST_PARAMETERS) {
    startup_end();
    void *result = real_run_finalizers(HOST_ARGUMENTS);
    jlt_block_begin(ZONE(JLT_SUBSYSTEM_STARTUP, "exit"), subject);
    return result;
}

static uint64_t time_since(uint64_t then) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec - then;
}

void startup_install(uint64_t loaded_at) {
    /* A program that embeds Julia has work of its own before and after, with no mark between. */
    bool is_embedded = strncmp(program_invocation_short_name, "julia", 5) != 0;
    uint64_t now = jlt_now(), age = is_embedded ? 0 : time_since(loaded_at);
    subject = jlt_subject_intern("[start-up]", NULL, NULL, 0);
    is_main = true;
    starting = jlt_block_begin_at(ZONE(JLT_SUBSYSTEM_STARTUP, "start-up"), subject,
                                  age < now ? now - age : now);
    if (is_embedded)
        startup_end();
    else
        host_patch("jl_gc_run_all_finalizers", run_finalizers, &real_run_finalizers, "the exit");
}
