/* Finds the files that paths stand for, such as those below a build's folder, and reads each once.
 */
#include "analysis/gaps.h"
#include "analysis/import/file.h"
#include "analysis/inline_namespaces.h"
#include "profile/identity.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct file_id {
    dev_t device;
    ino_t inode;
} file_id;

typedef struct candidate {
    char *path;
    FILE *copy; /* of a pipe, which can be read only once */
    file_id id;
    uint64_t size;
    jlt_input_kind kind;
    int operand; /* which of the paths led to it */
    bool in_folder;
} candidate;

typedef struct search {
    jlt_dataset *dataset;
    jlt_buffer found; /* candidate */
    jlt_map ids;      /* the file_id of each */
    jlt_listing listing;
    int operand;
} search;

#define FOUND(s) ((candidate *)(s)->found.data)
#define FOUND_COUNT(s) ((s)->found.size / sizeof(candidate))

static bool fail(jlt_dataset *dataset, const char *path, int error) {
    if (error)
        snprintf(dataset->error, sizeof dataset->error, "%s", strerror(error));
    free(dataset->failed_path);
    dataset->failed_path = strdup(path);
    return false;
}

static bool skip(jlt_dataset *dataset, jlt_skip_reason reason, const char *path) {
    jlt_skipped *skipped = &dataset->skipped[reason];
    return skipped->count++ || (skipped->first = strdup(path)) || fail(dataset, path, ENOMEM);
}

static bool has(const jlt_map *files, file_id id) {
    return jlt_map_find(files, &id, sizeof id);
}

/* False when out of memory. */
static bool remember(jlt_map *files, file_id id) {
    return jlt_map_at(files, &id, sizeof id, 0);
}

static bool is_found(const search *s, const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && has(&s->ids, (file_id){info.st_dev, info.st_ino});
}

static bool add(search *s, candidate file) {
    file.operand = s->operand;
    const char *path = file.path;
    if ((file.path = strdup(path)))
        jlt_put_bytes(&s->found, &file, sizeof file);
    s->dataset->bytes_found += file.size;
    if (!file.path || s->found.failed) {
        free(file.path);
        if (file.copy)
            fclose(file.copy);
        return fail(s->dataset, path, ENOMEM);
    }
    return remember(&s->ids, file.id) || fail(s->dataset, path, ENOMEM);
}

static candidate describe(const char *path, const struct stat *info) {
    return (candidate){
        .path = (char *)path, .id = {info->st_dev, info->st_ino}, .size = (uint64_t)info->st_size};
}

static bool is_named(const char *path, const char *glob) {
    return fnmatch(glob, basename(path), FNM_CASEFOLD | FNM_EXTMATCH) == 0;
}

/* A profile may have any name. */
static bool starts_like_profile(const char *path) {
    char head[8];
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool whole = read(descriptor, head, sizeof head) == sizeof head;
    close(descriptor);
    return whole && jlt_profile_sniff(head, sizeof head);
}

/* Follows links to files. Links to folders and hidden folders lead out of a build. */
static bool visit(search *s, FTS *walk, FTSENT *entry) {
    const char *path = entry->fts_path;
    struct stat info;
    if (entry->fts_level > 0 && entry->fts_name[0] == '.' && entry->fts_info == FTS_D)
        fts_set(walk, entry, FTS_SKIP);
    else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
        return fail(s->dataset, path, entry->fts_errno);
    if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP || stat(path, &info) != 0 ||
        !S_ISREG(info.st_mode) || is_named(path, ".jlt-*"))
        return true;
    candidate file = describe(path, &info);
    file.in_folder = true;
    file.kind = is_named(path, "*.csv?(.gz)")    ? JLT_INPUT_CSV
                : is_named(path, "*.json?(.gz)") ? JLT_INPUT_TRACE
                                                 : JLT_INPUT_PROFILE;
    bool wanted = file.kind != JLT_INPUT_PROFILE || is_named(path, "*.jlt?(.gz)") ||
                  starts_like_profile(path);
    return !wanted || add(s, file);
}

static int by_path(const void *a, const void *b) {
    return strcmp(((const candidate *)a)->path, ((const candidate *)b)->path);
}

