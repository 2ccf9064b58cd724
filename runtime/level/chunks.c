/* Finds a layer's chunks, in the file and in the overlay of edits.
 *
 * One chunk of the file is found through an open-addressing hash table, and its cells are indices
 * into a palette (format/README.md). The overlay's chunks, which hide the file's, are found by
 * binary search. Both lists are sorted by y then x, so a walk over an area goes from one chunk that
 * exists to the next, and pays nothing for the empty space between. A walk needs no hash table. */
#include "internal.h"

uint32_t tl_i_chunk_hash(int32_t x, int32_t y, uint32_t seed) {
    uint32_t hash = ((uint32_t)x ^ seed) * 0x9E3779B1u;
    hash = (hash ^ hash >> 15 ^ (uint32_t)y) * 0x85EBCA6Bu;
    return hash ^ hash >> 16;
}

static inline tl_i_chunk chunk_packed(const tl_file *file, uint32_t first) {
    tl_i_chunk chunk = {NULL, NULL, 0, 0, 0};
    const uint32_t *words = TL_HOT_RECORD(file, cells, first);
    const uint32_t count = words[0];
    if (count - 1 >= TL_CHUNK_CELLS)
        return chunk;
    while (1u << chunk.bits < count)
        chunk.bits++;
    /* The count, the palette, the indices and a spare word must all lie within CELL. */
    if (2 + count + chunk.bits * (TL_CHUNK_CELLS / 32) <= TL_COUNT(file, cells) - first) {
        chunk.gids = words + 1;
        chunk.indices = (const uint8_t *)(chunk.gids + count);
        chunk.count = count;
    }
    return chunk;
}

tl_i_chunk tl_i_file_chunk(const tl_file *file, const tl_layer_record *layer, int32_t x,
                           int32_t y) {
    const tl_i_chunk empty = {NULL, NULL, 0, 0, 0};
    if (layer->kind != TL_TILE_LAYER || layer->index.count == 0)
        return empty;
    const uint32_t hash = tl_i_chunk_hash(x, y, layer->seed);
    for (uint32_t probe = 0; probe < TL_CHUNK_MAX_PROBES; probe++) {
        const uint32_t slot = (hash + probe) & (layer->index.count - 1);
        const uint32_t number = *TL_HOT_RECORD(file, lists, layer->index.first + slot);
        if (number == 0)
            break;
        const tl_chunk_record *record =
            TL_HOT_RECORD(file, chunks, layer->items.first + number - 1);
        if (record->x == x && record->y == y)
            return chunk_packed(file, record->cells);
    }
    return empty;
}

tl_i_places tl_i_file_places(const tl_file *file, tl_i_section_id id, tl_span span) {
    span = tl_i_span(file, id, span);
    const tl_i_places list = {tl_i_hot_record(file, id, span.first), span.count,
                              file->sections[id].stride};
    return list;
}

static bool chunk_precedes(tl_cell a, tl_cell b) {
    return a.y < b.y || (a.y == b.y && a.x < b.x);
}

