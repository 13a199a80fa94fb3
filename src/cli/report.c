#include "cli/cli.h"
#include "cli/view.h"

#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

static int find_word(const char *word, const char *const words[], int count) {
    for (int i = 0; i < count; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    return -1;
}

static int set_group(jlt_report_options *options, const char *word) {
    static const char *const groups[JLT_GROUPS] = {[JLT_BY_CELL] = "cell",
                                                   [JLT_BY_INSTANCE] = "instance",
                                                   [JLT_BY_METHOD] = "method",
                                                   [JLT_BY_PASS] = "pass",
                                                   [JLT_BY_SUBSYSTEM] = "subsystem"};
    static const char *const of_calls[JLT_CALLS_TABLES - 1] = {"routine",    "caller", "type",
                                                               "allocation", "gc",     "thread"};
    static const char *const of_julia[JLT_JULIA_TABLES - 1] = {"package", "invalidation",
                                                               "call-site", "statement", "worker"};
    options->julia = (jlt_julia_table)(find_word(word, of_julia, JLT_JULIA_TABLES - 1) + 1);
    static const char *const of_time[JLT_TIMELINE_TABLES - 1] = {"step", "parallelism"};
    options->timeline = (jlt_timeline_table)(find_word(word, of_time, JLT_TIMELINE_TABLES - 1) + 1);
    int by = find_word(word, groups, JLT_GROUPS);
    static const char *const of_build[JLT_BUILD_TABLES - 1] = {"file", "header", "template"};
    options->build = (jlt_build_table)(find_word(word, of_build, JLT_BUILD_TABLES - 1) + 1);
    options->calls = (jlt_calls_table)(find_word(word, of_calls, JLT_CALLS_TABLES - 1) + 1);
    if (by < 0 && !options->calls && !options->julia && !options->build && !options->timeline)
        return cli_usage_error(
            "--by takes instance, method, pass, subsystem or cell; file, header, template, step or "
            "parallelism; package, invalidation, call-site, statement or worker; or routine, "
            "caller, type, allocation, gc or thread");
    options->by = by < 0 ? JLT_BY_INSTANCE : (jlt_group)by;
    options->one_table = true;
    return CLI_OK;
}

static int set_order(jlt_report_options *options, const char *word) {
    static const char *const orders[] = {
        [JLT_ORDER_SELF] = "self", [JLT_ORDER_TOTAL] = "total", [JLT_ORDER_COUNT] = "count"};
    int order = find_word(word, orders, sizeof orders / sizeof *orders);
    if (order < 0)
        return cli_usage_error("--sort takes self, total or count");
    options->order = (jlt_order)order;
    options->order_is_given = true;
    return CLI_OK;
}

static bool is_live(const jlt_dataset *dataset) {
    for (size_t i = 0; i < dataset->run_count; i++)
        if (dataset->runs[i].profile.state == JLT_PROFILE_LIVE)
            return true;
    return false;
}

/* A terminal shows one screen that is drawn over. A pipe gets one report after another. */
static void begin_frame(cli_view *request, bool live, bool first) {
    const char *terminal = getenv("TERM");
    struct winsize screen;
    if (request->printer.format != JLT_FORMAT_TEXT || (first && !live))
        return;
    if (!terminal || strcmp(terminal, "dumb") == 0 ||
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &screen) != 0) {
        fputs(first ? "" : "\n", stdout);
        return;
    }
    fputs("\033[H\033[2J", stdout);
    if (live && screen.ws_row > 1)
        request->printer.height = screen.ws_row - 1;
}

/* A second, or longer where reading is slow: the host should keep the processor. */
static void rest_after(clock_t work) {
    unsigned seconds = (unsigned)(4 * work / CLOCKS_PER_SEC);
    sleep(seconds ? seconds : 1);
}

static int show(cli_view *request, const jlt_report_options *options, bool watch, int count,
                char **paths) {
    for (bool first = true;; first = false) {
        clock_t start = clock();
        int status = cli_view_begin(request, count, paths);
        bool live = status == CLI_OK && watch && is_live(request->view.dataset);
        if (status == CLI_OK && watch)
            begin_frame(request, live, first);
        if (status == CLI_OK && !jlt_report_print(&request->view, options, &request->printer))
            status = CLI_ERROR;
        status = cli_view_end(request, status);
        if (status != CLI_OK || !live || fflush(stdout) != 0)
            return status;
        rest_after(clock() - start);
    }
}

static int report(int argc, char **argv) {
    static const struct option known[] = {{"by", required_argument, NULL, 'b'},
                                          {"sort", required_argument, NULL, 's'},
                                          {"match", required_argument, NULL, 'm'},
                                          {"watch", no_argument, NULL, 'w'},
                                          {"top", required_argument, NULL, CLI_VIEW_TOP},
                                          {"format", required_argument, NULL, CLI_VIEW_FORMAT},
                                          {0}};
    cli_view request = {.is_report = true};
    jlt_report_options options = {.by = JLT_BY_INSTANCE};
    bool watch = false;
    for (int option; (option = cli_next_option(argc, argv, "", known)) != -1;) {
        int status = CLI_OK;
        if (option == 'b')
            status = set_group(&options, optarg);
        else if (option == 's')
            status = set_order(&options, optarg);
        else if (option == 'm')
            request.match = optarg;
        else if (option == 'w')
            watch = true;
        else
            status = cli_view_option(&request, option, optarg);
        if (status != CLI_OK)
            return status;
    }
    if (watch && request.markdown)
        return cli_usage_error("--watch does not go with --format markdown");
    options.top = request.top;
    options.one_table |= request.printer.format == JLT_FORMAT_CSV;
    request.zones_first = options.by == JLT_BY_PASS || options.by == JLT_BY_SUBSYSTEM;
    return show(&request, &options, watch, argc - optind, argv + optind);
}

const cli_command cli_report = {
    .name = "report",
    .summary = "Show where the compile time went",
    .usage = "[OPTION...] FILE...",
    .help = "A FILE is a profile, a timing CSV, a clang trace or a folder of them. Several merge.\n"
            "\n"
            "  --by GROUP      one table: instance, method, pass, subsystem or cell; from a\n"
            "                  build: file, header, template, step or parallelism; from Julia:\n"
            "                  package, invalidation, call-site, statement or worker; from an\n"
            "                  instrumented run: routine, caller, type, allocation, gc or thread\n"
            "  --top N         rows in each table, or 'all'\n"
            "  --match TEXT    only the instances, or else zones or files, that contain TEXT;\n"
            "                  or all the time of a build's source file or crate\n"
            "  --sort KEY      self (default), total (with callees) or count\n"
            "  --format FORM   text (default), csv, json, or markdown for a pull request\n"
            "  --watch         follow a live profile until its process ends\n",
    .run = report,
};
