/* Rebuilding colliders at run time: after edits, short of memory, and from damaged files. */
#include "support/random_solids.h"

#include "support/ledger.h"
#include "tiledc/objects.h"
#include "tiledc/path.h"

#include <stdlib.h>
#include <string.h>

#define BOTH_USES COLLIDES "<property name='occluder' type='bool' value='true'/>"

static uint64_t hash_of_all(const tl_colliders *colliders) {
    return hash_of_walk(tl_walk_colliders(colliders, 0, EVERY_KIND, NULL));
}

static void edit_at_random(uint64_t *seed, tl_level *level, tl_snapshot *snapshot, int variety) {
    const uint32_t roll = random_below(seed, 20), gid = random_gid(seed, variety);
    tl_rect cells = {(int32_t)random_below(seed, 50) - 10, 0, 1, 1};
    cells.y = (int32_t)random_below(seed, 24) - 12;
    if (roll == 0) {
        *snapshot = tl_take_snapshot(level);
    } else if (roll == 1) {
        assert_true(tl_restore_snapshot(level, *snapshot));
    } else {
        cells.width = roll < 5 ? 1 + (int32_t)random_below(seed, 9) : 1;
        cells.height = roll < 5 ? 1 + (int32_t)random_below(seed, 9) : 1;
        assert_true(tl_fill(level, 1, cells, gid));
    }
}

static uint64_t hash_of_fresh_compile(const tl_level *level, const char *grid) {
    const tl_rect cells = {-16, -16, 80, 48};
    uint32_t gids[80 * 48];
    for (int32_t i = 0; i < cells.width * cells.height; i++)
        gids[i] = tl_gid_at(level, 1, cells.x + i % cells.width, cells.y + i / cells.width);
    put_text("fresh.tmx", solid_map(grid, solid_layer(BOTH_USES, cells, gids)));
    tl_level *fresh = compile("fresh.tmx");
    tl_colliders *colliders = tl_colliders_create(fresh, NULL);
    const uint64_t hash = hash_of_all(colliders);
    tl_colliders_destroy(colliders);
    tl_close(fresh);
    return hash;
}

/* A game's own copy of the regions around the field, kept up from the reports alone. */
typedef struct mirror {
    uint64_t hashes[2][3];
} mirror;

static void copy_region(mirror *copy, const tl_colliders *colliders, tl_region region) {
    assert_in_range(region.x + 1, 0, 2);
    assert_in_range(region.y + 1, 0, 1);
    copy->hashes[region.y + 1][region.x + 1] =
        hash_of_walk(tl_walk_region(colliders, region, EVERY_KIND));
}

static void follow_rebuilt(mirror *copy, const tl_colliders *colliders, const tl_rebuilt *rebuilt) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < rebuilt->count; i++)
        copy_region(copy, colliders, rebuilt->regions[i]);
    for (int i = 0; i < 6; i++)
        sum += copy->hashes[i / 3][i % 3];
    assert_int_equal(sum, hash_of_all(colliders));
}

static mirror mirror_of(const tl_colliders *colliders) {
    mirror copy;
    for (int i = 0; i < 6; i++)
        copy_region(&copy, colliders, (tl_region){1, i % 3 - 1, i / 3 - 1});
    return copy;
}

