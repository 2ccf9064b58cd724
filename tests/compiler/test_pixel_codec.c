/* The block encodings: from the compiler's encoder to the runtime's decoder, with no file between.
 */
#include "support/testing.h"

#include "bake/textures/encoding.h"
#include "draw/internal.h"
#include "draw/unpack.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

static uint32_t *memory; /* exactly TL_UNPACK_BYTES, so that a sanitizer sees any excess */

static tl_file file_of(const tl_block_record *block, const uint8_t *bytes, size_t size) {
    static const tl_page_record page = {.width = 256, .height = 256, .blocks = {0, 1}};
    tl_file file = {0};
    file.sections[tl_i_section_pages] = (tl_i_section){(const uint8_t *)&page, 1, sizeof page};
    file.sections[tl_i_section_blocks] = (tl_i_section){(const uint8_t *)block, 1, sizeof *block};
    file.sections[tl_i_section_pixels] = (tl_i_section){bytes, (uint32_t)size, 1};
    return file;
}

static bool unpack(tl_block_record block, const uint8_t *bytes, size_t size, tl_alpha alpha) {
    uint8_t *padded = calloc(size + TL_PIXELS_PADDING, 1);
    memcpy(padded, bytes, size);
    block.bytes = (tl_span){0, (uint32_t)size};
    const tl_file file = file_of(&block, padded, size + TL_PIXELS_PADDING);
    const bool is_whole = tl_unpack_block(&file, 0, alpha, memory);
    free(padded);
    return is_whole;
}

static uint32_t premultiplied(uint32_t pixel) {
    uint32_t result = pixel & 0xFF000000u;
    for (int shift = 0; shift < 24; shift += 8)
        result |= ((pixel >> shift & 255) * (pixel >> 24) + 127) / 255 << shift;
    return result;
}

static size_t nearest_inside(size_t place, size_t length) {
    return place == 0 ? 0 : place > length ? length - 1 : place - 1;
}

static void check_result(const tl_block_record *block, const uint32_t *pixels, tl_alpha alpha) {
    const size_t width = block->width, height = block->height,
                 stride = block->columns * (width + 2);
    const size_t rows = (block->count + block->columns - 1u) / block->columns;
    for (size_t y = 0; y < rows * (height + 2); y++) {
        for (size_t x = 0; x < stride; x++) {
            const size_t slot = y / (height + 2) * block->columns + x / (width + 2);
            const size_t row = slot * height + nearest_inside(y % (height + 2), height);
            uint32_t wanted = 0;
            if (slot < block->count)
                wanted = pixels[row * width + nearest_inside(x % (width + 2), width)];
            if (memory[y * stride + x] != (alpha == TL_STRAIGHT ? wanted : premultiplied(wanted)))
                fail_msg("%u sprites of %zu by %zu differ at %zu, %zu", block->count, width, height,
                         x, y);
        }
    }
}

static size_t round_trip(tl_block_record *block, const uint32_t *pixels) {
    const buffer bytes = encode_block(block, pixels);
    for (tl_alpha alpha = TL_PREMULTIPLIED; alpha <= TL_STRAIGHT; alpha++) {
        assert_true(unpack(*block, bytes.items, bytes.count, alpha));
        check_result(block, pixels, alpha);
    }
    return bytes.count;
}

static const tl_block_record largest = {.width = 254, .height = 254, .count = 1, .columns = 1};

static size_t pixels_in(const tl_block_record *block) {
    return (size_t)block->width * block->height * block->count;
}

static uint32_t random_pixel(uint64_t *seed) {
    return random_below(seed, 1 << 16) << 16 | random_below(seed, 1 << 16);
}

static tl_block_record random_shape(uint64_t *seed) {
    const uint32_t most = random_below(seed, 4) ? 20 : TL_SPRITE_MAX;
    const uint32_t width = 1 + random_below(seed, most), height = 1 + random_below(seed, most);
    const uint32_t columns = 1 + random_below(seed, TL_BLOCK_MAX / (width + 2));
    const uint32_t room = columns * (TL_BLOCK_MAX / (height + 2));
    return (tl_block_record){.width = (uint8_t)width,
                             .height = (uint8_t)height,
                             .count = (uint16_t)(1 + random_below(seed, room < 256 ? room : 256)),
                             .columns = (uint8_t)columns};
}

/* Runs of colours from a palette, and repeats from near and far. */
static uint32_t *random_art(uint64_t *seed, const tl_block_record *block) {
    const size_t count = pixels_in(block);
    const uint32_t colors = 1 + random_below(seed, 1u << random_below(seed, 12));
    const uint32_t longest = 1u << random_below(seed, 11);
    uint32_t *pixels = allocate(count, 4), *palette = allocate(colors, 4);
    for (uint32_t i = 0; i < colors; i++)
        palette[i] = random_pixel(seed) | (i % 3 ? 0xFF000000u : 0);
    for (uint32_t at = 0; at < count;) {
        const uint32_t distances[] = {0, 0, 1, 2, 3, block->width, random_below(seed, at + 1)};
        const uint32_t distance = distances[random_below(seed, LENGTH(distances))];
        for (uint32_t left = 1 + random_below(seed, longest); left && at < count; left--, at++)
            pixels[at] = distance && distance <= at ? pixels[at - distance]
                                                    : palette[random_below(seed, colors)];
    }
    return pixels;
}