static bool find_in_folder(search *s, const char *folder) {
    char *roots[] = {(char *)folder, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    if (!walk)
        return fail(s->dataset, folder, errno);
    size_t first = FOUND_COUNT(s);
    bool whole = true;
    for (FTSENT *entry; whole && (entry = fts_read(walk));)
        whole = visit(s, walk, entry);
    fts_close(walk);
    if (FOUND_COUNT(s) > first)
        qsort(FOUND(s) + first, FOUND_COUNT(s) - first, sizeof(candidate), by_path);
    return whole;
}

static bool find_members(search *s, const char *first, char *const *paths, int count) {
    jlt_buffer members = {0};
    size_t rivals = jlt_profile_find_members(first, &s->listing, &members);
    bool noted = !rivals || count > 1 ||
                 jlt_gaps_add(s->dataset, first, false,
                              "not read: %zu file%s beside it, of other runs that recorded to this "
                              "path at the same time",
                              rivals, rivals == 1 ? "" : "s");
    bool whole = (noted && !members.failed) || fail(s->dataset, first, ENOMEM);
    size_t added = 0;
    JLT_EACH_STRING(members, path) {
        struct stat info;
        bool is_given = is_found(s, path);
        for (int i = s->operand + 1; i < count && !is_given; i++)
            is_given = strcmp(paths[i], path) == 0;
        if (whole && !is_given && stat(path, &info) == 0 && (whole = add(s, describe(path, &info))))
            added++;
    }
    free(members.data);
    return whole && (!added ||
                     jlt_gaps_add(s->dataset, first, false,
                                  "read with the %zu other file%s of its run beside it", added,
                                  added == 1 ? "" : "s") ||
                     fail(s->dataset, first, ENOMEM));
}

static bool find(search *s, char *const *paths, int count) {
    const char *path = paths[s->operand];
    bool is_stdin = strcmp(path, "-") == 0;
    struct stat info;
    if ((is_stdin ? fstat(STDIN_FILENO, &info) : stat(path, &info)) != 0)
        return fail(s->dataset, path, errno);
    if (S_ISDIR(info.st_mode) && !is_stdin)
        return find_in_folder(s, path);
    candidate file = describe(path, &info);
    if (has(&s->ids, file.id))
        return skip(s->dataset, JLT_SKIP_REPEAT, path);
    FILE *stream = jlt_import_open(s->dataset, path);
    if (!stream)
        return fail(s->dataset, path, 0);
    file.kind = jlt_import_peek(stream);
    if (S_ISREG(info.st_mode) && !is_stdin)
        fclose(stream);
    else
        file.copy = stream;
    return add(s, file) &&
           (file.kind != JLT_INPUT_PROFILE || file.copy || find_members(s, path, paths, count));
}

/* `gzip -k` leaves both. */
static bool has_plain_twin(const search *s, const char *path) {
    char *plain = is_named(path, "*.gz") ? strndup(path, strlen(path) - strlen(".gz")) : NULL;
    bool found = plain && is_found(s, plain);
    free(plain);
    return found;
}

static bool is_leftover(const search *s, const candidate *file) {
    char *first = NULL;
    bool stale = file->kind == JLT_INPUT_PROFILE && !file->copy &&
                 jlt_profile_kinship(file->path, &first) == JLT_KIN_LEFTOVER && is_found(s, first);
    free(first);
    return stale;
}

bool jlt_import_claim(jlt_dataset *dataset, const struct stat *file) {
    file_id id = {file->st_dev, file->st_ino};
    bool is_new = !has(jlt_dataset_files_read(dataset), id);
    remember(jlt_dataset_files_read(dataset), id);
    return is_new;
}

static bool read_candidate(search *s, candidate *file, size_t *useful) {
    jlt_dataset *dataset = s->dataset;
    jlt_map *read = jlt_dataset_files_read(dataset);
    (*useful)++;
    if (has(read, file->id) || has_plain_twin(s, file->path))
        return skip(dataset, JLT_SKIP_REPEAT, file->path);
    if (is_leftover(s, file))
        return skip(dataset, JLT_SKIP_LEFTOVER, file->path);
    FILE *stream = file->copy ? file->copy : jlt_import_open(dataset, file->path);
    file->copy = NULL;
    jlt_import_result result =
        stream ? jlt_import_file(dataset, stream, file->path, file->in_folder) : JLT_IMPORT_FAILED;
    if (result == JLT_IMPORT_FAILED || (result == JLT_IMPORT_FOREIGN && !file->in_folder))
        return fail(dataset, file->path, 0);
    if (result == JLT_IMPORT_ADDED)
        return remember(read, file->id) || fail(dataset, file->path, ENOMEM);
    *useful -= result == JLT_IMPORT_FOREIGN;
    return skip(dataset, result == JLT_IMPORT_FOREIGN ? JLT_SKIP_FOREIGN : JLT_SKIP_REPEAT,
                file->path);
}

static bool refuse_empty_folder(const search *s, const char *path, int operand) {
    struct stat info;
    if (strcmp(path, "-") == 0 || stat(path, &info) != 0 || !S_ISDIR(info.st_mode))
        return true;
    size_t foreign = 0;
    for (size_t i = 0; i < FOUND_COUNT(s); i++)
        foreign += FOUND(s)[i].operand == operand;
    snprintf(s->dataset->error, sizeof s->dataset->error,
             "the folder holds no profile, timing CSV or clang trace (%zu other JSON or CSV "
             "file%s); clang writes traces when given -ftime-trace",
             foreign, foreign == 1 ? "" : "s");
    return fail(s->dataset, path, 0);
}

/* CSVs come last, when all that they could repeat has been read. */
static bool read_all(search *s, char *const *paths, int count) {
    size_t *useful = calloc((size_t)count + 1, sizeof *useful);
    bool whole = useful || fail(s->dataset, paths[0], ENOMEM);
    for (int csvs = 0; useful && csvs < 2; csvs++) {
        for (size_t i = 0; whole && i < FOUND_COUNT(s); i++) {
            candidate *file = &FOUND(s)[i];
            if ((file->kind == JLT_INPUT_CSV) != csvs)
                continue;
            whole = read_candidate(s, file, &useful[file->operand]);
            s->dataset->bytes_read += file->size;
        }
    }
    for (int i = 0; useful && whole && i < count; i++)
        whole = useful[i] || refuse_empty_folder(s, paths[i], i);
    free(useful);
    return whole;
}

bool jlt_dataset_add_all(jlt_dataset *dataset, char *const *paths, int count) {
    search s = {.dataset = dataset};
    bool whole = true;
    for (; whole && s.operand < count; s.operand++)
        whole = find(&s, paths, count);
    jlt_inline_namespaces_restore(dataset);
    whole = whole && read_all(&s, paths, count) && jlt_inline_namespaces_hide(dataset);
    for (size_t i = 0; i < FOUND_COUNT(&s); i++) {
        free(FOUND(&s)[i].path);
        if (FOUND(&s)[i].copy)
            fclose(FOUND(&s)[i].copy);
    }
    free(s.found.data);
    jlt_map_clear(&s.ids);
    jlt_listing_clear(&s.listing);
    return whole;
}
