/* One view of XML elements and JSON values, so that each concept is read once for both forms.
 *
 * A field is an XML attribute or a JSON member; JSON's null and empty text count as absent. A node
 * that does not exist has no fields.
 *
 * Tiled opens a file whatever its fields hold, so most calls here give a warning and the value that
 * Tiled would have. Only node_whole() and node_strict_choice() fail.
 */
#ifndef TILEDC_NODE_H
#define TILEDC_NODE_H

#include "support/digest.h"
#include "values.h"

typedef struct tree tree;

/* What messages about a node and its descendants begin with, as in `layer "ground"`. */
typedef struct subject {
    const char *kind, *name;
    int64_t id; /* shown if there is no name, unless it is negative */
} subject;

typedef struct node {
    tree *tree;
    void *handle; /* NULL if there is no such node */
    const struct spot *spot;
    subject subject;
    const char *property; /* the name of the one being read, which follows it; may be NULL */
} node;

/* ---- Files ---- */

static inline source source_at(const char *path, place named_at, const char *work_tree) {
    return (source){.path = path, .named_at = named_at, .work_tree = work_tree};
}

/* Parses the bytes of a file as XML or JSON, whichever they are, and gives the root. It takes the
 * bytes over. Nodes and the text that they lend last until close_tree(); places outlive it. */
node open_tree(const settings *options, source named, buffer bytes);
void close_tree(const node *root);

/* The same, but a file that is neither XML nor JSON gives a node that does not exist. */
node try_open_tree(const settings *options, source named, buffer bytes);

bool is_xml(const node *any);

source *node_source(const node *any);   /* that the places in its tree lie in */
digest digest_of_tree(const node *any); /* of its text */

/* Makes the places that are taken from now on lie in a copy of the source, in the current pool. */
void copy_source(const node *any);

/* ---- Excerpts ----
 *
 * Many games embed the same tilesets in every map, where they are most of the markup. So a map's
 * <tileset> that is written as Tiled writes it is left unparsed: its node has no fields, only an
 * excerpt of the file, which need be parsed just once however many maps hold the same. */

typedef struct excerpt {
    const char *text; /* the whole element; not NUL-terminated */
    size_t length;
    size_t shared_from; /* where the text goes on after the firstgid, which is the map's own */
    uint32_t first_gid;
    uint32_t line, column; /* of its start in the file */
} excerpt;

const excerpt *node_excerpt(const node *any); /* lent; NULL if the node was parsed */
node open_excerpt(const settings *options, source named, const excerpt *part);

/* ---- Fields ---- */

typedef enum scalar_kind {
    SCALAR_ABSENT,
    SCALAR_TEXT,
    SCALAR_NUMBER,
    SCALAR_BOOLEAN,
    SCALAR_ARRAY,
    SCALAR_OBJECT
} scalar_kind;

typedef struct scalar {
    scalar_kind kind;
    const char *text; /* lent */
    double number;
} scalar;

/* Here and below, a NULL key means the node itself: a JSON value, or an element's text. */
scalar node_field(const node *owner, const char *key);
bool node_has(const node *owner, const char *key);

const char *node_peek(const node *owner, const char *key); /* lent; "" if absent */
const char *node_text(const node *owner, const char *key); /* a copy; NULL if absent */

/* These two give false, and leave `number` alone, if the field is absent or is no such number. */
bool node_number(const node *owner, const char *key, double *number); /* may be infinite or NaN */
bool node_integer(const node *owner, const char *key, int64_t *number);

/* Finite and within a float's range. node_fit_real() does the same for a number from its text. */
double node_real(const node *owner, const char *key, double fallback);
double node_fit_real(const node *owner, const char *key, double number, double fallback);

/* Past 32 bits, an XML attribute counts as absent and a JSON member keeps its low 32. */
int32_t node_int(const node *owner, const char *key, int32_t fallback);
uint32_t node_gid(const node *owner, const char *key);

/* The low 32 bits of the field's `number`, with a warning if there are more. */
int32_t node_wrap_int(const node *owner, const char *key, int64_t number);

int32_t node_size(const node *owner, const char *key);  /* 0 if absent; a warning if negative */
uint32_t node_hint(const node *owner, const char *key); /* 0 if absent or negative */
int64_t node_whole(const node *owner, const char *key, int64_t low, int64_t high, int64_t fallback);

bool node_truth(const node *owner, const char *key); /* any text but "0" and "false" is true */
bool node_flag(const node *owner, const char *key, bool fallback); /* in XML, only a number is */
bool node_color(const node *owner, const char *key, uint32_t *color);

/* `names` ends with NULL. Gives the index of the field's text, or 0 if it is absent. For other
 * text the first gives 0 and a warning, and the second fails. */
unsigned node_choice(const node *owner, const char *key, const char *const *names);
unsigned node_strict_choice(const node *owner, const char *key, const char *const *names);

/* ---- Children ---- */

const char *node_name(const node *any); /* an element's name or a member's key; lent */
node node_child(const node *parent, const char *name);

/* Where each form keeps a list. */
typedef struct list_names {
    const char *member;  /* JSON: an array or object; NULL for the node itself */
    const char *element; /* XML: the items' name; NULL for all children */
    const char *wrapper; /* XML: an element around them, if any */
} list_names;

/* for (cursor at = node_list(&layer, LIST("objects", "object")); next_item(&at);)
 *     read_object(&at.item);
 *
 * An item lasts until the next one is taken. */
typedef struct cursor {
    node item;
    size_t index; /* how many items have been taken */
    /* private from here on */
    node list;
    list_names names;
    void *next, *end;
    const char *unparsed;
} cursor;

cursor node_list(const node *parent, list_names names);
bool next_item(cursor *at);
size_t count_items(const cursor *at); /* of a list not yet begun; 0 if that is not known */

#define LIST(...) ((list_names){.member = __VA_ARGS__})

/* Text that went around the parser, and is not NUL-terminated. */
typedef struct bulk {
    const char *text; /* NULL if there is none */
    size_t length;
    bool is_array;           /* what a JSON array holds between its brackets */
    const word_array *tiles; /* in place of text: the gids of an element's <tile> children */
} bulk;

/* The text of an element, or of the JSON member `key`. */
bulk node_bulk(const node *owner, const char *key);

/* ---- Messages ---- */

place node_place(const node *any, const char *key);

/* The line and column of a byte of bulk text, or else the node's own place. */
place bulk_place(const node *owner, const char *at);

const char *describe(const subject *about); /* ends with ": " unless it is empty */

_Noreturn void node_fail(const node *any, const char *key, const char *format, ...)
    PRINTF_LIKE(3, 4);
void node_warn(warning_kind kind, const node *any, const char *key, const char *format, ...)
    PRINTF_LIKE(4, 5);

#endif
