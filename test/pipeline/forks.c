#include "map/map.h"
#include "pipeline/fixture.h"

#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

static void *hold_the_lock(void *held) {
    jlt_maps_lock();
    sem_post(held);
    usleep(200000);
    jlt_maps_unlock();
    return NULL;
}

TIMING_TEST(a_child_that_is_forked_while_another_thread_sets_up_passes_can_emit) {
    jlt_start();
    unit u = unit_parse(two_loops);
    sem_t held;
    pthread_t thread;
    sem_init(&held, 0, 0);
    ck_assert_int_eq(pthread_create(&thread, NULL, hold_the_lock, &held), 0);
    sem_wait(&held);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGALRM, SIG_DFL);
        alarm(20);
        unit_emit(&u);
        _exit(figures("sum", "LLVM_EMIT", "Two-Address instruction pass").count == 1 ? 0 : 1);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    pthread_join(thread, NULL);
    unit_free(&u);
}
END_TEST
