/* Keeps outputs from destroying anything that tiledc could not make again. The rule: an output
 * replaces only an empty file, or one of the kind that tiledc writes there, and never an input. */
#ifndef TILEDC_GUARD_H
#define TILEDC_GUARD_H

#include "command/options.h"
#include "support/versions.h"

/* These leave through fail() if the rule would be broken or two outputs are one file, before
 * anything is written. `inputs` is every file that the run read. */
void guard_outputs(const options *asked, const input_file_array *inputs);
void guard_atlas(const options *asked, uint32_t page_count, const input_file_array *inputs);

#endif
