/* One step of a character. mover.h says which file does what.
 *
 * 1. Platforms that have moved since the last step carry and push it.
 * 2. It is freed from whatever it is still in. If that fails, it is crushed.
 * 3. It jumps, drops, or finds the ground again.
 * 4. It walks and falls by its velocity.
 * 5. It notes where the platforms near it are.
 */
#include "contact.h"
#include "mover.h"

#include <string.h>

/* In degrees. Rounding to the lattice must not make a slope that was drawn at the limit too steep.
 */
#define CHARACTER_DEFAULT_SLOPE 50.0
#define CHARACTER_STEEPEST_SLOPE 89.0
#define CHARACTER_SLOPE_TOLERANCE 0.1

/* In map pixels. */
#define CHARACTER_DEFAULT_STEP 2.0
#define CHARACTER_SMALLEST 0.125 /* well above the size at which a box counts as a ray */
#define CHARACTER_LONGEST 1e9    /* so far out, a double still resolves the slop */
#define CHARACTER_DROP 0.5       /* how far into one-way ground a drop begins */

/* False for NaN. */
static bool is_in_range(double value, double low, double high) {
    return value >= low && value <= high;
}

static bool is_valid_step(const tl_character *character, double seconds, double pixel) {
    const double smallest = CHARACTER_SMALLEST * pixel, longest = CHARACTER_LONGEST * pixel;
    const tl_point way = tl_i_scaled(character->velocity, seconds);
    return seconds >= 0 && is_in_range(way.x, -longest, longest) &&
           is_in_range(way.y, -longest, longest) &&
           is_in_range(character->position.x, -longest, longest) &&
           is_in_range(character->position.y, -longest, longest) &&
           is_in_range(character->width, smallest, longest) &&
           is_in_range(character->height, smallest, longest) &&
           is_in_range(character->max_slope, 0, 90) &&
           is_in_range(character->step_height, -longest, longest) &&
           is_in_range(character->reach, 0, longest) && is_in_range(pixel, 1e-100, 1e100);
}

static tl_contacts no_contacts(void) {
    const tl_hit none = tl_i_no_hit();
    const tl_contacts contacts = {none, none, none, none, {0, 0}};
    return contacts;
}

/* Fills in what follows from the level and the character's size. */
static void place_mover(tl_i_mover *mover, const tl_colliders *colliders,
                        const tl_character *character) {
    memset(mover, 0, sizeof *mover);
    mover->colliders = colliders;
    mover->position = character->position;
    mover->width = character->width;
    mover->height = character->height;
    mover->up = colliders->level->y_up ? 1 : -1;
}

static bool start_mover(tl_i_mover *mover, const tl_colliders *colliders,
                        const tl_character *character, double seconds, const tl_filter *filter) {
    const tl_transform *to_world = &colliders->level->to_world;
    const double pixel = sqrt(fabs(to_world->xx * to_world->yy - to_world->xy * to_world->yx));
    if (!is_valid_step(character, seconds, pixel))
        return false;
    place_mover(mover, colliders, character);
    if (filter)
        mover->filter = *filter;
    mover->own_object = character->object;
    mover->velocity = character->velocity;
    mover->seconds = seconds;
    mover->contacts = no_contacts();

    tl_i_sweep sweep;
    memset(&sweep, 0, sizeof sweep);
    mover->pixel = pixel;
    mover->slop = tl_i_place_sweep(&sweep, to_world);

    const double degrees =
        character->max_slope > 0 ? character->max_slope : CHARACTER_DEFAULT_SLOPE;
    const tl_point steepest =
        tl_i_direction(tl_i_min(degrees, CHARACTER_STEEPEST_SLOPE) + CHARACTER_SLOPE_TOLERANCE);
    mover->ground_cosine = steepest.x;
    mover->max_gradient = steepest.y / steepest.x;
    mover->step_height = character->step_height != 0 ? tl_i_max(character->step_height, 0)
                                                     : CHARACTER_DEFAULT_STEP * pixel;
    mover->reach =
        character->reach > 0 ? character->reach : 2 * tl_i_max(mover->width, mover->height);
    return true;
}

