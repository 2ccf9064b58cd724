/* A character plays at random for a million steps, among moving platforms and over slopes of every
 * angle. The test keeps its own polygons, and after each step checks by brute force that the
 * character has not sunk into one, got stuck, or slipped on what it rides. */
#include "support/characters.h"

#include "tiledc/objects.h"

#include <math.h>
#include <string.h>

#define RADIANS (3.14159265358979323846 / 180)
#define TOUCH 0.04 /* pixels: the queries' slop, and the rounding of a moved object's corners */

enum {
    ARENAS = 100,
    STEPS_IN_ARENA = 10000,
    ARENA_WIDTH = 640,
    ARENA_FLOOR = 320,
    PLATFORMS = 6,
    MOST_SHAPES = 128,
    ANGLE_BANDS = 18 /* of 5 degrees */
};

typedef struct shape {
    tl_point points[4]; /* convex */
    uint32_t count;
    tl_box bounds;
    bool one_way;
} shape;

/* It goes to and fro between `home` and `home + travel`. */
typedef struct platform {
    shape local, before, now;
    tl_point home, travel, at, moved;
    int period;
    double spin; /* degrees a step */
} platform;

typedef struct arena {
    uint64_t seed;
    stage scene;
    shape fixed[MOST_SHAPES];
    uint32_t fixed_count;
    platform platforms[PLATFORMS]; /* each has its index plus 1 as its id */
    double max_slope, speed;
    int number, step;
} arena;

static struct { long rides, jumps_off, blocks, drops, crushes, on_slope[ANGLE_BANDS]; } seen;

/* ---- Brute force ---- */

