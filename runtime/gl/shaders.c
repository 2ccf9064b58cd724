/* One source, compiled for each set of features that a draw needs. */
#include "internal.h"

#include <stdio.h>

/* `u` is tl_i_uniforms. */
static const char gl_vertex_source[] =
    "layout(location=0) in vec2 position;"
    "layout(location=1) in vec4 source;"
    "layout(location=2) in vec4 color;"
    "layout(location=3) in float page;"
    "out vec2 at; flat out vec4 sprite, tint; flat out float slot;"
    "void main() {"
    "gl_Position = vec4((position - u[0].w) * u[0].xy + vec2(-1, 1), 0, 1);"
    "at = source.xy;"
    "float inset = LINEAR ? 0. : .5;"
    "sprite = vec4(min(at, source.zw) + inset, max(at, source.zw) - inset);"
    "tint = vec4(color.rgb * color.a, color.a);"
    "slot = page;"
    "}";

/* GLSL can index samplers only by constants. */
static const char gl_texel_source[] =
    "in vec2 at; flat in vec4 sprite, tint; flat in float slot; out vec4 result;"
    "uniform sampler2D pages[SLOTS > 0 ? SLOTS : 1], backdrop;"
    "vec4 fetch(sampler2D page, vec2 p) {"
    "return LINEAR ? textureLod(page, p / vec2(textureSize(page, 0)), 0.)"
    ": texelFetch(page, ivec2(p), 0);"
    "}\n"
    "#define TRY(n) if (SLOTS > n && s == n) return fetch(pages[SLOTS > n ? n : 0], p);\n"
    "vec4 texel(int s, vec2 p) {"
    "TRY(1) TRY(2) TRY(3) TRY(4) TRY(5) TRY(6) TRY(7)"
    "return SLOTS > 0 ? fetch(pages[0], p) : vec4(1);"
    "}";

/* Gutters are not enough for a tile of a pixel or two, or under multisampling, where `at` can stray
 * far outside the sprite. Filtering has no ties to settle, so it takes the nudge back. */
static const char gl_quad_source[] =
    "vec4 shade() {"
    "vec2 p = LINEAR ? at - (dFdx(at) - dFdy(at)) * u[0].w : at;"
    "return texel(int(slot), clamp(p, sprite.xy, sprite.zw)) * tint;"
    "}";

/* windows.h describes the entries. */
static const char gl_cells_source[] =
    "uniform usampler2DArray cells; uniform usampler2D frames;"
    "vec4 shade() {"
    "vec2 p = u[1].xy * gl_FragCoord.x + u[1].zw * gl_FragCoord.y + u[2].xy, size = u[2].zw,"
    "whole = floor(p), cell = clamp(whole, u[3].xy, u[3].zw - 1.), place = cell + u[4].xy;"
    "ivec3 plane = ivec3(place - u[4].zw * step(u[4].zw, place), 0);"
    "p -= whole;"
    "p = LINEAR ? clamp(p - (u[1].xy - u[1].zw) * u[0].w, 0., 1.) * size : floor(p * size) + .5;"
    "uint entry = cell == whole ? ~0u : 0u, inside = entry;"
    "vec4 sum = vec4(0);"
    "do {"
    "entry = texelFetch(cells, plane, 0).r & inside;"
    "uint art = entry & 0x7FFFFFFu;"
    "if (FRAMES && (entry & 0x8000000u) != 0u) art = texelFetch(frames, ivec2(art, 0), 0).r;"
    "vec2 q = mix(p, size - p, bvec2(entry & 0x80000000u, entry & 0x40000000u));"
    "q = ((entry & 0x20000000u) != 0u ? q.yx : q) + vec2(ivec2(art, art >> 12) & 4095);"
    "sum += texel(int(art >> 24), q) * tint * (art != 0u ? 1. - sum.a : 0.);"
    "plane.z++;"
    "} while ((entry & 0x10000000u) != 0u && plane.z < 8);"
    "return sum;"
    "}";

/* The separable modes of the W3C's Compositing and Blending, which QPainter follows, by tl_blend.
 * QPainter's addition saturates before opacity applies. */
static const char gl_blend_source[] =
    "vec3 hard(vec3 s, vec3 d) {"
    "return mix(2. * s * d, 1. - 2. * (1. - s) * (1. - d), step(.5, s));"
    "}"
    "vec3 soft(vec3 s, vec3 d) {"
    "vec3 lit = mix(((16. * d - 12.) * d + 4.) * d, sqrt(d), step(.25, d));"
    "return d + (2. * s - 1.) * mix(d - d * d, lit - d, step(.5, s));"
    "}"
    "vec3 straight(vec4 c) { return clamp(c.rgb / max(c.a, 1e-6), 0., 1.); }"
    "vec4 blend(vec4 over, vec4 under) {"
    "int m = int(u[0].z);"
    "if (m == 1) return mix(under, min(under + over / max(tint.a, 1e-6), 1.), tint.a);"
    "vec3 s = straight(over), d = straight(under),"
    "b = m == 2 ? s * d : m == 4 ? hard(d, s) : m == 5 ? min(s, d) : m == 6 ? max(s, d)"
    ": m == 7 ? min(d / max(1. - s, 1e-4), 1.) : m == 8 ? 1. - min((1. - d) / max(s, 1e-4), 1.)"
    ": m == 9 ? hard(s, d) : m == 10 ? soft(s, d) : abs(s - d);"
    "return over * (1. - under.a) + under * (1. - over.a) + over.a * under.a * vec4(b, 1);"
    "}";

