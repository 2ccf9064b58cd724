/* Draws levels through another library's renderer. sdl_renderer.h and raylib_renderer.h each make a
 * tl_adapter, and the calls here then draw with it. All three are header-only: they sit on the draw
 * list of draw.h, and add nothing to the library.
 *
 *     tl_adapter *tiles = tl_sdl_create(renderer, &error);
 *     tl_adapter_draw(tiles, level, &view);
 *     tl_adapter_destroy(tiles);
 *
 * Textures  One adapter serves any number of levels, from any files. Art is uploaded as it comes
 *           into view and is identified by its hash, so a reload uploads only pages that changed.
 *           A page's texture has room only for the maps that have been drawn from it.
 * Views     `viewport_x` and `viewport_y` count from the top left, as these libraries do. Nothing
 *           is drawn outside the view.
 * Blending  Normal, add, multiply, screen and exclusion. Other modes need a shader, and draw as
 *           normal. A translucent layer that adds is brighter than in Tiled where it passes white.
 * Failure   A call that returns false has still drawn what it could.
 * Threads   Call from the renderer's thread.
 *
 * To support another library, fill in a tl_adapter_driver: samples/sokol/ does.
 */
#ifndef TL_ADAPTER_H
#define TL_ADAPTER_H

#include "adapter_layout.h"
#include "draw.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct tl_adapter tl_adapter;

/* ---- Drawing ---- */

/* Draws the background and the view's layers, with the level's edits, at the level's time. The
 * layers with `y_sort` are drawn together by depth, where the first of them stands. */
static inline bool tl_adapter_draw(tl_adapter *adapter, const tl_level *level, const tl_view *view);

/* Draws tiles of the level at any places, in the order given. */
static inline bool tl_adapter_draw_sprites(tl_adapter *adapter, const tl_level *level,
                                           const tl_view *view, const tl_sprite *sprites,
                                           size_t count);

/* Depth bands, as in gl.h: the first call sorts the view's quads, and each of the second draws
 * those not yet drawn that are no deeper than `depth`. HUGE_VAL draws the rest. Any drawing may
 * come between. Until the last band, the level must stay open and not be reloaded. */
static inline bool tl_adapter_begin_bands(tl_adapter *adapter, const tl_level *level,
                                          const tl_view *view);
static inline bool tl_adapter_draw_band(tl_adapter *adapter, double depth);

/* The error of the last call that returned false. */
static inline const tl_error *tl_adapter_error(const tl_adapter *adapter);

/* ---- Textures ---- */

/* Past this many bytes, the least recently drawn textures are freed. The default is 256 MiB. */
static inline void tl_adapter_set_budget(tl_adapter *adapter, size_t bytes);

/* Frees every texture; later draws upload again. Call it when the renderer has lost them. */
static inline void tl_adapter_release_all(tl_adapter *adapter);

/* Call it before the renderer is destroyed. It accepts NULL. */
static inline void tl_adapter_destroy(tl_adapter *adapter);

/* ---- Drivers: what differs from library to library ---- */

enum { TL_ADAPTER_BATCH_QUADS = 128 };

typedef struct tl_adapter_texture {
    int32_t width, height;
    /* The rest is the driver's own, and begins as zero. */
    void *pointer;
    uint32_t id;
    bool linear;
} tl_adapter_texture;

typedef struct tl_adapter_vertex {
    float x, y;     /* in the renderer's pixels */
    float u, v;     /* from 0 to 1 across the texture */
    tl_color color; /* premultiplied if the texels are */
} tl_adapter_vertex;

/* Quads for one draw call. Each has four vertices, which run counter-clockwise on the screen. */
typedef struct tl_adapter_batch {
    tl_adapter_texture *texture; /* NULL for plain colour */
    tl_blend blend;
    bool linear;
    size_t quad_count;
    tl_adapter_vertex vertices[4 * TL_ADAPTER_BATCH_QUADS];
} tl_adapter_batch;

