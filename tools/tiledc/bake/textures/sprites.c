/* Cuts pictures into sprites, and finds the equal ones by hashing.
 *
 * A sprite holds no pixels of its own: copy_sprite() reads them from the image when they are
 * needed. A picture too large for a block is cut into slices. Each has a border of one pixel from
 * its neighbours, so that filtering shows no seam. Across a picture 400 wide:
 *
 *     slice 0 draws columns   0 to 251, and holds   0 and 252 beside them
 *     slice 1 draws columns 252 to 399, and holds 251 and 399
 */
#include "bake/textures/atlas.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/table.h"

#include <assert.h>
#include <string.h>
#include <xxhash.h>

enum { TASK_PIXELS = 1 << 17 }; /* about how many one thread takes at a time */

/* ---- Cutting ---- */

static bool is_sliced(const picture_grid *pictures) {
    return pictures->first.width > TL_SPRITE_MAX || pictures->first.height > TL_SPRITE_MAX;
}

static uint32_t slices_along(const picture_grid *pictures, int32_t length) {
    return is_sliced(pictures) ? ((uint32_t)length + TL_SLICE_SIZE - 1) / TL_SLICE_SIZE : 1;
}

/* The part of a picture that one of its sprites shows, a slice's border included. */
static tl_rect slice_of(const sheet *owner, uint32_t slice) {
    const tl_rect *whole = &owner->grid.first;
    if (!is_sliced(&owner->grid))
        return (tl_rect){0, 0, whole->width, whole->height};
    const int32_t x = (int32_t)(slice % owner->slice_columns) * TL_SLICE_SIZE;
    const int32_t y = (int32_t)(slice / owner->slice_columns) * TL_SLICE_SIZE;
    const int32_t width = whole->width - x < TL_SLICE_SIZE ? whole->width - x : TL_SLICE_SIZE;
    const int32_t height = whole->height - y < TL_SLICE_SIZE ? whole->height - y : TL_SLICE_SIZE;
    return (tl_rect){x - 1, y - 1, width + 2, height + 2};
}

uint64_t cost_of_grid(const picture_grid *pictures) {
    const uint64_t bytes = (uint64_t)pictures->first.width * (uint64_t)pictures->first.height * 4;
    return pictures->count * (bytes > sizeof(sprite) ? bytes : sizeof(sprite));
}

void add_sheet(atlas *all, const picture_grid *pictures, place where) {
    sheet added = {.grid = *pictures, .place = where, .first_sprite = (uint32_t)all->sprites.count};
    added.slice_columns = slices_along(pictures, pictures->first.width);
    added.slices = added.slice_columns * slices_along(pictures, pictures->first.height);
    const size_t count = (size_t)pictures->count * added.slices;
    if (count > UINT32_MAX - all->sprites.count)
        fail(NOWHERE, "the tilesets have too many tiles for one level file");
    ARRAY_RESERVE(all->sprites, all->sprites.count + count);
    for (uint32_t i = 0; i < count; i++) {
        const tl_rect part = slice_of(&added, i % added.slices);
        assert(part.width <= TL_SPRITE_MAX && part.height <= TL_SPRITE_MAX);
        all->sprites.items[all->sprites.count++] = (sprite){.sheet = (uint32_t)all->sheets.count,
                                                            .original = added.first_sprite + i,
                                                            .width = (uint8_t)part.width,
                                                            .height = (uint8_t)part.height};
    }
    ARRAY_ADD(all->sheets, added);
}

/* ---- Reading a sprite's pixels ---- */

static uint32_t alpha_of(uint32_t pixel) {
    return pixel >> 24;
}

static int32_t clamp(int32_t value, int32_t low, int32_t high) {
    return value < low ? low : value > high ? high : value;
}

/* Copies pixels, and clears those with no alpha, so that sprites which look alike are equal. Groups
 * of four are what compilers turn into vector code at -O2. */
static void copy_visible(uint32_t *restrict to, const uint8_t *restrict from, size_t count) {
    size_t i = 0;
    for (uint32_t group[4]; i + 4 <= count; i += 4) {
        memcpy(group, from + i * 4, sizeof group);
        for (size_t j = 0; j < 4; j++)
            to[i + j] = alpha_of(group[j]) ? group[j] : 0;
    }
    for (uint32_t pixel; i < count; i++) {
        memcpy(&pixel, from + i * 4, sizeof pixel);
        to[i] = alpha_of(pixel) ? pixel : 0;
    }
}

static void copy_row(const picture_grid *from, size_t plane, int32_t x, int32_t y, int32_t count,
                     uint32_t *row) {
    const int32_t inside = y < from->image_height ? clamp(from->image_width - x, 0, count) : 0;
    const size_t offset = ((size_t)y * (size_t)from->image_width + (size_t)x) * 4;
    if (inside && plane == COLOR_PLANE)
        copy_visible(row, from->pixels + offset, (size_t)inside);
    else if (inside)
        memcpy(row, from->companions[plane - 1] + offset, (size_t)inside * 4);
    if (inside < count)
        memset(row + inside, from->pixels ? 0 : 255, (size_t)(count - inside) * 4);
}

static void copy_repeating_row(const picture_grid *from, size_t plane, int32_t x, int32_t y,
                               int32_t count, uint32_t *row) {
    for (int32_t done = 0, part; done < count; done += part) {
        const int32_t start = (x + done) % from->image_width;
        part = clamp(from->image_width - start, 1, count - done);
        copy_row(from, plane, start, y % from->image_height, part, row + done);
    }
}

