/* What a file says about its maps, and about the worlds that give them positions.
 *
 * A map's own record has its position in the first world that holds it. A world's members have
 * theirs in that world. A file with no MWLD section gives every map a position and names no
 * world, so all its maps are read as the members of one world with no name. */
#include "internal.h"
#include "map_names.h"

#include <string.h>

static bool map_has_unnamed_world(const tl_file *file) {
    return TL_COUNT(file, first_worlds) == 0 && TL_COUNT(file, maps) > 0;
}

static uint32_t map_first_world(const tl_file *file, uint32_t index) {
    if (map_has_unnamed_world(file))
        return index < TL_COUNT(file, maps) ? 1 : 0;
    return *TL_HOT_RECORD(file, first_worlds, index);
}

static tl_box map_bounds_at(const tl_map_record *record, double x, double y) {
    const tl_box box = {x + record->left, y + record->top, x + record->right, y + record->bottom};
    return box;
}

static tl_map map_describe(const tl_file *file, const tl_map_record *record, uint32_t index) {
    tl_map map;
    map.name = tl_i_string(file, record->name);
    map.class_name = tl_i_string(file, record->class_name);
    map.props = tl_i_props(file, record->properties);
    map.orientation = TL_I_ENUM(tl_orientation, record->orientation, TL_OBLIQUE);
    map.render_order = TL_I_ENUM(tl_render_order, record->render_order, TL_LEFT_UP);
    map.width = record->width;
    map.height = record->height;
    map.tile_width = record->tile_width;
    map.tile_height = record->tile_height;
    map.hex_side = record->hex_side;
    map.skew_x = record->skew_x;
    map.skew_y = record->skew_y;
    map.infinite = record->flags & TL_MAP_INFINITE;
    map.stagger_x = record->flags & TL_MAP_STAGGER_X;
    map.stagger_even = record->flags & TL_MAP_STAGGER_EVEN;
    map.has_background = record->flags & TL_MAP_HAS_BACKGROUND;
    map.background = tl_i_color(record->background);
    map.parallax_origin.x = record->parallax_x;
    map.parallax_origin.y = record->parallax_y;
    map.world_position.x = record->world_x;
    map.world_position.y = record->world_y;
    map.world_bounds = map_bounds_at(record, record->world_x, record->world_y);
    map.world = map_first_world(file, index);
    return map;
}

tl_map tl_map_of(const tl_level *level) {
    level = tl_i_level_or_empty(level);
    tl_map map = map_describe(level->file, &level->map, level->map_index);
    map.props = tl_i_owned_props(level, TL_I_MAP_OWNER, map.props);
    if (level->made_from_code)
        map.world = 0;
    return map;
}

uint32_t tl_map_count(const tl_file *file) {
    file = tl_i_file_or_empty(file);
    return TL_COUNT(file, maps);
}

tl_map tl_map_at(const tl_file *file, uint32_t index) {
    file = tl_i_file_or_empty(file);
    return map_describe(file, TL_RECORD(file, maps, index), index);
}

/* Along one axis. The map holds its start and not its end, and the box may have no length. */
static bool map_meets_range(double start, double end, double low, double high) {
    return low < end && (start < high || start <= low);
}

static bool map_touches(const tl_map_record *record, double x, double y, const tl_box *box) {
    const tl_box bounds = map_bounds_at(record, x, y);
    return map_meets_range(bounds.left, bounds.right, box->left, box->right) &&
           map_meets_range(bounds.top, bounds.bottom, box->top, box->bottom);
}

uint32_t tl_maps_touching(const tl_file *file, tl_box box, uint32_t *indices, uint32_t capacity) {
    file = tl_i_file_or_empty(file);
    uint32_t count = 0;
    for (uint32_t i = 0; i < TL_COUNT(file, maps); i++) {
        const tl_map_record *record = TL_HOT_RECORD(file, maps, i);
        if (!map_first_world(file, i) ||
            !map_touches(record, record->world_x, record->world_y, &box))
            continue;
        if (count < capacity)
            indices[count] = i;
        count++;
    }
    return count;
}

/* ---- Worlds ---- */

uint32_t tl_world_count(const tl_file *file) {
    file = tl_i_file_or_empty(file);
    return map_has_unnamed_world(file) ? 1 : TL_COUNT(file, worlds);
}

tl_world tl_world_get(const tl_file *file, uint32_t number) {
    file = tl_i_file_or_empty(file);
    tl_world world = {0, "", 0, 0, file};
    if (number == 0 || number > tl_world_count(file))
        return world;
    const tl_world_record *record = TL_RECORD(file, worlds, number - 1);
    const tl_span members = TL_SPAN(file, world_members, record->members);
    world.number = number;
    world.name = tl_i_string(file, record->name);
    world.first = members.first;
    world.map_count = map_has_unnamed_world(file) ? TL_COUNT(file, maps) : members.count;
    return world;
}

/* The length of a name without ".world". */
static size_t world_stem_length(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, ".world") == 0 ? (size_t)(dot - name) : strlen(name);
}

tl_world tl_world_named(const tl_file *file, const char *name) {
    file = tl_i_file_or_empty(file);
    uint32_t found = 0, matches = 0;
    for (uint32_t i = 0; i < TL_COUNT(file, worlds); i++) {
        const char *own = tl_i_string(file, TL_RECORD(file, worlds, i)->name);
        const size_t own_length = world_stem_length(own), length = world_stem_length(name);
        if (!tl_i_ends_alike(own, own_length, name, length))
            continue;
        if (own_length == length)
            return tl_world_get(file, i + 1);
        found = i + 1;
        matches++;
    }
    return tl_world_get(file, matches == 1 ? found : 0);
}

static tl_world_member_record world_member(const tl_world *world, uint32_t index) {
    if (!map_has_unnamed_world(world->file))
        return *TL_HOT_RECORD(world->file, world_members, world->first + index);
    const tl_map_record *record = TL_HOT_RECORD(world->file, maps, index);
    const tl_world_member_record member = {index, record->world_x, record->world_y};
    return member;
}

tl_map tl_world_map_at(const tl_world *world, uint32_t index) {
    if (index >= world->map_count)
        return tl_map_at(world->file, TL_I_NONE);
    const tl_world_member_record member = world_member(world, index);
    tl_map map = tl_map_at(world->file, member.map);
    map.world = world->number;
    map.world_position = tl_i_point(member.x, member.y);
    map.world_bounds = map_bounds_at(TL_RECORD(world->file, maps, member.map), member.x, member.y);
    return map;
}

uint32_t tl_world_maps_touching(const tl_world *world, tl_box box, uint32_t *indices,
                                uint32_t capacity) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->map_count; i++) {
        const tl_world_member_record member = world_member(world, i);
        if (!map_touches(TL_HOT_RECORD(world->file, maps, member.map), member.x, member.y, &box))
            continue;
        if (count < capacity)
            indices[count] = i;
        count++;
    }
    return count;
}
