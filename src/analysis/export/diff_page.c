/* The page's sources from page/, around the JSON that page/diff_model.js describes and reads. */
#include "analysis/export/diff_page.h"

#include "analysis/export/json_out.h"
#include "analysis/export/page_parts.h"
#include "analysis/tee.h"
#include "analysis/text_table.h"

#include <limits.h>
#include <math.h>

/* clang-format off */
JLT_EMBED(jlt_diff_page_markup, JLT_PAGE_FILE("diff.html"));
JLT_EMBED(jlt_diff_page_style,
    JLT_PAGE_FILE("page.css") JLT_PAGE_FILE("flame.css") JLT_PAGE_FILE("names.css")
    JLT_PAGE_FILE("diff.css"));
JLT_EMBED(jlt_diff_page_script,
    JLT_PAGE_FILE("address.js") JLT_PAGE_FILE("widgets.js") JLT_PAGE_FILE("names.js")
    JLT_PAGE_FILE("flame.js") JLT_PAGE_FILE("search_key.js") JLT_PAGE_FILE("diff_model.js")
    JLT_PAGE_FILE("diff_table.js") JLT_PAGE_FILE("diff_flame.js") JLT_PAGE_FILE("diff_main.js"));
/* clang-format on */

/* Each holds for one table, or for the flame graph. */
enum { MOST_ROWS = 5000, MOST_FRAMES = 20000, MOST_NAME_BYTES = 2 << 20 };

static void put_real(yajl_gen json, double value) {
    char text[32];
    if (isnan(value))
        yajl_gen_null(json);
    else
        yajl_gen_number(json, text, (size_t)snprintf(text, sizeof text, "%.15g", value));
}

static void put_pair(yajl_gen json, const double pair[2]) {
    put_real(json, pair[JLT_OLD]);
    put_real(json, pair[JLT_NEW]);
}

static void put_lines(yajl_gen json, const char *key, char *text) {
    jlt_json_out_open_list(json, key);
    for (const char *line; (line = jlt_tee_next_note(&text));)
        jlt_json_out_text(json, line);
    yajl_gen_array_close(json);
}

static void put_row(yajl_gen json, const jlt_diff_result *result, const jlt_diff_row *row,
                    const char *label, bool over) {
    const jlt_name *subject = row->subject[JLT_NEW] ?: row->subject[JLT_OLD];
    bool has_place = row->alike == 1 && result->by != JLT_SCOPE_FILE;
    yajl_gen_array_open(json);
    jlt_json_out_text(json, label);
    jlt_json_out_text(json, jlt_diff_status(result, row));
    yajl_gen_bool(json, over);
    put_pair(json, row->mean);
    put_pair(json, row->least);
    put_pair(json, row->most);
    put_real(json, row->p);
    jlt_json_out_text(json, has_place ? subject->subject.file : "");
    jlt_json_out_number(json, has_place && subject->line > 0 ? (uint64_t)subject->line : 0);
    yajl_gen_array_close(json);
}

/* Rows over the threshold are kept past the others, up to as many again. */
static bool put_rows(yajl_gen json, const jlt_diff_result *result, const jlt_diff_view *view) {
    size_t kept = 0, bytes = 0;
    double rest[2] = {0, 0};
    jlt_json_out_open_list(json, "rows");
    for (const jlt_diff_row *row = result->rows; row < result->rows + result->row_count; row++) {
        bool over = jlt_diff_is_over(result, view, row);
        size_t room = over ? 2 : 1;
        if (view->top ? kept >= view->top && !over
                      : kept >= room * MOST_ROWS || bytes >= room * MOST_NAME_BYTES) {
            rest[JLT_OLD] += row->mean[JLT_OLD];
            rest[JLT_NEW] += row->mean[JLT_NEW];
            continue;
        }
        char *label = jlt_diff_label(result, row);
        if (!label)
            return false;
        put_row(json, result, row, label, over);
        kept++;
        bytes += strlen(label);
        free(label);
    }
    yajl_gen_array_close(json);
    jlt_json_out_open_list(json, "rest");
    jlt_json_out_number(json, result->row_count - kept);
    put_pair(json, rest);
    yajl_gen_array_close(json);
    return true;
}

static bool put_table(yajl_gen json, const jlt_diff_result *result, const jlt_diff_view *view,
                      jlt_tee *scratch) {
    jlt_diff_print_counts(result, scratch->stream);
    char *counts = jlt_tee_take(scratch);
    yajl_gen_map_open(json);
    jlt_json_out_text_field(json, "by", jlt_scope_words[result->by][0]);
    jlt_json_out_text_field(json, "plural", jlt_scope_words[result->by][1]);
    put_lines(json, "counts", counts);
    bool whole = counts && put_rows(json, result, view);
    yajl_gen_map_close(json);
    free(counts);
    return whole;
}

/* The threshold judges the rows of --by alone. */
static bool put_tables(yajl_gen json, const jlt_diff_page *page, jlt_tee *scratch) {
    const jlt_comparison *c = page->comparison;
    bool whole = true;
    jlt_json_out_open_list(json, "tables");
    for (int i = 0; whole && i < JLT_SCOPES; i++) {
        jlt_scope by = (jlt_scope)((JLT_SCOPE_INSTANCE + i) % JLT_SCOPES);
        jlt_diff_view view = *page->view;
        view.has_threshold &= by == c->by;
        whole = !c->results[by] || put_table(json, c->results[by], &view, scratch);
    }
    yajl_gen_array_close(json);
    return whole;
}

