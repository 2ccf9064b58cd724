/* Each chunk's contents are built by themselves, and put_chunk() then updates the sizes and counts
 * of the frame and the file. Like the tests as a whole, this needs a little-endian machine. */
#include "support/aseprite_files.h"

#include "support/memory.h"

#include <string.h>
#include <zlib.h>

enum { HEADER_SIZE = 128, FRAME_COUNT_AT = 6, CHUNK_COUNT_AT = 12 };

static void add_number(buffer *bytes, int64_t number, size_t size) {
    buffer_append(bytes, &number, size);
}

static void add_zeros(buffer *bytes, size_t count) {
    buffer_append(bytes, allocate(count, 1), count);
}

static void add_string(buffer *bytes, const char *string) {
    add_number(bytes, (int64_t)strlen(string), 2);
    buffer_append(bytes, string, strlen(string));
}

static buffer compressed(const void *data, size_t size) {
    uLongf length = compressBound(size);
    uint8_t *packed = allocate(length, 1);
    compress(packed, &length, data, size);
    return (buffer){packed, length, length};
}

static void increase(ase_writer *out, size_t at, size_t size, size_t amount) {
    size_t number = 0;
    memcpy(&number, out->bytes.items + at, size);
    number += amount;
    memcpy(out->bytes.items + at, &number, size);
}

static void put_chunk(ase_writer *out, int type, buffer contents) {
    const size_t size = contents.count + 6;
    add_number(&out->bytes, (int64_t)size, 4);
    add_number(&out->bytes, type, 2);
    buffer_append(&out->bytes, contents.items, contents.count);
    increase(out, 0, 4, size);
    increase(out, out->frame, 4, size);
    increase(out, out->frame + CHUNK_COUNT_AT, 4, 1);
}

ase_writer begin_aseprite(int width, int height, ase_depth depth, uint32_t flags) {
    ase_writer out = {.depth = depth};
    add_number(&out.bytes, HEADER_SIZE, 4);
    add_number(&out.bytes, 0xA5E0, 4); /* and no frames yet */
    add_number(&out.bytes, width, 2);
    add_number(&out.bytes, height, 2);
    add_number(&out.bytes, depth, 2);
    add_number(&out.bytes, flags, 4);
    add_zeros(&out.bytes, HEADER_SIZE - out.bytes.count);
    put_frame(&out, 100);
    return out;
}

void put_frame(ase_writer *out, int duration) {
    out->frame = out->bytes.count;
    add_number(&out->bytes, 16, 4);
    add_number(&out->bytes, 0xF1FA, 4);
    add_number(&out->bytes, duration, 8);
    increase(out, 0, 4, 16);
    increase(out, FRAME_COUNT_AT, 2, 1);
}

void put_layer(ase_writer *out, layer_chunk layer) {
    buffer chunk = {0};
    add_number(&chunk, layer.flags, 2);
    add_number(&chunk, layer.kind, 2);
    add_number(&chunk, layer.depth, 6);
    add_number(&chunk, layer.blend, 2);
    add_number(&chunk, 255 - layer.transparency, 4);
    add_string(&chunk, "paint");
    if (layer.kind == ASE_TILEMAP_LAYER)
        add_zeros(&chunk, 4);
    put_chunk(out, 0x2004, chunk);
}

void put_cel(ase_writer *out, cel_chunk cel) {
    buffer chunk = {0};
    add_number(&chunk, cel.layer, 2);
    add_number(&chunk, cel.x, 2);
    add_number(&chunk, cel.y, 2);
    add_number(&chunk, 255 - cel.transparency, 1);
    add_number(&chunk, cel.kind, 2);
    add_number(&chunk, cel.z_index, 2);
    add_zeros(&chunk, 5);
    if (cel.kind == ASE_LINKED) {
        add_number(&chunk, cel.linked_frame, 2);
        put_chunk(out, 0x2005, chunk);
        return;
    }
    add_number(&chunk, cel.width, 2);
    add_number(&chunk, cel.height, 2);
    if (cel.kind == ASE_TILEMAP) {
        const uint32_t masks[] = {TILE_FLIP_DIAGONAL - 1, TILE_FLIP_X, TILE_FLIP_Y,
                                  TILE_FLIP_DIAGONAL};
        add_number(&chunk, 32, 2);
        buffer_append(&chunk, masks, sizeof masks);
        add_zeros(&chunk, 10);
    }
    const size_t unit = cel.kind == ASE_TILEMAP ? sizeof(uint32_t) : (size_t)out->depth / 8;
    const size_t size = (size_t)cel.width * (size_t)cel.height * unit;
    if (cel.kind == ASE_RAW) {
        buffer_append(&chunk, cel.data, size);
    } else {
        const buffer packed = compressed(cel.data, size);
        buffer_append(&chunk, packed.items, packed.count);
    }
    put_chunk(out, 0x2005, chunk);
}

