/* Errors, memory and textures: what every other part of the backend stands on. */
#include "internal.h"

bool tl_i_gl_fail(tl_gl *gl, tl_status status, const char *what, const char *detail) {
    gl->failed = true;
    return tl_i_fail(&gl->error, status, what, detail);
}

void *tl_i_gl_allocate(tl_gl *gl, size_t size) {
    void *memory = tl_i_allocate(&gl->desc.allocator, size, &gl->error);
    if (!memory)
        gl->failed = true;
    return memory;
}

void tl_i_gl_free(tl_gl *gl, void *memory) {
    tl_i_resize(&gl->desc.allocator, memory, 0);
}

void tl_i_gl_bind(tl_gl *gl, unsigned unit, tl_i_gl_texture *texture, bool linear) {
    const tl_i_gl_functions *call = &gl->call;
    const bool is_new = !texture->name;
    if (is_new)
        call->GenTextures(1, &texture->name);
    tl_i_gl_borrow_unit(gl, unit);
    call->BindTexture(TL_GL_TEXTURE_2D, texture->name);
    if (!is_new && texture->linear == linear)
        return;
    const int filter = linear ? TL_GL_LINEAR : TL_GL_NEAREST;
    call->TexParameteri(TL_GL_TEXTURE_2D, TL_GL_TEXTURE_MAG_FILTER, filter);
    call->TexParameteri(TL_GL_TEXTURE_2D, TL_GL_TEXTURE_MIN_FILTER, filter);
    call->TexParameteri(TL_GL_TEXTURE_2D, TL_GL_TEXTURE_WRAP_S, TL_GL_CLAMP_TO_EDGE);
    call->TexParameteri(TL_GL_TEXTURE_2D, TL_GL_TEXTURE_WRAP_T, TL_GL_CLAMP_TO_EDGE);
    texture->linear = linear;
}

void tl_i_gl_upload(tl_gl *gl, tl_i_gl_texture *texture, tl_rect area, const uint32_t *pixels) {
    const bool is_new = !texture->name;
    tl_i_gl_borrow_unpacking(gl);
    tl_i_gl_bind(gl, TL_I_SOURCE_UNIT, texture, texture->linear);
    if (is_new) {
        gl->call.TexImage2D(TL_GL_TEXTURE_2D, 0, TL_GL_RGBA8, texture->width, texture->height, 0,
                            TL_GL_RGBA, TL_GL_UNSIGNED_BYTE, NULL);
        gl->stats.texture_bytes += tl_i_rgba_bytes(texture->width, texture->height);
    }
    gl->call.TexSubImage2D(TL_GL_TEXTURE_2D, 0, area.x, area.y, area.width, area.height, TL_GL_RGBA,
                           TL_GL_UNSIGNED_BYTE, pixels);
}

void tl_i_gl_delete_texture(tl_gl *gl, const tl_i_gl_texture *texture) {
    if (!texture->name)
        return;
    if (!gl->lost)
        gl->call.DeleteTextures(1, &texture->name);
    gl->stats.texture_bytes -= tl_i_rgba_bytes(texture->width, texture->height);
}