static double weight_of(const jlt_diff_node *node) {
    return fmax(node->total[JLT_OLD], node->total[JLT_NEW]);
}

/* A parent comes before its children, since it weighs no less and has a lower number. */
static int heaviest_first(const void *left, const void *right, void *context) {
    const jlt_diff_node *nodes = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return JLT_ORDER(weight_of(&nodes[b]), weight_of(&nodes[a])) ?: JLT_ORDER(a, b);
}

/* The heaviest frames. The time of the others stays in their parents'. */
static void put_frames(yajl_gen json, const jlt_diff_tree *tree, uint32_t *order, uint32_t *places,
                       uint32_t *name_places) {
    jlt_diff_node *nodes = JLT_ITEMS(tree->nodes, jlt_diff_node);
    uint32_t all = 0, count = 0, names = 0, kept = 0;
    size_t size = JLT_ITEM_COUNT(tree->nodes, jlt_diff_node);
    double too_light = size > MOST_FRAMES ? weight_of(nodes) / 1e6 : 0; /* to be worth sorting */
    for (uint32_t id = 0; id < size; id++) {
        all += !id || weight_of(&nodes[id]) > 0;
        if (!id || weight_of(&nodes[id]) > too_light)
            order[count++] = id;
    }
    qsort_r(order, count, sizeof *order, heaviest_first, nodes);
    jlt_json_out_open_list(json, "names");
    for (size_t bytes = 0; kept < count && kept < MOST_FRAMES && bytes < MOST_NAME_BYTES; kept++) {
        uint32_t frame = nodes[order[kept]].frame;
        places[order[kept]] = kept;
        if (name_places[frame])
            continue;
        const char *name = frame ? jlt_name_get(&tree->frames, frame)->parts[0] : "all";
        name_places[frame] = ++names;
        bytes += strlen(name);
        jlt_json_out_text(json, name);
    }
    yajl_gen_array_close(json);
    jlt_json_out_open_list(json, "nodes");
    for (uint32_t i = 0; i < kept; i++) {
        const jlt_diff_node *node = &nodes[order[i]];
        yajl_gen_array_open(json);
        jlt_json_out_number(json, places[node->parent]);
        jlt_json_out_number(json, name_places[node->frame] - 1);
        jlt_json_out_number(json, node->is_subject);
        put_pair(json, node->total);
        yajl_gen_array_close(json);
    }
    yajl_gen_array_close(json);
    jlt_json_out_number_field(json, "framesLeftOut", all - kept);
}

static bool put_tree(yajl_gen json, const jlt_diff_tree *tree) {
    size_t count = JLT_ITEM_COUNT(tree->nodes, jlt_diff_node);
    uint32_t *numbers = calloc(2 * count + jlt_name_count(&tree->frames) + 1, sizeof *numbers);
    if (!numbers)
        return false;
    put_frames(json, tree, numbers, numbers + count, numbers + 2 * count);
    free(numbers);
    return true;
}

/* A path need not be UTF-8. */
static bool put_paths(yajl_gen json, const char *key, const char *const *paths, size_t count,
                      jlt_tee *scratch) {
    for (size_t i = 0; i < count; i++) {
        jlt_text_print(paths[i], INT_MAX, scratch->stream);
        fputc('\n', scratch->stream);
    }
    char *lines = jlt_tee_take(scratch);
    bool whole = lines;
    put_lines(json, key, lines);
    free(lines);
    return whole;
}

static bool put_data(yajl_gen json, const jlt_diff_page *page, jlt_tee *scratch) {
    const jlt_comparison *c = page->comparison;
    const jlt_diff_result *result = c->results[c->by];
    yajl_gen_map_open(json);
    put_lines(json, "verdict", page->verdict);
    put_lines(json, "notes", page->notes);
    jlt_json_out_text_field(json, "by", jlt_scope_words[c->by][0]);
    jlt_json_out_text(json, "isTime");
    yajl_gen_bool(json, c->metric == JLT_DIFF_TIME);
    jlt_json_out_text(json, "total");
    put_row(json, result, &result->total, "(total)",
            jlt_diff_is_over(result, page->view, &result->total));
    bool whole =
        put_paths(json, "withoutNesting", &c->without_nesting, c->without_nesting != NULL, scratch);
    for (jlt_side side = JLT_OLD; side <= JLT_NEW; side++)
        whole &= put_paths(json, side == JLT_OLD ? "oldRuns" : "newRuns",
                           JLT_ITEMS(c->paths[side], const char *),
                           JLT_ITEM_COUNT(c->paths[side], const char *), scratch);
    whole = whole && put_tables(json, page, scratch) &&
            (c->without_nesting || put_tree(json, &c->tree));
    yajl_gen_map_close(json);
    return whole;
}

bool jlt_diff_page_write(const jlt_diff_page *page, FILE *out) {
    const char *rest = jlt_page_put_until_slot(jlt_diff_page_markup, out);
    fputs(jlt_diff_page_style, out);
    rest = jlt_page_put_until_slot(rest, out);
    jlt_tee scratch = {0};
    yajl_gen json = jlt_json_out_create(out, true);
    bool whole = json && jlt_tee_open(&scratch, NULL) && put_data(json, page, &scratch);
    jlt_tee_close(&scratch);
    if (json)
        yajl_gen_free(json);
    rest = jlt_page_put_until_slot(rest, out);
    fputs(jlt_diff_page_script, out);
    fputs(rest, out);
    return whole;
}
