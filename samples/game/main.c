/* The window and the keys: game game.bin [MOD.bin...] */
#include "play.h"

#include <SDL.h>
#include <stdio.h>

enum { MOST_FILES = 16 };

static int fail(const char *message) {
    fprintf(stderr, "game: %s\n", message);
    return 1;
}

/* Gives false when the player quits. */
static bool read_keys(buttons *input) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        const SDL_Keycode key =
            event.type == SDL_KEYDOWN && !event.key.repeat ? event.key.keysym.sym : SDLK_UNKNOWN;
        if (event.type == SDL_QUIT || key == SDLK_ESCAPE)
            return false;
        input->use |= key == SDLK_SPACE;
        input->save |= key == SDLK_s;
        input->load |= key == SDLK_l;
    }
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    input->left = held[SDL_SCANCODE_LEFT];
    input->right = held[SDL_SCANCODE_RIGHT];
    input->up = held[SDL_SCANCODE_UP];
    input->down = held[SDL_SCANCODE_DOWN];
    input->rewind = held[SDL_GetScancodeFromKey(SDLK_r)];
    return true;
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > MOST_FILES + 1)
        return fail("give game.bin, and then up to 15 mods");
    tl_file_desc files[MOST_FILES];
    for (int i = 1; i < argc; i++) /* copies, so that Windows lets tiledc replace the files */
        files[i - 1] = (tl_file_desc){.path = argv[i], .copy = true};
    tl_error error;
    play p = {.save_path = "game.save"};
    if (!start_play(&p, files, (uint32_t)argc - 1, &error))
        return fail(error.message);

    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_Window *window =
        SDL_CreateWindow("Willow Ford", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 1280, 720,
                         SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!window || !SDL_GL_CreateContext(window))
        return fail(SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    tl_gl *gl = tl_gl_create(SDL_GL_GetProcAddress, &error);
    if (!gl)
        return fail(error.message);

    /* A fixed time step: the game takes as many steps as the clock has come to. */
    buttons input = {0};
    for (Uint64 steps = 0; read_keys(&input); SDL_GL_SwapWindow(window)) {
        const Uint64 due = SDL_GetTicks64() * STEPS_PER_SECOND / 1000;
        if (due - steps > STEPS_PER_SECOND) /* after a pause, do not catch up */
            steps = due;
        for (; steps < due; steps++) {
            step_play(&p, input);
            input.use = input.save = input.load = false;
        }
        int width, height;
        SDL_GL_GetDrawableSize(window, &width, &height);
        draw_play(&p, gl, width, height);
    }

    tl_gl_destroy(gl);
    tl_game_close(p.game);
    SDL_Quit();
    return 0;
}
