/* What the files of syntax/ share. Readers use node.h and decode.h alone.
 *
 *   open.c -> encoding.c                  bytes to UTF-8
 *          -> xml.c  -> xml_parse.c       mxml's events to an array of elements
 *                       -> xml_markup.c   prepares the text for mxml
 *          -> json.c -> json_cuts.c       prepares the text for jansson
 *   fields.c -> node.c                    what readers call; it goes through a `form`
 *   positions.c                           lines, columns and syntax errors, for all of the above
 */
#ifndef TILEDC_TREE_H
#define TILEDC_TREE_H

#include "read/syntax/node.h"
#include "support/memory.h"

/* What a place points to: a line and column, or else one step of a JSON pointer. */
typedef struct spot {
    const struct spot *parent;
    const char *key; /* NULL in an array */
    uint32_t line;   /* 0 in a JSON pointer */
    union {
        uint32_t column;
        uint32_t index; /* in an array */
    };
} spot;

/* What XML and JSON each do for the calls in node.h. */
typedef struct form {
    bool is_xml;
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
    source *source;
    buffer bytes;
    const char *text, *end; /* UTF-8 within `bytes`, after any BOM; its only NUL is at `end` */
    uint32_t line, column;  /* of `text` in the file: both 1, unless it is an excerpt */
    size_t depth_limit;     /* of elements, or of arrays and objects */
    void *parsed;           /* the form's own */
};

/* ---- encoding.c ---- */

/* Turns `bytes` into UTF-8 by their BOM or XML declaration, and sets `text` and `end`. */
void decode_text(tree *file);

/* Fails unless `part`, which was taken from the file's text, is valid UTF-8. */
void require_utf8(tree *file, const buffer *part);

/* ---- positions.c ---- */

position locate_spot(const source *self, uintptr_t where); /* `where` is a spot's address, or 0 */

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

#endif
