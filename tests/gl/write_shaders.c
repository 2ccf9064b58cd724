/* Writes every variant of the backend's shaders into the current folder, as a driver gets them. */
#include "gl/internal.h"
#include "support/idle_gl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char variant[64];

/* A shader's name is its stage. */
static unsigned create_shader(unsigned stage) {
    return stage;
}

static void write_source(unsigned stage, int count, const char *const *parts, const int *lengths) {
    (void)lengths;
    char path[sizeof variant + 8];
    (void)snprintf(path, sizeof path, "%s.%s", variant,
                   stage == TL_GL_VERTEX_SHADER ? "vert" : "frag");
    FILE *file = fopen(path, "w");
    for (int i = 0; file && i < count; i++)
        (void)fputs(parts[i], file);
    if (!file || fclose(file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}

static void *load_writing_gl(const char *name) {
    return !strcmp(name, "glCreateShader")   ? (void *)create_shader
           : !strcmp(name, "glShaderSource") ? (void *)write_source
                                             : load_idle_gl(name);
}

static bool write_variants(bool embedded) {
    static const tl_view view = {.width = 1, .height = 1};
    tl_gl *gl = tl_gl_create(load_writing_gl, NULL);
    if (!gl)
        return false;
    gl->embedded = embedded;
    gl->view = &view;
    bool written = true;
    for (uint32_t features = 0; written && features < TL_I_FEATURE_SETS; features++) {
        (void)snprintf(variant, sizeof variant, "%s-%u", embedded ? "es" : "core", features);
        written = tl_i_gl_use_program(gl, features, TL_BLEND_NORMAL);
    }
    tl_gl_destroy(gl);
    return written;
}

int main(void) {
    return write_variants(false) && write_variants(true) ? EXIT_SUCCESS : EXIT_FAILURE;
}
