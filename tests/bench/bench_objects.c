/* Finding and moving objects, beside Box2D's b2DynamicTree on the same boxes.
 *
 * Objects are 8 to 48 pixels a side, with one to every 64 by 64 pixels; a dozen are an eighth to
 * half as wide as the world. Clustered, they crowd into a tenth of it. Box2D only lists candidates
 * by their enlarged boxes, while ours are tested exactly and sorted, and each move goes to the
 * change feed. Times are the processor's, and the best of several rounds in which the two sides
 * take turns. */
#include "bench/bench.h"
#include "bench/box_tree.h"
#include "support/editing.h"
#include "tiledc/draw.h"
#include "tiledc/objects.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { QUERIES = 20000, ROUNDS = 5, LARGE_OBJECTS = 12, PER_CLUSTER = 250, LEAST_MOVES = 100000 };

typedef struct world {
    uint32_t count;
    bool clustered;
    double side;
    uint64_t seed;
    tl_box *boxes; /* the one at i has the id i + 1 */
    tl_point *steps;
    tl_point places[QUERIES];
    uint32_t *found;
    ledger account;
    tl_level *level;
    box_tree *tree;
} world;

static double processor_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static tl_point random_place(world *all) {
    if (!all->clustered)
        return (tl_point){random_between(&all->seed, 0, all->side),
                          random_between(&all->seed, 0, all->side)};
    uint64_t cluster = 77 + random_below(&all->seed, all->count / PER_CLUSTER + 1);
    const double x = random_between(&cluster, 0, all->side),
                 y = random_between(&cluster, 0, all->side);
    const double radius = 180 * sqrt(random_between(&all->seed, 0, 1));
    const double angle = random_between(&all->seed, 0, 2 * M_PI);
    return (tl_point){x + radius * cos(angle), y + radius * sin(angle)};
}

static tl_box box_at(tl_point corner, double width, double height) {
    return (tl_box){corner.x, corner.y, corner.x + width, corner.y + height};
}

static world *make_world(uint32_t count, bool clustered, bool tiles) {
    world *all = calloc(1, sizeof *all);
    *all = (world){.count = count, .clustered = clustered, .side = 64 * sqrt(count), .seed = count};
    all->boxes = calloc(count, sizeof *all->boxes);
    all->steps = calloc(count, sizeof *all->steps);
    all->found = calloc(count, sizeof *all->found);
    char *map = NULL;
    size_t size;
    FILE *out = open_memstream(&map, &size);
    put_sheet("tiles.png", 16, 16, 1, 1);
    fputs("<map orientation='orthogonal' width='9' height='9' tilewidth='16' tileheight='16'>"
          "<tileset firstgid='1' name='tiles' tilewidth='16' tileheight='16'>"
          "<image source='tiles.png'/></tileset><objectgroup>",
          out);
    for (uint32_t i = 0; i < count; i++) {
        const bool large = !tiles && i % (count / LARGE_OBJECTS) == 1;
        const double least = large ? all->side / 8 : 8, most = large ? all->side / 2 : 48;
        const tl_point at = random_place(all);
        const double width = floor(random_between(&all->seed, least, most));
        const double height = floor(random_between(&all->seed, least, most));
        all->boxes[i] = box_at(at, width, height);
        all->steps[i].x = random_between(&all->seed, -3, 3);
        all->steps[i].y = random_between(&all->seed, -3, 3);
        fprintf(out, "<object id='%u' x='%.3f' y='%.3f' width='%.0f' height='%.0f'%s/>", i + 1,
                at.x, at.y, width, height, tiles ? " gid='1'" : "");
    }
    fputs("</objectgroup></map>", out);
    fclose(out);
    for (uint32_t i = 0; i < QUERIES; i++)
        all->places[i] = random_place(all);
    tl_file *file = open_with_ledger(map, &all->account);
    all->level = tl_level_open(file, NULL, NULL);
    all->tree = box_tree_create(all->boxes, count);
    tl_file_close(file);
    free(map);
    return all;
}

static void free_world(world *all) {
    tl_close(all->level);
    box_tree_destroy(all->tree);
    free(all->boxes);
    free(all->steps);
    free(all->found);
    free(all);
}

/* ---- Queries ---- */

typedef enum query_kind { BY_BOX, BY_CIRCLE, BY_NEARNESS, BY_BOX2D } query_kind;

static double time_queries(const world *all, query_kind kind, double size, uint64_t *found) {
    const double start = processor_seconds();
    *found = 0;
    for (uint32_t i = 0; i < QUERIES; i++) {
        const tl_point at = all->places[i];
        const tl_box box = {at.x - size / 2, at.y - size / 2, at.x + size / 2, at.y + size / 2};
        if (kind == BY_BOX)
            *found += tl_objects_in_box(all->level, box, NULL, all->found, all->count);
        else if (kind == BY_CIRCLE)
            *found += tl_objects_in_circle(all->level, at, size / 2, NULL, all->found, all->count);
        else if (kind == BY_NEARNESS)
            *found += tl_nearest_object(all->level, at, HUGE_VAL, NULL).id != 0;
        else
            *found += box_tree_query(all->tree, &box, all->found);
    }
    return (processor_seconds() - start) / QUERIES;
}

/* For a circle Box2D gets the box around it. It has no search for the nearest. */
static void measure_queries(const world *all, const char *what, query_kind kind, double size) {
    double ours = HUGE_VAL, theirs = HUGE_VAL;
    uint64_t found = 0, candidates = 0;
    for (int round = 0; round < ROUNDS; round++) {
        ours = fmin(ours, time_queries(all, kind, size, &found));
        if (kind != BY_NEARNESS)
            theirs = fmin(theirs, time_queries(all, BY_BOX2D, size, &candidates));
    }
    assert_true(found > 0 && (kind == BY_NEARNESS || found <= candidates));
    bench_row(text("%s (%.1f found)", what, (double)found / QUERIES), ours,
              kind == BY_NEARNESS ? NULL : box_tree_name(), theirs);
}

