/* The private folder of one jlt record, and the environment that points hosts at it. */
#ifndef JLT_LAUNCH_SCRATCH_FOLDER_H
#define JLT_LAUNCH_SCRATCH_FOLDER_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct jlt_scratch_folder {
    char path[PATH_MAX];
    char profiles[PATH_MAX + 8]; /* the folder inside it where hosts write */
    char error[PATH_MAX + 256];
} jlt_scratch_folder;

/* Beside the file `near`, or if that is NULL in TMPDIR. Both return false with the error set. */
bool jlt_scratch_folder_make(jlt_scratch_folder *folder, const char *near, uint64_t id);
bool jlt_scratch_folder_export(jlt_scratch_folder *folder, const char *recording);

/* Makes it again after someone has removed it. */
void jlt_scratch_folder_restore(const jlt_scratch_folder *folder);
void jlt_scratch_folder_remove(const jlt_scratch_folder *folder);

/* Removes that of another recording, if it lies beside this one. */
void jlt_scratch_folder_remove_sibling(const jlt_scratch_folder *folder, uint64_t id);

/* A pattern for the path `name` in a folder, whatever percent signs that has. The caller frees it.
 */
char *jlt_pattern_in(const char *folder, const char *name);

/* Is this pattern the one that a jlt record gives its command? */
bool jlt_pattern_is_private(const char *pattern);

#endif
