/* What diff.c collects, diff_pairing.c pairs up and diff_rows.c turns into rows. */
#ifndef JLT_DIFF_SAMPLES_H
#define JLT_DIFF_SAMPLES_H

#include "analysis/compare/diff.h"

/*
 * Subjects with one stable name form a group. Within it each gets a slot, and a row is the samples
 * of all runs that agree in group, slot and zone.
 */
typedef struct jlt_diff_sample {
    uint32_t group, slot, zone, subject;
    uint32_t run; /* an index into `runs` */
    uint64_t value;
} jlt_diff_sample;

typedef struct jlt_diff_subject_facts {
    uint32_t group, spelling;
    bool hashed;
} jlt_diff_subject_facts;

typedef struct jlt_diff_run_facts {
    jlt_side side;
    uint32_t id, index; /* the caller's number, and its place on its side */
} jlt_diff_run_facts;

struct jlt_diff {
    jlt_name_set subjects, spellings, groups, zones;
    jlt_buffer facts; /* a subject_facts for each subject, from id 1 */
    jlt_buffer sides; /* for each spelling, from id 1, a bit for each side that has it */
    jlt_buffer runs, samples, rows;
    double *values[2], *totals[2]; /* by run, of the row at hand and of all rows */
    jlt_diff_result result;
};

static inline const jlt_diff_subject_facts *jlt_diff_facts_of(const jlt_diff *diff,
                                                              uint32_t subject) {
    return (const jlt_diff_subject_facts *)diff->facts.data + subject - 1;
}

/* Gives a slot to each of the samples of one group, and may reorder them. */
void jlt_diff_assign_slots(jlt_diff *diff, jlt_diff_sample *first, jlt_diff_sample *end);

#endif
