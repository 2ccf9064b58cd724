#include "support/exercise.h"

#include "tiledc/collide.h"
#include "tiledc/draw.h"
#include "tiledc/edit.h"
#include "tiledc/path.h"
#include "tiledc/terrain.h"

#include <stdlib.h>

enum { MOST_SHAPES = 200, ALL_KINDS = 15 };

static void read_shapes(uint64_t *hash, tl_collider_walk walk) {
    for (int i = 0; i < MOST_SHAPES && tl_next_collider(&walk); i++) {
        REQUIRE(walk.collider.class_name != NULL);
        NOTE(tl_collider_bounds(&walk.collider).left);
        NOTE(tl_collider_point(&walk.collider, walk.collider.count - 1).y);
    }
}

static void collide(uint64_t *hash, tl_colliders *colliders, tl_layer ground) {
    const tl_box box = {1, 1, 6, 7}, around = {-200, -50, 80, 50};
    tl_hit hits[4];
    tl_collider_walk walk;
    if (!colliders || !tl_colliders_update(colliders, NULL, NULL))
        return;
    read_shapes(hash, tl_walk_colliders(colliders, 0, ALL_KINDS, NULL));
    if (tl_join_colliders(colliders, ground, ALL_KINDS, &around, &walk, NULL))
        read_shapes(hash, walk);
    NOTE(tl_solid_at(colliders, (tl_point){4, 20}, NULL).gid);
    NOTE(tl_overlap_box(colliders, around, NULL, hits, 4));
    NOTE(tl_cast_ray(colliders, (tl_point){-150, -9}, (tl_point){47, 23}, NULL).time);
    NOTE(tl_slide_box(colliders, box, (tl_point){30, 25}, NULL).motion.x);
}

static void find_a_path(uint64_t *hash, const tl_level *level, tl_layer ground) {
    const tl_path_rules rules = {.moves = TL_EIGHT_WAY, .area = {-4, -4, 20, 12}, .costs = ground};
    const size_t size = tl_pathfinder_size(level, &rules);
    void *memory = malloc(size ? size : 1);
    tl_pathfinder *finder = tl_pathfinder_init(level, &rules, memory, size);
    const tl_path_query query = {.from = {-2, -2}, .to = {9, 5}, .nearest = true};
    tl_cell cells[8];
    if (finder)
        NOTE(tl_find_path(finder, &query, cells, 8).cost);
    NOTE(tl_neighbors(level, query.to, TL_SQUEEZE, cells));
    NOTE(tl_distance(level, query.from, query.to, TL_FOUR_WAY));
    free(memory);
}

static void paint(uint64_t *hash, tl_level *level, tl_layer ground, uint32_t tileset) {
    static const uint8_t values[] = {1, 2, 0, 2, 2, 1};
    const tl_terrain terrain = {.area = {0, 0, 3, 2}, .values = values};
    const tl_rules rules = {.set = tl_wang_set_at(level, tileset, 0), .seed = 5};
    uint8_t colors[8] = {0};
    NOTE(tl_wang_color_named(&rules.set, tl_wang_color_get(&rules.set, 1).name).number);
    NOTE(tl_wang_set_named(level, rules.set.name).tile_count + tl_wang_tile_at(&rules.set, 0).id);
    NOTE(tl_wang_pattern_at(&rules, 1, colors));
    NOTE(tl_wang_colors(&rules, tl_wang_gid(&rules, colors, 1, 1), colors));
    NOTE(tl_terrain_at(level, ground, &rules, (tl_point){9, 20}));
    NOTE(tl_paint_cell(level, ground, &rules, 2, 1, 2));
    NOTE(tl_autotile_layer(level, ground, &rules, &terrain, terrain.area));
}

static void save_and_load(uint64_t *hash, tl_level *level) {
    const size_t size = tl_save_edits(level, NULL, 0);
    void *save = malloc(size ? size : 1);
    if (save && tl_save_edits(level, save, size) == size)
        NOTE(tl_load_edits(level, save, size, &(tl_load_options){.take_rest = true}, NULL));
    free(save);
}

uint64_t exercise_playing(tl_level *level) {
    uint64_t answers = 0, *hash = &answers;
    const tl_layer ground = tl_layer_named(level, "ground");
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    collide(hash, colliders, ground);
    find_a_path(hash, level, ground);

    const tl_snapshot start = tl_take_snapshot(level);
    const uint32_t first = tl_gid_at(level, ground, 0, 2);
    if (tl_set_gid(level, ground, 0, 2, 2))
        REQUIRE(tl_gid_at(level, ground, 0, 2) == 2);
    NOTE(tl_fill(level, ground, (tl_rect){-2, 1, 5, 2}, 3));
    const tl_layer added = tl_add_layer(level, "added", true);
    NOTE(tl_set_gid(level, added, 1, 1, 2 | TL_FLIP_DIAGONAL));
    NOTE(tl_set_layer_offset(level, ground, (tl_point){0.5, 0}));
    NOTE(tl_set_object_visible(level, 1, false));
    if (colliders)
        NOTE(tl_set_collision(colliders, added, TL_COLLIDE | TL_OCCLUDE, NULL));
    for (uint32_t tileset = 1; tileset <= 2; tileset++)
        paint(hash, level, ground, tileset);
    collide(hash, colliders, ground);
    NOTE(tl_draw_sorted(level, &(tl_view){.width = 64, .height = 48}, NULL, 0));
    save_and_load(hash, level);
    if (tl_restore_snapshot(level, start))
        REQUIRE(tl_gid_at(level, ground, 0, 2) == first);
    tl_drop_snapshot(level, start);
    NOTE(exercise_some_objects(level, 1, 250) % 1000);
    collide(hash, colliders, ground);
    tl_colliders_destroy(colliders);
    return answers;
}
