/* The figures behind the page's histograms and its heat map. */
#include "analysis/export/page_writer.h"

/* A browser cannot hold ten million cells. Every instance keeps its sums and its heaviest cells. */
enum { MAX_CELLS = 150000, CELLS_OF_EACH = 3, BUCKETS_PER_BIN = 16 };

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

static void put_figures(jlt_page *p, const jlt_row *row) {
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
    jlt_page *p = context;
    if (jlt_zone_is_waiting(&(jlt_name){.zone = {row->subsystem, row->zone}}))
        return true;
    yajl_gen_array_open(p->json);
    jlt_json_out_text(p->json, row->subsystem);
    jlt_json_out_text(p->json, row->zone);
    put_figures(p, row);
    yajl_gen_array_close(p->json);
    return true;
}

static void put_zone_rows(jlt_page *p, const char *key, jlt_group by) {
    jlt_json_out_open_list(p->json, key);
    p->failed |= jlt_snapshot_each(&p->dataset->figures, by, put_zone_row, p) != 0;
    yajl_gen_array_close(p->json);
}

static jlt_row read_cell(jlt_page *p, const jlt_cell *cell) {
    jlt_row row = {0};
    jlt_cell_read(cell, &row, &p->histogram);
    return row;
}

static void put_cell(jlt_page *p, const jlt_cell *cell) {
    jlt_row row = read_cell(p, cell);
    yajl_gen_array_open(p->json);
    jlt_json_out_number(p->json, cell->zone);
    put_figures(p, &row);
    yajl_gen_array_close(p->json);
}

/* Returns how many it left out. */
static size_t put_cells(jlt_page *p, const jlt_subject_cells *of) {
    struct spare {
        const jlt_cell *cell;
        uint64_t self;
    } spares[CELLS_OF_EACH] = {0}; /* the heaviest of those outside the quota, in order */
    size_t kept = 0, left_out = 0;
    yajl_gen_array_open(p->json);
    JLT_EACH_CELL(of, cell) {
        if (jlt_page_is_waiting(p, cell->zone))
            continue;
        struct spare next = {cell, read_cell(p, cell).self_ns};
        if (jlt_quota_take(&p->cells, next.self)) {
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

static bool put_instance_sum(jlt_page *p, const jlt_subject_cells *of) {
    jlt_cell sum = {0};
    bool whole = true;
    JLT_EACH_CELL(of, cell) {
        if (!jlt_page_is_waiting(p, cell->zone))
            whole &= jlt_cell_merge(&sum, cell);
    }
    jlt_row row = read_cell(p, &sum);
    row.total_ns = row.self_ns;
    put_figures(p, &row);
    jlt_cell_clear(&sum);
    return whole;
}

void jlt_page_put_figures(jlt_page *p) {
    put_zone_rows(p, "subsystems", JLT_BY_SUBSYSTEM);
    put_zone_rows(p, "passes", JLT_BY_PASS);
    const jlt_subject_cells **in_order =
        (const jlt_subject_cells **)calloc(p->timed_count + 1, sizeof(void *));
    if (!in_order) {
        p->failed = true;
        return;
    }
    JLT_EACH_SUBJECT(&p->dataset->figures.table, of) {
        if (p->positions[of->subject] >= p->timed_count)
            continue;
        in_order[p->positions[of->subject]] = of;
        JLT_EACH_CELL(of, cell) {
            if (!jlt_page_is_waiting(p, cell->zone))
                p->cells.counts[jlt_bucket_of(read_cell(p, cell).self_ns)]++;
        }
    }
    jlt_quota_set(&p->cells, MAX_CELLS);
    size_t left_out = 0;
    jlt_json_out_open_list(p->json, "figures");
    for (const jlt_subject_cells **of = in_order; *of; of++) {
        yajl_gen_array_open(p->json);
        p->failed |= !put_instance_sum(p, *of);
        left_out += put_cells(p, *of);
        yajl_gen_array_close(p->json);
    }
    yajl_gen_array_close(p->json);
    jlt_json_out_number_field(p->json, "cellsLeftOut", left_out);
    free((void *)in_order);
}
