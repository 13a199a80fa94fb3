#include "analysis/gaps.h"

#include "analysis/untimed.h"
#include "jl_timing/profile_file.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <sys/wait.h>

bool jlt_gaps_add(jlt_dataset *dataset, const char *path, bool is_loss, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    /* Names are valid UTF-8, which a sentence that holds a path need not be. */
    jlt_name_set *texts = &dataset->names.of[JLT_FACTS];
    uint32_t id = jlt_name_intern(texts, (jlt_name){.parts = {NULL, path, text}});
    jlt_gap gap = {jlt_name_get(texts, id)->parts[1], jlt_name_get(texts, id)->parts[2], is_loss};
    jlt_put_bytes(&dataset->gaps, &gap, sizeof gap);
    if (is_loss)
        jlt_put_string(&dataset->figures.missing, gap.text);
    return id && !dataset->gaps.failed && !dataset->figures.missing.failed;
}

const jlt_gap *jlt_gaps_list(const jlt_dataset *dataset, size_t *count) {
    *count = dataset->gaps.size / sizeof(jlt_gap);
    return (const jlt_gap *)dataset->gaps.data;
}

typedef struct finder {
    jlt_dataset *dataset;
    const jlt_run *run;
    char who[32]; /* "process 12: " where the file has several */
    bool command_failed, failed;
    jlt_map last_starts; /* by pid: when the last program with it began to record */
} finder;

__attribute__((format(printf, 2, 3))) static void lose(finder *f, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    f->failed |= !jlt_gaps_add(f->dataset, f->run->path, true, "%s%s", f->who, text);
}

/*
 * Did it end by _exit or exec, and not by a signal? Only the command's status is on record. A
 * forked child usually ends so, and gets the benefit of the doubt unless the command failed.
 */
static bool left_on_purpose(const finder *f, const jlt_profile *profile) {
    const jlt_profile_process *process = &profile->process;
    if (process->has_status || (process->forked && !f->command_failed))
        return true;
    const uint64_t *last_start = jlt_map_find(&f->last_starts, &process->pid, sizeof process->pid);
    return last_start && *last_start > profile->start_date;
}

/* With no block open, all that it did is there. */
static void find_unfinished(finder *f, const jlt_profile *profile) {
    if (profile->damage)
        lose(f, "the rest is missing: %s", profile->damage);
    else if (profile->write_error)
        lose(f, "the rest is missing: its profile could not be written: %s",
             jlt_file_error(profile->write_error));
    else if (profile->cut_at)
        lose(f, "cut short; read up to offset %" PRIu64, profile->cut_at);
    else if (!profile->has_losses)
        lose(f, "unfinished: its process died, or the file was cut short%s",
             profile->process.began ? "; the .jlt-*.tail file with its last events was not found"
                                    : "");
    else if (profile->open_block_count)
        lose(f,
             "unfinished: its process died or left with %zu block%s open, whose time no table "
             "counts",
             profile->open_block_count, profile->open_block_count == 1 ? "" : "s");
    else if (!left_on_purpose(f, profile))
        lose(f, "unfinished: its process died, or left without jlt_finish");
    else if (profile->buffered)
        lose(f, "unfinished, so up to 0.4 s of its sums and calls are missing");
}

/* The failure that ended a profile has been named, and what it cost cannot be counted in full. */
static void find_drops(finder *f, const jlt_profile *profile) {
    uint64_t explained = 0;
    for (jlt_loss loss = 0; loss < JLT_LOSS_KINDS; loss++) {
        explained += profile->dropped_by[loss];
        if (profile->dropped_by[loss] && !(loss == JLT_LOSS_PROFILE && profile->write_error))
            lose(f, "%s", jlt_loss_describe(loss, profile->dropped_by[loss]).text);
    }
    if (profile->dropped > explained)
        lose(f, "%s", jlt_loss_describe(JLT_LOSS_KINDS, profile->dropped - explained).text);
}

bool jlt_gaps_add_runs(jlt_dataset *dataset, size_t first, const jlt_profile_extras *extras) {
    finder f = {.dataset = dataset};
    bool any_host = false;
    for (const jlt_run *run = dataset->runs + first; run < dataset->runs + dataset->run_count;
         run++) {
        if (run->is_step)
            continue;
        const jlt_profile_process *process = &run->profile.process;
        uint64_t *start =
            jlt_map_at(&f.last_starts, &process->pid, sizeof process->pid, sizeof *start);
        if (start && run->profile.start_date > *start)
            *start = run->profile.start_date;
        f.failed |= !start;
        f.command_failed |= process->has_status && process->status;
        any_host |= run->recorded || run->in_build;
    }
    for (f.run = dataset->runs + first; f.run < dataset->runs + dataset->run_count; f.run++) {
        if (f.run->is_step) /* it had no blocks to lose, however it ended */
            continue;
        const jlt_profile *profile = &f.run->profile;
        const jlt_profile_process *process = &profile->process;
        *f.who = '\0';
        if (process->has_status && WIFSIGNALED(process->status))
            lose(&f, "%s", jlt_signal_describe(WTERMSIG(process->status)).text);
        if (profile->state == JLT_PROFILE_LIVE && !extras->live)
            lose(&f, "process %" PRIu64 " is still running", process->pid);
        if (dataset->run_count - first > 1)
            snprintf(f.who, sizeof f.who, "process %" PRIu64 ": ", process->pid);
        if (f.run->recorded && (profile->state == JLT_PROFILE_UNFINISHED || profile->write_error))
            find_unfinished(&f, profile);
        find_drops(&f, profile);
        /* Its status may be all that tells a run that never began from one that compiled nothing.
         */
        if (!any_host && !extras->repeats && process->has_status && WIFEXITED(process->status) &&
            process->status)
            lose(&f, "the command failed with status %d before anything was recorded",
                 WEXITSTATUS(process->status));
    }
    jlt_map_clear(&f.last_starts);
    return !f.failed;
}

jlt_grid *jlt_gaps_grid(const jlt_dataset *dataset) {
    static const jlt_column columns[] = {{"path", NULL}, {"cause", "Missing"}};
    jlt_grid *grid = jlt_grid_create(columns, sizeof columns / sizeof *columns);
    size_t count;
    const jlt_gap *gaps = jlt_gaps_list(dataset, &count);
    for (size_t i = 0; i < count; i++) {
        if (gaps[i].is_loss) {
            jlt_grid_text(grid, gaps[i].path);
            jlt_grid_text(grid, gaps[i].text);
        }
    }
    return grid;
}

bool jlt_dataset_has_blind_spot(const jlt_dataset *dataset, const char *subsystem, char *why,
                                size_t room) {
    const jlt_name_set *facts = &dataset->names.of[JLT_FACTS];
    for (uint32_t id = 1; id <= jlt_name_count(facts); id++) {
        const jlt_name *fact = jlt_name_get(facts, id);
        bool off = strcmp(fact->fact.key, JLT_FACT_SWITCHED_OFF) == 0 &&
                   (!subsystem || strcmp(fact->fact.value, subsystem) == 0);
        if (off || strcmp(fact->fact.key, JLT_FACT_NOT_COVERED) == 0) {
            snprintf(why, room, off ? "%.100s was switched off" : "the hooks did not cover %.100s",
                     fact->fact.value);
            return true;
        }
    }
    jlt_untimed untimed = jlt_untimed_find(dataset);
    if (untimed.path)
        snprintf(why, room, "%s", untimed.cause);
    return untimed.path;
}
