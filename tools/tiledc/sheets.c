/* Names sheets, and finds them in the base: by the bytes of their files where those are on the
 * disk, and otherwise by their paths, as the runtime does. */
#include "sheets.h"

#include "support/memory.h"
#include "support/paths.h"

#include <string.h>
#include <xxhash.h>

/* These values and the two structures below are hashed into files, so they must never change. */
typedef enum sheet_form { FORM_GRID = 1, FORM_WHOLE = 2, FORM_PART = 3 } sheet_form;

/* What a later build of the sheet must keep, besides its file's name. */
typedef struct sheet_shape {
    uint32_t form;
    uint32_t repeats; /* a layer's TL_LAYER_REPEAT_X and _Y */
    tl_rect area;     /* a tile's size in a grid, or the part of the image; else zeros */
} sheet_shape;

typedef struct sheet_cut {
    sheet_shape shape;
    int32_t margin, spacing;
    uint32_t color_key;
} sheet_cut;

/* Such an input is a tileset of one tile, and the same picture as an image layer's. */
static bool is_uncut_input(const tileset *set, const image_file *file) {
    return (set->flags & TL_TILESET_IMAGE_INPUT) && set->tile_width == file->width &&
           set->tile_height == file->height && !set->margin && !set->spacing;
}

static sheet_cut cut_of(const image_use *use) {
    sheet_cut cut = {.shape.form = FORM_WHOLE, .color_key = use->image->color_key};
    if (use->layer) {
        cut.shape.repeats = use->layer->flags & (TL_LAYER_REPEAT_X | TL_LAYER_REPEAT_Y);
    } else if (!use->tile && !is_uncut_input(use->tileset, use->image->contents)) {
        cut.shape.form = FORM_GRID;
        cut.shape.area = (tl_rect){0, 0, use->tileset->tile_width, use->tileset->tile_height};
        cut.margin = use->tileset->margin;
        cut.spacing = use->tileset->spacing;
    } else if (use->tile && use->tile->source.width != 0) {
        cut.shape.form = FORM_PART;
        cut.shape.area = use->tile->source;
    }
    return cut;
}

/* An embedded image has no file name, so its owner's name and its tile's id stand in. */
static tl_i_sheet_name name_of(const document *doc, const image_use *use, const sheet_cut *cut) {
    const char *path = use->image->file.path, *owner = use->owner_name ? use->owner_name : "";
    const char *file_name = path ? path_name(path) : owner;
    const uint64_t seed =
        XXH3_64bits_withSeed(file_name, strlen(file_name), !path && use->tile ? use->tile->id : 0);
    return (tl_i_sheet_name){
        .key = (uint32_t)XXH3_64bits_withSeed(&cut->shape, sizeof cut->shape, seed),
        .cut = (uint32_t)XXH3_64bits(cut, sizeof *cut),
        .hash = use->image->contents->hash,
        .path = path ? path_from_root(doc, path) : "",
        .owner = owner,
    };
}

static uint32_t hash_companions(const document *doc, const image_file *file) {
    uint64_t hash = 0;
    for (size_t i = 0; file->companions && i < doc->companions.count; i++) {
        const char *suffix = doc->companions.items[i];
        if (file->companions[i])
            hash += XXH3_64bits_withSeed(suffix, strlen(suffix), file->companions[i]->hash);
    }
    return (uint32_t)hash;
}

/* ---- Searching the base ---- */

static void find_by_name(const tl_file *base, const tl_i_sheet_name *name, sheet_identity *sheet) {
    const tl_i_sheet_match match = tl_i_find_sheet(base, name);
    const tl_sheet_record *found = TL_RECORD(base, sheets, match.index);
    sheet->in_base = match.is_found && found->label.cut == name->cut ? found : NULL;
    sheet->is_ambiguous = match.is_ambiguous;
}

/* With no companion on the disk, those of the base stand. */
static bool has_same_bytes(const tl_file *base, const sheet_identity *sheet,
                           const tl_sheet_record *other) {
    return other && sheet->name.hash == tl_i_name_of_sheet(base, &other->label).hash &&
           (!sheet->companion_hash || sheet->companion_hash == other->companion_hash);
}

static const tl_sheet_record *find_by_content(sheet_finder *finder, const sheet_identity *sheet) {
    const tl_file *base = finder->doc->base;
    if (!finder->by_content.count) {
        for (uint32_t i = tl_i_record_count(base, tl_i_section_sheets); i > 0; i--) {
            const tl_i_sheet_name name =
                tl_i_name_of_sheet(base, &TL_RECORD(base, sheets, i - 1)->label);
            const uint64_t key[] = {name.hash, name.cut};
            table_put(&finder->by_content, key, sizeof key, NULL)->number = i - 1;
        }
    }
    const uint64_t key[] = {sheet->name.hash, sheet->name.cut};
    const table_value *index = table_get(&finder->by_content, key, sizeof key);
    return index ? TL_RECORD(base, sheets, (uint32_t)index->number) : NULL;
}

