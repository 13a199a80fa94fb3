/* Makes runs of the steps of a recorded build. */
#ifndef JLT_IMPORT_STEPS_H
#define JLT_IMPORT_STEPS_H

#include "analysis/import/input.h"

/*
 * The file's hosts and commands are the runs from `first` on. A step that is one of them completes
 * it. A recording that is not of a build is left as it is. False when out of memory.
 */
bool jlt_import_steps(jlt_input *input, size_t first, const jlt_profile_extras *extras);

/* After that: a run for each trace whose compiler was not timed live. */
bool jlt_import_stored_traces(jlt_input *input, size_t first, const jlt_buffer *traces);

#endif
