/* Each adapter's pictures against the GL backend's. painter.h tells how they are drawn.
 *
 * With no argument this tests SDL2. renderers.mk runs it again for each other library that is
 * installed, with its name. */
#include "painter.h"

#include "support/picture.h"
#include "support/scenery.h"

typedef struct painter {
    const char *library, *title, *command;
    bool is_software; /* it has few blend modes, and rounds positions: see add_job() */
} painter;

#define OFFSCREEN "SDL_VIDEODRIVER=offscreen "
#define PAINT "\"$TILEDC_BUILD\"/tests/renderers/paint_"

static const painter painters[] = {
    {"sdl2", "SDL2 on OpenGL", OFFSCREEN PAINT "sdl2 opengl", false},
    {"sdl2", "SDL2 on OpenGL ES", OFFSCREEN PAINT "sdl2 opengles2", false},
    {"sdl2", "SDL2 in software", OFFSCREEN PAINT "sdl2 software", true},
    {"sdl3", "SDL3 on OpenGL", OFFSCREEN PAINT "sdl3 opengl", false},
    {"sdl3", "SDL3 on OpenGL ES", OFFSCREEN PAINT "sdl3 opengles2", false},
    {"sdl3", "SDL3 in software", OFFSCREEN PAINT "sdl3 software", true},
    {"raylib", "raylib", "$(test -n \"$DISPLAY\" || echo xvfb-run -a) " PAINT "raylib", false},
    {"sokol", "sokol_gfx", OFFSCREEN PAINT "sokol", false}};

enum { PAINTER_COUNT = sizeof painters / sizeof *painters, MOST_JOBS = 32, SIDE = 6 };

/* ---- The jobs ---- */

typedef enum job_kind {
    WHOLE_PIXELS, /* normal blending, upright, and every tile on whole pixels */
    EXACT,
    WITH_TIES /* turned, so that a few pixel centres lie on the edge between two texels */
} job_kind;

static paint_job jobs[MOST_JOBS];
static job_kind kinds[MOST_JOBS];
static picture wanted[MOST_JOBS];
static size_t job_count;

static void draw_in_bands(tl_gl *gl, const tl_level *level, tl_view view, const tl_sprite *sprite) {
    view.pass = TL_PASS_BEHIND;
    assert_true(tl_gl_draw(gl, level, &view));
    view.pass = TL_PASS_SORTED;
    assert_true(tl_gl_begin_bands(gl, level, &view) && tl_gl_draw_band(gl, sprite->y));
    assert_true(tl_gl_draw_sprites(gl, level, &view, sprite, 1) && tl_gl_draw_band(gl, HUGE_VAL));
    view.pass = TL_PASS_FRONT;
    assert_true(tl_gl_draw(gl, level, &view));
}

/* Also draws it with GL. Software renderers are held only to the jobs of WHOLE_PIXELS. */
static void add_job(paint_job job, const char *path, job_kind kind) {
    assert_true(job_count < MOST_JOBS && strlen(path) < sizeof job.path);
    memcpy(job.path, path, strlen(path) + 1);
    tl_gl *gl = use_gl(DESKTOP_GL);
    tl_level *level = tl_open(scratch(path), NULL);
    assert_non_null(level);
    tl_set_time(level, job.time);
    tl_view view = job.view;
    view.viewport_y = PICTURE_HEIGHT - view.viewport_y - view.height; /* GL counts upward */
    begin_picture(PICTURE_WIDTH, PICTURE_HEIGHT);
    if (job.in_bands)
        draw_in_bands(gl, level, view, &job.sprite);
    else
        assert_true(tl_gl_draw(gl, level, &view));
    tl_gl_release(gl, level);
    tl_close(level);
    wanted[job_count] = end_picture();
    kinds[job_count] = kind;
    jobs[job_count++] = job;
}

static const char *random_cells(uint64_t *seed) {
    const char *cells = "1";
    for (int i = 1; i < SIDE * SIDE; i++) {
        const uint32_t gid = 1 + random_below(seed, 40);
        const uint32_t flips = random_below(seed, 8) * TL_FLIP_DIAGONAL;
        cells = text("%s,%u", cells, gid | flips);
    }
    return text("<data encoding='csv'>%s</data>", cells);
}

/* Layers with these looks over an opaque background, with flips, an object and an image. */
static void compile_busy_map(const char *path, const char *grid, const char *const *looks) {
    uint64_t seed = 7;
    const char *layers = "";
    for (; *looks; looks++)
        layers = text("%s<layer width='%d' height='%d' %s>%s</layer>", layers, SIDE, SIDE, *looks,
                      random_cells(&seed));
    put_text(
        "busy.tmx",
        text("<map %s width='%d' height='%d' tilewidth='16' tileheight='12' "
             "backgroundcolor='#405060'>"
             "<tileset firstgid='1' tilewidth='16' tileheight='16'><image "
             "source='props.png'/></tileset>"
             "%s<objectgroup><object gid='9' x='30' y='40' width='32' height='16' rotation='90'/>"
             "</objectgroup><imagelayer offsetx='60' opacity='0.5'><image source='tent.png'/>"
             "</imagelayer></map>",
             grid, SIDE, SIDE, layers));
    assert_int_equal(run("tiledc busy.tmx -o %s", path).status, 0);
}

