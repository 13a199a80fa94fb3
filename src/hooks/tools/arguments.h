/* What a compiler's command line says that it works on. */
#ifndef JLT_HOOKS_TOOLS_ARGUMENTS_H
#define JLT_HOOKS_TOOLS_ARGUMENTS_H

#include "hooks/entry_points.h"

/*
 * clang's source file, rustc's crate or lld's output. The caller frees it. NULL if the tool is only
 * being asked a question, or when out of memory.
 */
char *arguments_unit(jlt_tool tool, int count, char **arguments);

#endif
