/* Paints terrain with the mouse: paint LEVEL.bin [LAYER]
 *
 *   left button    paints the nearest corner or edge
 *   right button   paints the whole cell
 *   1 to 9, wheel  choose the terrain; 0 erases
 *   Z              takes back a stroke
 */
#include "tiledc/edit.h"
#include "tiledc/gl.h"
#include "tiledc/terrain.h"

#include <SDL.h>
#include <SDL_opengl.h>

#include <math.h>
#include <stdio.h>

enum { UNDO_DEPTH = 64 };

typedef struct painter {
    tl_level *level;
    tl_layer layer;
    tl_rules rules;
    uint32_t terrain;
    tl_view view;
    tl_point mouse; /* in the world */
    tl_snapshot undo[UNDO_DEPTH];
    unsigned strokes;
} painter;

/* Takes the first terrain set that one of the layer's tiles belongs to. */
static bool find_rules(painter *self) {
    const tl_rect cells = tl_layer_get(self->level, self->layer).cells;
    for (tl_walk walk = tl_walk_cells(self->level, self->layer, cells); tl_next_cell(&walk);) {
        for (uint32_t i = 0; i < tl_tileset_get(self->level, walk.tileset).wang_set_count; i++) {
            self->rules.set = tl_wang_set_at(self->level, walk.tileset, i);
            if (tl_terrain_of_cell(self->level, self->layer, &self->rules, walk.x, walk.y))
                return true;
        }
    }
    return false;
}

/* Paints along the line to `to`, since a quick mouse skips cells. */
static void stroke(painter *self, tl_point to, Uint32 buttons) {
    const tl_point from = self->mouse;
    const int steps = 1 + (int)(hypot(to.x - from.x, to.y - from.y) / 2);
    for (int i = 1; i <= steps; i++) {
        const tl_point at = {from.x + (to.x - from.x) * i / steps,
                             from.y + (to.y - from.y) * i / steps};
        const tl_cell cell = tl_cell_at(self->level, self->layer, at);
        if (buttons & SDL_BUTTON_LMASK)
            tl_paint_at(self->level, self->layer, &self->rules, at, self->terrain);
        else if (buttons & SDL_BUTTON_RMASK)
            tl_paint_cell(self->level, self->layer, &self->rules, cell.x, cell.y, self->terrain);
    }
    self->mouse = to;
}

static void begin_stroke(painter *self) {
    tl_snapshot *before = &self->undo[self->strokes++ % UNDO_DEPTH];
    tl_drop_snapshot(self->level, *before);
    *before = tl_take_snapshot(self->level);
}

static void undo_stroke(painter *self) {
    const tl_snapshot before = self->undo[(self->strokes - 1) % UNDO_DEPTH];
    if (tl_restore_snapshot(self->level, before))
        self->strokes--;
    tl_drop_snapshot(self->level, before);
}

static tl_point world_at(const painter *self, int x, int y) {
    return tl_screen_to_world(self->level, &self->view, self->layer, (tl_point){x + 0.5, y + 0.5});
}

/* False once the user has had enough. */
static bool handle(painter *self, const SDL_Event *event) {
    const uint32_t count = self->rules.set.color_count;
    const SDL_Keycode key = event->type == SDL_KEYDOWN ? event->key.keysym.sym : SDLK_UNKNOWN;
    if (event->type == SDL_MOUSEBUTTONDOWN) {
        begin_stroke(self);
        self->mouse = world_at(self, event->button.x, event->button.y);
        stroke(self, self->mouse, (Uint32)SDL_BUTTON(event->button.button));
    } else if (event->type == SDL_MOUSEMOTION) {
        stroke(self, world_at(self, event->motion.x, event->motion.y), event->motion.state);
    } else if (event->type == SDL_MOUSEWHEEL && event->wheel.y) {
        self->terrain = (self->terrain + (event->wheel.y > 0 ? 1 : count)) % (count + 1);
    } else if (key >= SDLK_0 && key <= SDLK_9 && (uint32_t)(key - SDLK_0) <= count) {
        self->terrain = (uint32_t)(key - SDLK_0);
    } else if (key == SDLK_z) {
        undo_stroke(self);
    }
    return event->type != SDL_QUIT && key != SDLK_ESCAPE;
}

static void fit_view(painter *self, SDL_Window *window) {
    const tl_box bounds = tl_bounds(self->level);
    tl_view *view = &self->view;
    SDL_GetWindowSize(window, &view->width, &view->height);
    view->x = (bounds.left + bounds.right) / 2;
    view->y = (bounds.top + bounds.bottom) / 2;
    view->zoom = fmin(view->width / (bounds.right - bounds.left),
                      view->height / (bounds.bottom - bounds.top));
    view->zoom = view->zoom > 1 ? floor(view->zoom) : view->zoom;
}

static void show_terrains(const painter *self, SDL_Window *window) {
    const tl_wang_set *set = &self->rules.set;
    const uint32_t under = tl_terrain_at(self->level, self->layer, &self->rules, self->mouse);
    char title[200];
    snprintf(title, sizeof title, "Painting %s over %s",
             self->terrain ? tl_wang_color_get(set, self->terrain).name : "nothing",
             under ? tl_wang_color_get(set, under).name : "nothing");
    SDL_SetWindowTitle(window, title);
}

static void run(painter *self, SDL_Window *window, tl_gl *gl) {
    void(APIENTRY * clear)(GLbitfield) = SDL_GL_GetProcAddress("glClear");
    for (bool running = true; running; SDL_Delay(1)) {
        fit_view(self, window);
        for (SDL_Event event; SDL_PollEvent(&event);)
            running = handle(self, &event) && running;
        show_terrains(self, window);
        tl_set_time(self->level, SDL_GetTicks() / 1000.0);
        clear(GL_COLOR_BUFFER_BIT);
        tl_gl_draw(gl, self->level, &self->view);
        SDL_GL_SwapWindow(window);
    }
}

/* Gives what went wrong, or NULL. */
static const char *show(painter *self, tl_error *error) {
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return SDL_GetError();
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_Window *window = SDL_CreateWindow("", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 1280,
                                          768, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    if (!window || !SDL_GL_CreateContext(window))
        return SDL_GetError();
    SDL_GL_SetSwapInterval(1);
    tl_gl *gl = tl_gl_create(SDL_GL_GetProcAddress, error);
    if (!gl)
        return error->message;
    run(self, window, gl);
    tl_gl_destroy(gl);
    return NULL;
}

int main(int count, char **arguments) {
    if (count < 2 || count > 3) {
        fputs("usage: paint LEVEL.bin [LAYER]\n", stderr);
        return 2;
    }
    tl_error error;
    painter self = {.level = tl_open(arguments[1], &error), .terrain = 1};
    const char *problem = error.message;
    if (self.level) {
        self.layer = count > 2 ? tl_layer_named(self.level, arguments[2]) : 1;
        problem = find_rules(&self) ? show(&self, &error) : "the layer has no terrain tiles";
        tl_close(self.level);
    }
    if (problem)
        fprintf(stderr, "paint: %s\n", problem);
    SDL_Quit();
    return problem ? 1 : 0;
}
