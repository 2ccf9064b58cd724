/* What collision properties, shapes and queries mean, case by case. */
#include "support/solids.h"

#include "tiledc/edit.h"
#include "tiledc/path.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FLAG(name, value) "<property name='" name "' type='bool' value='" value "'/>"
#define PROPERTIES(list) "<properties>" list "</properties>"
#define SHAPES_ONLY "<property name='collision' value='Shapes'/>"

typedef struct scene {
    tl_level *level;
    tl_colliders *colliders;
} scene;

static scene current;

static int close_scene(void **state) {
    (void)state;
    tl_colliders_destroy(current.colliders);
    tl_close(current.level);
    current = (scene){0};
    return 0;
}

static void open_scene(tl_level *level) {
    close_scene(NULL);
    current = (scene){level, tl_colliders_create(level, NULL)};
    assert_non_null(current.colliders);
}

/* A map of one row, of one tile that says this. */
static void open_tile(const char *layer_properties, const char *tileset, const char *tile) {
    put_sheet("one.png", 16, 16, 1, 1);
    open_scene(compile_text(text(
        "<map " SQUARE_GRID
        " width='3' height='1'><tileset firstgid='1' name='one' tilewidth='16' tileheight='16'>"
        "%s<image source='one.png'/><tile id='0'>%s</tile></tileset><layer id='1' width='3' "
        "height='1'>" PROPERTIES("%s") "<data encoding='csv'>1,1,1</data></layer></map>",
        tileset, tile, layer_properties)));
}

static void open_objects(const char *properties, const char *objects) {
    open_scene(compile_text(
        solid_map(SQUARE_GRID, text("<objectgroup id='1'>" PROPERTIES("%s") "%s</objectgroup>",
                                    properties, objects))));
}

/* The joined shapes of the first layer, each as its bounds and, unless a box, its number of points.
 */
static const char *shapes_of(uint32_t kinds) {
    const char *all = "";
    tl_collider_walk walk;
    assert_true(tl_join_colliders(current.colliders, 1, kinds, NULL, &walk, NULL));
    while (tl_next_collider(&walk)) {
        const tl_collider *shape = &walk.collider;
        const tl_box box = tl_collider_bounds(shape);
        all = text("%s[%g %g %g %g%s%s%s%s]", all, box.left, box.top, box.right, box.bottom,
                   shape->kind == TL_COLLIDER_BOX ? "" : text(" (%u)", shape->count),
                   *shape->class_name ? " " : "", shape->class_name,
                   shape->one_way ? " one-way" : "");
    }
    return all;
}

#define assert_boxes(wanted)                                                                       \
    assert_string_equal(shapes_of(TL_COLLIDER_BOX | TL_COLLIDER_POLYGON), wanted)
#define assert_outlines(wanted) assert_string_equal(shapes_of(TL_COLLIDER_OUTLINE), wanted)
#define assert_occluders(wanted) assert_string_equal(shapes_of(TL_COLLIDER_OCCLUDER), wanted)

static const char *repeated(const char *part, int times) {
    const char *all = "";
    while (times--)
        all = text("%s%s", all, part);
    return all;
}

static void properties_choose_layers(void **state) {
    (void)state;
    open_scene(compile_rows("", "#-\"\n"));
    assert_boxes("");
    open_scene(compile_rows("<property name='COLLISION' value='true'/>", "#.-\"\n"));
    assert_boxes("[0 0 16 16][32 0 48 4]");
    assert_occluders("");
    open_scene(compile_rows(SHAPES_ONLY, "#.-\"\n"));
    assert_boxes("[32 0 48 4]");
    open_scene(compile_rows(FLAG("One_way", "true"), "##\n"));
    assert_boxes("[0 0 32 16 one-way]");
    open_scene(compile_rows(FLAG("one_way", "true") FLAG("collision", "false"), "##\n"));
    assert_boxes("");
    open_tile(FLAG("one_way", "true"), "", PROPERTIES(FLAG("one_way", "false")));
    assert_boxes("[0 0 48 16]");
    open_tile(COLLIDES, PROPERTIES(FLAG("solid", "false")), "");
    assert_boxes("");
    open_tile(COLLIDES, PROPERTIES(FLAG("solid", "false")), PROPERTIES(FLAG("solid", "true")));
    assert_boxes("[0 0 48 16]");
    open_tile(COLLIDES, "", "<objectgroup><object x='3' y='3'><point/></object></objectgroup>");
    assert_boxes("[0 0 48 16]");
}

