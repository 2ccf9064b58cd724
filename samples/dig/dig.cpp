// A miner and some crates in Box2D, on ground that can be dug away.
//
//     A, D or the arrows   walk            left button    dig toward the pointer
//     W, up or space       jump            right button   put earth at the pointer
#include "ground.h"

#include "tiledc/edit.h"
#include "tiledc/gl.h"

#include <SDL.h>

#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

namespace {

constexpr double pixels_in_metre = 16, step_seconds = 1.0 / 60, pick_reach = 4;
constexpr double pi = 3.14159265358979323846;
constexpr float walk_speed = 7, jump_speed = 16, gravity = 34;
constexpr uint32_t earth_gid = 1, cursor_gid = 12;

struct Thing {
    Physics::Body body;
    uint32_t gid;
};

struct Game {
    tl_level *level;
    tl_colliders *colliders;
    Physics physics{{0, -gravity}};
    std::vector<Thing> things{}; // the miner first
    tl_view view{};
    tl_hit aim{};
    int rest_steps = 0; // until the pick can swing again
};

void add_thing(Game &game, const tl_object &object, bool is_miner) {
    const b2Vec2 position{static_cast<float>(object.position.x),
                          static_cast<float>(object.position.y)};
    const Physics::Body body = game.physics.add_dynamic_body(position, is_miner);
    if (is_miner)
        Physics::add_box(body, {0, 0}, {0.3f, 0.47f}, 3, 0);
    else
        Physics::add_box(body, {0, 0}, {0.47f, 0.47f}, 1, 0.5f);
    game.things.push_back({body, object.gid});
}

void steer(Thing &miner) {
    const Uint8 *keys = SDL_GetKeyboardState(nullptr);
    const int way = (keys[SDL_SCANCODE_D] || keys[SDL_SCANCODE_RIGHT]) -
                    (keys[SDL_SCANCODE_A] || keys[SDL_SCANCODE_LEFT]);
    const bool jumps = keys[SDL_SCANCODE_W] || keys[SDL_SCANCODE_UP] || keys[SDL_SCANCODE_SPACE];
    const float rise =
        jumps && Physics::is_standing(miner.body) ? jump_speed : Physics::velocity(miner.body).y;
    Physics::set_velocity(miner.body, {static_cast<float>(way) * walk_speed, rise});
    if (way)
        miner.gid = (miner.gid & TL_GID_MASK) | (way < 0 ? TL_FLIP_HORIZONTAL : 0);
}

bool is_clear_of_things(const Game &game, tl_point middle) {
    for (const Thing &thing : game.things)
        if (std::abs(Physics::position(thing.body).x - middle.x) < 0.9 &&
            std::abs(Physics::position(thing.body).y - middle.y) < 0.9)
            return false;
    return true;
}

// One edit is all that digging takes: the picture and the colliders follow it.
void dig(Game &game) {
    int x, y;
    const Uint32 buttons = SDL_GetMouseState(&x, &y);
    const tl_point pointer = tl_screen_to_world(game.level, &game.view, 0,
                                                {static_cast<double>(x), static_cast<double>(y)});
    const b2Vec2 hand = Physics::position(game.things[0].body);
    const double part =
        pick_reach / std::fmax(std::hypot(pointer.x - hand.x, pointer.y - hand.y), 0.01);
    game.aim = tl_cast_ray(
        game.colliders, {hand.x, hand.y},
        {hand.x + (pointer.x - hand.x) * part, hand.y + (pointer.y - hand.y) * part}, nullptr);
    if (game.rest_steps > 0) {
        game.rest_steps--;
    } else if (buttons & SDL_BUTTON_LMASK && game.aim.layer &&
               std::strcmp(game.aim.class_name, "bedrock") != 0) {
        tl_set_gid(game.level, game.aim.layer, game.aim.cell.x, game.aim.cell.y, 0);
        game.rest_steps = 6;
    } else if (buttons & SDL_BUTTON_RMASK && !tl_solid_at(game.colliders, pointer, nullptr).layer) {
        const tl_layer layer = tl_layer_named(game.level, "ground");
        const tl_cell cell = tl_cell_at(game.level, layer, pointer);
        if (is_clear_of_things(game, tl_cell_center(game.level, layer, cell.x, cell.y)))
            tl_set_gid(game.level, layer, cell.x, cell.y, earth_gid);
    }
}

tl_sprite sprite_at(uint32_t gid, tl_point place, double radians) {
    tl_sprite sprite{};
    sprite.gid = gid;
    sprite.x = place.x;
    sprite.y = place.y;
    sprite.rotation = -radians * 180 / pi;
    return sprite;
}

void draw(Game &game, SDL_Window *window, tl_gl *gl) {
    game.view.x = Physics::position(game.things[0].body).x;
    game.view.y = Physics::position(game.things[0].body).y;
    game.view.zoom = 2 * pixels_in_metre;
    SDL_GL_GetDrawableSize(window, &game.view.width, &game.view.height);
    std::vector<tl_sprite> sprites;
    sprites.reserve(game.things.size() + 1);
    for (const Thing &thing : game.things)
        sprites.push_back(
            sprite_at(thing.gid, {Physics::position(thing.body).x, Physics::position(thing.body).y},
                      Physics::radians(thing.body)));
    if (game.aim.layer)
        sprites.push_back(sprite_at(
            cursor_gid,
            tl_cell_center(game.level, game.aim.layer, game.aim.cell.x, game.aim.cell.y), 0));
    tl_gl_draw(gl, game.level, &game.view);
    tl_gl_draw_sprites(gl, game.level, &game.view, sprites.data(), sprites.size());
    SDL_GL_SwapWindow(window);
}

bool wants_to_quit() {
    for (SDL_Event event; SDL_PollEvent(&event);)
        if (event.type == SDL_QUIT ||
            (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
            return true;
    return false;
}

bool play(tl_level *level, tl_colliders *colliders, SDL_Window *window, tl_gl *gl,
          tl_error *error) {
    Game game{level, colliders};
    Ground ground(game.physics, colliders);
    const tl_object miner = tl_object_named(level, "miner");
    const tl_objects objects = tl_objects_in_layer(level, miner.layer);
    add_thing(game, miner, true);
    for (uint32_t i = 0; i < objects.count; i++)
        if (tl_object_at(&objects, i).id != miner.id)
            add_thing(game, tl_object_at(&objects, i), false);

    for (double simulated = 0; !wants_to_quit(); SDL_Delay(1)) {
        const double now = SDL_GetTicks() / 1000.0;
        draw(game, window, gl);
        simulated = std::fmax(simulated, now - 0.25);
        while (simulated < now) {
            steer(game.things[0]);
            dig(game);
            if (!ground.update(error))
                return false;
            game.physics.step(static_cast<float>(step_seconds));
            simulated += step_seconds;
        }
    }
    return true;
}

SDL_Window *open_window() {
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return nullptr;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_Window *window = SDL_CreateWindow("dig", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          1024, 640, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    if (!window || !SDL_GL_CreateContext(window))
        return nullptr;
    SDL_GL_SetSwapInterval(1);
    return window;
}

} // namespace

int main(int argc, char **argv) {
    if (argc != 2) {
        std::fprintf(stderr, "usage: dig cave.bin\n");
        return 2;
    }
    SDL_Window *window = open_window();
    if (!window) {
        std::fprintf(stderr, "dig: %s\n", SDL_GetError());
        return 1;
    }
    tl_error error;
    tl_level *level = tl_open(argv[1], &error);
    if (level) {
        tl_placement in_metres{};
        in_metres.scale_x = in_metres.scale_y = 1 / pixels_in_metre;
        in_metres.y_up = true;
        tl_place(level, &in_metres);
    }
    tl_colliders *colliders = level ? tl_colliders_create(level, &error) : nullptr;
    tl_gl *gl = colliders ? tl_gl_create(SDL_GL_GetProcAddress, &error) : nullptr;
    const bool played = gl && play(level, colliders, window, gl, &error);
    if (!played)
        std::fprintf(stderr, "dig: %s\n", error.message);
    tl_gl_destroy(gl);
    tl_colliders_destroy(colliders);
    tl_close(level);
    SDL_Quit();
    return played ? 0 : 1;
}
