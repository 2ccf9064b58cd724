/* The pixels of Aseprite files, and the refusal of bad ones. */
#include "support/aseprite_files.h"
#include "support/testing.h"

#include "support/memory.h"

#include <string.h>

static const tl_color clear = {0}, red = {255, 0, 0, 255}, green = {0, 255, 0, 255},
                      blue = {0, 0, 255, 255};

/* The frames go one under another. */
static const char *render(const buffer *bytes, tl_color **pixels) {
    ase_file file;
    const char *problem = parse_aseprite(bytes, &file);
    if (problem)
        return problem;
    *pixels = allocate((size_t)file.size.width * (size_t)file.size.height * file.frames.count, 4);
    return render_aseprite(&file, file.frames.count, 1, (uint8_t *)*pixels);
}

static tl_color *frames_of(const ase_writer *out) {
    tl_color *pixels = NULL;
    assert_null(render(&out->bytes, &pixels));
    return pixels;
}

static const char *refusal(const ase_writer *out) {
    tl_color *pixels;
    const char *problem = render(&out->bytes, &pixels);
    assert_non_null(problem);
    return problem;
}

#define assert_frames(out, ...)                                                                    \
    assert_memory_equal(frames_of(out), ((tl_color[]){__VA_ARGS__}),                               \
                        sizeof((tl_color[]){__VA_ARGS__}))

static void put_dot(ase_writer *out, int layer, int x, tl_color color) {
    put_cel(out, (cel_chunk){.layer = layer, .x = x, .width = 1, .height = 1, .data = &color});
}

static void put_plain_layers(ase_writer *out, int count) {
    for (int i = 0; i < count; i++)
        put_layer(out, (layer_chunk){.flags = AS_VISIBLE});
}

/* ---- Colours ---- */

static void cels_are_clipped_on_every_side(void **state) {
    tl_color pixels[16];
    for (uint8_t i = 0; i < 16; i++)
        pixels[i] = (tl_color){i, 1, 2, 200};
    const ase_cel_kind kinds[] = {ASE_RAW, ASE_COMPRESSED};
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        ase_writer out = begin_aseprite(2, 2, ASE_RGBA, 0);
        put_plain_layers(&out, 1);
        put_cel(&out, (cel_chunk){0, -1, -1, .kind = kinds[i], 4, 4, pixels});
        put_frame(&out, 1);
        put_cel(&out, (cel_chunk){0, 2, -30000, .kind = kinds[i], 4, 4, pixels});
        assert_frames(&out, pixels[5], pixels[6], pixels[9], pixels[10], clear, clear, clear,
                      clear);
    }
    (void)state;
}

static void grey_has_a_value_and_an_alpha(void **state) {
    ase_writer out = begin_aseprite(1, 1, ASE_GREY, 0);
    put_plain_layers(&out, 1);
    put_cel(&out, (cel_chunk){.width = 1, .height = 1, .data = "\x40\x80"});
    assert_frames(&out, {64, 64, 64, 128});
    (void)state;
}

static void the_transparent_index_is_a_colour_on_the_background(void **state) {
    ase_writer out = begin_aseprite(2, 1, ASE_INDEXED, 0);
    put_palette(&out, 0, 2, (tl_color[]){red, {1, 2, 3, 4}});
    put_old_palette(&out, false, 2, (tl_color[]){blue, blue}); /* the new one counts */
    put_layer(&out, (layer_chunk){.flags = AS_VISIBLE | AS_BACKGROUND});
    put_plain_layers(&out, 1);
    put_cel(&out, (cel_chunk){.width = 1, .height = 1, .data = "\0"});
    put_frame(&out, 1);
    put_cel(&out, (cel_chunk){.layer = 1, .width = 2, .height = 1, .data = "\0\1"});
    assert_frames(&out, red, clear, clear, {1, 2, 3, 4});
    (void)state;
}

