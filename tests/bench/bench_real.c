/* Maps with their art: size, compile time, and the time from a file to pixels ready for upload.
 *
 *     bench_real [FOLDER [--each]]
 *
 * The baseline is stb_image decoding a map's images, which any loader of Tiled's files must do on
 * top of its own work. */
#include "compile.h" /* before cmocka, which has a fail() of its own */

#include "bench/bench.h"
#include "support/memory.h"
#include "support/paths.h"
#include "tiledc/draw.h"

#include <math.h>
#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MAPS = 4096, MOST_IMAGES = 4096, ART_SIZE = 2048 };

static const double budget = 0.02; /* seconds for each timing of each map */

typedef struct subject {
    const char *map, *level;
    const char *images[MOST_IMAGES];
    size_t image_count;
    double source_bytes;
    uint32_t view_pages; /* that the first view draws from */
} subject;

enum { SIZE, COMMAND, IN_PROCESS, FIRST_VIEW, EVERYTHING, PAGES, PEAK, MEASURE_COUNT };

static const struct {
    const char *what, *unit;
    bool less_is_better;
} measures[MEASURE_COUNT] = {
    {"level.bin over its sources", "", true},
    {"compile by command, over decoding the images", "x", true},
    {"the same without starting a process", "x", true},
    {"file to a first 1280x720 view's pixels, faster than decoding by", "x", false},
    {"file to every texture's pixels, faster than decoding by", "x", false},
    {"pages in that view", "", true},
    {"the compiler's peak memory", " MB", true}};

/* ---- What is timed ---- */

static void decode_images(void *argument) {
    const subject *job = argument;
    for (size_t i = 0; i < job->image_count; i++) {
        int width, height;
        stbi_image_free(stbi_load(job->images[i], &width, &height, NULL, 4));
    }
}

static bool compile_map(const subject *job, settings *asked, compilation *result) {
    *asked = default_settings();
    ARRAY_ADD(asked->inputs, job->map);
    return compile_sources(asked, result, &(diagnostic_array){0});
}

static void compile_in_process(void *argument) {
    settings asked;
    compilation result;
    compile_map(argument, &asked, &result);
    release_memory();
}

typedef struct loader {
    tl_level *level;
    void *memory;
    bool *has_block, *has_page;
    uint32_t pages;
} loader;

static loader start_loading(const subject *job) {
    loader state = {.level = tl_open(job->level, NULL), .memory = malloc(TL_UNPACK_BYTES)};
    const tl_file *file = tl_file_of(state.level);
    state.has_block = calloc((size_t)tl_block_count(file) + tl_page_count(file) + 1, 1);
    if (!state.level || !state.memory || !state.has_block)
        abort();
    state.has_page = state.has_block + tl_block_count(file);
    return state;
}

static void stop_loading(loader *state) {
    free(state->has_block);
    free(state->memory);
    tl_close(state->level);
}

static void unpack(const loader *state, uint32_t block) {
    if (!tl_unpack_block(tl_file_of(state->level), block, TL_PREMULTIPLIED, state->memory))
        abort();
}

static void unpack_for_quad(const tl_quad *quad, void *user) {
    loader *state = user;
    if (state->has_block[quad->block])
        return;
    unpack(state, quad->block);
    state->pages += !state->has_page[quad->page];
    state->has_block[quad->block] = state->has_page[quad->page] = true;
}

static void load_first_view(void *argument) {
    subject *job = argument;
    loader state = start_loading(job);
    const tl_box bounds = tl_bounds(state.level);
    const tl_view view = {.x = (bounds.left + bounds.right) / 2,
                          .y = (bounds.top + bounds.bottom) / 2,
                          .width = 1280,
                          .height = 720};
    tl_draw(state.level, &view, unpack_for_quad, &state);
    job->view_pages = state.pages;
    stop_loading(&state);
}

static void load_everything(void *argument) {
    loader state = start_loading(argument);
    for (uint32_t i = 0; i < tl_block_count(tl_file_of(state.level)); i++)
        unpack(&state, i);
    stop_loading(&state);
}

/* ---- One map ---- */

/* False unless it is a map that has art. */
static bool find_sources(subject *job) {
    settings asked;
    compilation result;
    const bool has_art = compile_map(job, &asked, &result) && result.doc.textures.blocks.count;
    for (size_t i = 0; has_art && i < result.doc.files.count; i++) {
        const char *path = result.doc.files.items[i];
        job->source_bytes += (double)system_status(path).size;
        if (job->image_count < MOST_IMAGES && stbi_info(path, NULL, NULL, NULL))
            job->images[job->image_count++] = text("%s", path);
    }
    release_memory();
    return job->image_count > 0;
}

