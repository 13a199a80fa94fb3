/*
 * What the macros of jl_timing.h expand to. A host includes that header, and uses nothing here.
 *
 * A call into a shared library costs a third as much as the two clock readings of a block, so the
 * usual case is inlined into the host. Whenever it does not apply it changes nothing and gives way
 * to the library. A later library whose buffers differ can stay in JLT_MODE_CALL, and so still
 * serves hosts that were built with this header. The two structs can never grow, since a host's
 * linker may reserve their room.
 */
#ifndef JL_TIMING_INLINE_H
#define JL_TIMING_INLINE_H

#include <stdbool.h>
#include <stdint.h>

#if defined __OPTIMIZE__ && !defined __OPTIMIZE_SIZE__ && !defined JL_TIMING_NO_INLINE
#define JLT_INLINES_BLOCKS_ JLT_CPU_INLINES_
#define JLT_INLINE_ static inline __attribute__((always_inline))
#else
#define JLT_INLINES_BLOCKS_ 0
#define JLT_INLINE_ static inline
#endif

#ifdef __cplusplus
#define JLT_CAST_(type, value) static_cast<type>(value)
#else
#define JLT_CAST_(type, value) ((type)(value))
#endif
#define JLT_USUALLY_(condition) __builtin_expect(!!(condition), 1)
#define JLT_RARELY_(condition) __builtin_expect(!!(condition), 0)

/*
 * One header for each CPU defines these:
 *
 *     JLT_CPU_INLINES_           whether blocks can be inlined
 *     JLT_CPU_COUNTER_           the name of its counter
 *     JLT_CPU_KERNEL_CLOCK_      the clock source that the kernel lists if it trusts that, or ""
 *     JLT_CPU_RATE_BITS_         the bits after the point in the nanoseconds of one tick
 *     jlt_cpu_ticks              reads the counter
 *     jlt_cpu_counter_is_steady  whether the CPU has one, with a constant rate
 *     jlt_cpu_counter_hz         that rate, or 0 if the CPU does not tell
 *     jlt_cpu_lane               &jlt_own_lane, if blocks can be inlined. A compiler takes that as
 *                                constant within a function, but a coroutine may go on in another
 *                                thread. So it does not get to see where this one comes from
 *     jlt_cpu_add                adds to a word that other threads read, and none of them writes
 *     jlt_cpu_fence              keeps loads in order with loads, and stores with stores
 *
 * JLT_OTHER_CPU is for testing the last of them.
 */
#if defined __x86_64__ && defined __LP64__ && !defined JLT_OTHER_CPU
#include "jl_timing_cpu_x86_64.h"
#elif defined __AARCH64EL__ && defined __LP64__ && !defined JLT_OTHER_CPU
#include "jl_timing_cpu_aarch64.h"
#else
#include "jl_timing_cpu_other.h"
#endif

/* Three words of probe semaphores, which the linker aligns only as far as each of them needs. */
typedef uint32_t jlt_gate_word __attribute__((may_alias, aligned(2)));
typedef uint64_t jlt_gate_pair __attribute__((may_alias, aligned(2)));

/* A semaphore counts tracers, and never as many as JLT_MODE_OFF. */
enum { JLT_MODE_INLINE, JLT_MODE_CALL, JLT_MODE_OFF = 1 << 15 };

enum { JLT_HOT_BUSY = 1, JLT_HOT_ZONE_ON = 2, JLT_HOT_ZONES = 1 << 20 };

typedef struct jlt_hot_state {
    const volatile jlt_gate_word *semaphores;
    uint64_t rate, offset;     /* ns = offset + jlt_ticks_to_ns(ticks, rate) */
    const uint8_t *zone_flags; /* JLT_HOT_ZONES of them */
    jlt_subject last_subject;
    uint32_t mode;
} jlt_hot_state;
extern JLT_API jlt_hot_state jlt_hot;

