/* Gets a file's bytes from the operating system, by mapping the file into memory or by reading a
 * copy. These are the runtime's only system calls. Windows and POSIX each supply the same six
 * functions, and the end of the file builds the two kinds of loading on them:
 *
 *     os_open, os_close   os_open also gives the size, or TL_OS_NOT_REGULAR
 *     os_read             reads some of the bytes asked for; none means the end of the file
 *     os_map, os_unmap    a read-only mapping, which outlives os_close
 *     os_fail             reports why the last of these failed, and returns false
 */
#include "internal.h"

#define TL_OS_NOT_REGULAR UINT64_MAX /* the size of a pipe, a device or a folder */

#ifdef _WIN32

/* This file is part of the single header, which must not bring <windows.h> into a game: that
 * defines min and max, and takes names that raylib uses. So the few calls are declared here. Their
 * types are exactly those behind Windows' own typedefs, so that a game may include both. */
#ifdef __cplusplus
extern "C" {
#endif

#ifdef _WIN64
typedef unsigned long long os_size; /* SIZE_T */
#else
typedef unsigned long os_size;
#endif
struct _SECURITY_ATTRIBUTES;
struct _OVERLAPPED;

#define TL_OS_IMPORT(result) __declspec(dllimport) result __stdcall
TL_OS_IMPORT(int) MultiByteToWideChar(unsigned, unsigned long, const char *, int, wchar_t *, int);
TL_OS_IMPORT(void *)
CreateFileW(const wchar_t *, unsigned long, unsigned long, struct _SECURITY_ATTRIBUTES *,
            unsigned long, unsigned long, void *);
TL_OS_IMPORT(unsigned long) GetFileType(void *);
TL_OS_IMPORT(unsigned long) GetFileSize(void *, unsigned long *);
TL_OS_IMPORT(int) ReadFile(void *, void *, unsigned long, unsigned long *, struct _OVERLAPPED *);
TL_OS_IMPORT(void *)
CreateFileMappingW(void *, struct _SECURITY_ATTRIBUTES *, unsigned long, unsigned long,
                   unsigned long, const wchar_t *);
TL_OS_IMPORT(void *) MapViewOfFile(void *, unsigned long, unsigned long, unsigned long, os_size);
TL_OS_IMPORT(int) UnmapViewOfFile(const void *);
TL_OS_IMPORT(int) CloseHandle(void *);
TL_OS_IMPORT(unsigned long) GetLastError(void);

#ifdef __cplusplus
}
#endif

/* The constants of <windows.h>, under its names with a prefix. */
#define TL_OS_GENERIC_READ 0x80000000ul
enum {
    TL_OS_CP_UTF8 = 65001,
    TL_OS_FILE_SHARE_READ = 1,
    TL_OS_FILE_SHARE_WRITE = 2,
    TL_OS_FILE_SHARE_DELETE = 4,
    TL_OS_OPEN_EXISTING = 3,
    TL_OS_FILE_TYPE_DISK = 1,
    TL_OS_PAGE_READONLY = 2,
    TL_OS_FILE_MAP_READ = 4,
    TL_OS_INVALID_HANDLE_VALUE = -1,
    TL_OS_ERROR_FILE_NOT_FOUND = 2,
    TL_OS_ERROR_PATH_NOT_FOUND = 3,
    TL_OS_ERROR_ACCESS_DENIED = 5,
    TL_OS_ERROR_NOT_ENOUGH_MEMORY = 8,
    TL_OS_ERROR_SHARING_VIOLATION = 32,
    TL_OS_ERROR_INSUFFICIENT_BUFFER = 122,
    TL_OS_ERROR_INVALID_NAME = 123
};

typedef void *os_file;

static bool os_open(const char *path, os_file *opened, uint64_t *size) {
    wchar_t wide[4096];
    if (!MultiByteToWideChar(TL_OS_CP_UTF8, 0, path, -1, wide, (int)(sizeof wide / sizeof *wide)))
        return false;
    /* Sharing everything keeps a game that looks for a new level out of the compiler's way. */
    const unsigned long sharing =
        TL_OS_FILE_SHARE_READ | TL_OS_FILE_SHARE_WRITE | TL_OS_FILE_SHARE_DELETE;
    *opened = CreateFileW(wide, TL_OS_GENERIC_READ, sharing, NULL, TL_OS_OPEN_EXISTING, 0, NULL);
    if ((intptr_t)*opened == TL_OS_INVALID_HANDLE_VALUE)
        return false;
    *size = TL_OS_NOT_REGULAR;
    if (GetFileType(*opened) == TL_OS_FILE_TYPE_DISK) {
        unsigned long high = 0;
        const unsigned long low = GetFileSize(*opened, &high);
        *size = (uint64_t)high << 32 | low;
    }
    return true;
}

static void os_close(os_file opened) {
    CloseHandle(opened);
}

static bool os_read(os_file opened, void *bytes, size_t wanted, size_t *got) {
    unsigned long count = 0;
    const bool succeeded = ReadFile(opened, bytes, (unsigned long)wanted, &count, NULL) != 0;
    *got = count;
    return succeeded;
}

static const void *os_map(os_file opened, size_t size) {
    void *mapping = CreateFileMappingW(opened, NULL, TL_OS_PAGE_READONLY, 0, 0, NULL);
    if (!mapping)
        return NULL;
    const void *bytes = MapViewOfFile(mapping, TL_OS_FILE_MAP_READ, 0, 0, size);
    CloseHandle(mapping);
    return bytes;
}

