/* The command of a process, for files that are made to be passed on. */
#ifndef JLT_COMMANDS_H
#define JLT_COMMANDS_H

#include "analysis/dataset.h"

/*
 * Leaves of each command only its program and its input files, since any other argument may be a
 * secret. False when out of memory.
 */
bool jlt_commands_shorten(jlt_dataset *dataset);

#endif
