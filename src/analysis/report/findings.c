#include "analysis/report/findings.h"

#include "analysis/report/lookup.h"
#include "analysis/report/stuck.h"
#include "analysis/text_table.h"

#include <string.h>

enum {
    MANY_INSTANCES = 8,
    MOST_ENTRY_POINTS = 3,
    LARGE_PART = 10, /* of all time: what makes an instance or a method stand out */
    WASTED_PART = 50 /* and time that was spent for nothing */
};
#define LEAD "  * "

typedef struct findings {
    const jlt_view *view;
    const jlt_rollup *rollup;
    jlt_printer *printer;
    int count;
} findings;

static jlt_printer *next(findings *f) {
    if (f->count++ == 0)
        jlt_printer_gap(f->printer);
    return f->printer;
}

static jlt_phrase cost(const findings *f, uint64_t ns) {
    jlt_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%s (%s)", jlt_figure_time(ns).text,
             jlt_figure_share(ns, f->rollup->whole_ns).text);
    return phrase;
}

static jlt_phrase instance(const findings *f, jlt_subject subject) {
    return jlt_phrase_name(jlt_view_instance(f->view, subject));
}

/* " (smooth.jl:5)", or nothing. */
static jlt_phrase defined_at(const findings *f, const jlt_sum *sum) {
    const jlt_name *name = jlt_rollup_subject(f->rollup, sum->subject);
    jlt_phrase place = jlt_phrase_place(name->subject.file, name->line), phrase = {""};
    if (*place.text)
        snprintf(phrase.text, sizeof phrase.text, " (%.480s%s)", place.text,
                 sum->several_places ? " and elsewhere" : "");
    return phrase;
}

static uint64_t weight(const jlt_sum *sum) {
    return sum->total_ns ? sum->total_ns : sum->self_ns;
}

/* NULL unless the greatest reaches that part of all time. */
static const jlt_sum *greatest(const findings *f, jlt_sum_list sums, jlt_sum_filter *keep,
                               uint64_t part) {
    jlt_ranking ranking = jlt_rollup_rank(f->rollup, sums, keep, JLT_ORDER_TOTAL, 1);
    const jlt_sum *sum = ranking.count ? ranking.rows[0] : NULL;
    f->printer->failed |= !ranking.rows;
    free((void *)ranking.rows);
    return sum && weight(sum) && weight(sum) >= f->rollup->matched_ns / part ? sum : NULL;
}

static bool has_many_instances(const jlt_rollup *rollup, const jlt_sum *sum) {
    return sum->instances >= MANY_INSTANCES && jlt_sum_is_named(rollup, sum);
}

static void find_specialised(findings *f) {
    const jlt_sum *sum = greatest(f, f->rollup->by[JLT_BY_METHOD], has_many_instances, LARGE_PART);
    if (sum)
        jlt_printer_say(
            next(f), LEAD, "%s%s has %s specialisations. %s take %s. The costliest is %s.",
            jlt_phrase_name(jlt_rollup_subject(f->rollup, sum->subject)->subject.method).text,
            defined_at(f, sum).text, jlt_figure_count(sum->instances).text,
            sum->total_ns > sum->self_ns ? "With the callees that they pull in, they" : "They",
            cost(f, weight(sum)).text, instance(f, sum->subject).text);
}

/* `verb` leads up to the figure. */
static void say_pulled_in(findings *f, const jlt_sum *sum, const char *verb) {
    jlt_sum_list methods;
    const jlt_sum *most = NULL;
    if (jlt_view_pulled_in(f->view, jlt_view_instance(f->view, sum->subject), &methods))
        most = greatest(f, methods, NULL, UINT64_MAX);
    else
        f->printer->failed = true;
    char part[3 * sizeof(jlt_phrase)] = "";
    if (most)
        snprintf(part, sizeof part, " The costliest of them is %s: %s in %s.",
                 jlt_phrase_name(jlt_sum_name(f->rollup, most, JLT_BY_METHOD)).text,
                 jlt_figure_time(most->self_ns).text,
                 jlt_phrase_count(most->instances, "specialisation").text);
    jlt_printer_say(next(f), LEAD, "%s%s %s %s with its callees.%s", instance(f, sum->subject).text,
                    defined_at(f, sum).text, verb, cost(f, weight(sum)).text, part);
    free(methods.items);
}

static bool is_entry_point(const jlt_rollup *rollup, const jlt_sum *sum) {
    return rollup->nesting && !jlt_nesting_get(rollup->nesting, sum->subject).parent &&
           jlt_sum_is_instance(rollup, sum);
}

/* Others that cost about as much would otherwise come to light only once the first is fixed. */
static void find_entry_points(findings *f, const jlt_sum *first) {
    jlt_ranking ranking = jlt_rollup_rank(f->rollup, f->rollup->by[JLT_BY_INSTANCE], is_entry_point,
                                          JLT_ORDER_TOTAL, MOST_ENTRY_POINTS);
    f->printer->failed |= !ranking.rows;
    for (size_t i = 0; ranking.rows && i < ranking.count; i++) {
        const jlt_sum *sum = ranking.rows[i];
        if (sum != first && sum->total_ns >= f->rollup->matched_ns / LARGE_PART &&
            sum->total_ns / 2 > sum->self_ns)
            say_pulled_in(f, sum, "takes");
    }
    free((void *)ranking.rows);
}

