/* An LDtk layer is a list of tiles in drawing order, which may be stacked, translucent or off the
 * grid. Each goes to the lowest of our layers that suits it and lies above all that it covers. */
#include "read/ldtk/ldtk.h"
#include "values.h"

#include <math.h>
#include <string.h>

enum { MOST_TIERS = 64, PATCH = 16 };
#define LOOSE (-1.0) /* the alpha of a tier of tile objects, which each have their own */

typedef struct listed_tile {
    double at[2], crop[2], flips, alpha;
} listed_tile;

/* ---- The list. It is most of a project's bytes, so it goes around jansson. ---- */

typedef struct tile_scanner {
    const node *element;
    const char *at;
} tile_scanner;

static _Noreturn void refuse(const tile_scanner *in) {
    fail(bulk_place(in->element, in->at), "%sthis is not part of a list of tiles",
         describe(&in->element->subject));
}

static bool take(tile_scanner *in, char wanted) {
    in->at = skip_space(in->at);
    bool found = *in->at == wanted;
    in->at += found;
    return found;
}

static void expect(tile_scanner *in, char wanted) {
    if (!take(in, wanted))
        refuse(in);
}

/* A number or an array of them, of which the first `count` are kept. */
static void scan_numbers(tile_scanner *in, double *numbers, size_t count) {
    bool is_array = take(in, '[');
    if (is_array && take(in, ']'))
        return;
    do {
        double number;
        const char *end = scan_number(in->at = skip_space(in->at), &number);
        if (!end || (count && fabs(number) > LDTK_SIZE_LIMIT))
            refuse(in);
        in->at = end;
        if (count) {
            *numbers++ = number;
            count--;
        }
    } while (is_array && take(in, ','));
    if (is_array)
        expect(in, ']');
}

static listed_tile scan_tile(tile_scanner *in) {
    listed_tile result = {.alpha = 1};
    const struct {
        const char *key;
        double *numbers;
        size_t count;
    } fields[] = {{"px", result.at, 2},
                  {"src", result.crop, 2},
                  {"f", &result.flips, 1},
                  {"a", &result.alpha, 1},
                  {NULL, NULL, 0}};
    expect(in, '{');
    do {
        expect(in, '"');
        size_t length = 0, i = 0;
        while (in->at[length] && in->at[length] != '"')
            length++;
        while (fields[i].key &&
               (strncmp(fields[i].key, in->at, length) != 0 || fields[i].key[length]))
            i++;
        in->at += length;
        expect(in, '"');
        expect(in, ':');
        scan_numbers(in, fields[i].numbers, fields[i].count);
    } while (take(in, ','));
    expect(in, '}');
    return result;
}

/* ---- Tiers ---- */

typedef struct tier {
    double alpha;
    layer contents; /* only its patches or objects */
    table patches;  /* their gids, by position */
} tier;

/* The last tile to touch a square, as a number that rises in drawing order: its tier, then its
 * cell. */
typedef uint64_t rank;
enum { TIER_SHIFT = 56 };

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
        claim_cell_bytes(stack->from->level->project->in->doc, stack->from->element,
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
    rank *touched[4], highest = 0;
    size_t count = 0;
    /* Within these bounds a tile that is on the grid touches no more squares than it must. */
    at = (tl_point){at.x - stack->shift.x, at.y - stack->shift.y};
    for (int32_t y = square_of(stack, at.y); y <= square_of(stack, ceil(at.y) + stack->size - 1);
         y++)
        for (int32_t x = square_of(stack, at.x);
             x <= square_of(stack, ceil(at.x) + stack->size - 1); x++) {
            touched[count] = item_at(stack, &stack->ranks, x, y, sizeof(rank), NULL);
            highest = *touched[count] > highest ? *touched[count] : highest;
            count++;
        }
    size_t lowest = (size_t)(highest >> TIER_SHIFT);
    lowest += cell && ((rank)lowest << TIER_SHIFT | cell) <= highest;
    size_t chosen = find_tier(stack, lowest, alpha);
    while (count)
        *touched[--count] = (rank)chosen << TIER_SHIFT | (cell ? cell : 1);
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
    for (int i = 0; i < 2; i++) {
        picture->axes[i].flipped = (int)item->flips >> i & 1;
        add_stretch(&picture->axes[i], (interval){item->crop[i], stack->size},
                    (interval){corner[i], stack->size * scale});
    }
    add_pieces(stack->from->level, picture, &target->contents);
}

static void stack_tile(stacker *stack, listed_tile item) {
    const ldtk_layer *from = stack->from;
    int flips = (int)item.flips, spare = from->grid - stack->size;
    item.alpha = fmin(fmax(item.alpha, 0), 1);
    /* A tile of another size than its cell is mirrored about the cell. */
    tl_point shift = {flips & 1 ? spare - stack->shift.x : stack->shift.x,
                      flips & 2 ? spare - stack->shift.y : stack->shift.y};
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
                 gid | (flips & 1 ? TL_FLIP_HORIZONTAL : 0) | (flips & 2 ? TL_FLIP_VERTICAL : 0));
}

static void stack_list(stacker *stack, bulk list) {
    tile_scanner in = {stack->from->element, list.text};
    do
        stack_tile(stack, scan_tile(&in));
    while (take(&in, ','));
    expect(&in, ']');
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
            node_warn(from->element, lists[i],
                      "its tiles are left out, since their tileset has no image file");
    }
    add_tiers(&stack);
}
