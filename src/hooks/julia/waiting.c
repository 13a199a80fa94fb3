/* How a thread stops working on its frames: it waits, switches tasks, or throws an error. */
#include "hooks/julia/frames.h"
#include "hooks/julia/hooks.h"
#include "hooks/julia/host.h"
#include "hooks/julia/invalidation.h"
#include "hooks/julia/startup.h"

#include <pthread.h>
#include <stdatomic.h>

static void (*real_spin)(void *task, void *const *owner, int safepoint);
static void (*real_condition_wait)(void *condition, void *lock);
static int (*real_mutex_lock)(pthread_mutex_t *mutex);
static void *(*real_next_task)(void *pop, void *queue, void *is_empty);
static void (*real_switch)(void);
static void (*real_jump)(void *handler, int value), (*real_checked_jump)(void *handler, int value);

/* What the main task was doing, while it is switched out with frames open. It keeps its thread. */
static _Thread_local struct {
    jlt_zone zone;
    jlt_subject subject;
} main_task;

/* The last task to ask for a switch on this thread, if it had frames. Julia may refuse. */
static _Thread_local struct {
    void *task;
    jlt_buffer frames;
} switching;

static void set_switching(void *task) {
    if (!task != !switching.task)
        frames_users += task ? 1 : -1;
    switching.task = task;
}

static jlt_subject subject_at_work(void) {
    const frame *top = frames_at(frames_depth());
    return !top ? JLT_NO_SUBJECT : top->kind == FRAME_DISPATCH ? top->call.callee : top->subject;
}

static size_t begin_wait(jlt_zone zone, const void *stack) {
    return frames_push((frame){.kind = FRAME_OTHER, .stack = stack, .subject = subject_at_work()},
                       zone);
}

/* ---- Locks. Outside a frame, a wait is a part of the program's own run time ---------------- */

#define BEGIN_LOCK_WAIT()                                                                          \
    begin_wait(ZONE(JLT_SUBSYSTEM_WAITING, "lock"), __builtin_frame_address(0))

/* Julia takes each of its own locks through this. A lock starts with the task that owns it. */
static void spin(void *task, void *const *owner, int safepoint) {
    void *holder = frames_are_idle() ? NULL : __atomic_load_n(owner, __ATOMIC_RELAXED);
    if (!holder || holder == task || !frames_depth()) {
        real_spin(task, owner, safepoint);
        return;
    }
    size_t depth = BEGIN_LOCK_WAIT();
    real_spin(task, owner, safepoint);
    frames_pop(depth);
}

static void condition_wait(void *condition, void *lock) {
    size_t depth = frames_depth() ? BEGIN_LOCK_WAIT() : 0;
    real_condition_wait(condition, lock);
    frames_pop(depth);
}

static int mutex_lock(pthread_mutex_t *mutex) {
    if (pthread_mutex_trylock(mutex) == 0)
        return 0;
    size_t depth = frames_depth() ? BEGIN_LOCK_WAIT() : 0;
    int error = real_mutex_lock(mutex);
    frames_pop(depth);
    return error;
}

/* ---- Tasks --------------------------------------------------------------------------------- */

/* The scheduler sleeps here, as while `using` waits for its precompile workers. */
static void *next_task(void *pop, void *queue, void *is_empty) {
    if (frames_are_idle())
        return real_next_task(pop, queue, is_empty);
    startup_end();
    if (!frames_depth() && !main_task.zone)
        return real_next_task(pop, queue, is_empty);
    const void *stack = __builtin_frame_address(0);
    frames_arrive(stack);
    size_t depth = frames_depth() + 1;
    /* Whichever task sleeps, it is the main task's work that waits. */
    if (!frames_depth() && main_task.zone)
        frames_push((frame){.kind = FRAME_OTHER, .stack = stack, .subject = main_task.subject},
                    main_task.zone);
    if (frames_depth())
        begin_wait(ZONE(JLT_SUBSYSTEM_WAITING, JLT_ZONE_IDLE), stack);
    void *task = real_next_task(pop, queue, is_empty);
    frames_pop(depth);
    return task;
}

/* Not inlined: the task may be on another thread by now. */
__attribute__((noinline)) static void resume(jlt_buffer frames) {
    set_switching(NULL);
    if (startup_is_main_task())
        main_task.zone = 0;
    frames_resume(frames);
    frames_users--;
}

__attribute__((noinline)) static void switch_with_frames(void) {
    startup_end();
    set_switching(NULL);
    if (!frames_depth()) {
        real_switch();
        return;
    }
    frames_arrive(__builtin_frame_address(0));
    if (frames_depth() && startup_is_main_task()) {
        main_task.zone = frames_at(frames_depth())->zone;
        main_task.subject = frames_at(frames_depth())->subject;
    }
    frames_users++;
    jlt_buffer frames = switching.frames = frames_suspend();
    set_switching(frames_running_task());
    real_switch();
    resume(frames);
}

static void switch_task(void) {
    if (frames_are_idle())
        real_switch();
    else
        switch_with_frames();
}

/* ---- Errors. A handler lies in the C frame that catches the error -------------------------- */

/* A switch jumps too, but by then the next task is the running one. */
__attribute__((noinline)) static void before_jump(const void *handler) {
    if (switching.task && switching.task == frames_running_task())
        resume(switching.frames);
    frames_unwind(handler);
    invalidation_after_error();
}

static void jump(void *handler, int value) {
    if (!frames_are_idle())
        before_jump(handler);
    real_jump(handler, value);
}

static void checked_jump(void *handler, int value) {
    if (!frames_are_idle())
        before_jump(handler);
    real_checked_jump(handler, value);
}

void waiting_install(void) {
    static const char wait[] = "_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE";
    host_patch("_jl_mutex_wait", spin, &real_spin, "waiting for locks");
    host_hook_if_called(HOST_RUNTIME, wait, condition_wait, &real_condition_wait);
    host_hook_if_called(HOST_CODEGEN, wait, condition_wait, &real_condition_wait);
    host_hook_if_called(HOST_CODEGEN, "pthread_mutex_lock", mutex_lock, &real_mutex_lock);
    host_patch("jl_task_get_next", next_task, &real_next_task, "waiting for tasks and processes");
    host_patch("jl_switch", switch_task, &real_switch, "work that goes on after a task switch");
    host_hook_if_called(HOST_RUNTIME, "siglongjmp", jump, &real_jump);
    host_hook_if_called(HOST_RUNTIME, "__longjmp_chk", checked_jump, &real_checked_jump);
}
