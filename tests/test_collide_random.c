/* Colliders and queries on seeded maps, against brute force. */
#include "support/solids.h"

#include "collide/blocked.h"
#include "tiledc/edit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define EVERY_KIND                                                                                 \
    (TL_COLLIDER_BOX | TL_COLLIDER_POLYGON | TL_COLLIDER_OUTLINE | TL_COLLIDER_OCCLUDER)
#define BOTH_USES COLLIDES "<property name='occluder' type='bool' value='true'/>"

static const char *const grids[] = {
    SQUARE_GRID,
    "orientation='orthogonal' tilewidth='12' tileheight='20'",
    "orientation='isometric' tilewidth='32' tileheight='16'",
    "orientation='isometric' tilewidth='21' tileheight='11'",
    "orientation='staggered' tilewidth='32' tileheight='16' staggeraxis='y' staggerindex='odd'",
    "orientation='staggered' tilewidth='17' tileheight='23' staggeraxis='x' staggerindex='even'",
    "orientation='hexagonal' tilewidth='16' tileheight='16' hexsidelength='8' staggeraxis='y' "
    "staggerindex='even'",
    "orientation='hexagonal' tilewidth='19' tileheight='15' hexsidelength='6' staggeraxis='x' "
    "staggerindex='odd'",
    "orientation='oblique' tilewidth='16' tileheight='16' skewx='5' skewy='-3'"};

enum { GRIDS = sizeof grids / sizeof grids[0], ODD_DIAMONDS = 3, WIDTH = 44, HEIGHT = 18 };

/* It spans six regions. */
static const tl_rect field = {-6, -9, WIDTH, HEIGHT};

/* Variety 0 has whole cells only, 1 shapes within their tiles, and 2 anything. */
static uint32_t random_gid(uint64_t *seed, int variety) {
    static const uint32_t gids[] = {GID_ICE,   GID_LEDGE, GID_GRASS,  GID_GLASS,
                                    GID_SLOPE, GID_PLANK, GID_CORNER, GID_RUBBLE,
                                    GID_BLOCK, GID_BALL,  GID_BEAM,   GID_TREE};
    static const uint32_t choices[] = {4, 10, 12};
    const uint32_t roll = random_below(seed, 10);
    if (roll < 7)
        return roll < 4 ? 0 : GID_ROCK;
    return gids[random_below(seed, choices[variety])] | random_below(seed, 16) << 28;
}

static const char *random_map(uint64_t *seed, const char *grid, int variety,
                              const char *properties) {
    uint32_t gids[WIDTH * HEIGHT];
    for (size_t i = 0; i < sizeof gids / sizeof gids[0]; i++)
        gids[i] = random_gid(seed, variety);
    return solid_map(grid, solid_layer(properties, field, gids));
}

static tl_point random_point(uint64_t *seed, const tl_level *level) {
    const tl_point middle =
        tl_cell_center(level, 1, field.x - 2 + (int32_t)random_below(seed, WIDTH + 4),
                       field.y - 2 + (int32_t)random_below(seed, HEIGHT + 4));
    const double x = random_between(seed, -16, 16);
    return (tl_point){middle.x + x, middle.y + random_between(seed, -16, 16)};
}

static void check_convex(const solids *pieces) {
    for (const solid *piece = pieces->items; piece < pieces->items + pieces->count; piece++) {
        assert_in_range(piece->count, 3, 8);
        for (uint32_t i = 0; i < piece->count; i++) {
            tl_point corner[3];
            for (uint32_t j = 0; j < 3; j++)
                corner[j] = piece->points[(i + j) % piece->count];
            assert_true(signed_area(&(solid){.points = corner, .count = 3}) > 0);
        }
    }
}

/* The outlines of each stuff wind once round what is solid, and not round anything else. */
static uint32_t stuff_within(const solids *outlines, tl_point point) {
    int windings[SOLID_LEDGE + 1] = {0};
    uint32_t stuff = 0;
    for (size_t i = 0; i < outlines->count; i++)
        windings[outlines->items[i].stuff] += winding_at(&outlines->items[i], point);
    for (uint32_t bit = 1; bit <= SOLID_LEDGE; bit *= 2) {
        assert_in_range(windings[bit], 0, 1);
        stuff |= windings[bit] ? bit : 0;
    }
    return stuff;
}

