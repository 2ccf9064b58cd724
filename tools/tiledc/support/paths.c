#include "support/paths.h"

#include "support/array.h"
#include "support/memory.h"

#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* The length of "/" or "C:/" at its start, or 0. */
static size_t root_length(const char *path) {
    if (path[0] == '/')
        return 1;
    return strspn(path, LETTERS) == 1 && path[1] == ':' && path[2] == '/' ? 3 : 0;
}

bool path_is_url(const char *path) {
    const size_t scheme = strspn(path, LETTERS "0123456789+-.");
    return scheme > 1 && strspn(path, LETTERS) > 0 && path[scheme] == ':';
}

bool path_is_absolute(const char *path) {
    return root_length(path) > 0;
}

/* Adds each name of `path` and a slash after it. Nothing before `*fixed` can be removed. */
static void add_names(buffer *joined, size_t *fixed, const char *path) {
    while (*path) {
        const size_t length = strcspn(path, "/");
        const bool up = length == 2 && path[0] == '.' && path[1] == '.';
        if (up && joined->count > *fixed) {
            do
                joined->count--;
            while (joined->count > *fixed && joined->items[joined->count - 1] != '/');
        } else if (up && !path_is_absolute(buffer_text(joined))) {
            buffer_append(joined, "../", 3);
            *fixed = joined->count;
        } else if (!up && length > (path[0] == '.')) {
            buffer_append(joined, path, length);
            buffer_append(joined, "/", 1);
        }
        path += length + (path[length] == '/');
    }
}

const char *path_join(const char *folder, const char *path) {
    if (path_is_url(path))
        return path;
    if (path_is_absolute(path)) {
        folder = path;
        path = "";
    }
    const size_t root = root_length(folder);
    size_t fixed = root;
    buffer joined = {0};
    ARRAY_RESERVE(joined, strlen(folder) + strlen(path) + 3);
    buffer_append(&joined, folder, root);
    add_names(&joined, &fixed, folder + root);
    add_names(&joined, &fixed, path);
    if (joined.count == 0)
        return ".";
    joined.count -= joined.count > root;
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
    return length ? copy_text(path, length - (length > root_length(path))) : ".";
}

const char *path_without_extension(const char *path) {
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? copy_text(path, (size_t)(dot - path)) : path;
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
    if (!path_is_absolute(path) || path[0] != folder[0])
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
    relative.count -= !*path;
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