static void groups_and_the_command_line_choose_layers(void **state) {
    (void)state;
    put_text(
        "groups.tmx",
        solid_map(SQUARE_GRID,
                  "<group id='1' name='all'>" PROPERTIES(
                      COLLIDES) "<group id='2'><objectgroup id='3'/></group>"
                                "<objectgroup id='4'>" PROPERTIES(FLAG("collision", "false") FLAG(
                                    "occluder", "true")) "</objectgroup></group>"
                                                         "<objectgroup id='5' name='Walls'/>"));
    open_scene(compile("groups.tmx --set 'layer:Wall*:collision=shapes'"));
    const uint32_t wanted[] = {0, 0, 0, TL_COLLIDE, TL_OCCLUDE, TL_COLLIDE_SHAPES, 0};
    for (tl_layer layer = 0; layer < 7; layer++)
        assert_int_equal(tl_collision_of(current.colliders, layer), wanted[layer]);
    tl_error error;
    assert_false(tl_set_collision(current.colliders, 1, TL_COLLIDE, &error));
    assert_int_equal(error.status, TL_ERROR_ARGUMENT);
    assert_contains(run("tiledc groups.tmx --set 'layer:Walls:collision=shape' -o groups.bin").err,
                    "collision is \"shape\", not true, false or \"shapes\"");
}

static void classes_do_not_merge(void **state) {
    (void)state;
    open_scene(compile_rows(COLLIDES, "#gii==\n"));
    assert_boxes("[0 0 32 16][64 0 96 16 one-way][32 0 64 16 ice]");
    assert_outlines("[0 0 32 16 (4)][32 0 64 16 (4) ice][64 0 96 16 (4) one-way]");
    open_scene(compile_rows(COLLIDES, "#.\n.#\n"));
    assert_outlines("[0 0 16 16 (4)][16 16 32 32 (4)]");
}

static void a_long_wall_is_four_edges(void **state) {
    (void)state;
    open_scene(compile_rows(COLLIDES FLAG("occluder", "true"), text("%s\n", repeated("#", 100))));
    assert_boxes("[0 0 1600 16]");
    assert_outlines("[0 0 1600 16 (4)]");
    open_scene(compile_rows(FLAG("occluder", "true"), text("%sg\"\n", repeated("#i=#", 25))));
    assert_occluders("[0 0 1600 16 (4)]");
    assert_outlines("");
    assert_int_equal(tl_solid_at(current.colliders, (tl_point){5, 5}, NULL).layer, 0);

    /* Within an area, it is open at both ends. */
    tl_collider_walk walk;
    assert_true(tl_join_colliders(current.colliders, 1, TL_COLLIDER_OCCLUDER,
                                  &(tl_box){600, 0, 1100, 9}, &walk, NULL));
    for (int side = 0; side < 2; side++) {
        assert_true(tl_next_collider(&walk) && !walk.collider.closed && walk.collider.count == 4);
        assert_near(tl_collider_bounds(&walk.collider).left, 512, 0);
        assert_near(tl_collider_bounds(&walk.collider).right, 1536, 0);
    }
    assert_false(tl_next_collider(&walk));
}

