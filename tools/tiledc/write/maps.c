/* Writes a map with its layers and indexes. What must wait for the textures is filled in by
 * complete_map(). */
#include "write/keys.h"

#include "support/memory.h"

tl_layer_record write_layer_basics(output *out, const layer *from) {
    tl_layer_record record = {
        .id = from->id,
        .parent = from->parent,
        .kind = (uint8_t)from->kind,
        .blend = (uint8_t)from->blend,
        .flags = from->flags,
        .opacity = output_real(from->opacity, from->place),
        .offset_x = output_real(from->offset_x, from->place),
        .offset_y = output_real(from->offset_y, from->place),
        .parallax_x = output_real(from->parallax_x, from->place),
        .parallax_y = output_real(from->parallax_y, from->place),
        .tint = from->tint,
        .color = from->color,
        .x = from->x,
        .y = from->y,
    };
    record.name = output_string(out, from->name);
    record.class_name = output_string(out, from->class_name);
    record.properties = write_properties(out, &from->properties);
    return record;
}

static tl_layer_record layer_record(output *out, const map *owner, tl_layer number) {
    const layer *from = &owner->layers.items[number - 1];
    tl_layer_record record = write_layer_basics(out, from);
    if (from->kind == TL_TILE_LAYER) {
        record.tile_width = from->tile_width ? from->tile_width : owner->tile_width;
        record.tile_height = from->tile_height ? from->tile_height : owner->tile_height;
        record.left = from->bounds.x;
        record.top = from->bounds.y;
        record.right = from->bounds.x + from->bounds.width;
        record.bottom = from->bounds.y + from->bounds.height;
    } else if (from->kind == TL_OBJECT_LAYER) {
        record.items = write_objects(out, from, number);
    }
    return record;
}

static void write_layers(output *out, const map *owner, tl_map_record *record) {
    const size_t count = owner->layers.count;
    tl_layer_record *records = allocate(count, sizeof *records);
    const char **paths = allocate(count, sizeof *paths);
    key_array ids = {0}, names = {0};
    for (uint32_t i = 0; i < count; i++) {
        const layer *from = &owner->layers.items[i];
        const char *name = from->name ? from->name : "";
        records[i] = layer_record(out, owner, i + 1);
        paths[i] = from->parent ? format_text("%s/%s", paths[from->parent - 1], name) : name;
        records[i].path = from->parent ? output_string(out, paths[i]) : records[i].name;
        for (tl_layer group = from->parent; group; group = records[group - 1].parent)
            records[group - 1].descendants++;
        ARRAY_ADD(ids, (key){.number = from->id, .value = i + 1});
        add_written_name(&names, paths[i], records[i].path, 0, i + 1);
        if (from->parent)
            add_written_name(&names, name, records[i].name, 1, i + 1);
    }
    record->layers = OUTPUT_ADD(out, layers, records, count);
    record->layer_ids = write_keys(out, tl_i_section_keys, &ids);
    record->layer_names = write_keys(out, tl_i_section_keys, &names);
}

static void index_objects(output *out, const map *owner, tl_map_record *record) {
    key_array ids = {0}, names = {0}, classes = {0};
    uint32_t number = record->objects.first;
    for (size_t i = 0; i < owner->layers.count; i++) {
        const layer *holder = &owner->layers.items[i];
        for (size_t j = 0; j < holder->objects.count; j++) {
            const object *from = &holder->objects.items[j];
            const tl_object_record *written = OUTPUT_AT(out, objects, number++);
            ARRAY_ADD(ids, (key){.number = from->id, .value = number});
            add_written_name(&names, from->name, written->name, 0, number);
            add_written_name(&classes, from->class_name, written->class_name, 0, number);
        }
    }
    record->objects.count = number - record->objects.first;
    record->object_ids = write_keys(out, tl_i_section_keys, &ids);
    record->object_names = write_keys(out, tl_i_section_keys, &names);
    record->object_classes = write_keys(out, tl_i_section_keys, &classes);
}

