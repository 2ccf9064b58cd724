/* Collects records in their sections. Runs that are equal are stored once: a table for each section
 * goes from the hash of a run to where it first appeared. */
#include "write/output.h"

#include "support/memory.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define SECTION_STRIDE(name, tag, record) sizeof(record),
const uint16_t section_strides[TL_I_SECTION_COUNT] = {TL_SECTIONS(SECTION_STRIDE)};

_Noreturn void fail_for_size(void) {
    fail(NOWHERE, "the level would be larger than the format's limit of 4 GiB");
}

tl_span output_add(output *out, tl_i_section_id id, const void *records, size_t count) {
    buffer *section = &out->sections[id];
    if (count == 0)
        return (tl_span){0, 0};
    if (count > (UINT32_MAX - section->count) / section_strides[id])
        fail_for_size();
    const tl_span span = {(uint32_t)(section->count / section_strides[id]), (uint32_t)count};
    buffer_append(section, records, count * section_strides[id]);
    return span;
}

tl_span output_share(output *out, tl_i_section_id id, const void *records, size_t count) {
    if (count == 0)
        return (tl_span){0, 0};
    const size_t size = count * section_strides[id];
    const uint64_t hash = XXH3_64bits(records, size);
    bool added;
    table_value *known = table_put(&out->shared[id], &hash, sizeof hash, &added);
    const size_t offset = known->number * section_strides[id];
    if (!added && size <= out->sections[id].count - offset &&
        memcmp(out->sections[id].items + offset, records, size) == 0)
        return (tl_span){(uint32_t)known->number, (uint32_t)count};
    const tl_span span = output_add(out, id, records, count);
    known->number = span.first;
    return span;
}

uint32_t output_string(output *out, const char *text) {
    enum { LONG_TEXT = 256 };
    if (!text || !*text)
        return 0;
    if (strnlen(text, LONG_TEXT) < LONG_TEXT)
        return OUTPUT_SHARE(out, strings, text, strlen(text) + 1).first;
    /* Any number of things may inherit one long text, which is then not hashed again. */
    table_value *known = table_put(&out->long_texts, &text, sizeof text, NULL);
    if (!known->number)
        known->number = OUTPUT_SHARE(out, strings, text, strlen(text) + 1).first;
    return (uint32_t)known->number;
}

uint32_t output_art(const output *out, uint32_t art) {
    return (art & TL_ART_KIND) == TL_ART_SLICES ? art + out->first_slice : art;
}

float output_real(double value, place where) {
    if (!(fabs(value) <= FLT_MAX))
        fail(where, "the number %g is too large", value);
    return (float)value;
}
