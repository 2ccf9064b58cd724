/* What node.c shares with its XML and JSON sides. */
#ifndef TILEDC_TREE_H
#define TILEDC_TREE_H

#include "read/syntax/node.h"
#include "support/memory.h"

/* What a place points to: a line and column, or else one step of a JSON pointer. */
typedef struct spot {
    const struct spot *parent;
    const char *key; /* NULL in an array */
    uint32_t line;
    uint32_t column; /* or the index in an array */
} spot;

typedef struct form {
    void (*parse)(tree *file, node *root);
    void (*close)(tree *file);
    scalar (*field)(const node *owner, const char *key);
    const char *(*name)(const node *any);
    void (*child)(node *parent, const char *name); /* turns `parent` into the child */
    void (*begin)(cursor *at);
    bool (*next)(cursor *at);
    size_t (*count)(const cursor *at);
    bulk (*bulk)(const node *owner, const char *key);
    const spot *(*spot)(const node *any, const char *key);
} form;

extern const form xml_form, json_form;

struct tree {
    const form *form;
    const source *source;
    buffer bytes;
    const char *text, *end; /* UTF-8 within `bytes`, after any BOM; a NUL follows */
    size_t depth_limit;     /* of elements, or of arrays and objects */
    void *parsed;           /* the form's own */
};

/* Turns `bytes` into UTF-8 by their BOM or XML declaration, and sets `text` and `end`. */
void decode_text(tree *file);

/* Counts lines and columns, forward only. */
typedef struct line_counter {
    const char *at;
    uint32_t line, column;
} line_counter;

void count_lines(line_counter *counter, const char *until);
place place_in_text(const tree *file, const char *at);

_Noreturn void syntax_error(const tree *file, const char *at, const char *format, ...)
    PRINTF_LIKE(3, 4);
_Noreturn void nested_too_deeply(const tree *file, const char *at);

/* ---- XML ---- */

/* Elements lie in one array in document order. */
typedef struct element {
    const char *name;
    const char **attributes; /* name, value, name, value... */
    const char *text;        /* NUL-terminated, unless it is bulk text within the file */
    const char *closed_at;   /* its end tag in the file */
    const word_array *tiles; /* the gids of its children, if they went around mxml */
    size_t text_length;
    uint32_t line, column;
    uint32_t parent;      /* an index */
    uint32_t descendants; /* how many of the following elements are inside it */
    uint16_t attribute_count;
    bool is_bulk;
} element;

typedef struct xml_outline {
    ARRAY(element) elements; /* their places, nesting and bulk text, but no names yet */
    size_t attribute_count;
    buffer markup; /* what is left for mxml: tags and text in valid, normalised UTF-8 */
} xml_outline;

void outline_xml(const tree *file, xml_outline *outline);

#endif
