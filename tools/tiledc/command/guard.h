/* Keeps outputs from destroying anything that tiledc could not make again. */
#ifndef TILEDC_GUARD_H
#define TILEDC_GUARD_H

#include "command/options.h"

/* These fail if an output is one of `inputs`, or by its name is someone's source or art. */
void guard_outputs(const options *asked, const text_array *inputs); /* or if two are one file */
void guard_atlas(const options *asked, uint32_t page_count, const text_array *inputs);

#endif
