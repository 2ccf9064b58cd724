/* Writes what links files: the sheets that a base holds, and those that a file over it borrows. */
#include "sheets.h"
#include "support/memory.h"
#include "support/paths.h"
#include "write/output.h"

#include <string.h>

/* `shape` gives the numbers of pictures, and their size. */
static tl_sheet_label write_label(output *out, tl_i_sheet_name name, tl_sheet_label shape) {
    shape.key = name.key;
    shape.cut = name.cut;
    shape.hash[0] = (uint32_t)name.hash;
    shape.hash[1] = (uint32_t)(name.hash >> 32);
    shape.path = output_string(out, name.path);
    shape.owner = output_string(out, name.owner);
    return shape;
}

static int compare_sheets(const void *left, const void *right) {
    const tl_sheet_record *a = left, *b = right;
    return a->label.key != b->label.key ? COMPARE(a->label.key, b->label.key)
                                        : memcmp(a, b, sizeof *a);
}

void write_sheets(output *out, const uint32_t *tileset_indices) {
    const textures *baked = &out->doc->textures;
    tl_sheet_record *records = allocate(baked->sheets.count, sizeof *records);
    for (size_t i = 0; i < baked->sheets.count; i++) {
        const stored_sheet *from = &baked->sheets.items[i];
        records[i] = from->record;
        records[i].label = write_label(out, from->identity->name, from->record.label);
        records[i].art = output_art(out, from->record.art);
        records[i].companion_hash = from->identity->companion_hash;
        if (from->tileset)
            records[i].tileset = tileset_indices[from->tileset->index] + 1;
        if (from->dropped.count)
            records[i].dropped =
                OUTPUT_SHARE(out, lists, from->dropped.items, from->dropped.count).first + 1;
    }
    sort_items(records, baked->sheets.count, sizeof *records, compare_sheets);
    OUTPUT_ADD(out, sheets, records, baked->sheets.count);
}

void write_base(output *out) {
    const document *doc = out->doc;
    const textures *baked = &doc->textures;
    tl_base_record record = {.name = output_string(out, path_name(doc->settings->base))};
    record.needed = OUTPUT_SHARE(out, lists, baked->needed.items, baked->needed.count);
    OUTPUT_ADD(out, bases, &record, 1);

    for (size_t i = 0; i < baked->borrowed.count; i++) {
        tl_borrowed_sheet_record sheet = baked->borrowed.items[i];
        sheet.label = write_label(out, tl_i_name_of_sheet(doc->base, &sheet.label), sheet.label);
        OUTPUT_ADD(out, borrowed_sheets, &sheet, 1);
    }
    for (size_t i = 0; baked->borrowed.count && i < doc->maps.count; i++) {
        const word_array *shown = &doc->maps.items[i]->borrowed;
        const tl_span pictures = OUTPUT_SHARE(out, lists, shown->items, shown->count);
        OUTPUT_ADD(out, borrowed_by_maps, &pictures, 1);
    }
}
