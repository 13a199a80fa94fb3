#include "jl_timing/flusher.h"

#include "jl_timing/collect.h"
#include "jl_timing/routine_save.h"

#include <string.h>
#include <time.h>

/* With the time that a checkpoint takes, a kill loses less than a second. */
enum { PERIOD_NS = 400 * 1000 * 1000 };

typedef struct flusher {
    pthread_mutex_t lock;
    pthread_cond_t wake;
    pthread_t thread;
    unsigned users;
    bool joinable, running, stopping;
} flusher;

#define FRESH {.lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER}
static flusher the = FRESH;

static void wait_one_period(void) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec += (until.tv_nsec + PERIOD_NS) / 1000000000;
    until.tv_nsec = (until.tv_nsec + PERIOD_NS) % 1000000000;
    while (!the.stopping &&
           pthread_cond_clockwait(&the.wake, &the.lock, CLOCK_MONOTONIC, &until) == 0)
        ;
}

static void *flush_until_unused(void *unused) {
    JLT_ENTER();
    pthread_setname_np(pthread_self(), "jl_timing");
    pthread_mutex_lock(&the.lock);
    /* It decides before collecting, so the last user's last spans are written too. */
    for (bool last = false; !last || (the.users && !the.stopping && jlt_profile_is_open());) {
        wait_one_period();
        last = !the.users || the.stopping || !jlt_profile_is_open();
        pthread_mutex_unlock(&the.lock);
        jlt_collect_begin(JLT_COLLECT_ONLY);
        jlt_collect_end();
        jlt_routines_save();
        pthread_mutex_lock(&the.lock);
    }
    the.running = false;
    pthread_mutex_unlock(&the.lock);
    return unused;
}

/* With every signal blocked, since the host does not expect them on this thread. */
static void start(void) {
    if (the.joinable)
        pthread_join(the.thread, NULL);
    sigset_t all, old;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    int error = pthread_create(&the.thread, NULL, flush_until_unused, NULL);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    the.joinable = the.running = !error;
    if (error) {
        the.stopping = true;
        jlt_warn("cannot start a thread: %s; a crash would lose calls, and spans past the limit",
                 strerror(error));
    }
}

void jlt_flusher_retain(void) {
    JLT_QUIET_IO();
    jlt_profile_note_buffering();
    pthread_mutex_lock(&the.lock);
    the.users++;
    if (!the.running && !the.stopping && jlt_profile_is_open())
        start();
    pthread_mutex_unlock(&the.lock);
}

void jlt_flusher_release(void) {
    pthread_mutex_lock(&the.lock);
    the.users--;
    pthread_mutex_unlock(&the.lock);
}

void jlt_flusher_stop(void) {
    JLT_QUIET_IO();
    pthread_mutex_lock(&the.lock);
    bool joinable = the.joinable;
    the.stopping = jlt_profile_is_open() || joinable;
    the.joinable = false;
    pthread_cond_signal(&the.wake);
    pthread_mutex_unlock(&the.lock);
    /* The last thread of a process runs its exit handlers, and that can be the helper. */
    if (joinable && !pthread_equal(the.thread, pthread_self()))
        pthread_join(the.thread, NULL);
}

void jlt_flusher_forget(void) {
    the = (flusher)FRESH;
}
