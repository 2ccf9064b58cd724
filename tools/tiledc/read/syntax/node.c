/* The calls on a node that are the same for both forms. Each passes through the file's `form`, a
 * table of functions that xml.c or json.c fills. */
#include "read/syntax/tree.h"

#include <inttypes.h>

/* ---- Places and messages ---- */

place node_place(const node *any, const char *key) {
    return (place){any->tree->source, (uintptr_t)any->tree->form->spot(any, key)};
}

place bulk_place(const node *owner, const char *at) {
    const tree *file = owner->tree;
    bool inside = (uintptr_t)at >= (uintptr_t)file->text && (uintptr_t)at <= (uintptr_t)file->end;
    return inside ? place_in_text(file, at) : node_place(owner, NULL);
}

const char *describe(const subject *about) {
    if (!about->kind)
        return "";
    if (about->name || about->id < 0)
        return format_text("%s \"%s\": ", about->kind, about->name ? about->name : "");
    return format_text("%s %" PRId64 ": ", about->kind, about->id);
}

static const char *introduce(const node *any) {
    const char *about = describe(&any->subject);
    return any->property ? format_text("%sproperty \"%s\": ", about, any->property) : about;
}

void node_fail(const node *any, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = format_text_v(format, arguments);
    va_end(arguments);
    fail(node_place(any, key), "%s%s", introduce(any), message);
}

void node_warn(warning_kind kind, const node *any, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = format_text_v(format, arguments);
    va_end(arguments);
    warn(kind, node_place(any, key), "%s%s", introduce(any), message);
}

/* ---- Fields ---- */

bool is_xml(const node *any) {
    return any->tree->form->is_xml;
}

scalar node_field(const node *owner, const char *key) {
    scalar value = owner->handle ? owner->tree->form->field(owner, key) : (scalar){0};
    return value.kind == SCALAR_TEXT && !*value.text ? (scalar){0} : value;
}

bool node_has(const node *owner, const char *key) {
    return node_field(owner, key).kind != SCALAR_ABSENT;
}

/* ---- Children ---- */

const char *node_name(const node *any) {
    return any->tree->form->name(any);
}

node node_child(const node *parent, const char *name) {
    node child = *parent;
    if (child.handle)
        child.tree->form->child(&child, name);
    return child;
}

cursor node_list(const node *parent, list_names names) {
    cursor at = {.list = *parent, .names = names};
    if (parent->handle)
        parent->tree->form->begin(&at);
    return at;
}

bool next_item(cursor *at) {
    at->item = at->list;
    if (!at->list.handle || !at->list.tree->form->next(at))
        return false;
    at->index++;
    return true;
}

bulk node_bulk(const node *owner, const char *key) {
    return owner->handle ? owner->tree->form->bulk(owner, key) : (bulk){0};
}

size_t count_items(const cursor *at) {
    return at->list.handle ? at->list.tree->form->count(at) : 0;
}
