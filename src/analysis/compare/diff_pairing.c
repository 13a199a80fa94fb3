/* Which subjects of one stable name are the same in each run. */
#include "analysis/compare/diff_samples.h"

#include <string.h>

static int in_source_order(const void *left, const void *right, void *context) {
    const jlt_diff *diff = context;
    const jlt_diff_sample *a = left, *b = right;
    if (a->run != b->run || a->subject == b->subject)
        return JLT_ORDER(a->run, b->run);
    const jlt_name *x = jlt_name_get(&diff->subjects, a->subject);
    const jlt_name *y = jlt_name_get(&diff->subjects, b->subject);
    return strcmp(basename(x->subject.file), basename(y->subject.file))
               ?: JLT_ORDER(x->line, y->line)
               ?: strverscmp(x->subject.instance, y->subject.instance)
               ?: strcmp(x->subject.file, y->subject.file);
}

/* Numbers the subjects of each run. Do all runs that have any have as many? */
static bool number_in_order(jlt_diff *diff, jlt_diff_sample *first, jlt_diff_sample *end) {
    qsort_r(first, (size_t)(end - first), sizeof *first, in_source_order, diff);
    uint32_t expected = 0, seen = 0;
    for (jlt_diff_sample *each = first; each < end; each++) {
        seen += seen == 0 || each->subject != each[-1].subject;
        each->slot = seen;
        if (each + 1 < end && each[1].run == each->run)
            continue;
        if (expected && seen != expected)
            return false;
        expected = seen;
        seen = 0;
    }
    return true;
}

/* The last `depth` components of a path. */
static const char *path_end(const char *path, size_t depth) {
    const char *at = path + strlen(path);
    while (at > path && !((at[-1] == '/' || at[-1] == '\\') && --depth == 0))
        at--;
    return at;
}

/*
 * Gives each file a slot by the last `depth` components of its path. It returns false if two files
 * of one run would share a slot, or when out of memory.
 */
static bool slot_by_path_end(jlt_diff *diff, jlt_diff_sample *first, const jlt_diff_sample *end,
                             size_t depth) {
    struct place {
        uint32_t slot, run, subject;
    };
    jlt_map places = {0};
    bool apart = true;
    for (jlt_diff_sample *each = first; apart && each < end; each++) {
        const jlt_name *name = jlt_name_get(&diff->subjects, each->subject);
        const char *key =
            path_end(name->subject.instance + jlt_subject_title_offset(name->kind), depth);
        struct place *place = jlt_map_at(&places, key, strlen(key), sizeof *place);
        apart =
            place && (!place->slot || place->run != each->run || place->subject == each->subject);
        if (!apart)
            break;
        each->slot = place->slot ? place->slot : (uint32_t)jlt_map_count(&places);
        *place = (struct place){each->slot, each->run, each->subject};
    }
    jlt_map_clear(&places);
    return apart;
}

/*
 * Sources and headers of one name pair up by as much of their paths as tells them apart. That much
 * lies within the project, wherever it is checked out.
 */
static bool slot_by_path(jlt_diff *diff, jlt_diff_sample *first, jlt_diff_sample *end) {
    enum { DEEPEST = 16 };
    jlt_subject_kind kind = jlt_name_get(&diff->subjects, first->subject)->kind;
    if (kind != JLT_SUBJECT_MODULE && kind != JLT_SUBJECT_HEADER)
        return false;
    qsort_r(first, (size_t)(end - first), sizeof *first, in_source_order, diff);
    /* Where no run has namesakes, the plain rule does as well. */
    if (slot_by_path_end(diff, first, end, 1))
        return false;
    for (size_t depth = 2; depth <= DEEPEST; depth++)
        if (slot_by_path_end(diff, first, end, depth))
            return true;
    return false;
}

/* Slot 0 takes whatever cannot be paired: a sum is never wrong, and a guess may be. */
void jlt_diff_assign_slots(jlt_diff *diff, jlt_diff_sample *first, jlt_diff_sample *end) {
    enum { BOTH_SIDES = 1 << JLT_OLD | 1 << JLT_NEW };
    bool hashed = false;
    for (const jlt_diff_sample *each = first; each < end; each++)
        hashed |= jlt_diff_facts_of(diff, each->subject)->hashed;
    if (hashed ? slot_by_path(diff, first, end) : number_in_order(diff, first, end))
        return;
    for (jlt_diff_sample *each = first; each < end; each++) {
        uint32_t spelling = jlt_diff_facts_of(diff, each->subject)->spelling;
        each->slot = hashed && diff->sides.data[spelling - 1] == BOTH_SIDES ? spelling : 0;
    }
}
