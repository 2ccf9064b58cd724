/* The shapes of objects that are edited, and what updates report of them. */
#include "support/live_solids.h"

#include "support/ledger.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define OCCLUDES "<property name='occluder' type='bool' value='true'/>"

/* ---- A game's own copy of the regions, kept up from the reports alone ---- */

typedef struct mirror {
    struct {
        tl_region region;
        uint64_t hash;
    } bodies[256];
    uint32_t count;
} mirror;

static void copy_region(mirror *copy, const tl_colliders *colliders, tl_region region) {
    uint32_t i = 0;
    while (i < copy->count && memcmp(&copy->bodies[i].region, &region, sizeof region) != 0)
        i++;
    assert_in_range(i, 0, 255);
    copy->count += i == copy->count;
    copy->bodies[i].region = region;
    copy->bodies[i].hash = hash_of_walk(tl_walk_region(colliders, region, EVERY_KIND));
}

static void copy_all(mirror *copy, const tl_colliders *colliders) {
    copy->count = 0;
    for (tl_collider_walk walk = tl_walk_colliders(colliders, 0, EVERY_KIND, NULL);
         tl_next_collider(&walk);) {
        const tl_region region = tl_object_region(walk.collider.region.layer, walk.collider.object);
        assert_memory_equal(&walk.collider.region, &region, sizeof region);
        copy_region(copy, colliders, region);
    }
}

/* Repeats the update while it runs out of memory. */
static void follow_update(mirror *copy, tl_colliders *colliders) {
    tl_rebuilt rebuilt;
    tl_error error;
    while (!tl_colliders_update(colliders, &rebuilt, &error))
        assert_int_equal(error.status, TL_ERROR_MEMORY);
    assert_false(rebuilt.everything);
    for (uint32_t i = 0; i < rebuilt.count; i++)
        copy_region(copy, colliders, rebuilt.regions[i]);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < copy->count; i++)
        sum += copy->bodies[i].hash;
    assert_int_equal(sum, hash_of_walk(tl_walk_colliders(colliders, 0, EVERY_KIND, NULL)));
}

/* ---- Random edits ---- */

static bool is_wound_round(const solids *outlines, tl_point point) {
    int winding = 0;
    for (size_t i = 0; i < outlines->count; i++)
        winding += winding_at(&outlines->items[i], point);
    assert_true(winding >= 0);
    return winding > 0;
}

static void check_shapes(uint64_t *seed, const tl_level *level, tl_colliders *colliders,
                         tl_layer layer) {
    const uint32_t bits = tl_collision_of(colliders, layer);
    solids wanted = solids_of_objects(level, layer);
    solids convex = solids_of_walk(
        tl_walk_colliders(colliders, layer, TL_COLLIDER_BOX | TL_COLLIDER_POLYGON, NULL));
    solids outlines = joined_outlines(colliders, layer, TL_COLLIDER_OUTLINE);
    solids occluders = joined_outlines(colliders, layer, TL_COLLIDER_OCCLUDER);
    for (int i = 0; i < 40; i++) {
        const tl_point point = point_among_objects(seed, level);
        if (distance_to_edges(&wanted, point) < 1.1)
            continue;
        const bool inside = stuff_at(&wanted, point) != 0;
        assert_int_equal(stuff_at(&convex, point) != 0, inside && bits & TL_COLLIDE);
        assert_int_equal(is_wound_round(&outlines, point), inside && bits & TL_COLLIDE);
        assert_int_equal(is_wound_round(&occluders, point), inside && bits & TL_OCCLUDE);
    }
    free_solids(&wanted);
    free_solids(&convex);
    free_solids(&outlines);
    free_solids(&occluders);
}

static void shapes_follow_random_edits(void **state) {
    (void)state;
    uint64_t seed = first_seed();
    for (int grid = 0; grid < GRIDS; grid++) {
        tl_level *level = compile_text(random_object_map(&seed, grids[grid]));
        tl_colliders *colliders = tl_colliders_create(level, NULL);
        solids_history history = {0};
        mirror copy;
        copy_all(&copy, colliders);
        for (int round = 0; round < 40; round++) {
            /* Late in the game, colliders are made anew over the edits. */
            if (round == 30) {
                tl_colliders_destroy(colliders);
                colliders = tl_colliders_create(level, NULL);
                copy_all(&copy, colliders);
            }
            for (uint32_t edits = random_below(&seed, 4); edits; edits--)
                edit_solids_at_random(&seed, level);
            travel_at_random(&seed, level, &history);
            follow_update(&copy, colliders);
            for (tl_layer layer = 1; layer <= tl_layer_count(level); layer++)
                check_shapes(&seed, level, colliders, layer);
        }
        tl_colliders_destroy(colliders);
        tl_close(level);
    }
}