/* Where a thread's events go. All zero is a thread that has recorded nothing. */
typedef struct jlt_lane {
    uint32_t *cursor;
    uint32_t *limit;      /* an event may start below it, and cannot then nest too deep */
    uint32_t **published; /* the cursor, for other threads */
    uint64_t time;        /* of the last event */
    uint32_t busy;        /* whether the thread is in the recorder */
    uint32_t depth;     /* open blocks of the running task, which is the handle of the innermost */
    uint32_t inherited; /* how many of them the parent process began */
} jlt_lane;

#ifndef JLT_THREAD_LOCAL
#define JLT_THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))
#endif
extern JLT_API JLT_THREAD_LOCAL jlt_lane jlt_own_lane;

/* An event's first word is the time since the last event, above a tag. */
enum { JLT_HOT_END = 1, JLT_HOT_BEGIN, JLT_HOT_BEGIN_ON, JLT_HOT_TAG_BITS = 3 };

/* The mode. With a tracer attached it is some other number, which means JLT_MODE_CALL. */
JLT_INLINE_ uint64_t jlt_hot_mode(void) {
    const volatile jlt_gate_word *words = __atomic_load_n(&jlt_hot.semaphores, __ATOMIC_RELAXED);
    const volatile void *start = words;
    uint32_t rest = words[2] | __atomic_load_n(&jlt_hot.mode, __ATOMIC_ACQUIRE);
    return *JLT_CAST_(const volatile jlt_gate_pair *, start) | rest;
}

JLT_INLINE_ uint64_t jlt_ticks_to_ns(uint64_t ticks, uint64_t rate) {
#ifdef __SIZEOF_INT128__
    __extension__ typedef unsigned __int128 wide;
    return JLT_CAST_(uint64_t, JLT_CAST_(wide, ticks) * rate >> JLT_CPU_RATE_BITS_);
#else
    return ticks * rate; /* such a CPU has no counter, and both are 0 */
#endif
}

JLT_INLINE_ uint64_t jlt_hot_now(void) {
    uint64_t ticks = jlt_cpu_ticks();
    return jlt_hot.offset + jlt_ticks_to_ns(ticks, jlt_hot.rate);
}

/* A signal handler that finds the thread busy leaves its lane alone. */
JLT_INLINE_ void jlt_lane_set_busy(jlt_lane *lane, uint32_t busy) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    lane->busy = busy;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

JLT_INLINE_ void jlt_lane_publish(jlt_lane *lane, uint32_t *cursor, uint64_t time) {
    lane->cursor = cursor;
    lane->time = time;
    __atomic_store_n(lane->published, cursor, __ATOMIC_RELEASE);
}

/* Ends the innermost block if `ends`, then begins `zone` if `begins`, which leads to `depth`. */
JLT_INLINE_ bool jlt_lane_append(jlt_lane *lane, bool ends, bool begins, jlt_zone zone,
                                 jlt_subject subject, uint32_t depth) {
    uint64_t now, gap;
    uint32_t head, *cursor;
    jlt_lane_set_busy(lane, JLT_HOT_BUSY);
    now = jlt_hot_now();
    gap = now - lane->time;
    cursor = lane->cursor;
    if (JLT_RARELY_(cursor >= lane->limit) || JLT_RARELY_(gap > UINT32_MAX >> JLT_HOT_TAG_BITS)) {
        jlt_lane_set_busy(lane, 0);
        return false;
    }
    head = JLT_CAST_(uint32_t, gap) << JLT_HOT_TAG_BITS;
    if (ends) {
        *cursor++ = head + JLT_HOT_END;
        head = 0;
    }
    if (begins && subject) {
        *cursor++ = head + JLT_HOT_BEGIN_ON;
        *cursor++ = zone;
        *cursor++ = subject;
    } else if (begins) {
        *cursor++ = head + JLT_HOT_BEGIN;
        *cursor++ = zone;
    }
    jlt_lane_publish(lane, cursor, now);
    lane->depth = depth;
    jlt_lane_set_busy(lane, 0);
    return true;
}

