/* Runs mxml over the prepared markup, and builds the array of elements from its SAX events. That
 * takes a fraction of the time and memory of mxml's own tree. Each open or close event belongs to
 * the next of the markup's tags, which gives it a position.
 *
 * mxml 3 cannot be stopped, and jumping out of it would leak. So the callbacks allocate nothing,
 * and only note the first problem, which is reported once mxml returns.
 */
#include "read/syntax/xml.h"

#include <mxml.h>
#include <stdio.h>
#include <string.h>

typedef struct parser {
    const tree *file;
    xml_markup markup;
    xml_document result;
    size_t tags_seen, cuts_seen;
    line_counter lines;
    size_t depth;
    uint32_t current;      /* the innermost open element, if `depth` is not 0 */
    const char *last_kept; /* the last of the document's strings */
    bool too_deep;
    char problem[200];
} parser;

/* ---- Problems ---- */

static void note_problem(parser *xml, const char *message) {
    if (!*xml->problem)
        snprintf(xml->problem, sizeof xml->problem, "%s", message);
}

/* mxml counts the lines of the markup, not those of the file, so its line is left out. */
static void note_mxml_problem(parser *xml, const char *message) {
    const char *line = strstr(message, " on line ");
    const int length = (int)(line ? (size_t)(line - message) : strlen(message));
    if (!*xml->problem)
        snprintf(xml->problem, sizeof xml->problem, "bad XML: %.*s%s", length, message,
                 strstr(message, "ntity") ? " (a plain & is written &amp;)" : "");
}

static const char stray_text[] = "text outside the root element";

/* For markup in which mxml finds other tags or attributes than prepare_markup() counted. */
static const char malformed[] = "bad XML: malformed markup";

/* The problem lies in the first tag that mxml did not get through, or in the text before it. */
static _Noreturn void explain_problem(const parser *xml) {
    const tree *file = xml->file;
    const bool at_end = xml->tags_seen == xml->markup.tags.count;
    const char *at = at_end ? file->end : xml->markup.tags.items[xml->tags_seen];
    if (xml->too_deep)
        nested_too_deeply(file, at);
    if (at_end && (xml->depth || !xml->tags_seen))
        syntax_error(file, at, "the file is cut short");
    syntax_error(file, at, "%s", *xml->problem ? xml->problem : malformed);
}

/* ---- Events ---- */

static const char *keep(parser *xml, const char *text) {
    buffer *strings = &xml->result.strings;
    const size_t size = strlen(text) + 1;
    if (size > strings->capacity - strings->count) {
        note_problem(xml, malformed);
        return "";
    }
    xml->last_kept = memcpy(strings->items + strings->count, text, size);
    strings->count += size;
    return xml->last_kept;
}

static void keep_attributes(parser *xml, mxml_node_t *tag, element *owner) {
    text_array *all = &xml->result.attributes;
    const size_t count = (size_t)mxmlElementGetAttrCount(tag);
    if (count > UINT16_MAX || 2 * count > all->capacity - all->count) {
        note_problem(xml, malformed);
        return;
    }
    owner->attributes = all->items + all->count;
    owner->attribute_count = (uint16_t)count;
    for (uint16_t i = 0; i < owner->attribute_count; i++) {
        const char *name, *value = mxmlElementGetAttrByIndex(tag, i, &name);
        all->items[all->count++] = keep(xml, name);
        all->items[all->count++] = keep(xml, value ? value : "");
    }
}

static void begin_element(parser *xml, mxml_node_t *tag) {
    const xml_markup *markup = &xml->markup;
    const size_t index = xml->result.elements.count;
    xml->too_deep = xml->depth == xml->file->depth_limit;
    if (xml->too_deep || index == markup->element_count || xml->tags_seen == markup->tags.count)
        note_problem(xml, malformed);
    else if (index && !xml->depth)
        note_problem(xml, "a second root element");
    if (*xml->problem)
        return;

    count_lines(&xml->lines, markup->tags.items[xml->tags_seen++]);
    element *begun = &xml->result.elements.items[xml->result.elements.count++];
    *begun = (element){.name = keep(xml, mxmlGetElement(tag)),
                       .line = xml->lines.line,
                       .column = xml->lines.column,
                       .parent = xml->current};
    keep_attributes(xml, tag, begun);
    if (xml->cuts_seen < markup->cuts.count && markup->cuts.items[xml->cuts_seen].element == index)
        begun->cut = &markup->cuts.items[xml->cuts_seen++];
    xml->current = (uint32_t)index;
    xml->depth++;
}

static void end_element(parser *xml) {
    if (!xml->depth || xml->tags_seen == xml->markup.tags.count) {
        note_problem(xml, malformed);
        return;
    }
    element *ended = &xml->result.elements.items[xml->current];
    ended->descendants = (uint32_t)xml->result.elements.count - xml->current - 1;
    xml->current = ended->parent;
    xml->depth--;
    xml->tags_seen++;
}