static void a_tile_may_have_its_own_occluder(void **state) {
    (void)state;
    const char *both = COLLIDES FLAG("occluder", "true");
    open_tile(both, "", "<objectgroup><object y='8' width='16' height='8'/></objectgroup>");
    assert_occluders("[0 8 48 16 (4)]");
    open_tile(both, "",
              "<objectgroup><object type='Occluder' y='2' width='16' height='3'/></objectgroup>");
    assert_occluders("[0 2 48 5 (4)]");
    assert_boxes("[0 0 48 16]");
    open_tile(
        both, "",
        "<objectgroup><object width='16' height='4'>" PROPERTIES(FLAG("occluder", "false") FLAG(
            "one_way", "true")) "</object><object y='8' width='16' height='8'/></objectgroup>");
    assert_occluders("[0 8 48 16 (4)]");
    assert_boxes("[0 8 48 16][0 0 48 4 one-way]");
    open_tile(both, "", PROPERTIES(FLAG("solid", "false") FLAG("occluder", "true")));
    assert_occluders("[0 0 48 16 (4)]");
    assert_boxes("");
}

static void near_misses_are_snapped(void **state) {
    (void)state;
    open_tile(COLLIDES, "",
              "<objectgroup><object x='0.3' y='-0.18' width='15.2' height='15.9'/></objectgroup>");
    assert_boxes("[0 0 48 16]");
    open_tile(COLLIDES, "",
              "<objectgroup><object x='0.1' y='7.8'><polygon points='0,0 15.6,0.4 16.2,8 "
              "-0.3,7.9'/></object></objectgroup>");
    assert_boxes("[0 8 48 16]");
    assert_outlines("[0 8 48 16 (4)]");
    open_tile(COLLIDES, "",
              "<objectgroup><object y='0.25' width='16' height='0.5'/></objectgroup>");
    assert_boxes("[0 0.25 48 0.75]");
    open_objects(COLLIDES, "<object id='1' width='31.7' height='16.2'/><object id='2' x='32.25' "
                           "width='10' height='16'/>");
    assert_outlines("[0 0 42.25 16 (4)]");
}

static void shapes_follow_the_tilesets_grid(void **state) {
    (void)state;
    open_tile(SHAPES_ONLY, "<grid orientation='isometric' width='16' height='8'/>",
              "<objectgroup><object x='0.2' width='7.7' height='8'/></objectgroup>");
    assert_boxes("[0 8 16 16 (4)][16 8 32 16 (4)][32 8 48 16 (4)]");
}

static void object_layers_add_their_shapes(void **state) {
    (void)state;
    open_objects(
        COLLIDES,
        "<object id='4' type='crate' x='100' y='10' width='20' height='30' visible='0'/>"
        "<object id='5' x='200' width='9' height='9'>" PROPERTIES(FLAG(
            "Solid",
            "false")) "</object>"
                      "<object id='6' gid='4' x='300' y='32' width='32' height='32'/>"
                      "<object id='7' gid='1' x='400' y='16' width='16' height='16'/>"
                      "<object id='8' x='500' width='50' height='20'><text>sign</text></object>"
                      "<object id='9' x='600' y='40'><polyline points='0,0 50,0 "
                      "90,-20'/></object>");
    assert_boxes("[100 10 120 40 crate][300 0 332 8][400 0 416 16]");
    assert_contains(shapes_of(TL_COLLIDER_OUTLINE), "[600 20 690 40 (4)]");
    const tl_hit crate =
        tl_cast_ray(current.colliders, (tl_point){0, 20}, (tl_point){1000, 20}, NULL);
    assert_int_equal(crate.object, 4);
    assert_string_equal(crate.class_name, "crate");
    assert_near(crate.time, 0.1, 1e-12);
    assert_int_equal(tl_solid_at(current.colliders, (tl_point){310, 3}, NULL).gid, GID_PLANK);
    for (int side = -1; side <= 1; side += 2) {
        const tl_hit line = tl_cast_ray(current.colliders, (tl_point){620, 40 + side * 10},
                                        (tl_point){620, 40 - side * 30}, NULL);
        assert_int_equal(line.object, 9);
        assert_near(line.time, 0.25, 1e-12);
        assert_near(line.normal.y, side, 0);
    }
    tl_collider_walk walk = tl_walk_colliders(current.colliders, 0, TL_COLLIDER_BOX, NULL);
    assert_true(tl_next_collider(&walk));
    assert_int_equal(walk.collider.object, 4);
}

