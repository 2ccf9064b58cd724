/* --dump: walks a level through the runtime's public calls, and prints an indented line for each
 * tileset, layer, object and property. Only the templates, which no call lists, are read directly.
 */
#include "dump/summary.h"

#include "dump/bounds.h"
#include "dump/spelling.h"
#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/printable.h"

#include "shared.h"
#include "tiledc/terrain.h"

#include <inttypes.h>
#include <string.h>

typedef struct summary {
    const tl_level *level;
    FILE *stream;
} summary;

static void begin_entry(const summary *out, unsigned depth) {
    if (ferror(out->stream))
        abandon();
    fprintf(out->stream, "%*s", 2 * (int)depth, "");
}

/* Prints `before`, the text in quotes and `after`, unless the text is empty. */
static void print_quoted(const summary *out, const char *before, const char *text,
                         const char *after) {
    if (*text)
        fprintf(out->stream, "%s\"%s\"%s", before, printable(text), after);
}

static void print_if(const summary *out, bool condition, const char *remark) {
    if (condition)
        fprintf(out->stream, ", %s", remark);
}

static void print_count(const summary *out, uint64_t count, const char *noun) {
    fprintf(out->stream, ", %" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static void print_pair(const summary *out, const char *label, double x, double y) {
    fprintf(out->stream, ", %s %s,%s", label, spell_float(x).text, spell_float(y).text);
}

static void print_image(const summary *out, const tl_image *image) {
    print_quoted(out, ", image ", image->path, "");
    print_if(out, !*image->path && image->width, "embedded image");
    if (image->width)
        fprintf(out->stream, " %dx%d", image->width, image->height);
}

/* ---- Properties ---- */

static void print_value(const summary *out, const tl_property *value) {
    const tl_type type = value->type;
    if (type == TL_TYPE_BOOL)
        fputs(value->number != 0 ? " = true" : " = false", out->stream);
    else if (type == TL_TYPE_COLOR)
        fprintf(out->stream, " = %s", value->has_color ? spell_argb(value->color).text : "unset");
    else if (type == TL_TYPE_STRING || type == TL_TYPE_FILE)
        fprintf(out->stream, " = \"%s\"", printable(value->text));
    else if (type != TL_TYPE_CLASS && type != TL_TYPE_LIST)
        fprintf(out->stream, " = %s", spell_double(value->number).text);
    if (type == TL_TYPE_INT)
        print_quoted(out, " ", value->text, "");
    print_quoted(out, ", written ", value->authored_path, "");
}

static void print_origin(const summary *out, const tl_property *value) {
    static const char *const origins[] = {
        [TL_ORIGIN_TEMPLATE] = "template",
        [TL_ORIGIN_TILE] = "tile",
        [TL_ORIGIN_CLASS] = "class",
        [TL_ORIGIN_COMMAND_LINE] = "--set",
    };
    if (value->origin == TL_ORIGIN_AUTHORED || (size_t)value->origin >= LENGTH(origins))
        return;
    fprintf(out->stream, " (from %s", origins[value->origin]);
    print_quoted(out, " ", value->source, "");
    fputc(')', out->stream);
}

static void print_properties(const summary *out, unsigned depth, tl_props props) {
    for (uint32_t i = 0; i < props.count; i++) {
        const tl_property value = tl_prop_at(props, i);
        begin_entry(out, depth);
        if (*value.name)
            fprintf(out->stream, ".%s", printable(value.name));
        else
            fprintf(out->stream, "[%u]", i);
        fprintf(out->stream, ": %s",
                *value.custom_type ? printable(value.custom_type) : spell_type(value.type));
        print_value(out, &value);
        print_origin(out, &value);
        fputc('\n', out->stream);
        print_properties(out, depth + 1, value.members);
    }
}

static void end_entry(const summary *out, unsigned depth, const char *class_name, tl_props props) {
    print_quoted(out, ", class ", class_name, "");
    fputc('\n', out->stream);
    for (uint32_t i = 0; i < props.count; i++)
        check_members(tl_prop_at(props, i).members);
    print_properties(out, depth + 1, props);
}

/* ---- Tilesets ---- */

static void print_tile(const summary *out, const tl_tile *tile) {
    const uint32_t shapes = tl_tile_shapes(tile).count;
    if (!*tile->class_name && !tile->props.count && !tile->frame_count && !shapes)
        return;
    begin_entry(out, 2);
    fprintf(out->stream, "tile %u", tile->id);
    if (tile->frame_count)
        print_count(out, tile->frame_count, "frame");
    if (shapes)
        print_count(out, shapes, "shape");
    end_entry(out, 2, tile->class_name, tile->props);
}

static void print_wang_set(const summary *out, const tl_wang_set *set) {
    begin_entry(out, 2);
    fprintf(out->stream, "wangset \"%s\": %s", printable(set->name), spell_wang_type(set->type));
    print_count(out, set->color_count, "colour");
    print_count(out, set->tile_count, "tile");
    end_entry(out, 2, set->class_name, set->props);
}

static void print_tileset(const summary *out, const tl_tileset *set) {
    check_tiles(set);
    begin_entry(out, 1);
    fprintf(out->stream, "tileset \"%s\": first gid %u", printable(set->name), set->first_gid);
    print_count(out, set->tile_count, "tile");
    if (!set->collection)
        fprintf(out->stream, " of %dx%d", set->tile_width, set->tile_height);
    print_if(out, set->collection, "collection");
    print_quoted(out, ", file ", set->path, "");
    print_image(out, &set->image);
    print_if(out, !set->drawn, "not drawn");
    end_entry(out, 1, set->class_name, set->props);
    for (uint32_t i = 0; i < set->tile_count; i++) {
        const tl_tile tile = tl_tile_at(out->level, set->number, i);
        print_tile(out, &tile);
    }
    for (uint32_t i = 0; i < set->wang_set_count; i++) {
        const tl_wang_set wang_set = tl_wang_set_at(out->level, set->number, i);
        print_wang_set(out, &wang_set);
    }
}

/* ---- Layers ---- */

static void print_inherited_fields(const summary *out, uint32_t inherited) {
    static const struct {
        tl_field field;
        const char *name;
    } fields[] = {{TL_FIELD_NAME, "name"},       {TL_FIELD_CLASS, "class"},
                  {TL_FIELD_SIZE, "size"},       {TL_FIELD_ROTATION, "rotation"},
                  {TL_FIELD_OPACITY, "opacity"}, {TL_FIELD_VISIBLE, "visible"},
                  {TL_FIELD_GID, "tile"},        {TL_FIELD_SHAPE, "shape"},
                  {TL_FIELD_TEXT, "text"}};
    if (inherited & TL_FIELD_TILE_CLASS)
        inherited &= ~(uint32_t)TL_FIELD_CLASS;
    const char *separator = " gives ";
    for (size_t i = 0; i < LENGTH(fields); i++) {
        if (inherited & (uint32_t)fields[i].field) {
            fprintf(out->stream, "%s%s", separator, fields[i].name);
            separator = "+";
        }
    }
}

static void print_name_and_shape(const summary *out, const tl_object *object) {
    print_quoted(out, " ", object->name, "");
    fprintf(out->stream, ": %s", spell_shape(object->shape));
    if (object->shape == TL_TILE)
        fprintf(out->stream, " %u", object->gid & TL_GID_MASK);
    if (object->shape == TL_TEXT)
        print_quoted(out, " ", tl_object_text(object).text, "");
}

static void print_size_and_state(const summary *out, const tl_object *object) {
    if (object->width != 0 || object->height != 0)
        print_pair(out, "size", object->width, object->height);
    if (object->rotation != 0)
        fprintf(out->stream, ", rotation %s", spell_float(object->rotation).text);
    print_if(out, !object->visible, "hidden");
}

static void print_object(const summary *out, unsigned depth, const tl_object *object) {
    begin_entry(out, depth);
    fprintf(out->stream, "object %u", object->id);
    if (object->authored_id != object->id)
        fprintf(out->stream, " (%u in Tiled)", object->authored_id);
    print_name_and_shape(out, object);
    print_pair(out, "at", object->x, object->y);
    print_size_and_state(out, object);
    print_quoted(out, ", template ", object->template_path, "");
    if (*object->template_path)
        print_inherited_fields(out, object->inherited);
    const bool tiles_class = object->inherited & TL_FIELD_TILE_CLASS;
    print_quoted(out, ", class ", object->class_name, tiles_class ? " (from its tile)" : "");
    end_entry(out, depth, "", object->props);
}

static void print_cells(const summary *out, tl_layer layer, tl_rect cells) {
    uint64_t count = 0;
    for (tl_walk walk = tl_walk_cells(out->level, layer, cells); tl_next_cell(&walk);)
        count++;
    print_count(out, count, "cell");
    if (count)
        fprintf(out->stream, " within %dx%d at %d,%d", cells.width, cells.height, cells.x, cells.y);
}

static void print_appearance(const summary *out, const tl_layer_info *info) {
    const tl_appearance *own = &info->own;
    print_if(out, !own->visible, "hidden");
    print_if(out, !info->drawn, "not drawn");
    if (own->opacity != 1)
        fprintf(out->stream, ", opacity %s", spell_float(own->opacity).text);
    if (info->has_tint)
        fprintf(out->stream, ", tint %s", spell_color(own->tint).text);
    if (own->offset.x != 0 || own->offset.y != 0)
        print_pair(out, "offset", own->offset.x, own->offset.y);
    if (own->parallax.x != 1 || own->parallax.y != 1)
        print_pair(out, "parallax", own->parallax.x, own->parallax.y);
    print_if(out, info->blend != TL_BLEND_NORMAL, spell_blend(info->blend));
}

static void print_layer(const summary *out, unsigned depth, tl_layer layer,
                        const tl_layer_info *info) {
    const tl_objects objects = tl_objects_in_layer(out->level, layer);
    begin_entry(out, depth);
    fprintf(out->stream, "%s \"%s\": id %u", spell_layer_kind(info->kind), printable(info->name),
            info->id);
    if (info->kind == TL_TILE_LAYER)
        print_cells(out, layer, info->cells);
    if (info->kind == TL_OBJECT_LAYER)
        print_count(out, objects.count, "object");
    print_image(out, &info->image);
    print_appearance(out, info);
    end_entry(out, depth, info->class_name, info->props);
    for (uint32_t i = 0; i < objects.count; i++) {
        const tl_object object = tl_object_at(&objects, i);
        print_object(out, depth + 1, &object);
    }
}

static void print_layers(const summary *out) {
    const uint32_t count = tl_layer_count(out->level);
    unsigned *depths = allocate((size_t)count + 1, sizeof *depths);
    for (tl_layer layer = 1; layer <= count; layer++) {
        const tl_layer_info info = tl_layer_get(out->level, layer);
        depths[layer] = 1 + (info.parent < layer ? depths[info.parent] : 0);
        check_depth(depths[layer]);
        print_layer(out, depths[layer], layer, &info);
    }
}

void dump_summary(const tl_level *level, FILE *stream) {
    const summary out = {level, stream};
    const tl_map map = tl_map_of(level);
    fprintf(stream, "map \"%s\": %s, ", printable(map.name), spell_orientation(map.orientation));
    if (map.infinite)
        fputs("infinite,", stream);
    else
        fprintf(stream, "%dx%d", map.width, map.height);
    fprintf(stream, " cells of %dx%d", map.tile_width, map.tile_height);
    if (map.world)
        fprintf(stream, ", in the world at %.0f,%.0f", map.world_position.x, map.world_position.y);
    end_entry(&out, 0, map.class_name, map.props);
    for (uint32_t i = 0; i < tl_tileset_count(level); i++) {
        const tl_tileset set = tl_tileset_get(level, i + 1);
        print_tileset(&out, &set);
    }
    print_layers(&out);
    fputc('\n', stream);
}

void dump_images(const tl_level *level, FILE *stream) {
    const summary out = {level, stream};
    uint32_t number = tl_next_image(level, 0);
    if (!number)
        return;
    fputs("images, for every map\n", stream);
    for (; number; number = tl_next_image(level, number)) {
        const tl_tileset set = tl_tileset_get(level, number);
        print_tileset(&out, &set);
    }
    fputc('\n', stream);
}

static void print_templates(const summary *out, const tl_file *file, bool *has_heading) {
    tl_object object;
    for (uint32_t cursor = 0; tl_i_next_template(out->level, file, &cursor, &object);) {
        if (!*has_heading)
            fputs("templates, for every map\n", out->stream);
        *has_heading = true;
        begin_entry(out, 1);
        fprintf(out->stream, "template \"%s\", object", printable(object.template_path));
        print_name_and_shape(out, &object);
        print_size_and_state(out, &object);
        end_entry(out, 1, object.class_name, object.props);
    }
}

void dump_templates(const tl_level *level, FILE *stream) {
    const summary out = {level, stream};
    const tl_file *file = tl_file_of(level);
    bool has_heading = false;
    print_templates(&out, file, &has_heading);
    if (tl_base_of(file))
        print_templates(&out, tl_base_of(file), &has_heading);
    if (has_heading)
        fputc('\n', stream);
}
