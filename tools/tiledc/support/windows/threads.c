/* Threads and time on Windows. */
#include "support/windows/win32.h"

#include <process.h>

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

static unsigned __stdcall run_thread(void *plan) {
    ((const thread_plan *)plan)->run();
    return 0;
}

bool system_start_thread(const thread_plan *plan) {
    const uintptr_t thread = _beginthreadex(NULL, (unsigned)plan->stack_bytes, run_thread,
                                            (void *)plan, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives the handle as a number */
    return thread && CloseHandle((HANDLE)thread);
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
