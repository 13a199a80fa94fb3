/* What profiles say of their subjects beside the names, such as the package of each. */
#ifndef JLT_ATTRIBUTES_H
#define JLT_ATTRIBUTES_H

#include "analysis/dataset.h"

/*
 * The first value of `key` for each subject, by id, and NULL where it has none. The caller frees
 * the array. NULL when out of memory.
 */
const char **jlt_attribute_values(const jlt_dataset *dataset, const char *key);

/* Does any subject have it? Only profiles of stock Julia have attributes. */
bool jlt_attribute_exists(const jlt_dataset *dataset, const char *key);

#endif
