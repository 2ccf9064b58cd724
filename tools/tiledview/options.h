/* tiledview's command line. */
#ifndef TILEDVIEW_OPTIONS_H
#define TILEDVIEW_OPTIONS_H

#include "support/array.h"
#include "tiledc/level.h"

enum { EXIT_USAGE = 2 };

typedef struct options {
    const char *program; /* argv[0] */
    const char *input, *png, *map, *base;
    text_array compiler_arguments; /* each --allow, and all that follows "--" */
    bool has_view, has_time, linear, gles;
    double x, y, width, height;
    double seconds;
    double zoom; /* 0 if not given */
} options;

/* `words` are main()'s arguments, ending with NULL. Exits after --help, --version or bad usage. */
options parse_options(char *const *words);

#endif
