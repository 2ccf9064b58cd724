/* Keeps a pathfinder for a game's current level, and the rules that it was set up with. */
#include "../tiledc/path.h"
#include "internal.h"

#include <string.h>

typedef struct game_pathfinder {
    tl_path_rules rules;
    tl_pathfinder *finder;
} game_pathfinder;

static bool path_rules_are_equal(const tl_path_rules *a, const tl_path_rules *b) {
    return a->moves == b->moves && memcmp(&a->area, &b->area, sizeof a->area) == 0 &&
           a->ignore_collision == b->ignore_collision && a->colliders == b->colliders &&
           a->walls == b->walls && a->floor == b->floor && a->costs == b->costs &&
           a->cost_property == b->cost_property && a->step == b->step && a->user == b->user &&
           a->walker_width == b->walker_width && a->walker_height == b->walker_height;
}

static void release_game_pathfinder(tl_game *game, void *value) {
    tl_i_resize(&game->allocator, ((game_pathfinder *)value)->finder, 0);
    tl_i_resize(&game->allocator, value, 0);
}

static game_pathfinder *create_game_pathfinder(tl_game *game, const tl_path_rules *rules,
                                               tl_error *error) {
    const size_t size = tl_pathfinder_size(game->current, rules);
    if (size == 0) {
        tl_i_fail(error, TL_ERROR_ARGUMENT, "the area is too large for a pathfinder", NULL);
        return NULL;
    }
    game_pathfinder *kept = (game_pathfinder *)tl_i_allocate(&game->allocator, sizeof *kept, error);
    if (!kept)
        return NULL;
    kept->rules = *rules;
    /* Not cleared, since searches touch only the parts that they reach. */
    void *memory = tl_i_resize(&game->allocator, NULL, size);
    kept->finder = tl_pathfinder_init(game->current, rules, memory, size);
    if (kept->finder)
        return kept;
    release_game_pathfinder(game, kept);
    tl_i_fail(error, TL_ERROR_MEMORY, "out of memory for a pathfinder", NULL);
    return NULL;
}

tl_pathfinder *tl_game_pathfinder(tl_game *game, const tl_path_rules *rules, tl_error *error) {
    if (!game) {
        tl_i_fail(error, TL_ERROR_ARGUMENT, "no game", NULL);
        return NULL;
    }
    tl_path_rules defaults;
    memset(&defaults, 0, sizeof defaults);
    if (!rules)
        rules = &defaults;
    tl_i_game_cache *cache = &game->pathfinder;
    game_pathfinder *kept = (game_pathfinder *)cache->value;
    if (kept && cache->epoch == game->epoch && path_rules_are_equal(&kept->rules, rules))
        return kept->finder;
    kept = create_game_pathfinder(game, rules, error);
    if (!kept)
        return NULL;
    tl_i_clear_game_cache(game, cache);
    cache->value = kept;
    cache->epoch = game->epoch;
    cache->release = release_game_pathfinder;
    return kept->finder;
}