static void polylines_that_meet_are_snapped_alike(void **state) {
    (void)state;
    open_objects(COLLIDES, "<object id='1' y='32.25'><polyline points='0,0 40,0'/></object>"
                           "<object id='2' y='32.25'><polyline points='40,0 60,-10'/></object>");
    assert_near(tl_cast_ray(current.colliders, (tl_point){9, 0}, (tl_point){9, 64}, NULL).time, 0.5,
                1e-9);
    assert_outlines("[0 22.25 60 32 (4)]");
}

static bool is_next_along_row(void *user, const tl_hit *hit) {
    uint32_t *met = user;
    assert_int_equal((hit->object - 1) * 7 % 16, (*met)++);
    return true;
}

/* Queries skip runs of objects by their bounds, so neighbours in the file must be near. */
static void objects_are_stored_by_where_their_shapes_are(void **state) {
    (void)state;
    const char *objects = "";
    for (int i = 0, x = 0; i < 16; i++, x = i * 7 % 16 * 32)
        objects = text("%s<object id='%d'><polygon points='%d,0 %d,9 %d,9'/></object>", objects,
                       i + 1, x, x, x + 9);
    open_objects(COLLIDES, objects);
    uint32_t met = 0;
    const tl_filter filter = {.accept = is_next_along_row, .user = &met};
    assert_int_equal(tl_overlap_box(current.colliders, (tl_box){0, 0, 512, 9}, &filter, NULL, 0),
                     16);
}

static void the_dump_has_whole_shapes(void **state) {
    (void)state;
    uint32_t gids[40] = {GID_SLOPE};
    for (int i = 1; i < 40; i++)
        gids[i] = GID_ROCK;
    put_text("dump.tmx",
             solid_map(SQUARE_GRID, solid_layer(COLLIDES, (tl_rect){-4, 0, 40, 1}, gids)));
    assert_string_equal(
        run("tiledc --dump=colliders dump.tmx | tr -d ' \\n'").out,
        "[{\"layer\":1,\"boxes\":[[-48,0,624,16]],\"polygons\":[[[-48,0],[-48,16],[-64,16]]],"
        "\"outlines\":[[[-48,0],[576,0],[576,16],[-64,16]]]}]");
}

static void equal_regions_are_stored_once(void **state) {
    (void)state;
    const char *row = text("%s\n", repeated("#./", 32 * 8));
    open_scene(compile_rows(COLLIDES, row));
    tl_collider_walk first =
        tl_walk_region(current.colliders, (tl_region){1, 1, 0}, TL_COLLIDER_BOX);
    tl_collider_walk again =
        tl_walk_region(current.colliders, (tl_region){1, 4, 0}, TL_COLLIDER_BOX);
    assert_true(tl_next_collider(&first) && tl_next_collider(&again));
    assert_ptr_equal(first.collider.words, again.collider.words);
    assert_near(tl_collider_bounds(&again.collider).left - tl_collider_bounds(&first.collider).left,
                3 * 512, 0);
}

static tl_rebuilt update(void) {
    tl_rebuilt rebuilt;
    assert_true(tl_colliders_update(current.colliders, &rebuilt, NULL));
    return rebuilt;
}

