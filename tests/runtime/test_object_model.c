/* Random edits, snapshots and saves of objects, with allocations failing, against a plain array.
 * Searches and the draw list are checked by brute force over every object's outline. */
#include "support/object_model.h"
#include "tiledc/draw.h"

#include "format/records.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 1500, SNAPSHOTS = 4, SEGMENTS = 96 };

/* Curves are cut into segments here, so a closer call than this may go either way. */
#define SLACK 0.6

typedef struct game {
    tl_level *level;
    ledger account;
    uint64_t seed, revision;
    object_model model, heard; /* `heard` is as of `revision` */
    object_model unedited, saved, kept[SNAPSHOTS];
    tl_snapshot snapshots[SNAPSHOTS];
    saved_edits save;
} game;

/* ---- Brute force ---- */

typedef struct outline {
    tl_point points[SEGMENTS];
    uint32_t count;
    bool closed;
} outline;

static outline outline_of(const tl_level *level, uint32_t id) {
    const tl_object object = tl_object_with_id(level, id);
    outline made = {.closed = object.shape != TL_POLYLINE};
    made.count = tl_object_outline(&object, TL_WORLD, SEGMENTS, made.points, SEGMENTS);
    return made;
}

static double distance_to_edge(tl_point a, tl_point b, tl_point at) {
    const double dx = b.x - a.x, dy = b.y - a.y, length = dx * dx + dy * dy;
    const double t = length > 0 ? ((at.x - a.x) * dx + (at.y - a.y) * dy) / length : 0;
    return hypot(a.x + fmin(1, fmax(0, t)) * dx - at.x, a.y + fmin(1, fmax(0, t)) * dy - at.y);
}

static double side_of(tl_point a, tl_point b, tl_point at) {
    return (b.x - a.x) * (at.y - a.y) - (b.y - a.y) * (at.x - a.x);
}

/* 0 inside, by the winding number. */
static double distance_to(const outline *shape, tl_point at) {
    double least = distance_to_edge(shape->points[0], shape->points[0], at);
    int winding = 0;
    for (uint32_t i = 0; i + !shape->closed < shape->count; i++) {
        const tl_point a = shape->points[i], b = shape->points[(i + 1) % shape->count];
        least = fmin(least, distance_to_edge(a, b, at));
        winding += a.y <= at.y && b.y > at.y && side_of(a, b, at) > 0;
        winding -= a.y > at.y && b.y <= at.y && side_of(a, b, at) < 0;
    }
    return shape->closed && winding ? 0 : least;
}

static bool meets_box(const outline *shape, tl_box box, double margin) {
    const double left = box.left - margin, right = box.right + margin;
    const double top = box.top - margin, bottom = box.bottom + margin;
    const outline square = {{{left, top}, {right, top}, {right, bottom}, {left, bottom}}, 4, true};
    if (distance_to(&square, shape->points[0]) == 0 || distance_to(shape, square.points[0]) == 0)
        return true;
    for (uint32_t i = 0; i + !shape->closed < shape->count; i++) {
        const tl_point a = shape->points[i], b = shape->points[(i + 1) % shape->count];
        for (uint32_t j = 0; j < 4; j++) {
            const tl_point c = square.points[j], d = square.points[(j + 1) % 4];
            if (side_of(a, b, c) * side_of(a, b, d) < 0 && side_of(c, d, a) * side_of(c, d, b) < 0)
                return true;
        }
    }
    return false;
}

static bool has_odd_id(void *user, const tl_object *object) {
    (void)user;
    return object->id % 2;
}

static tl_object_filter random_filter(game *self) {
    tl_object_filter filter = {0};
    const uint32_t kind = random_below(&self->seed, 10);
    filter.layer = kind == 0 ? 1 + random_below(&self->seed, self->model.layer_count) : 0;
    filter.class_name = kind == 1 ? "bat" : NULL;
    filter.except = kind == 2 ? self->model.objects[0].id : 0;
    filter.only_visible = kind == 3;
    filter.accept = kind == 4 ? has_odd_id : NULL;
    return filter;
}

