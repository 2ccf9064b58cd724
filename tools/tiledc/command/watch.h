/* --watch. */
#ifndef TILEDC_WATCH_H
#define TILEDC_WATCH_H

#include "support/array.h"

/* Returns once one of the files has changed, appeared or gone, and all have then been still for a
 * moment. A change after `since`, a system_clock() time, counts even if it is over. */
void wait_for_change(const text_array *files, int64_t since);

#endif
