/* The command line. */
#ifndef TILEDVIEW_OPTIONS_H
#define TILEDVIEW_OPTIONS_H

#include "tiledc/level.h"

enum { EXIT_USAGE = 2 };

typedef struct options {
    const char *program; /* argv[0] */
    const char *input, *png, *map;
    char *const *compiler_arguments; /* those after "--", ending with NULL */
    bool has_view, has_time, linear, gles;
    double x, y, width, height;
    double seconds;
    double zoom; /* 0 if not given */
} options;

/* Exits after --help, --version or bad usage. */
options parse_options(int argc, char **argv);

#endif