static void a_palette_holds_from_its_frame_on(void **state) {
    ase_writer out = begin_aseprite(1, 1, ASE_INDEXED, 0);
    put_old_palette(&out, true, 2, (tl_color[]){clear, {63, 0, 0, 0}});
    put_plain_layers(&out, 1);
    put_cel(&out, (cel_chunk){.width = 1, .height = 1, .data = "\1"});
    for (int frame = 1; frame < 4; frame++) {
        put_frame(&out, 1);
        if (frame == 1)
            put_palette(&out, 1, 1, &green);
        if (frame == 3)
            put_old_palette(&out, false, 2, (tl_color[]){clear, blue});
        put_cel(&out, (cel_chunk){.kind = ASE_LINKED, .linked_frame = frame - 1});
    }
    assert_frames(&out, red, green, green, blue);
    (void)state;
}

/* The values are the W3C's formulas, worked out apart from our code. */
static void each_blend_mode_mixes_two_opaque_colours(void **state) {
    static const uint8_t mixed[ASE_BLEND_COUNT][3] = {
        [ASE_NORMAL] = {60, 180, 120},      [ASE_MULTIPLY] = {47, 71, 19},
        [ASE_SCREEN] = {213, 209, 141},     [ASE_OVERLAY] = {171, 141, 38},
        [ASE_DARKEN] = {60, 100, 40},       [ASE_LIGHTEN] = {200, 180, 120},
        [ASE_COLOR_DODGE] = {255, 255, 76}, [ASE_COLOR_BURN] = {21, 35, 0},
        [ASE_HARD_LIGHT] = {94, 164, 38},   [ASE_SOFT_LIGHT] = {177, 125, 38},
        [ASE_DIFFERENCE] = {140, 80, 80},   [ASE_EXCLUSION] = {166, 139, 122},
        [ASE_HUE] = {20, 180, 100},         [ASE_SATURATION] = {181, 106, 61},
        [ASE_COLOR] = {46, 166, 106},       [ASE_LUMINOSITY] = {214, 114, 54},
        [ASE_ADDITION] = {255, 255, 160},   [ASE_SUBTRACT] = {140, 0, 0},
        [ASE_DIVIDE] = {255, 142, 85},
    };
    for (int mode = 0; mode < ASE_BLEND_COUNT; mode++) {
        ase_writer out = begin_aseprite(2, 1, ASE_RGBA, 0);
        put_plain_layers(&out, 1);
        put_layer(&out, (layer_chunk){.flags = AS_VISIBLE, .blend = (ase_blend)mode});
        put_dot(&out, 0, 0, (tl_color){200, 100, 40, 255});
        const tl_color top = {60, 180, 120, 255};
        put_cel(&out, (cel_chunk){1, .width = 2, .height = 1, .data = (tl_color[]){top, top}});
        assert_frames(&out, {mixed[mode][0], mixed[mode][1], mixed[mode][2], 255}, top);
    }
    (void)state;
}

/* ---- Layers ---- */

static void a_cel_has_its_own_opacity_and_that_of_its_layer(void **state) {
    for (uint32_t flags = 0; flags <= WITH_LAYER_OPACITY; flags++) {
        ase_writer out = begin_aseprite(1, 1, ASE_RGBA, flags);
        put_layer(&out, (layer_chunk){.flags = AS_VISIBLE, .transparency = 127});
        put_cel(&out, (cel_chunk){.transparency = 155, .width = 1, .height = 1, .data = &red});
        assert_frames(&out, {255, 0, 0, flags ? 50 : 100});
    }
    (void)state;
}

static void hidden_and_reference_layers_are_left_out(void **state) {
    ase_writer out = begin_aseprite(4, 1, ASE_RGBA, 0);
    put_layer(&out, (layer_chunk){.flags = 0});
    put_layer(&out, (layer_chunk){.flags = AS_VISIBLE | AS_REFERENCE});
    put_layer(&out, (layer_chunk){.kind = ASE_GROUP});
    put_layer(&out, (layer_chunk){.flags = AS_VISIBLE, .kind = ASE_GROUP, .depth = 1});
    put_layer(&out, (layer_chunk){.flags = AS_VISIBLE, .depth = 2});
    put_plain_layers(&out, 1);
    const int layers[] = {0, 1, 4, 5};
    for (int x = 0; x < 4; x++)
        put_dot(&out, layers[x], x, red);
    assert_frames(&out, clear, clear, clear, red);
    (void)state;
}

