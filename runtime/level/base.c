/* Opens a file over its base, and leads from the pictures that it borrows to the base's pixels.
 * format/base.md is the specification.
 *
 * The file holds all its own data, tilesets included, and borrows only pixels. It does not say
 * where in the base those lie, since every build of the base packs them anew. It names a sheet and
 * a place on it. Opening finds each sheet, which is like linking a program to a shared library:
 *
 *     borrowed art word -> BORR record -> base_link->sheets -> SHET record -> the base's art word
 *
 * The cost follows the number of borrowed sheets, and not the size of any map or image. */
#include "base.h"

#include <stdio.h>

/* ---- Art ---- */

uint32_t tl_i_borrowed_sheet_of(const tl_file *file, uint32_t stored) {
    const tl_span all = {0, TL_COUNT(file, borrowed_sheets)};
    const uint32_t past = tl_i_bound(file, tl_i_section_borrowed_sheets, all, NULL, stored, true);
    return past > 0 ? past - 1 : TL_I_NONE;
}

/* A picture keeps its column and row on a sheet that has grown, as a tile does in Tiled. */
static uint32_t base_follow_picture(const tl_sheet_label *then, const tl_sheet_label *now,
                                    uint32_t picture) {
    if (picture >= then->count || then->columns == 0)
        return TL_I_NONE;
    const uint32_t column = picture % then->columns, row = picture / then->columns;
    const uint64_t moved = (uint64_t)row * now->columns + column;
    return column < now->columns && moved < now->count ? (uint32_t)moved : TL_I_NONE;
}

static uint32_t base_borrowed_art(const tl_file *file, uint32_t stored) {
    const uint32_t index = tl_i_borrowed_sheet_of(file, stored);
    if (index == TL_I_NONE)
        return 0;
    const tl_borrowed_sheet_record *borrowed = TL_HOT_RECORD(file, borrowed_sheets, index);
    const tl_sheet_record *sheet =
        TL_HOT_RECORD(file->base, sheets, file->base_link->sheets[index]);
    const uint32_t picture =
        base_follow_picture(&borrowed->label, &sheet->label, stored - borrowed->first_art);
    return tl_i_sheet_art(file->base, sheet, picture);
}

static uint32_t base_art(const tl_file *file, uint32_t stored) {
    const uint32_t kind = stored & TL_ART_KIND;
    if (kind == TL_ART_BORROWED)
        return stored ? base_borrowed_art(file, stored) : 0;
    if (kind == TL_ART_SLICES)
        return stored | TL_I_SLICES_OVER_BASE;
    const uint32_t block = (stored & TL_ART_BLOCK) + (file->first_block << TL_ART_BLOCK_SHIFT);
    return (stored & ~TL_ART_BLOCK) | (block & TL_ART_BLOCK);
}

/* ---- Linking ---- */

static bool base_lacks(const tl_file *file, const tl_sheet_label *label, const char *what,
                       tl_error *error) {
    const tl_i_sheet_name name = tl_i_name_of_sheet(file, label);
    char sheet[200];
    (void)snprintf(sheet, sizeof sheet, "\"%.60s\" (%.130s)", name.owner,
                   *name.path ? name.path : "embedded");
    return tl_i_fail(error, TL_ERROR_NOT_FOUND, what, sheet);
}

/* Why the base's sheet cannot stand for the borrowed one, or NULL. */
static const char *base_misfit(const tl_sheet_label *then, const tl_sheet_label *now) {
    if (now->width != then->width || now->height != then->height)
        return "the base has an image at another size";
    if (now->columns == 0 || then->columns == 0)
        return "the base has a damaged tileset";
    const uint32_t rows_then = then->count / then->columns, rows_now = now->count / now->columns;
    if ((now->columns > then->columns && rows_now < rows_then) ||
        (now->columns < then->columns && rows_now > rows_then))
        return "the base has a tileset in another arrangement";
    return NULL;
}

