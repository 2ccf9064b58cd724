/* One --set rule: TARGET:PATTERN:NAME=VALUE gives a property, and TARGET:PATTERN:@NAME=VALUE sets
 * one of Tiled's own attributes. The command line parses rules, and the resolve stage applies them.
 */
#ifndef TILEDC_RULE_H
#define TILEDC_RULE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum rule_target {
    RULE_MAP,
    RULE_LAYER,
    RULE_TILESET,
    RULE_TILE,
    RULE_OBJECT,
    RULE_SHAPE /* a tile's collision shape */
} rule_target;

typedef struct attribute attribute;

typedef struct rule {
    rule_target target;
    const char *pattern, *name, *value;
    const char *text; /* all of it, for messages */

    /* Where the pattern ends in ":FIRST-LAST": what comes before that, and the two ids. */
    const char *tileset_pattern;
    uint32_t first_id, last_id;

    const attribute *attribute; /* NULL for a property */
    double number;              /* its value, as a number, a truth, a colour or an index of names */
} rule;

rule parse_rule(const char *text); /* fails with what is wrong */

/* `thing` is the document's map, layer, tileset, tile or object, as the rule's target says. */
void set_attribute(const rule *given, void *thing);

#endif
