/* Gives objects what their templates, tiles and classes hold. From weakest to strongest, properties
 * come from the class's defaults, the tile, the template, the object itself, and --set. */
#include "resolve/resolver.h"

/* Takes the fields that the instance does not give itself. */
static void take_fields(object *instance, const object *base) {
    const unsigned not_given = ~(unsigned)instance->given;
    if (not_given & TL_FIELD_NAME)
        instance->name = base->name;
    if (not_given & TL_FIELD_CLASS)
        instance->class_name = base->class_name;
    if (not_given & TL_FIELD_SIZE) {
        instance->width = base->width;
        instance->height = base->height;
    }
    if (not_given & TL_FIELD_ROTATION)
        instance->rotation = base->rotation;
    if (not_given & TL_FIELD_OPACITY)
        instance->opacity = base->opacity;
    if (not_given & TL_FIELD_VISIBLE)
        instance->hidden = base->hidden;
    if (not_given & TL_FIELD_GID) {
        instance->gid = base->gid;
        instance->tileset = base->tileset;
        instance->tile_id = base->tile_id;
    }
    if (not_given & TL_FIELD_SHAPE) {
        instance->shape = base->shape;
        instance->points = base->points;
    }
    if (not_given & TL_FIELD_TEXT)
        instance->text = base->text;
    unsigned offered = base->given | base->inherited;
    if (base->width != 0 || base->height != 0)
        offered |= TL_FIELD_SIZE;
    instance->inherited = (uint16_t)(not_given & offered);
}

/* The instance's template, with whatever templates that has in turn. Its properties are its own
 * and theirs, with no tile's or class's. */
static const object *resolved_template(resolver *work, const object *instance) {
    const object *prototype = instance->prototype;
    const table_value *known = table_get(&work->templates, &prototype, sizeof prototype);
    if (known)
        return known->pointer;
    object *copy = copy_bytes(prototype, sizeof *copy);
    copy->properties = with_origin(&copy->properties, TL_ORIGIN_TEMPLATE, instance->template_path);
    complete_values(work, &copy->properties);
    if (prototype->prototype) {
        const object *base = resolved_template(work, prototype);
        take_fields(copy, base);
        copy->properties = inherit(work, &base->properties, &copy->properties);
    }
    table_put(&work->templates, &prototype, sizeof prototype, NULL)->pointer = copy;
    return copy;
}

/* As in Tiled, the defaults of the tile's class reach an object only as those of its own class. */
static properties tile_properties(const tileset *set, const tile *own_tile) {
    properties own = {0};
    for (size_t i = 0; i < own_tile->properties.count; i++)
        if (own_tile->properties.items[i].origin != TL_ORIGIN_CLASS)
            ARRAY_ADD(own, own_tile->properties.items[i]);
    return with_origin(&own, TL_ORIGIN_TILE, tile_label(set, own_tile->id));
}

/* Objects of one class, tile and template share what they inherit. */
static const properties *base_of(resolver *work, const object *target, const tile *own_tile,
                                 const object *template) {
    const properties *defaults = class_defaults(work, target->class_name, USE_OBJECT);
    if (!own_tile && !template)
        return defaults;
    const void *key[] = {defaults, own_tile, template};
    table_value *known = table_put(&work->bases, key, sizeof key, NULL);
    if (!known->pointer) {
        properties set = own_tile ? tile_properties(target->tileset, own_tile) : (properties){0};
        set = inherit(work, defaults, &set);
        if (template)
            set = inherit(work, &set, &template->properties);
        measure_set(work, set);
        known->pointer = copy_bytes(&set, sizeof set);
    }
    return known->pointer;
}

static void find_own_tile(const map *owner, object *target) {
    const tileset_use *use = find_tileset(owner, target->gid & TL_GID_MASK);
    if (use) {
        target->tileset = use->tileset;
        target->tile_id = (target->gid & TL_GID_MASK) - use->first_gid;
    }
}

/* Leaves only the detail that the shape has. A collision shape, with no map, is never a tile. */
static void settle_shape(const map *owner, object *target) {
    if (!owner) {
        target->gid = target->tile_id = 0;
        target->tileset = NULL;
        target->inherited &= (uint16_t)~TL_FIELD_GID;
    }
    if (target->tileset || target->gid & TL_GID_MASK)
        target->shape = TL_TILE;
    if (target->shape != TL_TEXT)
        target->text = NULL;
    if (target->shape != TL_POLYGON && target->shape != TL_POLYLINE)
        target->points.count = 0;
}

static bool may_collide(const map *owner, const layer *group, const object *target) {
    if (!owner || find_setting(&target->properties, "collision"))
        return true;
    while (!find_setting(&group->properties, "collision")) {
        if (!group->parent)
            return false;
        group = &owner->layers.items[group->parent - 1];
    }
    return true;
}

/* An inherited name or class is stored once, but sorted into an index for each object. A template's
 * outline is stored once too, unless each instance becomes a collider. */
static void count_inherited_fields(resolver *work, const map *owner, const layer *group,
                                   const object *target) {
    if (target->inherited & TL_FIELD_NAME)
        count_copied_bytes(work, text_bytes(target->name));
    if (target->inherited & TL_FIELD_CLASS)
        count_copied_bytes(work, text_bytes(target->class_name));
    if (target->inherited & TL_FIELD_SHAPE && target->points.count &&
        may_collide(owner, group, target))
        count_copied_bytes(work, target->points.count * sizeof(tl_point_record));
}

/* An object has an `owner`, and a tile's shape has `tile_of_shape`. */
static void resolve_object(resolver *work, const map *owner, const layer *group, object *target,
                           const rule_subject *tile_of_shape) {
    work->place = target->place;
    const object *template = target->prototype ? resolved_template(work, target) : NULL;
    if (owner && target->gid && !target->tileset)
        find_own_tile(owner, target);
    if (template)
        take_fields(target, template);
    settle_shape(owner, target);

    const tile *own_tile = target->tileset ? find_tile(target->tileset, target->tile_id) : NULL;
    if (!target->class_name && own_tile && own_tile->class_name) {
        target->class_name = own_tile->class_name;
        target->inherited |= TL_FIELD_CLASS | TL_FIELD_TILE_CLASS;
    }
    apply_attribute_rules(work, object_subject(target, tile_of_shape), target);
    complete_values(work, &target->properties);
    target->properties =
        inherit(work, base_of(work, target, own_tile, template), &target->properties);
    apply_property_rules(work, object_subject(target, tile_of_shape), &target->properties);
    count_inherited_fields(work, owner, group, target);
}

void resolve_objects(resolver *work, const map *owner, layer *group) {
    for (size_t i = 0; i < group->objects.count; i++)
        resolve_object(work, owner, group, &group->objects.items[i], NULL);
}

void resolve_template_input(resolver *work, object *instance) {
    const map no_tilesets = {0};
    const layer no_properties = {0};
    resolve_object(work, &no_tilesets, &no_properties, instance, NULL);
}

void resolve_shapes(resolver *work, const tileset *set, const tile *owner) {
    const rule_subject subject = tile_subject(work, set, owner);
    for (size_t i = 0; i < owner->shapes->objects.count; i++)
        resolve_object(work, NULL, owner->shapes, &owner->shapes->objects.items[i], &subject);
}
