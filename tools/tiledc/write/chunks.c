/* Writes a tile layer's chunks, and the hash table that finds them. The table uses open addressing
 * with linear probing. The runtime gives up after TL_CHUNK_MAX_PROBES slots, so if any chunk lies
 * further from its home than that, the table is made again with another seed. */
#include "write/output.h"

#include "support/memory.h"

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

void write_chunk_table(output *out, const layer *from, tl_layer_record *record) {
    size_t size = 2;
    while (size < from->chunks.count + from->chunks.count / 2 + 1)
        size *= 2;
    for (uint32_t tries = 1;; tries++) {
        uint32_t *slots = allocate(size, sizeof *slots);
        const bool filled = fill_table(from, record->seed, slots, size);
        if (filled)
            record->index = OUTPUT_SHARE(out, lists, slots, size);
        discard(slots, size * sizeof *slots);
        if (filled)
            return;
        record->seed = tl_i_chunk_hash((int32_t)tries, 0, record->seed);
        if (tries % 2) /* every second try has more room too */
            size *= 2;
    }
}

void write_chunks(output *out, const layer *from, tl_layer_record *record) {
    const size_t count = from->chunks.count;
    if (count == 0)
        return;
    tl_chunk_record *records = allocate_dirty(count, sizeof *records);
    for (size_t i = 0; i < count; i++) {
        const packed_chunk *chunk = &from->chunks.items[i];
        records[i] = (tl_chunk_record){
            chunk->x, chunk->y, OUTPUT_SHARE(out, cells, chunk->words, chunk->word_count).first};
    }
    record->items = OUTPUT_SHARE(out, chunks, records, count);
    discard(records, count * sizeof *records);
    record->left = from->bounds.x;
    record->top = from->bounds.y;
    record->right = from->bounds.x + from->bounds.width;
    record->bottom = from->bounds.y + from->bounds.height;
}
