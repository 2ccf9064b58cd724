/* Gives gids to the file-wide tilesets. They follow one another through the file's zone, which lies
 * above the gids of every map. */
#include "resolve/resolver.h"
#include "usage.h"

void number_file_tilesets(const document *doc) {
    const uint32_t zone = file_tileset_zone(doc);
    uint64_t next = zone;
    for (size_t i = 0; i < doc->file_tilesets.count; i++) {
        tileset *set = doc->file_tilesets.items[i];
        set->file_gid = (uint32_t)next;
        next += tile_id_limit(set);
        if (next - zone > TL_ZONE_SIZE)
            fail(set->place, "the inputs have more than %u tiles beside those of the maps",
                 TL_ZONE_SIZE);
    }
    for (size_t i = 0; doc->file_tilesets.count && i < doc->maps.count; i++)
        if (first_free_gid(doc->maps.items[i]) > zone)
            fail(
                doc->maps.items[i]->place,
                "the map has gids from %u up, which the images and templates among the inputs need",
                zone);
}
