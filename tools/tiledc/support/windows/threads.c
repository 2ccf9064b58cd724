/* Threads and time on Windows. */
#include "support/windows/win32.h"

#include <process.h>
#include <stdlib.h>

_Static_assert(sizeof(system_mutex) == sizeof(SRWLOCK), "a system_mutex is an SRWLOCK");
_Static_assert(sizeof(system_condition) == sizeof(CONDITION_VARIABLE),
               "a system_condition is a CONDITION_VARIABLE");

void system_lock(system_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void system_unlock(system_mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void system_wait(system_condition *condition, system_mutex *held) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)held, INFINITE, 0);
}

void system_wake_all(system_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

uint64_t system_count_up(system_counter *counter, uint64_t amount) {
    return (uint64_t)InterlockedExchangeAdd64(&counter->value, (long long)amount);
}

/* A small map can be compiled before a new thread first runs. Wine prints an error if the process
 * ends in the middle of a thread's start, so the exit waits for that. */
static struct {
    system_mutex lock;
    system_condition changed;
    unsigned asked, begun;
} starts = {.lock = SYSTEM_MUTEX_INIT, .changed = SYSTEM_CONDITION_INIT};

static void wait_for_starts(void) {
    system_lock(&starts.lock);
    while (starts.begun < starts.asked)
        system_wait(&starts.changed, &starts.lock);
    system_unlock(&starts.lock);
}

static unsigned __stdcall run_thread(void *plan) {
    system_lock(&starts.lock);
    starts.begun++;
    system_wake_all(&starts.changed);
    system_unlock(&starts.lock);
    ((const thread_plan *)plan)->run();
    return 0;
}

bool system_start_thread(const thread_plan *plan) {
    const uintptr_t thread = _beginthreadex(NULL, (unsigned)plan->stack_bytes, run_thread,
                                            (void *)plan, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!thread)
        return false;
    system_lock(&starts.lock);
    if (starts.asked++ == 0)
        atexit(wait_for_starts);
    system_unlock(&starts.lock);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives the handle as a number */
    return CloseHandle((HANDLE)thread);
}

unsigned system_core_count(void) {
    SYSTEM_INFO about;
    GetSystemInfo(&about);
    return about.dwNumberOfProcessors;
}

int64_t system_clock(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return nanoseconds_since_1970((uint64_t)now.dwHighDateTime << 32 | now.dwLowDateTime);
}

double system_seconds(void) {
    LARGE_INTEGER ticks, ticks_a_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_a_second);
    return (double)ticks.QuadPart / (double)ticks_a_second.QuadPart;
}

void system_sleep(double seconds) {
    Sleep((DWORD)(seconds * 1000));
}
