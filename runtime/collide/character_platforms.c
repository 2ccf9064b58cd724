/* Lets moving platforms carry and push a character. A platform is any solid object or tile layer.
 *
 * The level keeps no earlier positions, since only the game knows where a step ends. So each
 * character notes the poses of the platforms near it, and compares them at its next step. That is
 * right for any number of edits in between, and rolls back with the character.
 *
 * The queries see a platform only where it is at present. To learn what it ran into on its way, the
 * motion is taken relative to the platform: the character starts where it would be had it moved
 * along, and is swept back to where it is. A hit is a push, however thin or fast the platform.
 *
 *     what happened                 what is swept
 *
 *                ====  after          [ ]   had it moved along
 *         [ ]     ^                  ==|==
 *        ====     |    before         [v]   where it is
 */
#include "mover.h"

#include <string.h>

enum { PLATFORM_PUSHES = 3 /* by the polygons of one platform */ };

/* ---- Poses ---- */

/* A pose leads to map pixels, so that a new tl_place() moves no platform. It includes an object's
 * size, so that one which grows lifts its rider. False if the platform is gone. */
static bool find_pose(const tl_level *level, tl_platform *platform) {
    tl_transform to_world = tl_i_identity_transform;
    if (platform->object) {
        const tl_object object = tl_object_with_id(level, platform->object);
        const bool has_points = object.shape == TL_POLYGON || object.shape == TL_POLYLINE;
        const double width = has_points ? object.stretch_x : object.width;
        const double height = has_points ? object.stretch_y : object.height;
        const tl_transform size = {width > 0 ? width : 1, 0, 0, height > 0 ? height : 1, 0, 0};
        if (object.layer != platform->layer)
            return false;
        to_world = tl_i_compose(&object.transform, &size);
    } else {
        to_world = tl_i_layer_to_world(level, platform->layer);
    }
    platform->pose = tl_i_compose(&level->to_map, &to_world);
    return true;
}

static bool is_same_pose(const tl_transform *a, const tl_transform *b) {
    return a->x == b->x && a->y == b->y && a->xx == b->xx && a->xy == b->xy && a->yx == b->yx &&
           a->yy == b->yy;
}

/* Takes a point of the world along with a platform from one pose to another. */
static tl_transform change_of_pose(const tl_level *level, const tl_transform *before,
                                   const tl_transform *after) {
    const tl_transform from = tl_i_compose(&level->to_world, before);
    const tl_transform to = tl_i_compose(&level->to_world, after), back = tl_i_invert(&from);
    return tl_i_compose(&to, &back);
}

static uint64_t identity_of_map(const tl_colliders *colliders) {
    return colliders->checksum + colliders->map_index;
}

/* ---- Carrying and pushing ---- */

typedef struct platform_motion {
    const tl_platform *platform;
    tl_point at_feet, at_middle; /* how far it would have taken those points of the character */
    /* How deep the feet may then be in it. The box does not turn with it, and its corners are
     * rounded to the lattice anew. */
    double error;
} platform_motion;

static platform_motion measure_motion(const tl_i_mover *mover, const tl_platform *platform,
                                      const tl_transform *before, tl_point feet) {
    const tl_transform change = change_of_pose(mover->colliders->level, before, &platform->pose);
    const tl_point middle = tl_i_along(feet, tl_i_upwards(mover, 1), mover->height / 2);
    const double turn = fabs(change.xx - 1) + fabs(change.yx);
    const platform_motion motion = {platform, tl_i_offset_to(feet, tl_apply(&change, feet)),
                                    tl_i_offset_to(middle, tl_apply(&change, middle)),
                                    turn * mover->width / 2 + mover->slop};
    return motion;
}

static tl_point velocity_of_platform(const tl_i_mover *mover, const platform_motion *motion) {
    const double shortest = 1e-9; /* of steps; a shorter one gives no speed that could be used */
    return tl_i_scaled(motion->at_feet, mover->seconds < shortest ? 0 : 1 / mover->seconds);
}

/* Carries it with the platform that it stood on, as far as other solids allow. The surface is
 * sought up to `lift` above and below where it should be. False if it was not there after all, as
 * when the game has put it elsewhere. */
