/* Chooses which sprites share a block, so that a map in a pack unpacks few that it does not show.
 *
 * This is greedy clustering by co-occurrence. Think of a table of sprites against maps. A block's
 * fill is the share of marks in the rows of its sprites and the columns of the maps that load it:
 *
 *              town  inn  cave
 *     floor     x     x            floor and table fill 3 of 4 places,
 *     table           x            and with the rock they would fill 4 of 9
 *     rock                 x
 *
 * A block starts with the first sprite that has none, and takes whichever of the next few leaves it
 * fullest, until it would be too empty. Where all sprites are shown by the same maps, as in a file
 * of one map, every block is full and the sprites keep their order. */
#include "bake/textures/atlas.h"
#include "support/memory.h"

#include <string.h>

enum {
    CANDIDATES = 48, /* neighbours on a sheet are alike, and so pack better than distant sprites */
    LEAST_FILL_PERCENT = 75, /* lower makes a pack smaller, and its maps unpack more */
    /* Below this size, a block's record and Huffman codes cost more than unshown pixels do. */
    SMALL_BLOCK_PIXELS = 512
};

void index_maps_of_sprites(atlas *all, const word_array *shown, size_t map_count) {
    /* A counting sort. Each sprite's span first counts its maps, and then is filled again. */
    for (size_t i = 0; i < map_count; i++)
        for (size_t j = 0; j < shown[i].count; j++)
            all->sprites.items[shown[i].items[j]].maps.count++;
    uint32_t total = 0;
    for (size_t i = 0; i < all->sprites.count; i++) {
        tl_span *maps = &all->sprites.items[i].maps;
        maps->first = total;
        total += maps->count;
        maps->count = 0;
    }
    all->map_count = map_count;
    all->map_marks = allocate(map_count, sizeof *all->map_marks);
    all->maps_of_sprites = allocate_dirty(total, sizeof *all->maps_of_sprites);
    for (uint32_t i = 0; i < map_count; i++) {
        for (size_t j = 0; j < shown[i].count; j++) {
            tl_span *maps = &all->sprites.items[shown[i].items[j]].maps;
            all->maps_of_sprites[maps->first + maps->count++] = i;
        }
    }
}

typedef struct cluster {
    const atlas *all;
    bool *is_loaded_by;   /* for each map */
    uint64_t maps, marks; /* how many load the block; the sum of its sprites' numbers of maps */
    uint32_t count;       /* of sprites */
} cluster;

typedef struct fill {
    uint64_t marks, places;
} fill;

static fill fill_with(const cluster *block, uint32_t candidate) {
    const tl_span maps = block->all->sprites.items[candidate].maps;
    uint64_t loaders = block->maps;
    for (uint32_t i = 0; i < maps.count; i++)
        loaders += !block->is_loaded_by[block->all->maps_of_sprites[maps.first + i]];
    return (fill){block->marks + maps.count, loaders * (block->count + 1)};
}

static void add_to_cluster(cluster *block, uint32_t index) {
    const tl_span maps = block->all->sprites.items[index].maps;
    for (uint32_t i = 0; i < maps.count; i++) {
        bool *is_loaded = &block->is_loaded_by[block->all->maps_of_sprites[maps.first + i]];
        block->maps += !*is_loaded;
        *is_loaded = true;
    }
    block->marks += maps.count;
    block->count++;
}

/* Gives the position of the best of `count` candidates, the first among equals, and its fill. */
static size_t find_best(const cluster *block, const uint32_t *candidates, size_t count,
                        fill *best_fill) {
    size_t best = 0;
    *best_fill = fill_with(block, candidates[0]);
    for (size_t i = 1; i < count && i < CANDIDATES && best_fill->marks < best_fill->places; i++) {
        const fill other = fill_with(block, candidates[i]);
        if (other.marks * best_fill->places > best_fill->marks * other.places) {
            *best_fill = other;
            best = i;
        }
    }
    return best;
}

uint32_t gather_block(const atlas *all, uint32_t *sprites, size_t count, uint32_t capacity) {
    const sprite *first = &all->sprites.items[sprites[0]];
    cluster block = {.all = all, .is_loaded_by = all->map_marks};
    memset(block.is_loaded_by, 0, all->map_count * sizeof *block.is_loaded_by);
    add_to_cluster(&block, sprites[0]);
    while (block.count < capacity && block.count < count) {
        uint32_t *rest = sprites + block.count;
        fill result;
        const size_t best = find_best(&block, rest, count - block.count, &result);
        if ((block.count + 1) * first->width * first->height > SMALL_BLOCK_PIXELS &&
            result.marks * 100 < result.places * LEAST_FILL_PERCENT)
            break;
        const uint32_t chosen = rest[best];
        memmove(rest + 1, rest, best * sizeof *rest);
        rest[0] = chosen;
        add_to_cluster(&block, chosen);
    }
    /* In the sheet's order they pack better, and the bytes do not depend on who joined first. */
    sort_words(&(word_array){sprites, block.count, block.count});
    return block.count;
}
