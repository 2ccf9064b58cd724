/* Loads a save.
 *
 * First it checks that the save is of this map, and pairs the saved layers and tilesets with the
 * level's. Then it reads the edits twice, with the same code: once to check them, report misfits
 * and prepare the level; and, if that went well and the level could be reverted, once to write.
 * Objects and properties need memory, so load_objects.c builds them in the first reading. */
#include "loader.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

void tl_i_note_misfit(tl_i_loader *load, const tl_misfit *misfit) {
    if (load->writing || load->in.status)
        return;
    if (!load->first_misfit.name)
        load->first_misfit = *misfit;
    if (load->options.report)
        load->options.report(load->options.user, misfit);
}

static void note_missing(tl_i_loader *load, tl_misfit_kind kind, const char *name, uint32_t id) {
    const tl_misfit misfit = {kind, name, id, 0, {0, 0}, 0};
    tl_i_note_misfit(load, &misfit);
}

/* ---- What the edits refer to ---- */

/* Zeroed room for the items of a list that is about to be read, each from at least a byte. */
static void *allocate_for_list(tl_i_loader *load, uint32_t count, size_t item_size) {
    void *items = NULL;
    if (!tl_i_save_expects(&load->in, count <= tl_i_left_in_section(&load->in)))
        return NULL;
    if (count < INT32_MAX / item_size)
        items = tl_i_allocate(&load->level->file->allocator, (count + 1) * item_size, NULL);
    tl_i_save_needs(&load->in, items != NULL, TL_ERROR_MEMORY);
    return items;
}

static void load_identities(tl_i_loader *load, int tag, tl_i_match_table *table) {
    tl_i_save_reader *in = &load->in;
    tl_i_seek_save_section(in, (uint32_t)tag);
    const uint32_t count = tl_i_read_number(in);
    table->matches = (tl_i_match *)allocate_for_list(load, count, sizeof *table->matches);
    if (!table->matches)
        return;
    table->count = count;
    for (uint32_t i = 0; i < count; i++) {
        tl_i_identity *identity = &table->matches[i].identity;
        identity->kind = tl_i_read_number(in);
        identity->id = tl_i_read_number(in);
        identity->path = tl_i_read_text(in);
        identity->name = tl_i_read_text(in);
    }
    tl_i_save_needs(in,
                    tl_i_match_identities(load->level, tag, load->saved_map, table->matches, count),
                    TL_ERROR_MEMORY);
}

static tl_i_sheet load_sheet(tl_i_save_reader *in) {
    uint32_t words[TL_I_SHEET_WORDS] = {0};
    for (uint32_t i = 0, count = tl_i_read_number(in); i < count && !in->status; i++) {
        const uint32_t word = tl_i_read_number(in);
        if (i < TL_I_SHEET_WORDS)
            words[i] = word;
    }
    tl_i_sheet sheet;
    memcpy(&sheet, words, sizeof words);
    return sheet;
}

/* They follow the tilesets' identities, except in a save of 1.0. */
static void load_sheets(tl_i_loader *load) {
    tl_i_save_reader *in = &load->in;
    if (!tl_i_left_in_section(in))
        return;
    load->sheets =
        (tl_i_sheet_pair *)allocate_for_list(load, load->tilesets.count, sizeof(tl_i_sheet_pair));
    for (uint32_t i = 0; load->sheets && i < load->tilesets.count; i++) {
        load->sheets[i].now = tl_i_sheet_of(load->level, load->tilesets.matches[i].number);
        load->sheets[i].then = load_sheet(in);
        load->sheets[i].differ =
            memcmp(&load->sheets[i].now, &load->sheets[i].then, sizeof(tl_i_sheet)) != 0;
    }
}

/* `given` may lack the extension. */
static bool is_former_name(const char *given, const char *saved) {
    const size_t length = given ? strlen(given) : 0;
    return length && strncmp(given, saved, length) == 0 &&
           (!saved[length] || (saved[length] == '.' && !strpbrk(saved + length + 1, "./")));
}

/* Unlike any other misfit, another map's save has no rest to take. */
static void check_saved_map(tl_i_loader *load) {
    const tl_i_map_identity saved = tl_i_read_saved_map(&load->in);
    if (load->in.status || is_former_name(load->options.former_name, saved.map.name))
        return;
    uint32_t index = 0;
    const tl_i_map_match match = tl_i_match_map(load->level->file, &saved, &index);
    if (match == TL_I_MAP_FOUND && index == load->level->map_index)
        return;
    load->map_is_ambiguous = match == TL_I_MAP_AMBIGUOUS;
    note_missing(load, TL_MISFIT_MAP, saved.map.name, 0);
    tl_i_save_needs(&load->in, false, TL_ERROR_NOT_FOUND);
}

