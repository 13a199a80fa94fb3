#include "annotate/views.h"

#include "analysis/text_table.h"
#include "jl_timing/bytes.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_NOTES = 5 };

static uint64_t count_unnamed(const jlt_samples *samples, bool in_library) {
    uint64_t count = 0;
    for (size_t i = 0; i < samples->symbol_count; i++) {
        const jlt_sampled_symbol *symbol = &samples->symbols[i];
        if (!symbol->named && (symbol->kind != JLT_KIND_UNACCOUNTED) == in_library)
            count += symbol->samples;
    }
    return count;
}

void jlt_samples_say_total(const jlt_samples *samples, jlt_printer *printer) {
    uint64_t nowhere = count_unnamed(samples, false), unnamed = count_unnamed(samples, true);
    jlt_printer_say(
        printer, "",
        "%s of %s%s%s%s. %s (%s) lie in no library and in no logged code, and %s (%s) in "
        "a library but in none of its symbols.",
        jlt_phrase_count(samples->count, "sample").text, samples->event,
        samples->timed ? ", or " : "", samples->timed ? jlt_figure_time(samples->period).text : "",
        samples->timed ? " of CPU time" : "", jlt_figure_count(nowhere).text,
        jlt_figure_share(nowhere, samples->count).text, jlt_figure_count(unnamed).text,
        jlt_figure_share(unnamed, samples->count).text);
}

/* Returns whether anything was said. */
static bool note_dump(const jlt_dump_file *dump, jlt_printer *printer) {
    const jlt_jitdump *content = &dump->content;
    if (dump->missing)
        jlt_printer_note(printer,
                         "%s is gone, so its code has no names. Put it beside the recording.",
                         dump->path);
    if (content->cut_at)
        jlt_printer_note(printer,
                         "%s is cut short at offset %" PRIu64 ", so code after its first %s has no "
                         "name or an earlier one's. Copy it whole once its process has ended, or "
                         "record again with room on the disk.",
                         dump->path, content->cut_at,
                         jlt_phrase_count(content->function_count, "function").text);
    if (content->bad_line_tables)
        jlt_printer_note(printer, "%s has %s that cannot be read.", basename(dump->path),
                         jlt_phrase_count(content->bad_line_tables, "line table").text);
    return dump->missing || content->cut_at || content->bad_line_tables;
}

static bool has_names_from_a_map(const jlt_samples *samples) {
    for (size_t i = 0; i < samples->symbol_count; i++) {
        const jlt_sampled_symbol *symbol = &samples->symbols[i];
        if (symbol->samples && symbol->kind == JLT_KIND_GENERATED && !symbol->function &&
            !symbol->in_file)
            return true;
    }
    return false;
}

void jlt_samples_note_gaps(const jlt_samples *samples, jlt_printer *printer) {
    const jlt_buffer *all = &samples->processes.all;
    size_t dumps = 0, notes = 0;
    for (size_t i = 0; i < JLT_ITEM_COUNT(*all, jlt_process *); i++)
        for (const jlt_dump_file *dump = JLT_ITEMS(*all, jlt_process *)[i]->dumps; dump;
             dump = dump->next, dumps++)
            notes += notes < MOST_NOTES && note_dump(dump, printer);
    if (notes == MOST_NOTES)
        jlt_printer_note(printer, "Further jitdumps may have such faults too.");
    if (!dumps && count_unnamed(samples, false))
        jlt_printer_note(printer,
                         "No process wrote a jitdump, so generated code has no names. A host "
                         "of jl_timing that logs its code writes one with "
                         "JL_TIMING_PERF=jitdump, and Julia with ENABLE_JITPROFILING=1.");
    if (!dumps && has_names_from_a_map(samples))
        jlt_printer_note(printer, "A perf map has only names. For the lines and instructions of "
                                  "generated code, record with a jitdump.");
    if (samples->lost)
        jlt_printer_note(printer, "perf lost %s. Record with a lower -F or a larger -m.",
                         jlt_phrase_count(samples->lost, "event").text);
    if (samples->other_event)
        jlt_printer_note(printer, "Only %s is counted. Choose another, such as %s, with --event.",
                         samples->event, samples->other_event);
}

void jlt_samples_note_shift(const jlt_samples *samples, jlt_printer *printer) {
    for (size_t i = 0; i < samples->symbol_count; i++) {
        const jlt_sampled_symbol *symbol = &samples->symbols[i];
        if (symbol->dump && symbol->dump->line_shift) {
            jlt_printer_note(printer,
                             "The writer of %s adds 64 to the addresses of lines. That is undone.",
                             basename(symbol->library));
            return;
        }
    }
}
