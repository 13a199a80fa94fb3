#include "map/map.h"

#include <stdalign.h>
#include <stdint.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

/* The key follows the value. */
typedef struct jlt_map_entry {
    UT_hash_handle hh;
    alignas(uint64_t) char value[];
} entry;

static const entry *entry_of(const void *value) {
    return (const entry *)((const char *)value - offsetof(entry, value));
}

static void *find(const jlt_map *map, const void *key, size_t key_size, unsigned hash) {
    entry *found;
    HASH_FIND_BYHASHVALUE(hh, map->head, key, (unsigned)key_size, hash, found);
    return found ? found->value : NULL;
}

void *jlt_map_find(const jlt_map *map, const void *key, size_t key_size) {
    return find(map, key, key_size, (unsigned)XXH3_64bits(key, key_size));
}

void *jlt_map_at(jlt_map *map, const void *key, size_t key_size, size_t value_size) {
    unsigned hash = (unsigned)XXH3_64bits(key, key_size);
    void *found = find(map, key, key_size, hash);
    size_t key_at = value_size + -value_size % alignof(uint64_t);
    entry *added = found ? NULL : calloc(1, sizeof *added + key_at + key_size + 1);
    if (!added)
        return found;
    memcpy(added->value + key_at, key, key_size);
    HASH_ADD_KEYPTR_BYHASHVALUE(hh, map->head, added->value + key_at, (unsigned)key_size, hash,
                                added);
    if (added->hh.tbl)
        return added->value;
    free(added);
    return NULL;
}

const void *jlt_map_key(const void *value) {
    return entry_of(value)->hh.key;
}

size_t jlt_map_count(const jlt_map *map) {
    return HASH_COUNT(map->head);
}

void *jlt_map_first(const jlt_map *map) {
    return map->head ? map->head->value : NULL;
}

void *jlt_map_next(const void *value) {
    entry *next = entry_of(value)->hh.next;
    return next ? next->value : NULL;
}

void jlt_map_clear(jlt_map *map) {
    entry *each = map->head;
    HASH_CLEAR(hh, map->head);
    for (entry *next; each; each = next) {
        next = each->hh.next;
        free(each);
    }
}
