/* From source text to methods: parsing, macro expansion, lowering and method definition. */
#ifndef JLT_HOOKS_JULIA_SOURCE_H
#define JLT_HOOKS_JULIA_SOURCE_H

#include "hooks/julia/objects.h"
#include "hooks/julia/versions.h"

/* False if lowering is not timed. */
bool source_install(const julia_version *version);

/* Pushes the frame for parsing a file, whose name is a string or a symbol. */
size_t source_begin_parse(object file, const void *stack);

#endif
