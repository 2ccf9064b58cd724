/* Tells levels apart without a global counter, so that one can refuse another's snapshot.
 *
 * Levels that are open together have different addresses. Those that have one address in turn, and
 * a level before and after a reload, get their tags at different times. */
#include "internal.h"

#ifdef _WIN32

/* Declared here to keep <windows.h> out of the single header, as in level/system.c. */
#ifdef __cplusplus
extern "C" {
#endif
union _LARGE_INTEGER; /* 64 bits */
__declspec(dllimport) int __stdcall QueryPerformanceCounter(union _LARGE_INTEGER *);
#ifdef __cplusplus
}
#endif

static uint64_t tag_clock(void) {
    uint64_t now = 0;
    QueryPerformanceCounter((union _LARGE_INTEGER *)(void *)&now);
    return now;
}

#else

#include <sys/time.h>

static uint64_t tag_clock(void) {
    struct timeval now = {0, 0};
    gettimeofday(&now, NULL);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_usec;
}

#endif

uint64_t tl_i_new_level_tag(const tl_level *level) {
    /* A level can be closed and another opened within a microsecond, so this waits for the clock's
     * next tick. The limit is for a clock that a debugger or a sandbox has stopped. */
    enum { MOST_READINGS = 100000 };
    const uint64_t start = tag_clock();
    uint64_t now = start;
    for (int readings = 0; now == start && readings < MOST_READINGS; readings++)
        now = tag_clock();
    return tl_i_scramble(tl_i_scramble(tl_i_scramble(now) + (uintptr_t)level) + level->revision);
}
