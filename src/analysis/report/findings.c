#include "analysis/report/findings.h"

#include "analysis/report/build_findings.h"
#include "analysis/report/julia_findings.h"
#include "analysis/report/lookup.h"
#include "analysis/report/packages.h"
#include "analysis/report/stuck.h"
#include "analysis/runs.h"
#include "analysis/text_table.h"

#include <string.h>

enum { MOST_ENTRY_POINTS = 3 };

static bool has_many_instances(const jlt_rollup *rollup, const jlt_sum *sum) {
    return sum->instances >= JLT_MANY && jlt_sum_is_named(rollup, sum);
}

static void find_specialised(jlt_findings *f) {
    const jlt_sum *sum =
        jlt_findings_greatest(f, f->rollup->by[JLT_BY_METHOD], has_many_instances, JLT_LARGE_PART);
    jlt_phrase advice = {"Try @nospecialize on the arguments that vary, or a plain value in place "
                         "of a type parameter."};
    if (sum && jlt_comes_with_julia(f->view, sum->subject))
        advice = (jlt_phrase){
            "Try calling it with fewer types: 'jlt why' on the costliest shows its caller."};
    if (sum)
        jlt_findings_say(
            f, jlt_sum_weight(sum), jlt_evidence_of("methods", sum), advice.text,
            "%s%s has %s specialisations. %s take %s. The costliest is %s.",
            jlt_phrase_name(jlt_rollup_subject(f->rollup, sum->subject)->subject.method).text,
            jlt_findings_place(f, sum).text, jlt_figure_count(sum->instances).text,
            sum->total_ns > sum->self_ns ? "With the callees that they pull in, they" : "They",
            jlt_findings_cost(f, jlt_sum_weight(sum)).text,
            jlt_findings_name(f, sum->subject).text);
}

/* `main_part` is the instance, or the costliest method among its callees. It may be NULL. */
static jlt_phrase advise_on(const jlt_findings *f, const jlt_sum *sum, const jlt_sum *main_part) {
    if (f->is_build)
        return jlt_findings_build_advice(f, main_part ? main_part->subject : sum->subject);
    const jlt_sum *worst = main_part ? jlt_rollup_worst_cell(f->rollup, main_part->subject) : NULL;
    if (worst && main_part->self_ns > jlt_sum_weight(sum) / 2 &&
        strcmp(jlt_rollup_zone(f->rollup, worst->zone)->zone.name, JLT_ZONE_GENERATOR) == 0)
        return (jlt_phrase){"Try a lighter generator: it runs for each set of argument types."};
    return jlt_findings_precompile_advice(f, jlt_findings_package(f, sum->subject));
}

/* `verb` leads up to the figure. */
static void say_pulled_in(jlt_findings *f, const jlt_sum *sum, const char *verb) {
    jlt_sum_list methods;
    const jlt_sum *most = NULL;
    if (jlt_view_pulled_in(f->view, jlt_view_instance(f->view, sum->subject), &methods))
        most = jlt_findings_greatest(f, methods, NULL, UINT64_MAX);
    else
        f->failed = true;
    char part[3 * sizeof(jlt_phrase)] = "";
    if (most)
        snprintf(part, sizeof part, " The costliest of them is %s: %s in %s.",
                 jlt_phrase_name(jlt_sum_name(f->rollup, most, JLT_BY_METHOD)).text,
                 jlt_figure_time(most->self_ns).text,
                 jlt_phrase_count(most->instances, "specialisation").text);
    jlt_findings_say(f, jlt_sum_weight(sum), jlt_evidence_of("instances", sum),
                     advise_on(f, sum, most).text, "%s%s %s %s with its callees.%s",
                     jlt_findings_name(f, sum->subject).text, jlt_findings_place(f, sum).text, verb,
                     jlt_findings_cost(f, jlt_sum_weight(sum)).text, part);
    free(methods.items);
}

static bool is_entry_point(const jlt_rollup *rollup, const jlt_sum *sum) {
    return rollup->nesting && !jlt_nesting_get(rollup->nesting, sum->subject).parent &&
           jlt_sum_is_instance(rollup, sum);
}