static void load_references(tl_i_loader *load) {
    tl_i_seek_save_section(&load->in, TL_I_SAVE_MAP);
    load->saved_map = tl_i_read_text(&load->in);
    load_identities(load, TL_I_SAVE_LAYERS, &load->layers);
    load_identities(load, TL_I_SAVE_TILESETS, &load->tilesets);
    load_sheets(load);
    check_saved_map(load);
}

/* ---- Layers ---- */

tl_layer tl_i_loaded_layer(tl_i_loader *load, uint32_t saved) {
    if (!tl_i_save_expects(&load->in, saved - 1 < load->layers.count + load->added_count))
        return 0;
    if (saved > load->layers.count)
        return load->level->map.layers.count + saved - load->layers.count;
    tl_i_match *match = &load->layers.matches[saved - 1];
    if (!match->number && !match->reported)
        note_missing(load, TL_MISFIT_LAYER, match->identity.path, match->identity.id);
    match->reported = true;
    return match->number;
}

tl_layer_kind tl_i_loaded_kind(const tl_i_loader *load, tl_layer layer) {
    const uint32_t compiled = load->level->map.layers.count;
    if (layer <= compiled)
        return TL_I_ENUM(tl_layer_kind, tl_i_layer(load->level, layer)->kind, TL_GROUP_LAYER);
    return load->holds_objects[layer - compiled - 1] ? TL_OBJECT_LAYER : TL_TILE_LAYER;
}

static bool has_added_layer(const tl_level *level, tl_layer layer, const char *name,
                            tl_layer_kind kind, bool y_sort) {
    const tl_i_edited_layer *added = &level->overlay->layers[layer - 1];
    return layer <= level->layer_count && strcmp(added->name, name) == 0 &&
           added->record.kind == kind && ((added->record.flags & TL_LAYER_Y_SORT) != 0) == y_sort;
}

static void load_added_layer(tl_i_loader *load) {
    tl_level *level = load->level;
    const char *name = tl_i_read_text(&load->in);
    const bool y_sort = tl_i_read_number(&load->in) % 2;
    const bool holds_objects =
        tl_i_left_in_section(&load->in) && tl_i_read_number(&load->in) == TL_OBJECT_LAYER;
    if (!tl_i_save_expects(&load->in, load->added_count < TL_ADDED_LAYER_LIMIT))
        return;
    load->holds_objects[load->added_count++] = holds_objects;
    const tl_layer layer = level->map.layers.count + load->added_count;
    const tl_layer_kind kind = tl_i_loaded_kind(load, layer);
    name = tl_i_prepare_added_layer(level, layer, name);
    if (!tl_i_save_needs(&load->in, name != NULL, TL_ERROR_MEMORY) || !name)
        return;
    if (load->writing && load->added_count > load->kept_layers)
        tl_i_write_added_layer(level, name, kind, y_sort);
    else if (!load->writing && load->added_count == load->kept_layers + 1)
        load->kept_layers += has_added_layer(level, layer, name, kind, y_sort);
}

static bool is_sound_look(uint32_t word, uint32_t value) {
    float real;
    memcpy(&real, &value, sizeof real);
    if (word == TL_I_LOOK_HIDDEN || word == TL_I_LOOK_TINT)
        return true;
    return word == TL_I_LOOK_OPACITY ? real >= 0 && real <= 1 : fabsf(real) <= FLT_MAX;
}

static void load_look(tl_i_loader *load) {
    tl_i_save_reader *in = &load->in;
    const tl_layer layer = tl_i_loaded_layer(load, tl_i_read_number(in));
    tl_layer_record record = *tl_i_layer(load->level, layer);
    uint32_t look[TL_I_LOOK_WORDS];
    tl_i_get_look(&record, look);
    while (tl_i_left_in_section(in)) {
        const uint32_t word = tl_i_read_number(in), value = tl_i_read_number(in);
        if (tl_i_save_expects(in, word < TL_I_LOOK_WORDS && is_sound_look(word, value)) &&
            word < TL_I_LOOK_WORDS)
            look[word] = value;
    }
    tl_i_set_look(&record, look);
    if (layer && load->writing)
        tl_i_write_layer_record(load->level, layer, &record);
}

/* ---- Cells ---- */