/* Each function gets the `user` of tl_adapter_create(). */
typedef struct tl_adapter_driver {
    tl_alpha alpha; /* how it wants its pixels */

    /* A drawing call runs `begin`, then any number of `draw`, then `end`, which may be NULL.
     * `begin` gives the size of the target. */
    tl_point (*begin)(void *user);
    bool (*draw)(void *user, const tl_adapter_batch *batch);
    void (*end)(void *user);

    /* Makes an RGBA texture of the size in `texture`, which `update_texture` then fills block by
     * block. Where that is NULL, the size is the page's, and this one fills all of it: see
     * tl_unpack_page(). A texture may be destroyed right after a `draw` that used it. */
    bool (*create_texture)(void *user, tl_adapter_texture *texture, const tl_file *file,
                           uint32_t page);
    bool (*update_texture)(void *user, tl_adapter_texture *texture, tl_block block,
                           const void *pixels);
    void (*destroy_texture)(void *user, tl_adapter_texture *texture);

    const char *(*last_error)(void); /* the library's own message; may be NULL */
} tl_adapter_driver;

/* The adapter keeps a copy of `driver`, and `user_size` bytes of `user`. */
static inline tl_adapter *tl_adapter_create(const tl_adapter_driver *driver, const void *user,
                                            size_t user_size, tl_error *error);

typedef enum tl_blend_factor {
    TL_FACTOR_ONE,
    TL_FACTOR_DESTINATION_COLOR,
    TL_FACTOR_ONE_MINUS_DESTINATION_COLOR,
    TL_FACTOR_ONE_MINUS_SOURCE_COLOR,
    TL_FACTOR_ONE_MINUS_SOURCE_ALPHA
} tl_blend_factor;

/* As for glBlendFuncSeparate(). The source's alpha always has the factor one. */
typedef struct tl_blend_factors {
    tl_blend_factor source, destination, destination_alpha;
} tl_blend_factors;

/* How fixed-function blending does a mode, for premultiplied colours. */
static inline tl_blend_factors tl_adapter_blend_factors(tl_blend blend) {
    tl_blend_factors factors = {TL_FACTOR_ONE, TL_FACTOR_ONE_MINUS_SOURCE_ALPHA,
                                TL_FACTOR_ONE_MINUS_SOURCE_ALPHA};
    if (blend == TL_BLEND_ADD)
        factors.destination = factors.destination_alpha = TL_FACTOR_ONE;
    if (blend == TL_BLEND_MULTIPLY)
        factors.source = TL_FACTOR_DESTINATION_COLOR;
    if (blend == TL_BLEND_EXCLUSION)
        factors.source = TL_FACTOR_ONE_MINUS_DESTINATION_COLOR;
    if (blend == TL_BLEND_SCREEN || blend == TL_BLEND_EXCLUSION)
        factors.destination = TL_FACTOR_ONE_MINUS_SOURCE_COLOR;
    return factors;
}

/* ======== The implementation: private from here on ======== */

/* A page that has been drawn from. No two in an adapter's list have the same pixels. */
typedef struct tl_i_adapter_page {
    struct tl_i_adapter_page *next;
    tl_page page;
    tl_adapter_texture texture; /* has no width, and no block is wanted, unless it was made */
    tl_i_adapter_block *blocks;
    /* Its last use. The level may since have been closed, so that is only compared. */
    uint64_t call;
    uintptr_t level;
    uint32_t index; /* in that level's file */
} tl_i_adapter_page;

/* Quads by rising depth. */
typedef struct tl_i_adapter_sorted {
    tl_quad *quads;
    size_t count, capacity;
} tl_i_adapter_sorted;

typedef struct tl_i_adapter_bands {
    const tl_level *level;
    uintptr_t file; /* another one means a reload */
    tl_view view;
    tl_i_adapter_sorted sorted;
    size_t next; /* the first that is not drawn yet */
} tl_i_adapter_bands;

struct tl_adapter {
    tl_adapter_driver driver;
    void *user;
    tl_i_adapter_page *pages; /* the most recently used first */
    size_t budget;
    tl_i_adapter_bands bands;
    tl_i_adapter_sorted y_sorted; /* of one draw, which may come between bands */
    tl_error error;

