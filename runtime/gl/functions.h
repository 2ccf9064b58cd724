/* The part of OpenGL that the backend uses, so that it needs no GL header. */
#ifndef TL_GL_FUNCTIONS_H
#define TL_GL_FUNCTIONS_H

#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define TL_I_GL_CALL __stdcall
#else
#define TL_I_GL_CALL
#endif

/* Result, name and parameters. The last is not in OpenGL ES. */
#define TL_I_GL_FUNCTIONS(X)                                                                       \
    X(void, ActiveTexture, (unsigned))                                                             \
    X(void, AttachShader, (unsigned, unsigned))                                                    \
    X(void, BindBuffer, (unsigned, unsigned))                                                      \
    X(void, BindFramebuffer, (unsigned, unsigned))                                                 \
    X(void, BindSampler, (unsigned, unsigned))                                                     \
    X(void, BindTexture, (unsigned, unsigned))                                                     \
    X(void, BindVertexArray, (unsigned))                                                           \
    X(void, BlendEquationSeparate, (unsigned, unsigned))                                           \
    X(void, BlendFuncSeparate, (unsigned, unsigned, unsigned, unsigned))                           \
    X(void, BlitFramebuffer, (int, int, int, int, int, int, int, int, unsigned, unsigned))         \
    X(void, BufferData, (unsigned, ptrdiff_t, const void *, unsigned))                             \
    X(void, ColorMask, (uint8_t, uint8_t, uint8_t, uint8_t))                                       \
    X(void, CompileShader, (unsigned))                                                             \
    X(void, CopyTexSubImage2D, (unsigned, int, int, int, int, int, int, int))                      \
    X(unsigned, CreateProgram, (void))                                                             \
    X(unsigned, CreateShader, (unsigned))                                                          \
    X(void, DeleteBuffers, (int, const unsigned *))                                                \
    X(void, DeleteFramebuffers, (int, const unsigned *))                                           \
    X(void, DeleteProgram, (unsigned))                                                             \
    X(void, DeleteShader, (unsigned))                                                              \
    X(void, DeleteTextures, (int, const unsigned *))                                               \
    X(void, DeleteVertexArrays, (int, const unsigned *))                                           \
    X(void, Disable, (unsigned))                                                                   \
    X(void, DrawElements, (unsigned, int, unsigned, const void *))                                 \
    X(void, Enable, (unsigned))                                                                    \
    X(void, EnableVertexAttribArray, (unsigned))                                                   \
    X(void, FramebufferTexture2D, (unsigned, unsigned, unsigned, unsigned, int))                   \
    X(void, GenBuffers, (int, unsigned *))                                                         \
    X(void, GenFramebuffers, (int, unsigned *))                                                    \
    X(void, GenTextures, (int, unsigned *))                                                        \
    X(void, GenVertexArrays, (int, unsigned *))                                                    \
    X(void, GetFramebufferAttachmentParameteriv, (unsigned, unsigned, unsigned, int *))            \
    X(void, GetIntegerv, (unsigned, int *))                                                        \
    X(void, GetProgramInfoLog, (unsigned, int, int *, char *))                                     \
    X(void, GetProgramiv, (unsigned, unsigned, int *))                                             \
    X(void, GetShaderInfoLog, (unsigned, int, int *, char *))                                      \
    X(void, GetShaderiv, (unsigned, unsigned, int *))                                              \
    X(const char *, GetString, (unsigned))                                                         \
    X(int, GetUniformLocation, (unsigned, const char *))                                           \
    X(uint8_t, IsEnabled, (unsigned))                                                              \
    X(uint8_t, IsProgram, (unsigned))                                                              \
    X(void, LinkProgram, (unsigned))                                                               \
    X(void, PixelStorei, (unsigned, int))                                                          \
    X(void, ReadBuffer, (unsigned))                                                                \
    X(void, ShaderSource, (unsigned, int, const char *const *, const int *))                       \
    X(void, TexImage2D, (unsigned, int, int, int, int, int, unsigned, unsigned, const void *))     \
    X(void, TexParameteri, (unsigned, unsigned, int))                                              \
    X(void, TexSubImage2D, (unsigned, int, int, int, int, int, unsigned, unsigned, const void *))  \
    X(void, Uniform1i, (int, int))                                                                 \
    X(void, Uniform4fv, (int, int, const float *))                                                 \
    X(void, UseProgram, (unsigned))                                                                \
    X(void, VertexAttribPointer, (unsigned, int, unsigned, uint8_t, int, const void *))            \
    X(void, Viewport, (int, int, int, int))                                                        \
    X(void, PolygonMode, (unsigned, unsigned))

