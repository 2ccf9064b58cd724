/* Writes tilesets. Every part is shared, so equal tilesets end as one record. */
#include "write/output.h"

#include "support/memory.h"

uint32_t write_image(output *out, const image *picture) {
    if (!picture)
        return 0;
    tl_image_record record = {
        .width = picture->width, .height = picture->height, .color_key = picture->color_key};
    const bool was_read = picture->contents && !picture->contents->problem;
    const stored_reference file = output_reference(out, picture->file, was_read);
    record.path = file.path;
    if (!out->doc->settings->strip_origins)
        record.authored_path = output_string(out, file.authored);
    return OUTPUT_SHARE(out, images, &record, 1).first + 1;
}

static uint32_t write_shapes(output *out, const layer *shapes) {
    if (!shapes)
        return 0;
    tl_layer_record record = write_layer_basics(out, shapes);
    record.path = record.name;
    record.items = write_objects(out, shapes, 0);
    return OUTPUT_SHARE(out, layers, &record, 1).first + 1;
}

static uint32_t period_of(const tile *from) {
    uint64_t period = 0;
    for (size_t i = 0; i < from->frames.count; i++) {
        if (from->frames.items[i].duration == 0)
            return 0;
        period += from->frames.items[i].duration;
    }
    if (period > UINT32_MAX)
        fail(from->place, "tile %u: its animation is longer than the limit of 49 days", from->id);
    return (uint32_t)period;
}

static uint16_t tile_measure(const tile *from, int32_t value) {
    if (value < 0 || value > UINT16_MAX)
        fail(from->place, "tile %u: its rectangle must lie within %u pixels", from->id, UINT16_MAX);
    return (uint16_t)value;
}

static tl_tile_record tile_record(output *out, const tileset *set, const tile *from) {
    const tl_rect rect = from->id < set->sheet_count
                             ? (tl_rect){0, 0, set->tile_width, set->tile_height}
                             : from->source;
    tl_tile_record record = {
        .id = from->id,
        .art = output_art(out, from->id < set->art.count ? set->art.items[from->id] : from->art),
        .x = tile_measure(from, rect.x),
        .y = tile_measure(from, rect.y),
        .width = tile_measure(from, rect.width),
        .height = tile_measure(from, rect.height),
        .probability = from->probability,
        .period = period_of(from),
    };
    record.class_name = output_string(out, from->class_name);
    record.properties = write_properties(out, &from->properties);
    record.image = write_image(out, from->image);
    record.frames = OUTPUT_SHARE(out, frames, from->frames.items, from->frames.count);
    record.group = write_shapes(out, from->shapes);
    return record;
}

static bool needs_record(const tileset *set, const tile *from) {
    return from->id >= set->sheet_count || (from->class_name && *from->class_name) ||
           from->properties.count || from->frames.count || from->shapes || from->image ||
           from->probability != 1;
}

/* Whether the sheet's art words are borrowed ones that count up, so that the first says it all. */
static bool is_wholly_borrowed(const word_array *art) {
    if (!art->count || !art->items[0] || (art->items[0] & TL_ART_KIND) != TL_ART_BORROWED)
        return false;
    for (size_t id = 1; id < art->count; id++)
        if (art->items[id] != art->items[0] + id)
            return false;
    return true;
}

static void write_tiles(output *out, const tileset *set, tl_tileset_record *record) {
    tl_tile_record *tiles = allocate(set->tiles.count, sizeof *tiles);
    size_t entry_count = set->art.count;
    uint32_t *entries = allocate_dirty(entry_count, sizeof *entries);
    for (size_t id = 0; id < entry_count; id++)
        entries[id] = output_art(out, set->art.items[id]);
    uint32_t count = 0;
    for (size_t i = 0; i < set->tiles.count; i++) {
        const tile *from = &set->tiles.items[i];
        if (!needs_record(set, from))
            continue;
        if (from->id < entry_count)
            entries[from->id] = TL_ART_TILE | count;
        tiles[count++] = tile_record(out, set, from);
    }
    while (entry_count && entries[entry_count - 1] == 0)
        entry_count--;
    record->tiles = OUTPUT_SHARE(out, tiles, tiles, count);
    if (is_wholly_borrowed(&set->art)) {
        record->flags |= TL_TILESET_BORROWED;
        record->entries.first = set->art.items[0];
    } else {
        record->entries = OUTPUT_SHARE(out, lists, entries, entry_count);
    }
}

static tl_span write_wang_colors(output *out, const wang_set *set) {
    tl_wang_color_record *records = allocate(set->colors.count, sizeof *records);
    for (size_t i = 0; i < set->colors.count; i++) {
        const wang_color *from = &set->colors.items[i];
        records[i].name = output_string(out, from->name);
        records[i].class_name = output_string(out, from->class_name);
        records[i].properties = write_properties(out, &from->properties);
        records[i].color = from->color;
        records[i].tile = from->tile;
        records[i].probability = from->probability;
    }
    return OUTPUT_SHARE(out, wang_colors, records, set->colors.count);
}

static tl_span write_wang_sets(output *out, const tileset *set) {
    tl_wang_set_record *records = allocate(set->wang_sets.count, sizeof *records);
    for (size_t i = 0; i < set->wang_sets.count; i++) {
        const wang_set *from = &set->wang_sets.items[i];
        records[i].name = output_string(out, from->name);
        records[i].class_name = output_string(out, from->class_name);
        records[i].properties = write_properties(out, &from->properties);
        records[i].type = from->type;
        records[i].tile = from->tile;
        records[i].colors = write_wang_colors(out, from);
        records[i].tiles = OUTPUT_SHARE(out, wang_tiles, from->tiles.items, from->tiles.count);
        records[i].rules = write_wang_rules(out, from);
    }
    return OUTPUT_SHARE(out, wang_sets, records, set->wang_sets.count);
}

uint32_t write_tileset(output *out, const tileset *set) {
    tl_tileset_record record = {
        .alignment = (uint8_t)set->alignment,
        .transformations = set->transformations,
        .flags = set->flags,
        .tile_width = set->tile_width,
        .tile_height = set->tile_height,
        .margin = set->margin,
        .spacing = set->spacing,
        .columns = set->columns,
        .offset_x = set->offset_x,
        .offset_y = set->offset_y,
        .grid_width = set->grid_width,
        .grid_height = set->grid_height,
        .background = set->background,
        .sheet_count = set->sheet_count,
    };
    record.name = output_string(out, set->name);
    record.class_name = output_string(out, set->class_name);
    record.path = output_path(out, set->path);
    record.properties = write_properties(out, &set->properties);
    record.image = write_image(out, set->image);
    write_tiles(out, set, &record);
    record.wang_sets = write_wang_sets(out, set);
    return OUTPUT_SHARE(out, tilesets, &record, 1).first;
}
