/* Objects and lists of them. A list is a run of OBJS, or a run of an index whose values lead there.
 * A tile's collision shapes are objects too: their list carries the transform that places them. */
#include "internal.h"

#include <math.h>
#include <string.h>

bool tl_i_object_visible(const tl_level *level, uint32_t index) {
    const uint32_t bit = index - level->map.objects.first;
    const bool toggled = level->overlay && level->overlay->toggled &&
                         bit < level->map.objects.count &&
                         level->overlay->toggled[bit / 8] >> bit % 8 & 1;
    return toggled == (bool)(TL_RECORD(level->file, objects, index)->flags & TL_OBJECT_HIDDEN);
}

static tl_objects object_list(const tl_level *level, tl_span span, bool indexed) {
    span = tl_i_span(level->file, indexed ? tl_i_section_keys : tl_i_section_objects, span);
    const tl_i_grid grid = tl_i_grid_of(level, 0);
    const tl_objects list = {
        span.count, span.first, indexed, level, tl_i_object_projection(&grid), level->to_world};
    return list;
}

/* A shape is projected and then turned about its position. Tiles and text stay upright. */
static tl_transform object_transform(const tl_objects *list, const tl_object_record *record) {
    const tl_point position = tl_apply(&list->projection, tl_i_point(record->x, record->y));
    tl_transform local = tl_i_make_transform(position, record->rotation, 1, 1);
    if (record->shape != TL_TEXT && record->shape != TL_TILE) {
        tl_transform slant = list->projection;
        slant.x = slant.y = 0;
        local = tl_i_compose(&local, &slant);
    }
    const tl_transform outer =
        record->layer ? tl_i_layer_to_world(list->level, record->layer) : list->transform;
    return tl_i_compose(&outer, &local);
}

static uint32_t object_authored_id(const tl_file *file, uint32_t index) {
    const tl_span all = {0, TL_COUNT(file, authored_ids)};
    const uint32_t key = tl_i_find_first(file, tl_i_section_authored_ids, all, NULL, index);
    return TL_RECORD(file, authored_ids, key)->value;
}

tl_object tl_object_at(const tl_objects *objects, uint32_t index) {
    tl_object object;
    memset(&object, 0, sizeof object);
    object.name = object.class_name = object.template_path = "";
    if (index >= objects->count)
        return object;
    const tl_file *file = objects->level->file;
    object.level = objects->level;
    object.index = objects->first + index;
    if (objects->indexed)
        object.index = TL_RECORD(file, keys, object.index)->value - 1;
    const tl_object_record *record = TL_RECORD(file, objects, object.index);
    object.shape = TL_I_ENUM(tl_shape, record->shape, TL_TILE);
    object.id = object.authored_id = record->id;
    if (record->flags & TL_OBJECT_RENUMBERED)
        object.authored_id = object_authored_id(file, object.index);
    object.name = tl_i_string(file, record->name);
    object.class_name = tl_i_string(file, record->class_name);
    object.props = tl_i_props(file, record->properties);
    object.layer = record->layer;
    object.x = record->x;
    object.y = record->y;
    object.width = record->width;
    object.height = record->height;
    object.rotation = record->rotation;
    object.opacity = record->opacity;
    object.visible = tl_i_object_visible(object.level, object.index);
    object.gid = record->gid;
    object.transform = object_transform(objects, record);
    object.position = tl_i_point(object.transform.x, object.transform.y);
    object.template_path = tl_i_string(file, record->template_path);
    object.inherited = record->inherited;
    return object;
}

static tl_object object_find(const tl_level *level, tl_span keys, const char *name, uint32_t id) {
    const tl_span found = {tl_i_find_first(level->file, tl_i_section_keys, keys, name, id), 1};
    const tl_objects list = object_list(level, found, true);
    return tl_object_at(&list, 0);
}

tl_object tl_object_with_id(const tl_level *level, uint32_t id) {
    return object_find(level, level->map.object_ids, NULL, id);
}

tl_object tl_object_named(const tl_level *level, const char *name) {
    return object_find(level, level->map.object_names, name, 0);
}

tl_object tl_prop_object(const tl_level *level, tl_props props, const char *name) {
    return tl_object_with_id(level, (uint32_t)tl_prop_int(props, name, 0));
}

tl_objects tl_all_objects(const tl_level *level) {
    return object_list(level, level->map.objects, false);
}

