/* Writes the whole document as records: textures, then tilesets, then the maps that use them. */
#include "write/output.h"

#include "support/memory.h"

static void write_textures(output *out, const textures *baked) {
    OUTPUT_ADD(out, lists, baked->slices.items, baked->slices.count);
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

/* A large map's cells are most of its file, and a section that grows is copied at each doubling.
 * Room that equal chunks leave unused is never touched, so it costs nothing. */
static void reserve_cells(output *out) {
    size_t words = 1;
    for (size_t i = 0; i < out->doc->maps.count; i++) {
        const map *owner = out->doc->maps.items[i];
        for (size_t j = 0; j < owner->layers.count; j++)
            for (size_t k = 0; k < owner->layers.items[j].chunks.count; k++)
                words += owner->layers.items[j].chunks.items[k].word_count;
    }
    ARRAY_RESERVE(out->sections[tl_i_section_cells], words * sizeof(uint32_t));
}

output *write_records(const document *doc) {
    output *out = NEW(output);
    out->doc = doc;
    OUTPUT_ADD(out, strings, "", 1);
    write_textures(out, &doc->textures);
    reserve_cells(out);
    uint32_t *tileset_indices = allocate(doc->tilesets.count, sizeof *tileset_indices);
    for (size_t i = 0; i < doc->tilesets.count; i++)
        tileset_indices[i] = write_tileset(out, doc->tilesets.items[i]);
    for (size_t i = 0; i < doc->maps.count; i++)
        write_map(out, doc->maps.items[i], tileset_indices);
    write_file_tilesets(out, tileset_indices);
    write_templates(out);
    write_map_names(out);
    write_worlds(out);
    write_sheets(out, tileset_indices);
    if (doc->base)
        write_base(out);
    if (OUTPUT_COUNT(out, cells)) /* indices are read two bytes at a time */
        OUTPUT_ADD(out, cells, &(uint32_t){0}, 1);
    return out;
}
