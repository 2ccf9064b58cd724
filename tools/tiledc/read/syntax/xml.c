/* The XML side of a node. mxml streams names and text into the outline's elements, which takes a
 * fraction of the time and memory of its own tree. */
#include "read/syntax/tree.h"

#include <mxml.h>
#include <stdio.h>
#include <string.h>

typedef struct parsed_xml {
    xml_outline outline;
    text_array attributes; /* neither of these two ever grows, so pointers into them last */
    buffer strings;
    uint32_t opened, current; /* how many elements have begun, and the innermost open one */
    char problem[200];
} parsed_xml;

/* ---- Parsing ---- */

static void note_problem(parsed_xml *xml, const char *message) {
    if (!*xml->problem)
        snprintf(xml->problem, sizeof xml->problem, "%s", message);
}

static const char *keep(parsed_xml *xml, const char *text) {
    size_t size = strlen(text) + 1;
    if (size > xml->strings.capacity - xml->strings.count) {
        note_problem(xml, "malformed markup");
        return "";
    }
    char *kept = memcpy(xml->strings.items + xml->strings.count, text, size);
    xml->strings.count += size;
    return kept;
}

static void begin_element(parsed_xml *xml, mxml_node_t *tag) {
    uint16_t count = (uint16_t)mxmlElementGetAttrCount(tag);
    if (xml->opened == xml->outline.elements.count ||
        2 * (size_t)count > xml->attributes.capacity - xml->attributes.count) {
        note_problem(xml, "malformed markup");
        return;
    }
    xml->current = xml->opened++;
    element *begun = &xml->outline.elements.items[xml->current];
    begun->name = keep(xml, mxmlGetElement(tag));
    begun->attributes = xml->attributes.items + xml->attributes.count;
    begun->attribute_count = count;
    for (uint16_t i = 0; i < count; i++) {
        const char *name, *value = mxmlElementGetAttrByIndex(tag, i, &name);
        xml->attributes.items[xml->attributes.count++] = keep(xml, name);
        xml->attributes.items[xml->attributes.count++] = keep(xml, value ? value : "");
    }
}

static void take_event(parsed_xml *xml, mxml_node_t *item, bool begins, bool ends) {
    element *current = &xml->outline.elements.items[xml->current];
    if (*xml->problem)
        return;
    if (begins) {
        begin_element(xml, item);
    } else if (ends) {
        xml->current = current->parent;
    } else if (mxmlGetOpaque(item) && !current->is_bulk) {
        current->text = keep(xml, mxmlGetOpaque(item));
        current->text_length = strlen(current->text);
    }
}

#if MXML_MAJOR_VERSION >= 4

static bool on_event(void *xml, mxml_node_t *item, mxml_sax_event_t event) {
    take_event(xml, item, event == MXML_SAX_EVENT_ELEMENT_OPEN,
               event == MXML_SAX_EVENT_ELEMENT_CLOSE);
    return true;
}

static void on_error(void *xml, const char *message) {
    note_problem(xml, message);
}

/* mxml 4.0.0 to 4.0.4 lack this one. */
static int on_entity(void *unused, const char *name) {
    (void)unused;
    return strcmp(name, "apos") ? -1 : '\'';
}

static bool stream(parsed_xml *xml, mxml_node_t *top, const char *markup) {
    mxml_options_t *options = mxmlOptionsNew();
    if (!options)
        return false;
    mxmlOptionsSetTypeValue(options, MXML_TYPE_OPAQUE);
    mxmlOptionsSetSAXCallback(options, on_event, xml);
    mxmlOptionsSetErrorCallback(options, on_error, xml);
    mxmlOptionsSetEntityCallback(options, on_entity, NULL);
    bool loaded = mxmlLoadString(top, options, markup) != NULL;
    mxmlOptionsDelete(options);
    return loaded;
}

#else

static THREAD_LOCAL parsed_xml *loading; /* mxml 3 gives its error callback no context */

static void on_event(mxml_node_t *item, mxml_sax_event_t event, void *xml) {
    take_event(xml, item, event == MXML_SAX_ELEMENT_OPEN, event == MXML_SAX_ELEMENT_CLOSE);
}

