/* Paths on Windows: between our form (UTF-8, forward slashes) and the system's. */
#include "support/windows/win32.h"

#include "support/diagnostics.h"
#include "support/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static void *checked_calloc(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory)
        fail_for_memory();
    return memory;
}

wchar_t *utf16_from_utf8(const char *text) {
    const int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = checked_calloc((size_t)count + 1, sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

char *utf8_from_utf16(const wchar_t *text) {
    const int count = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = checked_calloc((size_t)count + 1, 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, count, NULL, NULL);
    return narrow;
}

#define EXTENDED L"\\\\?\\"
#define EXTENDED_NETWORK L"\\\\?\\UNC\\"
#define DEVICE L"\\\\.\\"
#define NETWORK L"\\\\"

static bool has_prefix(const wchar_t *path, const wchar_t *prefix) {
    return wcsncmp(path, prefix, wcslen(prefix)) == 0;
}

/* Absolute, with backslashes, and with no "." or "..". The caller frees it. */
static wchar_t *full_path(const char *path) {
    wchar_t *given = utf16_from_utf8(path);
    const DWORD count = GetFullPathNameW(given, 0, NULL, NULL);
    wchar_t *full = checked_calloc((size_t)count + 1, sizeof *full);
    GetFullPathNameW(given, count, full, NULL);
    free(given);
    return full;
}

wchar_t *extended_path(const char *path) {
    wchar_t *full = full_path(path);
    if (!*full || has_prefix(full, EXTENDED) || has_prefix(full, DEVICE))
        return full;
    const bool is_network = has_prefix(full, NETWORK);
    const wchar_t *prefix = is_network ? EXTENDED_NETWORK : EXTENDED;
    const wchar_t *rest = is_network ? full + wcslen(NETWORK) : full;
    wchar_t *extended = checked_calloc(wcslen(prefix) + wcslen(rest) + 1, sizeof *extended);
    wmemcpy(extended, prefix, wcslen(prefix));
    wmemcpy(extended + wcslen(prefix), rest, wcslen(rest));
    free(full);
    return extended;
}

static char *with_forward_slashes(char *path) {
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    return path;
}

const char *path_from_windows(const wchar_t *path) {
    const bool is_network = has_prefix(path, EXTENDED_NETWORK);
    if (has_prefix(path, EXTENDED))
        path += wcslen(is_network ? EXTENDED_NETWORK : EXTENDED);
    char *narrow = utf8_from_utf16(path);
    char *result = with_forward_slashes(format_text("%s%s", is_network ? "//" : "", narrow));
    free(narrow);
    if (result[0] && result[1] == ':') /* paths are compared as text, and "c:" is "C:" */
        result[0] = (char)toupper((unsigned char)result[0]);
    return result;
}

bool system_has_windows_paths(void) {
    return true;
}

bool system_may_ignore_case(void) {
    return true;
}

static const char *absolute_path(const char *path) {
    wchar_t *full = full_path(path);
    const char *result = path_from_windows(full);
    free(full);
    return result;
}

/* "\a" depends on the current drive, and "D:a" on that drive's current folder. Only Windows knows
 * those, so such paths are made absolute here. */
const char *system_typed_path(const char *path) {
    const char *forward = with_forward_slashes(copy_text(path, strlen(path)));
    const bool has_drive = isalpha((unsigned char)path[0]) && path[1] == ':';
    return has_drive || forward[0] == '/' ? absolute_path(path) : forward;
}

const char *system_current_folder(void) {
    return absolute_path(".");
}
