/* Class defaults. A value of a class lists only the members that its author changed, and a member
 * may be of a class in turn. Each class's defaults are completed once, depth first, which also
 * finds a class that holds itself. */
#include "resolve/resolver.h"

typedef struct class_state {
    const measured_set *defaults; /* NULL while they are being worked out */
} class_state;

static const measured_set no_defaults;

static void complete_set(resolver *work, properties *set, unsigned depth);

/* NULL while the class is being worked out, which means that it holds itself. */
static const measured_set *defaults_of(resolver *work, const custom_type *type, unsigned depth) {
    table_value *known = table_put(&work->classes, &type, sizeof type, NULL);
    class_state *state = known->pointer;
    if (state)
        return state->defaults;
    known->pointer = state = NEW(class_state);

    place user = work->place;
    work->place = type->place;
    properties members = with_origin(&type->members, TL_ORIGIN_CLASS, type->name);
    complete_set(work, &members, depth);
    state->defaults = measure_set(work, members);
    work->place = user;
    return state->defaults;
}

/* False if the value is of a class that holds itself. */
static bool complete_value(resolver *work, property *value, unsigned depth) {
    if (value->type != TL_TYPE_CLASS && value->type != TL_TYPE_LIST)
        return true;
    check_nesting(work, depth + 1);
    const custom_type *type = find_custom_type(work->project, value->custom_type, USE_PROPERTY);
    const measured_set *defaults = type ? defaults_of(work, type, depth + 1) : &no_defaults;
    if (!defaults) {
        warn(WARN_CLASS_CYCLE, work->place, "class \"%s\" holds itself, so that member is left out",
             type->name);
        return false;
    }
    complete_set(work, &value->members, depth + 1);
    value->members = inherit(work, &defaults->properties, &value->members);
    check_nesting(work, depth + 1 + defaults->depth);
    return true;
}

static void complete_set(resolver *work, properties *set, unsigned depth) {
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++)
        if (complete_value(work, &set->items[i], depth))
            set->items[kept++] = set->items[i];
    set->count = kept;
}

void complete_values(resolver *work, properties *set) {
    complete_set(work, set, 0);
}

const properties *class_defaults(resolver *work, const char *name, custom_use use) {
    const custom_type *type = find_custom_type(work->project, name, use);
    return &(type ? defaults_of(work, type, 0) : &no_defaults)->properties;
}

void apply_class(resolver *work, properties *set, const char *name, custom_use use) {
    complete_values(work, set);
    *set = inherit(work, class_defaults(work, name, use), set);
}
