/* The queries of tiledc/level.h. */
#include "support/testing.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAP "<map orientation='orthogonal' width='4' height='2' tilewidth='8' tileheight='8' "
#define SHEET(first_gid, name, more)                                                               \
    "<tileset firstgid='" first_gid "' name='" name "' tilewidth='8' tileheight='8'>"              \
    "<image source='sheet.png'/>" more "</tileset>"

static int make_sheet(void **state) {
    (void)state;
    put_sheet("sheet.png", 8, 8, 20, 20);
    return 0;
}

static void layers_are_found_by_id_name_and_path(void **state) {
    (void)state;
    tl_level *level = compile_text(
        MAP "><group id='7' name='a' opacity='0.5' offsetx='2' tintcolor='#ff8000' parallaxx='2'>"
            "<group id='3' name='b' visible='0'><objectgroup id='9' name='c' opacity='0.5' "
            "offsetx='3' tintcolor='#80ffff' parallaxx='3'/></group><imagelayer id='2' name='d'/>"
            "</group><objectgroup id='1' name='c'/></map>");
    assert_int_equal(tl_layer_count(level), 5);
    assert_int_equal(tl_layer_with_id(level, 9), 3);
    assert_int_equal(tl_layer_with_id(level, 4), 0);
    assert_int_equal(tl_layer_named(level, "a/b/c"), 3);
    assert_int_equal(tl_layer_named(level, "c"), 5);
    assert_int_equal(tl_layer_named(level, "d"), 4);
    assert_int_equal(tl_layer_named(level, "b/c"), 0);
    assert_int_equal(tl_layer_get(level, 1).descendants, 3);
    const tl_layer_info inner = tl_layer_get(level, 3);
    assert_string_equal(inner.path, "a/b/c");
    assert_int_equal(inner.parent, 2);
    assert_true(inner.own.visible && !inner.effective.visible);
    assert_true(inner.own.opacity == 0.5f && inner.effective.opacity == 0.25f);
    assert_true(inner.own.offset.x == 3 && inner.effective.offset.x == 5);
    assert_true(inner.own.parallax.x == 3 && inner.effective.parallax.x == 6);
    assert_memory_equal(&inner.effective.tint, (&(tl_color){128, 128, 0, 255}), sizeof(tl_color));
    tl_close(level);
}

static void a_failed_look_up_is_safe_to_pass_on(void **state) {
    (void)state;
    tl_level *level = compile_text(MAP "/>");
    const tl_object nobody = tl_object_named(level, "nobody");
    assert_int_equal(nobody.shape, TL_NO_OBJECT);
    assert_string_equal(nobody.name, "");
    assert_int_equal(tl_prop_int(nobody.props, "hp", 100), 100);
    assert_string_equal(tl_prop(tl_prop(nobody.props, "a").members, "b").text, "");
    assert_string_equal(tl_object_text(&nobody).text, "");
    assert_int_equal(tl_object_shapes(&nobody).count, 0);
    assert_int_equal(tl_prop_object(level, nobody.props, "target").id, 0);
    const tl_layer nothing = tl_layer_named(level, "nothing");
    assert_int_equal(tl_layer_get(level, nothing).kind, TL_NO_LAYER);
    assert_int_equal(tl_gid_at(level, nothing, 0, 0), 0);
    assert_int_equal(tl_objects_in_layer(level, nothing).count, 0);
    tl_walk walk = tl_walk_cells(level, nothing, (tl_rect){0, 0, 9, 9});
    assert_false(tl_next_cell(&walk));
    const tl_tile none = tl_tile_of(level, 5);
    assert_int_equal(none.tileset, 0);
    assert_int_equal(tl_tile_shapes(&none).count + tl_frame_at(&none, 0).duration, 0);
    assert_string_equal(tl_tileset_named(level, "none").name, "");
    tl_close(level);
}

