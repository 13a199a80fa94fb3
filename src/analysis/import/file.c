/* Tells a file's format by its content, and hands it to its reader. */
#include "analysis/import/file.h"

#include "analysis/gaps.h"
#include "analysis/import/input.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define STARTS_WITH(head, size, magic)                                                             \
    ((size) >= sizeof(magic) - 1 && memcmp(head, magic, sizeof(magic) - 1) == 0)

/* For a pipe, since readers seek. */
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

FILE *jlt_import_open(jlt_dataset *dataset, const char *path) {
    struct stat info;
    jlt_input input = {.dataset = dataset};
    input.file = strcmp(path, "-") == 0 ? open_stdin() : fopen(path, "rbe");
    if (!input.file || fstat(fileno(input.file), &info) != 0)
        jlt_input_fail(&input, "%s", strerror(errno));
    else if (S_ISCHR(info.st_mode))
        jlt_input_fail(&input, "it is a terminal or device, not a file or pipe");
    else if (!S_ISREG(info.st_mode))
        spool(&input);
    if (input.failed && input.file)
        fclose(input.file);
    return input.failed ? NULL : input.file;
}

/* The title above a CSV may start with a bracket too, but a word follows that one. */
static bool is_json(const char *text) {
    while (isspace((unsigned char)*text))
        text++;
    return *text == '{' || (*text == '[' && !isalnum((unsigned char)text[1]));
}

enum { HEAD_BYTES = 4096 };

static jlt_input_kind kind_of(const char *head, size_t size) {
    if (jlt_profile_sniff(head, size))
        return JLT_INPUT_PROFILE;
    return is_json(head + (STARTS_WITH(head, size, JLT_BYTE_ORDER_MARK) ? 3 : 0)) ? JLT_INPUT_TRACE
                                                                                  : JLT_INPUT_CSV;
}

/* zlib passes other content through as it is. */
jlt_input_kind jlt_import_peek(FILE *file) {
    char head[HEAD_BYTES] = "";
    FILE *content = jlt_gzip_open(file, &(jlt_input){.failed = true});
    size_t size = content ? fread(head, 1, sizeof head - 1, content) : 0;
    if (content)
        fclose(content);
    return kind_of(head, size);
}

static bool is_gzipped(FILE *file) {
    char magic[2];
    return pread(fileno(file), magic, sizeof magic, 0) == sizeof magic &&
           STARTS_WITH(magic, sizeof magic, "\x1f\x8b");
}

static bool unzip(jlt_input *input) {
    FILE *content = jlt_gzip_open(input->file, input);
    if (!content)
        return jlt_input_fail(input, "%s", strerror(errno));
    fclose(input->file);
    input->file = content;
    return true;
}

static bool sniff(jlt_input *input) {
    char head[HEAD_BYTES] = "";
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
        return jlt_input_disown(input, "offset 0 marks it as an archive or as a workbook: unpack "
                                       "it, or save it as CSV");
    input->run->kind = kind_of(head, size);
    return fseeko(input->file, STARTS_WITH(head, size, JLT_BYTE_ORDER_MARK) ? 3 : 0, SEEK_SET) ==
               0 ||
           jlt_input_fail(input, "%s", strerror(errno));
}

static bool read_input(jlt_input *input) {
    bool gzipped = is_gzipped(input->file);
    if ((gzipped && !unzip(input)) || !sniff(input))
        return false;
    switch (input->run->kind) {
    case JLT_INPUT_PROFILE:
        return (!gzipped || spool(input)) && jlt_import_profile(input, input->path);
    case JLT_INPUT_CSV:
        return jlt_import_csv(input);
    default:
        /* A trace adds nothing until it has proved to be one, so it needs no table of its own. */
        input->table = &input->dataset->figures.table;
        return jlt_import_trace(input);
    }
}

static bool add_csv(jlt_input *input) {
    bool whole =
        !input->missing.failed && jlt_table_absorb(&input->dataset->figures.table, input->table);
    JLT_EACH_STRING(input->missing, cause) {
        whole = whole && jlt_gaps_add(input->dataset, input->path, true, "%s", cause);
    }
    return whole || jlt_input_out_of_memory(input);
}

static jlt_import_result import(jlt_input *input, bool in_folder) {
    if (!jlt_input_add_run(input)) {
        jlt_input_out_of_memory(input);
        return JLT_IMPORT_FAILED;
    }
    input->run->found_in_folder = in_folder;
    if (!read_input(input))
        return input->foreign ? JLT_IMPORT_FOREIGN : JLT_IMPORT_FAILED;
    if (input->repeated || jlt_dataset_is_repeat(input->dataset, input->run))
        return JLT_IMPORT_REPEAT;
    return input->run->kind != JLT_INPUT_CSV || add_csv(input) ? JLT_IMPORT_ADDED
                                                               : JLT_IMPORT_FAILED;
}

jlt_import_result jlt_import_file(jlt_dataset *dataset, FILE *file, const char *path,
                                  bool in_folder) {
    jlt_table own = {0};
    jlt_input input = {.dataset = dataset, .path = path, .table = &own, .file = file};
    jlt_import_result result = import(&input, in_folder);
    dataset->file_count += result == JLT_IMPORT_ADDED;
    jlt_table_clear(&own);
    free(input.missing.data);
    if (input.file)
        fclose(input.file);
    if (result == JLT_IMPORT_FOREIGN || result == JLT_IMPORT_REPEAT) {
        free(input.run->path);
        jlt_profile_free(&input.run->profile);
        dataset->run_count--;
    }
    return result;
}
