/* The steps that several checks of jlt doctor take. */
#include "cli/doctor.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

enum { MOST_WORDS = 24, MOST_QUOTED = 240, SIGNALLED = 128 };
#define PROFILE "trial.jlt"

void doctor_say(doctor_check *check, doctor_status status, const char *format, ...) {
    if (status > check->status)
        check->status = status;
    size_t used = strlen(check->result);
    if (used && used + 1 < sizeof check->result)
        check->result[used++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(check->result + used, sizeof check->result - used, format, arguments);
    va_end(arguments);
}

typedef struct quotation {
    char text[MOST_QUOTED + 1];
} quotation;

/* The first line that speaks of an error, or else the first that has any text. */
static quotation quote(const char *output) {
    const char *line = strcasestr(output, "error");
    if (!line)
        line = output;
    while (line > output && line[-1] != '\n')
        line--;
    line += strspn(line, " \t\r\n");
    if (strncmp(line, "jlt: ", strlen("jlt: ")) == 0)
        line += strlen("jlt: ");
    quotation quoted;
    snprintf(quoted.text, sizeof quoted.text, "%.*s", (int)strcspn(line, "\r\n"), line);
    return quoted;
}

void doctor_say_failure(doctor_check *check, const char *subject) {
    const jlt_trial_result *last = &check->trial.last;
    quotation said = quote(last->output);
    if (last->timed_out) {
        doctor_say(check, DOCTOR_FAILED, "%s did not end within %g s.", subject,
                   check->trial.seconds);
        check->advice = "If the machine is only busy, raise --timeout.";
    } else if (last->status > SIGNALLED && last->status < SIGNALLED + SIGSYS + 1) {
        doctor_say(check, DOCTOR_FAILED, "%s crashed (%s).", subject,
                   strsignal(last->status - SIGNALLED));
    } else {
        bool has_stop = *said.text && strchr(".!?", said.text[strlen(said.text) - 1]);
        doctor_say(check, DOCTOR_FAILED, "%s failed with status %d%s%s%s", subject, last->status,
                   *said.text ? ": " : "", said.text, has_stop ? "" : ".");
    }
}

bool doctor_write(doctor_check *check, const char *name, const char *text) {
    char path[PATH_MAX];
    jlt_trial_path(&check->trial, name, path);
    FILE *file = fopen(path, "we");
    bool written = file && fputs(text, file) >= 0;
    if (file && fclose(file) == 0 && written)
        return true;
    doctor_say(check, DOCTOR_FAILED, "Cannot write %s: %s.", path, strerror(errno));
    return false;
}

/* The first word such as 1.12.5 or v0.17. */
static bool find_version(const char *text, char *version, size_t room) {
    for (const char *at = text; *at; at++) {
        size_t major = strspn(at, "0123456789");
        if (major && at[major] == '.' && isdigit((unsigned char)at[major + 1]) &&
            (at == text || strchr(" v(\n", at[-1]))) {
            snprintf(version, room, "%.*s", (int)strspn(at, "0123456789."), at);
            return true;
        }
    }
    return false;
}

bool doctor_ask_version(doctor_check *check) {
    if (!jlt_trial_run(&check->trial, DOCTOR_WORDS(check->program->path, "--version")))
        doctor_say_failure(check, "Asked for its version, it");
    else if (find_version(check->trial.last.output, check->version, sizeof check->version))
        return true;
    else
        doctor_say(check, DOCTOR_FAILED, "Asked for its version, it printed \"%.60s\".",
                   quote(check->trial.last.output).text);
    if (!check->advice)
        check->advice = "This is without jlt: mend the program, or take it off PATH.";
    return false;
}

/* Whose fault is it? */
static void explain_failure(doctor_check *check, const char *const *command) {
    jlt_trial_result recorded = check->trial.last;
    if (!recorded.timed_out && !jlt_trial_run(&check->trial, command)) {
        doctor_say_failure(check, "On a tiny input, even without jlt, it");
        return;
    }
    check->trial.last = recorded;
    doctor_say_failure(check, "Under jlt record, it");
    if (!recorded.timed_out)
        check->advice = "It works without jlt, so please report this as a bug of jl_timing.";
}

static jlt_dataset *read_recording(doctor_check *check) {
    char path[PATH_MAX];
    jlt_trial_path(&check->trial, PROFILE, path);
    jlt_dataset *dataset = jlt_dataset_create();
    if (dataset && jlt_dataset_add(dataset, path))
        return dataset;
    doctor_say(check, DOCTOR_FAILED, "Its recording cannot be read: %s.",
               dataset ? dataset->error : "out of memory");
    jlt_dataset_free(dataset);
    return NULL;
}

jlt_dataset *doctor_record(doctor_check *check, const char *const *arguments, const char *product) {
    const char *words[MOST_WORDS] = {check->jlt, "record", "--quiet", "--profile", PROFILE, "--"};
    const char **command = words + 6;
    command[0] = check->program->path;
    for (size_t i = 0; arguments[i] && command + i + 2 < words + MOST_WORDS; i++)
        command[i + 1] = arguments[i];
    if (!jlt_trial_run(&check->trial, words)) {
        explain_failure(check, command);
        return NULL;
    }
    char path[PATH_MAX];
    jlt_trial_path(&check->trial, product, path);
    if (access(path, F_OK) == 0)
        return read_recording(check);
    doctor_say(check, DOCTOR_FAILED, "On a tiny input, it ended well but wrote no result.");
    return NULL;
}

uint64_t doctor_count(jlt_dataset *dataset, const char *subsystem) {
    const jlt_row *row = jlt_snapshot_select(&dataset->figures, NULL, subsystem, NULL);
    return row ? row->count : 0;
}