static void getters_convert_what_spells_a_value(void **state) {
    (void)state;
    tl_level *level = compile_text(
        MAP "><properties><property name='hp' value='12'/><property name='on' value='true'/>"
            "<property name='word' value='twelve'/><property name='empty' value=''/>"
            "<property name='huge' type='float' value='-1e30'/><property name='c' value='#ff8000'/>"
            "<property name='real' type='float' value='-2.75'/>"
            "<property name='door' type='object' value='4'/></properties>"
            "<objectgroup><object id='4' name='exit'/></objectgroup></map>");
    const tl_props props = tl_map_of(level).props;
    assert_int_equal(tl_prop_int(props, "hp", 0), 12);
    assert_string_equal(tl_prop_string(props, "hp", NULL), "12");
    assert_true(tl_prop_bool(props, "on", false));
    assert_int_equal(tl_prop_int(props, "word", 7), 7);
    assert_string_equal(tl_prop_string(props, "empty", "other"), "");
    assert_null(tl_prop_string(props, "real", NULL));
    assert_int_equal(tl_prop_int(props, "huge", 0), INT_MIN);
    assert_int_equal(tl_prop_int(props, "real", 0), -2);
    assert_int_equal(tl_prop_color(props, "c", (tl_color){0}).g, 128);
    assert_int_equal(tl_prop_color(props, "hp", (tl_color){.g = 9}).g, 9);
    assert_string_equal(tl_prop_object(level, props, "door").name, "exit");
    assert_true(tl_has_prop(props, "empty") && !tl_has_prop(props, "Empty"));
    for (uint32_t i = 1; i < props.count; i++)
        assert_true(strcmp(tl_prop_at(props, i - 1).name, tl_prop_at(props, i).name) < 0);
    assert_int_equal(tl_prop_at(props, props.count).type, TL_TYPE_NONE);
    tl_close(level);
}

static void objects_are_listed_by_class_and_layer(void **state) {
    (void)state;
    tl_level *level = compile_text(
        MAP "><objectgroup><object id='9' name='x' type='bat'/><object id='2' type='ant'/>"
            "</objectgroup><objectgroup offsety='5'><object id='5' name='x' type='bat' y='1'/>"
            "</objectgroup></map>");
    assert_int_equal(tl_object_named(level, "x").id, 9);
    assert_int_equal(tl_object_with_id(level, 5).layer, 2);
    assert_int_equal(tl_all_objects(level).count, 3);
    assert_int_equal(tl_objects_in_layer(level, 1).count, 2);
    assert_int_equal(tl_objects_of_class(level, "cat").count, 0);
    const tl_objects bats = tl_objects_of_class(level, "bat");
    assert_int_equal(bats.count, 2);
    assert_int_equal(tl_object_at(&bats, 0).id, 9);
    assert_true(tl_object_at(&bats, 1).position.y == 6);
    assert_int_equal(tl_object_at(&bats, 2).shape, TL_NO_OBJECT);
    tl_close(level);
}

static void the_next_first_gid_wins_over_a_grown_sheet(void **state) {
    (void)state;
    tl_level *level = compile_text(MAP ">" SHEET("11", "late", "") SHEET(
        "1", "grown",
        "<tile id='25' type='hidden'><animation><frame tileid='3' duration='5'/>"
        "</animation></tile>") "</map>");
    assert_string_equal(tl_tileset_get(level, 1).name, "late");
    assert_int_equal(tl_tileset_named(level, "grown").number, 2);
    assert_int_equal(tl_tile_of(level, 10 | TL_FLIP_VERTICAL).id, 9);
    assert_int_equal(tl_tile_of(level, 26).tileset, 1);
    assert_int_equal(tl_tile_of(level, 411).tileset, 0);
    const tl_tile hidden = tl_tile_at(level, 2, 25);
    assert_string_equal(hidden.class_name, "hidden");
    assert_int_equal(hidden.gid, 0);
    assert_true(hidden.source.x == 40 && hidden.source.y == 8 && hidden.probability == 1);
    assert_int_equal(tl_frame_at(&hidden, 0).id, 3);
    assert_int_equal(tl_tile_at(level, 2, 400).tileset, 0);
    tl_close(level);
}

enum { SIDE = 96 };

