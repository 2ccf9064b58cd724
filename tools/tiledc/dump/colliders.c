#include "dump/colliders.h"

#include "dump/json_writer.h"
#include "support/diagnostics.h"
#include "support/memory.h"

#include "tiledc/collide.h"

static void put_pair(json_writer *out, double first, double second) {
    put_double(out, NULL, first);
    put_double(out, NULL, second);
}

static void put_collider(json_writer *out, const tl_collider *collider) {
    begin_line(out, NULL, '[');
    if (collider->kind == TL_COLLIDER_BOX) {
        const tl_box box = tl_collider_bounds(collider);
        put_pair(out, box.left, box.top);
        put_pair(out, box.right - box.left, box.bottom - box.top);
    }
    for (uint32_t i = 0; collider->kind != TL_COLLIDER_BOX && i < collider->count; i++) {
        const tl_point point = tl_collider_point(collider, i);
        begin_value(out, NULL, '[');
        put_pair(out, point.x, point.y);
        end_value(out, ']');
    }
    end_value(out, ']');
}

static void put_colliders(json_writer *out, const char *key, tl_colliders *colliders,
                          tl_layer layer, tl_collider_kind kind) {
    tl_collider_walk walk;
    tl_error error;
    if (!tl_join_colliders(colliders, layer, kind, NULL, &walk, &error))
        fail(NOWHERE, "%s", error.message);
    begin_value(out, key, '[');
    while (tl_next_collider(&walk))
        put_collider(out, &walk.collider);
    end_value(out, ']');
}

static void destroy_colliders(void *colliders) {
    tl_colliders_destroy(colliders);
}

void dump_colliders(const tl_level *level, FILE *stream) {
    json_writer out = {.stream = stream};
    tl_error error;
    tl_colliders *colliders = tl_colliders_create(level, &error);
    if (!colliders)
        fail(NOWHERE, "%s", error.message);
    cleanup *release = add_cleanup(destroy_colliders, colliders);
    begin_value(&out, NULL, '[');
    for (tl_layer layer = 1; layer <= tl_layer_count(level); layer++) {
        if (!(tl_collision_of(colliders, layer) & (TL_COLLIDE | TL_COLLIDE_SHAPES)))
            continue;
        begin_value(&out, NULL, '{');
        put_integer(&out, "layer", tl_layer_get(level, layer).id);
        put_colliders(&out, "boxes", colliders, layer, TL_COLLIDER_BOX);
        put_colliders(&out, "polygons", colliders, layer, TL_COLLIDER_POLYGON);
        put_colliders(&out, "outlines", colliders, layer, TL_COLLIDER_OUTLINE);
        end_value(&out, '}');
    }
    end_value(&out, ']');
    run_cleanup(release);
}
