/* The backend's GLSL: one source, compiled for each variant that a draw needs.
 *
 * A variant begins with defines, which gl_shader_defines makes from the C enums. The preprocessor
 * leaves out each sampler that it does not use, since WebGL checks whatever texture the game left
 * for one. All colours are premultiplied unless they are called straight. */
#include "internal.h"

#include <stdio.h>

static const char gl_shader_defines[] =
    "#version %s\n"
    "precision highp float;\n"
    "precision highp sampler2D;\n"
    "#define TEXTURE %d\n"
    "#define TINT %d\n"
    "#define BOX_FILTER %d\n"
    "#define BACKDROP %d\n"
    "#define SRGB %d\n"
    "#define CLIPPED %d\n"
    "#define LIMITS %d\n"
    "const int ADD = %d, MULTIPLY = %d, OVERLAY = %d,"
    " DARKEN = %d, LIGHTEN = %d, COLOR_DODGE = %d,"
    " COLOR_BURN = %d, HARD_LIGHT = %d, SOFT_LIGHT = %d;\n"
    /* `noperspective` spares a software rasteriser a tenth of its time, but Mesa's gets it wrong in
     * a triangle that it has clipped. */
    "#if !CLIPPED && !defined(GL_ES)\n"
    "#define VARYING noperspective\n"
    "#else\n"
    "#define VARYING\n"
    "#endif\n";

/* The attributes are a tl_i_gl_vertex. Of the outputs only `source` differs between a quad's
 * corners, but none is `flat`, which is slow or hangs on Apple's WebGL. */
static const char gl_vertex_source[] =
    "layout(location = 0) in vec4 a_corner;\n"
    "layout(location = 1) in vec4 a_limits;\n"
    "layout(location = 2) in vec4 a_color;\n"
    /* From the screen's pixels to clip space: a scale, then a shift. */
    "uniform vec4 to_clip;\n"
    "VARYING out vec2 source;\n"
    "VARYING out vec4 limits, tint;\n"

    "void main() {\n"
    "  gl_Position = vec4(a_corner.xy * to_clip.xy + to_clip.zw, 0, 1);\n"
    "  source = a_corner.zw;\n"
    "  limits = a_limits;\n"
    "  tint = vec4(a_color.rgb, 1) * a_color.a;\n"
    "}\n";

static const char gl_fragment_source[] =
    "VARYING in vec2 source;\n"
    "VARYING in vec4 limits, tint;\n"
    "out vec4 result;\n"

    "#if TEXTURE\n"
    "uniform sampler2D image;\n"
    "vec4 texel(vec2 at) {\n"
    "  return texture(image, LIMITS == 1 ? clamp(at, limits.xy, limits.zw) : at);\n"
    "}\n"
    "#else\n"
    "#define texel(at) vec4(1)\n"
    "#endif\n"

    "vec3 straight(vec4 color) {\n"
    "  return clamp(color.rgb / max(color.a, 1e-6), 0., 1.);\n"
    "}\n"

    /* An sRGB target of OpenGL ES encodes what it gets, so it gets what encodes to our bytes. */
    "#if SRGB\n"
    "vec4 decode(vec4 color) {\n"
    "  vec3 c = straight(color);\n"
    "  c = mix(c / 12.92, pow((c + .055) / 1.055, vec3(2.4)), step(.04045, c));\n"
    "  return vec4(c, 1) * color.a;\n"
    "}\n"
    "vec4 encode(vec4 color) {\n"
    "  vec3 c = straight(color);\n"
    "  c = mix(c * 12.92, 1.055 * pow(c, vec3(1. / 2.4)) - .055, step(.0031308, c));\n"
    "  return vec4(c, 1) * color.a;\n"
    "}\n"
    "#else\n"
    "#define decode\n"
    "#define encode\n"
    "#endif\n"

    /* The separable modes of the W3C's "Compositing and Blending", which QPainter follows. As
     * there, `s` is the straight colour of the source and `b` that of the backdrop. */
    "#if BACKDROP\n"
    "uniform sampler2D backdrop;\n"
    "uniform int mode;\n"
    "vec3 hard_light(vec3 s, vec3 b) {\n"
    "  return mix(2. * s * b, 1. - 2. * (1. - s) * (1. - b), step(.5, s));\n"
    "}\n"
    "vec3 soft_light(vec3 s, vec3 b) {\n"
    "  vec3 lit = mix(((16. * b - 12.) * b + 4.) * b, sqrt(b), step(.25, b));\n"
    "  return b + (2. * s - 1.) * mix(b - b * b, lit - b, step(.5, s));\n"
    "}\n"
    "vec3 mingle(vec3 s, vec3 b) {\n"
    "  return mode == MULTIPLY ? s * b\n"
    "  : mode == OVERLAY ? hard_light(b, s)\n"
    "  : mode == DARKEN ? min(s, b)\n"
    "  : mode == LIGHTEN ? max(s, b)\n"
    "  : mode == COLOR_DODGE ? min(b / max(1. - s, 1e-4), 1.)\n"
    "  : mode == COLOR_BURN ? 1. - min((1. - b) / max(s, 1e-4), 1.)\n"
    "  : mode == HARD_LIGHT ? hard_light(s, b)\n"
    "  : mode == SOFT_LIGHT ? soft_light(s, b)\n"
    "  : abs(s - b);\n" /* difference */
    "}\n"
    "vec4 blend(vec4 over, vec4 under) {\n"
    /* QPainter's addition saturates before opacity applies. */
    "  if (mode == ADD) return mix(under, min(under + over / tint.a, 1.), tint.a);\n"
    "  vec4 both = vec4(mingle(straight(over), straight(under)), 1);\n"
    "  return over * (1. - under.a) + under * (1. - over.a) + both * over.a * under.a;\n"
    "}\n"
    "#endif\n"

    "void main() {\n"
    /* A sample in the middle of each quarter of the pixel. */
    "#if BOX_FILTER\n"
    "  vec2 x = dFdx(source) / 4., y = dFdy(source) / 4.;\n"
    "  vec4 color = (texel(source - x - y) + texel(source + x - y)\n"
    "    + texel(source - x + y) + texel(source + x + y)) / 4.;\n"
    "#else\n"
    "  vec4 color = texel(source);\n"
    "#endif\n"
    "  if (TINT == 1) color *= tint;\n"
    "#if BACKDROP\n"
    "  if (color.a == 0.) discard;\n"
    "  color = blend(color, encode(texelFetch(backdrop, ivec2(gl_FragCoord), 0)));\n"
    "#endif\n"
    "  result = decode(color);\n"
    "}\n";

