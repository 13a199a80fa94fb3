/* Tells a file's format by its content, and hands it to its reader. */
#include "analysis/import/file.h"

#include "analysis/import/input.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define STARTS_WITH(head, size, magic)                                                             \
    ((size) >= sizeof(magic) - 1 && memcmp(head, magic, sizeof(magic) - 1) == 0)

/* Readers seek, so what comes through a pipe is copied to a file first. */
static bool spool(jlt_input *input) {
    FILE *copy = jlt_scratch_file();
    char chunk[1 << 16];
    bool written = copy;
    while (written && !feof(input->file) && !ferror(input->file)) {
        size_t size = fread(chunk, 1, sizeof chunk, input->file);
        written = fwrite(chunk, 1, size, copy) == size;
    }
    if (ferror(input->file))
        jlt_input_fail(input, "%s", strerror(errno));
    else if (!written || fflush(copy) != 0)
        jlt_input_fail(input, "cannot copy it to a temporary file (see TMPDIR): %s",
                       strerror(errno));
    fclose(input->file);
    input->file = copy;
    return !input->failed;
}

/* A stream of its own, so that closing it leaves stdin open. */
static FILE *open_stdin(void) {
    int descriptor = dup(STDIN_FILENO);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "rb") : NULL;
    if (!file && descriptor >= 0)
        close(descriptor);
    return file;
}

static bool open_input(jlt_input *input, const char *path) {
    struct stat info;
    input->file = strcmp(path, "-") == 0 ? open_stdin() : fopen(path, "rbe");
    if (!input->file || fstat(fileno(input->file), &info) != 0)
        return jlt_input_fail(input, "%s", strerror(errno));
    if (S_ISCHR(info.st_mode))
        return jlt_input_fail(input, "it is a terminal or device, not a file or pipe");
    return S_ISREG(info.st_mode) || spool(input);
}

/* The title above a CSV may start with a bracket too, but a word follows that one. */
static bool is_json(const char *text) {
    while (isspace((unsigned char)*text))
        text++;
    return *text == '{' || (*text == '[' && !isalnum((unsigned char)text[1]));
}

static bool sniff(jlt_input *input) {
    char head[4096] = "";
    if (fseeko(input->file, 0, SEEK_SET) != 0)
        return jlt_input_fail(input, "%s", strerror(errno));
    size_t size = fread(head, 1, sizeof head - 1, input->file);
    if (ferror(input->file))
        return jlt_input_fail(input, "%s", strerror(errno));
    if (size == 0)
        return jlt_input_disown(input, "the file is empty");
    if (STARTS_WITH(head, size, "\xff\xfe") || STARTS_WITH(head, size, "\xfe\xff"))
        return jlt_input_disown(input, "offset 0 marks it as UTF-16: save it as UTF-8");
    if (STARTS_WITH(head, size, "\x1f\x8b") || STARTS_WITH(head, size, "PK\3\4"))
        return jlt_input_disown(input, "offset 0 marks it as compressed or as a workbook: unpack "
                                       "it, or save it as CSV");
    size_t start = STARTS_WITH(head, size, JLT_BYTE_ORDER_MARK) ? 3 : 0;
    input->run->kind = jlt_profile_sniff(head, size) ? JLT_INPUT_PROFILE
                       : is_json(head + start)       ? JLT_INPUT_TRACE
                                                     : JLT_INPUT_CSV;
    return fseeko(input->file, (off_t)start, SEEK_SET) == 0 ||
           jlt_input_fail(input, "%s", strerror(errno));
}

static bool import_profile(jlt_input *input) {
    jlt_dataset *dataset = input->dataset;
    jlt_profile_sink sink = {&dataset->names, input->table, dataset->span, dataset->span_context};
    if (!jlt_profile_read(input->file, &sink, &input->run->profile))
        return jlt_input_fail(input, "%s", input->run->profile.error);
    JLT_EACH_SUBJECT(input->table, each) {
        JLT_EACH_CELL(each, cell) {
            jlt_row row;
            jlt_cell_read(cell, &row, NULL);
            input->run->self_ns += row.self_ns;
        }
    }
    return true;
}

static bool read_input(jlt_input *input) {
    switch (input->run->kind) {
    case JLT_INPUT_PROFILE:
        return import_profile(input);
    case JLT_INPUT_CSV:
        return jlt_import_csv(input);
    default:
        /* A trace adds nothing until it has proved to be one, so it needs no table of its own. */
        input->table = &input->dataset->figures.table;
        return jlt_import_trace(input);
    }
}

static jlt_run *add_run(jlt_dataset *dataset, const char *path) {
    size_t count = dataset->run_count;
    if ((count & (count - 1)) == 0) {
        jlt_run *runs = realloc(dataset->runs, (2 * count + 1) * sizeof *runs);
        if (!runs)
            return NULL;
        dataset->runs = runs;
    }
    dataset->runs[count] = (jlt_run){.path = strdup(path)};
    return dataset->runs[count].path ? &dataset->runs[dataset->run_count++] : NULL;
}

jlt_import_result jlt_import_file(jlt_dataset *dataset, const char *path, bool in_folder) {
    jlt_table own = {0};
    jlt_input input = {.dataset = dataset, .run = add_run(dataset, path), .table = &own};
    if (!input.run) {
        jlt_input_out_of_memory(&input);
        return JLT_IMPORT_FAILED;
    }
    input.run->found_in_folder = in_folder;
    jlt_import_result result = JLT_IMPORT_ADDED;
    if (!open_input(&input, path) || !sniff(&input) || !read_input(&input))
        result = input.foreign ? JLT_IMPORT_FOREIGN : JLT_IMPORT_FAILED;
    else if (in_folder && jlt_dataset_is_repeat(dataset, input.run))
        result = JLT_IMPORT_REPEAT;
    else if (input.table == &own && !jlt_table_absorb(&dataset->figures.table, &own)) {
        jlt_input_out_of_memory(&input);
        result = JLT_IMPORT_FAILED;
    }
    jlt_table_clear(&own);
    if (input.file)
        fclose(input.file);
    if (result == JLT_IMPORT_FOREIGN || result == JLT_IMPORT_REPEAT) {
        free(input.run->path);
        jlt_profile_free(&input.run->profile);
        dataset->run_count--;
    }
    return result;
}
