/* Opening a level, and the queries of tiledc/level.h. */
#include "bench/bench.h"
#include "bench/maps.h"
#include "bench/peers.h"

#include "tiledc/draw.h"

#include <stdlib.h>

enum { OBJECTS = 50000, NAMES = 1024 };

static volatile uint32_t kept; /* so that no call is optimised away */
static uint64_t seed = 1;
static const char *names[NAMES];

static void open_and_read(void *path) {
    tl_level *level = tl_open(path, NULL);
    kept = tl_gid_at(level, 1, 20, 20);
    tl_close(level);
}

static void open_only(void *path) {
    tl_close(tl_open(path, NULL));
}

static void open_bytes(void *desc) {
    tl_file *file = tl_file_open(desc, NULL);
    tl_level *level = tl_level_open(file, NULL, NULL);
    kept = tl_gid_at(level, 1, 20, 20);
    tl_close(level);
    tl_file_close(file);
}

static void *count_bytes(void *total, void *memory, size_t size) {
    *(size_t *)total += size;
    if (size)
        return realloc(memory, size);
    free(memory);
    return NULL;
}

static size_t heap_after_opening(const char *path) {
    size_t total = 0;
    tl_file *file =
        tl_file_open(&(tl_file_desc){.path = path, .allocator = {count_bytes, &total}}, NULL);
    tl_close(tl_level_open(file, NULL, NULL));
    tl_file_close(file);
    return total;
}

/* Against whichever form of the map a peer loads soonest. */
static void time_opening(int side) {
    peer_time best = {0};
    for (cell_form form = CELLS_CSV; form <= CELLS_ZSTD; form++) {
        const peer_time peer = fastest_peer(write_cell_map(side, side, form));
        if (peer.name && (!best.name || peer.seconds < best.seconds))
            best = peer;
    }
    tl_close(compile(write_cell_map(side, side, CELLS_ZSTD)));
    const char *path = scratch("compiled.bin");
    bench_row(text("%d×%d×4 (heap %zu bytes)", side, side, heap_after_opening(path)),
              bench_time(open_and_read, (void *)path, 0.5), best.name, best.seconds);
    bench_row("The same without reading a cell", bench_time(open_only, (void *)path, 0.5), NULL, 0);
    tl_file_desc desc = {0};
    desc.bytes = get_bytes("compiled.bin", &desc.size);
    bench_row("The same from the caller's memory", bench_time(open_bytes, &desc, 0.5), NULL, 0);
}

static int32_t any_coordinate(void) {
    return (int32_t)random_below(&seed, 1024);
}

static void read_any_cell(void *level) {
    const int32_t x = any_coordinate();
    kept = tl_gid_at(level, 1, x, any_coordinate());
}

static void walk_a_layer(void *level) {
    tl_walk walk = tl_walk_cells(level, 1, tl_layer_get(level, 1).cells);
    while (tl_next_cell(&walk))
        kept = walk.id;
}

static void find_a_tile(void *level) {
    kept = tl_tile_of(level, 1 + random_below(&seed, 256)).id;
}

static void pick_a_cell(void *level) {
    const tl_view view = {.width = 1024, .height = 1024, .zoom = 2, .rotation = 10};
    kept = (uint32_t)tl_pick(level, &view, 1, (tl_point){any_coordinate(), 5}).x;
}

static void find_by_id(void *level) {
    kept = tl_object_with_id(level, 1 + random_below(&seed, OBJECTS)).id;
}

static void read_a_property(void *level) {
    const tl_object object = tl_object_named(level, names[random_below(&seed, NAMES)]);
    kept = (uint32_t)tl_prop_int(object.props, "hp", 0);
}

static void list_a_class(void *level) {
    const tl_objects list = tl_objects_of_class(level, "kind 7");
    for (uint32_t i = 0; i < list.count; i++)
        kept = tl_object_at(&list, i).id;
}

static void count_quad(const tl_quad *quad, void *user) {
    (void)user;
    kept = quad->block;
}

static void list_a_view(void *level) {
    tl_view view = {.x = 1000 + 14 * any_coordinate(), .width = 1920, .height = 1080};
    view.y = 1000 + 14 * any_coordinate();
    tl_draw(level, &view, count_quad, NULL);
}

static void row(const char *what, bench_fn *work, tl_level *level) {
    bench_row(what, bench_time(work, level, 0.2), NULL, 0);
}

int main(void) {
    bench_heading("Open, read a cell and close, against the fastest peer's load");
    time_opening(32);
    time_opening(1024);

    bench_heading("Queries");
    tl_level *level = tl_open(scratch("compiled.bin"), NULL);
    row("Any cell of 1024×1024", read_any_cell, level);
    row("Walk a million cells", walk_a_layer, level);
    row("A gid's tile", find_a_tile, level);
    row("The cell under the pointer", pick_a_cell, level);
    row("The draw list of 1920×1080, four layers", list_a_view, level);
    tl_close(level);

    level = compile(write_object_map(OBJECTS, false));
    for (size_t i = 0; i < NAMES; i++)
        names[i] = text("thing %u", 1 + random_below(&seed, OBJECTS));
    row("One of 50,000 objects by id", find_by_id, level);
    row("By name, and a property of it", read_a_property, level);
    row("Every object of a class of about 1,250", list_a_class, level);
    row("The draw list of 1920×1080 among them", list_a_view, level);
    tl_close(level);
    return 0;
}