static bool passes(const tl_object_filter *filter, const model_object *object) {
    return (!filter->layer || object->layer == (filter->layer == 1 ? 2 : filter->layer)) &&
           (!filter->class_name || strcmp(object->class_name, filter->class_name) == 0) &&
           object->id != filter->except && (object->visible || !filter->only_visible) &&
           (!filter->accept || object->id % 2);
}

typedef struct id_list {
    uint32_t ids[MODEL_OBJECTS], count, checked;
} id_list;

static void check_found(id_list *found, uint32_t id, bool must, bool may) {
    bool is_there = false;
    for (uint32_t i = 0; i < found->count; i++)
        is_there |= found->ids[i] == id;
    assert_true(is_there ? may : !must);
    found->checked += is_there;
}

static void check_list(const id_list *found) {
    assert_int_equal(found->checked, found->count);
    for (uint32_t i = 1; i < found->count; i++)
        assert_true(found->ids[i - 1] < found->ids[i]);
}

static void check_searches(game *self) {
    const tl_level *level = self->level;
    const tl_object_filter filter = random_filter(self);
    const tl_point at = random_object_place(level, &self->seed);
    const double size = random_between(&self->seed, 3, 120);
    const tl_box box = {at.x, at.y, at.x + size, at.y + size / 2};
    id_list at_point = {0}, in_box = {0}, in_circle = {0};
    const size_t requests = self->account.requests;
    at_point.count = tl_objects_at_point(level, at, &filter, at_point.ids, MODEL_OBJECTS);
    in_box.count = tl_objects_in_box(level, box, &filter, in_box.ids, MODEL_OBJECTS);
    in_circle.count = tl_objects_in_circle(level, at, size, &filter, in_circle.ids, MODEL_OBJECTS);
    const tl_nearest nearest = tl_nearest_object(level, at, HUGE_VAL, &filter);
    uint32_t few[3];
    assert_int_equal(tl_objects_in_box(level, box, &filter, few, 3), in_box.count);
    assert_memory_equal(few, in_box.ids, (in_box.count < 3 ? in_box.count : 3) * sizeof *few);
    assert_int_equal(self->account.requests, requests);

    double least = HUGE_VAL;
    for (uint32_t i = 0; i < self->model.count; i++) {
        const model_object *each = &self->model.objects[i];
        if (!passes(&filter, each))
            continue;
        const outline shape = outline_of(level, each->id);
        const double distance = distance_to(&shape, at);
        const bool deep_inside = distance_to(&shape, (tl_point){at.x + 0.02, at.y}) == 0 &&
                                 distance_to(&shape, (tl_point){at.x, at.y + 0.02}) == 0 &&
                                 distance_to(&shape, (tl_point){at.x - 0.02, at.y - 0.02}) == 0;
        check_found(&at_point, each->id, deep_inside, distance < SLACK);
        check_found(&in_box, each->id, meets_box(&shape, box, -0.01),
                    meets_box(&shape, box, SLACK));
        check_found(&in_circle, each->id, distance < size - 0.01, distance < size + SLACK);
        least = fmin(least, distance);
        if (each->id == nearest.id) {
            assert_near(nearest.distance, distance, SLACK);
            assert_near(distance_to(&shape, nearest.point), 0, SLACK);
        }
    }
    check_list(&at_point);
    check_list(&in_box);
    check_list(&in_circle);
    assert_int_equal(nearest.id != 0, least < HUGE_VAL);
    if (nearest.id)
        assert_near(nearest.distance, least, SLACK);
}

/* ---- Drawing ---- */

typedef struct drawing {
    tl_quad quads[MODEL_OBJECTS];
    uint32_t count;
} drawing;

static void keep_quad(const tl_quad *quad, void *user) {
    drawing *drawn = user;
    assert_in_range(drawn->count, 0, MODEL_OBJECTS - 1);
    drawn->quads[drawn->count++] = *quad;
}

