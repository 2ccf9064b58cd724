/* Makes users' text safe to show. Each call gives `text` itself if it needs no change. */
#ifndef TILEDC_PRINTABLE_H
#define TILEDC_PRINTABLE_H

/* Spells out control characters, direction overrides and bytes that are not UTF-8, as in \n, \x1b
 * and \u202e. */
const char *printable(const char *text);

/* Spells out only the bytes that are not UTF-8, which a file's name may hold and JSON may not. */
const char *well_formed(const char *text);

#endif
