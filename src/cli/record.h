/* What `jlt record` says at the end. Functions return an exit status, and print the cause of a
 * failure. */
#ifndef JLT_CLI_RECORD_H
#define JLT_CLI_RECORD_H

#include "analysis/report/report.h"
#include "annotate/samples.h"
#include "cli/cli.h"

typedef struct record_request {
    char **command;
    const char *csv, *profile; /* patterns, or NULL */
    const char *dump_ir, *match;
    const char *perf_dir;
    bool quiet, perf;
} record_request;

/* `profiles` are strings: the files that the user gets. */
int record_report(const record_request *request, const jlt_buffer *profiles, jlt_view *view);

/* `kept_in` is the folder of perf's files as the user named it, or NULL. */
int record_report_samples(const jlt_samples *samples, const jlt_dataset *dataset,
                          const char *kept_in);

#endif
