/* Frames of 1920 by 1080 pixels, beside SDL2's renderer.
 *
 *     bench_frame [--only TITLE] [FOLDER...]
 *
 * Each FOLDER holds a game's maps, and TITLE picks tables by a part of their title.
 *
 * Each side plays the same short scene: a first frame with no textures, a scroll over new ground
 * while the clock runs, and some frames that each follow an edit. The scene is played twice
 * from the start, and each frame counts with its least CPU time, over all threads. That leaves out
 * the compiling of shaders, and most of a busy machine's noise. */
#include "bench/bench.h"
#include "bench/maps.h"
#include "bench/sdl_painter.h"
#include "support/gl_calls.h"
#include "support/idle_gl.h"
#include "support/scenery.h"

#include "tiledc/edit.h"

#include <SDL.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WIDTH = 1920, HEIGHT = 1080, TILE = 16, COLUMNS = 32, TILES = 1024, LAYERS = 4 };
enum { SPRITES = 500, MAPS_OF_A_GAME = 9, WORLD_MAPS = 24 };
enum { SCROLL_FRAMES = 16, EDIT_FRAMES = 2, ROUNDS = 2 };

static const char *const *games = (const char *const[]){"samples", NULL};
static const double BUDGET = 0.4;      /* seconds for a row of the other tables */
static const double LONG_FRAME = 0.06; /* a scroll of SDL2's that is this slow is cut short */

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

/* The camera swings to and fro across the middle, as fast as a character runs at 30 frames a
 * second. */
static void scroll(scene *s) {
    const double step = abs((int)(s->frame++ % (2 * SCROLL_FRAMES)) - SCROLL_FRAMES);
    s->view.x = s->middle.x + (SCROLL_FRAMES / 2.0 - step) * 13.3 / s->view.zoom;
    s->view.y = s->middle.y + (SCROLL_FRAMES / 2.0 - step) * 6.7 / s->view.zoom;
    tl_advance(s->level, 1 / 30.0);
}