static void find_costly(findings *f) {
    bool alone = f->count == 0;
    const jlt_sum *sum = greatest(f, f->rollup->by[JLT_BY_INSTANCE], jlt_sum_is_instance,
                                  alone ? UINT64_MAX : LARGE_PART);
    if (!sum)
        return;
    const jlt_sum_list *cells = &f->rollup->by[JLT_BY_CELL];
    const jlt_sum *worst = NULL;
    for (const jlt_sum *cell = cells->items; cell < cells->items + cells->count; cell++)
        if (cell->subject == sum->subject && (!worst || cell->self_ns > worst->self_ns))
            worst = cell;
    if (!worst || weight(sum) / 2 > sum->self_ns)
        say_pulled_in(f, sum, "pulls in the most:");
    else
        jlt_printer_say(
            next(f), LEAD, "%s%s is the costliest instance: %s%s, of which %s is %s (%s).",
            instance(f, sum->subject).text, defined_at(f, sum).text, cost(f, weight(sum)).text,
            weight(sum) > sum->self_ns ? " with its callees" : "",
            jlt_figure_time(worst->self_ns).text,
            jlt_phrase_name(jlt_rollup_zone(f->rollup, worst->zone)->zone.name).text,
            jlt_phrase_name(jlt_rollup_zone(f->rollup, worst->zone)->zone.subsystem).text);
    if (alone)
        find_entry_points(f, sum);
}

static void find_outlier(findings *f, jlt_sum_list outliers) {
    const jlt_sum *cell = greatest(f, outliers, NULL, WASTED_PART);
    if (cell)
        jlt_printer_say(next(f), LEAD, "%s takes %s on %s, where %s is usual for that much IR.",
                        jlt_phrase_name(jlt_rollup_zone(f->rollup, cell->zone)->zone.name).text,
                        cost(f, cell->self_ns).text, instance(f, cell->subject).text,
                        jlt_figure_time(cell->self_ns - cell->total_ns).text);
}

static void find_recompiled(findings *f, jlt_sum_list recompiled) {
    uint64_t ns = 0;
    for (size_t i = 0; i < recompiled.count; i++)
        ns += recompiled.items[i].self_ns;
    const jlt_sum *worst = greatest(f, recompiled, NULL, UINT64_MAX);
    if (!worst || ns < f->rollup->matched_ns / WASTED_PART)
        return;
    const char *detail = f->view->histories[worst->subject].last_detail;
    jlt_printer_say(next(f), LEAD, "Compiling %s again takes %s. The costliest is %s%s%s.",
                    jlt_phrase_count(recompiled.count, "instance").text, jlt_figure_time(ns).text,
                    instance(f, worst->subject).text, *detail ? ", because of " : "",
                    jlt_phrase_name(detail).text);
}

static void find_repeated(findings *f, const jlt_waste *waste) {
    const jlt_sum *sum = greatest(f, waste->repeated, NULL, UINT64_MAX);
    bool files = jlt_dataset_count_hosts(f->view->dataset) <= f->view->dataset->file_count;
    if (sum && waste->repeated_ns >= f->rollup->matched_ns / WASTED_PART)
        jlt_printer_say(
            next(f), LEAD, "Compiling %s again in other %s takes %s. The costliest is %s, in %s.",
            jlt_phrase_count(waste->repeated.count, "instance").text, files ? "files" : "processes",
            cost(f, waste->repeated_ns).text, instance(f, sum->subject).text,
            jlt_phrase_count(sum->spans, files ? "file" : "process").text);
}

static void find_header(findings *f, jlt_sum_list headers) {
    const jlt_sum *sum = greatest(f, headers, NULL, WASTED_PART);
    if (sum)
        jlt_printer_say(
            next(f), LEAD, "The costliest header is %s: %s with its includes, in %s.",
            jlt_phrase_place(jlt_rollup_subject(f->rollup, sum->subject)->subject.file, 0).text,
            cost(f, sum->total_ns).text, jlt_phrase_count(sum->spans, "file").text);
}

static uint64_t count_compiles(const jlt_rollup *rollup, jlt_subject subject) {
    const jlt_sum_list *cells = &rollup->by[JLT_BY_CELL];
    for (const jlt_sum *cell = cells->items; cell < cells->items + cells->count; cell++)
        if (cell->subject == subject && jlt_zone_is_compile(jlt_rollup_zone(rollup, cell->zone)))
            return cell->spans;
    return 0;
}

/* A trace's module is a translation unit, and all work on it nests inside. */
static void find_unit(findings *f) {
    const jlt_dataset *dataset = f->view->dataset;
    if (dataset->file_count < 2 || !jlt_dataset_find(dataset, JLT_INPUT_TRACE))
        return;
    const jlt_sum *sum = greatest(f, f->rollup->by[JLT_BY_INSTANCE], jlt_sum_is_module, UINT64_MAX);
    if (!sum || !sum->total_ns)
        return;
    uint64_t files = count_compiles(f->rollup, sum->subject);
    if (files > 1)
        jlt_printer_say(next(f), LEAD, "The %s named %s take the most: %s.",
                        jlt_phrase_count(files, "file").text, instance(f, sum->subject).text,
                        cost(f, sum->total_ns).text);
    else
        jlt_printer_say(next(f), LEAD, "The slowest file is %s: %s.",
                        instance(f, sum->subject).text, cost(f, sum->total_ns).text);
}

void jlt_findings_print(const jlt_view *view, const jlt_waste *waste, jlt_printer *printer) {
    findings f = {view, &view->rollup, printer, 0};
    /* Beside a hang that outlasts all the rest, nothing else is to blame. */
    if (jlt_stuck_ns(view->dataset->runs, view->dataset->run_count) > view->rollup.whole_ns)
        return;
    find_specialised(&f);
    find_repeated(&f, waste);
    find_header(&f, waste->headers);
    find_unit(&f);
    find_costly(&f);
    find_outlier(&f, waste->outliers.cells);
    find_recompiled(&f, waste->recompiled);
}