void copy_sprite(const atlas *all, uint32_t index, size_t plane, uint32_t *pixels) {
    const sheet *owner = &all->sheets.items[all->sprites.items[index].sheet];
    const picture_grid *from = &owner->grid;
    const int64_t picture = (index - owner->first_sprite) / owner->slices;
    const tl_rect part = slice_of(owner, (index - owner->first_sprite) % owner->slices);
    if (!has_plane(from, plane)) {
        memset(pixels, 0, (size_t)part.width * (size_t)part.height * sizeof *pixels);
        return;
    }
    tl_rect whole = from->first;
    whole.x += (int32_t)(picture % from->columns * ((int64_t)whole.width + from->spacing));
    whole.y += (int32_t)(picture / from->columns * ((int64_t)whole.height + from->spacing));

    /* Where a slice's border lies outside the picture, it repeats the picture's edge. */
    const int32_t outside_left = part.x < 0 ? 1 : 0;
    const int32_t outside_right = part.x + part.width > whole.width ? 1 : 0;
    const int32_t image_x = whole.x + part.x + outside_left;
    const int32_t inside = part.width - outside_left - outside_right;
    for (int32_t y = part.y; y < part.y + part.height; y++, pixels += part.width) {
        const int32_t image_y = whole.y + clamp(y, 0, whole.height - 1);
        if (from->repeats)
            copy_repeating_row(from, plane, image_x, image_y, inside, pixels + outside_left);
        else
            copy_row(from, plane, image_x, image_y, inside, pixels + outside_left);
        if (outside_left)
            pixels[0] = pixels[1];
        if (outside_right)
            pixels[part.width - 1] = pixels[part.width - 2];
    }
}

/* ---- Comparing ---- */

static size_t area_of(const sprite *item) {
    return (size_t)item->width * item->height;
}

bool are_all_zero(const uint32_t *pixels, size_t count) {
    /* They are if the first is, and each equals the next. */
    return pixels[0] == 0 && memcmp(pixels, pixels + 1, (count - 1) * sizeof *pixels) == 0;
}

static bool are_all_opaque(const uint32_t *pixels, size_t count) {
    size_t opaque = 0;
    while (opaque < count && alpha_of(pixels[opaque]) == 255)
        opaque++;
    return opaque == count;
}

/* A plane of zeros adds nothing to the hash, so it is the same as one that the image lacks. */
static void examine(const atlas *all, uint32_t index, uint32_t *pixels) {
    sprite *item = &all->sprites.items[index];
    const size_t count = area_of(item);
    item->is_blank = true;
    item->hash = item->width;
    for (size_t plane = 0; plane < all->plane_count; plane++) {
        if (!has_plane(&all->sheets.items[item->sheet].grid, plane))
            continue;
        copy_sprite(all, index, plane, pixels);
        if (are_all_zero(pixels, count))
            continue;
        if (plane == COLOR_PLANE)
            item->is_opaque = are_all_opaque(pixels, count);
        item->is_blank = false;
        item->hash = XXH3_64bits_withSeed(pixels, count * 4, item->hash + (plane << 8));
    }
}

typedef struct comparison {
    atlas *all;
    word_array starts; /* of each task's sprites, then their end */
} comparison;

static void examine_sprites(void *context, size_t task) {
    const comparison *job = context;
    uint32_t *pixels = allocate_dirty(SPRITE_PIXELS, 4);
    for (uint32_t i = job->starts.items[task]; i < job->starts.items[task + 1]; i++)
        if (!job->all->sprites.items[i].is_borrowed)
            examine(job->all, i, pixels);
    discard(pixels, (size_t)SPRITE_PIXELS * 4);
}

static bool are_equal(const atlas *all, uint32_t a, uint32_t b, uint32_t *room) {
    const sprite *first = &all->sprites.items[a], *second = &all->sprites.items[b];
    if (first->width != second->width || first->height != second->height)
        return false;
    for (size_t plane = 0; plane < all->plane_count; plane++) {
        copy_sprite(all, a, plane, room);
        copy_sprite(all, b, plane, room + area_of(first));
        if (memcmp(room, room + area_of(first), area_of(first) * 4) != 0)
            return false;
    }
    return true;
}

static void examine_all(atlas *all) {
    comparison job = {.all = all};
    size_t load = TASK_PIXELS;
    for (uint32_t i = 0; i < all->sprites.count; i++) {
        if (load >= TASK_PIXELS) {
            ARRAY_ADD(job.starts, i);
            load = 0;
        }
        if (!all->sprites.items[i].is_borrowed)
            load += area_of(&all->sprites.items[i]);
    }
    ARRAY_ADD(job.starts, (uint32_t)all->sprites.count);
    parallel_for("comparing tiles", job.starts.count - 1, examine_sprites, &job);
}

void compare_sprites(atlas *all) {
    examine_all(all);
    table firsts = {.borrows_keys = true};
    uint32_t *room = allocate_dirty(SPRITE_PIXELS, 2 * sizeof *room);
    for (uint32_t i = 0; i < all->sprites.count; i++) {
        sprite *item = &all->sprites.items[i];
        if (item->is_blank || item->is_borrowed)
            continue;
        bool is_new;
        table_value *first = table_put(&firsts, &item->hash, sizeof item->hash, &is_new);
        if (is_new)
            first->number = i;
        else if (are_equal(all, (uint32_t)first->number, i, room))
            item->original = (uint32_t)first->number;
    }
    discard(room, (size_t)SPRITE_PIXELS * 2 * sizeof *room);
}
