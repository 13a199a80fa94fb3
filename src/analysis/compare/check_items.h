/* The figures of a dataset, listed under the names that each scope's patterns see. */
#ifndef JLT_CHECK_ITEMS_H
#define JLT_CHECK_ITEMS_H

#include "analysis/build/span_sums.h"
#include "analysis/compare/scope.h"
#include "analysis/dataset.h"

typedef struct jlt_check_sums {
    uint64_t self, spans, compiles, recompiles;
} jlt_check_sums;

void jlt_check_sums_add(jlt_check_sums *to, jlt_check_sums from);

/* A subject, without what it waited, or a zone. */
typedef struct jlt_check_item {
    const char *name;
    const char *instance;  /* of a subject */
    const jlt_cell *spans; /* of a zone */
    jlt_check_sums sums;
    bool is_instance, is_waiting;
    bool is_outside_compiler; /* such as [package NAME]: Julia's other work, or a cause of compiles
                               */
} jlt_check_item;

/* By name, then by instance. */
int jlt_check_item_compare(const void *left, const void *right);

typedef struct jlt_check_list {
    jlt_check_item *items;
    size_t count;
    bool sorted;
} jlt_check_list;

/* The first item that is not before `prefix`. It sorts the list on first use. */
const jlt_check_item *jlt_check_list_seek(jlt_check_list *list, const char *prefix);

typedef struct jlt_check_items {
    jlt_check_list by[JLT_SCOPES];
    jlt_check_list units; /* each run of a build's compilers, under its path */
    jlt_map unit_paths;
    uint64_t total;       /* of all work */
    jlt_cell *zone_cells; /* by zone, over all subjects */
    size_t zone_count;
} jlt_check_items;

/* False when out of memory. Either way the caller clears them, and the dataset outlives them. */
bool jlt_check_items_gather(jlt_check_items *items, const jlt_dataset *dataset);
bool jlt_check_items_add_units(jlt_check_items *items, const jlt_span_sums *sums);
void jlt_check_items_clear(jlt_check_items *items);

#endif
