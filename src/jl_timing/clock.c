#include "jl_timing/clock.h"

#include "jl_timing/control.h"
#include "jl_timing/routine.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { CALIBRATION_NS = 400 * 1000 };

static pthread_once_t chosen = PTHREAD_ONCE_INIT;
static atomic_bool on_cycles;
static uint64_t (*_Atomic injected)(void);
static atomic_uint generation;

static uint64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t jlt_date_now(void) {
    return read_clock(CLOCK_REALTIME);
}

/* It drops a clock source when it sees the cores disagree. */
static bool kernel_trusts_counter(void) {
    if (!*JLT_CPU_KERNEL_CLOCK_)
        return true;
    JLT_QUIET_IO();
    char sources[256] = "";
    int fd = open("/sys/devices/system/clocksource/clocksource0/available_clocksource",
                  O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool listed =
        read(fd, sources, sizeof sources - 1) > 0 && strstr(sources, JLT_CPU_KERNEL_CLOCK_ " ");
    close(fd);
    return listed;
}

typedef struct reading {
    uint64_t cycles, ns;
} reading;

/* Both clocks at one moment: the tightest of several tries, so that an interrupt does no harm. */
static reading read_both(void) {
    reading best = {0};
    uint64_t narrowest = UINT64_MAX;
    for (int i = 0; i < 32; i++) {
        uint64_t before = jlt_cpu_ticks(), ns = read_clock(CLOCK_MONOTONIC);
        uint64_t width = jlt_cpu_ticks() - before;
        if (width < narrowest) {
            narrowest = width;
            best = (reading){before + width / 2, ns};
        }
    }
    return best;
}

/* Long division, since the quotient has more bits after the point than a double holds. */
static uint64_t rate_of(uint64_t ticks, uint64_t ns) {
    uint64_t rate = ticks ? ns / ticks : 0, rest = ticks ? ns % ticks : 0;
    for (int bit = 0; ticks && bit < JLT_CPU_RATE_BITS_; bit++) {
        if (rate >> 63)
            return 0;
        rate = 2 * rate + (2 * rest >= ticks);
        rest = 2 * rest % ticks;
    }
    return rate;
}

uint64_t jlt_clock_rate(uint64_t ticks, uint64_t ns, uint64_t stated_hz) {
    uint64_t measured = rate_of(ticks, ns), stated = rate_of(stated_hz, 1000000000);
    uint64_t apart = measured > stated ? measured - stated : stated - measured;
    return apart < stated / 100 ? stated : measured;
}

static void choose_clock(void) {
    JLT_ENTER();
    const char *wanted = secure_getenv("JL_TIMING_CLOCK");
    if (wanted && strcmp(wanted, "monotonic") == 0)
        return;
    if (wanted && *wanted)
        jlt_warn("JL_TIMING_CLOCK=%s is ignored: the only choice is monotonic", wanted);
    if (jlt_is_shadowed() || !jlt_cpu_counter_is_steady() || !kernel_trusts_counter())
        return;
    reading first = read_both(), last;
    do
        last = read_both();
    while (last.ns - first.ns < CALIBRATION_NS);
    if (last.cycles <= first.cycles)
        return;
    jlt_hot.rate =
        jlt_clock_rate(last.cycles - first.cycles, last.ns - first.ns, jlt_cpu_counter_hz());
    if (!jlt_hot.rate)
        return;
    jlt_hot.offset = last.ns - jlt_ticks_to_ns(last.cycles, jlt_hot.rate);
    on_cycles = true;
    jlt_control_update_mode();
}

bool jlt_clock_is_cycles(void) {
    return on_cycles;
}

uint64_t jlt_now(void) {
    pthread_once(&chosen, choose_clock);
    if (on_cycles)
        return jlt_hot_now();
    uint64_t (*now)(void) = injected;
    return now ? now() : read_clock(CLOCK_MONOTONIC);
}

void jlt_clock_set(uint64_t (*now)(void)) {
    pthread_once(&chosen, choose_clock);
    injected = now;
    on_cycles = !now && jlt_hot.rate;
    generation++;
    jlt_control_update_mode();
    jlt_routines_clock_changed();
}

const char *jlt_clock_name(void) {
    pthread_once(&chosen, choose_clock);
    return injected ? "injected" : jlt_hot.rate ? JLT_CPU_COUNTER_ : "monotonic";
}

bool jlt_clock_is_injected(void) {
    return injected != NULL;
}

unsigned jlt_clock_generation(void) {
    return generation;
}
