/* GL for tests that play the part of a game: GL(Clear)(GL_COLOR_BUFFER_BIT). The prototypes only
 * lend their types, so nothing links against GL. */
#ifndef TESTS_GL_CALLS_H
#define TESTS_GL_CALLS_H

#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>

#include "picture.h"

#define GL(name) ((__typeof__(&gl##name))load_gl("gl" #name))

#endif
