#include "analysis/report/lookup.h"

#include "analysis/report/printer.h"
#include "analysis/text_table.h"

#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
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

/* Returns their score. */
static int collect_best(const jlt_rollup *rollup, jlt_group by, const char *wanted, scorer *score,
                        jlt_sum_list *found) {
    int best = UNLIKE;
    for (size_t i = 0; i < rollup->by[by].count; i++) {
        const jlt_sum *sum = &rollup->by[by].items[i];
        int each = *jlt_sum_name(rollup, sum, by) ? score(rollup, sum, by, wanted) : UNLIKE;
        if (each == UNLIKE || each > best)
            continue;
        found->count = each < best ? 0 : found->count;
        // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): there is room for the whole list
        found->items[found->count++] = *sum;
        best = each;
    }
    return best;
}

/* Is `wanted` the text, whole or shortened in the middle? The text may have dots of its own. */
static bool is_shortened(const char *text, const char *wanted) {
    size_t length = strlen(text);
    for (const char *gap = wanted; (gap = strstr(gap, "...")); gap++) {
        size_t head = (size_t)(gap - wanted), tail = strlen(gap) - strlen("...");
        if (head && tail && head + tail < length && memcmp(text, wanted, head) == 0 &&
            strcmp(text + length - tail, gap + strlen("...")) == 0)
            return true;
    }
    return strcmp(text, wanted) == 0;
}

/* The same, where a report has written its control characters as escapes. */
static bool is_printed(const char *text, const char *wanted) {
    if (is_shortened(text, wanted))
        return true;
    char *shown = NULL;
    size_t size;
    FILE *out = strchr(wanted, '\\') ? open_memstream(&shown, &size) : NULL;
    if (!out)
        return false;
    jlt_text_print(text, INT_MAX, out);
    bool same = fclose(out) == 0 && is_shortened(shown, wanted);
    free(shown);
    return same;
}

__attribute__((format(printf, 2, 3))) static bool is_label(const char *wanted, const char *format,
                                                           ...) {
    va_list arguments;
    va_start(arguments, format);
    char *label;
    int length = vasprintf(&label, format, arguments);
    va_end(arguments);
    if (length < 0)
        return false;
    bool same = is_printed(label, wanted);
    free(label);
    return same;
}

static const char *instance_label(const jlt_name *subject) {
    return *subject->subject.instance ? subject->subject.instance : "[no instance]";
}

/* Does a report print `wanted` for the subject, or for its method? */
static bool names_subject(const jlt_name *subject, const char *wanted) {
    const char *title = subject->subject.instance + jlt_subject_title_offset(subject->kind);
    return is_printed(instance_label(subject), wanted) ||
           (*wanted && is_printed(subject->subject.method, wanted)) ||
           (title > subject->subject.instance && *title &&
            is_label(wanted, "%.*s", (int)strlen(title) - 1, title));
}

static bool names_place(const jlt_name *subject, const char *wanted) {
    const char *file = subject->subject.file;
    return *file && (is_printed(file, wanted) || is_printed(basename(file), wanted) ||
                     is_label(wanted, "%s:%d", file, subject->line) ||
                     is_label(wanted, "%s:%d", basename(file), subject->line));
}

static bool names_zone(const jlt_name *zone, const char *wanted) {
    return is_printed(zone->zone.name, wanted) || is_printed(zone->zone.subsystem, wanted) ||
           is_label(wanted, "%s (%s)", zone->zone.name, zone->zone.subsystem);
}

static bool names_cell(const jlt_name *subject, const jlt_name *zone, const char *wanted) {
    if (strcmp(zone->zone.name, JLT_ZONE_PIPELINE) == 0)
        return *wanted == *zone->zone.subsystem &&
               is_label(wanted, "%s pipeline on %s", zone->zone.subsystem, instance_label(subject));
    return *wanted == *zone->zone.name &&
           is_label(wanted, "%s on %s", zone->zone.name, instance_label(subject));
}

/* The instances whose subjects have that name. `found` stays as it is if there are none. */
static bool collect_subjects(const jlt_rollup *rollup,
                             bool (*names)(const jlt_name *, const char *), const char *wanted,
                             jlt_sum_list *found) {
    const jlt_sum_list *all = &rollup->by[JLT_BY_INSTANCE];
    size_t count = 0;
    for (const jlt_sum *sum = all->items; sum < all->items + all->count; sum++)
        if (names(jlt_rollup_subject(rollup, sum->subject), wanted))
            // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): there is room for every instance
            found->items[count++] = *sum;
    found->count = count ? count : found->count;
    return count > 0;
}

