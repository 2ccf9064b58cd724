/* --depfile. */
#ifndef TILEDC_DEPFILE_H
#define TILEDC_DEPFILE_H

#include "command/options.h"

/* A rule that Make and Ninja both read: the output depends on those of `inputs` that exist. Each
 * also gets an empty rule, so that deleting one reruns the step instead of stopping Make. */
buffer make_depfile(const options *asked, const text_array *inputs);

#endif
