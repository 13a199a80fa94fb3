#include "analysis/report/rankings.h"

#include "analysis/report/printer.h"
#include "analysis/text_table.h"

#include <string.h>

typedef enum field {
    SELF,
    SHARE,
    CALLEES,
    TOTAL,
    LONGEST,
    INSTANCES,
    SPANS,
    LABEL,
    PLACE,
    INSTANCE,
    METHOD,
    FILE_NAME,
    LINE,
    SUBSYSTEM,
    ZONE,
    FIELDS
} field;

enum {
    CELLS = 1 << JLT_BY_CELL,
    BY_INSTANCE = 1 << JLT_BY_INSTANCE,
    METHODS = 1 << JLT_BY_METHOD,
    PASSES = 1 << JLT_BY_PASS,
    SUBSYSTEMS = 1 << JLT_BY_SUBSYSTEM,
    ALL = (1 << JLT_GROUPS) - 1,
};

/* The padded headings line up the tables of one page. */
static const struct {
    jlt_column column;
    unsigned groups;
} fields[FIELDS] = {
    [SELF] = {{"self_ns", "     self"}, ALL},
    [SHARE] = {{"share", "share"}, ALL},
    [CALLEES] = {{"with_callees_ns", "with callees"}, BY_INSTANCE | METHODS},
    [TOTAL] = {{"total_ns", "total"}, CELLS | PASSES},
    [LONGEST] = {{"max_ns", "longest"}, CELLS | PASSES},
    [INSTANCES] = {{"instances", "instances"}, METHODS},
    [SPANS] = {{"count", "    spans"}, ALL},
    [LABEL] = {{NULL, NULL}, ALL},
    [PLACE] = {{NULL, "defined at"}, BY_INSTANCE | METHODS},
    [INSTANCE] = {{"instance", NULL}, CELLS | BY_INSTANCE},
    [METHOD] = {{"method", NULL}, CELLS | BY_INSTANCE | METHODS},
    [FILE_NAME] = {{"file", NULL}, CELLS | BY_INSTANCE | METHODS},
    [LINE] = {{"line", NULL}, CELLS | BY_INSTANCE | METHODS},
    [SUBSYSTEM] = {{"subsystem", NULL}, CELLS | PASSES | SUBSYSTEMS},
    [ZONE] = {{"zone", NULL}, CELLS | PASSES},
};

static bool has_field(const jlt_ranking_options *options, field f) {
    return fields[f].groups >> options->by & 1;
}

static bool has_places(const jlt_rollup *rollup, const jlt_ranking *ranking) {
    for (size_t i = 0; i < ranking->count; i++)
        if (*jlt_rollup_subject(rollup, ranking->rows[i]->subject)->subject.file)
            return true;
    return false;
}

static jlt_grid *create(const jlt_ranking_options *options, bool places) {
    static const char *const titles[JLT_GROUPS] = {[JLT_BY_CELL] = "Worst instance x pass cells",
                                                   [JLT_BY_INSTANCE] = "Top instances",
                                                   [JLT_BY_METHOD] = "Top methods",
                                                   [JLT_BY_PASS] = "Top passes",
                                                   [JLT_BY_SUBSYSTEM] = "Time by subsystem"};
    bool methods = options->by == JLT_BY_METHOD;
    bool hidden[FIELDS] = {[CALLEES] = !options->callees,
                           [TOTAL] = !options->wide,
                           [LONGEST] = !options->wide,
                           [SPANS] = methods || (options->callees && has_field(options, CALLEES)),
                           [PLACE] = !places || !(methods || options->wide)};
    jlt_column columns[FIELDS];
    size_t count = 0;
    for (field f = 0; f < FIELDS; f++) {
        if (!has_field(options, f))
            continue;
        columns[count] = fields[f].column;
        if (f == LABEL)
            columns[count].heading = options->title ? options->title : titles[options->by];
        if (hidden[f])
            columns[count].heading = NULL;
        count++;
    }
    jlt_grid *grid = jlt_grid_create(columns, count);
    size_t column = 0;
    for (field f = 0; f < FIELDS; column += has_field(options, f), f++)
        if (has_field(options, f) && (f == CALLEES || f == TOTAL || f == LONGEST || f == PLACE))
            jlt_grid_spare(grid, column);
    return grid;
}

static void add_line(jlt_grid *grid, int line) {
    if (line > 0)
        jlt_grid_count(grid, (uint64_t)line);
    else
        jlt_grid_null(grid);
}

