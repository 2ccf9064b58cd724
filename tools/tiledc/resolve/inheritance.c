/* Merges inherited properties with a thing's own, within the limits.
 *
 * Resolved sets never change, so they are shared freely: 100,000 objects of one class hold one set
 * between them, and the level stores it once. Only a merge makes a new set, and merges are
 * memoized, so that objects which override the same values share one too. What the merges make is
 * therefore what is really stored, and that is what --max-cell-bytes limits.
 *
 * Sharing lets a small file describe a huge value: a class that holds four of a class that holds
 * four of another, and so on. No game could walk that, so one set, written out in full, must fit
 * --max-source-bytes. */
#include "resolve/resolver.h"

#include <inttypes.h>

enum { PROPERTY_BYTES = 40 }; /* about what one takes in a source, besides its name and text */
enum { SMALL_SET = 8 };       /* merging one is cheaper than looking the merge up */

/* ---- Limits ---- */

void begin_file(resolver *work, const project *types, place where) {
    work->project = types;
    work->place = where;
    work->copied_bytes = 0;
}

static void check_expansion(const resolver *work, uint64_t bytes) {
    const uint64_t limit = work->doc->settings->limits.source_bytes;
    if (bytes > limit)
        fail(work->place,
             "with its classes and templates written out, the file is larger than %" PRIu64
             " bytes (--max-source-bytes)",
             limit);
}

void count_copied_bytes(resolver *work, uint64_t bytes) {
    work->copied_bytes += bytes;
    check_expansion(work, work->copied_bytes);
}

void check_nesting(const resolver *work, unsigned depth) {
    const uint64_t limit = work->doc->settings->limits.nesting;
    if (depth > limit)
        fail(work->place, "values are nested more than %" PRIu64 " deep (--max-nesting)", limit);
}

static uint64_t written_bytes(const property *value) {
    const bool has_path = value->origin == TL_ORIGIN_TEMPLATE; /* which varies with the folder */
    return PROPERTY_BYTES + text_bytes(value->name) + text_bytes(value->custom_type) +
           text_bytes(value->type == TL_TYPE_FILE ? value->authored : value->text) +
           (has_path ? 0 : text_bytes(value->source));
}

const measured_set *measure_set(resolver *work, properties set) {
    const uintptr_t identity[] = {(uintptr_t)set.items, set.count};
    const table_value *known = table_get(&work->measured, identity, sizeof identity);
    if (known)
        return known->pointer;
    measured_set *result = NEW(measured_set);
    result->properties = set;
    for (size_t i = 0; i < set.count; i++) {
        const property *each = &set.items[i];
        result->bytes += written_bytes(each);
        if (each->type == TL_TYPE_CLASS || each->type == TL_TYPE_LIST) {
            const measured_set *members = measure_set(work, each->members);
            result->bytes += members->bytes;
            if (result->depth <= members->depth)
                result->depth = members->depth + 1;
        }
        check_expansion(work, result->bytes);
    }
    check_nesting(work, result->depth);
    table_put(&work->measured, identity, sizeof identity, NULL)->pointer = result;
    return result;
}

/* ---- Merging ---- */

static void append_text(buffer *key, const char *text) {
    const bool present = text != NULL;
    buffer_append(key, &present, sizeof present);
    if (text)
        buffer_append(key, text, strlen(text) + 1);
}

/* Equal keys mean equal merges. Members go by their address, as equal ones mostly share that. */
static void describe_merge(buffer *key, const properties *weaker, const properties *stronger) {
    const uintptr_t identity[] = {(uintptr_t)weaker->items, weaker->count};
    key->count = 0;
    buffer_append(key, identity, sizeof identity);
    for (size_t i = 0; i < stronger->count; i++) {
        const property *each = &stronger->items[i];
        const uintptr_t fields[] = {each->type,
                                    each->origin,
                                    each->color,
                                    each->has_number,
                                    each->has_color,
                                    (uintptr_t)each->source,
                                    (uintptr_t)each->members.items,
                                    each->members.count};
        buffer_append(key, fields, sizeof fields);
        buffer_append(key, &each->number, sizeof each->number);
        append_text(key, each->name);
        append_text(key, each->custom_type);
        append_text(key, each->text);
        append_text(key, each->authored);
    }
}

static properties merge_and_count(resolver *work, const properties *weaker,
                                  const properties *stronger) {
    const uint64_t limit = work->doc->settings->limits.cell_bytes;
    work->merged_bytes += weaker->count * sizeof(property);
    if (work->merged_bytes > limit)
        fail(work->place,
             "inherited properties take more than %" PRIu64 " bytes (--max-cell-bytes)", limit);
    return merge_properties(weaker, stronger);
}

properties inherit(resolver *work, const properties *weaker, const properties *stronger) {
    if (!weaker->count || !stronger->count)
        return weaker->count ? *weaker : *stronger;
    if (weaker->count <= SMALL_SET)
        return merge_and_count(work, weaker, stronger);
    describe_merge(&work->merge_key, weaker, stronger);
    table_value *known =
        table_put(&work->merges, work->merge_key.items, work->merge_key.count, NULL);
    if (!known->pointer) {
        const properties merged = merge_and_count(work, weaker, stronger);
        known->pointer = copy_bytes(&merged, sizeof merged);
    }
    return *(const properties *)known->pointer;
}

properties with_origin(const properties *set, tl_origin origin, const char *giver) {
    if (!set->count)
        return *set;
    properties copy = {copy_bytes(set->items, set->count * sizeof(property)), set->count,
                       set->count};
    for (property *each = copy.items; each < copy.items + copy.count; each++) {
        if (each->origin != TL_ORIGIN_AUTHORED)
            continue;
        each->origin = origin;
        each->source = giver;
        each->members = with_origin(&each->members, origin, giver);
    }
    return copy;
}
