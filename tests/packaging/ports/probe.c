/* Puts each module of the runtime to work on every map of a file, and prints hashes of the results.
 * Every platform must print the same. The maps are those of samples/level. */
#include "tiledc/character.h"
#include "tiledc/collide.h"
#include "tiledc/draw.h"
#include "tiledc/edit.h"
#include "tiledc/objects.h"
#include "tiledc/path.h"
#include "tiledc/terrain.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Not from the command line, which Windows would not hand over as UTF-8. */
#define LEVEL_PATH "niveau-\xC3\xA9\xE6\x97\xA5.bin"

#define REQUIRE(condition) require(condition, #condition)

static uint32_t hash;
static unsigned long mixed;

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "failed: %s\n", what);
        exit(1);
    }
}

static void mix_bytes(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 16777619u;
    mixed++;
}

/* Rounded, because each C library has a sine of its own. */
static void mix(double number) {
    const int64_t rounded = (int64_t)floor(number * 4096 + 0.37);
    mix_bytes(&rounded, sizeof rounded);
}

static void mix_point(tl_point point) {
    mix(point.x);
    mix(point.y);
}

static void mix_text(const char *text) {
    mix_bytes(text, strlen(text) + 1);
}

static void mix_props(tl_props props) {
    for (uint32_t i = 0; i < props.count; i++) {
        const tl_property value = tl_prop_at(props, i);
        mix_text(value.name);
        mix_text(value.text);
        mix(value.number);
        mix_props(value.members);
    }
}

static void report(const char *map, const char *subject) {
    printf("%s %s: %lu values, %08lx\n", map, subject, mixed, (unsigned long)hash);
    hash = 0;
    mixed = 0;
}

static void probe_cells(tl_level *level) {
    for (tl_layer layer = 1; layer <= tl_layer_count(level); layer++) {
        const tl_layer_info info = tl_layer_get(level, layer);
        mix_text(info.path);
        mix_props(info.props);
        for (tl_walk walk = tl_walk_cells(level, layer, info.cells); tl_next_cell(&walk);) {
            const tl_point center = tl_cell_center(level, layer, walk.x, walk.y);
            const tl_cell cell = tl_cell_at(level, layer, center);
            REQUIRE(tl_gid_at(level, layer, cell.x, cell.y) == walk.gid);
            mix_point(center);
            mix(tl_current_frame(level, walk.gid));
        }
    }
}

static void probe_objects(tl_level *level) {
    const tl_objects objects = tl_all_objects(level);
    for (uint32_t i = 0; i < objects.count; i++) {
        const tl_object object = tl_object_with_id(level, tl_object_at(&objects, i).id);
        tl_point points[32];
        const uint32_t count = tl_object_outline(&object, TL_WORLD, 0, points, 32);
        for (uint32_t j = 0; j < count && j < 32; j++)
            mix_point(points[j]);
        mix_text(object.name);
        mix_props(object.props);
    }
}

static void mix_quad(const tl_quad *quad, void *user) {
    (void)user;
    for (int i = 0; i < 4; i++)
        mix_point((tl_point){quad->corners[i].x, quad->corners[i].y});
    mix_point((tl_point){quad->x, quad->y});
    mix_bytes(&quad->color, sizeof quad->color);
    mix(quad->block);
    mix(quad->depth);
}

static void probe_quads(tl_level *level) {
    const tl_point center = tl_cell_center(level, 0, 12, 9);
    tl_view view = {.x = center.x + 0.25, .y = center.y, .width = 640, .height = 360, .zoom = 1.5};
    tl_draw(level, &view, mix_quad, NULL);
    view.rotation = 33;
    tl_draw(level, &view, mix_quad, NULL);
}

static void probe_colliders(tl_level *level) {
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    REQUIRE(colliders != NULL);
    tl_collider_walk walk = tl_walk_colliders(
        colliders, 0, TL_COLLIDER_BOX | TL_COLLIDER_POLYGON | TL_COLLIDER_OUTLINE, NULL);
    while (tl_next_collider(&walk))
        for (uint32_t i = 0; i < walk.collider.count; i++)
            mix_point(tl_collider_point(&walk.collider, i));
    const tl_point eye = tl_cell_center(level, 0, 12, 9);
    for (int32_t x = -20; x < 60; x++) {
        const tl_point target = tl_cell_center(level, 0, x, x % 2 ? -7 : 31);
        const tl_box body = {eye.x - 3, eye.y - 5, eye.x + 3, eye.y + 5};
        const tl_point motion = {target.x - eye.x, target.y - eye.y};
        mix_point(tl_cast_ray(colliders, eye, target, NULL).position);
        mix_point(tl_slide_box(colliders, body, motion, NULL).motion);
    }
    tl_colliders_destroy(colliders);
}

static void probe_paths(tl_level *level) {
    const tl_path_rules rules = {.moves = TL_EIGHT_WAY};
    const size_t size = tl_pathfinder_size(level, &rules);
    tl_pathfinder *finder = tl_pathfinder_init(level, &rules, malloc(size), size);
    REQUIRE(finder != NULL);
    for (int32_t i = 0; i < 12; i++) {
        const tl_path_query query = {.from = {12, 9}, .to = {3 * i, 7 * i % 24}, .nearest = true};
        tl_cell cells[256];
        const tl_path path = tl_find_path(finder, &query, cells, 256);
        mix_bytes(cells, (path.count < 256 ? path.count : 256) * sizeof *cells);
        mix(path.cost);
    }
    free(finder);
}

static void mix_tile(void *user, int32_t x, int32_t y, uint32_t gid) {
    (void)user;
    mix_point((tl_point){x, y});
    mix(gid);
}