static void os_unmap(const void *bytes, size_t size) {
    (void)size;
    UnmapViewOfFile(bytes);
}

/* In the words of strerror(), so that a message reads the same on every system. */
static bool os_fail(tl_error *error, const char *path) {
    switch (GetLastError()) {
    case TL_OS_ERROR_FILE_NOT_FOUND:
    case TL_OS_ERROR_PATH_NOT_FOUND:
    case TL_OS_ERROR_INVALID_NAME:
        return tl_i_fail(error, TL_ERROR_IO, "No such file or directory", path);
    case TL_OS_ERROR_ACCESS_DENIED:
        return tl_i_fail(error, TL_ERROR_IO, "Permission denied", path);
    case TL_OS_ERROR_SHARING_VIOLATION:
        return tl_i_fail(error, TL_ERROR_IO, "Device or resource busy", path);
    case TL_OS_ERROR_INSUFFICIENT_BUFFER:
        return tl_i_fail(error, TL_ERROR_IO, "File name too long", path);
    case TL_OS_ERROR_NOT_ENOUGH_MEMORY:
        return tl_i_fail(error, TL_ERROR_MEMORY, "Cannot allocate memory", path);
    default:
        return tl_i_fail(error, TL_ERROR_IO, "Input/output error", path);
    }
}

#else

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef int os_file;

static bool os_open(const char *path, os_file *opened, uint64_t *size) {
    *opened = open(path, O_RDONLY | O_NONBLOCK); /* or a named pipe would wait for a writer */
    if (*opened < 0)
        return false;
    struct stat status;
    const bool regular = fstat(*opened, &status) == 0 && S_ISREG(status.st_mode);
    *size = regular ? (uint64_t)status.st_size : TL_OS_NOT_REGULAR;
    return true;
}

static void os_close(os_file opened) {
    close(opened);
}

static bool os_read(os_file opened, void *bytes, size_t wanted, size_t *got) {
    ssize_t count;
    do
        count = read(opened, bytes, wanted);
    while (count < 0 && errno == EINTR);
    *got = count < 0 ? 0 : (size_t)count;
    return count >= 0;
}

static const void *os_map(os_file opened, size_t size) {
    const void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, opened, 0);
    return bytes == MAP_FAILED ? NULL : bytes; /* NOLINT(performance-no-int-to-ptr): POSIX's own */
}

static void os_unmap(const void *bytes, size_t size) {
    munmap((void *)bytes, size);
}

static bool os_fail(tl_error *error, const char *path) {
    return tl_i_fail(error, errno == ENOMEM ? TL_ERROR_MEMORY : TL_ERROR_IO, strerror(errno), path);
}

#endif

/* A file that has shrunk since it was opened gives a shorter copy. After a failure the memory is
 * still the file's, for tl_i_unload() to free. */
static bool os_load_copy(tl_file *file, os_file opened, size_t size, const char *path,
                         tl_error *error) {
    const size_t largest_read = (size_t)1 << 30; /* some systems refuse 2 GiB at once */
    uint8_t *bytes = (uint8_t *)tl_i_resize(&file->allocator, NULL, size);
    if (!bytes)
        return tl_i_fail(error, TL_ERROR_MEMORY, "Cannot allocate memory", path);
    file->bytes = bytes;
    file->storage = TL_I_ALLOCATED;
    while (file->size < size) {
        const size_t left = size - file->size;
        size_t got = 0;
        if (!os_read(opened, bytes + file->size, left < largest_read ? left : largest_read, &got))
            return os_fail(error, path);
        if (got == 0)
            break;
        file->size += got;
    }
    return true;
}

static bool os_load_mapped(tl_file *file, os_file opened, size_t size, const char *path,
                           tl_error *error) {
    file->bytes = os_map(opened, size);
    if (!file->bytes)
        return os_fail(error, path);
    file->size = size;
    file->storage = TL_I_MAPPED;
    return true;
}

typedef bool os_loader(tl_file *file, os_file opened, size_t size, const char *path,
                       tl_error *error);

static bool os_load(tl_file *file, const char *path, os_loader *load, size_t limit,
                    tl_error *error) {
    os_file opened;
    uint64_t whole_size = 0;
    if (!os_open(path, &opened, &whole_size))
        return os_fail(error, path);
    const size_t size = whole_size < limit ? (size_t)whole_size : limit;
    bool loaded;
    if (whole_size == TL_OS_NOT_REGULAR)
        loaded = tl_i_fail(error, TL_ERROR_IO, "not a regular file", path);
    else if (size == 0)
        loaded = true; /* no system maps an empty file, and the caller finds it cut short */
    else
        loaded = load(file, opened, size, path, error);
    os_close(opened);
    return loaded;
}

bool tl_i_load_mapped(tl_file *file, const char *path, tl_error *error) {
    return os_load(file, path, os_load_mapped, UINT32_MAX, error);
}

bool tl_i_load_copy(tl_file *file, const char *path, size_t limit, tl_error *error) {
    return os_load(file, path, os_load_copy, limit, error);
}

void tl_i_unload(tl_file *file) {
    if (file->storage == TL_I_MAPPED)
        os_unmap(file->bytes, file->size);
    if (file->storage == TL_I_ALLOCATED)
        tl_i_resize(&file->allocator, (void *)file->bytes, 0);
}