static void only_an_isolated_group_has_an_opacity(void **state) {
    for (int is_isolated = 0; is_isolated < 2; is_isolated++) {
        ase_writer out = begin_aseprite(
            1, 1, ASE_RGBA, WITH_LAYER_OPACITY | (is_isolated ? WITH_ISOLATED_GROUPS : 0));
        put_plain_layers(&out, 1);
        put_layer(&out, (layer_chunk){AS_VISIBLE, 0, ASE_GROUP, ASE_ADDITION, 155});
        put_layer(&out, (layer_chunk){.flags = AS_VISIBLE, .depth = 1});
        put_layer(&out, (layer_chunk){.flags = AS_VISIBLE, .depth = 1});
        put_dot(&out, 0, 0, blue);
        put_dot(&out, 2, 0, red);
        put_dot(&out, 3, 0, green);
        assert_frames(&out, is_isolated ? (tl_color){0, 100, 255, 255} : green);
    }
    (void)state;
}

static void a_z_index_counts_empty_layers_and_wins_a_tie(void **state) {
    ase_writer out = begin_aseprite(1, 1, ASE_RGBA, 0);
    put_plain_layers(&out, 3);
    for (int z_index = 1; z_index <= 2; z_index++) {
        put_cel(&out, (cel_chunk){0, .z_index = z_index, .width = 1, .height = 1, .data = &red});
        put_dot(&out, 2, 0, green);
        put_frame(&out, 1);
    }
    put_dot(&out, 0, 0, blue);
    put_cel(&out, (cel_chunk){2, .z_index = -2, .kind = ASE_LINKED});
    assert_frames(&out, green, red, blue);
    (void)state;
}

static void tiles_are_flipped(void **state) {
    const tl_color a = red, b = green, c = blue, d = {9, 9, 9, 255};
    const uint32_t tiles[] = {
        1, 1 | TILE_FLIP_X, 1 | TILE_FLIP_Y, 1 | TILE_FLIP_DIAGONAL | TILE_FLIP_X, 0, 7};
    ase_writer out = begin_aseprite(2, 11, ASE_RGBA, 0);
    put_tileset(&out, 2, 2, (tl_color[]){d, d, d, d, a, b, c, d});
    put_layer(&out, (layer_chunk){.flags = AS_VISIBLE, .kind = ASE_TILEMAP_LAYER});
    put_cel(&out, (cel_chunk){.y = -1, .kind = ASE_TILEMAP, 1, 6, tiles});
    assert_frames(&out, c, d, b, a, d, c, c, d, a, b, c, a, d, b, clear, clear, clear, clear, clear,
                  clear, clear, clear);
    (void)state;
}

/* ---- Bad files ---- */

static void each_refusal_names_its_cause(void **state) {
    ase_writer out = begin_aseprite(1, 1, ASE_RGBA, 0);
    put_dot(&out, 0, 0, red);
    assert_contains(refusal(&out), "belongs to no layer");

    out = begin_aseprite(1, 1, ASE_RGBA, 0);
    put_plain_layers(&out, 1);
    put_cel(&out, (cel_chunk){.kind = ASE_LINKED});
    assert_contains(refusal(&out), "linked");

    out = begin_aseprite(1, 1, ASE_RGBA, 0);
    put_layer(&out, (layer_chunk){.blend = ASE_BLEND_COUNT});
    assert_contains(refusal(&out), "layer \"paint\" has the unknown blend mode 19");

    out = begin_aseprite(1, 1, ASE_RGBA, 0);
    for (int depth = 0; depth <= ASE_MAX_GROUP_DEPTH; depth++)
        put_layer(&out, (layer_chunk){.kind = ASE_GROUP, .depth = depth});
    assert_contains(refusal(&out), "64 deep");

    out = begin_aseprite(1, 1, ASE_RGBA, 0);
    put_tileset(&out, 1, 2, NULL);
    put_layer(&out, (layer_chunk){.flags = AS_VISIBLE, .kind = ASE_TILEMAP_LAYER});
    put_cel(&out, (cel_chunk){.kind = ASE_TILEMAP, 1, 1, &(uint32_t){1}});
    assert_contains(refusal(&out), "in another file");

    out = begin_aseprite(1, 1, ASE_RGBA, 0);
    put_plain_layers(&out, 1);
    put_cel(&out, (cel_chunk){.kind = ASE_COMPRESSED, 1, 1, &red});
    out.bytes.items[out.bytes.count - 1] ^= 1; /* in the stream's checksum */
    assert_contains(refusal(&out), "damaged");
    (void)state;
}

