/* Writes the level file, the header and the depfile. */
#ifndef TILEDC_OUTPUTS_H
#define TILEDC_OUTPUTS_H

#include "command/options.h"
#include "compile.h"

/* `inputs` is every file that the run read or missed. */
void write_outputs(const options *asked, const compilation *result, const input_file_array *inputs);

#endif
