/* Checks a game's rules, finds the tables that the compiler made for their Wang set, and looks
 * patterns up in them: exactly through the perfect hash, or else by the fewest differing slots. */
#include "internal.h"

static bool prepare_wang_tables(tl_i_tiler *tiler, const tl_wang_set *set) {
    const tl_file *file = set->level->file;
    const uint32_t first = TL_RECORD(file, wang_sets, set->index)->rules - 1;
    const tl_wang_rules_record *record = TL_RECORD(file, wang_rules, first);
    for (uint32_t i = 1; !(record->shapes >> tiler->shape & 1); i++) {
        if (i == TL_SHAPE_COUNT || !(record->flags & TL_WANG_RULES_MORE))
            return false;
        record = TL_RECORD(file, wang_rules, first + i);
    }
    tiler->file = file;
    tiler->record = record;
    tiler->inset = tiler->rules->inset || record->flags & TL_WANG_RULES_INSET;
    tiler->slots = record->slots;
    tiler->mask = tl_i_slot_mask(record->slots);
    tiler->factor = tl_i_seed_factor(record->seed);
    tiler->first_gid = tl_i_tileset_ref(set->level, set->tileset)->first_gid;
    for (uint32_t i = 0; i < TL_WANG_TABLES; i++) {
        /* Of each table's items, in the format's order. */
        static const uint8_t sizes[] = {sizeof(tl_wang_pattern_record),
                                        sizeof(tl_wang_choice_record), 4, 1, 1};
        const tl_span words = TL_SPAN(file, wang_tables, record->tables[i]);
        tiler->counts[i] = words.count * 4 / sizes[i];
        tiler->tables[i] = TL_RECORD(file, wang_tables, tiler->counts[i] ? words.first : TL_I_NONE);
    }
    return true;
}

/* The type of Wang set whose slots the rules use. */
static tl_wang_type type_of_rules(const tl_rules *rules) {
    switch (rules->scheme) {
    case TL_SCHEME_WANG:
        return rules->set.type;
    case TL_SCHEME_BLOB47:
        return TL_WANG_MIXED;
    case TL_SCHEME_CORNER16:
        return TL_WANG_CORNER;
    default:
        return TL_WANG_EDGE;
    }
}

bool tl_i_prepare_rules(tl_i_tiler *tiler, const tl_rules *rules, const tl_level *level) {
    const bool wang = rules->scheme == TL_SCHEME_WANG;
    memset(tiler, 0, sizeof *tiler);
    if ((uint32_t)rules->scheme > TL_SCHEME_CORNER16 ||
        (uint32_t)rules->layout > TL_LAYOUT_HEX_AXIAL ||
        (wang ? !rules->set.tileset || !rules->set.level : !rules->gids))
        return false;
    if (!level)
        level = rules->set.level;
    tiler->rules = rules;
    tiler->layout = rules->layout;
    if (tiler->layout == TL_LAYOUT_OF_MAP)
        tiler->layout = level ? tl_layout_of(level) : TL_LAYOUT_SQUARE;
    tiler->traits = *tl_i_traits_of(tiler->layout);
    tiler->dual = wang ? rules->dual : rules->scheme == TL_SCHEME_CORNER16;

    const uint32_t type = type_of_rules(rules);
    const bool hexagons = tiler->traits.hexagons;
    const bool compass = tiler->layout == TL_LAYOUT_COMPASS;
    tiler->shape = tl_i_shape_for(tiler->layout, type);
    tiler->slots = tl_i_shape_slots(tiler->shape, type);
    if (!tl_i_is_hexagon(tiler->shape))
        tiler->corners = compass ? TL_I_EDGE_SLOTS : TL_I_CORNER_SLOTS;
    if (tiler->dual && (hexagons || compass))
        return false;
    return wang ? prepare_wang_tables(tiler, &rules->set)
                : hexagons == (rules->scheme == TL_SCHEME_EDGE64);
}

uint32_t tl_i_colored_slots(const tl_rules *rules) {
    tl_i_tiler tiler;
    return tl_i_prepare_rules(&tiler, rules, NULL) ? tiler.slots : (uint32_t)TL_I_ALL_SLOTS;
}

/* The index that the table of closest patterns gives, or one that is too high. That table goes by
 * the pattern read as a number, with a digit for each slot in use. */
static uint32_t tabled_closest(const tl_i_tiler *tiler, tl_i_pattern pattern) {
    const uint32_t base = tiler->record->color_count + 1u;
    uint64_t index = 0;
    for (uint32_t slot = 8; slot--;) {
        if (tl_i_slot_color(pattern, slot) >= base)
            return UINT32_MAX;
        if (tl_i_has_slot(tiler->slots, slot))
            index = index * base + tl_i_slot_color(pattern, slot);
    }
    return tl_i_wang_byte(tiler, TL_WANG_CLOSEST, index, UINT32_MAX);
}