static void updates_name_what_changed(void **state) {
    (void)state;
    open_scene(compile_rows(COLLIDES, text("%s\n", repeated("#", 100))));
    assert_int_equal(update().count, 0);
    assert_true(tl_set_gid(current.level, 1, 40, 0, GID_GLASS));
    assert_int_equal(update().count, 0);
    assert_true(tl_set_gid(current.level, 1, 40, 0, 0));
    assert_int_equal(tl_solid_at(current.colliders, (tl_point){645, 5}, NULL).layer, 0);
    const tl_rebuilt dug = update();
    assert_true(dug.count == 1 && dug.regions[0].x == 1 && !dug.everything);
    assert_true(tl_set_layer_offset(current.level, 1, (tl_point){0, 5}));
    assert_int_equal(update().count, 4);
    assert_boxes("[0 5 640 21][656 5 1600 21]");

    put_text("next.tmx", solid_map(SQUARE_GRID, solid_layer(COLLIDES, (tl_rect){0, 0, 1, 1},
                                                            (uint32_t[]){GID_ICE})));
    assert_int_equal(run("tiledc next.tmx -o next.bin").status, 0);
    assert_int_equal(tl_reload(current.level, scratch("next.bin"), NULL), TL_RELOAD_DONE);
    assert_true(update().everything);
    assert_false(update().everything);
    assert_boxes("[0 0 16 16 ice]");
}

static void the_game_may_add_a_layer(void **state) {
    (void)state;
    solid_map(SQUARE_GRID, "");
    tl_level *tiles = compile("solids.tsx");
    open_scene(tl_level_create(tl_file_of(tiles), &(tl_level_desc){0}, NULL));
    const tl_snapshot bare = tl_take_snapshot(current.level);
    const tl_layer layer = tl_add_layer(current.level, "made", false);
    assert_true(tl_fill(current.level, layer, (tl_rect){-40, 0, 80, 1}, GID_PLANK));
    assert_true(tl_set_gid(current.level, layer, TL_CELL_LIMIT, 9, GID_ROCK));
    assert_true(tl_set_collision(current.colliders, layer, TL_COLLIDE, NULL));
    assert_int_equal(update().count, 5);
    assert_boxes("[-640 0 640 4][8.58993e+09 144 8.58993e+09 160]");
    assert_int_equal(
        tl_cast_ray(current.colliders, (tl_point){0, 150}, (tl_point){1e10, 150}, NULL).cell.x,
        TL_CELL_LIMIT);
    assert_true(tl_restore_snapshot(current.level, bare));
    assert_int_equal(update().count, 5);
    assert_boxes("");
    close_scene(NULL);
    tl_close(tiles);
}

/* ---- Queries ---- */

static tl_hit ray(double x, double y, double to_x, double to_y) {
    return tl_cast_ray(current.colliders, (tl_point){x, y}, (tl_point){to_x, to_y}, NULL);
}

static void rays_do_not_slip_through_seams(void **state) {
    (void)state;
    open_scene(compile_rows(COLLIDES, "..../\n.../#\n#####\n"));
    for (int lean = -16; lean <= 16; lean++) {
        const tl_hit hit = ray(16 + lean, 16, 16 - lean, 48);
        assert_true(hit.layer == 1 && hit.cell.y == 2 && hit.normal.x == 0 && hit.normal.y == -1);
        assert_near(hit.time, 0.5, 1e-12);
        assert_near(ray(54 + lean / 2.0, 6, 74 - lean / 2.0, 26).normal.x, -sqrt(0.5), 1e-12);
    }
    assert_int_equal(ray(8, 32, 20, 0).layer, 0);
    const tl_hit inside = ray(8, 35, 8, 0);
    assert_true(inside.layer == 1 && inside.time == 0 && inside.depth == 3 &&
                inside.normal.y == -1);
    assert_int_equal(ray(NAN, 0, 8, 40).layer, 0);
    assert_int_equal(tl_solid_at(current.colliders, (tl_point){16, 32}, NULL).cell.x, 1);
    assert_int_equal(tl_solid_at(current.colliders, (tl_point){80, 40}, NULL).layer, 0);
    assert_int_equal(tl_overlap_box(current.colliders, (tl_box){0, 16, 48, 32}, NULL, NULL, 0), 0);
}

static bool refuse_ice(void *user, const tl_hit *hit) {
    (void)user;
    return strcmp(hit->class_name, "ice") != 0;
}