static void check_no_inner_edges(const solids *outlines, const solids *pieces) {
    for (const solid *loop = outlines->items; loop < outlines->items + outlines->count; loop++) {
        assert_true(loop->closed && loop->count >= 4);
        for (uint32_t i = 0, j = loop->count - 1; i < loop->count; j = i++) {
            const tl_point a = loop->points[j], b = loop->points[i];
            const double x = b.x - a.x, y = b.y - a.y, length = hypot(x, y);
            assert_true(length >= 0.25);
            /* Welding moves an edge by up to 1/4 pixel, so it is inner if no gap is that near. */
            bool buried = length > 2;
            for (int step = 64; step > -64 && buried; step--) {
                const double out = (step - 0.5) / 256.0 / length;
                buried = stuff_at(pieces,
                                  (tl_point){a.x + x * 0.47 + y * out, a.y + y * 0.47 - x * out}) &
                         loop->stuff;
            }
            if (buried)
                fail_msg("inner edge from %g,%g to %g,%g", a.x, a.y, b.x, b.y);
        }
    }
}

static double distance_between(tl_point a, tl_point b) {
    return hypot(a.x - b.x, a.y - b.y);
}

/* Of three points each, around the end of one outline and the start of another. Edges of under a
 * pixel may have been welded away, and so say nothing. */
static bool goes_on(const tl_point *end, const tl_point *start) {
    const bool exact = distance_between(end[1], end[2]) > 1;
    bool agrees = distance_between(end[1], start[1]) <= (exact ? 0 : 0.75);
    for (int i = 0; i <= 2 && agrees && exact; i += 2)
        if (fmin(distance_between(end[i], end[1]), distance_between(start[i], end[1])) > 1)
            agrees = cos(atan2(end[i].y - end[1].y, end[i].x - end[1].x) -
                         atan2(start[i].y - end[1].y, start[i].x - end[1].x)) > 0.95;
    return agrees;
}

/* Each open outline ends where another starts, and their ghosts lie along each other. */
static void check_ghosts(const solids *chains) {
    const solid *past = chains->items + chains->count;
    for (const solid *chain = chains->items; chain < past; chain++) {
        const tl_point *end = chain->points + chain->count - 3;
        bool continued = chain->closed;
        for (const solid *next = chains->items; !continued && next < past; next++)
            continued = !next->closed && next->stuff == chain->stuff && goes_on(end, next->points);
        if (!continued)
            fail_msg("nothing goes on from %g,%g", end[1].x, end[1].y);
    }
}

static void check_cover(uint64_t *seed, const tl_level *level, double slack) {
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    tl_collider_walk joined;
    solids truth = solids_of_tiles(level);
    solids pieces = solids_of_walk(
        tl_walk_colliders(colliders, 0, TL_COLLIDER_BOX | TL_COLLIDER_POLYGON, NULL));
    solids chains = solids_of_walk(tl_walk_colliders(colliders, 0, TL_COLLIDER_OUTLINE, NULL));
    assert_true(tl_join_colliders(colliders, 1, TL_COLLIDER_OUTLINE, NULL, &joined, NULL));
    solids outlines = solids_of_walk(joined);
    assert_true(tl_join_colliders(colliders, 1, TL_COLLIDER_BOX | TL_COLLIDER_POLYGON, NULL,
                                  &joined, NULL));
    solids whole = solids_of_walk(joined);
    check_convex(&pieces);
    check_ghosts(&chains);
    check_no_inner_edges(&outlines, &pieces);
    int solid_points = 0;
    for (int i = 0; i < 1200; i++) {
        const tl_point point = random_point(seed, level);
        if (is_near_an_edge(&truth, point, slack))
            continue;
        const uint32_t stuff = stuff_at(&truth, point);
        assert_int_equal(stuff_at(&pieces, point), stuff);
        assert_int_equal(stuff_at(&whole, point), stuff);
        assert_int_equal(stuff_within(&outlines, point), stuff);
        assert_int_equal(tl_solid_at(colliders, point, NULL).layer, stuff != 0);
        solid_points += stuff != 0;
    }
    assert_in_range(solid_points, 100, 1000);
    solids *lists[] = {&truth, &pieces, &chains, &outlines, &whole};
    for (size_t i = 0; i < sizeof lists / sizeof lists[0]; i++)
        free_solids(lists[i]);
    tl_colliders_destroy(colliders);
}

