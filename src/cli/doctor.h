/* What the checks of jlt doctor share. */
#ifndef JLT_CLI_DOCTOR_H
#define JLT_CLI_DOCTOR_H

#include "analysis/dataset.h"
#include "launch/path_search.h"
#include "launch/trial.h"

typedef enum doctor_status {
    DOCTOR_OK,
    DOCTOR_LIMITED,     /* it works in part */
    DOCTOR_UNAVAILABLE, /* not installed, or not permitted */
    DOCTOR_FAILED,      /* it is there, and broken */
    DOCTOR_STATUSES
} doctor_status;

/* One check and its finding. A check fills in what it knows. */
typedef struct doctor_check {
    jlt_trial trial;
    const char *jlt;            /* the path of this program */
    const jlt_program *program; /* what is checked, if it is one */

    doctor_status status;
    char path[PATH_MAX]; /* of the file that was really used */
    char version[64];
    char result[4096];
    const char *advice;
    char command[2 * PATH_MAX]; /* for the user to type */
} doctor_check;

typedef void doctor_checker(doctor_check *check);
doctor_checker doctor_hooks, doctor_llvm, doctor_package, doctor_clock; /* doctor_install.c */
doctor_checker doctor_julia;                                            /* doctor_julia.c */
doctor_checker doctor_c_compiler, doctor_rustc, doctor_lld;             /* doctor_compilers.c */
doctor_checker doctor_perf, doctor_bpftrace;                            /* doctor_tracers.c */

/* ---- doctor_steps.c. A step that returns false or NULL has written the finding. ------------ */

/* Adds a sentence to the result. The status only gets worse. */
void doctor_say(doctor_check *check, doctor_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Says how the last run failed, as in "SUBJECT crashed (Aborted)." */
void doctor_say_failure(doctor_check *check, const char *subject);

bool doctor_write(doctor_check *check, const char *name, const char *text);

/* Runs the program with --version, and sets the version. The text stays in the trial's `last`. */
bool doctor_ask_version(doctor_check *check);

/*
 * Runs the program under jlt record, and gives the recording, which the caller frees. To succeed,
 * the program must write the file `product`.
 */
jlt_dataset *doctor_record(doctor_check *check, const char *const *arguments, const char *product);

/* How many blocks of this subsystem were timed. */
uint64_t doctor_count(jlt_dataset *dataset, const char *subsystem);

#define DOCTOR_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

#endif