static void one_way_tiles_stop_only_what_lands(void **state) {
    (void)state;
    open_scene(compile_rows(COLLIDES, "=\n=\ni\n#\n"));
    assert_true(ray(8, -8, 8, 99).one_way);
    assert_int_equal(ray(8, 8, 8, 99).cell.y, 2);
    assert_int_equal(ray(8, 30, 8, -99).layer, 0);
    assert_int_equal(ray(-8, 8, 30, 9).layer, 0);
    assert_true(tl_solid_at(current.colliders, (tl_point){8, 8}, NULL).one_way);
    const tl_filter filter = {.skip_one_way = true, .accept = refuse_ice};
    assert_int_equal(
        tl_cast_ray(current.colliders, (tl_point){8, -8}, (tl_point){8, 99}, &filter).cell.y, 3);
    assert_int_equal(
        tl_solid_at(current.colliders, (tl_point){8, 8}, &(tl_filter){.layer = 2}).layer, 0);
    tl_place(current.level, &(tl_placement){.y_up = true});
    const tl_hit placed = ray(8, 8, 8, -8);
    assert_true(placed.one_way && placed.normal.y == 1 && placed.time == 0.5);
}

/* A box that keeps its place in floats, as many games do, is pushed along with its weight on. */
static void a_sliding_box_never_snags(void **state) {
    (void)state;
    open_scene(compile_rows(COLLIDES, text("%s\n%s\n", repeated(".", 200), repeated("#-i=g", 40))));
    for (int i = 0; i < 12; i++) {
        const tl_point motion = {i % 2 ? 1 : 2.3, (const double[]){1e-3, 0.4, 30}[i % 3]};
        const double lift = i < 6 ? 0 : 1000.1;
        tl_place(current.level, &(tl_placement){.y = lift});
        for (float x = 0, y = (float)(6 + lift); x < 3180;) {
            const tl_slide slide =
                tl_slide_box(current.colliders, (tl_box){x, y, x + 10.0, y + 10.0}, motion, NULL);
            assert_near(slide.motion.x, motion.x, 1e-9);
            x += (float)slide.motion.x;
            y += (float)slide.motion.y;
            assert_near(y, 6 + lift, 1.0 / 64);
        }
    }
}

/* It ends a hair above the floor, and a hair past the start of the next tile. */
static void a_box_that_nearly_lands_meets_no_seam(void **state) {
    (void)state;
    open_scene(compile_rows(COLLIDES, "..\n##\n"));
    const tl_box box = {5.9, 1, 15.9, 11};
    assert_int_equal(tl_sweep_box(current.colliders, box, (tl_point){0.101, 4.999}, NULL).layer, 0);
    assert_near(tl_sweep_box(current.colliders, box, (tl_point){0.101, 5.001}, NULL).normal.y, -1,
                0);
}

static void a_ring_keeps_its_hole(void **state) {
    (void)state;
    /* The way in and the way out are one line, and then lines that cross. */
    const char *const ways[] = {"0,0 10,10 10,90 90,90 90,10 10,10",
                                "0,3 10,10 10,90 90,90 90,10 7,12"};
    for (int i = 0; i < 2; i++) {
        open_objects(COLLIDES, text("<object id='1' x='3' y='3'><polygon points='0,0 100,0 100,100 "
                                    "0,100 %s'/></object>",
                                    ways[i]));
        assert_int_equal(tl_solid_at(current.colliders, (tl_point){50, 50}, NULL).layer, 0);
        assert_near(tl_cast_ray(current.colliders, (tl_point){50, 50}, (tl_point){150, 50}, NULL)
                        .position.x,
                    93, 1e-9);
        if (i == 0)
            assert_outlines("[3 3 103 103 (4)][13 13 93 93 (4)]");
    }
}

