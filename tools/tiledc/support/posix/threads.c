/* Threads and time on POSIX systems. */
#include "support/posix/posix.h"

#include <stdatomic.h>
#include <unistd.h>

void system_lock(system_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void system_unlock(system_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

void system_wait(system_condition *condition, system_mutex *held) {
    pthread_cond_wait(condition, held);
}

void system_wake_all(system_condition *condition) {
    pthread_cond_broadcast(condition);
}

uint64_t system_count_up(system_counter *counter, uint64_t amount) {
    return atomic_fetch_add(&counter->value, amount);
}

static void *run_thread(void *plan) {
    ((const thread_plan *)plan)->run();
    return NULL;
}

bool system_start_thread(const thread_plan *plan) {
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    const bool started = pthread_attr_setstacksize(&attributes, plan->stack_bytes) == 0 &&
                         pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED) == 0 &&
                         pthread_create(&thread, &attributes, run_thread, (void *)plan) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

unsigned system_core_count(void) {
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

int64_t system_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return nanoseconds_of(now);
}

double system_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void system_sleep(double seconds) {
    const time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}
