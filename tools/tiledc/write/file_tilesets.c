/* Writes the list of the file-wide tilesets, and the index of their file names. */
#include "write/keys.h"

#include <string.h>

/* As tl_i_file_tileset_path() gives it, but for its folders. */
static const char *file_name_of(const tileset *set) {
    const char *path = set->path ? set->path : set->image ? set->image->file.path : NULL;
    if (!path)
        path = set->name ? set->name : "";
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void write_file_tilesets(output *out, const uint32_t *tileset_indices) {
    const document *doc = out->doc;
    key_array names = {0};
    for (uint32_t i = 0; i < doc->file_tilesets.count; i++) {
        const tileset *set = doc->file_tilesets.items[i];
        const tl_tileset_ref_record ref = {.first_gid = set->file_gid,
                                           .tileset = tileset_indices[set->index],
                                           .number = file_tileset_zone(doc) + i};
        OUTPUT_ADD(out, file_tilesets, &ref, 1);
        add_file_name(&names, file_name_of(set), ref.number);
    }
    write_keys(out, tl_i_section_file_tileset_names, &names);
}
