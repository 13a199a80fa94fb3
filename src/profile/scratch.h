/* The folder in which the processes under jlt record leave their profiles until those are packed.
 */
#ifndef JLT_PROFILE_SCRATCH_H
#define JLT_PROFILE_SCRATCH_H

#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>

/* As scandir, without the hidden files, in the order of the processes' ids and dates. */
int jlt_scratch_list(const char *folder, struct dirent ***entries);

/* Is this the name of a profile? The others report a loss. */
bool jlt_scratch_is_profile(const char *name);

/* NULL with errno set. ESTALE is for a link to a profile that has since been replaced. */
FILE *jlt_scratch_entry_open(const char *path);

#endif