static void measure(shape *made) {
    made->bounds = (tl_box){HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    for (const tl_point *point = made->points; point < made->points + made->count; point++)
        made->bounds =
            (tl_box){fmin(made->bounds.left, point->x), fmin(made->bounds.top, point->y),
                     fmax(made->bounds.right, point->x), fmax(made->bounds.bottom, point->y)};
}

static bool boxes_meet(tl_box a, tl_box b) {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/* Cuts the polygon by each side of the box, and sees whether anything is left. */
static bool overlaps(const shape *polygon, tl_box box) {
    if (!boxes_meet(polygon->bounds, box))
        return false;
    const double sides[4][3] = {
        {1, 0, -box.left}, {-1, 0, box.right}, {0, 1, -box.top}, {0, -1, box.bottom}};
    tl_point points[16], kept[16];
    uint32_t count = polygon->count;
    memcpy(points, polygon->points, sizeof polygon->points);
    for (int side = 0; side < 4 && count; side++) {
        uint32_t kept_count = 0;
        for (uint32_t i = 0; i < count; i++) {
            const tl_point a = points[i], b = points[(i + 1) % count];
            const double from = sides[side][0] * a.x + sides[side][1] * a.y + sides[side][2];
            const double to = sides[side][0] * b.x + sides[side][1] * b.y + sides[side][2];
            if (from > 0)
                kept[kept_count++] = a;
            if ((from > 0) != (to > 0))
                kept[kept_count++] = (tl_point){a.x + (b.x - a.x) * from / (from - to),
                                                a.y + (b.y - a.y) * from / (from - to)};
        }
        count = kept_count;
        memcpy(points, kept, count * sizeof *kept);
    }
    return count > 0;
}

static tl_box body_at(tl_point feet, double margin) {
    return (tl_box){feet.x - HERO_WIDTH / 2.0 - margin, feet.y - HERO_HEIGHT - margin,
                    feet.x + HERO_WIDTH / 2.0 + margin, feet.y + margin};
}

static bool overlaps_fixed(const arena *game, tl_box box) {
    for (uint32_t i = 0; i < game->fixed_count; i++)
        if (overlaps(&game->fixed[i], box))
            return true;
    return false;
}

static int platforms_in(const arena *game, tl_box box, bool with_one_way) {
    int count = 0;
    for (const platform *each = game->platforms; each < game->platforms + PLATFORMS; each++)
        count += (with_one_way || !each->local.one_way) && overlaps(&each->now, box);
    return count;
}

/* ---- Making an arena ---- */

static const char *shape_object(uint32_t id, const shape *polygon) {
    const char *points = "";
    for (uint32_t i = 0; i < polygon->count; i++)
        points =
            text("%s%s%g,%g", points, i ? " " : "", polygon->points[i].x, polygon->points[i].y);
    return polygon_object(id, points, polygon->one_way ? ONE_WAY : "");
}

/* Has upright sides, and a top from (left, left_top) to (right, right_top). */
static shape trapezoid(double left, double left_top, double right, double right_top,
                       double bottom) {
    shape made = {.points = {{left, left_top}, {right, right_top}, {right, bottom}, {left, bottom}},
                  .count = 4};
    measure(&made);
    return made;
}

static void add_fixed(arena *game, shape made) {
    assert_true(game->fixed_count < MOST_SHAPES);
    game->fixed[game->fixed_count++] = made;
}

/* Walls all round, and ground whose corners are on whole pixels, which baking leaves as they are.
 */
static void add_terrain(arena *game) {
    add_fixed(game, trapezoid(-64, -64, 0, -64, 512));
    add_fixed(game, trapezoid(ARENA_WIDTH, -64, ARENA_WIDTH + 64, -64, 512));
    add_fixed(game, trapezoid(0, 100, ARENA_WIDTH, 140, 36));
    add_fixed(game, trapezoid(0, ARENA_FLOOR, 128, ARENA_FLOOR, 512));
    for (tl_point from = {128, ARENA_FLOOR}; from.x < ARENA_WIDTH;) {
        const double angle = random_between(&game->seed, 0, 90) * RADIANS;
        const double length = random_between(&game->seed, 3, 60);
        const bool rises = from.y > ARENA_FLOOR + random_between(&game->seed, -30, 30);
        const tl_point to = {from.x + round(length * cos(angle)),
                             from.y + round(length * sin(angle)) * (rises ? -1 : 1)};
        if (to.x > from.x)
            add_fixed(game, trapezoid(from.x, from.y, to.x, to.y, 512));
        from = to;
    }
}

static platform random_platform(uint64_t *seed) {
    const double width = 8 + random_below(seed, 70), height = 1 + random_below(seed, 20);
    const double tilt = random_below(seed, 3) ? 0 : random_below(seed, 40);
    const uint32_t axis = random_below(seed, 3);
    platform made = {.local = trapezoid(-width, 0, 0, -tilt, height)};
    made.local.one_way = random_below(seed, 2);
    made.home = (tl_point){random_between(seed, 60, ARENA_WIDTH), random_between(seed, 260, 350)};
    made.travel = (tl_point){axis == 0 ? 0 : random_between(seed, -200, 200),
                             axis == 1 ? 0 : random_between(seed, -160, -40)};
    const double speed = random_below(seed, 6) ? random_between(seed, 0.05, 3) : 11;
    made.period = 2 + (int)(2 * hypot(made.travel.x, made.travel.y) / speed);
    made.spin = random_below(seed, 5) ? 0 : random_between(seed, -1.5, 1.5);
    return made;
}

static void move_platforms(arena *game) {
    for (uint32_t i = 0; i < PLATFORMS; i++) {
        platform *each = &game->platforms[i];
        const double part = fabs(2.0 * (game->step % each->period) / each->period - 1);
        const double degrees = fmod(each->spin * game->step, 360);
        const double cosine = cos(degrees * RADIANS), sine = sin(degrees * RADIANS);
        const tl_point at = {each->home.x + each->travel.x * part,
                             each->home.y + each->travel.y * part};
        each->moved = (tl_point){at.x - each->at.x, at.y - each->at.y};
        each->at = at;
        each->before = each->now;
        each->now = each->local;
        for (tl_point *point = each->now.points; point < each->now.points + 4; point++)
            *point = (tl_point){at.x + point->x * cosine - point->y * sine,
                                at.y + point->x * sine + point->y * cosine};
        measure(&each->now);
        assert_true(tl_move_object(game->scene.level, i + 1, tl_apply(&game->scene.to_world, at)));
        if (each->spin != 0)
            assert_true(tl_set_object_rotation(game->scene.level, i + 1, degrees));
    }
}

/* Puts it in a free place, as often as not above a platform. */
static void respawn(arena *game) {
    tl_point feet;
    do {
        const tl_box *below = &game->platforms[random_below(&game->seed, PLATFORMS)].now.bounds;
        feet = (tl_point){random_between(&game->seed, 0, ARENA_WIDTH),
                          random_between(&game->seed, 170, ARENA_FLOOR)};
        if (random_below(&game->seed, 2))
            feet =
                (tl_point){random_between(&game->seed, below->left, below->right), below->top - 5};
    } while (feet.x < 0 || feet.x > ARENA_WIDTH || feet.y < 170 ||
             overlaps_fixed(game, body_at(feet, 0)) || platforms_in(game, body_at(feet, 4), true));
    put_hero(&game->scene, feet.x, feet.y);
    set_fall(&game->scene, 0);
    assert_true(
        tl_move_character(game->scene.colliders, &game->scene.hero, 0, NULL, &game->scene.met));
}

static void open_arena(arena *game, uint64_t seed) {
    static const uint32_t hill[] = {
        0,        GID_SLOPE, GID_SLOPE | TL_FLIP_HORIZONTAL, 0, GID_SLOPE,
        GID_ROCK, GID_BLOCK, GID_SLOPE | TL_FLIP_HORIZONTAL};
    memset(game, 0, sizeof *game);
    game->seed = seed;
    game->number = (int)seed;
    const char *objects = "";
    add_terrain(game);
    for (uint32_t i = 0; i < game->fixed_count; i++)
        objects = text("%s%s", objects, shape_object(100 + i, &game->fixed[i]));
    for (uint32_t i = 0; i < PLATFORMS; i++) {
        game->platforms[i] = random_platform(&game->seed);
        objects = text("%s%s", objects, shape_object(i + 1, &game->platforms[i].local));
    }
    const char *tiles = solid_layer(COLLIDES, (tl_rect){2, ARENA_FLOOR / 16 - 2, 4, 2}, hill);
    tl_level *level =
        compile_text(solid_map(SQUARE_GRID, text("%s%s", tiles, solid_objects(objects))));
    add_fixed(game, (shape){.points = {{32, 320}, {64, 288}, {96, 320}},
                            .count = 3,
                            .bounds = {32, 288, 96, 320}});

    use_placement((int)(seed % PLACEMENT_COUNT));
    game->scene = stage_of_level(level, 16, 300);
    game->max_slope = seed % 2 ? 50 : random_between(&game->seed, 5, 89);
    game->scene.hero.max_slope = game->max_slope;
    game->scene.hero.step_height = (random_below(&game->seed, 9) - 0.5) * game->scene.to_world.xx;
    game->scene.hero.reach = seed % 5 ? 16 * game->scene.to_world.xx : 0; /* just enough */
    move_platforms(game);
    respawn(game);
}

/* ---- Checking a step ---- */

typedef struct step_record {
    tl_point from, to;
    uint32_t rode; /* the id of the object that it stood on before */
    bool was_on_ground, was_crushed, jumped;
    double falling; /* its downward velocity, gravity included */
} step_record;

static void print_shape(const char *what, const shape *polygon) {
    print_message("%s%s:", what, polygon->one_way ? ", one-way" : "");
    for (uint32_t i = 0; i < polygon->count; i++)
        print_message(" %.3f,%.3f", polygon->points[i].x, polygon->points[i].y);
    print_message("\n");
}

static void fail_step(const arena *game, const step_record *step, const char *condition) {
    const tl_box near = body_at(step->from, 20);
    const tl_contacts *met = &game->scene.met;
    for (uint32_t i = 0; i < game->fixed_count; i++)
        if (overlaps(&game->fixed[i], near))
            print_shape(text("terrain %u", 100 + i), &game->fixed[i]);
    for (uint32_t i = 0; i < PLATFORMS; i++)
        if (overlaps(&game->platforms[i].now, near)) {
            print_shape(text("platform %u was", i + 1), &game->platforms[i].before);
            print_shape(text("platform %u is", i + 1), &game->platforms[i].now);
        }
    print_message(
        "limit %g, speed %g, falling %g; rode %u, ground %u, wall %u, ceiling %u, crusher %u\n",
        game->max_slope, game->speed, step->falling, step->rode, met->ground.object,
        met->wall.object, met->ceiling.object, met->crusher.object);
    fail_msg("arena %d, step %d, from %.4f,%.4f to %.4f,%.4f: %s", game->number, game->step,
             step->from.x, step->from.y, step->to.x, step->to.y, condition);
}

#define REQUIRE(game, step, condition) ((condition) ? (void)0 : fail_step(game, step, #condition))

static void check_not_sunk(const arena *game, const step_record *step) {
    const tl_contacts *met = &game->scene.met;
    const tl_box inner = body_at(step->to, -TOUCH);
    REQUIRE(game, step, !overlaps_fixed(game, inner));
    REQUIRE(game, step, game->scene.hero.crushed || !platforms_in(game, inner, false));
    REQUIRE(game, step, step->to.x > 0 && step->to.x < ARENA_WIDTH && step->to.y < 450);
    if (game->scene.filter.skip_one_way || met->ceiling.layer || met->wall.layer ||
        game->scene.hero.crushed)
        return;

    /* What was above a one-way platform, too far in to have passed its end, has not got into it. */
    for (const platform *each = game->platforms; each < game->platforms + PLATFORMS; each++) {
        const tl_box before = body_at(step->from, -TOUCH), *was = &each->before.bounds;
        const double way = fabs(game->speed) + fabs(each->moved.x);
        const bool is_over = before.right - way > was->left && before.left + way < was->right;
        const tl_box above = {before.left, -1000, before.right, step->from.y - 0.01};
        if (each->local.one_way && each->spin == 0 && is_over && !overlaps(&each->before, above))
            REQUIRE(game, step,
                    !overlaps(&each->now, (tl_box){inner.left, -1000, inner.right, inner.bottom}));
    }
}

/* Whatever it reports is there. */
static void check_report(const arena *game, const step_record *step) {
    const tl_box outer = body_at(step->to, TOUCH);
    const tl_box soles = {outer.left, step->to.y - TOUCH, outer.right, outer.bottom};
    if (game->scene.hero.on_ground)
        REQUIRE(game, step, overlaps_fixed(game, soles) || platforms_in(game, soles, true));
    if (game->scene.hero.crushed && !step->was_crushed) {
        const tl_box near = body_at(step->to, fabs(game->speed) + 12);
        REQUIRE(game, step, platforms_in(game, near, false) > 0);
        REQUIRE(game, step, platforms_in(game, near, true) + overlaps_fixed(game, near) > 1);
    }
}

/* Away from the platforms, only the terrain has a say in how far it gets. */
static void check_not_stuck(const arena *game, const step_record *step) {
    const tl_contacts *met = &game->scene.met;
    if (platforms_in(game, body_at(step->from, 30), true))
        return;
    REQUIRE(game, step, !game->scene.hero.crushed);
    if (!game->scene.hero.on_ground && !step->was_on_ground && step->falling > 0)
        REQUIRE(game, step, step->to.y > step->from.y);
    if (met->wall.layer || met->ceiling.layer) {
        const double reach = fabs(game->speed) + fabs(step->falling) * STEP_SECONDS + TOUCH;
        const tl_box near = body_at(step->to, reach);
        REQUIRE(game, step, overlaps_fixed(game, near));
    } else {
        const double least = fabs(game->speed) * pow(cos((game->max_slope + 0.1) * RADIANS), 2);
        REQUIRE(game, step, (step->to.x - step->from.x) * copysign(1, game->speed) >= least - 0.1);
    }
}

static void check_riding(const arena *game, const step_record *step) {
    const tl_contacts *met = &game->scene.met;
    if (step->rode < 1 || step->rode > PLATFORMS)
        return;
    const platform *ridden = &game->platforms[step->rode - 1];
    const tl_box near = body_at(step->from, 30);
    seen.jumps_off += step->jumped;
    seen.drops += game->scene.filter.skip_one_way && ridden->local.one_way;
    if (game->speed != 0 || step->jumped || game->scene.filter.skip_one_way || ridden->spin != 0 ||
        overlaps_fixed(game, near) || platforms_in(game, near, true) > 1)
        return;
    seen.rides++;
    REQUIRE(game, step, met->ground.object == step->rode);
    REQUIRE(game, step, fabs(step->to.x - step->from.x - ridden->moved.x) < TOUCH);
}

static void count_contacts(const arena *game, const step_record *step) {
    const tl_contacts *met = &game->scene.met;
    const tl_hit *slope = met->wall.layer ? &met->wall : &met->ground;
    const double degrees = atan2(fabs(slope->normal.x), fabs(slope->normal.y)) / RADIANS;
    if (slope->layer && degrees < 90)
        seen.on_slope[(int)(degrees / 5)]++;
    seen.blocks += met->wall.object >= 1 && met->wall.object <= PLATFORMS;
    seen.crushes += game->scene.hero.crushed && !step->was_crushed;
}

static void play_step(arena *game) {
    stage *scene = &game->scene;
    if (!random_below(&game->seed, 40)) {
        const double fastest = random_below(&game->seed, 8) ? 4 : 15;
        game->speed =
            random_below(&game->seed, 3) ? random_between(&game->seed, -fastest, fastest) : 0;
    }
    step_record step = {.from = feet_of(scene),
                        .rode = scene->met.ground.object,
                        .was_on_ground = scene->hero.on_ground,
                        .was_crushed = scene->hero.crushed,
                        .jumped = scene->hero.on_ground && !random_below(&game->seed, 50)};
    scene->filter.skip_one_way = !random_below(&game->seed, 200);
    if (step.jumped)
        set_fall(scene, -random_between(&game->seed, 100, 450));
    step.falling = in_pixels(scene, scene->hero.velocity).y + GRAVITY * STEP_SECONDS;
    game->step++;
    move_platforms(game);
    run_hero(scene, game->speed, 1);
    step.to = feet_of(scene);

    check_not_sunk(game, &step);
    check_report(game, &step);
    check_not_stuck(game, &step);
    check_riding(game, &step);
    count_contacts(game, &step);
    if (!random_below(&game->seed, scene->hero.crushed ? 20 : 250))
        respawn(game);
}

static void never_sinks_or_sticks(void **state) {
    (void)state;
    static arena game;
    for (uint64_t seed = 1; seed <= ARENAS; seed++) {
        open_arena(&game, seed);
        while (game.step < STEPS_IN_ARENA)
            play_step(&game);
        close_stage(&game.scene);
    }
    print_message("%ld steps of riding, %ld jumps off, %ld drops, %ld blocks, %ld crushes\n",
                  seen.rides, seen.jumps_off, seen.drops, seen.blocks, seen.crushes);
    assert_true(seen.rides > 5000 && seen.jumps_off > 500 && seen.drops > 50);
    assert_true(seen.blocks > 5000 && seen.crushes > 100);
    for (int band = 0; band < ANGLE_BANDS; band++)
        assert_true(seen.on_slope[band] > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(never_sinks_or_sticks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
