#include "map/map.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void take(void) {
    pthread_mutex_lock(&lock);
}

static void guard_forks(void) {
    pthread_atfork(take, jlt_maps_unlock, jlt_maps_unlock);
}

void jlt_maps_lock(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, guard_forks);
    take();
}

void jlt_maps_unlock(void) {
    pthread_mutex_unlock(&lock);
}
