#ifndef JLT_PRELOAD_IMAGE_H
#define JLT_PRELOAD_IMAGE_H

#include "preload/objects.h"

/* Inference has queued an instance. This is ignored unless the queue is a package image's. */
void image_queue_add(object instance);

#endif
