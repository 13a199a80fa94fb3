#include "analysis/compare/budget.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <utf8proc.h>

#define BLANKS " \t"
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

__attribute__((format(printf, 2, 3))) static bool fail(jlt_budget *budget, const char *format,
                                                       ...) {
    va_list args;
    va_start(args, format);
    vsnprintf(budget->error, sizeof budget->error, format, args);
    va_end(args);
    return false;
}

/* ---- Patterns ------------------------------------------------------------------------------ */

static bool compile_glob(jlt_glob *glob, const char *pattern) {
    char *out = glob->pieces = strdup(pattern); /* room enough for the pieces */
    if (!out)
        return false;
    glob->count = 1;
    for (const char *at = pattern; *at; at++) {
        if (*at == '*') {
            *out++ = '\0';
            glob->count++;
            continue;
        }
        at += at[0] == '\\' && at[1] == '*';
        *out++ = *at;
    }
    *out = '\0';
    return true;
}

/* The leftmost place of each piece is as good as any, so there is no backtracking. */
bool jlt_glob_matches(const jlt_glob *glob, const char *name) {
    const char *piece = glob->pieces;
    if (glob->count == 1)
        return strcmp(name, piece) == 0;
    if (strncmp(name, piece, strlen(piece)) != 0)
        return false;
    for (size_t i = 1; name; i++) {
        size_t size = strlen(piece);
        name += size;
        piece += size + 1;
        if (i == glob->count - 1) {
            size_t left = strlen(name), last = strlen(piece);
            return left >= last && strcmp(name + left - last, piece) == 0;
        }
        name = strstr(name, piece);
    }
    return false;
}

static bool has_slash(const jlt_glob *glob) {
    const char *piece = glob->pieces;
    for (size_t i = 0; i < glob->count; i++, piece += strlen(piece) + 1)
        if (strchr(piece, '/'))
            return true;
    return false;
}

/* A budget is checked in, and cannot know where the checkout is. */
bool jlt_glob_matches_path(const jlt_glob *glob, const char *path) {
    if (jlt_glob_matches(glob, path))
        return true;
    const char *slash = has_slash(glob) ? strchr(path, '/') : strrchr(path, '/');
    while (slash && !jlt_glob_matches(glob, slash + 1))
        slash = strchr(slash + 1, '/');
    return slash != NULL;
}

/* ---- One line ------------------------------------------------------------------------------ */

static char *trim(char *text) {
    text += strspn(text, BLANKS);
    size_t size = strlen(text);
    while (size && strchr(BLANKS, text[size - 1]))
        text[--size] = '\0';
    return text;
}

static char *take_word(char **rest) {
    char *word = *rest, *end = word + strcspn(word, BLANKS);
    *rest = end + strspn(end, BLANKS);
    *end = '\0';
    return word;
}

static const struct relation {
    const char *spelling, *shown;
    unsigned allowed;
} relations[] = {
    {"<=", "<=", JLT_BELOW | JLT_EQUAL},
    {"\u2264", "<=", JLT_BELOW | JLT_EQUAL},
    {">=", ">=", JLT_ABOVE | JLT_EQUAL},
    {"\u2265", ">=", JLT_ABOVE | JLT_EQUAL},
    {"==", "==", JLT_EQUAL},
    {"=", "==", JLT_EQUAL},
    {"<", "<", JLT_BELOW},
    {">", ">", JLT_ABOVE},
};

static const struct relation *relation_at(const char *text) {
    for (size_t i = 0; i < COUNT_OF(relations); i++)
        if (strncmp(text, relations[i].spelling, strlen(relations[i].spelling)) == 0)
            return &relations[i];
    return NULL;
}

/*
 * Names hold <, = and # too. The relation is the first that is followed by a number, and then by
 * nothing that a name would close its brackets with. It cuts the line there and returns the bound.
 */
static char *split_at_relation(char *line, jlt_limit *limit) {
    for (char *at = line; *at; at++) {
        const struct relation *relation = relation_at(at);
        if (!relation)
            continue;
        char *bound = at + strlen(relation->spelling);
        bound += strspn(bound, BLANKS);
        if (!*bound || !strchr("0123456789.-+", *bound))
            continue;
        char *end = bound + strcspn(bound, "#<=>)}]\"\xe2");
        if (*end && *end != '#')
            continue;
        *at = *end = '\0';
        limit->allowed = relation->allowed;
        limit->relation = relation->shown;
        return trim(bound);
    }
    return NULL;
}

