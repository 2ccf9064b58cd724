/* Edits, snapshots and saves on a small and a large map. Their cost should follow the change. */
#include "bench/bench.h"
#include "tiledc/edit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH = 1000, TILES = 64, ROLLBACK = 8 };

typedef struct workload {
    tl_level *level;
    int32_t side;
    uint64_t seed;
    uint32_t *gids; /* the map as a plain array */
    uint32_t *copy;
    tl_snapshot frames[ROLLBACK];
    void *save;
    size_t save_size;
} workload;

static size_t cell_count(const workload *work) {
    return (size_t)work->side * (size_t)work->side;
}

static workload open_workload(int32_t side) {
    workload work = {.side = side, .seed = 1};
    work.gids = malloc(cell_count(&work) * sizeof *work.gids);
    work.copy = malloc(cell_count(&work) * sizeof *work.gids);
    FILE *map = fopen(scratch("map.tmx"), "w");
    assert_non_null(map);
    fprintf(map,
            "<map orientation='orthogonal' width='%d' height='%d' tilewidth='16' tileheight='16'>"
            "<tileset firstgid='1' name='tiles' tilewidth='16' tileheight='16'>"
            "<image source='tiles.png'/></tileset>"
            "<layer id='1' name='ground' width='%d' height='%d'><data encoding='csv'>",
            side, side, side, side);
    for (size_t i = 0; i < cell_count(&work); i++) {
        work.gids[i] = 1 + random_below(&work.seed, 4);
        putc(i ? ',' : ' ', map);
        putc('0' + (int)work.gids[i], map);
    }
    fputs("</data></layer></map>", map);
    assert_int_equal(fclose(map), 0);
    work.level = compile("map.tmx");
    return work;
}

/* A player digs within one screen, in the middle of the map. */
static void dig(workload *work, int count) {
    for (int i = 0; i < count; i++) {
        const int32_t x = work->side / 2 - 32 + (int32_t)random_below(&work->seed, 64);
        const int32_t y = work->side / 2 - 32 + (int32_t)random_below(&work->seed, 64);
        tl_set_gid(work->level, 1, x, y, random_below(&work->seed, TILES));
    }
}

static void set_cells(void *work) {
    dig(work, BATCH);
}

static void roll_back(void *argument) {
    workload *work = argument;
    tl_restore_snapshot(work->level, work->frames[0]);
    for (int frame = 0; frame < ROLLBACK; frame++) {
        tl_drop_snapshot(work->level, work->frames[frame]);
        work->frames[frame] = tl_take_snapshot(work->level);
        dig(work, 1);
    }
}

/* The least that rolling back a plain array takes, if it is copied whole. */
static void copy_array(void *argument) {
    workload *work = argument;
    for (int frame = 0; frame <= ROLLBACK; frame++)
        memcpy(frame ? work->copy : work->gids, frame ? work->gids : work->copy,
               cell_count(work) * sizeof *work->gids);
}

static void save(void *argument) {
    workload *work = argument;
    tl_save_edits(work->level, work->save, work->save_size);
}

static void load(void *argument) {
    workload *work = argument;
    assert_true(tl_load_edits(work->level, work->save, work->save_size, NULL, NULL));
}

static void measure_save(workload *work, const char *what) {
    work->save_size = tl_save_edits(work->level, NULL, 0);
    work->save = malloc(work->save_size);
    bench_row(text("save %s (%zu bytes)", what, work->save_size), bench_time(save, work, 0.1), NULL,
              0);
    bench_row(text("load %s", what), bench_time(load, work, 0.1), NULL, 0);
    free(work->save);
}

static tl_level *make_level(const workload *work) {
    tl_level *level = tl_level_create(tl_file_of(work->level), &(tl_level_desc){0}, NULL);
    assert_int_equal(tl_add_layer(level, "made", false), 1);
    return level;
}

static void fill_from_array(void *argument) {
    const workload *work = argument;
    tl_level *level = make_level(work);
    assert_true(tl_set_gids(level, 1, (tl_rect){0, 0, work->side, work->side}, work->gids));
    tl_close(level);
}

/* Every chunk of the second half goes before all those of the first. */
static void fill_upper_half_last(void *argument) {
    const workload *work = argument;
    tl_level *level = make_level(work);
    for (int32_t y = work->side / 2; y >= 0; y -= work->side / 2)
        assert_true(tl_set_gids(level, 1, (tl_rect){0, y, work->side, work->side / 2}, work->gids));
    tl_close(level);
}

/* As generators of side-on worlds do. It is the order that suits chunks least. */
static void fill_by_columns(void *argument) {
    const workload *work = argument;
    tl_level *level = make_level(work);
    const uint32_t *gid = work->gids;
    for (int32_t x = 0; x < work->side; x++)
        for (int32_t y = 0; y < work->side; y++)
            tl_set_gid(level, 1, x, y, *gid++);
    tl_close(level);
}

/* Each snapshot has one edit. The step orders the drops: 1 is oldest first, -1 newest first. */
static void measure_drops(const workload *work, int count, int step, const char *order) {
    tl_level *level = tl_level_open(tl_file_of(work->level), NULL, NULL);
    tl_snapshot *taken = calloc((size_t)count, sizeof *taken);
    uint64_t seed = 1;
    for (int i = 0; i < count; i++) {
        taken[i] = tl_take_snapshot(level);
        tl_set_gid(level, 1, (int32_t)random_below(&seed, (uint32_t)work->side),
                   (int32_t)random_below(&seed, (uint32_t)work->side), 0);
    }
    const double start = bench_now();
    for (int i = 1; i <= count; i++)
        tl_drop_snapshot(level, taken[i * (count + step) % count]);
    bench_row(text("drop %d snapshots %s, for each", count, order), (bench_now() - start) / count,
              NULL, 0);
    free(taken);
    tl_close(level);
}

static void measure_side(int32_t side) {
    workload work = open_workload(side);
    memcpy(work.copy, work.gids, cell_count(&work) * sizeof *work.gids);
    bench_heading(text("Edits on a map of %d by %d cells", side, side));
    bench_row("set a cell", bench_time(set_cells, &work, 0.1) / BATCH, NULL, 0);
    measure_save(&work, "4,096 changed cells");
    const double seconds = bench_time(roll_back, &work, 0.1);
    bench_row("roll back 8 frames, and replay each with a snapshot and an edit", seconds,
              "copying an array", bench_time(copy_array, &work, 0.1));
    for (int count = 1000; count <= 10000; count *= 10) {
        measure_drops(&work, count, 1, "oldest first");
        measure_drops(&work, count, -1, "newest first");
        measure_drops(&work, count, 7919, "shuffled");
    }
    const double cells = (double)cell_count(&work);
    bench_row("make a level from an array, for each cell",
              bench_time(fill_from_array, &work, 0.1) / cells, NULL, 0);
    bench_row("make its lower half and then its upper, for each cell",
              bench_time(fill_upper_half_last, &work, 0.1) / cells, NULL, 0);
    const double start = bench_now();
    fill_by_columns(&work);
    bench_row("make it a cell at a time, by columns, for each cell", (bench_now() - start) / cells,
              NULL, 0);
    tl_close(work.level);
    free(work.gids);
    free(work.copy);
}

int main(void) {
    put_sheet("tiles.png", 16, 16, 8, TILES / 8);
    measure_side(64);
    measure_side(4096);
    return 0;
}
