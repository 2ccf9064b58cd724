/* A game of many maps: its levels, mods, saves and reloading. */
#include "support/ledger.h"
#include "support/mods.h"
#include "tiledc/collide.h"
#include "tiledc/game.h"
#include "tiledc/path.h"

#include "edit/saves.h"

#include <stdlib.h>

enum { FLOOR = 1 }; /* the one layer of each map */

static ledger account;

/* Three cells in a row, of which those that are not 0 are solid. */
static void put_room(const char *name, const char *cells, const char *properties) {
    put_text(name, text("<map orientation='orthogonal' width='3' height='1' tilewidth='8' "
                        "tileheight='8'><properties>%s</properties><tileset firstgid='1' name='t' "
                        "tilewidth='8' tileheight='8'><image source='%s'/></tileset>"
                        "<layer id='1' name='floor' width='3' height='1'><properties><property "
                        "name='collision' type='bool' value='true'/></properties>"
                        "<data encoding='csv'>%s</data></layer></map>",
                        properties, scratch("sheet.png"), cells));
}

static int put_rooms(void **state) {
    (void)state;
    run("rm -rf maps mod *.bin");
    put_sheet("sheet.png", 8, 8, 4, 1);
    put_room("maps/town/inn.tmx", "0,0,0", "");
    put_room("maps/town/shop.tmx", "0,1,0", "");
    put_room("maps/town/well.tmx", "0,0,2", "");
    put_room("mod/shop.tmx", "0,3,3", "");
    put_room("mod/crypt.tmx", "4,0,0", "");
    run_tiledc("maps/town -o game.bin");
    run_tiledc("mod --base game.bin -o mod.bin");
    return 0;
}

static tl_game *try_to_open(uint32_t file_count, tl_error *error) {
    const tl_allocator allocator = {ledger_allocator(&(ledger){0}).resize, &account};
    const tl_file_desc files[] = {{.path = scratch("game.bin"), .allocator = allocator},
                                  {.path = scratch("mod.bin")}};
    return tl_game_open(files, file_count, error);
}

static tl_game *open_game(uint32_t file_count) {
    ledger_allocator(&account);
    tl_game *game = try_to_open(file_count, NULL);
    assert_non_null(game);
    return game;
}

static void close_game(tl_game *game) {
    tl_game_close(game);
    assert_int_equal(account.bytes, 0);
}

static const char *cells_of(tl_game *game, const char *map) {
    const tl_level *level = tl_game_level(game, map, NULL);
    assert_non_null(level);
    return text("%u,%u,%u", tl_gid_at(level, FLOOR, 0, 0), tl_gid_at(level, FLOOR, 1, 0),
                tl_gid_at(level, FLOOR, 2, 0));
}

/* Enters a map, and sets its first cell. */
static void visit(tl_game *game, const char *map, uint32_t gid) {
    assert_true(tl_set_gid(tl_game_enter(game, map, NULL), FLOOR, 0, 0, gid));
}

typedef struct game_save {
    uint8_t bytes[1024];
    size_t size;
} game_save;

static game_save save_of(const tl_game *game) {
    game_save save = {{0}, 0};
    save.size = tl_game_save(game, save.bytes, sizeof save.bytes);
    assert_in_range(save.size, 1, sizeof save.bytes);
    return save;
}

/* The player is in the shop, and has been to the inn and the mod's crypt. */
static game_save played_save(void) {
    tl_game *game = open_game(2);
    visit(game, "inn", 1);
    visit(game, "crypt", 3);
    visit(game, "shop", 2);
    const game_save save = save_of(game);
    close_game(game);
    return save;
}

static void assert_unchanged(const tl_game *game, const game_save *before) {
    const game_save now = save_of(game);
    assert_int_equal(now.size, before->size);
    assert_memory_equal(now.bytes, before->bytes, now.size);
}

static void each_map_has_one_level_and_mods_replace_maps(void **state) {
    (void)state;
    tl_game *game = open_game(2);
    tl_level *inn = tl_game_current(game);
    assert_ptr_equal(tl_game_level(game, "town/inn.tmx", NULL), inn);
    assert_string_equal(cells_of(game, "shop"), "0,3,3");
    assert_string_equal(cells_of(game, "town/shop"), "0,3,3");
    assert_string_equal(cells_of(game, "crypt"), "4,0,0");
    tl_error error;
    assert_null(tl_game_enter(game, "attic", &error));
    assert_contains(error.message, "attic");
    assert_ptr_equal(tl_game_current(game), inn);
    close_game(game);
}

