/* The processes of the inputs, with what each cost the machine. */
#ifndef JLT_REPORT_PROCESSES_H
#define JLT_REPORT_PROCESSES_H

#include "analysis/dataset.h"
#include "analysis/grid.h"

/* Those with the most CPU time first. NULL when out of memory. */
jlt_grid *jlt_processes_grid(const jlt_dataset *dataset, size_t top);

#endif
