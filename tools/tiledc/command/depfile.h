/* --depfile, which tells a build tool what the output was made from. */
#ifndef TILEDC_DEPFILE_H
#define TILEDC_DEPFILE_H

#include "command/options.h"
#include "support/versions.h"

/* A rule that Make and Ninja both read: the output depends on those of `inputs` that exist. Each
 * also gets an empty rule, so that deleting one reruns the step instead of stopping Make. */
buffer make_depfile(const options *asked, const input_file_array *inputs);

/* Whether the depfile is absent from a folder that is itself an input, as one is that a world's
 * patterns search. That is how Ninja leaves it: it deletes the depfile after each run, which dates
 * the folder later than anything that the run wrote. */
bool depfile_is_gone_from_an_input(const options *asked, const input_file_array *inputs);

#endif
