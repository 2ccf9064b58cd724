/* A character walks behind and in front of trees: walk level.bin. The arrow keys move it. Compile
 * the level again while this runs, and it changes in place. */
#include "tiledc/collide.h"
#include "tiledc/gl.h"
#include "tiledc/objects.h"

#include <SDL.h>
#include <math.h>
#include <stdio.h>

enum { ZOOM = 3, SPEED = 70 /* pixels a second */ };

/* In the tileset "actors", each facing has a standing tile, and then a walking one. */
typedef enum facing { FACE_DOWN = 0, FACE_SIDE = 3, FACE_UP = 6 } facing;

typedef struct hero {
    tl_point feet;
    facing facing;
    bool mirrored, walking;
} hero;

static void move_hero(hero *self, const tl_colliders *colliders, double seconds) {
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    int x = keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT];
    int y = keys[SDL_SCANCODE_DOWN] - keys[SDL_SCANCODE_UP];
    self->walking = x || y;
    if (!self->walking)
        return;
    self->facing = x ? FACE_SIDE : y < 0 ? FACE_UP : FACE_DOWN;
    self->mirrored = x < 0;
    double step = SPEED * seconds / hypot(x, y);
    tl_box body = {self->feet.x - 4, self->feet.y - 5, self->feet.x + 4, self->feet.y};
    tl_point motion = tl_slide_box(colliders, body, (tl_point){x * step, y * step}, NULL).motion;
    self->feet = (tl_point){self->feet.x + motion.x, self->feet.y + motion.y};
}

/* The nearest point to `at` that is no closer than `margin` to either end. */
static double keep_between(double at, double low, double high, double margin) {
    return high - low < 2 * margin ? (low + high) / 2 : fmin(fmax(at, low + margin), high - margin);
}

static tl_point keep_inside(tl_point at, tl_box box, double margin_x, double margin_y) {
    return (tl_point){keep_between(at.x, box.left, box.right, margin_x),
                      keep_between(at.y, box.top, box.bottom, margin_y)};
}

static void draw(tl_gl *gl, const tl_level *level, const hero *self, int width, int height) {
    tl_point camera =
        keep_inside(self->feet, tl_bounds(level), width / 2.0 / ZOOM, height / 2.0 / ZOOM);
    tl_view view = {.x = camera.x,
                    .y = camera.y,
                    .width = width,
                    .height = height,
                    .zoom = ZOOM,
                    .backdrop = {0, 0, 0, 255}};
    tl_gl_draw(gl, level, &view);
}

/* The map's own hero lies in a layer with `y_sort`, so it is drawn among the trees by its depth. */
static void show_hero(tl_level *level, const hero *self) {
    uint32_t id = tl_object_named(level, "hero").id;
    uint32_t gid = tl_tileset_named(level, "actors").first_gid + self->facing + self->walking;
    tl_set_object_gid(level, id, gid | (self->mirrored ? TL_FLIP_HORIZONTAL : 0));
    tl_move_object(level, id, self->feet);
}

static void play(SDL_Window *window, tl_gl *gl, tl_level *level, tl_colliders *colliders,
                 const char *path) {
    hero self = {.feet = tl_object_named(level, "spawn").position};
    for (Uint64 then = SDL_GetTicks64(), now; !SDL_QuitRequested(); then = now) {
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
        now = SDL_GetTicks64();
        if (now / 250 != then / 250 && tl_reload(level, path, NULL) == TL_RELOAD_DONE)
            tl_colliders_update(colliders, NULL, NULL);
        double seconds = fmin((double)(now - then) / 1000, 0.1);
        move_hero(&self, colliders, seconds);
        self.feet = keep_inside(self.feet, tl_bounds(level), 8, 8);
        show_hero(level, &self);
        tl_advance(level, seconds);

        int width, height;
        SDL_GL_GetDrawableSize(window, &width, &height);
        draw(gl, level, &self, width, height);
        SDL_GL_SwapWindow(window);
    }
}

static _Noreturn void fail(const char *message) {
    fprintf(stderr, "walk: %s\n", message);
    exit(1);
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "level.bin";
    tl_error error;
    tl_file *file = tl_file_open(&(tl_file_desc){.path = path, .copy = true}, &error);
    tl_level *level = file ? tl_level_open(file, NULL, &error) : NULL;
    tl_colliders *colliders = level ? tl_colliders_create(level, &error) : NULL;
    if (!colliders)
        fail(error.message);

    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_Window *window = SDL_CreateWindow("walk", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          1280, 720, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    SDL_GLContext context = window ? SDL_GL_CreateContext(window) : NULL;
    if (!context)
        fail(SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    tl_gl *gl = tl_gl_create(SDL_GL_GetProcAddress, &error);
    if (!gl)
        fail(error.message);

    play(window, gl, level, colliders, path);

    tl_gl_destroy(gl);
    tl_colliders_destroy(colliders);
    tl_close(level);
    tl_file_close(file);
    SDL_GL_DeleteContext(context);
    SDL_Quit();
    return 0;
}
