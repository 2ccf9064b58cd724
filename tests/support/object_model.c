#include "support/object_model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SPREAD = 400, TILE_WIDTH = 16, TILE_HEIGHT = 24, MOST_VALUE = 3 };

static const char *const prop_names[MODEL_PROPS] = {"a", "b", "c"};
static const char *const words[] = {"", "ant", "bat", "cat"};

static const char *random_word(uint64_t *seed) {
    return words[random_below(seed, sizeof words / sizeof *words)];
}

static double random_size(uint64_t *seed) {
    return random_below(seed, 20) ? 1 + random_below(seed, 50) : 300 + random_below(seed, 300);
}

static double random_rotation(uint64_t *seed) {
    return random_below(seed, 2) ? 0 : 15.0 * random_below(seed, 24);
}

/* ---- The map ---- */

static void print_object(FILE *out, uint32_t id, uint64_t *seed) {
    static const char *const shapes[] = {"",
                                         "",
                                         "<ellipse/>",
                                         "<capsule/>",
                                         "<point/>",
                                         "<polygon points='0,0 40,5 10,15 30,40 -10,30'/>",
                                         "<polyline points='0,0 30,-20 50,10'/>",
                                         "<text>word</text>"};
    const uint32_t shape = random_below(seed, 11);
    fprintf(out, "<object id='%u' name='%s'", id, random_word(seed));
    fprintf(out, " type='%s'", random_word(seed));
    fprintf(out, " x='%u'", random_below(seed, SPREAD));
    fprintf(out, " y='%u'", random_below(seed, SPREAD));
    fprintf(out, " rotation='%g'", random_rotation(seed));
    fprintf(out, " visible='%d'", random_below(seed, 8) != 0);
    if (shape < 4 || shape > 6) {
        fprintf(out, " width='%g'", random_size(seed));
        fprintf(out, " height='%g'", random_size(seed));
    }
    if (shape > 7)
        fprintf(out, " gid='%u'", 1 + random_below(seed, OBJECT_MAP_GIDS));
    fprintf(out, ">%s%s</object>", shape > 7 ? "" : shapes[shape],
            id % 2 ? "<properties><property name='b' type='int' value='2'/></properties>" : "");
}

const char *object_map(tl_orientation orientation, uint32_t count, uint64_t *seed) {
    static const char *const grids[] = {
        "'orthogonal'", "'isometric'", "'staggered' staggeraxis='y' staggerindex='odd'",
        "'hexagonal' staggeraxis='x' staggerindex='even' hexsidelength='8'",
        "'oblique' skewx='5' skewy='3'"};
    char *map = NULL;
    size_t size;
    FILE *out = open_memstream(&map, &size);
    put_sheet("things.png", TILE_WIDTH, TILE_HEIGHT, 2, 2);
    fprintf(out,
            "<map orientation=%s width='20' height='20' tilewidth='24' tileheight='16'><properties>"
            "<property name='a' type='int' value='1'/></properties><tileset firstgid='1' "
            "name='things' tilewidth='16' tileheight='24'><tileoffset x='2' y='-3'/><image "
            "source='things.png'/></tileset><group id='1' name='group' offsetx='7' offsety='-9'>"
            "<objectgroup id='2' name='sorted' offsetx='1.5'>",
            grids[orientation]);
    for (uint32_t i = 0; i < count; i++) {
        if (i == count * 2 / 3)
            fputs("</objectgroup></group><objectgroup id='3' name='listed' draworder='index'>",
                  out);
        print_object(out, 1 + i * 389 % 1009, seed); /* ids are out of order */
    }
    fputs("</objectgroup></map>", out);
    fclose(out);
    const char *lasting = text("%s", map);
    free(map);
    return lasting;
}

/* ---- Reading and comparing ---- */

static tl_props props_of_layer(const tl_level *level, tl_layer layer) {
    return layer ? tl_layer_get(level, layer).props : tl_map_of(level).props;
}

static model_props read_props(tl_props props) {
    model_props read;
    uint32_t count = 0;
    for (int i = 0; i < MODEL_PROPS; i++) {
        read.values[i] = tl_prop_int(props, prop_names[i], 0);
        assert_int_equal(tl_has_prop(props, prop_names[i]), read.values[i] != 0);
        if (read.values[i])
            assert_string_equal(tl_prop_at(props, count++).name, prop_names[i]);
    }
    assert_int_equal(props.count, count);
    assert_int_equal(tl_prop_at(props, count).type, TL_TYPE_NONE);
    return read;
}

static void set_word(char field[8], const char *word) {
    snprintf(field, 8, "%s", word);
}

