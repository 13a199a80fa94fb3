#include "analysis/comment.h"

#include "analysis/markdown.h"
#include "analysis/tee.h"

#include <ctype.h>
#include <string.h>

enum { OPEN_TABLES = 2, MOST_NOTES = 20 };

/* The first three go to the top, in this order. */
typedef enum block_kind { HEADLINE, NOTES, FINDING, PARAGRAPH, TABLE, VERBATIM } block_kind;

typedef struct block {
    block_kind kind;
    char *text; /* of a table, its title if it is folded */
    jlt_grid *grid;
} block;

struct jlt_comment {
    size_t most_bytes, tables;
    jlt_tee notes, verbatim;
    jlt_buffer blocks;
    bool has_headline, failed;
};

jlt_comment *jlt_comment_create(size_t most_bytes, FILE *aside) {
    jlt_comment *comment = calloc(1, sizeof *comment);
    if (!comment)
        return NULL;
    comment->most_bytes = most_bytes;
    if (jlt_tee_open(&comment->notes, aside) && jlt_tee_open(&comment->verbatim, NULL))
        return comment;
    jlt_tee_close(&comment->notes);
    free(comment);
    return NULL;
}

FILE *jlt_comment_notes(jlt_comment *comment) {
    return comment->notes.stream;
}

FILE *jlt_comment_verbatim(jlt_comment *comment) {
    return comment->verbatim.stream;
}

static void keep(jlt_comment *comment, block next) {
    bool whole = next.kind == TABLE ? !jlt_grid_failed(next.grid) : next.text != NULL;
    bool empty = !whole || (next.kind == TABLE ? !jlt_grid_rows(next.grid)
                                               : !next.text[strspn(next.text, " \n")]);
    if (!empty)
        jlt_put_bytes(&comment->blocks, &next, sizeof next);
    comment->failed |= !whole || comment->blocks.failed;
    if (empty || comment->blocks.failed) {
        free(next.text);
        jlt_grid_free(next.grid);
    }
}

/* A lone line that comes before all else is the headline, such as a name that must not wrap. */
static void keep_verbatim(jlt_comment *comment) {
    char *text = jlt_tee_take(&comment->verbatim), *end = text ? strchr(text, '\n') : NULL;
    bool is_headline = !comment->blocks.size && end && end > text && !end[strspn(end, "\n")];
    if (is_headline)
        *end = '\0';
    comment->has_headline |= is_headline;
    keep(comment, (block){is_headline ? HEADLINE : VERBATIM, .text = text});
}

static void add(jlt_comment *comment, block next) {
    keep_verbatim(comment);
    keep(comment, next);
}

void jlt_comment_paragraph(jlt_comment *comment, const char *lead, const char *text) {
    char *whole;
    if (asprintf(&whole, "%s%s", lead, text) < 0)
        whole = NULL;
    bool is_headline = !comment->has_headline && !*lead;
    comment->has_headline |= is_headline;
    add(comment, (block){is_headline ? HEADLINE : PARAGRAPH, .text = whole});
}

void jlt_comment_finding(jlt_comment *comment, const char *text) {
    add(comment, (block){FINDING, .text = strdup(text)});
}

void jlt_comment_folded_table(jlt_comment *comment, const char *title, jlt_grid *grid) {
    block table = {TABLE, strdup(title), grid};
    comment->failed |= !table.text;
    add(comment, table);
}

/* A table for a terminal has its title over the names, and that heading alone has a capital. */
static const char *title_of(const jlt_grid *grid) {
    const char *title = "Table";
    for (size_t c = 0; c < jlt_grid_columns(grid); c++) {
        const char *heading = jlt_grid_column(grid, c).heading;
        if (heading && isupper((unsigned char)heading[0]) && islower((unsigned char)heading[1]))
            return heading;
        title = heading && *heading ? heading : title;
    }
    return title;
}

void jlt_comment_table(jlt_comment *comment, jlt_grid *grid) {
    if (!jlt_grid_failed(grid) && jlt_grid_rows(grid) && comment->tables++ >= OPEN_TABLES)
        jlt_comment_folded_table(comment, title_of(grid), grid);
    else
        add(comment, (block){TABLE, .grid = grid});
}

