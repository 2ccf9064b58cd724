/* Checking and dumping a level file, beside compiling it. */
#include "bench/bench.h"

#include <stdio.h>

static void put_map(int side, int objects) {
    uint64_t seed = 1;
    FILE *map = fopen(scratch("map.tmx"), "w");
    assert_non_null(map);
    fprintf(
        map,
        "<map orientation='orthogonal' width='%d' height='%d' tilewidth='8' tileheight='8'>"
        "<tileset firstgid='1' tilewidth='8' tileheight='8'><image source='set.png'/></tileset>",
        side, side);
    for (int layer = 0; layer < 4; layer++) {
        fprintf(map, "<layer width='%d' height='%d'><data encoding='csv'>", side, side);
        for (int cell = 0; cell < side * side; cell++)
            fprintf(map, "%s%u", cell ? "," : "", random_below(&seed, 257));
        fputs("</data></layer>", map);
    }
    fputs("<objectgroup>", map);
    for (int i = 0; i < objects; i++)
        fprintf(map,
                "<object name='o%d' x='%.2f' y='%.2f' width='8' height='8'><properties>"
                "<property name='hp' type='int' value='%d'/></properties></object>",
                i, random_between(&seed, 0, 999), random_between(&seed, 0, 999), i);
    fputs("</objectgroup></map>", map);
    assert_int_equal(fclose(map), 0);
}

static double time_command(const char *const *arguments, const char *output) {
    const bench_cost cost = bench_command(arguments, output, 0.3);
    assert_false(cost.failed);
    return cost.seconds;
}

static void measure(const char *title, int side, int objects) {
    static const char *const flags[] = {"--check", "--dump", "--dump=json"};
    put_map(side, objects);
    const double compiling =
        time_command((const char *[]){"tiledc", "map.tmx", "-o", "map.bin", NULL}, "map.bin");
    for (size_t i = 0; i < sizeof flags / sizeof flags[0]; i++)
        bench_row(text("%s, %s", flags[i], title),
                  time_command((const char *[]){"tiledc", flags[i], "map.bin", NULL}, NULL),
                  "compiling it", compiling);
}

int main(void) {
    put_sheet("set.png", 8, 8, 16, 16);
    bench_heading("Inspecting a level file");
    measure("32x32x4", 32, 10);
    measure("1024x1024x4", 1024, 10);
    measure("50,000 objects", 32, 50000);
    return 0;
}
