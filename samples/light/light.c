/* Lights a level with a normal map and casts shadows from its occluders, in a renderer of its own.
 * The light follows the mouse.
 *
 *     tiledc crypt.tmx --companion _n -o crypt.bin
 *     light crypt.bin [picture.bmp]      with a second name, it saves one frame and ends
 *
 * A frame has three passes: the level in ambient light; the shadows, into the stencil buffer; and
 * the level again, lit, wherever no shadow fell. */
#include "tiledc/collide.h"
#include "tiledc/draw.h"

#include <SDL.h>
#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>
#include <stdio.h>

enum { WIDTH = 1280, HEIGHT = 768, MOST_PAGES = 16, BATCH_VERTICES = 6 * 512 };

typedef struct vertex {
    tl_vertex position; /* on the screen */
    tl_vertex texel;
    tl_vertex right, down; /* where the picture's own axes point on the screen */
} vertex;

typedef struct renderer {
    GLuint program, colors[MOST_PAGES], normals[MOST_PAGES];
    uint32_t page; /* of the vertices below */
    vertex vertices[BATCH_VERTICES];
    GLsizei count;
} renderer;

static const char vertex_shader[] =
    "#version 330 core\n"
    "layout(location = 0) in vec4 position_and_texel;\n"
    "layout(location = 1) in vec4 right_and_down;\n"
    "uniform vec2 screen;\n"
    "out vec4 place, axes;\n"
    "void main() {\n"
    "    place = position_and_texel;\n"
    "    axes = right_and_down;\n"
    "    gl_Position = vec4((place.xy / screen * 2.0 - 1.0) * vec2(1, -1), 0, 1);\n"
    "}\n";

static const char fragment_shader[] =
    "#version 330 core\n"
    "uniform sampler2D colors, normals;\n"
    "uniform vec3 light, light_color;\n"
    "in vec4 place, axes;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "    vec4 color = texelFetch(colors, ivec2(place.zw), 0);\n"
    "    vec3 stored = texelFetch(normals, ivec2(place.zw), 0).xyz * 2.0 - 1.0;\n"
    "    // The normal turns and flips with its tile. Green points up in the picture.\n"
    "    vec2 across = normalize(axes.xy) * stored.x - normalize(axes.zw) * stored.y;\n"
    "    vec3 to_light = light - vec3(place.xy, 0);\n"
    "    float facing = max(dot(normalize(vec3(across, stored.z)), normalize(to_light)), 0.0);\n"
    "    float fading = 1.0 / (1.0 + dot(to_light, to_light) / 200000.0);\n"
    "    vec3 ambient = vec3(0.14, 0.15, 0.24);\n"
    "    result = vec4(color.rgb * (ambient + light_color * facing * fading), color.a);\n"
    "}\n";

static void add_shader(GLuint program, GLenum kind, const char *source) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static void set_up_gl(renderer *self) {
    self->program = glCreateProgram();
    add_shader(self->program, GL_VERTEX_SHADER, vertex_shader);
    add_shader(self->program, GL_FRAGMENT_SHADER, fragment_shader);
    glLinkProgram(self->program);
    glUseProgram(self->program);
    glUniform2f(glGetUniformLocation(self->program, "screen"), WIDTH, HEIGHT);
    glUniform1i(glGetUniformLocation(self->program, "normals"), 1);

    GLuint array, buffer;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(vertex), NULL);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer */
    const void *second = (const void *)offsetof(vertex, right);
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(vertex), second);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_STENCIL_TEST);
}

/* A NULL suffix loads the pictures, and "_n" their normals, which lie in the same places. */
static GLuint load_page(const tl_file *file, uint32_t index, const char *suffix, tl_alpha alpha) {
    static uint32_t memory[TL_UNPACK_BYTES / sizeof(uint32_t)];
    const tl_page page = tl_page_at(file, index);
    void *pixels = SDL_calloc((size_t)page.width * (size_t)page.height, 4);
    GLuint texture = 0;
    if (pixels && tl_unpack_companion_page(file, suffix, index, alpha, pixels, memory)) {
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, page.width, page.height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, pixels);
    }
    SDL_free(pixels);
    return texture;
}

static void flush(renderer *self) {
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, self->normals[self->page]);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, self->colors[self->page]);
    glBufferData(GL_ARRAY_BUFFER, self->count * (GLsizeiptr)sizeof(vertex), self->vertices,
                 GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, self->count);
    self->count = 0;
}

static void add_quad(const tl_quad *quad, void *user) {
    renderer *self = user;
    if (quad->page != self->page || self->count == BATCH_VERTICES)
        flush(self);
    self->page = quad->page;

    /* The corners show how the tile is flipped or turned, as the flags of quad->gid do. */
    const tl_vertex *at = quad->corners;
    const tl_vertex right = {at[1].x - at[0].x, at[1].y - at[0].y};
    const tl_vertex down = {at[3].x - at[0].x, at[3].y - at[0].y};
    const float left = quad->x, top = quad->y, width = quad->width, height = quad->height;
    const tl_vertex texels[4] = {
        {left, top}, {left + width, top}, {left + width, top + height}, {left, top + height}};
    static const int triangles[6] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < 6; i++)
        self->vertices[self->count++] =
            (vertex){at[triangles[i]], texels[triangles[i]], right, down};
}