/* Others that cost about as much would otherwise come to light only once the first is fixed. */
static void find_entry_points(jlt_findings *f, const jlt_sum *first) {
    jlt_ranking ranking = jlt_rollup_rank(f->rollup, f->rollup->by[JLT_BY_INSTANCE], is_entry_point,
                                          JLT_ORDER_TOTAL, MOST_ENTRY_POINTS);
    f->failed |= !ranking.rows;
    for (size_t i = 0; ranking.rows && i < ranking.count; i++) {
        const jlt_sum *sum = ranking.rows[i];
        if (sum != first && sum->total_ns >= f->wait_ns / JLT_LARGE_PART &&
            sum->total_ns / 2 > sum->self_ns)
            say_pulled_in(f, sum, "takes");
    }
    free((void *)ranking.rows);
}

/* Where the wait is known, the costliest instance may be too small a part of it to name. */
static void find_costly(jlt_findings *f, bool alone) {
    bool at_any_size = alone && !jlt_wall_total(f->view->wall);
    const jlt_sum *sum =
        jlt_findings_greatest(f, f->rollup->by[JLT_BY_INSTANCE], jlt_sum_is_instance,
                              at_any_size ? UINT64_MAX : JLT_LARGE_PART);
    if (!sum)
        return;
    const jlt_sum *worst = jlt_rollup_worst_cell(f->rollup, sum->subject);
    bool pulls_in = !worst || jlt_sum_weight(sum) / 2 > sum->self_ns;
    if (pulls_in && f->is_build && !alone) /* the finding on templates has said it */
        return;
    if (pulls_in)
        say_pulled_in(f, sum, "pulls in the most:");
    else
        jlt_findings_say(
            f, jlt_sum_weight(sum), jlt_evidence_of("instances", sum), advise_on(f, sum, sum).text,
            "%s%s is the costliest instance: %s%s, of which %s is %s (%s).",
            jlt_findings_name(f, sum->subject).text, jlt_findings_place(f, sum).text,
            jlt_findings_cost(f, jlt_sum_weight(sum)).text,
            jlt_sum_weight(sum) > sum->self_ns ? " with its callees" : "",
            jlt_figure_time(worst->self_ns).text,
            jlt_phrase_name(jlt_rollup_zone(f->rollup, worst->zone)->zone.name).text,
            jlt_phrase_name(jlt_rollup_zone(f->rollup, worst->zone)->zone.subsystem).text);
    if (alone)
        find_entry_points(f, sum);
}

static void find_outlier(jlt_findings *f, jlt_sum_list outliers) {
    const jlt_sum *cell = jlt_findings_greatest(f, outliers, NULL, JLT_WASTED_PART);
    if (cell)
        jlt_findings_say(
            f, cell->self_ns, jlt_evidence_of("outliers", cell),
            f->is_build ? jlt_findings_build_advice(f, cell->subject).text
                        : "Try splitting the function, or @noinline on its large callees. For a "
                          "report to LLVM, 'jlt record --dump-ir' saves its IR.",
            "%s takes %s on %s, where %s is usual for that much IR.",
            jlt_phrase_name(jlt_rollup_zone(f->rollup, cell->zone)->zone.name).text,
            jlt_findings_cost(f, cell->self_ns).text, jlt_findings_name(f, cell->subject).text,
            jlt_figure_time(cell->self_ns - cell->total_ns).text);
}

static void find_recompiled(jlt_findings *f, jlt_sum_list recompiled) {
    uint64_t ns = 0;
    for (size_t i = 0; i < recompiled.count; i++)
        ns += recompiled.items[i].self_ns;
    const jlt_sum *worst = jlt_findings_greatest(f, recompiled, NULL, UINT64_MAX);
    if (!worst || ns < f->wait_ns / JLT_WASTED_PART)
        return;
    const char *detail = f->view->histories[worst->subject].last_detail;
    jlt_findings_say(f, ns, jlt_evidence_of("recompiled", worst),
                     "The cause is not known. Try recording again with this release.",
                     "Compiling %s again takes %s. The costliest is %s%s%s.",
                     jlt_phrase_count(recompiled.count, "instance").text, jlt_figure_time(ns).text,
                     jlt_findings_name(f, worst->subject).text, *detail ? ", because of " : "",
                     jlt_phrase_name(detail).text);
}

