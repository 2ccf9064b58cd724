/* Checked reads of a file's records, and binary searches of its sorted runs.
 *
 * A file may be damaged anywhere, and opening looks at none of its records. So no index or span
 * from the file is trusted: an index out of range reads as a record of zeros, and a span out of
 * range as an empty one. Zeros are a harmless value for every field, so callers need no checks. */
#include "internal.h"

#include <string.h>

const uint32_t tl_i_zeros[sizeof(tl_i_any_record) / sizeof(uint32_t)] = {0};

const void *tl_i_record(const tl_file *file, tl_i_section_id id, uint32_t index) {
    return tl_i_hot_record(file, id, index);
}

uint32_t tl_i_record_count(const tl_file *file, tl_i_section_id id) {
    return file->sections[id].count;
}

tl_span tl_i_span(const tl_file *file, tl_i_section_id id, tl_span span) {
    if ((uint64_t)span.first + span.count > file->sections[id].count)
        span.first = span.count = 0;
    return span;
}

const char *tl_i_string(const tl_file *file, uint32_t offset) {
    return TL_HOT_RECORD(file, strings, offset);
}

tl_color tl_i_color(uint32_t argb) {
    const tl_color color = {(uint8_t)(argb >> 16), (uint8_t)(argb >> 8), (uint8_t)argb,
                            (uint8_t)(argb >> 24)};
    return color;
}

tl_image tl_i_image(const tl_file *file, uint32_t number) {
    const tl_image_record *record = TL_RECORD(file, images, number - 1);
    const tl_image image = {tl_i_string(file, record->path),
                            tl_i_string(file, record->authored_path), record->width, record->height,
                            tl_i_color(record->color_key)};
    return image;
}

/* Compares a record's first word with the key. */
static int record_compare(const tl_file *file, const void *record, const char *text,
                          uint32_t number) {
    const uint32_t key = *(const uint32_t *)record;
    return text ? strcmp(tl_i_string(file, key), text) : (key > number) - (key < number);
}

uint32_t tl_i_bound(const tl_file *file, tl_i_section_id id, tl_span span, const char *text,
                    uint32_t number, bool past) {
    span = tl_i_span(file, id, span);
    uint32_t low = span.first, high = span.first + span.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const int order = record_compare(file, tl_i_hot_record(file, id, middle), text, number);
        if (order < 0 || (past && order == 0))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

tl_span tl_i_find(const tl_file *file, tl_i_section_id id, tl_span span, const char *text,
                  uint32_t number) {
    tl_span found = {tl_i_bound(file, id, span, text, number, false), 0};
    const uint32_t end = tl_i_bound(file, id, span, text, number, true);
    found.count = end > found.first ? end - found.first : 0;
    return found;
}

uint32_t tl_i_find_first(const tl_file *file, tl_i_section_id id, tl_span span, const char *text,
                         uint32_t number) {
    span = tl_i_span(file, id, span);
    const uint32_t index = tl_i_bound(file, id, span, text, number, false);
    const bool found = index < span.first + span.count &&
                       record_compare(file, tl_i_record(file, id, index), text, number) == 0;
    return found ? index : TL_I_NONE;
}

uint32_t tl_i_look_up(const tl_file *file, tl_span keys, const char *text, uint32_t number) {
    return TL_RECORD(file, keys, tl_i_find_first(file, tl_i_section_keys, keys, text, number))
        ->value;
}