static uint32_t *random_painting(uint64_t *seed, const tl_block_record *block) {
    uint32_t *pixels = allocate(pixels_in(block), 4);
    for (uint32_t i = 0; i < pixels_in(block); i++) {
        const uint32_t x = i % block->width, y = i / block->width;
        pixels[i] =
            0xC0000000u + x * 0x000301u + y * 0x010002u + (random_pixel(seed) & 0x03070707u);
    }
    return pixels;
}

static void art_of_every_shape_comes_back_with_gutters(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 400; round++) {
        tl_block_record block = random_shape(&seed);
        round_trip(&block, round % 8 ? random_art(&seed, &block) : random_painting(&seed, &block));
        release_memory();
    }
    (void)state;
}

static void paintings_are_predicted_from_neighbours(void **state) {
    uint64_t seed = 2;
    tl_block_record block = largest;
    assert_in_range(round_trip(&block, random_painting(&seed, &block)), 1, pixels_in(&block) * 2);
    assert_int_equal(block.encoding, TL_ENCODING_MEAN);

    /* A random value for each column plus one for each row is a plane at every pixel. */
    uint32_t *pixels = allocate(pixels_in(&block), 4), lines[2][TL_SPRITE_MAX];
    for (size_t i = 0; i < (size_t)2 * TL_SPRITE_MAX; i++)
        lines[i % 2][i / 2] = random_pixel(&seed) & 0x7F7F7F7Fu;
    for (size_t i = 0; i < pixels_in(&block); i++)
        pixels[i] = lines[0][i % block.width] + lines[1][i / block.width];
    assert_in_range(round_trip(&block, pixels), 1, pixels_in(&block));
    assert_int_equal(block.encoding, TL_ENCODING_SLOPE);
    (void)state;
}

static void the_extremes_fit(void **state) {
    uint64_t seed = 3;
    tl_block_record block = largest;
    const size_t count = pixels_in(&block);
    uint32_t *pixels = allocate(count, 4);
    assert_in_range(round_trip(&block, pixels), 1, 24);

    for (size_t i = 0; i < count; i++)
        pixels[i] = random_pixel(&seed);
    assert_in_range(round_trip(&block, pixels), 1, count * 4 + (size_t)3 * TL_STREAM_COUNT);

    /* Every pixel is a new colour, which is the most bytes that streams come to. */
    assert_int_equal(block.encoding, TL_ENCODING_COPIES);
    (void)state;
}

static void every_value_and_alpha_premultiplies_to_the_nearest(void **state) {
    tl_block_record block = {.width = 128, .height = 128, .count = 1, .columns = 1};
    uint32_t *pixels = allocate(1 << 16, 4);
    for (uint32_t i = 0; i < 1 << 16; i++)
        pixels[i] = i / 256 << 24 | i % 256 * 0x010101u;
    for (size_t quarter = 0; quarter < 4; quarter++)
        round_trip(&block, pixels + (quarter << 14));
    (void)state;
}

/* The encoder searches among one-byte hashes, so some of these pairs look alike to it. */
static void any_two_colors_are_told_apart(void **state) {
    uint64_t seed = 4;
    tl_block_record block = {.width = 20, .height = 20, .count = 1, .columns = 1};
    uint32_t pixels[400];
    for (uint32_t other = 0xFF000001u; other < 0xFF000300u; other++) {
        for (size_t i = 0; i < LENGTH(pixels); i++)
            pixels[i] = random_below(&seed, 200) ? 0xFF000000u : other;
        round_trip(&block, pixels);
    }
    (void)state;
}

static void streams_of_any_spread_come_back(void **state) {
    uint64_t seed = 5;
    bool was_packed_as[3] = {false};
    for (int round = 0; round < 600; round++) {
        const size_t count = random_below(&seed, 2u << random_below(&seed, 15));
        const uint32_t spread = 1 + random_below(&seed, 256), step = 1 + random_below(&seed, 100);
        const stream source = {allocate(count, 1), count};
        for (size_t i = 0; i < count; i++) {
            /* Halving odds make codes that would be longer than the format allows. */
            uint32_t value = round % 2 ? random_below(&seed, spread) : 0;
            while (round % 2 == 0 && random_below(&seed, 2))
                value++;
            source.bytes[i] = (uint8_t)(value * step);
        }
        buffer packed = {0};
        pack_stream(&packed, source);
        assert_in_range(packed.count, 1, count + 3);
        was_packed_as[packed.items[0] % (1 << TL_PACKING_BITS)] = true;
        buffer_append(&packed, memory, TL_PIXELS_PADDING);
        tl_i_bytes from = {packed.items, packed.items + packed.count - TL_PIXELS_PADDING};
        uint8_t *out = (uint8_t *)memory;
        assert_ptr_equal(tl_i_unpack_stream(&from, out, out + count), out + count);
        assert_ptr_equal(from.at, from.end);
        assert_memory_equal(out, source.bytes, count);
    }
    assert_true(was_packed_as[0] && was_packed_as[1] && was_packed_as[2]);
    (void)state;
}