const tl_wang_pattern_record *tl_i_closest_pattern(const tl_i_tiler *tiler, tl_i_pattern pattern) {
    const uint32_t tabled = tabled_closest(tiler, pattern);
    if (tabled < tiler->counts[TL_WANG_PATTERNS])
        return tl_i_pattern_at(tiler, tabled);

    const tl_wang_pattern_record *best = tl_i_pattern_at(tiler, 0);
    uint64_t lowest = UINT64_MAX;
    for (uint32_t i = 0; i < tiler->counts[TL_WANG_PATTERNS]; i++) {
        const tl_wang_pattern_record *record = tl_i_pattern_at(tiler, i);
        const uint64_t distance = tl_i_pattern_distance(tl_i_pattern_of(record->colors), pattern);
        /* Choices are stored from the likeliest pattern on, so their position settles a tie. */
        const uint64_t rank = distance << 32 | record->choices.first;
        if (rank < lowest) {
            lowest = rank;
            best = record;
        }
    }
    return best;
}

uint64_t tl_i_noise_at(tl_cell cell, uint32_t seed) {
    const uint64_t row = ((uint64_t)seed << 32 | (uint32_t)cell.y) + TL_I_GOLDEN_STEP;
    return tl_i_stir(tl_i_stir(row)) + (uint64_t)(int64_t)cell.x * TL_I_GOLDEN_STEP;
}

const tl_wang_pattern_record *tl_i_exact_pattern(const tl_i_tiler *tiler, tl_i_pattern pattern) {
    const tl_wang_pattern_record *record = tl_i_probe_pattern(tiler, pattern);
    return tl_i_pattern_of(record->colors) == pattern ? record : NULL;
}

uint32_t tl_i_wang_gid(const tl_i_tiler *tiler, tl_i_pattern pattern, tl_cell cell) {
    if (!pattern)
        return 0;
    const tl_wang_pattern_record *record = tl_i_exact_pattern(tiler, pattern);
    if (!record)
        record = tl_i_closest_pattern(tiler, pattern);
    const tl_wang_choice_record *columns = tl_i_choices_of(tiler, record->choices);
    const uint64_t noise = tl_i_noise_at(cell, tiler->rules->seed);
    return columns ? tiler->first_gid + tl_i_choose_tile(columns, record->choices.count, noise) : 0;
}

bool tl_i_gid_pattern(const tl_i_tiler *tiler, uint32_t gid, tl_i_pattern *pattern) {
    const tl_file *file = tiler->file;
    const tl_wang_set *set = &tiler->rules->set;
    *pattern = 0;
    if (!file || (gid & TL_GID_MASK) < tiler->first_gid)
        return false;
    const uint32_t found = tl_i_find_first(file, tl_i_section_wang_tiles,
                                           TL_RECORD(file, wang_sets, set->index)->tiles, NULL,
                                           (gid & TL_GID_MASK) - tiler->first_gid);
    if (found == TL_I_NONE)
        return false;
    *pattern = tl_i_pattern_of(TL_RECORD(file, wang_tiles, found)->colors);
    if (gid > TL_GID_MASK)
        *pattern =
            tl_i_flip_pattern(*pattern & tl_i_slot_mask(tl_i_shape_slots(tiler->shape, set->type)),
                              gid, tiler->shape);
    *pattern &= tiler->mask;
    return true;
}

uint32_t tl_wang_gid(const tl_rules *rules, const uint8_t colors[8], int32_t x, int32_t y) {
    const tl_cell cell = {x, y};
    tl_i_tiler tiler;
    return tl_i_prepare_rules(&tiler, rules, NULL)
               ? tl_i_wang_gid(&tiler, tl_i_pattern_of(colors) & tiler.mask, cell)
               : 0;
}

bool tl_wang_colors(const tl_rules *rules, uint32_t gid, uint8_t colors[8]) {
    tl_i_tiler tiler;
    tl_i_pattern pattern = 0;
    const bool found =
        tl_i_prepare_rules(&tiler, rules, NULL) && tl_i_gid_pattern(&tiler, gid, &pattern);
    memcpy(colors, &pattern, sizeof pattern);
    return found;
}

bool tl_wang_pattern_at(const tl_rules *rules, uint32_t index, uint8_t colors[8]) {
    tl_i_tiler tiler;
    if (!tl_i_prepare_rules(&tiler, rules, NULL) || index >= tiler.counts[TL_WANG_PATTERNS])
        return false;
    memcpy(colors, tl_i_pattern_at(&tiler, index)->colors, 8);
    return true;
}
