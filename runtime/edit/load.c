/* Loads a save by reading it twice: to check it and prepare the level, then to write. */
#include "saves.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A saved layer or tileset, and its number in this level: 0 if it is gone. */
typedef struct load_match {
    tl_i_identity identity;
    uint32_t number;
    bool reported;
} load_match;

typedef struct load_table {
    load_match *matches; /* NULL until its section is read */
    uint32_t count;
} load_table;

typedef struct save_loader {
    tl_level *level;
    const uint8_t *at, *end; /* of the section being read */
    tl_status status;
    bool writing;
    load_table tilesets, layers;
    uint32_t added_count;
    uint32_t last_with_cells; /* the saved number of that layer */
    tl_load_options options;
    tl_misfit first_misfit; /* its name is NULL if there is none */
} save_loader;

/* Records the first failure. Every later read gives nothing, so that loops end. */
static bool load_needs(save_loader *in, bool condition, tl_status status) {
    if (!condition && !in->status)
        in->status = status;
    if (in->status)
        in->at = in->end;
    return !in->status;
}

static bool load_expects(save_loader *in, bool condition) {
    return load_needs(in, condition, TL_ERROR_DAMAGED);
}

static uint32_t load_number(save_loader *in) {
    uint64_t number = 0;
    for (int shift = 0; shift < 35 && in->at < in->end; shift += 7) {
        number |= (uint64_t)(*in->at & 127) << shift;
        if (*in->at++ < 128 && number <= UINT32_MAX)
            return (uint32_t)number;
    }
    return load_expects(in, false);
}

/* Moves a chunk coordinate by a signed step. */
static int32_t load_step(save_loader *in, int32_t from) {
    const uint32_t number = load_number(in);
    const int64_t to = from + (number & 1 ? -1 - (int64_t)(number / 2) : (int64_t)(number / 2));
    const int32_t limit = TL_CELL_LIMIT / TL_CHUNK_SIZE;
    return load_expects(in, to >= -limit && to <= limit) ? (int32_t)to : 0;
}

static const char *load_text(save_loader *in) {
    const char *text = (const char *)in->at;
    const uint8_t *zero = (const uint8_t *)memchr(in->at, 0, (size_t)(in->end - in->at));
    if (!load_expects(in, zero != NULL) || !zero)
        return "";
    in->at = zero + 1;
    return text;
}

static void note_misfit(save_loader *in, const tl_misfit *misfit) {
    if (in->writing || in->status)
        return;
    if (!in->first_misfit.name)
        in->first_misfit = *misfit;
    if (in->options.report)
        in->options.report(in->options.user, misfit);
}

static void note_missing(save_loader *in, tl_misfit_kind kind, const char *name, uint32_t id) {
    const tl_misfit misfit = {kind, name, id, 0, {0, 0}};
    note_misfit(in, &misfit);
}

/* The rounds of matching: by everything, by path alone, then by name or id alone. */
static bool is_same_identity(const tl_i_identity *saved, tl_i_identity now, int round) {
    const bool same_path = strcmp(saved->path, now.path) == 0;
    const bool same_rest = saved->id == now.id && strcmp(saved->name, now.name) == 0;
    return saved->kind == now.kind && (round == 0   ? same_path && same_rest
                                       : round == 1 ? same_path && *now.path
                                                    : same_rest && (now.id || *now.name));
}

/* Each of the level's layers or tilesets is taken at most once. */
static void match_identities(const tl_level *level, int tag, load_table *table, bool *taken) {
    const uint32_t count = tl_i_identity_count(level, tag);
    for (int round = 0; round < 3; round++) {
        for (uint32_t i = 0; i < table->count; i++) {
            load_match *match = &table->matches[i];
            for (uint32_t j = 0; j < count && !match->number; j++) {
                if (!taken[j] && is_same_identity(&match->identity,
                                                  tl_i_identity_of(level, tag, j + 1), round)) {
                    taken[j] = true;
                    match->number = j + 1;
                }
            }
        }
    }
}