static const model_object *find_in(const object_model *model, uint32_t id) {
    for (uint32_t i = 0; i < model->count; i++)
        if (model->objects[i].id == id)
            return &model->objects[i];
    return NULL;
}

static void check_drawing(const game *self) {
    static drawing drawn;
    drawn.count = 0;
    tl_draw(self->level, &(tl_view){.width = 20000, .height = 20000}, keep_quad, &drawn);
    uint32_t shown = 0;
    for (uint32_t i = 0; i < self->model.count; i++)
        shown += self->model.objects[i].shape == TL_TILE && self->model.objects[i].visible;
    assert_int_equal(drawn.count, shown);
    const model_object *last = NULL;
    for (const tl_quad *quad = drawn.quads; quad < drawn.quads + drawn.count; quad++) {
        const model_object *object = find_in(&self->model, quad->object);
        assert_non_null(object);
        if (!object)
            return;
        assert_true(object->visible && quad->gid == object->gid);
        assert_true(quad->layer == object->layer && quad->color.g == object->tint.g);
        assert_near(quad->depth, tl_depth(self->level, object->position), 1e-3);
        if (last && last->layer == object->layer) {
            const bool by_index = object->layer == 3 || quad[-1].depth == quad->depth;
            assert_true(by_index ? last < object : quad[-1].depth < quad->depth);
        }
        last = object;
    }
}

/* ---- The change feed ---- */

static bool looks_the_same(const model_object *a, const model_object *b) {
    return a && b && a->gid == b->gid && a->layer == b->layer && a->width == b->width &&
           a->rotation == b->rotation && a->visible == b->visible && a->solid == b->solid &&
           fabs(a->position.x - b->position.x) < 1e-3 &&
           memcmp(&a->props, &b->props, sizeof a->props) == 0;
}

static void forget_object(object_model *model, uint32_t id) {
    for (uint32_t i = 0; i < model->count; i++)
        if (model->objects[i].id == id)
            model->objects[i] = model->objects[--model->count];
}

/* What the feed does not name must be as it was. */
static void check_feed(game *self) {
    static object_model now;
    now = self->model;
    bool everything = false;
    for (tl_change change; tl_next_change(self->level, &self->revision, &change);) {
        everything |= change.kind == TL_CHANGED_ALL;
        if (change.kind == TL_CHANGED_LAYER || change.kind == TL_CHANGED_MAP)
            self->heard.layer_props[change.layer] = now.layer_props[change.layer];
        forget_object(&now, change.object);
        forget_object(&self->heard, change.object);
    }
    if (!everything) {
        assert_int_equal(now.count, self->heard.count);
        assert_memory_equal(now.layer_props, self->heard.layer_props, sizeof now.layer_props);
        for (uint32_t i = 0; i < now.count; i++)
            assert_true(looks_the_same(&now.objects[i], find_in(&self->heard, now.objects[i].id)));
    }
    self->heard = self->model;
}

/* ---- Playing ---- */

static bool load_game(game *self) {
    if (load_status(self->level, self->save.bytes, self->save.size) != TL_OK)
        return false;
    self->model = self->saved;
    const saved_edits again = save_edits(self->level);
    assert_int_equal(again.size, self->save.size);
    assert_memory_equal(again.bytes, self->save.bytes, again.size);
    free(again.bytes);
    return true;
}

static void save_game(game *self) {
    free(self->save.bytes);
    self->save = save_edits(self->level);
    self->saved = self->model;
}

static bool take_step(game *self) {
    const uint32_t kind = random_below(&self->seed, 400), slot = kind % SNAPSHOTS;
    if (kind < 16) {
        tl_drop_snapshot(self->level, self->snapshots[slot]);
        self->snapshots[slot] = tl_take_snapshot(self->level);
        self->kept[slot] = self->model;
        return self->snapshots[slot] != 0;
    }
    if (kind < 28 && self->snapshots[slot]) {
        const size_t requests = self->account.requests;
        assert_true(tl_restore_snapshot(self->level, self->snapshots[slot]));
        assert_int_equal(self->account.requests, requests);
        self->model = self->kept[slot];
    } else if (kind < 32) {
        save_game(self);
    } else if (kind < 36) {
        return load_game(self);
    } else if (kind == 36) {
        if (!tl_revert_edits(self->level))
            return false;
        self->model = self->unedited;
    } else {
        return edit_objects_at_random(self->level, &self->model, &self->seed);
    }
    return true;
}

