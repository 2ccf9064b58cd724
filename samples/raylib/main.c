/* A level in a raylib game: raylib level.bin. The arrow keys move a ball, which rolls behind and in
 * front of trees, and holding G shows the debug overlay. Compile the level again while this runs,
 * and it changes in place. */
#include "tiledc/debug_overlay.h"
#include "tiledc/raylib_renderer.h"

#include <stdio.h>

enum { SPEED = 90 /* pixels a second */, RADIUS = 6 };

static void draw_line(tl_point from, tl_point to, tl_color color, void *user) {
    (void)user;
    DrawLineV((Vector2){(float)from.x, (float)from.y}, (Vector2){(float)to.x, (float)to.y},
              (Color){color.r, color.g, color.b, color.a});
}

/* With nothing to sort among the tiles, tl_raylib_draw(tiles, level, camera) would do. */
static void draw_world(tl_adapter *tiles, const tl_level *level, Camera2D camera, Vector2 ball) {
    BeginMode2D(camera);
    tl_view view = tl_raylib_view(camera);
    view.pass = TL_PASS_BEHIND;
    tl_adapter_draw(tiles, level, &view);

    view.pass = TL_PASS_SORTED;
    tl_adapter_begin_bands(tiles, level, &view);
    tl_adapter_draw_band(tiles, tl_depth(level, (tl_point){ball.x, ball.y + RADIUS}));
    DrawCircleV(ball, RADIUS, RED);
    tl_adapter_draw_band(tiles, HUGE_VAL);

    view.pass = TL_PASS_FRONT;
    tl_adapter_draw(tiles, level, &view);
    EndMode2D();

    if (IsKeyDown(KEY_G))
        tl_debug_draw(&(tl_debug_overlay){level, &view, draw_line, NULL},
                      TL_DEBUG_GRID | TL_DEBUG_OBJECTS | TL_DEBUG_TILE_SHAPES);
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "level.bin";
    InitWindow(1280, 720, "raylib");
    SetTargetFPS(60);

    tl_error error;
    tl_file *file = tl_file_open(&(tl_file_desc){.path = path, .copy = true}, &error);
    tl_level *level = tl_level_open(file, NULL, &error);
    tl_adapter *tiles = level ? tl_raylib_create(&error) : NULL;
    if (!tiles) {
        fprintf(stderr, "raylib: %s\n", error.message);
        return 1;
    }

    const tl_point spawn = tl_object_named(level, "spawn").position;
    Vector2 ball = {(float)spawn.x, (float)spawn.y};
    while (!WindowShouldClose()) {
        const float step = SPEED * GetFrameTime();
        ball.x += step * (float)(IsKeyDown(KEY_RIGHT) - IsKeyDown(KEY_LEFT));
        ball.y += step * (float)(IsKeyDown(KEY_DOWN) - IsKeyDown(KEY_UP));
        tl_reload(level, path, NULL);
        tl_advance(level, GetFrameTime());

        BeginDrawing();
        ClearBackground(BLACK);
        draw_world(tiles, level, (Camera2D){.offset = {640, 360}, .target = ball, .zoom = 3}, ball);
        DrawText("Arrows: move    G: overlay", 10, 10, 20, WHITE);
        EndDrawing();
    }

    tl_adapter_destroy(tiles);
    tl_close(level);
    tl_file_close(file);
    CloseWindow();
    return 0;
}
