/* Keeps windows up to date with the level. */
#include "windows.h"

#include <string.h>

/* A window is at least so many chunks each way if its layers are, so that a split screen's views
 * seldom compete for its places. */
enum { TL_I_WINDOW_CHUNKS = 32 };

/* A map keeps so many windows more than it has layers: shared ones, and those of added layers. */
enum { TL_I_SPARE = 8, TL_I_SPARE_OWNED = 64 };

/* By the number of layers. Channels that a format lacks read as 0, 0, 1, which ends a list. */
static const struct tl_i_window_format {
    uint16_t internal, format;
    uint8_t channels, sheets;
} gl_window_formats[] = {{TL_GL_R32I, TL_GL_RED_INTEGER, 1, 1},
                         {TL_GL_RG32I, TL_GL_RG_INTEGER, 2, 1},
                         {TL_GL_RGBA32I, TL_GL_RGBA_INTEGER, 4, 1},
                         {TL_GL_RGBA32I, TL_GL_RGBA_INTEGER, 4, 2}};

static const struct tl_i_window_format *window_format(uint32_t layers) {
    return &gl_window_formats[(layers > 1) + (layers > 2) + (layers > 4)];
}

static size_t window_chunk_bytes(uint32_t layers) {
    const struct tl_i_window_format *format = window_format(layers);
    return sizeof(uint32_t) * TL_CHUNK_CELLS * format->channels * format->sheets;
}

static size_t window_bytes(const tl_i_window *window) {
    return (size_t)window->columns * (size_t)window->rows * window_chunk_bytes(window->key.count);
}

void tl_i_gl_drop_window(tl_gl *gl, tl_i_window **link) {
    tl_i_window *window = *link;
    *link = window->next;
    tl_i_gl_delete_texture(gl, window->cells_texture, window_bytes(window));
    tl_i_gl_delete_texture(gl, window->frames_texture, 0);
    tl_i_gl_free(gl, window);
}

void tl_i_gl_drop_idle_windows(tl_gl *gl) {
    tl_i_window **link = &gl->residents->windows;
    while (*link && (*link)->last_call == gl->calls)
        link = &(*link)->next;
    while (*link)
        tl_i_gl_drop_window(gl, link);
}

/* But never less than 1. */
static int32_t at_most(int32_t value, size_t limit) {
    const int32_t least = (size_t)value < limit ? value : (int32_t)limit;
    return least > 0 ? least : 1;
}

/* Half as much again as is wanted, so that zooming out seldom needs a new window; and no less than
 * before, so that a wide view and a tall one do not replace each other's. */
static int32_t roomy_side(int32_t wanted, int32_t bound, int32_t before, size_t limit) {
    int32_t side = wanted + wanted / 2;
    side = at_most(side > TL_I_WINDOW_CHUNKS ? side : TL_I_WINDOW_CHUNKS, (size_t)bound);
    return at_most(side > before ? side : before, limit);
}

static tl_cell window_size(const tl_gl *gl, uint32_t layers, const tl_rect *wanted,
                           const tl_rect *bounds, tl_cell before) {
    const size_t side = (size_t)gl->max_texture_size / TL_CHUNK_SIZE;
    const size_t chunks = gl->desc.budget / window_chunk_bytes(layers);
    tl_cell size;
    size.x = at_most(roomy_side(wanted->width, bounds->width, before.x, side), chunks);
    size.y = at_most(roomy_side(wanted->height, bounds->height, before.y, side),
                     chunks / (size_t)size.x);
    return size;
}

