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
#include "sheets.h"
#include "support/cache.h"
#include "support/memory.h"
#include "support/parallel.h"

#include <assert.h>
#include <string.h>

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
static inline void copy_visible(uint32_t *restrict to, const uint8_t *restrict from, size_t count) {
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
        copy_visible(row, from->pixels->colors + offset, (size_t)inside);
    else if (inside)
        memcpy(row, from->pixels->companions[plane - 1] + offset, (size_t)inside * 4);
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

/* The usual case, which needs no care at the edges: a whole picture, wholly on its image. */
static bool lies_in_image(const picture_grid *from, tl_rect whole) {
    return from->pixels && !is_sliced(from) && whole.width <= from->image_width - whole.x &&
           whole.height <= from->image_height - whole.y;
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

    if (plane == COLOR_PLANE && lies_in_image(from, whole)) {
        const size_t pitch = (size_t)from->image_width * 4;
        const uint8_t *row = from->pixels->colors + (size_t)whole.y * pitch + (size_t)whole.x * 4;
        for (int32_t y = 0; y < whole.height; y++, row += pitch, pixels += whole.width)
            copy_visible(pixels, row, (size_t)whole.width);
        return;
    }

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

/* What a sprite's pixels say about it. */
typedef struct finding {
    digest hash;
    bool is_blank, is_opaque;
} finding;

/* A plane of zeros adds nothing to the hash, so it is the same as one that the image lacks. */
static finding examine(const atlas *all, uint32_t index, uint32_t *pixels) {
    const sprite *item = &all->sprites.items[index];
    const size_t count = area_of(item);
    finding found = {.is_blank = true};
    for (size_t plane = 0; plane < all->plane_count; plane++) {
        if (!has_plane(&all->sheets.items[item->sheet].grid, plane))
            continue;
        copy_sprite(all, index, plane, pixels);
        if (are_all_zero(pixels, count))
            continue;
        if (plane == COLOR_PLANE)
            found.is_opaque = are_all_opaque(pixels, count);
        found.is_blank = false;
        digest_add(&found.hash, (const uint64_t[]){item->width, plane}, 2 * sizeof(uint64_t));
        digest_add(&found.hash, pixels, count * sizeof *pixels);
    }
    return found;
}

/* One task's sprites. They are of one sheet, and none is borrowed. */
typedef struct sprite_run {
    atlas *all;
    uint32_t first, count;
} sprite_run;

/* Gives an array with a finding for each. */
static void *examine_run(void *argument) {
    const sprite_run *run = argument;
    finding *findings = allocate(run->count, sizeof *findings);
    uint32_t *pixels = allocate_dirty(SPRITE_PIXELS, sizeof *pixels);
    for (uint32_t i = 0; i < run->count; i++)
        findings[i] = examine(run->all, run->first + i, pixels);
    discard(pixels, SPRITE_PIXELS * sizeof *pixels);
    return findings;
}

static digest key_of_run(const sprite_run *run) {
    const sheet *owner = &run->all->sheets.items[run->all->sprites.items[run->first].sheet];
    picture_grid layout = owner->grid;
    digest key = cache_key("sprites");
    for (size_t plane = 0; plane < run->all->plane_count; plane++)
        digest_add_number(&key, has_plane(&layout, plane));
    const sheet_identity *from = layout.identity ? layout.identity : &(sheet_identity){0};
    const uint64_t numbers[] = {from->name.hash,
                                from->name.cut,
                                from->companion_hash,
                                layout.pixels != NULL,
                                run->first - owner->first_sprite,
                                run->count};
    digest_add(&key, numbers, sizeof numbers);
    layout.identity = NULL; /* addresses differ from run to run */
    layout.pixels = NULL;
    digest_add(&key, &layout, sizeof layout);
    return key;
}

static void examine_task(void *runs, size_t index) {
    sprite_run *run = (sprite_run *)runs + index;
    finding *findings = cached(key_of_run(run), RESULT_IS_READ, examine_run, run);
    for (uint32_t i = 0; i < run->count; i++) {
        sprite *item = &run->all->sprites.items[run->first + i];
        item->hash = findings[i].hash;
        item->is_blank = findings[i].is_blank;
        item->is_opaque = findings[i].is_opaque;
        item->is_kept &= !item->is_blank;
    }
    discard(findings, run->count * sizeof *findings);
}

static uint32_t end_of(const sheet *owner) {
    return owner->first_sprite + owner->grid.count * owner->slices;
}

void examine_sheet(atlas *all, const sheet *owner) {
    ARRAY(sprite_run) runs = {0};
    size_t load = 0; /* the pixels in the last run */
    for (uint32_t i = owner->first_sprite; i < end_of(owner); i++) {
        sprite *item = &all->sprites.items[i];
        if (item->is_borrowed)
            continue;
        if (is_unreadable(&owner->grid)) {
            item->is_blank = true;
            item->is_kept = false;
            continue;
        }
        if (!runs.count || load >= TASK_PIXELS || item[-1].is_borrowed) {
            ARRAY_ADD(runs, (sprite_run){all, i, 0});
            load = 0;
        }
        ARRAY_LAST(runs)->count++;
        load += area_of(item);
    }
    parallel_for(NULL, runs.count, examine_task, runs.items);
}

static void add_originals(atlas *all, const sheet *owner, bool are_shown, word_array *originals) {
    for (uint32_t i = owner->first_sprite; i < end_of(owner); i++) {
        sprite *item = &all->sprites.items[i];
        if (!item->is_kept || (item->last_map != 0) != are_shown)
            continue;
        bool is_new;
        table_value *first = table_put(&all->originals, &item->hash, sizeof item->hash, &is_new);
        if (is_new || (are_shown && !all->sprites.items[first->number].last_map)) {
            first->number = i;
            ARRAY_ADD(*originals, i);
        }
        item->original = (uint32_t)first->number;
    }
}

/* Unused sprites go into large blocks, so one that a map shows never has one as its original. It
 * goes first, or if an earlier batch has an unused twin, it is stored as well. */
word_array find_originals(atlas *all, const word_array *sheets) {
    word_array originals = {0};
    for (size_t i = 0; i < sheets->count; i++)
        add_originals(all, &all->sheets.items[sheets->items[i]], true, &originals);
    for (size_t i = 0; i < sheets->count; i++)
        add_originals(all, &all->sheets.items[sheets->items[i]], false, &originals);
    return originals;
}

void match_dropped_sprites(atlas *all) {
    for (uint32_t i = 0; i < all->sprites.count; i++) {
        sprite *item = &all->sprites.items[i];
        if (item->is_kept || item->is_blank || item->is_borrowed)
            continue;
        const table_value *stored = table_get(&all->originals, &item->hash, sizeof item->hash);
        item->original = stored ? (uint32_t)stored->number : i;
    }
}
