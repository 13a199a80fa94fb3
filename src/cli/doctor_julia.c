/* jlt doctor: asks a Julia which hooks work in it, and then records one compile. */
#include "cli/doctor.h"

#include "launch/julia_check.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* The self-test starts Julia several times. */
#define SELF_TEST_FACTOR 4.0

/* The link tells which binary a wrapper has started. */
#define SCRIPT                                                                                     \
    "@noinline jlt_doctor(x) = 3x + 1; Base.invokelatest(jlt_doctor, 1); "                         \
    "symlink(readlink(\"/proc/self/exe\"), \"binary\")"

typedef struct question {
    const char *julia;
    bool answered;
    jlt_julia_check answer;
} question;

static int ask(void *context) {
    question *q = context;
    q->answered = jlt_julia_check_run(q->julia, &q->answer);
    return 0;
}

static bool check_groups(doctor_check *check, jlt_julia_check *answer) {
    question *q = mmap(NULL, sizeof *q, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (q == MAP_FAILED) {
        doctor_say(check, DOCTOR_FAILED, "Not tried: %s.", strerror(errno));
        return false;
    }
    q->julia = check->program->path;
    check->trial.seconds *= SELF_TEST_FACTOR;
    if (!jlt_trial_call(&check->trial, ask, q)) {
        doctor_say_failure(check, "With the hooks, it");
    } else if (!q->answered) {
        doctor_say(check, DOCTOR_FAILED, "It cannot be timed: %s.", q->answer.error);
        check->advice = strstr(q->answer.error, "wrapper")
                            ? "Name the real julia in place of a wrapper."
                            : "If it runs without jlt, please report this as a bug of jl_timing.";
    }
    check->trial.seconds /= SELF_TEST_FACTOR;
    *answer = q->answer;
    munmap(q, sizeof *q);
    return check->status == DOCTOR_OK;
}

/* A sentence for each cause. */
static void say_failed_groups(doctor_check *check, const jlt_julia_check *answer) {
    const jlt_julia_group *groups = answer->groups;
    bool is_said[JLT_JULIA_MOST_GROUPS] = {0};
    for (size_t first = 0; first < answer->group_count; first++) {
        char names[JLT_JULIA_MOST_GROUPS * (sizeof groups->name + 2)], *end = names;
        if (groups[first].works || is_said[first])
            continue;
        for (size_t i = first; i < answer->group_count; i++)
            if (!groups[i].works && strcmp(groups[i].cause, groups[first].cause) == 0) {
                end = stpcpy(stpcpy(end, i > first ? ", " : ""), groups[i].name);
                is_said[i] = true;
            }
        doctor_say(check, DOCTOR_LIMITED, "Left out, as %s: %s.", groups[first].cause, names);
    }
}

static void say_groups(doctor_check *check, const jlt_julia_check *answer, bool by_instance) {
    size_t working = 0;
    for (size_t i = 0; i < answer->group_count; i++)
        working += answer->groups[i].works;
    if (by_instance && working == answer->group_count)
        doctor_say(check, DOCTOR_OK, "Timed by method instance, with all its hooks.");
    else
        doctor_say(check, DOCTOR_LIMITED, "%s, with %zu of %zu groups of hooks.",
                   by_instance ? "Timed by method instance" : "Nothing is timed by method instance",
                   working, answer->group_count);
    if (answer->standing != JLT_JULIA_RUN)
        doctor_say(
            check, DOCTOR_OK,
            "jl_timing's tests never ran this version: %s, and a self-test chose among them.",
            answer->standing == JLT_JULIA_READ ? "its hooks were written from Julia's source"
                                               : "it gets the hooks of the nearest one");
    say_failed_groups(check, answer);
    if (check->status == DOCTOR_LIMITED)
        check->advice = "Julia 1.12 has the fullest coverage.";
}

void doctor_julia(doctor_check *check) {
    if (!doctor_ask_version(check)) {
        if (check->trial.last.status == 1 && strcasestr(check->trial.last.output, "juliaup")) {
            check->status = DOCTOR_UNAVAILABLE;
            check->advice = "juliaup has no Julia to run. To install one:";
            snprintf(check->command, sizeof check->command, "juliaup add release");
        }
        return;
    }
    jlt_julia_check answer;
    if (!check_groups(check, &answer))
        return;
    snprintf(check->version, sizeof check->version, "%s", answer.release);
    jlt_dataset *dataset =
        doctor_record(check, DOCTOR_WORDS("--startup-file=no", "-e", SCRIPT), "binary");
    if (!dataset)
        return;
    char link[PATH_MAX];
    jlt_trial_path(&check->trial, "binary", link);
    if (!realpath(link, check->path))
        *check->path = '\0';
    const jlt_row *row = jlt_snapshot_select(&dataset->figures, "Main.jlt_doctor", NULL, NULL);
    say_groups(check, &answer, row && row->count);
    jlt_dataset_free(dataset);
}
