/* The parts of the wall time: which zones each holds, and its name. */
#include "analysis/report/wall.h"

#include <string.h>

static const struct {
    const char *key, *label, *subsystem;
} phases[JLT_PHASES] = {
    [JLT_PHASE_STARTUP] = {"startup", "start-up and exit", JLT_SUBSYSTEM_STARTUP},
    [JLT_PHASE_LOADING] = {"loading", "loading packages", JLT_SUBSYSTEM_LOADING},
    [JLT_PHASE_PARSING] = {"parsing", "parsing", JLT_SUBSYSTEM_PARSING},
    [JLT_PHASE_LOWERING] = {"lowering", "macros and lowering", JLT_SUBSYSTEM_LOWERING},
    [JLT_PHASE_METHODS] = {"methods", "defining methods", JLT_SUBSYSTEM_METHODS},
    [JLT_PHASE_INFERENCE] = {"inference", "inference", "INFERENCE"},
    [JLT_PHASE_CODEGEN] = {"codegen", "code generation", "CODEGEN"},
    [JLT_PHASE_LLVM] = {"llvm", "LLVM", "LLVM_LINK"},
    [JLT_PHASE_OTHER_COMPILE] = {"other_compile", "other compiler work", ""},
    [JLT_PHASE_IMAGES] = {"images", "writing package images", JLT_SUBSYSTEM_PACKAGE_IMAGE},
    [JLT_PHASE_COLLECTIONS] = {"collections", "collections", JLT_SUBSYSTEM_GC},
    [JLT_PHASE_OVERHEAD] = {"overhead", "jl_timing's own work", JLT_SUBSYSTEM_OVERHEAD},
    [JLT_PHASE_WAITING] = {"waiting", "waiting", JLT_SUBSYSTEM_WAITING},
    [JLT_PHASE_RUN] = {"run", "the program's own run time (the remainder)", ""},
};

jlt_phase jlt_phase_of(const jlt_name *zone) {
    if (jlt_subsystem_holds_passes(zone->zone.subsystem) || jlt_zone_is_compile(zone))
        return JLT_PHASE_LLVM;
    for (jlt_phase phase = 0; phase < JLT_PHASE_RUN; phase++)
        if (strcmp(zone->zone.subsystem, phases[phase].subsystem) == 0)
            return phase;
    return JLT_PHASE_OTHER_COMPILE;
}

uint64_t jlt_wall_sum(const jlt_wall_time *time, jlt_phase first, jlt_phase last) {
    uint64_t sum = 0;
    for (jlt_phase phase = first; phase <= last; phase++)
        sum += time->ns[phase];
    return sum;
}

jlt_grid *jlt_wall_grid(const jlt_wall_time *time) {
    static const jlt_column columns[] = {
        {"wall_ns", "     time"}, {"share", "share"}, {NULL, "Where it went"}, {"phase", NULL}};
    jlt_grid *grid = jlt_grid_create(columns, sizeof columns / sizeof *columns);
    for (jlt_phase phase = 0; phase < JLT_PHASES; phase++) {
        if (!time->ns[phase] && phase != JLT_PHASE_RUN)
            continue;
        jlt_grid_time(grid, time->ns[phase]);
        jlt_grid_share(grid, time->ns[phase], time->wall_ns);
        jlt_grid_text(grid, phases[phase].label);
        jlt_grid_text(grid, phases[phase].key);
    }
    return grid;
}