static void find_in_base(sheet_finder *finder, const image_file *file, sheet_identity *sheet) {
    const tl_file *base = finder->doc->base;
    if (file->problem && !file->is_absent)
        return;
    find_by_name(base, &sheet->name, sheet);
    if (file->is_absent) {
        /* A changed companion cannot be stored without the image that it goes with. */
        if (sheet->in_base && sheet->companion_hash &&
            sheet->companion_hash != sheet->in_base->companion_hash)
            sheet->in_base = NULL;
        sheet->is_unchanged = sheet->in_base != NULL;
        return;
    }
    const tl_sheet_record *copy = has_same_bytes(base, sheet, sheet->in_base)
                                      ? sheet->in_base
                                      : find_by_content(finder, sheet);
    sheet->is_unchanged = has_same_bytes(base, sheet, copy);
    if (sheet->is_unchanged)
        sheet->in_base = copy;
}

/* A small image is stored several times over for a layer that repeats it, and once for any other
 * use. But the image as it is serves every layer, however the base came to hold it. */
static void find_plain_in_base(sheet_finder *finder, const image_use *use, sheet_cut cut,
                               sheet_identity *sheet) {
    static const uint32_t ways[] = {0, TL_LAYER_REPEAT_X, TL_LAYER_REPEAT_Y,
                                    TL_LAYER_REPEAT_X | TL_LAYER_REPEAT_Y};
    for (size_t i = 0; i < LENGTH(ways) && !sheet->is_unchanged; i++) {
        cut.shape.repeats = ways[i];
        sheet_identity other = {.name = name_of(finder->doc, use, &cut),
                                .companion_hash = sheet->companion_hash,
                                .is_never_repeated = true};
        find_in_base(finder, use->image->contents, &other);
        if (base_holds_all_of(&other) && other.in_base->label.width == other.in_base->image_width &&
            other.in_base->label.height == other.in_base->image_height)
            *sheet = other;
    }
}

const sheet_identity *identify_sheet(sheet_finder *finder, const image_use *use) {
    const image_file *file = use->image->contents;
    const struct {
        uint32_t file;
        sheet_cut cut;
    } key = {(uint32_t)file->index, cut_of(use)};
    table_value *known = table_put(&finder->identities, &key, sizeof key, NULL);
    if (known->pointer)
        return known->pointer;
    sheet_identity *sheet = known->pointer = NEW(sheet_identity);
    sheet->name = name_of(finder->doc, use, &key.cut);
    sheet->companion_hash = hash_companions(finder->doc, file);
    if (finder->doc->base)
        find_in_base(finder, file, sheet);
    if (finder->doc->base && key.cut.shape.form == FORM_WHOLE)
        find_plain_in_base(finder, use, key.cut, sheet);
    return sheet;
}

static tl_i_sheet_name derive_name(tl_i_sheet_name name, const uint32_t *recipe, size_t count) {
    name.key = (uint32_t)XXH3_64bits_withSeed(recipe, count * sizeof *recipe, name.key);
    name.cut = (uint32_t)XXH3_64bits_withSeed(recipe, count * sizeof *recipe, name.cut);
    return name;
}

const sheet_identity *identify_derived_sheet(const document *doc, const sheet_identity *original,
                                             const uint32_t *recipe, size_t word_count) {
    sheet_identity *sheet = NEW(sheet_identity);
    sheet->name = derive_name(original->name, recipe, word_count);
    sheet->companion_hash = original->companion_hash;
    if (original->in_base) {
        const tl_i_sheet_name name = derive_name(
            tl_i_name_of_sheet(doc->base, &original->in_base->label), recipe, word_count);
        find_by_name(doc->base, &name, sheet);
        sheet->is_unchanged =
            original->is_unchanged && sheet->in_base &&
            tl_i_name_of_sheet(doc->base, &sheet->in_base->label).hash == name.hash;
    }
    return sheet;
}

void measure_in_base(const document *doc, const char *path, int32_t *width, int32_t *height) {
    const tl_sheet_record *found = NULL;
    for (uint32_t i = 0; doc->base && i < tl_i_record_count(doc->base, tl_i_section_sheets); i++) {
        const tl_sheet_record *sheet = TL_RECORD(doc->base, sheets, i);
        if (!tl_i_sheet_paths_fit(path, tl_i_name_of_sheet(doc->base, &sheet->label).path))
            continue;
        if (found && (sheet->image_width != found->image_width ||
                      sheet->image_height != found->image_height))
            return;
        found = sheet;
    }
    if (found && found->image_width > 0 && found->image_height > 0) {
        *width = found->image_width;
        *height = found->image_height;
    }
}

bool base_holds_all_of(const sheet_identity *sheet) {
    return sheet->is_unchanged && !sheet->in_base->dropped;
}
