#include "analysis/export/page_data.h"

#include "analysis/export/frames.h"
#include "analysis/export/page_calls.h"
#include "analysis/export/page_writer.h"
#include "analysis/gaps.h"
#include "analysis/report/stuck.h"

#include <string.h>

enum { MAX_NODES = 300000 };

static void put_pair(yajl_gen json, const jlt_name *name) {
    yajl_gen_array_open(json);
    jlt_json_out_text(json, name->parts[0]);
    jlt_json_out_text(json, name->parts[1]);
    yajl_gen_array_close(json);
}

static void put_zones(jlt_page *p) {
    const jlt_name_set *zones = &p->dataset->names.of[JLT_ZONES];
    jlt_json_out_open_list(p->json, "zones");
    for (jlt_zone zone = 0; zone <= jlt_name_count(zones); zone++)
        put_pair(p->json, jlt_name_get(zones, zone));
    yajl_gen_array_close(p->json);
}

static void put_missing(jlt_page *p) {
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

static void put_runs(jlt_page *p) {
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

static uint64_t own_value(const jlt_page *p, const jlt_call_node *node, jlt_call_value value) {
    return node->kind == JLT_FRAME_ZONE && jlt_page_is_waiting(p, node->zone) ? 0
                                                                              : node->values[value];
}

/* The flame graph of one value. Returns how many nodes it left out. */
static uint32_t put_nodes(jlt_page *p, const char *key, jlt_call_value value,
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
    jlt_quota_set(&p->nodes, MAX_NODES);
    uint32_t kept = 0, left_out = 0;
    jlt_json_out_open_list(p->json, key);
    for (uint32_t id = 1; id < count; id++) {
        uint32_t parent = positions[nodes[id].parent];
        if (!totals[id] || (nodes[id].parent && !parent) ||
            !jlt_quota_take(&p->nodes, totals[id])) {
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

static bool put_tree(jlt_page *p, const jlt_call_node *nodes, uint32_t count) {
    jlt_frames frames;
    uint64_t *totals = calloc(count, sizeof *totals);
    uint32_t *positions = calloc(count, sizeof *positions);
    bool whole = jlt_frames_collect(&frames, p->dataset, nodes, count) && totals && positions;
    if (whole) {
        jlt_json_out_open_list(p->json, "frameNames");
        jlt_page_put_name(p, "all");
        for (uint32_t number = 1; number <= frames.count; number++)
            jlt_page_put_name(p, frames.names[number].name);
        yajl_gen_array_close(p->json);
        jlt_json_out_open_list(p->json, "frameSubjects");
        for (uint32_t number = 0; number <= frames.count; number++)
            jlt_page_put_subject(p, frames.names[number].subject);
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

static void put_totals(jlt_page *p) {
    const jlt_rollup *rollup = &p->view->rollup;
    size_t methods, instances = jlt_rollup_count_instances(rollup, &methods);
    jlt_json_out_number_field(p->json, "whole", rollup->whole_ns);
    jlt_json_out_number_field(p->json, "waiting", rollup->waiting_ns);
    jlt_json_out_number_field(p->json, "instanceCount", instances);
    jlt_json_out_number_field(p->json, "methodCount", methods);
}

bool jlt_page_data_write(const jlt_view *view, const jlt_call_node *nodes, uint32_t count,
                         FILE *out) {
    jlt_page *p = jlt_page_open(view, out);
    if (!p)
        return false;
    put_runs(p);
    put_zones(p);
    put_totals(p);
    jlt_page_put_report(p);
    jlt_page_put_subjects(p);
    jlt_page_put_figures(p);
    if (view->build)
        jlt_page_put_build(p);
    p->failed |= !put_tree(p, nodes, count) || !jlt_page_calls_write(p->dataset, p->json);
    return jlt_page_close(p);
}
