/* The calls of objects.h, chosen by a script of bytes. Any bytes are a script. */
#include "support/exercise.h"

#include "tiledc/draw.h"
#include "tiledc/objects.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SNAPSHOTS = 4, MOST_IDS = 16 };

typedef struct script {
    const uint8_t *at, *end;
    tl_level *level;
    tl_snapshot snapshots[SNAPSHOTS];
    uint64_t *hash;
} script;

static uint32_t next_byte(script *in) {
    return in->at < in->end ? *in->at++ : 0;
}

static double next_number(script *in) {
    static const double odd[] = {NAN, HUGE_VAL, -HUGE_VAL, 3e38, -3e38, 1e-40, 1e300, 1e9};
    const uint32_t byte = next_byte(in);
    return byte < 248 ? byte * 0.75 - 12 : odd[byte - 248];
}

static tl_point next_point(script *in) {
    const double x = next_number(in);
    return (tl_point){x, next_number(in)};
}

static const char *next_word(script *in) {
    static const char *const words[] = {"a",         "hp",    "",      "friend",
                                        "collision", "solid", "thing", NULL};
    return words[next_byte(in) % (sizeof words / sizeof *words)];
}

/* Sometimes one past the last, which is no object. */
static tl_object next_object(script *in) {
    const tl_objects all = tl_all_objects(in->level);
    return tl_object_at(&all, next_byte(in) % (all.count % 255 + 1));
}

static tl_layer next_layer(script *in) {
    return next_byte(in) % (tl_layer_count(in->level) % 250 + 2);
}

static bool change_object(script *in, uint32_t kind) {
    tl_level *level = in->level;
    const uint32_t id = next_object(in).id, byte = next_byte(in);
    const tl_point point = next_point(in);
    switch (kind) {
    case 0:
        return tl_set_object_rotation(level, id, point.x);
    case 1:
        return tl_set_object_size(level, id, point.x, point.y);
    case 2:
        return tl_set_object_gid(level, id, byte % 16 | byte / 16 << 28);
    case 3:
        return tl_set_object_opacity(level, id, (float)byte / 200);
    case 4:
        return tl_set_object_tint(level, id, (tl_color){(uint8_t)byte, 9, 9, 255});
    case 5:
        return tl_set_object_time(level, id, point.x);
    case 6:
        return tl_set_object_solid(level, id, byte % 2);
    case 7:
        return tl_set_object_visible(level, id, byte % 2);
    case 8:
        return tl_remove_object(level, id);
    default:
        return tl_move_object(level, id, point);
    }
}

static bool spawn_object(script *in) {
    const tl_object other = next_object(in);
    const uint32_t from = next_byte(in) % 8;
    tl_object_desc desc = {.layer = from % 2 ? next_layer(in) : other.layer,
                           .copy_of = from < 3 ? other.id : 0};
    desc.template_name = from == 3 ? next_word(in) : NULL;
    desc.gid = from == 4 ? next_byte(in) % 16 : 0;
    desc.shape = from > 5 ? (tl_shape)(next_byte(in) % (TL_TILE + 1)) : TL_NO_OBJECT;
    desc.width = desc.height = from > 4 ? next_number(in) : 0;
    desc.position = next_point(in);
    desc.name = desc.class_name = next_word(in);
    const uint32_t id = tl_spawn_object(in->level, &desc);
    REQUIRE(!id || id >= TL_FIRST_SPAWNED_ID);
    return id != 0;
}

static bool change_prop(script *in) {
    tl_level *level = in->level;
    const uint32_t kind = next_byte(in);
    const tl_props props = kind % 3 == 0   ? next_object(in).props
                           : kind % 3 == 1 ? tl_layer_get(level, next_layer(in)).props
                                           : tl_map_of(level).props;
    const char *name = next_word(in);
    switch (kind / 3 % 7) {
    case 0:
        return tl_set_prop_int(level, props, name, (int)next_byte(in));
    case 1:
        return tl_set_prop_float(level, props, name, next_number(in));
    case 2:
        return tl_set_prop_bool(level, props, name, next_byte(in) % 2);
    case 3:
        return tl_set_prop_string(level, props, name, next_word(in));
    case 4:
        return tl_set_prop_color(level, props, name, (tl_color){1, 2, 3, 4});
    case 5:
        return tl_set_prop_object(level, props, name, next_object(in).id);
    default:
        return tl_remove_prop(level, props, name);
    }
}

