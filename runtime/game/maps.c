/* Decides which of a game's files provides a map.
 *
 * Names match loosely, since a root folder can move (see level/map_names.h). A loose match in a mod
 * must not hide the right map of the base, so there are two steps: find the map that is meant, and
 * then see whether a later file replaces it, which takes the very same name. */
#include "internal.h"

#include <string.h>

static const char *game_map_name(tl_i_game_map map) {
    return tl_i_string(map.file, TL_RECORD(map.file, maps, map.index)->name);
}

/* The last file that has this very name, with or without its extension. Else `*found` stays. */
static bool find_exact_map(tl_file *const *files, uint32_t count, const char *name,
                           tl_i_game_map *found) {
    for (uint32_t i = count; i--;) {
        const tl_span all = {0, TL_COUNT(files[i], map_names)};
        uint32_t index;
        if (tl_i_find_first(files[i], tl_i_section_map_names, all, name, 0) != TL_I_NONE &&
            tl_i_find_map(files[i], name, &index, NULL)) {
            found->file = files[i];
            found->index = index;
            return true;
        }
    }
    return false;
}

bool tl_i_game_map_named(const tl_game *game, const char *name, tl_i_game_map *found,
                         tl_error *error) {
    if (name && find_exact_map(game->files, game->file_count, name, found))
        return true;
    for (uint32_t i = 0; i < game->file_count; i++) {
        found->file = game->files[i];
        if (tl_i_find_map(found->file, name, &found->index, NULL)) {
            find_exact_map(game->files, game->file_count, game_map_name(*found), found);
            return true;
        }
    }
    return tl_i_find_map(game->files[0], name, &found->index, error); /* to say why not */
}

static bool find_renamed_map(const tl_file *file, const char *old_name, uint32_t *index) {
    for (*index = 0; *index < TL_COUNT(file, maps); ++*index) {
        const char *former = tl_prop_string(tl_map_at(file, *index).props, "former_name", NULL);
        if (former && tl_i_same_but_for_folders(former, old_name))
            return true;
    }
    return false;
}

/* The ways to match, from the best evidence to the weakest. */
typedef enum game_match { GAME_SAME_NAME, GAME_MOVED_ROOT, GAME_RENAMED } game_match;

static bool file_matches_map(const tl_i_map_identity *wanted, game_match way, tl_i_game_map *map) {
    if (way == GAME_RENAMED)
        return find_renamed_map(map->file, wanted->map.name, &map->index);
    return tl_i_match_map(map->file, wanted, &map->index) == TL_I_MAP_FOUND &&
           (way == GAME_MOVED_ROOT || strcmp(game_map_name(*map), wanted->map.name) == 0);
}

bool tl_i_game_map_matching(tl_file *const *files, uint32_t count, const tl_i_map_identity *wanted,
                            tl_i_game_map *found) {
    const game_match ways[] = {GAME_SAME_NAME, GAME_MOVED_ROOT, GAME_RENAMED};
    for (size_t way = 0; way < sizeof ways / sizeof *ways; way++) {
        for (uint32_t i = 0; i < count; i++) {
            found->file = files[i];
            if (file_matches_map(wanted, ways[way], found)) {
                find_exact_map(files, count, game_map_name(*found), found);
                return true;
            }
        }
    }
    return false;
}
