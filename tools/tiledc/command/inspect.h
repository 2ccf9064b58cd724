/* --check and the dumps, from a level file or from one compiled in memory. */
#ifndef TILEDC_INSPECT_H
#define TILEDC_INSPECT_H

#include "command/options.h"
#include "support/diagnostics.h"
#include "support/versions.h"

/* Opens the bytes, verifies their checksum, and makes the dumps that were asked for. `inputs` is
 * every file that the run read. */
void inspect_level(const options *asked, const buffer *bytes, place where,
                   const input_file_array *inputs);

#endif
