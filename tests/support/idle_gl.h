/* A GL whose functions do nothing, for running the backend alone. */
#ifndef TESTS_IDLE_GL_H
#define TESTS_IDLE_GL_H

void *load_idle_gl(const char *name);

#endif