static bool parse_measure(const char *word, jlt_limit *limit) {
    static const struct {
        const char *word;
        jlt_measure measure;
        double quantile;
    } measures[] = {
        {"time", JLT_MEASURE_TIME, 0},
        {"share", JLT_MEASURE_SHARE, 0},
        {"median", JLT_MEASURE_QUANTILE, 0.5},
        {"max", JLT_MEASURE_QUANTILE, 1},
        {"compiles", JLT_MEASURE_COMPILES, 0},
        {"recompiles", JLT_MEASURE_RECOMPILES, 0},
        {"specialisations", JLT_MEASURE_SPECIALISATIONS, 0},
        {"specializations", JLT_MEASURE_SPECIALISATIONS, 0},
        {"spans", JLT_MEASURE_SPANS, 0},
    };
    for (size_t i = 0; i < COUNT_OF(measures); i++) {
        if (strcasecmp(word, measures[i].word) == 0) {
            limit->measure = measures[i].measure;
            limit->measure_text = measures[i].word;
            limit->quantile = measures[i].quantile;
            return true;
        }
    }
    if (tolower((unsigned char)*word) != 'p' || !isdigit((unsigned char)word[1]))
        return false;
    char *end;
    limit->measure = JLT_MEASURE_QUANTILE;
    limit->measure_text = word;
    limit->quantile = strtod(word + 1, &end) / 100;
    return !*end && limit->quantile <= 1;
}

static bool parse_kind(const char *word, jlt_limit *limit) {
    for (limit->by = JLT_SCOPE_INSTANCE; limit->by <= JLT_SCOPE_SUBSYSTEM; limit->by++)
        if (strcasecmp(word, jlt_scope_words[limit->by][0]) == 0 ||
            strcasecmp(word, jlt_scope_words[limit->by][1]) == 0)
            return true;
    return false;
}

static char *unquote(char *text) {
    size_t size = strlen(text);
    if (size < 2 || text[0] != '"' || text[size - 1] != '"')
        return text;
    text[size - 1] = '\0';
    return text + 1;
}

/* scope: "all" | ["all" | "each"] KIND PATTERN */
static bool parse_scope(jlt_budget *budget, char *rest, jlt_limit *limit) {
    const char *word = take_word(&rest);
    limit->together = strcasecmp(word, "all") == 0;
    if (limit->together || strcasecmp(word, "each") == 0)
        word = take_word(&rest);
    if (limit->together && !*word) {
        limit->by = JLT_SCOPE_INSTANCE;
        limit->pattern = "*";
    } else if (!parse_kind(word, limit)) {
        return fail(budget,
                    "expected instance, method, package, file, pass, subsystem or all, not '%.60s'",
                    word);
    } else if (!*(limit->pattern = unquote(trim(rest)))) {
        return fail(budget, "a name or pattern must follow '%s'", word);
    }
    return compile_glob(&limit->glob, limit->pattern) || fail(budget, "%s", strerror(ENOMEM));
}

static bool check_sense(jlt_budget *budget, const jlt_limit *limit) {
    static const char *const examples[] = {[JLT_UNIT_COUNT] = "a count, such as 12",
                                           [JLT_UNIT_TIME] = "a time, such as 50 ms",
                                           [JLT_UNIT_SHARE] = "a percentage, such as 10%"};
    jlt_measure measure = limit->measure;
    jlt_unit unit = measure == JLT_MEASURE_SHARE ? JLT_UNIT_SHARE
                    : measure == JLT_MEASURE_TIME || measure == JLT_MEASURE_QUANTILE
                        ? JLT_UNIT_TIME
                        : JLT_UNIT_COUNT;
    if (limit->bound.unit != unit)
        return fail(budget, "a limit on %.60s is %s", limit->measure_text, examples[unit]);
    if (unit == JLT_UNIT_SHARE && limit->bound.amount > JLT_WHOLE_SHARE)
        return fail(budget, "no share is above 100%%");
    if ((jlt_measure_counts_compiles(measure) || measure == JLT_MEASURE_SPECIALISATIONS) &&
        jlt_scope_groups_zones(limit->by))
        return fail(budget, "only instances, methods, packages and files have %s",
                    limit->measure_text);
    if (measure == JLT_MEASURE_SPECIALISATIONS && limit->by == JLT_SCOPE_INSTANCE &&
        !limit->together)
        return fail(budget, "an instance is one specialisation: write 'method' or 'all instances'");
    return true;
}

