/* Collects sections, and lays them out as a file. */
#include "write/output.h"

#include "support/memory.h"
#include "support/paths.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define SECTION_FORM(name, tag, record) {tag, sizeof(record)},
static const struct {
    const char *tag;
    uint16_t stride;
} forms[] = {TL_SECTIONS(SECTION_FORM)};

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are written as they lie");

static _Noreturn void fail_for_size(void) {
    fail(NOWHERE, "the level would be larger than the format's limit of 4 GiB");
}

tl_span output_add(output *out, tl_i_section_id id, const void *records, size_t count) {
    buffer *section = &out->sections[id];
    if (count == 0)
        return (tl_span){0, 0};
    if (count > (UINT32_MAX - section->count) / forms[id].stride)
        fail_for_size();
    const tl_span span = {(uint32_t)(section->count / forms[id].stride), (uint32_t)count};
    buffer_append(section, records, count * forms[id].stride);
    return span;
}

tl_span output_share(output *out, tl_i_section_id id, const void *records, size_t count) {
    if (count == 0)
        return (tl_span){0, 0};
    const size_t size = count * forms[id].stride;
    const uint64_t hash = XXH3_64bits(records, size);
    bool added;
    table_value *known = table_put(&out->shared[id], &hash, sizeof hash, &added);
    const size_t offset = known->number * forms[id].stride;
    if (!added && size <= out->sections[id].count - offset &&
        memcmp(out->sections[id].items + offset, records, size) == 0)
        return (tl_span){(uint32_t)known->number, (uint32_t)count};
    const tl_span span = output_add(out, id, records, count);
    known->number = span.first;
    return span;
}

uint32_t output_string(output *out, const char *text) {
    return text && *text ? OUTPUT_SHARE(out, strings, text, strlen(text) + 1).first : 0;
}

uint32_t output_path(output *out, const char *path) {
    if (!path || !*path)
        return 0;
    bool added;
    table_value *known = table_put(&out->paths, path, strlen(path), &added);
    if (added)
        known->number = output_string(out, path_relative(out->doc->root, path));
    return (uint32_t)known->number;
}

uint32_t output_reference(output *out, file_ref file) {
    /* Made relative, an absolute path would depend on where the sources happen to lie. */
    return file.authored && path_is_absolute(file.authored) ? output_string(out, file.path)
                                                            : output_path(out, file.path);
}

float output_real(double value, place where) {
    if (!(fabs(value) <= FLT_MAX))
        fail(where, "the number %g is too large", value);
    return (float)value;
}

tl_file output_view(const output *out) {
    tl_file file = {0};
    for (size_t id = 0; id < TL_I_SECTION_COUNT; id++) {
        const buffer *section = &out->sections[id];
        file.sections[id] = (tl_i_section){
            section->items, (uint32_t)(section->count / forms[id].stride), forms[id].stride};
    }
    return file;
}

static void seal(tl_header_record *header, const byte_range_array *ranges) {
    const size_t unhashed = offsetof(tl_header_record, section_count);
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    for (size_t i = 0; i < ranges->count; i++) {
        const size_t skipped = i == 0 ? unhashed : 0;
        XXH3_64bits_update(&state, (const uint8_t *)ranges->items[i].bytes + skipped,
                           ranges->items[i].size - skipped);
    }
    const uint64_t checksum = XXH3_64bits_digest(&state);
    memcpy(header->checksum, &checksum, sizeof checksum);
}

byte_range_array output_finish(output *out) {
    tl_header_record *header = NEW(tl_header_record);
    tl_section_record *sections = allocate(TL_I_SECTION_COUNT, sizeof *sections);
    for (size_t id = 0; id < TL_I_SECTION_COUNT; id++)
        header->section_count += out->sections[id].count > 0;

    byte_range_array ranges = {0};
    ARRAY_ADD(ranges, (byte_range){header, sizeof *header});
    ARRAY_ADD(ranges, (byte_range){sections, header->section_count * sizeof *sections});
    uint64_t size = ranges.items[0].size + ranges.items[1].size;
    for (size_t id = 0; id < TL_I_SECTION_COUNT; id++) {
        const buffer *section = &out->sections[id];
        if (section->count == 0)
            continue;
        if (size % 4) {
            ARRAY_ADD(ranges, (byte_range){tl_i_zeros, (size_t)(4 - size % 4)});
            size += 4 - size % 4;
        }
        *sections = (tl_section_record){.stride = forms[id].stride,
                                        .offset = (uint32_t)size,
                                        .count = (uint32_t)(section->count / forms[id].stride)};
        memcpy(sections++->tag, forms[id].tag, 4);
        ARRAY_ADD(ranges, (byte_range){section->items, section->count});
        size += section->count;
    }
    if (size > UINT32_MAX)
        fail_for_size();
    memcpy(header->magic, TL_FORMAT_MAGIC, sizeof header->magic);
    header->version = TL_FORMAT_VERSION;
    header->file_size = (uint32_t)size;
    seal(header, &ranges);
    return ranges;
}