static void a_mod_does_not_hide_a_namesake_in_a_folder(void **state) {
    (void)state;
    put_room("maps/caves/pit.tmx", "0,0,0", "");
    run_tiledc("maps -o game.bin");
    tl_game *game = open_game(2);
    visit(game, "town/shop", 2);
    visit(game, "shop", 4);
    const game_save save = save_of(game);
    assert_true(tl_game_load(game, save.bytes, save.size, NULL, NULL));
    assert_string_equal(cells_of(game, "town/shop"), "2,1,0");
    assert_string_equal(cells_of(game, "shop"), "4,3,3");
    close_game(game);
}

static void a_load_replaces_the_edits_of_every_level(void **state) {
    (void)state;
    const game_save save = played_save();
    tl_game *game = open_game(2);
    visit(game, "well", 4);
    tl_level *well = tl_game_current(game);
    tl_set_time(well, 5);
    tl_place(well, &(tl_placement){.x = 100});
    uint64_t revision = tl_revision(well);
    const tl_snapshot snapshot = tl_take_snapshot(well);
    assert_true(tl_game_load(game, save.bytes, save.size, NULL, NULL));
    assert_string_equal(tl_map_of(tl_game_current(game)).name, "shop.tmx");
    assert_string_equal(cells_of(game, "inn"), "1,0,0");
    assert_string_equal(cells_of(game, "shop"), "2,3,3");
    assert_string_equal(cells_of(game, "crypt"), "3,0,0");
    assert_string_equal(cells_of(game, "well"), "0,0,2");
    assert_ptr_equal(tl_game_level(game, "well", NULL), well);
    assert_true(tl_time(well) == 5 && tl_bounds(well).left == 100);
    tl_change change;
    assert_true(tl_next_change(well, &revision, &change) && change.kind == TL_CHANGED_ALL);
    assert_false(tl_restore_snapshot(well, snapshot));

    for (size_t room = 0; room < save.size; room++) { /* the sanitizers watch the end */
        void *bytes = malloc(room + 1);
        assert_int_equal(tl_game_save(game, bytes, room), save.size);
        free(bytes);
    }
    close_game(game);
}

static void a_level_and_a_game_read_each_others_saves(void **state) {
    (void)state;
    game_save save = played_save();
    tl_level *first = tl_open(scratch("game.bin"), NULL);
    tl_level *own = tl_level_open(tl_file_of(first), "shop", NULL);
    assert_true(tl_load_edits(own, save.bytes, save.size, NULL, NULL));
    save.size = tl_save_edits(own, save.bytes, sizeof save.bytes);
    tl_game *game = open_game(1);
    assert_true(tl_game_load(game, save.bytes, save.size, NULL, NULL));
    assert_int_equal(tl_gid_at(tl_game_current(game), FLOOR, 0, 0), 2);
    close_game(game);
    tl_close(own);
    tl_close(first);
}

static void note_misfit(void *user, const tl_misfit *misfit) {
    assert_int_equal(misfit->kind, TL_MISFIT_MAP);
    *(const char **)user = text("%s", misfit->name);
}

static void a_save_survives_a_patch_and_the_loss_of_a_mod(void **state) {
    (void)state;
    const game_save save = played_save();
    /* The root moves, and the inn is renamed and changed. */
    run("rm maps/town/inn.tmx");
    put_room("maps/town/tavern.tmx", "0,0,4", "<property name='former_name' value='inn.tmx'/>");
    put_room("maps/caves/pit.tmx", "0,0,0", "");
    run_tiledc("maps -o game.bin");
    tl_game *game = open_game(1);
    const game_save before = save_of(game);
    tl_error error;
    assert_false(tl_game_load(game, save.bytes, save.size, NULL, &error));
    assert_string_equal(error.message, "the game lacks the saved map: crypt.tmx");
    assert_unchanged(game, &before);

    const char *lost = "";
    const tl_load_options options = {
        .take_rest = true, .report = note_misfit, .user = (void *)&lost};
    assert_true(tl_game_load(game, save.bytes, save.size, &options, NULL));
    assert_string_equal(lost, "crypt.tmx");
    assert_string_equal(cells_of(game, "tavern"), "1,0,4");
    assert_string_equal(cells_of(game, "shop"), "2,1,0");
    close_game(game);

    run_tiledc("maps/caves -o game.bin"); /* without the current map there is no rest to take */
    game = open_game(1);
    assert_false(tl_game_load(game, save.bytes, save.size, &options, NULL));
    close_game(game);
}

