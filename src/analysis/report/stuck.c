#include "analysis/report/stuck.h"

#include "analysis/text_table.h"

#include <inttypes.h>
#include <string.h>
#include <sys/wait.h>

uint64_t jlt_open_block_age(const jlt_profile *profile, const jlt_open_block *block) {
    return profile->end > block->start ? profile->end - block->start : 0;
}

typedef struct stuck {
    const jlt_profile *profile;
    const jlt_open_block *longest, *innermost;
    bool waits;
} stuck;

static bool was_signalled(const jlt_profile *profile) {
    return profile->process.has_status && WIFSIGNALED(profile->process.status);
}

static bool is_wait(const jlt_names *names, const jlt_open_block *block) {
    return jlt_zone_is_waiting(jlt_name_get(&names->of[JLT_ZONES], block->zone));
}

/*
 * A hang may go round and round through short blocks. So the one to blame is the deepest that has
 * been open for most of the thread's wait.
 */
static void consider(stuck *worst, const jlt_names *names, const jlt_profile *profile) {
    const jlt_open_block *end = profile->open_blocks + profile->open_block_count;
    for (const jlt_open_block *first = profile->open_blocks, *last; first < end; first = last + 1) {
        const jlt_open_block *longest = first;
        for (last = first; last + 1 < end && last[1].thread == first->thread; last++)
            if (jlt_open_block_age(profile, last + 1) >= jlt_open_block_age(profile, first) / 2 &&
                !is_wait(names, last + 1))
                longest = last + 1;
        /* A thread that waits is held up by one that works. */
        bool waits = is_wait(names, last);
        if (!worst->profile ||
            (worst->waits != waits ? worst->waits
                                   : jlt_open_block_age(profile, longest) >=
                                         jlt_open_block_age(worst->profile, worst->longest)))
            *worst = (stuck){profile, longest, last, waits};
    }
}

static void name_block(const jlt_names *names, const jlt_open_block *block, char *text,
                       size_t room) {
    const jlt_name *zone = jlt_name_get(&names->of[JLT_ZONES], block->zone);
    const jlt_name *subject = jlt_name_get(&names->of[JLT_SUBJECTS], block->subject);
    const char *instance = subject->subject.instance;
    bool generates = strcmp(zone->zone.name, JLT_ZONE_GENERATOR) == 0;
    bool infers = strcmp(zone->zone.subsystem, "INFERENCE") == 0 && *instance;
    snprintf(text, room, "%s%s%s%s%s", infers ? "inference" : jlt_phrase_name(zone->zone.name).text,
             infers      ? " of "
             : *instance ? " on "
                         : "",
             jlt_phrase_name(instance).text, generates ? ", in its generator at " : "",
             generates ? jlt_phrase_place(subject->subject.file, subject->line).text : "");
}

static const char *ending_of(const jlt_profile *profile) {
    if (profile->state == JLT_PROFILE_LIVE)
        return "Still running, after";
    if (profile->state == JLT_PROFILE_FINISHED)
        return "Interrupted after";
    if (!profile->process.seen_to_end)
        return "The profile ends after at least";
    return was_signalled(profile) ? "Killed after" : "Died after";
}

/* A profile that could not be written ends in some block that the process then left. */
static stuck find(const jlt_names *names, const jlt_run *runs, size_t count) {
    stuck worst = {0};
    for (const jlt_run *run = runs; run < runs + count; run++)
        if ((run->profile.state != JLT_PROFILE_FINISHED || was_signalled(&run->profile)) &&
            run->profile.open_block_count && !run->profile.write_error)
            consider(&worst, names, &run->profile);
    return worst;
}

uint64_t jlt_stuck_ns(const jlt_names *names, const jlt_run *runs, size_t count) {
    stuck worst = find(names, runs, count);
    return worst.profile ? jlt_open_block_age(worst.profile, worst.longest) : 0;
}

bool jlt_stuck_describe(const jlt_names *names, const jlt_run *runs, size_t count, char *text,
                        size_t room) {
    stuck worst = find(names, runs, count);
    if (!worst.profile)
        return false;
    char longest[3 * sizeof(jlt_phrase) + 32], innermost[sizeof longest], process[48] = "";
    name_block(names, worst.longest, longest, sizeof longest);
    name_block(names, worst.innermost, innermost, sizeof innermost);
    if (count > 1)
        snprintf(process, sizeof process, " (process %" PRIu64 ")", worst.profile->process.pid);
    bool deeper = worst.innermost != worst.longest;
    snprintf(text, room, "%s %s in %s%s%s%s. No ranking counts that time.",
             ending_of(worst.profile),
             jlt_figure_time(jlt_open_block_age(worst.profile, worst.longest)).text, longest,
             process, deeper ? ", last of all in " : "", deeper ? innermost : "");
    return true;
}

bool jlt_stuck_say(const jlt_names *names, const jlt_run *runs, size_t count,
                   jlt_printer *printer) {
    char text[JLT_STUCK_BYTES];
    bool found = jlt_stuck_describe(names, runs, count, text, sizeof text);
    if (found)
        jlt_printer_say(printer, "", "%s", text);
    return found;
}

static void add_id(jlt_grid *grid, uint64_t id) {
    char digits[24];
    snprintf(digits, sizeof digits, "%llu", (unsigned long long)id);
    jlt_grid_number(grid, digits, digits);
}

static void add_open_block(jlt_grid *grid, const jlt_names *names, const jlt_profile *profile,
                           const jlt_open_block *block, int indent) {
    const jlt_name *zone = jlt_name_get(&names->of[JLT_ZONES], block->zone);
    const char *instance = jlt_name_get(&names->of[JLT_SUBJECTS], block->subject)->subject.instance;
    jlt_grid_time(grid, jlt_open_block_age(profile, block));
    add_id(grid, profile->process.pid);
    add_id(grid, block->thread);
    jlt_grid_count(grid, block->depth);
    jlt_grid_textf(grid, "%*s%s%s%s", indent, "", zone->zone.name, *instance ? " on " : "",
                   instance);
    jlt_grid_text(grid, instance);
    jlt_grid_text(grid, zone->zone.subsystem);
    jlt_grid_text(grid, zone->zone.name);
}

jlt_grid *jlt_open_blocks_grid(const jlt_names *names, const jlt_run *runs, size_t count,
                               size_t top) {
    enum { DEEPEST_INDENT = 8 };
    static const jlt_column columns[] = {
        {"open_ns", " at least"},    {"pid", "process"}, {"thread", "thread"}, {"depth", "depth"},
        {NULL, "Blocks still open"}, {"instance", NULL}, {"subsystem", NULL},  {"zone", NULL}};
    jlt_grid *grid = jlt_grid_create(columns, sizeof columns / sizeof *columns);
    for (size_t r = 0; r < count; r++) {
        const jlt_profile *profile = &runs[r].profile;
        const jlt_open_block *blocks = profile->open_blocks;
        for (size_t first = 0, end = 0; first < profile->open_block_count; first = end) {
            while (end < profile->open_block_count && blocks[end].thread == blocks[first].thread)
                end++;
            int indent = 0;
            for (size_t i = first; i < end; i++)
                if ((i == first && top > 1) || end - i < top + (top == 1)) {
                    add_open_block(grid, names, profile, &blocks[i], indent);
                    indent += indent < DEEPEST_INDENT;
                }
        }
    }
    return grid;
}