static void a_chosen_layer_has_the_shapes_of_a_compiled_one(void **state) {
    (void)state;
    uint64_t seed = first_seed();
    const char *objects =
        "<object id='1' x='0.3' y='15.8' width='32' height='16'/>"
        "<object id='2' x='32' y='16' width='9' height='9'><properties>"
        "<property name='One_Way' type='bool' value='true'/></properties></object>"
        "<object id='3' x='5' y='5'><polyline points='0,0 30,9 60,0'/></object>"
        "<object id='4' gid='17' x='9' y='70' width='48' height='40'/>"
        "<object id='5' type='ice' x='20' y='20' width='30' height='20'><ellipse/></object>";
    for (int grid = 0; grid < GRIDS; grid++) {
        const char *layer = text("%s<object id='6' x='%u' y='9' rotation='20'><polygon points='0,0 "
                                 "40,0 20,9 30,30'/></object>",
                                 objects, random_below(&seed, 40));
        tl_level *level = compile_text(
            solid_map(grids[grid], text("<objectgroup id='1'><properties>" COLLIDES OCCLUDES
                                        "</properties>%s</objectgroup>",
                                        layer)));
        tl_colliders *colliders = tl_colliders_create(level, NULL);
        const uint64_t baked = hash_of_walk(tl_walk_colliders(colliders, 1, EVERY_KIND, NULL));
        tl_colliders_destroy(colliders);
        tl_close(level);

        level = compile_text(
            solid_map(grids[grid], text("<objectgroup id='1'>%s</objectgroup>", layer)));
        colliders = tl_colliders_create(level, NULL);
        assert_true(tl_set_collision(colliders, 1, TL_COLLIDE | TL_OCCLUDE, NULL));
        assert_true(tl_colliders_update(colliders, NULL, NULL));
        assert_int_equal(hash_of_walk(tl_walk_region(colliders, (tl_region){1, 0, 0}, EVERY_KIND)),
                         baked);
        tl_colliders_destroy(colliders);
        tl_close(level);
    }
}

/* ---- What is reported ---- */

/* A wall with a door in it, which is hidden in Tiled, and a crate some way off. */
static const char *door_map(void) {
    return solid_map(SQUARE_GRID,
                     "<group id='9'><objectgroup id='1'><properties>" COLLIDES "</properties>"
                     "<object id='1' x='0' y='0' width='32' height='16'/>"
                     "<object id='2' x='32' y='0' width='16' height='16' visible='0'/>"
                     "<object id='3' x='48' y='0' width='32' height='16'/>"
                     "<object id='4' x='80' y='0' width='32' height='16'/>"
                     "<object id='5' type='crate' x='0.25' y='64' width='16' "
                     "height='16'/></objectgroup></group>");
}

enum { DOOR_GROUP = 1, DOOR_LAYER = 2, DOOR = 2, CRATE = 5 };

static const char *reported_objects(tl_colliders *colliders) {
    tl_rebuilt rebuilt;
    const char *ids = "";
    assert_true(tl_colliders_update(colliders, &rebuilt, NULL));
    for (uint32_t i = 0; i < rebuilt.count; i++)
        ids = text("%s%d", ids, rebuilt.regions[i].x);
    return ids;
}

static void an_update_reports_only_the_objects_whose_shapes_changed(void **state) {
    (void)state;
    tl_level *level = compile_text(door_map());
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    const tl_snapshot start = tl_take_snapshot(level);
    assert_true(tl_set_object_opacity(level, CRATE, 0.5f) &&
                tl_set_object_visible(level, DOOR, true));
    assert_string_equal(reported_objects(colliders), "");
    assert_true(tl_set_object_solid(level, DOOR, false));
    assert_string_equal(reported_objects(colliders), "123");
    assert_true(tl_set_object_solid(level, DOOR, true));
    assert_string_equal(reported_objects(colliders), "123");

    /* The crate slides along the wall, neither merging with it nor snapping to the grid. */
    for (int step = 0; step < 3; step++) {
        assert_true(tl_move_object(level, CRATE, (tl_point){step + 0.125, 16}));
        assert_string_equal(reported_objects(colliders), "5");
        tl_collider_walk walk =
            tl_walk_region(colliders, tl_object_region(DOOR_LAYER, CRATE), TL_COLLIDER_OUTLINE);
        assert_true(tl_next_collider(&walk) && walk.collider.closed);
        assert_string_equal(walk.collider.class_name, "crate");
        assert_near(tl_collider_bounds(&walk.collider).left, step + 0.125, 0);
    }
    assert_true(tl_restore_snapshot(level, start));
    assert_string_equal(reported_objects(colliders), "5");
    tl_colliders_destroy(colliders);
    tl_close(level);
}

