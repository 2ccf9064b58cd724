/* From a gid to its tileset and tile.
 *
 * A binary search of the map's first gids finds the tileset, and the rest of the gid is the tile's
 * id. Most tiles are only a place on a sheet and have no record: the tileset's `entries` give their
 * art directly. An entry of kind TL_ART_TILE leads to a record instead, and ids past the entries,
 * as in a collection of images, are searched for among the records.
 *
 * A gid in one of the zones at the top belongs to a file-wide tileset: see file_tilesets.h. */
#include "base.h"

const tl_file *tl_i_tileset_file(const tl_level *level, uint32_t number) {
    const tl_file *file = level->file;
    if (number < TL_FILE_ZONE || !file->base)
        return file;
    /* A file that was compiled with no base fills that zone itself, whatever it is opened over. */
    return TL_RECORD(file, file_tilesets, 0)->number == TL_FILE_ZONE ? file : file->base;
}

const tl_tileset_ref_record *tl_i_tileset_ref(const tl_level *level, uint32_t number) {
    if (number >= TL_OVER_BASE_ZONE) {
        const tl_tileset_ref_record *ref =
            TL_RECORD(tl_i_tileset_file(level, number), file_tilesets, number % TL_ZONE_SIZE);
        return ref->number == number ? ref : (const tl_tileset_ref_record *)tl_i_zeros;
    }
    const tl_span refs = level->map.tilesets;
    if (number - 1 >= refs.count)
        return (const tl_tileset_ref_record *)tl_i_zeros;
    const uint32_t listed = TL_RECORD(level->file, tileset_refs, refs.first + number - 1)->listed;
    return TL_RECORD(level->file, tileset_refs, refs.first + listed);
}

uint32_t tl_i_ref_of(const tl_level *level, uint32_t gid) {
    const tl_span refs = level->map.tilesets;
    const uint32_t past =
        tl_i_bound(level->file, tl_i_section_tileset_refs, refs, NULL, gid & TL_GID_MASK, true);
    return past > refs.first ? past - 1 : TL_I_NONE;
}

static const tl_tileset_ref_record *tile_ref_of(const tl_level *level, uint32_t gid) {
    gid &= TL_GID_MASK;
    if (gid >= TL_OVER_BASE_ZONE) {
        const tl_file *file = tl_i_tileset_file(level, gid);
        const tl_span all = {0, TL_COUNT(file, file_tilesets)};
        const uint32_t past = tl_i_bound(file, tl_i_section_file_tilesets, all, NULL, gid, true);
        if (past > 0)
            return TL_RECORD(file, file_tilesets, past - 1);
    }
    return TL_HOT_RECORD(level->file, tileset_refs, tl_i_ref_of(level, gid));
}

static const tl_tileset_record *tile_set_of(const tl_file *file, const tl_tileset_ref_record *ref) {
    return TL_HOT_RECORD(file, tilesets, ref->number ? ref->tileset : TL_I_NONE);
}

const tl_tileset_record *tl_i_tileset(const tl_level *level, uint32_t number) {
    return tile_set_of(tl_i_tileset_file(level, number), tl_i_tileset_ref(level, number));
}

tl_i_tile tl_i_tile_in(const tl_file *file, const tl_i_tile *sibling, uint32_t id) {
    const tl_tileset_record *set = sibling->set;
    tl_i_tile tile = {set,  NULL, sibling->tileset, id, 0, set->tile_width, set->tile_height,
                      true, file};
    uint32_t index = TL_I_NONE;
    if (id < set->entries.count) {
        tile.art = *TL_HOT_RECORD(file, lists, set->entries.first + id);
        if ((tile.art & TL_ART_KIND) == TL_ART_TILE)
            index = set->tiles.first + (tile.art & ~TL_ART_KIND);
    } else {
        index = tl_i_find_first(file, tl_i_section_tiles, set->tiles, NULL, id);
        if (set->flags & TL_TILESET_BORROWED && id < set->sheet_count)
            tile.art = set->entries.first + id;
    }
    tile.record = TL_HOT_RECORD(file, tiles, index);
    if (index == TL_I_NONE) {
        tile.exists = id < set->sheet_count && id < TL_GID_MASK;
    } else {
        tile.art = tile.record->art;
        tile.width = tile.record->width;
        tile.height = tile.record->height;
    }
    tile.art = tl_i_art(file, tile.art);
    return tile;
}

static tl_i_tile tile_in_ref(const tl_level *level, const tl_tileset_ref_record *ref, uint32_t id) {
    const tl_file *file = tl_i_tileset_file(level, ref->number);
    const tl_i_tile sibling = {tile_set_of(file, ref), NULL, ref->number, 0, 0, 0, 0, false, file};
    return tl_i_tile_in(file, &sibling, id);
}

tl_i_tile tl_i_tile_of(const tl_level *level, uint32_t gid) {
    const tl_tileset_ref_record *ref = tile_ref_of(level, gid);
    return tile_in_ref(level, ref, (gid & TL_GID_MASK) - ref->first_gid);
}

tl_i_tile tl_i_tile_numbered(const tl_level *level, uint32_t tileset, uint32_t id) {
    return tile_in_ref(level, tl_i_tileset_ref(level, tileset), id);
}

/* The records of the tiles that are not on the sheet. */
static tl_span tile_records_off_sheet(const tl_file *file, const tl_tileset_record *set) {
    const tl_span all = TL_SPAN(file, tiles, set->tiles);
    const uint32_t first = tl_i_bound(file, tl_i_section_tiles, all, NULL, set->sheet_count, false);
    const tl_span extras = {first, all.first + all.count - first};
    return extras;
}

