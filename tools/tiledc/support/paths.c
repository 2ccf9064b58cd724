/* Every path is a root, which is empty if the path is relative, and then names with slashes
 * between. Joining pushes names on a buffer and pops one for each "..". */
#include "support/paths.h"

#include "support/array.h"
#include "support/memory.h"
#include "support/system.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* The length of "//server/share" at its start, or 0. */
static size_t share_length(const char *path) {
    if (!system_has_windows_paths() || strspn(path, "/") != 2)
        return 0;
    const char *slash = strchr(path + 2, '/');
    return slash ? (size_t)(slash + 1 - path) + strcspn(slash + 1, "/") : 0;
}

static bool has_drive(const char *path) {
    return strspn(path, LETTERS) == 1 && path[1] == ':' && path[2] == '/';
}

/* The length of the root at its start: "/", "C:/" or "//server/share/". */
static size_t root_length(const char *path) {
    const size_t share = share_length(path);
    if (share)
        return share + (path[share] == '/');
    return path[0] == '/' ? 1 : has_drive(path) ? strlen("C:/") : 0;
}

bool path_is_url(const char *path) {
    const size_t scheme = strspn(path, LETTERS "0123456789+-.");
    return scheme > 1 && strspn(path, LETTERS) > 0 && path[scheme] == ':';
}

bool path_is_absolute(const char *path) {
    return root_length(path) > 0;
}

/* Adds the root of `path`, if any, with its slash. Windows takes "c:" and "C:" for one drive. */
static void add_root(buffer *joined, const char *path) {
    buffer_append(joined, path, root_length(path));
    if (joined->count && *ARRAY_LAST(*joined) != '/')
        buffer_append(joined, "/", 1);
    if (system_has_windows_paths() && has_drive(path))
        joined->items[0] = (uint8_t)toupper(joined->items[0]);
}

/* Adds each name of `path` and a slash after it. Nothing before `*fixed` can be removed. */
static void add_names(buffer *joined, size_t *fixed, const char *path) {
    while (*path) {
        const size_t length = strcspn(path, "/");
        const bool here = length == 1 && path[0] == '.';
        const bool up = length == 2 && path[0] == '.' && path[1] == '.';
        if (up && joined->count > *fixed) {
            do
                joined->count--;
            while (joined->count > *fixed && joined->items[joined->count - 1] != '/');
        } else if (up && !path_is_absolute(buffer_text(joined))) {
            buffer_append(joined, "../", 3);
            *fixed = joined->count;
        } else if (!up && length > 0 && !here) {
            buffer_append(joined, path, length);
            buffer_append(joined, "/", 1);
        }
        path += length + (path[length] == '/');
    }
}

const char *path_join(const char *folder, const char *path) {
    if (path_is_url(path))
        return path;
    if (system_has_windows_paths() && root_length(path) == 1 && path_is_absolute(folder)) {
        folder = copy_text(folder, root_length(folder)); /* "/a" lies on the folder's drive */
    } else if (path_is_absolute(path)) {
        folder = path;
        path = "";
    }
    buffer joined = {0};
    ARRAY_RESERVE(joined, strlen(folder) + strlen(path) + 3);
    add_root(&joined, folder);
    const size_t root = joined.count;
    size_t fixed = root;
    add_names(&joined, &fixed, folder + root_length(folder));
    add_names(&joined, &fixed, path);
    if (joined.count == 0)
        return ".";
    if (joined.count > root)
        joined.count--; /* the slash after the last name */
    return buffer_text(&joined);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_join_local(const char *folder, const char *path) {
    return path_join(folder, path_is_url(path) ? format_text("./%s", path) : path);
}

const char *path_folder(const char *path) {
    const size_t length = (size_t)(path_name(path) - path);
    return length ? copy_text(path, length > root_length(path) ? length - 1 : length) : ".";
}

const char *path_without_extension(const char *path) {
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? copy_text(path, (size_t)(dot - path)) : path;
}

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && equal_ignoring_case(dot, extension);
}

bool path_has_any_extension(const char *path, const char *const *extensions) {
    while (*extensions && !path_has_extension(path, *extensions))
        extensions++;
    return *extensions != NULL;
}

static bool ends_name(char next) {
    return next == '/' || next == '\0';
}

/* The length of the whole names that two paths begin with. */
static size_t shared_length(const char *a, const char *b) {
    size_t shared = 0;
    for (size_t i = 0;; i++) {
        if (ends_name(a[i]) && ends_name(b[i]))
            shared = i;
        if (a[i] != b[i] || !a[i])
            return shared;
    }
}

const char *path_relative(const char *folder, const char *path) {
    if (!path_is_absolute(path) || root_length(path) != root_length(folder) ||
        strncmp(path, folder, root_length(path)) != 0)
        return path;
    const size_t shared = shared_length(folder, path);
    buffer relative = {0};
    for (const char *rest = folder + shared; *rest; rest++) {
        if (rest[0] == '/' && rest[1])
            buffer_append(&relative, "../", 3);
    }
    path += shared + (path[shared] == '/');
    buffer_append(&relative, path, strlen(path));
    if (relative.count == 0)
        return ".";
    if (!*path)
        relative.count--; /* the slash after the last ".." */
    return buffer_text(&relative);
}

const char *path_common_folder(const char *folder, const char *other_folder) {
    const size_t shared = shared_length(folder, other_folder);
    return copy_text(folder, shared > root_length(folder) ? shared : root_length(folder));
}

bool path_is_inside(const char *folder, const char *path) {
    const size_t length = strlen(folder);
    return strncmp(folder, path, length) == 0 &&
           (length == root_length(folder) || ends_name(path[length]));
}
