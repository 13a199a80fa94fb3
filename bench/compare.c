/*
 * compare [-n ROUNDS] [-t LIMIT] LABEL BASELINE COMMAND
 *
 * Prints the CPU time of COMMAND over that of BASELINE: the median of ROUNDS rounds (default 5).
 * In each round the two shell commands run at once on one core, so that clock speed and noisy
 * neighbours treat them alike. Their standard output is discarded.
 *
 * The status is 0, or 1 if a command fails, 2 for wrong usage, 3 if the ratio is above LIMIT.
 */
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FAILED = 1, USAGE = 2, MISSED = 3, MAX_ROUNDS = 1000 };

static void stay_on_this_core(void) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET((size_t)sched_getcpu(), &cores);
    if (sched_setaffinity(0, sizeof cores, &cores) != 0)
        err(FAILED, "cannot pin to a core");
}

static pid_t start(const char *command) {
    pid_t child = fork();
    if (child < 0)
        err(FAILED, "cannot fork");
    if (child == 0) {
        int null = open("/dev/null", O_WRONLY | O_CLOEXEC);
        if (null >= 0 && dup2(null, STDOUT_FILENO) >= 0)
            execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    return child;
}

/* User and system seconds, its children's included; negative if it failed. */
static double finish(pid_t child) {
    int status;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) != child || status != 0)
        return -1;
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double sort_for_median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

_Noreturn static void usage(void) {
    errx(USAGE, "usage: compare [-n ROUNDS] [-t LIMIT] LABEL BASELINE COMMAND");
}

static double number(const char *text, double least, double most) {
    char *end;
    double value = strtod(text, &end);
    if (*end || !(value >= least && value <= most))
        usage();
    return value;
}

int main(int argc, char **argv) {
    int rounds = 5;
    double limit = 0;
    for (int option; (option = getopt(argc, argv, "+n:t:")) >= 0;) {
        if (option == 'n')
            rounds = (int)number(optarg, 1, MAX_ROUNDS);
        else if (option == 't')
            limit = number(optarg, 1e-6, 1e6);
        else
            usage();
    }
    if (argc - optind != 3)
        usage();
    const char *label = argv[optind];
    char **commands = argv + optind + 1;

    stay_on_this_core();
    static double ratios[MAX_ROUNDS], baselines[MAX_ROUNDS];
    for (int round = 0; round < rounds; round++) {
        int first = round % 2; /* neither always has the head start */
        pid_t children[2];
        children[first] = start(commands[first]);
        children[!first] = start(commands[!first]);
        double baseline = finish(children[0]), seconds = finish(children[1]);
        if (baseline < 0 || seconds < 0)
            errx(FAILED, "failed: %s", commands[baseline >= 0]);
        baselines[round] = baseline;
        ratios[round] = seconds / baseline;
    }

    double ratio = sort_for_median(ratios, rounds);
    printf("%-52s %6.3fx  (%.3f to %.3f, of %.2f s)", label, ratio, ratios[0], ratios[rounds - 1],
           sort_for_median(baselines, rounds));
    if (limit > 0)
        printf("  target %.3fx  %s", limit, ratio <= limit ? "met" : "MISSED");
    putchar('\n');
    return limit > 0 && ratio > limit ? MISSED : 0;
}
