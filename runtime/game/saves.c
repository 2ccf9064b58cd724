/* Saves and loads a whole game, as "A game's save" in format/edits.md specifies. That is the save
 * of the current level, with a further section for each other level that holds that one's save. */
#include "../edit/save_reader.h"
#include "../edit/save_writer.h"
#include "internal.h"

#include <string.h>

/* Gives false if the level is too large to save. */
static bool append_level_save(tl_i_save_writer *out, const tl_level *level) {
    const size_t room = out->size < out->capacity ? out->capacity - (size_t)out->size : 0;
    const size_t size = tl_save_edits(level, room ? out->bytes + out->size : NULL, room);
    out->size += size;
    return size > 0;
}

size_t tl_game_save(const tl_game *game, void *bytes, size_t capacity) {
    tl_i_save_writer out = {NULL, (uint8_t *)bytes, bytes ? capacity : 0, 0, 0};
    if (!game || !append_level_save(&out, game->current))
        return 0;
    for (const tl_i_game_level *entry = game->levels; entry; entry = entry->next) {
        if (entry->level == game->current || !entry->level->overlay)
            continue;
        tl_i_begin_save_section(&out, TL_I_SAVE_OTHER_MAP);
        if (!append_level_save(&out, entry->level))
            return 0;
    }
    return tl_i_finish_save(&out);
}

typedef struct game_loader {
    tl_game *game;
    tl_load_options options;
    tl_level *current; /* the level of the first save, once that is staged */
    tl_error *error;
} game_loader;

static bool skip_lost_map(const game_loader *load, const char *name) {
    const tl_misfit misfit = {TL_MISFIT_MAP, name, 0, 0, {0, 0}, 0};
    if (load->options.report)
        load->options.report(load->options.user, &misfit);
    return (load->options.take_rest && load->current) ||
           tl_i_fail(load->error, TL_ERROR_NOT_FOUND, "the game lacks the saved map", name);
}

static bool stage_level_save(game_loader *load, const void *bytes, size_t size) {
    tl_game *game = load->game;
    tl_i_save_reader in = tl_i_open_save(bytes, size);
    if (in.status)
        return tl_i_explain_save(in.status, load->error);
    const tl_i_map_identity saved = tl_i_read_saved_map(&in);
    if (in.status)
        return tl_i_explain_save(in.status, load->error);
    tl_i_game_map map;
    if (!tl_i_game_map_matching(game->files, game->file_count, &saved, &map))
        return skip_lost_map(load, saved.map.name);
    tl_i_game_level *entry = tl_i_game_level_of(game, map, load->error);
    if (!entry)
        return false;
    if (entry->replacement) /* an earlier saved map has become this one too */
        return skip_lost_map(load, saved.map.name);
    if (!load->current)
        load->current = entry->level;
    return tl_i_stage_level(entry, map, load->error) &&
           tl_i_stage_edits(entry, bytes, size, saved.map.name, load->options, load->error);
}

static bool stage_game_save(game_loader *load, const void *bytes, size_t size) {
    if (!stage_level_save(load, bytes, size))
        return false;
    tl_i_save_reader in = tl_i_open_save(bytes, size);
    tl_i_rewind_save(&in);
    for (uint32_t tag; tl_i_next_save_section(&in, &tag);)
        if (tag == TL_I_SAVE_OTHER_MAP && !stage_level_save(load, in.at, tl_i_left_in_section(&in)))
            return false;
    TL_I_ASSERT(!in.status); /* loading the first level has been through the same sections */

    /* The levels that the save does not mention go back to their files. */
    for (tl_i_game_level *entry = load->game->levels; entry; entry = entry->next) {
        const tl_i_game_map own = {entry->level->file, entry->level->map_index};
        if (!entry->replacement && entry->level->overlay &&
            !tl_i_stage_level(entry, own, load->error))
            return false;
    }
    return true;
}

bool tl_game_load(tl_game *game, const void *bytes, size_t size, const tl_load_options *options,
                  tl_error *error) {
    if (!game)
        return tl_i_fail(error, TL_ERROR_ARGUMENT, "no game", NULL);
    game_loader load;
    memset(&load, 0, sizeof load);
    load.game = game;
    load.error = error;
    if (options)
        load.options = *options;
    const bool staged = stage_game_save(&load, bytes, size);
    tl_i_end_staging(game, staged);
    if (staged)
        tl_i_set_current_level(game, load.current);
    return staged;
}
