/* Lists the tiles that each pattern of a Wang set can get, with their chances.
 *
 * Every marked tile, under every flip that its tileset allows, is a candidate. The candidates of
 * one pattern become an alias table, from which the runtime draws in constant time. Flips move
 * slots differently on squares, diamonds and hexagons, so a set may need a table for each shape. */
#include "bake/terrain_index.h"

#include "stages.h"
#include "support/memory.h"

#include "shared.h"

#include <math.h>

/* From the best. A pattern keeps only the candidates of the best rank that it has. */
typedef enum candidate_rank {
    RANK_PREFERRED,
    RANK_FLIPPED, /* in a tileset that prefers unflipped tiles */
    RANK_WEIGHTLESS,
    RANK_WEIGHTLESS_FLIPPED
} candidate_rank;

typedef struct candidate {
    tl_i_pattern pattern;
    double weight;
    uint32_t tile; /* an id under flags */
    candidate_rank rank;
} candidate;

typedef ARRAY(candidate) candidate_array;

/* ---- Candidates ---- */

enum { FLAG_COMBINATIONS = 16 }; /* of the four flags above TL_GID_MASK */

static bool allows_flags(uint32_t allowed, uint32_t flags, tl_wang_shape shape) {
    const bool hexagon = tl_i_is_hexagon(shape);
    const bool horizontal = flags & TL_FLIP_HORIZONTAL, vertical = flags & TL_FLIP_VERTICAL;
    const bool diagonal = flags & TL_FLIP_DIAGONAL, turn = flags & TL_TURN_120;
    /* Both turns make a half turn, as both flips do. A quarter turn would not fit a diamond. */
    if ((turn && (diagonal || !hexagon)) || (diagonal && shape == TL_SHAPE_DIAMOND))
        return false;
    if (allowed & TL_MAY_ROTATE) {
        const bool mirrored = horizontal ^ vertical ^ (diagonal && !hexagon);
        return !mirrored || allowed & (TL_MAY_FLIP_HORIZONTALLY | TL_MAY_FLIP_VERTICALLY);
    }
    return !diagonal && !turn && (!horizontal || allowed & TL_MAY_FLIP_HORIZONTALLY) &&
           (!vertical || allowed & TL_MAY_FLIP_VERTICALLY);
}

/* Nine of these multiply to a finite number. */
static double usable_probability(float probability) {
    return probability > 0 ? fmin(probability, 1e30) : 0;
}

/* Negative if the tile cannot be placed. */
static double weigh(const tileset *owner, const wang_set *set, uint32_t id, tl_i_pattern pattern) {
    const tile *described = find_tile(owner, id);
    if (id > TL_GID_MASK || (owner->image ? id >= owner->sheet_count : !described))
        return -1;
    double weight = described ? usable_probability(described->probability) : 1;
    for (uint32_t slot = 0; slot < 8; slot++) {
        const uint32_t color = tl_i_slot_color(pattern, slot);
        if (color > set->colors.count)
            return -1;
        if (color)
            weight *= usable_probability(set->colors.items[color - 1].probability);
    }
    return weight;
}

static candidate_rank rank_of(double weight, bool unwanted_flip) {
    if (weight > 0)
        return unwanted_flip ? RANK_FLIPPED : RANK_PREFERRED;
    return unwanted_flip ? RANK_WEIGHTLESS_FLIPPED : RANK_WEIGHTLESS;
}

static int compare_tiles(const candidate *a, const candidate *b) {
    const uint32_t a_id = a->tile & TL_GID_MASK, b_id = b->tile & TL_GID_MASK;
    return a_id != b_id ? COMPARE(a_id, b_id) : COMPARE(a->tile, b->tile);
}

/* The likeliest first. */
static int compare_preference(const candidate *a, const candidate *b) {
    if (a->rank != b->rank)
        return COMPARE(a->rank, b->rank);
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : compare_tiles(a, b);
}

static int compare_candidates(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    return a->pattern != b->pattern ? COMPARE(a->pattern, b->pattern) : compare_preference(a, b);
}

/* By pattern, then by preference. */
static candidate_array list_candidates(const tileset *owner, const wang_set *set,
                                       tl_wang_shape shape) {
    const tl_i_pattern mask = tl_i_slot_mask(tl_i_shape_slots(shape, set->type));
    const bool prefers = owner->transformations & TL_PREFER_UNTRANSFORMED;
    candidate_array list = {0};
    for (size_t i = 0; i < set->tiles.count; i++) {
        const tl_wang_tile_record *marked = &set->tiles.items[i];
        const tl_i_pattern pattern = tl_i_pattern_of(marked->colors) & mask;
        const double weight = weigh(owner, set, marked->id, pattern);
        for (uint32_t bits = 0; bits < FLAG_COMBINATIONS && weight >= 0; bits++) {
            const uint32_t flags = bits * (TL_GID_MASK + 1);
            if (allows_flags(owner->transformations, flags, shape))
                ARRAY_ADD(list, (candidate){.pattern = tl_i_flip_pattern(pattern, flags, shape),
                                            .weight = weight,
                                            .tile = marked->id | flags,
                                            .rank = rank_of(weight, prefers && flags)});
        }
    }
    ARRAY_SORT(list, compare_candidates);
    return list;
}