static uint32_t load_file_tile(tl_i_loader *load, uint32_t id, tl_misfit *misfit) {
    tl_i_file_tile saved;
    saved.id = id;
    saved.path = tl_i_read_text(&load->in);
    saved.sheet = load_sheet(&load->in);
    saved.animation = tl_i_read_number(&load->in) ? tl_i_read_text(&load->in) : NULL;
    const uint32_t gid = tl_i_find_file_tile(load->level, load->saved_map, &saved);
    if (!gid)
        misfit->name = saved.path;
    return gid;
}

uint32_t tl_i_load_tile(tl_i_loader *load, uint32_t source, tl_misfit *misfit) {
    const uint32_t index = (source >> TL_I_GID_FLAG_BITS) - 1;
    uint32_t id = misfit->id = tl_i_read_number(&load->in);
    if (source >> TL_I_GID_FLAG_BITS == 0) {
        const uint32_t gid = load_file_tile(load, id, misfit);
        return gid ? gid | source << TL_I_GID_FLAG_SHIFT : 0;
    }
    if (!tl_i_save_expects(&load->in, index < load->tilesets.count))
        return 0;
    if (load->sheets && load->sheets[index].differ)
        id = tl_i_follow_tile(&load->sheets[index].then, &load->sheets[index].now, id);
    const tl_i_match *match = &load->tilesets.matches[index];
    const uint32_t gid = tl_i_tileset_ref(load->level, match->number)->first_gid + id;
    const tl_i_tile tile = tl_i_tile_of(load->level, gid);
    if (tile.exists && tile.tileset == match->number && tile.id == id)
        return gid | source << TL_I_GID_FLAG_SHIFT;
    misfit->name = match->identity.name;
    return 0;
}

/* Lays a chunk's runs over `gids`. `*source` is that of the last tile read. */
static void load_runs(tl_i_loader *load, tl_layer layer, tl_cell chunk, uint32_t *source,
                      uint32_t gids[TL_CHUNK_CELLS]) {
    for (uint32_t start = 0, end = 0; start < TL_CHUNK_CELLS; start = end) {
        const uint32_t head = tl_i_read_number(&load->in), kind = head % TL_I_RUN_KINDS;
        tl_misfit misfit = {TL_MISFIT_TILE, NULL, 0, layer, {0, 0}, 0};
        end = start + head / TL_I_RUN_KINDS + 1;
        if (kind == TL_I_RUN_TILESET)
            *source = tl_i_read_number(&load->in);
        const bool has_tile = kind == TL_I_RUN_TILE || kind == TL_I_RUN_TILESET;
        const uint32_t gid = has_tile ? tl_i_load_tile(load, *source, &misfit) : 0;
        if (!tl_i_save_expects(&load->in, end <= TL_CHUNK_CELLS))
            return;
        if (load->writing)
            tl_i_admit(load->level, layer, gid);
        for (uint32_t i = start; i < end && kind != TL_I_RUN_KEEP; i++) {
            misfit.cell.x = chunk.x * TL_CHUNK_SIZE + (int32_t)i % TL_CHUNK_SIZE;
            misfit.cell.y = chunk.y * TL_CHUNK_SIZE + (int32_t)i / TL_CHUNK_SIZE;
            if (misfit.cell.x > TL_CELL_LIMIT || misfit.cell.y > TL_CELL_LIMIT)
                tl_i_save_expects(&load->in, false);
            if (misfit.name)
                tl_i_note_misfit(load, &misfit);
            else
                gids[i] = gid;
        }
    }
}

/* Moves a chunk coordinate by a saved step. */
static int32_t load_step(tl_i_save_reader *in, int32_t from) {
    const int64_t to = from + tl_i_read_signed(in);
    const int32_t limit = TL_CELL_LIMIT / TL_CHUNK_SIZE;
    return tl_i_save_expects(in, to >= -limit && to <= limit) ? (int32_t)to : 0;
}

static void load_cells(tl_i_loader *load) {
    tl_level *level = load->level;
    tl_i_save_reader *in = &load->in;
    const uint32_t saved = tl_i_read_number(in);
    const tl_layer layer = tl_i_loaded_layer(load, saved);
    const bool takes_cells = !layer || tl_i_loaded_kind(load, layer) == TL_TILE_LAYER;
    if (!tl_i_save_expects(in, saved > load->last_with_cells && takes_cells))
        return;
    load->last_with_cells = saved;
    tl_cell at = {0, 0};
    uint32_t source = 0;
    for (bool first = true; layer && tl_i_left_in_section(in); first = false) {
        const tl_cell last = at;
        at.x = load_step(in, at.x);
        at.y = load_step(in, at.y);
        if (!tl_i_save_expects(in, first || at.y > last.y || (at.y == last.y && at.x > last.x)))
            break;
        tl_i_edited_chunk *chunk = tl_i_prepare_chunk(level, layer, at.x, at.y);
        if (!tl_i_save_needs(in, chunk != NULL, TL_ERROR_MEMORY) || !chunk)
            break;
        uint32_t gids[TL_CHUNK_CELLS];
        memcpy(gids, chunk->gids, sizeof gids);
        load_runs(load, layer, at, &source, gids);
        if (load->writing) {
            tl_i_extent changed = {0, 0, 0, 0};
            tl_i_swap_cells(level, layer, chunk, gids, &changed);
            tl_i_widen_layer(level, layer, &changed);
            tl_i_post_cells(level, layer, &changed);
        }
    }
    tl_i_list_new_chunks(level, layer);
}

