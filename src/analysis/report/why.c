#include "analysis/build/build.h"
#include "analysis/report/build_report.h"
#include "analysis/report/chain.h"
#include "analysis/report/lookup.h"
#include "analysis/report/rankings.h"
#include "analysis/report/report.h"
#include "analysis/text_table.h"

#include <string.h>

enum { USUAL_ROWS = 8, CHAIN_ROWS = 20 };

typedef struct question {
    const jlt_view *view;
    const char *name;
    /* A method that is defined again gives one name several subjects. */
    bool *is_asked;
    jlt_subject costliest;
    uint64_t self_ns, with_callees_ns;
    size_t top;
    jlt_printer *printer;
} question;

static void find_subjects(question *q) {
    const jlt_sum_list *instances = &q->view->rollup.by[JLT_BY_INSTANCE];
    uint64_t most = 0;
    for (const jlt_sum *sum = instances->items; sum < instances->items + instances->count; sum++) {
        if (strcmp(jlt_view_instance(q->view, sum->subject), q->name) != 0)
            continue;
        q->is_asked[sum->subject] = true;
        q->self_ns += sum->self_ns;
        q->with_callees_ns += sum->total_ns;
        if (sum->self_ns >= most) {
            most = sum->self_ns;
            q->costliest = sum->subject;
        }
    }
}

static void print_heading(const question *q) {
    const jlt_rollup *rollup = &q->view->rollup;
    const jlt_name *name = jlt_rollup_subject(rollup, q->costliest);
    if (q->printer->format == JLT_FORMAT_TEXT) {
        jlt_text_print(q->name, 10 * jlt_text_width(q->printer->out), q->printer->out);
        fputc('\n', q->printer->out);
    }
    const char *file = name->subject.file;
    if (name->line > 0)
        jlt_printer_say(q->printer, "  ", "Defined at %.1000s:%d.", file, name->line);
    else if (*jlt_phrase_place(name->subject.file, 0).text)
        jlt_printer_say(q->printer, "  ", "Defined in %.1000s.", file);
    if (q->view->packages[q->costliest] && name->kind != JLT_SUBJECT_PACKAGE)
        jlt_printer_say(q->printer, "  ", "It belongs to %s.",
                        jlt_phrase_name(q->view->packages[q->costliest]).text);
    bool callees = q->with_callees_ns > q->self_ns + q->self_ns / 100;
    jlt_printer_say(q->printer, "  ", "Takes %s (%s)%s%s%s.", jlt_figure_time(q->self_ns).text,
                    jlt_figure_share(q->self_ns, rollup->whole_ns).text, callees ? ", and " : "",
                    callees ? jlt_figure_time(q->with_callees_ns).text : "",
                    callees ? " with its callees" : "");
    const jlt_sum_list *methods = &rollup->by[JLT_BY_METHOD];
    for (const jlt_sum *sum = methods->items; sum < methods->items + methods->count; sum++)
        if (sum->instances > 1 &&
            strcmp(jlt_sum_name(rollup, sum, JLT_BY_METHOD), name->subject.method) == 0)
            jlt_printer_say(q->printer, "  ", "One of %s specialisations of %s, which take %s%s.",
                            jlt_figure_count(sum->instances).text,
                            jlt_phrase_name(name->subject.method).text,
                            jlt_figure_time(sum->total_ns ? sum->total_ns : sum->self_ns).text,
                            sum->total_ns > sum->self_ns ? " with their callees" : "");
}

static void add_if(jlt_grid *grid, bool known, void (*add)(jlt_grid *, uint64_t), uint64_t value) {
    if (known)
        add(grid, value);
    else
        jlt_grid_null(grid);
}

static void add_compile(jlt_grid *grid, const jlt_view *view, const jlt_profile_compile *compile) {
    add_if(grid, compile->timed, jlt_grid_time, compile->duration);
    add_if(grid, compile->has_ir_size, jlt_grid_count, compile->ir_before);
    add_if(grid, compile->has_ir_size, jlt_grid_count, compile->ir_after);
    jlt_grid_text(grid, jlt_reason_text(compile->reason));
    jlt_grid_text(grid, jlt_view_instance(view, compile->trigger));
    jlt_grid_text(grid, compile->has_cause ? compile->file : "");
    add_if(grid, compile->line > 0, jlt_grid_count, (uint64_t)compile->line);
    jlt_grid_text(grid, compile->has_cause ? compile->detail : "");
}

