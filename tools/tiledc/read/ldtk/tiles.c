/* Turns an LDtk layer's tiles into layers of ours.
 *
 * LDtk lists tiles in drawing order, and they may be stacked, translucent or off the grid. Our tile
 * layers have one tile a cell and one opacity. So the tiles are dealt into tiers, each of which
 * becomes a layer: a tile layer of one opacity, or an object layer for loose tiles, which are those
 * off the grid. It is first-fit packing: a tile goes to the lowest tier that suits it and in which
 * it is drawn after all that it covers.
 *
 *   list: A at 0, B at 1, C at 0, D at 2     ->    tier 1:  C . .
 *                                                  tier 0:  A B D
 *
 * To know what a tile covers, the level is divided into squares, and each remembers the rank of the
 * last tile that touched it.
 */
#include "read/ldtk/parts.h"

#include <assert.h>
#include <math.h>

enum { MOST_TIERS = 64, PATCH = 16 };
#define LOOSE (-1.0) /* the alpha of a tier of tile objects, which each have their own */

typedef struct tier {
    double alpha;
    layer contents; /* only its patches or objects */
    table patches;  /* their gids, by position */
} tier;

/* The last tile to touch a square, as a number that rises in drawing order: its tier, then its
 * cell. */
typedef uint64_t rank;
enum { TIER_SHIFT = 56 };

static rank rank_of(size_t tier_index, uint64_t cell) {
    return (rank)tier_index << TIER_SHIFT | cell;
}

typedef struct stacker {
    ldtk_layer *from;
    const ldtk_sheet *sheet;
    int32_t size;   /* of a tile */
    int32_t square; /* no smaller than a tile or a cell */
    tl_box limit;   /* the level, in the layer's pixels */
    tl_point shift; /* of an unflipped tile from its cell's corner */
    table ranks;    /* of squares, in patches */
    ARRAY(tier) tiers;
    mosaic picture;
} stacker;

/* Gives the item at (x, y) of a sparse grid, whose patches begin zeroed. */
static void *item_at(const stacker *stack, table *grid, int32_t x, int32_t y, size_t size,
                     bool *added) {
    const int32_t key[] = {x / PATCH, y / PATCH};
    table_value *patch = table_put(grid, key, sizeof key, added);
    if (!patch->pointer) {
        claim_cell_bytes(stack->from->level->project->in, stack->from->element,
                         size * PATCH * PATCH);
        patch->pointer = allocate((size_t)PATCH * PATCH, size);
    }
    return (char *)patch->pointer + (size_t)(y % PATCH * PATCH + x % PATCH) * size;
}

static size_t find_tier(stacker *stack, size_t lowest, double alpha) {
    for (size_t i = lowest; i < stack->tiers.count; i++)
        if (stack->tiers.items[i].alpha == alpha)
            return i;
    /* The last that there may be takes everything that is left. */
    if (stack->tiers.count < MOST_TIERS)
        ARRAY_ADD(stack->tiers, (tier){.alpha = stack->tiers.count + 1 < MOST_TIERS ? alpha : LOOSE,
                                       .contents.place = stack->from->base.place});
    return stack->tiers.count - 1;
}

static int32_t square_of(const stacker *stack, double pixel) {
    return pixel > 0 ? (int32_t)(pixel / stack->square) : 0;
}

/* `cell` counts from 1 in the order that a layer is drawn; a loose tile has 0. */
static tier *choose_tier(stacker *stack, tl_point at, double alpha, rank cell) {
    /* A tile is no larger than a square, so it touches at most four. */
    rank *touched[4], highest = 0;
    size_t count = 0;
    /* Within these bounds a tile that is on the grid touches no more squares than it must. */
    at = (tl_point){at.x - stack->shift.x, at.y - stack->shift.y};
    for (int32_t y = square_of(stack, at.y); y <= square_of(stack, ceil(at.y) + stack->size - 1);
         y++)
        for (int32_t x = square_of(stack, at.x);
             x <= square_of(stack, ceil(at.x) + stack->size - 1); x++) {
            assert(count < LENGTH(touched));
            touched[count] = item_at(stack, &stack->ranks, x, y, sizeof(rank), NULL);
            highest = *touched[count] > highest ? *touched[count] : highest;
            count++;
        }
    size_t lowest = (size_t)(highest >> TIER_SHIFT);
    if (cell && rank_of(lowest, cell) <= highest)
        lowest++; /* in that tier it would be drawn too early, or take a cell that is in use */
    size_t chosen = find_tier(stack, lowest, alpha);
    while (count)
        *touched[--count] = rank_of(chosen, cell ? cell : 1);
    return &stack->tiers.items[chosen];
}

static void put_cell(stacker *stack, tier *target, tl_cell cell, uint32_t gid) {
    bool added;
    uint32_t *slot = item_at(stack, &target->patches, cell.x, cell.y, sizeof gid, &added);
    *slot = gid;
    tl_rect area = {cell.x - cell.x % PATCH, cell.y - cell.y % PATCH, PATCH, PATCH};
    if (added)
        ARRAY_ADD(target->contents.patches,
                  (cell_patch){area, slot - (cell.y % PATCH * PATCH + cell.x % PATCH),
                               target->contents.place});
}

