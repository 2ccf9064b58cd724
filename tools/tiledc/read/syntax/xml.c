/* The XML side of a node. Its handle is an element in the array that xml.h describes. */
#include "read/syntax/xml.h"

#include <string.h>

static void xml_parse(tree *file, node *root) {
    xml_document *xml = file->parsed = NEW(xml_document);
    *xml = parse_xml(file);
    root->handle = xml->elements.items;
}

static void xml_close(tree *file) {
    const xml_document *xml = file->parsed;
    discard(xml->elements.items, xml->elements.capacity * sizeof(element));
    discard(xml->attributes.items, xml->attributes.capacity * sizeof(const char *));
    discard(xml->strings.items, xml->strings.capacity);
    discard(xml->cuts.items, xml->cuts.capacity * sizeof(xml_cut));
}

/* Most names differ in their first letter, which spares the call. */
static bool same_name(const char *a, const char *b) {
    return *a == *b && !strcmp(a, b);
}

/* The element that follows this one and all that it holds. */
static element *after(element *item) {
    return item + 1 + item->descendants;
}

static scalar xml_field(const node *owner, const char *key) {
    const element *item = owner->handle;
    if (!key && item->text)
        return (scalar){.kind = SCALAR_TEXT, .text = item->text};
    for (size_t i = 0; key && i < item->attribute_count; i++)
        if (same_name(item->attributes[2 * i], key))
            return (scalar){.kind = SCALAR_TEXT, .text = item->attributes[2 * i + 1]};
    return (scalar){0};
}

static const char *xml_name(const node *any) {
    return ((const element *)any->handle)->name;
}

/* Of several children with the name, the last counts, as in Tiled. */
static void xml_child(node *parent, const char *name) {
    element *owner = parent->handle;
    parent->handle = NULL;
    for (element *child = owner + 1; child < after(owner); child = after(child))
        if (same_name(child->name, name))
            parent->handle = child;
}

/* Elements from `next` up to `end` are candidates for items. In a list with a wrapper that range is
 * empty at first, and becomes the contents of each wrapper in turn. */
static void xml_begin(cursor *at) {
    element *owner = at->list.handle;
    at->next = owner + 1;
    at->end = at->names.wrapper ? at->next : after(owner);
}

static bool xml_next(cursor *at) {
    for (element *item; (item = at->next) < after(at->list.handle);) {
        at->next = after(item);
        if (item < (element *)at->end) {
            at->item.handle = item;
            if (!at->names.element || same_name(item->name, at->names.element))
                return true;
        } else if (same_name(item->name, at->names.wrapper)) {
            at->next = item + 1;
            at->end = after(item);
        }
    }
    return false;
}

static size_t xml_count(const cursor *at) {
    size_t count = 0;
    for (cursor copy = *at; xml_next(&copy);)
        count++;
    return count;
}

static bulk xml_bulk(const node *owner, const char *key) {
    (void)key;
    const element *item = owner->handle;
    if (item->cut)
        return item->cut->cells;
    return (bulk){.text = item->text, .length = item->text ? strlen(item->text) : 0};
}

const excerpt *node_excerpt(const node *any) {
    const xml_cut *cut = is_xml(any) ? ((const element *)any->handle)->cut : NULL;
    return cut && cut->whole.text ? &cut->whole : NULL;
}

static const spot *xml_spot(const node *any, const char *key) {
    (void)key;
    const element *item = any->handle;
    return item ? copy_bytes(&(spot){.line = item->line, .column = item->column}, sizeof(spot))
                : NULL;
}

const form xml_form = {.is_xml = true,
                       .parse = xml_parse,
                       .close = xml_close,
                       .field = xml_field,
                       .name = xml_name,
                       .child = xml_child,
                       .begin = xml_begin,
                       .next = xml_next,
                       .count = xml_count,
                       .bulk = xml_bulk,
                       .spot = xml_spot};
