/* The pipeline: from sources to the bytes of a level file. It prints and writes nothing.
 *
 *     settings asked = default_settings();
 *     ARRAY_ADD(asked.inputs, "map.tmx");
 *     compilation result;
 *     diagnostic_array diagnostics = {0};
 *     if (compile_sources(&asked, &result, &diagnostics))
 *         use(join_ranges(&result.level));
 *     release_memory();
 */
#ifndef TILEDC_COMPILE_H
#define TILEDC_COMPILE_H

#include "stages.h"

typedef struct compilation {
    document doc; /* its `files` are filled after a failure too */
    byte_range_array level;
} compilation;

settings default_settings(void);

/* Adds its errors and warnings to `diagnostics`. False if there was an error, which the settings
 * may make a warning. */
bool compile_sources(const settings *asked, compilation *result, diagnostic_array *diagnostics);

buffer join_ranges(const byte_range_array *ranges);

#endif
