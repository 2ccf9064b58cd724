/* Expands quarter-tile templates (RPG Maker's autotiles) into the 47 tiles of a blob.
 *
 * Each quarter of a tile depends only on the three cells that touch its corner, so there are five
 * kinds of quarter, and a template shows each. Every blob tile is put together from four of them.
 *
 * The tiles go into a tileset of their own, above every gid of the map. Tiled numbers the next
 * tileset straight after the template's few tiles, so its own sheet has no room to grow. */
#include "pixels.h"
#include "sheets.h"
#include "stages.h"
#include "support/memory.h"
#include "usage.h"

#include "shared.h"

#include <inttypes.h>
#include <string.h>

enum { BLOB_TILES = 47 };

/* What a quarter shows, by which of the three cells beside it join on. */
typedef enum quarter_kind {
    OUTER_CORNER,    /* neither the cell beside it nor the one above or below */
    VERTICAL_EDGE,   /* only the one above or below */
    HORIZONTAL_EDGE, /* only the one beside it */
    INNER_CORNER,    /* both, but not the diagonal one */
    FILLED
} quarter_kind;

typedef struct template_form {
    const char *name;
    int32_t columns, rows;
    tl_cell (*source)(quarter_kind kind, tl_cell quarter); /* the tile that holds that quarter */
} template_form;

/* An icon and the inner corners, above a patch of two tiles by two. */
static tl_cell block_source(quarter_kind kind, tl_cell quarter) {
    if (kind == INNER_CORNER)
        return (tl_cell){1, 0};
    return (tl_cell){kind == HORIZONTAL_EDGE || kind == FILLED ? 1 - quarter.x : quarter.x,
                     kind == VERTICAL_EDGE || kind == FILLED ? 2 - quarter.y : 1 + quarter.y};
}

static tl_cell strip_source(quarter_kind kind, tl_cell quarter) {
    static const int32_t columns[] = {[OUTER_CORNER] = 0,
                                      [VERTICAL_EDGE] = 1,
                                      [HORIZONTAL_EDGE] = 2,
                                      [INNER_CORNER] = 3,
                                      [FILLED] = 4};
    (void)quarter;
    return (tl_cell){columns[kind], 0};
}

static const template_form forms[] = {{"2x3", 2, 3, block_source}, {"5x1", 5, 1, strip_source}};

/* A sheet holds whole templates, side by side and row under row. */
typedef struct template_sheet {
    const tileset *set;
    const char *name;
    const template_form *form;
    uint32_t across, count;
} template_sheet;

/* Its count is 0 unless the tileset asks to be expanded. */
static template_sheet find_templates(const tileset *set) {
    const property *asked = find_setting(&set->properties, "blob_template");
    template_sheet sheet = {.set = set, .name = set->name ? set->name : ""};
    const char *form_name = asked && !asked->has_number && asked->text ? asked->text : "";
    if (!*form_name && !setting_is_true(&set->properties, "blob_template", false))
        return sheet;
    const int32_t rows =
        set->image && set->columns > 0 ? (int32_t)set->sheet_count / set->columns : 0;
    for (size_t i = 0; i < LENGTH(forms); i++) {
        const template_form *form = &forms[i];
        if ((*form_name && strcmp(form_name, form->name) != 0) || rows == 0 ||
            set->columns % form->columns || rows % form->rows)
            continue;
        sheet.form = form;
        sheet.across = (uint32_t)(set->columns / form->columns);
        sheet.count = sheet.across * (uint32_t)(rows / form->rows);
        return sheet;
    }
    fail(set->place,
         "tileset \"%s\": blob_template is \"%s\", but must be 2x3, 5x1 or true, on a sheet of "
         "whole templates; this one has %d by %d tiles",
         sheet.name, *form_name ? form_name : "true", set->image ? set->columns : 0, rows);
}

/* Where a template's top left tile is. */
static tl_cell origin_of(const template_sheet *sheet, uint32_t index) {
    return (tl_cell){(int32_t)(index % sheet->across) * sheet->form->columns,
                     (int32_t)(index / sheet->across) * sheet->form->rows};
}

/* Which template a tile is part of. */
static uint32_t template_of(const template_sheet *sheet, uint32_t id) {
    const uint32_t columns = (uint32_t)sheet->set->columns;
    return id / columns / (uint32_t)sheet->form->rows * sheet->across +
           id % columns / (uint32_t)sheet->form->columns;
}

/* ---- Pixels ---- */

