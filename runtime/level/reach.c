/* Measures the boxes by which the trees of search.h know objects. */
#include "search.h"

static void reach_enclose_frame(const tl_level *level, const tl_object_record *record,
                                const tl_i_tile *shown, tl_box *bounds) {
    if (shown->width <= 0 || shown->height <= 0)
        return;
    const tl_transform place = tl_i_object_tile(level, record, shown);
    const tl_box picture = tl_i_picture_box(&place, shown->width, shown->height);
    tl_i_enclose_box(bounds, &picture);
    if (!shown->record->group)
        return;
    const tl_objects shapes = tl_i_shapes(level, shown, &place);
    for (uint32_t i = 0; i < shapes.count; i++) {
        const tl_object shape = tl_object_at(&shapes, i);
        const tl_box box = tl_object_bounds(&shape, TL_WORLD);
        tl_i_enclose_box(bounds, &box);
    }
}

static void reach_enclose_tile(const tl_level *level, const tl_object_record *record,
                               tl_box *bounds) {
    const tl_i_tile tile = tl_i_tile_of(level, record->gid);
    const tl_span frames = TL_SPAN(tile.file, frames, tile.record->frames);
    reach_enclose_frame(level, record, &tile, bounds);
    for (uint32_t i = 0; i < frames.count; i++) {
        const uint32_t id = TL_RECORD(tile.file, frames, frames.first + i)->id;
        const tl_i_tile frame = tl_i_tile_in(tile.file, &tile, id);
        reach_enclose_frame(level, record, &frame, bounds);
    }
}

static bool reach_is_upright_rectangle(const tl_object *object) {
    const tl_transform *to = &object->transform;
    return (object->shape == TL_RECTANGLE || object->shape == TL_TEXT ||
            object->shape == TL_TILE) &&
           object->width != 0 && object->height != 0 &&
           ((to->xy == 0 && to->yx == 0) || (to->xx == 0 && to->yy == 0));
}

bool tl_i_measure_object(const tl_level *level, const tl_i_object_state *state, tl_box *reach) {
    /* Measured at (0, 0), the result cannot depend on where the object was at the time. */
    tl_i_object_state at_zero = *state;
    at_zero.record.x = at_zero.record.y = 0;
    const tl_object object = tl_i_object_in_pixels(level, TL_I_NONE, &at_zero);
    const tl_box outline = tl_object_bounds(&object, TL_WORLD);
    tl_box all = outline;
    tl_i_enclose(&all, object.position);
    if (object.shape == TL_TILE)
        reach_enclose_tile(level, &at_zero.record, &all);
    reach->left = all.left - object.position.x;
    reach->top = all.top - object.position.y;
    reach->right = all.right - object.position.x;
    reach->bottom = all.bottom - object.position.y;
    const double excess = (outline.left - all.left) + (outline.top - all.top) +
                          (all.right - outline.right) + (all.bottom - outline.bottom);
    return excess < 1e-9 && reach_is_upright_rectangle(&object);
}

bool tl_i_compiled_object_box(const tl_level *level, uint32_t index, tl_i_tree_box *box) {
    tl_i_object_state state;
    tl_box reach;
    tl_i_compiled_object(level->file, index, &state);
    const bool fills = tl_i_measure_object(level, &state, &reach);
    *box = tl_i_tree_box_at(&reach, tl_i_project_object(level, &state.record));
    return fills;
}

bool tl_i_is_large_box(const tl_level *level, const tl_i_tree_box *box) {
    const float tiles = 16;
    return box->right - box->left > tiles * (float)level->map.tile_width ||
           box->bottom - box->top > tiles * (float)level->map.tile_height;
}

void tl_i_clear_tree_slot(tl_tree_record *parent, uint32_t slot) {
    const tl_i_tree_box none = TL_I_NO_TREE_BOX;
    tl_i_set_slot_box(parent, slot, none);
    parent->children[slot] = parent->ids[slot] = 0;
}
