#include "analysis/export/span_path.h"

uint32_t jlt_span_path_advance(jlt_span_path *path, const jlt_dataset *dataset,
                               const jlt_span *span) {
    uint32_t depth = span->stack->depth, known = path->known < depth ? path->known : depth;
    if (path->run != dataset->run_count || path->thread != span->thread)
        known = 0;
    /* A ghost ends unreported, so only a known block inside it proves that it is the same. */
    while (known && path->ghost[known])
        known--;
    for (uint32_t each = known + 1; each <= depth; each++)
        path->ghost[each] = span->stack->frames[each].ghost;
    path->run = dataset->run_count;
    path->thread = span->thread;
    path->known = depth - 1;
    return known + 1;
}
