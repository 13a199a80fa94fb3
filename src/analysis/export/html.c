/* The page: its sources from page/, around the JSON that page/model.js describes and reads. */
#include "analysis/export/page_data.h"
#include "analysis/export/page_parts.h"
#include "analysis/export/stacks.h"

/* clang-format off */
JLT_EMBED(jlt_page_markup, JLT_PAGE_FILE("page.html"));
JLT_EMBED(jlt_page_sections,
    JLT_PAGE_FILE("heat_map.html") JLT_PAGE_FILE("flame.html") JLT_PAGE_FILE("calls.html"));
JLT_EMBED(jlt_page_style,
    JLT_PAGE_FILE("page.css") JLT_PAGE_FILE("heat_map.css") JLT_PAGE_FILE("flame.css")
    JLT_PAGE_FILE("calls.css") JLT_PAGE_FILE("names.css"));
JLT_EMBED(jlt_page_script,
    JLT_PAGE_FILE("address.js") JLT_PAGE_FILE("widgets.js") JLT_PAGE_FILE("names.js")
    JLT_PAGE_FILE("model.js") JLT_PAGE_FILE("colors.js") JLT_PAGE_FILE("histogram.js")
    JLT_PAGE_FILE("tables.js") JLT_PAGE_FILE("heat_map.js") JLT_PAGE_FILE("flame.js")
    JLT_PAGE_FILE("flame_blocks.js") JLT_PAGE_FILE("search_key.js")
    JLT_PAGE_FILE("calls_panel.js") JLT_PAGE_FILE("calls_tables.js")
    JLT_PAGE_FILE("calls.js") JLT_PAGE_FILE("main.js"));
/* clang-format on */

int jlt_html_write(const jlt_dataset *dataset, const jlt_call_node *nodes, uint32_t count,
                   FILE *out) {
    const char *rest = jlt_page_put_until_slot(jlt_page_markup, out);
    fputs(jlt_page_style, out);
    rest = jlt_page_put_until_slot(rest, out);
    fputs(jlt_page_sections, out);
    rest = jlt_page_put_until_slot(rest, out);
    if (!jlt_page_data_write(dataset, nodes, count, out))
        return ENOMEM;
    rest = jlt_page_put_until_slot(rest, out);
    fputs(jlt_page_script, out);
    fputs(rest, out);
    return 0;
}
