/* Draws an Aseprite file's frames as the editor shows them: cel over cel, back to front.
 *
 * A cel may be far larger than the canvas, so it is inflated a row at a time and never held whole.
 * Links, tiles and groups let a few bytes ask for a great deal of drawing. So every step draws on
 * an allowance of work, and every buffer on one of memory; both grow with the size of the file and
 * of the result. */
#include "read/images/aseprite.h"

#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/table.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

/* Work is counted in pixels. */
enum {
    BASIC_WORK = 1 << 22,
    WORK_PER_PIXEL = 64,  /* of the result */
    WORK_PER_BYTE = 1032, /* of the file: the most bytes that zlib makes from one */
    WORK_PER_LAYER = 16,  /* in each frame */
    BASIC_MEMORY = 256 << 20,
    SPARE_CANVASES = 4,
    LONGEST_ROW = UINT16_MAX
};

typedef struct canvas {
    tl_color *pixels; /* of the file's width and height */
    size_t stride;    /* pixels from one row to the next */
} canvas;

typedef struct tile_store {
    const ase_tileset *set;
    const uint8_t *pixels; /* as stored, tile after tile; NULL until first used */
} tile_store;

/* A cel or an isolated group, in its place among those that are drawn on one canvas. */
typedef struct stack_item {
    size_t layer;
    int64_t order; /* its position, plus its z-index */
    int16_t z_index;
} stack_item;

typedef struct renderer {
    const ase_file *file;
    const char *problem; /* once this is set, nothing more is drawn */
    uint64_t work_left, memory_left;
    size_t pixel_bytes;
    z_stream zlib;
    uint8_t *stored_row;
    tl_color *colors; /* a row */
    table tilesets;   /* tile_store, by id */
    tl_color *group_pixels[ASE_MAX_GROUP_DEPTH];
    ARRAY(stack_item) stack; /* the items of each open canvas in turn */
    /* Of the current frame. */
    const tl_color *palette;
    const ase_cel **cels; /* for each layer; NULL where it has none */
} renderer;

/* ---- Allowances ---- */

static bool refuse(renderer *state, const char *problem) {
    if (!state->problem)
        state->problem = problem;
    return false;
}

static bool spend(renderer *state, uint64_t work) {
    if (work > state->work_left)
        return refuse(state, "its layers take too long to draw: merge some of them");
    state->work_left -= work;
    return !state->problem;
}

/* NULL if the allowance does not cover it. */
static void *claim(renderer *state, uint64_t count, uint64_t size) {
    if (count > state->memory_left / size) {
        refuse(state, "its tilesets and groups take too much memory");
        return NULL;
    }
    state->memory_left -= count * size;
    return spend(state, count * size / sizeof(tl_color)) ? allocate_dirty(count, size) : NULL;
}

/* ---- Stored pixels ---- */

static void begin_inflating(renderer *state, ase_bytes data) {
    inflateReset(&state->zlib);
    state->zlib.next_in = data.first;
    state->zlib.avail_in = (uInt)data.count;
}

static bool inflate_next(renderer *state, uint8_t *out, size_t size) {
    state->zlib.next_out = out;
    state->zlib.avail_out = (uInt)size;
    const int status = inflate(&state->zlib, Z_SYNC_FLUSH);
    if (status == Z_MEM_ERROR)
        fail_for_memory();
    if (state->zlib.avail_out || status == Z_DATA_ERROR)
        return refuse(state, "its compressed pixels are damaged");
    return true;
}

/* Call it for each row in turn, from 0. NULL after a problem. */
static const uint8_t *read_row(renderer *state, const ase_picture *picture, size_t y, size_t size) {
    if (!spend(state, picture->width))
        return NULL;
    if (picture->kind == ASE_RAW) {
        if (y < picture->data.count / size)
            return picture->data.first + y * size;
        refuse(state, "a cel is cut short");
        return NULL;
    }
    if (y == 0) {
        spend(state, picture->data.count); /* a stream can be long and yield nothing */
        begin_inflating(state, picture->data);
    }
    return inflate_next(state, state->stored_row, size) ? state->stored_row : NULL;
}

