/* Notice of saves, from Linux's inotify. Other POSIX systems give none. */
#include "support/posix/posix.h"

#ifdef __linux__

#include <math.h>
#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

/* It stays open, since closing one takes longer than a compile. While it is -1, poll() sleeps. */
static int notices = -1;

/* A save ends when the file is closed, or else renamed into place. */
void system_watch_folders(const text_array *folders) {
    if (notices < 0)
        notices = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    for (size_t i = 0; notices >= 0 && i < folders->count; i++)
        (void)inotify_add_watch(notices, folders->items[i], IN_CLOSE_WRITE | IN_MOVED_TO);
}

bool system_await_save(double seconds) {
    if (poll(&(struct pollfd){.fd = notices, .events = POLLIN}, 1, (int)ceil(seconds * 1000)) <= 0)
        return false;
    char events[4096];
    while (read(notices, events, sizeof events) > 0)
        continue;
    return true;
}

#else

void system_watch_folders(const text_array *folders) {
    (void)folders;
}

bool system_await_save(double seconds) {
    system_sleep(seconds);
    return false;
}

#endif