static tl_i_window *make_window(tl_gl *gl, const tl_i_stack_key *key, tl_cell size) {
    const size_t bytes =
        sizeof(tl_i_window) + sizeof(tl_i_window_chunk) * (size_t)size.x * (size_t)size.y;
    tl_i_window *window = (tl_i_window *)tl_i_allocate(&gl->desc.allocator, bytes, NULL);
    if (!window)
        return NULL;
    window->key = *key;
    window->columns = size.x;
    window->rows = size.y;
    window->chunks = (tl_i_window_chunk *)(window + 1);
    tl_i_gl_open_texture(gl, TL_I_CELLS_UNIT, TL_GL_TEXTURE_2D_ARRAY, &window->cells_texture);
    const struct tl_i_window_format *format = window_format(key->count);
    gl->call.TexImage3D(TL_GL_TEXTURE_2D_ARRAY, 0, format->internal, size.x * TL_CHUNK_SIZE,
                        size.y * TL_CHUNK_SIZE, format->sheets, 0, format->format, TL_GL_INT, NULL);
    gl->stats.texture_bytes += window_bytes(window);
    return window;
}

static void make_stack_key(const tl_i_stack *stack, tl_i_stack_key *key) {
    const tl_i_scene *scenes = stack->scenes;
    memset(key, 0, sizeof *key);
    key->count = stack->count;
    key->tile_width = scenes->record->tile_width;
    key->tile_height = scenes->record->tile_height;
    key->solid = scenes->color.a == 255 && scenes->record->blend == TL_BLEND_NORMAL;
    for (uint32_t i = 0; i < stack->count; i++) {
        key->layers[i] = scenes[i].layer;
        if (scenes[i].layer > scenes->level->map.layers.count) {
            key->layers[i] = ~scenes[i].layer;
            key->owner = (uintptr_t)scenes->level;
        }
    }
}

tl_i_window *tl_i_gl_window(tl_gl *gl, const tl_i_stack *stack, const tl_rect *wanted,
                            const tl_rect *bounds) {
    tl_i_stack_key key;
    make_stack_key(stack, &key);
    /* Hiding layers and making levels give ever new stacks, so the oldest of a kind gives way. */
    const uint32_t most = gl->level->layer_count + (key.owner ? TL_I_SPARE_OWNED : TL_I_SPARE);
    tl_i_window **link = &gl->residents->windows;
    for (uint32_t count = 0; *link && memcmp(&(*link)->key, &key, sizeof key) != 0;) {
        if (!(*link)->key.owner == !key.owner && count++ > most)
            tl_i_gl_drop_window(gl, link);
        else
            link = &(*link)->next;
    }
    tl_i_window *window = *link;
    const tl_cell before = {window ? window->columns : 0, window ? window->rows : 0};
    const tl_cell size = window_size(gl, key.count, wanted, bounds, before);
    if (window && (window->unfit || (at_most(wanted->width, (size_t)size.x) <= before.x &&
                                     at_most(wanted->height, (size_t)size.y) <= before.y))) {
        *link = window->next;
    } else {
        if (window)
            tl_i_gl_drop_window(gl, link);
        window = make_window(gl, &key, size);
    }
    if (window) {
        window->next = gl->residents->windows;
        window->last_call = gl->calls;
        gl->residents->windows = window;
    }
    return window;
}

/* ---- Entries. Where one cannot be made, these give 0 and set `unfit` or the call's `failed`. ----
 */

static uint32_t sprite_entry(tl_gl *gl, tl_i_window *window, const tl_i_tile *tile) {
    tl_quad quad;
    if (!tl_i_locate_sprite(gl->level->file, tile->art, &quad))
        return 0;
    tl_i_gl_page *page = tl_i_gl_need(gl, quad.page, quad.block);
    if (!page)
        return 0;
    const uint32_t slot = tl_i_gl_slot(&window->slots, page);
    window->unfit |= slot == TL_I_SLOTS || (quad.x | quad.y) >> TL_I_ENTRY_PLACE_BITS ||
                     quad.width != window->key.tile_width || quad.height != window->key.tile_height;
    return window->unfit
               ? 0
               : (slot << TL_I_ENTRY_PLACE_BITS | quad.y) << TL_I_ENTRY_PLACE_BITS | quad.x;
}

static uint32_t animated_entry(tl_i_window *window, uint32_t gid) {
    uint32_t index = 0;
    while (index < window->animated_count && window->animated[index] != gid)
        index++;
    if (index == TL_I_MAX_ANIMATED) {
        window->unfit = true;
        return 0;
    }
    window->animated[index] = gid;
    window->animated_count += index == window->animated_count;
    return TL_I_ENTRY_ANIMATED | index;
}