static void links_cannot_multiply_the_work_without_bound(void **state) {
    enum { WIDTH = 60000, HEIGHT = 4 };
    ase_writer out = begin_aseprite(1, HEIGHT, ASE_INDEXED, 0);
    put_plain_layers(&out, 1);
    put_cel(&out, (cel_chunk){.kind = ASE_COMPRESSED, WIDTH, HEIGHT, allocate(WIDTH, HEIGHT)});
    for (int frame = 0; frame < 200; frame++) {
        put_frame(&out, 1);
        put_cel(&out, (cel_chunk){.kind = ASE_LINKED});
    }
    assert_contains(refusal(&out), "too long to draw");
    (void)state;
}

static void a_file_cut_anywhere_is_refused(void **state) {
    buffer bytes = aseprite_with_everything(ASE_INDEXED, WITH_ISOLATED_GROUPS);
    tl_color *pixels;
    assert_null(render(&bytes, &pixels));
    while (bytes.count--)
        assert_contains(render(&bytes, &pixels), "cut short");
    (void)state;
}

/* ---- Through the compiler ---- */

static void a_tileset_and_a_layer_show_the_first_frame(void **state) {
    ase_writer out = begin_aseprite(2, 1, ASE_RGBA, 0);
    put_plain_layers(&out, 1);
    put_cel(&out, (cel_chunk){.width = 2, .height = 1, .data = (tl_color[]){red, green}});
    put_frame(&out, 1);
    put_dot(&out, 0, 0, blue);
    put_bytes("a/art", out.bytes.items, out.bytes.count);
    put_png("b/art", 2, 1, (const uint8_t *)(tl_color[]){red, green});
    put_text("a/map.tmx",
             "<map orientation='orthogonal' width='1' height='1' tilewidth='1' tileheight='1'>"
             "<tileset firstgid='1' name='art' tilewidth='1' tileheight='1'><image source='art'/>"
             "</tileset><imagelayer name='sky'><image source='art'/></imagelayer></map>");
    assert_int_equal(run("cp a/map.tmx b/ && tiledc a/map.tmx --dump-atlas a/pages && "
                         "tiledc b/map.tmx --dump-atlas b/pages && cmp a/pages/* b/pages/*")
                         .status,
                     0);
    (void)state;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cels_are_clipped_on_every_side),
        cmocka_unit_test(grey_has_a_value_and_an_alpha),
        cmocka_unit_test(the_transparent_index_is_a_colour_on_the_background),
        cmocka_unit_test(a_palette_holds_from_its_frame_on),
        cmocka_unit_test(each_blend_mode_mixes_two_opaque_colours),
        cmocka_unit_test(a_cel_has_its_own_opacity_and_that_of_its_layer),
        cmocka_unit_test(hidden_and_reference_layers_are_left_out),
        cmocka_unit_test(only_an_isolated_group_has_an_opacity),
        cmocka_unit_test(a_z_index_counts_empty_layers_and_wins_a_tie),
        cmocka_unit_test(tiles_are_flipped),
        cmocka_unit_test(each_refusal_names_its_cause),
        cmocka_unit_test(links_cannot_multiply_the_work_without_bound),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(a_tileset_and_a_layer_show_the_first_frame),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    release_memory();
    return failures;
}
