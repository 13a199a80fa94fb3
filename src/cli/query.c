#include "analysis/sql/query.h"
#include "cli/cli.h"
#include "cli/inputs.h"

#include <string.h>

static int answer(jlt_query *query, int count, char **paths, jlt_format format) {
    jlt_dataset *dataset;
    int status = cli_inputs_load(count, paths, &dataset);
    if (status != CLI_OK)
        return status;
    jlt_grid *grid = jlt_query_run(query, dataset);
    jlt_dataset_free(dataset);
    if (!grid)
        return cli_error_text(query->error);
    int error = jlt_grid_print(grid, format, stdout);
    jlt_grid_free(grid);
    return error ? cli_error("%s", strerror(error)) : CLI_OK;
}

static int query_files(int argc, char **argv) {
    static const struct option options[] = {{"format", required_argument, NULL, 'f'}, {0}};
    jlt_format format = JLT_FORMAT_TEXT;
    while (cli_next_option(argc, argv, "", options) != -1)
        if (!jlt_format_parse(optarg, &format))
            return cli_usage_error("--format is text, csv or json");
    if (argc - optind < 2)
        return cli_usage_error("give an SQL statement and the files to ask");
    jlt_query query;
    int status = jlt_query_prepare(&query, argv[optind])
                     ? answer(&query, argc - optind - 1, argv + optind + 1, format)
                     : cli_error_text(query.error);
    jlt_query_close(&query);
    return status;
}

const cli_command cli_query = {
    .name = "query",
    .summary = "Ask the timings a question in SQL",
    .usage = "[--format F] SQL FILE...",
    .help = "  --format F      text (default), csv or json\n"
            "\n"
            "SQL is one read-only SQLite statement over these tables. The first five also have\n"
            "the columns instance, method, file and line.\n"
            "  timings         subsystem, zone, count, total_ns, self_ns, min_ns, max_ns,\n"
            "                  p50_ns, p90_ns, p99_ns, package\n"
            "  compiles        run, thread, start_ns, duration_ns, reason, detail,\n"
            "                  triggered_by, call_file, call_line, ir_before, ir_after, package\n"
            "  histograms      subsystem, zone, value_ns, count\n"
            "  code            run, address, bytes, load_ns, unload_ns, moves\n"
            "  open_blocks     subsystem, zone, run, thread, depth, start_ns, age_ns\n"
            "  runs            run, path, kind, state, pid, parent_pid, command, wall_ns, cpu_ns,\n"
            "                  peak_bytes, self_ns, exit_status, signal, dropped, precompiles,\n"
            "                  core_wait_ns\n"
            "  missing         path, cause\n"
            "  facts           run, key, value\n"
            "  attributes      instance, file, line, key, value\n"
            "  counters        name, sum\n"
            "  threads         run, thread, parent, name, os_id, start_ns, total_ns, compile_ns,\n"
            "                  gc_ns\n"
            "\n"
            "An instrumented run adds these.\n"
            "  routines        instance, kind, entries, direct, dispatched, inlined,\n"
            "                  inclusive_ns, exclusive_ns, allocations, bytes, invalidations\n"
            "  calls           the same for each node of the tree, with id, parent, caller\n"
            "  callers         caller, callee, entries, inclusive_ns\n"
            "  allocations     instance, type, count, bytes; call_allocations has them by node\n"
            "  gcs             instance, thread, sequence, start_ns, duration_ns,\n"
            "                  retained_bytes, freed_bytes\n",
    .run = query_files,
};
