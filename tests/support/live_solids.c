#include "support/live_solids.h"

#include <math.h>
#include <stdlib.h>

enum { OBJECTS_IN_LAYER = 14, MOST_POINTS = 256 };

static uint32_t random_object_gid(uint64_t *seed) {
    static const uint32_t gids[] = {GID_ROCK,   GID_SLOPE, GID_CORNER,
                                    GID_RUBBLE, GID_BEAM,  GID_TREE};
    const uint32_t gid = gids[random_below(seed, sizeof gids / sizeof gids[0])];
    return random_below(seed, 2) ? gid : gid | TL_FLIP_HORIZONTAL;
}

/* A star with too many corners for ear clipping in a query. */
static const char *jagged_object(uint64_t *seed, int id) {
    const uint32_t corners = 40 + random_below(seed, 2) * random_below(seed, 160);
    const char *points = "";
    for (uint32_t i = 0; i < corners; i++) {
        const double angle = 2 * M_PI * i / corners, radius = random_between(seed, 30, 60);
        points = text("%s %.1f,%.1f", points, radius * cos(angle), radius * sin(angle));
    }
    return text("<object id='%d' x='150' y='%u'><polygon points='%s'/></object>", id,
                random_below(seed, 300), points + 1);
}

static const char *random_layer_objects(uint64_t *seed, int first_id) {
    const char *objects = jagged_object(seed, first_id);
    for (int id = first_id + 1; id < first_id + OBJECTS_IN_LAYER; id++) {
        const uint32_t x = 16 * random_below(seed, 4), y = 16 * random_below(seed, 3);
        const char *object =
            id % 7 == 0 ? text("<object id='%d' gid='%u' x='%u' y='%u' width='30' height='24'/>",
                               id, random_object_gid(seed), 5 * x, 7 * y)
            : id % 2 ? text("<object id='%d' x='%u' y='%u' width='16' height='32' visible='%d'/>",
                            id, x, y, id % 5 != 0)
                     : random_object(seed, id);
        objects = text("%s%s", objects, object);
    }
    return objects;
}

const char *random_object_map(uint64_t *seed, const char *grid) {
    const char *first = random_layer_objects(seed, 1);
    const char *second = random_layer_objects(seed, 1 + OBJECTS_IN_LAYER);
    return solid_map(grid, text("<objectgroup id='1'><properties>" COLLIDES
                                "<property name='occluder' type='bool' value='true'/></properties>"
                                "%s</objectgroup>"
                                "<objectgroup id='2' offsetx='7' offsety='-3'>%s</objectgroup>",
                                first, second));
}

static tl_object any_object(uint64_t *seed, const tl_level *level) {
    const tl_objects all = tl_all_objects(level);
    return tl_object_at(&all, random_below(seed, all.count ? all.count : 1));
}

tl_point point_among_objects(uint64_t *seed, const tl_level *level) {
    const tl_object object = any_object(seed, level);
    const tl_box box = grown(tl_object_bounds(&object, TL_WORLD), 10);
    const double x = random_between(seed, box.left, box.right);
    return (tl_point){x, random_between(seed, box.top, box.bottom)};
}

static void spawn_at_random(uint64_t *seed, tl_level *level, uint32_t original) {
    static const tl_shape shapes[] = {TL_RECTANGLE, TL_ELLIPSE, TL_CAPSULE};
    tl_object_desc desc = {.layer = 1 + random_below(seed, tl_layer_count(level))};
    desc.position = point_among_objects(seed, level);
    if (random_below(seed, 2)) {
        desc.copy_of = original;
    } else {
        desc.shape = shapes[random_below(seed, 3)];
        desc.width = random_between(seed, 4, 60);
        desc.height = random_between(seed, 4, 60);
    }
    assert_int_not_equal(tl_spawn_object(level, &desc), 0);
}

static void choose_layer_at_random(uint64_t *seed, tl_level *level) {
    const tl_layer layer = 1 + random_below(seed, tl_layer_count(level));
    const bool collides = random_below(seed, 4) != 0;
    if (tl_layer_count(level) < 3)
        assert_int_not_equal(tl_add_object_layer(level, "added", false), 0);
    if (random_below(seed, 2))
        assert_true(tl_set_layer_collision(level, layer, collides ? TL_COLLIDE | TL_OCCLUDE : 0));
    else
        assert_true(
            tl_set_prop_bool(level, tl_layer_get(level, layer).props, "collision", collides));
}

