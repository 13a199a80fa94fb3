/* jlt record: time a command and every process that it starts. */
#include "cli/record.h"

#include "analysis/gaps.h"
#include "analysis/summary.h"
#include "jl_timing/output.h"
#include "launch/collector.h"
#include "launch/command.h"
#include "launch/perf_record.h"
#include "launch/preload.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    OPTION_CSV = 256,
    OPTION_PROFILE,
    OPTION_DUMP_IR,
    OPTION_MATCH,
    OPTION_PERF_DIR,
    OPTION_PERF,
    OPTION_QUIET
};

/* A copy, since the environment is about to change. One that is cut is still too long a path. */
static const char *path_in(const char *variable, char copy[PATH_MAX + 1]) {
    const char *value = getenv(variable);
    snprintf(copy, PATH_MAX + 1, "%s", value ? value : "");
    return *copy ? copy : NULL;
}

static int parse(record_request *request, int argc, char **argv) {
    static const struct option options[] = {
        {"csv", required_argument, NULL, OPTION_CSV},
        {"profile", required_argument, NULL, OPTION_PROFILE},
        {"dump-ir", required_argument, NULL, OPTION_DUMP_IR},
        {"match", required_argument, NULL, OPTION_MATCH},
        {"perf-dir", required_argument, NULL, OPTION_PERF_DIR},
        {"perf", no_argument, NULL, OPTION_PERF},
        {"quiet", no_argument, NULL, OPTION_QUIET},
        {0},
    };
    static char csv[PATH_MAX + 1], profile[PATH_MAX + 1];
    *request = (record_request){.csv = path_in("JL_TIMING_CSV", csv),
                                .profile = path_in("JL_TIMING_PROFILE", profile)};
    if (jlt_pattern_is_private(request->profile))
        request->profile = NULL;
    const char **values[] = {&request->csv, &request->profile, &request->dump_ir, &request->match,
                             &request->perf_dir};
    int status = CLI_OK;
    for (int option; !status && (option = cli_next_option(argc, argv, "+", options)) != -1;) {
        if (option == OPTION_QUIET)
            request->quiet = true;
        else if (option == OPTION_PERF)
            request->perf = true;
        else if (*optarg && strcmp(optarg, "--") != 0)
            *values[option - OPTION_CSV] = optarg;
        else
            status = cli_usage_error("--%s needs a value", options[option - OPTION_CSV].name);
    }
    request->perf |= request->perf_dir != NULL;
    request->command = argv + optind;
    if (status == CLI_OK && optind == argc)
        return cli_usage_error("give the command to run, after --");
    if (status == CLI_OK && request->match && !request->dump_ir)
        return cli_usage_error("--match goes with --dump-ir");
    return status;
}

/* ---- Refusing, before the command starts, what would fail after it ------------------------- */

static bool is_same_inode(const char *first, const char *second, mode_t type) {
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && (a.st_mode & S_IFMT) == type &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* Neither has to exist. */
static bool is_same_file(const char *first, const char *second) {
    char folders[2][PATH_MAX];
    snprintf(folders[0], PATH_MAX, "%.*s.", (int)(basename(first) - first), first);
    snprintf(folders[1], PATH_MAX, "%.*s.", (int)(basename(second) - second), second);
    return is_same_inode(first, second, S_IFREG) ||
           (strcmp(basename(first), basename(second)) == 0 &&
            is_same_inode(folders[0], folders[1], S_IFDIR));
}

static int check_output(const char *path, jlt_content content, char **command) {
    int error = jlt_output_check(path);
    if (error)
        return cli_error("cannot write %s: %s", path, strerror(error));
    for (char **word = command; *word; word++)
        if (is_same_inode(*word, path, S_IFREG) && strncmp(path, "/dev/", 5) != 0)
            return cli_error("%s: refusing to overwrite a file that the command names", path);
    return cli_protect(path, content);
}

static int check_profile(const char *path, const char *csv, char **command) {
    struct stat info;
    if (strcmp(path, "-") == 0 || strncmp(path, "/dev/std", 8) == 0 ||
        strncmp(path, "/dev/fd/", 8) == 0 || (stat(path, &info) == 0 && !S_ISREG(info.st_mode)))
        return cli_error("cannot write %s: a profile must be a regular file", path);
    if (csv && is_same_file(path, csv))
        return cli_error("%s: the CSV and the profile need a file each", path);
    return check_output(path, JLT_CONTENT_PROFILE, command);
}

static int check_outputs(const record_request *request) {
    char *csv = request->csv ? jlt_pattern_expand(request->csv, false) : NULL;
    char *profile = request->profile ? jlt_pattern_expand(request->profile, false) : NULL;
    int status = CLI_OK;
    if ((request->csv && !csv) || (request->profile && !profile))
        status = cli_error("out of memory");
    if (status == CLI_OK && csv)
        status = check_output(csv, JLT_CONTENT_CSV, request->command);
    if (status == CLI_OK && profile)
        status = check_profile(profile, csv, request->command);
    free(csv);
    free(profile);
    return status;
}

/* ---- The command's environment ------------------------------------------------------------- */

/* As mkdir -p. Whatever fails shows when the folder is used. */
static void make_folders(const char *path) {
    char part[PATH_MAX];
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        snprintf(part, sizeof part, "%.*s", (int)(end - path), path);
        if (mkdir(part, 0777) != 0 && access(part, F_OK) != 0)
            return;
    }
}

