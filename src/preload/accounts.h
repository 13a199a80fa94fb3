/* Closing the accounts against Julia's own total, the one that @time reports. */
#ifndef JLT_PRELOAD_ACCOUNTS_H
#define JLT_PRELOAD_ACCOUNTS_H

#include <stdint.h>

void accounts_install(void);

/* Julia's figure as last seen. */
uint64_t accounts_julia_total(void);

/* We timed this much of what Julia's total counts. */
void accounts_cover(uint64_t ns);

/*
 * This thread had no block open from `since` until `now`. What Julia has counted and no block has
 * covered lies in such gaps, and is reported as an unattributed span at the end of this one.
 */
void accounts_settle(uint64_t since, uint64_t now);

#endif