static void edits_give_what_a_compile_would(void **state) {
    (void)state;
    uint64_t seed = first_seed();
    for (int i = 0; i < GRIDS * 2; i++) {
        const bool by_game = i % 4 == 3;
        tl_level *level =
            compile_text(random_map(&seed, grids[i / 2], i % 2, by_game ? "" : BOTH_USES));
        tl_colliders *colliders = tl_colliders_create(level, NULL),
                     *idle = tl_colliders_create(level, NULL);
        tl_snapshot snapshot = tl_take_snapshot(level);
        mirror copy = mirror_of(colliders);
        tl_rebuilt rebuilt;
        assert_true(tl_set_collision(colliders, 1, TL_COLLIDE | TL_OCCLUDE, NULL));
        assert_true(tl_set_collision(idle, 1, TL_COLLIDE | TL_OCCLUDE, NULL));
        for (int round = 0; round < 16; round++) {
            /* One round outruns the feed. */
            for (uint32_t edits = round == 6 ? 3000 : 1 + random_below(&seed, 3); edits; edits--)
                edit_at_random(&seed, level, &snapshot, round == 6 ? i % 2 : 1 + i % 2);
            assert_true(tl_colliders_update(colliders, &rebuilt, NULL));
            follow_rebuilt(&copy, colliders, &rebuilt);
            if (round % 5 == 0)
                assert_int_equal(hash_of_all(colliders),
                                 hash_of_fresh_compile(level, grids[i / 2]));
        }
        assert_true(tl_colliders_update(idle, NULL, NULL));
        assert_int_equal(hash_of_all(idle), hash_of_all(colliders));
        assert_true(tl_revert_edits(level) && tl_colliders_update(colliders, &rebuilt, NULL));
        follow_rebuilt(&copy, colliders, &rebuilt);
        assert_int_equal(hash_of_all(colliders), hash_of_fresh_compile(level, grids[i / 2]));
        tl_colliders_destroy(colliders);
        tl_colliders_destroy(idle);
        tl_close(level);
    }
}

/* ---- Failure ---- */

static const char *mixed_map(uint64_t *seed, const char *grid) {
    uint32_t gids[8 * 6];
    const char *objects = "<object id='9' gid='17' x='9' y='70' width='48' height='40'/>"
                          "<object id='8' x='5' y='5'><polyline points='0,0 30,9 60,0'/></object>";
    for (size_t i = 0; i < sizeof gids / sizeof gids[0]; i++)
        gids[i] = random_gid(seed, 2);
    for (int id = 1; id <= 5; id++)
        objects = text("%s%s", objects, random_object(seed, id));
    return solid_map(grid, text("%s<objectgroup id='2'><properties>" BOTH_USES
                                "</properties>%s</objectgroup>",
                                solid_layer(BOTH_USES, (tl_rect){28, -3, 8, 6}, gids), objects));
}

/* Repeats each call that fails, and gives a hash of where it ends up. */
static uint64_t play_with_failure(tl_level *level, ledger *counts, size_t fail_at) {
    tl_error error = {TL_ERROR_MEMORY, ""};
    tl_collider_walk joined;
    tl_colliders *colliders;
    tl_rebuilt rebuilt;
    counts->requests = 0;
    counts->fail_at = fail_at;
    while (!(colliders = tl_colliders_create(level, &error))) {
    }
    mirror copy = mirror_of(colliders);
    while (!tl_fill(level, 1, (tl_rect){30, -1, 4, 2}, GID_RUBBLE)) {
    }
    while (!tl_set_collision(colliders, 2, 0, &error)) {
    }
    while (!tl_colliders_update(colliders, &rebuilt, &error)) {
    }
    for (int object = 0; object < 7; object++)
        assert_int_equal(rebuilt.regions[--rebuilt.count].layer, 2);
    follow_rebuilt(&copy, colliders, &rebuilt);
    while (!tl_set_collision(colliders, 1, TL_ONE_WAY | TL_OCCLUDE, &error)) {
    }
    while (!tl_colliders_update(colliders, NULL, &error)) {
    }
    while (!tl_join_colliders(colliders, 1, EVERY_KIND, NULL, &joined, &error)) {
    }
    assert_int_equal(error.status, TL_ERROR_MEMORY);

    const size_t calls = counts->requests;
    const uint64_t hash = hash_of_walk(joined) + hash_of_all(colliders);
    tl_slide_box(colliders, (tl_box){400, -60, 410, -50}, (tl_point){90, 90}, NULL);
    assert_true(tl_colliders_update(colliders, NULL, NULL));
    assert_int_equal(counts->requests, calls);
    tl_colliders_destroy(colliders);
    return hash;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    uint64_t seed = first_seed(), wanted = 0;
    put_text("mixed.tmx", mixed_map(&seed, SQUARE_GRID));
    assert_int_equal(run("tiledc mixed.tmx -o mixed.bin").status, 0);
    for (size_t fail_at = 0, calls = 0; fail_at <= calls; fail_at++) {
        ledger counts;
        tl_file *file = tl_file_open(
            &(tl_file_desc){.path = scratch("mixed.bin"), .allocator = ledger_allocator(&counts)},
            NULL);
        tl_level *level = tl_level_open(file, NULL, NULL);
        assert_true(tl_set_gid(level, 1, 29, 0, GID_TREE));
        const uint64_t hash = play_with_failure(level, &counts, fail_at);
        if (fail_at == 0) {
            wanted = hash;
            calls = counts.requests;
        }
        assert_int_equal(hash, wanted);
        tl_close(level);
        tl_file_close(file);
        assert_int_equal(counts.bytes, 0);
    }
}

