/* --depfile. */
#ifndef TILEDC_DEPFILE_H
#define TILEDC_DEPFILE_H

#include "support/array.h"

/* A rule that Make and Ninja both read: `target` depends on `files`. Each of those also gets an
 * empty rule, so that deleting one reruns the step instead of stopping Make. */
buffer make_depfile(const char *target, const text_array *files);

#endif
