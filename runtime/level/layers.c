/* Layers, and what they take from their groups. Opacity, tint and parallax multiply up the chain of
 * parents, and offsets add. A parent's number is always lower than its member's, so the chain ends.
 */
#include "internal.h"

#include <string.h>

const tl_layer_record *tl_i_layer(const tl_level *level, tl_layer layer) {
    if (layer - 1 >= level->layer_count)
        return (const tl_layer_record *)tl_i_zeros;
    if (level->overlay)
        return &level->overlay->layers[layer - 1].record;
    return TL_HOT_RECORD(level->file, layers, level->map.layers.first + layer - 1);
}

static uint8_t layer_scale_channel(uint8_t a, uint8_t b) {
    return (uint8_t)((a * b + 127) / 255);
}

tl_color tl_i_multiply(tl_color a, tl_color b) {
    const tl_color product = {layer_scale_channel(a.r, b.r), layer_scale_channel(a.g, b.g),
                              layer_scale_channel(a.b, b.b), layer_scale_channel(a.a, b.a)};
    return product;
}

static tl_appearance layer_own(const tl_layer_record *record) {
    const tl_appearance own = {
        !(record->flags & TL_LAYER_HIDDEN),
        record->opacity,
        tl_i_color(record->flags & TL_LAYER_HAS_TINT ? record->tint : 0xFFFFFFFFu),
        {record->offset_x, record->offset_y},
        {record->parallax_x, record->parallax_y}};
    return own;
}

static void layer_override(tl_appearance *own, tl_layer layer, const tl_view *view) {
    for (uint32_t i = 0; i < view->override_count; i++) {
        const tl_override *change = &view->overrides[i];
        const uint32_t fields = change->layer == layer ? change->fields : 0;
        if (fields & TL_OVERRIDE_VISIBLE)
            own->visible = change->visible;
        if (fields & TL_OVERRIDE_OPACITY)
            own->opacity = change->opacity;
        if (fields & TL_OVERRIDE_PARALLAX)
            own->parallax = change->parallax;
        if (fields & TL_OVERRIDE_OFFSET)
            own->offset = change->offset;
        if (fields & TL_OVERRIDE_TINT)
            own->tint = change->tint;
    }
}

tl_appearance tl_i_appearance(const tl_level *level, tl_layer layer, const tl_view *view) {
    tl_appearance all = {true, 1, {255, 255, 255, 255}, {0, 0}, {1, 1}};
    while (layer - 1 < level->layer_count) {
        const tl_layer_record *record = tl_i_layer(level, layer);
        tl_appearance own = layer_own(record);
        if (view)
            layer_override(&own, layer, view);
        all.visible = all.visible && own.visible;
        all.opacity *= own.opacity;
        all.tint = tl_i_multiply(all.tint, own.tint);
        all.offset.x += own.offset.x;
        all.offset.y += own.offset.y;
        all.parallax.x *= own.parallax.x;
        all.parallax.y *= own.parallax.y;
        layer = record->parent < layer ? record->parent : 0;
    }
    return all;
}

static int32_t layer_clamp(int32_t value, int32_t low) {
    return tl_i_clamp(value, low, TL_CELL_LIMIT + 1);
}

tl_rect tl_i_layer_cells(const tl_layer_record *record) {
    const int32_t x = layer_clamp(record->left, -TL_CELL_LIMIT);
    const int32_t y = layer_clamp(record->top, -TL_CELL_LIMIT);
    const tl_rect cells = {x, y, layer_clamp(record->right, x) - x,
                           layer_clamp(record->bottom, y) - y};
    return cells;
}

tl_layer_info tl_i_describe_layer(const tl_level *level, const tl_file *file,
                                  const tl_layer_record *record, tl_layer layer) {
    const bool in_map = layer - 1 < level->layer_count;
    const char *added = in_map && level->overlay ? level->overlay->layers[layer - 1].name : NULL;
    tl_layer_info info;
    info.kind = TL_I_ENUM(tl_layer_kind, record->kind, TL_GROUP_LAYER);
    info.id = record->id;
    info.name = added ? added : tl_i_string(file, record->name);
    info.path = added ? added : tl_i_string(file, record->path);
    info.class_name = tl_i_string(file, record->class_name);
    info.props = tl_i_props(file, record->properties);
    if (in_map)
        info.props = tl_i_owned_props(level, TL_I_MAP_OWNER + layer, info.props);
    info.parent = record->parent < layer ? record->parent : 0;
    info.descendants =
        in_map && record->descendants <= level->layer_count - layer ? record->descendants : 0;
    info.own = layer_own(record);
    info.effective = in_map ? tl_i_appearance(level, layer, NULL) : info.own;
    info.blend = TL_I_ENUM(tl_blend, record->blend, TL_BLEND_EXCLUSION);
    info.has_tint = record->flags & TL_LAYER_HAS_TINT;
    info.locked = record->flags & TL_LAYER_LOCKED;
    info.drawn = !(record->flags & TL_LAYER_NO_DRAW);
    info.y_sort = record->flags & TL_LAYER_Y_SORT;
    info.shift.x = record->x;
    info.shift.y = record->y;
    info.tile_width = record->tile_width;
    info.tile_height = record->tile_height;
    info.cells = tl_i_layer_cells(record);
    info.index_order = record->flags & TL_LAYER_INDEX_ORDER;
    info.has_color = record->flags & TL_LAYER_HAS_COLOR;
    info.color = tl_i_color(record->color);
    info.image = tl_i_image(file, record->image);
    info.repeat_x = record->flags & TL_LAYER_REPEAT_X;
    info.repeat_y = record->flags & TL_LAYER_REPEAT_Y;
    return info;
}

uint32_t tl_layer_count(const tl_level *level) {
    if (!level)
        return 0;
    return level->layer_count;
}

tl_layer_info tl_layer_get(const tl_level *level, tl_layer layer) {
    level = tl_i_level_or_empty(level);
    return tl_i_describe_layer(level, level->file, tl_i_layer(level, layer), layer);
}

/* The layers that the game added are in no index. */
static tl_layer layer_find(const tl_level *level, tl_span keys, const char *name, uint32_t id) {
    const tl_layer found = tl_i_look_up(level->file, keys, name, id);
    if (found - 1 < level->map.layers.count)
        return found;
    for (uint32_t i = level->map.layers.count; i < level->layer_count; i++) {
        const tl_i_edited_layer *added = &level->overlay->layers[i];
        if (name ? added->name && strcmp(added->name, name) == 0 : id && added->record.id == id)
            return i + 1;
    }
    return 0;
}

tl_layer tl_layer_with_id(const tl_level *level, uint32_t id) {
    if (!level)
        return 0;
    return layer_find(level, level->map.layer_ids, NULL, id);
}

tl_layer tl_layer_named(const tl_level *level, const char *name) {
    if (!level)
        return 0;
    return layer_find(level, level->map.layer_names, name, 0);
}
