/* Making, losing and destroying the backend. It finds GL's functions through the game's loader. */
#include "internal.h"

#include <string.h>

enum { TL_I_DEFAULT_BUDGET = 256 << 20 };

#define TL_I_GL_NAME(result, name, parameters) "gl" #name "\0"

static tl_gl_proc *find_gl_function(const tl_gl_desc *desc, const char *name) {
    if (desc->proc_loader)
        return desc->proc_loader(name);
    void *address = desc->loader(name);
    tl_gl_proc *function; /* ISO C has no cast from an object pointer to a function pointer. */
    memcpy(&function, &address, sizeof function);
    return function;
}

static bool load_gl_functions(tl_gl *gl, tl_error *error) {
    char *member = (char *)&gl->call;
    const char *missing = NULL;
    for (const char *name = TL_I_GL_FUNCTIONS(TL_I_GL_NAME); *name; name += strlen(name) + 1) {
        tl_gl_proc *function = find_gl_function(&gl->desc, name);
        memcpy(member, &function, sizeof function);
        member += sizeof function;
        if (!function && !missing)
            missing = name;
    }
    const char *version = gl->call.GetString ? gl->call.GetString(TL_GL_VERSION) : NULL;
    if (!version)
        return tl_i_fail(error, TL_ERROR_GL, "no OpenGL context is current", NULL);
    gl->web = strstr(version, "WebGL") != NULL;
    gl->embedded = strncmp(version, "OpenGL ES", 9) == 0;
    const char *number = version + strcspn(version, "0123456789");
    gl->past_3_0 = strcmp(number, "3.1") >= 0;
    if (strcmp(number, gl->embedded ? "3.0" : "3.3") < 0)
        return tl_i_fail(error, TL_ERROR_GL, "needs OpenGL 3.3, OpenGL ES 3.0 or WebGL 2", version);
    if (missing && !(gl->embedded && strcmp(missing, "glPolygonMode") == 0))
        return tl_i_fail(error, TL_ERROR_GL, "OpenGL lacks a function", missing);
    gl->call.GetIntegerv(TL_GL_MAX_TEXTURE_SIZE, &gl->max_texture_size);
    return true;
}

/* The parentheses keep the macro of the same name from expanding. */
tl_gl *(tl_gl_create)(tl_gl_loader *loader, tl_error *error) {
    tl_gl_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.loader = loader;
    return tl_gl_create_with(&desc, error);
}

tl_gl *tl_gl_create_by_proc(tl_gl_proc_loader *loader, tl_error *error) {
    tl_gl_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.proc_loader = loader;
    return tl_gl_create_with(&desc, error);
}

tl_gl *tl_gl_create_with(const tl_gl_desc *desc, tl_error *error) {
    if (!desc || (!desc->loader && !desc->proc_loader)) {
        tl_i_fail(error, TL_ERROR_ARGUMENT, "no loader of OpenGL functions was given", NULL);
        return NULL;
    }
    tl_gl *gl = (tl_gl *)tl_i_allocate(&desc->allocator, sizeof *gl, error);
    if (!gl)
        return NULL;
    gl->desc = *desc;
    gl->as_quads.emit = tl_i_gl_draw_quad;
    gl->as_quads.user = gl;
    gl->y_sorted.gl = gl->bands.sorted.gl = gl;
    if (!desc->budget)
        gl->desc.budget = TL_I_DEFAULT_BUDGET;
    if (load_gl_functions(gl, error))
        return gl;
    tl_i_resize(&desc->allocator, gl, 0);
    return NULL;
}

void tl_gl_abandon(tl_gl *gl) {
    if (!gl)
        return;
    gl->lost = true;
    while (gl->residents)
        tl_i_gl_evict(gl, &gl->residents);
    memset(&gl->objects, 0, sizeof gl->objects);
}

bool tl_gl_restore(tl_gl *gl, tl_error *error) {
    if (!gl)
        return tl_i_fail(error, TL_ERROR_ARGUMENT, "no backend was given", NULL);
    tl_gl_abandon(gl);
    gl->lost = !load_gl_functions(gl, error);
    return !gl->lost;
}

void tl_gl_destroy(tl_gl *gl) {
    if (!gl)
        return;
    while (gl->residents)
        tl_i_gl_evict(gl, &gl->residents);
    if (!gl->lost) {
        const tl_i_gl_objects *objects = &gl->objects;
        for (uint32_t i = 0; i < TL_I_FEATURE_SETS; i++)
            gl->call.DeleteProgram(objects->programs[i].name); /* GL ignores 0 */
        gl->call.DeleteVertexArrays(1, &objects->vertex_array);
        gl->call.DeleteBuffers(2, objects->buffers);
        gl->call.DeleteFramebuffers(1, &objects->backdrop.framebuffer);
        gl->call.DeleteTextures(1, &objects->backdrop.texture.name);
    }
    const tl_allocator allocator = gl->desc.allocator;
    tl_i_gl_free(gl, gl->y_sorted.quads);
    tl_i_gl_free(gl, gl->bands.sorted.quads);
    tl_i_resize(&allocator, gl, 0);
}

const tl_error *tl_gl_error(const tl_gl *gl) {
    static const tl_error none = {TL_OK, ""};
    return gl ? &gl->error : &none;
}

tl_gl_stats tl_gl_get_stats(const tl_gl *gl) {
    tl_gl_stats none = {0, 0, 0, 0, 0, 0, 0};
    return gl ? gl->stats : none;
}