static uint64_t first_seed(void) {
    const char *given = getenv("TILEDC_SEED");
    return given ? strtoull(given, NULL, 10) : 1;
}

static void colliders_cover_what_is_solid(void **state) {
    (void)state;
    uint64_t seed = first_seed();
    for (int i = 0; i < GRIDS * 3; i++) {
        tl_level *level = compile_text(random_map(&seed, grids[i / 3], i % 3, COLLIDES));
        if (i % 2)
            tl_place(level, &(tl_placement){.x = 40, .y = -7, .y_up = true});
        /* Where Tiled rounds a picture's place, shapes keep to the grid. */
        check_cover(&seed, level, i % 3 == 0 ? 1e-6 : i / 3 == ODD_DIAMONDS ? 0.8 : 0.3);
        tl_close(level);
    }
}

/* ---- Edits ---- */

static uint64_t hash_of_walk(tl_collider_walk walk) {
    uint64_t sum = 0;
    while (tl_next_collider(&walk)) {
        const tl_collider *collider = &walk.collider;
        uint64_t hash = collider->kind + collider->one_way * 16u + collider->closed * 32u +
                        strlen(collider->class_name) * 64;
        for (uint32_t i = 0; i < collider->count; i++) {
            const tl_point point = tl_collider_point(collider, i);
            hash = (hash ^ hash >> 29) * 0x9E3779B97F4A7C15u + (uint64_t)(int64_t)(point.x * 128);
            hash = (hash ^ hash >> 29) * 0x9E3779B97F4A7C15u + (uint64_t)(int64_t)(point.y * 128);
        }
        sum += (hash ^ hash >> 29) * 0x9E3779B97F4A7C15u;
    }
    return sum;
}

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

/* ---- Queries ---- */

/* When a point going from `from` by `motion` crosses an edge; more than 1 if it does not. */
static double crossing_time(tl_point from, tl_point motion, tl_point a, tl_point b) {
    const double x = b.x - a.x, y = b.y - a.y, across = motion.x * y - motion.y * x;
    const double time = ((a.x - from.x) * y - (a.y - from.y) * x) / across;
    const double part = ((a.x - from.x) * motion.y - (a.y - from.y) * motion.x) / across;
    return time >= 0 && part >= 0 && part <= 1 ? time : 2;
}

/* The first time at which a corner of either meets an edge of the other; 0 if they overlap now. */
static double contact_time(const solid *shape, tl_box box, tl_point motion) {
    const tl_point corners[4] = {
        {box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}};
    const tl_point back = {-motion.x, -motion.y};
    double time = winding_at(shape, corners[0]) ? 0 : 2;
    for (uint32_t i = 0, j = shape->count - 1; i < shape->count; j = i++) {
        const tl_point a = shape->points[j], b = shape->points[i];
        if (a.x > box.left && a.x < box.right && a.y > box.top && a.y < box.bottom)
            return 0;
        for (int k = 0; k < 4; k++) {
            const tl_point c = corners[k], d = corners[(k + 1) % 4];
            if (crossing_time(c, (tl_point){d.x - c.x, d.y - c.y}, a, b) <= 1)
                return 0;
            time = fmin(time, fmin(crossing_time(c, motion, a, b), crossing_time(a, back, c, d)));
        }
    }
    return time;
}

static tl_box grown(tl_box box, double by) {
    return (tl_box){box.left - by, box.top - by, box.right + by, box.bottom + by};
}

/* Over the solids that are not one-way, or over those of one cell. */
static double first_contact(const solids *truth, tl_box box, tl_point motion, const tl_cell *cell) {
    const tl_box swept = {box.left + fmin(motion.x, 0), box.top + fmin(motion.y, 0),
                          box.right + fmax(motion.x, 0), box.bottom + fmax(motion.y, 0)};
    double time = 2;
    for (const solid *shape = truth->items; shape < truth->items + truth->count; shape++)
        if (shape->stuff != SOLID_LEDGE &&
            (!cell || (cell->x == shape->cell.x && cell->y == shape->cell.y)) &&
            shape->bounds.left <= swept.right && swept.left <= shape->bounds.right &&
            shape->bounds.top <= swept.bottom && swept.top <= shape->bounds.bottom)
            time = fmin(time, contact_time(shape, box, motion));
    return time;
}

