/* Frames of 1920 by 1080 pixels, beside SDL2's renderer.
 *
 *     bench_frame [FOLDER [TITLE]]
 *
 * FOLDER holds real maps, and TITLE picks tables by a part of their title. */
#include "bench/bench.h"
#include "bench/maps.h"
#include "bench/sdl_painter.h"
#include "support/gl_calls.h"
#include "support/idle_gl.h"
#include "support/scenery.h"

#include "tiledc/edit.h"

#include <SDL.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 1920, HEIGHT = 1080, TILE = 16, COLUMNS = 32, TILES = 1024, LAYERS = 4 };
enum { SPRITES = 500, SWING = 256 };

static const char *real_folder = "samples";
static const double BUDGET = 0.4;
static const char SDL2[] = "SDL2";

typedef struct scene {
    tl_level *level;
    tl_gl *gl;
    tl_view view;
    tl_point middle;
    uint32_t frame;
    int size;       /* in cells */
    uint16_t *gids; /* for SDL2: flat layers; where NULL, it is fed from the draw list */
    painter from_list;
} scene;

/* The camera swings to and fro, by a few pixels a frame. */
static void scroll(scene *s) {
    const double step = abs((int)(s->frame++ % (2 * SWING)) - SWING) - SWING / 2.0;
    s->view.x = s->middle.x + step * 3.3 / s->view.zoom;
    s->view.y = s->middle.y + step * 1.7 / s->view.zoom;
    tl_advance(s->level, 1 / 60.0);
}

static void aim(scene *s, double tile_pixels) {
    const tl_box bounds = tl_bounds(s->level);
    s->middle = (tl_point){(bounds.left + bounds.right) / 2, (bounds.top + bounds.bottom) / 2};
    s->view = (tl_view){.width = WIDTH, .height = HEIGHT, .zoom = tile_pixels / TILE};
    s->frame = SWING / 2;
}

/* ---- Ours ---- */

static tl_gl *backend; /* with a game's defaults, unlike the one that use_gl() gives */

static void clear(void) {
    GL(Clear)(GL_COLOR_BUFFER_BIT);
}

static void draw_only(void *argument) {
    scene *s = argument;
    scroll(s);
    assert_true(tl_gl_draw(s->gl, s->level, &s->view));
}

static void our_frame(void *argument) {
    clear();
    draw_only(argument);
    GL(Finish)();
}

static double time_ours(scene *s, bench_fn *frame) {
    use_gl(DESKTOP_GL);
    s->gl = backend;
    begin_picture(WIDTH, HEIGHT);
    frame(s);
    const double seconds = bench_time(frame, s, BUDGET);
    tl_gl_release(s->gl, s->level);
    return seconds;
}

static void swing(void *argument) {
    for (int i = 0; i < 16; i++)
        draw_only(argument);
}

static double time_our_cpu(scene *s) {
    s->gl = tl_gl_create(load_idle_gl, NULL);
    for (int i = 0; i < SWING * 2 / 16; i++)
        swing(s);
    const double seconds = bench_time(swing, s, BUDGET / 4) / 16;
    tl_gl_destroy(s->gl);
    return seconds;
}

/* ---- SDL2's ---- */

static SDL_Renderer *renderer;
static SDL_Texture *sheet;

static SDL_Texture *make_texture(int width, int height, int access) {
    SDL_Texture *texture =
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, access, width, height);
    assert_non_null(texture);
    SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
    return texture;
}

static void start_sdl(void) {
    use_gl(DESKTOP_GL);
    SDL_GL_ResetAttributes();
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, "opengl");
    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1");
    renderer = SDL_CreateRenderer(SDL_CreateWindow("", 0, 0, 64, 64, SDL_WINDOW_OPENGL), -1, 0);
    assert_non_null(renderer);
    SDL_SetRenderTarget(renderer, make_texture(WIDTH, HEIGHT, SDL_TEXTUREACCESS_TARGET));
    int width = 0, height = 0;
    const uint8_t *pixels = get_png("tiles.png", &width, &height);
    sheet = make_texture(width, height, SDL_TEXTUREACCESS_STATIC);
    SDL_UpdateTexture(sheet, NULL, pixels, width * 4);
}

static void copy_cells(const scene *s, const uint16_t *gids) {
    const double side = TILE * s->view.zoom;
    const double left = s->view.x / TILE - WIDTH / 2.0 / side,
                 top = s->view.y / TILE - HEIGHT / 2.0 / side;
    const int right = SDL_min(s->size, (int)ceil(left + WIDTH / side));
    const int bottom = SDL_min(s->size, (int)ceil(top + HEIGHT / side));
    for (int y = SDL_max(0, (int)top); y < bottom; y++)
        for (int x = SDL_max(0, (int)left); x < right; x++) {
            const int id = gids[y * s->size + x] - 1;
            if (id < 0)
                continue;
            const SDL_Rect source = {id % COLUMNS * TILE, id / COLUMNS * TILE, TILE, TILE};
            const SDL_FRect place = {(float)((x - left) * side), (float)((y - top) * side),
                                     (float)side, (float)side};
            SDL_RenderCopyF(renderer, sheet, &source, &place);
        }
}