void edit_solids_at_random(uint64_t *seed, tl_level *level) {
    const tl_object object = any_object(seed, level);
    const uint32_t id = object.id;
    const bool coin = random_below(seed, 2) != 0;
    const double size = random_between(seed, 6, 90);
    switch (random_below(seed, 12)) {
    case 0:
        assert_true(tl_set_object_rotation(level, id, coin ? 90 : random_between(seed, 0, 360)));
        break;
    case 1:
        assert_true(tl_set_object_size(level, id, size, random_between(seed, 6, 90)));
        break;
    case 2:
        assert_true(tl_set_object_gid(level, id, random_object_gid(seed)));
        break;
    case 3:
        assert_true(tl_remove_object(level, id));
        break;
    case 4:
        assert_true(tl_set_object_visible(level, id, coin));
        break;
    case 5:
        assert_true(tl_set_object_solid(level, id, coin));
        break;
    case 6:
        assert_true(tl_set_prop_bool(level, object.props, "solid", coin));
        break;
    case 7:
        assert_true(tl_set_object_opacity(level, id, 0.5f));
        break;
    case 8:
        spawn_at_random(seed, level, id);
        break;
    case 9:
        choose_layer_at_random(seed, level);
        break;
    default:
        assert_true(tl_move_object(level, id, point_among_objects(seed, level)));
    }
}

void travel_at_random(uint64_t *seed, tl_level *level, solids_history *history) {
    tl_snapshot *snapshot = &history->snapshots[random_below(seed, 3)];
    const uint32_t roll = random_below(seed, 24);
    if (roll < 6) {
        tl_drop_snapshot(level, *snapshot);
        *snapshot = tl_take_snapshot(level);
    } else if (roll < 11 && *snapshot) {
        assert_true(tl_restore_snapshot(level, *snapshot));
    } else if (roll == 11) {
        assert_true(tl_revert_edits(level));
    } else if (roll == 12 || roll == 13) {
        history->save_size = tl_save_edits(level, history->save, sizeof history->save);
        assert_in_range(history->save_size, 1, sizeof history->save);
    } else if (roll == 14 && history->save_size) {
        assert_true(tl_load_edits(level, history->save, history->save_size, NULL, NULL));
    }
}

static void add_object_outline(solids *list, const tl_object *shape, uint32_t id) {
    const float size = fminf(shape->width, shape->height);
    const uint32_t segments = size < 8 ? 8 : size < 32 ? 16 : 32;
    tl_point points[MOST_POINTS];
    const uint32_t count = tl_object_outline(shape, TL_WORLD, segments, points, MOST_POINTS);
    assert_in_range(count, 3, MOST_POINTS);
    add_solid(list, points, count, SOLID_ROCK, (tl_cell){(int32_t)id, 0});
}

solids solids_of_objects(const tl_level *level, tl_layer layer) {
    solids list = {0};
    const tl_objects objects = tl_objects_in_layer(level, layer);
    for (uint32_t i = 0; i < objects.count; i++) {
        const tl_object object = tl_object_at(&objects, i);
        if (!object.solid || !tl_prop_bool(object.props, "solid", true))
            continue;
        const tl_objects shapes = tl_object_shapes(&object);
        if (!shapes.count)
            add_object_outline(&list, &object, object.id);
        for (uint32_t k = 0; k < shapes.count; k++) {
            const tl_object shape = tl_object_at(&shapes, k);
            add_object_outline(&list, &shape, object.id);
        }
    }
    return list;
}

double distance_to_edges(const solids *list, tl_point point) {
    double least = HUGE_VAL; /* squared */
    for (const solid *shape = list->items; shape < list->items + list->count; shape++)
        for (uint32_t i = 0, j = shape->count - 1; i < shape->count; j = i++) {
            const tl_point a = shape->points[j], b = shape->points[i];
            const double x = b.x - a.x, y = b.y - a.y, u = point.x - a.x, v = point.y - a.y;
            const double along = x != 0 || y != 0 ? (u * x + v * y) / (x * x + y * y) : 0;
            const double part = along < 0 ? 0 : along > 1 ? 1 : along;
            const double squared =
                (u - part * x) * (u - part * x) + (v - part * y) * (v - part * y);
            least = squared < least ? squared : least;
        }
    return sqrt(least);
}