/* ---- Moves ---- */

static void step_boxes(world *all, bool jumping) {
    for (uint32_t i = 0; i < all->count; i++) {
        tl_box *box = &all->boxes[i];
        const tl_point step = all->steps[i];
        const tl_point to =
            jumping ? random_place(all) : (tl_point){box->left + step.x, box->top + step.y};
        *box = box_at(to, box->right - box->left, box->bottom - box->top);
    }
}

static double time_our_moves(const world *all) {
    const double start = processor_seconds();
    for (uint32_t i = 0; i < all->count; i++)
        tl_move_object(all->level, i + 1, (tl_point){all->boxes[i].left, all->boxes[i].top});
    return processor_seconds() - start;
}

static double time_their_moves(const world *all, bool jumping) {
    const double start = processor_seconds();
    for (uint32_t i = 0; i < all->count; i++)
        box_tree_move(all->tree, i, &all->boxes[i], jumping ? (tl_point){0, 0} : all->steps[i]);
    return processor_seconds() - start;
}

/* A round of steps spans enough frames for Box2D's enlarged boxes to be left, and then turns back.
 */
static void measure_moves(world *all, const char *what, bool jumping) {
    const uint32_t least_frames = jumping ? 1 : 12, wanted = LEAST_MOVES / all->count;
    const uint32_t frames = wanted > least_frames ? wanted : least_frames;
    double ours = HUGE_VAL, theirs = HUGE_VAL;
    for (int round = 0; round < 4; round++) {
        double our_sum = 0, their_sum = 0;
        for (uint32_t frame = 0; frame < frames; frame++) {
            step_boxes(all, jumping);
            our_sum += time_our_moves(all);
            their_sum += time_their_moves(all, jumping);
        }
        ours = fmin(ours, our_sum / frames / all->count);
        theirs = fmin(theirs, their_sum / frames / all->count);
        for (uint32_t i = 0; i < all->count; i++)
            all->steps[i] = (tl_point){-all->steps[i].x, -all->steps[i].y};
    }
    bench_row(what, ours, box_tree_name(), theirs);
}

static void measure_world(uint32_t count, bool clustered) {
    world *all = make_world(count, clustered, false);
    bench_heading(text("%u objects, %s", count, clustered ? "clustered" : "scattered"));
    measure_queries(all, "At a point", BY_BOX, 0);
    measure_queries(all, "In a box of 64 pixels", BY_BOX, 64);
    measure_queries(all, "In a circle of 64 pixels", BY_CIRCLE, 64);
    measure_queries(all, "The nearest", BY_NEARNESS, 0);
    measure_moves(all, "Move by up to 3 pixels each way", false);
    measure_queries(all, "In a box, after all have moved", BY_BOX, 64);
    measure_moves(all, "Move to anywhere", true);
    free_world(all);
}

/* ---- Costs that must not grow ---- */

static void measure_one_object(uint32_t count) {
    enum { CHANGES = 1000000 };
    world *all = make_world(count, false, false);
    double start = processor_seconds();
    for (uint32_t i = 0; i < CHANGES; i++)
        tl_move_object(all->level, count / 2, all->places[i % QUERIES]);
    bench_row(text("Move one of %u", count), (processor_seconds() - start) / CHANGES, NULL, 0);
    start = processor_seconds();
    for (uint32_t i = 0; i < CHANGES; i++)
        tl_set_object_visible(all->level, count / 2, i % 2);
    bench_row(text("Hide or show one of %u", count), (processor_seconds() - start) / CHANGES, NULL,
              0);
    start = processor_seconds();
    for (uint32_t i = 0; i < CHANGES / 10; i++)
        tl_remove_object(all->level, tl_spawn_object(all->level, &(tl_object_desc){.copy_of = 1}));
    bench_row(text("Spawn and remove one among %u", count),
              (processor_seconds() - start) / CHANGES * 10, NULL, 0);
    free_world(all);
}

static void count_quad(const tl_quad *quad, void *count) {
    (void)quad;
    ++*(size_t *)count;
}

static void measure_frame(void) {
    enum { WARM_FRAMES = 20, FRAMES = 40, KEPT = 8 };
    world *all = make_world(10000, false, true);
    const tl_view view = tl_make_view(all->side / 2, all->side / 2, 1920, 1080, 1);
    tl_snapshot kept[KEPT] = {0};
    size_t requests = 0, quads = 0;
    double start = 0;
    for (uint32_t frame = 0; frame < WARM_FRAMES + FRAMES; frame++) {
        if (frame == WARM_FRAMES) {
            requests = all->account.requests;
            start = processor_seconds();
            quads = 0;
        }
        step_boxes(all, false);
        time_our_moves(all);
        tl_drop_snapshot(all->level, kept[frame % KEPT]);
        kept[frame % KEPT] = tl_take_snapshot(all->level);
        tl_draw(all->level, &view, count_quad, &quads);
    }
    bench_row(text("Move 10,000, take a snapshot and list %zu quads", quads / FRAMES),
              (processor_seconds() - start) / FRAMES, NULL, 0);
    bench_figure("Allocations in those frames", "%zu", all->account.requests - requests);
    free_world(all);
}

int main(void) {
    for (uint32_t count = 1000; count <= 100000; count *= 100) {
        measure_world(count, false);
        measure_world(count, true);
    }
    bench_heading("One object, and a whole frame");
    measure_one_object(100);
    measure_one_object(100000);
    measure_frame();
    return 0;
}
