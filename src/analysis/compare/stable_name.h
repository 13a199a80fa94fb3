/* Names without the parts that a compiler makes up anew in each run. */
#ifndef JLT_STABLE_NAME_H
#define JLT_STABLE_NAME_H

#include "jl_timing/subject_kind.h"

#include <stdbool.h>

/*
 * "Main.#38#39(Val{2})" gives "Main.#*#*(Val{2})". The caller frees it; NULL when out of memory.
 *
 * A counter keeps its order between runs, but an equal value means nothing. With a hash or a folder
 * it is the other way round, and `hashed` tells whether one of those was taken out.
 */
char *jlt_stable_name(const char *name, jlt_subject_kind kind, bool *hashed);

#endif
