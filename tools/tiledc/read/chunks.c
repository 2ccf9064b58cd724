/* Turns each tile layer's cells into chunks, the one form in which later stages see them.
 *
 * A source gives cells in patches: one rectangle for a finite map, and many for an infinite one or
 * an LDtk layer. Patches need not lie on the grid of chunks, so each is cut into fragments along
 * it, and the fragments of one chunk are copied together. The chunk is then palette-encoded as
 * format/README.md describes: its distinct gids, and a bit-packed index for each cell.
 *
 *     cells  7 7 9 7 ...   ->   count 2, palette 7 9, indices of 1 bit: 0 0 1 0 ...
 */
#include "read/reader.h"
#include "support/parallel.h"

#include "shared.h"

#include <string.h>

enum {
    SLOT_BITS = 11,
    SLOTS = 1 << SLOT_BITS,
    FEW_SEEN_SLOTS = 1024,
    SEEN_SLOTS = 8192,
    FEW_CHUNKS = 16
};
enum { PROBE_STEP = 389 }; /* odd, so that it reaches every slot; large, to leave a run of gids */

/* The part of one patch that lies in one chunk. */
typedef struct fragment {
    int32_t x, y;
    const cell_patch *patch;
} fragment;

typedef ARRAY(fragment) fragment_array;

typedef struct packer {
    layer *target;
    uint32_t cells[TL_CHUNK_CELLS];
    int32_t left, top, right, bottom;
    /* The current chunk's palette as a hash table. A free slot holds a value that no cell has. */
    uint32_t slot_gids[SLOTS];
    uint8_t slot_indices[SLOTS];
    /* The set of the layer's gids. Each is in its own slot, or else in the table. */
    uint32_t seen[SEEN_SLOTS];
    uint32_t seen_slots; /* in use: a power of two. A small layer is spared clearing them all. */
    table more_seen;
} packer;

typedef struct palette {
    uint32_t *gids;
    uint16_t *slots; /* of each, in the packer's hash table */
    uint32_t count;
} palette;

#define FREE_SLOT (~TL_GID_MASK) /* flags with no tile, which clean_and_measure() clears */

static int compare_fragments(const void *a, const void *b) {
    const fragment *left = a, *right = b;
    return left->y != right->y ? COMPARE(left->y, right->y) : COMPARE(left->x, right->x);
}

static tl_rect shifted_area(const layer *target, const cell_patch *patch) {
    const int64_t x = (int64_t)patch->area.x + target->x, y = (int64_t)patch->area.y + target->y;
    if (x < -TL_CELL_LIMIT || x + patch->area.width > TL_CELL_LIMIT || y < -TL_CELL_LIMIT ||
        y + patch->area.height > TL_CELL_LIMIT)
        fail(patch->place, "layer \"%s\": cells lie beyond the limit of %d from the origin",
             target->name ? target->name : "", TL_CELL_LIMIT);
    return (tl_rect){(int32_t)x, (int32_t)y, patch->area.width, patch->area.height};
}

static fragment_array list_fragments(const layer *target) {
    fragment_array fragments = {0};
    for (size_t i = 0; i < target->patches.count; i++) {
        const cell_patch *patch = &target->patches.items[i];
        const tl_rect chunks = tl_i_chunks_of(shifted_area(target, patch));
        ARRAY_RESERVE(fragments, fragments.count + (size_t)chunks.width * (size_t)chunks.height);
        for (int32_t y = 0; y < chunks.height; y++) {
            for (int32_t x = 0; x < chunks.width; x++)
                ARRAY_ADD(fragments, (fragment){chunks.x + x, chunks.y + y, patch});
        }
    }
    ARRAY_SORT(fragments, compare_fragments);
    return fragments;
}

static void copy_fragment(packer *self, const fragment *part) {
    const tl_rect area = shifted_area(self->target, part->patch);
    const tl_rect chunk = {part->x * TL_CHUNK_SIZE, part->y * TL_CHUNK_SIZE, TL_CHUNK_SIZE,
                           TL_CHUNK_SIZE};
    const tl_rect both = tl_i_intersect(area, chunk);
    const uint32_t *from = part->patch->gids + (size_t)(both.y - area.y) * (size_t)area.width +
                           (size_t)(both.x - area.x);
    uint32_t *to = self->cells + tl_i_cell_index(both.x, both.y);
    for (size_t row = 0; row < (size_t)both.height; row++) {
        const uint32_t *line = from + row * (size_t)area.width;
        if (both.width == TL_CHUNK_SIZE) /* a fixed size copies without a call */
            memcpy(to + row * TL_CHUNK_SIZE, line, TL_CHUNK_SIZE * sizeof *to);
        else
            memcpy(to + row * TL_CHUNK_SIZE, line, (size_t)both.width * sizeof *to);
    }
}

