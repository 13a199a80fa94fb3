/* Labels are made from the short command, so they hold none of a command's options. */
#include "analysis/report/timeline.h"

#include "analysis/runs.h"

enum { MOST_INPUTS = 2 };

static const char *short_command(const jlt_step *step) {
    const char *command = step->run->profile.process.short_command;
    return command && *command ? command : "[unknown]";
}

static void put_text(jlt_buffer *label, const char *text) {
    jlt_put_bytes(label, text, strlen(text));
}

static void put_program(jlt_buffer *label, const char *command) {
    const char *end = strchrnul(command, ' ');
    const char *slash = memrchr(command, '/', (size_t)(end - command));
    const char *name = slash ? slash + 1 : command;
    jlt_put_bytes(label, name, (size_t)(end - name));
}

/* A linker's absolute paths are the system's, beside the relative ones of the project. */
static void put_inputs(jlt_buffer *label, const char *command) {
    bool has_relative = false;
    for (const char *at = command; (at = strchr(at, ' ')); at++)
        has_relative |= at[1] != '/';
    size_t count = 0;
    for (const char *at = strchr(command, ' '), *previous = ""; at; at = strchr(at + 1, ' ')) {
        size_t size = 1 + strcspn(at + 1, " ");
        bool repeats = strncmp(previous, at, size) == 0 && strchr(" ", previous[size]);
        if (repeats || (has_relative && at[1] == '/'))
            continue;
        jlt_put_bytes(label, at, count++ < MOST_INPUTS ? size : 0);
        previous = at;
    }
    char more[40];
    snprintf(more, sizeof more, " and %zu more", count - MOST_INPUTS);
    put_text(label, count > MOST_INPUTS ? more : "");
}

static bool has_inputs(const jlt_step *step) {
    return jlt_run_fact(step->run, JLT_FACT_UNIT) || strchr(short_command(step), ' ');
}

static void put_step(jlt_buffer *label, const jlt_step *step) {
    const char *unit = jlt_run_fact(step->run, JLT_FACT_UNIT);
    const char *compiler = jlt_run_fact(step->run, JLT_FACT_COMPILER);
    put_program(label, compiler ? compiler : short_command(step));
    if (unit) {
        put_text(label, " ");
        put_text(label, unit);
    } else {
        put_inputs(label, short_command(step));
    }
}

/* An assembler's only input was a temporary file, so its driver tells which it is. */
char *jlt_step_label(const jlt_step *step) {
    jlt_buffer label = {0};
    put_step(&label, step);
    if (!has_inputs(step) && step->parent && has_inputs(step->parent)) {
        put_text(&label, ", for ");
        put_step(&label, step->parent);
    }
    jlt_put_string(&label, "");
    if (!label.failed)
        return (char *)label.data;
    free(label.data);
    return NULL;
}
