/* The painter for raylib, which needs a display. */
#include "painter.h"

#include "tiledc/gl.h"
#include "tiledc/raylib_renderer.h"

#include <dlfcn.h>

static RenderTexture2D target;

tl_adapter *open_library(const char *variant) {
    (void)variant;
    SetTraceLogLevel(LOG_WARNING);
    SetConfigFlags(FLAG_WINDOW_HIDDEN);
    InitWindow(100, 60, "");
    target = LoadRenderTexture(PICTURE_WIDTH, PICTURE_HEIGHT);
    return tl_raylib_create(NULL);
}

void begin_painting(void) {
    BeginTextureMode(target);
    ClearBackground(BLANK);
}

void end_painting(tl_color *pixels) {
    EndTextureMode();
    Image image = LoadImageFromTexture(target.texture);
    ImageFlipVertical(&image);
    memcpy(pixels, image.data, sizeof *pixels * PICTURE_PIXELS);
    UnloadImage(image);
}

static const Camera2D turned = {
    .offset = {30, 170}, .target = {250, 220}, .rotation = 25, .zoom = 1.5F};

static void check_that_views_follow_cameras(const tl_level *level) {
    REQUIRE(tl_raylib_view(turned).width == 100 && tl_raylib_view(turned).height == 60);
    BeginTextureMode(target);
    const tl_view view = tl_raylib_view(turned);
    EndTextureMode();
    REQUIRE(view.width == PICTURE_WIDTH && view.height == PICTURE_HEIGHT);
    const tl_point ours = tl_world_to_screen(level, &view, 0, (tl_point){310, 140});
    const Vector2 theirs = GetWorldToScreen2D((Vector2){310, 140}, turned);
    REQUIRE(hypot(ours.x - theirs.x, ours.y - theirs.y) < 0.001);
}

/* Text, a line and a translucent shape: each shows a different piece of state. */
static void draw_as_a_game(void) {
    DrawText("tiledc", 260, 150, 20, YELLOW);
    DrawLine(250, 140, 330, 200, WHITE);
    DrawCircle(290, 190, 15, (Color){255, 0, 0, 100});
}

static void check_inside_and_outside_of_mode_2d(tl_adapter *adapter, const tl_level *level) {
    static tl_color inside[PICTURE_PIXELS], outside[PICTURE_PIXELS];
    begin_painting();
    BeginMode2D(turned);
    draw_as_a_game(); /* still in raylib's batch, and yet it must end up under the level */
    REQUIRE(tl_raylib_draw(adapter, level, turned));
    draw_as_a_game();
    EndMode2D();
    end_painting(inside);

    begin_painting();
    REQUIRE(tl_raylib_draw(adapter, level, turned));
    BeginMode2D(turned);
    draw_as_a_game();
    EndMode2D();
    end_painting(outside);
    REQUIRE(count_unlike(inside, outside) == 0);
}

static void paint_text(tl_color *pixels) {
    ClearBackground(DARKBLUE);
    DrawText("tiledc", 20, 20, 40, YELLOW);
    DrawCircle(90, 90, 30, (Color){255, 0, 0, 100});
    end_painting(pixels);
}

/* A shared raylib keeps GLFW's loader to itself. */
static void *load_gl(const char *name) {
    return dlsym(dlopen("libGL.so.1", RTLD_LAZY), name);
}

/* raylib caches its blend mode, so it relies on others to leave GL's as they found it. */
static void check_that_text_survives(tl_adapter *adapter, const tl_level *level) {
    static tl_color alone[PICTURE_PIXELS], after[PICTURE_PIXELS];
    const tl_view view = tl_make_view(300, 200, 64, 64, 1);
    begin_painting();
    paint_text(alone);

    begin_painting();
    REQUIRE(tl_adapter_draw(adapter, level, &view));
    paint_text(after);
    REQUIRE(count_unlike(alone, after) == 0);

    tl_gl *gl = tl_gl_create(load_gl, NULL);
    begin_painting();
    REQUIRE(tl_gl_draw(gl, level, &view));
    paint_text(after);
    tl_gl_destroy(gl);
    REQUIRE(count_unlike(alone, after) == 0);
}

void check_library(tl_adapter *adapter, const tl_level *level) {
    check_that_text_survives(adapter, level);
    check_that_views_follow_cameras(level);
    check_inside_and_outside_of_mode_2d(adapter, level);
}