static inline uint32_t chunk_bound(const tl_i_places *list, tl_cell at) {
    uint32_t low = 0, high = list->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (chunk_precedes(tl_i_place_at(list, middle), at))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t tl_i_place_bound(const tl_i_places *list, tl_cell at) {
    return chunk_bound(list, at);
}

tl_i_edited_chunk *tl_i_edited_at(const tl_i_edited_layer *layer, int32_t x, int32_t y) {
    const uint32_t count = layer->chunk_count;
    if (!count)
        return NULL;
    /* Where the chunks fill a rectangle, as a generated layer's do, there is no need to search. */
    tl_i_edited_chunk *first = layer->chunks, *last = first + (count - 1);
    const int64_t guess =
        ((int64_t)y - first->y) * ((int64_t)last->x - first->x + 1) + x - first->x;
    if ((uint64_t)guess < count && first[guess].x == x && first[guess].y == y)
        return first + guess;
    const tl_i_places list = tl_i_edited_places(layer);
    const tl_cell at = {x, y};
    tl_i_edited_chunk *found = first + chunk_bound(&list, at);
    return found <= last && found->x == x && found->y == y ? found : NULL;
}

static tl_i_chunk chunk_edited(const tl_i_edited_chunk *edited) {
    const tl_i_chunk chunk = {edited->gids, NULL, edited->gids ? TL_CHUNK_CELLS + 0u : 0u, 0,
                              edited->stamp};
    return chunk;
}

tl_i_chunk tl_i_chunk_at(const tl_level *level, tl_layer layer, int32_t x, int32_t y) {
    if (level->overlay && layer - 1 < level->layer_count) {
        const tl_i_edited_chunk *found = tl_i_edited_at(&level->overlay->layers[layer - 1], x, y);
        if (found)
            return chunk_edited(found);
    }
    return tl_i_file_chunk(level->file, tl_i_layer(level, layer), x, y);
}

/* ---- Walks ---- */

/* Moves `at` to the nearest chunk of either list in one direction, itself included. The search
 * never goes backwards, even in a list that is out of order. */
static bool chunk_nearest(const tl_i_places lists[2], tl_cell *at, int32_t step) {
    const tl_cell from = {at->x + (step < 0), at->y};
    bool found = false;
    for (int i = 0; i < 2; i++) {
        const uint32_t index = chunk_bound(&lists[i], from) - (step < 0);
        if (index >= lists[i].count)
            continue;
        const tl_cell position = tl_i_place_at(&lists[i], index);
        if (!found || chunk_precedes(position, *at) == (step > 0))
            *at = position;
        found = true;
    }
    return found;
}

bool tl_i_step_place(const tl_i_places lists[2], tl_rect area, tl_cell *at, int32_t step) {
    if (area.width <= 0 || area.height <= 0)
        return false;
    const tl_cell start = {step > 0 ? area.x : area.x + area.width - 1,
                           step > 0 ? area.y : area.y + area.height - 1};
    for (bool on_chunk = false;;) {
        const int64_t across = ((int64_t)at->x - start.x) * step;
        const int64_t down = ((int64_t)at->y - start.y) * step;
        if (down >= area.height)
            return false;
        if (down < 0 || across < 0 || across >= area.width) {
            at->y = down < 0 ? start.y : at->y + (across < 0 ? 0 : step);
            at->x = start.x;
            on_chunk = false;
        } else if (on_chunk) {
            return true;
        } else if (!(on_chunk = chunk_nearest(lists, at, step))) {
            return false;
        }
    }
}

void tl_i_list_chunks(tl_i_chunk_lists *chunks, const tl_level *level, tl_layer layer) {
    const tl_layer_record *record = tl_i_layer(level, layer);
    const tl_i_places none = {NULL, 0, 0};
    chunks->file = level->file;
    chunks->lists[0] = chunks->lists[1] = none;
    if (record->kind != TL_TILE_LAYER)
        return;
    chunks->lists[0] = tl_i_file_places(level->file, tl_i_section_chunks, record->items);
    if (level->overlay)
        chunks->lists[1] = tl_i_edited_places(&level->overlay->layers[layer - 1]);
}

/* The list's record for a place, or NULL. */
static const void *chunk_find(const tl_i_places *list, tl_cell at) {
    const uint32_t index = chunk_bound(list, at);
    if (index == list->count || chunk_precedes(at, tl_i_place_at(list, index)))
        return NULL;
    return tl_i_place_record(list, index);
}

void tl_i_load_chunk(const tl_i_chunk_lists *chunks, tl_i_placed_chunk *chunk) {
    const void *edited = chunk_find(&chunks->lists[1], chunk->at);
    if (edited) {
        chunk->content = chunk_edited((const tl_i_edited_chunk *)edited);
        return;
    }
    const tl_chunk_record *record =
        (const tl_chunk_record *)chunk_find(&chunks->lists[0], chunk->at);
    chunk->content = chunk_packed(chunks->file, record ? record->cells : TL_I_NONE);
}

bool tl_i_step_chunk(const tl_i_chunk_lists *chunks, tl_rect area, tl_i_placed_chunk *chunk,
                     int32_t step) {
    if (!tl_i_step_place(chunks->lists, area, &chunk->at, step))
        return false;
    tl_i_load_chunk(chunks, chunk);
    return true;
}

bool tl_i_seek_chunk(const tl_level *level, tl_layer layer, tl_rect area, tl_cell *at) {
    tl_i_chunk_lists chunks;
    tl_i_list_chunks(&chunks, level, layer);
    return tl_i_step_place(chunks.lists, area, at, 1);
}