static tl_color color_of(const renderer *state, const ase_layer *holder, const uint8_t *pixel) {
    if (state->file->depth == ASE_RGBA)
        return (tl_color){pixel[0], pixel[1], pixel[2], pixel[3]};
    if (state->file->depth == ASE_GREY)
        return (tl_color){pixel[0], pixel[0], pixel[0], pixel[1]};
    if (*pixel == state->file->transparent_index && !holder->is_background)
        return (tl_color){0};
    return state->palette[*pixel];
}

/* ---- Cels ---- */

/* Of `length` pixels that begin at `start`, those from `first` up to `end` are on the canvas. */
typedef struct visible_part {
    int64_t first, end;
} visible_part;

static visible_part clip(int64_t start, int64_t length, int32_t canvas_length) {
    return (visible_part){start < 0 ? -start : 0,
                          start + length < canvas_length ? length : canvas_length - start};
}

/* Blends the first `count` of state->colors onto the canvas, from (x, y) on. */
static void paint_row(renderer *state, canvas target, const ase_cel *cel, int64_t x, int64_t y,
                      int64_t count) {
    const ase_layer *holder = &state->file->layers.items[cel->layer];
    blend_pixels(target.pixels + (size_t)y * target.stride + (size_t)x, state->colors,
                 (size_t)count, holder->blend, multiply_alphas(cel->opacity, holder->opacity));
}

static void draw_image(renderer *state, canvas target, const ase_cel *cel) {
    const ase_layer *holder = &state->file->layers.items[cel->layer];
    const ase_picture *picture = &cel->picture;
    const visible_part across = clip(cel->x, picture->width, state->file->size.width);
    const visible_part down = clip(cel->y, picture->height, state->file->size.height);
    for (int64_t y = 0; y < down.end && across.first < across.end; y++) {
        const uint8_t *row =
            read_row(state, picture, (size_t)y, picture->width * state->pixel_bytes);
        if (!row)
            return;
        if (y < down.first)
            continue;
        for (int64_t x = across.first; x < across.end; x++)
            state->colors[x - across.first] =
                color_of(state, holder, row + (size_t)x * state->pixel_bytes);
        paint_row(state, target, cel, cel->x + across.first, cel->y + y, across.end - across.first);
    }
}

/* NULL after a problem. */
static const tile_store *load_tiles(renderer *state, uint32_t id) {
    const table_value *known = table_get(&state->tilesets, &id, sizeof id);
    tile_store *store = known ? known->pointer : NULL;
    if (!store || !store->set->tile_width || !store->set->tile_height) {
        refuse(state, "a tilemap layer has no tileset");
    } else if (!store->set->has_tiles) {
        refuse(state, "a tilemap layer's tiles are in another file");
    } else if (!store->pixels) {
        const ase_tileset *set = store->set;
        const uint64_t tile_size =
            (uint64_t)set->tile_width * set->tile_height * state->pixel_bytes;
        uint8_t *pixels = claim(state, set->tile_count, tile_size);
        begin_inflating(state, set->data);
        const size_t row_size = set->tile_width * state->pixel_bytes;
        const size_t rows = (size_t)set->tile_count * set->tile_height;
        for (size_t y = 0; y < rows && !state->problem; y++)
            inflate_next(state, pixels + y * row_size, row_size);
        store->pixels = pixels;
    }
    return state->problem ? NULL : store;
}

/* As in Tiled, the diagonal flip comes first, so it is undone last. */
static tl_color tile_color(const renderer *state, const ase_cel *cel, const tile_store *store,
                           uint32_t tile, int64_t x, int64_t y) {
    const ase_picture *map = &cel->picture;
    const int64_t width = store->set->tile_width, height = store->set->tile_height;
    if (tile & map->flip_x_mask)
        x = width - 1 - x;
    if (tile & map->flip_y_mask)
        y = height - 1 - y;
    const bool is_swapped = tile & map->flip_diagonal_mask;
    const int64_t column = is_swapped ? y : x, row = is_swapped ? x : y;
    if (column >= width || row >= height)
        return (tl_color){0};
    const size_t index = (size_t)(((tile & map->id_mask) * height + row) * width + column);
    return color_of(state, &state->file->layers.items[cel->layer],
                    store->pixels + index * state->pixel_bytes);
}

