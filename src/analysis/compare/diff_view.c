#include "analysis/compare/diff_view.h"

#include "analysis/text_table.h"

#include <math.h>
#include <string.h>

static bool exceeds(double change, jlt_quantity limit, double base) {
    if (limit.unit == JLT_UNIT_SHARE)
        return (long double)change * (long double)JLT_WHOLE_SHARE >
               (long double)limit.amount * base;
    return change > (double)limit.amount;
}

bool jlt_diff_is_over(const jlt_diff_result *result, const jlt_diff_view *view,
                      const jlt_diff_row *row) {
    double change = jlt_diff_change(row);
    return view->has_threshold && (isnan(row->p) || row->beyond_noise || !row->subject[JLT_OLD]) &&
           exceeds(change, view->threshold, row->mean[JLT_OLD]) &&
           (row == &result->total || exceeds(change, view->least, result->total.mean[JLT_OLD]));
}

size_t jlt_diff_count_over(const jlt_diff_result *result, const jlt_diff_view *view) {
    size_t count = jlt_diff_is_over(result, view, &result->total);
    for (size_t i = 0; i < result->row_count; i++)
        count += jlt_diff_is_over(result, view, &result->rows[i]);
    return count;
}

const char *jlt_diff_status(const jlt_diff_result *result, const jlt_diff_row *row) {
    if (!row->subject[JLT_OLD] || !row->subject[JLT_NEW])
        return row->subject[JLT_NEW] ? "added" : "removed";
    double change = jlt_diff_change(row);
    if (change == 0)
        return "same";
    if (!isnan(row->p) && !row->beyond_noise)
        return "noise";
    if (result->metric == JLT_DIFF_TIME)
        return change > 0 ? "slower" : "faster";
    return change > 0 ? "more" : "fewer";
}

typedef struct table {
    const jlt_diff_result *result;
    const jlt_diff_view *view;
    const char *heading;
    bool failed; /* for want of memory */
    bool has_subject, has_place, has_subsystem, has_zone;
    jlt_grid *grid;
} table;

static void create_grid(table *t) {
    bool time = t->result->metric == JLT_DIFF_TIME;
    jlt_scope named_by = t->has_place ? JLT_SCOPE_INSTANCE : t->result->by;
    const jlt_column columns[] = {
        {time ? "change_ns" : "change", "change"},
        {NULL, "%"},
        {time ? "old_ns" : "old", "old"},
        {time ? "new_ns" : "new", "new"},
        {"p", isnan(t->result->total.p) ? NULL : "p"},
        {"status", "status"},
        {"over_threshold", NULL},
        {NULL, t->heading},
        {t->has_subject ? jlt_scope_words[named_by][0] : NULL, NULL},
        {t->has_subject ? "old_name" : NULL, NULL},
        {t->has_subject ? "alike" : NULL, NULL},
        {t->has_place ? "file" : NULL, NULL},
        {t->has_place ? "line" : NULL, NULL},
        {t->has_subsystem ? "subsystem" : NULL, NULL},
        {t->has_zone ? "zone" : NULL, NULL},
    };
    t->grid = jlt_grid_create(columns, sizeof columns / sizeof *columns);
}

/* Without its sign. */
static jlt_figure amount_of(const jlt_diff_result *result, double amount) {
    if (result->metric == JLT_DIFF_TIME)
        return jlt_figure_time((uint64_t)fmin(round(fabs(amount)), 0x1p63));
    jlt_figure figure;
    snprintf(figure.text, sizeof figure.text, "%.*f", amount == round(amount) ? 0 : 2,
             fabs(amount));
    return figure;
}

static void put_amount(table *t, double amount, bool with_sign) {
    char shown[48], exact[48];
    const char *sign = amount < 0 ? "-" : with_sign && amount > 0 ? "+" : "";
    bool time = t->result->metric == JLT_DIFF_TIME;
    snprintf(exact, sizeof exact, "%.*f", time || amount == round(amount) ? 0 : 2, amount);
    snprintf(shown, sizeof shown, "%s%s", sign, amount_of(t->result, amount).text);
    jlt_grid_number(t->grid, shown, exact);
}

