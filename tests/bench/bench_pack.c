/* What a map costs from a pack of all a folder's maps, and over that pack as its base, against a
 * file of its own.
 *
 *     bench_pack [FOLDER]
 *
 * Compiling every map alone would take minutes, so it takes a sample at even steps. */
#include "bench/bench.h"
#include "bench/maps.h"
#include "support/idle_gl.h"
#include "tiledc/adapter.h"
#include "tiledc/gl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_SIZE = 40 };

static const double budget = 0.01; /* seconds for each timing of each map */

typedef struct subject {
    const char *file, *map; /* a path; a map's name, or NULL for the first */
    tl_view view;
} subject;

static tl_level *open_subject(const subject *job) {
    tl_file *file = tl_file_open(&(tl_file_desc){.path = job->file}, NULL);
    tl_level *level = tl_level_open(file, job->map, NULL);
    tl_file_close(file);
    if (!level)
        abort();
    return level;
}

typedef struct loader {
    const tl_file *file;
    void *memory;
    bool *has_block;
} loader;

static void unpack_for_quad(const tl_quad *quad, void *user) {
    loader *state = user;
    if (!state->has_block[quad->block] &&
        !tl_unpack_block(state->file, quad->block, TL_PREMULTIPLIED, state->memory))
        abort();
    state->has_block[quad->block] = true;
}

static void load_first_view(void *argument) {
    const subject *job = argument;
    tl_level *level = open_subject(job);
    loader state = {tl_file_of(level), malloc(TL_UNPACK_BYTES), NULL};
    state.has_block = calloc(tl_block_count(state.file) + 1, sizeof *state.has_block);
    if (!state.memory || !state.has_block)
        abort();
    tl_draw(level, &job->view, unpack_for_quad, &state);
    free(state.has_block);
    free(state.memory);
    tl_close(level);
}

static double block_bytes(const subject *job) {
    tl_level *level = open_subject(job);
    double bytes = 0;
    uint32_t first, count;
    for (uint32_t run = 0; (count = tl_used_blocks(level, run, &first)) != 0; run++) {
        for (uint32_t i = first; i < first + count; i++) {
            const tl_block block = tl_block_at(tl_file_of(level), i);
            bytes += 4.0 * block.width * block.height;
        }
    }
    tl_close(level);
    return bytes;
}

static double texture_bytes(const subject *job) {
    tl_level *level = open_subject(job);
    tl_gl *gl = tl_gl_create(load_idle_gl, NULL);
    if (!gl || !tl_gl_preload(gl, level))
        abort();
    const double bytes = (double)tl_gl_get_stats(gl).texture_bytes;
    tl_gl_destroy(gl);
    tl_close(level);
    return bytes;
}

/* ---- An adapter whose driver only adds up the bytes of its textures ---- */

static double adapter_bytes;

static tl_point begin_nothing(void *user) {
    (void)user;
    return (tl_point){0, 0};
}

static bool draw_nothing(void *user, const tl_adapter_batch *batch) {
    (void)user, (void)batch;
    return true;
}

static bool count_texture(void *user, tl_adapter_texture *texture, const tl_file *file,
                          uint32_t page) {
    (void)user, (void)file, (void)page;
    adapter_bytes += 4.0 * texture->width * texture->height;
    return true;
}

static bool update_nothing(void *user, tl_adapter_texture *texture, tl_block block,
                           const void *pixels) {
    (void)user, (void)texture, (void)block, (void)pixels;
    return true;
}

static void discount_texture(void *user, tl_adapter_texture *texture) {
    (void)user;
    adapter_bytes -= 4.0 * texture->width * texture->height;
}

/* After a view of the whole map. */
static double adapter_texture_bytes(const subject *job) {
    const tl_adapter_driver driver = {.begin = begin_nothing,
                                      .draw = draw_nothing,
                                      .create_texture = count_texture,
                                      .update_texture = update_nothing,
                                      .destroy_texture = discount_texture};
    tl_level *level = open_subject(job);
    tl_adapter *adapter = tl_adapter_create(&driver, NULL, 0, NULL);
    tl_view whole = job->view;
    whole.zoom = 1e-3;
    if (!tl_adapter_draw(adapter, level, &whole))
        abort();
    const double bytes = adapter_bytes;
    tl_adapter_destroy(adapter);
    tl_close(level);
    return bytes;
}

/* ---- The table ---- */

static double size_of(const char *name) {
    return strtod(run("wc -c <%s", name).out, NULL);
}

