/* CSV and JSON keep names as they are, which a terminal would take for commands. */
#ifndef JLT_TERMINAL_GUARD_H
#define JLT_TERMINAL_GUARD_H

#include <stdio.h>

/*
 * For a terminal, a stream that passes text on to `out` with control characters other than the line
 * feed as escapes. For anything else, `out` itself. NULL when out of memory.
 */
FILE *jlt_terminal_guard_open(FILE *out);
void jlt_terminal_guard_close(FILE *guard, FILE *out);

#endif
