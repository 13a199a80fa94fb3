#ifndef JLT_HOOKS_JULIA_PACKAGE_IMAGE_H
#define JLT_HOOKS_JULIA_PACKAGE_IMAGE_H

#include "hooks/julia/objects.h"

/* Inference has queued an instance. This is ignored unless the queue is a package image's. */
void image_queue_add(object instance);

#endif
