/* The rows of a comparison, their noise and their order. */
#include "analysis/compare/diff_samples.h"
#include "analysis/compare/noise.h"

#include <math.h>
#include <string.h>

static const jlt_diff_run_facts *run_of(const jlt_diff *diff, const jlt_diff_sample *of) {
    return (const jlt_diff_run_facts *)diff->runs.data + of->run;
}

static int by_row(const void *left, const void *right) {
    const jlt_diff_sample *a = left, *b = right;
    return JLT_ORDER(a->slot, b->slot)   ?: JLT_ORDER(a->zone, b->zone) ?: JLT_ORDER(a->run, b->run)
           ?: JLT_ORDER(a->subject, b->subject);
}

static void summarise(const jlt_diff *diff, double *const values[2], jlt_diff_row *row) {
    jlt_spread old = jlt_spread_of(values[JLT_OLD], diff->result.runs[JLT_OLD]);
    jlt_spread new = jlt_spread_of(values[JLT_NEW], diff->result.runs[JLT_NEW]);
    row->mean[JLT_OLD] = old.mean;
    row->mean[JLT_NEW] = new.mean;
    for (jlt_side side = JLT_OLD; side <= JLT_NEW; side++) {
        row->least[side] = row->most[side] = values[side][0];
        for (size_t run = 1; run < diff->result.runs[side]; run++) {
            row->least[side] = fmin(row->least[side], values[side][run]);
            row->most[side] = fmax(row->most[side], values[side][run]);
        }
    }
    row->p = old.runs > 1 && new.runs > 1 ? jlt_welch_p(old, new) : NAN;
}

/* Adds the row that starts at `first`, and returns its end. A run without it counts as 0. */
static jlt_diff_sample *add_row(jlt_diff *diff, jlt_diff_sample *first, const jlt_diff_sample *end,
                                bool namesakes) {
    jlt_diff_row row = {.zone = jlt_name_get(&diff->zones, first->zone),
                        .stable_name = jlt_name_get(&diff->groups, first->group)->parts[0],
                        .namesakes = namesakes};
    for (jlt_side side = JLT_OLD; side <= JLT_NEW; side++)
        memset(diff->values[side], 0, diff->result.runs[side] * sizeof(double));
    jlt_diff_sample *each = first;
    for (uint32_t alike = 0; each < end && each->slot == first->slot && each->zone == first->zone;
         each++) {
        const jlt_diff_run_facts *run = run_of(diff, each);
        diff->values[run->side][run->index] += (double)each->value;
        diff->totals[run->side][run->index] += (double)each->value;
        row.subject[run->side] = jlt_name_get(&diff->subjects, each->subject);
        bool same_run = each > first && each[-1].run == each->run;
        alike = same_run ? alike + (each[-1].subject != each->subject) : 1;
        row.alike = alike > row.alike ? alike : row.alike;
    }
    summarise(diff, diff->values, &row);
    if (row.mean[JLT_OLD] > 0 || row.mean[JLT_NEW] > 0 || diff->result.metric == JLT_DIFF_TIME)
        jlt_put_bytes(&diff->rows, &row, sizeof row);
    return each;
}

static void add_group(jlt_diff *diff, jlt_diff_sample *first, jlt_diff_sample *end) {
    jlt_diff_assign_slots(diff, first, end);
    qsort(first, (size_t)(end - first), sizeof *first, by_row);
    bool namesakes = first->slot != end[-1].slot;
    while (first < end)
        first = add_row(diff, first, end, namesakes);
}

/* A counting sort brings each group together in linear time. */
static bool add_groups(jlt_diff *diff) {
    const jlt_diff_sample *samples = (const jlt_diff_sample *)diff->samples.data;
    size_t count = diff->samples.size / sizeof *samples, groups = jlt_name_count(&diff->groups);
    size_t *ends = calloc(groups + 2, sizeof *ends);
    jlt_diff_sample *sorted = calloc(count + 1, sizeof *sorted);
    bool whole = ends && sorted;
    if (whole) {
        for (size_t i = 0; i < count; i++)
            ends[samples[i].group + 1]++;
        for (size_t group = 1; group <= groups; group++)
            ends[group] += ends[group - 1];
        for (size_t i = 0; i < count; i++)
            sorted[ends[samples[i].group]++] = samples[i];
        for (size_t group = 1; group <= groups; group++)
            if (ends[group] > ends[group - 1])
                add_group(diff, sorted + ends[group - 1], sorted + ends[group]);
    }
    free(ends);
    free(sorted);
    return whole && !diff->rows.failed;
}

/* Among thousands of rows an even weight would leave no power for the few that matter. */
static double score(const jlt_diff_result *result, const jlt_diff_row *row) {
    double old_runs = (double)result->runs[JLT_OLD], new_runs = (double)result->runs[JLT_NEW];
    double part = old_runs * row->mean[JLT_OLD] + new_runs * row->mean[JLT_NEW];
    double whole = old_runs * result->total.mean[JLT_OLD] + new_runs * result->total.mean[JLT_NEW];
    return part > 0 ? row->p * whole / part : INFINITY;
}

static bool mark_beyond_noise(jlt_diff_result *result) {
    double *scores = calloc(result->row_count + 1, sizeof *scores);
    if (!scores)
        return false;
    for (size_t i = 0; i < result->row_count; i++)
        scores[i] = score(result, &result->rows[i]);
    double cutoff = jlt_discovery_cutoff(scores, result->row_count, JLT_DIFF_ERROR_RATE);
    for (jlt_diff_row *row = result->rows; row < result->rows + result->row_count; row++)
        row->beyond_noise = score(result, row) <= cutoff && row->p <= JLT_DIFF_ERROR_RATE;
    result->total.beyond_noise = result->total.p <= JLT_DIFF_ERROR_RATE;
    free(scores);
    return true;
}

static int by_change(const void *left, const void *right) {
    const jlt_diff_row *a = left, *b = right;
    return JLT_ORDER(fabs(jlt_diff_change(b)), fabs(jlt_diff_change(a)))
               ?: JLT_ORDER(b->mean[JLT_NEW], a->mean[JLT_NEW])
               ?: strcmp(a->stable_name, b->stable_name)
               ?: jlt_name_compare(a->zone, b->zone)
               ?: jlt_name_compare(a->subject[JLT_NEW] ?: a->subject[JLT_OLD],
                                   b->subject[JLT_NEW] ?: b->subject[JLT_OLD]);
}

const jlt_diff_result *jlt_diff_finish(jlt_diff *diff) {
    jlt_diff_result *result = &diff->result;
    for (jlt_side side = JLT_OLD; side <= JLT_NEW; side++) {
        diff->values[side] = calloc(result->runs[side], sizeof(double));
        diff->totals[side] = calloc(result->runs[side], sizeof(double));
        if (!diff->values[side] || !diff->totals[side])
            return NULL;
        result->total.subject[side] = jlt_name_get(&diff->subjects, 0);
    }
    if (!add_groups(diff))
        return NULL;
    result->total.zone = jlt_name_get(&diff->zones, 0);
    summarise(diff, diff->totals, &result->total);
    result->rows = (jlt_diff_row *)diff->rows.data;
    result->row_count = diff->rows.size / sizeof *result->rows;
    if (!result->row_count)
        return result;
    qsort(result->rows, result->row_count, sizeof *result->rows, by_change);
    return isnan(result->total.p) || mark_beyond_noise(result) ? result : NULL;
}