/* Gives the trees' roots a tag that no reader knows, which leaves the file as 1.0 wrote it. */
static void hide_trees(char *bytes) {
    const tl_header_record *header = (const void *)bytes;
    tl_section_record *sections = (void *)(bytes + sizeof *header);
    uint32_t hidden = 0;
    for (uint32_t i = 0; i < header->section_count; i++) {
        if (memcmp(sections[i].tag, "OTOP", 4) == 0) {
            sections[i].tag[0] = '?';
            hidden++;
        }
    }
    assert_int_equal(hidden, 1);
}

static void play(tl_orientation orientation, const tl_placement *placement, bool with_trees) {
    static game self;
    static uint64_t seed;
    self = (game){.seed = ++seed};
    put_text("objects.tmx", object_map(orientation, 120, &self.seed));
    assert_int_equal(run("tiledc objects.tmx -o objects.bin").status, 0);
    tl_file_desc desc = {.allocator = ledger_allocator(&self.account)};
    const char *compiled = get_bytes("objects.bin", &desc.size);
    char *bytes = memcpy(malloc(desc.size), compiled, desc.size);
    if (!with_trees)
        hide_trees(bytes);
    desc.bytes = bytes;
    tl_file *file = tl_file_open(&desc, NULL);
    self.level = tl_level_open(file, NULL, NULL);
    tl_place(self.level, placement);
    read_object_model(self.level, &self.model);
    self.unedited = self.heard = self.model;
    self.revision = tl_revision(self.level);
    save_game(&self);

    for (uint32_t step = 0; step < STEPS; step++) {
        const uint64_t revision = tl_revision(self.level);
        const size_t doomed = self.account.requests + 1 + random_below(&self.seed, 6);
        self.account.fail_at = step % 3 == 0 ? doomed : 0;
        if (!take_step(&self)) {
            assert_true(self.account.fail_at && self.account.requests >= doomed);
            assert_int_equal(tl_revision(self.level), revision);
        }
        self.account.fail_at = 0;
        if (step % 10 == 0) {
            assert_objects_are(self.level, &self.model);
            check_searches(&self);
            check_drawing(&self);
            check_feed(&self);
        }
    }
    tl_close(self.level);
    tl_file_close(file);
    assert_int_equal(self.account.bytes, 0);
    free(self.save.bytes);
    free(bytes);
}

static void on_every_grid(const tl_placement *placement, bool with_trees) {
    for (int orientation = TL_ORTHOGONAL; orientation <= TL_OBLIQUE; orientation++)
        play((tl_orientation)orientation, placement, with_trees);
}

static void objects_agree_with_an_array(void **state) {
    (void)state;
    on_every_grid(&(tl_placement){0}, true);
}

static void they_agree_in_a_world_whose_y_is_up(void **state) {
    (void)state;
    on_every_grid(&(tl_placement){.x = 90, .scale_x = 0.5, .scale_y = 0.5, .y_up = true}, true);
}

static void they_agree_when_the_map_is_turned_and_stretched(void **state) {
    (void)state;
    on_every_grid(&(tl_placement){.y = -40, .scale_x = 1.25, .scale_y = 0.5, .rotation = 30}, true);
}

static void they_agree_in_a_file_without_trees(void **state) {
    (void)state;
    on_every_grid(&(tl_placement){.scale_y = 0.75}, false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objects_agree_with_an_array),
        cmocka_unit_test(they_agree_in_a_world_whose_y_is_up),
        cmocka_unit_test(they_agree_when_the_map_is_turned_and_stretched),
        cmocka_unit_test(they_agree_in_a_file_without_trees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