static bool is_utf8(const char *text) {
    utf8proc_int32_t code;
    for (utf8proc_ssize_t size; *text; text += size)
        if ((size = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code)) < 0)
            return false;
    return true;
}

/* limit: MEASURE scope RELATION BOUND ["#" comment] */
static bool parse_limit(jlt_budget *budget, char *line, jlt_limit *limit) {
    const char *bound = split_at_relation(line, limit);
    if (!is_utf8(line) || (bound && !is_utf8(bound)))
        return fail(budget, "this is not UTF-8: save the file in that encoding");
    const char *word = take_word(&line);
    if (strpbrk(word, ",;\""))
        return fail(budget, "separate the words of a limit with spaces, not as in a CSV, and start "
                            "a comment with #");
    if (!parse_measure(word, limit))
        return fail(budget,
                    "expected time, share, p0 to p100, median, max, compiles, recompiles, "
                    "specialisations, spans or a # comment, not '%.60s'",
                    word);
    if (!bound)
        return fail(budget, "the line must end with a limit, such as '<= 12' or '<= 50 ms'");
    const char *fault = jlt_quantity_parse(bound, &limit->bound);
    if (fault)
        return fail(budget, "cannot read the limit '%.60s': %s", bound, fault);
    return parse_scope(budget, line, limit) && check_sense(budget, limit);
}

/* ---- The file ------------------------------------------------------------------------------ */

/* Drops byte-order marks, and makes line ends LF and no-break spaces plain. */
static void normalise(char *text) {
    char *out = text;
    for (const char *at = text; *at;) {
        if (strncmp(at, "\ufeff", 3) == 0) {
            at += 3;
        } else if (strncmp(at, "\u00a0", 2) == 0) {
            *out++ = ' ';
            at += 2;
        } else if (*at == '\r') {
            *out++ = '\n';
            at += 1 + (at[1] == '\n');
        } else {
            *out++ = *at++;
        }
    }
    *out = '\0';
}

static bool load(jlt_budget *budget, const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail(budget, "%s", strerror(errno));
    budget->text = malloc(JLT_BUDGET_MAX_BYTES + 1);
    size_t size = budget->text ? fread(budget->text, 1, JLT_BUDGET_MAX_BYTES + 1, file) : 0;
    int error = !budget->text || ferror(file) ? errno : 0;
    fclose(file);
    if (error || !budget->text)
        return fail(budget, "%s", strerror(error));
    if (memchr(budget->text, 0, size))
        return fail(budget, "a budget is UTF-8 text, and this is UTF-16 or a binary file");
    if (size > JLT_BUDGET_MAX_BYTES)
        return fail(budget, "a budget may take at most %d MiB", JLT_BUDGET_MAX_BYTES >> 20);
    budget->text[size] = '\0';
    normalise(budget->text);
    return true;
}

bool jlt_budget_read(jlt_budget *budget, const char *path) {
    *budget = (jlt_budget){.limits = calloc(JLT_BUDGET_MAX_LIMITS, sizeof *budget->limits)};
    if (!budget->limits)
        return fail(budget, "%s", strerror(ENOMEM));
    if (!load(budget, path))
        return false;
    for (char *rest = budget->text; rest;) {
        char *line = trim(strsep(&rest, "\n"));
        budget->error_line++;
        if (!*line || *line == '#')
            continue;
        if (budget->count == JLT_BUDGET_MAX_LIMITS)
            return fail(budget, "a budget may hold at most %d limits", JLT_BUDGET_MAX_LIMITS);
        jlt_limit *limit = &budget->limits[budget->count++];
        limit->line = budget->error_line;
        if (!parse_limit(budget, line, limit))
            return false;
    }
    budget->error_line = 0;
    return budget->count || fail(budget, "the budget holds no limit");
}

void jlt_budget_free(jlt_budget *budget) {
    for (size_t i = 0; i < budget->count; i++)
        free(budget->limits[i].glob.pieces);
    free(budget->limits);
    free(budget->text);
}
