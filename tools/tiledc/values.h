/* What reading and resolving share: numbers, colours, sets of properties and a few settings. */
#ifndef TILEDC_VALUES_H
#define TILEDC_VALUES_H

#include "document.h"

/* Reads a decimal number with a dot, in any locale, and gives the text after it, or NULL if there
 * is none. One too large for a double reads as infinite. */
const char *scan_number(const char *text, double *number);
const char *scan_non_finite(const char *text, double *number); /* likewise, for "inf" and "nan" */

bool parse_number(const char *text, double *number);  /* all of the text, but for space around it */
bool parse_boolean(const char *text, double *number); /* "true" or "false" in any letter case */
bool parse_color(const char *digits, uint32_t *color); /* RGB, RRGGBB or AARRGGBB, without '#' */

static inline bool is_space(char c) {
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

static inline const char *skip_space(const char *text) {
    while (is_space(*text))
        text++;
    return text;
}

/* `names` ends with NULL. Gives -1 if the name is not among them. */
int find_name(const char *const *names, const char *name);

/* A string, with the number, truth or colour that it spells. `text` is kept, and may be NULL. */
property string_value(const char *text);

/* By name. Of several with one name, the last stays. */
void sort_properties(properties *set);

/* Both sets are sorted. The result may be one of them. */
properties merge_properties(const properties *weaker, const properties *stronger);

/* The types of a project are sorted by name. `types` and `name` may be NULL. */
const custom_type *find_custom_type(const project *types, const char *name, custom_use use);

/* How many tiles fit along a side of the tileset's image. The margin counts once. */
int64_t sheet_tiles_along(const tileset *set, int32_t image_side, int32_t tile_side);

bool has_rules(const settings *options, rule_target target);

#endif
