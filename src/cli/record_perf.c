/*
 * perf attaches to the command's process just before its exec, and does not start it. So the
 * command's status, signals and terminal are as without --perf.
 */
#include "cli/record.h"

#include "annotate/views.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { ROWS = 10 };

int record_perf_prepare(record_perf *perf, const char *folder) {
    char real[PATH_MAX], *formats;
    snprintf(perf->path, sizeof perf->path, "%s/.", folder);
    if (access(perf->path, W_OK | X_OK) != 0 || !realpath(folder, real) ||
        setenv("JITDUMPDIR", real, 1) != 0)
        return cli_error("cannot keep perf's files in %s: %s", folder, strerror(errno));
    snprintf(perf->path, sizeof perf->path, "%s/perf.data", real);
    const char *asked = getenv("JL_TIMING_PERF");
    if (asprintf(&formats, "jitdump%s%s", asked ? "," : "", asked ? asked : "") < 0)
        return cli_error("out of memory");
    /* The second has stock Julia write a jitdump of its own. */
    bool set =
        setenv("JL_TIMING_PERF", formats, 1) == 0 && setenv("ENABLE_JITPROFILING", "1", 0) == 0;
    free(formats);
    return set ? CLI_OK : cli_error("out of memory");
}

/* perf answers a command only once it is recording. If it fails, the line closes. */
static bool await_recording(int line) {
    char answer[8];
    return send(line, "enable\n", 7, MSG_NOSIGNAL) == 7 && read(line, answer, sizeof answer) > 0;
}

int record_perf_attach(pid_t pid, void *context) {
    record_perf *perf = context;
    char target[32];
    snprintf(target, sizeof target, "--pid=%d", pid);
    const char *words[] = {"record",
                           "--event=cpu-clock",
                           "--freq=2000",
                           "--clockid=1",
                           "--call-graph=fp",
                           "--no-buildid",
                           "--no-bpf-event",
                           "--no-buildid-cache",
                           "--control=fd:0,1",
                           "--output",
                           perf->path,
                           target,
                           NULL};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return cli_error("cannot start perf: %s", strerror(errno));
    bool started = jlt_perf_tool_start(&perf->tool, words, ends[1], ends[1]);
    close(ends[1]);
    /* With stderr closed, the socket could have its number and receive jlt's messages. */
    perf->line = fcntl(ends[0], F_DUPFD_CLOEXEC, 3);
    close(ends[0]);
    if ((perf->running = started && await_recording(perf->line)))
        return CLI_OK;
    close(perf->line);
    if (started && jlt_perf_tool_finish(&perf->tool, SIGINT))
        return cli_error("perf ended before it recorded anything");
    return cli_error_text(perf->tool.error);
}

int record_perf_stop(record_perf *perf) {
    if (!perf->running)
        return CLI_OK;
    perf->running = false;
    bool succeeded = jlt_perf_tool_finish(&perf->tool, SIGINT);
    close(perf->line);
    return succeeded ? CLI_OK : cli_error_text(perf->tool.error);
}

int record_perf_read(record_perf *perf) {
    perf->has_samples = jlt_samples_read(perf->path, NULL, &perf->samples);
    return perf->has_samples ? CLI_OK : cli_error_text(perf->samples.error);
}

int record_perf_report(const record_perf *perf, const jlt_dataset *dataset, const char *kept_in) {
    const jlt_samples *samples = &perf->samples;
    jlt_printer printer = {.out = stderr, .aside = stderr};
    jlt_printer_gap(&printer);
    if (samples->count) {
        jlt_samples_say_total(samples, &printer);
        jlt_printer_table(&printer, NULL, jlt_kinds_grid(samples));
        jlt_printer_table(&printer, NULL, jlt_symbols_grid(samples, ROWS));
        jlt_printer_table(&printer, NULL, jlt_lines_grid(samples, ROWS));
        jlt_payoff_print(samples, &dataset->figures, ROWS, &printer);
        jlt_samples_note_gaps(samples, &printer);
    } else {
        jlt_printer_say(&printer, "", "perf took no samples: the command ended too soon.");
    }
    if (kept_in)
        fprintf(stderr, "\nFor the disassembly: jlt annotate %s/perf.data\n", kept_in);
    return jlt_printer_end(&printer) == 0 ? CLI_OK : cli_error("out of memory for the report");
}