static bool base_link_sheet(const tl_file *file, uint32_t index, tl_error *error) {
    const tl_borrowed_sheet_record *borrowed = TL_RECORD(file, borrowed_sheets, index);
    const tl_i_sheet_name name = tl_i_name_of_sheet(file, &borrowed->label);
    const tl_i_sheet_match match = tl_i_find_sheet(file->base, &name);
    const char *problem = match.is_ambiguous ? "several of the base's images could be"
                                             : "the base lacks a tileset or image";
    if (match.is_found)
        problem = base_misfit(&borrowed->label, &TL_RECORD(file->base, sheets, match.index)->label);
    file->base_link->sheets[index] = problem ? TL_I_NONE : match.index;
    return !problem || !(borrowed->flags & TL_BORROWED_REQUIRED) ||
           base_lacks(file, &borrowed->label, problem, error);
}

/* Only a sheet that has shrunk, or that --strip-unused has thinned, is checked tile by tile. */
static bool base_check_pictures(const tl_file *file, uint32_t index, tl_error *error) {
    const tl_borrowed_sheet_record *borrowed = TL_RECORD(file, borrowed_sheets, index);
    const tl_sheet_record *sheet = TL_RECORD(file->base, sheets, file->base_link->sheets[index]);
    const tl_sheet_label *then = &borrowed->label, *now = &sheet->label;
    if (!sheet->dropped && now->columns >= then->columns && now->count >= then->count)
        return true;
    const tl_span needed = TL_SPAN(file, lists, TL_RECORD(file, bases, 0)->needed);
    uint32_t i = tl_i_bound(file, tl_i_section_lists, needed, NULL, borrowed->first_art, false);
    for (; i < needed.first + needed.count; i++) {
        const uint32_t picture = *TL_RECORD(file, lists, i) - borrowed->first_art;
        if (picture >= then->count)
            break;
        if (!tl_i_sheet_holds(file->base, sheet, base_follow_picture(then, now, picture))) {
            char what[48];
            (void)snprintf(what, sizeof what, "the base lacks tile %lu of", (unsigned long)picture);
            return base_lacks(file, then, what, error);
        }
    }
    return true;
}

/* On failure the file is left for the caller to close. */
static bool base_link(tl_file *file, const tl_file *base, tl_error *error) {
    if (base->base)
        return tl_i_fail(error, TL_ERROR_ARGUMENT, "a base cannot itself lie over a base", NULL);
    if ((uint64_t)TL_COUNT(base, blocks) + TL_COUNT(file, blocks) >
        (TL_ART_BLOCK >> TL_ART_BLOCK_SHIFT) + 1)
        return tl_i_fail(error, TL_ERROR_ARGUMENT, "the level and its base have too many tiles",
                         NULL);
    /* Each record takes at least a word of the file, so this size cannot overflow. */
    const uint32_t count = TL_COUNT(file, borrowed_sheets);
    file->base_link = (tl_i_base_link *)tl_i_allocate(
        &file->allocator, sizeof *file->base_link + count * sizeof(uint32_t), error);
    if (!file->base_link)
        return false;
    file->base_link->art = base_art;
    file->base_link->sheets = (uint32_t *)(file->base_link + 1);
    tl_i_retain_file(base);
    file->base = base;
    file->first_page = TL_COUNT(base, pages);
    file->first_block = TL_COUNT(base, blocks);
    file->checksum = tl_i_hash(file->checksum, &base->checksum, sizeof base->checksum);

    for (uint32_t i = 0; i < count; i++)
        if (!base_link_sheet(file, i, error) || !base_check_pictures(file, i, error))
            return false;
    return true;
}

/* ---- Opening ---- */

tl_file *tl_file_open_over(const tl_file_desc *desc, const tl_file *base, tl_error *error) {
    tl_file *file = base ? tl_i_open_sections(desc, error) : NULL;
    if (file && (!desc->copy || tl_file_verify(file, error)) && base_link(file, base, error))
        return file;
    tl_file_close(file);
    return NULL;
}

tl_level *tl_open_over(const char *path, const tl_file *base, tl_error *error) {
    const tl_file_desc desc = {path, NULL, 0, false, {NULL, NULL}};
    tl_file *file = tl_file_open_over(&desc, base, error);
    tl_level *level = tl_level_open(file, NULL, error);
    tl_file_close(file);
    return level;
}

const tl_file *tl_base_of(const tl_file *file) {
    return file ? file->base : NULL;
}
