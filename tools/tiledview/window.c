/* The event loop. Each turn it checks whether the level file has changed, advances the animations,
 * draws if anything is different, and waits a moment for input. */
#include "window.h"

#include "compiler.h"
#include "panels.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAME_MILLISECONDS = 16, IDLE_MILLISECONDS = 100, CLICK_SLACK = 4, ARROW_STEP = 64 };

typedef struct window {
    viewer view;
    const options *chosen;
    compiler tiledc;
    const char *path;            /* of the compiled file */
    file_status seen, seen_base; /* when it was last read */
    double dragged;              /* pixels since the button went down */
    double density;              /* pixels of the framebuffer to a unit of the pointer */
    bool panning, dirty, done;
    int status;
} window;

/* ---- Following the file ---- */

static void show_problem(window *self, const char *message) {
    free_text(&self->view.problem);
    if (message)
        add_text(&self->view.problem, "error: %s\n", message);
    else if (self->tiledc.messages.length)
        add_bytes(&self->view.problem, self->tiledc.messages.letters, self->tiledc.messages.length);
    self->dirty = true;
}

static void aim_first_view(window *self) {
    const options *chosen = self->chosen;
    tl_box wanted = {chosen->x, chosen->y, chosen->x + chosen->width, chosen->y + chosen->height};
    viewer *view = &self->view;
    frame_box(view, chosen->has_view ? wanted : view->shown.bounds,
              chosen->zoom > 0 ? 0 : list_width(view));
    view->zoom = chosen->zoom > 0 ? chosen->zoom : view->zoom;
}

/* Reads a copy, since the file may be overwritten in place. A failure keeps what is shown. */
static bool load(window *self, int number, tl_error *error) {
    viewer *view = &self->view;
    scene fresh;
    tl_file *file = open_level_file(&(tl_file_desc){.path = self->path, .copy = true},
                                    self->chosen->base, error);
    bool loaded = open_scene(&fresh, file, self->chosen->map, number, error);
    show_problem(self, loaded ? NULL : error->message);
    if (!loaded)
        return false;
    bool first = !view->shown.map_count, other = fresh.number != view->shown.number;
    close_scene(&view->shown, view->gl.renderer);
    view->shown = fresh;
    view->current = view->current < fresh.map_count ? view->current : 0;
    apply_choices(view);
    if (first)
        aim_first_view(self);
    else if (other)
        frame_box(view, fresh.bounds, list_width(view));
    if (first || other)
        view->current =
            map_at(view, (tl_point){view->canvas.width / 2.0, view->canvas.height / 2.0});
    return true;
}

static bool file_has_changed(const char *path, file_status *seen) {
    const file_status now = system_status(path), before = *seen;
    if (!now.exists)
        return false;
    *seen = now;
    return now.inode != before.inode || now.size != before.size || now.modified != before.modified;
}

static bool has_changed(window *self) {
    const char *base = self->chosen->base;
    const bool base_changed = base && file_has_changed(base, &self->seen_base);
    return file_has_changed(self->path, &self->seen) || (base_changed && self->seen.exists);
}

static void follow(window *self) {
    const compiler_event event =
        self->tiledc.process ? poll_compiler(&self->tiledc) : COMPILER_NO_EVENT;
    if (event == COMPILER_COMPILED)
        show_problem(self, NULL);
    if (event == COMPILER_ENDED) {
        self->status = await_compiler(&self->tiledc);
        self->done = true;
    }
    tl_error error;
    if (has_changed(self) && !load(self, self->view.shown.number, &error)) {
        complain("%s", error.message);
        self->done |= !self->view.shown.map_count;
        self->status = self->done ? EXIT_FAILURE : EXIT_SUCCESS;
    }
}

/* ---- Input ---- */

