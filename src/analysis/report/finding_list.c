#include "analysis/report/finding_list.h"

#include "analysis/report/packages.h"
#include "analysis/text_table.h"

#include <stdarg.h>
#include <string.h>

void jlt_findings_say(jlt_findings *f, uint64_t ns, jlt_evidence evidence, const char *advice,
                      const char *format, ...) {
    jlt_finding next = {
        .evidence = evidence, .ns = ns, .number = JLT_ITEM_COUNT(f->items, jlt_finding)};
    if ((f->is_julia || f->is_build) && advice)
        snprintf(next.advice.text, sizeof next.advice.text, "%s", advice);
    va_list arguments;
    va_start(arguments, format);
    bool written = vasprintf(&next.text, format, arguments) >= 0;
    va_end(arguments);
    if (written)
        jlt_put_bytes(&f->items, &next, sizeof next);
    if (written && f->items.failed)
        free(next.text);
    f->failed |= !written || f->items.failed;
}

static int costliest_first(const void *a, const void *b) {
    const jlt_finding *x = a, *y = b;
    return x->ns != y->ns ? (x->ns < y->ns) - (x->ns > y->ns)
                          : (x->number > y->number) - (x->number < y->number);
}

jlt_finding_list jlt_findings_finish(jlt_findings *f) {
    jlt_finding_list list = {JLT_ITEMS(f->items, jlt_finding),
                             JLT_ITEM_COUNT(f->items, jlt_finding)};
    if (list.count && (f->is_julia || f->is_build))
        qsort(list.items, list.count, sizeof *list.items, costliest_first);
    return list;
}

const jlt_sum *jlt_findings_greatest(jlt_findings *f, jlt_sum_list sums, jlt_sum_filter *keep,
                                     uint64_t part) {
    jlt_ranking ranking = jlt_rollup_rank(f->rollup, sums, keep, JLT_ORDER_TOTAL, 1);
    const jlt_sum *sum = ranking.count ? ranking.rows[0] : NULL;
    f->failed |= !ranking.rows;
    free((void *)ranking.rows);
    return sum && jlt_sum_weight(sum) && jlt_sum_weight(sum) >= f->wait_ns / part ? sum : NULL;
}

jlt_phrase jlt_findings_cost(const jlt_findings *f, uint64_t ns) {
    jlt_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%s (%s)", jlt_figure_time(ns).text,
             jlt_figure_share(ns, ns > f->whole_ns ? ns : f->whole_ns).text);
    return phrase;
}

jlt_phrase jlt_findings_name(const jlt_findings *f, jlt_subject subject) {
    return jlt_phrase_name(jlt_view_instance(f->view, subject));
}

jlt_phrase jlt_findings_place(const jlt_findings *f, const jlt_sum *sum) {
    const jlt_name *name = jlt_rollup_subject(f->rollup, sum->subject);
    jlt_phrase place = jlt_phrase_place(name->subject.file, name->line), phrase = {""};
    if (*place.text)
        snprintf(phrase.text, sizeof phrase.text, " (%.480s%s)", place.text,
                 sum->several_places ? " and elsewhere" : "");
    return phrase;
}

const char *jlt_findings_package(const jlt_findings *f, jlt_subject subject) {
    return jlt_comes_with_julia(f->view, subject) ? NULL : f->view->packages[subject];
}

/* The name goes into a command that the user may paste. */
static bool is_plain_word(const char *name) {
    return !name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_")];
}

jlt_phrase jlt_findings_precompile_advice(const jlt_findings *f, const char *package) {
    bool is_script = package && strcmp(package, "Main") == 0;
    bool is_package = package && !is_script && is_plain_word(package);
    jlt_phrase advice = {"Try a smaller precompile workload, if users seldom need this code."};
    if (f->is_precompile && !package)
        advice = (jlt_phrase){
            "That is Julia's own code. Try 'jlt why' for the line of yours that needs it."};
    if (!f->is_precompile)
        snprintf(
            advice.text, sizeof advice.text,
            "Try %sa precompile workload: 'jlt export --format precompile%s%.200s' writes one.",
            is_script ? "moving it into a package, with " : "", is_package ? " --package " : "",
            is_package ? package : "");
    return advice;
}
