/* Lays the sections out as a file: the header, the section table, then each section that is not
 * empty, aligned to 4 bytes. Nothing is copied; the file is a list of byte ranges.
 *
 * Records are written as they lie in memory, so the compiler too needs a little-endian machine. */
#include "write/output.h"

#include "support/memory.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define SECTION_TAG(name, tag, record) tag,
static const char *const section_tags[] = {TL_SECTIONS(SECTION_TAG)};

static const uint8_t padding[4];

static void close_draft(void *draft) {
    tl_file_close(draft);
}

/* It has no pixels, which nothing in the second pass reads. */
const tl_file *open_draft(const output *out) {
    tl_i_section sections[TL_I_SECTION_COUNT];
    for (size_t id = 0; id < TL_I_SECTION_COUNT; id++) {
        const buffer *bytes = &out->sections[id];
        const uint32_t stride = section_strides[id];
        sections[id] = (tl_i_section){bytes->items, (uint32_t)(bytes->count / stride), stride};
    }
    tl_file *draft = tl_i_open_draft(sections, &(tl_allocator){0});
    if (!draft)
        fail_for_memory();
    add_cleanup(close_draft, draft);
    return draft;
}

/* A runtime that skipped one of these would draw or collide wrongly. */
static bool is_required(size_t id) {
    return id == tl_i_section_bases || id == tl_i_section_patterns ||
           id == tl_i_section_object_regions;
}

/* The first range is the header. */
static uint64_t checksum_of(const byte_range_array *ranges) {
    const size_t unhashed = offsetof(tl_header_record, section_count);
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    for (size_t i = 0; i < ranges->count; i++) {
        const byte_range *range = &ranges->items[i];
        const size_t skipped = i == 0 ? unhashed : 0;
        XXH3_64bits_update(&state, (const uint8_t *)range->bytes + skipped, range->size - skipped);
    }
    return XXH3_64bits_digest(&state);
}

/* The bytes of a section, in order. Only the pixels come in several pieces. */
static byte_range_array ranges_of_section(const output *out, size_t id) {
    if (id == tl_i_section_pixels)
        return out->doc->textures.pixels;
    byte_range_array whole = {0};
    if (out->sections[id].count)
        ARRAY_ADD(whole, (byte_range){out->sections[id].items, out->sections[id].count});
    return whole;
}

byte_range_array write_file(output *out) {
    tl_header_record *header = NEW(tl_header_record);
    tl_section_record *sections = allocate(TL_I_SECTION_COUNT, sizeof *sections);
    byte_range_array contents[TL_I_SECTION_COUNT];
    for (size_t id = 0; id < TL_I_SECTION_COUNT; id++) {
        contents[id] = ranges_of_section(out, id);
        header->section_count += contents[id].count > 0;
    }

    byte_range_array ranges = {0};
    ARRAY_ADD(ranges, (byte_range){header, sizeof *header});
    ARRAY_ADD(ranges, (byte_range){sections, header->section_count * sizeof *sections});
    uint64_t size = ranges.items[0].size + ranges.items[1].size;
    for (size_t id = 0; id < TL_I_SECTION_COUNT; id++) {
        if (contents[id].count == 0)
            continue;
        if (size % 4) {
            ARRAY_ADD(ranges, (byte_range){padding, (size_t)(4 - size % 4)});
            size += 4 - size % 4;
        }
        const uint64_t start = size;
        for (size_t i = 0; i < contents[id].count; i++) {
            ARRAY_ADD(ranges, contents[id].items[i]);
            size += contents[id].items[i].size;
        }
        *sections = (tl_section_record){.flags = is_required(id) ? TL_SECTION_REQUIRED : 0,
                                        .stride = section_strides[id],
                                        .offset = (uint32_t)start,
                                        .count = (uint32_t)((size - start) / section_strides[id])};
        memcpy(sections++->tag, section_tags[id], 4);
    }
    if (size > UINT32_MAX)
        fail_for_size();
    memcpy(header->magic, TL_FORMAT_MAGIC, sizeof header->magic);
    header->version = TL_FORMAT_VERSION;
    header->file_size = (uint32_t)size;
    const uint64_t checksum = checksum_of(&ranges);
    memcpy(header->checksum, &checksum, sizeof checksum);
    return ranges;
}
