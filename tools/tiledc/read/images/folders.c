/* Expands --images: a file stands for itself, a folder for the images below it, and a path with
 * wildcards for the images and folders that it matches. tiledc expands those itself, so that they
 * also work in an @FILE and on Windows. */
#include "read/images/inputs.h"

#include "read/images/formats.h"
#include "read/work_tree.h"
#include "support/paths.h"
#include "support/system.h"
#include "support/wildcards.h"

#include <string.h>

static bool has_image_extension(const char *path) {
    static const char *const extensions[] = {".png", ".jpg",  ".jpeg", ".gif",      ".bmp",
                                             ".tga", ".webp", ".ase",  ".aseprite", NULL};
    return path_has_any_extension(path, extensions);
}

bool is_image_input(const char *path, const buffer *bytes) {
    return is_image(bytes) || has_image_extension(path) || path_has_extension(path, ".svg");
}

typedef struct image_search {
    const document *doc;
    const char *work_tree; /* may be NULL */
    text_array found;
} image_search;

/* Nobody named this file, so like a map's image it must not be a link out of the work tree. */
static void add_if_image(image_search *search, const char *path) {
    if (!has_image_extension(path) || system_status(path).is_folder)
        return;
    check_location(search->doc, search->work_tree, path, NOWHERE);
    ARRAY_ADD(search->found, path);
}

/* Names that begin with a dot are passed over, as are links to folders, which could form a loop. */
static void search_folder(image_search *search, const char *folder) {
    const folder_listing listing = system_scan_folder(folder, has_image_extension);
    note_file(search->doc, folder, NOWHERE); /* so that a new image causes a new build */
    const text_array names = listing.names, inner = listing.subfolders;
    for (size_t i = 0; i < names.count; i++)
        if (names.items[i][0] != '.')
            add_if_image(search, path_join_local(folder, names.items[i]));
    for (size_t i = 0; i < inner.count; i++)
        if (inner.items[i][0] != '.')
            search_folder(search, path_join_local(folder, inner.items[i]));
}

static const char *work_tree_of_folder(const char *folder) {
    return find_work_tree(path_join_local(folder, "image"));
}

/* Notes each folder in which a new file or folder could come to match. */
static void note_pattern_folders(const document *doc, const char *pattern) {
    const char *here = system_current_folder();
    for (const char *name = pattern; *name; name += strspn(name, "/")) {
        const size_t length = strcspn(name, "/");
        if (strcspn(name, "*?[") < length) {
            const char *before =
                name > pattern ? copy_text(pattern, (size_t)(name - pattern)) : ".";
            const text_array folders = expand_wildcards(before, WILDCARDS_OF_SHELL);
            for (size_t i = 0; i < folders.count; i++)
                note_file(doc, path_join_local(here, folders.items[i]), NOWHERE);
        }
        name += length;
    }
}

static void search_matches(image_search *search, const char *pattern) {
    const char *here = system_current_folder();
    const char *fixed_part = format_text("%.*sx", (int)strcspn(pattern, "*?["), pattern);
    search->work_tree = find_work_tree(path_join_local(here, fixed_part));
    const text_array matches = expand_wildcards(pattern, WILDCARDS_OF_SHELL);
    note_pattern_folders(search->doc, pattern);
    for (size_t i = 0; i < matches.count; i++) {
        const char *path = path_join_local(here, matches.items[i]);
        if (system_status(path).is_folder)
            search_folder(search, path);
        else
            add_if_image(search, path);
    }
}

text_array find_images(const document *doc, const char *pattern) {
    image_search search = {.doc = doc};
    const char *path = path_join_local(system_current_folder(), pattern);
    const file_status status = system_status(path);
    if (status.is_folder) {
        search.work_tree = work_tree_of_folder(path);
        search_folder(&search, path);
    } else if (!status.exists && strpbrk(pattern, "*?[")) {
        search_matches(&search, pattern);
    } else {
        ARRAY_ADD(search.found, path);
    }
    if (!search.found.count)
        report(NOWHERE, "--images %s holds no image", pattern);
    return search.found;
}