    /* The call in progress. Between calls the batch is empty. */
    uint64_t call;
    const tl_level *level;
    const tl_view *view;
    bool failed;
    bool clips; /* the view is only a part of the target */
    tl_adapter_batch batch;
    uint32_t scratch[TL_UNPACK_BYTES / 4];
};

static inline void tl_i_adapter_explain(tl_error *error, tl_status status, const char *message) {
    if (!error)
        return;
    size_t length = strlen(message);
    if (length >= sizeof error->message)
        length = sizeof error->message - 1;
    error->status = status;
    memcpy(error->message, message, length);
    error->message[length] = '\0';
}

static inline bool tl_i_adapter_fail(tl_adapter *adapter, tl_status status, const char *message) {
    tl_i_adapter_explain(&adapter->error, status, message);
    adapter->failed = true;
    return false;
}

static inline bool tl_i_adapter_driver_failed(tl_adapter *adapter, const char *message) {
    const tl_adapter_driver *driver = &adapter->driver;
    return tl_i_adapter_fail(adapter, TL_ERROR_GL,
                             driver->last_error ? driver->last_error() : message);
}

/* ---- The texture cache: a list in order of use ---- */

static inline bool tl_i_adapter_same_pixels(tl_page a, tl_page b) {
    return a.hash == b.hash && a.width == b.width && a.height == b.height &&
           a.block_count == b.block_count;
}

static inline void tl_i_adapter_flush(tl_adapter *adapter) {
    if (adapter->batch.quad_count && !adapter->driver.draw(adapter->user, &adapter->batch))
        tl_i_adapter_driver_failed(adapter, "the renderer cannot draw");
    adapter->batch.quad_count = 0;
}

static inline tl_i_adapter_page *tl_i_adapter_make_page(tl_adapter *adapter, tl_page page) {
    tl_i_adapter_page *made =
        (tl_i_adapter_page *)calloc(1, sizeof *made + page.block_count * sizeof *made->blocks);
    if (made)
        made->blocks = (tl_i_adapter_block *)(made + 1);
    else
        tl_i_adapter_fail(adapter, TL_ERROR_MEMORY, "out of memory");
    return made;
}

static inline void tl_i_adapter_drop_texture(tl_adapter *adapter, tl_i_adapter_page *page) {
    tl_i_adapter_flush(adapter);
    if (page->texture.width)
        adapter->driver.destroy_texture(adapter->user, &page->texture);
    memset(&page->texture, 0, sizeof page->texture);
}

/* Replaces a page's texture with one that also has room for the block `own`, and for all that the
 * call's level shows. The blocks are then uploaded again, as quads meet them. Sprites and edits may
 * bring any number of other blocks, one by one, so those that find a texture get the whole page. */
static inline bool tl_i_adapter_make_texture(tl_adapter *adapter, tl_i_adapter_page *page,
                                             uint32_t own) {
    const tl_file *file = tl_file_of(adapter->level);
    tl_i_adapter_want_used(page->blocks, page->page, adapter->level);
    const bool is_whole =
        !adapter->driver.update_texture || (page->texture.width && !page->blocks[own].is_wanted);
    page->blocks[own].is_wanted = true;
    tl_i_adapter_drop_texture(adapter, page);
    const tl_cell size = is_whole ? tl_i_adapter_lay_out_whole(page->blocks, page->page)
                                  : tl_i_adapter_lay_out(page->blocks, page->page, file);
    page->texture.width = size.x;
    page->texture.height = size.y;
    if (adapter->driver.create_texture(adapter->user, &page->texture, file, page->index))
        return true;
    memset(&page->texture, 0, sizeof page->texture);
    memset(page->blocks, 0, page->page.block_count * sizeof *page->blocks);
    return tl_i_adapter_driver_failed(adapter, "the renderer cannot make a texture");
}

