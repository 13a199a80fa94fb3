#include "annotate/counts.h"

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

typedef struct jlt_counts_entry {
    jlt_count value;
    UT_hash_handle hh;
} entry;

static unsigned hash_of(uint64_t key) {
    return (unsigned)((key ^ key >> 29) * 0x9e3779b97f4a7c15U >> 32);
}

jlt_count *jlt_counts_find(const jlt_counts *counts, uint64_t key) {
    entry *found;
    HASH_FIND_BYHASHVALUE(hh, counts->head, &key, sizeof key, hash_of(key), found);
    return found ? &found->value : NULL;
}

jlt_count *jlt_counts_at(jlt_counts *counts, uint64_t key) {
    jlt_count *found = jlt_counts_find(counts, key);
    entry *added = found ? NULL : calloc(1, sizeof *added);
    if (!added)
        return found;
    added->value.key = key;
    HASH_ADD_BYHASHVALUE(hh, counts->head, value.key, sizeof key, hash_of(key), added);
    if (added->hh.tbl)
        return &added->value;
    free(added);
    return NULL;
}

static int compare_keys(const void *a, const void *b) {
    return JLT_ORDER(((const jlt_count *)a)->key, ((const jlt_count *)b)->key);
}

jlt_count *jlt_counts_sorted(const jlt_counts *counts, size_t *count) {
    jlt_count *all = calloc((size_t)HASH_COUNT(counts->head) + 1, sizeof *all);
    *count = 0;
    if (!all)
        return NULL;
    for (const entry *each = counts->head; each; each = each->hh.next)
        all[(*count)++] = each->value;
    qsort(all, *count, sizeof *all, compare_keys);
    return all;
}

void jlt_counts_clear(jlt_counts *counts) {
    entry *each = counts->head;
    HASH_CLEAR(hh, counts->head);
    for (entry *next; each; each = next) {
        next = each->hh.next;
        free(each);
    }
}
