/*
 * Memory for a table's arrays of cells. A table grows in the middle of a compile. If each array
 * came from malloc, those that stay and the holes of those outgrown would lie all over the host's
 * heap, and slow the compiler's own allocations by more than the recording itself costs.
 */
#ifndef JLT_POOL_H
#define JLT_POOL_H

#include "jl_timing/cell.h"

enum { JLT_POOL_SPARES = 10 };

/* All zero is an empty pool. It may be moved by assignment, and is not thread-safe. */
typedef struct jlt_pool {
    struct jlt_slab *slab; /* the one being handed out */
    jlt_cell
        *spares[JLT_POOL_SPARES]; /* by bits: an array that was outgrown, for the next to use */
} jlt_pool;

/* 2^bits empty cells, or NULL when out of memory. */
jlt_cell *jlt_pool_take(jlt_pool *pool, unsigned bits);

/* The array may be from a pool that has since been cleared, or NULL. */
void jlt_pool_give_back(jlt_pool *pool, jlt_cell *cells, unsigned bits);

/* Arrays that are still out stay valid, and each keeps its slab until it is given back. */
void jlt_pool_clear(jlt_pool *pool);

#endif
