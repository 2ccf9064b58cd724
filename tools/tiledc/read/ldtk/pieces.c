/* What LDtk draws off the grid: entities' pictures, backgrounds and shifted tiles. Cropping,
 * repeating and slicing all come down to rectangles of an image, each of which becomes a tile
 * object. */
#include "read/ldtk/ldtk.h"

#include <math.h>
#include <string.h>

#define SLIVER 1e-6 /* of a pixel: rounding error, not picture */

static const tl_box anywhere = {-4.0 * LDTK_SIZE_LIMIT, -4.0 * LDTK_SIZE_LIMIT,
                                4.0 * LDTK_SIZE_LIMIT, 4.0 * LDTK_SIZE_LIMIT};

static double end_of(interval span) {
    return span.start + span.length;
}

static void begin_axis(axis *along, int32_t image_length, double low, double high) {
    along->crop_limit = (interval){0, image_length ? image_length : UINT16_MAX};
    along->target_limit = (interval){low, high - low};
    along->stretches.count = 0;
}

void begin_mosaic(mosaic *picture, const ldtk_sheet *sheet, const node *owner, tl_box limit) {
    picture->sheet = sheet;
    picture->owner = owner;
    picture->opacity = 1;
    begin_axis(&picture->axes[0], sheet->image->width, limit.left, limit.right);
    begin_axis(&picture->axes[1], sheet->image->height, limit.top, limit.bottom);
}

/* Where a limit cuts through a pixel, that row or column is squeezed into what is left of it. */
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

/* Fills `target` with unscaled copies, of which one would begin at `phase`. */
static void add_copies(const ldtk_level *level, mosaic *picture, int which, interval crop,
                       interval target, double phase) {
    if (crop.length < 1 || target.length <= 0)
        return;
    double first = phase + floor((target.start - phase) / crop.length) * crop.length;
    uint32_t count = (uint32_t)ceil((end_of(target) - first) / crop.length);
    claim_cell_bytes(level->project->in->doc, picture->owner,
                     (uint64_t)count * 3 * sizeof(stretch));
    axis *along = &picture->axes[which];
    interval limit = along->target_limit;
    along->target_limit = target;
    for (uint32_t i = 0; i < count; i++)
        add_stretch(along, crop, (interval){first + i * crop.length, crop.length});
    along->target_limit = limit;
}

static uint32_t gid_of_piece(ldtk_level *level, const ldtk_sheet *sheet, tl_rect crop) {
    uint32_t whole = gid_in_sheet(sheet, crop);
    if (whole)
        return whole;
    if (!level->pieces.tileset) {
        level->pieces =
            (tileset_use){.first_gid = level->project->next_gid, .tileset = NEW(tileset)};
        *level->pieces.tileset = (tileset){.name = "ldtk.pieces",
                                           .flags = TL_TILESET_COLLECTION,
                                           .place = level->map->place,
                                           .grid_width = 1,
                                           .grid_height = 1};
    }
    tileset *set = level->pieces.tileset;
    const int64_t key[] = {(intptr_t)sheet->image, crop.x, crop.y, crop.width, crop.height};
    bool added;
    table_value *id = table_put(&level->piece_ids, key, sizeof key, &added);
    if (added) {
        id->number = set->tiles.count;
        ARRAY_ADD(set->tiles, (tile){.id = (uint32_t)id->number,
                                     .place = sheet->image->place,
                                     .probability = 1,
                                     .image = copy_bytes(sheet->image, sizeof(image)),
                                     .source = crop});
    }
    return level->pieces.first_gid + (uint32_t)id->number;
}

void add_pieces(ldtk_level *level, const mosaic *picture, layer *holder) {
    const axis *across = &picture->axes[0], *down = &picture->axes[1];
    uint32_t flips =
        (across->flipped ? TL_FLIP_HORIZONTAL : 0) | (down->flipped ? TL_FLIP_VERTICAL : 0);
    claim_cell_bytes(level->project->in->doc, picture->owner,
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
                               .gid = gid_of_piece(level, picture->sheet, crop) | flips});
        }
}

/* ---- Entities ---- */

