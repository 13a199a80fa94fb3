#include "hooks/tools/arguments.h"

#include <fnmatch.h>
#include <libiberty/libiberty.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool matches(const char *pattern, const char *word) {
    return fnmatch(pattern, word, FNM_EXTMATCH) == 0;
}

static const char *value_of(const char *option, char **words) {
    size_t length = strlen(option);
    for (; *words; words++)
        if (strncmp(*words, option, length) == 0 && (!(*words)[length] || (*words)[length] == '='))
            return (*words)[length] ? *words + length + 1 : words[1];
    return NULL;
}

static bool has_word(const char *pattern, char **words) {
    while (*words && !matches(pattern, *words))
        words++;
    return *words;
}

static bool is_file(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

/* The last file that is no option's value: with the ending of a source, or else with any. */
static const char *source_of_clang(char **words) {
    static const char takes_value[] =
        "-@(o|D|U|I|x|MF|MT|MQ|MJ|include?(-pch)|imacros|iquote|isystem|idirafter|"
        "main-file-name|dependency-file|Xclang|-serialize-diagnostics)";
    static const char source[] =
        "*.@(c|cc|cp|cpp|cxx|c++|C|cppm|ixx|m|mm|cu|hip|cl|i|ii|h|hh|hpp|hxx|ll|bc)";
    const char *best = NULL;
    for (; *words; words++) {
        if (matches(takes_value, *words) && words[1])
            words++;
        else if (**words != '-' && is_file(*words) &&
                 (matches(source, *words) || !best || !matches(source, best)))
            best = *words;
    }
    return best ? best : "standard input";
}

/* Cargo gives every build script the same name. */
static char *crate_of(char **words) {
    const char *name = value_of("--crate-name", words), *package = getenv("CARGO_PKG_NAME");
    char **source = words, *crate;
    while (*source && !matches("[!-]*.rs", *source))
        source++;
    if (!*source || has_word("--print?(=*)", words))
        return NULL;
    if (!name)
        return strndup(lbasename(*source), strlen(lbasename(*source)) - strlen(".rs"));
    if (!package || !matches("build_script_*", name))
        return strdup(name);
    return asprintf(&crate, "%s of %s", name, package) < 0 ? NULL : crate;
}

static char *unit_among(jlt_tool tool, char **words) {
    if (tool == JLT_TOOL_RUSTC)
        return crate_of(words);
    if (tool == JLT_TOOL_CLANG)
        return strdup(source_of_clang(words));
    const char *output = value_of("-o", words);
    output = output ? output : value_of("--output", words);
    return strdup(output ? output : "a.out");
}

/* A pipe that is named as @FILE can be read only once, and that is the tool's turn. */
static void put_response_file(FILE *text, const char *path) {
    FILE *file = is_file(path) ? fopen(path, "re") : NULL;
    char block[4096];
    while (file && !feof(file) && !ferror(file))
        fwrite(block, 1, fread(block, 1, sizeof block, file), text);
    if (file)
        fclose(file);
    fputc('\n', text);
}

/* Where response files hold the unit, their words are read too. */
char *arguments_unit(jlt_tool tool, int count, char **arguments) {
    if (count < 1 || !has_word("@?*", arguments + 1))
        return count < 1 ? NULL : unit_among(tool, arguments + 1);
    char *text = NULL, *unit = NULL;
    size_t size;
    FILE *all = open_memstream(&text, &size);
    for (int i = 1; all && i < count; i++)
        if (*arguments[i] == '@')
            put_response_file(all, arguments[i] + 1);
        else
            writeargv((char *const[]){arguments[i], NULL}, all);
    if (all && fclose(all) == 0) {
        char **words = buildargv(text);
        unit = unit_among(tool, words);
        freeargv(words);
    }
    free(text);
    return unit;
}
