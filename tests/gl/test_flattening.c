/* At full size and above, flattened layers give the picture that quads give, and are flattened
 * again only where they change. */
#include "against_quads.h"

#include "tiledc/objects.h"

/* No tile is animated, and every pixel is opaque or clear, so pictures are exact. */
static tl_level *compile_still_layers(const char *attributes) {
    return compile_text(
        map_around(attributes, CELLS, CELLS, TILE,
                   text("%s%s%s%s",
                        noise_tileset(&(noise_sheet){"still", 1, TILE, TILE, 8, 8, false, NULL, 1}),
                        scene_layer(1, TILES, NULL, 1), scene_layer(0.6, TILES, NULL, 2),
                        scene_layer(0.3, TILES, NULL, 3))));
}

/* Quads round to 8 bits over the target, and flattened layers over each other. */
static void any_view_after_any_changes(void **state) {
    uint64_t seed = 1 + (uint64_t)current_api();
    for (int i = 0; i < 2 * ORIENTATIONS; i++) {
        tl_level *level = compile_random_scene(i % ORIENTATIONS, &seed);
        tl_snapshot snapshot = tl_take_snapshot(level);
        tl_place(level, &(tl_placement){.x = 7.25 * i, .rotation = i % 3 * 90, .y_up = i % 4 == 0});
        uint64_t flattened = 0;
        tl_view view = {0};
        for (int frame = 0; frame < 40; frame++) {
            const tl_override override = random_override(&seed);
            if (frame % 4 == 0)
                view = random_view(level, &seed);
            view.overrides = &override;
            view.override_count = 1;
            change_scene(level, &snapshot, &seed);
            flattened += compare_with_quads(*state, level, &view, 4, false);
        }
        assert_true(flattened > 20);
        tl_close(level);
    }
}

static void equal_where_pixel_centres_lie_on_edges(void **state) {
    static const double zooms[] = {1, 1.5, 2, 3};
    tl_level *level = compile_still_layers(ORTHOGONAL);
    for (int i = 0; i < 4 * 4 * 2; i++) {
        tl_view view = view_at(260 + i % 2 * 0.5, 250 - i % 2 * 0.5, zooms[i / 8]);
        view.rotation = i / 2 % 4 * 90;
        sectors_flattened(*state, level, view);
    }
    tl_close(level);
}

/* A tall tile reaches into sectors that its own chunk does not touch. */
static void every_edit_shows_wherever_it_reaches(void **state) {
    for (int orientation = 0; orientation < ORIENTATIONS; orientation++) {
        tl_level *level = compile_text(
            map_around(orientations[orientation], CELLS, CELLS, TILE,
                       text("%s%s", scene_tilesets(false), scene_layer(0.2, TILES, NULL, 2))));
        for (int32_t i = 0; i < 16; i++) {
            const tl_cell cell = {15 + i % 2 + i / 8 * 16, 15 + i / 2 % 2 + i / 4 % 2 * 16};
            const tl_point middle = tl_cell_center(level, 1, cell.x, cell.y);
            const tl_view view = view_at(middle.x, middle.y, 1);
            sectors_flattened(*state, level, view);
            assert_true(tl_set_gid(level, 1, cell.x, cell.y, TILES + 1));
            assert_true(sectors_flattened(*state, level, view) > 0);
            assert_true(tl_set_gid(level, 1, cell.x, cell.y, 0));
            sectors_flattened(*state, level, view);
        }
        tl_close(level);
    }
}

static void an_edit_flattens_only_around_its_chunk(void **state) {
    tl_level *level = compile_still_layers(ORTHOGONAL);
    const tl_view view = view_from(0, 0, CELLS * TILE, CELLS * TILE, 1);
    assert_int_equal(sectors_flattened(*state, level, view), 6 * 6);
    assert_true(tl_set_gid(level, 3, 2, 2, tl_gid_at(level, 3, 2, 2) == 1 ? 2 : 1));
    assert_in_range(sectors_flattened(*state, level, view), 1, 3 * 3);
    tl_advance(level, 1);
    assert_int_equal(sectors_flattened(*state, level, view), 0);
    tl_gl_release(*state, level);
    tl_close(level);
}

static void animation_flattens_only_when_a_frame_changes(void **state) {
    tl_level *level =
        compile_text(map_around(ORTHOGONAL, CELLS, CELLS, TILE,
                                text("%s%s", scene_tilesets(false), scene_layer(1, 13, NULL, 2))));
    const tl_view view = view_at(200, 200, 1);
    sectors_flattened(*state, level, view);
    tl_set_time(level, 0.02);
    assert_int_equal(sectors_flattened(*state, level, view), 0);
    tl_set_time(level, 0.04);
    assert_true(sectors_flattened(*state, level, view) > 0);
    tl_close(level);
}

