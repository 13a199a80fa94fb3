/*
 * The usual time of a pass is the instance's size times the median time per instruction among the
 * larger half of its peers: on small ones, fixed costs would inflate the rate. It is never less
 * than the median time of all peers, which stands for those fixed costs.
 */
#include "analysis/report/outliers.h"

#include <string.h>

typedef struct peer {
    const jlt_sum *cell;
    double size, key;
} peer;

static int by_key(const void *a, const void *b) {
    double x = ((const peer *)a)->key, y = ((const peer *)b)->key;
    return (x > y) - (x < y);
}

static double median_key(peer *peers, size_t count) {
    qsort(peers, count, sizeof *peers, by_key);
    return peers[(count - 1) / 2].key;
}

static void judge(const jlt_rollup *rollup, peer *peers, size_t count, jlt_buffer *found) {
    uint64_t least_excess = rollup->whole_ns / JLT_OUTLIER_PART;
    bool worth_it = false;
    for (size_t i = 0; i < count; i++) {
        worth_it |= peers[i].cell->self_ns >= least_excess;
        peers[i].key = (double)peers[i].cell->self_ns;
    }
    if (!worth_it)
        return;
    double fixed = median_key(peers, count);
    for (size_t i = 0; i < count; i++)
        peers[i].key = peers[i].size;
    double middle_size = median_key(peers, count);
    size_t small = 0;
    while (peers[small].size < middle_size)
        small++;
    for (size_t i = small; i < count; i++)
        peers[i].key = (double)peers[i].cell->self_ns / peers[i].size;
    double rate = median_key(peers + small, count - small);
    for (size_t i = 0; i < count; i++) {
        jlt_sum cell = *peers[i].cell;
        double usual = rate * peers[i].size > fixed ? rate * peers[i].size : fixed;
        if (usual < 1 || (double)cell.self_ns < (double)JLT_OUTLIER_FACTOR * usual)
            continue;
        cell.total_ns = cell.self_ns - (uint64_t)(usual + 0.5);
        if (cell.total_ns >= least_excess)
            jlt_put_bytes(found, &cell, sizeof cell);
    }
}

bool jlt_outliers_find(const jlt_rollup *rollup, const jlt_history *histories,
                       jlt_outliers *found) {
    *found = (jlt_outliers){0};
    size_t zones = (size_t)jlt_name_count(&rollup->snapshot->names->of[JLT_ZONES]) + 1;
    jlt_buffer *peers = calloc(zones, sizeof *peers), cells = {0};
    if (!peers)
        return false;
    const jlt_sum_list *all = &rollup->by[JLT_BY_CELL];
    for (const jlt_sum *cell = all->items; cell < all->items + all->count; cell++) {
        peer each = {.cell = cell, .size = (double)histories[cell->subject].ir_size};
        if (each.size > 0 && jlt_sum_is_pass(rollup, cell))
            jlt_put_bytes(&peers[cell->zone], &each, sizeof each);
    }
    for (jlt_zone zone = 1; zone < zones; zone++) {
        size_t count = peers[zone].size / sizeof(peer);
        cells.failed |= peers[zone].failed;
        /* "pipeline" is no pass: it holds LLVM's set-up, which the first instance pays for. */
        if (count >= JLT_OUTLIER_PEERS &&
            strcmp(jlt_rollup_zone(rollup, zone)->zone.name, JLT_ZONE_PIPELINE) != 0) {
            found->judged = true;
            judge(rollup, (peer *)peers[zone].data, count, &cells);
        }
        free(peers[zone].data);
    }
    free(peers);
    found->cells = jlt_sum_list_of(&cells);
    return !cells.failed;
}