static void a_box_climbs_slopes_and_stops_at_walls(void **state) {
    (void)state;
    open_scene(compile_rows(
        COLLIDES, "...........#\n..../#\\....#\n.../###\\...#\n../#####\\..#\n############\n"));
    tl_box box = {0, 50, 10, 65}; /* it starts a pixel into the floor */
    double highest = box.bottom;
    tl_slide slide = {0};
    for (int frame = 0; frame < 300; frame++) {
        slide = tl_slide_box(current.colliders, box, (tl_point){1.7, 0}, NULL);
        box = (tl_box){box.left + slide.motion.x, box.top + slide.motion.y,
                       box.right + slide.motion.x, box.bottom + slide.motion.y};
        assert_true(slide.motion.x > 0.8 || box.right > 175.9);
        const tl_hit ground = tl_sweep_box(current.colliders, box, (tl_point){0, 3}, NULL);
        assert_true(ground.layer && ground.normal.y < -0.7);
        box.top += 3 * ground.time;
        box.bottom += 3 * ground.time;
        highest = fmin(highest, box.bottom);
        assert_int_equal(tl_overlap_box(current.colliders, box, NULL, NULL, 0), 0);
    }
    assert_near(highest, 16, 0.02);
    assert_near(box.right, 176, 1e-9);
    assert_true(slide.count == 1 && slide.hits[0].normal.x == -1 && slide.hits[0].cell.x == 11);
}

/* A box that ends a step just short of a crest goes on at that depth, which counts as touching. */
static void the_foot_of_a_slope_is_no_wall(void **state) {
    (void)state;
    open_scene(compile_rows(COLLIDES, "\\../\n####\n"));
    for (int i = 0; i < 36; i++) {
        const double sunk = (i >> 1) / 1024.0, way = i % 2 ? 1 : -1;
        const tl_box box = {26, sunk, 38, 16 + sunk};
        const tl_slide slide = tl_slide_box(current.colliders, box, (tl_point){14 * way, 0}, NULL);
        assert_near(slide.motion.x, 12 * way, 0.02);
        assert_near(slide.motion.y, -2, 0.02);
    }
}

static void a_sunken_box_is_pushed_straight_out(void **state) {
    (void)state;
    open_scene(compile_rows(
        COLLIDES, text("%s%s", repeated("............\n", 3), repeated("############\n", 6))));
    for (int i = 0; i < 32 * 3; i++) {
        const double x = 70 + i % 32 * 0.5, sunk = (const double[]){3, 10, 20}[i / 32];
        const tl_box box = {x, 24 + sunk, x + (i < 64 ? 8 : 16), 48 + sunk};
        const tl_slide slide = tl_slide_box(current.colliders, box, (tl_point){0, 0}, NULL);
        assert_near(slide.motion.x, 0, 0);
        assert_near(slide.motion.y, -sunk, 1e-9);
        tl_hit hits[4];
        for (uint32_t count = tl_overlap_box(current.colliders, box, NULL, hits, 4); count--;)
            assert_true(hits[count].normal.y == -1 && fabs(hits[count].depth - sunk) < 1e-9);
    }
    assert_near(ray(8, 0, 8, HUGE_VAL).position.y, 48, 1e-6);
}

static void an_object_that_the_game_hides_is_passable(void **state) {
    (void)state;
    open_objects(COLLIDES FLAG("occluder", "true"),
                 "<object id='1' width='32' height='16' visible='0'/><object id='2' x='32' "
                 "width='16' height='16'/>");
    const tl_snapshot shut = tl_take_snapshot(current.level);
    const tl_path_rules rules = {.area = {0, 0, 4, 3}};
    const size_t size = tl_pathfinder_size(current.level, &rules);
    void *memory = test_malloc(size);
    tl_pathfinder *finder = tl_pathfinder_init(current.level, &rules, memory, size);
    for (int open = 0; open < 3; open++) {
        assert_true(open == 1 ? tl_set_object_visible(current.level, 2, false)
                              : tl_restore_snapshot(current.level, shut));
        assert_int_equal(ray(40, -9, 40, 99).object, open == 1 ? 0 : 2);
        assert_int_equal(update().count, open > 0 ? 2 : 0); /* its neighbour too */
        assert_boxes(open == 1 ? "[0 0 32 16]" : "[0 0 32 16][32 0 48 16]");
        assert_outlines(open == 1 ? "[0 0 32 16 (4)]" : "[0 0 48 16 (4)]");
        assert_occluders(open == 1 ? "[0 0 32 16 (4)]" : "[0 0 48 16 (4)]");
        assert_int_equal(tl_is_walkable(finder, (tl_cell){2, 0}), open == 1);
    }
    test_free(memory);
}