static void probe_terrain(tl_level *level) {
    const tl_rules rules = {
        .set = tl_wang_set_named(level, "land"), .layout = TL_LAYOUT_SQUARE, .seed = 7};
    uint8_t values[20 * 20];
    for (size_t i = 0; i < sizeof values; i++)
        values[i] = (uint8_t)(1 + i * i / 1500 % 3);
    const tl_terrain terrain = {.area = {-9, -9, 20, 20}, .values = values};
    REQUIRE(tl_autotile_each(&rules, &terrain, terrain.area, mix_tile, NULL));
    REQUIRE(tl_paint_cell(level, tl_layer_named(level, "ground"), &rules, 12, 9, 3));
    probe_cells(level);
}

static void probe_edits(tl_level *level) {
    static uint8_t save[1 << 16];
    REQUIRE(tl_fill(level, tl_layer_named(level, "ground"), (tl_rect){-70000, -5, 30, 9},
                    1 | TL_FLIP_HORIZONTAL));
    REQUIRE(tl_set_gid(level, tl_layer_named(level, "walls"), 13, 9, 1));
    const size_t size = tl_save_edits(level, save, sizeof save);
    REQUIRE(size <= sizeof save);
    mix_bytes(save, size);
    REQUIRE(tl_revert_edits(level) && tl_load_edits(level, save, size, NULL, NULL));
    probe_cells(level);
    probe_colliders(level);
}

/* Hashes exact bits. It runs and jumps on a round platform that turns as it moves. */
static void probe_character(tl_level *level) {
    const tl_layer layer = tl_add_object_layer(level, "lifts", false);
    const tl_point start = tl_cell_center(level, 0, 12, 9);
    const tl_object_desc desc = {
        .layer = layer, .position = start, .shape = TL_ELLIPSE, .width = 150, .height = 40};
    const uint32_t lift = tl_spawn_object(level, &desc);
    REQUIRE(lift && tl_set_layer_collision(level, layer, TL_COLLIDE));
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    REQUIRE(colliders != NULL);
    tl_character hero = {.width = 9, .height = 14, .max_slope = 57};
    uint32_t rides = 0;
    for (int32_t step = 0; step < 3000; step++) {
        const int32_t phase = step % 100;
        tl_contacts met;
        REQUIRE(tl_move_object(level, lift, (tl_point){start.x + phase * 0.3, start.y - phase}));
        REQUIRE(tl_set_object_rotation(level, lift, phase * (step % 700 - phase - 300) / 900.0));
        if (phase == 0) {
            const tl_object object = tl_object_with_id(level, lift);
            hero.position = tl_apply(&object.transform, (tl_point){75, -5});
        }
        hero.velocity.x = step % 230 - 115;
        hero.velocity.y = hero.on_ground && step % 37 == 0 ? -120 : hero.velocity.y + 15;
        REQUIRE(tl_move_character(colliders, &hero, 1.0 / 60, NULL, &met));
        rides += met.ground.object == lift;
        mix_bytes(&hero.position, sizeof hero.position);
        mix_bytes(&hero.velocity, sizeof hero.velocity);
    }
    REQUIRE(rides > 100);
    tl_colliders_destroy(colliders);
}

static void probe_map(const tl_file *file, const char *name) {
    static const struct {
        const char *subject;
        void (*probe)(tl_level *);
    } probes[] = {{"cells", probe_cells}, {"objects", probe_objects},
                  {"quads", probe_quads}, {"colliders", probe_colliders},
                  {"paths", probe_paths}, {"terrain", probe_terrain},
                  {"edits", probe_edits}, {"character", probe_character}};
    tl_level *level = tl_level_open(file, name, NULL);
    REQUIRE(level != NULL);
    tl_set_time(level, 86400.0 * 100 + 0.3); /* more milliseconds than 32 bits hold */
    for (size_t i = 0; i < sizeof probes / sizeof probes[0]; i++) {
        probes[i].probe(level);
        report(name, probes[i].subject);
    }
    tl_close(level);
}

static void probe_pixels(const tl_file *file) {
    static uint32_t memory[TL_UNPACK_BYTES / 4];
    for (uint32_t i = 0; i < 2 * tl_block_count(file); i++) {
        const tl_block block = tl_block_at(file, i / 2);
        REQUIRE(tl_unpack_block(file, i / 2, i % 2 ? TL_STRAIGHT : TL_PREMULTIPLIED, memory));
        mix_bytes(memory, (size_t)block.width * (size_t)block.height * 4);
    }
    report("file", "pixels");
}

/* Windows lets a file be replaced only while nothing maps it. */
static void probe_reloading(void) {
    tl_file *file = tl_file_open(&(tl_file_desc){.path = "live.bin", .copy = true}, NULL);
    REQUIRE(file != NULL);
    tl_level *level = tl_level_open(file, NULL, NULL);
    REQUIRE(level != NULL && tl_reload(level, "live.bin", NULL) == TL_RELOAD_UNCHANGED);
    REQUIRE(remove("live.bin") == 0 && tl_reload(level, "live.bin", NULL) == TL_RELOAD_FAILED);
    REQUIRE(rename("next.bin", "live.bin") == 0);
    REQUIRE(tl_reload(level, "live.bin", NULL) == TL_RELOAD_DONE && remove("live.bin") == 0);
    probe_cells(level);
    report("file", "reloaded");
    tl_close(level);
    tl_file_close(file);
}

int main(void) {
    tl_error error;
    tl_file *file = tl_file_open(&(tl_file_desc){.path = LEVEL_PATH}, &error);
    require(file != NULL, error.message);
    for (uint32_t i = 0; i < tl_map_count(file); i++)
        probe_map(file, tl_map_at(file, i).name);
    probe_pixels(file);
    tl_file_close(file);
    probe_reloading();
    return 0;
}
