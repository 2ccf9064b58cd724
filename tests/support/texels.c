/* Follows quads to their texels, by unpacking blocks. */
#include "support/texels.h"

#include "shared.h"
#include "support/testing.h"

#include <xxhash.h>

typedef struct texel_reader {
    const tl_file *file;
    const char *suffix;
    uint32_t unpacked; /* the number, from 1, of the block in `memory` */
    uint64_t hash;
    tl_color first;
} texel_reader;

static tl_color memory[TL_UNPACK_BYTES / sizeof(tl_color)];

static void read_quad(const tl_quad *quad, void *user) {
    texel_reader *reader = user;
    const tl_block block = tl_block_at(reader->file, quad->block);
    assert_int_equal(block.page, quad->page);
    if (reader->unpacked != quad->block + 1)
        assert_true(tl_unpack_companion_block(reader->file, reader->suffix, quad->block,
                                              TL_STRAIGHT, memory));
    reader->unpacked = quad->block + 1;
    const tl_color *row = &memory[(quad->y - block.y) * block.width + quad->x - block.x];
    if (!reader->hash)
        reader->first = *row;
    reader->hash =
        XXH3_64bits_withSeed(quad->corners, sizeof quad->corners, reader->hash + quad->opaque);
    for (uint32_t y = 0; y < quad->height; y++, row += block.width)
        reader->hash = XXH3_64bits_withSeed(row, quad->width * sizeof *row, reader->hash);
}

uint64_t hash_of_picture(const tl_level *level, const char *suffix) {
    texel_reader reader = {.file = tl_file_of(level), .suffix = suffix};
    const tl_box bounds = tl_bounds(level);
    const tl_view view = {.x = (bounds.left + bounds.right) / 2,
                          .y = (bounds.top + bounds.bottom) / 2,
                          .width = (int32_t)(bounds.right - bounds.left) + 600,
                          .height = (int32_t)(bounds.bottom - bounds.top) + 600};
    tl_draw(level, &view, read_quad, &reader);
    assert_true(reader.hash != 0);
    return reader.hash;
}

static texel_reader read_tile(const tl_level *level, uint32_t gid, const char *suffix) {
    texel_reader reader = {.file = tl_file_of(level), .suffix = suffix};
    tl_draw_sprite(level, &(tl_view){.width = 4000, .height = 4000}, &(tl_sprite){.gid = gid},
                   read_quad, &reader);
    return reader;
}

uint64_t hash_of_tile(const tl_level *level, uint32_t gid, const char *suffix) {
    return read_tile(level, gid, suffix).hash;
}

tl_color texel_of_tile(const tl_level *level, uint32_t gid, const char *suffix) {
    return read_tile(level, gid, suffix).first;
}

uint32_t count_own_sprites(const tl_file *file) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < tl_i_record_count(file, tl_i_section_blocks); i++)
        count += TL_RECORD(file, blocks, i)->count;
    return count;
}
