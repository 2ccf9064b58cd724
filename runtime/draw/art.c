/* Turns a picture's art word into quads. An art word (format/records.h) names either one sprite, by
 * its block and its slot there, or a list of them: the slices of a picture too large for a block.
 */
#include "../level/base.h"
#include "internal.h"

bool tl_i_locate_sprite(const tl_file *file, uint32_t art, tl_quad *quad) {
    const uint32_t index = (art & TL_ART_BLOCK) >> TL_ART_BLOCK_SHIFT, slot = art & TL_ART_SLOT;
    uint32_t own_index = index;
    const tl_file *holder = tl_i_block_holder(file, &own_index);
    const tl_block_record *block = TL_HOT_RECORD(holder, blocks, own_index);
    if ((art & TL_ART_KIND) != TL_ART_SPRITE || slot >= block->count || block->columns == 0 ||
        block->page >= TL_COUNT(holder, pages))
        return false;
    /* Each sprite lies inside a gutter of one pixel. */
    quad->x = (uint16_t)(block->x + slot % block->columns * (block->width + 2u) + 1);
    quad->y = (uint16_t)(block->y + slot / block->columns * (block->height + 2u) + 1);
    quad->width = block->width;
    quad->height = block->height;
    quad->page = holder->first_page + block->page;
    quad->block = index;
    return true;
}

bool tl_i_prepare_quad(const tl_i_scene *scene, uint32_t art, tl_quad *quad) {
    quad->color = scene->color;
    quad->blend = scene->blend;
    quad->opaque = (art & TL_ART_OPAQUE) && quad->color.a == 255 && quad->blend == TL_BLEND_NORMAL;
    quad->layer = scene->layer;
    quad->gid = scene->gid;
    quad->cell = scene->cell;
    quad->object = scene->object;
    return tl_i_locate_sprite(scene->level->file, art, quad);
}

/* Neighbours reach the same corner by the same sums, so they leave no gap. */
void tl_i_emit_quad(const tl_i_scene *scene, tl_i_sink *sink, tl_quad *quad,
                    const tl_point corners[4], tl_point anchor, double depth) {
    const tl_transform *to_screen = &scene->to_screen;
    for (uint32_t i = 0; i < 4; i++) {
        const double x = anchor.x + corners[i].x, y = anchor.y + corners[i].y;
        quad->corners[i].x = (float)(to_screen->xx * x + to_screen->xy * y + to_screen->x);
        quad->corners[i].y = (float)(to_screen->yx * x + to_screen->yy * y + to_screen->y);
    }
    quad->depth = depth;
    quad->order = sink->count++;
    sink->emit(quad, sink->user);
}

/* Emits a sprite if it is in view. `part` is its place in the picture. A slice also holds a
 * `border` of its neighbours' pixels, which is there for filtering and is not drawn. */
static void art_emit(const tl_i_scene *scene, tl_i_sink *sink, uint32_t art, const tl_box *part,
                     uint16_t border, const tl_transform *place, double depth) {
    tl_quad quad;
    if (!tl_i_prepare_quad(scene, art, &quad))
        return;
    quad.x = (uint16_t)(quad.x + border);
    quad.y = (uint16_t)(quad.y + border);
    quad.width = (uint16_t)(quad.width - 2 * border);
    quad.height = (uint16_t)(quad.height - 2 * border);
    const tl_point origin = {0, 0};
    tl_point corners[4];
    const tl_box bounds = tl_i_apply_corners(place, part, corners);
    if (tl_i_overlap(&bounds, &scene->visible))
        tl_i_emit_quad(scene, sink, &quad, corners, origin, depth);
}

/* Emits the slices in view. Their art words are listed by row. */
static void art_emit_slices(const tl_i_scene *scene, tl_i_sink *sink, tl_i_slice_list list,
                            int32_t width, int32_t height, const tl_transform *place,
                            double depth) {
    const tl_rect all = {0, 0, (width - 1) / TL_SLICE_SIZE + 1, (height - 1) / TL_SLICE_SIZE + 1};
    if (list.first + (int64_t)all.width * all.height > TL_COUNT(list.file, lists))
        return;
    const tl_transform to_picture = tl_i_invert(place);
    const tl_box seen = tl_i_apply_box(&to_picture, &scene->visible);
    const tl_rect slices = tl_i_intersect(tl_i_squares_under(&seen, TL_SLICE_SIZE), all);
    for (int32_t y = slices.y; y < slices.y + slices.height; y++) {
        for (int32_t x = slices.x; x < slices.x + slices.width; x++) {
            const tl_rect slice = {x, y, 1, 1};
            tl_box part = tl_i_box_of_squares(slice, TL_SLICE_SIZE, 0);
            part.right = part.right < width ? part.right : width;
            part.bottom = part.bottom < height ? part.bottom : height;
            const uint32_t index = list.first + (uint32_t)(y * all.width + x);
            const uint32_t art = tl_i_art(list.file, *TL_RECORD(list.file, lists, index));
            art_emit(scene, sink, art, &part, 1, place, depth);
        }
    }
}

void tl_i_draw_art(const tl_i_scene *scene, tl_i_sink *sink, uint32_t art, int32_t width,
                   int32_t height, const tl_transform *place, double depth) {
    const tl_box whole = {0, 0, (double)width, (double)height};
    if (width <= 0 || height <= 0)
        return;
    if ((art & TL_ART_KIND) == TL_ART_SLICES)
        art_emit_slices(scene, sink, tl_i_slices_of(scene->level->file, art), width, height, place,
                        depth);
    else
        art_emit(scene, sink, art, &whole, 0, place, depth);
}