static int ask_for_ir(const record_request *request) {
    char inside[PATH_MAX + 2], real[PATH_MAX];
    make_folders(request->dump_ir);
    snprintf(inside, sizeof inside, "%s/.", request->dump_ir);
    if ((mkdir(request->dump_ir, 0777) != 0 && errno != EEXIST) ||
        access(inside, W_OK | X_OK) != 0 || !realpath(inside, real) ||
        setenv("JL_TIMING_DUMP_IR", real, 1) != 0 ||
        (request->match ? setenv("JL_TIMING_DUMP_MATCH", request->match, 1)
                        : unsetenv("JL_TIMING_DUMP_MATCH")) != 0)
        return cli_error("cannot save IR in %s: %s", request->dump_ir, strerror(errno));
    return CLI_OK;
}

/* Other hosts need no stub, so its absence is brought up only if nothing gets recorded. */
static int prepare_environment(const record_request *request) {
    unsetenv("JL_TIMING_CSV");
    char stub[PATH_MAX];
    int status = jlt_library_path(JLT_PRELOAD_STUB, stub) ? jlt_preload_add(stub) : CLI_OK;
    return status == CLI_OK && request->dump_ir ? ask_for_ir(request) : status;
}

static int prepare_perf(const record_request *request, jlt_perf_record *perf, const char *scratch) {
    if (request->perf_dir)
        make_folders(request->perf_dir);
    return jlt_perf_record_prepare(perf, request->perf_dir ? request->perf_dir : scratch);
}

/* ---- Running it ---------------------------------------------------------------------------- */

/* A file is replaced even by an empty result, so that old figures cannot pass for new ones. */
static int write_csv(const char *pattern, pid_t pid, const jlt_dataset *dataset) {
    if (strcmp(pattern, "-") == 0 && jlt_summary_is_empty(&dataset->figures) &&
        jlt_dataset_is_whole(dataset))
        return CLI_OK;
    char id[16];
    snprintf(id, sizeof id, "%d", pid);
    char *path = jlt_pattern_expand_for(pattern, id, false);
    int error = path ? jlt_csv_write_file(&dataset->figures, path) : ENOMEM;
    if (error)
        cli_error("cannot write %s: %s", path ? path : pattern, strerror(error));
    free(path);
    return error ? CLI_ERROR : CLI_OK;
}

/* The recording as the user knows it. It has the id in its name if another run had the path. */
static void put_name(const record_request *request, const jlt_collector *collector,
                     jlt_buffer *name) {
    const char *path = collector->all.file.path;
    char *given = request->profile ? jlt_pattern_expand(request->profile, false) : NULL;
    if (!given || (collector->each_pattern && !collector->keeps_all))
        jlt_put_string(name, "the recording");
    else
        jlt_put_string(name, is_same_inode(given, path, S_IFREG) ? given : path);
    free(given);
}

/* Through its descriptor, since the command may have renamed it. NULL after an error. */
static jlt_dataset *load(const jlt_collector *collector, const jlt_buffer *name, bool quiet,
                         jlt_view *view) {
    if (!jlt_view_open(view) || name->failed) {
        cli_error("out of memory");
        return NULL;
    }
    jlt_dataset *dataset = view->dataset;
    if (quiet) /* only the summary needs single spans */
        dataset->span = NULL;
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", collector->all.file.fd);
    FILE *file = fopen(link, "rbe");
    if (file && jlt_dataset_add_open(dataset, file, (char *)name->data))
        return dataset;
    cli_error("cannot read %s: %s", name->data, file ? dataset->error : strerror(errno));
    return NULL;
}

