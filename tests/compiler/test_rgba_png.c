/* The fast way through PNG, against what libpng writes and reads. */
#include "support/testing.h"

#include "read/images/rgba_png.h"
#include "support/memory.h"

#include <png.h>
#include <string.h>

enum { LARGEST_SIDE = 70, ROOM = LARGEST_SIDE * (LARGEST_SIDE * 4 + 1) };

static void append_png(png_structp png, png_bytep data, size_t size) {
    buffer_append(png_get_io_ptr(png), data, size);
}

/* Its stream is cut into many IDAT chunks. */
static buffer write_png(const uint8_t *pixels, image_size size, int filters) {
    buffer bytes = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &bytes, append_png, NULL);
    png_set_compression_buffer_size(png, 100);
    png_set_filter(png, 0, filters);
    png_set_IHDR(png, info, (uint32_t)size.width, (uint32_t)size.height, 8, PNG_COLOR_TYPE_RGBA,
                 PNG_INTERLACE_NONE, 0, 0);
    png_write_info(png, info);
    for (int32_t y = 0; y < size.height; y++)
        png_write_row(png, pixels + (size_t)y * (size_t)size.width * 4);
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    return bytes;
}

/* Few values make the ties that Paeth's predictor must break in the right order. */
static image_size draw_noise(uint64_t *seed, uint8_t *pixels) {
    const uint32_t values = random_below(seed, 2) ? 256 : 4;
    for (size_t i = 0; i < ROOM; i++)
        pixels[i] = (uint8_t)(255 - random_below(seed, values));
    const image_size size = {1 + (int32_t)random_below(seed, LARGEST_SIDE),
                             1 + (int32_t)random_below(seed, LARGEST_SIDE)};
    const size_t row_size = (size_t)size.width * 4;
    for (size_t y = 1; y < (size_t)size.height; y++) { /* some rows end as the one above does */
        const size_t start = random_below(seed, 2 * (uint32_t)row_size);
        if (start < row_size)
            memcpy(pixels + y * row_size + start, pixels + (y - 1) * row_size + start,
                   row_size - start);
    }
    return size;
}

static void every_filter_gives_the_pixels_back(void **state) {
    (void)state;
    static const int filters[] = {PNG_FILTER_NONE, PNG_FILTER_SUB,   PNG_FILTER_UP,
                                  PNG_FILTER_AVG,  PNG_FILTER_PAETH, PNG_ALL_FILTERS};
    uint64_t seed = 1;
    uint8_t drawn[ROOM], decoded[ROOM];
    for (size_t i = 0; i < 300; i++) {
        const image_size size = draw_noise(&seed, drawn);
        const buffer bytes = write_png(drawn, size, filters[i % LENGTH(filters)]);
        assert_true(decode_rgba_png(&bytes, size, decoded));
        assert_memory_equal(decoded, drawn, (size_t)size.width * (size_t)size.height * 4);
    }
    release_memory();
}

static void damage_never_gives_other_pixels(void **state) {
    (void)state;
    uint64_t seed = 2;
    uint8_t drawn[ROOM], decoded[ROOM];
    int refusals = 0;
    for (int i = 0; i < 500; i++) {
        const image_size size = draw_noise(&seed, drawn);
        buffer bytes = write_png(drawn, size, PNG_ALL_FILTERS);
        const uint32_t at = random_below(&seed, (uint32_t)bytes.count);
        if (i % 2)
            bytes.items[at] ^= (uint8_t)(1 + random_below(&seed, 255));
        else
            bytes = (buffer){copy_bytes(bytes.items, at), at, at};
        if (decode_rgba_png(&bytes, size, decoded))
            assert_memory_equal(decoded, drawn, (size_t)size.width * (size_t)size.height * 4);
        else
            refusals++;
    }
    assert_true(refusals > 400);
    release_memory();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_filter_gives_the_pixels_back),
        cmocka_unit_test(damage_never_gives_other_pixels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
