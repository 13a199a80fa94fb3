#include "analysis/report/lookup.h"

#include "analysis/report/printer.h"
#include "analysis/text_table.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

enum { MOST_CANDIDATES = 10, MOST_SUGGESTIONS = 5, COMPARED_WANTED = 48, COMPARED_NAME = 160 };

bool jlt_name_contains(const char *name, const char *part) {
    for (const char *gap; name && (gap = strstr(part, "...")); part = gap + strlen("...")) {
        char *piece = strndup(part, (size_t)(gap - part));
        name = piece ? strcasestr(name, piece) : NULL;
        name = name ? name + (gap - part) : NULL;
        free(piece);
    }
    return name && strcasestr(name, part);
}

const char *jlt_sum_name(const jlt_rollup *rollup, const jlt_sum *sum, jlt_group by) {
    const jlt_name *subject = jlt_rollup_subject(rollup, sum->subject);
    if (by == JLT_BY_PASS)
        return jlt_rollup_zone(rollup, sum->zone)->zone.name;
    return by == JLT_BY_METHOD ? subject->subject.method : subject->subject.instance;
}

/* Julia prints an argument as ::Int64. */
static bool is_ignored(const char *text, size_t at) {
    size_t before = at;
    while (text[at] == ':' && before > 0 && at - before < 2 && text[before - 1] == ':')
        before--;
    return text[at] == ' ' || (text[at] == ':' && before > 0 && strchr("(, ", text[before - 1]));
}

static size_t trim(const char *text, size_t length) {
    while (length > 0 && is_ignored(text, length - 1))
        length--;
    return length;
}

/* Is `wanted` the name, or the name without its module, namespace or folder? */
static bool is_short_for(const char *name, const char *wanted) {
    size_t n = trim(name, strlen(name)), w = trim(wanted, strlen(wanted));
    for (; n > 0 && w > 0; n = trim(name, n - 1), w = trim(wanted, w - 1))
        if (tolower((unsigned char)name[n - 1]) != tolower((unsigned char)wanted[w - 1]))
            return false;
    return w == 0 && (n == 0 || strchr(".:/", name[n - 1]));
}

/* From best to worst. A misspelling is NEAR plus the number of edits. */
enum { EXACT, SHORT, ITS_METHOD, PART, NEAR, UNLIKE = INT_MAX };

static int fit(const jlt_rollup *rollup, const jlt_sum *sum, jlt_group by, const char *wanted) {
    const char *name = jlt_sum_name(rollup, sum, by);
    if (strcmp(name, wanted) == 0)
        return EXACT;
    if (is_short_for(name, wanted))
        return SHORT;
    if (by == JLT_BY_INSTANCE && is_short_for(jlt_sum_name(rollup, sum, JLT_BY_METHOD), wanted))
        return ITS_METHOD;
    /* Without its suffix, as in `opt -passes=gvn`. */
    size_t length = strlen(wanted);
    if (by == JLT_BY_PASS && strncasecmp(name, wanted, length) == 0 &&
        strcmp(name + length, "Pass") == 0)
        return SHORT;
    return jlt_name_contains(name, wanted) ? PART : UNLIKE;
}

static int least(int a, int b) {
    return a < b ? a : b;
}

/* The fewest edits that make the start of `wanted` a part of the start of the name (Sellers). */
static int nearness(const jlt_rollup *rollup, const jlt_sum *sum, jlt_group by,
                    const char *wanted) {
    /* Without arguments it is the method that was misspelt, not a type in some signature. */
    bool bare = by == JLT_BY_INSTANCE && !strpbrk(wanted, "(<");
    const char *name = jlt_sum_name(rollup, sum, bare ? JLT_BY_METHOD : by);
    int length = (int)strnlen(wanted, COMPARED_WANTED), edits[COMPARED_WANTED + 1], best = length;
    for (int w = 0; w <= length; w++)
        edits[w] = w;
    for (int n = 0; n < COMPARED_NAME && name[n]; n++) {
        for (int w = 1, diagonal = 0; w <= length; w++) {
            bool same = tolower((unsigned char)name[n]) == tolower((unsigned char)wanted[w - 1]);
            int replaced = diagonal + !same;
            diagonal = edits[w];
            edits[w] = least(replaced, least(edits[w], edits[w - 1]) + 1);
        }
        best = least(best, edits[length]);
    }
    return best <= (length + 1) / 3 ? NEAR + best : UNLIKE;
}

typedef int scorer(const jlt_rollup *, const jlt_sum *, jlt_group, const char *wanted);

static void collect_best(const jlt_rollup *rollup, jlt_group by, const char *wanted, scorer *score,
                         jlt_sum_list *found) {
    int best = UNLIKE;
    for (size_t i = 0; i < rollup->by[by].count; i++) {
        const jlt_sum *sum = &rollup->by[by].items[i];
        int each = *jlt_sum_name(rollup, sum, by) ? score(rollup, sum, by, wanted) : UNLIKE;
        if (each == UNLIKE || each > best)
            continue;
        found->count = each < best ? 0 : found->count;
        found->items[found->count++] = *sum;
        best = each;
    }
}

static void list_names(const jlt_rollup *rollup, jlt_group by, jlt_sum_list found, size_t top,
                       FILE *errors) {
    jlt_ranking ranking = jlt_rollup_rank(rollup, found, NULL, JLT_ORDER_SELF, top);
    /* Names that were shortened alike could not be told apart. */
    for (size_t i = 0; i < ranking.count; i++) {
        fprintf(errors, "  %9s  ", jlt_figure_time(ranking.rows[i]->self_ns).text);
        jlt_text_print(jlt_sum_name(rollup, ranking.rows[i], by), 3 * jlt_text_width(errors),
                       errors);
        fputc('\n', errors);
    }
    if (ranking.others)
        fprintf(errors, "  %9s  other (%s more)\n", jlt_figure_time(ranking.rest.self_ns).text,
                jlt_figure_count(ranking.others).text);
    free((void *)ranking.rows);
}

const char *jlt_lookup(const jlt_rollup *rollup, jlt_group by, const char *wanted, FILE *errors) {
    const char *noun = by == JLT_BY_PASS ? "pass" : by == JLT_BY_METHOD ? "method" : "instance";
    jlt_sum_list found = {calloc(rollup->by[by].count + 1, sizeof *found.items), 0};
    if (!found.items) {
        fputs("jlt: out of memory\n", errors);
        return NULL;
    }
    collect_best(rollup, by, wanted, fit, &found);
    const char *name = found.count ? jlt_sum_name(rollup, found.items, by) : NULL;
    for (size_t i = 1; name && i < found.count; i++)
        if (strcmp(name, jlt_sum_name(rollup, &found.items[i], by)) != 0)
            name = NULL;
    if (!name && found.count) {
        fprintf(errors, "jlt: '%s' fits %s; name one of them ('...' stands for any text):\n",
                jlt_phrase_name(wanted).text, jlt_phrase_count(found.count, noun).text);
        list_names(rollup, by, found, MOST_CANDIDATES, errors);
    } else if (!name) {
        collect_best(rollup, by, wanted, nearness, &found);
        fprintf(errors, "jlt: no %s is named '%s'; ", noun, jlt_phrase_name(wanted).text);
        if (found.count)
            fputs("the nearest:\n", errors);
        else
            fprintf(errors, "'jlt report --by %s' lists them\n", noun);
        list_names(rollup, by, found, MOST_SUGGESTIONS, errors);
    }
    free(found.items);
    return name;
}