static void put_figures(table *t, const jlt_diff_row *row) {
    char shown[48], exact[48];
    put_amount(t, jlt_diff_change(row), true);
    if (row->mean[JLT_OLD] > 0 && row->subject[JLT_NEW]) {
        snprintf(shown, sizeof shown, "%+.1f%%", 100 * jlt_diff_change(row) / row->mean[JLT_OLD]);
        jlt_grid_number(t->grid, shown, "0");
    } else {
        jlt_grid_null(t->grid);
    }
    for (jlt_side side = JLT_OLD; side <= JLT_NEW; side++) {
        if (row->subject[side])
            put_amount(t, row->mean[side], false);
        else
            jlt_grid_number(t->grid, "", "0");
    }
    if (isnan(row->p)) {
        jlt_grid_null(t->grid);
        return;
    }
    snprintf(shown, sizeof shown, "%.3f", row->p);
    snprintf(exact, sizeof exact, "%.4g", row->p);
    jlt_grid_number(t->grid, row->p < 0.001 ? "<0.001" : shown, exact);
}

static const jlt_name *latest_subject(const jlt_diff_row *row) {
    return row->subject[JLT_NEW] ?: row->subject[JLT_OLD];
}

static const char *name_on(jlt_scope by, const jlt_diff_row *row, const jlt_name *subject) {
    if (subject && by == JLT_SCOPE_FILE)
        return row->alike > 1 ? basename(subject->subject.file) : subject->subject.file;
    return !subject ? "" : row->alike > 1 ? row->stable_name : subject->subject.instance;
}

/* Enough to show the package in Example/x7Qa2/src/utils.jl. */
static const char *end_of_path(const char *path) {
    enum { COMPONENTS = 4 };
    int slashes = 0;
    for (const char *at = path + strlen(path); at > path; at--)
        if (at[-1] == '/' && ++slashes == COMPONENTS)
            return at;
    return path;
}

char *jlt_diff_label(const jlt_diff_result *result, const jlt_diff_row *row) {
    jlt_scope by = result->by;
    const jlt_name *subject = latest_subject(row);
    const char *name = name_on(by, row, subject), *zone = row->zone->zone.name;
    char tail[96] = "";
    if (row->alike > 1)
        snprintf(tail, sizeof tail, " (sum of %u alike)", row->alike);
    else if (row->namesakes && subject->line && strcmp(name, row->stable_name) == 0)
        snprintf(tail, sizeof tail, " at %.64s:%d", basename(subject->subject.file), subject->line);
    else if (row->namesakes && subject->kind == JLT_SUBJECT_SOURCE)
        snprintf(tail, sizeof tail, " at %.90s", end_of_path(subject->subject.file));
    const char *unnamed = by == JLT_SCOPE_PACKAGE ? "[no package]"
                          : by == JLT_SCOPE_FILE  ? "[no file]"
                                                  : "[no subject]";
    if (by == JLT_SCOPE_SUBSYSTEM)
        return strdup(row->zone->zone.subsystem);
    char *label;
    int size = by == JLT_SCOPE_PASS ? asprintf(&label, "%s (%s)", zone, row->zone->zone.subsystem)
                                    : asprintf(&label, "%s%s%s%s", zone, *zone ? " on " : "",
                                               *name ? name : unnamed, tail);
    return size < 0 ? NULL : label;
}

static void put_label(table *t, const jlt_diff_row *row) {
    char *label = t->view->format == JLT_FORMAT_TEXT ? jlt_diff_label(t->result, row) : strdup("");
    t->failed |= !label;
    jlt_grid_text(t->grid, label ?: "");
    free(label);
}

/* A row that sums others has a label, and appears in text only. */
static void put_row(table *t, const jlt_diff_row *row, const char *status, const char *label) {
    bool over = *status && jlt_diff_is_over(t->result, t->view, row);
    put_figures(t, row);
    jlt_grid_textf(t->grid, "%s%s", status, over && t->view->format == JLT_FORMAT_TEXT ? " !" : "");
    jlt_grid_count(t->grid, over);
    if (over)
        jlt_grid_highlight(t->grid);
    if (label)
        jlt_grid_text(t->grid, label);
    else
        put_label(t, row);
    const jlt_name *subject = latest_subject(row);
    jlt_grid_text(t->grid, name_on(t->result->by, row, subject));
    jlt_grid_text(t->grid, name_on(t->result->by, row, row->subject[JLT_OLD]));
    jlt_grid_count(t->grid, row->alike);
    jlt_grid_text(t->grid, row->alike > 1 ? "" : subject->subject.file);
    jlt_grid_count(t->grid, row->alike > 1 ? 0 : (uint64_t)subject->line);
    jlt_grid_text(t->grid, row->zone->zone.subsystem);
    jlt_grid_text(t->grid, row->zone->zone.name);
}

