#include "analysis/report/causes.h"

#include "analysis/report/section.h"

#include <string.h>

bool jlt_causes_find(const jlt_view *view, jlt_subject_kind kind, jlt_sum_list *causes) {
    const jlt_sum_list *all = &view->rollup.by[JLT_BY_INSTANCE];
    jlt_buffer found = {0};
    for (const jlt_sum *sum = all->items; sum < all->items + all->count; sum++) {
        uint64_t ns = kind == JLT_SUBJECT_SOURCE ? sum->self_ns : sum->total_ns;
        if (jlt_rollup_subject(&view->rollup, sum->subject)->kind == kind)
            jlt_put_bytes(
                &found,
                &(jlt_sum){
                    .subject = sum->subject, .self_ns = ns, .total_ns = ns, .spans = sum->spans},
                sizeof *sum);
    }
    *causes = jlt_sum_list_of(&found);
    return !found.failed;
}

/* The caller frees it. */
static char *title_of(const jlt_name *name) {
    const char *text = name->subject.instance + jlt_subject_title_offset(name->kind);
    size_t length = strlen(text);
    return strndup(text, length && text[length - 1] == ']' ? length - 1 : length);
}

jlt_phrase jlt_cause_title(const jlt_view *view, jlt_subject subject) {
    const jlt_name *name = jlt_rollup_subject(&view->rollup, subject);
    char *title = title_of(name);
    jlt_phrase phrase = jlt_phrase_name(title ? title : name->subject.instance);
    free(title);
    return phrase;
}

jlt_phrase jlt_own_code_phrase(const char *own_code, bool with_caller) {
    static const char joint[] = " at ";
    const char *at = own_code ? strstr(own_code, joint) : NULL;
    if (!at)
        return jlt_phrase_name(own_code ? own_code : "");
    char *caller = with_caller ? strndup(own_code, (size_t)(at - own_code)) : NULL;
    jlt_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.250s%s%.250s",
             jlt_phrase_name(caller ? caller : "").text, caller ? joint : "",
             jlt_phrase_place(at + strlen(joint), 0).text);
    free(caller);
    return phrase;
}

static void add_title(jlt_grid *grid, const jlt_name *name) {
    char *title = title_of(name);
    jlt_grid_text(grid, title ? title : name->subject.instance);
    free(title);
}

/* The place for a reader, then the file and the line for programs. */
static void add_place(jlt_grid *grid, const jlt_name *name) {
    jlt_grid_text(grid, jlt_phrase_place(name->subject.file, name->line).text);
    jlt_grid_text(grid, name->subject.file);
    if (name->line > 0)
        jlt_grid_count(grid, (uint64_t)name->line);
    else
        jlt_grid_null(grid);
}

static void add_attribute(jlt_grid *grid, const char *value) {
    if (value)
        jlt_grid_text(grid, value);
    else
        jlt_grid_null(grid);
}

static void add_call(jlt_grid *grid, const jlt_view *view, const jlt_sum *sum) {
    const jlt_name *name = jlt_rollup_subject(&view->rollup, sum->subject);
    const char *own_code = view->reached_from[sum->subject];
    jlt_grid_count(grid, sum->spans);
    add_title(grid, name);
    add_place(grid, name);
    jlt_grid_text(grid, jlt_own_code_phrase(own_code, false).text);
    add_attribute(grid, own_code);
    jlt_grid_text(grid, name->subject.instance);
}

static void add_definition(jlt_grid *grid, const jlt_view *view, const jlt_sum *sum) {
    const jlt_name *name = jlt_rollup_subject(&view->rollup, sum->subject);
    jlt_grid_count(grid, sum->spans);
    add_title(grid, name);
    add_place(grid, name);
    add_attribute(grid, view->packages[sum->subject]);
    jlt_grid_text(grid, name->subject.instance);
}

static void add_statement(jlt_grid *grid, const jlt_view *view, const jlt_sum *sum) {
    const jlt_name *name = jlt_rollup_subject(&view->rollup, sum->subject);
    const jlt_sum *worst = jlt_rollup_worst_cell(&view->rollup, sum->subject);
    add_place(grid, name);
    add_attribute(grid, view->packages[sum->subject]);
    jlt_grid_text(grid, jlt_rollup_zone(&view->rollup, worst ? worst->zone : 0)->zone.name);
    jlt_grid_text(grid, name->subject.instance);
}

static const jlt_column calls[] = {{"total_ns", "     time"},
                                   {"share", "share"},
                                   {"count", "    calls"},
                                   {"caller", "Calls that had to compile"},
                                   {NULL, "at"},
                                   {"file", NULL},
                                   {"line", NULL},
                                   {NULL, "reached from"},
                                   {"reached_from", NULL},
                                   {"instance", NULL}};
static const jlt_column definitions[] = {{"total_ns", "     time"},
                                         {"share", "share"},
                                         {"recompiles", "    times"},
                                         {"definition", "Definitions that caused recompiles"},
                                         {NULL, "at"},
                                         {"file", NULL},
                                         {"line", NULL},
                                         {"package", NULL},
                                         {"instance", NULL}};
static const jlt_column statements[] = {
    {"self_ns", "     self"}, {"share", "share"}, {NULL, "Top statements and files"},
    {"file", NULL},           {"line", NULL},     {"package", "package"},
    {"zone", "mostly"},       {"instance", NULL}};

jlt_grid *jlt_causes_grid(const jlt_view *view, jlt_subject_kind kind, size_t top) {
    static const jlt_section sections[] = {
        [JLT_SUBJECT_CALL] = {JLT_COLUMNS(calls), 3, add_call, false},
        [JLT_SUBJECT_DEFINITION] = {JLT_COLUMNS(definitions), 3, add_definition, true},
        [JLT_SUBJECT_SOURCE] = {JLT_COLUMNS(statements), 2, add_statement, true}};
    jlt_sum_list causes;
    jlt_grid *grid = jlt_causes_find(view, kind, &causes)
                         ? jlt_section_grid(view, causes, top, &sections[kind])
                         : NULL;
    free(causes.items);
    return grid;
}