static model_object read_object(const tl_object *object) {
    model_object read = {.id = object->id,
                         .gid = object->gid,
                         .layer = object->layer,
                         .shape = object->shape,
                         .position = object->position,
                         .width = object->width,
                         .height = object->height,
                         .rotation = object->rotation,
                         .opacity = object->opacity,
                         .tint = object->tint,
                         .visible = object->visible,
                         .solid = object->solid,
                         .is_wall = !object->visible,
                         .props = read_props(object->props)};
    set_word(read.name, object->name);
    set_word(read.class_name, object->class_name);
    return read;
}

void read_object_model(const tl_level *level, object_model *model) {
    const tl_objects all = tl_all_objects(level);
    memset(model, 0, sizeof *model);
    model->count = all.count;
    model->layer_count = tl_layer_count(level);
    model->next_id = TL_FIRST_SPAWNED_ID;
    for (uint32_t i = 0; i < all.count; i++) {
        const tl_object object = tl_object_at(&all, i);
        model->objects[i] = read_object(&object);
    }
    for (tl_layer layer = 0; layer <= model->layer_count; layer++)
        model->layer_props[layer] = read_props(props_of_layer(level, layer));
}

static void assert_object_is(tl_object object, const model_object *wanted) {
    const model_object got = read_object(&object);
    assert_int_equal(got.id, wanted->id);
    assert_true(got.gid == wanted->gid && got.layer == wanted->layer && got.shape == wanted->shape);
    assert_string_equal(got.name, wanted->name);
    assert_string_equal(got.class_name, wanted->class_name);
    assert_near(got.position.x, wanted->position.x, 1e-3);
    assert_near(got.position.y, wanted->position.y, 1e-3);
    assert_true(got.width == wanted->width && got.height == wanted->height);
    assert_true(got.rotation == wanted->rotation && got.opacity == wanted->opacity);
    assert_true(got.visible == wanted->visible && got.solid == wanted->solid);
    assert_memory_equal(&got.tint, &wanted->tint, sizeof got.tint);
    assert_memory_equal(&got.props, &wanted->props, sizeof got.props);
}

/* The list holds those of a layer or, with 0, of a class. */
static void assert_list_is(tl_objects list, const object_model *model, tl_layer layer,
                           const char *class_name) {
    uint32_t count = 0;
    for (const model_object *each = model->objects; each < model->objects + model->count; each++)
        if (layer ? each->layer == layer : *class_name && !strcmp(each->class_name, class_name))
            assert_int_equal(tl_object_at(&list, count++).id, each->id);
    assert_int_equal(list.count, count);
}

static uint32_t first_id_named(const object_model *model, const char *name) {
    for (uint32_t i = 0; *name && i < model->count; i++)
        if (strcmp(model->objects[i].name, name) == 0)
            return model->objects[i].id;
    return 0;
}

void assert_objects_are(const tl_level *level, const object_model *model) {
    const tl_objects all = tl_all_objects(level);
    assert_int_equal(all.count, model->count);
    assert_int_equal(tl_layer_count(level), model->layer_count);
    for (uint32_t i = 0; i < model->count; i++) {
        assert_int_equal(tl_object_at(&all, i).id, model->objects[i].id);
        assert_object_is(tl_object_with_id(level, model->objects[i].id), &model->objects[i]);
    }
    for (tl_layer layer = 0; layer <= model->layer_count; layer++) {
        const model_props props = read_props(props_of_layer(level, layer));
        assert_memory_equal(&props, &model->layer_props[layer], sizeof props);
        assert_list_is(tl_objects_in_layer(level, layer), model, layer, "");
    }
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        assert_list_is(tl_objects_of_class(level, words[i]), model, 0, words[i]);
        assert_int_equal(tl_object_named(level, words[i]).id, first_id_named(model, words[i]));
    }
}

/* ---- Editing ---- */

tl_point random_object_place(const tl_level *level, uint64_t *seed) {
    const tl_transform to_world = tl_map_to_world(level);
    const double x = random_between(seed, -20, SPREAD + 20);
    return tl_apply(&to_world, (tl_point){x, random_between(seed, -20, SPREAD + 20)});
}

static bool edit_props(tl_level *level, tl_props props, model_props *model, uint64_t *seed) {
    const uint32_t which = random_below(seed, MODEL_PROPS);
    const int value = (int)random_below(seed, MOST_VALUE + 1);
    const bool done = value ? tl_set_prop_int(level, props, prop_names[which], value)
                            : tl_remove_prop(level, props, prop_names[which]);
    if (done)
        model->values[which] = value;
    return done;
}

static void retile(model_object *object, uint32_t gid) {
    if (object->shape != TL_TILE) {
        object->width = TILE_WIDTH;
        object->height = TILE_HEIGHT;
    }
    object->shape = TL_TILE;
    object->gid = gid;
}

