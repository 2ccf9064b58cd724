/* The change feed, for readers that are far behind. */
#include "edit/object_store.h"
#include "support/editing.h"

#include <stdio.h>
#include <string.h>

enum { SIDE = 1024, CHUNK_CELLS = 256, OBJECTS = 3000 };

static ledger account;
static tl_file *file;
static tl_level *level;

/* What a reader knows of the first layer, and what it took to learn that. */
typedef struct reader {
    uint64_t revision;
    uint8_t gids[SIDE][SIDE];
    size_t changes, cells, objects;
} reader;

static reader readers[2];

static int open_file(void **state) {
    (void)state;
    static char objects[OBJECTS * 24];
    size_t length = 0;
    for (int id = 1; id <= OBJECTS; id++)
        length += (size_t)snprintf(objects + length, 24, "<object id='%d'/>", id);
    put_sheet("a.png", 8, 8, 4, 2);
    file = open_with_ledger(
        text("<map orientation='orthogonal' infinite='1' tilewidth='8' tileheight='8'>"
             "<tileset firstgid='1' name='a' tilewidth='8' tileheight='8'><image source='a.png'/>"
             "</tileset><layer name='ground'><data encoding='csv'/></layer>"
             "<objectgroup>%s</objectgroup></map>",
             objects),
        &account);
    return 0;
}

static int close_file(void **state) {
    (void)state;
    tl_file_close(file);
    return 0;
}

static int open_level(void **state) {
    (void)state;
    account.allowed = SIZE_MAX;
    level = tl_level_open(file, NULL, NULL);
    memset(readers, 0, sizeof readers);
    return 0;
}

static int close_level(void **state) {
    (void)state;
    tl_close(level);
    return 0;
}

static void catch_up(reader *self) {
    self->changes = self->cells = self->objects = 0;
    for (tl_change change; tl_next_change(level, &self->revision, &change); self->changes++) {
        assert_int_not_equal(change.kind, TL_CHANGED_ALL);
        self->objects += change.kind == TL_CHANGED_OBJECT;
        if (change.kind != TL_CHANGED_CELLS || change.layer != GROUND)
            continue;
        const tl_rect cells = change.cells;
        self->cells += (size_t)cells.width * (size_t)cells.height;
        for (int32_t y = cells.y; y < cells.y + cells.height; y++)
            for (int32_t x = cells.x; x < cells.x + cells.width; x++)
                self->gids[y][x] = (uint8_t)tl_gid_at(level, GROUND, x, y);
    }
    static uint8_t now[SIDE][SIDE];
    memset(now, 0, sizeof now);
    for (tl_walk at = tl_walk_cells(level, GROUND, (tl_rect){0, 0, SIDE, SIDE}); tl_next_cell(&at);)
        now[at.y][at.x] = (uint8_t)at.gid;
    assert_true(memcmp(self->gids, now, sizeof now) == 0);
}

static void scatter(uint64_t *seed, int count, uint32_t side) {
    for (int i = 0; i < count; i++) {
        const int32_t x = (int32_t)random_below(seed, side), y = (int32_t)random_below(seed, side);
        assert_true(tl_set_gid(level, GROUND, x, y, tl_gid_at(level, GROUND, x, y) % 8 + 1));
    }
}

static void many_edits_in_one_place_cost_that_place(void **state) {
    (void)state;
    uint64_t seed = 1;
    scatter(&seed, 100, 48);
    const size_t allocations = account.allocations;
    scatter(&seed, 100000, 48);
    assert_int_equal(account.allocations, allocations);
    catch_up(&readers[0]);
    assert_in_range(readers[0].cells, 48 * 48, 48 * 48 + 1024);
}

static void scattered_edits_cost_themselves(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int frame = 0; frame < 12; frame++) {
        scatter(&seed, 3000, SIDE);
        catch_up(&readers[0]);
        assert_in_range(readers[0].changes, 1000, 3000);
        assert_in_range(readers[0].cells, 2900, frame ? 3000 : 3000 * CHUNK_CELLS / 16);
    }
    catch_up(&readers[1]);
    assert_in_range(readers[1].cells, 30000, SIDE * SIDE);
}

static void other_layers_and_objects_do_not_bury_an_edit(void **state) {
    (void)state;
    assert_true(tl_set_gid(level, GROUND, 5, 5, 1));
    const tl_layer busy = tl_add_layer(level, "busy", false);
    for (uint32_t i = 0; i < 4 * OBJECTS; i++) {
        assert_true(tl_set_gid(level, busy, (int32_t)i * 8, 0, 1));
        assert_true(tl_set_layer_opacity(level, busy, (float)(i % 2)));
        assert_true(tl_set_object_visible(level, 1 + i % OBJECTS, i / OBJECTS % 2));
    }
    catch_up(&readers[0]);
    assert_int_equal(readers[0].cells, 1);
    assert_in_range(readers[0].objects, OBJECTS, 4 * OBJECTS);

    tl_change change;
    while (tl_next_change(level, &readers[1].revision, &change) && change.layer != busy) {
    }
    assert_int_equal(change.kind, TL_CHANGED_LAYER); /* it is new, and only then has cells */
}

static void a_large_restore_is_reported_without_memory(void **state) {
    (void)state;
    const tl_snapshot empty = tl_take_snapshot(level);
    assert_true(tl_fill(level, GROUND, (tl_rect){0, 0, SIDE, SIDE / 2}, 1));
    catch_up(&readers[0]);
    const size_t requests = account.requests;
    assert_true(tl_restore_snapshot(level, empty));
    assert_int_equal(account.requests, requests);
    catch_up(&readers[0]);
    assert_in_range(readers[0].cells, SIDE * SIDE / 2, 2 * SIDE * SIDE);
}

static void a_feed_that_cannot_grow_forgets_the_oldest(void **state) {
    (void)state;
    for (uint32_t id = 1; id <= OBJECTS; id++) { /* so that only the feed will want memory */
        const tl_object object = tl_object_with_id(level, id);
        assert_non_null(tl_i_prepare_object(level, object.index, id, object.layer));
    }
    account.allowed = 0;
    for (uint32_t id = 1; id <= OBJECTS; id++)
        assert_true(tl_set_object_visible(level, id, false));
    tl_change change;
    uint64_t revision = 0;
    assert_true(tl_next_change(level, &revision, &change) && change.kind == TL_CHANGED_ALL);
    assert_false(tl_next_change(level, &revision, &change));
    readers[0].revision = revision - 700;
    catch_up(&readers[0]);
    assert_int_equal(readers[0].objects, 700);
}

#define LEVEL_TEST(name) cmocka_unit_test_setup_teardown(name, open_level, close_level)

int main(void) {
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(many_edits_in_one_place_cost_that_place),
        LEVEL_TEST(scattered_edits_cost_themselves),
        LEVEL_TEST(other_layers_and_objects_do_not_bury_an_edit),
        LEVEL_TEST(a_large_restore_is_reported_without_memory),
        LEVEL_TEST(a_feed_that_cannot_grow_forgets_the_oldest),
    };
    return cmocka_run_group_tests(tests, open_file, close_file);
}
