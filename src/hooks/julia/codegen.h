#ifndef JLT_HOOKS_JULIA_CODEGEN_H
#define JLT_HOOKS_JULIA_CODEGEN_H

#include "hooks/julia/objects.h"

/* The code generator turns to this MethodInstance or CodeInstance, and so is done with the last. */
void codegen_pick_up(object value);

#endif