static void draw_tile(renderer *state, canvas target, const ase_cel *cel, const tile_store *store,
                      uint32_t tile, tl_cell cell) {
    const ase_tileset *set = store->set;
    const uint32_t id = tile & cel->picture.id_mask;
    const int64_t left = cel->x + (int64_t)cell.x * set->tile_width;
    const int64_t top = cel->y + (int64_t)cell.y * set->tile_height;
    const visible_part across = clip(left, set->tile_width, state->file->size.width);
    const visible_part down = clip(top, set->tile_height, state->file->size.height);
    const int64_t count = across.end - across.first;
    if (id >= set->tile_count || (id == 0 && set->zero_is_empty) || count <= 0)
        return;
    for (int64_t y = down.first; y < down.end && spend(state, (uint64_t)count); y++) {
        for (int64_t x = across.first; x < across.end; x++)
            state->colors[x - across.first] = tile_color(state, cel, store, tile, x, y);
        paint_row(state, target, cel, left + across.first, top + y, count);
    }
}

static void draw_tilemap(renderer *state, canvas target, const ase_cel *cel) {
    const ase_picture *map = &cel->picture;
    const tile_store *store = load_tiles(state, state->file->layers.items[cel->layer].tileset);
    for (int32_t y = 0; store && map->width && y < map->height; y++) {
        const uint8_t *row = read_row(state, map, (size_t)y, (size_t)map->width * map->tile_bytes);
        if (!row)
            return;
        for (int32_t x = 0; x < map->width; x++, row += map->tile_bytes) {
            uint32_t tile = 0; /* little-endian, like every machine that tiledc runs on */
            memcpy(&tile, row, map->tile_bytes);
            draw_tile(state, target, cel, store, tile, (tl_cell){x, y});
        }
    }
}

/* ---- Layers ---- */

static int compare_items(const void *a, const void *b) {
    const stack_item *left = a, *right = b;
    return left->order != right->order ? COMPARE(left->order, right->order)
                                       : COMPARE(left->z_index, right->z_index);
}

/* Adds what the layers from `first` up to `end` show to the stack, back to front. A z-index moves a
 * cel by so many layers, empty and hidden ones included, but not out of an isolated group. */
static void stack_layers(renderer *state, size_t first, size_t end) {
    const size_t start = state->stack.count;
    int64_t rank = 0;
    for (size_t i = first; i < end; i++, rank++) {
        const ase_layer *each = &state->file->layers.items[i];
        const bool is_isolated = each->kind == ASE_GROUP && state->file->isolates_groups;
        const ase_cel *cel = state->cels[i];
        if (each->is_shown && cel)
            ARRAY_ADD(state->stack, (stack_item){i, rank + cel->z_index, cel->z_index});
        else if (each->is_shown && is_isolated)
            ARRAY_ADD(state->stack, (stack_item){i, rank, 0});
        if (is_isolated)
            i += each->descendants;
    }
    if (state->stack.count > start)
        sort_items(state->stack.items + start, state->stack.count - start, sizeof(stack_item),
                   compare_items);
}

static void draw_layers(renderer *state, canvas target, size_t first, size_t end, size_t depth);

