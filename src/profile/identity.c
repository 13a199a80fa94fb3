#include "profile/identity.h"

#include "jl_timing/output.h"
#include "profile/source.h"

#include <dirent.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool jlt_profile_identify(FILE *file, jlt_profile_identity *identity) {
    jlt_source source;
    jlt_record record;
    jlt_cursor content;
    bool is_profile = jlt_source_open_head(&source, file);
    *identity = (jlt_profile_identity){.head = source.head, .pid = source.head.pid};
    if (jlt_source_next(&source, &source.records, &record) && !record.cut &&
        (record.type == JLT_RECORD_PROCESS || record.type == JLT_RECORD_COMMAND) &&
        jlt_source_load(&source, &record, &content)) {
        identity->pid = jlt_get_varint(&content);
        identity->parent_pid = jlt_get_varint(&content);
        identity->date = jlt_get_varint(&content);
        if (record.type == JLT_RECORD_PROCESS) { /* that was the recorder's own time */
            identity->date = jlt_get_varint(&content);
            jlt_get_varint(&content);
            identity->ticks = jlt_get_varint(&content);
        }
    }
    jlt_source_clear(&source);
    return is_profile;
}

static bool identify(const char *path, jlt_profile_identity *identity) {
    struct stat info;
    FILE *file = stat(path, &info) == 0 && S_ISREG(info.st_mode) ? fopen(path, "rbe") : NULL;
    bool known = file && jlt_profile_identify(file, identity);
    if (known)
        identity->written =
            (uint64_t)info.st_mtim.tv_sec * 1000000000 + (uint64_t)info.st_mtim.tv_nsec;
    if (file)
        fclose(file);
    return known;
}

/* The path without ".PID" or ".PID-N" before its extension; NULL if it has neither. */
static char *without_id(const char *path, uint64_t pid) {
    char id[32], *first;
    size_t size = (size_t)snprintf(id, sizeof id, ".%" PRIu64, pid);
    for (const char *at = basename(path); (at = strstr(at, id)); at++) {
        const char *rest = at + size;
        rest += *rest == '-' ? 1 + strspn(rest + 1, "0123456789") : 0;
        if (!*rest || rest == strrchr(at, '.'))
            return asprintf(&first, "%.*s%s", (int)(at - path), path, rest) < 0 ? NULL : first;
    }
    return NULL;
}

/* Version 1 does not say, and its first file may have been begun a moment after another. */
static bool is_member(const jlt_profile_identity *file, const jlt_profile_identity *first) {
    if (file->head.header.version > 1 || first->head.header.version > 1)
        return file->head.set_id == first->head.set_id;
    return file->date >= first->date || file->parent_pid == first->pid ||
           file->parent_pid == first->parent_pid || file->pid == first->parent_pid;
}

/* One that found the path taken may have ended just before its taker began to record. */
static jlt_kinship judge(const jlt_profile_identity *file, const jlt_profile_identity *first) {
    enum { MARGIN_NS = 1000000000 };
    bool is_own_run = file->head.header.version > 1 && file->head.role != JLT_ROLE_MEMBER;
    if (!is_own_run && is_member(file, first))
        return JLT_KIN_MEMBER;
    return (is_own_run ? file->written + MARGIN_NS : file->date) < first->date ? JLT_KIN_LEFTOVER
                                                                               : JLT_KIN_RIVAL;
}

jlt_kinship jlt_profile_kinship(const char *path, char **first) {
    jlt_profile_identity own, other;
    *first = identify(path, &own) ? without_id(path, own.head.pid ?: own.pid) : NULL;
    jlt_kinship kinship = *first && identify(*first, &other) ? judge(&own, &other) : JLT_KIN_NONE;
    if (kinship == JLT_KIN_NONE) {
        free(*first);
        *first = NULL;
    }
    return kinship;
}

static void add_if_member(const char *first, const char *name, jlt_buffer *paths, size_t *rivals) {
    char *path, *its_first;
    if (asprintf(&path, "%.*s%s", (int)(basename(first) - first), first, name) < 0) {
        paths->failed = true;
        return;
    }
    jlt_kinship kinship = jlt_profile_kinship(path, &its_first);
    if (its_first && strcmp(its_first, first) == 0) {
        if (kinship == JLT_KIN_MEMBER)
            jlt_put_string(paths, path);
        *rivals += kinship == JLT_KIN_RIVAL;
    }
    free(its_first);
    free(path);
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static void list_folder(jlt_listing *listing, const char *path) {
    char *folder;
    if (asprintf(&folder, "%.*s.", (int)(basename(path) - path), path) < 0)
        folder = NULL;
    if (folder && listing->folder && strcmp(folder, listing->folder) == 0) {
        free(folder);
        return;
    }
    jlt_listing_clear(listing);
    listing->folder = folder;
    listing->count = folder ? scandir(folder, &listing->entries, NULL, by_name) : 0;
}

static size_t search_beside(const char *first, jlt_listing *listing, jlt_buffer *paths) {
    size_t rivals = 0;
    list_folder(listing, first);
    paths->failed |= !listing->folder;
    const char *base = basename(first), *dot = strrchr(base, '.');
    size_t stem = dot && dot > base ? (size_t)(dot - base) : strlen(base);
    int low = 0;
    for (int high = listing->count; low < high;) {
        int middle = low + (high - low) / 2;
        if (strncmp(listing->entries[middle]->d_name, base, stem) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < listing->count && strncmp(listing->entries[low]->d_name, base, stem) == 0; low++)
        if (listing->entries[low]->d_name[stem] == '.')
            add_if_member(first, listing->entries[low]->d_name, paths, &rivals);
    return rivals;
}

/* The run may have been given the link, or what it leads to. */
size_t jlt_profile_find_members(const char *first, jlt_listing *listing, jlt_buffer *paths) {
    char *target = jlt_path_follow(first);
    size_t rivals = search_beside(first, listing, paths);
    if (target && strcmp(target, first) != 0)
        rivals += search_beside(target, listing, paths);
    paths->failed |= !target;
    free(target);
    return rivals;
}

void jlt_listing_clear(jlt_listing *listing) {
    for (int i = 0; i < listing->count; i++)
        free(listing->entries[i]);
    free((void *)listing->entries);
    free(listing->folder);
    *listing = (jlt_listing){0};
}
