/* Saves on a map whose layers, tilesets or sheets have changed since. */
#include "support/editing.h"

#include <stdlib.h>

static const char *tileset(int first_gid, const char *name, const char *image) {
    return text("<tileset firstgid='%d' name='%s' tilewidth='8' tileheight='8'>"
                "<image source='%s'/></tileset>",
                first_gid, name, image);
}

static const char *layer(int id, const char *name, const char *cells) {
    return text("<layer id='%d' name='%s' width='3' height='1'><data encoding='csv'>%s</data>"
                "</layer>",
                id, name, cells);
}

static tl_level *version(const char *name, const char *tilesets, const char *layers) {
    put_text(name, text("<map orientation='orthogonal' width='3' height='1' tilewidth='8' "
                        "tileheight='8'>%s%s</map>",
                        tilesets, layers));
    return compile(name);
}

static saved_edits save_before_patch(void) {
    put_sheet("rock.png", 8, 8, 4, 1);
    put_sheet("wood.png", 8, 8, 4, 1);
    put_sheet("a.png", 8, 8, 4, 2);
    put_sheet("less.png", 8, 8, 2, 1);
    tl_level *level = version(
        "game.tmx", text("%s%s", tileset(1, "rock", "rock.png"), tileset(5, "wood", "wood.png")),
        text("%s%s%s<objectgroup id='4' name='things'><object id='5'/><object id='6'/>"
             "</objectgroup>",
             layer(1, "low", "1,1,1"), layer(2, "high", "0,0,0"), layer(3, "idle", "0,0,0")));
    assert_true(
        tl_set_gids(level, 1, (tl_rect){0, 0, 2, 1}, (uint32_t[]){4 | TL_FLIP_VERTICAL, 6}));
    assert_true(tl_set_gid(level, 2, 0, 0, 2));
    assert_true(tl_set_layer_opacity(level, 2, 0.5f));
    assert_true(tl_set_object_visible(level, 6, false));
    return save_and_close(level);
}

static void a_save_survives_a_patch(void **state) {
    (void)state;
    const saved_edits save = save_before_patch();
    /* Tilesets move, and one is renamed and one repainted. A layer is made anew, another renamed.
     */
    tl_level *level = version(
        "game.tmx",
        text("%s%s%s", tileset(1, "new", "less.png"), tileset(3, "timber", "wood.png"),
             tileset(20, "rock", "a.png")),
        text("<objectgroup id='4' name='things'><object id='6'/></objectgroup>%s"
             "<layer id='2' name='upper' width='3' height='1' offsetx='7'><data encoding='csv'>"
             "0,0,0</data></layer>%s",
             layer(1, "low, old", "1,1,1"), layer(9, "low", "1,1,2")));
    assert_int_equal(load_status(level, save.bytes, save.size), TL_OK);
    const tl_layer low = tl_layer_named(level, "low"), upper = tl_layer_named(level, "upper");
    assert_int_equal(tl_gid_at(level, low, 0, 0), 23 | TL_FLIP_VERTICAL);
    assert_int_equal(tl_gid_at(level, low, 1, 0), 4);
    assert_int_equal(tl_gid_at(level, low, 2, 0), 2);
    assert_int_equal(tl_gid_at(level, tl_layer_named(level, "low, old"), 0, 0), 1);
    assert_int_equal(tl_gid_at(level, upper, 0, 0), 21);
    assert_true(tl_layer_get(level, upper).own.opacity == 0.5f);
    assert_true(tl_layer_get(level, upper).own.offset.x == 7);
    assert_false(tl_object_with_id(level, 6).visible);
    free(save.bytes);
    tl_close(level);
}

static void note_misfit(void *user, const tl_misfit *misfit) {
    const char **log = user;
    static const char *const kinds[] = {"map", "layer", "tile", "object"};
    *log = text("%s%s '%s' %u at %u %d %d; ", *log, kinds[misfit->kind], misfit->name, misfit->id,
                misfit->layer, misfit->cell.x, misfit->cell.y);
}

