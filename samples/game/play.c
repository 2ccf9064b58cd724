/* The rules. An object's class says what it is, and its properties hold its state. */
#include "play.h"

#include "tiledc/collide.h"
#include "tiledc/objects.h"
#include "tiledc/path.h"
#include "tiledc/terrain.h"

#include <SDL.h>
#include <math.h>
#include <stdio.h>

static const double HERO_SPEED = 1.25, VILLAGER_SPEED = 0.5, REACH = 12; /* pixels, a step */

static void say(play *p, const char *message) {
    (void)snprintf(p->message, sizeof p->message, "%s", message);
    p->message_steps = 4 * STEPS_PER_SECOND;
}

static tl_point plus(tl_point a, tl_point b) {
    return (tl_point){a.x + b.x, a.y + b.y};
}

static tl_point minus(tl_point a, tl_point b) {
    return (tl_point){a.x - b.x, a.y - b.y};
}

static tl_point at_most(tl_point motion, double length) {
    const double scale = length / fmax(hypot(motion.x, motion.y), length);
    return (tl_point){motion.x * scale, motion.y * scale};
}

/* Its id is 0 if there is none within `reach`. */
static tl_object nearest(const tl_level *level, const char *class_name, tl_point at, double reach) {
    const tl_object_filter filter = {.class_name = class_name};
    return tl_object_with_id(level, tl_nearest_object(level, at, reach, &filter).id);
}

static uint32_t spawn(tl_level *level, const char *template_name, tl_point at) {
    const tl_object_desc desc = {
        .layer = tl_layer_named(level, "actors"), .position = at, .template_name = template_name};
    return tl_spawn_object(level, &desc);
}

/* ---- Walking ---- */

/* Each row of the tileset "people" has three tiles for each way: standing, walking, and a frame. */
static void animate(tl_level *level, const tl_object *person, tl_point motion) {
    enum { DOWN = 0, LEFT = 3, RIGHT = 6, UP = 9, WALKING = 1, WAY = 3, ROW = 12 };
    const uint32_t column = tl_tile_of(level, person->gid).id % ROW;
    uint32_t pose = column - column % WAY;
    if (fabs(motion.y) > 2 * fabs(motion.x))
        pose = (motion.y > 0 ? DOWN : UP) + WALKING;
    else if (motion.x != 0)
        pose = (motion.x > 0 ? RIGHT : LEFT) + WALKING;
    tl_set_object_gid(level, person->id, person->gid - column + pose);
}

static tl_box feet_at(tl_point at) {
    return (tl_box){at.x - 4, at.y - 4, at.x + 4, at.y + 1};
}

static void walk_hero(play *p, tl_level *level, tl_point motion) {
    const tl_colliders *colliders = tl_game_colliders(p->game, NULL, NULL);
    const tl_object hero = tl_object_named(level, "hero");
    const tl_point to = plus(hero.position, motion);
    animate(level, &hero, motion);
    /* The river is solid, except where a raft covers it. */
    if (nearest(level, "raft", to, 0).id || !tl_overlap_box(colliders, feet_at(to), NULL, NULL, 0))
        tl_move_object(level, hero.id, to);
    else if (!nearest(level, "raft", hero.position, 0).id)
        tl_move_object(level, hero.id,
                       plus(hero.position,
                            tl_slide_box(colliders, feet_at(hero.position), motion, NULL).motion));
}

/* A villager heads for its `goal`, and from there for that one's `next`. */
static void walk_villager(play *p, tl_level *level, const tl_object *villager) {
    const tl_path_rules rules = {.moves = TL_EIGHT_WAY, .walker_width = 8, .walker_height = 6};
    const tl_object goal = tl_prop_object(level, villager->props, "goal");
    const tl_path_query query = {.from = tl_cell_at(level, 0, villager->position),
                                 .to = tl_cell_at(level, 0, goal.position)};
    tl_cell cells[2];
    tl_point motion = {0, 0};
    if (tl_find_path(tl_game_pathfinder(p->game, &rules, NULL), &query, cells, 2).count >= 2)
        motion =
            at_most(minus(tl_cell_center(level, 0, cells[1]), villager->position), VILLAGER_SPEED);
    else
        tl_set_prop_object(level, villager->props, "goal",
                           tl_prop_object(level, goal.props, "next").id);
    tl_move_object(level, villager->id, plus(villager->position, motion));
    animate(level, villager, motion);
}

