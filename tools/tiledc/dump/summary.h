/* --dump: a summary for people to read. */
#ifndef TILEDC_DUMP_SUMMARY_H
#define TILEDC_DUMP_SUMMARY_H

#include "tiledc/level.h"

#include <stdio.h>

void dump_summary(const tl_level *level, FILE *stream);

/* Those that were inputs of the level's file or of its base, if any. */
void dump_images(const tl_level *level, FILE *stream);
void dump_templates(const tl_level *level, FILE *stream);

/* The file's worlds, and where its bytes go. `bytes` are those of `file`, whose opening has checked
 * the section table. */
void dump_sizes(const tl_file *file, const void *bytes, FILE *stream);

#endif