static const tl_filter no_ledges = {.skip_one_way = true};
static const double slop =
    0.08; /* above what touching and rounding come to, at the largest scale */

/* A ray cannot shrink. It is late if it has got well into what it truly meets first. */
static void check_ray_is_not_late(const solids *truth, tl_box box, tl_point motion, double time) {
    const double contact = first_contact(truth, box, motion, NULL);
    for (int step = 0; step < 6; step++) {
        const double later = contact + slop * (2 << step) / hypot(motion.x, motion.y);
        const tl_point point = {box.left + motion.x * later, box.top + motion.y * later};
        if (stuff_at(truth, point) & ~(uint32_t)SOLID_LEDGE && !is_near_an_edge(truth, point, slop))
            assert_true(time <= later);
    }
}

static bool check_sweep(const tl_colliders *colliders, const solids *truth, tl_box box,
                        tl_point motion) {
    const tl_hit hit = tl_sweep_box(colliders, box, motion, &no_ledges);
    const bool is_ray = box.left == box.right;
    assert_true(hit.time >= fmin(1, first_contact(truth, grown(box, slop), motion, NULL)));
    if (is_ray)
        check_ray_is_not_late(truth, box, motion, hit.time);
    else
        assert_true(hit.time <= first_contact(truth, grown(box, -slop), motion, NULL));
    if (!hit.layer)
        return false;
    assert_true(first_contact(truth, grown(box, slop), motion, &hit.cell) <= hit.time);
    assert_near(hypot(hit.normal.x, hit.normal.y), 1, 1e-9);
    assert_near(hit.position.x, (box.left + box.right) / 2 + motion.x * hit.time, 1e-9);
    assert_true(hit.time == 0 || hit.normal.x * motion.x + hit.normal.y * motion.y < 0);
    return hit.time > 0;
}

static void check_overlap(const tl_colliders *colliders, const solids *truth, tl_box box) {
    const tl_point still = {0, 0};
    tl_hit hits[64];
    const uint32_t count = tl_overlap_box(colliders, box, &no_ledges, hits, 64);
    assert_in_range(count, 0, 64);
    assert_int_equal(tl_overlap_box(colliders, box, &no_ledges, NULL, 0), count);
    for (uint32_t i = 0; i < count; i++)
        assert_true(first_contact(truth, grown(box, slop), still, &hits[i].cell) == 0);
    for (solid *shape = truth->items; shape < truth->items + truth->count; shape++) {
        if (first_contact(&(solids){shape, 1}, grown(box, -slop), still, NULL) > 0)
            continue;
        uint32_t named = 0;
        for (uint32_t i = 0; i < count; i++)
            named += hits[i].cell.x == shape->cell.x && hits[i].cell.y == shape->cell.y;
        assert_int_equal(named, 1);
    }
}

static void queries_agree_with_brute_force(void **state) {
    (void)state;
    uint64_t seed = first_seed();
    const tl_placement placed = {
        .x = -90, .y = 33, .scale_x = 1.5, .scale_y = 0.75, .rotation = 25, .y_up = true};
    for (int i = 0; i < GRIDS * 2; i++) {
        tl_level *level =
            compile_text(random_map(&seed, grids[i / 2], i / 2 == ODD_DIAMONDS ? 0 : 2, COLLIDES));
        tl_colliders *colliders = tl_colliders_create(level, NULL);
        assert_true(tl_fill(level, 1, (tl_rect){0, -5, 30, 10}, 0));
        if (i % 2) {
            tl_place(level, &placed);
            assert_true(tl_set_layer_offset(level, 1, (tl_point){7, -2.5}));
        }
        solids truth = solids_of_tiles(level);
        int stopped = 0;
        for (int j = 0; j < 400; j++) {
            const tl_point from = random_point(&seed, level), to = random_point(&seed, level);
            const double width = j % 2 ? random_between(&seed, 1, 20) : 0;
            const double height = j % 2 ? random_between(&seed, 1, 20) : 0, part = j % 3 ? 1 : 0.05;
            const tl_box box = {from.x, from.y, from.x + width, from.y + height};
            stopped += check_sweep(colliders, &truth, box,
                                   (tl_point){(to.x - from.x) * part, (to.y - from.y) * part});
            if (j % 2)
                check_overlap(colliders, &truth, box);
        }
        assert_true(stopped > 40);
        free_solids(&truth);
        tl_colliders_destroy(colliders);
        tl_close(level);
    }
}