static double queueing[1024];
static size_t queueing_count;

/* With batching on, copies only fill SDL2's queue, so their time is all outside the driver. */
static void sdl_frame(void *argument) {
    scene *s = argument;
    scroll(s);
    SDL_RenderClear(renderer);
    const double start = bench_now();
    for (ptrdiff_t i = 0; s->gids && i < LAYERS; i++)
        copy_cells(s, s->gids + i * s->size * s->size);
    if (!s->gids)
        tl_draw(s->level, &s->view, paint_quad, &s->from_list);
    queueing[queueing_count++ % SDL_arraysize(queueing)] = bench_now() - start;
    SDL_RenderFlush(renderer);
    GL(Finish)();
}

static double time_sdl(scene *s, double *queue_seconds) {
    assert_true(open_painter(&s->from_list, renderer, tl_file_of(s->level)));
    sdl_frame(s);
    queueing_count = 0;
    const double seconds = bench_time(sdl_frame, s, BUDGET);
    *queue_seconds =
        bench_percentile(queueing, SDL_min(queueing_count, SDL_arraysize(queueing)), 0.5);
    close_painter(&s->from_list);
    return seconds;
}

/* ---- Scenes ---- */

static const double TYPICAL[LAYERS] = {1, 0.3, 0.15, 0.05};
static const double DENSE[LAYERS] = {1, 1, 1, 1};
static const double SPARSE[LAYERS] = {0.02, 0.02, 0.02, 0.02};

static const char *tileset(int animated) {
    const char *tiles = "";
    for (int id = 0; id < animated * 2; id += 2)
        tiles = text("%s<tile id='%d'><animation><frame tileid='%d' duration='%d'/>"
                     "<frame tileid='%d' duration='100'/></animation></tile>",
                     tiles, id, id, 50 + id, id + 1);
    return noise_tileset(
        &(noise_sheet){"tiles", 1, TILE, TILE, COLUMNS, TILES / COLUMNS, true, tiles, 1});
}

/* The ground is opaque. Every tile above it can be seen through, so no cell is hidden. */
static scatter layer_of(int size, int index, double density) {
    return (scatter){.cells = {0, 0, size, size},
                     .density = density,
                     .first_gid = index ? TILES / 2 + 1 : 1,
                     .gid_count = TILES / 2,
                     .seed = (uint64_t)index + 1};
}

static scene make_scene(const char *attributes, int size, const double *densities,
                        const char *more) {
    const char *body = more;
    for (int i = 0; i < LAYERS; i++) {
        const scatter layer = layer_of(size, i, densities[i]);
        body = text("%s%s", body, scatter_layer(&layer));
    }
    return (scene){.level = compile_text(map_around(attributes, size, size, TILE, body)),
                   .size = size};
}

static scene make_plain_scene(int size, const double *densities) {
    scene s = make_scene(ORTHOGONAL, size, densities, tileset(0));
    uint16_t *gid = s.gids = malloc(sizeof *gid * LAYERS * (size_t)size * (size_t)size);
    assert_non_null(gid);
    for (int i = 0; i < LAYERS; i++) {
        const scatter layer = layer_of(size, i, densities[i]);
        for (int cell = 0; cell < size * size; cell++)
            *gid++ = (uint16_t)scattered_gid(&layer, cell % size, cell / size);
    }
    return s;
}

static const char *tall_objects(int count, int size) {
    char *list = malloc((size_t)count * 64 + 1), *end = list;
    uint64_t state = 7;
    assert_non_null(list);
    for (int i = 0; i < count; i++) {
        const uint32_t x = random_below(&state, (uint32_t)size * TILE),
                       y = random_below(&state, (uint32_t)size * TILE);
        end += SDL_snprintf(end, 64, "<object gid='%d' x='%u' y='%u'/>", TILES + 33 + i % 32, x, y);
    }
    const char *elements =
        text("%s%s<objectgroup>%s</objectgroup>", tileset(0),
             noise_tileset(&(noise_sheet){"tall", TILES + 1, TILE, TILE * 2, 8, 8, true, NULL, 2}),
             list);
    free(list);
    return elements;
}

static void finish_scene(scene *s) {
    tl_close(s->level);
    free(s->gids);
}

