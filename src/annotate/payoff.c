/* Joins the two halves by name: the code log names a function after its subject's instance. */
#include "annotate/views.h"

#include "analysis/text_table.h"
#include "jl_timing/bytes.h"
#include "jl_timing/names.h"
#include "jl_timing/snapshot.h"

#include <string.h>

typedef struct instance {
    const char *name;
    uint64_t compile_ns, run_ns, chain_ns, samples, bytes;
} instance;

/* The instances that have both code and a compile time. */
typedef struct ledger {
    jlt_names names;
    jlt_buffer buffer;
    instance *instances;
    size_t count;
    uint64_t sample_ns;
    uint64_t codeless, codeless_ns; /* the instances that have only a compile time */
} ledger;

static instance *entry_for(ledger *l, const char *name) {
    jlt_name_set *set = &l->names.of[JLT_SUBJECTS];
    uint32_t id = jlt_name_intern(set, (jlt_name){.parts = {name}});
    if (id > JLT_ITEM_COUNT(l->buffer, instance))
        jlt_put_bytes(&l->buffer, &(instance){.name = jlt_name_get(set, id)->subject.instance},
                      sizeof(instance));
    l->buffer.failed |= !id;
    return l->buffer.failed ? NULL : JLT_ITEMS(l->buffer, instance) + id - 1;
}

static void add_compiles(ledger *l, const jlt_snapshot *compiles) {
    const jlt_names *names = compiles->names;
    JLT_EACH_SUBJECT(&compiles->table, of) {
        instance *entry =
            entry_for(l, jlt_name_get(&names->of[JLT_SUBJECTS], of->subject)->subject.instance);
        if (!entry)
            return;
        JLT_EACH_CELL(of, cell) {
            jlt_row row;
            jlt_cell_read(cell, &row, NULL);
            if (!jlt_zone_is_waiting(jlt_name_get(&names->of[JLT_ZONES], cell->zone)))
                entry->compile_ns += row.self_ns;
        }
    }
}

static void add_code(ledger *l, const jlt_samples *samples, const jlt_jitdump *dump) {
    for (size_t i = 0; i < dump->function_count; i++) {
        const jlt_dumped_function *function = &dump->functions[i];
        instance *entry = entry_for(l, function->name);
        if (!entry)
            return;
        entry->bytes += function->size;
        if (!function->symbol)
            continue;
        const jlt_sampled_symbol *symbol = &samples->symbols[function->symbol - 1];
        entry->samples += symbol->samples;
        entry->run_ns += symbol->period;
        /* One function of an instance may call another, so these cannot be added up. */
        if (symbol->chain_period > entry->chain_ns)
            entry->chain_ns = symbol->chain_period;
        if (entry->run_ns > entry->chain_ns)
            entry->chain_ns = entry->run_ns;
    }
}

/* False when out of memory. Either way the caller closes the ledger. */
static bool open_ledger(ledger *l, const jlt_samples *samples, const jlt_snapshot *compiles) {
    *l = (ledger){.sample_ns = samples->count ? samples->period / samples->count : 0};
    const jlt_buffer *all = &samples->processes.all;
    for (size_t i = 0; i < JLT_ITEM_COUNT(*all, jlt_process *); i++)
        for (const jlt_dump_file *dump = JLT_ITEMS(*all, jlt_process *)[i]->dumps; dump;
             dump = dump->next)
            add_code(l, samples, &dump->content);
    add_compiles(l, compiles);
    if (l->buffer.failed)
        return false;
    l->instances = JLT_ITEMS(l->buffer, instance);
    for (size_t i = 0; i < JLT_ITEM_COUNT(l->buffer, instance); i++) {
        const instance *entry = &l->instances[i];
        if (entry->bytes && entry->compile_ns) {
            l->instances[l->count++] = *entry;
        } else if (entry->compile_ns &&
                   jlt_name_get(&l->names.of[JLT_SUBJECTS], (uint32_t)i + 1)->kind ==
                       JLT_SUBJECT_INSTANCE) {
            l->codeless++;
            l->codeless_ns += entry->compile_ns;
        }
    }
    return true;
}

static void close_ledger(ledger *l) {
    jlt_names_free(&l->names);
    free(l->buffer.data);
}

/* Sampling cannot tell a run time to better than one period. */
static uint64_t loss_of(const ledger *l, const instance *entry) {
    return entry->compile_ns > entry->run_ns + l->sample_ns ? entry->compile_ns - entry->run_ns : 0;
}

static int compare_totals(const void *a, const void *b) {
    const instance *x = a, *y = b;
    int order = JLT_ORDER(y->compile_ns + y->run_ns, x->compile_ns + x->run_ns);
    return order ? order : strcmp(x->name, y->name);
}