static void spawned_objects_keep_their_own_classes(void **state) {
    (void)state;
    tl_level *level = compile_text(door_map());
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    const tl_snapshot start = tl_take_snapshot(level);
    const char *const classes[] = {"bomb", "barrel"};
    for (int i = 0; i < 2; i++) {
        assert_true(tl_restore_snapshot(level, start));
        const uint32_t id = tl_spawn_object(level, &(tl_object_desc){.layer = DOOR_LAYER,
                                                                     .position = {200, 0},
                                                                     .class_name = classes[i],
                                                                     .width = 8,
                                                                     .height = 8});
        assert_string_equal(tl_solid_at(colliders, (tl_point){204, 4}, NULL).class_name,
                            classes[i]);
        assert_string_equal(reported_objects(colliders), "0");
        tl_collider_walk walk =
            tl_walk_region(colliders, tl_object_region(DOOR_LAYER, id), TL_COLLIDER_BOX);
        assert_true(tl_next_collider(&walk));
        assert_int_equal(walk.collider.object, id);
        assert_string_equal(walk.collider.class_name, classes[i]);
    }
    tl_colliders_destroy(colliders);
    tl_close(level);
}

static void set_properties_count(void **state) {
    (void)state;
    tl_level *level = compile_text(door_map());
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    const tl_point in_crate = {8, 70};
    assert_true(tl_set_prop_bool(level, tl_object_with_id(level, CRATE).props, "ONE_WAY", true));
    assert_true(tl_solid_at(colliders, in_crate, NULL).one_way);
    assert_string_equal(reported_objects(colliders), "5");
    assert_true(tl_remove_prop(level, tl_layer_get(level, DOOR_LAYER).props, "collision"));
    assert_int_equal(tl_solid_at(colliders, in_crate, NULL).object, 0);
    assert_string_equal(reported_objects(colliders), "12345");
    assert_true(
        tl_set_prop_string(level, tl_layer_get(level, DOOR_GROUP).props, "Collision", "shapes"));
    assert_int_equal(tl_collision_of(colliders, DOOR_LAYER), TL_COLLIDE_SHAPES);
    assert_int_equal(tl_solid_at(colliders, in_crate, NULL).object, CRATE);
    tl_colliders_destroy(colliders);
    tl_close(level);

    level = compile_rows("", "#\n");
    colliders = tl_colliders_create(level, NULL);
    assert_true(tl_set_prop_bool(level, tl_layer_get(level, 1).props, "collision", true));
    assert_int_equal(tl_solid_at(colliders, (tl_point){8, 8}, NULL).layer, 1);
    assert_string_equal(reported_objects(colliders), "0");
    tl_colliders_destroy(colliders);
    tl_close(level);
}

