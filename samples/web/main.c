/* Draws a level in a browser, through WebGL 2. Drag to pan. `make web` builds the page.
 *
 * With ?time=SECONDS after the page's address, the clock stands still at that moment. */
#include "tiledc/gl.h"

#include <emscripten.h>
#include <emscripten/html5.h>
#include <stdio.h>

#define CANVAS "#canvas"

typedef struct game {
    tl_level *level;
    tl_gl *gl;
    tl_view view;
    double still; /* the moment to show, in milliseconds; negative lets the clock run */
    bool lost;    /* the browser has taken the context away */
} game;

/* The page shows whatever goes to the standard error. */
static int complain(const char *message) {
    fprintf(stderr, "%s\n", message);
    return 1;
}

static EM_BOOL draw(double milliseconds, void *user) {
    game *state = user;
    tl_set_time(state->level, (state->still < 0 ? milliseconds : state->still) / 1000);
    if (state->lost)
        return EM_TRUE;
    /* The browser clears the canvas before each frame. */
    if (tl_gl_draw(state->gl, state->level, &state->view))
        return state->still < 0;
    complain(tl_gl_error(state->gl)->message);
    return EM_FALSE;
}

static EM_BOOL pan(int type, const EmscriptenMouseEvent *event, void *user) {
    (void)type;
    game *state = user;
    if (event->buttons & 1) {
        state->view.x -= (double)event->movementX;
        state->view.y -= (double)event->movementY;
    }
    return EM_FALSE;
}

static EM_BOOL follow_context(int type, const void *reserved, void *user) {
    (void)reserved;
    game *state = user;
    state->lost = type == EMSCRIPTEN_EVENT_WEBGLCONTEXTLOST || !tl_gl_restore(state->gl, NULL);
    return EM_TRUE; /* asks the browser to restore a lost context */
}

static bool make_context(void) {
    EmscriptenWebGLContextAttributes attributes;
    emscripten_webgl_init_context_attributes(&attributes);
    attributes.majorVersion = 2;
    attributes.antialias = attributes.depth = EM_FALSE;
    const EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context =
        emscripten_webgl_create_context(CANVAS, &attributes);
    return context > 0 &&
           emscripten_webgl_make_context_current(context) == EMSCRIPTEN_RESULT_SUCCESS;
}

int main(void) {
    static game state; /* the callbacks outlive main() */
    tl_error error;
    if (!make_context())
        return complain("this browser has no WebGL 2");
    state.level = tl_open("level.bin", &error);
    state.gl = state.level ? tl_gl_create(emscripten_webgl_get_proc_address, &error) : NULL;
    if (!state.gl)
        return complain(error.message);

    state.still = emscripten_run_script_int("stillMilliseconds");
    const tl_box bounds = tl_bounds(state.level);
    state.view.x = (bounds.left + bounds.right) / 2;
    state.view.y = (bounds.top + bounds.bottom) / 2;
    emscripten_get_canvas_element_size(CANVAS, &state.view.width, &state.view.height);

    emscripten_set_mousemove_callback(CANVAS, &state, EM_FALSE, pan);
    emscripten_set_webglcontextlost_callback(CANVAS, &state, EM_FALSE, follow_context);
    emscripten_set_webglcontextrestored_callback(CANVAS, &state, EM_FALSE, follow_context);
    emscripten_request_animation_frame_loop(draw, &state);
    return 0;
}
