/* One source, compiled for each set of features that a draw needs. */
#include "internal.h"

#include <stdio.h>

/* F holds the TL_I_SHADE bits. What a variant does not use is left out by the preprocessor where it
 * has a sampler, since WebGL checks whatever texture the game left for one. */
static const char gl_common_source[] = "const float NUDGE = 1. / 256.;"
                                       "const bool LINEAR = (F & 16) > 0, CELLS = (F & 128) > 0;";

/* `u` is tl_i_uniforms. Fragments get all they need as flat inputs, because software rasterisers
 * load a uniform anew for each pixel. */
static const char gl_vertex_source[] =
    "layout(location=0) in vec4 corner;"
    "layout(location=1) in vec4 limits;"
    "layout(location=2) in vec4 color;"
    "layout(location=3) in float page;"
    "uniform vec4 u[5];"
    "out vec2 at; flat out vec4 box, tint, more, wrap;"
    "void main() {"
    "gl_Position = vec4((corner.xy - NUDGE) * u[0].xy + vec2(-1, 1), 0, 1);"
    "at = CELLS ? mat2(u[1]) * (corner.xy + (LINEAR ? 0. : NUDGE)) + u[2].xy : corner.zw;"
    "box = CELLS ? u[3] : limits;"
    "tint = vec4(color.rgb * color.a, color.a);"
    "more = vec4(u[2].zw, u[0].z, CELLS ? u[0].w : page);"
    "wrap = u[4];"
    "}";

static const char gl_fragment_source[] =
    "in vec2 at; flat in vec4 box, tint, more, wrap; out vec4 result;"
    "vec3 straight(vec4 c) { return clamp(c.rgb / max(c.a, 1e-6), 0., 1.); }"

    /* GLSL can index samplers only by constants. */
    "\n#if F & 15\n"
    "const int SLOTS = F & 15; uniform sampler2D pages[SLOTS];"
    "vec4 fetch(sampler2D page, vec2 p) {"
    "return textureLod(page, CELLS ? p / vec2(textureSize(page, 0)) : p, 0.);"
    "}"
    "\n#define TRY(n) if (n < SLOTS && n == s) return fetch(pages[n % SLOTS], p);\n"
    "vec4 texel(int s, vec2 p) {"
    "TRY(1) TRY(2) TRY(3) TRY(4) TRY(5) TRY(6) TRY(7) return fetch(pages[0], p);"
    "}"
    "\n#else\n"
    "vec4 texel(int s, vec2 p) { return vec4(1); }"
    "\n#endif\n"

    /* windows.h describes the entries. The loop must have no bound that a compiler can see: a
     * software rasteriser would run all of it, unrolled, for every pixel. */
    "#if F & 128\n"
    "uniform isampler2DArray cells; uniform isampler2D frames;"
    "const bool GAPS = (F & 1024) == 0;"
    "vec4 shade() {"
    "vec2 cell = floor(at), p = at - cell, size = more.xy;"
    "p = LINEAR ? clamp(p - (dFdx(at) - dFdy(at)) * NUDGE, 0., 1.) * size : floor(p * size) + .5;"
    "ivec4 tiles = texture(cells, vec3(cell * wrap.xy + wrap.zw, more.w));"
    "if (GAPS) tiles *= int(cell == clamp(cell, box.xy, box.zw));"
    "vec4 sum = vec4(0);"
    "do {"
    "int e = tiles.x, art = e & 0x7FFFFFF;"
    "\n#if F & 256\n"
    "if (e << 4 < 0) art = texelFetch(frames, ivec2(art, 0), 0).x;"
    "\n#endif\n"
    "vec2 q = mix(p, size - p, bvec2(e < 0, e << 1 < 0));"
    "q = ((F & 512) == 0 ? p : e << 2 < 0 ? q.yx : q) + vec2(ivec2(art, art >> 12) & 4095);"
    "sum += texel(art >> 24, q) * (!GAPS ? 1. - sum.a : art != 0 ? 1. - sum.a * tint.a : 0.);"
    "tiles = ivec4(tiles.yzw, 0);"
    "} while (tiles.x != 0);"
    "return sum;"
    "}"
    "\n#else\n"
    "vec4 shade() { return texel(int(more.w), clamp(at, box.xy, box.zw)); }"
    "\n#endif\n"

    /* The separable modes of the W3C's Compositing and Blending, which QPainter follows, by
     * tl_blend. QPainter's addition saturates before opacity applies. */
    "#if F & 32\n"
    "uniform sampler2D backdrop;"
    "vec3 hard(vec3 s, vec3 d) {"
    "return mix(2. * s * d, 1. - 2. * (1. - s) * (1. - d), step(.5, s));"
    "}"
    "vec3 soft(vec3 s, vec3 d) {"
    "vec3 lit = mix(((16. * d - 12.) * d + 4.) * d, sqrt(d), step(.25, d));"
    "return d + (2. * s - 1.) * mix(d - d * d, lit - d, step(.5, s));"
    "}"
    "vec4 blend(vec4 over, vec4 under) {"
    "int m = int(more.z);"
    "if (m == 1) return mix(under, min(under + over / tint.a, 1.), tint.a);"
    "vec3 s = straight(over), d = straight(under),"
    "b = m == 2 ? s * d : m == 4 ? hard(d, s) : m == 5 ? min(s, d) : m == 6 ? max(s, d)"
    ": m == 7 ? min(d / max(1. - s, 1e-4), 1.) : m == 8 ? 1. - min((1. - d) / max(s, 1e-4), 1.)"
    ": m == 9 ? hard(s, d) : m == 10 ? soft(s, d) : abs(s - d);"
    "return over * (1. - under.a) + under * (1. - over.a) + over.a * under.a * vec4(b, 1);"
    "}"
    "\n#endif\n"

    /* An sRGB target of OpenGL ES encodes what it gets, so it gets what encodes to our bytes. */
    "vec4 recode(vec4 c, bool decode) {"
    "vec3 s = straight(c);"
    "s = decode ? mix(s / 12.92, pow((s + .055) / 1.055, vec3(2.4)), step(.04045, s))"
    ": mix(s * 12.92, 1.055 * pow(s, vec3(1. / 2.4)) - .055, step(.0031308, s));"
    "return (F & 64) > 0 ? c.a * vec4(s, 1) : c;"
    "}"
    "void main() {"
    "vec4 c = shade() * tint;"
    "\n#if F & 32\n"
    "if (c.a == 0.) discard;"
    "c = blend(c, recode(texelFetch(backdrop, ivec2(gl_FragCoord.xy), 0), false));"
    "\n#endif\n"
    "result = recode(c, true);"
    "}";

