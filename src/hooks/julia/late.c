#include "hooks/julia/late.h"

#include "hooks/entry_points.h"
#include "hooks/julia/ccalls.h"
#include "hooks/julia/compile_total.h"
#include "hooks/julia/frames.h"
#include "hooks/julia/hooks.h"
#include "hooks/julia/host.h"
#include "hooks/julia/module.h"
#include "hooks/julia/startup.h"
#include "jl_timing/window.h"

#include <dlfcn.h>
#include <errno.h>

static atomic_bool is_late, is_due;
static const char *system_image;

bool late_is_attached(void) {
    return is_late;
}

/* ---- Pipelines that were built before ------------------------------------------------------ */

static void add_callbacks(void *callbacks) {
    if (jlt_is_timing())
        module_add_callbacks(callbacks);
}

/* 1.10 builds each pipeline once. A failure shows later, as a hook that never fired. */
static void hook_old_pipelines(void) {
    if (julia_llvm.callbacks.outermost_begins)
        host_llvm_hook_pipeline_runs(host_symbol, add_callbacks);
}

/* ---- Attaching ----------------------------------------------------------------------------- */

/* All of Julia's threads stand at a safepoint, so none is amid the instructions that we replace. */
static void attach_while_stopped(int full) {
    (void)full;
    if (!atomic_exchange(&is_due, false))
        return;
    is_late = true;
    frames_users--; /* there is no start-up to end */
    jlt_julia_attach(0);
    ccalls_hook_resolved(system_image);
    hook_old_pipelines();
    host_note("Not covered: some causes from before JLTiming was attached. Code that Julia dropped "
              "as it loaded a package then may count as a first call, and not as a recompile.");
}

int jlt_julia_attach_late(const char *image, bool is_main_task) {
    if (hooks_are_attached() || is_late)
        return 0;
    void (*set_callback)(void (*)(int), int) = dlsym(RTLD_DEFAULT, "jl_gc_set_cb_pre_gc");
    void (*collect)(int) = dlsym(RTLD_DEFAULT, "jl_gc_collect");
    if (!set_callback || !collect)
        return ENOTSUP;
    enum { INCREMENTAL = 2, TRIES = 10 }; /* a call only waits if another thread is collecting */
    system_image = image;
    is_due = true;
    set_callback(attach_while_stopped, true);
    for (int i = 0; i < TRIES && is_due; i++)
        collect(INCREMENTAL);
    set_callback(attach_while_stopped, false);
    if (atomic_exchange(&is_due, false))
        return EAGAIN;
    if (is_main_task)
        startup_adopt_main_task();
    return 0;
}

void jlt_julia_check_hooks(void) {
    const char *names[HOOK_GROUPS];
    for (size_t i = 0, count = hooks_list_silent(names); i < count; i++)
        HOST_NOT_COVERED(names[i], "Not covered: %s. Its hook did not fire in a trial compile.",
                         names[i]);
}

/* ---- Windows ------------------------------------------------------------------------------- */

int jlt_julia_window_open(void) {
    if (jlt_window_is_open())
        return EBUSY;
    frames_report_rest();
    if (!jlt_is_timing())
        compile_total_start_anew();
    return jlt_window_open();
}

void *jlt_julia_window_close(size_t *size) {
    frames_report_rest();
    jlt_buffer profile = jlt_window_close();
    if (profile.failed)
        free(profile.data);
    *size = profile.failed ? 0 : profile.size;
    return profile.failed ? NULL : profile.data;
}