/* It swings along its `route`, and past both ends, where tl_point_along() makes it wait. */
static void move_raft(tl_level *level, const tl_object *raft) {
    const tl_object route = tl_prop_object(level, raft->props, "route");
    const tl_object hero = tl_object_named(level, "hero");
    const double phase = tl_prop_float(raft->props, "phase", 0) + 0.7 / STEPS_PER_SECOND;
    const double distance = tl_point_along(&route, 0).length * (0.5 - 0.7 * cos(phase));
    const tl_point to = tl_point_along(&route, distance).position;
    if (nearest(level, "raft", hero.position, 0).id == raft->id)
        tl_move_object(level, hero.id, plus(hero.position, minus(to, raft->position)));
    tl_move_object(level, raft->id, to);
    tl_set_prop_float(level, raft->props, "phase", phase);
}

/* ---- Using things ---- */

static void earn(tl_level *level, int coins) {
    const tl_props purse = tl_object_named(level, "hero").props;
    tl_set_prop_int(level, purse, "coins", tl_prop_int(purse, "coins", 0) + coins);
}

static void dig(tl_level *level, tl_point at) {
    const tl_rules earth = {.set = tl_wang_set_named(level, "earth")};
    const tl_layer layer = tl_layer_named(level, "earth");
    const tl_object buried = nearest(level, "buried", at, REACH);
    if (buried.id) {
        at = buried.position;
        spawn(level, "coin", at);
        tl_remove_object(level, buried.id);
    }
    const tl_cell cell = tl_cell_at(level, 0, at);
    if (tl_terrain_at(level, layer, &earth, at) == 0 &&
        !tl_gid_at(level, tl_layer_named(level, "river"), cell)) {
        tl_paint_at(level, layer, &earth, at, tl_wang_color_named(&earth.set, "soil").number);
        tl_set_gid(level, tl_layer_named(level, "flowers"), cell, 0);
    }
}

static bool can_talk(void *user, const tl_object *object) {
    (void)user;
    return tl_has_prop(object->props, "says");
}

static void use(play *p, tl_level *level, tl_point at) {
    const tl_object chest = nearest(level, "chest", at, REACH);
    const tl_nearest talker =
        tl_nearest_object(level, at, REACH, &(tl_object_filter){.accept = can_talk});
    if (tl_has_prop(chest.props, "coins")) {
        earn(level, tl_prop_int(chest.props, "coins", 0));
        tl_remove_prop(level, chest.props, "coins");
        tl_set_object_gid(level, chest.id, chest.gid + 1); /* the next tile shows it open */
        say(p, "The chest is full of coins!");
    } else if (talker.id) {
        say(p, tl_prop_string(tl_object_with_id(level, talker.id).props, "says", ""));
    } else {
        dig(level, at);
    }
}

/* ---- Doors, time and saves ---- */

static void forget_history(play *p, tl_level *level) {
    for (int i = 0; i < HISTORY; i++) {
        tl_drop_snapshot(level, p->history[i]);
        p->history[i] = 0;
    }
}

/* The level that is left keeps its edits. Only the hero and the purse move. */
static bool enter(play *p, const char *map, const char *marker, tl_error *error) {
    tl_level *from = tl_game_current(p->game), *to = tl_game_enter(p->game, map, error);
    if (!to)
        return false;
    const tl_object hero = tl_object_named(from, "hero");
    const int coins = tl_prop_int(hero.props, "coins", 0);
    tl_remove_object(from, hero.id);
    forget_history(p, from);
    spawn(to, "hero", tl_object_named(to, marker).position);
    earn(to, coins);
    say(p, tl_prop_string(tl_map_of(to).props, "title", map));
    return true;
}

