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
    uint64_t copied_bytes;  /* of the file at hand: see count_copied_bytes() */
    uint64_t merged_bytes;  /* the memory that merged sets have taken in the whole run */
    table classes;          /* from a custom_type to its defaults */
    table templates;        /* from a template's object to its resolved copy */
    table bases;            /* from a class, tile and template to what they give an object */
    table measured;         /* from a set's address to its measured_set */
    table merges;           /* from a merge_key to the merged set */
    buffer merge_key;
    bool *rule_matched;
} resolver;

static inline uint64_t text_bytes(const char *text) {
    return text ? strlen(text) : 0;
}

/* ---- inheritance.c ---- */

/* A resolved set, and its size as if it were written out in a source. */
typedef struct measured_set {
    properties properties;
    uint64_t bytes;
    unsigned depth; /* of the classes and lists in it */
} measured_set;

void begin_file(resolver *work, const project *types, place where);
const measured_set *measure_set(resolver *work, properties set); /* fails past the limits */
void check_nesting(const resolver *work, unsigned depth);

/* For what cannot be shared, and is worked on anew for each thing that inherits it. Fails once one
 * file's total passes --max-source-bytes. */
void count_copied_bytes(resolver *work, uint64_t bytes);

/* `weaker` must be resolved. The result may be shared, and must not be changed. */
properties inherit(resolver *work, const properties *weaker, const properties *stronger);

/* A copy in which whatever was authored, at any depth, comes from `giver`. */
properties with_origin(const properties *set, tl_origin origin, const char *giver);

/* ---- classes.c ---- */

const properties *class_defaults(resolver *work, const char *name, custom_use use); /* never NULL */

/* Gives each value of a class, at any depth, the members that it leaves out. */
void complete_values(resolver *work, properties *set);

/* Both of those, for the properties of one thing. */
void apply_class(resolver *work, properties *set, const char *name, custom_use use);

/* ---- rules.c ---- */

/* A thing as the --set rules see it. */
typedef struct rule_subject {
    rule_target target;
    const char *names[3];   /* that a pattern may match; a first one of NULL counts as empty */
    const tileset *tileset; /* of a tile or a shape, for ranges of ids */
    uint32_t tile_id;
} rule_subject;

rule_subject map_subject(const map *owner);
rule_subject layer_subject(const resolver *work, const map *owner, const layer *member);
rule_subject tile_subject(const resolver *work, const tileset *set, const tile *member);
rule_subject object_subject(const object *item, const rule_subject *tile_of_shape); /* or NULL */

void apply_attribute_rules(resolver *work, rule_subject subject, void *thing);
void apply_property_rules(resolver *work, rule_subject subject, properties *set);

/* Most tiles of a sheet have no entry in the document. This adds those that some rule matches. */
void add_tiles_for_rules(resolver *work, tileset *set);
void warn_of_unused_rules(const resolver *work);

const char *tile_label(const tileset *set, uint32_t id); /* "tileset:id" */

/* ---- objects.c ---- */

void resolve_objects(resolver *work, const map *owner, layer *group);
void resolve_template_input(resolver *work, object *instance);
void resolve_shapes(resolver *work, const tileset *set, const tile *owner);

/* ---- file_tilesets.c ---- */

void number_file_tilesets(const document *doc); /* once every tileset is cut */

#endif