static quarter_kind kind_of(uint32_t mask, tl_cell quarter) {
    static const uint8_t corners[2][2] = {{TL_I_TOP_LEFT, TL_I_TOP_RIGHT},
                                          {TL_I_BOTTOM_LEFT, TL_I_BOTTOM_RIGHT}};
    const bool vertical = tl_i_has_slot(mask, quarter.y ? TL_I_BOTTOM : TL_I_TOP);
    const bool horizontal = tl_i_has_slot(mask, quarter.x ? TL_I_RIGHT : TL_I_LEFT);
    if (vertical && horizontal)
        return tl_i_has_slot(mask, corners[quarter.y][quarter.x]) ? FILLED : INNER_CORNER;
    if (vertical)
        return VERTICAL_EDGE;
    return horizontal ? HORIZONTAL_EDGE : OUTER_CORNER;
}

/* `to` is the top left of the whole tile that the quarter goes to. */
static void copy_quarter(const tileset *set, const uint8_t *templates, tl_cell from,
                         tl_cell quarter, uint8_t *to, size_t stride) {
    const size_t width = (size_t)set->tile_width, height = (size_t)set->tile_height;
    const size_t left = quarter.x ? width / 2 : 0, right = quarter.x ? width : width / 2;
    const size_t top = quarter.y ? height / 2 : 0, bottom = quarter.y ? height : height / 2;
    const size_t x = (size_t)set->margin + (size_t)from.x * (width + (size_t)set->spacing);
    const size_t y = (size_t)set->margin + (size_t)from.y * (height + (size_t)set->spacing);
    for (size_t row = top; row < bottom; row++)
        memcpy(to + row * stride + left * 4,
               templates + ((y + row) * (size_t)set->image->width + x + left) * 4,
               (right - left) * 4);
}

/* A row of tiles for each template. */
static const uint8_t *draw_blobs(const template_sheet *sheet, const uint8_t *templates,
                                 const image *picture) {
    const tileset *set = sheet->set;
    const size_t stride = (size_t)picture->width * 4;
    uint8_t *pixels = allocate_dirty((size_t)picture->height, stride);
    for (uint32_t id = 0; id < sheet->count * BLOB_TILES; id++) {
        const tl_cell origin = origin_of(sheet, id / BLOB_TILES);
        uint8_t *to = pixels + id / BLOB_TILES * (size_t)set->tile_height * stride +
                      id % BLOB_TILES * (size_t)set->tile_width * 4;
        for (int32_t i = 0; i < 4; i++) {
            const tl_cell quarter = {i % 2, i / 2};
            const quarter_kind kind = kind_of(tl_blob_mask(id % BLOB_TILES), quarter);
            const tl_cell from = sheet->form->source(kind, quarter);
            copy_quarter(set, templates, (tl_cell){origin.x + from.x, origin.y + from.y}, quarter,
                         to, stride);
        }
    }
    return pixels;
}

static const image_pixels *draw_planes(const document *doc, const template_sheet *sheet,
                                       const image_pixels *from, const image *picture) {
    image_pixels *drawn = NEW(image_pixels);
    drawn->colors = draw_blobs(sheet, from->colors, picture);
    if (!from->companions)
        return drawn;
    const uint8_t **companions = allocate(doc->companions.count, sizeof *companions);
    for (size_t i = 0; i < doc->companions.count; i++)
        if (from->companions[i])
            companions[i] = draw_blobs(sheet, from->companions[i], picture);
    drawn->companions = companions;
    return drawn;
}

static void draw_image(const document *doc, const template_sheet *sheet, image *picture) {
    const image *original = sheet->set->image;
    if (original->identity) {
        const uint32_t recipe[] = {(uint32_t)sheet->form->columns, sheet->across};
        picture->identity = identify_derived_sheet(doc, original->identity, recipe, LENGTH(recipe));
        if (!original->pixels && original->identity->in_base && !picture->identity->is_unchanged)
            fail(original->place,
                 "tileset \"%s\": the base lacks its blob tiles, and its image is not on the disk",
                 sheet->name);
    }
    if (original->pixels)
        picture->pixels = draw_planes(doc, sheet, original->pixels, picture);
}

/* `room` is what is left of the limit on pixels, in bytes. */
static image *make_image(const document *doc, const template_sheet *sheet, uint64_t *room) {
    const tileset *set = sheet->set;
    const uint64_t width = (uint64_t)set->tile_width * BLOB_TILES;
    const uint64_t height = (uint64_t)set->tile_height * sheet->count;
    const uint64_t tiles = (uint64_t)sheet->count * BLOB_TILES;
    /* A tile's records weigh more than its pixels if it has few. */
    const image_pixels *pixels = set->image->pixels;
    const uint64_t planes = 1 + (pixels && pixels->companions ? doc->companions.count : 0);
    const uint64_t cost =
        height > INT32_MAX ? UINT64_MAX : width * height * 4 * planes + tiles * 1024;
    if (cost > *room || tiles > TL_GID_MASK)
        fail(set->place,
             "tileset \"%s\": its %" PRIu64
             " blob tiles take the decoded pixels past the limit (--max-pixel-bytes)",
             sheet->name, tiles);
    *room -= cost;

    image *picture = NEW(image);
    *picture = (image){.place = set->place, .width = (int32_t)width, .height = (int32_t)height};
    draw_image(doc, sheet, picture);
    return picture;
}

