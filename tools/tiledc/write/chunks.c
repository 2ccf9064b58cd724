/* Writes each tile layer's chunks, and the hash table that finds them. The table uses open
 * addressing with linear probing. The runtime gives up after TL_CHUNK_MAX_PROBES slots, so if any
 * chunk lies further from its home than that, the table is made again with another seed. */
#include "write/output.h"

#include "support/memory.h"

/* The fields of a layer's record that lead to its cells. */
typedef struct layer_cells {
    uint32_t map, layer; /* indices: into the document, and within that map */
    tl_span chunks, table;
    uint32_t seed;
} layer_cells;

static bool fill_table(const layer *from, uint32_t seed, uint32_t *slots, size_t size) {
    for (size_t i = 0; i < from->chunks.count; i++) {
        const uint32_t hash =
            tl_i_chunk_hash(from->chunks.items[i].x, from->chunks.items[i].y, seed);
        uint32_t probe = 0;
        while (slots[(hash + probe) & (size - 1)]) {
            if (++probe == TL_CHUNK_MAX_PROBES)
                return false;
        }
        slots[(hash + probe) & (size - 1)] = (uint32_t)i + 1;
    }
    return true;
}

static void write_table(output *out, const layer *from, layer_cells *cells) {
    size_t size = 2;
    while (size < from->chunks.count + from->chunks.count / 2 + 1)
        size *= 2;
    for (uint32_t tries = 1;; tries++) {
        uint32_t *slots = allocate(size, sizeof *slots);
        const bool filled = fill_table(from, cells->seed, slots, size);
        if (filled)
            cells->table = OUTPUT_SHARE(out, lists, slots, size);
        discard(slots, size * sizeof *slots);
        if (filled)
            return;
        cells->seed = tl_i_chunk_hash((int32_t)tries, 0, cells->seed);
        if (tries % 2) /* every second try has more room too */
            size *= 2;
    }
}

static tl_span write_chunks(output *out, const layer *from) {
    const size_t count = from->chunks.count;
    tl_chunk_record *records = allocate_dirty(count, sizeof *records);
    for (size_t i = 0; i < count; i++) {
        const packed_chunk *chunk = &from->chunks.items[i];
        records[i] = (tl_chunk_record){
            chunk->x, chunk->y, OUTPUT_SHARE(out, cells, chunk->words, chunk->word_count).first};
    }
    const tl_span span = OUTPUT_SHARE(out, chunks, records, count);
    discard(records, count * sizeof *records);
    return span;
}

/* A large map's cells are most of its file, and a section that grows is copied at each doubling.
 * Room that equal chunks leave unused is never touched, so it costs nothing. */
static void reserve_cells(output *out) {
    size_t words = 1;
    for (size_t i = 0; i < out->doc->maps.count; i++) {
        const map *owner = out->doc->maps.items[i];
        for (size_t j = 0; j < owner->layers.count; j++)
            words += owner->layers.items[j].chunk_words;
    }
    ARRAY_RESERVE(out->sections[tl_i_section_cells], words * sizeof(uint32_t));
}

void write_cells(output *out) {
    reserve_cells(out);
    for (uint32_t i = 0; i < out->doc->maps.count; i++) {
        const map *owner = out->doc->maps.items[i];
        for (uint32_t j = 0; j < owner->layers.count; j++) {
            const layer *from = &owner->layers.items[j];
            if (!from->chunks.count)
                continue;
            layer_cells cells = {.map = i, .layer = j, .chunks = write_chunks(out, from)};
            write_table(out, from, &cells);
            ARRAY_ADD(out->cells, cells);
        }
    }
    if (OUTPUT_COUNT(out, cells)) /* indices are read two bytes at a time */
        OUTPUT_ADD(out, cells, &(uint32_t){0}, 1);
}

void link_cells(output *out) {
    for (size_t i = 0; i < out->cells.count; i++) {
        const layer_cells *cells = &out->cells.items[i];
        const uint32_t first_layer = OUTPUT_AT(out, maps, cells->map)->layers.first;
        tl_layer_record *record = OUTPUT_AT(out, layers, first_layer + cells->layer);
        record->items = cells->chunks;
        record->index = cells->table;
        record->seed = cells->seed;
    }
}
