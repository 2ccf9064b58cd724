/* A folder among the inputs stands for the maps, worlds and LDtk projects below it.
 *
 * The search is depth first and in name order, so the output does not depend on the order in which
 * a disk lists files. It passes over hidden files and folders, and enters no folder twice, however
 * many links lead there. Each folder that it searched goes into the depfile and is watched, since a
 * new file there may be a new map. */
#include "command/folders.h"

#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/system.h"
#include "support/table.h"

#include <string.h>

typedef struct folder_search {
    options *asked;
    text_array inputs;
    table entered; /* by real path */
} folder_search;

/* Tiled also saves maps as .json and .xml, as many other programs save other things. So such a file
 * counts if it has words that every map has. A map with broken syntax is then still an error. */
static bool looks_like_map(const folder_search *search, const char *path,
                           const char *const *words) {
    buffer bytes = {0};
    if (system_read(path, search->asked->settings.limits.source_bytes, &bytes))
        return false;
    while (*words && strstr((const char *)bytes.items, *words))
        words++;
    discard(bytes.items, bytes.capacity);
    if (*words) /* it may yet be saved as one */
        ARRAY_ADD(search->asked->passed_over, path);
    return !*words;
}

static bool is_source(const folder_search *search, const char *path) {
    static const char *const json_words[] = {"\"tilewidth\"", "\"orientation\"", "\"layers\"",
                                             NULL};
    static const char *const xml_words[] = {"<map", "tilewidth=", "orientation=", NULL};
    static const char *const certain[] = {".tmx", ".tmj", ".world", ".ldtk", NULL};
    if (path_has_extension(path, ".json"))
        return looks_like_map(search, path, json_words);
    if (path_has_extension(path, ".xml"))
        return looks_like_map(search, path, xml_words);
    return path_has_any_extension(path, certain);
}

static void search_folder(folder_search *search, const char *folder) {
    const char *real = system_real_path(folder);
    bool is_new = false;
    if (real)
        table_put(&search->entered, real, strlen(real), &is_new);
    if (!is_new)
        return;
    ARRAY_ADD(search->asked->searched_folders, folder);
    const text_array names = system_list_folder(folder);
    for (size_t i = 0; i < names.count; i++) {
        if (names.items[i][0] == '.')
            continue;
        const char *path = path_join_local(folder, names.items[i]);
        const file_status status = system_status(path);
        if (status.is_folder)
            search_folder(search, path);
        else if (status.is_regular && is_source(search, path))
            ARRAY_ADD(search->inputs, path);
    }
}

void expand_folders(options *asked) {
    settings *wanted = &asked->settings;
    folder_search search = {.asked = asked};
    for (size_t i = 0; i < wanted->inputs.count; i++) {
        const char *input = wanted->inputs.items[i];
        if (!system_status(input).is_folder) {
            ARRAY_ADD(search.inputs, input);
            continue;
        }
        ARRAY_ADD(wanted->input_folders, path_join_local(asked->folder, input));
        search_folder(&search, *ARRAY_LAST(wanted->input_folders));
    }
    if (!search.inputs.count && !wanted->images.count && wanted->input_folders.count)
        fail(NOWHERE, "there is no map or world below %s (for its images, give --images)",
             wanted->inputs.items[0]);
    wanted->inputs = search.inputs;
}
