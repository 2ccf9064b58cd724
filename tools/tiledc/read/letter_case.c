/* Follows a path a name at a time, and looks each name up in its folder's sorted listing. */
#include "read/letter_case.h"

#include "support/memory.h"
#include "support/paths.h"
#include "support/system.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

static int compare_without_case(const void *a, const void *b) {
    return compare_ignoring_case(*(const char *const *)a, *(const char *const *)b);
}

/* Names that differ only in case are neighbours, so one sorted list serves both kinds of search. */
static int compare_names(const void *a, const void *b) {
    int order = compare_without_case(a, b);
    return order ? order : compare_texts(a, b);
}

static const text_array *names_in(table *listings, const char *folder) {
    table_value *known = table_put(listings, folder, strlen(folder), NULL);
    if (!known->pointer) {
        text_array *names = NEW(text_array);
        *names = system_list_folder(folder);
        ARRAY_SORT(*names, compare_names);
        known->pointer = names;
    }
    return known->pointer;
}

static const char *name_on_disk(table *listings, const char *folder, const char *name) {
    const text_array *names = names_in(listings, folder);
    if (!names->count || bsearch(&name, names->items, names->count, sizeof name, compare_names))
        return name;
    const char *const *found =
        bsearch(&name, names->items, names->count, sizeof name, compare_without_case);
    return found ? *found : name;
}

const char *path_on_disk(table *listings, const char *holder, const char *path) {
    const char *found = path_common_folder(path_folder(holder), path_folder(path));
    while (!system_status(found).is_folder && strcmp(found, path_folder(found)) != 0)
        found = path_folder(found);
    if (!path_is_inside(found, path))
        return path;
    for (const char *rest = path + strlen(found); *rest;) {
        if (*rest == '/')
            rest++;
        size_t length = strcspn(rest, "/");
        if (!system_status(found).is_folder)
            return path;
        found = path_join_local(found, name_on_disk(listings, found, copy_text(rest, length)));
        rest += length;
    }
    return system_status(found).exists ? found : path;
}
