/* The backend inside a game that does its own GL. */
#include "support/gl_calls.h"
#include "support/scenery.h"

#include <string.h>

enum { SIDE = 64 };

static const tl_view VIEW = {.x = 60, .y = 60, .width = SIDE, .height = SIDE};

/* Takes every road: a background, flattened and animated cells, quads, and a copy of the target. */
static tl_level *compile_busy_map(bool translucent, const char *mode) {
    const char *animation =
        "<tile id='9'><animation><frame tileid='12' duration='5'/></animation></tile>";
    return compile_text(map_around(
        ORTHOGONAL " backgroundcolor='#336699'", 16, 16, 8,
        text("%s%s%s<objectgroup mode='%s'><object gid='14' x='40' y='70' width='32' "
             "height='32'/></objectgroup>",
             noise_tileset(&(noise_sheet){"tiles", 1, 8, 8, 4, 4, translucent, animation, 1}),
             scatter_layer(&(scatter){{0, 0, 16, 16}, 0.8, 1, 16, true, .seed = 1}),
             scatter_layer(&(scatter){{0, 0, 16, 16}, 0.8, 9, 8, true, .seed = 2}), mode)));
}

static const GLenum SWITCHES[] = {
    GL_CULL_FACE, GL_DEPTH_TEST,         GL_STENCIL_TEST,    GL_SCISSOR_TEST,
    GL_DITHER,    GL_RASTERIZER_DISCARD, GL_SAMPLE_COVERAGE, GL_SAMPLE_ALPHA_TO_COVERAGE};
static const GLenum DESKTOP_SWITCHES[] = {
    GL_FRAMEBUFFER_SRGB, GL_COLOR_LOGIC_OP, GL_POLYGON_SMOOTH, GL_PRIMITIVE_RESTART,
    GL_SAMPLE_MASK,      GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE7};
static const GLenum UNPACKING[] = {GL_UNPACK_ROW_LENGTH,   GL_UNPACK_SKIP_ROWS,
                                   GL_UNPACK_SKIP_PIXELS,  GL_UNPACK_SKIP_IMAGES,
                                   GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_ALIGNMENT};

#define COUNT(array) (sizeof(array) / sizeof *(array))

static GLint integer(GLenum name) {
    GLint values[4] = {0};
    GL(GetIntegerv)(name, values);
    return values[0];
}