static bool put_notes(const char *text, size_t most, FILE *out) {
    char *copy = strdup(text), *rest = copy;
    bool whole = copy;
    size_t count = 0;
    most = most < MOST_NOTES ? most : MOST_NOTES;
    fputs("> [!WARNING]\n", out);
    for (const char *note; (note = jlt_tee_next_note(&rest));) {
        if (count++ >= most)
            continue;
        fputs("> - ", out);
        whole &= jlt_markdown_sentence(note, out);
        fputc('\n', out);
    }
    if (count > most)
        fprintf(out, "> - and %zu more, on standard error\n", count - most);
    free(copy);
    return whole;
}

static bool put_block(const block *each, size_t most_rows, FILE *out) {
    if (each->kind == NOTES)
        return put_notes(each->text, most_rows, out);
    bool whole = true, folded = each->kind >= TABLE && each->text;
    if (folded) {
        fputs("<details><summary>", out);
        whole = jlt_markdown_html_text(each->kind == TABLE ? each->text : "Details", out);
        fputs("</summary>\n\n", out);
    }
    if (each->kind == TABLE) {
        whole &= jlt_markdown_table(each->grid, most_rows, out);
    } else if (each->kind == VERBATIM) {
        whole &= jlt_markdown_lines(each->text + strspn(each->text, "\n"), most_rows, out);
    } else {
        fputs(each->kind == HEADLINE ? "#### " : each->kind == FINDING ? "- " : "", out);
        whole &= jlt_markdown_sentence(each->text, out);
        fputc('\n', out);
    }
    fputs(folded ? "\n</details>\n" : "", out);
    return whole;
}

typedef struct draft {
    char *text; /* NULL when out of memory */
    size_t size;
    size_t fitting; /* the end of the last block that leaves room for CUT */
} draft;

#define CUT "\n*The rest is left out to fit a comment.*\n"

static draft write_draft(const jlt_comment *comment, size_t most_rows) {
    draft d = {0};
    FILE *out = open_memstream(&d.text, &d.size);
    bool whole = out;
    const block *blocks = JLT_ITEMS(comment->blocks, block);
    for (block_kind rank = HEADLINE; whole && rank <= PARAGRAPH; rank++) {
        for (size_t i = 0; i < JLT_ITEM_COUNT(comment->blocks, block); i++) {
            if ((blocks[i].kind < PARAGRAPH ? blocks[i].kind : PARAGRAPH) != rank ||
                d.size > comment->most_bytes)
                continue;
            fputs(d.size ? "\n" : "", out);
            whole &= put_block(&blocks[i], most_rows, out) && fflush(out) == 0;
            d.fitting = d.size + strlen(CUT) <= comment->most_bytes ? d.size : d.fitting;
        }
    }
    if (out && fclose(out) == 0 && whole)
        return d;
    free(d.text);
    return (draft){0};
}

static bool print(const jlt_comment *comment, FILE *out) {
    enum { SHORTEST_ROW = 4, FEWEST_ROWS = 3 };
    for (size_t rows = comment->most_bytes / SHORTEST_ROW;; rows -= rows / 4) {
        draft d = write_draft(comment, rows);
        if (!d.text)
            return false;
        bool fits = d.size <= comment->most_bytes, done = fits || rows <= FEWEST_ROWS;
        if (done) {
            fwrite(d.text, 1, fits ? d.size : d.fitting, out);
            fputs(fits ? "" : CUT, out);
        }
        free(d.text);
        if (done)
            return true;
    }
}

int jlt_comment_end(jlt_comment *comment, FILE *out) {
    keep_verbatim(comment);
    if (comment->blocks.size)
        keep(comment, (block){NOTES, .text = jlt_tee_take(&comment->notes)});
    bool whole = !comment->failed && (!comment->blocks.size || print(comment, out));
    block *blocks = JLT_ITEMS(comment->blocks, block);
    for (size_t i = 0; i < JLT_ITEM_COUNT(comment->blocks, block); i++) {
        free(blocks[i].text);
        jlt_grid_free(blocks[i].grid);
    }
    free(blocks);
    jlt_tee_close(&comment->notes);
    jlt_tee_close(&comment->verbatim);
    free(comment);
    return whole ? 0 : ENOMEM;
}
