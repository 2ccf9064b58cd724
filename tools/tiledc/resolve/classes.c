/* Class defaults, and the limits that keep inheritance from multiplying a small file. */
#include "resolve/resolver.h"

#include <inttypes.h>

enum { PROPERTY_BYTES = 40 }; /* about what one takes in a source, besides its name and text */

typedef struct class_state {
    legacy defaults;
    bool done;
} class_state;

static const legacy no_legacy;

/* ---- Limits ---- */

void begin_file(resolver *work, const project *types, place where) {
    work->project = types;
    work->place = where;
    work->file_bytes = 0;
}

static void check_bytes(const resolver *work, uint64_t bytes) {
    uint64_t limit = work->doc->settings->limits.source_bytes;
    if (bytes > limit)
        fail(work->place,
             "with its classes and templates written out, the file is larger than %" PRIu64
             " bytes (--max-source-bytes)",
             limit);
}

void spend(resolver *work, uint64_t bytes) {
    check_bytes(work, work->file_bytes += bytes);
}

static void check_depth(const resolver *work, unsigned depth) {
    uint64_t limit = work->doc->settings->limits.nesting;
    if (depth > limit)
        fail(work->place, "values are nested more than %" PRIu64 " deep (--max-nesting)", limit);
}

/* Sets are shared, so this may visit far more than memory holds. It stops at the limit. */
static void weigh(const resolver *work, const properties *set, unsigned depth, legacy *whole) {
    check_depth(work, depth);
    if (depth > whole->depth)
        whole->depth = depth;
    for (size_t i = 0; i < set->count; i++) {
        const property *each = &set->items[i];
        whole->bytes += PROPERTY_BYTES + text_bytes(each->name) + text_bytes(each->custom_type) +
                        text_bytes(each->type == TL_TYPE_FILE ? each->authored : each->text);
        if (each->origin != TL_ORIGIN_TEMPLATE) /* a path is short, but varies with the folder */
            whole->bytes += text_bytes(each->source);
        check_bytes(work, whole->bytes);
        if (each->type == TL_TYPE_CLASS || each->type == TL_TYPE_LIST)
            weigh(work, &each->members, depth + 1, whole);
    }
}

legacy make_legacy(resolver *work, properties set) {
    legacy result = {.properties = set};
    weigh(work, &set, 0, &result);
    return result;
}

properties inherit(resolver *work, const legacy *weaker, const properties *stronger) {
    uint64_t limit = work->doc->settings->limits.cell_bytes;
    spend(work, weaker->bytes);
    if (stronger->count &&
        (work->merged_bytes += weaker->properties.count * sizeof(property)) > limit)
        fail(work->place,
             "inherited properties take more than %" PRIu64 " bytes (--max-cell-bytes)", limit);
    return merge_properties(&weaker->properties, stronger);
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

/* ---- Defaults ---- */

static void complete_set(resolver *work, properties *set, unsigned depth);

/* NULL while the class is being worked out, which means that it holds itself. */
static const legacy *defaults_of(resolver *work, const custom_type *type, unsigned depth) {
    table_value *known = table_put(&work->classes, &type, sizeof type, NULL);
    class_state *state = known->pointer;
    if (state)
        return state->done ? &state->defaults : NULL;
    known->pointer = state = NEW(class_state);

    place user = work->place;
    work->place = type->place;
    properties members = with_origin(&type->members, TL_ORIGIN_CLASS, type->name);
    complete_set(work, &members, depth);
    *state = (class_state){make_legacy(work, members), true};
    work->place = user;
    return &state->defaults;
}

/* False if the value is of a class that holds itself. */
static bool complete_value(resolver *work, property *value, unsigned depth) {
    if (value->type != TL_TYPE_CLASS && value->type != TL_TYPE_LIST)
        return true;
    check_depth(work, depth + 1);
    const custom_type *type = find_custom_type(work->project, value->custom_type, USE_PROPERTY);
    const legacy *defaults = type ? defaults_of(work, type, depth + 1) : &no_legacy;
    if (!defaults) {
        warn(work->place, "class \"%s\" holds itself, so that member is left out", type->name);
        return false;
    }
    complete_set(work, &value->members, depth + 1);
    value->members = inherit(work, defaults, &value->members);
    check_depth(work, depth + 1 + defaults->depth);
    return true;
}

static void complete_set(resolver *work, properties *set, unsigned depth) {
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++)
        if (complete_value(work, &set->items[i], depth) && kept++ != i)
            set->items[kept - 1] = set->items[i];
    set->count = kept;
}

void complete_values(resolver *work, properties *set) {
    complete_set(work, set, 0);
}

const legacy *class_defaults(resolver *work, const char *name, custom_use use) {
    const custom_type *type = find_custom_type(work->project, name, use);
    return type ? defaults_of(work, type, 0) : &no_legacy;
}

void apply_class(resolver *work, properties *set, const char *name, custom_use use) {
    complete_values(work, set);
    *set = inherit(work, class_defaults(work, name, use), set);
}