/* ---- Objects ---- */

static const char *random_object(uint64_t *seed, int id) {
    const uint32_t kind = random_below(seed, 5), corners = 3 + random_below(seed, 14);
    const uint32_t x = random_below(seed, 300), y = random_below(seed, 300);
    const uint32_t turn = random_below(seed, 2) ? random_below(seed, 360) : 0;
    const char *detail = kind == 0 ? "<ellipse/>" : "", *points = "";
    for (uint32_t i = 0; kind > 2 && i < corners; i++) {
        /* One kind is a star; the other is a scribble that crosses itself. */
        const double angle = kind == 3 ? 2 * M_PI * i / corners : random_between(seed, 0, 2 * M_PI);
        const double radius = random_between(seed, 8, 50);
        points = text("%s %.0f,%.0f", points, radius * cos(angle), radius * sin(angle));
    }
    const uint32_t width = 8 + random_below(seed, 20), height = 8 + random_below(seed, 60);
    return text("<object id='%d' x='%u' y='%u' width='%u' height='%u' rotation='%u'>%s</object>",
                id, x, y, width, height, turn,
                *points ? text("<polygon points='%s'/>", points + 1) : detail);
}

static void objects_cover_what_is_solid(void **state) {
    (void)state;
    enum { OBJECTS = 40 };
    uint64_t seed = first_seed();
    for (int i = 0; i < 6; i++) {
        const char *objects = "";
        for (int id = 1; id <= OBJECTS; id++)
            objects = text("%s%s", objects, random_object(&seed, id));
        tl_level *level = compile_text(solid_map(
            grids[i % 2 ? 2 : 0],
            text("<objectgroup id='1' offsetx='3'><properties>%s</properties>%s</objectgroup>",
                 COLLIDES, objects)));
        tl_colliders *colliders = tl_colliders_create(level, NULL);
        tl_point points[OBJECTS][16];
        solid shapes[OBJECTS];
        for (uint32_t j = 0; j < OBJECTS; j++) {
            const tl_object object = tl_object_with_id(level, j + 1);
            shapes[j] = (solid){.points = points[j],
                                .count = tl_object_outline(&object, TL_WORLD, 16, points[j], 16),
                                .stuff = SOLID_ROCK,
                                .bounds = tl_object_bounds(&object, TL_WORLD)};
        }
        const solids truth = {shapes, OBJECTS};
        solids pieces = solids_of_walk(
            tl_walk_colliders(colliders, 1, TL_COLLIDER_BOX | TL_COLLIDER_POLYGON, NULL));
        solids outlines =
            solids_of_walk(tl_walk_colliders(colliders, 1, TL_COLLIDER_OUTLINE, NULL));
        check_convex(&pieces);
        check_no_inner_edges(&outlines, &pieces);
        for (int j = 0; j < 3000; j++) {
            const tl_point point = random_point(&seed, level);
            if (is_near_an_edge(&pieces, point, 0.3) || is_near_an_edge(&truth, point, 1.2))
                continue;
            const tl_hit hit = tl_solid_at(colliders, point, NULL);
            const uint32_t stuff = stuff_at(&pieces, point);
            assert_int_equal(stuff, stuff_at(&truth, point));
            assert_int_equal(stuff_within(&outlines, point), stuff);
            assert_int_equal(hit.layer, stuff);
            assert_true(!hit.layer || winding_at(&shapes[hit.object - 1], point));
        }
        free_solids(&pieces);
        free_solids(&outlines);
        tl_colliders_destroy(colliders);
        tl_close(level);
    }
}

/* ---- Failure ---- */

typedef struct heap {
    long calls, fail_at, live;
} heap;

static void *resize_in_heap(void *user, void *memory, size_t size) {
    heap *counts = user;
    if (size && ++counts->calls == counts->fail_at)
        return NULL;
    counts->live += !memory - !size;
    if (size)
        return realloc(memory, size);
    free(memory);
    return NULL;
}

