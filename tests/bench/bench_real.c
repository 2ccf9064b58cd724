/* Maps with their art: size, compile time, and the time from a file to pixels ready for upload.
 *
 *     bench_real [FOLDER [--each]]
 *
 * The baseline is stb_image decoding a map's images, which any loader of Tiled's files must do on
 * top of its own work. ART_PEERS may list loaders that decode images too, as in peers.h; their rows
 * count the maps that they can load. */
#include "compile.h" /* before cmocka, which has a fail() of its own */

#include "bench/bench.h"
#include "bench/maps.h"
#include "bench/peers.h"
#include "support/memory.h"
#include "tiledc/draw.h"

#include <math.h>
#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_IMAGES = 4096, ART_SIZE = 2048 };

static const double budget = 0.02; /* seconds for each timing of each map */

typedef struct subject {
    const char *map, *level;
    const char *images[MOST_IMAGES];
    size_t image_count;
    double source_bytes;
    tl_view view;
    uint32_t view_pages; /* that it draws from */
} subject;

enum {
    SIZE,
    COMMAND,
    IN_PROCESS,
    FIRST_VIEW,
    EVERYTHING,
    PEER_VIEW,
    PEER_EVERYTHING,
    PAGES,
    PEAK,
    MEASURE_COUNT
};

static const struct {
    const char *what, *unit;
    bool less_is_better;
} measures[MEASURE_COUNT] = {
    {"level.bin over its sources", "", true},
    {"compile by command, over decoding the images", "x", true},
    {"the same without starting a process", "x", true},
    {"file to a first 1280x720 view's pixels, faster than decoding by", "x", false},
    {"file to every texture's pixels, faster than decoding by", "x", false},
    {"the first view, faster than the fastest of ART_PEERS by", "x", false},
    {"every texture, faster than the fastest of ART_PEERS by", "x", false},
    {"pages in the first view", "", true},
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
    tl_draw(state.level, &job->view, unpack_for_quad, &state);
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

static bool find_sources(subject *job) {
    settings asked;
    compilation result;
    const bool has_art = compile_map(job, &asked, &result) && result.doc.textures.blocks.count;
    for (size_t i = 0; has_art && i < result.doc.files.count; i++) {
        const char *path = result.doc.files.items[i].path;
        job->source_bytes += (double)system_status(path).size;
        if (job->image_count < MOST_IMAGES && stbi_info(path, NULL, NULL, NULL))
            job->images[job->image_count++] = text("%s", path);
    }
    release_memory();
    return job->image_count > 0;
}

static void add_corner(const tl_quad *quad, void *corners) {
    buffer_append(corners, &quad->corners[0], sizeof(tl_vertex));
}

/* The middle of a map may be empty, so this looks at the middle one of its quads. */
static bool choose_view(subject *job) {
    tl_level *level = tl_open(job->level, NULL);
    const tl_box bounds = tl_bounds(level);
    job->view = (tl_view){.x = (bounds.left + bounds.right) / 2,
                          .y = (bounds.top + bounds.bottom) / 2,
                          .width = 1280,
                          .height = 720};
    tl_view whole = job->view;
    whole.zoom = 720 / fmax(720, fmax(bounds.right - bounds.left, bounds.bottom - bounds.top));
    buffer corners = {0};
    tl_draw(level, &whole, add_corner, &corners);
    if (corners.count) {
        const tl_vertex middle = ((tl_vertex *)corners.items)[corners.count / sizeof middle / 2];
        const tl_point world = tl_screen_to_world(level, &whole, 0, (tl_point){middle.x, middle.y});
        job->view.x = world.x;
        job->view.y = world.y;
    }
    tl_close(level);
    return corners.count > 0;
}

/* False unless it is a map that shows something. A figure of 0 was not measured. */
static bool measure_map(const char *path, double figures[MEASURE_COUNT]) {
    subject job = {.map = path, .level = scratch("level.bin")};
    if (!find_sources(&job))
        return false;
    const bench_cost command =
        bench_command((const char *[]){"tiledc", path, "-o", job.level, NULL}, job.level, budget);
    if (command.failed)
        abort();
    if (!choose_view(&job))
        return false;
    const double decoding = bench_time(decode_images, &job, budget);
    figures[SIZE] = (double)system_status(job.level).size / job.source_bytes;
    figures[COMMAND] = command.seconds / decoding;
    figures[IN_PROCESS] = bench_time(compile_in_process, &job, budget) / decoding;
    const double first_view = bench_time(load_first_view, &job, budget);
    const double everything = bench_time(load_everything, &job, budget);
    const double peer = fastest_peer_in("ART_PEERS", path).seconds;
    figures[FIRST_VIEW] = decoding / first_view;
    figures[EVERYTHING] = decoding / everything;
    figures[PEER_VIEW] = peer / first_view;
    figures[PEER_EVERYTHING] = peer / everything;
    figures[PAGES] = job.view_pages;
    figures[PEAK] = command.peak_bytes / 1e6;
    return true;
}

/* ---- A folder of maps ---- */

typedef struct survey {
    size_t counts[MEASURE_COUNT];
    double figures[MEASURE_COUNT][MOST_LISTED_MAPS];
} survey;

static void measure_folder(const char *folder, bool shows_each) {
    static survey all;
    for (const char *const *path = list_maps(folder); *path; path++) {
        double figures[MEASURE_COUNT];
        if (!measure_map(*path, figures))
            continue;
        for (size_t j = 0; j < MEASURE_COUNT; j++) {
            if (figures[j] > 0)
                all.figures[j][all.counts[j]++] = figures[j];
            if (shows_each)
                printf("%6.2f ", figures[j]);
        }
        if (shows_each)
            puts(*path);
    }
    bench_heading(text("%zu maps with art in %s", all.counts[SIZE], folder));
    for (size_t j = 0; j < MEASURE_COUNT; j++) {
        if (!all.counts[j])
            continue;
        const double worse = measures[j].less_is_better ? 0.9 : 0.1;
        bench_figure(measures[j].what, "median %.2f%s, 90th percentile %.2f%s",
                     bench_percentile(all.figures[j], all.counts[j], 0.5), measures[j].unit,
                     bench_percentile(all.figures[j], all.counts[j], worse), measures[j].unit);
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
        if (figures[j] > 0)
            bench_figure(measures[j].what, "%.2f%s", figures[j], measures[j].unit);
}

int main(int count, char **arguments) {
    measure_folder(count > 1 ? arguments[1] : "samples",
                   count > 2 && !strcmp(arguments[2], "--each"));
    measure_painting("A smooth painting", 0);
    measure_painting("A grainy painting", 12);
    return 0;
}