static int compare_losses(const void *a, const void *b) {
    const instance *x = a, *y = b;
    int order = JLT_ORDER(y->compile_ns + x->run_ns, x->compile_ns + y->run_ns);
    return order ? order : strcmp(x->name, y->name);
}

static jlt_grid *grid_of(ledger *l, bool has_chains, bool losses, size_t top) {
    const jlt_column columns[] = {
        {"compile_ns", "compile"},
        {"run_ns", "run"},
        {"with_callees_ns", has_chains ? "with callees" : NULL},
        {"samples", "samples"},
        {"bytes", "bytes"},
        {"instance", losses ? "Cost more to compile than they ran" : "Compile time and run time"}};
    if (l->count)
        qsort(l->instances, l->count, sizeof(instance), losses ? compare_losses : compare_totals);
    jlt_grid *grid = jlt_grid_create(columns, sizeof columns / sizeof *columns);
    for (size_t i = 0; i < l->count && jlt_grid_rows(grid) < top; i++) {
        const instance *entry = &l->instances[i];
        if (losses && !loss_of(l, entry))
            continue;
        jlt_grid_time(grid, entry->compile_ns);
        jlt_grid_time(grid, entry->run_ns);
        if (has_chains)
            jlt_grid_time(grid, entry->chain_ns);
        else
            jlt_grid_null(grid);
        jlt_grid_count(grid, entry->samples);
        jlt_grid_count(grid, entry->bytes);
        jlt_grid_text(grid, entry->name);
    }
    return grid;
}

jlt_grid *jlt_payoff_grid(const jlt_samples *samples, const jlt_snapshot *compiles, size_t top) {
    ledger l;
    jlt_grid *grid =
        open_ledger(&l, samples, compiles) ? grid_of(&l, samples->has_chains, false, top) : NULL;
    close_ledger(&l);
    return grid;
}

static void say_losses(const ledger *l, jlt_printer *printer) {
    instance sum = {0};
    size_t count = 0;
    for (size_t i = 0; i < l->count; i++) {
        if (!loss_of(l, &l->instances[i]))
            continue;
        count++;
        sum.compile_ns += l->instances[i].compile_ns;
        sum.run_ns += l->instances[i].run_ns;
    }
    if (!l->count) {
        jlt_printer_note(printer,
                         "No timed instance is in a jitdump, so none has a run time. A host must "
                         "log its code with jlt_code_load. Julia must run under 'jlt record "
                         "--perf', without ENABLE_JITPROFILING=0.");
        return;
    }
    jlt_printer_gap(printer);
    if (count)
        jlt_printer_say(printer, "",
                        "%s of %s cost more to compile than they ran: %s against %s. Code that was "
                        "inlined counts for its caller.",
                        jlt_figure_count(count).text, jlt_phrase_count(l->count, "instance").text,
                        jlt_figure_time(sum.compile_ns).text, jlt_figure_time(sum.run_ns).text);
    else
        jlt_printer_say(printer, "", "No instance cost more to compile than it ran.");
    if (l->codeless)
        jlt_printer_note(
            printer,
            "Not in these tables: %s (%s) with no code in a jitdump, such as those that "
            "were only inferred, only inlined, or saved in a package image.",
            jlt_phrase_count(l->codeless, "instance").text, jlt_figure_time(l->codeless_ns).text);
}

static void note_images(const jlt_samples *samples, jlt_printer *printer) {
    uint64_t ns = 0;
    for (size_t i = 0; i < samples->symbol_count; i++) {
        const jlt_sampled_symbol *symbol = &samples->symbols[i];
        if (symbol->kind != JLT_KIND_GENERATED && strncmp(symbol->name, "julia_", 6) == 0 &&
            strncmp(basename(symbol->library), "libjulia", 8) != 0)
            ns += symbol->period;
    }
    if (ns)
        jlt_printer_note(printer,
                         "%s ran in Julia's system image and package images. That is the run time "
                         "of no instance here.",
                         jlt_figure_time(ns).text);
}

void jlt_payoff_print(const jlt_samples *samples, const jlt_snapshot *compiles, size_t top,
                      jlt_printer *printer) {
    ledger l;
    if (open_ledger(&l, samples, compiles)) {
        jlt_printer_table(printer, "instances", grid_of(&l, samples->has_chains, false, top));
        jlt_printer_table(printer, "losses", grid_of(&l, samples->has_chains, true, top));
        say_losses(&l, printer);
        note_images(samples, printer);
    } else {
        printer->failed = true;
    }
    close_ledger(&l);
}