static void compare(scene *s, const char *what, double tile_pixels) {
    double queue_seconds = 0;
    aim(s, tile_pixels);
    const double theirs = time_sdl(s, &queue_seconds);
    const char *baseline = s->gids ? SDL2 : "SDL2 from the draw list";
    bench_row(text("%s, %g px", what, tile_pixels), time_ours(s, our_frame), baseline, theirs);
    bench_row("&nbsp; outside the driver", time_our_cpu(s), baseline, queue_seconds);
}

static void compare_at_each_zoom(const char *what, const double *densities) {
    static const double sides[] = {48, 16, 4, 2};
    scene s = make_plain_scene(1024, densities);
    for (size_t i = 0; i < SDL_arraysize(sides); i++)
        compare(&s, what, sides[i]);
    finish_scene(&s);
}

static void typical_frames(void) {
    compare_at_each_zoom("1024×1024, filled 100, 30, 15 and 5%", TYPICAL);
}

static void dense_frames(void) {
    compare_at_each_zoom("1024×1024, all four full", DENSE);
}

static void sparse_frames(void) {
    compare_at_each_zoom("1024×1024, each filled 2%", SPARSE);
}

static void other_frames(void) {
    static const char *const kinds[][2] = {
        {"Isometric", "orientation='isometric'"},
        {"Staggered", "orientation='staggered' staggeraxis='y' staggerindex='odd'"},
        {"Hexagonal",
         "orientation='hexagonal' staggeraxis='y' staggerindex='odd' hexsidelength='8'"}};
    scene s = make_plain_scene(64, TYPICAL);
    compare(&s, "64×64", 48);
    finish_scene(&s);
    for (size_t i = 0; i < SDL_arraysize(kinds); i++) {
        s = make_scene(kinds[i][1], 320, TYPICAL, tileset(0));
        compare(&s, kinds[i][0], 32);
        finish_scene(&s);
    }
    s = make_scene(ORTHOGONAL, 256, TYPICAL, tileset(400));
    compare(&s, "400 animated tiles", 16);
    finish_scene(&s);
    s = make_scene(ORTHOGONAL, 512, SPARSE, tall_objects(100000, 512));
    compare(&s, "100,000 tile objects", 16);
    finish_scene(&s);
}

/* As a game would show it: large enough to fill the view, and at no less than its own size. */
static bool aim_at_real_map(scene *s) {
    const tl_box bounds = tl_bounds(s->level);
    const double fill =
        fmax(WIDTH / (bounds.right - bounds.left), HEIGHT / (bounds.bottom - bounds.top));
    aim(s, TILE * fmax(1, fill));
    s->view.no_background = true;
    scroll(s);
    return tl_draw_sorted(s->level, &s->view, NULL, 0) > 0;
}

static void real_frames(void) {
    static double ratios[MOST_LISTED_MAPS];
    size_t count = 0;
    for (const char *const *path = list_maps(real_folder); *path; path++) {
        setenv("MAP", *path, 1);
        if (run("tiledc \"$MAP\" -o real.bin").status != 0)
            continue;
        scene s = {.level = tl_open(scratch("real.bin"), NULL)};
        double queue_seconds = 0;
        if (aim_at_real_map(&s)) {
            const double theirs = time_sdl(&s, &queue_seconds);
            ratios[count++] = theirs / time_ours(&s, our_frame);
        }
        finish_scene(&s);
    }
    bench_figure(text("%zu maps in %s, faster than SDL2 from the draw list by", count, real_folder),
                 "median %.2fx, 10th percentile %.2fx, 90th %.2fx",
                 bench_percentile(ratios, count, 0.5), bench_percentile(ratios, count, 0.1),
                 bench_percentile(ratios, count, 0.9));
}

/* ---- First frames, edits and bands ---- */

static void our_first_frame(void *argument) {
    scene *s = argument;
    tl_gl_release(s->gl, s->level);
    our_frame(s);
}

static void sdl_first_frame(void *argument) {
    int width = 0, height = 0;
    const uint8_t *pixels = get_png("tiles.png", &width, &height);
    SDL_DestroyTexture(sheet);
    sheet = make_texture(width, height, SDL_TEXTUREACCESS_STATIC);
    SDL_UpdateTexture(sheet, NULL, pixels, width * 4);
    sdl_frame(argument);
}

static void first_frames(void) {
    for (int size = 64; size <= 1024; size *= 16) {
        scene s = make_plain_scene(size, TYPICAL);
        aim(&s, 32);
        const double theirs = bench_time(sdl_first_frame, &s, BUDGET);
        bench_row(text("%d×%d, 32 px", size, size), time_ours(&s, our_first_frame),
                  "SDL2, decoding its PNG", theirs);
        finish_scene(&s);
    }
}

