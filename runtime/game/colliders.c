/* Keeps colliders for a game's current level. */
#include "../tiledc/collide.h"
#include "internal.h"

#include <string.h>

static void release_game_colliders(tl_game *game, void *colliders) {
    tl_i_clear_game_cache(game, &game->pathfinder); /* its rules may point to them */
    tl_colliders_destroy((tl_colliders *)colliders);
}

tl_colliders *tl_game_colliders(tl_game *game, tl_rebuilt *rebuilt, tl_error *error) {
    if (rebuilt)
        memset(rebuilt, 0, sizeof *rebuilt);
    if (!game) {
        tl_i_fail(error, TL_ERROR_ARGUMENT, "no game", NULL);
        return NULL;
    }
    tl_i_game_cache *cache = &game->colliders;
    if (cache->value && cache->epoch == game->epoch) {
        tl_colliders *colliders = (tl_colliders *)cache->value;
        return tl_colliders_update(colliders, rebuilt, error) ? colliders : NULL;
    }
    tl_colliders *fresh = tl_colliders_create(game->current, error);
    if (!fresh)
        return NULL;
    tl_i_clear_game_cache(game, cache);
    cache->value = fresh;
    cache->epoch = game->epoch;
    cache->release = release_game_colliders;
    if (rebuilt)
        rebuilt->everything = true;
    return fresh;
}