static void measure_window(window *self) {
    canvas *target = &self->view.canvas;
    int width, height;
    SDL_GetWindowSize(self->view.gl.window, &width, &height);
    SDL_GL_GetDrawableSize(self->view.gl.window, &target->width, &target->height);
    self->density = (double)target->width / SDL_max(width, 1);
    target->scale = (int)fmax(1, round(self->density * (width >= 960 && height >= 540 ? 2 : 1)));
}

/* Steps go 1, 1.5, 2, 3, 4, 6 and so on, so that whole zooms come up. */
static void step_zoom(viewer *view, tl_point about, int steps) {
    double zoom = view->zoom;
    for (; steps != 0; steps += steps > 0 ? -1 : 1) {
        double octave = exp2(floor(log2(zoom * (steps > 0 ? 1.001 : 0.999))));
        if (steps > 0)
            zoom = zoom < octave * 1.499 ? octave * 1.5 : octave * 2;
        else
            zoom = zoom > octave * 1.501 ? octave * 1.5 : octave;
    }
    zoom_about(view, about, zoom);
}

static void pan(viewer *view, double x, double y) {
    view->center.x += x / view->zoom;
    view->center.y += y / view->zoom;
}

static void dismiss(viewer *view) {
    view->settings[SHOW_HELP] = false;
    if (view->shown.map_count) /* or nothing would say why the window is empty */
        free_text(&view->problem);
}

static void on_key(window *self, SDL_Keycode key) {
    viewer *view = &self->view;
    tl_point middle = {view->canvas.width / 2.0, view->canvas.height / 2.0};
    if (setting_for_key(key) != SETTING_COUNT)
        view->settings[setting_for_key(key)] ^= true;
    else if (key == SDLK_LEFT || key == SDLK_RIGHT)
        pan(view, key == SDLK_LEFT ? -ARROW_STEP : ARROW_STEP, 0);
    else if (key == SDLK_UP || key == SDLK_DOWN)
        pan(view, 0, key == SDLK_UP ? -ARROW_STEP : ARROW_STEP);
    else if (key == SDLK_PLUS || key == SDLK_EQUALS || key == SDLK_KP_PLUS)
        step_zoom(view, middle, 1);
    else if (key == SDLK_MINUS || key == SDLK_KP_MINUS)
        step_zoom(view, middle, -1);
    else if (key == SDLK_1)
        zoom_about(view, middle, 1);
    else if (key == SDLK_f)
        frame_box(view, view->shown.bounds, list_width(view));
    else if (key == SDLK_r)
        view->seconds = 0;
    else if ((key == SDLK_PAGEUP || key == SDLK_PAGEDOWN) && view->shown.scene_count > 1)
        load(self, view->shown.number + (key == SDLK_PAGEUP ? -1 : 1), &(tl_error){0});
    else if (key == SDLK_ESCAPE)
        dismiss(view);
    else if (key == SDLK_q)
        self->done = true;
}

static void on_motion(window *self, int x, int y) {
    viewer *view = &self->view;
    tl_point to = {(x + 0.5) * self->density, (y + 0.5) * self->density}, from = view->pointer;
    view->pointer = to;
    view->has_pointer = true;
    if (self->panning) {
        pan(view, from.x - to.x, from.y - to.y);
        self->dragged += hypot(from.x - to.x, from.y - to.y);
    }
}

static void print_hovered(viewer *view) {
    text details = {0};
    describe_hovered(view, &details);
    if (details.length)
        puts(details.letters);
    fflush(stdout);
    free_text(&details);
}

static void on_button(window *self, const SDL_MouseButtonEvent *button) {
    on_motion(self, button->x, button->y);
    bool down = button->state == SDL_PRESSED, left = button->button == SDL_BUTTON_LEFT;
    if (down && left && is_over_list(&self->view))
        click_list(&self->view);
    if (!down && left && self->panning && self->dragged < CLICK_SLACK)
        print_hovered(&self->view);
    self->panning = down && !is_over_list(&self->view);
    self->dragged = 0;
    if (self->panning)
        self->view.current = map_at(&self->view, self->view.pointer);
}

