/* From source text to methods: parsing, macro expansion, lowering and method definition. */
#ifndef JLT_HOOKS_JULIA_SOURCE_H
#define JLT_HOOKS_JULIA_SOURCE_H

#include "hooks/julia/objects.h"

/* False if lowering is not timed. */
bool source_install(void);

/* Pushes the frame for parsing a file, whose name is a string or a symbol. */
size_t source_begin_parse(object file, const void *stack);

#endif
