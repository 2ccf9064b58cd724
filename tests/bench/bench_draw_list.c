/* How the draw list's time grows with the number of scattered chunks in view. */
#include "bench/bench.h"

#include "tiledc/draw.h"

#include <stdio.h>

/* One cell in each chunk, and each chunk in a row of its own. */
static tl_level *scatter_chunks(const char *orientation, int count) {
    uint64_t seed = 1;
    FILE *map = fopen(scratch("map.tmx"), "w");
    assert_non_null(map);
    fprintf(map,
            "<map orientation='%s' width='9' height='9' tilewidth='16' tileheight='8' infinite='1'>"
            "<tileset firstgid='1' tilewidth='16' tileheight='8'><image source='set.png'/>"
            "</tileset><layer><data encoding='csv'>",
            orientation);
    for (int i = 0; i < count; i++)
        fprintf(map, "<chunk x='%u' y='%d' width='1' height='1'>1</chunk>",
                random_below(&seed, 1000000), i * 160);
    fputs("</data></layer></map>", map);
    assert_int_equal(fclose(map), 0);
    return compile("map.tmx");
}

static void ignore_quad(const tl_quad *quad, void *user) {
    (void)quad;
    (void)user;
}

static void list_everything(void *level) {
    tl_draw(level, &(tl_view){.width = 1000, .height = 1000, .zoom = 1e-6}, ignore_quad, NULL);
}

static double time_chunks(const char *orientation, int count) {
    tl_level *level = scatter_chunks(orientation, count);
    const double seconds = bench_time(list_everything, level, 0.2);
    tl_close(level);
    return seconds;
}

int main(void) {
    put_sheet("set.png", 16, 8, 1, 1);
    bench_heading("The draw list of scattered chunks, all in view");
    for (int count = 400; count <= 40000; count *= 10)
        bench_row(text("%d isometric chunks", count), time_chunks("isometric", count), "orthogonal",
                  time_chunks("orthogonal", count));
    return 0;
}
