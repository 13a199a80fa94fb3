/* Finding what the user meant by a name. */
#ifndef JLT_LOOKUP_H
#define JLT_LOOKUP_H

#include "analysis/report/rollup.h"

/* In any case. "..." stands for any text, so a name that a table shortened can be pasted. */
bool jlt_name_contains(const char *name, const char *part);

/* The name of an instance, a method or a pass. */
const char *jlt_sum_name(const jlt_rollup *rollup, const jlt_sum *sum, jlt_group by);

/*
 * The one name that fits best: the exact one, else the same but for case, spaces and its module or
 * namespace, else one that contains `wanted`. If none fits or several do, it returns NULL and
 * tells `errors` why, with the candidates or the nearest names. An instance is also found by what
 * else a report prints, such as its method or a pass: the costliest, with the others on `errors`.
 */
const char *jlt_lookup(const jlt_rollup *rollup, jlt_group by, const char *wanted, FILE *errors);

/* The same, where with JLT_ORDER_TOTAL the costliest is the one with most time with its callees. */
const char *jlt_lookup_ordered(const jlt_rollup *rollup, jlt_group by, jlt_order order,
                               const char *wanted, FILE *errors);

#endif