static void reseal(uint8_t *bytes, size_t size) {
    const uint64_t checksum = tl_i_save_checksum(bytes, size);
    memcpy(bytes + 8, &checksum, sizeof checksum);
}

static void a_damaged_save_changes_nothing(void **state) {
    (void)state;
    const game_save save = played_save();
    tl_game *game = open_game(2);
    visit(game, "well", 4);
    const game_save before = save_of(game);
    for (size_t at = 0; at < save.size; at++) {
        assert_false(tl_game_load(game, save.bytes, at, NULL, NULL));
        game_save altered = save;
        altered.bytes[at] ^= (uint8_t)(1 << at % 8);
        assert_false(tl_game_load(game, altered.bytes, altered.size, NULL, NULL));
        assert_unchanged(game, &before);
        reseal(altered.bytes, altered.size); /* it may well be a valid save of something else */
        if (tl_game_load(game, altered.bytes, altered.size, NULL, NULL))
            assert_true(tl_game_load(game, before.bytes, before.size, NULL, NULL));
        assert_unchanged(game, &before);
    }
    close_game(game);
}

static void a_reload_keeps_the_edits_of_every_level(void **state) {
    (void)state;
    tl_game *game = open_game(2);
    visit(game, "well", 4);
    visit(game, "crypt", 3);
    visit(game, "inn", 1);
    tl_level *inn = tl_game_current(game);
    assert_int_equal(tl_game_reload(game, NULL), TL_RELOAD_UNCHANGED);

    const tl_snapshot snapshot = tl_take_snapshot(inn);
    put_room("mod/crypt.tmx", "4,4,4", "");
    run_tiledc("mod --base game.bin -o mod.bin");
    assert_int_equal(tl_game_reload(game, NULL), TL_RELOAD_DONE);
    assert_string_equal(cells_of(game, "crypt"), "3,4,4");
    assert_true(tl_restore_snapshot(inn, snapshot)); /* its file is as it was */

    put_text("bad.bin", "half a file");
    run("mv bad.bin game.bin");
    assert_int_equal(tl_game_reload(game, NULL), TL_RELOAD_FAILED);
    assert_string_equal(cells_of(game, "inn"), "1,0,0");
    run("rm game.bin");

    put_room("maps/town/inn.tmx", "0,2,0", "");
    run("mv maps/town/well.tmx .");
    run_tiledc("maps/town -o game.bin");
    assert_int_equal(tl_game_reload(game, NULL), TL_RELOAD_DONE);
    assert_ptr_equal(tl_game_current(game), inn);
    assert_string_equal(cells_of(game, "inn"), "1,2,0");
    assert_ptr_equal(tl_base_of(tl_file_of(tl_game_level(game, "crypt", NULL))), tl_file_of(inn));
    assert_null(tl_game_level(game, "well", NULL));

    run("mv well.tmx maps/town");
    run_tiledc("maps/town -o game.bin");
    assert_int_equal(tl_game_reload(game, NULL), TL_RELOAD_DONE);
    assert_string_equal(cells_of(game, "well"), "4,0,2");
    close_game(game);
}

static void a_mod_in_memory_follows_its_base(void **state) {
    (void)state;
    tl_file_desc files[] = {{.path = scratch("game.bin")}, {.copy = true}};
    files[1].bytes = get_bytes("mod.bin", &files[1].size);
    tl_game *game = tl_game_open(files, 2, NULL);
    visit(game, "crypt", 3);
    run_tiledc("maps/town/inn.tmx -o game.bin");
    assert_int_equal(tl_game_reload(game, NULL), TL_RELOAD_DONE);
    assert_int_equal(tl_map_count(tl_base_of(tl_file_of(tl_game_current(game)))), 1);
    assert_string_equal(cells_of(game, "crypt"), "3,0,0");
    tl_game_close(game);
}