/* Most chunks of a typical layer are empty, and this is quicker than measuring them. */
static bool is_empty(const uint32_t *cells) {
    static const uint32_t zeros[TL_CHUNK_CELLS];
    return memcmp(cells, zeros, sizeof zeros) == 0;
}

/* Clears flags that belong to no tile, and widens the bounds. False if the chunk is empty. */
static bool clean_and_measure(packer *self, int32_t chunk_x, int32_t chunk_y) {
    uint32_t columns[TL_CHUNK_SIZE] = {0}, rows[TL_CHUNK_SIZE];
    for (size_t y = 0; y < TL_CHUNK_SIZE; y++) {
        uint32_t *row = self->cells + y * TL_CHUNK_SIZE, any = 0;
        for (size_t x = 0; x < TL_CHUNK_SIZE; x++) {
            /* if (!(row[x] & TL_GID_MASK)) row[x] = 0, in a form that vectorizes: a sixth faster.
             */
            row[x] &= -(uint32_t)((row[x] & TL_GID_MASK) != 0);
            columns[x] |= row[x];
            any |= row[x];
        }
        rows[y] = any;
    }
    bool filled = false;
    for (int32_t i = 0; i < TL_CHUNK_SIZE; i++) {
        const int32_t x = chunk_x * TL_CHUNK_SIZE + i, y = chunk_y * TL_CHUNK_SIZE + i;
        if (columns[i]) {
            self->left = x < self->left ? x : self->left;
            self->right = x >= self->right ? x + 1 : self->right;
        }
        if (rows[i]) {
            self->top = y < self->top ? y : self->top;
            self->bottom = y >= self->bottom ? y + 1 : self->bottom;
            filled = true;
        }
    }
    return filled;
}

/* Neighbouring gids get neighbouring slots, so a tileset's tiles rarely collide. */
static uint32_t gid_hash(uint32_t gid) {
    const uint32_t flags = gid >> 28;
    return gid + 1 + flags * 1237 + (gid >> SLOT_BITS) * 521;
}

/* Builds the palette in order of first use, with open addressing.
 *
 * In varied ground nothing predicts whether a cell's gid is new, and a branch on that makes packing
 * take half as long again. So each gid is written as the palette's next, and `count` moves past it
 * only if it is new. */
static inline uint8_t index_of(packer *self, palette *known, uint32_t gid) {
    uint32_t slot = gid_hash(gid) % SLOTS;
    while ((self->slot_gids[slot] == gid) + (self->slot_gids[slot] == FREE_SLOT) == 0)
        slot = (slot + PROBE_STEP) % SLOTS;
    const bool is_new = self->slot_gids[slot] == FREE_SLOT;
    const uint32_t earlier_index = self->slot_indices[slot];
    const uint8_t index = (uint8_t)(is_new ? known->count : earlier_index);
    self->slot_indices[slot] = index;
    self->slot_gids[slot] = known->gids[known->count] = gid;
    known->slots[known->count] = (uint16_t)slot;
    known->count += is_new;
    return index;
}

static bool is_uniform(const uint32_t *row) {
    uint32_t differences = 0;
    for (size_t x = 0; x < TL_CHUNK_SIZE; x++)
        differences |= row[x] ^ row[0];
    return differences == 0;
}

/* Fills `gids` with the chunk's palette, and gives its length. */
static uint32_t index_cells(packer *self, uint32_t *gids, uint8_t *indices) {
    uint16_t slots[TL_CHUNK_CELLS];
    palette known = {.slots = slots};
    known.gids = gids;
    for (size_t start = 0; start < TL_CHUNK_CELLS; start += TL_CHUNK_SIZE) {
        const uint32_t *row = self->cells + start;
        if (is_uniform(row)) {
            memset(indices + start, index_of(self, &known, row[0]), TL_CHUNK_SIZE);
            continue;
        }
        for (size_t x = 0; x < TL_CHUNK_SIZE; x++)
            indices[start + x] = index_of(self, &known, row[x]);
    }
    for (uint32_t i = 0; i < known.count; i++)
        self->slot_gids[slots[i]] = FREE_SLOT;
    return known.count;
}