/* Bit x is set if a walker that almost fills a cell does not fit in cell x of the row. */
static uint32_t blocked_row(const tl_colliders *colliders, int row) {
    const tl_path_rules rules = {
        .area = {0, 0, 16, 16}, .colliders = colliders, .walker_width = 14, .walker_height = 14};
    const size_t size = tl_pathfinder_size(current.level, &rules);
    tl_pathfinder *finder = tl_pathfinder_init(current.level, &rules, malloc(size), size);
    uint32_t bits = 0;
    for (int x = 0; x < 16; x++)
        bits |= tl_is_walkable(finder, (tl_cell){x, row}) ? 0 : 1u << x;
    free(finder);
    return bits;
}

static void solid_cells_block_walkers(void **state) {
    (void)state;
    open_scene(compile_rows(COLLIDES, "#.-=\"/..\n........\n........\n"));
    assert_int_equal(blocked_row(NULL, 0), 0x25);
    assert_true(tl_set_gid(current.level, 1, 8, 2, GID_TREE));
    assert_int_equal(blocked_row(NULL, 0), 0x225);
    assert_int_equal(blocked_row(NULL, 2), 0x200);
    assert_true(tl_set_layer_offset(current.level, 1, (tl_point){16, 0}));
    assert_int_equal(blocked_row(NULL, 0) & 0xF, 0xA);
    open_objects(COLLIDES, "<object id='1' x='20' width='40' height='12'/><object id='2' x='100' "
                           "y='4'><polyline points='0,0 20,0'/></object>");
    for (uint32_t on = 0; on < 2; on++) {
        assert_true(tl_set_collision(current.colliders, 1, on ? TL_COLLIDE : 0, NULL));
        assert_int_equal(update().count, 2);
        assert_int_equal(blocked_row(NULL, 0), 0xCE);
        assert_int_equal(blocked_row(current.colliders, 0), on ? 0xCE : 0);
    }
}

#define SCENE_TEST(name) cmocka_unit_test_teardown(name, close_scene)

int main(void) {
    const struct CMUnitTest tests[] = {SCENE_TEST(properties_choose_layers),
                                       SCENE_TEST(groups_and_the_command_line_choose_layers),
                                       SCENE_TEST(classes_do_not_merge),
                                       SCENE_TEST(a_long_wall_is_four_edges),
                                       SCENE_TEST(a_tile_may_have_its_own_occluder),
                                       SCENE_TEST(near_misses_are_snapped),
                                       SCENE_TEST(shapes_follow_the_tilesets_grid),
                                       SCENE_TEST(object_layers_add_their_shapes),
                                       SCENE_TEST(objects_are_stored_by_where_their_shapes_are),
                                       SCENE_TEST(polylines_that_meet_are_snapped_alike),
                                       SCENE_TEST(the_dump_has_whole_shapes),
                                       SCENE_TEST(equal_regions_are_stored_once),
                                       SCENE_TEST(updates_name_what_changed),
                                       SCENE_TEST(the_game_may_add_a_layer),
                                       SCENE_TEST(rays_do_not_slip_through_seams),
                                       SCENE_TEST(one_way_tiles_stop_only_what_lands),
                                       SCENE_TEST(a_sliding_box_never_snags),
                                       SCENE_TEST(a_box_that_nearly_lands_meets_no_seam),
                                       SCENE_TEST(a_ring_keeps_its_hole),
                                       SCENE_TEST(a_sunken_box_is_pushed_straight_out),
                                       SCENE_TEST(an_object_that_the_game_hides_is_passable),
                                       SCENE_TEST(a_box_climbs_slopes_and_stops_at_walls),
                                       SCENE_TEST(the_foot_of_a_slope_is_no_wall),
                                       SCENE_TEST(solid_cells_block_walkers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