/* mxml never sees the tilesets that were cut out, so each is added when its tag is the next. */
static void add_cut_tilesets(parser *xml) {
    const xml_markup *markup = &xml->markup;
    while (xml->cuts_seen < markup->cuts.count && xml->tags_seen < markup->tags.count &&
           xml->result.elements.count < markup->element_count) {
        xml_cut *cut = &markup->cuts.items[xml->cuts_seen];
        if (cut->whole.text != markup->tags.items[xml->tags_seen])
            return;
        count_lines(&xml->lines, cut->whole.text);
        cut->whole.line = xml->lines.line;
        cut->whole.column = xml->lines.column;
        xml->result.elements.items[xml->result.elements.count++] =
            (element){.name = "tileset",
                      .cut = cut,
                      .line = xml->lines.line,
                      .column = xml->lines.column,
                      .parent = xml->current};
        xml->cuts_seen++;
        xml->tags_seen++;
    }
}

/* CDATA sections split an element's text. The parts are joined by writing over the last NUL. */
static void add_text(parser *xml, const char *text) {
    if (!xml->depth) {
        if (*skip_space(text))
            note_problem(xml, stray_text);
        return;
    }
    element *owner = &xml->result.elements.items[xml->current];
    if (owner->text != xml->last_kept) {
        owner->text = keep(xml, text);
        return;
    }
    xml->result.strings.count--;
    keep(xml, text);
    xml->last_kept = owner->text;
}

static void take_event(parser *xml, mxml_node_t *item, bool begins, bool ends) {
    if (*xml->problem)
        return;
    if (begins)
        begin_element(xml, item);
    else if (ends)
        end_element(xml);
    else if (mxmlGetCDATA(item))
        add_text(xml, mxmlGetCDATA(item));
    else if (mxmlGetOpaque(item))
        add_text(xml, mxmlGetOpaque(item));
    if (xml->depth && !*xml->problem)
        add_cut_tilesets(xml);
}

/* ---- mxml 4 and mxml 3 ---- */

#if MXML_MAJOR_VERSION >= 4

static bool on_event(void *xml, mxml_node_t *item, mxml_sax_event_t event) {
    take_event(xml, item, event == MXML_SAX_EVENT_ELEMENT_OPEN,
               event == MXML_SAX_EVENT_ELEMENT_CLOSE);
    return true;
}

static void on_error(void *xml, const char *message) {
    note_mxml_problem(xml, message);
}

/* mxml 4.0.0 to 4.0.4 lack this one. */
static int on_entity(void *unused, const char *name) {
    (void)unused;
    return strcmp(name, "apos") ? -1 : '\'';
}

static bool stream(parser *xml, mxml_node_t *top, const char *markup) {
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

static THREAD_LOCAL parser *loading; /* mxml 3 gives its error callback no context */

static void on_event(mxml_node_t *item, mxml_sax_event_t event, void *xml) {
    take_event(xml, item, event == MXML_SAX_ELEMENT_OPEN, event == MXML_SAX_ELEMENT_CLOSE);
}

static void on_error(const char *message) {
    note_mxml_problem(loading, message);
}

static bool stream(parser *xml, mxml_node_t *top, const char *markup) {
    loading = xml;
    mxmlSetErrorCallback(on_error);
    bool loaded = mxmlSAXLoadString(top, markup, MXML_OPAQUE_CALLBACK, on_event, xml) != NULL;
    mxmlSetErrorCallback(NULL);
    return loaded;
}

#endif

xml_document parse_xml(tree *file) {
    parser xml = {.file = file,
                  .markup = prepare_markup(file),
                  .lines = {file->text, file->line, file->column}};
    const xml_markup *markup = &xml.markup;
    require_utf8(file, &markup->text);
    if (markup->element_count >= UINT32_MAX)
        syntax_error(file, file->text, "too many elements");
    ARRAY_RESERVE(xml.result.elements, markup->element_count);
    ARRAY_RESERVE(xml.result.attributes, 2 * markup->attribute_count + 1);
    ARRAY_RESERVE(xml.result.strings, markup->text.count + 1);

    /* mxml checks little unless it loads into a parent. The space in this one's name keeps any end
     * tag from closing it. */
    mxml_node_t *top = mxmlNewElement(NULL, "the file");
    const bool loaded = top && stream(&xml, top, (const char *)markup->text.items);
    mxmlDelete(top);
    if (!loaded || *xml.problem || xml.depth || !xml.tags_seen ||
        xml.tags_seen != markup->tags.count)
        explain_problem(&xml);
    if (markup->trailing_text)
        syntax_error(file, markup->trailing_text, "%s", stray_text);
    discard(markup->text.items, markup->text.capacity);
    discard(markup->tags.items, markup->tags.capacity * sizeof(const char *));
    xml.result.cuts = markup->cuts;
    return xml.result;
}