/* Finds or makes a page of the call's level, and moves it to the front. NULL on failure. */
static inline tl_i_adapter_page *tl_i_adapter_use_page(tl_adapter *adapter, uint32_t index) {
    tl_i_adapter_page *found = adapter->pages;
    if (found && found->call == adapter->call && found->index == index)
        return found;

    const tl_page wanted = tl_page_at(tl_file_of(adapter->level), index);
    tl_i_adapter_page **link = &adapter->pages;
    while (*link && !tl_i_adapter_same_pixels((*link)->page, wanted))
        link = &(*link)->next;
    found = *link;
    if (found)
        *link = found->next;
    else
        found = tl_i_adapter_make_page(adapter, wanted);
    if (!found)
        return NULL;
    found->next = adapter->pages;
    adapter->pages = found;
    found->page = wanted; /* Files that share a page may number its blocks from different starts. */
    found->call = adapter->call;
    found->level = (uintptr_t)adapter->level;
    found->index = index;
    return found;
}

/* Gets a block into its page's texture. NULL on failure. */
static inline const tl_i_adapter_block *
tl_i_adapter_use_block(tl_adapter *adapter, tl_i_adapter_page *page, uint32_t index) {
    const tl_adapter_driver *driver = &adapter->driver;
    const tl_file *file = tl_file_of(adapter->level);
    const uint32_t own = index - page->page.first_block;
    tl_i_adapter_block *block = own < page->page.block_count ? &page->blocks[own] : NULL;
    if (block && !block->is_wanted && !tl_i_adapter_make_texture(adapter, page, own))
        return NULL;
    if (block && (block->is_uploaded || !driver->update_texture))
        return block;
    if (!block || !tl_unpack_block(file, index, driver->alpha, adapter->scratch)) {
        tl_i_adapter_fail(adapter, TL_ERROR_DAMAGED, "the level's pixels are damaged");
        return NULL;
    }
    tl_block area = tl_block_at(file, index);
    area.x += block->shift.x;
    area.y += block->shift.y;
    block->is_uploaded =
        driver->update_texture(adapter->user, &page->texture, area, adapter->scratch);
    if (!block->is_uploaded)
        tl_i_adapter_driver_failed(adapter, "the renderer cannot fill a texture");
    return block->is_uploaded ? block : NULL;
}

/* Unlinks a page and frees it. */
static inline void tl_i_adapter_evict(tl_adapter *adapter, tl_i_adapter_page **link) {
    tl_i_adapter_page *page = *link;
    *link = page->next;
    tl_i_adapter_drop_texture(adapter, page);
    free(page);
}

/* After a call, evicts what a reload of its level has replaced, and what lies past the budget. The
 * pages that the call used always stay. */
static inline void tl_i_adapter_trim(tl_adapter *adapter) {
    const tl_file *file = tl_file_of(adapter->level);
    size_t kept_bytes = 0;
    for (tl_i_adapter_page **link = &adapter->pages; *link;) {
        tl_i_adapter_page *page = *link;
        const size_t bytes = (size_t)page->texture.width * (size_t)page->texture.height * 4;
        const bool is_idle = page->call != adapter->call;
        const bool is_replaced =
            is_idle && page->level == (uintptr_t)adapter->level &&
            !tl_i_adapter_same_pixels(page->page, tl_page_at(file, page->index));
        if (is_replaced || (is_idle && kept_bytes + bytes > adapter->budget)) {
            tl_i_adapter_evict(adapter, link);
        } else {
            kept_bytes += bytes;
            link = &page->next;
        }
    }
}

/* ---- From quads to batches ---- */

/* A convex polygon in the view's pixels. Each of the view's four edges can add a corner to a quad.
 */
enum { TL_I_ADAPTER_MOST_CORNERS = 8 };

typedef struct tl_i_adapter_polygon {
    size_t count;
    tl_adapter_vertex corners[TL_I_ADAPTER_MOST_CORNERS];
} tl_i_adapter_polygon;