static void print_one_sided(const jlt_diff_result *result, jlt_side side, FILE *out) {
    size_t count = 0;
    double sum = 0;
    for (const jlt_diff_row *row = result->rows; row < result->rows + result->row_count; row++) {
        count += !row->subject[!side];
        sum += row->subject[!side] ? 0 : row->mean[side];
    }
    fprintf(out, "%s %s", jlt_figure_count(count).text, side == JLT_NEW ? "added" : "removed");
    if (count && result->metric == JLT_DIFF_TIME)
        fprintf(out, " (%s)", jlt_figure_time((uint64_t)fmin(sum, 0x1p63)).text);
}

void jlt_diff_print_counts(const jlt_diff_result *result, FILE *out) {
    fprintf(out, "%s row%s: ", jlt_figure_count(result->row_count).text,
            result->row_count == 1 ? "" : "s");
    print_one_sided(result, JLT_NEW, out);
    fputs(", ", out);
    print_one_sided(result, JLT_OLD, out);
    if (isnan(result->total.p)) {
        fputs(".\n", out);
        return;
    }
    size_t changed = 0;
    for (const jlt_diff_row *row = result->rows; row < result->rows + result->row_count; row++)
        changed += row->beyond_noise && row->subject[JLT_OLD] && row->subject[JLT_NEW];
    fprintf(out,
            ", %s changed beyond noise.\nMeans of %zu old and %zu new runs; Welch's t-test, at a "
            "false discovery rate of %g%%.\n",
            jlt_figure_count(changed).text, result->runs[JLT_OLD], result->runs[JLT_NEW],
            100 * JLT_DIFF_ERROR_RATE);
}

jlt_grid *jlt_diff_grid(const jlt_diff_result *result, const jlt_diff_view *view) {
    jlt_scope by = result->by;
    table t = {.result = result,
               .view = view,
               .heading = by == JLT_SCOPE_CELL ? "pass on instance" : jlt_scope_words[by][0],
               .has_subject = !jlt_scope_groups_zones(by),
               .has_place = by == JLT_SCOPE_INSTANCE || by == JLT_SCOPE_CELL,
               .has_subsystem = jlt_scope_groups_zones(by) || by == JLT_SCOPE_CELL,
               .has_zone = by == JLT_SCOPE_PASS || by == JLT_SCOPE_CELL};
    create_grid(&t);
    jlt_diff_row other = {.subject = {result->total.subject[0], result->total.subject[1]},
                          .zone = result->total.zone,
                          .p = NAN};
    size_t hidden = 0;
    for (size_t i = 0; i < result->row_count; i++) {
        const jlt_diff_row *row = &result->rows[i];
        if (i < view->top || jlt_diff_is_over(result, view, row)) {
            put_row(&t, row, jlt_diff_status(result, row), NULL);
            continue;
        }
        hidden++;
        other.mean[JLT_OLD] += row->mean[JLT_OLD];
        other.mean[JLT_NEW] += row->mean[JLT_NEW];
    }
    if (view->format == JLT_FORMAT_TEXT) {
        char label[64];
        snprintf(label, sizeof label, "(%s more)", jlt_figure_count(hidden).text);
        if (hidden)
            put_row(&t, &other, "", label);
        put_row(&t, &result->total, jlt_diff_status(result, &result->total), "(total)");
    }
    if (!t.failed)
        return t.grid;
    jlt_grid_free(t.grid);
    return NULL;
}

void jlt_diff_print_verdict(const jlt_diff_result *result, FILE *out) {
    static const char *const subjects[] = {[JLT_DIFF_TIME] = "Compile time",
                                           [JLT_DIFF_COMPILES] = "The number of compiles",
                                           [JLT_DIFF_SPANS] = "The number of spans"};
    const jlt_diff_row *total = &result->total;
    double change = jlt_diff_change(total), old = total->mean[JLT_OLD];
    bool is_noise = !isnan(total->p) && !total->beyond_noise;
    fputs(subjects[result->metric], out);
    if (change == 0) {
        fprintf(out, " is the same: %s", amount_of(result, old).text);
        return;
    }
    if (is_noise)
        fputs(" is within noise", out);
    else
        fprintf(out, " %s by %s", change > 0 ? "rose" : "fell", amount_of(result, change).text);
    if (old > 0)
        fprintf(out, " (%+.1f%%)", 100 * change / old);
    fprintf(out, ", from %s to %s", amount_of(result, old).text,
            amount_of(result, total->mean[JLT_NEW]).text);
}
