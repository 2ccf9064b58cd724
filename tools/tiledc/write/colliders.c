/* Writes the collider sections, which bake_colliders() has left ready in the document. */
#include "write/output.h"

#include "baked_colliders.h"

void write_colliders(output *out) {
    const baked_colliders *baked = out->doc->colliders;
    OUTPUT_ADD(out, collision_rules, baked->rules.items, baked->rules.count);
    OUTPUT_ADD(out, regions, baked->regions.items, baked->regions.count);
    OUTPUT_ADD(out, object_regions, baked->object_regions.items, baked->object_regions.count);
    OUTPUT_ADD(out, shapes, baked->words.items, baked->words.count);
    OUTPUT_ADD(out, patterns, baked->patterns.items, baked->patterns.count);
}
