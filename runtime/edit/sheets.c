/* Follows a saved tile onto a sheet that has changed shape.
 *
 * Ids count a sheet's tiles row by row, so a new column renumbers all but the first row:
 *
 *     0 1 2        0 1 2 3
 *     3 4 5   ->   4 5 6 7        the art of tile 4 is that of tile 5
 *
 * A save therefore describes each sheet, and a tile keeps its column and row, as in Tiled. */
#include "saves.h"

#include <string.h>

static tl_i_sheet plain_sheet(const tl_file *file, const tl_tileset_record *set) {
    tl_i_sheet sheet;
    memset(&sheet, 0, sizeof sheet);
    if (!set->sheet_count || set->columns <= 0)
        return sheet;
    const tl_image image = tl_i_image(file, set->image);
    sheet.count = set->sheet_count;
    sheet.columns = (uint32_t)set->columns;
    sheet.place_width = (uint32_t)set->tile_width;
    sheet.place_height = (uint32_t)set->tile_height;
    sheet.margin = (uint32_t)set->margin;
    sheet.spacing = (uint32_t)set->spacing;
    sheet.image_width = (uint32_t)image.width;
    sheet.image_height = (uint32_t)image.height;
    return sheet;
}

/* tiledc makes the tileset "NAME blobs" from the templates on the sheet of NAME, with a row of
 * tiles for each. So it is those templates, of 2 by 3 or 5 by 1 tiles, that keep their places. */
static tl_i_sheet template_sheet_of(const tl_level *level, const char *name, tl_i_sheet blobs) {
    const uint32_t templates = blobs.count / blobs.columns;
    for (uint32_t number = 1; templates && number <= level->map.tilesets.count; number++) {
        const tl_tileset_record *source = tl_i_tileset(level, number);
        const char *source_name = tl_i_string(level->file, source->name);
        const size_t length = strlen(source_name);
        if (strncmp(name, source_name, length) != 0 || strcmp(name + length, " blobs") != 0)
            continue;
        tl_i_sheet sheet = plain_sheet(level->file, source);
        const bool is_strip = sheet.count / templates == 5;
        const uint32_t across = is_strip ? 5 : 2, down = is_strip ? 1 : 3;
        sheet.count = templates;
        sheet.columns /= across;
        sheet.blob_count = blobs.columns;
        sheet.place_width = across * (sheet.place_width + sheet.spacing) - sheet.spacing;
        sheet.place_height = down * (sheet.place_height + sheet.spacing) - sheet.spacing;
        if (sheet.columns)
            return sheet;
    }
    return blobs;
}

tl_i_sheet tl_i_sheet_of(const tl_level *level, uint32_t tileset) {
    const tl_tileset_record *set = tl_i_tileset(level, tileset);
    const tl_i_sheet sheet = plain_sheet(level->file, set);
    if (sheet.count && set->flags & TL_TILESET_GENERATED)
        return template_sheet_of(level, tl_i_string(level->file, set->name), sheet);
    return sheet;
}

/* The column or row of `now` that begins at the pixel where that of `then` did; or TL_I_NONE. */
static uint32_t line_at_same_pixel(const tl_i_sheet *then, const tl_i_sheet *now, uint32_t line,
                                   uint32_t size) {
    const uint32_t pixel = then->margin + line * (size + then->spacing), step = size + now->spacing;
    if (!step || pixel < now->margin || (pixel - now->margin) % step)
        return TL_I_NONE;
    return (pixel - now->margin) / step;
}

/* Where a place of one sheet is on the other; both have places. */
static uint32_t follow_place(const tl_i_sheet *then, const tl_i_sheet *now, uint32_t place) {
    uint32_t column = place % then->columns, row = place / then->columns;
    const uint32_t rows_then = then->count / then->columns, rows_now = now->count / now->columns;
    if (then->place_width != now->place_width || then->place_height != now->place_height) {
        /* The same grid at another size is the same art, scaled. Any other is cut differently. */
        return then->columns == now->columns && then->count == now->count ? place : TL_I_NONE;
    }
    if (then->image_width == now->image_width && then->image_height == now->image_height) {
        /* The image is as it was, so a new margin or spacing moves the grid over the art. */
        column = line_at_same_pixel(then, now, column, then->place_width);
        row = line_at_same_pixel(then, now, row, then->place_height);
    } else if (row > 0 && ((now->columns > then->columns && rows_now < rows_then) ||
                           (now->columns < then->columns && rows_now > rows_then))) {
        return TL_I_NONE; /* it grew one way and shrank the other, so it may have been repacked */
    }
    const uint64_t moved = (uint64_t)row * now->columns + column;
    return column < now->columns && moved < now->count ? (uint32_t)moved : TL_I_NONE;
}

static uint32_t ids_per_place(const tl_i_sheet *sheet) {
    return sheet->blob_count ? sheet->blob_count : 1;
}

static bool is_on_sheet(const tl_i_sheet *sheet, uint32_t id) {
    return sheet->columns && id < (uint64_t)sheet->count * ids_per_place(sheet);
}

uint32_t tl_i_follow_tile(const tl_i_sheet *then, const tl_i_sheet *now, uint32_t id) {
    if (!is_on_sheet(then, id)) /* it had an image of its own */
        return is_on_sheet(now, id) ? TL_I_NONE : id;
    if (!now->columns || now->blob_count != then->blob_count)
        return TL_I_NONE;
    const uint32_t ids = ids_per_place(now), place = follow_place(then, now, id / ids);
    return place == TL_I_NONE ? TL_I_NONE : place * ids + id % ids;
}
