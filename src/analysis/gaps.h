/* What the inputs lack. Every command says it, and none passes a verdict while there is a loss. */
#ifndef JLT_GAPS_H
#define JLT_GAPS_H

#include "analysis/dataset.h"
#include "analysis/grid.h"

typedef struct jlt_gap {
    const char *path, *text;
    bool is_loss; /* or else only worth knowing */
} jlt_gap;

/* Both are false when out of memory. */
bool jlt_gaps_add(jlt_dataset *dataset, const char *path, bool is_loss, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Adds what follows from the state of the runs from `first` on, which are those of one profile. */
bool jlt_gaps_add_runs(jlt_dataset *dataset, size_t first, const jlt_profile_extras *extras);

const jlt_gap *jlt_gaps_list(const jlt_dataset *dataset, size_t *count);

static inline bool jlt_dataset_is_whole(const jlt_dataset *dataset) {
    return !dataset->figures.missing.size;
}

/* A row for each loss. */
jlt_grid *jlt_gaps_grid(const jlt_dataset *dataset);

/*
 * Why a name that is absent may have run all the same: "LLVM_OPT was switched off". With a
 * `subsystem`, switching off another is no reason. False if there is none.
 */
bool jlt_dataset_has_blind_spot(const jlt_dataset *dataset, const char *subsystem, char *why,
                                size_t room);

#endif