static const char *mixed_map(uint64_t *seed, const char *grid) {
    uint32_t gids[8 * 6];
    const char *objects = "<object id='9' gid='17' x='9' y='70' width='48' height='40'/>"
                          "<object id='8' x='5' y='5'><polyline points='0,0 30,9 60,0'/></object>";
    for (size_t i = 0; i < sizeof gids / sizeof gids[0]; i++)
        gids[i] = random_gid(seed, 2);
    for (int id = 1; id <= 5; id++)
        objects = text("%s%s", objects, random_object(seed, id));
    return solid_map(grid, text("%s<objectgroup id='2'><properties>" COLLIDES
                                "</properties>%s</objectgroup>",
                                solid_layer(BOTH_USES, (tl_rect){28, -3, 8, 6}, gids), objects));
}

/* Repeats each call that fails, and gives a hash of where it ends up. */
static uint64_t play_with_heap(tl_level *level, heap *counts, long fail_at) {
    tl_error error = {TL_ERROR_MEMORY, ""};
    tl_collider_walk joined;
    tl_colliders *colliders;
    tl_rebuilt rebuilt;
    counts->calls = 0;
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
    assert_int_equal(rebuilt.regions[--rebuilt.count].layer, 2);
    follow_rebuilt(&copy, colliders, &rebuilt);
    while (!tl_set_collision(colliders, 1, TL_ONE_WAY | TL_OCCLUDE, &error)) {
    }
    while (!tl_colliders_update(colliders, NULL, &error)) {
    }
    while (!tl_join_colliders(colliders, 1, EVERY_KIND, NULL, &joined, &error)) {
    }
    assert_int_equal(error.status, TL_ERROR_MEMORY);

    const long calls = counts->calls;
    const uint64_t hash = hash_of_walk(joined) + hash_of_all(colliders);
    tl_slide_box(colliders, (tl_box){400, -60, 410, -50}, (tl_point){90, 90}, NULL);
    assert_true(tl_colliders_update(colliders, NULL, NULL));
    assert_int_equal(counts->calls, calls);
    tl_colliders_destroy(colliders);
    return hash;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    uint64_t seed = first_seed(), wanted = 0;
    put_text("mixed.tmx", mixed_map(&seed, SQUARE_GRID));
    assert_int_equal(run("tiledc mixed.tmx -o mixed.bin").status, 0);
    for (long fail_at = 0, calls = 0; fail_at <= calls; fail_at++) {
        heap counts = {0};
        tl_file *file = tl_file_open(
            &(tl_file_desc){.path = scratch("mixed.bin"), .allocator = {resize_in_heap, &counts}},
            NULL);
        tl_level *level = tl_level_open(file, NULL, NULL);
        assert_true(tl_set_gid(level, 1, 29, 0, GID_TREE));
        const uint64_t hash = play_with_heap(level, &counts, fail_at);
        if (fail_at == 0) {
            wanted = hash;
            calls = counts.calls;
        }
        assert_int_equal(hash, wanted);
        tl_close(level);
        tl_file_close(file);
        assert_int_equal(counts.live, 0);
    }
}

static void use_damaged_level(tl_level *level) {
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    const tl_box box = {440, -30, 470, 10};
    tl_collider_walk walk;
    uint16_t rows[16] = {0};
    if (!colliders)
        return;
    tl_set_gid(level, 1, 29, 1, GID_SLOPE);
    tl_set_object_visible(level, 3, false);
    tl_set_collision(colliders, 1, tl_gid_at(level, 1, 30, 0) % 16, NULL);
    tl_colliders_update(colliders, NULL, NULL);
    tl_overlap_box(colliders, grown(box, 500), NULL, NULL, 0);
    assert_in_range(tl_slide_box(colliders, box, (tl_point){-400, 90}, NULL).count, 0, 4);
    tl_cast_ray(colliders, (tl_point){-1e5, 3}, (tl_point){1e5, 9}, NULL);
    tl_i_blocked_cells(level, NULL, 1, 0, rows);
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
    const struct CMUnitTest tests[] = {cmocka_unit_test(colliders_cover_what_is_solid),
                                       cmocka_unit_test(edits_give_what_a_compile_would),
                                       cmocka_unit_test(queries_agree_with_brute_force),
                                       cmocka_unit_test(objects_cover_what_is_solid),
                                       cmocka_unit_test(any_allocation_may_fail),
                                       cmocka_unit_test(damaged_files_are_safe)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
