/*
 * A segment tree. The stays' ends cut the addresses into pieces, which are the leaves. A stay is
 * listed at the few nodes that cover it, so those at an address are on the way from its leaf to the
 * root. Node n has the children 2n and 2n + 1, and each list is in the order of time.
 */
#include "annotate/code_map.h"

#include "annotate/counts.h"

#include <stdlib.h>

struct jlt_code_map {
    const jlt_stay *stays;
    uint64_t *cuts; /* piece i starts at cuts[i], and is the node cut_count + i */
    size_t cut_count;
    size_t *starts; /* the list of node n is listed[starts[n]] up to listed[starts[n + 1]] */
    size_t *listed;
};

static int compare_stays(const void *a, const void *b) {
    const jlt_stay *x = a, *y = b;
    return x->from != y->from ? JLT_ORDER(x->from, y->from) : JLT_ORDER(x->order, y->order);
}

static int compare_cuts(const void *a, const void *b) {
    return JLT_ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* 0 for an address before the first cut. */
static size_t leaf_of(const jlt_code_map *map, uint64_t address) {
    size_t low = 0, high = map->cut_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (map->cuts[middle] <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? map->cut_count + low - 1 : 0;
}

/* The first round counts. The second fills each list from its end. */
static void enter(jlt_code_map *map, size_t node, size_t stay) {
    if (map->listed)
        map->listed[--map->starts[node]] = stay;
    else
        map->starts[node]++;
}

static void enter_all(jlt_code_map *map, size_t count) {
    for (size_t i = count; i-- > 0;) {
        size_t low = leaf_of(map, map->stays[i].start), high = leaf_of(map, map->stays[i].end);
        for (; low < high; low /= 2, high /= 2) {
            if (low % 2)
                enter(map, low++, i);
            if (high % 2)
                enter(map, --high, i);
        }
    }
}

static bool build(jlt_code_map *map, size_t count) {
    map->cuts = calloc(2 * count + 1, sizeof *map->cuts);
    map->starts = calloc(4 * count + 1, sizeof *map->starts);
    if (!map->cuts || !map->starts)
        return false;
    for (size_t i = 0; i < count; i++) {
        map->cuts[2 * i] = map->stays[i].start;
        map->cuts[2 * i + 1] = map->stays[i].end;
    }
    qsort(map->cuts, 2 * count, sizeof *map->cuts, compare_cuts);
    for (size_t i = 0; i < 2 * count; i++)
        if (i == 0 || map->cuts[i] != map->cuts[map->cut_count - 1])
            map->cuts[map->cut_count++] = map->cuts[i];

    enter_all(map, count);
    for (size_t node = 1; node <= 2 * map->cut_count; node++)
        map->starts[node] += map->starts[node - 1];
    if (!(map->listed = calloc(map->starts[2 * map->cut_count] + 1, sizeof *map->listed)))
        return false;
    enter_all(map, count);
    return true;
}

jlt_code_map *jlt_code_map_create(jlt_stay *stays, size_t count) {
    jlt_code_map *map = calloc(1, sizeof *map);
    if (!map)
        return NULL;
    if (count)
        qsort(stays, count, sizeof *stays, compare_stays);
    map->stays = stays;
    if (build(map, count))
        return map;
    jlt_code_map_free(map);
    return NULL;
}

void jlt_code_map_free(jlt_code_map *map) {
    if (!map)
        return;
    free(map->cuts);
    free(map->starts);
    free(map->listed);
    free(map);
}

/* The node's last stay that had begun by then, or NULL. */
static const jlt_stay *latest_at(const jlt_code_map *map, size_t node, uint64_t time) {
    size_t low = map->starts[node], high = map->starts[node + 1];
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (map->stays[map->listed[middle]].from <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low > map->starts[node] ? &map->stays[map->listed[low - 1]] : NULL;
}

const jlt_stay *jlt_code_map_find(const jlt_code_map *map, uint64_t address, uint64_t time) {
    const jlt_stay *latest = NULL;
    for (size_t node = leaf_of(map, address); node; node /= 2) {
        const jlt_stay *stay = latest_at(map, node, time);
        if (stay && (!latest || stay > latest))
            latest = stay;
    }
    return latest && time < latest->until ? latest : NULL;
}
