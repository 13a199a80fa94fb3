/* The manners of a library that lives in someone else's process. */
#ifndef JLT_GUEST_H
#define JLT_GUEST_H

#include "jl_timing/jl_timing.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

#define JLT_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define JLT_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define JLT_INLINE static inline __attribute__((always_inline))
/* Declaring shared variables hidden spares the hot path a load from the GOT. */
#define JLT_HIDDEN __attribute__((visibility("hidden")))

/* Where in the recorder this thread is. The hot path holds no lock, and so may be abandoned. */
enum { JLT_OUTSIDE, JLT_IN_HOT_PATH = JLT_HOT_BUSY, JLT_INSIDE };
#define jlt_busy (jlt_own_lane.busy)

JLT_INLINE void jlt_busy_set(uint32_t busy) {
    jlt_lane_set_busy(&jlt_own_lane, busy);
}

/*
 * Has the loader bound this copy of the library to another copy's variables? That happens to the
 * static library in a plug-in. Such a copy must leave them alone.
 */
bool jlt_is_shadowed(void);

typedef struct jlt_visit {
    int saved_errno;
    uint32_t reentered;
} jlt_visit;

JLT_INLINE jlt_visit jlt_visit_begin(void) {
    jlt_visit visit = {errno, jlt_busy};
    jlt_busy_set(JLT_INSIDE);
    return visit;
}

JLT_INLINE void jlt_visit_end(const jlt_visit *visit) {
    jlt_busy_set(visit->reentered);
    errno = visit->saved_errno;
}

/*
 * Opens every public function that does real work: it keeps errno, and turns away a call that
 * interrupts the recorder (from a signal handler or a malloc hook) by returning `refusal`.
 */
#define JLT_ENTER_OR_RETURN(refusal)                                                               \
    JLT_ENTER();                                                                                   \
    do {                                                                                           \
        if (JLT_UNLIKELY(visit_.reentered || jlt_is_shadowed())) {                                 \
            jlt_drop(visit_.reentered ? JLT_LOSS_REENTRY : JLT_LOSS_SHADOWED, 1);                  \
            return refusal;                                                                        \
        }                                                                                          \
    } while (0)

/* The same for work that cannot be harmed by re-entry. */
#define JLT_ENTER()                                                                                \
    __attribute__((cleanup(jlt_visit_end))) const jlt_visit visit_ = jlt_visit_begin()

/* These numbers are stored in profiles. */
typedef enum jlt_loss {
    JLT_LOSS_MEMORY,
    JLT_LOSS_DEPTH,
    JLT_LOSS_REENTRY,
    JLT_LOSS_UNKNOWN_ID,
    JLT_LOSS_CODE_SIZE,
    JLT_LOSS_SHADOWED,
    JLT_LOSS_PROFILE, /* the caller warns, since it knows the cause */
    JLT_LOSS_KINDS
} jlt_loss;

/* Counts losses, and warns at the first of each kind. */
void jlt_drop(jlt_loss loss, uint64_t count);
void jlt_drop_forget(void);

/* Fills in a count for each kind. */
void jlt_drop_counts(uint64_t counts[JLT_LOSS_KINDS]);

/* From now on the counts also stand there, to outlast the process. It must stay mapped. */
void jlt_drop_mirror(uint64_t *counts);

/* "the recorder dropped 3 timings: out of memory". A kind of JLT_LOSS_KINDS has no cause. */
typedef struct jlt_loss_text {
    char text[160];
} jlt_loss_text;
jlt_loss_text jlt_loss_describe(jlt_loss loss, uint64_t count);

/* "the run was cut short by SIGINT" */
jlt_loss_text jlt_signal_describe(int signal);

/* One line on stderr. */
void jlt_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For the rest of the scope, I/O cannot raise SIGPIPE or SIGXFSZ or act on a pthread_cancel. */
#define JLT_QUIET_IO()                                                                             \
    __attribute__((cleanup(jlt_quiet_end))) const jlt_quiet quiet_ = jlt_quiet_begin()

typedef struct jlt_quiet {
    sigset_t mask;
    int cancel_state;
} jlt_quiet;
jlt_quiet jlt_quiet_begin(void);
void jlt_quiet_end(const jlt_quiet *quiet);

#endif