/* An sRGB target of OpenGL ES encodes what it is given, so it is given what encodes to our bytes.
 */
static const char gl_main_source[] =
    "vec4 encode(vec4 c) {"
    "vec3 s = straight(c);"
    "return c.a * vec4(mix(s * 12.92, 1.055 * pow(s, vec3(1. / 2.4)) - .055, step(.0031308, s)), "
    "1);"
    "}"
    "vec4 decode(vec4 c) {"
    "vec3 s = straight(c);"
    "return c.a * vec4(mix(s / 12.92, pow((s + .055) / 1.055, vec3(2.4)), step(.04045, s)), 1);"
    "}"
    "void main() {"
    "result = shade();"
    "if (BACKDROP) {"
    "if (result.a == 0.) discard;"
    "vec4 under = texelFetch(backdrop, ivec2(gl_FragCoord.xy), 0);"
    "result = blend(result, SRGB ? encode(under) : under);"
    "}"
    "if (SRGB) result = decode(result);"
    "}";

static void attach_shader(tl_gl *gl, unsigned program, unsigned stage, const char *const *parts,
                          int count) {
    const unsigned shader = gl->call.CreateShader(stage);
    gl->call.ShaderSource(shader, count, parts, NULL);
    gl->call.CompileShader(shader);
    gl->call.AttachShader(program, shader);
    gl->call.DeleteShader(shader);
}

static int slots_of_variant(uint32_t features) {
    return (1 << (features & TL_I_SHADE_SLOTS)) / 2;
}

static unsigned link_variant(tl_gl *gl, uint32_t features) {
    char text[400];
    snprintf(text, sizeof text,
             "#version %s\n#define SLOTS %d\nconst bool LINEAR = %u > 0, BACKDROP = %u > 0,"
             "SRGB = %u > 0, FRAMES = %u > 0; uniform vec4 u[5];",
             gl->embedded ? "300 es\nprecision highp float; precision highp int;"
                            "precision highp sampler2D; precision highp usampler2D;"
                            "precision highp usampler2DArray;"
                          : "330 core",
             slots_of_variant(features), features & TL_I_SHADE_LINEAR,
             features & TL_I_SHADE_BACKDROP, features & TL_I_SHADE_SRGB,
             features & TL_I_SHADE_FRAMES);
    const char *const vertex[] = {text, gl_vertex_source};
    const char *const fragment[] = {text, gl_texel_source,
                                    features & TL_I_SHADE_CELLS ? gl_cells_source : gl_quad_source,
                                    gl_blend_source, gl_main_source};
    const unsigned program = gl->call.CreateProgram();
    attach_shader(gl, program, TL_GL_VERTEX_SHADER, vertex, 2);
    attach_shader(gl, program, TL_GL_FRAGMENT_SHADER, fragment, 5);
    gl->call.LinkProgram(program);
    int linked = 0;
    gl->call.GetProgramiv(program, TL_GL_LINK_STATUS, &linked);
    if (linked)
        return program;
    text[0] = '\0';
    gl->call.GetProgramInfoLog(program, sizeof text, NULL, text);
    gl->call.DeleteProgram(program);
    tl_i_gl_fail(gl, TL_ERROR_GL, "a shader did not compile", text);
    return 0;
}

static void assign_texture_units(tl_gl *gl, unsigned program, int slots) {
    static const int units[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    static const char names[][9] = {"backdrop", "cells", "frames"};
    if (slots)
        gl->call.Uniform1iv(gl->call.GetUniformLocation(program, "pages"), slots, units);
    for (int i = 0; i < 3; i++)
        gl->call.Uniform1iv(gl->call.GetUniformLocation(program, names[i]), 1,
                            &units[TL_I_BACKDROP_UNIT + i]);
}

bool tl_i_gl_use_program(tl_gl *gl, uint32_t features) {
    tl_i_program *program = &gl->objects.programs[features];
    const bool is_new = !program->name;
    if (is_new)
        program->name = link_variant(gl, features);
    if (!program->name)
        return false;
    gl->call.UseProgram(program->name);
    if (is_new) {
        program->uniforms = gl->call.GetUniformLocation(program->name, "u");
        assign_texture_units(gl, program->name, slots_of_variant(features));
    }
    gl->call.Uniform4fv(program->uniforms, sizeof gl->uniforms / 16, (const float *)&gl->uniforms);
    return true;
}