static void say_compile(const question *q, const jlt_profile_compile *compile) {
    char size[128] = "";
    if (compile->has_ir_size)
        snprintf(size, sizeof size, " IR: %s instructions, %s after optimisation.",
                 jlt_figure_count(compile->ir_before).text,
                 jlt_figure_count(compile->ir_after).text);
    jlt_phrase place = jlt_phrase_place(compile->has_cause ? compile->file : "", compile->line);
    const char *detail = compile->has_cause ? compile->detail : "";
    const char *joint = compile->reason == JLT_REASON_INVALIDATED ? " by " : " ";
    /* A build's compilers give no reasons. */
    if (q->view->build && !compile->has_cause) {
        jlt_printer_say(q->printer, "  * ", "Compiled%s%s.%s", compile->timed ? " in " : "",
                        compile->timed ? jlt_figure_time(compile->duration).text : "", size);
        return;
    }
    jlt_printer_say(q->printer, "  * ", "Compiled%s%s. Reason: %s%s%.300s%s%s%s%s.%s",
                    compile->timed ? " in " : "",
                    compile->timed ? jlt_figure_time(compile->duration).text : "",
                    jlt_reason_text(compile->reason), *detail ? joint : "", detail,
                    !compile->trigger                        ? ""
                    : compile->reason == JLT_REASON_DISPATCH ? ", called by "
                                                             : ", needed by ",
                    jlt_phrase_name(jlt_view_instance(q->view, compile->trigger)).text,
                    *place.text ? ", at " : "", place.text, size);
}

typedef struct compile_list {
    const question *q;
    jlt_grid *grid;
    size_t count;
} compile_list;

static void list_compile(const jlt_profile_compile *compile, void *context) {
    compile_list *list = context;
    const question *q = list->q;
    if (!q->is_asked[compile->subject])
        return;
    if (list->count++ == 0)
        jlt_printer_gap(q->printer);
    if (q->printer->format == JLT_FORMAT_JSON)
        add_compile(list->grid, q->view, compile);
    else if (list->count <= q->top)
        say_compile(q, compile);
}

static void print_compiles(const question *q) {
    static const jlt_column columns[] = {
        {"duration_ns", NULL}, {"ir_before", NULL}, {"ir_after", NULL}, {"reason", NULL},
        {"trigger", NULL},     {"file", NULL},      {"line", NULL},     {"detail", NULL}};
    const jlt_dataset *dataset = q->view->dataset;
    jlt_grid *grid = jlt_grid_create(columns, sizeof columns / sizeof *columns);
    compile_list list = {q, grid, 0};
    for (const jlt_run *run = dataset->runs; run < dataset->runs + dataset->run_count; run++)
        q->printer->failed |= !jlt_compiles_each(&run->profile.compiles, list_compile, &list);
    size_t count = list.count;
    if (count > q->top)
        jlt_printer_say(q->printer, "  * ", "And %s.",
                        jlt_phrase_count(count - q->top, "more compile").text);
    if (!count && !jlt_dataset_find(dataset, JLT_INPUT_TRACE) && q->view->rollup.nesting &&
        jlt_sum_is_instance(&q->view->rollup, &(jlt_sum){.subject = q->costliest}))
        jlt_printer_say(q->printer, "  ",
                        "It has no compile of its own on record, as when it is only "
                        "inferred or inlined.");
    if (!count && q->view->invalidated_by[q->costliest])
        jlt_printer_say(q->printer, "  ", "It was inferred again, invalidated by %.300s.",
                        q->view->invalidated_by[q->costliest]);
    jlt_printer_table(q->printer, "compiles", grid);
}

static void say_own_code(const question *q) {
    const char *own_code = jlt_chain_own_code(q->view, q->costliest);
    if (own_code)
        jlt_printer_say(q->printer, "  ", "In your own code, it was reached from %.1000s.",
                        own_code);
}

