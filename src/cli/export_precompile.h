#ifndef JLT_CLI_EXPORT_PRECOMPILE_H
#define JLT_CLI_EXPORT_PRECOMPILE_H

#include <stdio.h>

/* jlt export --format precompile. `package` is NULL for all. Returns an exit status. */
int cli_export_precompile(int count, char **paths, const char *package, FILE *out);

#endif
