/* Dumps recurse through groups and property values. A stranger's file may nest those without end,
 * or share members so that a few records spell out to billions. These fail() on such a file. */
#ifndef TILEDC_BOUNDS_H
#define TILEDC_BOUNDS_H

#include "tiledc/level.h"

void check_depth(unsigned depth);
void check_members(tl_props members); /* and theirs, all the way down */

#endif