static void misfits_are_named_and_change_nothing_unless_asked(void **state) {
    (void)state;
    const saved_edits save = save_before_patch();
    /* "idle" has taken the id of "high", as in files whose ids tiledc hands out. */
    tl_level *level = version(
        "game.tmx", text("%s%s", tileset(1, "rock", "less.png"), tileset(3, "wood", "wood.png")),
        text("%s%s", layer(1, "low", "1,1,1"), layer(2, "idle", "0,0,0")));
    const char *log = "";
    tl_load_options options = {.report = note_misfit, .user = (void *)&log};
    tl_error error;
    assert_false(tl_load_edits(level, save.bytes, save.size, &options, &error));
    assert_int_equal(error.status, TL_ERROR_NOT_FOUND);
    assert_string_equal(error.message, "the map lacks saved tile 3 of a tileset: rock");
    assert_string_equal(log,
                        "tile 'rock' 3 at 1 0 0; layer 'high' 2 at 0 0 0; object '' 6 at 0 0 0; ");
    assert_int_equal(tl_revision(level), 0);
    assert_int_equal(tl_gid_at(level, 1, 1, 0), 1);

    const char *first_log = log;
    log = "";
    options.take_rest = true;
    assert_true(tl_load_edits(level, save.bytes, save.size, &options, &error));
    assert_string_equal(log, first_log);
    assert_int_equal(tl_gid_at(level, 1, 0, 0), 1);
    assert_int_equal(tl_gid_at(level, 1, 1, 0), 4);
    assert_int_equal(tl_gid_at(level, 2, 0, 0), 0);
    tl_close(level);

    level = version("sequel.tmx", "", "");
    assert_false(tl_load_edits(level, save.bytes, save.size, NULL, &error));
    assert_contains(error.message, "another map: game");
    free(save.bytes);
    tl_close(level);
}

static void twins_keep_their_order(void **state) {
    (void)state;
    put_sheet("a.png", 8, 8, 4, 2);
    const char *twin_sets = text("%s%s", tileset(1, "a", "a.png"), tileset(9, "a", "a.png"));
    tl_level *level = version("twins.tmx", twin_sets,
                              text("%s%s", layer(1, "x", "0,0,0"), layer(2, "x", "0,0,0")));
    assert_true(tl_set_gid(level, 2, 0, 0, 10));
    const saved_edits save = save_and_close(level);
    level = version("twins.tmx", twin_sets,
                    text("%s%s", layer(7, "x", "0,0,0"), layer(8, "x", "0,0,0")));
    assert_int_equal(load_status(level, save.bytes, save.size), TL_OK);
    assert_int_equal(tl_gid_at(level, 1, 0, 0), 0);
    assert_int_equal(tl_gid_at(level, 2, 0, 0), 10);
    free(save.bytes);
    tl_close(level);
}

static void layers_that_share_an_id_keep_their_edits(void **state) {
    (void)state;
    const char *set = tileset(1, "a", "a.png"), *x = layer(1, "x", "0,0,0");
    const char *y = layer(1, "y", "0,0,0");
    put_sheet("a.png", 8, 8, 4, 2);
    tl_level *level = version("ids.tmx", set, text("%s%s", x, y));
    assert_true(tl_set_gid(level, 2, 0, 0, 3));
    const saved_edits save = save_and_close(level);
    level = version("ids.tmx", set, text("%s%s", y, x));
    assert_int_equal(load_status(level, save.bytes, save.size), TL_OK);
    assert_true(tl_gid_at(level, 1, 0, 0) == 3 && tl_gid_at(level, 2, 0, 0) == 0);
    tl_close(level);
    level = version("ids.tmx", set, x);
    assert_int_equal(load_status(level, save.bytes, save.size), TL_ERROR_NOT_FOUND);
    tl_close(level);
    free(save.bytes);
}

/* An image of `width` by `height` pixels, and how it is cut. */
typedef struct cut {
    int width, height, tile, margin, spacing;
} cut;

