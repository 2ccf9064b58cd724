/* Making and losing the context, and what every call begins and ends with. */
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

static void make_vertex_array(tl_gl *gl) {
    static const struct {
        uint16_t type;
        uint8_t count, offset;
    } attributes[] = {{TL_GL_FLOAT, 4, offsetof(tl_i_gl_vertex, position)},
                      {TL_GL_FLOAT, 4, offsetof(tl_i_gl_vertex, low)},
                      {TL_GL_UNSIGNED_BYTE, 4, offsetof(tl_i_gl_vertex, color)},
                      {TL_GL_FLOAT, 1, offsetof(tl_i_gl_vertex, slot)}};
    static const uint8_t corners[] = {0, 1, 2, 0, 2, 3};
    const tl_i_gl_functions *call = &gl->call;
    uint16_t *indices = (uint16_t *)gl->scratch;
    for (uint32_t i = 0; i < TL_I_BATCH_QUADS * 6; i++)
        indices[i] = (uint16_t)(i / 6 * 4 + corners[i % 6]);
    call->GenVertexArrays(1, &gl->objects.vertex_array);
    call->GenBuffers(2, gl->objects.buffers);
    call->BindVertexArray(gl->objects.vertex_array);
    call->BindBuffer(TL_GL_ARRAY_BUFFER, gl->objects.buffers[0]);
    call->BindBuffer(TL_GL_ELEMENT_ARRAY_BUFFER, gl->objects.buffers[1]);
    call->BufferData(TL_GL_ELEMENT_ARRAY_BUFFER, sizeof *indices * TL_I_BATCH_QUADS * 6, indices,
                     TL_GL_STATIC_DRAW);
    for (unsigned i = 0; i < 4; i++) {
        call->EnableVertexAttribArray(i);
        call->VertexAttribPointer(i, attributes[i].count, attributes[i].type,
                                  attributes[i].type == TL_GL_UNSIGNED_BYTE, sizeof(tl_i_gl_vertex),
                                  // NOLINTNEXTLINE(performance-no-int-to-ptr): as GL wants it
                                  (const void *)(uintptr_t)attributes[i].offset);
    }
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
    tl_gl *gl = (tl_gl *)tl_i_allocate(&desc->allocator, sizeof *gl + TL_UNPACK_BYTES, error);
    if (!gl)
        return NULL;
    gl->scratch = (uint32_t *)(gl + 1);
    gl->desc = *desc;
    if (!desc->budget)
        gl->desc.budget = TL_I_DEFAULT_BUDGET;
    if (tl_gl_restore(gl, error))
        return gl;
    tl_gl_destroy(gl);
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
        for (uint32_t i = 0; i < TL_I_SHADE_VARIANTS; i++)
            if (objects->programs[i].name)
                gl->call.DeleteProgram(objects->programs[i].name);
        gl->call.DeleteVertexArrays(1, &objects->vertex_array);
        gl->call.DeleteBuffers(2, objects->buffers);
        gl->call.DeleteFramebuffers(1, &objects->backdrop.framebuffer);
        gl->call.DeleteTextures(1, &objects->backdrop.texture);
    }
    const tl_allocator allocator = gl->desc.allocator;
    tl_i_gl_free(gl, gl->bands.quads);
    tl_i_resize(&allocator, gl, 0);
}

const tl_error *tl_gl_error(const tl_gl *gl) {
    return gl ? &gl->error : (const tl_error *)tl_i_zeros;
}

tl_gl_stats tl_gl_get_stats(const tl_gl *gl) {
    tl_gl_stats none = {0, 0, 0, 0, 0, 0, 0};
    return gl ? gl->stats : none;
}

bool tl_i_gl_fail(tl_gl *gl, tl_status status, const char *what, const char *detail) {
    gl->failed = true;
    return tl_i_fail(&gl->error, status, what, detail);
}

void *tl_i_gl_allocate(tl_gl *gl, size_t size) {
    void *memory = tl_i_allocate(&gl->desc.allocator, size, &gl->error);
    gl->failed |= !memory;
    return memory;
}

void tl_i_gl_free(tl_gl *gl, void *memory) {
    tl_i_resize(&gl->desc.allocator, memory, 0);
}

bool tl_i_gl_enter(tl_gl *gl, const tl_level *level) {
    if (!gl)
        return false;
    if (!level)
        return tl_i_gl_fail(gl, TL_ERROR_ARGUMENT, "no level was given", NULL);
    if (gl->lost)
        return tl_i_gl_fail(gl, TL_ERROR_GL, "the context is lost", NULL);
    gl->calls++;
    gl->level = level;
    gl->failed = false;
    return tl_i_gl_admit(gl);
}

bool tl_i_gl_leave(tl_gl *gl) {
    tl_i_gl_give_back(gl);
    tl_i_gl_trim(gl);
    return !gl->failed;
}

void tl_i_gl_set_state(tl_gl *gl, const tl_view *view) {
    const tl_i_gl_functions *call = &gl->call;
    tl_i_gl_borrow_pipeline(gl, view);
    if (!gl->objects.vertex_array)
        make_vertex_array(gl);
    call->BindVertexArray(gl->objects.vertex_array);
    call->BindBuffer(TL_GL_ARRAY_BUFFER, gl->objects.buffers[0]);
    gl->view = view;
    gl->uniforms.to_clip[0] = 2.0f / (float)view->width;
    gl->uniforms.to_clip[1] = -2.0f / (float)view->height;
}

void tl_i_gl_bind(tl_gl *gl, unsigned unit, unsigned target, unsigned texture) {
    tl_i_gl_borrow_unit(gl, unit);
    gl->call.BindTexture(target, texture);
}

void tl_i_gl_open_texture(tl_gl *gl, unsigned unit, unsigned target, unsigned *texture) {
    const bool is_new = !*texture;
    tl_i_gl_borrow_unpacking(gl);
    if (is_new)
        gl->call.GenTextures(1, texture);
    tl_i_gl_bind(gl, unit, target, *texture);
    const bool is_page = unit < TL_I_SLOTS; /* The others wrap around. */
    for (unsigned i = 0; is_new && i < 2; i++) {
        gl->call.TexParameteri(target, TL_GL_TEXTURE_MAG_FILTER + i, TL_GL_NEAREST);
        if (is_page)
            gl->call.TexParameteri(target, TL_GL_TEXTURE_WRAP_S + i, TL_GL_CLAMP_TO_EDGE);
    }
}

void tl_i_gl_delete_texture(tl_gl *gl, unsigned texture, size_t bytes) {
    if (!gl->lost)
        gl->call.DeleteTextures(1, &texture);
    gl->stats.texture_bytes -= bytes;
}
