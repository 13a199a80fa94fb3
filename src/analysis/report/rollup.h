/* The figures of a snapshot, summed in each way that a view ranks them. */
#ifndef JLT_ROLLUP_H
#define JLT_ROLLUP_H

#include "analysis/report/nesting.h"

enum { JLT_GROUPS = JLT_BY_SUBSYSTEM + 1 };

/* A row of a roll-up. */
typedef struct jlt_sum {
    /* What it is named after: of a method, its costliest instance; of a subsystem, some zone. */
    jlt_subject subject;
    jlt_zone zone;
    uint64_t self_ns, spans, max_ns;
    uint64_t total_ns;   /* of an instance or a method: with its callees. 0 where it is not known */
    uint32_t instances;  /* of a method */
    bool several_places; /* a method whose instances are not all defined in one place */
} jlt_sum;

typedef struct jlt_sum_list {
    jlt_sum *items;
    size_t count;
} jlt_sum_list;

static inline jlt_sum_list jlt_sum_list_of(const jlt_buffer *sums) {
    return (jlt_sum_list){(jlt_sum *)sums->data, sums->size / sizeof(jlt_sum)};
}

typedef enum jlt_match_kind {
    JLT_MATCH_INSTANCE,
    JLT_MATCH_ZONE,
    JLT_MATCH_FILE,
    JLT_MATCH_KINDS
} jlt_match_kind;

/* Set the first fields and zero the rest. */
typedef struct jlt_rollup {
    const jlt_snapshot *snapshot;
    const jlt_nesting *nesting; /* may be NULL */
    /*
     * If set, only the cells that contain it count. It is looked for in instances, then in zones
     * and subsystems, then in files, and the first kind of name that has it decides.
     */
    const char *match;
    bool zones_first;
    const bool *only; /* by subject. If set, the others are not even part of the whole */

    jlt_match_kind matched;
    uint64_t whole_ns, matched_ns; /* waiting is in neither, and in no list */
    uint64_t waiting_ns;
    jlt_sum_list by[JLT_GROUPS]; /* each sums to matched_ns */
    size_t *worst_cells;         /* by subject: its index in the cells, plus 1 */
    bool *subject_matches, *zone_matches;
} jlt_rollup;

/* False when out of memory. Either way the caller clears it. */
bool jlt_rollup_take(jlt_rollup *rollup);
void jlt_rollup_clear(jlt_rollup *rollup);

/* The methods of the instances that `keep` marks, by subject. The caller frees the items. */
bool jlt_rollup_methods_of(const jlt_rollup *rollup, const bool *keep, jlt_sum_list *methods);

/* An instance that is defined at several places counts once. `methods` gets their methods' count.
 */
size_t jlt_rollup_count_instances(const jlt_rollup *rollup, size_t *methods);

const jlt_name *jlt_rollup_subject(const jlt_rollup *rollup, jlt_subject subject);
const jlt_name *jlt_rollup_zone(const jlt_rollup *rollup, jlt_zone zone);

/* The subject's cell with the most self time, or NULL. */
const jlt_sum *jlt_rollup_worst_cell(const jlt_rollup *rollup, jlt_subject subject);

/* Filters. A sum is named if it belongs to an instance or a module. */
bool jlt_sum_is_named(const jlt_rollup *rollup, const jlt_sum *sum);
bool jlt_sum_is_instance(const jlt_rollup *rollup, const jlt_sum *sum);
bool jlt_sum_is_module(const jlt_rollup *rollup, const jlt_sum *sum);
bool jlt_sum_is_pass(const jlt_rollup *rollup, const jlt_sum *sum);

typedef enum jlt_order { JLT_ORDER_SELF, JLT_ORDER_TOTAL, JLT_ORDER_COUNT } jlt_order;
typedef bool jlt_sum_filter(const jlt_rollup *rollup, const jlt_sum *sum);

/* The greatest sums in descending order, ties by name, and what the others add up to. */
typedef struct jlt_ranking {
    const jlt_sum **rows; /* the caller frees it; NULL when out of memory */
    size_t count, others;
    jlt_sum rest;
} jlt_ranking;

/* A NULL filter keeps all. */
jlt_ranking jlt_rollup_rank(const jlt_rollup *rollup, jlt_sum_list list, jlt_sum_filter *keep,
                            jlt_order order, size_t top);

#endif
