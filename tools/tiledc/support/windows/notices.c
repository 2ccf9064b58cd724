/* Notice of saves, from Windows's change notifications, for as many folders as one wait takes. */
#include "support/windows/win32.h"

#include <stdlib.h>

/* A notification comes with a save's first write, not at its end, so the rest gets this long. */
enum { WRITING_MILLISECONDS = 10 };

static HANDLE notices[MAXIMUM_WAIT_OBJECTS];
static DWORD notice_count;

void system_watch_folders(const text_array *folders) {
    while (notice_count)
        FindCloseChangeNotification(notices[--notice_count]);
    for (size_t i = 0; i < folders->count && notice_count < MAXIMUM_WAIT_OBJECTS; i++) {
        wchar_t *wide = extended_path(folders->items[i]);
        HANDLE notice = FindFirstChangeNotificationW(
            wide, FALSE, FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_LAST_WRITE);
        free(wide);
        if (notice != INVALID_HANDLE_VALUE)
            notices[notice_count++] = notice;
    }
}

bool system_await_save(double seconds) {
    const DWORD milliseconds = (DWORD)(seconds * 1000);
    const DWORD result = notice_count
                             ? WaitForMultipleObjects(notice_count, notices, FALSE, milliseconds)
                             : WAIT_FAILED;
    if (result == WAIT_FAILED)
        Sleep(milliseconds);
    const DWORD index = result - WAIT_OBJECT_0;
    if (index >= notice_count)
        return false;
    Sleep(WRITING_MILLISECONDS);
    if (!FindNextChangeNotification(notices[index])) { /* its folder is gone */
        FindCloseChangeNotification(notices[index]);
        notices[index] = notices[--notice_count];
    }
    return true;
}
