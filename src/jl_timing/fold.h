/* Turns one thread's events into spans and adds them to a table, live or from a profile. */
#ifndef JLT_FOLD_H
#define JLT_FOLD_H

#include "jl_timing/table.h"

/* An open block. */
typedef struct jlt_fold_frame {
    jlt_zone zone;
    jlt_subject subject; /* its own or the inherited one */
    uint64_t start;
    uint64_t carried;  /* time spent before its task last resumed */
    uint64_t children; /* time in the blocks directly inside */
    /* Time in the nearest blocks inside that have the same zone, and the same subject too. */
    uint64_t same_zone, same_cell;
    uint16_t shadowed; /* the depth of the next outer block in the same slot of `innermost` */
    bool ghost;        /* not recorded: it only lends its subject and feeds the probes */
} jlt_fold_frame;

/* One that had not ended when the figures were taken. */
typedef struct jlt_open_block {
    uint32_t thread, depth; /* the outermost has depth 0 */
    jlt_subject subject;
    jlt_zone zone;
    uint64_t start;
} jlt_open_block;

enum { JLT_FOLD_SLOTS = 256, JLT_FOLD_CACHE_SLOTS = 64 };

/* All zero is a fresh state. */
typedef struct jlt_fold {
    uint64_t time;
    uint32_t depth;
    uint16_t innermost[JLT_FOLD_SLOTS]; /* by zone: the depth of its innermost open block */
    /* The sums of hot cells, which spare the table's two look-ups. */
    struct jlt_fold_cached {
        uint64_t key;
        jlt_sums *sums;
    } cache[JLT_FOLD_CACHE_SLOTS];
    jlt_fold_frame
        frames[JLT_MAX_DEPTH + 1]; /* frames[depth] is the innermost; frames[0] is no block */
} jlt_fold;

/* Folds whole events that nest. Returns how many samples were lost for want of memory. */
uint64_t jlt_fold_events(jlt_fold *fold, jlt_table *table, const uint32_t *events,
                         const uint32_t *end);

/* Must be called when the table that events go to is cleared, moved or exchanged. */
void jlt_fold_forget_table(jlt_fold *fold);

#endif
