/* What the rest of the recorder needs of the code log. */
#ifndef JLT_CODE_LOG_H
#define JLT_CODE_LOG_H

#include <stdbool.h>

/* Does perf or a tracer want the names of generated code, whether or not blocks are timed? */
bool jlt_code_log_is_watched(void);

/* Held across fork. Only the profile's lock is taken inside it. */
void jlt_code_log_lock(void);
void jlt_code_log_unlock(void);

/* In a forked child: the code stays, but the child's files have not heard of it. */
void jlt_code_log_forget(void);

void jlt_code_log_finish(void);

#endif
