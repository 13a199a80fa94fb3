/* The portable part of the library that entries.c patches. */
#include <stdlib.h>
#include <unistd.h>

typedef struct object {
    long words[5];
} object;

long sum_of_ten(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j) {
    volatile long first = a; /* so that it has a prologue */
    return first + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j;
}

object make_object(long a, long b, long c) {
    return (object){{a, b, c, a + b, b + c}};
}

long call_through_plt(void) {
    return getppid();
}

long call_through_got(void) {
    pid_t (*volatile function)(void) = getpgrp;
    return function();
}

/* As Julia's switch for its log of invalidations. */
__attribute__((visibility("hidden"))) void *log_of_changes;

void *switch_log(int on) {
    if (on && !log_of_changes)
        log_of_changes = malloc(1);
    if (on)
        return log_of_changes;
    log_of_changes = NULL;
    return (void *)environ;
}
