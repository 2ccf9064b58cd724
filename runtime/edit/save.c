/* Writes how a level differs from its file, as format/edits.md specifies. Cells are run-length
 * encoded against the file's. One pass both counts the bytes and stores those that fit. */
#include "derived.h"
#include "saves.h"

#include <string.h>

/* Counts every byte, and stores those that fit. */
typedef struct save_writer {
    const tl_level *level;
    uint8_t *bytes;
    size_t capacity;
    uint64_t size;
    uint64_t section; /* where the open section's contents start; 0 before the first */
} save_writer;

static void save_bytes_at(save_writer *out, uint64_t at, const void *bytes, size_t size) {
    if (out->bytes && at + size <= out->capacity)
        memcpy(out->bytes + at, bytes, size);
}

static void save_bytes(save_writer *out, const void *bytes, size_t size) {
    save_bytes_at(out, out->size, bytes, size);
    out->size += size;
}

/* LEB128: seven bits a byte, with the top bit set on all but the last. */
static void save_number(save_writer *out, uint32_t number) {
    do {
        if (out->size < out->capacity)
            out->bytes[out->size] = (uint8_t)(number > 127 ? number | 128 : number);
        out->size++;
        number >>= 7;
    } while (number);
}

/* Zigzag: 0, -1, 1, -2 become 0, 1, 2, 3. */
static void save_signed(save_writer *out, int32_t number) {
    save_number(out, number < 0 ? ~((uint32_t)number << 1) : (uint32_t)number << 1);
}

static void save_text(save_writer *out, const char *text) {
    save_bytes(out, text, strlen(text) + 1);
}

static void end_save_section(save_writer *out) {
    const uint32_t length = (uint32_t)(out->size - out->section);
    if (out->section)
        save_bytes_at(out, out->section - sizeof length, &length, sizeof length);
}

static void begin_save_section(save_writer *out, int tag) {
    end_save_section(out);
    save_number(out, (uint32_t)tag);
    out->size += sizeof(uint32_t);
    out->section = out->size;
}

static void save_identities(save_writer *out, int table) {
    begin_save_section(out, table);
    const uint32_t count = tl_i_identity_count(out->level, table);
    save_number(out, count);
    for (uint32_t i = 0; i < count; i++) {
        const tl_i_identity identity = tl_i_identity_of(out->level, table, i + 1);
        save_number(out, identity.kind);
        save_number(out, identity.id);
        save_text(out, identity.path);
        save_text(out, identity.name);
    }
}

static void save_map_identity(save_writer *out) {
    const tl_i_map_identity identity = tl_i_identify_map(out->level->file, out->level->map_index);
    begin_save_section(out, TL_I_SAVE_MAP);
    save_text(out, identity.map.name);
    const char *path = tl_i_identity_of(out->level, TL_I_SAVE_TILESETS, 1).path;
    if (!identity.witness_count && identity.map.mark == tl_i_implied_mark(identity.map.name, path))
        return;
    save_number(out, identity.map.mark);
    save_number(out, identity.is_sample);
    save_number(out, identity.witness_count);
    for (uint32_t i = 0; i < identity.witness_count; i++) {
        save_text(out, identity.witnesses[i].name);
        save_number(out, identity.witnesses[i].mark);
    }
}

