/* What --warn and --strict make of each kind of warning. */
#ifndef TILEDC_WARNING_LEVELS_H
#define TILEDC_WARNING_LEVELS_H

#include "settings.h"
#include "support/diagnostics.h"

const char *warning_name(warning_kind kind);
warning_kind warning_named(const char *name); /* NO_WARNING if there is none */

/* Never LEVEL_DEFAULT. A check that costs time may ask first whether anybody wants it. */
warning_level level_of_warning(const settings *asked, warning_kind kind);

/* Drops the warnings that are off, and turns others into errors. False if any message is an error.
 */
bool apply_warning_levels(const settings *asked, diagnostic_array *diagnostics);

#endif
