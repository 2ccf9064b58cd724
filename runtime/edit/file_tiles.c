/* How a save knows a tile of a file-wide tileset. Its gid changes whenever an input is added, and a
 * save cannot list a game's thousand images. So each such tile is described where it is used. */
#include "../level/file_tilesets.h"
#include "saves.h"

#include <string.h>

tl_i_file_tile tl_i_describe_file_tile(const tl_level *level, const tl_i_tile *tile) {
    tl_i_file_tile described;
    described.path = tl_i_file_tileset_path(level, tile->tileset);
    described.sheet = tl_i_sheet_of(level, tile->tileset);
    described.animation = tl_i_animation_name(tile->file, tile->record);
    described.id = tile->id;
    if (described.animation)
        described.id -= tl_i_find_animation(level, tile->tileset, described.animation);
    return described;
}

static bool is_same_animation(const char *saved, const char *now) {
    return saved && now ? strcmp(saved, now) == 0 : saved == now;
}

uint32_t tl_i_find_file_tile(const tl_level *level, const char *saved_map,
                             const tl_i_file_tile *saved) {
    const tl_i_tileset_query query = {saved->path, false, NULL, saved_map};
    const uint32_t number = tl_i_find_file_tileset(level, &query);
    const tl_i_sheet sheet = tl_i_sheet_of(level, number);
    const uint32_t id = saved->animation
                            ? tl_i_find_animation(level, number, saved->animation) + saved->id
                            : tl_i_follow_tile(&saved->sheet, &sheet, saved->id);
    const uint32_t gid = (tl_i_tileset_ref(level, number)->first_gid + id) & TL_GID_MASK;
    const tl_i_tile tile = tl_i_tile_of(level, gid);
    const bool fits =
        tile.exists && tile.tileset == number && tile.id == id &&
        is_same_animation(saved->animation, tl_i_animation_name(tile.file, tile.record));
    return fits ? gid : 0;
}