/* ---- The tileset ---- */

/* Each tile takes after its template's first. An animation goes from template to template. */
static void add_tiles(tileset *blobs, const template_sheet *sheet, uint32_t index,
                      const tile *model) {
    for (uint32_t i = 0; i < BLOB_TILES; i++) {
        tile made = *model;
        made.id = index * BLOB_TILES + i;
        made.frames.items = NULL;
        made.frames.count = made.frames.capacity = 0;
        for (size_t j = 0; j < model->frames.count; j++) {
            const tl_frame_record frame = model->frames.items[j];
            if (frame.id < sheet->set->sheet_count)
                ARRAY_ADD(made.frames,
                          (tl_frame_record){template_of(sheet, frame.id) * BLOB_TILES + i,
                                            frame.duration});
        }
        ARRAY_ADD(blobs->tiles, made);
    }
}

static void add_wang_set(tileset *blobs, const template_sheet *sheet, uint32_t index) {
    const char *name =
        sheet->count > 1 ? format_text("%s %u", sheet->name, index + 1) : sheet->name;
    const int32_t first = (int32_t)index * BLOB_TILES;
    wang_set set = {.name = name, .place = blobs->place, .type = TL_WANG_MIXED, .tile = first};
    ARRAY_ADD(set.properties,
              (property){.name = "inset", .type = TL_TYPE_BOOL, .number = 1, .has_number = true});
    ARRAY_ADD(set.colors,
              (wang_color){.name = name, .color = 0xFFFF0000, .tile = first, .probability = 1});
    for (uint32_t i = 0; i < BLOB_TILES; i++) {
        tl_wang_tile_record marked = {.id = (uint32_t)first + i};
        for (uint32_t slot = 0; slot < 8; slot++)
            marked.colors[slot] = tl_i_has_slot(tl_blob_mask(i), slot);
        ARRAY_ADD(set.tiles, marked);
    }
    ARRAY_ADD(blobs->wang_sets, set);
}

static tileset *make_tileset(const document *doc, const template_sheet *sheet, uint64_t *room) {
    const tileset *set = sheet->set;
    tileset *blobs = NEW(tileset);
    *blobs =
        (tileset){.name = format_text("%s blobs", sheet->name), /* edit/sheets.c relies on it */
                  .class_name = set->class_name,
                  .properties = set->properties,
                  .place = set->place,
                  .flags = set->flags | TL_TILESET_GENERATED,
                  .alignment = set->alignment,
                  .tile_width = set->tile_width,
                  .tile_height = set->tile_height,
                  .columns = BLOB_TILES,
                  .offset_x = set->offset_x,
                  .offset_y = set->offset_y,
                  .grid_width = set->grid_width,
                  .grid_height = set->grid_height,
                  .image = make_image(doc, sheet, room),
                  .sheet_count = sheet->count * BLOB_TILES};
    for (uint32_t index = 0; index < sheet->count; index++) {
        const tl_cell origin = origin_of(sheet, index);
        const tile *model = find_tile(set, (uint32_t)(origin.y * set->columns + origin.x));
        if (model)
            add_tiles(blobs, sheet, index, model);
        add_wang_set(blobs, sheet, index);
    }
    return blobs;
}

/* `expanded` has the blobs of each authored tileset, or NULL. */
static void add_to_map(map *owner, tileset *const *expanded) {
    uint64_t next = 0;
    for (size_t i = 0, count = owner->tilesets.count; i < count; i++) {
        tileset *blobs = expanded[owner->tilesets.items[i].tileset->index];
        if (!blobs)
            continue;
        next = next ? next : first_free_gid(owner);
        if (next + blobs->sheet_count - 1 > TL_GID_MASK)
            fail(owner->place, "tileset \"%s\": no gids are left for it", blobs->name);
        ARRAY_ADD(owner->tilesets, (tileset_use){.first_gid = (uint32_t)next, .tileset = blobs});
        next += blobs->sheet_count;
    }
    if (next)
        sort_tilesets(owner);
}

void bake_blobs(document *doc) {
    const size_t authored = doc->tilesets.count;
    tileset **expanded = allocate(authored, sizeof *expanded);
    uint64_t room = doc->settings->limits.pixel_bytes;
    for (size_t i = 0; i < authored; i++) {
        const template_sheet sheet = find_templates(doc->tilesets.items[i]);
        if (!sheet.count)
            continue;
        expanded[i] = make_tileset(doc, &sheet, &room);
        expanded[i]->index = (uint32_t)doc->tilesets.count;
        ARRAY_ADD(doc->tilesets, expanded[i]);
    }
    for (size_t i = 0; doc->tilesets.count > authored && i < doc->maps.count; i++)
        add_to_map(doc->maps.items[i], expanded);
}