static bool same_candidates(const candidate_array *a, const candidate_array *b) {
    for (size_t i = 0; i < a->count && a->count == b->count; i++)
        if (compare_candidates(&a->items[i], &b->items[i]) != 0)
            return false;
    return a->count == b->count;
}

/* ---- Tables ---- */

typedef struct group {
    const candidate *members; /* the likeliest first */
    size_t count;
} group;

static int compare_groups(const void *a, const void *b) {
    return compare_preference(((const group *)a)->members, ((const group *)b)->members);
}

/* Walker's alias method: each column holds one candidate's share, topped up from a richer one.
 * With the shares falling, the rich are spent from the front while the poor are served from the
 * back. `shares` is room for a number a member. */
static void add_choices(wang_table *table, group alike, double *shares) {
    const bool weightless = alike.members[0].weight <= 0;
    double total = 0;
    for (size_t i = 0; i < alike.count; i++)
        total += shares[i] = weightless ? 1 : alike.members[i].weight;
    for (size_t i = 0; i < alike.count; i++) {
        const uint32_t id = alike.members[i].tile;
        shares[i] = shares[i] / total * (double)alike.count;
        ARRAY_ADD(table->choices, (tl_wang_choice_record){{id, id}, 0});
    }

    tl_wang_choice_record *columns = table->choices.items + table->choices.count - alike.count;
    for (size_t rich = 0, last = alike.count - 1; rich < last;) {
        /* A rich one that has given too much is served by the next. */
        const size_t poor = shares[rich] < 1 ? rich++ : last--;
        columns[poor].tiles[1] = alike.members[rich].tile;
        columns[poor].odds = (uint32_t)fmin(fmax(shares[poor], 0) * 0x1p32, UINT32_MAX);
        shares[rich] -= 1 - shares[poor];
    }
}

static wang_table make_table(const candidate_array *list, const wang_set *set) {
    ARRAY(group) groups = {0};
    for (size_t i = 0; i < list->count; i++) {
        const candidate *next = &list->items[i];
        if (i == 0 || next->pattern != next[-1].pattern)
            ARRAY_ADD(groups, (group){next, 0});
        ARRAY_LAST(groups)->count += next->rank == ARRAY_LAST(groups)->members->rank;
    }
    ARRAY_SORT(groups, compare_groups);

    wang_table table = {.color_count =
                            (uint8_t)(set->colors.count < 255 ? set->colors.count : 255)};
    double *shares = allocate_dirty(list->count, sizeof *shares);
    for (size_t i = 0; i < groups.count; i++) {
        const group alike = groups.items[i];
        tl_wang_pattern_record record = {
            .choices = {(uint32_t)table.choices.count, (uint32_t)alike.count}};
        memcpy(record.colors, &alike.members->pattern, sizeof record.colors);
        for (uint32_t slot = 0; slot < 8; slot++)
            table.slots |= (uint8_t)((record.colors[slot] != 0) << slot);
        ARRAY_ADD(table.patterns, record);
        add_choices(&table, alike, shares);
    }
    index_wang_table(&table);
    return table;
}

/* Makes a table for each shape that some map has, and lets it serve the others that it suits. */
static wang_rules *bake_set(const tileset *owner, const wang_set *set, uint32_t layouts) {
    candidate_array lists[TL_SHAPE_COUNT];
    for (tl_wang_shape shape = 0; shape < TL_SHAPE_COUNT; shape++)
        lists[shape] = list_candidates(owner, set, shape);

    wang_rules *rules = NEW(wang_rules);
    rules->inset = setting_is_true(&set->properties, "inset", false);
    uint32_t served = 0;
    for (tl_layout layout = 0; layout <= TL_LAYOUT_HEX_AXIAL; layout++) {
        const tl_wang_shape shape = tl_i_shape_for(layout, set->type);
        if (!(layouts >> layout & 1) || served >> shape & 1)
            continue;
        wang_table table = make_table(&lists[shape], set);
        for (tl_wang_shape other = 0; other < TL_SHAPE_COUNT; other++)
            table.shapes |= (uint8_t)(same_candidates(&lists[shape], &lists[other]) << other);
        served |= table.shapes;
        ARRAY_ADD(rules->tables, table);
    }
    return rules;
}

void bake_terrain(document *doc) {
    uint32_t *layouts = allocate(doc->tilesets.count, sizeof *layouts); /* a bit for each in use */
    for (size_t m = 0; m < doc->maps.count; m++) {
        const map *user = doc->maps.items[m];
        /* A bare tileset is there for levels made from code, whose layout could be any. */
        const uint32_t used =
            user->layers.count ? 1u << tl_i_layout_for(user->orientation, user->flags) : UINT32_MAX;
        for (size_t i = 0; i < user->tilesets.count; i++)
            layouts[user->tilesets.items[i].tileset->index] |= used;
    }
    for (size_t t = 0; t < doc->tilesets.count; t++) {
        tileset *owner = doc->tilesets.items[t];
        for (size_t i = 0; i < owner->wang_sets.count; i++) {
            wang_set *set = &owner->wang_sets.items[i];
            set->rules = bake_set(owner, set, layouts[t]);
        }
    }
}