enum { FIRST_VIEW, BLOCKS, TEXTURES, ADAPTER_TEXTURES, OVER_SIZE, OVER_SECONDS, MEASURE_COUNT };

/* False unless it is a map that shows something. */
static bool measure_map(const char *folder, const char *name, double figures[MEASURE_COUNT]) {
    const char *path = text("%s/%s", folder, name);
    if (run("tiledc '%s' -o own.bin && tiledc '%s' --no-textures -o bare.bin", path, path).status)
        return false;
    subject own = {.file = scratch("own.bin")};
    if (block_bytes(&own) == 0)
        return false;
    tl_level *level = open_subject(&own);
    const tl_box bounds = tl_bounds(level);
    tl_close(level);
    own.view = (tl_view){.x = (bounds.left + bounds.right) / 2,
                         .y = (bounds.top + bounds.bottom) / 2,
                         .width = 1280,
                         .height = 720};
    subject packed = {scratch("pack.bin"), name, own.view};
    figures[FIRST_VIEW] =
        bench_time(load_first_view, &packed, budget) / bench_time(load_first_view, &own, budget);
    figures[BLOCKS] = block_bytes(&packed) / block_bytes(&own);
    figures[TEXTURES] = texture_bytes(&packed) / texture_bytes(&own);
    figures[ADAPTER_TEXTURES] = adapter_texture_bytes(&packed) / adapter_texture_bytes(&own);

    const char *const over[] = {"tiledc", path, "--base", "pack.bin", "-o", "over.bin", NULL};
    const bench_cost cost = bench_command(over, scratch("over.bin"), budget);
    if (cost.failed)
        abort();
    figures[OVER_SECONDS] = cost.seconds;
    figures[OVER_SIZE] = size_of("over.bin") / size_of("bare.bin");
    return true;
}

static bool is_tiled_map(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && (strcmp(extension, ".tmx") == 0 || strcmp(extension, ".tmj") == 0);
}

static tl_file *compile_pack(const char *folder) {
    FILE *list = fopen(scratch("inputs"), "w");
    for (const char *const *path = list_maps(folder); list && *path; path++)
        if (is_tiled_map(*path))
            fprintf(list, "\"%s\"\n", *path);
    if (!list || fclose(list) != 0)
        abort();
    const outcome result = run("tiledc @inputs --root '%s' -o pack.bin", folder);
    if (result.status) {
        fputs(result.err, stderr);
        exit(EXIT_FAILURE);
    }
    return tl_file_open(&(tl_file_desc){.path = scratch("pack.bin")}, NULL);
}

int main(int count, char **arguments) {
    char *folder = realpath(count > 1 ? arguments[1] : "samples", NULL);
    if (!folder)
        abort();
    tl_file *pack = compile_pack(folder);
    const uint32_t maps = tl_map_count(pack), step = (maps + SAMPLE_SIZE - 1) / SAMPLE_SIZE;
    double all[MEASURE_COUNT][SAMPLE_SIZE], figures[MEASURE_COUNT];
    size_t measured = 0;
    for (uint32_t i = 0; i < maps; i += step) {
        if (!measure_map(folder, tl_map_at(pack, i).name, figures))
            continue;
        for (size_t j = 0; j < MEASURE_COUNT; j++)
            all[j][measured] = figures[j];
        measured++;
    }
    bench_heading(
        text("%zu of the %u maps in a pack of %.1f MB", measured, maps, size_of("pack.bin") / 1e6));
    static const char *const rows[MEASURE_COUNT] = {
        [FIRST_VIEW] = "a first 1280x720 view's pixels from the pack, over from its own file",
        [BLOCKS] = "the pixels of the blocks that it uses, likewise",
        [TEXTURES] = "the GL backend's textures once it is loaded, likewise",
        [ADAPTER_TEXTURES] = "an adapter's textures once it is drawn, likewise",
        [OVER_SIZE] = "its file with --base, over with --no-textures",
        [OVER_SECONDS] = "compiling it with --base, by command"};
    for (size_t j = 0; measured && j < MEASURE_COUNT; j++) {
        const double median = bench_percentile(all[j], measured, 0.5);
        const double high = bench_percentile(all[j], measured, 0.9);
        if (j == OVER_SECONDS)
            bench_figure(rows[j], "median %s, 90th percentile %s", bench_duration(median),
                         bench_duration(high));
        else
            bench_figure(rows[j], "median %.2fx, 90th percentile %.2fx", median, high);
    }
    tl_file_close(pack);
    free(folder);
    return 0;
}