static void load_identities(save_loader *in, int tag, load_table *table) {
    const uint32_t count = load_number(in);
    if (in->writing ||
        !load_expects(in, !table->matches && count <= (size_t)(in->end - in->at) / 4))
        return;
    const uint64_t size =
        (uint64_t)count * sizeof(load_match) + tl_i_identity_count(in->level, tag) + 1;
    if (size <= INT32_MAX)
        table->matches =
            (load_match *)tl_i_allocate(&in->level->file->allocator, (size_t)size, NULL);
    if (!load_needs(in, table->matches != NULL, TL_ERROR_MEMORY) || !table->matches)
        return;
    table->count = count;
    for (uint32_t i = 0; i < count; i++) {
        tl_i_identity *identity = &table->matches[i].identity;
        identity->kind = load_number(in);
        identity->id = load_number(in);
        identity->path = load_text(in);
        identity->name = load_text(in);
    }
    match_identities(in->level, tag, table, (bool *)(table->matches + count));
}

/* This level's layer for a saved number, or 0. */
static tl_layer loaded_layer(save_loader *in, uint32_t saved) {
    if (!load_expects(in, in->layers.matches && saved - 1 < in->layers.count + in->added_count))
        return 0;
    if (saved > in->layers.count)
        return in->level->map.layers.count + saved - in->layers.count;
    load_match *match = &in->layers.matches[saved - 1];
    if (!match->number && !match->reported)
        note_missing(in, TL_MISFIT_LAYER, match->identity.path, match->identity.id);
    match->reported = true;
    return match->number;
}

static void load_added_layer(save_loader *in) {
    const char *name = load_text(in);
    const bool y_sort = load_number(in) & 1;
    if (!load_expects(in, ++in->added_count <= TL_ADDED_LAYER_LIMIT))
        return;
    name = tl_i_prepare_added_layer(in->level, in->level->map.layers.count + in->added_count, name);
    if (load_needs(in, name != NULL, TL_ERROR_MEMORY) && in->writing)
        tl_i_write_added_layer(in->level, name, y_sort);
}

static bool is_sound_look(uint32_t word, uint32_t value) {
    float real;
    memcpy(&real, &value, sizeof real);
    if (word == TL_I_LOOK_HIDDEN || word == TL_I_LOOK_TINT)
        return true;
    return word == TL_I_LOOK_OPACITY ? real >= 0 && real <= 1 : fabsf(real) <= FLT_MAX;
}

static void load_look(save_loader *in) {
    const tl_layer layer = loaded_layer(in, load_number(in));
    uint32_t look[TL_I_LOOK_WORDS];
    tl_i_get_look(tl_i_layer(in->level, layer), look);
    while (in->at < in->end) {
        const uint32_t word = load_number(in), value = load_number(in);
        if (load_expects(in, word < TL_I_LOOK_WORDS && is_sound_look(word, value)))
            look[word] = value;
    }
    if (layer && in->writing)
        tl_i_set_look(&in->level->overlay->layers[layer - 1].record, look);
}

/* The gid that a saved tile has now, or 0 with `misfit` naming it. */
static uint32_t load_tile(save_loader *in, uint32_t source, tl_misfit *misfit) {
    misfit->id = load_number(in);
    if (!load_expects(in, (source >> 4) - 1 < in->tilesets.count))
        return 0;
    const load_match *match = &in->tilesets.matches[(source >> 4) - 1];
    const uint32_t gid = tl_i_tileset_ref(in->level, match->number)->first_gid + misfit->id;
    const tl_i_tile tile = tl_i_tile_of(in->level, gid);
    if (tile.exists && tile.tileset == match->number && tile.id == misfit->id)
        return gid | source << 28;
    misfit->name = match->identity.name;
    return 0;
}