static void assert_middle_is_solid(tl_game *game, bool solid, bool colliders_are_new) {
    tl_rebuilt rebuilt;
    const tl_colliders *colliders = tl_game_colliders(game, &rebuilt, NULL);
    assert_int_equal(rebuilt.everything, colliders_are_new);
    tl_collider_walk walk = tl_walk_colliders(colliders, 0, TL_COLLIDER_BOX, NULL);
    assert_int_equal(tl_next_collider(&walk), solid);
    const tl_path_rules rules = {.colliders = colliders};
    assert_int_equal(tl_is_walkable(tl_game_pathfinder(game, &rules, NULL), (tl_cell){1, 0}),
                     !solid);
}

static void colliders_and_paths_follow_the_current_level(void **state) {
    (void)state;
    tl_game *game = open_game(1);
    const game_save at_the_inn = save_of(game);
    assert_middle_is_solid(game, false, true);
    tl_set_gid(tl_game_current(game), FLOOR, 1, 0, 1);
    assert_middle_is_solid(game, true, false);
    tl_game_load(game, at_the_inn.bytes, at_the_inn.size, NULL, NULL);
    assert_middle_is_solid(game, false, true);
    tl_game_enter(game, "shop", NULL);
    assert_middle_is_solid(game, true, true);
    const size_t requests = account.requests;
    assert_middle_is_solid(game, true, false);
    assert_int_equal(account.requests, requests);
    const tl_path_rules ghost = {.ignore_collision = true};
    assert_true(tl_is_walkable(tl_game_pathfinder(game, &ghost, NULL), (tl_cell){1, 0}));
    put_room("maps/town/shop.tmx", "0,0,0", "");
    run_tiledc("maps/town -o game.bin");
    tl_game_reload(game, NULL);
    assert_middle_is_solid(game, false, true);
    close_game(game);
}

/* Fails each allocation of a call in turn, until the call succeeds with none failed. */
#define FAIL_EACH_ALLOCATION(succeeds, after_failure)                                              \
    for (size_t nth = 1;; nth++) {                                                                 \
        tl_error error = {0};                                                                      \
        account.fail_at = account.requests + nth;                                                  \
        const bool succeeded = (succeeds);                                                         \
        account.fail_at = 0;                                                                       \
        if (succeeded)                                                                             \
            break;                                                                                 \
        assert_int_equal(error.status, TL_ERROR_MEMORY);                                           \
        after_failure;                                                                             \
    }

static void want_of_memory_changes_nothing(void **state) {
    (void)state;
    const game_save save = played_save();
    tl_game *game;
    FAIL_EACH_ALLOCATION((game = try_to_open(2, &error)), assert_int_equal(account.bytes, 0))
    FAIL_EACH_ALLOCATION(tl_game_enter(game, "well", &error), (void)0)
    visit(game, "well", 4);
    game_save before = save_of(game);
    FAIL_EACH_ALLOCATION(tl_game_colliders(game, NULL, &error), (void)0)
    FAIL_EACH_ALLOCATION(tl_game_pathfinder(game, NULL, &error), (void)0)
    FAIL_EACH_ALLOCATION(tl_game_load(game, save.bytes, save.size, NULL, &error),
                         assert_unchanged(game, &before))
    before = save_of(game);
    put_room("maps/town/inn.tmx", "0,2,0", "");
    run_tiledc("maps/town -o game.bin");
    FAIL_EACH_ALLOCATION(tl_game_reload(game, &error) == TL_RELOAD_DONE,
                         assert_unchanged(game, &before))
    assert_string_equal(cells_of(game, "inn"), "1,2,0");
    assert_string_equal(cells_of(game, "crypt"), "3,0,0");
    close_game(game);
}

#define GAME_TEST(name) cmocka_unit_test_setup(name, put_rooms)

int main(void) {
    const struct CMUnitTest tests[] = {GAME_TEST(each_map_has_one_level_and_mods_replace_maps),
                                       GAME_TEST(a_mod_does_not_hide_a_namesake_in_a_folder),
                                       GAME_TEST(a_load_replaces_the_edits_of_every_level),
                                       GAME_TEST(a_level_and_a_game_read_each_others_saves),
                                       GAME_TEST(a_save_survives_a_patch_and_the_loss_of_a_mod),
                                       GAME_TEST(a_damaged_save_changes_nothing),
                                       GAME_TEST(a_reload_keeps_the_edits_of_every_level),
                                       GAME_TEST(a_mod_in_memory_follows_its_base),
                                       GAME_TEST(colliders_and_paths_follow_the_current_level),
                                       GAME_TEST(want_of_memory_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
