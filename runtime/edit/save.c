/* Writes how a level differs from its file, as format/edits.md specifies. Cells are run-length
 * encoded against the file's. save_objects.c writes objects and properties. */
#include "derived.h"
#include "save_writer.h"

#include <string.h>

static void save_identities(tl_i_save_writer *out, int table) {
    tl_i_begin_save_section(out, table);
    const uint32_t count = tl_i_identity_count(out->level, table);
    tl_i_write_number(out, count);
    for (uint32_t i = 0; i < count; i++) {
        const tl_i_identity identity = tl_i_identity_of(out->level, table, i + 1);
        tl_i_write_number(out, identity.kind);
        tl_i_write_number(out, identity.id);
        tl_i_write_text(out, identity.path);
        tl_i_write_text(out, identity.name);
    }
}

static void save_map_identity(tl_i_save_writer *out) {
    const tl_i_map_identity identity = tl_i_identify_map(out->level->file, out->level->map_index);
    tl_i_begin_save_section(out, TL_I_SAVE_MAP);
    tl_i_write_text(out, identity.map.name);
    const char *path = tl_i_identity_of(out->level, TL_I_SAVE_TILESETS, 1).path;
    if (!identity.witness_count && identity.map.mark == tl_i_implied_mark(identity.map.name, path))
        return;
    tl_i_write_number(out, identity.map.mark);
    tl_i_write_number(out, identity.is_sample);
    tl_i_write_number(out, identity.witness_count);
    for (uint32_t i = 0; i < identity.witness_count; i++) {
        tl_i_write_text(out, identity.witnesses[i].name);
        tl_i_write_number(out, identity.witnesses[i].mark);
    }
}

/* Stores a layer's look in the file and as the game set it, and gives whether they differ. */
static bool compare_looks(const tl_level *level, tl_layer layer, uint32_t before[TL_I_LOOK_WORDS],
                          uint32_t after[TL_I_LOOK_WORDS]) {
    const tl_layer_record unedited = tl_i_unedited_layer(level, layer);
    tl_i_get_look(&unedited, before);
    tl_i_get_look(tl_i_layer(level, layer), after);
    if (tl_i_is_derived(level, layer, TL_I_DERIVED_VISIBILITY))
        after[TL_I_LOOK_HIDDEN] = before[TL_I_LOOK_HIDDEN];
    if (tl_i_is_derived(level, layer, TL_I_DERIVED_OFFSET)) {
        after[TL_I_LOOK_OFFSET_X] = before[TL_I_LOOK_OFFSET_X];
        after[TL_I_LOOK_OFFSET_Y] = before[TL_I_LOOK_OFFSET_Y];
    }
    return memcmp(before, after, TL_I_LOOK_WORDS * sizeof *after) != 0;
}

static void save_look(tl_i_save_writer *out, tl_layer layer) {
    uint32_t before[TL_I_LOOK_WORDS], after[TL_I_LOOK_WORDS];
    if (!compare_looks(out->level, layer, before, after))
        return;
    tl_i_begin_save_section(out, TL_I_SAVE_LOOK);
    tl_i_write_number(out, layer);
    for (uint32_t word = 0; word < TL_I_LOOK_WORDS; word++) {
        if (before[word] != after[word]) {
            tl_i_write_number(out, word);
            tl_i_write_number(out, after[word]);
        }
    }
}

/* `*source` is that of the last tile written. */
static void save_run(tl_i_save_writer *out, uint32_t length, uint32_t gid, uint32_t *source) {
    const uint32_t head = (length - 1) * TL_I_RUN_KINDS;
    if (!gid) {
        tl_i_write_number(out, head + TL_I_RUN_CLEAR);
        return;
    }
    const tl_i_tile tile = tl_i_tile_of(out->level, gid);
    const uint32_t last = *source;
    *source = tl_i_tile_source(&tile, gid);
    tl_i_write_number(out, head + (*source == last ? TL_I_RUN_TILE : TL_I_RUN_TILESET));
    if (*source != last)
        tl_i_write_number(out, *source);
    tl_i_write_tile(out, &tile);
}

