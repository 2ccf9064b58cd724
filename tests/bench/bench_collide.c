/* Baking, rebuilding and querying the colliders of caves. */
#include "bench/bench.h"
#include "support/picture.h"
#include "support/solids.h"

#include "tiledc/objects.h"
#include "tiledc/path.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct cave {
    tl_level *level;
    tl_colliders *colliders;
    int32_t size;
    uint64_t seed;
    tl_view view;
    tl_box clear[1024]; /* places that a player could be in */
    tl_gl *gl;
    void (*finish)(void);
    double sum; /* keeps results alive */
} cave;

static bool is_rock(int32_t x, int32_t y) {
    return sin(x * 0.31 + 2 * sin(y * 0.13)) + sin(y * 0.37 + 2 * sin(x * 0.11)) < 0.5;
}

static void put_cave(const char *name, int32_t size, bool slopes) {
    uint32_t *gids = calloc((size_t)size * (size_t)size, sizeof *gids);
    assert_non_null(gids);
    for (int32_t i = 0; i < size * size; i++)
        gids[i] = is_rock(i % size, i / size) ? GID_ROCK : 0;
    for (int32_t i = 1; slopes && i < size * (size - 1); i++)
        if (!gids[i] && gids[i + size] == GID_ROCK &&
            (gids[i - 1] == GID_ROCK) != (gids[i + 1] == GID_ROCK))
            gids[i] = gids[i + 1] == GID_ROCK ? GID_SLOPE : GID_SLOPE | TL_FLIP_HORIZONTAL;
    const char *map = solid_map(SQUARE_GRID, solid_layer("", (tl_rect){0, 0, size, size}, gids));
    free(gids);
    put_text(text("%s.tmx", name), map);
}

static tl_box random_box(cave *made) {
    const double x = random_between(&made->seed, 0, made->size * 16),
                 y = random_between(&made->seed, 0, made->size * 16);
    return (tl_box){x, y, x + 12, y + 24};
}

static cave open_cave(const char *name, int32_t size) {
    cave made = {.level = compile(text("%s.tmx --set layer:ground:collision=true", name)),
                 .size = size,
                 .seed = 1};
    made.colliders = tl_colliders_create(made.level, NULL);
    made.view = (tl_view){.x = size * 8.0, .y = size * 8.0, .width = 640, .height = 480};
    for (size_t i = 0; i < 1024;) {
        made.clear[i] = random_box(&made);
        i += !tl_overlap_box(made.colliders, made.clear[i], NULL, NULL, 0);
    }
    made.gl = use_gl(DESKTOP_GL);
    made.finish = (void (*)(void))load_gl("glFinish");
    begin_picture(made.view.width, made.view.height);
    return made;
}

static void close_cave(cave *made) {
    tl_gl_release(made->gl, made->level);
    tl_colliders_destroy(made->colliders);
    tl_close(made->level);
}

/* Changes a cell in view and changes it back by turns, so that the cave stays as it was made. */
static void edit(cave *made) {
    static uint32_t turn;
    uint64_t seed = turn++ / 2 + 1;
    const int32_t x = made->size / 2 - 20 + (int32_t)random_below(&seed, 40);
    const int32_t y = made->size / 2 - 15 + (int32_t)random_below(&seed, 30);
    const uint32_t gid = tl_gid_at(made->level, 1, x, y);
    tl_set_gid(made->level, 1, x, y,
               gid == GID_ROCK ? 0
               : gid           ? gid ^ TL_FLIP_HORIZONTAL
                               : GID_ROCK);
}

static void edit_and_rebuild(void *argument) {
    cave *made = argument;
    edit(made);
    tl_colliders_update(made->colliders, NULL, NULL);
}

static void rebuild_one_region(void *argument) {
    cave *made = argument;
    const int32_t at = made->size / 2 + 16;
    tl_set_gid(made->level, 1, at, at,
               tl_gid_at(made->level, 1, at, at) == GID_ICE ? GID_LEDGE : GID_ICE);
    tl_colliders_update(made->colliders, NULL, NULL);
}

static void edit_rebuild_and_draw(void *argument) {
    cave *made = argument;
    edit_and_rebuild(made);
    tl_gl_draw(made->gl, made->level, &made->view);
    made->finish();
}

static void create_colliders(void *argument) {
    tl_colliders_destroy(tl_colliders_create(((cave *)argument)->level, NULL));
}

static void query_point(void *argument) {
    cave *made = argument;
    const tl_box box = random_box(made);
    made->sum += tl_solid_at(made->colliders, (tl_point){box.left, box.top}, NULL).layer;
}

static void query_box(void *argument) {
    cave *made = argument;
    made->sum += tl_overlap_box(made->colliders, random_box(made), NULL, NULL, 0);
}

