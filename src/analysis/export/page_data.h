#ifndef JLT_EXPORT_PAGE_DATA_H
#define JLT_EXPORT_PAGE_DATA_H

#include "analysis/export/call_tree.h"
#include "analysis/report/view.h"

/* Writes the PageData of page/model.js, safe inside a <script>. False when out of memory. */
bool jlt_page_data_write(const jlt_view *view, const jlt_call_node *nodes, uint32_t count,
                         FILE *out);

#endif
