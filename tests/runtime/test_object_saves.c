/* Saves of objects and properties: over a patched map, damaged, and short of memory. */
#include "support/exercise.h"
#include "support/object_model.h"

#include <stdlib.h>
#include <string.h>

#define TILES(first_gid)                                                                           \
    "<tileset firstgid='" first_gid                                                                \
    "' name='tiles' tilewidth='8' tileheight='8'><image source='tiles.png'/></tileset>"
#define HP(value) "<properties><property name='hp' type='int' value='" value "'/></properties>"

enum { CHEST = 1, GUARD, COIN, DOOR, TWIN = 0, SHOT, LOOT };

static tl_level *open_map(const char *contents) {
    put_sheet("tiles.png", 8, 8, 4, 1);
    return compile_text(text("<map orientation='orthogonal' width='2' height='2' tilewidth='8' "
                             "tileheight='8'>%s</map>",
                             contents));
}

static tl_object spawned(const tl_level *level, uint32_t number) {
    return tl_object_with_id(level, TL_FIRST_SPAWNED_ID + number);
}

static saved_edits play_and_save(void) {
    tl_level *level = open_map(
        TILES("1") "<objectgroup id='1' name='things'><object id='1' gid='1' x='1' y='9'/><object "
                   "id='2' x='5' width='4' height='4'>" HP(
                       "5") "</object><object id='3'/><object id='4'/>"
                            "</objectgroup><objectgroup id='2' name='shots'/>");
    assert_true(tl_set_object_gid(level, CHEST, 3 | TL_FLIP_VERTICAL));
    assert_true(tl_spawn_object(level, &(tl_object_desc){.copy_of = GUARD, .name = "twin"}));
    assert_true(tl_spawn_object(level, &(tl_object_desc){.layer = 2, .shape = TL_POINT}));
    assert_true(tl_spawn_object(level, &(tl_object_desc){.layer = 1, .gid = 2}));
    assert_true(tl_move_object(level, GUARD, (tl_point){30, 0}) && tl_remove_object(level, COIN));
    assert_true(tl_set_prop_bool(level, tl_object_with_id(level, DOOR).props, "open", true));
    assert_true(tl_set_prop_int(level, tl_layer_get(level, 1).props, "visits", 2));
    return save_and_close(level);
}

static void a_patch_reaches_the_fields_that_the_game_left_alone(void **state) {
    (void)state;
    const saved_edits save = play_and_save();
    tl_level *level = open_map(
        TILES("21") "<objectgroup id='2' name='shots'/><objectgroup id='1' name='renamed'><object "
                    "id='5'/><object id='4'/><object id='2' x='7' y='7' width='6' height='6'>" HP(
                        "8") "</object><object id='1' gid='21' x='2' y='19'/></objectgroup>");
    assert_int_equal(load_status(level, save.bytes, save.size), TL_OK);
    const tl_object chest = tl_object_with_id(level, CHEST),
                    guard = tl_object_with_id(level, GUARD);
    assert_true(chest.gid == (23 | TL_FLIP_VERTICAL) && chest.y == 19);
    assert_true(guard.x == 30 && guard.y == 0 && guard.width == 6);
    assert_int_equal(tl_prop_int(spawned(level, TWIN).props, "hp", 0), 8);
    assert_true(spawned(level, TWIN).layer == 2 && spawned(level, TWIN).x == 0);
    assert_true(spawned(level, SHOT).layer == 1 && spawned(level, LOOT).gid == 22);
    assert_true(tl_prop_bool(tl_object_with_id(level, DOOR).props, "open", false));
    assert_int_equal(tl_prop_int(tl_layer_get(level, 2).props, "visits", 0), 2);
    assert_int_equal(tl_spawn_object(level, &(tl_object_desc){.layer = 1}),
                     TL_FIRST_SPAWNED_ID + 3);
    tl_close(level);
    free(save.bytes);
}

static void list_misfit(void *user, const tl_misfit *misfit) {
    static const char *const kinds[] = {"map",    "layer",         "tile",
                                        "object", "object's tile", "template"};
    const char **list = user;
    *list = text("%s%s %u for %x; ", *list, kinds[misfit->kind], misfit->id, misfit->object);
}