static void spoil_rasterizing(void) {
    for (size_t i = 0; i < COUNT(SWITCHES); i++)
        GL(Enable)(SWITCHES[i]);
    GL(CullFace)(GL_FRONT_AND_BACK);
    GL(DepthFunc)(GL_NEVER);
    GL(StencilFunc)(GL_NEVER, 0, 0);
    GL(Scissor)(1, 1, 2, 2);
    GL(SampleCoverage)(0.3F, GL_FALSE);
    GL(ColorMask)(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    GL(BlendEquationSeparate)(GL_MIN, GL_FUNC_REVERSE_SUBTRACT);
    GL(BlendFuncSeparate)(GL_ZERO, GL_DST_ALPHA, GL_SRC_ALPHA, GL_ONE);
    GL(Disable)(GL_BLEND);
    GL(Viewport)(3, 3, 5, 5);
    if (current_api() == EMBEDDED_GL)
        return;
    for (size_t i = 0; i < COUNT(DESKTOP_SWITCHES); i++)
        GL(Enable)(DESKTOP_SWITCHES[i]);
    GL(LogicOp)(GL_INVERT);
    GL(PrimitiveRestartIndex)(2);
    GL(SampleMaski)(0, 1);
    GL(PolygonMode)(GL_FRONT_AND_BACK, GL_LINE);
    GL(PixelStorei)(GL_UNPACK_SWAP_BYTES, 1);
}

/* Gives a vertex array, which a draw must leave as it is. */
static GLuint spoil_bindings(void) {
    GLuint buffer = 0, sampler = 0, array = 0;
    for (size_t i = 0; i < COUNT(UNPACKING); i++)
        GL(PixelStorei)(UNPACKING[i], 8);
    GL(GenVertexArrays)(1, &array);
    GL(BindVertexArray)(array);
    GL(GenBuffers)(1, &buffer);
    GL(BindBuffer)(GL_PIXEL_UNPACK_BUFFER, buffer);
    GL(BindBuffer)(GL_ARRAY_BUFFER, buffer);
    GL(GenSamplers)(1, &sampler);
    GL(SamplerParameteri)(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    GL(SamplerParameteri)(sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    for (GLuint unit = 0; unit < 16; unit++) {
        GL(ActiveTexture)(GL_TEXTURE0 + unit);
        GLuint textures[2];
        GL(GenTextures)(2, textures);
        GL(BindTexture)(GL_TEXTURE_2D, textures[0]);
        GL(BindTexture)(GL_TEXTURE_2D_ARRAY, textures[1]);
        GL(BindSampler)(unit, sampler);
    }
    GL(ReadBuffer)(GL_NONE);
    GL(BindFramebuffer)(GL_READ_FRAMEBUFFER, 0);
    return array;
}

static void assert_documented_state(GLuint array) {
    for (size_t i = 0; i < COUNT(SWITCHES); i++)
        assert_false(GL(IsEnabled)(SWITCHES[i]));
    for (size_t i = 0; current_api() == DESKTOP_GL && i < COUNT(DESKTOP_SWITCHES); i++)
        assert_false(GL(IsEnabled)(DESKTOP_SWITCHES[i]));
    assert_true(GL(IsEnabled)(GL_BLEND));
    assert_int_equal(integer(GL_BLEND_SRC_RGB), GL_ONE);
    assert_int_equal(integer(GL_BLEND_DST_RGB), GL_ONE_MINUS_SRC_ALPHA);
    assert_int_equal(integer(GL_CURRENT_PROGRAM), 0);
    assert_int_equal(integer(GL_VERTEX_ARRAY_BINDING), 0);
    assert_int_equal(integer(GL_ARRAY_BUFFER_BINDING), 0);
    assert_int_equal(integer(GL_ACTIVE_TEXTURE), GL_TEXTURE0);
    assert_int_equal(integer(GL_READ_FRAMEBUFFER_BINDING), 0);
    GL(BindFramebuffer)(GL_READ_FRAMEBUFFER, (GLuint)integer(GL_DRAW_FRAMEBUFFER_BINDING));
    assert_int_equal(integer(GL_READ_BUFFER), GL_NONE);
    GL(ActiveTexture)(GL_TEXTURE2);
    assert_int_not_equal(integer(GL_SAMPLER_BINDING), 0);
    GL(BindVertexArray)(array);
    assert_int_equal(integer(GL_ELEMENT_ARRAY_BUFFER_BINDING), 0);
}

/* Every piece of state that a draw might touch, as numbers that can be compared. */
typedef struct snapshot {
    size_t count;
    struct {
        GLenum name;
        GLint values[4];
    } rows[128];
} snapshot;

static void record(snapshot *shot, const GLenum *names, size_t count) {
    for (size_t i = 0; i < count; i++, shot->count++) {
        assert_true(shot->count < COUNT(shot->rows));
        shot->rows[shot->count].name = names[i];
        GL(GetIntegerv)(names[i], shot->rows[shot->count].values);
    }
}

static snapshot take_snapshot(void) {
    static const GLenum general[] = {GL_BLEND,
                                     GL_BLEND_SRC_RGB,
                                     GL_BLEND_DST_RGB,
                                     GL_BLEND_SRC_ALPHA,
                                     GL_BLEND_DST_ALPHA,
                                     GL_BLEND_EQUATION_RGB,
                                     GL_BLEND_EQUATION_ALPHA,
                                     GL_VIEWPORT,
                                     GL_SCISSOR_BOX,
                                     GL_COLOR_WRITEMASK,
                                     GL_CURRENT_PROGRAM,
                                     GL_VERTEX_ARRAY_BINDING,
                                     GL_ARRAY_BUFFER_BINDING,
                                     GL_ELEMENT_ARRAY_BUFFER_BINDING,
                                     GL_PIXEL_UNPACK_BUFFER_BINDING,
                                     GL_ACTIVE_TEXTURE,
                                     GL_DRAW_FRAMEBUFFER_BINDING,
                                     GL_READ_FRAMEBUFFER_BINDING,
                                     GL_COLOR_CLEAR_VALUE};
    static const GLenum desktop[] = {GL_POLYGON_MODE, GL_MULTISAMPLE, GL_UNPACK_SWAP_BYTES};
    static const GLenum per_unit[] = {GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_2D_ARRAY,
                                      GL_SAMPLER_BINDING};
    snapshot shot = {0};
    record(&shot, general, COUNT(general));
    record(&shot, SWITCHES, COUNT(SWITCHES));
    record(&shot, UNPACKING, COUNT(UNPACKING));
    if (current_api() == DESKTOP_GL) {
        record(&shot, desktop, COUNT(desktop));
        record(&shot, DESKTOP_SWITCHES, COUNT(DESKTOP_SWITCHES));
    }
    const GLenum active = (GLenum)integer(GL_ACTIVE_TEXTURE);
    for (GLuint unit = 0; unit < 16; unit++) {
        GL(ActiveTexture)(GL_TEXTURE0 + unit);
        record(&shot, per_unit, COUNT(per_unit));
    }
    GL(ActiveTexture)(active);
    return shot;
}

static void assert_state_is(const snapshot *wanted) {
    const snapshot got = take_snapshot();
    for (size_t i = 0; i < got.count; i++)
        if (memcmp(got.rows[i].values, wanted->rows[i].values, sizeof got.rows[i].values) != 0)
            fail_msg("state %#x, in row %zu, went from %d to %d", got.rows[i].name, i,
                     wanted->rows[i].values[0], got.rows[i].values[0]);
}

static GLuint use_a_program(void) {
    const char *version = current_api() == DESKTOP_GL ? "#version 330\n" : "#version 300 es\n";
    const char *sources[] = {version, "void main() {}"};
    const GLuint program = GL(CreateProgram)();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = GL(CreateShader)(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        GL(ShaderSource)(shader, 2, sources, NULL);
        GL(CompileShader)(shader);
        GL(AttachShader)(program, shader);
    }
    GL(LinkProgram)(program);
    GL(UseProgram)(program);
    assert_int_equal(integer(GL_CURRENT_PROGRAM), program);
    return program;
}

static void no_state_of_the_game_matters(bool no_restore) {
    tl_gl *gl = tl_gl_create_with(&(tl_gl_desc){.loader = load_gl, .no_restore = no_restore}, NULL);
    tl_level *level = compile_busy_map(true, "overlay");
    for (int i = 0; i < 4; i++) {
        tl_view view = VIEW;
        view.linear = i == 1;
        view.zoom = 1 + view.linear;
        const picture wanted = render_with(gl, level, &view);
        if (i < 3)
            tl_gl_release(gl, level);
        begin_picture_as(SIDE, SIDE, GL_RGBA8, i == 2 ? 4 : 0);
        spoil_rasterizing();
        use_a_program();
        const GLuint array = spoil_bindings();
        const snapshot before = take_snapshot();
        assert_true(tl_gl_draw(gl, level, &view));
        if (no_restore)
            assert_documented_state(array);
        else
            assert_state_is(&before);
        const picture got = end_picture();
        assert_int_equal(count_differences(&got, &wanted, i == 2), 0);
    }
    tl_gl_destroy(gl);
    tl_close(level);
}

static void a_draw_restores_any_state(void **state) {
    (void)state;
    no_state_of_the_game_matters(false);
}

static void without_restoring_a_draw_leaves_the_documented_state(void **state) {
    (void)state;
    no_state_of_the_game_matters(true);
}

static void every_call_restores(void **state) {
    (void)state;
    lose_gl(); /* for the state that a context begins with */
    tl_gl *gl = tl_gl_create(load_gl, NULL);
    tl_level *level = compile_busy_map(true, "overlay");
    begin_picture(SIDE, SIDE);
    for (int spoiled = 0; spoiled < 2; spoiled++) {
        if (spoiled) {
            spoil_rasterizing();
            spoil_bindings();
        }
        const snapshot before = take_snapshot();
        assert_true(tl_gl_preload(gl, level));
        assert_state_is(&before);
        tl_gl_release(gl, level);
        assert_true(tl_gl_begin_bands(gl, level, &VIEW) && tl_gl_draw_band(gl, 60));
        assert_state_is(&before);
        assert_true(
            tl_gl_draw_sprites(gl, level, &VIEW, &(tl_sprite){.gid = 1, .x = 60, .y = 60}, 1));
        assert_true(tl_gl_draw(gl, level, &VIEW));
        tl_gl_release(gl, level);
        assert_state_is(&before);
    }
    end_picture();
    tl_gl_destroy(gl);
    tl_close(level);
}

static void a_deleted_program_is_not_restored(void **state) {
    tl_level *level = compile_busy_map(false, "normal");
    begin_picture(SIDE, SIDE);
    GL(DeleteProgram)(use_a_program());
    assert_true(tl_gl_draw(*state, level, &VIEW));
    assert_int_equal(integer(GL_CURRENT_PROGRAM), 0);
    end_picture();
    tl_close(level);
}

static tl_gl_proc *load_gl_proc(const char *name) {
    return (tl_gl_proc *)load_gl(name);
}

static bool rect_holds(tl_rect box, int margin, int x, int y) {
    return x >= box.x - margin && x < box.x + box.width + margin && y >= box.y - margin &&
           y < box.y + box.height + margin;
}

static void a_draw_can_keep_to_the_scissor(void **state) {
    static const tl_rect box = {9, 20, 30, 17};
    tl_level *level = compile_busy_map(true, "overlay");
    const picture wanted = render_with(*state, level, &VIEW);
    for (int i = 0; i < 3; i++) {
        const tl_gl_desc desc = {
            .proc_loader = load_gl_proc, .keep_scissor = true, .no_restore = i == 1};
        tl_gl *gl = tl_gl_create_with(&desc, NULL);
        begin_picture_as(SIDE, SIDE, GL_RGBA8, i == 2 ? 4 : 0);
        GL(Enable)(GL_SCISSOR_TEST);
        GL(Scissor)(box.x, box.y, box.width, box.height);
        assert_true(tl_gl_draw(gl, level, &VIEW));
        assert_true(GL(IsEnabled)(GL_SCISSOR_TEST));
        const picture got = end_picture();
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++) {
                /* With samples, llvmpipe's scissor lets through a part of the pixels next to it. */
                const int spill = i == 2;
                if (rect_holds(box, 0, x, SIDE - 1 - y))
                    assert_true(color_distance(pixel_at(&got, x, y), pixel_at(&wanted, x, y)) <= 2);
                else if (!rect_holds(box, spill, x, SIDE - 1 - y))
                    assert_int_equal(pixel_at(&got, x, y).a, 0);
            }
        tl_gl_destroy(gl);
    }
    tl_close(level);
}

static void either_kind_of_loader_serves(void **state) {
    tl_level *level = compile_busy_map(false, "normal");
    tl_gl *gl = tl_gl_create(load_gl_proc, NULL);
    const picture wanted = render_with(*state, level, &VIEW), got = render_with(gl, level, &VIEW);
    assert_int_equal(count_differences(&got, &wanted, 2), 0);
    tl_gl_destroy(gl);
    tl_close(level);
}

static picture draw_into(tl_gl *gl, const tl_level *level, GLenum format, int samples) {
    begin_picture_as(SIDE, SIDE, format, samples);
    if (current_api() == DESKTOP_GL)
        GL(Enable)(GL_FRAMEBUFFER_SRGB);
    assert_true(tl_gl_draw(gl, level, &VIEW));
    return end_picture();
}

/* Narrow formats lose up to a step under the blended object, and another with it. */
static void any_kind_of_target(void **state) {
    static const struct {
        GLenum format;
        int samples, slack;
    } targets[] = {{GL_SRGB8_ALPHA8, 0, 2}, {GL_SRGB8_ALPHA8, 4, 2}, {GL_RGB8, 0, 1},
                   {GL_RGB8, 4, 1},         {GL_RGB10_A2, 0, 1},     {GL_RGB565, 0, 2 * 8},
                   {GL_RGBA4, 0, 2 * 17}};
    tl_level *level = compile_busy_map(false, "multiply");
    const picture wanted = render_with(*state, level, &VIEW);
    for (size_t i = 0; i < COUNT(targets); i++) {
        const picture got = draw_into(*state, level, targets[i].format, targets[i].samples);
        if (count_differences(&got, &wanted, targets[i].slack))
            fail_msg("format %#x with %d samples", targets[i].format, targets[i].samples);
    }
    if (current_api() == DESKTOP_GL) { /* OpenGL ES 3.0 cannot draw into floats */
        const picture got = draw_into(*state, level, GL_RGBA16F, 4);
        assert_int_equal(count_differences(&got, &wanted, 1), 0);
    }
    tl_close(level);
}

static void both_paths_agree_on_an_srgb_target(void **state) {
    tl_level *level = compile_busy_map(true, "normal");
    const picture got = draw_into(*state, level, GL_SRGB8_ALPHA8, 0);
    const picture wanted = draw_into(quads_backend(), level, GL_SRGB8_ALPHA8, 0);
    assert_int_equal(count_differences(&got, &wanted, 2), 0);
    tl_close(level);
}

static void the_windows_own_framebuffer(void **state) {
    tl_level *level = compile_busy_map(false, "multiply");
    const picture wanted = render_with(*state, level, &VIEW);
    static tl_color got[SIDE][SIDE];
    GL(BindFramebuffer)(GL_FRAMEBUFFER, 0);
    assert_true(tl_gl_draw(*state, level, &VIEW));
    GL(ReadPixels)(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, got);
    assert_int_equal(GL(GetError)(), GL_NO_ERROR);
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_true(color_distance(got[SIDE - 1 - i / SIDE][i % SIDE], wanted.pixels[i]) <= 1);
    tl_close(level);
}

/* ---- Drivers that fall short ---- */

static const char *replaced, *claimed_version;
static void *replacement;

static void *load_with_one_replaced(const char *name) {
    return strcmp(name, replaced) ? load_gl(name) : replacement;
}

static tl_gl *create_with(const char *name, void *function, tl_error *error) {
    replaced = name;
    replacement = function;
    return tl_gl_create(load_with_one_replaced, error);
}

static const char *claim_version(GLenum name) {
    (void)name;
    return claimed_version;
}

static void an_unfit_context_is_refused(void **state) {
    (void)state;
    static const char *const versions[] = {"2.1 Mesa", "3.2.0", "OpenGL ES 2.0 (WebGL 1.0)",
                                           "OpenGL ES-CM 1.1", NULL};
    tl_error error;
    for (size_t i = 0; i < COUNT(versions); i++) {
        claimed_version = versions[i];
        assert_null(create_with("glGetString", (void *)claim_version, &error));
        assert_int_equal(error.status, TL_ERROR_GL);
        assert_contains(error.message, versions[i] ? versions[i] : "no OpenGL context");
    }
    assert_null(create_with("glBindSampler", NULL, &error));
    assert_contains(error.message, "glBindSampler");
    assert_null(tl_gl_create(NULL, &error));
    assert_int_equal(error.status, TL_ERROR_ARGUMENT);
    tl_gl *gl = create_with("glPolygonMode", NULL, NULL);
    assert_int_equal(gl != NULL, current_api() == EMBEDDED_GL);
    tl_gl_destroy(gl);
}

static void compile_nothing(GLuint shader) {
    (void)shader;
}

static void assert_draw_fails(tl_gl *gl, const tl_level *level, const char *message) {
    begin_picture(SIDE, SIDE);
    assert_false(tl_gl_draw(gl, level, &VIEW));
    assert_contains(tl_gl_error(gl)->message, message);
    end_picture();
    tl_gl_destroy(gl);
}

static int compilations;

static void give_a_bad_source(GLuint shader, GLsizei count, const GLchar *const *parts,
                              const GLint *lengths) {
    assert_int_equal(count, 2);
    const GLchar *const spoiled[] = {parts[0], "void main() { no_such_name; }"};
    GL(ShaderSource)(shader, count, spoiled, lengths);
    compilations++;
}

static void a_failed_shader_gives_its_log_and_is_not_tried_again(void **state) {
    (void)state;
    tl_level *level = compile_busy_map(false, "normal");
    tl_gl *gl = create_with("glShaderSource", (void *)give_a_bad_source, NULL);
    begin_picture(SIDE, SIDE);
    for (int frame = 0; frame < 3; frame++) {
        compilations = 0;
        assert_false(tl_gl_draw(gl, NULL, &VIEW));
        assert_false(tl_gl_draw(gl, level, &VIEW));
        assert_contains(tl_gl_error(gl)->message, "no_such_name");
        assert_int_equal(compilations > 0, frame == 0);
    }
    end_picture();
    tl_gl_destroy(gl);
    tl_close(level);
}

static int queries;

static void count_query(GLenum name, GLint *value) {
    GL(GetIntegerv)(name, value);
    queries++;
}

/* Each object overlaps the last, and so takes a copy of the target of its own. */
static int queries_for_copies(int count) {
    const char *objects = "";
    for (int i = 0; i < count; i++)
        objects = text("%s<object gid='1' x='%d' y='60'/>", objects, 40 + i);
    tl_level *level = compile_text(map_around(
        ORTHOGONAL, 16, 16, 8,
        text("%s<objectgroup mode='multiply'>%s</objectgroup>",
             noise_tileset(&(noise_sheet){"tiles", 1, 8, 8, 4, 4, true, NULL, 1}), objects)));
    tl_gl *gl = create_with("glGetIntegerv", (void *)count_query, NULL);
    queries = 0;
    render_with(gl, level, &VIEW);
    assert_int_equal(tl_gl_get_stats(gl).draw_calls, count);
    tl_gl_destroy(gl);
    tl_close(level);
    return queries;
}

static void more_copies_of_the_target_ask_gl_no_more(void **state) {
    (void)state;
    assert_int_equal(queries_for_copies(20), queries_for_copies(1));
}

static void failures_say_why(void **state) {
    (void)state;
    tl_level *level = compile_busy_map(false, "normal");
    assert_draw_fails(create_with("glCompileShader", (void *)compile_nothing, NULL), level,
                      "shader");

    assert_draw_fails(tl_gl_create(load_gl, NULL), NULL, "no level");
    assert_draw_fails(NULL, level, "");
    assert_false(tl_gl_draw_band(NULL, 0));
    assert_false(tl_gl_restore(NULL, NULL));
    tl_gl_release(NULL, level);
    tl_gl_abandon(NULL);
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_draw_restores_any_state),
        cmocka_unit_test(every_call_restores),
        cmocka_unit_test(without_restoring_a_draw_leaves_the_documented_state),
        cmocka_unit_test(a_deleted_program_is_not_restored),
        cmocka_unit_test(a_draw_can_keep_to_the_scissor),
        cmocka_unit_test(either_kind_of_loader_serves),

        cmocka_unit_test(any_kind_of_target),
        cmocka_unit_test(both_paths_agree_on_an_srgb_target),
        cmocka_unit_test(the_windows_own_framebuffer),
        cmocka_unit_test(an_unfit_context_is_refused),
        cmocka_unit_test(a_failed_shader_gives_its_log_and_is_not_tried_again),
        cmocka_unit_test(more_copies_of_the_target_ask_gl_no_more),
        cmocka_unit_test(failures_say_why)};
    return run_gl_tests(tests);
}
