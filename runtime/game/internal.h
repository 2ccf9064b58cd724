/* A game: its files, and a level for each map that has been asked for.
 *
 * Loading and reloading change many levels, and must change all or none. So both are staged: each
 * builds a replacement beside every level that is to change, and only when all are built are their
 * contents swapped, which cannot fail. The levels keep their addresses. */
#ifndef TL_GAME_INTERNAL_H
#define TL_GAME_INTERNAL_H

#include "../level/internal.h"
#include "../level/map_names.h"
#include "../tiledc/game.h"

typedef struct tl_i_game_level {
    tl_level *level;
    tl_level *replacement; /* NULL, except during a load or reload */
    struct tl_i_game_level *next;
} tl_i_game_level;

/* What is kept for the current level. The code that makes one also says how it is freed, so that a
 * game links neither colliders nor paths until it asks for them. */
typedef struct tl_i_game_cache {
    void *value;    /* NULL if there is none */
    uint64_t epoch; /* the game's, when it was made */
    void (*release)(tl_game *game, void *value);
} tl_i_game_cache;

struct tl_game {
    tl_allocator allocator;
    uint32_t file_count;
    tl_file **files;         /* the base, then the mods */
    char **paths;            /* of each file; NULL for one that was given as bytes */
    tl_i_game_level *levels; /* in the order of their first use */
    tl_level *current;       /* one of those */
    uint64_t epoch;          /* rises when the current level becomes another, or is replaced */
    tl_i_game_cache colliders, pathfinder;
};

/* ---- maps.c. `files` are the game's, or those that a reload is about to give it. ---- */

typedef struct tl_i_game_map {
    const tl_file *file;
    uint32_t index;
} tl_i_game_map;

static inline bool tl_i_is_of_map(const tl_level *level, tl_i_game_map map) {
    return level && level->file == map.file && level->map_index == map.index;
}

/* The map that a game asks for by name. */
bool tl_i_game_map_named(const tl_game *game, const char *name, tl_i_game_map *found,
                         tl_error *error);

/* The map that stands for one of another build. False if there is none, or no single one. */
bool tl_i_game_map_matching(tl_file *const *files, uint32_t count, const tl_i_map_identity *wanted,
                            tl_i_game_map *found);

/* ---- game.c ---- */

/* `base` is NULL for the base itself. */
tl_file *tl_i_open_game_file(const tl_file_desc *desc, const tl_file *base, tl_error *error);

/* The game's level of a map, which is opened if it has none. */
tl_i_game_level *tl_i_game_level_of(tl_game *game, tl_i_game_map map, tl_error *error);

void tl_i_set_current_level(tl_game *game, tl_level *level);
void tl_i_clear_game_cache(tl_game *game, tl_i_game_cache *cache);

/* ---- staging.c ---- */

/* Gives a level an unedited replacement, of that map. */
bool tl_i_stage_level(tl_i_game_level *entry, tl_i_game_map map, tl_error *error);

/* Loads a save into the replacement. The caller has already decided that it is of that map. */
bool tl_i_stage_edits(tl_i_game_level *entry, const void *bytes, size_t size, const char *saved_map,
                      tl_load_options options, tl_error *error);

/* Frees every replacement, having first swapped it in if `commit` is set. */
void tl_i_end_staging(tl_game *game, bool commit);

#endif
