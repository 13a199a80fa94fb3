/*
 * Hooks on the ccalls that the system image makes. Each ccall looks its function up once, so a
 * hook on the look-up can hand out wrappers.
 */
#ifndef JLT_HOOKS_JULIA_CCALLS_H
#define JLT_HOOKS_JULIA_CCALLS_H

/*
 * Call it before Julia runs, or while it stands still. The real function is in the pointer at
 * `real` by the time that `hook` is called. A NULL name is left alone, and any other must last.
 */
void ccalls_hook(const char *name, void *hook, void *real);

void ccalls_install(void);

/* Also hooks those that the system image at this path has looked up already. */
void ccalls_hook_resolved(const char *image);

#endif