static bool ride_platform(tl_i_mover *mover, const platform_motion *motion, double lift) {
    const tl_point down = tl_i_upwards(mover, -2 * lift);
    const tl_point above = tl_i_along(tl_i_along(mover->position, motion->at_feet, 1), down, -0.5);
    tl_i_mover rider = *mover;
    rider.filter.skip_one_way = false; /* it drops from where the platform has taken it */
    const tl_hit seat = tl_i_sweep_platform(&rider, above, down, motion->platform);
    if (!seat.layer)
        return false;
    tl_point way = tl_i_offset_to(mover->position, tl_i_along(above, down, seat.time));
    for (int slide = 0; slide < PLATFORM_PUSHES; slide++) {
        const tl_hit hit = tl_i_advance(mover, way, motion->platform);
        if (!hit.layer)
            break;
        tl_i_note_obstacle(mover, &hit);
        way = tl_i_deflect(mover, tl_i_scaled(way, 1 - hit.time), hit.normal);
    }
    mover->contacts.ground_velocity = velocity_of_platform(mover, motion);
    return true;
}

/* Sweeps from `start` to the character, and gives the hit the depth by which it is past that. */
static tl_hit sweep_back(const tl_i_mover *mover, tl_point start, const tl_platform *platform) {
    const tl_point way = tl_i_offset_to(start, mover->position);
    tl_hit hit = tl_i_sweep_platform(mover, start, way, platform);
    hit.depth -= tl_i_dot(way, hit.normal) * (1 - hit.time);
    return hit;
}

/* What part of a platform ran into a character whose feet were at `feet`. A solid part that is
 * missed by the motion's error ends up overlapping it, and it is freed from that. Nothing frees it
 * from a one-way part, so for those there is a second sweep, from a little higher. */
static tl_hit find_push(const tl_i_mover *mover, const platform_motion *motion, tl_point feet) {
    const tl_hit hit = sweep_back(mover, tl_i_along(feet, motion->at_middle, 1), motion->platform);
    if (hit.layer)
        return hit;
    const tl_point higher =
        tl_i_along(tl_i_along(feet, motion->at_feet, 1), tl_i_upwards(mover, 3), motion->error);
    const tl_hit caught = sweep_back(mover, higher, motion->platform);
    return caught.one_way ? caught : hit;
}

/* Gives whether it was lifted by ground. A one-way platform that cannot lift it passes through. */
static bool push_by_platform(tl_i_mover *mover, const platform_motion *motion, tl_point feet) {
    const double graze = tl_i_min(mover->width, mover->height) / 4;
    bool lifted = false;
    for (int push = 0; push < PLATFORM_PUSHES; push++) {
        const tl_hit hit = find_push(mover, motion, feet);
        if (!hit.layer || hit.depth <= mover->slop / 16)
            break;
        tl_i_note_obstacle(mover, &hit);
        const double left = tl_i_push_mover(mover, hit.normal, hit.depth, motion->platform);
        /* A fast crusher may have gone right through, and leave no overlap to find. */
        if (left > graze && !hit.one_way)
            mover->contacts.crusher = hit;
        if (left > 0)
            break;
        lifted |= tl_i_surface_of(mover, hit.normal) == TL_I_GROUND;
    }
    return lifted;
}

/* After a reload the noted poses mean nothing, but its ground may have moved in the same frame, and
 * a one-way lift would pass through it. So it is put on that ground if that is near its feet. */
static void regain_platform(tl_i_mover *mover, tl_platform ground) {
    const tl_level *level = mover->colliders->level;
    if (ground.object)
        ground.layer = tl_object_with_id(level, ground.object).layer;
    if (!ground.layer || ground.layer > level->layer_count)
        return;
    const platform_motion none = {&ground, {0, 0}, {0, 0}, 0};
    ride_platform(mover, &none, mover->height / 2);
}