/* Zeros at the end are left out. */
static void save_sheet(save_writer *out, tl_i_sheet sheet) {
    uint32_t words[TL_I_SHEET_WORDS], count = TL_I_SHEET_WORDS;
    memcpy(words, &sheet, sizeof words);
    while (count && !words[count - 1])
        count--;
    save_number(out, count);
    for (uint32_t i = 0; i < count; i++)
        save_number(out, words[i]);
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

static void save_look(save_writer *out, tl_layer layer) {
    uint32_t before[TL_I_LOOK_WORDS], after[TL_I_LOOK_WORDS];
    if (!compare_looks(out->level, layer, before, after))
        return;
    begin_save_section(out, TL_I_SAVE_LOOK);
    save_number(out, layer);
    for (uint32_t word = 0; word < TL_I_LOOK_WORDS; word++) {
        if (before[word] != after[word]) {
            save_number(out, word);
            save_number(out, after[word]);
        }
    }
}

static void save_file_tile(save_writer *out, const tl_i_tile *tile) {
    const tl_i_file_tile described = tl_i_describe_file_tile(out->level, tile);
    save_number(out, described.id);
    save_text(out, described.path);
    save_sheet(out, described.sheet);
    save_number(out, described.animation != NULL);
    if (described.animation)
        save_text(out, described.animation);
}

/* `*source` is that of the last tile written. */
static void save_run(save_writer *out, uint32_t length, uint32_t gid, uint32_t *source) {
    const uint32_t head = (length - 1) * TL_I_RUN_KINDS;
    if (!gid) {
        save_number(out, head + TL_I_RUN_CLEAR);
        return;
    }
    const tl_i_tile tile = tl_i_tile_of(out->level, gid);
    const uint32_t last = *source;
    const bool is_file_wide = tile.tileset >= TL_OVER_BASE_ZONE;
    *source = (is_file_wide ? 0 : tile.tileset) << TL_I_GID_FLAG_BITS | gid >> TL_I_GID_FLAG_SHIFT;
    save_number(out, head + (*source == last ? TL_I_RUN_TILE : TL_I_RUN_TILESET));
    if (*source != last)
        save_number(out, *source);
    if (is_file_wide)
        save_file_tile(out, &tile);
    else
        save_number(out, tile.id);
}

static void save_chunk(save_writer *out, tl_layer layer, const tl_i_edited_chunk *chunk,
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
            save_number(out, (end - start - 1) * TL_I_RUN_KINDS + TL_I_RUN_KEEP);
        else
            save_run(out, end - start, after[start], source);
    }
}

static void save_layer(save_writer *out, tl_layer layer) {
    const tl_i_edited_layer *edited = &out->level->overlay->layers[layer - 1];
    if (edited->name) {
        begin_save_section(out, TL_I_SAVE_ADDED);
        save_text(out, edited->name);
        save_number(out, (edited->record.flags & TL_LAYER_Y_SORT) != 0);
    }
    save_look(out, layer);
    if (!edited->stamp || tl_i_is_derived(out->level, layer, TL_I_DERIVED_CELLS))
        return;
    begin_save_section(out, TL_I_SAVE_CELLS);
    save_number(out, layer);
    tl_cell last = {0, 0};
    uint32_t source = 0;
    for (uint32_t i = 0; i < edited->chunk_count; i++) {
        const tl_i_edited_chunk *chunk = &edited->chunks[i];
        if (!chunk->stamp)
            continue;
        save_signed(out, chunk->x - last.x);
        save_signed(out, chunk->y - last.y);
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
           !compare_looks(level, last, before, after))
        last--;
    return last;
}

static void save_objects(save_writer *out) {
    const tl_span objects = out->level->map.objects;
    begin_save_section(out, TL_I_SAVE_OBJECTS);
    for (uint32_t i = 0; i < objects.count; i++) {
        if (tl_i_is_toggled(out->level, i)) {
            save_number(out, TL_RECORD(out->level->file, objects, objects.first + i)->id);
            save_number(out, tl_i_object_visible(out->level, objects.first + i));
        }
    }
}

size_t tl_save_edits(const tl_level *level, void *bytes, size_t capacity) {
    if (!level)
        return 0;
    save_writer out = {level, (uint8_t *)bytes, bytes ? capacity : 0, TL_I_SAVE_CHECKED_FROM, 0};
    save_number(&out, TL_I_SAVE_VERSION);
    save_map_identity(&out);
    save_identities(&out, TL_I_SAVE_TILESETS);
    for (uint32_t tileset = 1; tileset <= level->map.tilesets.count; tileset++)
        save_sheet(&out, tl_i_sheet_of(level, tileset));
    save_identities(&out, TL_I_SAVE_LAYERS);
    const tl_layer last = last_saved_layer(level);
    for (tl_layer layer = 1; level->overlay && layer <= last; layer++)
        save_layer(&out, layer);
    save_objects(&out);
    end_save_section(&out);

    if (out.size > UINT32_MAX)
        return 0;
    if (out.size <= out.capacity) {
        const uint64_t checksum = tl_i_save_checksum(out.bytes, (size_t)out.size);
        const uint32_t header[4] = {TL_I_SAVE_MAGIC, (uint32_t)out.size, (uint32_t)checksum,
                                    (uint32_t)(checksum >> 32)};
        save_bytes_at(&out, 0, header, sizeof header);
    }
    return (size_t)out.size;
}
