#include "support/editing.h"

#include "edit/saves.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

tl_file *open_with_ledger(const char *map, ledger *account) {
    put_text("map.tmx", map);
    const outcome compiled = run("tiledc map.tmx -o map.bin");
    assert_string_equal(compiled.err, "");
    tl_file *file = tl_file_open(&(tl_file_desc){.path = scratch("map.bin"),
                                                 .copy = true,
                                                 .allocator = ledger_allocator(account)},
                                 NULL);
    assert_non_null(file);
    return file;
}

static const char *random_cells(uint64_t seed, uint32_t emptiness) {
    char cells[24 * 20 * 3 + 1];
    size_t length = 0;
    for (int i = 0; i < 24 * 20; i++) {
        const uint32_t gid = random_below(&seed, emptiness) ? 0 : random_below(&seed, 9);
        length += (size_t)snprintf(cells + length, sizeof cells - length, ",%u", gid);
    }
    return text("<data encoding='csv'>%s</data>", cells + 1);
}

const char *editing_map(void) {
    put_sheet("a.png", 8, 8, 4, 2);
    put_sheet("b.png", 16, 24, 2, 2);
    return text("<map orientation='orthogonal' width='24' height='20' tilewidth='8' tileheight='8'>"
                "<tileset firstgid='1' name='a' tilewidth='8' tileheight='8'>"
                "<image source='a.png'/></tileset>"
                "<tileset firstgid='9' name='b' tilewidth='16' tileheight='24'>"
                "<image source='b.png'/></tileset>"
                "<layer id='1' name='ground' width='24' height='20'>%s</layer>"
                "<group id='2' name='group' tintcolor='#ff8000'>"
                "<layer id='3' name='details' width='24' height='20' opacity='0.5'>%s</layer>"
                "</group><objectgroup id='4' name='things'><object id='11' x='1' y='2'/>"
                "<object id='12' visible='0'/><object id='13' gid='2' x='8' y='8'/>"
                "</objectgroup></map>",
                random_cells(1, 1), random_cells(2, 40));
}

static void read_layer(const tl_level *level, tl_layer number, model_layer *layer) {
    const tl_layer_info info = tl_layer_get(level, number);
    snprintf(layer->name, sizeof layer->name, "%s", info.name);
    layer->visible = info.own.visible;
    layer->y_sort = info.y_sort;
    layer->tint = info.own.tint;
    layer->opacity = info.own.opacity;
    layer->offset_x = (float)info.own.offset.x;
    layer->offset_y = (float)info.own.offset.y;
    /* Walking the layer's bounds finds out if they leave a cell out. */
    tl_walk walk = tl_walk_cells(level, number, info.cells);
    while (tl_next_cell(&walk)) {
        assert_in_range(walk.x - MODEL_EDGE, 0, MODEL_SIDE - 1);
        assert_in_range(walk.y - MODEL_EDGE, 0, MODEL_SIDE - 1);
        layer->gids[walk.y - MODEL_EDGE][walk.x - MODEL_EDGE] = walk.gid;
    }
}

void read_model(const tl_level *level, level_model *model) {
    memset(model, 0, sizeof *model);
    model->layer_count = tl_layer_count(level);
    assert_in_range(model->layer_count, 0, MODEL_LAYERS);
    for (tl_layer layer = 1; layer <= model->layer_count; layer++)
        read_layer(level, layer, &model->layers[layer - 1]);
    for (uint32_t i = 0; i < EDITING_OBJECTS; i++)
        model->objects_visible[i] = tl_object_with_id(level, FIRST_OBJECT + i).visible;
}

void assert_level_is(const tl_level *level, const level_model *model) {
    static level_model now;
    read_model(level, &now);
    assert_true(memcmp((const char *)&now, (const char *)model, sizeof now) == 0);
}

static uint32_t random_gid(uint64_t *seed) {
    if (!random_below(seed, 3))
        return 0;
    const uint32_t flags = random_below(seed, 4) ? 0 : random_below(seed, 16) << 28;
    return flags | (1 + random_below(seed, EDITING_GIDS));
}

