/* Which function lay at an address at a time. */
#ifndef JLT_CODE_MAP_H
#define JLT_CODE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A function at one address, from one time on. A later placement hides it wherever the two overlap.
 */
typedef struct jlt_placement {
    uint64_t start, end;  /* addresses */
    uint64_t from, until; /* times; it lasts until UINT64_MAX unless the function moves away */
    size_t function, order;
} jlt_placement;

typedef struct jlt_code_map jlt_code_map;

/* Sorts the placements, which must outlive the map, by time and then order. NULL when out of
 * memory. */
jlt_code_map *jlt_code_map_create(jlt_placement *placements, size_t count);
void jlt_code_map_free(jlt_code_map *map);

/* NULL if nothing lay there. However often addresses are reused, it takes O(log² n). */
const jlt_placement *jlt_code_map_find(const jlt_code_map *map, uint64_t address, uint64_t time);

#endif
