#include "analysis/export/page_data.h"

#include "analysis/export/frames.h"
#include "analysis/export/json_out.h"
#include "analysis/export/page_calls.h"
#include "analysis/gaps.h"
#include "analysis/report/stuck.h"

#include <string.h>

/* A browser cannot hold ten million cells. Every instance keeps its sums and its heaviest cells. */
enum { MAX_CELLS = 150000, CELLS_OF_EACH = 3, MAX_NODES = 300000, BUCKETS_PER_BIN = 16 };

/* Picks the heaviest items in two passes over them, with no sorting. */
typedef struct quota {
    size_t counts[JLT_BUCKETS];
    uint32_t lightest; /* the bucket that is taken only in part */
    size_t left;
} quota;

typedef struct page {
    const jlt_dataset *dataset;
    yajl_gen json;
    bool has_histograms;
    jlt_histogram histogram;
    quota cells, nodes;
} page;

/* Waiting is not work. The page has its sum, and leaves it out of every row and frame. */
static bool is_waiting(const page *p, jlt_zone zone) {
    return jlt_zone_is_waiting(jlt_name_get(&p->dataset->names.of[JLT_ZONES], zone));
}

static void quota_set(quota *q, size_t limit) {
    q->left = limit;
    for (q->lightest = JLT_BUCKETS - 1; q->lightest && q->counts[q->lightest] <= q->left;)
        q->left -= q->counts[q->lightest--];
}

static bool quota_take(quota *q, uint64_t weight) {
    uint32_t bucket = jlt_bucket_of(weight);
    if (bucket != q->lightest || !q->left)
        return bucket > q->lightest;
    q->left--;
    return true;
}

static void put_bins(yajl_gen json, const jlt_histogram *histogram) {
    for (size_t i = 0; i < histogram->size;) {
        uint32_t bin = histogram->entries[i].bucket / BUCKETS_PER_BIN;
        uint64_t count = 0;
        for (; i < histogram->size && histogram->entries[i].bucket / BUCKETS_PER_BIN == bin; i++)
            count += histogram->entries[i].count;
        jlt_json_out_number(json, bin);
        jlt_json_out_number(json, count);
    }
}

static void put_figures(page *p, const jlt_row *row) {
    yajl_gen_array_open(p->json);
    jlt_json_out_number(p->json, row->count);
    jlt_json_out_number(p->json, row->total_ns);
    jlt_json_out_number(p->json, row->self_ns);
    jlt_json_out_number(p->json, row->max_ns);
    if (p->has_histograms && row->count > 1) {
        jlt_json_out_number(p->json, row->min_ns);
        jlt_json_out_number(p->json, jlt_row_quantile(row, 0.5));
        jlt_json_out_number(p->json, jlt_row_quantile(row, 0.9));
        jlt_json_out_number(p->json, jlt_row_quantile(row, 0.99));
        put_bins(p->json, row->histogram);
    }
    yajl_gen_array_close(p->json);
}

static bool put_zone_row(const jlt_row *row, void *context) {
    page *p = context;
    if (jlt_zone_is_waiting(&(jlt_name){.zone = {row->subsystem, row->zone}}))
        return true;
    yajl_gen_array_open(p->json);
    jlt_json_out_text(p->json, row->subsystem);
    jlt_json_out_text(p->json, row->zone);
    put_figures(p, row);
    yajl_gen_array_close(p->json);
    return true;
}

static bool put_zone_rows(page *p, const char *key, jlt_group by) {
    jlt_json_out_open_list(p->json, key);
    int error = jlt_snapshot_each(&p->dataset->figures, by, put_zone_row, p);
    yajl_gen_array_close(p->json);
    return !error;
}

static void put_pair(yajl_gen json, const jlt_name *name) {
    yajl_gen_array_open(json);
    jlt_json_out_text(json, name->parts[0]);
    jlt_json_out_text(json, name->parts[1]);
    yajl_gen_array_close(json);
}

static void put_zones(page *p) {
    const jlt_name_set *zones = &p->dataset->names.of[JLT_ZONES];
    jlt_json_out_open_list(p->json, "zones");
    for (jlt_zone zone = 0; zone <= jlt_name_count(zones); zone++)
        put_pair(p->json, jlt_name_get(zones, zone));
    yajl_gen_array_close(p->json);
}