/* A blank frame makes no quad, so nothing that was drawn tells that the cell is animated. */
static void an_animation_may_begin_blank(void **state) {
    put_png("blink.png", 2, 1, (const uint8_t[]){0, 0, 0, 0, 255, 0, 0, 255});
    tl_level *level = compile_text(
        map_around(ORTHOGONAL, 1, 1, 1,
                   "<tileset firstgid='1' tilewidth='1' tileheight='1'><image source='blink.png'/>"
                   "<tile id='0'><animation><frame tileid='0' duration='10'/>"
                   "<frame tileid='1' duration='10'/></animation></tile></tileset>"
                   "<layer width='1' height='1'><data encoding='csv'>1</data></layer>"));
    for (int i = 0; i < 4; i++) {
        tl_set_time(level, 0.005 + i * 0.01);
        assert_int_equal(sectors_flattened(*state, level, view_at(0, 0, 2)), i % 2);
    }
    tl_close(level);
}

static void camera_effects_flatten_nothing_again(void **state) {
    tl_level *level = compile_still_layers(ORTHOGONAL);
    for (int i = 0; i < 2 * 8; i++) {
        const int frame = i % 8;
        const tl_override overrides[] = {
            {2, TL_OVERRIDE_OFFSET | TL_OVERRIDE_TINT, .offset = {0.3 + frame, 0},
             .tint = {255, (uint8_t)(frame * 30), 0, 255}},
            {3, TL_OVERRIDE_OPACITY | TL_OVERRIDE_PARALLAX, .opacity = 0.9F - (float)frame / 10,
             .parallax = {0.99 - frame * 0.001, 1}}};
        tl_view view = view_at(160, 160, i < 8 ? 4 : 0.125);
        view.overrides = overrides;
        view.override_count = 2;
        view.tint = (tl_color){(uint8_t)(255 - frame), 255, 255, 255};
        const uint64_t before = tl_gl_get_stats(*state).uploaded_chunks;
        render_with(*state, level, &view);
        assert_int_equal(tl_gl_get_stats(*state).uploaded_chunks > before, frame == 0);
    }
    tl_gl_release(*state, level);
    tl_close(level);
}

static void an_opaque_view_is_one_rectangle_with_no_background(void **state) {
    tl_level *level = compile_text(
        map_around("orientation='isometric' backgroundcolor='#204060'", CELLS, CELLS, TILE,
                   text("%s%s%s", scene_tilesets(false), scene_layer(1, 12, NULL, 2),
                        scene_layer(0.5, TILES, "offsety='-4'", 4))));
    assert_true(tl_fill(level, 1, (tl_rect){0, 0, CELLS, CELLS}, 2));
    const uint64_t before = tl_gl_get_stats(*state).quads;
    sectors_flattened(*state, level, view_at(192, 192, 2));
    assert_int_equal(tl_gl_get_stats(*state).quads - before, 1);
    tl_close(level);
}

static void levels_of_one_map_keep_their_own_sectors(void **state) {
    enum { LEVELS = 6 };
    tl_level *levels[LEVELS] = {compile_still_layers(ORTHOGONAL)};
    const tl_file *file = tl_file_of(levels[0]);
    for (uint32_t i = 1; i < LEVELS; i++) {
        levels[i] = i % 2 ? tl_level_open(file, NULL, NULL)
                          : tl_level_create(file, &(tl_level_desc){0}, NULL);
        const tl_layer layer = i % 2 ? 3 : tl_add_layer(levels[i], "", false);
        assert_true(tl_fill(levels[i], layer, (tl_rect){0, 0, 32, 32}, i));
    }
    for (int i = 0; i < 2 * LEVELS; i++)
        assert_int_equal(sectors_flattened(*state, levels[i % LEVELS], view_at(99, 99, 1)) > 0,
                         i < LEVELS);
    tl_gl_release(*state, levels[0]);
    for (int i = 0; i < LEVELS; i++)
        tl_close(levels[i]);
}

/* Each is likely to be given the address of the last. */
static void a_new_level_is_not_a_closed_one(void **state) {
    tl_level *host = compile_still_layers(ORTHOGONAL);
    for (int32_t i = 0; i < 6; i++) {
        const tl_level_desc desc = {
            .width = 20, .height = 20, .tile_width = TILE + i / 2, .tile_height = TILE};
        tl_level *level = tl_level_create(tl_file_of(host), &desc, NULL);
        assert_true(tl_fill(level, tl_add_layer(level, "", false), (tl_rect){0, 0, 20, 20},
                            i == 1 ? 6 : 5));
        sectors_flattened(*state, level, view_at(80, 80, 1));
        tl_close(level);
    }
    tl_close(host);
}

