/* jlt record: time stock Julia, or any host of the library, and every process that it starts. */
#include "cli/record.h"

#include "analysis/summary.h"
#include "jl_timing/output.h"

#include <errno.h>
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
    if (record_pattern_is_private(request->profile))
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

static int check_output(const char *path, char **command) {
    int error = jlt_output_check(path);
    if (error)
        return cli_error("cannot write %s: %s", path, strerror(error));
    for (char **word = command; *word; word++)
        if (is_same_inode(*word, path, S_IFREG) && strncmp(path, "/dev/", 5) != 0)
            return cli_error("%s: refusing to overwrite a file that the command names", path);
    return CLI_OK;
}

static int check_profile(const char *path, const char *csv, char **command) {
    struct stat info;
    if (strcmp(path, "-") == 0 || strncmp(path, "/dev/std", 8) == 0 ||
        strncmp(path, "/dev/fd/", 8) == 0 || (stat(path, &info) == 0 && !S_ISREG(info.st_mode)))
        return cli_error("cannot write %s: a profile must be a regular file", path);
    if (csv && is_same_file(path, csv))
        return cli_error("%s: the CSV and the profile need a file each", path);
    return check_output(path, command);
}

static int check_outputs(const record_request *request) {
    char *csv = request->csv ? record_path_for(request->csv, getpid()) : NULL;
    char *profile = request->profile ? record_path_for(request->profile, getpid()) : NULL;
    int status = CLI_OK;
    if ((request->csv && !csv) || (request->profile && !profile))
        status = cli_error("out of memory");
    if (status == CLI_OK && csv)
        status = check_output(csv, request->command);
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
    int status = record_library_path(RECORD_STUB, stub) ? record_preload_add(stub) : CLI_OK;
    return status == CLI_OK && request->dump_ir ? ask_for_ir(request) : status;
}

static int prepare_perf(const record_request *request, record_perf *perf, const char *scratch) {
    if (request->perf_dir)
        make_folders(request->perf_dir);
    return record_perf_prepare(perf, request->perf_dir ? request->perf_dir : scratch);
}

/* ---- Running it ---------------------------------------------------------------------------- */

/* A file is replaced even by an empty result, so that old figures cannot pass for new ones. */
static int write_csv(const char *pattern, pid_t pid, const jlt_dataset *dataset) {
    if (strcmp(pattern, "-") == 0 && jlt_summary_is_empty(&dataset->figures))
        return CLI_OK;
    char *path = record_path_for(pattern, pid);
    int error = path ? jlt_csv_write_file(&dataset->figures, path) : ENOMEM;
    if (error)
        cli_error("cannot write %s: %s", path ? path : pattern, strerror(error));
    free(path);
    return error ? CLI_ERROR : CLI_OK;
}

/* Signals are still held at first: a second Ctrl-C must not cost the user the results. */
static int deliver(const record_request *request, record_files *files, record_child *child,
                   record_perf *perf) {
    bool failed = record_perf_stop(perf) != CLI_OK;
    if (request->perf && !request->quiet && !failed)
        failed = record_perf_read(perf) != CLI_OK;
    record_files_collect(files);
    jlt_dataset *dataset = record_files_load(files);
    record_files_close(files);
    failed |= files->failed;
    if (!dataset)
        failed = cli_error("out of memory");
    else if (request->csv)
        failed |= write_csv(request->csv, child->pid, dataset) != CLI_OK;
    record_child_release_signals(child);
    if (dataset)
        failed |= record_report(request, files, dataset) != CLI_OK;
    if (dataset && perf->has_samples)
        failed |= record_perf_report(perf, dataset, request->perf_dir) != CLI_OK;
    jlt_samples_clear(&perf->samples);
    jlt_dataset_free(dataset);
    record_files_free(files);
    return failed ? CLI_ERROR : CLI_OK;
}

static int record(int argc, char **argv) {
    record_request request;
    record_files files;
    record_child child;
    int status = parse(&request, argc, argv);
    if (status == CLI_OK)
        status = check_outputs(&request);
    if (status == CLI_OK)
        status = prepare_environment(&request);
    if (status == CLI_OK)
        status = record_files_open(&files, request.profile);
    if (status != CLI_OK)
        return status;

    record_perf perf = {0};
    if (request.perf)
        status = prepare_perf(&request, &perf, files.folder);
    if (status == CLI_OK)
        status = record_child_start(&child, request.command,
                                    request.perf ? record_perf_attach : NULL, &perf);
    if (status != CLI_OK) {
        record_perf_stop(&perf);
        record_files_close(&files);
        return status;
    }
    while (record_child_wait(&child, files.news))
        record_files_collect(&files);
    status = deliver(&request, &files, &child, &perf);
    int command_status = record_child_pass_on_status(&child);
    return command_status ? command_status : status;
}

const cli_command cli_record = {
    .name = "record",
    .summary = "Time stock Julia, or any host of the library",
    .usage = "[OPTION...] -- COMMAND...",
    .help = "  --csv PATH      write the timings of all processes as one CSV; - is stderr\n"
            "  --profile PATH  keep the profiles: the first at PATH, others as STEM.PID.EXT\n"
            "  --quiet         print no summary\n"
            "  --perf          sample with perf, and put run times beside the compile times\n"
            "  --perf-dir DIR  the same, and keep perf.data and the jitdumps for jlt annotate\n"
            "  --dump-ir DIR   save the LLVM IR of the instances that Julia compiles\n"
            "  --match TEXT    save only those whose name contains TEXT\n",
    .run = record,
};