static void on_error(const char *message) {
    note_problem(loading, message);
}

static bool stream(parsed_xml *xml, mxml_node_t *top, const char *markup) {
    loading = xml;
    mxmlSetErrorCallback(on_error);
    bool loaded = mxmlSAXLoadString(top, markup, MXML_OPAQUE_CALLBACK, on_event, xml) != NULL;
    mxmlSetErrorCallback(NULL);
    return loaded;
}

#endif

static const spot *spot_of(const element *item) {
    spot *found = NEW(spot);
    *found = (spot){.line = item->line, .column = item->column};
    return found;
}

/* mxml stopped at the next tag that it had to report, or in the text before it. */
static _Noreturn void explain_problem(const tree *file, parsed_xml *xml) {
    char *line = strstr(xml->problem, " on line "); /* of the markup, not of the file */
    if (line)
        *line = '\0';
    const char *message =
        format_text("bad XML: %s%s", *xml->problem ? xml->problem : "malformed",
                    strstr(xml->problem, "ntity") ? " (a plain & is written &amp;)" : "");
    const element *elements = xml->outline.elements.items, *current = &elements[xml->current];
    if (xml->opened <= xml->current + current->descendants)
        fail((place){file->source, (uintptr_t)spot_of(&elements[xml->opened])}, "%s", message);
    syntax_error(file, current->closed_at, "%s", message);
}

static void xml_parse(tree *file, node *root) {
    parsed_xml *xml = file->parsed = NEW(parsed_xml);
    outline_xml(file, &xml->outline);
    buffer *markup = &xml->outline.markup;
    ARRAY_RESERVE(xml->attributes, 2 * xml->outline.attribute_count + 1);
    ARRAY_RESERVE(xml->strings, markup->count + 1);

    /* mxml checks little without a parent, and no end tag can close one with a space in its name.
     */
    mxml_node_t *top = mxmlNewElement(NULL, "the file");
    bool loaded = top && stream(xml, top, (const char *)markup->items);
    mxmlDelete(top);
    discard(markup->items, markup->capacity);
    if (!loaded || *xml->problem || xml->opened != xml->outline.elements.count)
        explain_problem(file, xml);
    root->handle = xml->outline.elements.items;
}

static void xml_close(tree *file) {
    parsed_xml *xml = file->parsed;
    discard(xml->outline.elements.items, xml->outline.elements.capacity * sizeof(element));
    discard(xml->attributes.items, xml->attributes.capacity * sizeof(const char *));
    discard(xml->strings.items, xml->strings.capacity);
}

/* ---- Nodes ---- */

static bool same_name(const char *a, const char *b) {
    return *a == *b && !strcmp(a, b);
}

static element *after(element *item) {
    return item + 1 + item->descendants;
}

static scalar xml_field(const node *owner, const char *key) {
    const element *item = owner->handle;
    if (!key && item->text && !item->is_bulk)
        return (scalar){.kind = SCALAR_TEXT, .text = item->text};
    for (size_t i = 0; key && i < item->attribute_count; i++)
        if (same_name(item->attributes[2 * i], key))
            return (scalar){.kind = SCALAR_TEXT, .text = item->attributes[2 * i + 1]};
    return (scalar){0};
}

static const char *xml_name(const node *any) {
    return ((const element *)any->handle)->name;
}

static void xml_child(node *parent, const char *name) {
    element *owner = parent->handle;
    parent->handle = NULL;
    for (element *child = owner + 1; child < after(owner); child = after(child))
        if (same_name(child->name, name))
            parent->handle = child;
}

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
    return (bulk){.text = item->text, .length = item->text_length, .tiles = item->tiles};
}

static const spot *xml_spot(const node *any, const char *key) {
    (void)key;
    return any->handle ? spot_of(any->handle) : NULL;
}

const form xml_form = {xml_parse, xml_close, xml_field, xml_name, xml_child,
                       xml_begin, xml_next,  xml_count, xml_bulk, xml_spot};
