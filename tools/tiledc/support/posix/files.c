/* Paths, files and folders on POSIX systems. */
#include "support/posix/posix.h"

#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/paths.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *system_failure(void) {
    char text[128] = "unknown error";
    (void)strerror_r(errno, text, sizeof text);
    return copy_text(text, strlen(text));
}

/* ---- Paths ---- */

bool system_has_windows_paths(void) {
    return false;
}

bool system_may_ignore_case(void) {
    return DISKS_IGNORE_CASE;
}

const char *system_typed_path(const char *path) {
    return path;
}

const char *system_real_path(const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? copy_text(real, strlen(real)) : NULL;
}

const char *system_current_folder(void) {
    const char *folder = system_real_path(".");
    if (!folder)
        fail(NOWHERE, "cannot find the current folder: %s", system_failure());
    return folder;
}

const char *system_link_target(const char *path) {
    enum { MOST_LINKS = 40 };
    for (int i = 0; i < MOST_LINKS; i++) {
        char target[PATH_MAX];
        const ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0)
            return path;
        const char *next = copy_text(target, (size_t)length);
        path = *next == '/' ? next : format_text("%s/%s", path_folder(path), next);
    }
    errno = ELOOP;
    return NULL;
}

/* ---- Files ---- */

file_status system_status(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return (file_status){0};
    const bool is_link = S_ISLNK(status.st_mode);
    if (is_link && stat(path, &status) != 0)
        return (file_status){0};
    return (file_status){
        .device = (uint64_t)status.st_dev,
        .inode = status.st_ino,
        .size = (uint64_t)status.st_size,
        .modified = nanoseconds_of(status.MODIFIED_TIME),
        .changed = nanoseconds_of(status.CHANGED_TIME),
        .exists = true,
        .is_regular = S_ISREG(status.st_mode),
        .is_folder = S_ISDIR(status.st_mode),
        .may_be_link = is_link,
    };
}

FILE *system_open(const char *path, open_mode mode) {
    static const int flags[] = {
        [OPEN_TO_READ] = O_RDONLY | O_NONBLOCK, /* never waits, even if it has become a pipe */
        [OPEN_TO_WRITE] = O_WRONLY,
        [OPEN_TO_CREATE] = O_WRONLY | O_CREAT | O_EXCL,
    };
    const int descriptor = open(path, flags[mode] | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return NULL;
    FILE *file = fdopen(descriptor, mode == OPEN_TO_READ ? "rb" : "wb");
    if (!file)
        close(descriptor);
    return file;
}

bool system_rename(const char *from, const char *to) {
    return rename(from, to) == 0;
}

void system_remove(const char *path) {
    (void)remove(path);
}

const char *system_touch(const char *path) {
    return utimensat(AT_FDCWD, path, NULL, 0) == 0 ? NULL : system_failure();
}

/* ---- Folders ---- */

/* Most file systems give the type with the name, which spares a call for each file. */
static bool is_real_folder(DIR *parent, const struct dirent *entry) {
    if (entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_DIR;
    struct stat status;
    return fstatat(dirfd(parent), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISDIR(status.st_mode);
}

void system_visit_folder(const char *path, name_visitor *visit, void *context) {
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        visit(entry->d_name, is_real_folder(folder, entry), context);
    closedir(folder);
}

const char *system_make_folder(const char *path) {
    return system_status(path).is_folder || mkdir(path, 0777) == 0 ? NULL : system_failure();
}

const char *system_make_temporary_folder(const char *prefix, const char **path) {
    const char *parent = getenv("TMPDIR");
    char *name = format_text("%s/%sXXXXXX", parent && *parent ? parent : "/tmp", prefix);
    *path = name;
    return mkdtemp(name) ? NULL : system_failure();
}
