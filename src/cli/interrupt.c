/* A handler may have interrupted malloc or the recorder, so it leaves the work to a thread. */
#include "cli/interrupt.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

enum { PAUSE_MS = 500, RELEASED = -1 };

static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
static void (*finisher)(int signal);
static pid_t owner;
static sem_t wake;
static atomic_int caught;

/* It acts once the calling thread lets it through. */
static void raise_as_usual(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

/* The pause keeps the work where it is. It ends, since this thread may hold a lock that is needed.
 */
static void on_signal(int number) {
    int saved_errno = errno, before = 0;
    if (getpid() == owner && atomic_compare_exchange_strong(&caught, &before, number)) {
        sem_post(&wake);
        poll(NULL, 0, PAUSE_MS);
    } else if (before <= 0) {
        raise_as_usual(number);
    }
    errno = saved_errno;
}

static void *await_signal(void *unused) {
    while (sem_wait(&wake) != 0)
        ;
    finisher(caught);
    raise_as_usual(caught);
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, caught);
    pthread_sigmask(SIG_UNBLOCK, &one, NULL);
    return unused;
}

void cli_interrupt_catch(void (*finish)(int signal)) {
    finisher = finish;
    owner = getpid();
    sem_init(&wake, 0, 0);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, old;
    sigset_t mask;
    sigfillset(&action.sa_mask);
    pthread_sigmask(SIG_SETMASK, &action.sa_mask, &mask);
    pthread_t thread;
    bool started = pthread_create(&thread, NULL, await_signal, NULL) == 0;
    for (size_t i = 0; started && i < sizeof numbers / sizeof *numbers; i++)
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(numbers[i], &action, NULL);
    if (started)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

void cli_interrupt_release(void) {
    int before = 0;
    if (!atomic_compare_exchange_strong(&caught, &before, RELEASED) && before != RELEASED)
        for (;;)
            pause();
}
