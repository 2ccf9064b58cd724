#include "support/exercise.h"

#include "format/records.h"
#include "support/idle_gl.h"
#include "tiledc/gl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A damaged file may claim billions of anything. A game would stop too. */
enum { MOST = 24 };

static uint32_t some(uint32_t count) {
    return count < MOST ? count : MOST;
}

void exercise_note(uint64_t *hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3u;
}

void exercise_require(bool promise, const char *what) {
    if (promise)
        return;
    (void)fprintf(stderr, "broken promise: %s\n", what);
    abort();
}

static void note_text(uint64_t *hash, const char *text) {
    exercise_note(hash, text, strlen(text));
}

static void read_props(uint64_t *hash, tl_props props, int depth) {
    for (uint32_t i = 0; i < some(props.count) && depth < 2; i++) {
        const tl_property property = tl_prop_at(props, i);
        note_text(hash, property.custom_type);
        note_text(hash, property.source);
        note_text(hash, property.authored_path);
        note_text(hash, tl_prop_string(props, property.name, ""));
        NOTE(tl_prop_int(props, property.name, 1));
        NOTE(tl_prop_bool(props, property.name, true));
        NOTE(tl_prop_color(props, property.name, property.color).r);
        read_props(hash, property.members, depth + 1);
    }
}

static void read_objects(uint64_t *hash, const tl_level *level, tl_objects list, bool with_shapes) {
    for (uint32_t i = 0; i < some(list.count); i++) {
        const tl_object object = tl_object_at(&list, i);
        tl_point points[8];
        note_text(hash, object.template_path);
        note_text(hash, tl_object_text(&object).text);
        NOTE(tl_object_outline(&object, TL_WORLD, 8, points, 8));
        NOTE(tl_object_bounds(&object, TL_WORLD).left);
        if (!with_shapes)
            continue;
        NOTE(tl_object_named(level, object.name).id + tl_object_with_id(level, object.id).id);
        NOTE(tl_objects_of_class(level, object.class_name).count);
        NOTE(tl_prop_object(level, object.props, "friend").id);
        read_props(hash, object.props, 0);
        read_objects(hash, level, tl_object_shapes(&object), false);
    }
}

static void read_tileset(uint64_t *hash, const tl_level *level, uint32_t number) {
    const tl_tileset set = tl_tileset_get(level, number);
    note_text(hash, set.image.path);
    NOTE(tl_tileset_named(level, set.name).first_gid);
    for (uint32_t i = 0; i < some(set.tile_count); i++) {
        const tl_tile tile = tl_tile_at(level, number, i);
        note_text(hash, tile.class_name);
        NOTE(tl_frame_at(&tile, 1).id + tl_current_frame(level, tile.gid));
        NOTE(tl_tile_of(level, tile.gid).source.x);
        note_text(hash, tl_tile_shape_layer(&tile).name);
        read_props(hash, tile.props, 1);
        read_objects(hash, level, tl_tile_shapes(&tile), false);
    }
}

static void read_layer(uint64_t *hash, const tl_level *level, const tl_view *view, tl_layer layer) {
    const tl_layer_info info = tl_layer_get(level, layer);
    REQUIRE(info.parent < layer && info.descendants <= tl_layer_count(level) - layer);
    REQUIRE(tl_layer_named(level, info.path) <= tl_layer_count(level));
    REQUIRE(tl_layer_with_id(level, info.id) <= tl_layer_count(level));
    note_text(hash, info.image.authored_path);
    NOTE(tl_objects_in_layer(level, layer).count);
    NOTE(tl_pick(level, view, layer, (tl_point){3, 4}).x);
    tl_walk walk = tl_walk_cells(level, layer, info.cells);
    for (uint32_t i = 0; i < MOST && tl_next_cell(&walk); i++) {
        tl_point corners[6];
        REQUIRE(tl_gid_at(level, layer, walk.x, walk.y) == walk.gid);
        NOTE(tl_cell_outline(level, layer, walk.x, walk.y, corners) + walk.id);
        NOTE(tl_cell_center(level, layer, walk.x, walk.y).y);
        read_objects(hash, level, tl_cell_shapes(level, layer, walk.x, walk.y), false);
    }
}

typedef struct painter {
    const tl_file *file;
    uint64_t *hash;
} painter;

static void check_quad(const tl_quad *quad, void *user) {
    const painter *self = user;
    REQUIRE(quad->page < tl_page_count(self->file) && quad->block < tl_block_count(self->file));
    exercise_note(self->hash, quad->corners, sizeof quad->corners);
}