static void find_damaged_path(const tl_level *level) {
    const tl_path_rules rules = {.moves = TL_SQUEEZE, .area = {26, -4, 8, 8}, .walker_width = 9};
    const size_t size = tl_pathfinder_size(level, &rules);
    tl_pathfinder *finder = tl_pathfinder_init(level, &rules, malloc(size), size);
    const tl_path_query query = {.from = {29, 1}, .to = {33, -3}, .nearest = true};
    assert_in_range(tl_find_path(finder, &query, NULL, 0).count, 1, 64);
    free(finder);
}

static void use_damaged_level(tl_level *level) {
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    const tl_box box = {440, -30, 470, 10};
    tl_collider_walk walk;
    if (!colliders)
        return;
    tl_set_gid(level, 1, 29, 1, GID_SLOPE);
    tl_set_object_visible(level, 3, false);
    tl_move_object(level, 4, (tl_point){450, -20});
    tl_set_object_rotation(level, 9, 30);
    tl_spawn_object(level, &(tl_object_desc){.copy_of = 5, .position = {460, 0}});
    if (tl_gid_at(level, 1, 31, 0) % 2)
        tl_set_prop_bool(level, tl_layer_get(level, 2).props, "occluder", false);
    tl_set_collision(colliders, 1, tl_gid_at(level, 1, 30, 0) % 16, NULL);
    tl_colliders_update(colliders, NULL, NULL);
    tl_overlap_box(colliders, grown(box, 500), NULL, NULL, 0);
    assert_in_range(tl_slide_box(colliders, box, (tl_point){-400, 90}, NULL).count, 0, 4);
    tl_cast_ray(colliders, (tl_point){-1e5, 3}, (tl_point){1e5, 9}, NULL);
    find_damaged_path(level);
    for (tl_layer layer = 1; layer <= 2; layer++)
        for (tl_join_colliders(colliders, layer, EVERY_KIND, layer == 1 ? NULL : &box, &walk, NULL);
             tl_next_collider(&walk);) {
            tl_collider_bounds(&walk.collider);
            assert_true(walk.collider.count >= 3 && strlen(walk.collider.class_name) < 1000);
        }
    tl_colliders_destroy(colliders);
}

static void damaged_files_are_safe(void **state) {
    (void)state;
    static const uint32_t nasty[] = {0,          1,          0x7FFFFFFF, 0x80000000,
                                     0xFFFFFFFF, 0x7F800000, 0x7F000000, 0x1FFFFFFF};
    uint64_t seed = first_seed();
    for (int i = 0; i < GRIDS; i += 3) {
        size_t size;
        put_text("mixed.tmx", mixed_map(&seed, grids[i]));
        assert_int_equal(run("tiledc mixed.tmx --no-textures -o mixed.bin").status, 0);
        const char *bytes = get_bytes("mixed.bin", &size);
        uint32_t *words = malloc(size);
        for (int round = 0; round < 500; round++) {
            memcpy(words, bytes, size);
            for (int j = 0; j < 12; j++) {
                uint32_t *word = &words[random_below(&seed, (uint32_t)(size / 4))];
                *word =
                    j % 2 ? nasty[random_below(&seed, 8)] : *word ^ 1u << random_below(&seed, 32);
            }
            tl_file *file = tl_file_open(&(tl_file_desc){.bytes = words, .size = size}, NULL);
            tl_level *level = file ? tl_level_open(file, NULL, NULL) : NULL;
            if (level)
                use_damaged_level(level);
            tl_close(level);
            tl_file_close(file);
        }
        free(words);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_give_what_a_compile_would),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(damaged_files_are_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
