/* A call that finds no code to run, and what that says about the compiles inside it. */
#ifndef JLT_HOOKS_JULIA_DISPATCH_H
#define JLT_HOOKS_JULIA_DISPATCH_H

#include "hooks/julia/versions.h"
#include "jl_timing/jl_timing.h"

void dispatch_install(const julia_version *version);

/* Sets the cause of the open COMPILE block. */
void dispatch_note_cause(jlt_subject subject, jlt_subject invalidated_by, bool for_image);

#endif
