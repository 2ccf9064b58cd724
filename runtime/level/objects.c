/* Objects and lists of them. A list is a run of OBJS, or a run of an index whose values lead there;
 * once the game has removed or spawned objects, the overlay corrects it. A tile's collision shapes
 * are objects too: their list carries the transform that places them. */
#include "internal.h"

#include <math.h>
#include <string.h>

/* ---- The accessor, which objects.h describes ---- */

static const tl_i_object_hooks *object_hooks(const tl_level *level) {
    return level->overlay ? level->overlay->object_hooks : NULL;
}

void tl_i_compiled_object(const tl_file *file, uint32_t index, tl_i_object_state *state) {
    state->record = *TL_RECORD(file, objects, index);
    state->origin = index;
    state->file = file;
    state->name = tl_i_string(file, state->record.name);
    state->class_name = tl_i_string(file, state->record.class_name);
    memset(&state->tint, UINT8_MAX, sizeof state->tint);
    state->stretch_x = state->stretch_y = 1;
    state->exists = index < TL_COUNT(file, objects);
    state->solid = true;
    state->solid_is_set = state->has_own_time = false;
    state->start = 0;
    state->props = NULL;
}

bool tl_i_object_is_changed(const tl_level *level, uint32_t index) {
    if (index >= TL_I_FIRST_SPAWNED)
        return true;
    const uint8_t *changed = level->overlay ? level->overlay->trees.changed : NULL;
    const uint32_t bit = index - level->map.objects.first;
    return changed && bit < level->map.objects.count && changed[bit / 8] >> bit % 8 & 1;
}

const tl_i_object_state *tl_i_object(const tl_level *level, uint32_t index,
                                     tl_i_object_state *scratch) {
    const tl_i_object_hooks *hooks = object_hooks(level);
    const tl_i_object_state *edited = hooks ? hooks->state(level, index) : NULL;
    if (edited)
        return edited;
    tl_i_compiled_object(level->file, index, scratch);
    return scratch;
}

uint32_t tl_i_object_index(const tl_level *level, uint32_t id) {
    tl_i_object_state scratch;
    if (id >= TL_I_FIRST_SPAWNED && tl_i_object(level, id, &scratch)->exists)
        return id;
    const uint32_t index = tl_i_look_up(level->file, level->map.object_ids, NULL, id) - 1;
    return index < TL_I_FIRST_SPAWNED && tl_i_object(level, index, &scratch)->exists ? index
                                                                                     : TL_I_NONE;
}

/* ---- From a state to what a game sees ---- */

/* A shape is projected and then turned about its position. Tiles and text stay upright. */
static tl_transform object_transform(const tl_object_record *record, const tl_transform *projection,
                                     const tl_transform *outer) {
    const tl_point position = tl_apply(projection, tl_i_point(record->x, record->y));
    tl_transform local = tl_i_make_transform(position, record->rotation, 1, 1);
    if (record->shape != TL_TEXT && record->shape != TL_TILE) {
        tl_transform slant = *projection;
        slant.x = slant.y = 0;
        local = tl_i_compose(&local, &slant);
    }
    return tl_i_compose(outer, &local);
}

static uint32_t object_authored_id(const tl_file *file, uint32_t index) {
    const tl_span all = {0, TL_COUNT(file, authored_ids)};
    const uint32_t key = tl_i_find_first(file, tl_i_section_authored_ids, all, NULL, index);
    return TL_RECORD(file, authored_ids, key)->value;
}

static tl_object object_none(void) {
    tl_object object;
    memset(&object, 0, sizeof object);
    object.name = object.class_name = object.template_path = "";
    return object;
}

/* The object must exist. `outer` leads from the pixels of its layer, or of its tile, to the world.
 */