static const uint8_t example[] = {8, 255, 1, 9, 0, 9, 0, 8, 255, 1, 9, 0, 4, 0x15, 0, 0, 0};
static const tl_block_record example_block = {
    .width = 2, .height = 2, .count = 2, .columns = 2, .encoding = TL_ENCODING_COPIES, .colors = 2};

static void bytes_written_from_the_specification_are_read(void **state) {
    const uint32_t red = 0xFF0000FFu, pixels[] = {red, red, red, red, red, red, red, 0};
    assert_true(unpack(example_block, example, sizeof example, TL_STRAIGHT));
    check_result(&example_block, pixels, TL_STRAIGHT);

    /* 1 is 0, 5 is 10 and 6 is 11; the lanes have 8 and 3 bits. */
    const uint8_t packed[] = {7 * 4 + 2, 0x10, 0x2C, 0x02, 8, 3, 0, 0, 0x5A,
                              0x06,      0,    0,    0,    0, 0, 0, 0, 0};
    const uint8_t wanted[] = {1, 5, 6, 1, 5, 1, 6};
    tl_i_bytes from = {packed, packed + 10};
    uint8_t *out = (uint8_t *)memory;
    assert_ptr_equal(tl_i_unpack_stream(&from, out, out + 7), out + 7);
    assert_memory_equal(out, wanted, sizeof wanted);
    (void)state;
}

static void a_wrong_record_is_refused(void **state) {
    tl_block_record wrong[9];
    for (size_t i = 0; i < LENGTH(wrong); i++)
        wrong[i] = example_block;
    wrong[0].encoding = 4;
    wrong[1].encoding = TL_ENCODING_MEAN;
    wrong[2].columns = 0;
    wrong[3].count = 3;
    wrong[4].colors = 1;
    wrong[5].x = 250;
    wrong[6].page = 1;
    wrong[7].columns = 255;
    wrong[8].width = 0;
    for (size_t i = 0; i < LENGTH(wrong); i++)
        assert_false(unpack(wrong[i], example, sizeof example, TL_STRAIGHT));

    tl_block_record unpadded = example_block;
    unpadded.bytes.count = sizeof example;
    const tl_file file = file_of(&unpadded, example, sizeof example);
    assert_false(tl_unpack_block(&file, 0, TL_STRAIGHT, memory));
    assert_false(tl_unpack_block(&file, 1, TL_STRAIGHT, memory));
    assert_false(tl_unpack_block(NULL, 0, TL_STRAIGHT, memory));
    assert_int_equal(tl_page_at(&file, 1).width + tl_page_at(NULL, 0).width, 0);
    (void)state;
}

static void damaged_bytes_stay_in_bounds(void **state) {
    uint64_t seed = 6;
    int refused = 0;
    for (int round = 0; round < 120; round++) {
        tl_block_record block = round % 20 ? random_shape(&seed) : largest;
        const buffer bytes = encode_block(&block, round % 8 ? random_art(&seed, &block)
                                                            : random_painting(&seed, &block));
        for (int attempt = 0; attempt < 100; attempt++) {
            const uint32_t at = random_below(&seed, (uint32_t)bytes.count);
            if (attempt % 10 == 0)
                assert_false(unpack(block, bytes.items, at, TL_STRAIGHT));
            const uint8_t change = (uint8_t)(1 + random_below(&seed, 255));
            bytes.items[at] ^= change;
            refused += !unpack(block, bytes.items, bytes.count, TL_PREMULTIPLIED);
            bytes.items[at] ^= change;
        }
        release_memory();
    }
    assert_true(refused > 3000);
    (void)state;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(art_of_every_shape_comes_back_with_gutters),
        cmocka_unit_test(paintings_are_predicted_from_neighbours),
        cmocka_unit_test(the_extremes_fit),
        cmocka_unit_test(every_value_and_alpha_premultiplies_to_the_nearest),
        cmocka_unit_test(any_two_colors_are_told_apart),
        cmocka_unit_test(streams_of_any_spread_come_back),
        cmocka_unit_test(bytes_written_from_the_specification_are_read),
        cmocka_unit_test(a_wrong_record_is_refused),
        cmocka_unit_test(damaged_bytes_stay_in_bounds),
    };
    memory = calloc(TL_UNPACK_BYTES, 1);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(memory);
    release_memory();
    return failures;
}