/* One that the game has put elsewhere since it was crushed starts afresh. */
static tl_i_overlap_cause cause_of_overlap(const tl_i_mover *mover, const tl_character *character,
                                           bool any_moved) {
    if (mover->contacts.crusher.layer ||
        (character->crushed && tl_i_same_point(character->position, character->last_position)))
        return TL_I_CRUSHED;
    return any_moved ? TL_I_SQUEEZED : TL_I_PUT_INSIDE;
}

/* Decides whether its own motion starts on the ground. `shoved` is how far platforms have taken it
 * sideways. Leaving a platform, it keeps as much of that one's speed as it needs to get clear. */
static void find_footing(tl_i_mover *mover, bool was_on_ground, double shoved) {
    const double rising = tl_i_rise(mover, mover->velocity);
    const double ground_rising = tl_i_rise(mover, mover->contacts.ground_velocity);
    if (rising > 0) {
        mover->velocity.y += tl_i_max(ground_rising, 0) * mover->up;
    } else if (!was_on_ground) {
        if (rising == 0) /* otherwise its fall finds the ground */
            tl_i_settle(mover, 0, 0);
    } else if (!tl_i_settle(mover, mover->step_height, shoved) && mover->filter.skip_one_way) {
        tl_i_advance(mover, tl_i_upwards(mover, -CHARACTER_DROP * mover->pixel), NULL);
        mover->velocity.y += tl_i_min(ground_rising, 0) * mover->up;
    }
}

/* It neither falls nor jumps, which could take it through what crushes it. It may walk out. */
static void move_while_crushed(tl_i_mover *mover) {
    const tl_hit hit = tl_i_advance(mover, tl_i_point(mover->velocity.x * mover->seconds, 0), NULL);
    if (hit.layer)
        mover->velocity.x = 0;
    mover->velocity.y = 0;
}

static void report_contacts(const tl_i_mover *mover, tl_contacts *contacts) {
    *contacts = mover->contacts;
    tl_hit *const hits[] = {&contacts->ground, &contacts->wall, &contacts->ceiling,
                            &contacts->crusher};
    for (size_t i = 0; i < sizeof hits / sizeof hits[0]; i++) {
        hits[i]->time = hits[i]->depth = 0;
        hits[i]->position = tl_i_point(0, 0);
    }
}

bool tl_move_character(const tl_colliders *colliders, tl_character *character, double seconds,
                       const tl_filter *filter, tl_contacts *contacts) {
    tl_i_mover mover;
    if (!colliders || !character || !start_mover(&mover, colliders, character, seconds, filter)) {
        if (contacts)
            *contacts = no_contacts();
        return false;
    }

    const tl_i_platform_effects effects = tl_i_follow_platforms(&mover, character);
    if (effects.landed)
        mover.velocity.y = 0;
    tl_i_free_mover(&mover, cause_of_overlap(&mover, character, effects.any_moved));
    if (mover.contacts.crusher.layer) {
        move_while_crushed(&mover);
    } else {
        find_footing(&mover, character->on_ground, fabs(mover.position.x - character->position.x));
        tl_i_walk_and_fall(&mover);
    }
    tl_i_watch_platforms(&mover, character);

    character->position = character->last_position = mover.position;
    character->velocity = mover.velocity;
    character->on_ground = mover.contacts.ground.layer != 0;
    character->crushed = mover.contacts.crusher.layer != 0;
    if (contacts)
        report_contacts(&mover, contacts);
    return true;
}

tl_box tl_character_box(const tl_colliders *colliders, const tl_character *character) {
    const tl_box none = {0, 0, 0, 0};
    if (!colliders)
        return none;
    tl_i_mover mover;
    place_mover(&mover, colliders, character);
    return tl_i_mover_box(&mover, character->position);
}