static tl_level *level_over(cut sheet, const char *properties) {
    put_sheet("cut.png", sheet.width, sheet.height, 1, 1);
    return version("cut.tmx",
                   text("<tileset firstgid='1' name='cut' tilewidth='%d' tileheight='%d' "
                        "margin='%d' spacing='%d'>%s<image source='cut.png'/></tileset>",
                        sheet.tile, sheet.tile, sheet.margin, sheet.spacing, properties),
                   layer(1, "low", "0,0,0"));
}

enum { MISFIT = -1 };

/* The id that a saved tile of the map's last tileset has on another sheet. */
static int id_after(cut then, cut now, const char *properties, uint32_t id) {
    tl_level *level = level_over(then, properties);
    const uint32_t first_gid = tl_tileset_get(level, tl_tileset_count(level)).first_gid;
    assert_true(tl_set_gid(level, 1, 0, 0, (first_gid + id) | TL_FLIP_DIAGONAL));
    const saved_edits save = save_and_close(level);
    level = level_over(now, properties);
    const tl_status status = load_status(level, save.bytes, save.size);
    const uint32_t gid = tl_gid_at(level, 1, 0, 0);
    assert_int_equal(status, gid & TL_FLIP_DIAGONAL ? TL_OK : TL_ERROR_NOT_FOUND);
    const int found = gid ? (int)tl_tile_of(level, gid).id : MISFIT;
    free(save.bytes);
    tl_close(level);
    return found;
}

static void a_tile_keeps_its_art_when_its_sheet_changes_shape(void **state) {
    (void)state;
    const cut four_by_four = {32, 32, 8, 0, 0};
    static const struct {
        cut now;
        uint32_t id; /* 9 is in column 1 of row 2 */
        int wanted;
    } cases[] = {
        {{40, 32, 8, 0, 0}, 9, 11},     /* wider */
        {{24, 32, 8, 0, 0}, 9, 7},      /* narrower */
        {{24, 32, 8, 0, 0}, 7, MISFIT}, /* its column is gone */
        {{32, 48, 8, 0, 0}, 9, 9},      /* taller */
        {{32, 16, 8, 0, 0}, 9, MISFIT}, /* its row is gone */
        {{40, 40, 8, 1, 2}, 9, 9},      /* extruded */
        {{50, 40, 8, 1, 2}, 9, 11},     /* extruded and wider */
        {{32, 32, 8, 8, 0}, 9, 3},      /* the same image, less its first row and column */
        {{32, 32, 8, 1, 0}, 9, MISFIT}, /* the same image, cut a pixel further on */
        {{64, 64, 16, 0, 0}, 9, 9},     /* scaled */
        {{32, 32, 4, 0, 0}, 9, MISFIT}, /* cut finer */
        {{64, 16, 8, 0, 0}, 5, MISFIT}, /* repacked */
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_int_equal(id_after(four_by_four, cases[i].now, "", cases[i].id), cases[i].wanted);
}

static void a_blob_keeps_its_template_when_the_sheet_is_widened(void **state) {
    (void)state;
    const char *blobs = "<properties><property name='blob_template' value='2x3'/></properties>";
    const cut two_by_two = {32, 48, 8, 0, 0}, three_by_two = {48, 48, 8, 0, 0};
    assert_int_equal(id_after(two_by_two, three_by_two, blobs, 2 * 47 + 5), 3 * 47 + 5);
    assert_int_equal(id_after(three_by_two, two_by_two, blobs, 2 * 47 + 5), MISFIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_save_survives_a_patch),
        cmocka_unit_test(misfits_are_named_and_change_nothing_unless_asked),
        cmocka_unit_test(twins_keep_their_order),
        cmocka_unit_test(layers_that_share_an_id_keep_their_edits),
        cmocka_unit_test(a_tile_keeps_its_art_when_its_sheet_changes_shape),
        cmocka_unit_test(a_blob_keeps_its_template_when_the_sheet_is_widened),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