static void learn_gid(tl_gl *gl, tl_i_window *window, uint32_t gid, tl_i_known_gid *known) {
    const tl_i_tile tile = tl_i_tile_of(gl->level, gid);
    const bool animated = tile.record->frames.count != 0;
    known->entry = animated ? animated_entry(window, gid) : sprite_entry(gl, window, &tile);
    if (known->entry && !animated && window->key.solid && tile.art & TL_ART_OPAQUE)
        known->entry |= TL_I_ENTRY_COVERS;
    known->gid = gl->failed ? UINT32_MAX : gid;
}

static bool update_frames(tl_gl *gl, tl_i_window *window) {
    const double time = tl_time(gl->level);
    if (window->time != time)
        window->framed_count = 0;
    bool changed = false;
    for (uint32_t i = window->framed_count; i < window->animated_count; i++) {
        const tl_i_tile tile = tl_i_tile_of(gl->level, window->animated[i]);
        const tl_i_tile shown = tl_i_shown(gl->level, &tile);
        const uint32_t entry = sprite_entry(gl, window, &shown);
        changed |= entry != window->frames[i] || !window->frames_texture;
        window->frames[i] = entry;
    }
    if (changed) {
        tl_i_gl_open_texture(gl, TL_I_FRAMES_UNIT, TL_GL_TEXTURE_2D, &window->frames_texture);
        gl->call.TexImage2D(TL_GL_TEXTURE_2D, 0, TL_GL_R32I, TL_I_MAX_ANIMATED, 1, 0,
                            TL_GL_RED_INTEGER, TL_GL_INT, window->frames);
    }
    window->time = time;
    window->framed_count = gl->failed ? 0 : window->animated_count;
    return !gl->failed && !window->unfit;
}

/* ---- Chunks ---- */

typedef struct tl_i_chunk_lists {
    uint32_t channels, tiles, covered, traits;
    uint8_t depths[TL_CHUNK_CELLS]; /* TL_I_STACK_LAYERS once a cell is covered */
    uint32_t texels[(int)TL_I_STACK_LAYERS * TL_CHUNK_CELLS];
} tl_i_chunk_lists;

/* Puts a layer's tiles under those that are listed. */
static void slide_under(tl_gl *gl, tl_i_window *window, const tl_i_chunk *chunk,
                        tl_i_chunk_lists *lists) {
    const uint32_t flips = TL_FLIP_HORIZONTAL | TL_FLIP_VERTICAL | TL_FLIP_DIAGONAL;
    uint32_t gids[TL_CHUNK_CELLS];
    tl_i_unpack_chunk(chunk, gids);
    for (uint32_t i = 0; i < TL_CHUNK_CELLS; i++) {
        const uint32_t gid = gids[i] & TL_GID_MASK, depth = lists->depths[i];
        lists->tiles += gid != 0;
        if (!gid || depth == TL_I_STACK_LAYERS)
            continue;
        tl_i_known_gid *known = &window->known[gid % (1u << TL_I_KNOWN_GID_BITS)];
        if (known->gid != gid)
            learn_gid(gl, window, gid, known);
        const uint32_t entry = known->entry;
        if (!entry)
            continue;
        lists->texels[(depth / 4 * TL_CHUNK_CELLS + i) * lists->channels + depth % 4] =
            entry | (gids[i] & flips);
        lists->depths[i] =
            (uint8_t)(entry & TL_I_ENTRY_COVERS ? (uint32_t)TL_I_STACK_LAYERS : depth + 1);
        window->flips |= (gids[i] & flips) != 0;
        lists->covered += (entry & TL_I_ENTRY_COVERS) != 0;
        lists->traits |= (entry & TL_I_ENTRY_ANIMATED ? TL_I_HAS_ANIMATED : 0) |
                         (depth / 4 * TL_I_HAS_SECOND_SHEET);
    }
}