static bool measure_map(const char *path, double figures[MEASURE_COUNT]) {
    subject job = {.map = path, .level = scratch("level.bin")};
    if (!find_sources(&job))
        return false;
    const bench_cost command =
        bench_command((const char *[]){"tiledc", path, "-o", job.level, NULL}, job.level, budget);
    if (command.failed)
        abort();
    const double decoding = bench_time(decode_images, &job, budget);
    figures[SIZE] = (double)system_status(job.level).size / job.source_bytes;
    figures[COMMAND] = command.seconds / decoding;
    figures[IN_PROCESS] = bench_time(compile_in_process, &job, budget) / decoding;
    figures[FIRST_VIEW] = decoding / bench_time(load_first_view, &job, budget);
    figures[EVERYTHING] = decoding / bench_time(load_everything, &job, budget);
    figures[PAGES] = job.view_pages;
    figures[PEAK] = command.peak_bytes / 1e6;
    return true;
}

/* ---- A folder of maps ---- */

typedef struct survey {
    const char *paths[MOST_MAPS];
    size_t path_count, count;
    double figures[MEASURE_COUNT][MOST_MAPS];
} survey;

static void find_maps(survey *all, const char *folder) {
    const text_array names = system_list_folder(folder);
    for (size_t i = 0; i < names.count && all->path_count < MOST_MAPS; i++) {
        const char *path = text("%s/%s", folder, names.items[i]),
                   *end = strrchr(names.items[i], '.');
        if (system_status(path).is_folder)
            find_maps(all, path);
        else if (end && (!strcmp(end, ".tmx") || !strcmp(end, ".tmj") || !strcmp(end, ".json")))
            all->paths[all->path_count++] = path;
    }
}

static void measure_folder(const char *folder, bool shows_each) {
    static survey all;
    find_maps(&all, path_join(system_current_folder(), folder));
    for (size_t i = 0; i < all.path_count; i++) {
        double figures[MEASURE_COUNT];
        if (!measure_map(all.paths[i], figures))
            continue;
        for (size_t j = 0; j < MEASURE_COUNT; j++) {
            all.figures[j][all.count] = figures[j];
            if (shows_each)
                printf("%6.2f ", figures[j]);
        }
        if (shows_each)
            puts(all.paths[i]);
        all.count++;
    }
    bench_heading(text("%zu maps with art in %s", all.count, folder));
    for (size_t j = 0; all.count && j < MEASURE_COUNT; j++) {
        const double worse = measures[j].less_is_better ? 0.9 : 0.1;
        bench_figure(measures[j].what, "median %.2f%s, 90th percentile %.2f%s",
                     bench_percentile(all.figures[j], all.count, 0.5), measures[j].unit,
                     bench_percentile(all.figures[j], all.count, worse), measures[j].unit);
    }
}

/* ---- Large true-colour art ---- */

/* Waves of several sizes, with `grain` levels of noise in brightness and a little in colour. */
static void put_painting(const char *name, uint32_t grain) {
    uint8_t *pixels = malloc((size_t)ART_SIZE * ART_SIZE * 4), *pixel = pixels;
    uint64_t seed = 1;
    for (int y = 0; pixels && y < ART_SIZE; y++) {
        for (int x = 0; x < ART_SIZE; x++, pixel += 4) {
            const double light = 30 * sin(x / 37.0 + 3 * sin(y / 53.0)) +
                                 12 * sin((x + 2 * y) / 9.0) + random_below(&seed, grain + 1);
            for (int channel = 0; channel < 3; channel++)
                pixel[channel] =
                    (uint8_t)(120 + light + 50 * sin((x * channel + y) / 310.0 + channel) +
                              random_below(&seed, grain / 4 + 1));
            pixel[3] = 255;
        }
    }
    put_png(name, ART_SIZE, ART_SIZE, pixels);
    free(pixels);
}

static void measure_painting(const char *title, uint32_t grain) {
    put_painting("painting.png", grain);
    put_text(
        "painting.tmx",
        text("<map version='1.10' orientation='orthogonal' width='1' height='1' tilewidth='%d' "
             "tileheight='%d'><imagelayer><image source='painting.png'/></imagelayer></map>",
             ART_SIZE, ART_SIZE));
    double figures[MEASURE_COUNT];
    if (!measure_map(scratch("painting.tmx"), figures))
        abort();
    bench_heading(text("%s, %dx%d", title, ART_SIZE, ART_SIZE));
    for (size_t j = 0; j < MEASURE_COUNT; j++)
        bench_figure(measures[j].what, "%.2f%s", figures[j], measures[j].unit);
}

int main(int count, char **arguments) {
    measure_folder(count > 1 ? arguments[1] : "samples",
                   count > 2 && !strcmp(arguments[2], "--each"));
    measure_painting("A smooth painting", 0);
    measure_painting("A grainy painting", 12);
    return 0;
}