/* One step of Sutherland-Hodgman clipping: keeps the part where a * x + b * y + c >= 0. */
static inline void tl_i_adapter_clip(tl_i_adapter_polygon *polygon, float a, float b, float c) {
    const tl_i_adapter_polygon whole = *polygon;
    polygon->count = 0;
    for (size_t i = 0; i < whole.count; i++) {
        const tl_adapter_vertex from = whole.corners[i], to = whole.corners[(i + 1) % whole.count];
        const float from_side = a * from.x + b * from.y + c, to_side = a * to.x + b * to.y + c;
        if (from_side >= 0 && polygon->count < TL_I_ADAPTER_MOST_CORNERS)
            polygon->corners[polygon->count++] = from;
        if (from_side * to_side < 0 && polygon->count < TL_I_ADAPTER_MOST_CORNERS) {
            const float share = from_side / (from_side - to_side);
            const tl_adapter_vertex crossing = {
                from.x + share * (to.x - from.x), from.y + share * (to.y - from.y),
                from.u + share * (to.u - from.u), from.v + share * (to.v - from.v), from.color};
            polygon->corners[polygon->count++] = crossing;
        }
    }
}

/* Adds a polygon as a fan of quads. Where a triangle is left over, its last corner is doubled. */
static inline void tl_i_adapter_add_polygon(tl_adapter *adapter,
                                            const tl_i_adapter_polygon *polygon,
                                            tl_adapter_texture *texture, tl_blend blend) {
    tl_adapter_batch *batch = &adapter->batch;
    for (size_t second = 1; second + 1 < polygon->count; second += 2) {
        if (batch->quad_count == TL_ADAPTER_BATCH_QUADS || batch->texture != texture ||
            batch->blend != blend)
            tl_i_adapter_flush(adapter);
        batch->texture = texture;
        batch->blend = blend;
        const size_t last = second + 2 < polygon->count ? second + 2 : second + 1;
        const size_t corners[4] = {0, second, second + 1, last};
        tl_adapter_vertex *vertices = &batch->vertices[4 * batch->quad_count++];
        for (size_t i = 0; i < 4; i++) {
            vertices[i] = polygon->corners[corners[i]];
            vertices[i].x += (float)adapter->view->viewport_x;
            vertices[i].y += (float)adapter->view->viewport_y;
        }
    }
}

static inline tl_color tl_i_adapter_color(const tl_adapter *adapter, tl_color color) {
    if (adapter->driver.alpha == TL_PREMULTIPLIED) {
        color.r = (uint8_t)((color.r * color.a + 127) / 255);
        color.g = (uint8_t)((color.g * color.a + 127) / 255);
        color.b = (uint8_t)((color.b * color.a + 127) / 255);
    }
    return color;
}

/* With the camera at half a pixel, every pixel's centre lies on the edge between two texels, and
 * rounding would pick a side at random. Moving the picture a little settles them all one way. */
static inline float tl_i_adapter_place(const tl_adapter *adapter, float position) {
    const float nudge = 1.0f / 128;
    return adapter->view->linear ? position : position - nudge;
}

/* The tl_quad_fn of every drawing call. */
static inline void tl_i_adapter_add_quad(const tl_quad *quad, void *user) {
    tl_adapter *adapter = (tl_adapter *)user;
    tl_i_adapter_page *page = tl_i_adapter_use_page(adapter, quad->page);
    const tl_i_adapter_block *block =
        page ? tl_i_adapter_use_block(adapter, page, quad->block) : NULL;
    if (!block)
        return;

    const float width = (float)page->texture.width, height = (float)page->texture.height;
    const int32_t x = quad->x + block->shift.x, y = quad->y + block->shift.y;
    const float left = (float)x / width, right = (float)(x + quad->width) / width;
    const float top = (float)y / height, bottom = (float)(y + quad->height) / height;
    const float u[4] = {left, right, right, left}, v[4] = {top, top, bottom, bottom};

    /* The corners run clockwise unless the tile is mirrored: the cross product's sign tells. */
    const tl_vertex *at = quad->corners;
    const bool is_clockwise =
        (at[1].x - at[0].x) * (at[3].y - at[0].y) > (at[1].y - at[0].y) * (at[3].x - at[0].x);
    const tl_color color = tl_i_adapter_color(adapter, quad->color);
    tl_i_adapter_polygon polygon;
    polygon.count = 4;
    for (size_t i = 0; i < 4; i++) {
        const size_t corner = is_clockwise ? (4 - i) % 4 : i;
        const tl_adapter_vertex vertex = {tl_i_adapter_place(adapter, at[corner].x),
                                          tl_i_adapter_place(adapter, at[corner].y), u[corner],
                                          v[corner], color};
        polygon.corners[i] = vertex;
    }
    if (adapter->clips) {
        tl_i_adapter_clip(&polygon, 1, 0, 0);
        tl_i_adapter_clip(&polygon, 0, 1, 0);
        tl_i_adapter_clip(&polygon, -1, 0, (float)adapter->view->width);
        tl_i_adapter_clip(&polygon, 0, -1, (float)adapter->view->height);
    }
    tl_i_adapter_add_polygon(adapter, &polygon, &page->texture, quad->blend);
}