uint32_t tl_tileset_count(const tl_level *level) {
    if (!level)
        return 0;
    return level->map.tilesets.count;
}

tl_tileset tl_tileset_get(const tl_level *level, uint32_t number) {
    level = tl_i_level_or_empty(level);
    const tl_file *file = tl_i_tileset_file(level, number);
    const tl_tileset_ref_record *ref = tl_i_tileset_ref(level, number);
    const tl_tileset_record *record = tl_i_tileset(level, number);
    tl_tileset set;
    set.number = ref->number;
    set.first_gid = ref->first_gid;
    set.name = tl_i_string(file, record->name);
    set.class_name = tl_i_string(file, record->class_name);
    set.path = tl_i_string(file, record->path);
    set.props = tl_i_props(file, record->properties);
    const uint64_t count =
        (uint64_t)record->sheet_count + tile_records_off_sheet(file, record).count;
    set.tile_count = count < TL_GID_MASK ? (uint32_t)count : TL_GID_MASK;
    set.tile_width = record->tile_width;
    set.tile_height = record->tile_height;
    set.margin = record->margin;
    set.spacing = record->spacing;
    set.columns = record->columns;
    set.offset_x = record->offset_x;
    set.offset_y = record->offset_y;
    set.grid_width = record->grid_width;
    set.grid_height = record->grid_height;
    set.alignment = TL_I_ENUM(tl_alignment, record->alignment, TL_ALIGN_BOTTOM_RIGHT);
    set.transformations = record->transformations;
    set.collection = record->flags & TL_TILESET_COLLECTION;
    set.drawn = !(record->flags & TL_TILESET_NO_DRAW);
    set.grid_sized = record->flags & TL_TILESET_GRID_SIZED;
    set.keep_aspect = record->flags & TL_TILESET_KEEP_ASPECT;
    set.isometric_grid = record->flags & TL_TILESET_ISOMETRIC_GRID;
    set.has_background = record->flags & TL_TILESET_HAS_BACKGROUND;
    set.generated = record->flags & TL_TILESET_GENERATED;
    set.background = tl_i_color(record->background);
    set.image = tl_i_image(file, record->image);
    set.wang_set_count = TL_SPAN(file, wang_sets, record->wang_sets).count;
    return set;
}

tl_tileset tl_tileset_named(const tl_level *level, const char *name) {
    level = tl_i_level_or_empty(level);
    return tl_tileset_get(level, tl_i_look_up(level->file, level->map.tileset_names, name, 0));
}

static int32_t tile_sheet_position(const tl_tileset_record *set, uint32_t place, int32_t size) {
    return (int32_t)((uint32_t)set->margin + place * ((uint32_t)size + (uint32_t)set->spacing));
}

static tl_tile tile_describe(const tl_level *level, tl_i_tile found) {
    if (!found.exists)
        found = tl_i_tile_numbered(level, 0, 0);
    const tl_file *file = found.file;
    const tl_tile_record *record = found.record;
    const tl_tileset_ref_record *ref = tl_i_tileset_ref(level, found.tileset);
    const uint32_t gid = ref->first_gid + found.id, columns = (uint32_t)found.set->columns;
    const bool has_record = (const void *)record != tl_i_zeros;
    tl_tile tile;
    tile.tileset = found.tileset;
    tile.id = found.id;
    tile.gid = tile_ref_of(level, gid) == ref ? gid : 0;
    tile.class_name = tl_i_string(file, record->class_name);
    tile.props = tl_i_props(file, record->properties);
    tile.image = tl_i_image(file, record->image);
    tile.source.x = record->x;
    tile.source.y = record->y;
    if (found.id < found.set->sheet_count && columns) {
        tile.source.x = tile_sheet_position(found.set, found.id % columns, found.width);
        tile.source.y = tile_sheet_position(found.set, found.id / columns, found.height);
    }
    tile.source.width = found.width;
    tile.source.height = found.height;
    tile.probability = has_record ? record->probability : found.exists ? 1.0f : 0.0f;
    tile.frame_count = TL_SPAN(file, frames, record->frames).count;
    tile.has_shapes = record->group != 0;
    tile.level = level;
    return tile;
}

tl_tile tl_tile_of(const tl_level *level, uint32_t gid) {
    level = tl_i_level_or_empty(level);
    return tile_describe(level, tl_i_tile_of(level, gid));
}

tl_tile tl_tile_at(const tl_level *level, uint32_t tileset, uint32_t index) {
    level = tl_i_level_or_empty(level);
    const tl_tileset_record *set = tl_i_tileset(level, tileset);
    uint32_t id = index;
    if (index >= set->sheet_count) {
        const tl_file *file = tl_i_tileset_file(level, tileset);
        const tl_span extras = tile_records_off_sheet(file, set);
        index -= set->sheet_count;
        id = TL_RECORD(file, tiles, extras.first + index)->id;
        tileset = index < extras.count ? tileset : 0;
    }
    return tile_describe(level, tl_i_tile_numbered(level, tileset, id));
}

tl_frame tl_frame_at(const tl_tile *tile, uint32_t index) {
    tl_frame frame = {0, 0};
    if (index < tile->frame_count) {
        const tl_i_tile found = tl_i_tile_numbered(tile->level, tile->tileset, tile->id);
        const tl_frame_record *record =
            TL_RECORD(found.file, frames, found.record->frames.first + index);
        frame.id = record->id;
        frame.duration = record->duration;
    }
    return frame;
}