typedef char tl_i_shader_log[sizeof((tl_error *)0)->message];

/* On failure, fills `log` and attaches nothing. */
static bool attach_shader(tl_gl *gl, unsigned program, unsigned stage, const char *defines,
                          tl_i_shader_log log) {
    const tl_i_gl_functions *call = &gl->call;
    const char *const parts[] = {defines, stage == TL_GL_VERTEX_SHADER ? gl_vertex_source
                                                                       : gl_fragment_source};
    const unsigned shader = call->CreateShader(stage);
    int compiled = 0;
    call->ShaderSource(shader, 2, parts, NULL);
    call->CompileShader(shader);
    call->GetShaderiv(shader, TL_GL_COMPILE_STATUS, &compiled);
    if (compiled)
        call->AttachShader(program, shader);
    else
        call->GetShaderInfoLog(shader, sizeof(tl_i_shader_log), NULL, log);
    call->DeleteShader(shader);
    return compiled != 0;
}

static bool link_variant(tl_gl *gl, unsigned program, uint32_t features) {
    char defines[sizeof gl_shader_defines + sizeof "330 core"];
    (void)snprintf(defines, sizeof defines, gl_shader_defines, gl->embedded ? "300 es" : "330 core",
                   (features & TL_I_SHADE_TEXTURE) != 0, (features & TL_I_SHADE_TINT) != 0,
                   (features & TL_I_SHADE_BOX_FILTER) != 0, (features & TL_I_SHADE_BACKDROP) != 0,
                   (features & TL_I_SHADE_SRGB) != 0, (features & TL_I_SHADE_CLIPPED) != 0,
                   (features & TL_I_SHADE_LIMITS) != 0, TL_BLEND_ADD, TL_BLEND_MULTIPLY,
                   TL_BLEND_OVERLAY, TL_BLEND_DARKEN, TL_BLEND_LIGHTEN, TL_BLEND_COLOR_DODGE,
                   TL_BLEND_COLOR_BURN, TL_BLEND_HARD_LIGHT, TL_BLEND_SOFT_LIGHT);
    tl_i_shader_log log;
    log[0] = '\0';
    if (attach_shader(gl, program, TL_GL_VERTEX_SHADER, defines, log) &&
        attach_shader(gl, program, TL_GL_FRAGMENT_SHADER, defines, log)) {
        int linked = 0;
        gl->call.LinkProgram(program);
        gl->call.GetProgramiv(program, TL_GL_LINK_STATUS, &linked);
        if (linked)
            return true;
        gl->call.GetProgramInfoLog(program, sizeof log, NULL, log);
    }
    return tl_i_fail(&gl->shader_error, TL_ERROR_GL, "a shader did not compile", log);
}

static void make_program(tl_gl *gl, tl_i_program *program, uint32_t features) {

    const tl_i_gl_functions *call = &gl->call;
    const unsigned name = program->name = call->CreateProgram();
    program->failed = !link_variant(gl, name, features);
    if (program->failed)
        return;
    call->UseProgram(name);
    /* A sampler begins on unit 0, which is TL_I_SOURCE_UNIT. */
    call->Uniform1i(call->GetUniformLocation(name, "backdrop"), TL_I_BACKDROP_UNIT);
    program->to_clip = call->GetUniformLocation(name, "to_clip");
    program->blend_mode = call->GetUniformLocation(name, "mode");
}

bool tl_i_gl_use_program(tl_gl *gl, uint32_t features, tl_blend blend) {
    TL_I_ASSERT(features < TL_I_FEATURE_SETS);
    tl_i_program *program = &gl->objects.programs[features];
    if (!program->name && !program->failed)
        make_program(gl, program, features);
    if (program->failed)
        return tl_i_gl_fail(gl, TL_ERROR_GL, gl->shader_error.message, NULL);
    const float across = 2 / (float)gl->view->width, down = -2 / (float)gl->view->height;
    const float to_clip[] = {across, down, -1 - across * (float)TL_I_NUDGE,
                             1 - down * (float)TL_I_NUDGE};

    gl->call.UseProgram(program->name);
    gl->call.Uniform4fv(program->to_clip, 1, to_clip);
    gl->call.Uniform1i(program->blend_mode, (int)blend);
    return true;
}
