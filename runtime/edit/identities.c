/* Pairs the layers and tilesets of a save with those of a level whose map may have been patched. */
#include "saves.h"

#include <string.h>

tl_i_identity tl_i_identity_of(const tl_level *level, int table, uint32_t number) {
    const tl_file *file = level->file;
    tl_i_identity identity = {0, 0, "", ""};
    if (table == TL_I_SAVE_LAYERS) {
        const tl_layer_record *layer = tl_i_layer(level, number);
        identity.kind = layer->kind;
        identity.id = layer->id;
        identity.path = tl_i_string(file, layer->path);
    } else {
        const tl_tileset_record *set = tl_i_tileset(level, number);
        identity.name = tl_i_string(file, set->name);
        identity.path = tl_i_tileset_source(file, set);
    }
    return identity;
}

/* The rounds of matching, from the surest. */
typedef enum match_round { MATCH_BY_EVERYTHING, MATCH_BY_PATH, MATCH_BY_ID_AND_NAME } match_round;

typedef struct identity_matcher {
    const tl_level *level;
    int table;
    const char *saved_map;
    bool *taken; /* for each of the level's, which can be paired only once */
} identity_matcher;

/* A tileset's path starts at the root, which may have moved, so it is taken as seen from the map.
 */
static bool is_same_path(const identity_matcher *matcher, const char *saved, const char *now) {
    if (matcher->table == TL_I_SAVE_LAYERS)
        return strcmp(saved, now) == 0;
    const char *map = tl_i_string(matcher->level->file, matcher->level->map.name);
    return tl_i_hash_path_from_map(matcher->saved_map, saved) == tl_i_hash_path_from_map(map, now);
}

static bool is_same_identity(const identity_matcher *matcher, const tl_i_identity *saved,
                             uint32_t number, match_round round) {
    const tl_i_identity now = tl_i_identity_of(matcher->level, matcher->table, number);
    if (saved->kind != now.kind)
        return false;
    if (round == MATCH_BY_PATH)
        return *now.path && is_same_path(matcher, saved->path, now.path);
    if (saved->id != now.id || strcmp(saved->name, now.name) != 0)
        return false;
    return round == MATCH_BY_EVERYTHING ? is_same_path(matcher, saved->path, now.path)
                                        : now.id || *now.name;
}

static void run_match_round(const identity_matcher *matcher, match_round round, tl_i_match *matches,
                            uint32_t count) {
    const uint32_t own_count = tl_i_identity_count(matcher->level, matcher->table);
    for (tl_i_match *match = matches; match < matches + count; match++) {
        for (uint32_t i = 0; i < own_count && !match->number; i++) {
            if (!matcher->taken[i] && is_same_identity(matcher, &match->identity, i + 1, round)) {
                matcher->taken[i] = true;
                match->number = i + 1;
            }
        }
    }
}

bool tl_i_match_identities(const tl_level *level, int table, const char *saved_map,
                           tl_i_match *matches, uint32_t count) {
    const size_t size = ((size_t)tl_i_identity_count(level, table) + 1) * sizeof(bool);
    const identity_matcher matcher = {level, table, saved_map,
                                      (bool *)tl_i_allocate(&level->file->allocator, size, NULL)};
    if (!matcher.taken)
        return false;
    run_match_round(&matcher, MATCH_BY_EVERYTHING, matches, count);
    run_match_round(&matcher, MATCH_BY_PATH, matches, count);
    run_match_round(&matcher, MATCH_BY_ID_AND_NAME, matches, count);
    tl_i_discard(level, matcher.taken);
    return true;
}
