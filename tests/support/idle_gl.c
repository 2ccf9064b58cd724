#include "support/idle_gl.h"

#include <string.h>

/* A driver that does nothing, but says that all is well. */
static int return_one(void) {
    return 1;
}

static int return_zero(void) {
    return 0;
}

static const char *report_version(unsigned name) {
    (void)name;
    return "3.3";
}

static void report_limit(unsigned name, int *value) {
    (void)name;
    *value = 16384;
}

static void report_success(unsigned object, unsigned name, int *value) {
    (void)object, (void)name;
    *value = 1;
}

static void name_objects(int count, unsigned *names) {
    for (int i = 0; i < count; i++)
        names[i] = 1;
}

void *load_idle_gl(const char *name) {
    return !strcmp(name, "glGetString")      ? (void *)report_version
           : !strcmp(name, "glGetIntegerv")  ? (void *)report_limit
           : !strcmp(name, "glGetProgramiv") ? (void *)report_success
           : !strcmp(name, "glGetShaderiv")  ? (void *)report_success
           : !strcmp(name, "glIsEnabled")    ? (void *)return_zero
           : !strncmp(name, "glGen", 5)      ? (void *)name_objects
                                             : (void *)return_one;
}