/* Version 1.0 baked no regions for objects. */
static void objects_of_an_old_file_move_one_by_one(void **state) {
    (void)state;
    tl_file *file = tl_file_open(&(tl_file_desc){.path = "tests/frozen/version-1.bin"}, NULL);
    uint32_t moved = 0;
    for (uint32_t map = 0; map < tl_map_count(file); map++) {
        tl_level *level = tl_level_open(file, tl_map_at(file, map).name, NULL);
        tl_colliders *colliders = tl_colliders_create(level, NULL);
        const tl_objects all = tl_all_objects(level);
        for (uint32_t i = 0; i < all.count; i++) {
            const tl_object object = tl_object_at(&all, i);
            const tl_region region = tl_object_region(object.layer, object.id);
            tl_collider_walk walk =
                tl_walk_region(colliders, region, TL_COLLIDER_BOX | TL_COLLIDER_POLYGON);
            if (!tl_next_collider(&walk))
                continue;
            const tl_box before = tl_collider_bounds(&walk.collider);
            const double shift = 5000.0 * ++moved;
            assert_true(tl_move_object(level, object.id,
                                       (tl_point){object.position.x + shift, object.position.y}));
            tl_hit hit;
            assert_int_equal(tl_overlap_box(colliders,
                                            (tl_box){before.left + shift, before.top,
                                                     before.right + shift, before.bottom},
                                            NULL, &hit, 1),
                             1);
            assert_int_equal(hit.object, object.id);
            assert_contains(reported_objects(colliders), text("%u", object.id));
            walk = tl_walk_region(colliders, region, TL_COLLIDER_OUTLINE);
            assert_true(tl_next_collider(&walk) &&
                        tl_collider_bounds(&walk.collider).left > shift / 2);
        }
        tl_colliders_destroy(colliders);
        tl_close(level);
    }
    assert_true(moved > 0);
    tl_file_close(file);
}

/* ---- Memory ---- */

static tl_level *open_with_ledger(ledger *counts) {
    tl_file *file = tl_file_open(
        &(tl_file_desc){.path = scratch("live.bin"), .allocator = ledger_allocator(counts)}, NULL);
    tl_level *level = tl_level_open(file, NULL, NULL);
    tl_file_close(file);
    return level;
}

static void any_allocation_of_an_update_may_fail(void **state) {
    (void)state;
    uint64_t map_seed = first_seed();
    put_text("live.tmx", random_object_map(&map_seed, SQUARE_GRID));
    assert_int_equal(run("tiledc live.tmx -o live.bin").status, 0);
    for (size_t fail_at = 1, most = 1; fail_at <= most; fail_at++) {
        uint64_t seed = map_seed;
        ledger counts;
        mirror copy;
        tl_level *level = open_with_ledger(&counts);
        tl_colliders *colliders = tl_colliders_create(level, NULL);
        copy_all(&copy, colliders);
        for (int round = 0; round < 3; round++) {
            for (int edits = 0; edits < 6; edits++)
                edit_solids_at_random(&seed, level);
            assert_true(tl_set_layer_collision(level, 2, round ? TL_COLLIDE : 0));
            counts.requests = 0;
            counts.fail_at = fail_at;
            follow_update(&copy, colliders);
            most = fail_at == 1 && counts.requests > most ? counts.requests : most;
            counts.fail_at = 0;
        }
        check_shapes(&seed, level, colliders, 1);
        check_shapes(&seed, level, colliders, 2);
        tl_colliders_destroy(colliders);
        tl_close(level);
        assert_int_equal(counts.bytes, 0);
    }
}

static void warm_frames_allocate_nothing(void **state) {
    (void)state;
    put_text("live.tmx", door_map());
    assert_int_equal(run("tiledc live.tmx -o live.bin").status, 0);
    ledger counts;
    tl_level *level = open_with_ledger(&counts);
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    uint32_t bullet = 0;
    for (int frame = 0; frame < 600; frame++) {
        if (frame == 300)
            counts.requests = 0;
        assert_true(tl_move_object(level, CRATE, (tl_point){frame * 0.37, 40}));
        assert_true(tl_set_object_rotation(level, CRATE, frame));
        assert_true(tl_set_object_solid(level, DOOR, frame % 2));
        assert_true(!bullet || tl_remove_object(level, bullet));
        bullet = tl_spawn_object(level, &(tl_object_desc){.copy_of = 1, .position = {frame, 90}});
        assert_true(tl_colliders_update(colliders, NULL, NULL));
        assert_int_equal(
            tl_cast_ray(colliders, (tl_point){frame + 1, 200}, (tl_point){frame + 1, 0}, NULL)
                .object,
            bullet);
    }
    assert_int_equal(counts.requests, 0);
    tl_colliders_destroy(colliders);
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_follow_random_edits),
        cmocka_unit_test(a_chosen_layer_has_the_shapes_of_a_compiled_one),
        cmocka_unit_test(an_update_reports_only_the_objects_whose_shapes_changed),
        cmocka_unit_test(spawned_objects_keep_their_own_classes),
        cmocka_unit_test(set_properties_count),
        cmocka_unit_test(objects_of_an_old_file_move_one_by_one),
        cmocka_unit_test(any_allocation_of_an_update_may_fail),
        cmocka_unit_test(warm_frames_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
