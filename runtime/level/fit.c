/* Where a tile's picture goes, in a cell or as an object. Drawing and collision both ask here.
 *
 * The answer is a transform from the picture's pixels, built in the order that Tiled uses:
 *
 *   1. Fit: scale the picture to a box, flip or turn it about the box's middle as the gid's flags
 *      say, and add the tileset's drawing offset.
 *   2. Align: move the box so that the point that the alignment names is at the origin.
 *   3. Stand: turn it about that point, and move it to the cell's anchor or the object's position.
 */
#include "internal.h"

static tl_point fit_scale(const tl_i_tile *shown, tl_point size) {
    tl_point scale = {size.x / shown->width, size.y / shown->height};
    if (shown->set->flags & TL_TILESET_KEEP_ASPECT)
        scale.x = scale.y = scale.x < scale.y ? scale.x : scale.y;
    return scale;
}

static tl_point fit_offset(const tl_i_tile *shown, tl_point scale) {
    const tl_point offset = {shown->set->offset_x * scale.x, shown->set->offset_y * scale.y};
    return offset;
}

tl_point tl_i_tile_offset(const tl_i_tile *shown, tl_point size) {
    if (shown->width <= 0 || shown->height <= 0)
        return tl_i_point(0, 0);
    return fit_offset(shown, fit_scale(shown, size));
}

tl_transform tl_i_fit_tile(const tl_level *level, const tl_i_tile *shown, uint32_t gid,
                           tl_point size) {
    const tl_point scale = fit_scale(shown, size);
    tl_point center = fit_offset(shown, scale);
    center.x += size.x / 2;
    center.y -= size.y / 2;
    bool mirror_x = gid & TL_FLIP_HORIZONTAL, mirror_y = gid & TL_FLIP_VERTICAL;
    double degrees = 0;
    if (level->map.orientation == TL_HEXAGONAL) {
        degrees = (gid & TL_FLIP_DIAGONAL ? 60 : 0) + (gid & TL_TURN_120 ? 120 : 0);
    } else if (gid & TL_FLIP_DIAGONAL) {
        /* A flip about the diagonal is a mirroring and a quarter turn, which swaps the other flips.
         */
        degrees = 90;
        mirror_x = gid & TL_FLIP_VERTICAL;
        mirror_y = !(gid & TL_FLIP_HORIZONTAL);
        /* A turned oblong keeps its bottom left corner. */
        center.x += (size.y - size.x) / 2;
        center.y += (size.y - size.x) / 2;
    }
    tl_transform fitted = tl_i_make_transform(center, degrees, mirror_x ? -scale.x : scale.x,
                                              mirror_y ? -scale.y : scale.y);
    tl_i_shift(&fitted, shown->width / -2.0, shown->height / -2.0);
    return fitted;
}

tl_point tl_i_cell_box(const tl_i_tile *tile, const tl_layer_record *layer) {
    return tile->set->flags & TL_TILESET_GRID_SIZED
               ? tl_i_point(layer->tile_width, layer->tile_height)
               : tl_i_point(tile->width, tile->height);
}

tl_point tl_i_align(const tl_level *level, const tl_i_tile *tile, tl_alignment alignment,
                    tl_point size) {
    /* By tl_alignment: where its point lies in the box, in half widths and half heights. */
    static const struct fit_halves {
        uint8_t across, down;
    } anchors[] = {{0, 0}, {0, 0}, {1, 0}, {2, 0}, {0, 1}, {1, 1}, {2, 1}, {0, 2}, {1, 2}, {2, 2}};
    if (alignment == TL_ALIGN_UNSPECIFIED)
        alignment = TL_I_ENUM(tl_alignment, tile->set->alignment, TL_ALIGN_BOTTOM_RIGHT);
    if (alignment == TL_ALIGN_UNSPECIFIED)
        alignment = level->map.orientation == TL_ISOMETRIC ? TL_ALIGN_BOTTOM : TL_ALIGN_BOTTOM_LEFT;
    const struct fit_halves anchor =
        anchors[TL_I_ENUM(tl_alignment, (uint32_t)alignment, TL_ALIGN_BOTTOM_RIGHT)];
    return tl_i_point(-size.x * anchor.across / 2, size.y * (2 - anchor.down) / 2);
}

tl_transform tl_i_stand_tile(const tl_level *level, const tl_i_tile *shown, uint32_t gid,
                             tl_point size, tl_alignment alignment, tl_point position,
                             double degrees) {
    const tl_point corner = tl_i_align(level, shown, alignment, size);
    const tl_transform fitted = tl_i_fit_tile(level, shown, gid, size);
    tl_transform standing = tl_i_make_transform(position, degrees, 1, 1);
    tl_i_shift(&standing, corner.x, corner.y);
    return tl_i_compose(&standing, &fitted);
}