/* Corners keep their size, and what lies between them repeats. */
static void add_slices(const ldtk_level *level, mosaic *picture, int which, interval crop,
                       interval target, const double borders[4]) {
    double before = fmax(borders[which ? 0 : 3], 0), after = fmax(borders[which ? 2 : 1], 0);
    axis *along = &picture->axes[which];
    add_stretch(along, (interval){crop.start, before}, (interval){target.start, before});
    add_copies(level, picture, which, (interval){crop.start + before, crop.length - before - after},
               (interval){target.start + before, target.length - before - after},
               target.start + before);
    add_stretch(along, (interval){end_of(crop) - after, after},
                (interval){end_of(target) - after, after});
}

static double scale_to_fit(ldtk_fit fit, const interval crop[2], const interval target[2],
                           int which) {
    double own = target[which].length / crop[which].length;
    double other = target[!which].length / crop[!which].length;
    return fit == FIT_STRETCH  ? own
           : fit == FIT_INSIDE ? fmin(own, other)
           : fit == FIT_COVER  ? fmax(own, other)
                               : 1;
}

void add_entity_picture(ldtk_level *level, const node *entity, const object *item, layer *holder) {
    node part = node_child(entity, "__tile");
    const ldtk_sheet *sheet = find_definition(level->project, LDTK_SHEET, &part, "tilesetUid");
    const ldtk_entity_kind *kind = find_definition(level->project, LDTK_ENTITY, entity, "defUid");
    const interval crop[] = {{node_size(&part, "x"), node_size(&part, "w")},
                             {node_size(&part, "y"), node_size(&part, "h")}};
    const interval target[] = {{item->x, item->width}, {item->y, item->height}};
    if (!sheet || !sheet->image || !kind || crop[0].length == 0 || crop[1].length == 0)
        return;
    double pivot[2] = {0};
    read_numbers(entity, "__pivot", pivot, 2);
    mosaic picture = {0};
    tl_box bounds = {item->x, item->y, item->x + item->width, item->y + item->height};
    begin_mosaic(&picture, sheet, entity, kind->fit == FIT_UNCROPPED ? anywhere : bounds);
    picture.opacity = kind->opacity;
    add_property(&picture.properties, "ldtk.entity", number_value(TL_TYPE_OBJECT, item->id));
    for (int i = 0; i < 2; i++) {
        double length = crop[i].length * scale_to_fit(kind->fit, crop, target, i);
        interval fitted = {target[i].start + pivot[i] * (target[i].length - length), length};
        if (kind->fit == FIT_NINE_SLICE)
            add_slices(level, &picture, i, crop[i], target[i], kind->borders);
        else if (kind->fit == FIT_REPEAT)
            add_copies(level, &picture, i, crop[i], target[i], target[i].start);
        else
            add_stretch(&picture.axes[i], crop[i], fitted);
    }
    add_pieces(level, &picture, holder);
}

/* ---- Backgrounds ---- */

void add_background(ldtk_level *level, const node *element, layer *holder) {
    ldtk_sheet sheet = {.image = read_ldtk_image(level->project, element, "bgRelPath")};
    if (!sheet.image)
        return;
    node fitting = node_child(element, "__bgPos");
    double area[4] = {0}, scale[2] = {1, 1}, corner[2] = {0};
    read_numbers(&fitting, "cropRect", area, 4);
    read_numbers(&fitting, "scale", scale, 2);
    read_numbers(&fitting, "topLeftPx", corner, 2);
    if (!fitting.handle)
        node_warn(element, "bgRelPath",
                  "LDtk could not read the background image, so it has no place");
    mosaic picture = {0};
    begin_mosaic(&picture, &sheet, element, (tl_box){0, 0, level->size.x, level->size.y});
    for (int i = 0; i < 2; i++) {
        interval crop = {area[i], area[i + 2]};
        if (!strcmp(node_peek(element, "bgPos"), "Repeat"))
            add_copies(level, &picture, i, crop, picture.axes[i].target_limit, corner[i]);
        else
            add_stretch(&picture.axes[i], crop, (interval){corner[i], crop.length * scale[i]});
    }
    add_pieces(level, &picture, holder);
}