/* Patches of odd sizes around (origin, origin), each with its own number of distinct gids. */
static void write_random_map(uint64_t *seed, int32_t origin, uint32_t cells[SIDE][SIDE]) {
    FILE *file = fopen(scratch("random.tmx"), "w");
    assert_non_null(file);
    (void)fputs(MAP "infinite='1'>" SHEET("1", "a", "")
                    SHEET("401", "b", "") "<layer width='4' height='2'><data encoding='csv'>",
                file);
    for (int patch = 0; patch < 16; patch++) {
        const int left = patch % 4 * 24, top = patch / 4 * 24;
        const uint32_t kinds = random_below(seed, 4) ? 1u << random_below(seed, 10) : 0;
        (void)fprintf(file, "<chunk x='%d' y='%d' width='24' height='24'>", origin + left,
                      origin + top);
        for (int i = 0; i < 24 * 24; i++) {
            uint32_t gid = kinds ? random_below(seed, kinds + 1) : 0;
            gid |= gid && kinds > 64 ? random_below(seed, 16) << 28 : 0;
            cells[top + i / 24][left + i % 24] = gid;
            (void)fprintf(file, i ? ",%u" : "%u", gid);
        }
        (void)fputs("</chunk>", file);
    }
    (void)fputs("</data></layer></map>", file);
    assert_int_equal(fclose(file), 0);
}

static void check_walk(const tl_level *level, int32_t origin, tl_rect part,
                       uint32_t cells[SIDE][SIDE]) {
    int wanted = 0;
    for (int y = part.y; y < part.y + part.height && y < SIDE; y++) {
        for (int x = part.x; x < part.x + part.width && x < SIDE; x++)
            wanted += cells[y][x] != 0;
    }
    tl_walk walk = tl_walk_cells(
        level, 1, (tl_rect){origin + part.x, origin + part.y, part.width, part.height});
    for (; tl_next_cell(&walk); wanted--) {
        assert_in_range(walk.x - origin, part.x, part.x + part.width - 1);
        assert_in_range(walk.y - origin, part.y, part.y + part.height - 1);
        assert_int_equal(walk.gid, cells[walk.y - origin][walk.x - origin]);
        assert_int_equal(walk.tileset, ((walk.gid & TL_GID_MASK) - 1) / 400 + 1);
        assert_int_equal(walk.id, ((walk.gid & TL_GID_MASK) - 1) % 400);
    }
    assert_int_equal(wanted, 0);
    assert_false(tl_next_cell(&walk));
}

static void every_cell_reads_back(void **state) {
    (void)state;
    static uint32_t cells[SIDE][SIDE];
    static const int32_t origins[] = {0, -41, 32700, -500000000, 500000003};
    uint64_t seed = 3;
    for (size_t i = 0; i < sizeof origins / sizeof *origins; i++) {
        write_random_map(&seed, origins[i], cells);
        tl_level *level = compile("random.tmx");
        for (int y = -20; y < SIDE + 20; y++) {
            for (int x = -20; x < SIDE + 20; x++)
                assert_int_equal(tl_gid_at(level, 1, origins[i] + x, origins[i] + y),
                                 x >= 0 && y >= 0 && x < SIDE && y < SIDE ? cells[y][x] : 0);
        }
        check_walk(level, origins[i], (tl_rect){0, 0, INT32_MAX, INT32_MAX}, cells);
        for (int round = 0; round < 50; round++) {
            int32_t values[4];
            for (size_t j = 0; j < 4; j++)
                values[j] = (int32_t)random_below(&seed, SIDE);
            check_walk(level, origins[i], (tl_rect){values[0], values[1], values[2], values[3]},
                       cells);
        }
        tl_close(level);
    }
}

#define ANIMATED                                                                                   \
    MAP ">" SHEET("1", "a",                                                                        \
                  "<tile id='0'><animation><frame tileid='4' duration='100'/><frame tileid='5' "   \
                  "duration='200'/></animation></tile><tile id='1'><animation><frame tileid='6' "  \
                  "duration='50'/><frame tileid='7' duration='0'/><frame tileid='8' "              \
                  "duration='50'/></animation></tile>") "</map>"