static void read_picture(uint64_t *hash, const tl_level *level, tl_view view) {
    painter self = {tl_file_of(level), hash};
    tl_quad quads[256];
    tl_draw(level, &view, check_quad, &self);
    tl_draw_sprite(level, &view, &(tl_sprite){.gid = 3, .x = view.x, .rotation = 10}, check_quad,
                   &self);
    NOTE(tl_background(level, &view).a);
    view.zoom = 0.02;
    view.rotation = 30;
    NOTE(tl_draw_sorted(level, &view, quads, 256));

    void *memory = malloc(TL_UNPACK_BYTES);
    uint32_t first = 0;
    for (uint32_t run = 0, count; run < 4 && (count = tl_used_blocks(level, run, &first)); run++)
        REQUIRE(first + count <= tl_block_count(self.file));
    for (uint32_t i = 0; memory && i < some(tl_block_count(self.file)) / 4 + 4; i++) {
        const tl_block block = tl_block_at(self.file, i);
        const tl_page page = tl_page_at(self.file, block.page);
        REQUIRE(block.x + block.width <= page.width && block.y + block.height <= page.height);
        if (tl_unpack_block(self.file, i, i % 2 ? TL_STRAIGHT : TL_PREMULTIPLIED, memory))
            exercise_note(hash, memory, (size_t)block.width * 4);
        const char *suffix = tl_companion_at(self.file, i % 2);
        if (suffix && tl_unpack_companion_block(self.file, suffix, i, TL_STRAIGHT, memory))
            exercise_note(hash, memory, (size_t)block.width * 4);
    }
    const tl_page page = tl_page_at(self.file, 0);
    const size_t page_bytes = (size_t)page.width * (size_t)page.height * 4;
    void *pixels = page_bytes && page_bytes <= TL_UNPACK_BYTES ? malloc(page_bytes) : NULL;
    if (memory && pixels && tl_unpack_page(self.file, 0, TL_STRAIGHT, pixels, memory))
        exercise_note(hash, pixels, (size_t)page.width * 4);
    free(pixels);
    free(memory);
}

uint64_t exercise_reading(const tl_level *level) {
    uint64_t answers = 0, *hash = &answers;
    const tl_view view = {.x = 20, .y = 10, .width = 64, .height = 48};
    const tl_map map = tl_map_of(level);
    uint32_t near[2];
    note_text(hash, map.name);
    NOTE(tl_maps_touching(tl_file_of(level), tl_bounds(level), near, 2));
    read_props(hash, map.props, 0);
    read_objects(hash, level, tl_all_objects(level), true);
    for (uint32_t number = 1; number <= some(tl_tileset_count(level)); number++)
        read_tileset(hash, level, number);
    for (tl_layer layer = 1; layer <= some(tl_layer_count(level)); layer++)
        read_layer(hash, level, &view, layer);
    read_picture(hash, level, view);
    return answers;
}

static void draw_with_gl(tl_gl *gl, const tl_level *level) {
    tl_view view = {.x = 20, .y = 10, .width = 64, .height = 48};
    if (!gl)
        return;
    tl_gl_draw(gl, level, &view);
    tl_gl_draw_sprites(gl, level, &view, &(tl_sprite){.gid = 2}, 1);
    view.zoom = 0.25;
    view.linear = true;
    tl_gl_draw(gl, level, &view);
    tl_gl_begin_bands(gl, level, &view);
    tl_gl_draw_band(gl, 1e9);
}

/* A copy of exactly that size, so that a sanitizer sees any read past it. Opening with `copy` would
 * verify the checksum, and no damage would get any further. */
static tl_file_desc exact_copy(const void *bytes, size_t size, const tl_allocator *allocator) {
    void *own = malloc(size ? size : 1);
    REQUIRE(own);
    memcpy(own, bytes, size);
    return (tl_file_desc){
        .bytes = own, .size = size, .allocator = allocator ? *allocator : (tl_allocator){0}};
}

/* Where a second file begins, or 0. */
static size_t find_second_file(const char *bytes, size_t size) {
    const size_t length = strlen(TL_FORMAT_MAGIC);
    for (size_t at = length; at + length <= size; at++)
        if (bytes[at] == TL_FORMAT_MAGIC[0] && memcmp(bytes + at, TL_FORMAT_MAGIC, length) == 0)
            return at;
    return 0;
}

bool exercise_bytes(const void *bytes, size_t size, const tl_allocator *allocator) {
    tl_error error = {0};
    const size_t base_size = find_second_file(bytes, size);
    const tl_file_desc base_desc = exact_copy(bytes, base_size, allocator);
    const tl_file_desc desc =
        exact_copy((const char *)bytes + base_size, size - base_size, allocator);
    tl_file *base = base_size ? tl_file_open(&base_desc, &error) : NULL;
    tl_file *file =
        base_size ? tl_file_open_over(&desc, base, &error) : tl_file_open(&desc, &error);
    tl_file_close(base);
    REQUIRE(file || (error.status != TL_OK && error.message[0]));
    const tl_gl_desc idle = {.loader = load_idle_gl, .allocator = desc.allocator};
    tl_gl *gl = file ? tl_gl_create_with(&idle, NULL) : NULL;
    for (uint32_t i = 0; file && i < tl_map_count(file) && i < 4; i++) {
        tl_level *level = tl_level_open(file, i ? tl_map_at(file, i).name : NULL, &error);
        if (level) {
            tl_advance(level, 0.12);
            exercise_reading(level);
            draw_with_gl(gl, level);
            exercise_playing(level);
            draw_with_gl(gl, level);
        }
        tl_close(level);
    }
    tl_gl_destroy(gl);
    tl_file_close(file);
    free((void *)desc.bytes);
    free((void *)base_desc.bytes);
    return file != NULL;
}