static tl_span write_tileset_names(output *out, const map *owner) {
    key_array names = {0};
    for (size_t i = 0; i < owner->by_gid.count; i++)
        add_name(&names, owner->by_gid.items[i].tileset->name, 0, owner->by_gid.items[i].number);
    return write_keys(out, tl_i_section_keys, &names);
}

static void write_tileset_refs(output *out, uint32_t index, const uint32_t *tileset_indices) {
    const map *owner = out->doc->maps.items[index];
    tl_map_record *record = OUTPUT_AT(out, maps, index);
    tl_tileset_ref_record *refs = allocate(owner->tilesets.count, sizeof *refs);
    for (uint32_t i = 0; i < owner->by_gid.count; i++) {
        const tileset_use *use = &owner->by_gid.items[i];
        refs[i].first_gid = use->first_gid;
        refs[i].tileset = tileset_indices[use->tileset->index];
        refs[i].number = use->number;
        refs[use->number - 1].listed = i;
    }
    record->tilesets = OUTPUT_SHARE(out, tileset_refs, refs, owner->by_gid.count);
    discard(refs, owner->tilesets.count * sizeof *refs);

    table_value *first_map =
        table_put(&out->tileset_lists, &record->tilesets, sizeof record->tilesets, NULL);
    if (first_map->number) {
        record->tileset_names = OUTPUT_AT(out, maps, first_map->number - 1)->tileset_names;
        return;
    }
    first_map->number = (size_t)index + 1;
    record->tileset_names = write_tileset_names(out, owner);
}

static tl_span write_block_runs(output *out, const word_array *blocks) {
    word_array runs = {0};
    for (size_t i = 0; i < blocks->count; i++) {
        if (i == 0 || blocks->items[i] != blocks->items[i - 1] + 1) {
            ARRAY_ADD(runs, blocks->items[i]);
            ARRAY_ADD(runs, 0);
        }
        ++*ARRAY_LAST(runs);
    }
    return OUTPUT_SHARE(out, lists, runs.items, runs.count);
}

void write_map(output *out, const map *from) {
    tl_map_record record = {
        .orientation = (uint8_t)from->orientation,
        .render_order = (uint8_t)from->render_order,
        .flags = from->flags,
        .width = from->width,
        .height = from->height,
        .tile_width = from->tile_width,
        .tile_height = from->tile_height,
        .hex_side = from->hex_side,
        .skew_x = from->skew_x,
        .skew_y = from->skew_y,
        .parallax_x = output_real(from->parallax_x, from->place),
        .parallax_y = output_real(from->parallax_y, from->place),
        .background = from->background,
        .world_x = from->world_x,
        .world_y = from->world_y,
        .objects.first = OUTPUT_COUNT(out, objects),
    };
    record.name = output_string(out, from->name);
    record.class_name = output_string(out, from->class_name);
    record.properties = write_properties(out, &from->properties);
    write_layers(out, from, &record);
    index_objects(out, from, &record);
    OUTPUT_ADD(out, maps, &record, 1);
}

static void complete_image_layer(output *out, const layer *from, tl_layer_record *record) {
    record->tile_width = from->tile_width ? from->tile_width : from->image->width;
    record->tile_height = from->tile_height ? from->tile_height : from->image->height;
    record->image = write_image(out, from->image);
    record->art = output_art(out, from->art);
}

void complete_map(output *out, uint32_t index, const uint32_t *tileset_indices) {
    const map *from = out->doc->maps.items[index];
    tl_map_record *record = OUTPUT_AT(out, maps, index);
    for (size_t i = 0; i < from->image_layers.count; i++) {
        const layer *holder = from->image_layers.items[i];
        const uint32_t within = (uint32_t)(holder - from->layers.items);
        complete_image_layer(out, holder, OUTPUT_AT(out, layers, record->layers.first + within));
    }
    write_tileset_refs(out, index, tileset_indices);
    record->blocks = write_block_runs(out, &from->blocks);
}
