/* Labels are made from the short command, so they hold none of a command's options. */
#include "analysis/report/timeline.h"

#include "analysis/runs.h"

enum { MOST_INPUTS = 2, MOST_DRIVERS = 4 };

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
    size_t count = 0, previous_size = 0;
    for (const char *at = strchr(command, ' '), *previous = at; at; at = strchr(at + 1, ' ')) {
        size_t size = 1 + strcspn(at + 1, " ");
        bool repeats = size == previous_size && memcmp(previous, at, size) == 0;
        if (repeats || (has_relative && at[1] == '/'))
            continue;
        jlt_put_bytes(label, at, count++ < MOST_INPUTS ? size : 0);
        previous = at;
        previous_size = size;
    }
    char more[40];
    snprintf(more, sizeof more, " and %zu more", count - MOST_INPUTS);
    put_text(label, count > MOST_INPUTS ? more : "");
}

/* A long list of absolute paths does not tell one step from another. */
static bool names_its_work(const jlt_step *step) {
    size_t absolute = 0;
    for (const char *at = short_command(step); (at = strchr(at, ' ')); at++, absolute++)
        if (at[1] != '/')
            return true;
    return jlt_run_fact(step->run, JLT_FACT_UNIT) || (absolute && absolute <= MOST_INPUTS);
}

/* The nearest ancestor that does, or NULL. */
static const jlt_step *driver_of(const jlt_step *step) {
    for (int level = 0; level < MOST_DRIVERS && (step = step->parent); level++)
        if (names_its_work(step))
            return step;
    return NULL;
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
    const jlt_step *driver = names_its_work(step) ? NULL : driver_of(step);
    if (driver) {
        put_program(&label, short_command(step));
        put_text(&label, ", for ");
    }
    put_step(&label, driver ? driver : step);
    jlt_put_string(&label, "");
    if (!label.failed)
        return (char *)label.data;
    free(label.data);
    return NULL;
}
