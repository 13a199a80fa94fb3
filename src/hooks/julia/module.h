/* The LLVM module that this thread is optimising or turning into machine code. */
#ifndef JLT_HOOKS_JULIA_MODULE_H
#define JLT_HOOKS_JULIA_MODULE_H

#include <stdbool.h>

/* Ends the blocks of a module that Julia optimised and then did not emit. */
void module_close(void);

/* Is the process writing a package image? Its threads have no other sign of that. */
void module_set_image(bool writing);

/* Times the IR passes of the pipeline that has this PassInstrumentationCallbacks. */
void module_add_callbacks(void *list);

#endif