static void rewind_step(play *p, tl_level *level) {
    if (!tl_restore_snapshot(level, p->history[p->newest]))
        return;
    tl_drop_snapshot(level, p->history[p->newest]);
    p->newest = (p->newest + HISTORY - 1) % HISTORY;
}

static void remember_step(play *p, tl_level *level) {
    p->newest = (p->newest + 1) % HISTORY;
    tl_drop_snapshot(level, p->history[p->newest]);
    p->history[p->newest] = tl_take_snapshot(level);
}

/* The last save stays until the new one is whole. */
static void save(play *p) {
    char draft[1024];
    (void)snprintf(draft, sizeof draft, "%s.new", p->save_path);
    const size_t size = tl_game_save(p->game, NULL, 0);
    void *bytes = SDL_malloc(size);
    SDL_RWops *file = bytes ? SDL_RWFromFile(draft, "wb") : NULL;
    bool saved = file && SDL_RWwrite(file, bytes, tl_game_save(p->game, bytes, size), 1) == 1;
    saved = file && SDL_RWclose(file) == 0 && saved;
#ifdef _WIN32
    if (saved)
        remove(p->save_path); /* there, rename() does not replace a file */
#endif
    say(p, saved && rename(draft, p->save_path) == 0 ? "Saved." : "The game could not be saved.");
    SDL_free(bytes);
}

static void load(play *p) {
    size_t size;
    void *bytes = SDL_LoadFile(p->save_path, &size);
    tl_error error = {.message = "Nothing has been saved."};
    const tl_load_options options = {.take_rest = true}; /* a mod may have been taken away */
    say(p,
        bytes && tl_game_load(p->game, bytes, size, &options, &error) ? "Loaded." : error.message);
    SDL_free(bytes);
}

/* ---- The game ---- */

bool start_play(play *p, const tl_file_desc *files, uint32_t count, tl_error *error) {
    p->game = tl_game_open(files, count, error);
    if (!p->game || !enter(p, "town", "start", error))
        return false;
    say(p, "Arrows walk. Space uses or digs. R rewinds. S saves, L loads.");
    p->message_steps *= 3; /* there is more to read */
    return true;
}

static void step_world(play *p, tl_level *level, buttons input) {
    const tl_objects rafts = tl_objects_of_class(level, "raft");
    for (uint32_t i = 0; i < rafts.count; i++) {
        const tl_object raft = tl_object_at(&rafts, i);
        move_raft(level, &raft);
    }
    const tl_objects villagers = tl_objects_of_class(level, "villager");
    for (uint32_t i = 0; i < villagers.count; i++) {
        const tl_object villager = tl_object_at(&villagers, i);
        walk_villager(p, level, &villager);
    }
    const tl_point way = {(input.right - input.left) * HERO_SPEED,
                          (input.down - input.up) * HERO_SPEED};
    walk_hero(p, level, at_most(way, HERO_SPEED));

    const tl_point feet = tl_object_named(level, "hero").position;
    if (tl_remove_object(level, nearest(level, "coin", feet, 2).id))
        earn(level, 1);
    if (input.use)
        use(p, level, feet);
    const tl_object door = nearest(level, "door", feet, 0);
    if (door.id && !enter(p, tl_prop_string(door.props, "map", ""),
                          tl_prop_string(door.props, "to", ""), NULL))
        say(p, "The way is shut."); /* it leads to a mod that is not there */
}

void step_play(play *p, buttons input) {
    tl_error error;
    const tl_reloaded reloaded = tl_game_reload(p->game, &error);
    if (reloaded != TL_RELOAD_UNCHANGED)
        say(p, reloaded == TL_RELOAD_DONE ? "Reloaded." : error.message);
    if (input.save)
        save(p);
    if (input.load)
        load(p);
    if (p->message_steps > 0)
        p->message_steps--;

    tl_level *level = tl_game_current(p->game);
    tl_advance(level, 1.0 / STEPS_PER_SECOND);
    p->rewinding = input.rewind;
    if (input.rewind) {
        rewind_step(p, level);
    } else {
        remember_step(p, level);
        step_world(p, level, input);
    }
}