static uint32_t random_gid(uint64_t *seed) {
    const uint32_t flags = random_below(seed, 2) ? TL_FLIP_HORIZONTAL : 0;
    return flags | (1 + random_below(seed, OBJECT_MAP_GIDS));
}

static bool spawn_at_random(tl_level *level, object_model *model, uint64_t *seed) {
    static const tl_shape blanks[] = {TL_RECTANGLE, TL_ELLIPSE, TL_CAPSULE, TL_POINT};
    model_object made = {
        .opacity = 1, .tint = {255, 255, 255, 255}, .visible = true, .solid = true};
    tl_object_desc desc = {.layer = 2 + random_below(seed, model->layer_count - 1)};
    if (model->count && random_below(seed, 2)) {
        made = model->objects[random_below(seed, model->count)];
        desc.copy_of = made.id;
    } else if (random_below(seed, 2)) {
        retile(&made, desc.gid = random_gid(seed));
    } else if ((made.shape = desc.shape = blanks[random_below(seed, 4)]) != TL_POINT) {
        made.width = (float)(desc.width = random_size(seed));
        made.height = (float)(desc.height = random_size(seed));
    }
    if (random_below(seed, 2)) {
        set_word(made.name, desc.name = random_word(seed));
        set_word(made.class_name, desc.class_name = random_word(seed));
    }
    made.position = desc.position = random_object_place(level, seed);
    made.layer = desc.layer;
    made.id = tl_spawn_object(level, &desc);
    if (!made.id)
        return false;
    assert_int_equal(made.id, model->next_id++);
    model->objects[model->count++] = made;
    return true;
}

static bool remove_object(tl_level *level, object_model *model, uint32_t position) {
    model_object *gone = &model->objects[position];
    const uint32_t id = gone->id;
    if (!tl_remove_object(level, id))
        return false;
    memmove(gone, gone + 1, (--model->count - position) * sizeof *gone);
    assert_int_equal(tl_object_with_id(level, id).shape, TL_NO_OBJECT);
    assert_false(tl_move_object(level, id, (tl_point){0, 0}));
    return true;
}

/* Changes `after` whether or not the call succeeds. */
static bool change_object(tl_level *level, model_object *after, uint64_t *seed) {
    const uint32_t id = after->id;
    switch (random_below(seed, 12)) {
    case 0:
        after->rotation = (float)random_rotation(seed);
        return tl_set_object_rotation(level, id, after->rotation);
    case 1:
        if (after->shape == TL_POINT)
            return !tl_set_object_size(level, id, 1, 1);
        after->width = (float)random_size(seed);
        after->height = (float)random_size(seed);
        return tl_set_object_size(level, id, after->width, after->height);
    case 2:
        retile(after, random_gid(seed));
        return tl_set_object_gid(level, id, after->gid);
    case 3:
        after->opacity = random_below(seed, 2) ? 1 : 0.5f;
        return tl_set_object_opacity(level, id, after->opacity);
    case 4:
        after->tint.g = random_below(seed, 2) ? 255 : 9;
        return tl_set_object_tint(level, id, after->tint);
    case 5:
        after->visible = random_below(seed, 2);
        after->solid = after->solid_is_set ? after->solid : after->visible || after->is_wall;
        return tl_set_object_visible(level, id, after->visible);
    case 6:
        after->solid = random_below(seed, 2);
        after->solid_is_set = true;
        return tl_set_object_solid(level, id, after->solid);
    case 7:
        return edit_props(level, tl_object_with_id(level, id).props, &after->props, seed);
    case 8:
    case 9:
        after->position.x += random_between(seed, -3, 3);
        return tl_move_object(level, id, after->position);
    default:
        after->position = random_object_place(level, seed);
        return tl_move_object(level, id, after->position);
    }
}

bool edit_objects_at_random(tl_level *level, object_model *model, uint64_t *seed) {
    const uint32_t kind = random_below(seed, 100);
    if (kind == 0 && model->layer_count < MODEL_OBJECT_LAYERS) {
        const tl_layer added = tl_add_object_layer(level, random_word(seed), model->count % 2);
        model->layer_count += added != 0;
        return added != 0;
    }
    if (kind < 5) {
        const tl_layer layer = random_below(seed, model->layer_count + 1);
        return edit_props(level, props_of_layer(level, layer), &model->layer_props[layer], seed);
    }
    if ((kind < 20 && model->count < MODEL_OBJECTS) || !model->count)
        return spawn_at_random(level, model, seed);
    const uint32_t position = random_below(seed, model->count);
    if (kind < 30)
        return remove_object(level, model, position);
    model_object after = model->objects[position];
    const bool changed = change_object(level, &after, seed);
    if (changed)
        model->objects[position] = after;
    return changed;
}
