/* Finds the inputs below a folder, such as a build's, and reads each of them once. */
#include "analysis/import/file.h"

#include <fcntl.h>
#include <fts.h>
#include <search.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct candidate {
    char *path;
    dev_t device;
    ino_t inode;
    uint64_t size;
} candidate;

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

/* A profile may have any name. */
static bool is_candidate(const char *path) {
    if (has_extension(path, ".json") || has_extension(path, ".csv") || has_extension(path, ".jlt"))
        return true;
    char head[8];
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool whole = read(descriptor, head, sizeof head) == sizeof head;
    close(descriptor);
    return whole && jlt_profile_sniff(head, sizeof head);
}

static bool fail(jlt_dataset *dataset, const char *path, int error) {
    if (error)
        snprintf(dataset->error, sizeof dataset->error, "%s", strerror(error));
    free(dataset->failed_path);
    dataset->failed_path = strdup(path);
    return false;
}

/* Follows links to files. Links to folders and hidden folders lead out of a build. */
static bool visit(jlt_dataset *dataset, FTS *walk, FTSENT *entry, jlt_buffer *found) {
    struct stat info;
    if (entry->fts_level > 0 && entry->fts_name[0] == '.' && entry->fts_info == FTS_D)
        fts_set(walk, entry, FTS_SKIP);
    else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
        return fail(dataset, entry->fts_path, entry->fts_errno);
    if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP ||
        stat(entry->fts_path, &info) != 0 || !S_ISREG(info.st_mode) ||
        !is_candidate(entry->fts_path))
        return true;
    candidate file = {strdup(entry->fts_path), info.st_dev, info.st_ino, (uint64_t)info.st_size};
    if (file.path)
        jlt_put_bytes(found, &file, sizeof file);
    if (!file.path || found->failed) {
        free(file.path);
        return fail(dataset, entry->fts_path, ENOMEM);
    }
    dataset->bytes_found += file.size;
    return true;
}

static bool find_candidates(jlt_dataset *dataset, const char *folder, jlt_buffer *found) {
    char *roots[] = {(char *)folder, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    if (!walk)
        return fail(dataset, folder, errno);
    bool whole = true;
    for (FTSENT *entry; whole && (entry = fts_read(walk));)
        whole = visit(dataset, walk, entry, found);
    fts_close(walk);
    return whole;
}

/* CSVs come last, when all that they could repeat has been read. */
static int by_reading_order(const void *a, const void *b) {
    const candidate *x = a, *y = b;
    int order = has_extension(x->path, ".csv") - has_extension(y->path, ".csv");
    return order ? order : strcmp(x->path, y->path);
}

static int by_identity(const void *a, const void *b) {
    const candidate *x = a, *y = b;
    return x->inode != y->inode ? (x->inode > y->inode) - (x->inode < y->inode)
                                : (x->device > y->device) - (x->device < y->device);
}

static void keep_node(void *node) {
    (void)node;
}

static bool read_candidate(jlt_dataset *dataset, const candidate *file, void **seen) {
    const candidate *const *first = tsearch(file, seen, by_identity);
    if (!first)
        return fail(dataset, file->path, ENOMEM);
    jlt_import_result result =
        *first == file ? jlt_import_file(dataset, file->path, true) : JLT_IMPORT_REPEAT;
    dataset->bytes_read += file->size;
    if (result == JLT_IMPORT_FAILED)
        return fail(dataset, file->path, 0);
    if (result == JLT_IMPORT_ADDED)
        return true;
    jlt_skipped *skipped = result == JLT_IMPORT_FOREIGN ? &dataset->foreign : &dataset->repeated;
    if (skipped->count++ == 0 && !(skipped->first = strdup(file->path)))
        return fail(dataset, file->path, ENOMEM);
    return true;
}

bool jlt_import_folder(jlt_dataset *dataset, const char *path) {
    jlt_buffer found = {0};
    bool whole = find_candidates(dataset, path, &found);
    candidate *files = (candidate *)found.data;
    size_t count = found.size / sizeof *files, foreign = dataset->foreign.count;
    if (count)
        qsort(files, count, sizeof *files, by_reading_order);
    void *seen = NULL;
    size_t runs = dataset->run_count, repeated = dataset->repeated.count;
    for (size_t i = 0; whole && i < count; i++)
        whole = read_candidate(dataset, &files[i], &seen);
    tdestroy(seen, keep_node);
    for (size_t i = 0; i < count; i++)
        free(files[i].path);
    free(files);
    foreign = dataset->foreign.count - foreign;
    if (!whole || dataset->run_count > runs || (dataset->repeated.count > repeated && runs > 0))
        return whole;
    snprintf(dataset->error, sizeof dataset->error,
             "the folder holds no profile, timing CSV or clang trace (%zu other JSON or CSV "
             "file%s); clang writes traces when given -ftime-trace",
             foreign, foreign == 1 ? "" : "s");
    return false;
}