static void an_object_spawned_between_two_layers_shows_there(void **state) {
    put_sheet("plain.png", TILE, TILE, 3, 1);
    tl_level *level = compile_text(map_around(
        ORTHOGONAL, 2, 1, TILE,
        "<tileset firstgid='1' tilewidth='8' tileheight='8'><image source='plain.png'/></tileset>"
        "<layer width='2' height='1'><data encoding='csv'>1,1</data></layer><objectgroup/>"
        "<layer width='2' height='1'><data encoding='csv'>0,3</data></layer>"));
    const tl_view view = view_from(0, 0, 2 * TILE, TILE, 1);
    const tl_object_desc desc = {.layer = 2, .position = {4, TILE}, .gid = 2};
    render_with(*state, level, &view);
    assert_true(tl_spawn_object(level, &desc));
    const picture got = render_with(*state, level, &view);
    for (int x = 0; x < 3 * 4; x++)
        assert_int_equal(color_distance(pixel_at(&got, x, 4), sheet_color((uint32_t)x / 4)), 0);
    tl_close(level);
}

static void more_layers_than_a_stack_holds(void **state) {
    const char *body = scene_tilesets(false);
    for (uint64_t i = 0; i < 70; i++)
        body =
            text("%s%s", body, scatter_layer(&(scatter){{0, 0, 8, 8}, 0.1, 1, TILES, .seed = i}));
    tl_level *level = compile_text(map_around(ORTHOGONAL, 8, 8, TILE, body));
    assert_int_equal(sectors_flattened(*state, level, view_at(32, 32, 1)), 2);
    tl_close(level);
}

static void tiles_on_many_pages(void **state) {
    enum { ROWS = 26 };
    put_text(
        "pages.tmx",
        map_around(
            ORTHOGONAL, 12, 12, 62,
            text("%s%s", noise_tileset(&(noise_sheet){"large", 1, 62, 62, 8, ROWS, false, NULL, 4}),
                 scatter_layer(&(scatter){{0, 0, 12, 12}, 1, 1, 8 * ROWS, true, .seed = 5}))));
    tl_level *level = compile("pages.tmx --page-size 256");
    assert_true(tl_page_count(tl_file_of(level)) > 8);
    assert_true(sectors_flattened(*state, level, view_from(0, 0, 744, 744, 1)) > 0);
    tl_close(level);
}

static void sparse_layers_far_apart(void **state) {
    const scatter west = {{-32768, -32768, 48, 48}, 0.9, 1, TILES, true, true, NULL, 1};
    const scatter east = {{32720, 32720, 48, 48}, 0.9, 1, TILES, true, true, NULL, 2};
    tl_level *level = compile_text(map_around(
        ORTHOGONAL " infinite='1'", 1, 1, TILE,
        text("%s%s%s", scene_tilesets(false), scatter_layer(&west), scatter_layer(&east))));
    assert_true(sectors_flattened(*state, level, view_at(-32750 * TILE + 0.25, -32750 * TILE, 2)));
    assert_true(sectors_flattened(*state, level, view_at(32750 * TILE + 0.25, 32750 * TILE, 2)));
    assert_false(sectors_flattened(*state, level, view_at(0, 0, 1)));
    tl_close(level);
}

/* Enlarged, these show detail that is finer than the map's pixels. */
static void tiles_off_the_grid_stay_quads(void **state) {
    const char *cells = scatter_layer(&(scatter){{0, 0, 20, 20}, 1, 1, 16, .seed = 1});
    scene_tilesets(false);
    tl_level *level = compile_text(
        map_around(ORTHOGONAL, 20, 20, 5,
                   text("<tileset firstgid='1' tilewidth='8' tileheight='8' "
                        "tilerendersize='grid'><image source='tiles.png'/></tileset>%s",
                        cells)));
    assert_int_equal(sectors_flattened(*state, level, view_at(50, 50, 3)), 0);
    tl_close(level);

    level = compile_still_layers(orientations[HEXAGONAL]);
    const tl_point middle = tl_cell_center(level, 3, 20, 20);
    sectors_flattened(*state, level, view_at(middle.x, middle.y, 3));
    assert_true(tl_set_gid(level, 3, 20, 20, 1 | TL_FLIP_DIAGONAL)); /* a sixth of a turn */
    sectors_flattened(*state, level, view_at(middle.x, middle.y, 3));
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_after_any_changes),
        cmocka_unit_test(equal_where_pixel_centres_lie_on_edges),
        cmocka_unit_test(every_edit_shows_wherever_it_reaches),
        cmocka_unit_test(an_edit_flattens_only_around_its_chunk),
        cmocka_unit_test(animation_flattens_only_when_a_frame_changes),
        cmocka_unit_test(an_animation_may_begin_blank),
        cmocka_unit_test(camera_effects_flatten_nothing_again),
        cmocka_unit_test(an_opaque_view_is_one_rectangle_with_no_background),
        cmocka_unit_test(levels_of_one_map_keep_their_own_sectors),
        cmocka_unit_test(a_new_level_is_not_a_closed_one),
        cmocka_unit_test(an_object_spawned_between_two_layers_shows_there),
        cmocka_unit_test(more_layers_than_a_stack_holds),
        cmocka_unit_test(tiles_on_many_pages),
        cmocka_unit_test(sparse_layers_far_apart),
        cmocka_unit_test(tiles_off_the_grid_stay_quads)};
    return run_gl_tests(tests);
}
