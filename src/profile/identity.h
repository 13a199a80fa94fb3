/*
 * Whose profile a file is, from its first records. Hosts that do not run under jlt record write a
 * file each, and those of one run form a set: STEM.EXT, and STEM.PID.EXT for each further process.
 */
#ifndef JLT_PROFILE_IDENTITY_H
#define JLT_PROFILE_IDENTITY_H

#include "jl_timing/bytes.h"
#include "jl_timing/profile_format.h"

#include <stdio.h>

/* What a file does not have is 0. */
typedef struct jlt_profile_identity {
    jlt_profile_head head;
    uint64_t pid, parent_pid;
    uint64_t date;    /* when it began to record */
    uint64_t ticks;   /* as in jlt_process_origin */
    uint64_t written; /* the date of its last change; only for a file found by its path */
} jlt_profile_identity;

/* False if it is no profile. */
bool jlt_profile_identify(FILE *file, jlt_profile_identity *identity);

typedef enum jlt_kinship {
    JLT_KIN_NONE,
    JLT_KIN_MEMBER,   /* of the same run as STEM.EXT */
    JLT_KIN_LEFTOVER, /* of an earlier run, whose STEM.EXT has been replaced */
    JLT_KIN_RIVAL,    /* of another run, which found STEM.EXT taken */
} jlt_kinship;

/* Unless the result is JLT_KIN_NONE, it sets `first` to STEM.EXT, which the caller frees. */
jlt_kinship jlt_profile_kinship(const char *path, char **first);

/* The folder that was last searched, which is likely to be the next too. All zero is none. */
typedef struct jlt_listing {
    char *folder;
    struct dirent **entries;
    int count;
} jlt_listing;

/* Appends the path of each member of the set whose first file this is. Returns the count of rivals.
 */
size_t jlt_profile_find_members(const char *first, jlt_listing *listing, jlt_buffer *paths);
void jlt_listing_clear(jlt_listing *listing);

#endif
