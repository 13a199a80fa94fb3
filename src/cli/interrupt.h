/* Ctrl-C and SIGTERM for the commands that are hosts themselves: results first, then death. */
#ifndef JLT_CLI_INTERRUPT_H
#define JLT_CLI_INTERRUPT_H

/*
 * From now on those signals and SIGHUP, unless they are ignored, call `finish` on another thread.
 * Then the signal ends the process as usual.
 */
void cli_interrupt_catch(void (*finish)(int signal));

/* Makes sure that `finish` is not called. If it has been, this never returns. */
void cli_interrupt_release(void);

#endif
