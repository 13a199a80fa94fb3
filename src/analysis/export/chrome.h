/* Chrome's trace JSON, written while the files are read. It holds one root span at a time. */
#ifndef JLT_EXPORT_CHROME_H
#define JLT_EXPORT_CHROME_H

#include "analysis/dataset.h"

typedef struct jlt_chrome jlt_chrome;

/* Makes itself the dataset's receiver of spans, so it comes before the files. NULL without memory.
 */
jlt_chrome *jlt_chrome_create(jlt_dataset *dataset, FILE *out);
void jlt_chrome_free(jlt_chrome *chrome);

/* Returns 0, ENOMEM, or ENODATA if no span has a length: speedscope refuses such a trace. */
int jlt_chrome_finish(jlt_chrome *chrome);

#endif
