#ifndef TILEDC_DUMP_ATLAS_H
#define TILEDC_DUMP_ATLAS_H

#include "tiledc/level.h"

/* Writes each texture page into the folder, which it makes, as page-N.png. Leaves through fail().
 */
void dump_atlas(const tl_file *file, const char *folder);

const char *atlas_page_path(const char *folder, size_t index);
bool is_atlas_page(const char *path); /* whether dump_atlas() wrote this file */

#endif