tl_i_platform_effects tl_i_follow_platforms(tl_i_mover *mover, tl_character *character) {
    const tl_point feet = mover->position;
    tl_i_platform_effects effects = {false, false};
    if (character->map != identity_of_map(mover->colliders)) {
        if (character->on_ground && tl_i_same_point(feet, character->last_position))
            regain_platform(mover, character->platforms[0]);
        memset(character->platforms, 0, sizeof character->platforms);
    }
    for (uint32_t i = 0; i < TL_CHARACTER_PLATFORMS; i++) {
        tl_platform *platform = &character->platforms[i];
        const tl_transform before = platform->pose;
        if (!platform->layer || !find_pose(mover->colliders->level, platform) ||
            is_same_pose(&before, &platform->pose))
            continue;
        const platform_motion motion = measure_motion(mover, platform, &before, feet);
        const bool within_reach = /* false for NaN too */
            tl_i_dot(motion.at_feet, motion.at_feet) <= mover->reach * mover->reach &&
            motion.error <= mover->reach;
        if (!within_reach)
            continue;
        effects.any_moved = true;
        const double lift = motion.error * (2 + mover->max_gradient);
        const bool rode = i == 0 && character->on_ground && ride_platform(mover, &motion, lift);
        const bool lifted = push_by_platform(mover, &motion, feet);
        if (lifted && !rode && !character->on_ground &&
            tl_i_rise(mover, mover->velocity) <=
                tl_i_rise(mover, velocity_of_platform(mover, &motion)))
            effects.landed = true;
    }
    return effects;
}

/* ---- Choosing which to watch ---- */

/* From the lowest. An object that the game has changed is likely to move again. A one-way object
 * comes before a solid one, from which the character is freed even if it was not watched. */
typedef enum watch_priority {
    WATCH_PASSING, /* one-way, and above its feet, so that it cannot push */
    WATCH_TILE_LAYER,
    WATCH_OBJECT,
    WATCH_ONE_WAY,
    WATCH_CHANGED_OBJECT,
    WATCH_CHANGED_ONE_WAY,
    WATCH_NEAREST, /* of one of the five kinds above, so that no crowd of another kind hides it */
    WATCH_GROUND
} watch_priority;

typedef struct watch_entry {
    tl_layer layer;
    uint32_t object;
    watch_priority priority;
    double nearness; /* how deep it reaches into the watched area */
} watch_entry;

/* The best entries so far, best first, and each platform once. */
typedef struct watch_list {
    const tl_i_mover *mover;
    watch_entry entries[TL_CHARACTER_PLATFORMS + 1]; /* the last is room to insert */
    uint32_t count;
    watch_entry nearest[WATCH_NEAREST]; /* by priority, but for the ground; layer 0 if none */
} watch_list;

/* A total order, so that the choice does not depend on the order in which objects are found. */
static bool is_watched_before(const watch_entry *a, const watch_entry *b) {
    if (a->priority != b->priority)
        return a->priority > b->priority;
    if (a->nearness != b->nearness)
        return a->nearness > b->nearness;
    return a->layer != b->layer ? a->layer < b->layer : a->object < b->object;
}

static void offer_to_watch(watch_list *list, watch_entry entry) {
    watch_entry *entries = list->entries;
    uint32_t at = 0;
    while (at < list->count &&
           (entries[at].layer != entry.layer || entries[at].object != entry.object))
        at++;
    if (at < list->count && !is_watched_before(&entry, &entries[at]))
        return;
    if (at == list->count && list->count < TL_CHARACTER_PLATFORMS)
        list->count++;
    for (; at > 0 && is_watched_before(&entry, &entries[at - 1]); at--)
        entries[at] = entries[at - 1];
    entries[at] = entry;
}

static void offer_candidate(watch_list *list, watch_entry entry) {
    const tl_hit *ground = &list->mover->contacts.ground;
    watch_entry *nearest = &list->nearest[entry.priority];
    if (entry.layer == ground->layer && entry.object == ground->object)
        return;
    if (!nearest->layer || is_watched_before(&entry, nearest))
        *nearest = entry;
    offer_to_watch(list, entry);
}

static bool layer_has_offset(const tl_level *level, tl_layer layer) {
    const tl_point offset = tl_i_layer_offset(level, layer);
    return offset.x != 0 || offset.y != 0;
}

static bool is_same_object(void *id, const tl_hit *hit) {
    return hit->object == *(const uint32_t *)id;
}