static void on_event(window *self, const SDL_Event *event) {
    viewer *view = &self->view;
    self->dirty = true;
    if (event->type == SDL_QUIT)
        self->done = true;
    else if (event->type == SDL_KEYDOWN)
        on_key(self, event->key.keysym.sym);
    else if (event->type == SDL_MOUSEMOTION)
        on_motion(self, event->motion.x, event->motion.y);
    else if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP)
        on_button(self, &event->button);
    else if (event->type == SDL_MOUSEWHEEL && is_over_list(view))
        scroll_list(view, -3 * event->wheel.y);
    else if (event->type == SDL_MOUSEWHEEL)
        step_zoom(view, view->pointer, event->wheel.y);
    else if (event->type == SDL_WINDOWEVENT && event->window.event == SDL_WINDOWEVENT_LEAVE)
        view->has_pointer = false;
    else if (event->type == SDL_WINDOWEVENT)
        measure_window(self);
}

/* ---- The loop ---- */

static void draw(viewer *view) {
    clear_framebuffer(&view->gl, (tl_color){44, 46, 54, 255});
    draw_maps(view);
    draw_panels(view);
    flush_canvas(&view->canvas);
    SDL_GL_SwapWindow(view->gl.window);
}

/* Draws only when something has changed, so that an open window costs next to nothing. */
static void loop(window *self) {
    viewer *view = &self->view;
    uint64_t frames = 0, then = SDL_GetTicks64();
    for (follow(self); !self->done; follow(self)) {
        uint64_t now = SDL_GetTicks64(), before = frames;
        view->seconds += view->settings[ANIMATE] ? (double)(now - then) / 1000 : 0;
        then = now;
        frames = animate_maps(view);
        if (self->dirty || frames != before)
            draw(view);
        self->dirty = false;
        SDL_Event event;
        bool moving = (frames && view->settings[ANIMATE]) || !view->shown.map_count;
        for (int more =
                 SDL_WaitEventTimeout(&event, moving ? FRAME_MILLISECONDS : IDLE_MILLISECONDS);
             more; more = SDL_PollEvent(&event))
            on_event(self, &event);
    }
}

static bool open_window(window *self) {
    viewer *view = &self->view;
    text title = {0};
    add_text(&title, "%s - tiledview", self->chosen->input);
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    bool opened = open_graphics(&view->gl, title.letters, self->chosen->gles) &&
                  open_canvas(&view->canvas, &view->gl);
    free_text(&title);
    if (!opened)
        return false;
    SDL_GL_SetSwapInterval(1);
    SDL_StopTextInput();
    measure_window(self);
    system_terminate_on_hangup(); /* SDL makes that a quit event, so the temporary folder goes */
    return true;
}

int run_window(const options *chosen, bool is_source) {
    window self = {.chosen = chosen,
                   .view = {.zoom = 1,
                            .seconds = chosen->seconds,
                            .settings = {[SHOW_OBJECTS] = true,
                                         [USE_PARALLAX] = true,
                                         [USE_LINEAR] = chosen->linear,
                                         [ANIMATE] = !chosen->has_time,
                                         [SHOW_PANELS] = true}}};
    if ((!is_source || start_compiler(&self.tiledc, chosen, true)) && open_window(&self)) {
        self.path = is_source ? self.tiledc.output : chosen->input;
        if (is_source)
            add_text(&self.view.problem, "Compiling %s\n", chosen->input);
        self.dirty = true;
        loop(&self);
    } else {
        self.status = EXIT_FAILURE;
    }
    stop_compiler(&self.tiledc);
    close_scene(&self.view.shown, self.view.gl.renderer);
    forget_choices(&self.view);
    free_text(&self.view.problem);
    close_canvas(&self.view.canvas);
    close_graphics(&self.view.gl);
    return self.status;
}
