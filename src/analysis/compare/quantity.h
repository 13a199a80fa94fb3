/* A number with its unit, as people write a limit: 12, 2.5 ms or 10%. */
#ifndef JLT_QUANTITY_H
#define JLT_QUANTITY_H

#include <stdint.h>

typedef enum jlt_unit { JLT_UNIT_COUNT, JLT_UNIT_TIME, JLT_UNIT_SHARE } jlt_unit;

/* Times are in nanoseconds and shares in billionths, so that comparisons are exact. */
enum { JLT_WHOLE_SHARE = 1000000000 };

typedef struct jlt_quantity {
    jlt_unit unit;
    uint64_t amount;
} jlt_quantity;

/* NULL, or what is wrong with the text. */
const char *jlt_quantity_parse(const char *text, jlt_quantity *quantity);

#endif
