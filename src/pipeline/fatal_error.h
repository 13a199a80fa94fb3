/* LLVM ends the process on much of the IR that it cannot handle. This gives a program its say. */
#ifndef JLT_PIPELINE_FATAL_ERROR_H
#define JLT_PIPELINE_FATAL_ERROR_H

/*
 * From now on a fatal error or a crash calls `speak` with the cause, and the process exits with
 * the status it returns. If `speak` crashes or hangs in turn, the status is 1.
 *
 * A signal that another process sends is no crash, and kills as usual.
 *
 * It takes over signal handlers, so it is for a single-threaded main program, never for a library.
 */
void jlt_fatal_error_install(int (*speak)(const char *cause));

/* Gives crashes back their usual meaning. Removing does that for fatal errors too. */
void jlt_fatal_error_spare_crashes(void);
void jlt_fatal_error_remove(void);

#endif
