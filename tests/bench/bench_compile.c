/* The command line on generated maps: against other loaders, bare parsers, and a tenth the input.
 */
#include "bench/bench.h"
#include "bench/maps.h"
#include "bench/peers.h"

#include <jansson.h>
#include <mxml.h>
#include <stdlib.h>

static bench_cost compile_cost(const char *map) {
    const bench_cost cost =
        bench_command((const char *[]){"tiledc", map, "-o", "out.bin", NULL}, "out.bin", 1);
    if (cost.failed)
        fail_msg("%s does not compile", map);
    return cost;
}

static const char *with_memory(const char *what, bench_cost cost) {
    return text("%s (peak %.0f MB)", what, cost.peak_bytes / 1e6);
}

static void against_peers(const char *what, const char *map) {
    const bench_cost cost = compile_cost(map);
    const peer_time peer = fastest_peer(map);
    bench_row(with_memory(what, cost), cost.seconds, peer.name, peer.seconds);
}

static void time_cells(void) {
    static const char *const forms[] = {"CSV", "JSON arrays", "base64", "zlib", "zstd"};
    bench_heading("The whole compile, against the fastest peer's load");
    against_peers("32×32×4, CSV", write_cell_map(32, 32, CELLS_CSV));
    for (cell_form form = CELLS_CSV; form <= CELLS_ZSTD; form++)
        against_peers(text("1024×1024×4, %s", forms[form]), write_cell_map(1024, 1024, form));
    against_peers("5,000 chunks far apart", write_scattered_map(5000));
}

static void parse_xml(void *source) {
#if MXML_MAJOR_VERSION >= 4
    mxml_options_t *options = mxmlOptionsNew();
    mxmlOptionsSetTypeValue(options, MXML_TYPE_OPAQUE);
    mxmlDelete(mxmlLoadString(NULL, options, source));
    mxmlOptionsDelete(options);
#else
    mxmlDelete(mxmlLoadString(NULL, source, MXML_OPAQUE_CALLBACK));
#endif
}

static void parse_json(void *source) {
    json_decref(json_loads(source, 0, NULL));
}

static void time_objects(void) {
    bench_heading("50,000 objects with properties");
    const char *maps[] = {write_object_map(50000, false), write_object_map(50000, true)};
    const bench_cost costs[] = {compile_cost(maps[0]), compile_cost(maps[1])};
    for (size_t json = 0; json < 2; json++) {
        void *source = (void *)get_bytes(maps[json], NULL);
        bench_row(with_memory(json ? "Compile, JSON" : "Compile, TMX", costs[json]),
                  costs[json].seconds, json ? "jansson alone" : "mxml alone",
                  bench_time(json ? parse_json : parse_xml, source, 1));
    }
}

static void tenfold(const char *what, const char *small, const char *large) {
    const bench_cost before = compile_cost(small), after = compile_cost(large);
    bench_figure(what, "%.1f× the time (%s), %.1f× the memory (%.0f MB)",
                 after.seconds / before.seconds, bench_duration(after.seconds),
                 after.peak_bytes / before.peak_bytes, after.peak_bytes / 1e6);
}

static void time_growth(void) {
    bench_heading("Ten times the input");
    tenfold("2.1 to 21 million cells", write_cell_map(512, 1024, CELLS_ZSTD),
            write_cell_map(2560, 2048, CELLS_ZSTD));
    tenfold("2,000 to 20,000 chunks", write_scattered_map(2000), write_scattered_map(20000));
    tenfold("10,000 to 100,000 objects", write_object_map(10000, false),
            write_object_map(100000, false));
    tenfold("2,000 to 20,000 tiles", write_tile_map(2000), write_tile_map(20000));
    tenfold("100 to 1,000 maps", write_world(100), write_world(1000));
}

int main(void) {
    time_cells();
    time_growth();
    time_objects();
    return 0;
}
