/* Recognises a map in another build of its file, where the root may have moved.
 *
 * A file does not say where its root was, since its bytes must not depend on where it was built.
 * So this compares names. Each map whose name differs from the old one only by leading folders is a
 * candidate, and implies a move of the root. The move that also explains most other old names wins:
 *
 *     old    inn, shop           new    town/inn, town/shop, caves/inn
 *
 * The old inn is town/inn, because "town/" accounts for the shop too. The winner must in turn suit
 * no other old map as well. If the evidence is even, the answer is that it is ambiguous. */
#include "internal.h"
#include "map_names.h"

#include <stdio.h>
#include <string.h>

/* ---- Describing a map ---- */

const char *tl_i_tileset_source(const tl_file *file, const tl_tileset_record *set) {
    const char *path = tl_i_string(file, set->path);
    return *path ? path : tl_i_image(file, set->image).path;
}

uint64_t tl_i_hash_path_from_map(const char *map_name, const char *path) {
    uint64_t hash = TL_I_HASH_START;
    bool parted = false;
    for (const char *slash; *path && (slash = strchr(map_name, '/')); map_name = slash + 1) {
        const size_t length = (size_t)(slash + 1 - map_name);
        parted = parted || strncmp(map_name, path, length) != 0;
        if (parted)
            hash = tl_i_hash(hash, "../", 3);
        else
            path += length;
    }
    return tl_i_hash(hash, path, strlen(path));
}

static const char *map_name_at(const tl_file *file, uint32_t index) {
    return tl_i_string(file, TL_RECORD(file, maps, index)->name);
}

/* Empty for a map that is no LDtk level. */
static const char *map_ldtk_iid(const tl_file *file, uint32_t index) {
    return tl_prop_string(tl_i_props(file, TL_RECORD(file, maps, index)->properties), "ldtk.iid",
                          "");
}

/* Of an LDtk level's iid, or else of the way to the map's first tileset. */
static uint32_t map_mark(const tl_file *file, uint32_t index) {
    const char *iid = map_ldtk_iid(file, index), *path = "";
    if (*iid)
        return (uint32_t)tl_i_hash(TL_I_HASH_START, iid, strlen(iid));
    const tl_span refs = TL_SPAN(file, tileset_refs, TL_RECORD(file, maps, index)->tilesets);
    if (refs.count) {
        const uint32_t first = refs.first + TL_RECORD(file, tileset_refs, refs.first)->listed;
        const uint32_t tileset = TL_RECORD(file, tileset_refs, first)->tileset;
        path = tl_i_tileset_source(file, TL_RECORD(file, tilesets, tileset));
    }
    return (uint32_t)tl_i_hash_path_from_map(map_name_at(file, index), path);
}