/* The same for a pass, a subsystem or a cell. Each instance has only its time in those. */
static bool collect_cells(const jlt_rollup *rollup, const char *wanted, jlt_sum_list *found) {
    uint32_t zones = jlt_name_count(&rollup->snapshot->names->of[JLT_ZONES]);
    bool *is_named = calloc((size_t)zones + 1, sizeof *is_named);
    if (!is_named)
        return false;
    for (jlt_zone zone = 1; zone <= zones; zone++)
        is_named[zone] = names_zone(jlt_rollup_zone(rollup, zone), wanted);
    bool may_be_cell = strstr(wanted, " on ") || strstr(wanted, "...");
    const jlt_sum_list *cells = &rollup->by[JLT_BY_CELL];
    size_t count = 0;
    for (const jlt_sum *cell = cells->items; cell < cells->items + cells->count; cell++) {
        if (!is_named[cell->zone] &&
            !(may_be_cell && names_cell(jlt_rollup_subject(rollup, cell->subject),
                                        jlt_rollup_zone(rollup, cell->zone), wanted)))
            continue;
        /* A subject's cells lie together. */
        if (!count || found->items[count - 1].subject != cell->subject)
            // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): there is room for every instance
            found->items[count++] = (jlt_sum){.subject = cell->subject};
        found->items[count - 1].self_ns += cell->self_ns;
    }
    free(is_named);
    found->count = count ? count : found->count;
    return count > 0;
}

/* Replaces what was found with this score, if a name that reports print is a better fit. */
static bool collect_printed(const jlt_rollup *rollup, int score, const char *wanted,
                            jlt_sum_list *found) {
    return (score > EXACT && collect_subjects(rollup, names_subject, wanted, found)) ||
           (score >= PART && (collect_cells(rollup, wanted, found) ||
                              collect_subjects(rollup, names_place, wanted, found)));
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

static const char *choose_costliest(const jlt_rollup *rollup, const char *wanted,
                                    jlt_sum_list found, FILE *errors) {
    const jlt_sum *costliest = found.items;
    for (size_t i = 1; i < found.count; i++)
        if (found.items[i].self_ns > costliest->self_ns)
            costliest = &found.items[i];
    fprintf(errors, "jlt: '%s' stands for %s; this is the costliest of them:\n",
            jlt_phrase_name(wanted).text, jlt_phrase_count(found.count, "instance").text);
    list_names(rollup, JLT_BY_INSTANCE, found, MOST_SUGGESTIONS, errors);
    return jlt_sum_name(rollup, costliest, JLT_BY_INSTANCE);
}

const char *jlt_lookup(const jlt_rollup *rollup, jlt_group by, const char *wanted, FILE *errors) {
    return jlt_lookup_ordered(rollup, by, JLT_ORDER_SELF, wanted, errors);
}

const char *jlt_lookup_ordered(const jlt_rollup *rollup, jlt_group by, jlt_order order,
                               const char *wanted, FILE *errors) {
    const char *noun = by == JLT_BY_PASS ? "pass" : by == JLT_BY_METHOD ? "method" : "instance";
    jlt_sum_list found = {calloc(rollup->by[by].count + 1, sizeof *found.items), 0};
    if (!found.items) {
        fputs("jlt: out of memory\n", errors);
        return NULL;
    }
    int score = collect_best(rollup, by, wanted, fit, &found);
    bool printed = by == JLT_BY_INSTANCE && collect_printed(rollup, score, wanted, &found);
    const char *name = found.count ? jlt_sum_name(rollup, found.items, by) : NULL;
    for (size_t i = 1; name && i < found.count; i++)
        if (strcmp(name, jlt_sum_name(rollup, &found.items[i], by)) != 0)
            name = NULL;
    if (!name && printed) {
        /* They are copies, so the figure that is ranked and listed can be replaced. */
        for (size_t i = 0; order == JLT_ORDER_TOTAL && i < found.count; i++)
            found.items[i].self_ns = found.items[i].total_ns ?: found.items[i].self_ns;
        name = choose_costliest(rollup, wanted, found, errors);
    } else if (!name && found.count) {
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