static void fill_window_chunk(tl_gl *gl, tl_i_window *window, const tl_i_stack *stack,
                              tl_i_window_chunk *filled) {
    const struct tl_i_window_format *format = window_format(stack->count);
    const tl_cell at = filled->at;
    tl_i_chunk_lists lists;
    memset(&lists, 0, sizeof lists);
    lists.channels = format->channels;
    for (uint32_t i = stack->count; i-- > 0;) {
        const tl_i_chunk chunk = tl_i_chunk_at(gl->level, stack->scenes[i].layer, at.x, at.y);
        if (chunk.count)
            slide_under(gl, window, &chunk, &lists);
    }
    lists.traits |= TL_I_FILLED | (lists.covered < TL_CHUNK_CELLS ? TL_I_SHOWS_THROUGH : 0);
    filled->tiles = (uint16_t)lists.tiles;
    filled->traits = (uint8_t)(gl->failed ? 0 : lists.traits);
    tl_i_gl_open_texture(gl, TL_I_CELLS_UNIT, TL_GL_TEXTURE_2D_ARRAY, &window->cells_texture);
    gl->call.TexSubImage3D(TL_GL_TEXTURE_2D_ARRAY, 0,
                           tl_i_wrap(at.x, window->columns) * TL_CHUNK_SIZE,
                           tl_i_wrap(at.y, window->rows) * TL_CHUNK_SIZE, 0, TL_CHUNK_SIZE,
                           TL_CHUNK_SIZE, format->sheets, format->format, TL_GL_INT, lists.texels);
    gl->stats.uploaded_chunks++;
}

/* Of one chunk, or with `at` NULL of them all. 0 where nothing is edited. */
static uint64_t stack_stamp(const tl_i_stack *stack, const tl_cell *at) {
    const tl_level *level = stack->scenes->level;
    uint64_t stamp = 0;
    for (uint32_t i = 0; level->overlay && i < stack->count; i++) {
        const tl_layer layer = stack->scenes[i].layer;
        uint64_t own = level->overlay->layers[layer - 1].stamp;
        if (own && at)
            own = tl_i_chunk_at(level, layer, at->x, at->y).stamp;
        stamp = (stamp ^ stamp >> 29) * UINT64_C(0x9E3779B97F4A7C15) + own;
    }
    return stamp;
}

static bool update_chunks(tl_gl *gl, tl_i_window *window, const tl_i_stack *stack,
                          const tl_rect *area, bool edited) {
    const int32_t first_column = tl_i_wrap(area->x, window->columns);
    window->tiles = 0;
    window->traits = 0;
    tl_cell at;
    for (at.y = area->y; at.y < area->y + area->height; at.y++) {
        tl_i_window_chunk *row =
            &window->chunks[(ptrdiff_t)tl_i_wrap(at.y, window->rows) * window->columns];
        int32_t column = first_column;
        for (at.x = area->x; at.x < area->x + area->width; at.x++) {
            tl_i_window_chunk *chunk = &row[column];
            const uint64_t stamp = edited ? stack_stamp(stack, &at) : 0;
            if (!chunk->traits || chunk->at.x != at.x || chunk->at.y != at.y ||
                chunk->stamp != stamp) {
                chunk->at = at;
                chunk->stamp = stamp;
                fill_window_chunk(gl, window, stack, chunk);
                if (gl->failed || window->unfit)
                    return false;
            }
            window->tiles += chunk->tiles;
            window->traits |= chunk->traits;
            column = column + 1 < window->columns ? column + 1 : 0;
        }
    }
    return true;
}

bool tl_i_gl_update_window(tl_gl *gl, tl_i_window *window, const tl_i_stack *stack,
                           const tl_rect *area) {
    const uint64_t stamp = stack_stamp(stack, NULL);
    if (stamp != window->stamp || memcmp(area, &window->area, sizeof *area) != 0) {
        window->area.width = 0;
        if (!update_chunks(gl, window, stack, area, stamp != 0))
            return false;
        window->area = *area;
        window->stamp = stamp;
    }
    return !(window->traits & TL_I_HAS_ANIMATED) || update_frames(gl, window);
}