/* Lays a chunk's runs over `gids`. `*source` is the tileset and flags of the last tile read. */
static void load_runs(save_loader *in, tl_layer layer, tl_cell chunk, uint32_t *source,
                      uint32_t gids[TL_CHUNK_CELLS]) {
    for (uint32_t start = 0, end = 0; start < TL_CHUNK_CELLS; start = end) {
        const uint32_t head = load_number(in), kind = head & 3;
        tl_misfit misfit = {TL_MISFIT_TILE, NULL, 0, layer, {0, 0}};
        end = start + (head >> 2) + 1;
        if (kind == TL_I_RUN_TILESET)
            *source = load_number(in);
        const uint32_t gid = kind >= TL_I_RUN_TILE ? load_tile(in, *source, &misfit) : 0;
        if (!load_expects(in, end <= TL_CHUNK_CELLS))
            return;
        if (in->writing)
            tl_i_admit(in->level, layer, gid);
        for (uint32_t i = start; i < end && kind != TL_I_RUN_KEEP; i++) {
            misfit.cell.x = chunk.x * TL_CHUNK_SIZE + (int32_t)i % TL_CHUNK_SIZE;
            misfit.cell.y = chunk.y * TL_CHUNK_SIZE + (int32_t)i / TL_CHUNK_SIZE;
            if (misfit.cell.x > TL_CELL_LIMIT || misfit.cell.y > TL_CELL_LIMIT)
                load_expects(in, false);
            if (misfit.name)
                note_misfit(in, &misfit);
            else
                gids[i] = gid;
        }
    }
}

static void load_cells(save_loader *in) {
    tl_level *level = in->level;
    const uint32_t saved = load_number(in);
    const tl_layer layer = loaded_layer(in, saved);
    if (!load_expects(in, saved > in->last_with_cells &&
                              (!layer || layer > level->map.layers.count ||
                               tl_i_layer(level, layer)->kind == TL_TILE_LAYER)))
        return;
    in->last_with_cells = saved;
    tl_cell at = {0, 0};
    uint32_t source = 0;
    for (bool first = true; layer && in->at < in->end; first = false) {
        const tl_cell last = at;
        at.x = load_step(in, at.x);
        at.y = load_step(in, at.y);
        if (!load_expects(in, first || at.y > last.y || (at.y == last.y && at.x > last.x)))
            break;
        tl_i_edited_chunk *chunk = tl_i_prepare_chunk(level, layer, at.x, at.y);
        if (!load_needs(in, chunk != NULL, TL_ERROR_MEMORY) || !chunk)
            break;
        uint32_t gids[TL_CHUNK_CELLS];
        memcpy(gids, chunk->gids, sizeof gids);
        load_runs(in, layer, at, &source, gids);
        if (in->writing) {
            tl_i_extent changed = {0, 0, 0, 0};
            tl_i_swap_cells(level, layer, chunk, 0, TL_CHUNK_CELLS, gids, &changed);
            tl_i_widen_layer(level, layer, &changed);
        }
    }
    tl_i_list_new_chunks(level, layer);
}

static void load_objects(save_loader *in) {
    tl_level *level = in->level;
    while (in->at < in->end) {
        const uint32_t id = load_number(in), position = tl_i_object_position(level, id);
        const bool visible = load_number(in) & 1;
        if (position >= level->map.objects.count)
            note_missing(in, TL_MISFIT_OBJECT, "", id);
        else if (!in->writing)
            load_needs(in, tl_i_prepare_object(level, position), TL_ERROR_MEMORY);
        else if (tl_i_object_visible(level, level->map.objects.first + position) != visible)
            tl_i_toggle_object(level, position);
    }
}

static void load_map_name(save_loader *in) {
    const char *name = load_text(in);
    if (strcmp(name, tl_i_string(in->level->file, in->level->map.name)) != 0)
        note_missing(in, TL_MISFIT_MAP, name, 0);
}

static void load_section(save_loader *in, uint32_t tag) {
    switch (tag) {
    case TL_I_SAVE_MAP:
        load_map_name(in);
        break;
    case TL_I_SAVE_TILESETS:
    case TL_I_SAVE_LAYERS:
        load_identities(in, (int)tag, tag == TL_I_SAVE_LAYERS ? &in->layers : &in->tilesets);
        break;
    case TL_I_SAVE_ADDED:
        load_added_layer(in);
        break;
    case TL_I_SAVE_LOOK:
        load_look(in);
        break;
    case TL_I_SAVE_CELLS:
        load_cells(in);
        break;
    case TL_I_SAVE_OBJECTS:
        load_objects(in);
        break;
    default:
        load_needs(in, tag >= 'a', TL_ERROR_NEWER);
    }
}

