/* The way in to the LDtk reader. docs/ldtk.md says how LDtk's concepts become ours. */
#ifndef TILEDC_LDTK_H
#define TILEDC_LDTK_H

#include "read/reader.h"

/* Fills the reader's maps and worlds, and puts LDtk's own types in its `project`. It opens level
 * files and measures sheets itself. */
void read_ldtk_project(reader *in, const node *root);

#endif
