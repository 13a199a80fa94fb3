/* The results of self-tests: a file for each Julia, in the user's cache folder. */
#ifndef JLT_HOOKS_JULIA_SELF_TEST_CACHE_H
#define JLT_HOOKS_JULIA_SELF_TEST_CACHE_H

#include "hooks/julia/self_test/search.h"

#include <limits.h>
#include <stdint.h>

typedef struct cache_entry {
    uint64_t key;
    char path[PATH_MAX]; /* empty if there is no folder for it */
    int lock;
} cache_entry;

/* If the user's cache folder cannot be written, the entry is in a private one in TMPDIR. */
void cache_open(cache_entry *entry, uint64_t key);
void cache_close(cache_entry *entry);

/* False if there is no result, or it is damaged. */
bool cache_read(const cache_entry *entry, verdicts *result);

/* Waits for any other process that is testing this Julia. False if it has to go on without. */
bool cache_lock(cache_entry *entry);

/* A failure only means that the test will run again. */
void cache_write(const cache_entry *entry, const verdicts *result);

const char *cache_temporary_folder(void);

#endif