static void load_sections(save_loader *in, const uint8_t *bytes, size_t size) {
    in->at = bytes + TL_I_SAVE_CHECKED_FROM;
    in->end = bytes + size;
    in->added_count = in->last_with_cells = 0;
    load_needs(in, load_number(in) == TL_I_SAVE_VERSION, TL_ERROR_NEWER);
    while (!in->status && in->at < in->end) {
        const uint32_t tag = load_number(in);
        uint32_t length = 0;
        if (!load_expects(in, (size_t)(in->end - in->at) >= sizeof length))
            return;
        memcpy(&length, in->at, sizeof length);
        in->at += sizeof length;
        if (!load_expects(in, (size_t)(in->end - in->at) >= length))
            return;
        in->end = in->at + length;
        load_section(in, tag);
        in->at = in->end;
        in->end = bytes + size;
    }
}

/* Checks the header and the checksum, and trims `*size` to the save's own. */
static tl_status check_save(const uint8_t *bytes, size_t *size) {
    uint32_t header[4] = {TL_I_SAVE_MAGIC, 0, 0, 0};
    if (!bytes)
        return TL_ERROR_CUT_SHORT;
    memcpy(header, bytes, *size < sizeof header ? *size : sizeof header);
    if (header[0] != TL_I_SAVE_MAGIC)
        return TL_ERROR_FOREIGN;
    if (*size < sizeof header || *size < header[1])
        return TL_ERROR_CUT_SHORT;
    *size = header[1];
    return *size > sizeof header &&
                   tl_i_save_checksum(bytes, *size) == ((uint64_t)header[3] << 32 | header[2])
               ? TL_OK
               : TL_ERROR_DAMAGED;
}

static bool explain_load(const save_loader *in, tl_error *error) {
    static const char reasons[][32] = {"not a save of edits", "the save is cut short",
                                       "the save needs a newer runtime", "the save is damaged",
                                       "out of memory"};
    const tl_misfit *misfit = &in->first_misfit;
    if (in->status != TL_ERROR_NOT_FOUND)
        return tl_i_fail(error, in->status, reasons[in->status - TL_ERROR_FOREIGN], NULL);
    static const char *const misfits[] = {
        "the save is of another map", "the map lacks the saved layer with id %lu",
        "the map lacks saved tile %lu of a tileset", "the map lacks the saved object with id %lu"};
    char what[64];
    snprintf(what, sizeof what, misfits[misfit->kind], (unsigned long)misfit->id);
    return tl_i_fail(error, in->status, what, misfit->name && *misfit->name ? misfit->name : NULL);
}

bool tl_load_edits(tl_level *level, const void *bytes, size_t size, const tl_load_options *options,
                   tl_error *error) {
    if (!level)
        return tl_i_fail(error, TL_ERROR_ARGUMENT, "no level", NULL);
    save_loader in;
    memset(&in, 0, sizeof in);
    in.level = level;
    if (options)
        in.options = *options;
    in.status = check_save((const uint8_t *)bytes, &size);
    if (in.status || !load_needs(&in, tl_i_begin_edits(level), TL_ERROR_MEMORY))
        return explain_load(&in, error);

    load_sections(&in, (const uint8_t *)bytes, size);
    if (load_needs(&in, !in.first_misfit.name || in.options.take_rest, TL_ERROR_NOT_FOUND) &&
        load_needs(&in, tl_i_revert(level), TL_ERROR_MEMORY)) {
        in.writing = true;
        load_sections(&in, (const uint8_t *)bytes, size);
    }
    tl_i_discard(level, in.tilesets.matches);
    tl_i_discard(level, in.layers.matches);
    tl_i_sweep_chunks(level);
    return !in.status || explain_load(&in, error);
}
