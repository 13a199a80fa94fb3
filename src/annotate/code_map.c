/*
 * Finds the function that lay at an address at a given time. It is a segment tree: the leaves are
 * the address ranges between the placements' starts and ends, and each node lists, by time, the
 * placements that cover its range. A look-up takes the latest one on the path from the address's
 * leaf to the root.
 */
#include "annotate/code_map.h"

#include "annotate/counts.h"

#include <stdlib.h>

struct jlt_code_map {
    const jlt_placement *placements;
    uint64_t *cuts; /* range i starts at cuts[i], and is the node cut_count + i */
    size_t cut_count;
    size_t *starts; /* the list of node n is listed[starts[n]] up to listed[starts[n + 1]] */
    size_t *listed;
};

static int compare_placements(const void *a, const void *b) {
    const jlt_placement *x = a, *y = b;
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
static void enter(jlt_code_map *map, size_t node, size_t placement) {
    if (map->listed)
        map->listed[--map->starts[node]] = placement;
    else
        map->starts[node]++;
}

static void enter_all(jlt_code_map *map, size_t count) {
    for (size_t i = count; i-- > 0;) {
        size_t low = leaf_of(map, map->placements[i].start),
               high = leaf_of(map, map->placements[i].end);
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
        map->cuts[2 * i] = map->placements[i].start;
        map->cuts[2 * i + 1] = map->placements[i].end;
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

jlt_code_map *jlt_code_map_create(jlt_placement *placements, size_t count) {
    jlt_code_map *map = calloc(1, sizeof *map);
    if (!map)
        return NULL;
    if (count)
        qsort(placements, count, sizeof *placements, compare_placements);
    map->placements = placements;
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

/* The node's last placement that had begun by then, or NULL. */
static const jlt_placement *latest_at(const jlt_code_map *map, size_t node, uint64_t time) {
    size_t low = map->starts[node], high = map->starts[node + 1];
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (map->placements[map->listed[middle]].from <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low > map->starts[node] ? &map->placements[map->listed[low - 1]] : NULL;
}

const jlt_placement *jlt_code_map_find(const jlt_code_map *map, uint64_t address, uint64_t time) {
    const jlt_placement *latest = NULL;
    for (size_t node = leaf_of(map, address); node; node /= 2) {
        const jlt_placement *placement = latest_at(map, node, time);
        if (placement && (!latest || placement > latest))
            latest = placement;
    }
    return latest && time < latest->until ? latest : NULL;
}
