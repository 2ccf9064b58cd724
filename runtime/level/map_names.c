/* Finds a map by the name that a game gives: exactly, or else under a root that has moved. */
#include "map_names.h"

#include "internal.h"

#include <string.h>

bool tl_i_ends_alike(const char *a, size_t a_length, const char *b, size_t b_length) {
    const char *longer = a_length > b_length ? a : b, *shorter = a_length > b_length ? b : a;
    const size_t common = a_length > b_length ? b_length : a_length;
    const size_t extra = a_length + b_length - 2 * common;
    return (extra == 0 || longer[extra - 1] == '/') && memcmp(longer + extra, shorter, common) == 0;
}

bool tl_i_same_but_for_folders(const char *a, const char *b) {
    return tl_i_ends_alike(a, strlen(a), b, strlen(b));
}

/* Whether any map lies in the folder that `name` begins with. The root is then not that folder. */
static bool map_folder_exists(const tl_file *file, const char *name) {
    const size_t length = strcspn(name, "/") + 1;
    for (uint32_t i = 0; i < TL_COUNT(file, maps); i++)
        if (strncmp(tl_i_string(file, TL_RECORD(file, maps, i)->name), name, length) == 0)
            return true;
    return false;
}

bool tl_i_find_map(const tl_file *file, const char *name, uint32_t *index, tl_error *error) {
    *index = name ? TL_I_NONE : 0;
    const tl_span all = {0, name ? TL_COUNT(file, map_names) : 0};
    tl_span keys = tl_i_find(file, tl_i_section_map_names, all, name, 0);
    const bool exact = keys.count > 0;
    const bool may_shorten = name && !exact && !map_folder_exists(file, name);
    if (!exact)
        keys = all;
    for (uint32_t i = keys.first; name && i < keys.first + keys.count; i++) {
        const tl_key_record *key = TL_RECORD(file, map_names, i);
        const char *text = tl_i_string(file, key->key);
        if (!tl_i_same_but_for_folders(text, name) || (strlen(text) < strlen(name) && !may_shorten))
            continue;
        if (*index != TL_I_NONE && *index != key->value - 1)
            return tl_i_fail(error, TL_ERROR_NOT_FOUND,
                             "several maps fit the name; give its folder and extension", name);
        *index = key->value - 1;
        /* A whole name comes first among equal keys, ahead of those that lack an extension. */
        if (strcmp(tl_i_string(file, TL_RECORD(file, maps, *index)->name), name) == 0)
            break;
    }
    return *index < TL_COUNT(file, maps) ||
           tl_i_fail(error, TL_ERROR_NOT_FOUND, "the file has no such map", name);
}