static void aim(scene *s, double tile_pixels) {
    const tl_box bounds = tl_bounds(s->level);
    s->middle = (tl_point){(bounds.left + bounds.right) / 2, (bounds.top + bounds.bottom) / 2};
    s->view = (tl_view){.width = WIDTH, .height = HEIGHT, .zoom = tile_pixels / TILE};
    s->frame = 0;
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double cpu_time_of(bench_fn *work, void *argument) {
    const double start = cpu_seconds();
    work(argument);
    return cpu_seconds() - start;
}

/* ---- Ours ---- */

static tl_gl *backend;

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

/* The target has only colours, as SDL2's has. */
static void start_ours(scene *s) {
    use_gl(DESKTOP_GL);
    s->gl = backend;
    tl_gl_release(s->gl, s->level);
    begin_picture(WIDTH, HEIGHT);
    GL(FramebufferRenderbuffer)(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, 0);
    GL(Finish)();
}

static double time_ours(scene *s, bench_fn *frame) {
    start_ours(s);
    frame(s);
    const double seconds = bench_time(frame, s, BUDGET);
    tl_gl_release(s->gl, s->level);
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
}

static void load_sheet(void) {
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

static void sdl_frame(void *argument) {
    scene *s = argument;
    scroll(s);
    SDL_RenderClear(renderer);
    if (s->gids && !sheet)
        load_sheet();
    for (ptrdiff_t i = 0; s->gids && i < LAYERS; i++)
        copy_cells(s, s->gids + i * s->size * s->size);
    if (!s->gids)
        tl_draw(s->level, &s->view, paint_quad, &s->from_list);
    SDL_RenderFlush(renderer);
    GL(Finish)();
}

static void start_sdl_scene(scene *s) {
    close_painter(&s->from_list);
    assert_true(open_painter(&s->from_list, renderer, tl_file_of(s->level)));
    if (sheet)
        SDL_DestroyTexture(sheet);
    sheet = NULL;
}

/* ---- Playing a scene ---- */

typedef enum figure { MEDIAN_FRAME, WORST_FRAME, FIRST_FRAME, EDITED_FRAME, FIGURES } figure;

typedef struct figures {
    double of[FIGURES];
} figures;

/* Flips the lowest tile in the middle of the view, or puts one there. */
static void edit_middle(scene *s) {
    tl_layer layer = 1;
    while (layer <= tl_layer_count(s->level) && tl_layer_get(s->level, layer).kind != TL_TILE_LAYER)
        layer++;
    const tl_cell at = tl_cell_at(s->level, layer, s->middle);
    const uint32_t gid = tl_gid_at(s->level, layer, at.x, at.y);
    tl_set_gid(s->level, layer, at.x, at.y, gid ? gid ^ TL_FLIP_HORIZONTAL : 1);
}

typedef struct side {
    void (*start)(scene *);
    bench_fn *frame;
    size_t scrolls;
    double least[1 + SCROLL_FRAMES + EDIT_FRAMES];
} side;

static void play(scene *s, side *player, bool again) {
    player->start(s);
    s->frame = 0;
    tl_set_time(s->level, 0);
    for (size_t i = 0; i <= player->scrolls + EDIT_FRAMES; i++) {
        if (i > player->scrolls)
            edit_middle(s);
        const double seconds = cpu_time_of(player->frame, s);
        player->least[i] = again ? fmin(player->least[i], seconds) : seconds;
        if (player->frame == sdl_frame && !again && i == 1 && seconds > LONG_FRAME)
            player->scrolls = 3;
    }
}

static figures figures_of(side *player) {
    double *scrolling = &player->least[1], *edited = scrolling + player->scrolls;
    return (figures){{[MEDIAN_FRAME] = bench_percentile(scrolling, player->scrolls, 0.5),
                      [WORST_FRAME] = bench_percentile(scrolling, player->scrolls, 1),
                      [FIRST_FRAME] = player->least[0],
                      [EDITED_FRAME] = bench_percentile(edited, EDIT_FRAMES, 1)}};
}

typedef struct comparison {
    figures ours, theirs;
} comparison;

static comparison play_both(scene *s) {
    side ours = {start_ours, our_frame, SCROLL_FRAMES, {0}};
    side theirs = {start_sdl_scene, sdl_frame, SCROLL_FRAMES, {0}};
    for (int round = 0; round < ROUNDS; round++) {
        play(s, &theirs, round > 0);
        play(s, &ours, round > 0);
    }
    tl_gl_release(s->gl, s->level);
    close_painter(&s->from_list);
    s->from_list = (painter){0};
    return (comparison){figures_of(&ours), figures_of(&theirs)};
}

static void comparison_heading(const char *title) {
    printf("\n| %s | tiledc | SDL2 | Median frame | Worst frame | First frame | After an edit |\n"
           "|---|---|---|---|---|---|---|\n",
           title);
}

/* The median of the scenes' times and ratios. Of several scenes, the least ratio follows. */
static void comparison_row(const char *what, const comparison *scenes, size_t count) {
    double ours[MAPS_OF_A_GAME], theirs[MAPS_OF_A_GAME], ratios[MAPS_OF_A_GAME];
    for (size_t i = 0; i < count; i++) {
        ours[i] = scenes[i].ours.of[MEDIAN_FRAME];
        theirs[i] = scenes[i].theirs.of[MEDIAN_FRAME];
    }
    printf("| %s | %s | %s |", what, bench_duration(bench_percentile(ours, count, 0.5)),
           bench_duration(bench_percentile(theirs, count, 0.5)));
    for (int which = 0; which < FIGURES; which++) {
        for (size_t i = 0; i < count; i++)
            ratios[i] = scenes[i].theirs.of[which] / scenes[i].ours.of[which];
        printf(" %.1f×", bench_percentile(ratios, count, 0.5));
        if (count > 1)
            printf(" (%.1f×)", bench_percentile(ratios, count, 0));
        printf(" |");
    }
    printf("\n");
    (void)fflush(stdout);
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
    aim(s, tile_pixels);
    const comparison both = play_both(s);
    comparison_row(text("%s, %g px%s", what, tile_pixels, s->gids ? "" : " †"), &both, 1);
}

static void compare_at_each_zoom(const char *what, const double *densities) {
    static const double sides[] = {48, 16, 4, 2};
    scene s = make_plain_scene(1280, densities);
    for (size_t i = 0; i < SDL_arraysize(sides); i++)
        compare(&s, what, sides[i]);
    finish_scene(&s);
}

static void typical_frames(void) {
    compare_at_each_zoom("Filled 100, 30, 15 and 5%", TYPICAL);
}

static void dense_frames(void) {
    compare_at_each_zoom("All four full", DENSE);
}

static void sparse_frames(void) {
    compare_at_each_zoom("Each filled 2%", SPARSE);
}

static void other_frames(void) {
    static const char *const kinds[][2] = {
        {"Isometric", "orientation='isometric'"},
        {"Staggered", "orientation='staggered' staggeraxis='y' staggerindex='odd'"},
        {"Hexagonal",
         "orientation='hexagonal' staggeraxis='y' staggerindex='odd' hexsidelength='8'"}};
    scene s;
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

/* Opens the next of a game's maps that compiles and shows something, from `*next` on. */
static bool open_real_map(scene *s, const char *const *paths, size_t *next) {
    while (paths[*next]) {
        setenv("MAP", paths[(*next)++], 1);
        if (run("tiledc \"$MAP\" -o real.bin").status != 0)
            continue;
        *s = (scene){.level = tl_open(scratch("real.bin"), NULL)};
        if (aim_at_real_map(s))
            return true;
        finish_scene(s);
    }
    return false;
}

/* Of a game with many maps, some that are evenly spaced in its list. Gives how many. */
static size_t open_real_maps(const char *folder, scene *scenes, size_t most) {
    const char *const *paths = list_maps(folder);
    size_t listed = 0, count = 0;
    while (paths[listed])
        listed++;
    for (size_t next = 0; count < most && open_real_map(&scenes[count], paths, &next);) {
        count++;
        next = SDL_max(next, count * listed / most);
    }
    return count;
}

static void real_frames(void) {
    for (const char *const *folder = games; *folder; folder++) {
        scene scenes[MAPS_OF_A_GAME];
        comparison results[MAPS_OF_A_GAME];
        const size_t count = open_real_maps(*folder, scenes, MAPS_OF_A_GAME);
        for (size_t i = 0; i < count; i++) {
            results[i] = play_both(&scenes[i]);
            finish_scene(&scenes[i]);
        }
        if (count)
            comparison_row(text("%zu maps of %s †", count, *folder), results, count);
    }
}

/* ---- Whole maps at once ---- */

typedef struct overview {
    scene *maps;
    size_t count;
    tl_view view;
} overview;

static void overview_frame(void *argument) {
    overview *shown = argument;
    for (size_t i = 0; i < shown->count; i++) {
        tl_advance(shown->maps[i].level, 1 / 60.0);
        assert_true(tl_gl_draw(backend, shown->maps[i].level, &shown->view));
    }
    GL(Finish)();
}

/* Lays the maps out in rows of six, each as large as its place allows, and draws them all. */
static void time_overview(const char *what, scene *maps, size_t count, int32_t width,
                          int32_t height) {
    const size_t columns = SDL_min(count, 6), rows = (count + columns - 1) / columns;
    const tl_point place = {(double)width / (double)columns, (double)height / (double)rows};
    for (size_t i = 0; i < count; i++) {
        const tl_box box = tl_bounds(maps[i].level);
        const double scale =
            fmin(place.x / (box.right - box.left), place.y / (box.bottom - box.top));
        const size_t column = i % columns, row = i / columns;
        tl_place(maps[i].level, &(tl_placement){.x = (double)column * place.x - box.left * scale,
                                                .y = (double)row * place.y - box.top * scale,
                                                .scale_x = scale,
                                                .scale_y = scale});
    }
    overview shown = {maps, count, view_from(0, 0, width, height, 1)};
    shown.view.no_background = shown.view.no_parallax = true;
    start_ours(maps);
    overview_frame(&shown);
    for (size_t i = 0; i < count; i++)
        tl_gl_release(backend, maps[i].level);
    const double first = cpu_time_of(overview_frame, &shown);
    double frames[SCROLL_FRAMES];
    for (size_t i = 0; i < SCROLL_FRAMES; i++)
        frames[i] = cpu_time_of(overview_frame, &shown);
    printf("| %s | %s | %s | %s | %.1f MiB |\n", what,
           bench_duration(bench_percentile(frames, SCROLL_FRAMES, 0.5)),
           bench_duration(bench_percentile(frames, SCROLL_FRAMES, 1)), bench_duration(first),
           (double)tl_gl_get_stats(backend).texture_bytes / (1 << 20));
    for (size_t i = 0; i < count; i++) {
        tl_gl_release(backend, maps[i].level);
        finish_scene(&maps[i]);
    }
}

static void overview_heading(const char *title) {
    printf("\n| %s | Median frame | Worst frame | First frame | Textures |\n"
           "|---|---|---|---|---|\n",
           title);
}

static void overviews(void) {
    scene maps[WORLD_MAPS];
    maps[0] = make_plain_scene(1024, TYPICAL);
    time_overview("1024×1024 cells in 256×256 pixels", maps, 1, 256, 256);
    for (const char *const *folder = games; *folder; folder++) {
        const size_t count = open_real_maps(*folder, maps, WORLD_MAPS);
        if (count)
            time_overview(text("%zu maps of %s in 1920×1080", count, *folder), maps, count, WIDTH,
                          HEIGHT);
    }
}

/* ---- Bands ---- */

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
        void (*heading)(const char *title);
        void (*measure)(void);
    } tables[] = {{"Real maps", comparison_heading, real_frames},
                  {"Typical layers", comparison_heading, typical_frames},
                  {"Dense layers", comparison_heading, dense_frames},
                  {"Sparse layers", comparison_heading, sparse_frames},
                  {"Other maps", comparison_heading, other_frames},
                  {"Whole maps at once", overview_heading, overviews},
                  {"A frame in bands", bench_heading, banded_frames},
                  {"Restoring the game's GL state", bench_heading, restoring_state}};
    const bool has_title = count > 2 && strcmp(arguments[1], "--only") == 0;
    const int first_folder = has_title ? 3 : 1;
    if (count > first_folder)
        games = (const char *const *)&arguments[first_folder];
    tileset(0);
    backend = use_gl(DESKTOP_GL);
    start_sdl();
    for (size_t i = 0; i < SDL_arraysize(tables); i++)
        if (!has_title || strstr(tables[i].title, arguments[2])) {
            tables[i].heading(tables[i].title);
            tables[i].measure();
        }
    return 0;
}