static void frames_change_just_after_their_time(void **state) {
    (void)state;
    tl_level *level = compile_text(ANIMATED);
    static const struct {
        double seconds;
        uint32_t looping, halting;
    } cases[] = {{0, 5, 7},   {0.1, 5, 8},   {0.1001, 6, 8},
                 {0.3, 6, 8}, {0.301, 5, 8}, {3000.15, 6, 8}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tl_set_time(level, cases[i].seconds);
        assert_int_equal(tl_current_frame(level, 1 | TL_FLIP_DIAGONAL),
                         cases[i].looping | TL_FLIP_DIAGONAL);
        assert_int_equal(tl_current_frame(level, 2), cases[i].halting);
        assert_int_equal(tl_current_frame(level, 3), 3);
    }
    tl_close(level);
}

static void the_clock_pauses_scales_and_does_not_drift(void **state) {
    (void)state;
    tl_level *level = compile_text(ANIMATED);
    tl_set_speed(level, 0);
    tl_advance(level, 5);
    assert_true(tl_time(level) == 0);
    tl_set_speed(level, 2);
    tl_advance(level, 0.25);
    assert_true(tl_time(level) == 0.5);
    tl_set_speed(level, 1);
    const double month = 30 * 86400.0;
    tl_set_time(level, month);
    for (int frame = 0; frame < 60 * 86400; frame++)
        tl_advance(level, 1.0 / 60);
    assert_near(tl_time(level), month + 86400, 1e-6);
    tl_advance(level, strtod("nan", NULL));
    assert_near(tl_time(level), month + 86400, 1e-6);
    tl_close(level);
}

static void reloading_is_all_or_nothing(void **state) {
    (void)state;
    tl_level *level = compile_text(MAP "class='old'/>");
    const char *path = scratch("next.bin");
    tl_error error;
    tl_set_time(level, 2);
    tl_place(level, &(tl_placement){.x = 9});
    assert_int_equal(tl_reload(level, scratch("compiled.bin"), &error), TL_RELOAD_UNCHANGED);
    assert_int_equal(tl_reload(level, path, &error), TL_RELOAD_FAILED);
    assert_int_equal(error.status, TL_ERROR_IO);
    put_text("renamed.tmx", MAP "class='new'/>");
    assert_int_equal(
        run("tiledc renamed.tmx -o whole.bin && head -c 99 whole.bin >next.bin").status, 0);
    assert_int_equal(tl_reload(level, path, &error), TL_RELOAD_FAILED);
    assert_int_equal(error.status, TL_ERROR_CUT_SHORT);
    assert_string_equal(tl_map_of(level).class_name, "old");

    uint64_t revision = tl_revision(level);
    tl_change change;
    assert_int_equal(run("cp whole.bin next.bin").status, 0);
    assert_int_equal(tl_reload(level, path, &error), TL_RELOAD_DONE);
    put_text("next.bin", ""); /* in place, which a mapping would not survive */
    assert_string_equal(tl_map_of(level).class_name, "new");
    assert_true(tl_time(level) == 2 && tl_map_to_world(level).x == 9);
    assert_true(tl_next_change(level, &revision, &change) && change.kind == TL_CHANGED_ALL);
    assert_false(tl_next_change(level, &revision, &change));
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_are_found_by_id_name_and_path),
        cmocka_unit_test(a_failed_look_up_is_safe_to_pass_on),
        cmocka_unit_test(getters_convert_what_spells_a_value),
        cmocka_unit_test(objects_are_listed_by_class_and_layer),
        cmocka_unit_test(the_next_first_gid_wins_over_a_grown_sheet),
        cmocka_unit_test(every_cell_reads_back),
        cmocka_unit_test(frames_change_just_after_their_time),
        cmocka_unit_test(the_clock_pauses_scales_and_does_not_drift),
        cmocka_unit_test(reloading_is_all_or_nothing),
    };
    return cmocka_run_group_tests_name("level", tests, make_sheet, NULL);
}
