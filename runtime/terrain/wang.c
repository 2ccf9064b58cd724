/* Wang sets as their author made them. */
#include "internal.h"

static tl_span wang_sets_of(const tl_level *level, uint32_t tileset) {
    return TL_SPAN(level->file, wang_sets, tl_i_tileset(level, tileset)->wang_sets);
}

static const tl_wang_set_record *wang_record_of(const tl_wang_set *set) {
    return TL_RECORD(set->level->file, wang_sets, set->index);
}

tl_wang_set tl_wang_set_at(const tl_level *level, uint32_t tileset, uint32_t index) {
    level = tl_i_level_or_empty(level);
    const tl_file *file = level->file;
    const tl_span sets = wang_sets_of(level, tileset);
    tl_wang_set set;
    set.level = level;
    set.tileset = index < sets.count ? tileset : 0;
    set.index = index < sets.count ? sets.first + index : TL_I_NONE;

    const tl_wang_set_record *record = wang_record_of(&set);
    set.name = tl_i_string(file, record->name);
    set.class_name = tl_i_string(file, record->class_name);
    set.props = tl_i_props(file, record->properties);
    set.type = TL_I_ENUM(tl_wang_type, record->type, TL_WANG_MIXED);
    set.tile = record->tile;
    set.color_count = TL_SPAN(file, wang_colors, record->colors).count;
    set.tile_count = TL_SPAN(file, wang_tiles, record->tiles).count;
    return set;
}

tl_wang_set tl_wang_set_named(const tl_level *level, const char *name) {
    for (uint32_t tileset = 1; name && tileset <= tl_tileset_count(level); tileset++) {
        for (uint32_t i = 0; i < wang_sets_of(level, tileset).count; i++) {
            const tl_wang_set set = tl_wang_set_at(level, tileset, i);
            if (strcmp(set.name, name) == 0)
                return set;
        }
    }
    return tl_wang_set_at(level, 0, 0);
}

tl_wang_color tl_wang_color_get(const tl_wang_set *set, uint32_t number) {
    const tl_file *file = set->level->file;
    tl_wang_color color;
    const bool found = number - 1 < set->color_count;
    color.number = found ? number : TL_NO_SUCH_COLOR;
    const tl_wang_color_record *record = TL_RECORD(
        file, wang_colors, found ? wang_record_of(set)->colors.first + number - 1 : TL_I_NONE);
    color.name = tl_i_string(file, record->name);
    color.class_name = tl_i_string(file, record->class_name);
    color.props = tl_i_props(file, record->properties);
    color.color = tl_i_color(record->color);
    color.tile = record->tile;
    color.probability = record->probability;
    return color;
}

tl_wang_color tl_wang_color_named(const tl_wang_set *set, const char *name) {
    for (uint32_t number = 1; name && number <= set->color_count; number++) {
        const tl_wang_color color = tl_wang_color_get(set, number);
        if (strcmp(color.name, name) == 0)
            return color;
    }
    return tl_wang_color_get(set, 0);
}

tl_wang_tile tl_wang_tile_at(const tl_wang_set *set, uint32_t index) {
    const tl_wang_tile_record *record =
        TL_RECORD(set->level->file, wang_tiles,
                  index < set->tile_count ? wang_record_of(set)->tiles.first + index : TL_I_NONE);
    tl_wang_tile tile;
    tile.id = record->id;
    memcpy(tile.colors, record->colors, sizeof tile.colors);
    return tile;
}
