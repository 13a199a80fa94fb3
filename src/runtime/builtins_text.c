/* Output, strings, errors and @time. */
#include "runtime/builtins.h"

#include <errno.h>
#include <inttypes.h>

JLT_RESULT(jlt_never_returns) {
    return rt->types.bottom;
}
static JLT_RESULT(gives_string) {
    return rt->types.string;
}
static JLT_RESULT(gives_float) {
    return rt->types.float64;
}
static JLT_RESULT(gives_second) {
    return args[2].type;
}

static jlt_value print_then(jlt_runtime *rt, const jlt_value *args, size_t count, const char *end) {
    jlt_output *io = count > 1 && args[1].type == rt->output ? args[1].pointer : NULL;
    if (!io && rt->showing)
        jlt_runtime_refuse(rt, NULL, "printing without `io` inside a method of show");
    for (size_t i = 2; io && i < count; i++)
        jlt_value_print(rt, &io->text, args[i]);
    jlt_text text = {0};
    for (size_t i = 1; !io && i < count; i++, text.size = 0) {
        jlt_value_print(rt, &text, args[i]);
        (void)fwrite(jlt_text_end(&text), 1, text.size, rt->out);
    }
    if (io)
        jlt_text_add(rt, &io->text, end, strlen(end));
    else if (fputs(end, rt->out) < 0 || ferror(rt->out))
        jlt_runtime_raise(rt, NULL, "IOError: cannot write the output: %s", strerror(errno));
    return jlt_value_nothing(rt);
}

JLT_BUILTIN(print) {
    return print_then(rt, args, count, "");
}

JLT_BUILTIN(println) {
    return print_then(rt, args, count, "\n");
}

/* Base's show(io, x). For the value that `io` was made for, it hands the work back to its maker. */
JLT_BUILTIN(show) {
    if (args[1].type != rt->output)
        jlt_runtime_refuse(rt, NULL, "an IO of the program's own");
    jlt_output *io = args[1].pointer;
    if (io->subject.type == args[2].type && jlt_value_is_identical(rt, io->subject, args[2]))
        io->subject.type = NULL;
    else
        jlt_value_show(rt, &io->text, args[2]);
    return jlt_value_nothing(rt);
}

JLT_BUILTIN(string) {
    jlt_text text = {.is_string = true};
    for (size_t i = 1; i < count; i++)
        jlt_value_print(rt, &text, args[i]);
    return jlt_value_string(rt, jlt_text_end(&text), text.size);
}

JLT_BUILTIN(string_length) {
    const jlt_string *text = args[1].pointer;
    int64_t length = 0;
    for (size_t i = 0; i < text->size; i++)
        length += (text->bytes[i] & 0xc0) != 0x80;
    return jlt_value_int(rt, length);
}

JLT_BUILTIN(string_compare) {
    const jlt_string *a = args[1].pointer, *b = args[2].pointer;
    int order = memcmp(a->bytes, b->bytes, a->size < b->size ? a->size : b->size);
    return jlt_value_int(rt, order ? order : (int64_t)a->size - (int64_t)b->size);
}

/* Raises the error whose text is the arguments. */
JLT_BUILTIN(raise_error) {
    jlt_text text = {0};
    for (size_t i = 1; i < count; i++) {
        const jlt_type *type = jlt_type_denoted(rt, args[i].type);
        if (type)
            jlt_text_format(rt, &text, "%s", jlt_type_name(rt, type));
        else
            jlt_value_print(rt, &text, args[i]);
    }
    jlt_runtime_raise(rt, NULL, "%s", jlt_text_end(&text));
}

JLT_BUILTIN(exit_program) {
    rt->exit_status = (int)(args[1].bits & 0xff);
    longjmp(*rt->handler, 1);
}

/* ---- @elapsed and @time -------------------------------------------------------------------- */

enum { NOW, COMPILING, COLLECTING, ALLOCATIONS, BYTES, COUNTERS };

static void read_counters(const jlt_runtime *rt, uint64_t *now, const uint64_t *since) {
    const uint64_t values[COUNTERS] = {jlt_runtime_now(), rt->compile_ns, jlt_heap_collection_ns(),
                                       rt->allocations, rt->allocated_bytes};
    for (size_t i = 0; i < COUNTERS; i++)
        now[i] = values[i] - (since ? since[i] : 0);
}

/* No program can look into the result, so it travels as the bytes of a string. */
JLT_BUILTIN(counters) {
    uint64_t *now = jlt_heap_alloc_plain(rt, COUNTERS * sizeof *now);
    jlt_value result = jlt_value_string(rt, (char *)now, 0);
    read_counters(rt, now, NULL);
    return result;
}

static void counters_since(const jlt_runtime *rt, jlt_value start, uint64_t *spent) {
    read_counters(rt, spent, (const void *)((const jlt_string *)start.pointer)->bytes);
}

JLT_BUILTIN(elapsed) {
    uint64_t spent[COUNTERS];
    counters_since(rt, args[1], spent);
    return jlt_value_float(rt, (double)spent[NOW] / 1e9);
}

JLT_BUILTIN(report_time) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    uint64_t spent[COUNTERS];
    counters_since(rt, args[1], spent);
    jlt_text notes = {0};
    double size = (double)spent[BYTES] / 1024;
    size_t unit = 0;
    for (; size >= 1024 && unit < 3; unit++)
        size /= 1024;
    if (spent[ALLOCATIONS])
        jlt_text_format(rt, &notes, ", %" PRIu64 " allocation%s: %s", spent[ALLOCATIONS],
                        spent[ALLOCATIONS] > 1 ? "s" : "",
                        size < 1 ? jlt_heap_format(rt, "%" PRIu64 " bytes", spent[BYTES])
                                 : jlt_heap_format(rt, "%.3f %s", size, units[unit]));
    for (int part = COLLECTING; part >= COMPILING; part--)
        if (spent[part])
            jlt_text_format(rt, &notes, ", %.2f%% %s time",
                            100.0 * (double)spent[part] / (double)spent[NOW],
                            part == COMPILING ? "compilation" : "gc");
    (void)fprintf(rt->out, "%10.6f seconds%s\n", (double)spent[NOW] / 1e9,
                  notes.size ? jlt_heap_format(rt, " (%s)", notes.bytes + 2) : "");
    return args[2];
}

const jlt_builtin jlt_text_builtins[] = {
    {"print", print, jlt_gives_nothing, false, 0},
    {"println", println, jlt_gives_nothing, false, 0},
    {"__show", show, jlt_gives_nothing, false, 0},
    {"__string", string, gives_string, false, 0},
    {"__string_length", string_length, jlt_gives_int, false, 0},
    {"__string_compare", string_compare, jlt_gives_int, false, 0},
    {"__raise", raise_error, jlt_never_returns, false, 0},
    {"__exit", exit_program, jlt_never_returns, false, 0},
    {"__counters", counters, gives_string, false, 0},
    {"__elapsed", elapsed, gives_float, false, 0},
    {"__time", report_time, gives_second, false, 0},
    {0},
};