#define TL_I_GL_MEMBER(result, name, parameters) result(TL_I_GL_CALL *name) parameters;
typedef struct tl_i_gl_functions {
    TL_I_GL_FUNCTIONS(TL_I_GL_MEMBER)
} tl_i_gl_functions;

/* Prefixed, because a game may include its own GL header beside the single-header runtime. */
enum {
    TL_GL_ONE = 1,
    TL_GL_TRIANGLES = 4,
    TL_GL_ONE_MINUS_SRC_COLOR = 0x0301,
    TL_GL_ONE_MINUS_SRC_ALPHA = 0x0303,
    TL_GL_ONE_MINUS_DST_COLOR = 0x0307,
    TL_GL_FRONT_LEFT = 0x0400,
    TL_GL_BACK_LEFT = 0x0402,
    TL_GL_FRONT = 0x0404,
    TL_GL_BACK = 0x0405,
    TL_GL_FRONT_AND_BACK = 0x0408,
    TL_GL_POLYGON_MODE = 0x0B40,
    TL_GL_POLYGON_SMOOTH = 0x0B41,
    TL_GL_CULL_FACE = 0x0B44,
    TL_GL_DEPTH_TEST = 0x0B71,
    TL_GL_STENCIL_TEST = 0x0B90,
    TL_GL_VIEWPORT = 0x0BA2,
    TL_GL_DITHER = 0x0BD0,
    TL_GL_BLEND = 0x0BE2,
    TL_GL_COLOR_LOGIC_OP = 0x0BF2,
    TL_GL_READ_BUFFER = 0x0C02,
    TL_GL_SCISSOR_TEST = 0x0C11,
    TL_GL_COLOR_WRITEMASK = 0x0C23,
    TL_GL_UNPACK_SWAP_BYTES = 0x0CF0,
    TL_GL_UNPACK_ROW_LENGTH = 0x0CF2,
    TL_GL_UNPACK_SKIP_ROWS = 0x0CF3,
    TL_GL_UNPACK_SKIP_PIXELS = 0x0CF4,
    TL_GL_UNPACK_ALIGNMENT = 0x0CF5,
    TL_GL_MAX_TEXTURE_SIZE = 0x0D33,
    TL_GL_TEXTURE_2D = 0x0DE1,
    TL_GL_UNSIGNED_BYTE = 0x1401,
    TL_GL_UNSIGNED_SHORT = 0x1403,
    TL_GL_FLOAT = 0x1406,
    TL_GL_RGB = 0x1907,
    TL_GL_RGBA = 0x1908,
    TL_GL_FILL = 0x1B02,
    TL_GL_VERSION = 0x1F02,
    TL_GL_NEAREST = 0x2600,
    TL_GL_LINEAR = 0x2601,
    TL_GL_TEXTURE_MAG_FILTER = 0x2800,
    TL_GL_TEXTURE_MIN_FILTER = 0x2801,
    TL_GL_TEXTURE_WRAP_S = 0x2802,
    TL_GL_TEXTURE_WRAP_T = 0x2803,
    TL_GL_CLIP_DISTANCE0 = 0x3000,
    TL_GL_COLOR_BUFFER_BIT = 0x4000,
    TL_GL_FUNC_ADD = 0x8006,
    TL_GL_BLEND_EQUATION_RGB = 0x8009,
    TL_GL_UNSIGNED_SHORT_4_4_4_4 = 0x8033,
    TL_GL_UNSIGNED_SHORT_5_5_5_1 = 0x8034,
    TL_GL_RGB8 = 0x8051,
    TL_GL_RGBA4 = 0x8056,
    TL_GL_RGB5_A1 = 0x8057,
    TL_GL_RGBA8 = 0x8058,
    TL_GL_RGB10_A2 = 0x8059,
    TL_GL_TEXTURE_BINDING_2D = 0x8069,
    TL_GL_MULTISAMPLE = 0x809D,
    TL_GL_SAMPLE_ALPHA_TO_COVERAGE = 0x809E,
    TL_GL_SAMPLE_COVERAGE = 0x80A0,
    TL_GL_SAMPLE_BUFFERS = 0x80A8,
    TL_GL_BLEND_DST_RGB = 0x80C8,
    TL_GL_BLEND_SRC_RGB = 0x80C9,
    TL_GL_BLEND_DST_ALPHA = 0x80CA,
    TL_GL_BLEND_SRC_ALPHA = 0x80CB,
    TL_GL_CLAMP_TO_EDGE = 0x812F,
    TL_GL_ATTACHMENT_COLOR_ENCODING = 0x8210,
    TL_GL_ATTACHMENT_GREEN_SIZE = 0x8213,
    TL_GL_ATTACHMENT_ALPHA_SIZE = 0x8215,
    TL_GL_UNSIGNED_SHORT_5_6_5 = 0x8363,
    TL_GL_UNSIGNED_INT_2_10_10_10_REV = 0x8368,
    TL_GL_TEXTURE0 = 0x84C0,
    TL_GL_ACTIVE_TEXTURE = 0x84E0,
    TL_GL_VERTEX_ARRAY_BINDING = 0x85B5,
    TL_GL_RGBA32F = 0x8814,
    TL_GL_RGBA16F = 0x881A,
    TL_GL_DRAW_BUFFER0 = 0x8825,
    TL_GL_BLEND_EQUATION_ALPHA = 0x883D,
    TL_GL_ARRAY_BUFFER = 0x8892,
    TL_GL_ELEMENT_ARRAY_BUFFER = 0x8893,
    TL_GL_ARRAY_BUFFER_BINDING = 0x8894,
    TL_GL_STREAM_DRAW = 0x88E0,
    TL_GL_STATIC_DRAW = 0x88E4,
    TL_GL_PIXEL_UNPACK_BUFFER = 0x88EC,
    TL_GL_PIXEL_UNPACK_BUFFER_BINDING = 0x88EF,
    TL_GL_SAMPLER_BINDING = 0x8919,
    TL_GL_FRAGMENT_SHADER = 0x8B30,
    TL_GL_VERTEX_SHADER = 0x8B31,
    TL_GL_COMPILE_STATUS = 0x8B81,
    TL_GL_LINK_STATUS = 0x8B82,
    TL_GL_CURRENT_PROGRAM = 0x8B8D,
    TL_GL_R11F_G11F_B10F = 0x8C3A,
    TL_GL_SRGB = 0x8C40,
    TL_GL_SRGB8_ALPHA8 = 0x8C43,
    TL_GL_RASTERIZER_DISCARD = 0x8C89,
    TL_GL_DRAW_FRAMEBUFFER_BINDING = 0x8CA6,
    TL_GL_READ_FRAMEBUFFER = 0x8CA8,
    TL_GL_DRAW_FRAMEBUFFER = 0x8CA9,
    TL_GL_READ_FRAMEBUFFER_BINDING = 0x8CAA,
    TL_GL_COLOR_ATTACHMENT0 = 0x8CE0,
    TL_GL_RGB565 = 0x8D62,
    TL_GL_FRAMEBUFFER_SRGB = 0x8DB9,
    TL_GL_SAMPLE_MASK = 0x8E51,
    TL_GL_PRIMITIVE_RESTART = 0x8F9D,
    TL_GL_UNPACK_FLIP_Y_WEBGL = 0x9240,
    TL_GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL = 0x9241
};

#endif
