#include "launch/errors.h"

#include <stdarg.h>
#include <stdio.h>

static int (*reporter)(const char *message);

void jlt_launch_set_reporter(int (*report)(const char *message)) {
    reporter = report;
}

int jlt_launch_error(const char *format, ...) {
    char message[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (reporter)
        reporter(message);
    return JLT_LAUNCH_FAILED;
}
