/* Every shape is a parallelogram masked by a glyph's bits, so one program draws all, untextured. */
#include "canvas.h"

#include "font.h"
#include "text.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>

enum { BATCH_VERTICES = 6 * 4096 };
#define SOLID UINT64_MAX

typedef struct canvas_vertex {
    float x, y, dot_x, dot_y;
    uint64_t bits;
    tl_color color;
} canvas_vertex;

static const char vertex_source[] = "layout(location = 0) in vec4 place;\n"
                                    "layout(location = 1) in uvec2 given_bits;\n"
                                    "layout(location = 2) in vec4 given_color;\n"
                                    "out vec2 spot;\n"
                                    "flat out uvec2 bits;\n"
                                    "flat out vec4 color;\n"
                                    "void main() {\n"
                                    "    gl_Position = vec4(place.xy, 0.0, 1.0);\n"
                                    "    spot = place.zw;\n"
                                    "    bits = given_bits;\n"
                                    "    color = vec4(given_color.rgb, 1.0) * given_color.a;\n"
                                    "}\n";

static const char fragment_source[] =
    "in vec2 spot;\n"
    "flat in uvec2 bits;\n"
    "flat in vec4 color;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "    int bit = int(spot.y) * 5 + int(spot.x);\n"
    "    result = color * float((bit < 32 ? bits.x : bits.y) >> (bit & 31) & 1u);\n"
    "}\n";

static void attach_shader(const canvas *ink, GLenum stage, const char *source) {
    const graphics *gl = ink->gl;
    const char *parts[] = {gl->gles
                               ? "#version 300 es\nprecision highp float;precision highp int;\n"
                               : "#version 330 core\n",
                           source};
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 2, parts, NULL);
    gl->CompileShader(shader);
    gl->AttachShader(ink->program, shader);
}

static void describe_vertices(canvas *ink) {
    const graphics *gl = ink->gl;
    const GLsizei stride = sizeof(canvas_vertex);
    gl->GenVertexArrays(1, &ink->vertex_array);
    gl->GenBuffers(1, &ink->buffer);
    gl->BindVertexArray(ink->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, ink->buffer);
    gl->VertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, stride, offsetof(canvas_vertex, x));
    gl->VertexAttribIPointer(1, 2, GL_UNSIGNED_INT, stride, offsetof(canvas_vertex, bits));
    gl->VertexAttribPointer(2, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride,
                            offsetof(canvas_vertex, color));
    for (GLuint attribute = 0; attribute < 3; attribute++)
        gl->EnableVertexAttribArray(attribute);
}

bool open_canvas(canvas *ink, const graphics *gl) {
    *ink = (canvas){.gl = gl,
                    .program = gl->CreateProgram(),
                    .vertices = allocate(BATCH_VERTICES, sizeof(canvas_vertex))};
    attach_shader(ink, GL_VERTEX_SHADER, vertex_source);
    attach_shader(ink, GL_FRAGMENT_SHADER, fragment_source);
    gl->LinkProgram(ink->program);
    describe_vertices(ink);
    GLint linked = 0;
    gl->GetProgramiv(ink->program, GL_LINK_STATUS, &linked);
    return linked || complain("the GL driver refuses the shaders for text");
}

/* The GL objects go with the context. */
void close_canvas(canvas *ink) {
    free(ink->vertices);
}

void flush_canvas(canvas *ink) {
    const graphics *gl = ink->gl;
    gl->Viewport(0, 0, ink->width, ink->height);
    gl->Disable(GL_SCISSOR_TEST);
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->UseProgram(ink->program);
    gl->BindVertexArray(ink->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, ink->buffer);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(ink->count * sizeof(canvas_vertex)), ink->vertices,
                   GL_STREAM_DRAW);
    gl->DrawArrays(GL_TRIANGLES, 0, (GLsizei)ink->count);
    ink->count = 0;
}

/* `shape` takes the unit square to the screen. */
static void add_shape(canvas *ink, tl_transform shape, uint64_t bits, tl_color color) {
    static const tl_point corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    if (ink->count == BATCH_VERTICES)
        flush_canvas(ink);
    for (int i = 0; i < 6; i++) {
        tl_point at = tl_apply(&shape, corners[i]);
        ink->vertices[ink->count++] = (canvas_vertex){.x = (float)(at.x * 2 / ink->width - 1),
                                                      .y = (float)(1 - at.y * 2 / ink->height),
                                                      .dot_x = (float)corners[i].x * GLYPH_WIDTH,
                                                      .dot_y = (float)corners[i].y * GLYPH_HEIGHT,
                                                      .bits = bits,
                                                      .color = color};
    }
}

void canvas_line(tl_point from, tl_point to, tl_color color, void *ink) {
    double dx = to.x - from.x, dy = to.y - from.y, length = hypot(dx, dy);
    if (!(length > 0))
        return;
    double thickness = fmax(1, ((canvas *)ink)->scale / (color.a == 255 ? 1.0 : 2.0));
    double across_x = -dy / length * thickness, across_y = dx / length * thickness;
    add_shape(
        ink,
        (tl_transform){dx, dy, across_x, across_y, from.x - across_x / 2, from.y - across_y / 2},
        SOLID, color);
}

void canvas_box(canvas *ink, tl_box box, tl_color color) {
    add_shape(ink,
              (tl_transform){box.right - box.left, 0, 0, box.bottom - box.top, box.left, box.top},
              SOLID, color);
}

void canvas_text(canvas *ink, tl_point at, double right, const char *letters, size_t length,
                 tl_color color) {
    tl_transform shape = {.xx = GLYPH_WIDTH * ink->scale,
                          .yy = GLYPH_HEIGHT * ink->scale,
                          .x = round(at.x),
                          .y = round(at.y)};
    for (const char *end = letters + length; letters < end;) {
        glyph letter = next_glyph(&letters);
        if (shape.x + letter.advance * ink->scale > right)
            break;
        add_shape(ink, shape, letter.bits, color);
        shape.x += letter.advance * ink->scale;
    }
}