static void query_ray(void *argument) {
    cave *made = argument;
    const tl_box from = random_box(made), to = random_box(made);
    made->sum += tl_cast_ray(made->colliders, (tl_point){from.left, from.top},
                             (tl_point){to.left, to.top}, NULL)
                     .time;
}

static void query_sweep(void *argument) {
    cave *made = argument;
    made->sum += tl_sweep_box(made->colliders, made->clear[random_below(&made->seed, 1024)],
                              (tl_point){3, 5}, NULL)
                     .time;
}

static void join_outlines_in_view(void *argument) {
    cave *made = argument;
    const tl_box area = {made->view.x - 320, made->view.y - 240, made->view.x + 320,
                         made->view.y + 240};
    tl_collider_walk walk;
    tl_join_colliders(made->colliders, 1, TL_COLLIDER_OUTLINE, &area, &walk, NULL);
}

static void bench_baking(const char *name, const char *what) {
    const char *plain[] = {"tiledc", text("%s.tmx", name), "-o", "out.bin", NULL, NULL, NULL};
    const double without = bench_command(plain, "out.bin", 0.5).seconds;
    size_t plain_size, size;
    get_bytes("out.bin", &plain_size);
    plain[4] = "--set";
    plain[5] = "layer:ground:collision=true";
    bench_row(text("compile, %s", what), bench_command(plain, "out.bin", 0.5).seconds,
              "with no collision", without);
    get_bytes("out.bin", &size);
    bench_figure(text("file, %s", what), "%zu KiB, and %zu KiB with no collision", size >> 10,
                 plain_size >> 10);
}

static void bench_source(const char *what, const char *layers) {
    const char *arguments[] = {"tiledc", "scale.tmx", "-o", "out.bin", NULL};
    size_t size;
    put_text("scale.tmx", solid_map(SQUARE_GRID, layers));
    const double seconds = bench_command(arguments, "out.bin", 0.3).seconds;
    get_bytes("out.bin", &size);
    bench_figure(text("compile, %s", what), "%s, %zu KiB", bench_duration(seconds), size >> 10);
}

static void bench_forest(int32_t side) {
    uint32_t *gids = calloc((size_t)side * (size_t)side, sizeof *gids);
    uint64_t seed = 1;
    assert_non_null(gids);
    for (int32_t i = 0; i < side * side; i++)
        gids[i] = random_below(&seed, 10) ? 0 : GID_BALL;
    bench_source(text("%dx%d with a tenth round", side, side),
                 solid_layer(COLLIDES, (tl_rect){0, 0, side, side}, gids));
    free(gids);
}

/* Its long thin spikes are the hardest case for bounding boxes. */
static void bench_star(int corners) {
    char *points = malloc((size_t)corners * 24), *end = points;
    uint64_t seed = 1;
    assert_non_null(points);
    for (int i = 0; i < corners; i++) {
        const double radius = random_between(&seed, 0.1, 0.2) * corners,
                     angle = 2 * M_PI * i / corners;
        end += sprintf(end, " %.1f,%.1f", radius * cos(angle), radius * sin(angle));
    }
    bench_source(text("a star of %d points", corners),
                 text("<objectgroup id='1'><properties>" COLLIDES "</properties><object id='1'>"
                      "<polygon points='%s'/></object></objectgroup>",
                      points + 1));
    free(points);
}

/* ---- Objects that change ---- */

typedef struct yard {
    tl_level *level;
    tl_colliders *colliders;
    tl_pathfinder *finder;
    uint32_t count, side, turn;
    uint64_t seed;
} yard;

/* Crates in a square, 32 pixels apart. The pathfinder has read the corner that holds the first 100.
 */
static yard open_yard(uint32_t count, int crate_size) {
    yard made = {.count = count, .side = (uint32_t)ceil(sqrt(count)), .seed = 1};
    char *objects = malloc((size_t)count * 80), *end = objects;
    assert_non_null(objects);
    for (uint32_t i = 0; i < count; i++)
        end += sprintf(end, "<object id='%u' x='%u' y='%u' width='%d' height='%d'/>", i + 1,
                       i % made.side * 32, i / made.side * 32, crate_size, crate_size);
    made.level =
        compile_text(solid_map(SQUARE_GRID, text("<objectgroup id='1'><properties>" COLLIDES
                                                 "</properties>%s</objectgroup>",
                                                 objects)));
    free(objects);
    made.colliders = tl_colliders_create(made.level, NULL);
    const tl_path_rules rules = {.area = {0, 0, 20, 20}};
    const size_t size = tl_pathfinder_size(made.level, &rules);
    made.finder = tl_pathfinder_init(made.level, &rules, malloc(size), size);
    for (int32_t i = 0; i < 400; i++)
        tl_is_walkable(made.finder, (tl_cell){i % 20, i / 20});
    return made;
}

