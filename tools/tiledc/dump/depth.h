/* Dumps recurse through groups and property values, which a stranger's file may nest without end.
 */
#ifndef TILEDC_DEPTH_H
#define TILEDC_DEPTH_H

#include "support/diagnostics.h"

static inline void check_depth(unsigned depth) {
    enum { DEEPER_THAN_ANY_COMPILE = 2100 };
    if (depth > DEEPER_THAN_ANY_COMPILE)
        fail(NOWHERE, "the level is damaged: its groups or properties nest too deeply");
}

#endif
