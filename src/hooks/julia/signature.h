/* The argument types of instances as code, from which jlt export writes precompile statements. */
#ifndef JLT_HOOKS_JULIA_SIGNATURE_H
#define JLT_HOOKS_JULIA_SIGNATURE_H

#include "hooks/julia/objects.h"
#include "jl_timing/jl_timing.h"

/*
 * Gives the subject the attribute JLT_ATTRIBUTE_SIGNATURE, or else JLT_ATTRIBUTE_NO_SIGNATURE.
 * It does nothing without a profile or an instance, or in a Julia that writes a package image.
 */
void signature_note(object instance, jlt_subject subject);

#endif
