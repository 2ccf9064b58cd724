/* Pictures made of tile objects, for what LDtk draws off the grid.
 *
 * Cropping, repeating and nine-slice scaling all come down to a grid of rectangles of one image.
 * Each axis is cut into stretches by itself, and each pair of stretches is one tile object. A tile
 * of 16 pixels, repeated over 40 by 16:
 *
 *   x: pixels 0-16 at 0, 0-16 at 16, 0-8 at 32      y: pixels 0-16 at 0      3 objects
 */
#include "read/ldtk/parts.h"

#include <math.h>

#define SLIVER 1e-6 /* of a pixel: rounding error, not picture */

static void begin_axis(axis *along, int32_t image_length, double low, double high) {
    along->crop_limit = (interval){0, image_length ? image_length : UINT16_MAX};
    along->target_limit = (interval){low, high - low};
    along->stretches.count = 0;
}

void begin_mosaic(mosaic *picture, const ldtk_sheet *sheet, const node *owner, tl_box limit) {
    picture->sheet = sheet;
    picture->owner = owner;
    picture->opacity = 1;
    begin_axis(&picture->axes[AXIS_X], sheet->image->width, limit.left, limit.right);
    begin_axis(&picture->axes[AXIS_Y], sheet->image->height, limit.top, limit.bottom);
}

/* Clips the stretch to both limits. A crop is whole pixels, so where a limit cuts through one, that
 * row or column is squeezed into what is left of it. */
void add_stretch(axis *along, interval crop, interval target) {
    if (crop.length < SLIVER || target.length < SLIVER)
        return;
    double scale = target.length / crop.length;
    double before = fmax(along->target_limit.start - target.start, 0) / scale;
    double after = fmax(end_of(target) - end_of(along->target_limit), 0) / scale;
    double from = fmax(crop.start + (along->flipped ? after : before), along->crop_limit.start);
    double end = fmin(end_of(crop) - (along->flipped ? before : after), end_of(along->crop_limit));
    while (end - from > SLIVER) {
        double first = floor(from + SLIVER), last = floor(end + SLIVER);
        last = from - first > SLIVER || last == first ? first + 1 : last;
        double to = fmin(last, end);
        double offset = along->flipped ? end_of(crop) - to : from - crop.start;
        ARRAY_ADD(
            along->stretches,
            (stretch){{first, last - first}, {target.start + offset * scale, (to - from) * scale}});
        from = to;
    }
}

void add_copies(const ldtk_level *level, mosaic *picture, int which, interval crop, interval target,
                double phase) {
    if (crop.length < 1 || target.length <= 0)
        return;
    double first = phase + floor((target.start - phase) / crop.length) * crop.length;
    uint32_t count = (uint32_t)ceil((end_of(target) - first) / crop.length);
    claim_cell_bytes(level->project->in, picture->owner, (uint64_t)count * 3 * sizeof(stretch));
    axis *along = &picture->axes[which];
    interval limit = along->target_limit;
    along->target_limit = target;
    for (uint32_t i = 0; i < count; i++)
        add_stretch(along, crop, (interval){first + i * crop.length, crop.length});
    along->target_limit = limit;
}

/* A whole tile of the sheet has its own gid. Any other crop becomes a tile of the level's own. */
static uint32_t gid_of_crop(ldtk_level *level, const ldtk_sheet *sheet, tl_rect crop) {
    uint32_t whole = gid_in_sheet(sheet, crop);
    if (whole)
        return whole;
    if (!level->crops.tileset) {
        level->crops =
            (tileset_use){.first_gid = level->project->next_gid, .tileset = NEW(tileset)};
        *level->crops.tileset = (tileset){.name = "ldtk.pieces",
                                          .flags = TL_TILESET_COLLECTION,
                                          .place = level->map->place,
                                          .grid_width = 1,
                                          .grid_height = 1};
    }
    tileset *set = level->crops.tileset;
    const int64_t key[] = {(intptr_t)sheet->image, crop.x, crop.y, crop.width, crop.height};
    bool added;
    table_value *id = table_put(&level->crop_ids, key, sizeof key, &added);
    if (added) {
        id->number = set->tiles.count;
        ARRAY_ADD(set->tiles, (tile){.id = (uint32_t)id->number,
                                     .place = sheet->image->place,
                                     .probability = 1,
                                     .image = copy_bytes(sheet->image, sizeof(image)),
                                     .source = crop});
    }
    return level->crops.first_gid + (uint32_t)id->number;
}

void add_mosaic(ldtk_level *level, const mosaic *picture, layer *holder) {
    const axis *across = &picture->axes[AXIS_X], *down = &picture->axes[AXIS_Y];
    uint32_t flips =
        (across->flipped ? TL_FLIP_HORIZONTAL : 0) | (down->flipped ? TL_FLIP_VERTICAL : 0);
    claim_cell_bytes(level->project->in, picture->owner,
                     (uint64_t)across->stretches.count * down->stretches.count * 2 *
                         sizeof(object));
    for (size_t row = 0; row < down->stretches.count; row++)
        for (size_t column = 0; column < across->stretches.count; column++) {
            stretch x = across->stretches.items[column], y = down->stretches.items[row];
            tl_rect crop = {(int32_t)x.crop.start, (int32_t)y.crop.start, (int32_t)x.crop.length,
                            (int32_t)y.crop.length};
            ARRAY_ADD(holder->objects,
                      (object){.id = ++level->last_object_id,
                               .properties = picture->properties,
                               .place = holder->place,
                               .shape = TL_TILE,
                               .x = x.target.start,
                               .y = end_of(y.target),
                               .width = x.target.length,
                               .height = y.target.length,
                               .opacity = picture->opacity,
                               .gid = gid_of_crop(level, picture->sheet, crop) | flips});
        }
}