static void edit_and_draw(void *argument) {
    scene *s = argument;
    assert_true(tl_set_gid(s->level, 1, s->size / 2, s->size / 2, 1 + s->frame++ % 100));
    assert_true(tl_gl_draw(s->gl, s->level, &s->view));
}

static void edited_frames(void) {
    static const double none[LAYERS] = {0};
    scene host = make_scene(ORTHOGONAL, 1, none, tileset(0));
    for (int size = 64; size <= 4096; size *= 64) {
        const tl_level_desc desc = {.width = size, .height = size};
        scene s = {.level = tl_level_create(tl_file_of(host.level), &desc, NULL), .size = size};
        assert_true(tl_fill(s.level, tl_add_layer(s.level, "ground", false),
                            (tl_rect){0, 0, size, size}, 1));
        aim(&s, 32);
        scroll(&s);
        s.gl = tl_gl_create(load_idle_gl, NULL);
        bench_row(text("%d×%d, outside the driver", size, size),
                  bench_time(edit_and_draw, &s, BUDGET / 4), NULL, 0);
        tl_gl_destroy(s.gl);
        finish_scene(&s);
    }
    finish_scene(&host);
}

static void banded_frame(void *argument) {
    scene *s = argument;
    clear();
    scroll(s);
    assert_true(tl_gl_begin_bands(s->gl, s->level, &s->view));
    for (int i = 0; i < SPRITES; i++) {
        const tl_point screen = {i * 997 % WIDTH, (double)i * HEIGHT / SPRITES};
        const tl_point feet = tl_screen_to_world(s->level, &s->view, 0, screen);
        const tl_sprite sprite = {.gid = TILES + 40, .x = feet.x, .y = feet.y};
        assert_true(tl_gl_draw_band(s->gl, tl_depth(s->level, feet)));
        assert_true(tl_gl_draw_sprites(s->gl, s->level, &s->view, &sprite, 1));
    }
    assert_true(tl_gl_draw_band(s->gl, HUGE_VAL));
    GL(Finish)();
}

static void banded_frames(void) {
    static const double scenery[LAYERS] = {0, 0.3, 0, 0};
    scene s = make_scene(ORTHOGONAL, 256, scenery, tall_objects(16000, 256));
    aim(&s, 32);
    const double whole = time_ours(&s, our_frame);
    bench_row("500 sprites among tiles and objects", time_ours(&s, banded_frame),
              "no sprites, in one call", whole);
    finish_scene(&s);
}

/* ---- Restoring the game's state ---- */

/* A call that draws nothing, so that all its time goes on GL's state. */
static void draw_no_sprites(void *argument) {
    scene *s = argument;
    assert_true(tl_gl_draw_sprites(s->gl, s->level, &s->view, NULL, 0));
}

static void compare_restoring(scene *s, const char *what, bench_fn *frame) {
    tl_gl *restoring = backend;
    backend = tl_gl_create_with(&(tl_gl_desc){.loader = load_gl, .no_restore = true}, NULL);
    aim(s, 32);
    const double without = time_ours(s, frame);
    tl_gl_destroy(backend);
    backend = restoring;
    aim(s, 32);
    bench_row(what, time_ours(s, frame), "no_restore", without);
}

static void restoring_state(void) {
    static const double scenery[LAYERS] = {0, 0.3, 0, 0};
    scene s = make_scene(ORTHOGONAL, 256, scenery, tall_objects(16000, 256));
    compare_restoring(&s, "A call that draws nothing", draw_no_sprites);
    compare_restoring(&s, "A frame in one call", our_frame);
    compare_restoring(&s, "A frame in 1,000 calls", banded_frame);
    finish_scene(&s);
}

int main(int count, char **arguments) {
    static const struct {
        const char *title;
        void (*measure)(void);
    } tables[] = {{"A scrolling frame, typical layers", typical_frames},
                  {"A scrolling frame, dense layers", dense_frames},
                  {"A scrolling frame, sparse layers", sparse_frames},
                  {"A scrolling frame, other maps", other_frames},
                  {"A scrolling frame, real maps", real_frames},
                  {"A first frame, shaders compiled", first_frames},
                  {"One edit and its redraw", edited_frames},
                  {"A frame in bands", banded_frames},
                  {"Restoring the game's GL state", restoring_state}};
    real_folder = count > 1 ? arguments[1] : real_folder;
    tileset(0);
    use_gl(DESKTOP_GL);
    backend = tl_gl_create(load_gl, NULL);
    start_sdl();
    for (size_t i = 0; i < SDL_arraysize(tables); i++)
        if (count < 3 || strstr(tables[i].title, arguments[2])) {
            bench_heading(tables[i].title);
            tables[i].measure();
        }
    return 0;
}
