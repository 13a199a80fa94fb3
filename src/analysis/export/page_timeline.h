/* The data of the page's timeline, which page/timeline_model.js describes and reads. */
#ifndef JLT_PAGE_TIMELINE_H
#define JLT_PAGE_TIMELINE_H

#include "analysis/export/page_timeline_spans.h"
#include "analysis/report/view.h"

/* Writes one script element. The view has been rolled up. False when out of memory. */
bool jlt_page_timeline_write(const jlt_view *view, const jlt_bars *bars, FILE *out);

#endif