/* The zone is below JLT_HOT_ZONES. */
JLT_INLINE_ bool jlt_hot_takes(jlt_zone zone, jlt_subject subject) {
    uint8_t flags = __atomic_load_n(&jlt_hot.zone_flags[zone], __ATOMIC_ACQUIRE);
    if (JLT_RARELY_(!(flags & JLT_HOT_ZONE_ON)))
        return false;
    return JLT_RARELY_(!subject) ||
           JLT_USUALLY_(subject <= __atomic_load_n(&jlt_hot.last_subject, __ATOMIC_ACQUIRE));
}

/* `block` is not 0. */
JLT_INLINE_ bool jlt_lane_can_end(const jlt_lane *lane, jlt_block block) {
    return JLT_USUALLY_((jlt_hot_mode() | lane->busy) == JLT_MODE_INLINE) &&
           JLT_USUALLY_(block == lane->depth) && JLT_USUALLY_(block > lane->inherited);
}

/* Does nothing, and says so, unless the usual case applies. The caller has checked the mode. */
JLT_INLINE_ bool jlt_lane_begin(jlt_lane *lane, jlt_zone zone, jlt_subject subject,
                                jlt_block *block) {
    *block = lane->depth + 1;
    if (!*block)
        __builtin_unreachable();
    return JLT_USUALLY_(!lane->busy) && jlt_hot_takes(zone, subject) &&
           jlt_lane_append(lane, false, true, zone, subject, *block);
}

/* Likewise, but it checks the mode itself. */
JLT_INLINE_ bool jlt_lane_end(jlt_lane *lane, jlt_block block) {
    return jlt_lane_can_end(lane, block) &&
           jlt_lane_append(lane, true, false, 0, JLT_NO_SUBJECT, block - 1);
}

typedef struct jlt_site {
    const char *subsystem, *name;
    jlt_zone zone; /* interned on first use */
} jlt_site;
JLT_HOT_API jlt_block jlt_site_begin(jlt_site *site, jlt_subject subject);

#if JLT_INLINES_BLOCKS_

JLT_INLINE_ jlt_block jlt_scope_begin(jlt_site *site, uint64_t mode, jlt_subject subject) {
    jlt_zone zone = __atomic_load_n(&site->zone, __ATOMIC_ACQUIRE);
    jlt_block block;
    if (JLT_USUALLY_(mode == JLT_MODE_INLINE) &&
        jlt_lane_begin(jlt_cpu_lane(), zone, subject, &block))
        return block;
    return jlt_site_begin(site, subject);
}

JLT_INLINE_ void jlt_scope_end(const jlt_block *block) {
    if (*block && !jlt_lane_end(jlt_cpu_lane(), *block))
        jlt_block_end(*block);
}

#else

static inline jlt_block jlt_scope_begin(jlt_site *site, uint64_t mode, jlt_subject subject) {
    (void)mode;
    return jlt_site_begin(site, subject);
}

static inline void jlt_scope_end(const jlt_block *block) {
    if (*block)
        jlt_block_end(*block);
}

#endif

#if defined __clang__ && __clang_major__ >= 22 /* its -Wpedantic objects to __COUNTER__ */
#define JLT_SCOPE_(subsystem, zone, subject)                                                       \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc2y-extensions\"")      \
        JLT_SCOPE_AT_(subsystem, zone, subject, __COUNTER__) _Pragma("clang diagnostic pop")
#else
#define JLT_SCOPE_(subsystem, zone, subject) JLT_SCOPE_AT_(subsystem, zone, subject, __COUNTER__)
#endif
#define JLT_SCOPE_AT_(subsystem, zone, subject, n) JLT_SCOPE_N_(subsystem, zone, subject, n)
#ifdef JL_TIMING_DISABLE
#define JLT_SCOPE_N_(subsystem, zone, subject, n) (void)sizeof(subject)
#else
#define JLT_SCOPE_N_(subsystem, zone, subject, n)                                                  \
    static jlt_site jlt_site_##n = {subsystem, zone, 0};                                           \
    const uint64_t jlt_mode_##n = jlt_hot_mode();                                                  \
    const jlt_block jlt_block_##n __attribute__((cleanup(jlt_scope_end), unused)) =                \
        jlt_mode_##n != JLT_MODE_OFF ? jlt_scope_begin(&jlt_site_##n, jlt_mode_##n, subject) : 0
#endif

#endif
