/* An SDL window with a GL context, and the few GL functions that tiledview calls itself. */
#ifndef TILEDVIEW_GRAPHICS_H
#define TILEDVIEW_GRAPHICS_H

#include "tiledc/gl.h"

#define SDL_MAIN_HANDLED /* main() is an ordinary one, on Windows too */
#include <SDL.h>
#include <SDL_opengl.h>

#define GL_FUNCTIONS(X)                                                                            \
    X(void, AttachShader, GLuint, GLuint)                                                          \
    X(void, BindBuffer, GLenum, GLuint)                                                            \
    X(void, BindFramebuffer, GLenum, GLuint)                                                       \
    X(void, BindRenderbuffer, GLenum, GLuint)                                                      \
    X(void, BindVertexArray, GLuint)                                                               \
    X(void, BlendFunc, GLenum, GLenum)                                                             \
    X(void, BufferData, GLenum, GLsizeiptr, const void *, GLenum)                                  \
    X(void, Clear, GLbitfield)                                                                     \
    X(void, ClearColor, GLfloat, GLfloat, GLfloat, GLfloat)                                        \
    X(void, CompileShader, GLuint)                                                                 \
    X(GLuint, CreateProgram, void)                                                                 \
    X(GLuint, CreateShader, GLenum)                                                                \
    X(void, Disable, GLenum)                                                                       \
    X(void, DrawArrays, GLenum, GLint, GLsizei)                                                    \
    X(void, Enable, GLenum)                                                                        \
    X(void, EnableVertexAttribArray, GLuint)                                                       \
    X(void, FramebufferRenderbuffer, GLenum, GLenum, GLenum, GLuint)                               \
    X(void, GenBuffers, GLsizei, GLuint *)                                                         \
    X(void, GenFramebuffers, GLsizei, GLuint *)                                                    \
    X(void, GenRenderbuffers, GLsizei, GLuint *)                                                   \
    X(void, GenVertexArrays, GLsizei, GLuint *)                                                    \
    X(GLenum, GetError, void)                                                                      \
    X(void, GetProgramiv, GLuint, GLenum, GLint *)                                                 \
    X(void, LinkProgram, GLuint)                                                                   \
    X(void, PixelStorei, GLenum, GLint)                                                            \
    X(void, ReadPixels, GLint, GLint, GLsizei, GLsizei, GLenum, GLenum, void *)                    \
    X(void, RenderbufferStorage, GLenum, GLenum, GLsizei, GLsizei)                                 \
    X(void, ShaderSource, GLuint, GLsizei, const GLchar *const *, const GLint *)                   \
    X(void, UseProgram, GLuint)                                                                    \
    X(void, VertexAttribIPointer, GLuint, GLint, GLenum, GLsizei, uintptr_t)                       \
    X(void, VertexAttribPointer, GLuint, GLint, GLenum, GLboolean, GLsizei, uintptr_t)             \
    X(void, Viewport, GLint, GLint, GLsizei, GLsizei)

typedef struct graphics {
    SDL_Window *window;
    tl_gl *renderer;
    bool gles;
#define GL_MEMBER(result, name, ...) result(APIENTRY *name)(__VA_ARGS__);
    GL_FUNCTIONS(GL_MEMBER)
#undef GL_MEMBER
} graphics;

/* With no title there is nothing to see, and no display is needed. Close it after a failure too. */
bool open_graphics(graphics *gl, const char *title, bool gles);
void close_graphics(graphics *gl);

/* For drawing with no window. It lasts as long as the context. */
void bind_new_framebuffer(const graphics *gl, int width, int height);
void clear_framebuffer(const graphics *gl, tl_color color);

#endif
