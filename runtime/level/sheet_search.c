/* Finds one of a base's sheets, in a build of the base that may not be the one that named it.
 *
 * A sheet's key leaves out its folders, since the base's root may have moved, and its pixels, since
 * they may have been retouched. So a binary search by key gives a few candidates. Those whose paths
 * fit are compared by what else they still have in common with the wanted one:
 *
 *     wanted   ../art/town.png
 *     fits     art/town.png    game/art/town.png
 *     doesn't  cave/town.png
 */
#include "base.h"
#include "map_names.h"

#include <string.h>

/* From the strongest kind of evidence to the weakest. They add up to a candidate's score. */
enum { SHEET_SAME_BYTES = 16, SHEET_SAME_CUT = 8, SHEET_SAME_OWNER = 4, SHEET_SAME_PATH = 2 };
enum { SHEET_FITS = 1 };

tl_i_sheet_name tl_i_name_of_sheet(const tl_file *file, const tl_sheet_label *label) {
    const tl_i_sheet_name name = {label->key, label->cut,
                                  label->hash[0] | (uint64_t)label->hash[1] << 32,
                                  tl_i_string(file, label->path), tl_i_string(file, label->owner)};
    return name;
}

static const char *sheet_path_downwards(const char *path) {
    while (strncmp(path, "../", 3) == 0)
        path += 3;
    return path;
}

bool tl_i_sheet_paths_fit(const char *a, const char *b) {
    return tl_i_same_but_for_folders(sheet_path_downwards(a), sheet_path_downwards(b));
}

static bool sheet_path_has_folder(const char *path) {
    return strchr(sheet_path_downwards(path), '/') != NULL;
}

/* 0 if the candidate is not the wanted sheet. */
static uint32_t sheet_score(const tl_i_sheet_name *wanted, const tl_i_sheet_name *candidate) {
    if (!tl_i_sheet_paths_fit(wanted->path, candidate->path))
        return 0;
    const bool same_bytes = wanted->hash == candidate->hash;
    const bool same_owner = strcmp(wanted->owner, candidate->owner) == 0;
    const bool same_path = strcmp(wanted->path, candidate->path) == 0;
    /* "tiles.png" fits a "tiles.png" in any folder, which takes more evidence than that. But of an
     * image that is not on the disk, and so has no hash, the compiler has nothing but the path. */
    if (wanted->hash && !same_bytes && !same_owner && !same_path &&
        !(sheet_path_has_folder(wanted->path) && sheet_path_has_folder(candidate->path)))
        return 0;
    uint32_t score = SHEET_FITS;
    if (same_bytes)
        score += SHEET_SAME_BYTES;
    if (wanted->cut == candidate->cut)
        score += SHEET_SAME_CUT;
    if (same_owner)
        score += SHEET_SAME_OWNER;
    if (same_path)
        score += SHEET_SAME_PATH;
    return score;
}

tl_i_sheet_match tl_i_find_sheet(const tl_file *base, const tl_i_sheet_name *wanted) {
    const tl_span all = {0, TL_COUNT(base, sheets)};
    const tl_span candidates = tl_i_find(base, tl_i_section_sheets, all, NULL, wanted->key);
    tl_i_sheet_match match = {false, false, 0};
    uint32_t best = 0;
    uint64_t best_hash = 0;
    for (uint32_t i = candidates.first; i < candidates.first + candidates.count; i++) {
        const tl_i_sheet_name name = tl_i_name_of_sheet(base, &TL_RECORD(base, sheets, i)->label);
        const uint32_t score = sheet_score(wanted, &name);
        if (score > best) {
            best = score;
            best_hash = name.hash;
            match.index = i;
            match.is_ambiguous = false;
        } else if (score > 0 && score == best && name.hash != best_hash) {
            match.is_ambiguous = true; /* between copies of one image, either will do */
        }
    }
    match.is_found = best > 0 && !match.is_ambiguous;
    return match;
}

bool tl_i_sheet_holds(const tl_file *base, const tl_sheet_record *sheet, uint32_t picture) {
    if (picture >= sheet->label.count)
        return false;
    if (!sheet->dropped)
        return true;
    const uint32_t bits = *TL_RECORD(base, lists, sheet->dropped - 1 + picture / 32);
    return (bits >> picture % 32 & 1) == 0;
}

uint32_t tl_i_sheet_art(const tl_file *base, const tl_sheet_record *sheet, uint32_t picture) {
    if (picture >= sheet->label.count)
        return 0;
    if (!sheet->tileset)
        return sheet->art;
    tl_i_tile sibling;
    memset(&sibling, 0, sizeof sibling);
    sibling.set = TL_HOT_RECORD(base, tilesets, sheet->tileset - 1);
    return tl_i_tile_in(base, &sibling, picture).art;
}
