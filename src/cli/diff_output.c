#include "cli/diff_output.h"

#include "analysis/comment.h"
#include "analysis/export/diff_page.h"
#include "analysis/tee.h"
#include "analysis/terminal_guard.h"
#include "cli/cli.h"
#include "cli/output.h"

#include <signal.h>
#include <string.h>

static const jlt_diff_result *result_of(const cli_diff_request *r) {
    return r->in.comparison.results[r->in.comparison.by];
}

static void print_caveats(const cli_diff_request *r, FILE *out) {
    const jlt_diff_result *result = result_of(r);
    if (result->runs[JLT_OLD] > 1 && result->runs[JLT_NEW] > 1)
        return;
    for (jlt_side side = JLT_OLD; side <= JLT_NEW; side++)
        if (result->runs[side] == 1 && r->in.files[side] > 1)
            fprintf(out, "The %zu %s files were added up as one run.\n", r->in.files[side],
                    side == JLT_OLD ? "old" : "new");
    fputs("With one run on a side, jlt cannot tell change from noise.\n", out);
    if (!r->markdown && !r->html)
        fputs("Give several runs of each:\n  jlt diff OLD1 OLD2 OLD3 --vs NEW1 NEW2 NEW3\n", out);
}

static void print_over(const cli_diff_request *r, FILE *out) {
    size_t over = jlt_diff_count_over(result_of(r), &r->view);
    if (over)
        fprintf(out, "%zu %s by more than the threshold of %s%s.\n", over,
                over == 1 ? "figure grew" : "figures grew", r->threshold,
                r->view.format == JLT_FORMAT_TEXT ? " (!)" : "");
}

#define INCOMPLETE "An input is incomplete, so these changes may not be real.\n"

static bool print_table(const cli_diff_request *r, FILE *out) {
    bool text = r->view.format == JLT_FORMAT_TEXT;
    jlt_grid *grid = jlt_diff_grid(result_of(r), &r->view);
    bool whole = jlt_grid_print(grid, r->view.format, out) == 0;
    jlt_grid_free(grid);
    if (!whole)
        return false;
    if (text) {
        fputc('\n', out);
        jlt_diff_print_counts(result_of(r), out);
    }
    fflush(out);
    print_caveats(r, text ? out : stderr);
    print_over(r, text ? out : stderr);
    fputs(text && !r->in.whole && !r->threshold ? INCOMPLETE : "", out);
    return true;
}

/* The lines that a comment and a page open with. NULL when out of memory. */
static char *verdict_of(const cli_diff_request *r, jlt_tee *scratch) {
    FILE *out = scratch->stream;
    jlt_diff_print_verdict(result_of(r), out);
    fputs(r->in.whole ? "\n" : "\n" INCOMPLETE, out);
    print_over(r, out);
    if (r->threshold && r->in.whole && !jlt_diff_count_over(result_of(r), &r->view))
        fprintf(out, "No figure grew by more than the threshold of %s.\n", r->threshold);
    print_caveats(r, out);
    return jlt_tee_take(scratch);
}

static bool fill_comment(const cli_diff_request *r, jlt_comment *comment, jlt_tee *scratch) {
    char *verdict = verdict_of(r, scratch), *rest = verdict;
    for (const char *line; (line = jlt_tee_next_note(&rest));)
        jlt_comment_paragraph(comment, "", line);
    jlt_comment_table(comment, jlt_diff_grid(result_of(r), &r->view));
    jlt_diff_print_counts(result_of(r), scratch->stream);
    char *counts = rest = jlt_tee_take(scratch);
    for (const char *line; (line = jlt_tee_next_note(&rest));)
        jlt_comment_paragraph(comment, "", line);
    bool whole = verdict && counts;
    free(verdict);
    free(counts);
    return whole;
}

static int write_comment(cli_diff_request *r, jlt_tee *scratch, FILE *out) {
    jlt_comment *comment =
        jlt_comment_create(r->view.top == SIZE_MAX ? SIZE_MAX : JLT_COMMENT_LIMIT, stderr);
    if (!comment)
        return cli_error("%s", strerror(ENOMEM));
    r->in.notes = jlt_comment_notes(comment);
    int status = cli_diff_read(&r->in);
    bool whole = status != CLI_OK || fill_comment(r, comment, scratch);
    whole &= jlt_comment_end(comment, out) == 0;
    return whole ? status : cli_error("%s", strerror(ENOMEM));
}

static int write_page(cli_diff_request *r, jlt_tee *scratch, FILE *out) {
    jlt_tee notes;
    if (!jlt_tee_open(&notes, stderr))
        return cli_error("%s", strerror(ENOMEM));
    r->in.notes = notes.stream;
    r->in.comparison.every_view = true;
    int status = cli_diff_read(&r->in);
    if (status == CLI_OK) {
        jlt_diff_page page = {&r->in.comparison, &r->view, verdict_of(r, scratch),
                              jlt_tee_take(&notes)};
        FILE *guard = jlt_terminal_guard_open(out);
        if (!page.verdict || !page.notes || !guard || !jlt_diff_page_write(&page, guard))
            status = cli_error("%s", strerror(ENOMEM));
        jlt_terminal_guard_close(guard, out);
        free(page.verdict);
        free(page.notes);
    }
    jlt_tee_close(&notes);
    return status;
}

static int write_comparison(cli_diff_request *r, FILE *out) {
    if (!r->markdown && !r->html) {
        int status = cli_diff_read(&r->in);
        return status != CLI_OK || print_table(r, out) ? status : cli_error("%s", strerror(ENOMEM));
    }
    jlt_tee scratch;
    if (!jlt_tee_open(&scratch, NULL))
        return cli_error("%s", strerror(ENOMEM));
    int status = (r->html ? write_page : write_comment)(r, &scratch, out);
    jlt_tee_close(&scratch);
    return status;
}

static int write_file(cli_diff_request *r) {
    signal(SIGXFSZ, SIG_IGN); /* past a file size limit, let the write fail and say so */
    jlt_output output;
    int status =
        cli_output_open(&output, r->output, JLT_CONTENT_OTHER,
                        r->in.counts[JLT_OLD] + r->in.counts[JLT_NEW], r->in.paths[JLT_OLD]);
    return status == CLI_OK
               ? cli_output_close(&output, r->output, write_comparison(r, output.stream))
               : status;
}

static int judge(const cli_diff_request *r) {
    if (!r->in.whole && r->threshold)
        return cli_error("a threshold needs whole runs, and an input is incomplete");
    return jlt_diff_count_over(result_of(r), &r->view) ? CLI_OVER_LIMIT : CLI_OK;
}

int cli_diff_answer(cli_diff_request *r) {
    int status = r->output ? write_file(r) : write_comparison(r, stdout);
    if (status == CLI_OK)
        status = judge(r);
    jlt_comparison_clear(&r->in.comparison);
    return status;
}