static tl_object object_describe(const tl_level *level, uint32_t index,
                                 const tl_i_object_state *state, const tl_transform *projection,
                                 const tl_transform *outer) {
    const tl_object_record *record = &state->record;
    const tl_file *file = state->file;
    const tl_transform transform = object_transform(record, projection, outer);
    tl_props props = tl_i_props(file, record->properties);
    if (record->layer)
        props = tl_i_owned_props(level, index, props);
    tl_object object;
    object.shape = TL_I_ENUM(tl_shape, record->shape, TL_TILE);
    object.id = object.authored_id = record->id;
    if (record->flags & TL_OBJECT_RENUMBERED)
        object.authored_id = object_authored_id(file, index);
    object.name = state->name;
    object.class_name = state->class_name;
    object.props = props;
    object.layer = record->layer;
    object.x = record->x;
    object.y = record->y;
    object.width = record->width;
    object.height = record->height;
    object.rotation = record->rotation;
    object.opacity = record->opacity;
    object.visible = !(record->flags & TL_OBJECT_HIDDEN);
    object.gid = record->gid;
    object.transform = transform;
    object.position = tl_i_point(transform.x, transform.y);
    object.template_path = tl_i_string(file, record->template_path);
    object.inherited = record->inherited;
    object.tint = state->tint;
    object.solid = state->solid;
    object.level = level;
    object.file = file;
    object.index = index;
    object.first_detail = record->detail.first;
    object.detail_count = record->detail.count;
    object.stretch_x = state->stretch_x;
    object.stretch_y = state->stretch_y;
    return object;
}

static tl_transform object_projection(const tl_level *level) {
    const tl_i_grid grid = tl_i_grid_of(level, 0);
    return tl_i_object_projection(&grid);
}

static tl_object object_in_world(const tl_level *level, uint32_t index,
                                 const tl_transform *projection) {
    tl_i_object_state scratch;
    const tl_i_object_state *state = tl_i_object(level, index, &scratch);
    const tl_transform outer = tl_i_layer_to_world(level, state->record.layer);
    return state->exists ? object_describe(level, index, state, projection, &outer) : object_none();
}

tl_object tl_i_object_in_world(const tl_level *level, uint32_t index) {
    const tl_transform projection = object_projection(level);
    return object_in_world(level, index, &projection);
}

tl_object tl_i_object_in_pixels(const tl_level *level, uint32_t index,
                                const tl_i_object_state *state) {
    if (!state->exists)
        return object_none();
    const tl_transform projection = object_projection(level);
    return object_describe(level, index, state, &projection, &tl_i_identity_transform);
}

/* ---- Lists ---- */

static bool object_list_is_indexed(uint32_t kind) {
    return kind == TL_I_LIST_CLASS || kind == TL_I_LIST_NAME;
}

/* `span` is of its compiled members. `layer` or `text` says which others belong to it. */
static tl_objects object_list(const tl_level *level, tl_i_list_kind kind, tl_span span,
                              tl_layer layer, const char *text) {
    const tl_file *file = level->file;
    const bool indexed = object_list_is_indexed(kind);
    span = tl_i_span(file, indexed ? tl_i_section_keys : tl_i_section_objects, span);
    if (indexed && span.count) /* the caller's string may not last */
        text = tl_i_string(file, TL_RECORD(file, keys, span.first)->key);
    tl_objects list = {
        span.count, span.first, span.count, (uint32_t)kind,           layer,
        text,       file,       level,      object_projection(level), level->to_world};
    if (object_hooks(level))
        object_hooks(level)->recount(&list);
    return list;
}

static tl_objects object_list_by_text(const tl_level *level, tl_i_list_kind kind, tl_span keys,
                                      const char *text) {
    text = text ? text : "";
    return object_list(level, kind, tl_i_find(level->file, tl_i_section_keys, keys, text, 0), 0,
                       text);
}

uint32_t tl_i_compiled_member(const tl_objects *list, uint32_t position) {
    const uint32_t at = list->first + position;
    return object_list_is_indexed(list->kind) ? TL_RECORD(list->file, keys, at)->value - 1 : at;
}

tl_object tl_object_at(const tl_objects *objects, uint32_t index) {
    if (index >= objects->count)
        return object_none();
    const tl_level *level = objects->level;
    if (objects->kind == TL_I_LIST_SHAPES) {
        tl_i_object_state shape;
        tl_i_compiled_object(objects->file, objects->first + index, &shape);
        if (!shape.exists)
            return object_none();
        return object_describe(level, shape.origin, &shape, &objects->projection,
                               &objects->transform);
    }
    const tl_i_object_hooks *hooks = object_hooks(level);
    const uint32_t member =
        hooks ? hooks->member(objects, index) : tl_i_compiled_member(objects, index);
    return object_in_world(level, member, &objects->projection);
}

tl_object tl_object_with_id(const tl_level *level, uint32_t id) {
    return level ? tl_i_object_in_world(level, tl_i_object_index(level, id)) : object_none();
}

tl_objects tl_i_objects_named(const tl_level *level, const char *name) {
    return object_list_by_text(level, TL_I_LIST_NAME, level->map.object_names, name);
}

