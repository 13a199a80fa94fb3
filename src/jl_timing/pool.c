#include "jl_timing/pool.h"

#include <stdlib.h>
#include <string.h>

/* Slabs double, so that a thread which does little takes little. */
enum { FIRST_SLAB_BYTES = 1 << 10, LAST_SLAB_BYTES = 1 << 19 };

typedef struct jlt_slab {
    size_t size, used; /* in bytes, this header included */
    size_t holders;    /* its arrays, and the pool that hands it out */
} slab;

typedef struct array {
    slab *owner;
    jlt_cell cells[];
} array;

static slab *create_slab(size_t size) {
    slab *fresh = malloc(size);
    if (fresh)
        *fresh = (slab){.size = size, .used = sizeof *fresh};
    return fresh;
}

static void release_slab(slab *held) {
    if (held && --held->holders == 0)
        free(held);
}

static void release_array(jlt_cell *cells) {
    if (cells)
        release_slab(((array *)((char *)cells - offsetof(array, cells)))->owner);
}

/* A long array gets a slab of its own, so that little is left unused at the end of a shared one. */
static slab *slab_with_room(jlt_pool *pool, size_t bytes) {
    slab *current = pool->slab;
    if (current && bytes <= current->size - current->used)
        return current;
    if (bytes > LAST_SLAB_BYTES / 32)
        return create_slab(sizeof(slab) + bytes);
    size_t size = current ? current->size : FIRST_SLAB_BYTES / 2;
    while (size < LAST_SLAB_BYTES && (size *= 2) < sizeof(slab) + bytes)
        ;
    slab *fresh = create_slab(size);
    if (!fresh)
        return NULL;
    fresh->holders = 1;
    pool->slab = fresh;
    release_slab(current);
    return fresh;
}

jlt_cell *jlt_pool_take(jlt_pool *pool, unsigned bits) {
    size_t bytes = sizeof(jlt_cell) << bits;
    jlt_cell *cells = bits < JLT_POOL_SPARES ? pool->spares[bits] : NULL;
    if (cells) {
        pool->spares[bits] = NULL;
        return memset(cells, 0, bytes);
    }
    slab *from = slab_with_room(pool, sizeof(array) + bytes);
    if (!from)
        return NULL;
    array *fresh = (array *)((char *)from + from->used);
    from->used += sizeof *fresh + bytes;
    from->holders++;
    fresh->owner = from;
    return memset(fresh->cells, 0, bytes);
}

void jlt_pool_give_back(jlt_pool *pool, jlt_cell *cells, unsigned bits) {
    if (bits < JLT_POOL_SPARES && !pool->spares[bits])
        pool->spares[bits] = cells;
    else
        release_array(cells);
}

void jlt_pool_clear(jlt_pool *pool) {
    for (unsigned bits = 0; bits < JLT_POOL_SPARES; bits++)
        release_array(pool->spares[bits]);
    release_slab(pool->slab);
    *pool = (jlt_pool){0};
}
