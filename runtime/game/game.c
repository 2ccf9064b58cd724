/* Opens and closes a game, and keeps the list of its levels. */
#include "internal.h"

#include <string.h>

tl_file *tl_i_open_game_file(const tl_file_desc *desc, const tl_file *base, tl_error *error) {
    return base ? tl_file_open_over(desc, base, error) : tl_file_open(desc, error);
}

static bool add_game_file(tl_game *game, tl_file_desc desc, tl_error *error) {
    const uint32_t index = game->file_count++;
    desc.allocator = game->allocator;
    if (desc.path) {
        const size_t size = strlen(desc.path) + 1;
        game->paths[index] = (char *)tl_i_allocate(&game->allocator, size, error);
        if (!game->paths[index])
            return false;
        memcpy(game->paths[index], desc.path, size);
    }
    game->files[index] = tl_i_open_game_file(&desc, index ? game->files[0] : NULL, error);
    return game->files[index] != NULL;
}

static bool start_game(tl_game *game, const tl_file_desc *files, uint32_t count, tl_error *error) {
    game->files = (tl_file **)tl_i_allocate(&game->allocator, count * sizeof(tl_file *), error);
    game->paths = (char **)tl_i_allocate(&game->allocator, count * sizeof(char *), error);
    if (!game->files || !game->paths)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!add_game_file(game, files[i], error))
            return false;
    return tl_game_enter(game, NULL, error) != NULL;
}

tl_game *tl_game_open(const tl_file_desc *files, uint32_t count, tl_error *error) {
    if (!files || count == 0) {
        tl_i_fail(error, TL_ERROR_ARGUMENT, "a game needs a file", NULL);
        return NULL;
    }
    tl_game *game = (tl_game *)tl_i_allocate(&files[0].allocator, sizeof *game, error);
    if (!game)
        return NULL;
    game->allocator = files[0].allocator;
    if (start_game(game, files, count, error))
        return game;
    tl_game_close(game);
    return NULL;
}

void tl_i_clear_game_cache(tl_game *game, tl_i_game_cache *cache) {
    if (cache->value)
        cache->release(game, cache->value);
    cache->value = NULL;
}

void tl_game_close(tl_game *game) {
    if (!game)
        return;
    const tl_allocator allocator = game->allocator;
    tl_i_clear_game_cache(game, &game->pathfinder);
    tl_i_clear_game_cache(game, &game->colliders);
    while (game->levels) {
        tl_i_game_level *entry = game->levels;
        game->levels = entry->next;
        tl_close(entry->level);
        tl_i_resize(&allocator, entry, 0);
    }
    for (uint32_t i = 0; i < game->file_count; i++) {
        tl_file_close(game->files[i]);
        tl_i_resize(&allocator, game->paths[i], 0);
    }
    tl_i_resize(&allocator, (void *)game->files, 0);
    tl_i_resize(&allocator, (void *)game->paths, 0);
    tl_i_resize(&allocator, game, 0);
}

/* ---- Levels ---- */

tl_i_game_level *tl_i_game_level_of(tl_game *game, tl_i_game_map map, tl_error *error) {
    tl_i_game_level **link = &game->levels;
    for (; *link; link = &(*link)->next)
        if (tl_i_is_of_map((*link)->level, map))
            return *link;
    tl_i_game_level *entry =
        (tl_i_game_level *)tl_i_allocate(&game->allocator, sizeof *entry, error);
    if (!entry)
        return NULL;
    entry->level = tl_i_open_map(map.file, map.index, error);
    if (!entry->level) {
        tl_i_resize(&game->allocator, entry, 0);
        return NULL;
    }
    *link = entry;
    return entry;
}

tl_level *tl_game_level(tl_game *game, const char *map, tl_error *error) {
    if (!game) {
        tl_i_fail(error, TL_ERROR_ARGUMENT, "no game", NULL);
        return NULL;
    }
    tl_i_game_map found;
    if (!tl_i_game_map_named(game, map, &found, error))
        return NULL;
    const tl_i_game_level *entry = tl_i_game_level_of(game, found, error);
    return entry ? entry->level : NULL;
}

void tl_i_set_current_level(tl_game *game, tl_level *level) {
    if (level != game->current)
        game->epoch++;
    game->current = level;
}

tl_level *tl_game_enter(tl_game *game, const char *map, tl_error *error) {
    tl_level *level = tl_game_level(game, map, error);
    if (level)
        tl_i_set_current_level(game, level);
    return level;
}

tl_level *tl_game_current(const tl_game *game) {
    return game ? game->current : NULL;
}