static void close_yard(yard *made) {
    free(made->finder);
    tl_colliders_destroy(made->colliders);
    tl_close(made->level);
}

static void move_crate(yard *made) {
    tl_move_object(made->level, 2 * made->side + 3, (tl_point){64 + made->turn++ % 16 * 0.3, 64});
}

static void move_and_update(void *argument) {
    move_crate(argument);
    tl_colliders_update(((yard *)argument)->colliders, NULL, NULL);
}

static void hide_and_update(void *argument) {
    yard *made = argument;
    tl_set_object_visible(made->level, 5 * made->side + 6, made->turn++ % 2);
    tl_colliders_update(made->colliders, NULL, NULL);
}

static void move_and_reread(void *argument) {
    move_crate(argument);
    tl_is_walkable(((yard *)argument)->finder, (tl_cell){4, 4});
}

static void sweep_at_moved_crate(void *argument) {
    tl_sweep_box(((yard *)argument)->colliders, (tl_box){66, 52, 76, 62}, (tl_point){3, 5}, NULL);
}

static void sweep_anywhere(void *argument) {
    yard *made = argument;
    const double x = random_below(&made->seed, made->side) * 32.0,
                 y = random_below(&made->seed, made->side) * 32.0;
    tl_sweep_box(made->colliders, (tl_box){x, y - 12, x + 10, y - 2}, (tl_point){3, 5}, NULL);
}

static void cast_across_yard(void *argument) {
    yard *made = argument;
    const double size = made->side * 32.0, y = random_between(&made->seed, 0, 32);
    tl_cast_ray(made->colliders, (tl_point){-5, y}, (tl_point){size, size}, NULL);
}

static void bench_yards(void) {
    static const struct {
        const char *what;
        bench_fn *work;
        bool touching;
    } jobs[] = {{"swept box", sweep_anywhere, false},
                {"ray across the yard", cast_across_yard, false},
                {"move one, and update", move_and_update, false},
                {"hide or show one, and update", hide_and_update, false},
                {"the same where all touch", hide_and_update, true},
                {"move one, and follow it in a pathfinder", move_and_reread, false},
                {"swept box at the moved one", sweep_at_moved_crate, false}};
    yard few[2] = {open_yard(100, 16), open_yard(100, 32)};
    yard many[2] = {open_yard(100000, 16), open_yard(100000, 32)};
    bench_heading("Among 100,000 solid objects");
    for (size_t i = 0; i < sizeof jobs / sizeof jobs[0]; i++)
        bench_row(jobs[i].what, bench_time(jobs[i].work, &many[jobs[i].touching], 0.1), "among 100",
                  bench_time(jobs[i].work, &few[jobs[i].touching], 0.1));
    for (uint32_t id = 1; id <= many->count; id++) {
        const tl_point at = tl_object_with_id(many->level, id).position;
        tl_move_object(many->level, id, (tl_point){at.x + 1, at.y});
    }
    tl_colliders_update(many->colliders, NULL, NULL);
    for (size_t i = 0; i < 3; i++)
        bench_row(text("once all have moved: %s", jobs[i].what),
                  bench_time(jobs[i].work, many, 0.1), NULL, 0);
    for (int i = 0; i < 2; i++) {
        close_yard(&few[i]);
        close_yard(&many[i]);
    }
}

int main(void) {
    static const struct {
        const char *what;
        bench_fn *work;
    } jobs[] = {{"create colliders", create_colliders},
                {"point", query_point},
                {"box", query_box},
                {"ray across the map", query_ray},
                {"swept box", query_sweep},
                {"join the outlines in view", join_outlines_in_view},
                {"rebuild one region", rebuild_one_region},
                {"edit anywhere and rebuild", edit_and_rebuild},
                {"edit, rebuild and redraw 640x480", edit_rebuild_and_draw}};
    bench_yards();
    put_cave("small", 64, false);
    put_cave("large", 4096, false);
    put_cave("sloped", 1024, true);
    cave small = open_cave("small", 64), large = open_cave("large", 4096),
         sloped = open_cave("sloped", 1024);
    bench_heading("Colliders of a 4096x4096 cave");
    for (size_t i = 0; i < sizeof jobs / sizeof jobs[0]; i++)
        bench_row(jobs[i].what, bench_time(jobs[i].work, &large, 0.1), "64x64",
                  bench_time(jobs[i].work, &small, 0.1));
    bench_row("rebuild one region with slopes", bench_time(rebuild_one_region, &sloped, 0.1), NULL,
              0);
    bench_baking("large", "4096x4096");
    bench_baking("sloped", "1024x1024 with slopes");
    bench_forest(1024);
    bench_forest(3240);
    bench_star(50000);
    bench_star(500000);
    close_cave(&small);
    close_cave(&large);
    close_cave(&sloped);
    return 0;
}
