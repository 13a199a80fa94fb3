/*
 * The instance at an address in a system or package image, found without debug information. Julia
 * takes some 80 ms to index that of its system image.
 */
#ifndef JLT_HOOKS_JULIA_IMAGE_CODE_H
#define JLT_HOOKS_JULIA_IMAGE_CODE_H

#include "hooks/julia/objects.h"

/* Call it before the system image is restored. */
void image_code_install(void);

/* `base` is where the file that holds the address is loaded. NULL if it is in no instance. */
object image_code_instance(const void *base, uintptr_t address);

#endif
