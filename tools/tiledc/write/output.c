/* Collects records in their sections. Runs that are equal are stored once: a table for each section
 * goes from the hash of a run to where it first appeared. */
#include "write/output.h"

#include "support/memory.h"
#include "support/paths.h"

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

uint32_t output_path(output *out, const char *path) {
    if (!path || !*path)
        return 0;
    bool added;
    table_value *known = table_put(&out->paths, path, strlen(path), &added);
    if (added)
        known->number = output_string(out, path_relative(out->doc->root, path));
    return (uint32_t)known->number;
}

/* An absolute path is stored as a relative one, as Tiled would save it, if it leads to a place on
 * this machine: to a file that was read, or into a folder that it shares with the root. Any other,
 * such as "/usr/share/x" or one from another machine, says nothing about this one and stays. */
static bool stays_absolute(const output *out, file_ref file, bool was_read) {
    if (!file.authored || !file.path || !path_is_absolute(file.authored) || was_read)
        return false;
    return !*path_name(path_common_folder(out->doc->root, file.path));
}

stored_reference output_reference(output *out, file_ref file, bool was_read) {
    if (stays_absolute(out, file, was_read))
        return (stored_reference){output_string(out, file.path), file.authored};
    const uint32_t path = output_path(out, file.path);
    if (file.authored && file.path && path_is_absolute(file.authored))
        return (stored_reference){path, path_relative(out->doc->root, file.path)};
    return (stored_reference){path, file.authored};
}

float output_real(double value, place where) {
    if (!(fabs(value) <= FLT_MAX))
        fail(where, "the number %g is too large", value);
    return (float)value;
}
