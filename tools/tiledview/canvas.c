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

static void attach_shader(const canvas *self, GLenum stage, const char *source) {
    const graphics *gl = self->gl;
    const char *parts[] = {gl->gles
                               ? "#version 300 es\nprecision highp float;precision highp int;\n"
                               : "#version 330 core\n",
                           source};
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 2, parts, NULL);
    gl->CompileShader(shader);
    gl->AttachShader(self->program, shader);
}

static void describe_vertices(canvas *self) {
    const graphics *gl = self->gl;
    const GLsizei stride = sizeof(canvas_vertex);
    gl->GenVertexArrays(1, &self->vertex_array);
    gl->GenBuffers(1, &self->buffer);
    gl->BindVertexArray(self->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, self->buffer);
    gl->VertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, stride, offsetof(canvas_vertex, x));
    gl->VertexAttribIPointer(1, 2, GL_UNSIGNED_INT, stride, offsetof(canvas_vertex, bits));
    gl->VertexAttribPointer(2, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride,
                            offsetof(canvas_vertex, color));
    for (GLuint attribute = 0; attribute < 3; attribute++)
        gl->EnableVertexAttribArray(attribute);
}

bool open_canvas(canvas *self, const graphics *gl) {
    *self = (canvas){.gl = gl,
                     .program = gl->CreateProgram(),
                     .vertices = checked_calloc(BATCH_VERTICES, sizeof(canvas_vertex))};
    attach_shader(self, GL_VERTEX_SHADER, vertex_source);
    attach_shader(self, GL_FRAGMENT_SHADER, fragment_source);
    gl->LinkProgram(self->program);
    describe_vertices(self);
    GLint linked = 0;
    gl->GetProgramiv(self->program, GL_LINK_STATUS, &linked);
    return linked || complain("the GL driver refuses the shaders for text");
}

/* The GL objects go with the context. */
void close_canvas(canvas *self) {
    free(self->vertices);
}

void flush_canvas(canvas *self) {
    const graphics *gl = self->gl;
    gl->Viewport(0, 0, self->width, self->height);
    gl->Disable(GL_SCISSOR_TEST);
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->UseProgram(self->program);
    gl->BindVertexArray(self->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, self->buffer);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(self->count * sizeof(canvas_vertex)),
                   self->vertices, GL_STREAM_DRAW);
    gl->DrawArrays(GL_TRIANGLES, 0, (GLsizei)self->count);
    self->count = 0;
}

/* `shape` takes the unit square to the screen. */
static void add_shape(canvas *self, tl_transform shape, uint64_t bits, tl_color color) {
    static const tl_point corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    if (self->count == BATCH_VERTICES)
        flush_canvas(self);
    for (int i = 0; i < 6; i++) {
        tl_point at = tl_apply(&shape, corners[i]);
        self->vertices[self->count++] = (canvas_vertex){.x = (float)(at.x * 2 / self->width - 1),
                                                        .y = (float)(1 - at.y * 2 / self->height),
                                                        .dot_x = (float)corners[i].x * GLYPH_WIDTH,
                                                        .dot_y = (float)corners[i].y * GLYPH_HEIGHT,
                                                        .bits = bits,
                                                        .color = color};
    }
}

void canvas_line(tl_point from, tl_point to, tl_color color, void *self) {
    double dx = to.x - from.x, dy = to.y - from.y, length = hypot(dx, dy);
    if (!(length > 0))
        return;
    double thickness = fmax(1, ((canvas *)self)->scale / (color.a == 255 ? 1.0 : 2.0));
    double across_x = -dy / length * thickness, across_y = dx / length * thickness;
    add_shape(
        self,
        (tl_transform){dx, dy, across_x, across_y, from.x - across_x / 2, from.y - across_y / 2},
        SOLID, color);
}

void canvas_box(canvas *self, tl_box box, tl_color color) {
    add_shape(self,
              (tl_transform){box.right - box.left, 0, 0, box.bottom - box.top, box.left, box.top},
              SOLID, color);
}

void canvas_text(canvas *self, tl_point at, double right, const char *letters, size_t length,
                 tl_color color) {
    tl_transform shape = {.xx = GLYPH_WIDTH * self->scale,
                          .yy = GLYPH_HEIGHT * self->scale,
                          .x = round(at.x),
                          .y = round(at.y)};
    for (const char *end = letters + length; letters < end;) {
        glyph letter = next_glyph(&letters);
        if (shape.x + letter.advance * self->scale > right)
            break;
        add_shape(self, shape, letter.bits, color);
        shape.x += letter.advance * self->scale;
    }
}
