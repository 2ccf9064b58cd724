/* What the compiler uses of the collide module. It bakes colliders with the same builder that
 * rebuilds them after an edit, so that the two always agree. */
#ifndef TL_COLLIDE_BAKING_H
#define TL_COLLIDE_BAKING_H

#include "internal.h"

/* A view of `draft` whose CRUL and CSHP sections are the given arrays. It owns nothing. */
static inline tl_file tl_i_file_with_rules(const tl_file *draft,
                                           const tl_collision_rule_record *rules,
                                           uint32_t rule_count, const uint32_t *words,
                                           uint32_t word_count) {
    const tl_i_section rule_section = {(const uint8_t *)rules, rule_count, sizeof *rules};
    const tl_i_section word_section = {(const uint8_t *)words, word_count, sizeof *words};
    tl_file file = *draft;
    file.sections[tl_i_section_collision_rules] = rule_section;
    file.sections[tl_i_section_shapes] = word_section;
    return file;
}

#endif