static void put_missing(page *p) {
    const jlt_dataset *dataset = p->dataset;
    char stuck[JLT_STUCK_BYTES] = "";
    jlt_stuck_describe(&dataset->names, dataset->runs, dataset->run_count, stuck, sizeof stuck);
    jlt_json_out_text_field(p->json, "stuck", stuck);
    size_t count;
    const jlt_gap *gaps = jlt_gaps_list(dataset, &count);
    jlt_json_out_open_list(p->json, "missing");
    for (size_t i = 0; i < count; i++)
        if (gaps[i].is_loss)
            put_pair(p->json, &(jlt_name){.parts = {gaps[i].path, gaps[i].text}});
    yajl_gen_array_close(p->json);
}

static void put_runs(page *p) {
    put_missing(p);
    jlt_json_out_open_list(p->json, "runs");
    for (size_t i = 0; i < p->dataset->run_count; i++) {
        const jlt_run *run = &p->dataset->runs[i];
        if (run->is_step)
            continue;
        yajl_gen_map_open(p->json);
        jlt_json_out_text_field(p->json, "path", run->path);
        jlt_json_out_number_field(p->json, "file", run->file);
        jlt_json_out_number_field(p->json, "pid", run->profile.process.pid);
        jlt_json_out_number_field(p->json, "isCsv", run->kind == JLT_INPUT_CSV);
        jlt_json_out_number_field(p->json, "pastLimit", run->profile.past_limit);
        jlt_json_out_number_field(p->json, "openBlocks", run->profile.open_block_count);
        jlt_json_out_open_list(p->json, "facts");
        for (size_t fact = 0; fact < run->profile.fact_count; fact++)
            put_pair(p->json, run->profile.facts[fact]);
        yajl_gen_array_close(p->json);
        yajl_gen_map_close(p->json);
    }
    yajl_gen_array_close(p->json);
}

static jlt_row read_cell(page *p, const jlt_cell *cell) {
    jlt_row row = {0};
    jlt_cell_read(cell, &row, &p->histogram);
    return row;
}

static void put_cell(page *p, const jlt_cell *cell) {
    jlt_row row = read_cell(p, cell);
    yajl_gen_array_open(p->json);
    jlt_json_out_number(p->json, cell->zone);
    put_figures(p, &row);
    yajl_gen_array_close(p->json);
}

/* Returns how many it left out. */
static size_t put_cells(page *p, const jlt_subject_cells *of) {
    struct spare {
        const jlt_cell *cell;
        uint64_t self;
    } spares[CELLS_OF_EACH] = {0}; /* the heaviest of those outside the quota, in order */
    size_t kept = 0, left_out = 0;
    yajl_gen_array_open(p->json);
    JLT_EACH_CELL(of, cell) {
        if (is_waiting(p, cell->zone))
            continue;
        struct spare next = {cell, read_cell(p, cell).self_ns};
        if (quota_take(&p->cells, next.self)) {
            put_cell(p, cell);
            kept++;
            continue;
        }
        left_out++;
        for (struct spare *each = spares; each < spares + CELLS_OF_EACH && next.cell; each++) {
            if (!each->cell || each->self < next.self) {
                struct spare lighter = *each;
                *each = next;
                next = lighter;
            }
        }
    }
    for (size_t i = 0; kept + i < CELLS_OF_EACH && spares[i].cell; i++, left_out--)
        put_cell(p, spares[i].cell);
    yajl_gen_array_close(p->json);
    return left_out;
}

static bool put_instance_sum(page *p, const jlt_subject_cells *of) {
    jlt_cell sum = {0};
    bool whole = true;
    JLT_EACH_CELL(of, cell) {
        if (!is_waiting(p, cell->zone))
            whole &= jlt_cell_merge(&sum, cell);
    }
    jlt_row row = read_cell(p, &sum);
    row.total_ns = row.self_ns;
    put_figures(p, &row);
    jlt_cell_clear(&sum);
    return whole;
}

static bool has_work(const page *p, const jlt_subject_cells *of) {
    JLT_EACH_CELL(of, cell) {
        if (!is_waiting(p, cell->zone))
            return true;
    }
    return false;
}

static bool put_instances(page *p) {
    const jlt_table *table = &p->dataset->figures.table;
    uint64_t waiting_ns = 0;
    JLT_EACH_SUBJECT(table, of) {
        JLT_EACH_CELL(of, cell) {
            uint64_t self = read_cell(p, cell).self_ns;
            if (is_waiting(p, cell->zone))
                waiting_ns += self;
            else
                p->cells.counts[jlt_bucket_of(self)]++;
        }
    }
    jlt_json_out_number_field(p->json, "waiting", waiting_ns);
    quota_set(&p->cells, MAX_CELLS);
    bool whole = true;
    size_t left_out = 0;
    jlt_json_out_open_list(p->json, "instances");
    JLT_EACH_SUBJECT(table, of) {
        if (!has_work(p, of))
            continue;
        const jlt_name *name = jlt_name_get(&p->dataset->names.of[JLT_SUBJECTS], of->subject);
        yajl_gen_array_open(p->json);
        jlt_json_out_text(p->json, jlt_frame_subject_name(p->dataset, of->subject));
        jlt_json_out_text(p->json, name->subject.method);
        jlt_json_out_text(p->json, name->subject.file);
        yajl_gen_integer(p->json, name->line);
        whole &= put_instance_sum(p, of);
        left_out += put_cells(p, of);
        yajl_gen_integer(p->json, name->kind == JLT_SUBJECT_INSTANCE);
        yajl_gen_array_close(p->json);
    }
    yajl_gen_array_close(p->json);
    jlt_json_out_number_field(p->json, "cellsLeftOut", left_out);
    return whole;
}

