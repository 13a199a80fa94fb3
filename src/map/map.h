/*
 * The hash map, from any bytes to a value: uthash, without its macros. The vector is jlt_buffer.
 * Keys are copied, and values never move. It is not thread-safe.
 */
#ifndef JLT_MAP_H
#define JLT_MAP_H

#include <stddef.h>

/* All zero is an empty map. */
typedef struct jlt_map {
    struct jlt_map_entry *head;
} jlt_map;

/* The key's value, or NULL if it is not there. */
void *jlt_map_find(const jlt_map *map, const void *key, size_t key_size);

/* The same, but it adds a missing key with a value of zeros. NULL when out of memory. */
void *jlt_map_at(jlt_map *map, const void *key, size_t key_size, size_t value_size);

/* The copy of a value's key, which is followed by a zero byte. */
const void *jlt_map_key(const void *value);

size_t jlt_map_count(const jlt_map *map);

/* Values in the order in which they were added; NULL after the last. */
void *jlt_map_first(const jlt_map *map);
void *jlt_map_next(const void *value);

void jlt_map_clear(jlt_map *map);

/*
 * One lock for the maps that a host's threads share. A fork waits for it, so the child finds it
 * free. Take no other lock, and call nothing of the recorder's, while you hold it.
 */
void jlt_maps_lock(void);
void jlt_maps_unlock(void);

#endif
