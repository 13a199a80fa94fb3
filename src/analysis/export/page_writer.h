/* What the writers of the page's data share. page/model.js describes what they write. */
#ifndef JLT_EXPORT_PAGE_WRITER_H
#define JLT_EXPORT_PAGE_WRITER_H

#include "analysis/export/json_out.h"
#include "analysis/export/page_quota.h"
#include "analysis/report/view.h"

typedef struct jlt_page {
    const jlt_view *view;
    const jlt_dataset *dataset;
    yajl_gen json;
    bool failed; /* for want of memory */
    /* The page lists the subjects as the table of instances does, and then those with no time. */
    jlt_subject *subjects;
    uint32_t *positions; /* in that list, by subject */
    size_t subject_count, timed_count;
    jlt_map names;
    bool has_histograms;
    jlt_histogram histogram;
    jlt_quota cells, nodes;
} jlt_page;

/* Starts the JSON object. NULL when out of memory. */
jlt_page *jlt_page_open(const jlt_view *view, FILE *out);

/* Adds the names, ends the object and frees the page. False if memory ran out at any time. */
bool jlt_page_close(jlt_page *p);

/* Each name is in the page once, and this writes its number. NULL and "" are 0. */
void jlt_page_put_name(jlt_page *p, const char *name);

/* Its position, or -1 for no subject. */
void jlt_page_put_subject(jlt_page *p, jlt_subject subject);

/* Writes a Grid and frees it. With `keyed_only` it leaves out the columns that only text has. */
void jlt_page_put_grid(jlt_page *p, jlt_grid *grid, bool keyed_only);

/* Waiting is not work. The page has its sum, and leaves it out of every row and frame. */
static inline bool jlt_page_is_waiting(const jlt_page *p, jlt_zone zone) {
    return jlt_zone_is_waiting(jlt_name_get(&p->dataset->names.of[JLT_ZONES], zone));
}

/* Each adds members to the object. */
void jlt_page_put_report(jlt_page *p);   /* what jlt report has */
void jlt_page_put_subjects(jlt_page *p); /* what jlt why has */
void jlt_page_put_build(jlt_page *p);    /* the same for the files and headers of a build */
void jlt_page_put_figures(jlt_page *p);

#endif