static tl_vertex away_from(tl_point light, tl_point point, double times) {
    return (tl_vertex){(float)(point.x + (point.x - light.x) * times),
                       (float)(point.y + (point.y - light.y) * times)};
}

/* Each edge that faces away from the light throws a shadow, so a wall's own top stays lit. */
static void add_shadows(renderer *self, const tl_level *level, const tl_view *view,
                        const tl_collider *outline, tl_point light) {
    /* An open outline's first and last edges are ghosts, which belong to the next region. */
    const uint32_t first = outline->closed ? 0 : 1;
    const uint32_t end = outline->closed ? outline->count : outline->count - 2;
    for (uint32_t i = first; i < end; i++) {
        const tl_point a = tl_world_to_screen(level, view, 0, tl_collider_point(outline, i));
        const tl_point b = tl_world_to_screen(level, view, 0,
                                              tl_collider_point(outline, (i + 1) % outline->count));
        if ((b.x - a.x) * (light.y - a.y) - (b.y - a.y) * (light.x - a.x) <= 0)
            continue;
        const tl_quad shadow = {.corners = {away_from(light, a, 0), away_from(light, b, 0),
                                            away_from(light, b, 1000), away_from(light, a, 1000)}};
        add_quad(&shadow, self);
    }
}

static void draw_frame(renderer *self, const tl_level *level, const tl_colliders *colliders,
                       tl_point light) {
    const tl_box bounds = tl_bounds(level);
    const tl_view view = tl_make_view((bounds.left + bounds.right) / 2,
                                      (bounds.top + bounds.bottom) / 2, WIDTH, HEIGHT, 2);
    const GLint light_color = glGetUniformLocation(self->program, "light_color");
    glUniform3f(glGetUniformLocation(self->program, "light"), (float)light.x, (float)light.y, 110);
    glClear(GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);

    glStencilFunc(GL_ALWAYS, 0, 1);
    glUniform3f(light_color, 0, 0, 0);
    tl_draw(level, &view, add_quad, self);
    flush(self);

    glStencilFunc(GL_NEVER, 1, 1); /* draws nothing, but marks each pixel that it would */
    glStencilOp(GL_REPLACE, GL_KEEP, GL_KEEP);
    tl_collider_walk walk = tl_walk_colliders(colliders, 0, TL_COLLIDER_OCCLUDER, NULL);
    while (tl_next_collider(&walk))
        add_shadows(self, level, &view, &walk.collider, light);
    flush(self);

    glStencilFunc(GL_EQUAL, 0, 1);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    glUniform3f(light_color, 2.6f, 2.0f, 1.3f);
    tl_draw(level, &view, add_quad, self);
    flush(self);
}

static bool save_frame(const char *path) {
    SDL_Surface *picture =
        SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 32, SDL_PIXELFORMAT_RGBA32);
    for (int y = 0; picture && y < HEIGHT; y++) /* GL counts rows from the bottom */
        glReadPixels(0, HEIGHT - 1 - y, WIDTH, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     (uint8_t *)picture->pixels + (ptrdiff_t)y * picture->pitch);
    const bool saved = picture && SDL_SaveBMP(picture, path) == 0;
    SDL_FreeSurface(picture);
    return saved;
}

static int fail(const char *message) {
    fprintf(stderr, "light: %s\n", message);
    return 1;
}

int main(int argc, char **argv) {
    tl_error error;
    tl_level *level = tl_open(argc > 1 ? argv[1] : "crypt.bin", &error);
    tl_colliders *colliders = level ? tl_colliders_create(level, &error) : NULL;
    if (!colliders)
        return fail(error.message);
    const tl_file *file = tl_file_of(level);
    if (tl_page_count(file) > MOST_PAGES || !tl_companion_at(file, 0))
        return fail("give a small level, compiled with --companion _n");

    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_STENCIL_SIZE, 8);
    SDL_Window *window = SDL_CreateWindow("light", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    SDL_GLContext context = window ? SDL_GL_CreateContext(window) : NULL;
    if (!context)
        return fail(SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    static renderer self;
    set_up_gl(&self);
    for (uint32_t i = 0; i < tl_page_count(file); i++) {
        self.colors[i] = load_page(file, i, NULL, TL_PREMULTIPLIED);
        self.normals[i] = load_page(file, i, "_n", TL_STRAIGHT);
    }

    tl_point light = {WIDTH / 2.0, HEIGHT / 2.0};
    draw_frame(&self, level, colliders, light);
    const int status = argc > 2 && !save_frame(argv[2]) ? fail(SDL_GetError()) : 0;
    for (SDL_Event event; argc <= 2 && SDL_WaitEvent(&event) && event.type != SDL_QUIT;) {
        if (event.type == SDL_MOUSEMOTION)
            light = (tl_point){event.motion.x, event.motion.y};
        if (SDL_PollEvent(NULL))
            continue;
        draw_frame(&self, level, colliders, light);
        SDL_GL_SwapWindow(window);
    }

    tl_colliders_destroy(colliders);
    tl_close(level);
    SDL_GL_DeleteContext(context);
    SDL_Quit();
    return status;
}