static uint64_t own_value(const page *p, const jlt_call_node *node, jlt_call_value value) {
    return node->kind == JLT_FRAME_ZONE && is_waiting(p, node->zone) ? 0 : node->values[value];
}

/* The flame graph of one value. Returns how many nodes it left out. */
static uint32_t put_nodes(page *p, const char *key, jlt_call_value value,
                          const jlt_call_node *nodes, uint32_t count, const uint32_t *frames,
                          uint64_t *totals, uint32_t *positions) {
    memset(totals, 0, count * sizeof *totals);
    memset(positions, 0, count * sizeof *positions);
    memset(&p->nodes, 0, sizeof p->nodes);
    for (uint32_t id = count - 1; id; id--) {
        totals[id] += own_value(p, &nodes[id], value);
        totals[nodes[id].parent] += totals[id];
        p->nodes.counts[jlt_bucket_of(totals[id])]++;
    }
    quota_set(&p->nodes, MAX_NODES);
    uint32_t kept = 0, left_out = 0;
    jlt_json_out_open_list(p->json, key);
    for (uint32_t id = 1; id < count; id++) {
        uint32_t parent = positions[nodes[id].parent];
        if (!totals[id] || (nodes[id].parent && !parent) || !quota_take(&p->nodes, totals[id])) {
            left_out += totals[id] > 0;
            continue;
        }
        positions[id] = ++kept;
        const uint64_t fields[] = {parent, frames[id], nodes[id].zone, totals[id],
                                   own_value(p, &nodes[id], value)};
        for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
            jlt_json_out_number(p->json, fields[i]);
    }
    yajl_gen_array_close(p->json);
    return left_out;
}

static bool put_tree(page *p, const jlt_call_node *nodes, uint32_t count) {
    jlt_frames frames;
    uint64_t *totals = calloc(count, sizeof *totals);
    uint32_t *positions = calloc(count, sizeof *positions);
    bool whole = jlt_frames_collect(&frames, p->dataset, nodes, count) && totals && positions;
    if (whole) {
        jlt_json_out_open_list(p->json, "frames");
        jlt_json_out_text(p->json, "all");
        for (uint32_t number = 1; number <= frames.count; number++)
            jlt_json_out_text(p->json, frames.names[number].name);
        yajl_gen_array_close(p->json);
        static const char *const keys[JLT_CALL_VALUES] = {[JLT_CALL_TIME] = "nodes",
                                                          [JLT_CALL_BYTES] = "byteNodes",
                                                          [JLT_CALL_RUN_TIME] = "runNodes"};
        uint64_t left_out = 0;
        for (unsigned value = 0; value <= jlt_call_main_value(p->dataset); value++)
            if (keys[value])
                left_out += put_nodes(p, keys[value], value, nodes, count, frames.of_node, totals,
                                      positions);
        jlt_json_out_number_field(p->json, "nodesLeftOut", left_out);
    }
    jlt_frames_free(&frames);
    free(totals);
    free(positions);
    return whole;
}

bool jlt_page_data_write(const jlt_dataset *dataset, const jlt_call_node *nodes, uint32_t count,
                         FILE *out) {
    page *p = calloc(1, sizeof *p);
    if (!p || !(p->json = jlt_json_out_create(out, true))) {
        free(p);
        return false;
    }
    p->dataset = dataset;
    p->has_histograms = !jlt_dataset_find(dataset, JLT_INPUT_CSV);
    yajl_gen_map_open(p->json);
    put_runs(p);
    put_zones(p);
    bool whole = put_zone_rows(p, "subsystems", JLT_BY_SUBSYSTEM) &&
                 put_zone_rows(p, "passes", JLT_BY_PASS) && put_instances(p) &&
                 put_tree(p, nodes, count) && jlt_page_calls_write(dataset, p->json);
    yajl_gen_map_close(p->json);
    yajl_gen_free(p->json);
    free(p);
    return whole;
}