static void save_chunk(tl_i_save_writer *out, tl_layer layer, const tl_i_edited_chunk *chunk,
                       uint32_t *source) {
    uint32_t before[TL_CHUNK_CELLS], after[TL_CHUNK_CELLS];
    const tl_i_chunk now = tl_i_chunk_at(out->level, layer, chunk->x, chunk->y);
    tl_i_unpack_chunk(&now, after);
    tl_i_unedited_gids(out->level, layer, chunk, before);
    for (uint32_t start = 0, end = 0; start < TL_CHUNK_CELLS; start = end) {
        const bool kept = before[start] == after[start];
        while (end < TL_CHUNK_CELLS && (before[end] == after[end]) == kept &&
               (kept || after[end] == after[start]))
            end++;
        if (kept)
            tl_i_write_number(out, (end - start - 1) * TL_I_RUN_KINDS + TL_I_RUN_KEEP);
        else
            save_run(out, end - start, after[start], source);
    }
}

static void save_layer(tl_i_save_writer *out, tl_layer layer) {
    const tl_i_edited_layer *edited = &out->level->overlay->layers[layer - 1];
    if (edited->name) {
        tl_i_begin_save_section(out, TL_I_SAVE_ADDED);
        tl_i_write_text(out, edited->name);
        tl_i_write_number(out, (edited->record.flags & TL_LAYER_Y_SORT) != 0);
        if (edited->record.kind != TL_TILE_LAYER)
            tl_i_write_number(out, edited->record.kind);
    }
    save_look(out, layer);
    tl_i_save_settings(out, layer);
    if (!edited->stamp || tl_i_is_derived(out->level, layer, TL_I_DERIVED_CELLS))
        return;
    tl_i_begin_save_section(out, TL_I_SAVE_CELLS);
    tl_i_write_number(out, layer);
    tl_cell last = {0, 0};
    uint32_t source = 0;
    for (uint32_t i = 0; i < edited->chunk_count; i++) {
        const tl_i_edited_chunk *chunk = &edited->chunks[i];
        if (!chunk->stamp)
            continue;
        tl_i_write_signed(out, chunk->x - last.x);
        tl_i_write_signed(out, chunk->y - last.y);
        last.x = chunk->x;
        last.y = chunk->y;
        save_chunk(out, layer, chunk, &source);
    }
}

/* A layer that an autolayer added is saved only for its look, or so that a later one keeps its
 * number. The autolayer adds it again. */
static tl_layer last_saved_layer(const tl_level *level) {
    uint32_t before[TL_I_LOOK_WORDS], after[TL_I_LOOK_WORDS];
    tl_layer last = level->layer_count;
    while (tl_i_is_derived(level, last, TL_I_DERIVED_LAYER) &&
           !compare_looks(level, last, before, after) && !level->overlay->layers[last - 1].props)
        last--;
    return last;
}

size_t tl_save_edits(const tl_level *level, void *bytes, size_t capacity) {
    if (!level)
        return 0;
    tl_i_save_writer out = {level, (uint8_t *)bytes, bytes ? capacity : 0, TL_I_SAVE_CHECKED_FROM,
                            0};
    tl_i_write_number(&out, TL_I_SAVE_VERSION);
    save_map_identity(&out);
    save_identities(&out, TL_I_SAVE_TILESETS);
    for (uint32_t tileset = 1; tileset <= level->map.tilesets.count; tileset++)
        tl_i_write_sheet(&out, tl_i_sheet_of(level, tileset));
    save_identities(&out, TL_I_SAVE_LAYERS);
    const tl_layer last = last_saved_layer(level);
    for (tl_layer layer = 1; level->overlay && layer <= last; layer++)
        save_layer(&out, layer);
    tl_i_save_settings(&out, 0);
    tl_i_save_objects(&out);
    return tl_i_finish_save(&out);
}
