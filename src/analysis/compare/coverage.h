/* What the inputs can tell. Where they cannot, finding nothing must not pass for a figure of 0. */
#ifndef JLT_COVERAGE_H
#define JLT_COVERAGE_H

#include "analysis/dataset.h"

/* A host need not open COMPILE blocks. */
bool jlt_dataset_counts_compiles(const jlt_dataset *dataset);

/* Does it say which package, or which file, its work belongs to? A run that did nothing does. */
bool jlt_dataset_knows_packages(const jlt_dataset *dataset);
bool jlt_dataset_knows_files(const jlt_dataset *dataset);

#endif