/* Whether it is under a one-way object or in it. `hit` is that of the watched area, which only what
 * is very near goes into by more than the reach. */
static bool is_passing_through(const tl_i_mover *mover, const tl_hit *hit) {
    if (hit->depth <= mover->reach + mover->slop)
        return tl_i_rise(mover, hit->normal) < 0;
    uint32_t id = hit->object;
    const tl_filter filter = {hit->layer, false, is_same_object, &id};
    const tl_box box = tl_i_mover_box(mover, mover->position);
    return tl_overlap_box(mover->colliders, box, &filter, NULL, 0) > 0;
}

static watch_priority priority_of_object(const tl_i_mover *mover, const tl_hit *hit) {
    const tl_level *level = mover->colliders->level;
    const bool is_changed = tl_i_object_is_changed(level, tl_i_object_index(level, hit->object));
    if (!hit->one_way)
        return is_changed ? WATCH_CHANGED_OBJECT : WATCH_OBJECT;
    if (is_passing_through(mover, hit))
        return WATCH_PASSING;
    return is_changed ? WATCH_CHANGED_ONE_WAY : WATCH_ONE_WAY;
}

/* Accepts nothing: the query only serves to list what is near. */
static bool offer_object(void *user, const tl_hit *hit) {
    watch_list *list = (watch_list *)user;
    const watch_entry entry = {hit->layer, hit->object, priority_of_object(list->mover, hit),
                               hit->depth};
    if (hit->object != list->mover->own_object)
        offer_candidate(list, entry);
    return false;
}

static void offer_layer(watch_list *list, tl_layer layer) {
    const tl_i_mover *mover = list->mover;
    if (tl_i_layer(mover->colliders->level, layer)->kind == TL_OBJECT_LAYER) {
        const tl_box box = tl_i_mover_box(mover, mover->position);
        const tl_box area = {box.left - mover->reach, box.top - mover->reach,
                             box.right + mover->reach, box.bottom + mover->reach};
        const tl_filter filter = {layer, false, offer_object, list};
        tl_overlap_box(mover->colliders, area, &filter, NULL, 0);
    } else if (tl_collision_of(mover->colliders, layer) & TL_I_COLLIDING) {
        /* One that has an offset is the likelier to move, and counts as the nearer. */
        const double nearness = layer_has_offset(mover->colliders->level, layer) ? 1 : 0;
        const watch_entry entry = {layer, 0, WATCH_TILE_LAYER, nearness};
        offer_candidate(list, entry);
    }
}

/* Most were watched before, and their poses have just been found. */
static tl_platform platform_to_watch(const tl_level *level, const tl_character *character,
                                     const watch_entry *entry) {
    tl_platform platform = {entry->layer, entry->object, tl_i_identity_transform};
    for (uint32_t i = 0; i < TL_CHARACTER_PLATFORMS; i++)
        if (character->platforms[i].layer == entry->layer &&
            character->platforms[i].object == entry->object)
            return character->platforms[i];
    find_pose(level, &platform);
    return platform;
}

void tl_i_watch_platforms(const tl_i_mover *mover, tl_character *character) {
    const tl_colliders *colliders = mover->colliders;
    const tl_hit *ground = &mover->contacts.ground;
    watch_list list;
    memset(&list, 0, sizeof list);
    list.mover = mover;
    if (ground->layer) {
        const watch_entry entry = {ground->layer, ground->object, WATCH_GROUND, 0};
        offer_to_watch(&list, entry);
    }
    for (tl_layer layer = 1; layer <= colliders->level->layer_count; layer++)
        offer_layer(&list, layer);
    for (int kind = WATCH_TILE_LAYER; kind < WATCH_NEAREST; kind++) {
        watch_entry entry = list.nearest[kind];
        entry.priority = WATCH_NEAREST;
        if (entry.layer)
            offer_to_watch(&list, entry);
    }

    tl_platform platforms[TL_CHARACTER_PLATFORMS];
    memset(platforms, 0, sizeof platforms);
    for (uint32_t i = 0; i < list.count; i++)
        platforms[i] = platform_to_watch(colliders->level, character, &list.entries[i]);
    memcpy(character->platforms, platforms, sizeof platforms);
    character->map = identity_of_map(colliders);
}
