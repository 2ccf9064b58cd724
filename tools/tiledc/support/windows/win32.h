/* Each file of this folder includes this first. Windows takes UTF-16 and reports errors by its own
 * codes; these calls translate at the border, so that the rest sees UTF-8 and errno. */
#ifndef TILEDC_WIN32_H
#define TILEDC_WIN32_H

#include "support/system_parts.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#undef SEVERITY_ERROR /* diagnostics.h has its own */

/* The results of these come from malloc(), not the pool, and the caller frees them. */
wchar_t *utf16_from_utf8(const char *text);
char *utf8_from_utf16(const wchar_t *text);

/* The path in the extended form, \\?\C:\a or \\?\UNC\server\share\a, which may pass the limit of
 * 260 characters whatever the system's settings. A device keeps its form, \\.\NUL. */
wchar_t *extended_path(const char *path);

/* The reverse, from the pool: C:/a or //server/share/a. */
const char *path_from_windows(const wchar_t *path);

enum { LONGEST_PATH = 32768 }; /* in UTF-16 units, with the NUL */

void set_errno_from_last_error(void);

/* FILETIME counts in steps of 100 ns from 1601. */
static inline int64_t nanoseconds_since_1970(uint64_t file_time) {
    const uint64_t start_of_1970 = 116444736000000000u;
    return (int64_t)((file_time - start_of_1970) * 100);
}

#endif