static void add_busy_jobs(void) {
    static const char *const grids[] = {
        "orientation='orthogonal' renderorder='left-up'", "orientation='isometric'",
        "orientation='staggered' staggeraxis='x' staggerindex='even'",
        "orientation='hexagonal' hexsidelength='6' staggeraxis='y' staggerindex='odd'",
        "orientation='oblique' skewx='4'"};
    static const char *const blended[] = {"",
                                          "mode='multiply' opacity='0.7'",
                                          "mode='screen' offsetx='5' tintcolor='#ff8040'",
                                          "mode='exclusion' opacity='0.4'",
                                          "mode='add' tintcolor='#303050' parallaxx='0.5'",
                                          NULL};
    static const char *const plain[] = {"", "opacity='0.7' tintcolor='#ff8040'",
                                        "mode='add' tintcolor='#303050'", NULL};
    paint_job job = {.view = view_from(-10, -10, PICTURE_WIDTH, PICTURE_HEIGHT, 2)};
    compile_busy_map("plain.bin", grids[0], plain);
    add_job(job, "plain.bin", WHOLE_PIXELS);
    for (size_t i = 0; i < sizeof grids / sizeof *grids; i++) {
        const char *path = text("busy%zu.bin", i);
        compile_busy_map(path, grids[i], blended);
        for (int linear = 0; linear < 2; linear++) {
            job.view.linear = linear;
            add_job(job, path, strstr(grids[i], "hexagonal") ? WITH_TIES : EXACT);
        }
    }
}

/* The first map shows a few blocks of the pack's page, and the sprite is from another. */
static void add_pack_jobs(void) {
    const char *tileset = noise_tileset(&(noise_sheet){"pack", 1, 32, 32, 16, 16, false, NULL, 1});
    for (uint32_t i = 0; i < 9; i++) {
        const scatter layer = {{0, 0, 9, 9}, 1, 200 - i * 20, 50, true, .seed = i};
        put_text(i ? text("part%u.tmx", i) : "level.tmx",
                 map_around(ORTHOGONAL, 9, 9, 32, text("%s%s", tileset, scatter_layer(&layer))));
    }
    assert_int_equal(run("tiledc level.tmx part*.tmx -o pack.bin").status, 0);
    paint_job job = {.view = tl_make_view(140, 100, PICTURE_WIDTH, PICTURE_HEIGHT, 1)};
    add_job(job, "pack.bin", WHOLE_PIXELS);
    job.in_bands = true;
    job.sprite = (tl_sprite){.gid = 60, .x = 100, .y = 100};
    add_job(job, "pack.bin", WHOLE_PIXELS);
    add_job(job, "pack.bin", WHOLE_PIXELS);
}

static void add_sample_jobs(void) {
    const paint_job whole = {.view = tl_make_view(300, 200, PICTURE_WIDTH, PICTURE_HEIGHT, 1),
                             .time = 0.6};
    add_job(whole, "sample.bin", WHOLE_PIXELS);
    add_pack_jobs(); /* between two of the sample, whose name its first map has */

    paint_job job = whole;
    job.in_bands = true;
    job.sprite = (tl_sprite){.gid = 1, .x = 200, .y = 200, .width = 192, .height = 96};
    add_job(job, "sample.bin", WHOLE_PIXELS);

    job = whole;
    job.view.x += 0.5; /* every pixel's centre lies between texels */
    job.view.y += 0.5;
    add_job(job, "sample.bin", WHOLE_PIXELS);
    job.view.zoom = 2.5;
    job.view.tint = (tl_color){255, 200, 100, 200};
    add_job(job, "sample.bin", EXACT);

    job = whole;
    job.view = tl_make_view(300, 200, 150, 90, 1);
    job.view.viewport_x = 100;
    job.view.viewport_y = 30;
    add_job(job, "sample.bin", WHOLE_PIXELS);
    job.view.zoom = 4;
    job.view.rotation = 25;
    add_job(job, "sample.bin", WITH_TIES);
}

static int prepare_jobs(void **state) {
    (void)state;
    assert_int_equal(run("cp \"$ROOT\"/samples/level/*.png . && "
                         "tiledc \"$ROOT/samples/level/level.tmx\" -o sample.bin")
                         .status,
                     0);
    add_busy_jobs();
    add_sample_jobs();
    put_bytes("jobs.bin", jobs, job_count * sizeof *jobs);
    return 0;
}

/* ---- The comparison ---- */

static void draws_as_gl_does(void **state) {
    const painter *tested = *state;
    const outcome done = run("%s", tested->command);
    if (done.status != 0)
        fail_msg("%s%s", done.out, done.err);
    size_t size = 0;
    tl_color *pixels = (tl_color *)get_bytes("pictures.bin", &size);
    assert_int_equal(size, job_count * PICTURE_PIXELS * sizeof *pixels);
    /* Each of up to five layers may be rounded the other way. Software truncates, twice a layer. */
    const int slack = tested->is_software ? 8 : 4;
    bool all_agree = true;
    for (size_t i = 0; i < job_count; i++, pixels += PICTURE_PIXELS) {
        const picture got = {PICTURE_WIDTH, PICTURE_HEIGHT, pixels};
        const int differences = count_differences(&got, &wanted[i], slack);
        const int allowed = kinds[i] == WITH_TIES ? PICTURE_PIXELS / 1000 : 0;
        if (differences > allowed && (kinds[i] == WHOLE_PIXELS || !tested->is_software)) {
            print_error("job %zu, of %s: %d pixels differ\n", i, jobs[i].path, differences);
            all_agree = false;
        }
    }
    assert_true(all_agree);
}

int main(int argc, char **argv) {
    struct CMUnitTest tests[PAINTER_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < PAINTER_COUNT; i++)
        if (strcmp(painters[i].library, argc > 1 ? argv[1] : "sdl2") == 0)
            tests[count++] = (struct CMUnitTest){.name = painters[i].title,
                                                 .test_func = draws_as_gl_does,
                                                 .initial_state = (void *)&painters[i]};
    return count ? _cmocka_run_group_tests("adapters", tests, count, prepare_jobs, NULL) : 1;
}
