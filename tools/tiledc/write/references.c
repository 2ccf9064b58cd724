/* Stores the paths of files, relative to the root, so that a level holds no folder of the machine
 * that built it and two checkouts give the same bytes. */
#include "write/output.h"

#include "support/paths.h"
#include "support/text.h"

#include <string.h>

uint32_t output_path(output *out, const char *path) {
    if (!path || !*path)
        return 0;
    bool added;
    table_value *known = table_put(&out->paths, path, strlen(path), &added);
    if (added)
        known->number = output_string(out, path_from_root(out->doc, path));
    return (uint32_t)known->number;
}

static bool was_written_absolute(file_ref file) {
    const char *text = file.authored;
    if (!text || !file.path || path_is_url(file.path))
        return false;
    const bool has_drive = text[0] && text[1] == ':' && text[2] == '\\';
    return path_is_absolute(text) || text[0] == '\\' || has_drive ||
           starts_ignoring_case(text, "file:");
}

/* An absolute path is stored as a relative one, as Tiled would save it, if it leads to a place on
 * this machine: to a file that was read, or into a folder that it shares with the root. Any other,
 * such as "/usr/share/x" or one from another machine, says nothing about this one and stays. */
stored_reference output_reference(output *out, file_ref file, bool was_read) {
    if (!was_written_absolute(file))
        return (stored_reference){output_path(out, file.path), file.authored};
    const bool shares_folder = *path_name(path_common_folder(out->doc->root, file.path));
    if (!was_read && !shares_folder)
        return (stored_reference){output_string(out, file.path), file.authored};
    return (stored_reference){output_path(out, file.path), path_from_root(out->doc, file.path)};
}