/* A layer that shrinks with its parallax does so about the middle of the level. */
static void put_loose(stacker *stack, tier *target, const listed_tile *item, tl_point at) {
    double scale = stack->from->kind->scale;
    tl_box limit = stack->limit;
    tl_point middle = {(limit.left + limit.right) / 2, (limit.top + limit.bottom) / 2};
    tl_point reach = {(limit.right - middle.x) * scale, (limit.bottom - middle.y) * scale};
    const double corner[] = {middle.x + (at.x - middle.x) * scale,
                             middle.y + (at.y - middle.y) * scale};
    mosaic *picture = &stack->picture;
    begin_mosaic(
        picture, stack->sheet, stack->from->element,
        (tl_box){middle.x - reach.x, middle.y - reach.y, middle.x + reach.x, middle.y + reach.y});
    picture->opacity = item->alpha;
    for (int i = 0; i < AXIS_COUNT; i++) {
        picture->axes[i].flipped = item->flipped[i];
        add_stretch(&picture->axes[i], (interval){item->crop[i], stack->size},
                    (interval){corner[i], stack->size * scale});
    }
    add_mosaic(stack->from->level, picture, &target->contents);
}

static void stack_tile(stacker *stack, listed_tile item) {
    const ldtk_layer *from = stack->from;
    const bool flip_x = item.flipped[AXIS_X], flip_y = item.flipped[AXIS_Y];
    const int32_t spare = from->grid - stack->size;
    item.alpha = fmin(fmax(item.alpha, 0), 1);
    /* A tile of another size than its cell is mirrored about the cell. */
    tl_point shift = {flip_x ? spare - stack->shift.x : stack->shift.x,
                      flip_y ? spare - stack->shift.y : stack->shift.y};
    tl_point at = {item.at[0] + shift.x, item.at[1] + shift.y};
    if (at.x >= stack->limit.right || at.x + stack->size <= stack->limit.left ||
        at.y >= stack->limit.bottom || at.y + stack->size <= stack->limit.top)
        return;
    tl_cell cell = {(int32_t)(item.at[0] / from->grid), (int32_t)(item.at[1] / from->grid)};
    uint32_t gid =
        gid_in_sheet(stack->sheet, (tl_rect){(int32_t)item.crop[0], (int32_t)item.crop[1],
                                             stack->size, stack->size});
    bool on_grid = gid && from->kind->scale == 1 && cell.x >= 0 && cell.x < from->columns &&
                   cell.y >= 0 && cell.y < from->rows &&
                   at.x == cell.x * from->grid + stack->shift.x &&
                   at.y == cell.y * from->grid + stack->shift.y;
    rank order = on_grid ? (rank)cell.y * (rank)from->columns + (rank)cell.x + 1 : 0;
    tier *target = choose_tier(stack, at, on_grid ? item.alpha : LOOSE, order);
    if (target->alpha == LOOSE)
        put_loose(stack, target, &item, at);
    else
        put_cell(stack, target, cell,
                 gid | (flip_x ? TL_FLIP_HORIZONTAL : 0) | (flip_y ? TL_FLIP_VERTICAL : 0));
}

static void stack_list(stacker *stack, bulk list) {
    for (tile_scanner in = {stack->from->element, list.text}; in.at;)
        stack_tile(stack, next_listed_tile(&in));
}

static void add_tiers(const stacker *stack) {
    for (size_t i = 0; i < stack->tiers.count; i++) {
        const tier *each = &stack->tiers.items[i];
        if (each->alpha == LOOSE) {
            add_layer(stack->from, TL_OBJECT_LAYER)->objects = each->contents.objects;
            continue;
        }
        layer *result = add_layer(stack->from, TL_TILE_LAYER);
        result->patches = each->contents.patches;
        result->opacity *= each->alpha;
        /* Our tiles stand on their cell's bottom left corner. */
        if (each->contents.patches.count) {
            result->offset_x += stack->shift.x;
            result->offset_y += stack->shift.y - (stack->from->grid - stack->size);
        }
    }
}

void read_ldtk_tiles(ldtk_layer *from) {
    static const char *const lists[] = {"autoLayerTiles", "gridTiles"};
    const ldtk_sheet *sheet =
        find_definition(from->level->project, LDTK_SHEET, from->element, "__tilesetDefUid");
    stacker stack = {.from = from, .sheet = sheet};
    stack.size = sheet && sheet->image ? sheet->tiles.tileset->tile_width : 0;
    stack.square = stack.size > from->grid ? stack.size : from->grid;
    stack.shift = (tl_point){from->kind->pivot.x * (from->grid - stack.size),
                             from->kind->pivot.y * (from->grid - stack.size)};
    stack.limit = (tl_box){-from->base.offset_x, -from->base.offset_y,
                           from->level->size.x - from->base.offset_x,
                           from->level->size.y - from->base.offset_y};
    /* A layer of tiles has cells under its own name, even if it has none to put there. */
    if (!from->made)
        find_tier(&stack, 0, 1);
    for (size_t i = 0; i < LENGTH(lists); i++) {
        bulk list = node_bulk(from->element, lists[i]);
        if (!list.is_array || *skip_space(list.text) == ']')
            continue;
        if (stack.size)
            stack_list(&stack, list);
        else
            node_warn(WARN_MISSING_FILE, from->element, lists[i],
                      "its tiles are left out, since their tileset has no image file");
    }
    add_tiers(&stack);
}