static inline void tl_i_adapter_add_background(tl_adapter *adapter) {
    const tl_color color =
        tl_i_adapter_color(adapter, tl_background(adapter->level, adapter->view));
    const float width = (float)adapter->view->width, height = (float)adapter->view->height;
    const tl_i_adapter_polygon whole = {4,
                                        {{0, 0, 0, 0, color},
                                         {0, height, 0, 0, color},
                                         {width, height, 0, 0, color},
                                         {width, 0, 0, 0, color}}};
    if (color.a)
        tl_i_adapter_add_polygon(adapter, &whole, NULL, TL_BLEND_NORMAL);
}

/* ---- The calls ---- */

static inline bool tl_i_adapter_accepts(tl_adapter *adapter, const tl_level *level,
                                        const tl_view *view) {
    return adapter && ((level && view) || tl_i_adapter_fail(adapter, TL_ERROR_ARGUMENT,
                                                            "no level or no view was given"));
}

static inline void tl_i_adapter_begin(tl_adapter *adapter, const tl_level *level,
                                      const tl_view *view) {
    const tl_point target = adapter->driver.begin(adapter->user);
    adapter->call++;
    adapter->level = level;
    adapter->view = view;
    adapter->failed = false;
    adapter->clips = view->viewport_x > 0 || view->viewport_y > 0 ||
                     (double)view->viewport_x + view->width < target.x ||
                     (double)view->viewport_y + view->height < target.y;
    adapter->batch.linear = view->linear;
}

static inline bool tl_i_adapter_end(tl_adapter *adapter) {
    tl_i_adapter_flush(adapter);
    if (adapter->driver.end)
        adapter->driver.end(adapter->user);
    tl_i_adapter_trim(adapter);
    return !adapter->failed;
}

static inline bool tl_i_adapter_sort(tl_adapter *adapter, const tl_level *level,
                                     const tl_view *view, tl_i_adapter_sorted *list) {
    const size_t count = tl_draw_sorted(level, view, list->quads, list->capacity);
    list->count = 0;
    if (count > list->capacity) {
        /* Twice the need, so that scrolling seldom allocates. */
        free(list->quads);
        list->quads = (tl_quad *)calloc(count, 2 * sizeof(tl_quad));
        list->capacity = list->quads ? 2 * count : 0;
        if (!list->quads)
            return tl_i_adapter_fail(adapter, TL_ERROR_MEMORY, "out of memory");
        tl_draw_sorted(level, view, list->quads, list->capacity);
    }
    list->count = count;
    return true;
}

/* Adds the layers of one pass, if the view has that. Those with `y_sort` go together, by depth. */
static inline void tl_i_adapter_add_pass(tl_adapter *adapter, tl_pass pass) {
    tl_view view = *adapter->view;
    if (view.pass != TL_PASS_ALL && view.pass != pass)
        return;
    view.pass = pass;
    if (pass != TL_PASS_SORTED) {
        tl_draw(adapter->level, &view, tl_i_adapter_add_quad, adapter);
        return;
    }
    tl_i_adapter_sort(adapter, adapter->level, &view, &adapter->y_sorted);
    for (size_t i = 0; i < adapter->y_sorted.count; i++)
        tl_i_adapter_add_quad(&adapter->y_sorted.quads[i], adapter);
}