static void find_repeated(jlt_findings *f, const jlt_waste *waste) {
    const jlt_sum *sum = jlt_findings_greatest(f, waste->repeated, NULL, UINT64_MAX);
    bool files = jlt_dataset_count_hosts(f->view->dataset) <= f->view->dataset->file_count;
    if (sum && waste->repeated_ns >= f->wait_ns / JLT_WASTED_PART)
        jlt_findings_say(
            f, waste->repeated_ns, jlt_evidence_of("repeated", sum),
            jlt_findings_precompile_advice(f, jlt_findings_package(f, sum->subject)).text,
            "Compiling %s again in other %s takes %s. The costliest is %s, in %s.",
            jlt_phrase_count(waste->repeated.count, "instance").text, files ? "files" : "processes",
            jlt_findings_cost(f, waste->repeated_ns).text, jlt_findings_name(f, sum->subject).text,
            jlt_phrase_count(sum->spans, files ? "file" : "process").text);
}

bool jlt_findings_find(const jlt_view *view, const jlt_waste *waste, jlt_finding_list *list) {
    *list = (jlt_finding_list){0};
    const jlt_dataset *dataset = view->dataset;
    const jlt_rollup *rollup = &view->rollup;
    /* Beside a hang that outlasts all the rest, nothing else is to blame. */
    if (jlt_stuck_ns(&dataset->names, dataset->runs, dataset->run_count) > rollup->whole_ns)
        return true;
    const jlt_wall_time *wall = rollup->match ? NULL : jlt_wall_total(view->wall);
    bool waits_longer = wall && wall->wall_ns > rollup->whole_ns;
    jlt_findings f = {.view = view,
                      .rollup = rollup,
                      .wait_ns = waits_longer ? wall->wall_ns : rollup->matched_ns,
                      .whole_ns = waits_longer ? wall->wall_ns : rollup->whole_ns,
                      .is_julia = jlt_runs_have_fact(dataset, JLT_FACT_JULIA)};
    f.is_build = view->build && !f.is_julia;
    if (f.is_julia)
        jlt_findings_of_julia(&f);
    size_t before = f.items.size;
    if (f.is_build) {
        jlt_findings_of_build(&f);
    } else {
        find_specialised(&f);
        find_repeated(&f, waste);
    }
    find_costly(&f, f.items.size == before);
    find_outlier(&f, waste->outliers.cells);
    /* With the wall time come the definitions, which say more. A build invalidates nothing. */
    if (!jlt_wall_total(view->wall) && !f.is_build)
        find_recompiled(&f, waste->recompiled);
    jlt_findings_of_rest(&f);
    *list = jlt_findings_finish(&f);
    return !f.failed;
}

void jlt_finding_list_clear(jlt_finding_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].text);
    free(list->items);
}

void jlt_findings_print(const jlt_view *view, const jlt_waste *waste, jlt_printer *printer) {
    jlt_finding_list list;
    printer->failed |= !jlt_findings_find(view, waste, &list);
    if (list.count)
        jlt_printer_gap(printer);
    for (size_t i = 0; i < list.count; i++) {
        const char *advice = list.items[i].advice.text;
        jlt_printer_say(printer, "  * ", "%s%s%s", list.items[i].text, *advice ? " " : "", advice);
    }
    jlt_finding_list_clear(&list);
}

void jlt_findings_print_alone(const jlt_view *view, jlt_printer *printer) {
    jlt_waste waste;
    if (jlt_waste_find(view, &waste))
        jlt_findings_print(view, &waste, printer);
    else
        printer->failed = true;
    jlt_waste_clear(&waste);
}