static void print_code(const question *q) {
    static const jlt_column columns[] = {{"bytes", NULL}};
    const jlt_dataset *dataset = q->view->dataset;
    jlt_grid *grid = jlt_grid_create(columns, 1);
    uint64_t bytes = 0, loads = 0;
    for (const jlt_run *run = dataset->runs; run < dataset->runs + dataset->run_count; run++)
        for (size_t i = 0; i < run->profile.code_count; i++) {
            if (!q->is_asked[run->profile.code[i].subject])
                continue;
            bytes += run->profile.code[i].size;
            loads++;
            if (q->printer->format == JLT_FORMAT_JSON)
                jlt_grid_count(grid, run->profile.code[i].size);
        }
    if (loads)
        jlt_printer_say(q->printer, "  ", "Machine code: %s%s%s.",
                        jlt_phrase_count(bytes, "byte").text, loads > 1 ? " in " : "",
                        loads > 1 ? jlt_phrase_count(loads, "function").text : "");
    jlt_printer_table(q->printer, "code", grid);
}

/* Cells of the instance, merged by zone or by subsystem. */
static jlt_grid *breakdown(const question *q, jlt_group by, bool only_passes, size_t top) {
    const jlt_rollup *rollup = &q->view->rollup;
    jlt_rollup own = {.snapshot = rollup->snapshot, .only = q->is_asked};
    jlt_ranking_options table = {.by = by,
                                 .top = top,
                                 .title = by == JLT_BY_PASS ? "Its passes" : "Its phases",
                                 .focused = only_passes,
                                 .whole_ns = q->self_ns};
    jlt_grid *grid = jlt_rollup_take(&own) ? jlt_ranking_grid(&own, own.by[by], &table) : NULL;
    jlt_rollup_clear(&own);
    return grid;
}

static jlt_grid *callees(const question *q) {
    const jlt_rollup *rollup = &q->view->rollup;
    jlt_buffer found = {0};
    for (size_t i = 0; i < rollup->by[JLT_BY_INSTANCE].count; i++) {
        const jlt_sum *sum = &rollup->by[JLT_BY_INSTANCE].items[i];
        if (q->is_asked[jlt_view_parent(q->view, sum->subject)] &&
            jlt_subject_is_code(jlt_rollup_subject(rollup, sum->subject)->kind))
            jlt_put_bytes(&found, sum, sizeof *sum);
    }
    jlt_ranking_options table = {.by = JLT_BY_INSTANCE,
                                 .order = JLT_ORDER_TOTAL,
                                 .top = q->top,
                                 .title = "Callees that it was the first to need",
                                 .callees = true,
                                 .whole_ns = rollup->whole_ns};
    jlt_grid *grid =
        found.failed ? NULL : jlt_ranking_grid(rollup, jlt_sum_list_of(&found), &table);
    free(found.data);
    return grid;
}

/* The direct callees can be cheap, and hide what lies below them. */
static jlt_grid *pulled_in(const question *q) {
    const jlt_rollup *rollup = &q->view->rollup;
    jlt_ranking_options table = {.by = JLT_BY_METHOD,
                                 .top = q->top,
                                 .title = "All that it pulled in, by method",
                                 .whole_ns = rollup->whole_ns};
    jlt_sum_list methods;
    jlt_grid *grid = jlt_view_pulled_in(q->view, q->name, &methods)
                         ? jlt_ranking_grid(rollup, methods, &table)
                         : NULL;
    free(methods.items);
    return grid;
}

static void print_answer(const question *q, size_t chain_rows) {
    jlt_printer *printer = q->printer;
    if (printer->format == JLT_FORMAT_CSV) {
        jlt_printer_table(printer, NULL, breakdown(q, JLT_BY_PASS, false, SIZE_MAX));
        return;
    }
    /* All of a header's chains say more than the first, and than what it was the first to need. */
    if (jlt_build_print_header(q->view, q->costliest, q->top, printer) &&
        printer->format == JLT_FORMAT_TEXT)
        return;
    print_heading(q);
    print_compiles(q);
    say_own_code(q);
    print_code(q);
    bool nests = q->view->rollup.nesting;
    jlt_grid *chain = nests ? jlt_chain_grid(q->view, q->costliest, chain_rows) : NULL;
    if (nests && (printer->format == JLT_FORMAT_JSON || jlt_grid_rows(chain) != 1))
        jlt_printer_table(printer, "chain", chain);
    else
        jlt_grid_free(chain);
    jlt_printer_table(printer, "phases", breakdown(q, JLT_BY_SUBSYSTEM, false, SIZE_MAX));
    jlt_printer_table(printer, "passes", breakdown(q, JLT_BY_PASS, true, q->top));
    if (nests) {
        jlt_printer_table(printer, "callees", callees(q));
        jlt_printer_table(printer, "pulled_in", pulled_in(q));
    }
    jlt_view_note_nesting(q->view, printer);
    if (nests && jlt_dataset_find(q->view->dataset, JLT_INPUT_TRACE))
        jlt_printer_note(printer, "A clang trace has no causes. The chain is the nesting of the "
                                  "instance's first event.");
}

