/* Gets a file's bytes from the operating system. */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>

static int os_open(const char *path, uint64_t *size) {
    wchar_t wide[4096];
    struct _stat64 status;
    errno = EINVAL;
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, sizeof wide / sizeof *wide))
        return -1;
    const int descriptor = _wopen(wide, _O_RDONLY | _O_BINARY | _O_NOINHERIT);
    if (descriptor >= 0 && _fstat64(descriptor, &status) == 0)
        *size = (uint64_t)status.st_size;
    return descriptor;
}

static void *os_map(int descriptor, size_t size) {
    HANDLE file = (HANDLE)_get_osfhandle(descriptor);
    HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
    errno = ENOMEM;
    if (!mapping)
        return NULL;
    void *bytes = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size);
    CloseHandle(mapping);
    return bytes;
}

#define TL_OS_READ(descriptor, bytes, size) _read(descriptor, bytes, (unsigned)(size))
#define TL_OS_CLOSE(descriptor) _close(descriptor)
#define TL_OS_UNMAP(bytes, size) UnmapViewOfFile(bytes)

#else

#include <sys/mman.h>
#include <unistd.h>

static int os_open(const char *path, uint64_t *size) {
    struct stat status;
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK);
    if (descriptor >= 0 && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        *size = (uint64_t)status.st_size;
    return descriptor;
}

static void *os_map(int descriptor, size_t size) {
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    return bytes == MAP_FAILED ? NULL : bytes; /* NOLINT(performance-no-int-to-ptr): POSIX's own */
}

#define TL_OS_READ(descriptor, bytes, size) read(descriptor, bytes, size)
#define TL_OS_CLOSE(descriptor) close(descriptor)
#define TL_OS_UNMAP(bytes, size) munmap(bytes, size)

#endif

static bool os_read_copy(tl_file *file, int descriptor, size_t size) {
    const size_t most = (size_t)1 << 30;
    uint8_t *bytes = (uint8_t *)tl_i_resize(&file->allocator, NULL, size);
    errno = ENOMEM;
    if (!bytes)
        return false;
    file->bytes = bytes;
    file->storage = TL_I_ALLOCATED;
    while (file->size < size) {
        const size_t left = size - file->size;
        const ptrdiff_t got = TL_OS_READ(descriptor, bytes + file->size, left < most ? left : most);
        if (got == 0)
            break;
        if (got > 0)
            file->size += (size_t)got;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

static bool os_map_whole(tl_file *file, int descriptor, size_t size) {
    file->bytes = os_map(descriptor, size);
    if (!file->bytes)
        return false;
    file->size = size;
    file->storage = TL_I_MAPPED;
    return true;
}

bool tl_i_load(tl_file *file, const char *path, bool copy, size_t limit, tl_error *error) {
    uint64_t whole = UINT64_MAX;
    const int descriptor = os_open(path, &whole);
    if (descriptor < 0)
        return tl_i_fail(error, TL_ERROR_IO, strerror(errno), path);
    const size_t size = whole < limit ? (size_t)whole : limit;
    bool loaded = whole == 0;
    if (whole == UINT64_MAX)
        tl_i_fail(error, TL_ERROR_IO, "not a regular file", path);
    else if (size > 0) {
        loaded = copy ? os_read_copy(file, descriptor, size) : os_map_whole(file, descriptor, size);
        if (!loaded)
            tl_i_fail(error, errno == ENOMEM ? TL_ERROR_MEMORY : TL_ERROR_IO, strerror(errno),
                      path);
    }
    TL_OS_CLOSE(descriptor);
    return loaded;
}

void tl_i_unload(tl_file *file) {
    if (file->storage == TL_I_MAPPED)
        TL_OS_UNMAP((void *)file->bytes, file->size);
    if (file->storage == TL_I_ALLOCATED)
        tl_i_resize(&file->allocator, (void *)file->bytes, 0);
}
