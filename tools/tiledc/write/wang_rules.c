/* Writes the tables of a Wang set. */
#include "wang_rules.h"
#include "write/output.h"

#define BYTES_OF(array)                                                                            \
    { (array).items, (array).count * sizeof((array).items[0]) }

uint32_t write_wang_rules(output *out, const wang_set *set) {
    const wang_rules *rules = set->rules;
    if (!rules || !rules->tables.count)
        return 0;
    tl_wang_rules_record records[TL_SHAPE_COUNT];
    for (size_t i = 0; i < rules->tables.count; i++) {
        const wang_table *baked = &rules->tables.items[i];
        tl_wang_rules_record *record = &records[i];
        *record = (tl_wang_rules_record){.shapes = baked->shapes,
                                         .slots = baked->slots,
                                         .color_count = baked->color_count,
                                         .seed = baked->seed};
        record->flags = (uint8_t)((i + 1 < rules->tables.count ? TL_WANG_RULES_MORE : 0) |
                                  (rules->inset ? TL_WANG_RULES_INSET : 0));
        const byte_range tables[TL_WANG_TABLES] = {
            BYTES_OF(baked->patterns), BYTES_OF(baked->choices), BYTES_OF(baked->buckets),
            BYTES_OF(baked->closest), BYTES_OF(baked->steps)};
        for (size_t j = 0; j < TL_WANG_TABLES; j++)
            record->tables[j] = OUTPUT_SHARE(out, wang_tables, tables[j].bytes, tables[j].size / 4);
    }
    return OUTPUT_SHARE(out, wang_rules, records, rules->tables.count).first + 1;
}
