/* Tells which sheet an image is, and whether the base holds it. format/base.md defines a sheet: an
 * image as one tileset, tile or layer cuts it. */
#ifndef TILEDC_SHEETS_H
#define TILEDC_SHEETS_H

#include "shared.h"
#include "support/table.h"
#include "usage.h"

/* All mentions of one file that cut it alike share one of these. */
typedef struct sheet_identity {
    tl_i_sheet_name name;
    uint32_t companion_hash;
    const tl_sheet_record *in_base; /* the base's version of it, or NULL */
    bool is_unchanged;              /* from that version; a file that is absent counts as such */
    bool is_ambiguous;              /* its name fits several of the base's sheets */
    bool is_never_repeated; /* it is the image once, as the base holds it, even for a layer */
} sheet_identity;

/* A zeroed one with a `doc` is ready. */
typedef struct sheet_finder {
    const document *doc;
    table identities; /* by file and cut */
    table by_content; /* the base's sheets, by the hashes of their file and cut; made on demand */
} sheet_finder;

/* Call it before resolve_tiles(), which fills in the rectangles of whole images. */
const sheet_identity *identify_sheet(sheet_finder *finder, const image_use *use);

/* For a sheet that tiledc draws from the pixels of another. `recipe` is all else that it depends
 * on, as words. */
const sheet_identity *identify_derived_sheet(const document *doc, const sheet_identity *original,
                                             const uint32_t *recipe, size_t word_count);

/* For a reader that needs the size of an absent image, and has only its path as it was written.
 * Leaves the size alone unless the base's sheets of that name agree on one. */
void measure_in_base(const document *doc, const char *path, int32_t *width, int32_t *height);

/* Whether the base has every picture of it, as it is, so that its pixels are not needed. */
bool base_holds_all_of(const sheet_identity *sheet);

#endif
