/* The pipeline: from sources to the bytes of a level file. It prints and writes nothing.
 *
 *     settings asked = default_settings();
 *     ARRAY_ADD(asked.inputs, "map.tmx");
 *     compilation result;
 *     diagnostic_array said = {0};
 *     if (compile_sources(&asked, &result, &said))
 *         use(join_pieces(&result.level));
 *     release_memory();
 */
#ifndef TILEDC_COMPILE_H
#define TILEDC_COMPILE_H

#include "stages.h"

typedef struct compilation {
    document doc; /* its `files` are filled after a failure too */
    piece_array level;
} compilation;

settings default_settings(void);

/* Adds its errors and warnings to `said`. False if there was an error, which under `strict` any
 * warning is. */
bool compile_sources(const settings *asked, compilation *result, diagnostic_array *said);

buffer join_pieces(const piece_array *pieces);

#endif