/* The view holds only the units that were named. */
static void print_units(const jlt_view *view, size_t top, jlt_printer *printer) {
    const jlt_rollup *rollup = &view->rollup;
    const jlt_build *build = view->build;
    jlt_ranking_options passes = {
        .by = JLT_BY_PASS, .top = SIZE_MAX, .title = "Its passes", .whole_ns = rollup->whole_ns};
    if (printer->format == JLT_FORMAT_CSV) {
        jlt_printer_table(printer, NULL,
                          jlt_ranking_grid(rollup, rollup->by[JLT_BY_PASS], &passes));
        return;
    }
    jlt_ranking_options phases = passes;
    phases.by = JLT_BY_SUBSYSTEM;
    phases.title = "Its phases";
    passes.top = top;
    passes.focused = true;
    if (build->file_count == 1)
        jlt_printer_say(printer, "", "%.1000s", build->files->name);
    else
        jlt_printer_say(printer, "", "%s", jlt_phrase_count(build->file_count, "file").text);
    jlt_printer_say(printer, "  ", "Takes %s (%s). The shares below are of that.",
                    jlt_figure_time(rollup->whole_ns).text,
                    jlt_figure_share(rollup->whole_ns, build->whole_ns).text);
    jlt_build_print_tables(view, top, printer);
    jlt_ranking_options methods = {.by = JLT_BY_METHOD,
                                   .top = top,
                                   .focused = true,
                                   .outside = true,
                                   .whole_ns = rollup->whole_ns};
    jlt_printer_table(printer, "methods",
                      jlt_ranking_grid(rollup, rollup->by[JLT_BY_METHOD], &methods));
    jlt_printer_table(printer, "phases",
                      jlt_ranking_grid(rollup, rollup->by[JLT_BY_SUBSYSTEM], &phases));
    jlt_printer_table(printer, "passes",
                      jlt_ranking_grid(rollup, rollup->by[JLT_BY_PASS], &passes));
    jlt_view_note_nesting(view, printer);
}

bool jlt_why_print(const jlt_view *view, const char *instance, size_t top, jlt_printer *printer) {
    bool text = printer->format == JLT_FORMAT_TEXT;
    if (view->build && view->build->chosen) {
        print_units(view, top ? top : text ? USUAL_ROWS : SIZE_MAX, printer);
        return true;
    }
    /* A template's instantiation has little time of its own, and its table ranks by the whole. */
    jlt_order order = view->build ? JLT_ORDER_TOTAL : JLT_ORDER_SELF;
    jlt_subject file = view->build ? jlt_build_find(view->build, instance) : JLT_NO_SUBJECT;
    instance = file ? jlt_view_instance(view, file) : instance;
    question q = {
        .view = view,
        .name = jlt_lookup_ordered(&view->rollup, JLT_BY_INSTANCE, order, instance, printer->aside),
        .top = text ? USUAL_ROWS : SIZE_MAX,
        .printer = printer};
    if (!q.name)
        return false;
    q.top = top ? top : q.top;
    q.is_asked = calloc((size_t)jlt_name_count(&view->dataset->names.of[JLT_SUBJECTS]) + 1, 1);
    printer->failed |= !q.is_asked;
    if (q.is_asked) {
        find_subjects(&q);
        print_answer(&q, q.top > CHAIN_ROWS ? q.top : CHAIN_ROWS);
    }
    free(q.is_asked);
    return true;
}
