/* jlt trace: run a bpftrace script on the probes of one process. */
#include "launch/trace.h"
#include "cli/cli.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPTION_LIST = 256, OPTION_SHOW, OPTION_PROBES, OPTION_ATTACH_TIMEOUT, OPTION_EXIT_TIMEOUT };

/* Printing a full map can take bpftrace a minute, and killing it then would waste the whole run. */
enum { ATTACH_SECONDS = 60, EXIT_SECONDS = 300 };

/* Plain decimal only: bpftrace would read a leading zero as octal. */
static bool is_number(const char *text) {
    size_t digits = strspn(text, "0123456789");
    return digits >= 1 && digits <= 9 && !text[digits] && (text[0] != '0' || digits == 1);
}

static bool read_seconds(const char *text, double *seconds) {
    char *end;
    *seconds = strtod(text, &end);
    return !*end && *seconds > 0 && isfinite(*seconds);
}

static int check_parameters(const jlt_tracer_request *request) {
    const jlt_tracer_script *script = request->script;
    int allowed = script->parameter ? 1 : 0;
    if (request->parameter_count > allowed)
        return cli_usage_error("unexpected '%s' after script '%s'; a command goes after --",
                               request->parameters[allowed], script->name);
    if (request->parameter_count && !is_number(request->parameters[0]))
        return cli_usage_error("%s must be a whole number, not '%s'", script->parameter,
                               request->parameters[0]);
    return CLI_OK;
}

static int choose_script(jlt_tracer_request *request, const char *name) {
    request->script = jlt_tracer_script_find(name);
    if (request->script)
        return check_parameters(request);

    struct stat info;
    if (stat(name, &info) != 0 || access(name, R_OK) != 0)
        return errno == ENOENT
                   ? cli_error("no such script: %s; `jlt trace --list` names the shipped ones",
                               name)
                   : cli_error("cannot read %s: %s", name, strerror(errno));
    if (S_ISDIR(info.st_mode))
        return cli_error("cannot read %s: %s", name, strerror(EISDIR));
    request->file = name;
    return CLI_OK;
}

static int show_script(const char *name) {
    const jlt_tracer_script *script = jlt_tracer_script_find(name);
    if (!script)
        return cli_error("no such script: %s; `jlt trace --list` names the shipped ones", name);
    fputs(script->text, stdout);
    return CLI_OK;
}

static int run(int argc, char **argv) {
    static const struct option options[] = {
        {"pid", required_argument, NULL, 'p'},
        {"output", required_argument, NULL, 'o'},
        {"probes", required_argument, NULL, OPTION_PROBES},
        {"attach-timeout", required_argument, NULL, OPTION_ATTACH_TIMEOUT},
        {"exit-timeout", required_argument, NULL, OPTION_EXIT_TIMEOUT},
        {"list", no_argument, NULL, OPTION_LIST},
        {"show", required_argument, NULL, OPTION_SHOW},
        {0},
    };
    /* getopt would mix the script's parameters with the command, so it sees only the former. */
    int own = 1;
    while (own < argc && strcmp(argv[own], "--") != 0)
        own++;
    char **command = own + 1 < argc ? argv + own + 1 : NULL;

    jlt_tracer_request request = {.attach_timeout = ATTACH_SECONDS, .exit_timeout = EXIT_SECONDS};
    const char *pid = NULL, *probes = NULL;
    for (int option; (option = cli_next_option(own, argv, "p:o:", options)) != -1;) {
        switch (option) {
        case 'p':
            pid = optarg;
            break;
        case 'o':
            request.output = strcmp(optarg, "-") == 0 ? NULL : optarg;
            break;
        case OPTION_PROBES:
            probes = optarg;
            break;
        case OPTION_ATTACH_TIMEOUT:
        case OPTION_EXIT_TIMEOUT:
            if (!read_seconds(optarg, option == OPTION_EXIT_TIMEOUT ? &request.exit_timeout
                                                                    : &request.attach_timeout))
                return cli_usage_error("a timeout is a number of seconds above 0, not '%s'",
                                       optarg);
            break;
        case OPTION_SHOW:
            return show_script(optarg);
        default:
            jlt_tracer_script_list(stdout);
            return CLI_OK;
        }
    }
    if (optind == own)
        return cli_usage_error("name a script; `jlt trace --list` names the shipped ones");
    if (!pid == !command)
        return cli_usage_error("give either -p PID or -- COMMAND");
    if (pid && (!is_number(pid) || *pid == '0'))
        return cli_usage_error("'%s' is not a process id", pid);
    if (pid && probes)
        return cli_usage_error(
            "--probes goes with a command; with -p they are found by themselves");

    request.parameters = argv + optind + 1;
    request.parameter_count = own - optind - 1;
    int status = choose_script(&request, argv[optind]);
    if (status == CLI_OK)
        status = cli_protect(request.output, JLT_CONTENT_CSV);
    if (status != CLI_OK)
        return status;

    signal(SIGCHLD, SIG_DFL); /* inherited as ignored, it would leave nothing to reap */
    jlt_tracer_target target;
    status = pid ? jlt_tracer_target_of_process(&target, (pid_t)strtol(pid, NULL, 10))
                 : jlt_tracer_target_of_command(&target, command, probes, request.attach_timeout);
    return status == CLI_OK ? jlt_tracer_session_run(&request, &target) : status;
}

const cli_command cli_trace = {
    .name = "trace",
    .summary = "Run a bpftrace script on the probes of a process",
    .usage = "[OPTIONS] SCRIPT [PARAMETER...] (-p PID | -- COMMAND...)",
    .help = "  SCRIPT               the name of a shipped script, or a bpftrace file\n"
            "  -p PID               trace a running process until it ends, or until Ctrl-C\n"
            "  -o FILE              write the script's output to FILE\n"
            "  --probes FILE        the file with the probes, if it comes by dlopen or exec\n"
            "  --attach-timeout S   give bpftrace S seconds to attach (default 60)\n"
            "  --exit-timeout S     give bpftrace S seconds to print and exit (default 300)\n"
            "  --list               list the shipped scripts\n"
            "  --show SCRIPT        print a shipped script\n",
    .run = run,
};