static void attach_shader(tl_gl *gl, unsigned program, unsigned stage, const char *head,
                          const char *body) {
    const char *const parts[] = {head, gl_common_source, body};
    const unsigned shader = gl->call.CreateShader(stage);
    gl->call.ShaderSource(shader, 3, parts, NULL);
    gl->call.CompileShader(shader);
    gl->call.AttachShader(program, shader);
    gl->call.DeleteShader(shader);
}

static unsigned link_variant(tl_gl *gl, uint32_t features) {
    char text[200];
    (void)snprintf(text, sizeof text, "#version %s\n#define F %u\n",
                   gl->embedded ? "300 es\n#define P precision highp\n"
                                  "P float; P int; P sampler2D; P isampler2D; P isampler2DArray;"
                                : "330 core",
                   (unsigned)features);
    const unsigned program = gl->call.CreateProgram();
    attach_shader(gl, program, TL_GL_VERTEX_SHADER, text, gl_vertex_source);
    attach_shader(gl, program, TL_GL_FRAGMENT_SHADER, text, gl_fragment_source);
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
    static const char names[][9] = {"pages", "backdrop", "cells", "frames"};
    for (int i = !slots; i < 4; i++)
        gl->call.Uniform1iv(gl->call.GetUniformLocation(program, names[i]), i ? 1 : slots,
                            &units[i ? TL_I_SLOTS - 1 + i : 0]);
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
        assign_texture_units(gl, program->name, (int)features & TL_I_SHADE_SLOTS);
    }
    gl->call.Uniform4fv(program->uniforms, sizeof gl->uniforms / 16, (const float *)&gl->uniforms);
    return true;
}