static bool search(script *in) {
    const tl_level *level = in->level;
    const tl_object object = next_object(in);
    const tl_point at = next_point(in);
    const double size = next_number(in);
    const tl_object_filter filter = {.class_name = next_byte(in) % 2 ? object.class_name : NULL};
    uint64_t *hash = in->hash;
    uint32_t ids[MOST_IDS];
    NOTE(tl_objects_at_point(level, at, &filter, ids, MOST_IDS));
    NOTE(tl_objects_in_circle(level, at, size, &filter, ids, 2));
    NOTE(tl_objects_in_box(level, (tl_box){-size, -size, at.x, at.y}, NULL, ids, MOST_IDS));
    NOTE(tl_nearest_object(level, at, HUGE_VAL, &filter).id);
    NOTE(tl_point_along(&object, size).length > 1);
    NOTE(tl_objects_of_class(level, object.class_name).count);
    NOTE(tl_object_named(level, object.name).id);
    NOTE(tl_prop_at(object.props, object.props.count - 1).type);
    NOTE(tl_draw_sorted(level, &(tl_view){.width = 200, .height = 200}, NULL, 0));
    return true;
}

static bool save_and_load(tl_level *level) {
    const size_t size = tl_save_edits(level, NULL, 0);
    void *save = malloc(size ? size : 1);
    const bool loaded =
        save && tl_save_edits(level, save, size) == size &&
        tl_load_edits(level, save, size, &(tl_load_options){.take_rest = true}, NULL);
    free(save);
    return loaded;
}

static bool run_one_call(script *in) {
    tl_level *level = in->level;
    const uint32_t byte = next_byte(in), kind = byte % 32;
    tl_snapshot *snapshot = &in->snapshots[byte / 32 % SNAPSHOTS];
    if (kind < 14)
        return change_object(in, kind);
    if (kind < 20)
        return spawn_object(in);
    if (kind < 24)
        return change_prop(in);
    if (kind < 26)
        return search(in);
    if (kind == 26)
        return byte / 32 % 2 ? tl_add_object_layer(level, "more", true)
                             : tl_set_layer_collision(level, next_layer(in), byte / 16);
    if (kind == 27)
        return byte / 32 ? save_and_load(level) : tl_revert_edits(level);
    if (kind == 28)
        return tl_restore_snapshot(level, *snapshot);
    tl_drop_snapshot(level, *snapshot);
    *snapshot = kind == 29 ? 0 : tl_take_snapshot(level);
    return true;
}

uint64_t exercise_objects(tl_level *level, const uint8_t *bytes, size_t size) {
    uint64_t answers = 0, *hash = &answers;
    script in = {.at = bytes, .end = bytes + size, .level = level, .hash = hash};
    while (in.at < in.end) {
        const uint64_t revision = tl_revision(level);
        const bool done = run_one_call(&in);
        REQUIRE(done || tl_revision(level) == revision);
        NOTE(done);
    }
    for (size_t i = 0; i < SNAPSHOTS; i++)
        tl_drop_snapshot(level, in.snapshots[i]);
    return answers;
}

uint64_t exercise_some_objects(tl_level *level, uint64_t seed, size_t size) {
    uint8_t bytes[1024];
    size = size < sizeof bytes ? size : sizeof bytes;
    for (size_t i = 0; i < size; i++) {
        seed = seed * 6364136223846793005u + 1442695040888963407u;
        bytes[i] = (uint8_t)(seed >> 56);
    }
    return exercise_objects(level, bytes, size);
}
