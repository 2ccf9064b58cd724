#ifndef TILEDC_DUMP_ATLAS_H
#define TILEDC_DUMP_ATLAS_H

#include "tiledc/level.h"

/* Writes each texture page into the folder, which it makes, as page-N.png. Leaves through fail().
 */
void dump_atlas(const tl_file *file, const char *folder);

#endif
