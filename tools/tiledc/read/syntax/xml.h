/* The steps from XML text to the elements that xml.c shows as nodes. */
#ifndef TILEDC_XML_H
#define TILEDC_XML_H

#include "read/syntax/tree.h"

/* ---- xml_markup.c ---- */

/* What was cut out of an element: its cells, or else all of it. */
typedef struct xml_cut {
    size_t element; /* how many elements begin before that one */
    bulk cells;
    excerpt whole; /* has no text if only cells were cut */
} xml_cut;

typedef ARRAY(xml_cut) xml_cut_array;

typedef struct xml_markup {
    buffer text; /* for mxml; a NUL follows */
    /* Where in the file each start and end tag lies, in order. <a/> counts as both, and an
     * element that is cut out whole has only its start. */
    text_array tags;
    xml_cut_array cuts;        /* in order */
    const char *trailing_text; /* after the last tag, which mxml drops unseen; may be NULL */
    size_t element_count, attribute_count;
} xml_markup;

xml_markup prepare_markup(const tree *file);

/* ---- xml_parse.c ---- */

/* Elements lie in one array in document order, so an element's first child is the next item, and
 * its next sibling comes after its descendants:
 *
 *   <map><layer><data/></layer><group/></map>   ->   map (3)  layer (1)  data (0)  group (0)
 */
typedef struct element {
    const char *name;
    const char **attributes; /* name, value, name, value... */
    const char *text;        /* may be NULL */
    const xml_cut *cut;      /* in place of what was cut out; may be NULL */
    uint32_t line, column;
    uint32_t parent;      /* an index */
    uint32_t descendants; /* how many of the following elements are inside it */
    uint16_t attribute_count;
} element;

/* Each array has its full capacity from the start and never moves, so pointers into them last. */
typedef struct xml_document {
    ARRAY(element) elements; /* the root first */
    text_array attributes;
    buffer strings; /* names, values and text, each with its NUL */
    xml_cut_array cuts;
} xml_document;

xml_document parse_xml(tree *file);

#endif