static void draw_group(renderer *state, canvas target, size_t index, size_t depth) {
    const ase_layer *group = &state->file->layers.items[index];
    const size_t width = (size_t)state->file->size.width, height = (size_t)state->file->size.height;
    if (!state->group_pixels[depth])
        state->group_pixels[depth] = claim(state, width * height, sizeof(tl_color));
    const canvas own = {state->group_pixels[depth], width};
    if (!own.pixels || !spend(state, width * height))
        return;
    memset(own.pixels, 0, width * height * sizeof(tl_color));
    draw_layers(state, own, index + 1, index + 1 + group->descendants, depth + 1);
    for (size_t y = 0; y < height; y++)
        blend_pixels(target.pixels + y * target.stride, own.pixels + y * width, width, group->blend,
                     group->opacity);
}

static void draw_layers(renderer *state, canvas target, size_t first, size_t end, size_t depth) {
    const size_t start = state->stack.count;
    stack_layers(state, first, end);
    for (size_t i = start; i < state->stack.count && !state->problem; i++) {
        const size_t index = state->stack.items[i].layer;
        const ase_cel *cel = state->cels[index];
        if (!cel)
            draw_group(state, target, index, depth);
        else if (cel->picture.kind == ASE_TILEMAP)
            draw_tilemap(state, target, cel);
        else
            draw_image(state, target, cel);
    }
    state->stack.count = start;
}

/* ---- Frames ---- */

static void draw_frame(renderer *state, canvas target, const ase_frame *frame) {
    const ase_file *file = state->file;
    if (!spend(state, (uint64_t)file->layers.count * WORK_PER_LAYER))
        return;
    for (size_t i = 0; i < file->layers.count; i++)
        state->cels[i] = NULL;
    for (size_t i = frame->first_cel; i < frame->first_cel + frame->cel_count; i++)
        state->cels[file->cels.items[i].layer] = &file->cels.items[i];
    state->palette = frame->palette;
    draw_layers(state, target, 0, file->layers.count, 0);
}

static void end_inflating(void *stream) {
    inflateEnd(stream);
}

static renderer *open_renderer(const ase_file *file, size_t frame_count) {
    const uint64_t area = (uint64_t)file->size.width * (uint64_t)file->size.height;
    renderer *state = NEW(renderer);
    state->file = file;
    state->work_left = BASIC_WORK + WORK_PER_PIXEL * area * frame_count +
                       WORK_PER_BYTE * (uint64_t)file->byte_count;
    state->memory_left = BASIC_MEMORY + SPARE_CANVASES * area * sizeof(tl_color);
    state->pixel_bytes = (size_t)file->depth / 8;
    state->stored_row = allocate_dirty(LONGEST_ROW, sizeof(uint32_t));
    state->colors = allocate_dirty((size_t)file->size.width, sizeof(tl_color));
    state->cels = allocate_dirty(file->layers.count, sizeof(const ase_cel *));
    for (size_t i = 0; i < file->tilesets.count; i++) {
        const tile_store store = {.set = &file->tilesets.items[i]};
        table_put(&state->tilesets, &store.set->id, sizeof store.set->id, NULL)->pointer =
            copy_bytes(&store, sizeof store);
    }
    if (inflateInit(&state->zlib) != Z_OK)
        fail_for_memory();
    return state;
}

const char *render_aseprite(const ase_file *file, size_t frame_count, size_t columns,
                            uint8_t *pixels) {
    const size_t width = (size_t)file->size.width, height = (size_t)file->size.height;
    const size_t stride = columns * width, rows = (frame_count + columns - 1) / columns;
    memset(pixels, 0, rows * height * stride * sizeof(tl_color));
    renderer *state = open_renderer(file, frame_count);
    cleanup *release = add_cleanup(end_inflating, &state->zlib);
    for (size_t i = 0; i < frame_count; i++) {
        tl_color *corner = (tl_color *)pixels + i / columns * height * stride + i % columns * width;
        draw_frame(state, (canvas){corner, stride}, &file->frames.items[i]);
    }
    run_cleanup(release);
    discard(state->stored_row, LONGEST_ROW * sizeof(uint32_t));
    for (size_t depth = 0; depth < ASE_MAX_GROUP_DEPTH && state->group_pixels[depth]; depth++)
        discard(state->group_pixels[depth], width * height * sizeof(tl_color));
    return state->problem;
}
