/* Writes the whole document as records: first the maps, then the art that they show. */
#include "write/output.h"

#include "support/memory.h"

static void write_textures(output *out, const textures *baked) {
    out->first_slice = OUTPUT_ADD(out, lists, baked->slices.items, baked->slices.count).first;
    OUTPUT_ADD(out, pages, baked->pages.items, baked->pages.count);
    OUTPUT_ADD(out, blocks, baked->blocks.items, baked->blocks.count);
    OUTPUT_ADD(out, companion_blocks, baked->companion_blocks.items, baked->companion_blocks.count);
    const uint32_t block_count = (uint32_t)baked->blocks.count;
    for (uint32_t i = 0; i < out->doc->companions.count; i++) {
        const tl_companion_record record = {output_string(out, out->doc->companions.items[i]),
                                            {i * block_count, block_count}};
        OUTPUT_ADD(out, companions, &record, 1);
    }
}

output *begin_output(const document *doc) {
    output *out = NEW(output);
    out->doc = doc;
    OUTPUT_ADD(out, strings, "", 1);
    return out;
}

/* A section that grows is copied at each doubling, and these two are the largest. */
static void reserve_records(output *out) {
    size_t layers = 0, objects = out->doc->templates.count;
    for (size_t i = 0; i < out->doc->maps.count; i++) {
        const map *owner = out->doc->maps.items[i];
        layers += owner->layers.count;
        for (size_t j = 0; j < owner->layers.count; j++)
            objects += owner->layers.items[j].objects.count;
    }
    ARRAY_RESERVE(out->sections[tl_i_section_layers], layers * sizeof(tl_layer_record));
    ARRAY_RESERVE(out->sections[tl_i_section_objects], objects * sizeof(tl_object_record));
}

void write_maps(output *out) {
    reserve_records(out);
    for (size_t i = 0; i < out->doc->maps.count; i++)
        write_map(out, out->doc->maps.items[i]);
    write_templates(out);
    write_map_names(out);
    write_worlds(out);
}

void write_art(output *out) {
    const document *doc = out->doc;
    link_cells(out);
    write_textures(out, &doc->textures);
    uint32_t *tileset_indices = allocate(doc->tilesets.count, sizeof *tileset_indices);
    for (size_t i = 0; i < doc->tilesets.count; i++)
        tileset_indices[i] = write_tileset(out, doc->tilesets.items[i]);
    for (uint32_t i = 0; i < doc->maps.count; i++)
        complete_map(out, i, tileset_indices);
    write_file_tilesets(out, tileset_indices);
    write_sheets(out, tileset_indices);
    if (doc->base)
        write_base(out);
}
