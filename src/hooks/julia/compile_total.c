#include "hooks/julia/compile_total.h"

#include "hooks/julia/frames.h"
#include "hooks/julia/host.h"

#include <stdatomic.h>

static uint64_t (*julia_total)(void);
static jlt_subject unattributed;
static jlt_counter total_counter;
static _Atomic uint64_t covered, reported;
static atomic_uint threads_compiling;

void compile_total_install(void) {
    void (*enable)(void);
    const elf_import imports[] = {{"jl_cumulative_compile_timing_enable", &enable},
                                  {"jl_cumulative_compile_time_ns", &julia_total}};
    const char *missing = HOST_IMPORT(imports);
    if (missing) {
        host_note("Not covered: Julia's own total. This build of Julia lacks %s.", missing);
        return;
    }
    /* The switch counts its users, so @time and the program's own calls work as before. */
    enable();
    unattributed = jlt_subject_intern("[unattributed]", NULL, NULL, 0);
    total_counter = jlt_counter_intern(JLT_COUNTER_JULIA_COMPILE_NS);
}

void compile_total_start_anew(void) {
    covered = reported = julia_total ? julia_total() : 0;
}

uint64_t compile_total_ns(void) {
    return reported;
}

void compile_total_begin(uint64_t idle_since, uint64_t now) {
    if (threads_compiling++ == 0)
        compile_total_report_rest(idle_since, now);
}

void compile_total_end(uint64_t ns) {
    covered += ns;
    threads_compiling--;
}

void compile_total_report_rest(uint64_t since, uint64_t now) {
    if (!julia_total)
        return;
    uint64_t total = julia_total(), known = reported;
    if (total > known && atomic_compare_exchange_strong(&reported, &known, total))
        jlt_counter_add(total_counter, (int64_t)(total - known));

    /* The row is there even if it comes to nothing. */
    static atomic_bool has_row;
    known = covered;
    uint64_t length = total > known ? total - known : 0;
    if (!since || !total || (atomic_exchange(&has_row, true) && !length))
        return;
    length = length < now - since ? length : now - since;
    if (atomic_compare_exchange_strong(&covered, &known, known + length))
        jlt_block_end_at(jlt_block_begin_at(ZONE(JLT_SUBSYSTEM_UNATTRIBUTED, "compile"),
                                            unattributed, now - length),
                         now);
}
