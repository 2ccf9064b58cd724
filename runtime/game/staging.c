/* Replaces the contents of several levels, all or none. internal.h describes the technique. */
#include "internal.h"

bool tl_i_stage_level(tl_i_game_level *entry, tl_i_game_map map, tl_error *error) {
    TL_I_ASSERT(!entry->replacement);
    const tl_level *old = entry->level;
    tl_level *fresh = entry->replacement = tl_i_open_map(map.file, map.index, error);
    if (!fresh)
        return false;
    fresh->milliseconds = old->milliseconds;
    fresh->fraction = old->fraction;
    fresh->speed = old->speed;
    tl_place(fresh, &old->placement);
    /* Its feed begins after the old one's end, so every reader hears of TL_CHANGED_ALL. */
    fresh->feed_start = fresh->revision = old->revision + 1;
    return true;
}

bool tl_i_stage_edits(tl_i_game_level *entry, const void *bytes, size_t size, const char *saved_map,
                      tl_load_options options, tl_error *error) {
    options.former_name = saved_map;
    return tl_load_edits(entry->replacement, bytes, size, &options, error);
}

void tl_i_end_staging(tl_game *game, bool commit) {
    for (tl_i_game_level *entry = game->levels; entry; entry = entry->next) {
        if (commit && entry->replacement) {
            const tl_level old = *entry->level;
            *entry->level = *entry->replacement;
            *entry->replacement = old;
            if (entry->level == game->current)
                game->epoch++;
        }
        tl_close(entry->replacement);
        entry->replacement = NULL;
    }
}