static tl_objects object_members(const tl_level *level, const tl_layer_record *layer) {
    const tl_span none = {0, 0};
    return object_list(level, layer->kind == TL_OBJECT_LAYER ? layer->items : none, false);
}

tl_objects tl_objects_in_layer(const tl_level *level, tl_layer layer) {
    return object_members(level, tl_i_layer(level, layer));
}

tl_objects tl_objects_of_class(const tl_level *level, const char *class_name) {
    return object_list(
        level, tl_i_find(level->file, tl_i_section_keys, level->map.object_classes, class_name, 0),
        true);
}

tl_text tl_object_text(const tl_object *object) {
    tl_text text = {"", "", 0, {0, 0, 0, 0}, 0, TL_TEXT_START, TL_TEXT_START};
    if (object->shape != TL_TEXT)
        return text;
    const tl_file *file = object->level->file;
    const tl_text_record *record =
        TL_RECORD(file, texts, TL_RECORD(file, objects, object->index)->detail.first);
    text.text = tl_i_string(file, record->text);
    text.font = tl_i_string(file, record->font);
    text.pixel_size = record->pixel_size;
    text.color = tl_i_color(record->color);
    text.style = record->style;
    text.horizontal = TL_I_ENUM(tl_text_align, record->horizontal, TL_TEXT_JUSTIFY);
    text.vertical = TL_I_ENUM(tl_text_align, record->vertical, TL_TEXT_END);
    return text;
}

/* ---- The collision shapes of tiles ---- */

static const tl_layer_record *object_group_of(const tl_level *level, const tl_i_tile *tile) {
    return TL_RECORD(level->file, layers,
                     tile->file == level->file ? tile->record->group - 1 : TL_I_NONE);
}

tl_objects tl_i_shapes(const tl_level *level, const tl_i_tile *tile,
                       const tl_transform *transform) {
    tl_objects shapes = object_members(level, object_group_of(level, tile));
    shapes.transform = *transform;
    shapes.projection = tl_i_identity_transform;
    if (tile->set->flags & TL_TILESET_ISOMETRIC_GRID) {
        /* They lie on one diamond of the tileset's grid, at the bottom of the image. */
        const double width = tile->set->grid_width, height = tile->set->grid_height;
        const double slope = width / height / 2;
        const tl_transform diamond = {
            slope, 0.5, -slope, 0.5, floor(width / 2), tile->height - height};
        shapes.projection = diamond;
    }
    return shapes;
}

tl_objects tl_tile_shapes(const tl_tile *tile) {
    const tl_i_tile found = tl_i_tile_numbered(tile->level, tile->tileset, tile->id);
    return tl_i_shapes(tile->level, &found, &tl_i_identity_transform);
}

tl_layer_info tl_tile_shape_layer(const tl_tile *tile) {
    const tl_i_tile found = tl_i_tile_numbered(tile->level, tile->tileset, tile->id);
    return tl_i_describe_layer(tile->level, object_group_of(tile->level, &found), 0);
}

static tl_objects object_place_shapes(const tl_level *level, tl_layer layer, const tl_i_tile *shown,
                                      const tl_transform *in_layer) {
    const tl_transform outer = tl_i_layer_to_world(level, layer);
    const tl_transform whole = tl_i_compose(&outer, in_layer);
    return tl_i_shapes(level, shown, &whole);
}

tl_objects tl_cell_shapes(const tl_level *level, tl_layer layer, int32_t x, int32_t y) {
    const uint32_t gid = tl_gid_at(level, layer, x, y);
    const tl_i_tile tile = tl_i_tile_of(level, gid), shown = tl_i_shown(level, &tile);
    const tl_i_grid grid = tl_i_grid_of(level, layer);
    const tl_transform place =
        tl_i_stand_tile(level, &shown, gid, tl_i_cell_box(&tile, tl_i_layer(level, layer)),
                        TL_ALIGN_BOTTOM_LEFT, tl_i_anchor(&grid, x, y), 0);
    return object_place_shapes(level, layer, &shown, &place);
}

tl_objects tl_object_shapes(const tl_object *object) {
    const tl_level *level = object->level;
    if (object->shape != TL_TILE) {
        tl_objects none;
        memset(&none, 0, sizeof none);
        return none;
    }
    const tl_i_tile tile = tl_i_tile_of(level, object->gid), shown = tl_i_shown(level, &tile);
    const tl_transform place =
        tl_i_object_tile(level, TL_RECORD(level->file, objects, object->index), &shown);
    return object_place_shapes(level, object->layer, &shown, &place);
}