/* ---- The whole ---- */

static void load_edit_sections(tl_i_loader *load) {
    load->added_count = load->last_with_cells = 0;
    tl_i_rewind_save(&load->in);
    for (uint32_t tag; tl_i_next_save_section(&load->in, &tag);) {
        switch (tag) {
        case TL_I_SAVE_MAP:
        case TL_I_SAVE_TILESETS:
        case TL_I_SAVE_LAYERS:
            break;
        case TL_I_SAVE_ADDED:
            load_added_layer(load);
            break;
        case TL_I_SAVE_LOOK:
            load_look(load);
            break;
        case TL_I_SAVE_CELLS:
            load_cells(load);
            break;
        case TL_I_SAVE_VISIBILITY:
        case TL_I_SAVE_OBJECTS:
        case TL_I_SAVE_SETTINGS:
            if (!load->writing)
                tl_i_read_pending(load, tag);
            break;
        default:
            tl_i_save_needs(&load->in, tag >= TL_I_SAVE_FIRST_OPTIONAL, TL_ERROR_NEWER);
        }
    }
}

static bool explain_misfit(const tl_i_loader *load, tl_error *error) {
    const tl_misfit *misfit = &load->first_misfit;
    const unsigned long id = misfit->id;
    char what[80];
    if (misfit->kind == TL_MISFIT_LAYER)
        (void)snprintf(what, sizeof what, "the map lacks the saved layer with id %lu", id);
    else if (misfit->kind == TL_MISFIT_TILE || misfit->kind == TL_MISFIT_OBJECT_TILE)
        (void)snprintf(what, sizeof what, "the map lacks saved tile %lu of a tileset", id);
    else if (misfit->kind == TL_MISFIT_OBJECT)
        (void)snprintf(what, sizeof what, "the map lacks the saved object with id %lu", id);
    else if (misfit->kind == TL_MISFIT_TEMPLATE)
        (void)snprintf(what, sizeof what, "the file lacks the template of a saved object");
    else
        (void)snprintf(what, sizeof what, "%s",
                       load->map_is_ambiguous
                           ? "the save's map cannot be told from another of its name"
                           : "the save is of another map");
    return tl_i_fail(error, TL_ERROR_NOT_FOUND, what,
                     misfit->name && *misfit->name ? misfit->name : NULL);
}

static bool explain_load(const tl_i_loader *load, tl_error *error) {
    return load->in.status == TL_ERROR_NOT_FOUND ? explain_misfit(load, error)
                                                 : tl_i_explain_save(load->in.status, error);
}

bool tl_load_edits(tl_level *level, const void *bytes, size_t size, const tl_load_options *options,
                   tl_error *error) {
    if (!level)
        return tl_i_fail(error, TL_ERROR_ARGUMENT, "no level", NULL);
    tl_i_loader load;
    memset(&load, 0, sizeof load);
    load.level = level;
    load.in = tl_i_open_save(bytes, size);
    if (options)
        load.options = *options;
    if (load.in.status || !tl_i_save_needs(&load.in, tl_i_begin_edits(level), TL_ERROR_MEMORY))
        return explain_load(&load, error);

    load_references(&load);
    load_edit_sections(&load);
    const bool fits = !load.first_misfit.name || load.options.take_rest;
    if (tl_i_save_needs(&load.in, fits, TL_ERROR_NOT_FOUND) &&
        tl_i_save_needs(&load.in, tl_i_revert(level, load.kept_layers), TL_ERROR_MEMORY)) {
        load.writing = true;
        load_edit_sections(&load);
        TL_I_ASSERT(!load.in.status);
        tl_i_write_pending(&load);
    }
    tl_i_free_pending(&load);
    tl_i_discard(level, load.tilesets.matches);
    tl_i_discard(level, load.layers.matches);
    tl_i_discard(level, load.sheets);
    tl_i_sweep_edits(level);
    return !load.in.status || explain_load(&load, error);
}
