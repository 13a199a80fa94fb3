/* The ranked tables of a build. Each is NULL when out of memory. */
#ifndef JLT_BUILD_TABLES_H
#define JLT_BUILD_TABLES_H

#include "analysis/build/build.h"
#include "analysis/grid.h"

typedef struct jlt_build_marks {
    bool repeated, discarded;
} jlt_build_marks;

typedef struct jlt_build_table_options {
    jlt_order order;
    size_t top;
    bool links_last;        /* of templates: those that only pass the time on to others */
    bool wide;              /* the table stands alone, and has room for more columns */
    jlt_build_marks *shown; /* if set, it gets the marks of the rows */
} jlt_build_table_options;

jlt_grid *jlt_build_files_grid(const jlt_build *build, jlt_build_table_options options);
jlt_grid *jlt_build_headers_grid(const jlt_build *build, jlt_build_table_options options);
jlt_grid *jlt_build_chains_grid(const jlt_build *build, const jlt_build_header *header, size_t top);
jlt_grid *jlt_build_includes_grid(const jlt_build *build, const jlt_build_header *header,
                                  size_t top);

/* Unless it is wide, it ranks the templates by the time that other code asked for directly. */
jlt_grid *jlt_build_templates_grid(const jlt_build *build, jlt_build_table_options options);
jlt_grid *jlt_build_methods_grid(const jlt_build *build, jlt_build_table_options options);
jlt_grid *jlt_build_discarded_grid(const jlt_build *build, size_t top);

#endif
