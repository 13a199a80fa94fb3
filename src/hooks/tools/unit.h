/* The span around all that a tool does in this process, and the facts that go with it. */
#ifndef JLT_HOOKS_TOOLS_UNIT_H
#define JLT_HOOKS_TOOLS_UNIT_H

#include "hooks/entry_points.h"
#include "jl_timing/jl_timing.h"

/* Call it on the main thread. It takes `name` over. */
void unit_open(jlt_tool tool, char *name, int llvm_major);

/*
 * Begins the span, as of the process's start, unless that has been done. A process in which this is
 * never called leaves no profile. On other threads it only asks the main thread to.
 */
void unit_begin(void);

/* [module NAME] */
jlt_subject unit_subject(void);

/* LLVM has used this much of this thread's CPU time and wall time. */
void unit_add_llvm_time(uint64_t cpu_ns, uint64_t wall_ns);

/* Says once, in the profile, what goes untimed. The build's own output stays as it is. */
void unit_not_covered(const char *what, const char *why);

/* Ends the span, before the recorder finishes. */
void unit_finish(void);

#endif