/* An empty recording would pass for a run that compiled nothing. */
static void note_unreached_host(const record_request *request, jlt_collector *collector) {
    char stub[PATH_MAX];
    const char *program = basename(request->command[0]), *barrier = NULL;
    for (char **word = request->command; *word && !barrier; word++)
        if (fnmatch("?(*[/ ;&|(])@(sudo|doas|ssh|docker|podman)?( *)", *word, FNM_EXTMATCH) == 0 ||
            fnmatch("?(*[/ ;&|(])env -i *", *word, FNM_EXTMATCH) == 0 ||
            (strcmp(basename(*word), "env") == 0 && word[1] && strcmp(word[1], "-i") == 0))
            barrier = *word;
    if (barrier)
        jlt_writer_say(&collector->all, true,
                       "no process was recorded: sudo, env -i, ssh or a container does not pass on "
                       "the environment");
    else if (strncmp(program, "julia", 5) == 0 && !jlt_library_path(JLT_PRELOAD_STUB, stub))
        jlt_writer_say(&collector->all, true, "Julia was not recorded: cannot read %s: %s", stub,
                       strerror(errno));
}

/* Signals are still held at first: a second Ctrl-C must not cost the user the results. */
static int deliver(const record_request *request, jlt_collector *collector, jlt_command *child,
                   jlt_perf_record *perf) {
    bool failed = jlt_perf_record_stop(perf) != CLI_OK;
    jlt_collector_settle(collector, NULL);
    if (!collector->all.processes)
        note_unreached_host(request, collector);
    jlt_collector_finish(collector);
    jlt_samples samples = {0};
    bool sampled = request->perf && !request->quiet && !failed;
    if (sampled && !(sampled = jlt_samples_read(perf->path, NULL, &samples)))
        failed = cli_error_text(samples.error);
    if (collector->each_error)
        failed = cli_error("cannot write %s: %s", request->profile,
                           jlt_file_error(collector->each_error));
    jlt_buffer name = {0}, profiles = {0};
    put_name(request, collector, &name);
    if (collector->all.file.is_apart)
        cli_error(JLT_PROFILE_DISPLACED, collector->all.file.path);
    jlt_view view;
    jlt_dataset *dataset = load(collector, &name, request->quiet, &view);
    const jlt_buffer *kept = collector->each_pattern ? &collector->paths : &name;
    jlt_put_bytes(&profiles, kept->data, request->profile ? kept->size : 0);
    jlt_collector_close(collector);
    failed |= !dataset || !jlt_dataset_is_whole(dataset);
    if (dataset && request->csv)
        failed |= write_csv(request->csv, child->pid, dataset) != CLI_OK;
    jlt_command_release_signals(child);
    if (dataset)
        failed |= record_report(request, &profiles, &view) != CLI_OK;
    if (dataset && sampled)
        failed |= record_report_samples(&samples, dataset, request->perf_dir) != CLI_OK;
    jlt_samples_clear(&samples);
    jlt_view_close(&view);
    free(name.data);
    free(profiles.data);
    return failed ? CLI_ERROR : CLI_OK;
}

static int record(int argc, char **argv) {
    record_request request;
    jlt_collector collector;
    jlt_command child;
    int status = parse(&request, argc, argv);
    if (status == CLI_OK)
        status = check_outputs(&request);
    if (status == CLI_OK)
        status = prepare_environment(&request);
    if (status != CLI_OK)
        return status;
    if (!jlt_collector_open(&collector, request.profile))
        return cli_error("%s", collector.scratch.error);

    jlt_perf_record perf = {0};
    if (request.perf)
        status = prepare_perf(&request, &perf, collector.scratch.path);
    if (status == CLI_OK)
        status = jlt_command_start(&child, request.command,
                                   request.perf ? jlt_perf_record_attach : NULL, &perf);
    if (status != CLI_OK) {
        jlt_perf_record_stop(&perf);
        jlt_collector_cancel(&collector);
        return status;
    }
    jlt_collector_command_began(&collector, child.pid, request.command, child.began);
    while (jlt_command_wait(&child, jlt_collector_poll(&collector)))
        ;
    jlt_collector_command_ended(&collector, child.status, child.ended, child.usage);
    status = deliver(&request, &collector, &child, &perf);
    int command_status = jlt_command_pass_on_status(&child);
    return command_status ? command_status : status;
}

const cli_command cli_record = {
    .name = "record",
    .summary = "Time stock Julia, a build, or any host of the library",
    .usage = "[OPTION...] -- COMMAND...",
    .help = "  --csv PATH      write the timings of all processes as one CSV; - is stderr\n"
            "  --profile PATH  keep all processes in one profile; with %p, a file for each\n"
            "  --quiet         print no summary\n"
            "  --perf          sample with perf, and put run times beside the compile times\n"
            "  --perf-dir DIR  the same, and keep perf.data and the jitdumps for jlt annotate\n"
            "  --dump-ir DIR   save the LLVM IR of the instances that Julia compiles\n"
            "  --match TEXT    save only those whose name contains TEXT\n"
            "\n"
            "For one expression in a running Julia, use @record of JLTiming.jl. 'jlt doctor'\n"
            "gives the line that loads it.\n",
    .run = record,
};