static void note_gid(packer *self, uint32_t gid) {
    uint32_t *slot = &self->seen[gid_hash(gid) & (self->seen_slots - 1)];
    if (gid == 0 || *slot == gid)
        return;
    bool is_new = true;
    if (*slot == 0)
        *slot = gid;
    else
        table_put(&self->more_seen, &gid, sizeof gid, &is_new);
    if (is_new)
        ARRAY_ADD(self->target->gids, gid);
}

/* Packs eight indices, a byte each, into `bits` bits each. It computes the sum of index[i] << i *
 * bits, but in three steps (SWAR): each closes the gaps within pairs, then fours, then all eight.
 */
static uint64_t pack_indices(uint64_t group, uint32_t bits) {
    group = (group & 0x00FF00FF00FF00FFu) | (group & 0xFF00FF00FF00FF00u) >> (8 - bits);
    group = (group & 0x0000FFFF0000FFFFu) | (group & 0xFFFF0000FFFF0000u) >> (16 - 2 * bits);
    return (group & 0x00000000FFFFFFFFu) | (group & 0xFFFFFFFF00000000u) >> (32 - 4 * bits);
}

static void pack_chunk(packer *self, int32_t x, int32_t y) {
    uint32_t words[1 + TL_CHUNK_CELLS + TL_CHUNK_CELLS / 4 + 2];
    uint64_t groups[TL_CHUNK_CELLS / 8];
    const uint32_t count = words[0] = index_cells(self, words + 1, (uint8_t *)groups);
    uint32_t bits = 0;
    while (1u << bits < count)
        bits++;
    for (size_t i = 0; i < LENGTH(groups); i++) {
        const uint64_t packed = pack_indices(groups[i], bits);
        memcpy((uint8_t *)(words + 1 + count) + i * bits, &packed, sizeof packed);
    }
    for (uint32_t i = 1; i <= count; i++)
        note_gid(self, words[i]);
    const uint32_t length = 1 + count + bits * (TL_CHUNK_CELLS / 32);
    ARRAY_ADD(self->target->chunks,
              (packed_chunk){x, y, copy_constant(words, length * sizeof *words), length});
    self->target->chunk_words += length;
}

static void begin_packing(packer *self, layer *target, size_t fragment_count) {
    self->target = target;
    self->left = self->top = INT32_MAX;
    self->right = self->bottom = INT32_MIN;
    for (size_t i = 0; i < SLOTS; i++)
        self->slot_gids[i] = FREE_SLOT;
    memset(self->slot_indices, 0, sizeof self->slot_indices);
    self->seen_slots = fragment_count <= FEW_CHUNKS ? FEW_SEEN_SLOTS : SEEN_SLOTS;
    memset(self->seen, 0, self->seen_slots * sizeof *self->seen);
    self->more_seen = (table){0};
}

void pack_layer_cells(layer *target) {
    const fragment_array fragments = list_fragments(target);
    packer self;
    begin_packing(&self, target, fragments.count);
    for (size_t i = 0; i < fragments.count;) {
        const fragment *first = &fragments.items[i];
        memset(self.cells, 0, sizeof self.cells);
        for (; i < fragments.count && compare_fragments(first, &fragments.items[i]) == 0; i++)
            copy_fragment(&self, &fragments.items[i]);
        if (!is_empty(self.cells) && clean_and_measure(&self, first->x, first->y))
            pack_chunk(&self, first->x, first->y);
    }
    if (target->chunks.count)
        target->bounds =
            (tl_rect){self.left, self.top, self.right - self.left, self.bottom - self.top};
    sort_words(&target->gids);
    discard(fragments.items, fragments.capacity * sizeof *fragments.items);
    for (size_t i = 0; i < target->patches.count; i++) {
        const cell_patch *patch = &target->patches.items[i];
        discard(patch->gids,
                (size_t)patch->area.width * (size_t)patch->area.height * sizeof *patch->gids);
    }
    target->patches.count = 0;
}

void claim_cell_bytes(reader *in, const node *owner, uint64_t size) {
    if (!try_claiming_cell_bytes(in->doc, size))
        fail_for_cell_bytes(in->doc, owner);
    system_count_up(&in->cell_bytes, size);
}

static void pack_listed_layer(void *layers, size_t index) {
    pack_layer_cells(((layer **)layers)[index]);
}

void pack_cells(const reader *in) {
    ARRAY(layer *) layers = {0};
    for (size_t i = 0; i < in->maps.count; i++) {
        const map *owner = in->maps.items[i];
        for (size_t j = 0; j < owner->layers.count; j++) {
            if (owner->layers.items[j].patches.count)
                ARRAY_ADD(layers, &owner->layers.items[j]);
        }
    }
    parallel_for(NULL, layers.count, pack_listed_layer, layers.items);
}
