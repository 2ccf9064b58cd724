/* Lists the patterns that each Wang set has no tile for, by counting through all that it could
 * have.
 */
#include "dump/terrain.h"

#include "support/printable.h"
#include "support/table.h"

#include "shared.h"

#include <inttypes.h>

enum { MOST_LISTED = 256, LONGEST_NAME = 64 };

/* The patterns that give each of `slots` a colour from `lowest` to `highest`. */
typedef struct pattern_range {
    uint32_t slots, lowest, highest;
} pattern_range;

static bool is_within(pattern_range range, const uint8_t colors[8]) {
    for (uint32_t slot = 0; slot < 8; slot++)
        if (tl_i_has_slot(range.slots, slot) &&
            (colors[slot] < range.lowest || colors[slot] > range.highest))
            return false;
    return true;
}

static uint64_t range_size(pattern_range range) {
    uint64_t size = 1;
    for (uint32_t slot = 0; slot < 8; slot++)
        size *= tl_i_has_slot(range.slots, slot) ? range.highest + 1 - range.lowest : 1;
    return size;
}

static void pattern_in_range(pattern_range range, uint64_t index, uint8_t colors[8]) {
    const uint32_t base = range.highest + 1 - range.lowest;
    for (uint32_t slot = 8; slot--;) {
        const bool used = tl_i_has_slot(range.slots, slot);
        colors[slot] = (uint8_t)(used ? range.lowest + index % base : 0);
        index /= used ? base : 1;
    }
}

static void print_pattern(const tl_wang_set *set, uint32_t slots, const uint8_t colors[8],
                          FILE *stream) {
    for (uint32_t slot = 0; slot < 8; slot++)
        fprintf(stream, "%s%u", slot ? "," : "  ", colors[slot]);
    const char *separator = "  ";
    for (uint32_t slot = 0; slot < 8; slot++) {
        if (!tl_i_has_slot(slots, slot))
            continue;
        const char *name = printable(tl_wang_color_get(set, colors[slot]).name);
        if ((*name && strlen(name) <= LONGEST_NAME) || !colors[slot])
            fprintf(stream, "%s%s", separator, colors[slot] ? name : "(none)");
        else
            fprintf(stream, "%s(%u)", separator, colors[slot]);
        separator = ", ";
    }
    fputc('\n', stream);
}

/* Lists the patterns of the range that are not `present`, leaving out those within `done`. Every
 * pattern passed over is present or done, which bounds the search. */
static void list_missing(const tl_wang_set *set, const table *present, pattern_range range,
                         const pattern_range *done, uint64_t missing, FILE *stream) {
    uint64_t listed = 0;
    for (uint64_t index = done ? 1 : 0; listed < missing && listed < MOST_LISTED; index++) {
        uint8_t colors[8];
        pattern_in_range(range, index, colors);
        if (!table_get(present, colors, 8) && !(done && is_within(*done, colors))) {
            print_pattern(set, range.slots, colors, stream);
            listed++;
        }
    }
    if (listed < missing)
        fprintf(stream, "  and %" PRIu64 " more\n", missing - listed);
}

static void dump_set(const tl_level *level, const tl_wang_set *set, FILE *stream) {
    const tl_rules rules = {.set = *set};
    const tl_wang_shape shape = tl_i_shape_for(tl_layout_of(level), set->type);
    const uint32_t highest = set->color_count < 254 ? set->color_count : 254;
    pattern_range full = {tl_i_shape_slots(shape, set->type), 1, highest};
    /* Tiled can mark only four sides of a hexagon in an edge set. */
    if (set->type == TL_WANG_EDGE)
        full.slots &= TL_I_EDGE_SLOTS | tl_i_colored_slots(&rules);
    const pattern_range open = {full.slots, 0, highest};

    table present = {0};
    uint64_t full_count = 0, open_count = 0;
    uint8_t colors[8];
    for (uint32_t i = 0; tl_wang_pattern_at(&rules, i, colors); i++) {
        const tl_i_pattern pattern = tl_i_pattern_of(colors) & tl_i_slot_mask(full.slots);
        bool added = false;
        table_put(&present, &pattern, sizeof pattern, &added);
        if (added && is_within(full, colors))
            full_count++;
        else if (added && pattern && is_within(open, colors))
            open_count++;
    }
    fprintf(stream, "%s: %" PRIu64 " of %" PRIu64 " patterns have a tile\n", printable(set->name),
            full_count, range_size(full));
    list_missing(set, &present, full, NULL, range_size(full) - full_count, stream);

    /* A set that fades to nothing needs those patterns too. A mixed one is never meant to have all.
     */
    if (open_count && set->type != TL_WANG_MIXED) {
        const uint64_t total = range_size(open) - range_size(full) - 1;
        fprintf(stream, "  partly unmarked: %" PRIu64 " drawn, %" PRIu64 " missing\n", open_count,
                total - open_count);
        list_missing(set, &present, open, &full, total - open_count, stream);
    }
}

void dump_terrain(const tl_level *level, FILE *stream) {
    for (uint32_t number = 1; number <= tl_tileset_count(level); number++) {
        const uint32_t count = tl_tileset_get(level, number).wang_set_count;
        for (uint32_t i = 0; i < count; i++) {
            const tl_wang_set set = tl_wang_set_at(level, number, i);
            dump_set(level, &set, stream);
        }
    }
}