tl_point tl_i_project_object(const tl_level *level, const tl_object_record *object) {
    const tl_i_grid grid = tl_i_grid_of(level, 0);
    const tl_transform projection = tl_i_object_projection(&grid);
    return tl_apply(&projection, tl_i_point(object->x, object->y));
}

tl_transform tl_i_object_tile(const tl_level *level, const tl_object_record *object,
                              const tl_i_tile *shown) {
    return tl_i_stand_tile(level, shown, object->gid, tl_i_point(object->width, object->height),
                           TL_ALIGN_UNSPECIFIED, tl_i_project_object(level, object),
                           object->rotation);
}

static bool fit_is_on_grid(const tl_transform *place) {
    return tl_i_keeps_pixel_shape(place) && place->x == floor(place->x) &&
           place->y == floor(place->y);
}

bool tl_i_measure_tile_object(const tl_level *level, const tl_object_record *object, tl_box *bounds,
                              uint16_t *layer_flags) {
    const tl_i_tile tile = tl_i_tile_of(level, object->gid);
    const tl_span frames = TL_SPAN(tile.file, frames, tile.record->frames);
    tl_box all = TL_I_NO_BOX;
    if (frames.count)
        *layer_flags &= (uint16_t)~TL_LAYER_STILL;
    /* A still tile is its own only frame. */
    for (uint32_t i = 0; i < frames.count || i == 0; i++) {
        const uint32_t id = TL_RECORD(tile.file, frames, frames.first + i)->id;
        const tl_i_tile shown = frames.count ? tl_i_tile_in(tile.file, &tile, id) : tile;
        if (!shown.art)
            continue;
        const tl_transform to_layer = tl_i_object_tile(level, object, &shown);
        const tl_box box = tl_i_picture_box(&to_layer, shown.width, shown.height);
        tl_i_enclose_box(&all, &box);
        if (!fit_is_on_grid(&to_layer))
            *layer_flags &= (uint16_t)~TL_LAYER_ON_GRID;
    }
    *bounds = all;
    return all.left < all.right;
}

static void fit_admit_frame(const tl_level *level, tl_layer_record *layer, uint32_t gid,
                            const tl_i_tile *shown, tl_point size) {
    if (shown->width <= 0 || shown->height <= 0)
        return;
    const tl_transform fitted = tl_i_fit_tile(level, shown, gid, size);
    const tl_box box = tl_i_picture_box(&fitted, shown->width, shown->height);
    const double width = layer->tile_width, height = layer->tile_height;
    const bool on_cell = level->map.orientation == TL_ORTHOGONAL && shown->width == width &&
                         shown->height == height && box.left == 0 && box.top == -height &&
                         box.right == width && box.bottom == 0;
    const bool is_sliced = shown->width > TL_SPRITE_MAX || shown->height > TL_SPRITE_MAX;
    if (shown->art && (!on_cell || is_sliced))
        layer->flags |= TL_LAYER_IRREGULAR;
    if (shown->art && !fit_is_on_grid(&fitted))
        layer->flags &= (uint16_t)~TL_LAYER_ON_GRID;
    const float left = (float)tl_i_floor(box.left), right = (float)-tl_i_floor(-box.right);
    const float top = (float)tl_i_floor(box.top), bottom = (float)-tl_i_floor(-box.bottom);
    float *reach = layer->reach;
    reach[0] = left < reach[0] ? left : reach[0];
    reach[1] = top < reach[1] ? top : reach[1];
    reach[2] = right > reach[2] ? right : reach[2];
    reach[3] = bottom > reach[3] ? bottom : reach[3];
}

void tl_i_admit_gid(const tl_level *level, tl_layer_record *layer, uint32_t gid) {
    const tl_i_tile tile = tl_i_tile_of(level, gid);
    const tl_point size = tl_i_cell_box(&tile, layer);
    const tl_span frames = TL_SPAN(tile.file, frames, tile.record->frames);
    if (frames.count)
        layer->flags |= TL_LAYER_ANIMATED;
    fit_admit_frame(level, layer, gid, &tile, size);
    for (uint32_t i = 0; i < frames.count; i++) {
        const uint32_t id = TL_RECORD(tile.file, frames, frames.first + i)->id;
        const tl_i_tile frame = tl_i_tile_in(tile.file, &tile, id);
        fit_admit_frame(level, layer, gid, &frame, size);
    }
}
