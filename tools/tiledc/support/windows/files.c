/* Files and folders on Windows. Files are opened with full sharing, so that reading one never stops
 * an editor from saving it. */
#include "support/windows/win32.h"

#include "support/memory.h"
#include "support/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

/* ---- Errors ---- */

static int errno_of(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
        return EBUSY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    default:
        return EIO;
    }
}

void set_errno_from_last_error(void) {
    errno = errno_of(GetLastError());
}

const char *system_failure(void) {
    if (errno == EBUSY)
        return "it is read-only, or another program has it open or mapped";
    const char *text = strerror(errno); /* each thread has its own */
    return copy_text(text, strlen(text));
}

/* ---- Files ---- */

/* Opens folders too, when it asks for no contents. */
static HANDLE open_handle(const char *path, DWORD access, DWORD creation) {
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    const DWORD flags = access & (GENERIC_READ | GENERIC_WRITE) ? 0 : FILE_FLAG_BACKUP_SEMANTICS;
    wchar_t *wide = extended_path(path);
    HANDLE handle = CreateFileW(wide, access, sharing, NULL, creation, flags, NULL);
    const DWORD error = GetLastError();
    free(wide);
    errno = errno_of(error);
    return handle;
}

file_status system_status(const char *path) {
    if (!strncmp(path, "//./", 4)) /* a device or pipe, which opening might use up */
        return (file_status){.exists = true};
    HANDLE handle = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (handle == INVALID_HANDLE_VALUE)
        return (file_status){0};
    file_status status = {.exists = true, .may_be_link = true};
    BY_HANDLE_FILE_INFORMATION about;
    FILE_BASIC_INFO times;
    if (GetFileType(handle) == FILE_TYPE_DISK && GetFileInformationByHandle(handle, &about) &&
        GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times)) {
        status.device = about.dwVolumeSerialNumber;
        status.inode = (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow;
        status.size = (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow;
        status.modified = nanoseconds_since_1970((uint64_t)times.LastWriteTime.QuadPart);
        status.changed = times.ChangeTime.QuadPart /* FAT keeps none */
                             ? nanoseconds_since_1970((uint64_t)times.ChangeTime.QuadPart)
                             : status.modified;
        status.is_folder = (about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
        status.is_regular = !status.is_folder;
    }
    CloseHandle(handle);
    return status;
}

const char *system_real_path(const char *path) {
    HANDLE handle = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (handle == INVALID_HANDLE_VALUE)
        return NULL;
    wchar_t real[LONGEST_PATH];
    const DWORD length = GetFinalPathNameByHandleW(handle, real, LONGEST_PATH, 0);
    CloseHandle(handle);
    /* Some drivers, such as those of RAM disks, cannot say. They have no links either. */
    return length && length < LONGEST_PATH ? path_from_windows(real)
                                           : path_join_local(system_current_folder(), path);
}

const char *system_link_target(const char *path) {
    const char *real = system_real_path(path);
    return real ? real : path;
}

FILE *system_open(const char *path, open_mode mode) {
    const bool reads = mode == OPEN_TO_READ;
    HANDLE handle = open_handle(path, reads ? GENERIC_READ : GENERIC_WRITE,
                                mode == OPEN_TO_CREATE ? CREATE_NEW : OPEN_EXISTING);
    if (handle == INVALID_HANDLE_VALUE)
        return NULL;
    const int descriptor = _open_osfhandle((intptr_t)handle, reads ? _O_RDONLY : _O_WRONLY);
    FILE *file = descriptor < 0 ? NULL : _fdopen(descriptor, reads ? "rb" : "wb");
    if (descriptor < 0)
        CloseHandle(handle);
    else if (!file)
        _close(descriptor);
    return file;
}

/* Windows will not replace a file that is open. A virus scanner, or a game that is reloading it,
 * holds it only for a moment, so this tries for two seconds. */
bool system_rename(const char *from, const char *to) {
    enum { MOST_TRIES = 100, PAUSE_MILLISECONDS = 20 };
    wchar_t *wide_from = extended_path(from), *wide_to = extended_path(to);
    int error = EBUSY;
    for (int tries = 0; error == EBUSY && tries < MOST_TRIES; tries++) {
        if (tries)
            Sleep(PAUSE_MILLISECONDS);
        error = MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING)
                    ? 0
                    : errno_of(GetLastError());
        if (error == EACCES) /* which is how this call reports an open target */
            error = EBUSY;
    }
    free(wide_from);
    free(wide_to);
    errno = error;
    return !error;
}

void system_remove(const char *path) {
    wchar_t *wide = extended_path(path);
    if (!DeleteFileW(wide))
        RemoveDirectoryW(wide);
    free(wide);
}

const char *system_touch(const char *path) {
    HANDLE handle = open_handle(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING);
    if (handle == INVALID_HANDLE_VALUE)
        return system_failure();
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    const bool touched = SetFileTime(handle, NULL, NULL, &now);
    set_errno_from_last_error();
    const char *problem = touched ? NULL : system_failure();
    CloseHandle(handle);
    return problem;
}

/* ---- Folders ---- */

/* Links and junctions are the reparse points that stand for another name. Others, such as the
 * folders of OneDrive, are real. */
static bool is_real_folder(const WIN32_FIND_DATAW *entry) {
    const bool is_link = (entry->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) &&
                         IsReparseTagNameSurrogate(entry->dwReserved0);
    return (entry->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) && !is_link;
}

void system_visit_folder(const char *path, name_visitor *visit, void *context) {
    wchar_t pattern[LONGEST_PATH], *folder = extended_path(path);
    const size_t length = wcslen(folder);
    const int fitted = length ? swprintf(pattern, LONGEST_PATH, L"%ls%ls", folder,
                                         folder[length - 1] == L'\\' ? L"*" : L"\\*")
                              : -1;
    free(folder);
    WIN32_FIND_DATAW entry;
    HANDLE search = fitted < 0 ? INVALID_HANDLE_VALUE : FindFirstFileW(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        char *name = utf8_from_utf16(entry.cFileName);
        visit(name, is_real_folder(&entry), context);
        free(name);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
}

static bool create_folder(const char *path) {
    wchar_t *wide = extended_path(path);
    const int error = CreateDirectoryW(wide, NULL) ? 0 : errno_of(GetLastError());
    free(wide);
    errno = error;
    return !error;
}

const char *system_make_folder(const char *path) {
    return system_status(path).is_folder || create_folder(path) ? NULL : system_failure();
}

const char *system_make_temporary_folder(const char *prefix, const char **path) {
    wchar_t parent[MAX_PATH + 1] = L"";
    GetTempPathW(MAX_PATH + 1, parent); /* it ends with a backslash */
    for (unsigned number = 0;; number++) {
        *path = format_text("%s%s%lu-%u", path_from_windows(parent), prefix, system_process_id(),
                            number);
        if (create_folder(*path))
            return NULL;
        if (errno != EEXIST)
            return system_failure();
    }
}