void put_palette(ase_writer *out, int first, int count, const tl_color *colors) {
    buffer chunk = {0};
    add_number(&chunk, first + count, 4);
    add_number(&chunk, first, 4);
    add_number(&chunk, first + count - 1, 4);
    add_zeros(&chunk, 8);
    for (int i = 0; i < count; i++) {
        const bool has_name = i == 0;
        add_number(&chunk, has_name, 2);
        buffer_append(&chunk, &colors[i], sizeof colors[i]);
        if (has_name)
            add_string(&chunk, "first");
    }
    put_chunk(out, 0x2019, chunk);
}

void put_old_palette(ase_writer *out, bool has_six_bits, int count, const tl_color *colors) {
    buffer chunk = {0};
    add_number(&chunk, 1, 3); /* one run, from index 0 */
    add_number(&chunk, count, 1);
    for (int i = 0; i < count; i++)
        buffer_append(&chunk, &colors[i], 3);
    put_chunk(out, has_six_bits ? 0x0011 : 0x0004, chunk);
}

void put_tileset(ase_writer *out, int tile_size, int count, const void *pixels) {
    enum { LINKS_FILE = 1, HAS_TILES = 2, ZERO_IS_EMPTY = 4 };
    buffer chunk = {0};
    add_zeros(&chunk, 4);
    add_number(&chunk, ZERO_IS_EMPTY | (pixels ? HAS_TILES : LINKS_FILE), 4);
    add_number(&chunk, count, 4);
    add_number(&chunk, tile_size, 2);
    add_number(&chunk, tile_size, 2);
    add_zeros(&chunk, 16);
    add_string(&chunk, "tiles");
    if (pixels) {
        const size_t area = (size_t)tile_size * (size_t)tile_size;
        const buffer packed = compressed(pixels, area * (size_t)count * (size_t)out->depth / 8);
        add_number(&chunk, (int64_t)packed.count, 4);
        buffer_append(&chunk, packed.items, packed.count);
    } else {
        add_zeros(&chunk, 8);
    }
    put_chunk(out, 0x2023, chunk);
}

void put_tags(ase_writer *out, int count, const ase_tag *tags) {
    buffer chunk = {0};
    add_number(&chunk, count, 2);
    add_zeros(&chunk, 8);
    for (int i = 0; i < count; i++) {
        add_number(&chunk, tags[i].first, 2);
        add_number(&chunk, tags[i].last, 2);
        add_number(&chunk, tags[i].direction, 1);
        add_number(&chunk, tags[i].repeats, 2);
        add_zeros(&chunk, 10);
        add_string(&chunk, tags[i].name);
    }
    put_chunk(out, 0x2018, chunk);
}

buffer aseprite_with_everything(ase_depth depth, uint32_t flags) {
    static const uint32_t tiles[] = {0, 1, 1 | TILE_FLIP_X, 1 | TILE_FLIP_Y | TILE_FLIP_DIAGONAL};
    static const ase_tag tags[] = {{"walk", 0, 2, ASE_PING_PONG, 0}, {"hit", 1, 2, ASE_REVERSE, 2}};
    static const tl_color colors[] = {{0}, {200, 0, 0, 255}, {0, 200, 0, 99}, {0, 0, 200, 255}};
    uint8_t pixels[64];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(depth == ASE_INDEXED ? i % 4 : i * 37);
    ase_writer out = begin_aseprite(4, 4, depth, flags);
    put_old_palette(&out, false, 4, colors);
    put_palette(&out, 0, 4, colors);
    put_tileset(&out, 2, 2, pixels);
    put_layer(&out, (layer_chunk){.flags = AS_VISIBLE | AS_BACKGROUND});
    put_layer(&out, (layer_chunk){AS_VISIBLE, 0, ASE_GROUP, ASE_OVERLAY, 30});
    put_layer(&out, (layer_chunk){AS_VISIBLE, 1, ASE_IMAGE_LAYER, ASE_HUE, 60});
    put_layer(&out, (layer_chunk){AS_VISIBLE, 1, ASE_TILEMAP_LAYER, ASE_DIVIDE, 0});
    put_tags(&out, 2, tags);
    put_cel(&out, (cel_chunk){.kind = ASE_COMPRESSED, .width = 4, .height = 4, .data = pixels});
    put_cel(&out, (cel_chunk){2, -1, 2, .z_index = 1, .width = 3, .height = 3, .data = pixels});
    put_cel(&out,
            (cel_chunk){3, 1, -1, .kind = ASE_TILEMAP, .width = 2, .height = 2, .data = tiles});
    for (int frame = 1; frame < 3; frame++) {
        put_frame(&out, 50 * frame);
        put_old_palette(&out, true, 2, colors + frame);
        put_cel(&out, (cel_chunk){.layer = 1 + frame, .kind = ASE_LINKED});
    }
    return out.bytes;
}
