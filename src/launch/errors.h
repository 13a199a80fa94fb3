/*
 * Running a command can go wrong in several ways at once, and for a long time before it ends. So
 * the functions of this folder hand each cause to the program as it comes up, and return an exit
 * status.
 */
#ifndef JLT_LAUNCH_ERRORS_H
#define JLT_LAUNCH_ERRORS_H

enum { JLT_LAUNCH_OK, JLT_LAUNCH_FAILED };

/* A message may quote what another program printed. Until this is called, messages are dropped. */
void jlt_launch_set_reporter(int (*report)(const char *message));

/* Returns JLT_LAUNCH_FAILED. */
int jlt_launch_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
