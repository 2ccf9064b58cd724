/* Hot reload for a whole game. It opens the files that have changed beside the old ones, and
 * carries each level's edits to its map there by saving and loading them. */
#include "internal.h"

static bool game_file_changed(const tl_game *game, uint32_t index) {
    uint64_t checksum;
    return game->paths[index] &&
           (!tl_i_read_checksum(&game->allocator, game->paths[index], &checksum) ||
            checksum != game->files[index]->own_checksum);
}

/* `base` is the base that it is to be over, or NULL for the base itself. */
static tl_file *reopen_game_file(const tl_game *game, uint32_t index, const tl_file *base,
                                 tl_error *error) {
    tl_file *old = game->files[index];
    if (!game_file_changed(game, index) && (!base || base == game->files[0])) {
        tl_i_retain_file(old);
        return old;
    }
    tl_file_desc desc = {game->paths[index], NULL, 0, true, game->allocator};
    if (!desc.path) {
        desc.bytes = old->bytes;
        desc.size = old->size;
    }
    return tl_i_open_game_file(&desc, base, error);
}

static bool game_map_is_staged(const tl_game *game, tl_i_game_map map) {
    for (const tl_i_game_level *entry = game->levels; entry; entry = entry->next)
        if (tl_i_is_of_map(entry->replacement ? entry->replacement : entry->level, map))
            return true;
    return false;
}

static bool carry_edits(const tl_game *game, tl_i_game_level *entry, const char *map_name,
                        tl_error *error) {
    const size_t size = tl_save_edits(entry->level, NULL, 0);
    if (size == 0)
        return tl_i_fail(error, TL_ERROR_MEMORY, "the edits are too large to keep", map_name);
    void *bytes = tl_i_allocate(&game->allocator, size, error);
    if (!bytes)
        return false;
    tl_save_edits(entry->level, bytes, size);
    const tl_load_options options = {true, NULL, NULL, NULL};
    const bool carried = tl_i_stage_edits(entry, bytes, size, map_name, options, error);
    tl_i_resize(&game->allocator, bytes, 0);
    return carried;
}

/* A level is left alone if its map is gone, or already has a level: itself, in an unchanged file.
 */
static bool stage_reloaded_level(const tl_game *game, tl_file *const *files, tl_i_game_level *entry,
                                 tl_error *error) {
    const tl_i_map_identity old = tl_i_identify_map(entry->level->file, entry->level->map_index);
    tl_i_game_map map;
    if (!tl_i_game_map_matching(files, game->file_count, &old, &map) ||
        game_map_is_staged(game, map))
        return true;
    return tl_i_stage_level(entry, map, error) &&
           (!entry->level->overlay || carry_edits(game, entry, old.map.name, error));
}

static bool stage_game_reload(const tl_game *game, tl_file **files, tl_error *error) {
    for (uint32_t i = 0; i < game->file_count; i++) {
        files[i] = reopen_game_file(game, i, i ? files[0] : NULL, error);
        if (!files[i])
            return false;
    }
    for (tl_i_game_level *entry = game->levels; entry; entry = entry->next)
        if (!stage_reloaded_level(game, files, entry, error))
            return false;
    return true;
}

tl_reloaded tl_game_reload(tl_game *game, tl_error *error) {
    if (!game) {
        tl_i_fail(error, TL_ERROR_ARGUMENT, "no game", NULL);
        return TL_RELOAD_FAILED;
    }
    bool changed = false;
    for (uint32_t i = 0; i < game->file_count && !changed; i++)
        changed = game_file_changed(game, i);
    if (!changed)
        return TL_RELOAD_UNCHANGED;

    tl_file **files =
        (tl_file **)tl_i_allocate(&game->allocator, game->file_count * sizeof(tl_file *), error);
    if (!files)
        return TL_RELOAD_FAILED;
    const bool staged = stage_game_reload(game, files, error);
    tl_i_end_staging(game, staged);
    tl_file **unused = staged ? game->files : files;
    if (staged)
        game->files = files;
    for (uint32_t i = 0; i < game->file_count; i++)
        tl_file_close(unused[i]);
    tl_i_resize(&game->allocator, (void *)unused, 0);
    return staged ? TL_RELOAD_DONE : TL_RELOAD_FAILED;
}