static void add_label(jlt_grid *grid, jlt_group by, const jlt_name *on, const jlt_name *zone) {
    const char *name = by == JLT_BY_METHOD ? on->subject.method : on->subject.instance;
    name = *name ? name : "[no instance]";
    if (by == JLT_BY_SUBSYSTEM)
        jlt_grid_text(grid, zone->zone.subsystem);
    else if (by == JLT_BY_PASS)
        jlt_grid_textf(grid, "%s (%s)", zone->zone.name, zone->zone.subsystem);
    else if (by != JLT_BY_CELL)
        jlt_grid_text(grid, name);
    else if (strcmp(zone->zone.name, JLT_ZONE_PIPELINE) == 0) /* several subsystems have one */
        jlt_grid_textf(grid, "%s pipeline on %s", zone->zone.subsystem, name);
    else
        jlt_grid_textf(grid, "%s on %s", zone->zone.name, name);
}

static void add_field(jlt_grid *grid, const jlt_rollup *rollup, const jlt_ranking_options *options,
                      const jlt_sum *sum, field f) {
    const jlt_name *on = jlt_rollup_subject(rollup, sum->subject);
    const jlt_name *zone = jlt_rollup_zone(rollup, sum->zone);
    const char *const names[FIELDS] = {[INSTANCE] = on->subject.instance,
                                       [METHOD] = on->subject.method,
                                       [FILE_NAME] = on->subject.file,
                                       [SUBSYSTEM] = zone->zone.subsystem,
                                       [ZONE] = zone->zone.name};
    if (names[f])
        jlt_grid_text(grid, names[f]);
    else if (f == LINE)
        add_line(grid, on->line);
    else if (f == LABEL)
        add_label(grid, options->by, on, zone);
    else if (f == PLACE)
        jlt_grid_textf(grid, "%s%s", jlt_phrase_place(on->subject.file, on->line).text,
                       sum->several_places ? " +" : "");
    else if (f == SHARE)
        jlt_grid_share(grid, sum->self_ns, options->whole_ns);
    else if (f == INSTANCES || f == SPANS)
        jlt_grid_count(grid, f == SPANS ? sum->spans : sum->instances);
    else if ((f == CALLEES && !options->callees) || (f == TOTAL && sum->total_ns < sum->self_ns))
        jlt_grid_null(grid);
    else
        jlt_grid_time(grid, f == SELF ? sum->self_ns : f == LONGEST ? sum->max_ns : sum->total_ns);
}

/* A row that keeps the total. Programs know it by `key` in its names. */
static void add_remainder(jlt_grid *grid, const jlt_rollup *rollup,
                          const jlt_ranking_options *options, const jlt_sum *sum, const char *label,
                          const char *key) {
    for (field f = 0; f < FIELDS; f++) {
        if (!has_field(options, f))
            continue;
        if (f == SELF || f == SHARE || (f == SPANS && sum->spans) ||
            (f == INSTANCES && sum->instances))
            add_field(grid, rollup, options, sum, f);
        else if (f == LABEL || f == INSTANCE || f == METHOD || f == SUBSYSTEM || f == ZONE)
            jlt_grid_text(grid, f == LABEL ? label : key);
        else
            jlt_grid_null(grid);
    }
}

static bool is_named_pass(const jlt_rollup *rollup, const jlt_sum *sum) {
    return jlt_sum_is_pass(rollup, sum) && jlt_sum_is_named(rollup, sum);
}

jlt_grid *jlt_ranking_grid(const jlt_rollup *rollup, jlt_sum_list sums,
                           const jlt_ranking_options *options) {
    static jlt_sum_filter *const focus[JLT_GROUPS] = {[JLT_BY_CELL] = is_named_pass,
                                                      [JLT_BY_INSTANCE] = jlt_sum_is_named,
                                                      [JLT_BY_METHOD] = jlt_sum_is_instance,
                                                      [JLT_BY_PASS] = jlt_sum_is_pass};
    jlt_ranking ranking = jlt_rollup_rank(
        rollup, sums, options->focused ? focus[options->by] : NULL, options->order, options->top);
    jlt_grid *grid = ranking.rows ? create(options, has_places(rollup, &ranking)) : NULL;
    jlt_sum outside = {.self_ns = rollup->matched_ns - ranking.rest.self_ns};
    for (size_t i = 0; grid && i < ranking.count; i++) {
        outside.self_ns -= ranking.rows[i]->self_ns;
        for (field f = 0; f < FIELDS; f++)
            if (has_field(options, f))
                add_field(grid, rollup, options, ranking.rows[i], f);
    }
    char label[64];
    snprintf(label, sizeof label, "other (%s more)", jlt_figure_count(ranking.others).text);
    if (ranking.others)
        add_remainder(grid, rollup, options, &ranking.rest, label, "[other]");
    if (options->outside && outside.self_ns && ranking.count)
        add_remainder(grid, rollup, options, &outside,
                      has_field(options, ZONE) ? "outside passes" : "outside instances",
                      "[outside]");
    free((void *)ranking.rows);
    return grid;
}