static void what_a_patch_took_away_is_a_misfit(void **state) {
    (void)state;
    const saved_edits save = play_and_save();
    tl_level *level = open_map("<objectgroup id='1' name='things'><object id='1' width='3'/>"
                               "<object id='3'/><object id='4'/></objectgroup>");
    assert_int_equal(load_status(level, save.bytes, save.size), TL_ERROR_NOT_FOUND);
    assert_int_equal(tl_revision(level), 0);
    const char *list = "";
    const tl_load_options options = {.take_rest = true, .report = list_misfit, .user = &list};
    assert_true(tl_load_edits(level, save.bytes, save.size, &options, NULL));
    assert_string_equal(list, "object's tile 2 for 1; object 2 for 2; object 2 for 80000000; "
                              "layer 2 for 0; object's tile 1 for 80000002; ");
    assert_int_equal(tl_object_with_id(level, CHEST).shape, TL_RECTANGLE);
    assert_int_equal(tl_all_objects(level).count, 3);
    assert_true(tl_prop_bool(tl_object_with_id(level, DOOR).props, "open", false));
    tl_close(level);
    free(save.bytes);
}

/* ---- A save of everything ---- */

typedef struct rich_save {
    ledger account;
    tl_file *file;
    object_model unedited, edited;
    saved_edits save;
} rich_save;

static void make_rich_save(rich_save *rich) {
    uint64_t seed = 11;
    rich->file = open_with_ledger(object_map(TL_ISOMETRIC, 12, &seed), &rich->account);
    tl_level *level = tl_level_open(rich->file, NULL, NULL);
    read_object_model(level, &rich->unedited);
    rich->edited = rich->unedited;
    for (int i = 0; i < 80; i++)
        assert_true(edit_objects_at_random(level, &rich->edited, &seed));
    assert_true(tl_set_layer_collision(level, 2, 1) &&
                tl_set_object_time(level, rich->edited.objects[0].id, 2));
    rich->save = save_and_close(level);
}

static void free_rich_save(rich_save *rich) {
    tl_file_close(rich->file);
    assert_int_equal(rich->account.bytes, 0);
    free(rich->save.bytes);
}

static void a_load_without_memory_changes_nothing(void **state) {
    (void)state;
    static rich_save rich;
    make_rich_save(&rich);
    for (size_t allowed = 0, loaded = false; !loaded; allowed++) {
        tl_level *level = tl_level_open(rich.file, NULL, NULL);
        const tl_snapshot before = tl_take_snapshot(level);
        rich.account.allowed = allowed;
        const tl_status status = load_status(level, rich.save.bytes, rich.save.size);
        rich.account.allowed = SIZE_MAX;
        loaded = status == TL_OK;
        assert_true(loaded || (status == TL_ERROR_MEMORY && tl_revision(level) == 0));
        assert_objects_are(level, loaded ? &rich.edited : &rich.unedited);
        assert_true(tl_restore_snapshot(level, before));
        assert_objects_are(level, &rich.unedited);
        tl_close(level);
    }
    free_rich_save(&rich);
}

static void any_altered_byte_is_refused_or_harmless(void **state) {
    (void)state;
    static const uint8_t changes[] = {1, 2, 0x10, 0x80, 0xFF};
    static rich_save rich;
    make_rich_save(&rich);
    uint8_t *bytes = malloc(rich.save.size);
    size_t loaded = 0, refused = 0;
    for (size_t i = 16 * sizeof changes; i < rich.save.size * sizeof changes; i++) {
        memcpy(bytes, rich.save.bytes, rich.save.size);
        bytes[i / sizeof changes] ^= changes[i % sizeof changes];
        seal_save(bytes, rich.save.size);
        tl_level *level = tl_level_open(rich.file, NULL, NULL);
        if (tl_load_edits(level, bytes, rich.save.size, &(tl_load_options){.take_rest = true},
                          NULL)) {
            exercise_some_objects(level, i, 100);
            loaded++;
        } else {
            assert_int_equal(tl_revision(level), 0);
            refused++;
        }
        tl_close(level);
    }
    assert_true(loaded > 100 && refused > 100);
    free(bytes);
    free_rich_save(&rich);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_patch_reaches_the_fields_that_the_game_left_alone),
        cmocka_unit_test(what_a_patch_took_away_is_a_misfit),
        cmocka_unit_test(a_load_without_memory_changes_nothing),
        cmocka_unit_test(any_altered_byte_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
