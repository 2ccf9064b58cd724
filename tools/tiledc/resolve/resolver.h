/* What the parts of resolve_properties() share. */
#ifndef TILEDC_RESOLVER_H
#define TILEDC_RESOLVER_H

#include "document.h"
#include "support/memory.h"
#include "support/table.h"
#include "values.h"

#include <string.h>

typedef struct resolver {
    document *doc;
    const project *project; /* of the file at hand; may be NULL */
    place place;            /* of the thing at hand */
    uint64_t file_bytes;    /* what the file at hand has inherited, as if it were written out */
    uint64_t merged_bytes;  /* the memory that inherited properties have taken in the whole run */
    table classes;          /* from a custom_type to its defaults */
    table templates;        /* from a template's object to its resolved copy */
    table bases;            /* from a class, tile and template to what they give an object */
    bool *rule_matched;
} resolver;

static inline uint64_t text_bytes(const char *text) {
    return text ? strlen(text) : 0;
}

/* ---- classes.c ---- */

/* Properties that others inherit, and their size as if they were written out in a source. */
typedef struct legacy {
    properties properties;
    uint64_t bytes;
    unsigned depth; /* of the classes and lists in them */
} legacy;

void begin_file(resolver *work, const project *types, place where);
void spend(resolver *work, uint64_t bytes); /* fails past --max-source-bytes for one file */
legacy make_legacy(resolver *work, properties set);
properties inherit(resolver *work, const legacy *weaker, const properties *stronger);

/* A copy in which whatever was authored, at any depth, comes from `giver`. */
properties with_origin(const properties *set, tl_origin origin, const char *giver);

const legacy *class_defaults(resolver *work, const char *name, custom_use use); /* never NULL */

/* Gives each value of a class, at any depth, the members that it leaves out. */
void complete_values(resolver *work, properties *set);

/* Both of those, for the properties of one thing. */
void apply_class(resolver *work, properties *set, const char *name, custom_use use);

/* ---- objects.c ---- */

void resolve_objects(resolver *work, const map *owner, layer *group); /* `owner` may be NULL */

/* ---- rules.c ---- */

/* Applies each --set rule for `target` that matches either name. A name may be NULL. */
void apply_rules(resolver *work, rule_target target, const char *name, const char *other_name,
                 properties *set);
void apply_layer_rules(resolver *work, const map *owner, layer *target);
void apply_tile_rules(resolver *work, tileset *set);
void warn_of_unused_rules(const resolver *work);

const char *tile_label(const tileset *set, uint32_t id); /* "tileset:id" */

#endif