static const char *map_file_name(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

static void add_map_witnesses(const tl_file *file, uint32_t index, bool namesakes, uint32_t limit,
                              tl_i_map_identity *identity) {
    const char *file_name = map_file_name(identity->map.name);
    const uint32_t count = TL_COUNT(file, maps);
    for (uint32_t step = 1; step < count && identity->witness_count < limit; step++) {
        const uint32_t at = (index + step) % count;
        const char *name = map_name_at(file, at);
        if ((strcmp(map_file_name(name), file_name) == 0) == namesakes) {
            const tl_i_known_map witness = {name, namesakes ? map_mark(file, at) : 0};
            identity->witnesses[identity->witness_count++] = witness;
        }
    }
}

/* The witnesses are the map's namesakes in other folders, which it could be taken for, and then the
 * maps that follow it in the file. Only a namesake's mark is ever compared. */
tl_i_map_identity tl_i_identify_map(const tl_file *file, uint32_t index) {
    tl_i_map_identity identity;
    memset(&identity, 0, sizeof identity);
    identity.map.name = map_name_at(file, index);
    identity.map.mark = map_mark(file, index);
    const uint32_t others = TL_COUNT(file, maps) - 1;
    const uint32_t kept_for_the_rest = others > TL_I_MAX_WITNESSES ? 2 : 0;
    add_map_witnesses(file, index, true, TL_I_MAX_WITNESSES - kept_for_the_rest, &identity);
    add_map_witnesses(file, index, false, TL_I_MAX_WITNESSES, &identity);
    identity.is_sample = identity.witness_count < others;
    return identity;
}

/* ---- Finding it again ---- */

/* Whether the file has a map called `name`, after the move of the root that turns `from` into `to`.
 */
static bool map_survives_move(const tl_file *file, const char *name, const char *from,
                              const char *to) {
    const size_t from_length = strlen(from), to_length = strlen(to);
    const size_t removed = from_length > to_length ? from_length - to_length : 0;
    const size_t added = to_length > from_length ? to_length - from_length : 0;
    char moved[1024];
    if (strncmp(name, from, removed) != 0 || added + strlen(name + removed) >= sizeof moved)
        return false;
    (void)snprintf(moved, sizeof moved, "%.*s%s", (int)added, to, name + removed);
    const tl_span all = {0, TL_COUNT(file, map_names)};
    return tl_i_find_first(file, tl_i_section_map_names, all, moved, 0) != TL_I_NONE;
}

/* The evidence that an old map is a certain new one, from the strongest kind to the weakest. */
typedef struct map_claim {
    uint32_t survivors; /* the other old maps that the same move accounts for */
    bool same_mark, same_name;
} map_claim;

static uint32_t count_surviving_maps(const tl_file *file, const tl_i_map_identity *old,
                                     const tl_i_known_map *claimant, const char *to) {
    uint32_t count = 0;
    for (uint32_t i = 0; i <= old->witness_count; i++) {
        const tl_i_known_map *other = i < old->witness_count ? &old->witnesses[i] : &old->map;
        count += other != claimant && map_survives_move(file, other->name, claimant->name, to);
    }
    return count;
}

static map_claim map_claim_on(const tl_file *file, const tl_i_map_identity *old,
                              const tl_i_known_map *claimant, uint32_t index) {
    const char *name = map_name_at(file, index);
    const map_claim claim = {count_surviving_maps(file, old, claimant, name),
                             claimant->mark == map_mark(file, index),
                             strcmp(claimant->name, name) == 0};
    return claim;
}

static bool is_stronger_claim(map_claim a, map_claim b) {
    if (a.survivors != b.survivors)
        return a.survivors > b.survivors;
    if (a.same_mark != b.same_mark)
        return a.same_mark;
    return a.same_name && !b.same_name;
}

/* Checks the best candidate against the old maps that it might be instead. */
static tl_i_map_match confirm_map_claim(const tl_file *file, const tl_i_map_identity *old,
                                        uint32_t index, map_claim claim) {
    /* If more witnesses kept their names than moved, the root stayed and this is a new map. LDtk
     * qualifies only the names that clash, so there it proves nothing. */
    if (!claim.same_name && !*map_ldtk_iid(file, index) &&
        count_surviving_maps(file, old, &old->map, old->map.name) > claim.survivors)
        return TL_I_MAP_ABSENT;
    for (uint32_t i = 0; i < old->witness_count; i++) {
        const tl_i_known_map *witness = &old->witnesses[i];
        if (!tl_i_same_but_for_folders(witness->name, map_name_at(file, index)))
            continue;
        map_claim rival = map_claim_on(file, old, witness, index);
        /* Witnesses that are only a sample favour the map that they were picked around. */
        if (old->is_sample && !claim.same_name && rival.survivors < claim.survivors)
            rival.survivors = claim.survivors;
        if (!is_stronger_claim(claim, rival))
            return is_stronger_claim(rival, claim) ? TL_I_MAP_ABSENT : TL_I_MAP_AMBIGUOUS;
    }
    return TL_I_MAP_FOUND;
}

tl_i_map_match tl_i_match_map(const tl_file *file, const tl_i_map_identity *wanted,
                              uint32_t *index) {
    tl_i_map_match match = TL_I_MAP_ABSENT;
    map_claim best = {0, false, false};
    for (uint32_t i = 0; i < TL_COUNT(file, maps); i++) {
        if (!tl_i_same_but_for_folders(wanted->map.name, map_name_at(file, i)))
            continue;
        const map_claim claim = map_claim_on(file, wanted, &wanted->map, i);
        if (match == TL_I_MAP_ABSENT || is_stronger_claim(claim, best)) {
            match = TL_I_MAP_FOUND;
            best = claim;
            *index = i;
        } else if (!is_stronger_claim(best, claim)) {
            match = TL_I_MAP_AMBIGUOUS;
        }
    }
    return match == TL_I_MAP_FOUND ? confirm_map_claim(file, wanted, *index, best) : match;
}

bool tl_i_find_same_map(const tl_level *level, const tl_file *newer, uint32_t *index,
                        tl_error *error) {
    *index = 0;
    if (TL_COUNT(newer, maps) == 1 && TL_COUNT(level->file, maps) == 1)
        return true;
    const tl_i_map_identity identity = tl_i_identify_map(level->file, level->map_index);
    const tl_i_map_match match = tl_i_match_map(newer, &identity, index);
    return match == TL_I_MAP_FOUND ||
           tl_i_fail(error, TL_ERROR_NOT_FOUND,
                     match == TL_I_MAP_ABSENT ? "the file has no such map"
                                              : "the map cannot be told from another of its name",
                     identity.map.name);
}
