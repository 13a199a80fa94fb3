/* What jlt report, jlt hist and jlt why share. */
#ifndef JLT_CLI_VIEW_H
#define JLT_CLI_VIEW_H

#include "analysis/report/report.h"

enum { CLI_VIEW_TOP = 't', CLI_VIEW_FORMAT = 'f' };

typedef struct cli_view {
    size_t top;
    const char *match;
    bool zones_first;
    bool markdown;
    bool is_report; /* which says itself what the inputs lack */
    jlt_printer printer;
    jlt_view view;
    const char *unit; /* in place of a match: what may be the name of a build's file */
} cli_view;

/* Takes --top or --format. Returns an exit status, as do the others. */
int cli_view_option(cli_view *request, int option, const char *value);

/* Reads the files and sets up the printer. The caller ends the request in any case. */
int cli_view_begin(cli_view *request, int count, char **paths);
int cli_view_end(cli_view *request, int status);

#endif