tl_object tl_object_named(const tl_level *level, const char *name) {
    if (!level || !name)
        return object_none();
    const tl_i_object_hooks *hooks = object_hooks(level);
    return tl_i_object_in_world(
        level, hooks ? hooks->first_named(level, name)
                     : tl_i_look_up(level->file, level->map.object_names, name, 0) - 1);
}

tl_object tl_prop_object(const tl_level *level, tl_props props, const char *name) {
    const double id = tl_prop_float(props, name, 0); /* a spawned object's is beyond an int */
    return tl_object_with_id(level, id > 0 && id <= UINT32_MAX ? (uint32_t)id : 0);
}

static tl_objects object_empty_list(void) {
    tl_objects none;
    memset(&none, 0, sizeof none);
    return none;
}

tl_objects tl_all_objects(const tl_level *level) {
    return level ? object_list(level, TL_I_LIST_ALL, level->map.objects, 0, NULL)
                 : object_empty_list();
}

static tl_span object_members(const tl_layer_record *layer) {
    const tl_span none = {0, 0};
    return layer->kind == TL_OBJECT_LAYER ? layer->items : none;
}

tl_objects tl_objects_in_layer(const tl_level *level, tl_layer layer) {
    if (!level)
        return object_empty_list();
    return object_list(level, TL_I_LIST_LAYER, object_members(tl_i_layer(level, layer)), layer,
                       NULL);
}

tl_objects tl_objects_of_class(const tl_level *level, const char *class_name) {
    if (!level)
        return object_empty_list();
    return object_list_by_text(level, TL_I_LIST_CLASS, level->map.object_classes, class_name);
}

tl_text tl_object_text(const tl_object *object) {
    tl_text text = {"", "", 0, {0, 0, 0, 0}, 0, TL_TEXT_START, TL_TEXT_START};
    if (object->shape != TL_TEXT)
        return text;
    const tl_file *file = object->file;
    const tl_text_record *record = TL_RECORD(file, texts, object->first_detail);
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

static const tl_layer_record *object_group_of(const tl_i_tile *tile) {
    return TL_RECORD(tile->file, layers, tile->record->group - 1);
}

tl_objects tl_i_shapes(const tl_level *level, const tl_i_tile *tile,
                       const tl_transform *transform) {
    const tl_span span = TL_SPAN(tile->file, objects, object_members(object_group_of(tile)));
    tl_objects shapes = {span.count, span.first, span.count, TL_I_LIST_SHAPES,        0,
                         NULL,       tile->file, level,      tl_i_identity_transform, *transform};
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
    return tl_i_describe_layer(tile->level, found.file, object_group_of(&found), 0);
}

static tl_objects object_place_shapes(const tl_level *level, tl_layer layer, const tl_i_tile *shown,
                                      const tl_transform *in_layer) {
    const tl_transform outer = tl_i_layer_to_world(level, layer);
    const tl_transform whole = tl_i_compose(&outer, in_layer);
    return tl_i_shapes(level, shown, &whole);
}

tl_objects tl_cell_shapes(const tl_level *level, tl_layer layer, int32_t x, int32_t y) {
    level = tl_i_level_or_empty(level);
    const uint32_t gid = tl_gid_at(level, layer, x, y);
    const tl_i_tile tile = tl_i_tile_of(level, gid), shown = tl_i_shown(level, &tile);
    const tl_i_grid grid = tl_i_grid_of(level, layer);
    const tl_transform place =
        tl_i_stand_tile(level, &shown, gid, tl_i_cell_box(&tile, tl_i_layer(level, layer)),
                        TL_ALIGN_BOTTOM_LEFT, tl_i_anchor(&grid, x, y), 0);
    return object_place_shapes(level, layer, &shown, &place);
}

tl_objects tl_object_shapes(const tl_object *object) {
    if (object->shape != TL_TILE)
        return object_empty_list();
    const tl_level *level = object->level;
    tl_i_object_state scratch;
    const tl_i_object_state *state = tl_i_object(level, object->index, &scratch);
    if (!state->exists)
        return object_empty_list();
    const tl_i_tile tile = tl_i_tile_of(level, state->record.gid);
    const tl_i_tile shown = tl_i_shown_since(level, &tile, state->start);
    const tl_transform place = tl_i_object_tile(level, &state->record, &shown);
    return object_place_shapes(level, object->layer, &shown, &place);
}
