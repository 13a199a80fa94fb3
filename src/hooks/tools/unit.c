#include "hooks/tools/unit.h"

#include "jl_timing/known_names.h"
#include "jl_timing/subject_kind.h"

#include <limits.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const struct {
    const char *name, *subsystem, *zone;
} tools[JLT_TOOLS] = {[JLT_TOOL_CLANG] = {"clang", "COMPILE", "compile"},
                      [JLT_TOOL_RUSTC] = {"rustc", "FRONTEND", "rustc"},
                      [JLT_TOOL_LLD] = {"lld", "LLVM_LINK", "link"}};

static struct {
    jlt_tool tool;
    pid_t pid;
    jlt_subject subject;
    uint64_t start;
    jlt_block block;
    bool has_begun;
    atomic_bool is_wanted;
    _Atomic uint64_t llvm_cpu_ns;
    uint64_t own_llvm_ns; /* on the main thread */
} unit;
static _Thread_local bool is_main_thread;

void unit_open(jlt_tool tool, char *name, int llvm_major) {
    char folder[PATH_MAX], version[16];
    char *module = jlt_subject_spell(JLT_SUBJECT_MODULE, name, strlen(name));
    is_main_thread = true;
    unit.tool = tool;
    unit.pid = getpid();
    unit.start = jlt_now();
    unit.subject = module ? jlt_subject_intern(module, NULL, NULL, 0) : JLT_NO_SUBJECT;
    snprintf(version, sizeof version, "%d", llvm_major);
    jlt_fact_add(JLT_FACT_COMPILER, tools[tool].name);
    jlt_fact_add(JLT_FACT_UNIT, name);
    jlt_fact_add("llvm", version);
    if (getcwd(folder, sizeof folder))
        jlt_fact_add(JLT_FACT_DIRECTORY, folder);
    free(module);
    free(name);
}

void unit_begin(void) {
    if (!is_main_thread) {
        unit.is_wanted = true;
    } else if (!unit.has_begun) {
        unit.has_begun = true;
        jlt_zone zone = jlt_zone_intern(tools[unit.tool].subsystem, tools[unit.tool].zone);
        unit.block = jlt_block_begin_at(zone, unit.subject, unit.start);
    }
}

jlt_subject unit_subject(void) {
    return unit.subject;
}

void unit_add_llvm_time(uint64_t cpu_ns, uint64_t wall_ns) {
    unit.llvm_cpu_ns += cpu_ns;
    if (is_main_thread)
        unit.own_llvm_ns += wall_ns;
}

void unit_not_covered(const char *what, const char *why) {
    char note[256];
    snprintf(note, sizeof note, "Not covered in %s: %s. %s", tools[unit.tool].name, what, why);
    jlt_fact_add(JLT_FACT_NOT_COVERED, what);
    jlt_fact_add(JLT_FACT_NOTE, note);
}

/*
 * rustc and lld work on several threads that have no hooks. Their CPU time outside LLVM is the
 * unit's own row, and the rest of its span is waiting: for LLVM's threads, or for the linker.
 */
static void report_waiting(uint64_t now) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    uint64_t cpu_ns = (uint64_t)used.tv_sec * 1000000000 + (uint64_t)used.tv_nsec;
    uint64_t busy_ns =
        (cpu_ns > unit.llvm_cpu_ns ? cpu_ns - unit.llvm_cpu_ns : 0) + unit.own_llvm_ns;
    if (unit.start + busy_ns < now)
        jlt_block_end_at(jlt_block_begin_at(jlt_zone_intern(JLT_SUBSYSTEM_WAITING, "threads"),
                                            unit.subject, unit.start + busy_ns),
                         now);
}

void unit_finish(void) {
    if (unit.pid != getpid())
        return;
    if (unit.is_wanted)
        unit_begin();
    if (!unit.has_begun && !unit.is_wanted) {
        jlt_csv_set_path(NULL);
        jlt_profile_set_path(NULL);
    } else if (is_main_thread) {
        uint64_t now = jlt_now();
        if (unit.tool != JLT_TOOL_CLANG)
            report_waiting(now);
        jlt_block_end_at(unit.block, now);
    }
    unit.pid = 0;
}