static bool edit_cells(tl_level *level, level_model *model, uint64_t *seed) {
    const tl_layer choice = 1 + random_below(seed, model->layer_count);
    const tl_layer layer = choice == GROUP || choice == THINGS ? choice - 1 : choice;
    const uint32_t kind = random_below(seed, 4), gid = random_gid(seed);
    const uint32_t x = random_below(seed, MODEL_SIDE), y = random_below(seed, MODEL_SIDE);
    const uint32_t width = kind < 2 ? 1 : 1 + random_below(seed, MODEL_SIDE - x);
    const uint32_t height = kind < 2 ? 1 : 1 + random_below(seed, MODEL_SIDE - y);
    const tl_rect cells = {MODEL_EDGE + (int32_t)x, MODEL_EDGE + (int32_t)y, (int32_t)width,
                           (int32_t)height};
    static uint32_t gids[MODEL_SIDE * MODEL_SIDE];
    for (uint32_t i = 0; i < width * height; i++)
        gids[i] = kind == 3 ? random_gid(seed) : gid;
    const bool done = kind < 2    ? tl_set_gid(level, layer, cells.x, cells.y, gid)
                      : kind == 2 ? tl_fill(level, layer, cells, gid)
                                  : tl_set_gids(level, layer, cells, gids);
    for (size_t row = 0; done && row < height; row++)
        memcpy(&model->layers[layer - 1].gids[y + row][x], &gids[row * width],
               width * sizeof *gids);
    return done;
}

static bool edit_look(tl_level *level, level_model *model, uint64_t *seed) {
    const tl_layer number = 1 + random_below(seed, model->layer_count);
    model_layer layer = model->layers[number - 1];
    const uint32_t value = random_below(seed, 4);
    bool done;
    switch (random_below(seed, 4)) {
    case 0:
        layer.visible = value % 2;
        done = tl_set_layer_visible(level, number, layer.visible);
        break;
    case 1:
        layer.opacity = (float)(value + 1) / 4;
        done = tl_set_layer_opacity(level, number, layer.opacity);
        break;
    case 2:
        layer.tint = (tl_color){255, (uint8_t)(255 - value), (uint8_t)(255 - 9 * value), 255};
        done = tl_set_layer_tint(level, number, layer.tint);
        break;
    default:
        layer.offset_x = (float)value / 2;
        layer.offset_y = 1 - (float)value;
        done = tl_set_layer_offset(level, number, (tl_point){layer.offset_x, layer.offset_y});
    }
    if (done)
        model->layers[number - 1] = layer;
    return done;
}

static bool add_layer(tl_level *level, level_model *model, uint64_t *seed) {
    model_layer layer = {.visible = 1, .tint = {255, 255, 255, 255}, .opacity = 1};
    snprintf(layer.name, sizeof layer.name, "added %u", random_below(seed, 3));
    layer.y_sort = random_below(seed, 2);
    const tl_layer number = tl_add_layer(level, layer.name, layer.y_sort);
    if (!number)
        return false;
    assert_int_equal(number, ++model->layer_count);
    model->layers[number - 1] = layer;
    return true;
}

bool edit_at_random(tl_level *level, level_model *model, uint64_t *seed) {
    const uint32_t choice = random_below(seed, 16);
    if (choice == 0 && model->layer_count < MODEL_LAYERS)
        return add_layer(level, model, seed);
    if (choice < 3)
        return edit_look(level, model, seed);
    if (choice > 4)
        return edit_cells(level, model, seed);
    const uint32_t object = random_below(seed, EDITING_OBJECTS), visible = random_below(seed, 2);
    if (!tl_set_object_visible(level, FIRST_OBJECT + object, visible))
        return false;
    model->objects_visible[object] = visible;
    return true;
}

saved_edits save_edits(const tl_level *level) {
    saved_edits save = {.size = tl_save_edits(level, NULL, 0)};
    save.bytes = malloc(save.size);
    assert_int_equal(tl_save_edits(level, save.bytes, save.size), save.size);
    return save;
}

saved_edits save_and_close(tl_level *level) {
    const saved_edits save = save_edits(level);
    tl_close(level);
    return save;
}

tl_status load_status(tl_level *level, const void *bytes, size_t size) {
    tl_error error = {0};
    const bool loaded = tl_load_edits(level, bytes, size, NULL, &error);
    assert_int_equal(loaded, error.status == TL_OK);
    return error.status;
}

void seal_save(uint8_t *bytes, size_t size) {
    const uint32_t length = (uint32_t)size;
    const uint64_t checksum = tl_i_save_checksum(bytes, size);
    memcpy(bytes + 4, &length, sizeof length);
    memcpy(bytes + 8, &checksum, sizeof checksum);
}