static inline bool tl_adapter_draw(tl_adapter *adapter, const tl_level *level,
                                   const tl_view *view) {
    if (!tl_i_adapter_accepts(adapter, level, view))
        return false;
    if (view->width <= 0 || view->height <= 0)
        return true;
    tl_i_adapter_begin(adapter, level, view);
    tl_i_adapter_add_background(adapter);
    tl_i_adapter_add_pass(adapter, TL_PASS_BEHIND);
    tl_i_adapter_add_pass(adapter, TL_PASS_SORTED);
    tl_i_adapter_add_pass(adapter, TL_PASS_FRONT);
    return tl_i_adapter_end(adapter);
}

static inline bool tl_adapter_draw_sprites(tl_adapter *adapter, const tl_level *level,
                                           const tl_view *view, const tl_sprite *sprites,
                                           size_t count) {
    if (!tl_i_adapter_accepts(adapter, level, view))
        return false;
    tl_i_adapter_begin(adapter, level, view);
    for (size_t i = 0; i < count; i++)
        tl_draw_sprite(level, view, &sprites[i], tl_i_adapter_add_quad, adapter);
    return tl_i_adapter_end(adapter);
}

static inline bool tl_adapter_begin_bands(tl_adapter *adapter, const tl_level *level,
                                          const tl_view *view) {
    if (adapter)
        adapter->bands.next = adapter->bands.sorted.count = 0;
    if (!tl_i_adapter_accepts(adapter, level, view))
        return false;
    tl_i_adapter_bands *bands = &adapter->bands;
    if (!tl_i_adapter_sort(adapter, level, view, &bands->sorted))
        return false;
    bands->level = level;
    bands->file = (uintptr_t)tl_file_of(level);
    bands->view = *view;
    return true;
}

static inline bool tl_adapter_draw_band(tl_adapter *adapter, double depth) {
    if (!adapter)
        return false;
    tl_i_adapter_bands *bands = &adapter->bands;
    size_t end = bands->next;
    while (end < bands->sorted.count && !(bands->sorted.quads[end].depth > depth))
        end++;
    if (end == bands->next)
        return true;
    if (bands->file != (uintptr_t)tl_file_of(bands->level))
        return tl_i_adapter_fail(adapter, TL_ERROR_ARGUMENT,
                                 "the level was reloaded between bands");
    tl_i_adapter_begin(adapter, bands->level, &bands->view);
    while (bands->next < end)
        tl_i_adapter_add_quad(&bands->sorted.quads[bands->next++], adapter);
    return tl_i_adapter_end(adapter);
}

static inline tl_adapter *tl_adapter_create(const tl_adapter_driver *driver, const void *user,
                                            size_t user_size, tl_error *error) {
    tl_adapter *adapter = (tl_adapter *)calloc(1, sizeof *adapter + user_size);
    if (!adapter) {
        tl_i_adapter_explain(error, TL_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    adapter->driver = *driver;
    adapter->budget = (size_t)256 * 1024 * 1024;
    adapter->user = adapter + 1;
    if (user_size)
        memcpy(adapter->user, user, user_size);
    return adapter;
}

static inline const tl_error *tl_adapter_error(const tl_adapter *adapter) {
    static const tl_error absent = {TL_ERROR_ARGUMENT, "no adapter was given"};
    return adapter ? &adapter->error : &absent;
}

static inline void tl_adapter_set_budget(tl_adapter *adapter, size_t bytes) {
    if (adapter)
        adapter->budget = bytes;
}

static inline void tl_adapter_release_all(tl_adapter *adapter) {
    while (adapter && adapter->pages)
        tl_i_adapter_evict(adapter, &adapter->pages);
}

static inline void tl_adapter_destroy(tl_adapter *adapter) {
    if (!adapter)
        return;
    tl_adapter_release_all(adapter);
    free(adapter->bands.sorted.quads);
    free(adapter->y_sorted.quads);
    free(adapter);
}

#endif
