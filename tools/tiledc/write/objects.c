/* Writes the objects of a layer, the shapes of a tile, and the templates that were inputs. */
#include "write/keys.h"

#include "support/memory.h"
#include "support/paths.h"

static tl_span write_text(output *out, const object_text *text) {
    tl_text_record record = {.pixel_size = text->pixel_size,
                             .color = text->color,
                             .style = text->style,
                             .horizontal = (uint8_t)text->horizontal,
                             .vertical = (uint8_t)text->vertical};
    record.text = output_string(out, text->text);
    record.font = output_string(out, text->font);
    return OUTPUT_SHARE(out, texts, &record, 1);
}

static tl_span write_points(output *out, const object *from) {
    /* Any number of instances may share one template's points. */
    const uintptr_t identity[2] = {(uintptr_t)from->points.items, from->points.count};
    bool added;
    table_value *known = table_put(&out->written, identity, sizeof identity, &added);
    if (added)
        known->number = OUTPUT_SHARE(out, points, from->points.items, from->points.count).first;
    return (tl_span){(uint32_t)known->number, (uint32_t)from->points.count};
}

static tl_object_record object_record(output *out, const object *from, tl_layer number) {
    tl_object_record record = {
        .id = from->id,
        .layer = number,
        .gid = from->gid,
        .x = output_real(from->x, from->place),
        .y = output_real(from->y, from->place),
        .width = output_real(from->width, from->place),
        .height = output_real(from->height, from->place),
        .rotation = output_real(from->rotation, from->place),
        .opacity = output_real(from->opacity, from->place),
        .shape = (uint8_t)from->shape,
        .flags = (uint8_t)((from->hidden ? TL_OBJECT_HIDDEN : 0) |
                           (from->repeated_id ? TL_OBJECT_RENUMBERED : 0)),
        .inherited = from->inherited,
    };
    record.name = output_string(out, from->name);
    record.class_name = output_string(out, from->class_name);
    record.template_path = output_path(out, from->template_path);
    record.properties = write_properties(out, &from->properties);
    if (from->shape == TL_TEXT && from->text)
        record.detail = write_text(out, from->text);
    else if (from->shape == TL_POLYGON || from->shape == TL_POLYLINE)
        record.detail = write_points(out, from);
    return record;
}

tl_span write_objects(output *out, const layer *holder, tl_layer number) {
    const size_t count = holder->objects.count;
    tl_object_record *records = allocate_dirty(count, sizeof *records);
    for (size_t i = 0; i < count; i++)
        records[i] = object_record(out, &holder->objects.items[i], number);
    /* A map's objects form one run, so only a tile's can be shared. */
    const tl_span span = number ? OUTPUT_ADD(out, objects, records, count)
                                : OUTPUT_SHARE(out, objects, records, count);
    discard(records, count * sizeof *records);
    for (uint32_t i = 0; i < count; i++) {
        const tl_key_record authored = {span.first + i, holder->objects.items[i].repeated_id};
        if (authored.value)
            OUTPUT_ADD(out, authored_ids, &authored, 1);
    }
    return span;
}

void write_templates(output *out) {
    key_array names = {0};
    for (size_t i = 0; i < out->doc->templates.count; i++) {
        const object *instance = &out->doc->templates.items[i].instance;
        const tl_object_record record = object_record(out, instance, 0);
        const uint32_t number = OUTPUT_ADD(out, objects, &record, 1).first + 1;
        add_file_name(&names, path_name(instance->template_path), number);
    }
    write_keys(out, tl_i_section_templates, &names);
}
