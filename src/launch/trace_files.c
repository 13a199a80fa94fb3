#include "launch/trace_files.h"

#include "profile/steps.h"

#include <limits.h>
#include <sys/stat.h>

#define OPTION "-ftime-trace"

/* A file's date comes from a coarse clock. */
enum { DATE_SLACK_NS = 20 * 1000 * 1000 };

#define EACH_WORD(command, word)                                                                   \
    for (const char *(word) = (command).words; (word) < (command).words + (command).size;          \
         (word) += strlen(word) + 1)

typedef struct search {
    jlt_trace_files *files;
    const jlt_profile_process *step;
    const char *folder;
} search;

static uint64_t date_of(const struct stat *info) {
    return (uint64_t)info->st_mtim.tv_sec * 1000000000 + (uint64_t)info->st_mtim.tv_nsec;
}

static void try_path(const search *s, const char *name) {
    char path[2 * PATH_MAX], real[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", *name == '/' ? "" : s->folder, name);
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode) ||
        date_of(&info) + DATE_SLACK_NS < s->step->began || date_of(&info) > s->step->last_seen ||
        !realpath(path, real))
        return;
    jlt_stored_trace *trace = jlt_map_at(&s->files->found, real, strlen(real), sizeof *trace);
    if (trace && !trace->path)
        *trace = (jlt_stored_trace){
            .pid = s->step->pid, .date = date_of(&info), .path = jlt_map_key(trace)};
}

/* The file with .json for its extension; in `folder` if that is not empty. */
static void try_twin(const search *s, const char *folder, const char *file) {
    char name[PATH_MAX];
    const char *dot = strrchr(basename(file), '.');
    file = *folder ? basename(file) : file;
    snprintf(name, sizeof name, "%s%s%.*s.json", folder, *folder ? "/" : "",
             (int)(dot ? (size_t)(dot - file) : strlen(file)), file);
    try_path(s, name);
}

/* clang names it after the output, or else the source, unless the option gives a file. */
void jlt_trace_files_find(jlt_trace_files *files, const jlt_profile_process *step,
                          jlt_invocation command) {
    const char *place = NULL, *output = NULL, *previous = "";
    EACH_WORD(command, word) {
        if (strcmp(word, OPTION) == 0)
            place = "";
        else if (strncmp(word, OPTION "=", sizeof OPTION) == 0)
            place = word + sizeof OPTION;
        else if (strcmp(previous, "-o") == 0)
            output = word;
        previous = word;
    }
    if (!place)
        return;
    search s = {files, step, command.folder};
    try_path(&s, place);
    if (output) {
        try_twin(&s, place, output);
        return;
    }
    EACH_WORD(command, word) {
        if (word != command.words && *word != '-')
            try_twin(&s, *place ? place : ".", word);
    }
}

/* Any other file that happens to have the name stays out of the recording. */
static bool is_trace(FILE *file) {
    char head[32] = "";
    return fread(head, 1, sizeof head - 1, file) && strstr(head, "\"traceEvents\"") &&
           fseeko(file, 0, SEEK_SET) == 0;
}

void jlt_trace_files_store(const jlt_trace_files *files, jlt_writer *recording) {
    for (const jlt_stored_trace *each = jlt_map_first(&files->found); each;
         each = jlt_map_next(each)) {
        jlt_buffer records = {0};
        FILE *file = fopen(each->path, "rbe");
        int error = file ? 0 : errno;
        if (file && is_trace(file)) {
            jlt_trace_pack(&records, each, file);
            error = ferror(file) ? EIO : jlt_writer_append(recording, &records);
        }
        if (file)
            fclose(file);
        free(records.data);
        if (error)
            jlt_writer_say(recording, true, "the trace %s is missing: %s", each->path,
                           jlt_file_error(error));
    }
}

void jlt_trace_files_clear(jlt_trace_files *files) {
    jlt_map_clear(&files->found);
}
